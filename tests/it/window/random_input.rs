//! Whatever is clicked, dragged and typed, the viewer stays up, stays small and loses no work.

use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde_json::Value;

use super::SMALL;
use super::driver::Viewer;

/// Names the seconds that the input goes on for, if not half an hour. They are its seed too.
const VARIABLE: &str = "UNDERCROFT_RANDOM_INPUT";
/// How many gestures there are in a round, at the end of which the first dungeon is opened again.
const ROUND: usize = 40;
const KEYS: &str = "1 2 3 4 5 6 6 6 f Home g l m Escape Escape n b w s a d Delete r p Return space Page_Down \
                    ctrl+z ctrl+z ctrl+y ctrl+d ctrl+o ctrl+s ctrl+shift+s ctrl+shift+e ctrl+e F1";
/// A slider whose name has one of these is kept low, since a huge dungeon would take all the time.
const SIZES: [&str; 7] = ["columns", "rows", "width", "height", "count", "rooms", "per_row"];

struct Hand {
    viewer: Viewer,
    random: Xoshiro256PlusPlus,
}

impl Hand {
    fn below(&mut self, count: usize) -> usize {
        self.random.next_u32() as usize % count
    }

    fn pick<'a>(&mut self, words: &'a str) -> &'a str {
        words.split_whitespace().nth(self.below(words.split_whitespace().count())).unwrap()
    }

    /// Moves to a place in the left part of a widget.
    fn reach(&mut self, widget: &Value, part: f64) {
        let [left, top, right, bottom]: [f64; 4] = serde_json::from_value(widget.clone()).unwrap();
        let [x, y] = [(); 2].map(|()| (self.below(80) + 10) as f64 / 100.0);
        // A card of the gallery may have been scrolled out of the window.
        let [x, y] = [left + (right - left) * x * part, top + (bottom - top) * y].map(|at| at.max(0.0));
        self.viewer.act(&format!("mousemove {} {y:.0} mousemove {x:.0} {y:.0}", x.round() + 1.0));
    }

    fn gesture(&mut self) {
        let state = self.viewer.wait(|_| true);
        let (all, roll) = (state["widgets"].as_object().unwrap(), self.below(10));
        // A panel that is folded away would have no sliders for minutes.
        let widgets = Vec::from_iter(all.iter().filter(|(name, _)| !["Quit", "☰"].contains(&name.as_str())));
        let (name, widget) = widgets[self.below(widgets.len())];
        let is_size = name.split_once('.').is_some_and(|(_, own)| SIZES.contains(&own));
        match (roll, all.get("path"), all.get("view")) {
            (..7, Some(path), _) => {
                let file = self.pick("a.toml a.toml b.toml a.glb a.json a.svg a.txt none/a.glb");
                self.reach(path, 1.0);
                self.viewer.act("click 1");
                self.viewer.act(&format!("key --delay 0 ctrl+a type --delay 1 {file}\n"));
            }
            (..3, ..) => {
                let key = self.pick(KEYS);
                self.viewer.act(&format!("key --delay 0 {key}"));
            }
            (..5, _, Some(view)) => {
                let button = self.pick("1 1 1 2 3 4 5");
                self.drag([view, view], 1.0, button);
            }
            _ if name.starts_with("field ") => {
                self.viewer.act("key Escape");
            }
            (..8, ..) => {
                self.reach(widget, if is_size { 0.3 } else { 1.0 });
                self.viewer.act("click 1");
            }
            _ => {
                let to = all.get("view").filter(|_| !name.contains('.')).unwrap_or(widget);
                self.drag([widget, to], if is_size { 0.3 } else { 1.0 }, "1");
            }
        }
    }

    fn drag(&mut self, [from, to]: [&Value; 2], part: f64, button: &str) {
        self.reach(from, part);
        self.viewer.act(&format!("mousedown {button}"));
        self.reach(to, part);
        self.viewer.act(&format!("mouseup {button}"));
    }

    /// Closes what is open, stops a tour, and gives the state once all is built.
    fn rest(&mut self) -> Value {
        for key in ["Escape", "Escape", "Escape", "1"] {
            self.viewer.act(&format!("key {key}"));
        }
        self.viewer.rest()
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn random_input_brings_no_panic_no_growth_and_no_loss() {
    let seconds: u64 = std::env::var(VARIABLE).map_or(1800, |seconds| seconds.parse().unwrap());
    let viewer = Viewer::open(&format!("{SMALL} --quality low"));
    let (mut hand, began) =
        (Hand { viewer, random: Xoshiro256PlusPlus::seed_from_u64(seconds) }, Instant::now());
    let mut megabytes = Vec::new();
    loop {
        (0..ROUND).for_each(|_| hand.gesture());
        let worked_on = hand.rest();
        if began.elapsed() > Duration::from_secs(seconds) {
            break;
        }
        // A new name, since the viewer would reload the open file, as a step of its own.
        let name = format!("round-{}.toml", megabytes.len());
        hand.viewer.screen.folder.succeeds(&format!("export {SMALL} -o {name}"));
        hand.viewer.act("key --delay 0 ctrl+o");
        hand.viewer.enter("path", &name);
        let first = hand
            .viewer
            .wait(|state| state["title"] == format!("{name} - Undercroft") && state["prompt"].is_null());
        hand.rest();
        megabytes.push(hand.viewer.resident_megabytes());
        println!("{} s, {} dungeons, {megabytes:?} MB", began.elapsed().as_secs(), first["dungeons"]);
        if worked_on["draft"] != first["draft"] {
            hand.viewer.act("key --delay 0 ctrl+z");
            hand.viewer.wait(|state| state["draft"] == worked_on["draft"]);
            hand.viewer.act("key --delay 0 ctrl+y");
        }
    }
    // The first third fills the caches of textures and shaders.
    let thirds = Vec::from_iter(
        megabytes.chunks(megabytes.len().div_ceil(3).max(3)).map(|it| it.iter().min().unwrap()),
    );
    assert!(thirds.len() < 3 || *thirds[2] < thirds[1] * 6 / 5, "{megabytes:?}");
    let last = hand.viewer.rest()["draft"].clone();
    assert!(!hand.viewer.messages().contains("panicked"), "{}", hand.viewer.messages());
    assert_eq!(Viewer::open_on(hand.viewer.close(), "").wait(|_| true)["draft"], last);
}
