//! Opens the real viewer on an X server of its own, and works it with real input.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::program::Folder;

const SIZE: [usize; 2] = [1024, 600];
/// Only a hung test waits this long. Nothing else depends on time.
const PATIENCE: Duration = Duration::from_secs(200);

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Screen {
    _server: Running,
    display: String,
    /// The pixels to a point.
    scale: usize,
    pub folder: Folder,
    /// Where the viewer keeps its recent dungeons.
    pub state: PathBuf,
}

impl Screen {
    pub fn new() -> Self {
        Self::scaled(1)
    }

    pub fn scaled(scale: usize) -> Self {
        let (folder, [width, height]) = (Folder::new(), SIZE.map(|side| side * scale));
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-noreset", "-screen", "0", &format!("{width}x{height}x24"), "-fbdir"])
            .arg(folder.path(""));
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { _server: server, display: format!(":{number}"), scale, state: folder.path("state"), folder }
    }

    /// The program on this screen, with no file dialog to be found.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.folder.command(arguments);
        command.env("DISPLAY", &self.display).env("XDG_RUNTIME_DIR", self.folder.path(""));
        command.env("XDG_STATE_HOME", &self.state);
        command
            .env("WINIT_X11_SCALE_FACTOR", self.scale.to_string())
            .env("PATH", "")
            .env_remove("DBUS_SESSION_BUS_ADDRESS");
        command
    }
}

pub struct Viewer {
    program: Running,
    pub screen: Screen,
}

impl Viewer {
    pub fn open(arguments: &str) -> Self {
        Self::open_on(Screen::new(), arguments)
    }

    pub fn open_on(screen: Screen, arguments: &str) -> Self {
        let [width, height] = SIZE;
        Self::run_on(screen, &format!("view --size {width}x{height} {arguments}"))
    }

    pub fn run_on(screen: Screen, arguments: &str) -> Self {
        _ = std::fs::remove_file(screen.folder.path("probe.json"));
        let messages = std::fs::File::create(screen.folder.path("messages")).unwrap();
        let program =
            screen.command(arguments).env("UNDERCROFT_PROBE", "probe.json").stderr(messages).spawn();
        let mut viewer = Self { program: Running(program.unwrap()), screen };
        viewer.settle();
        viewer.input("search --sync --name Undercroft$ windowfocus --sync");
        viewer
    }

    /// Kills the viewer, with no chance to save anything.
    pub fn crash(self) -> Screen {
        self.screen
    }

    /// Quits, and waits for the program to end.
    pub fn close(mut self) -> Screen {
        self.input("keydown ctrl key q");
        assert!(self.program.0.wait().unwrap().success());
        self.input("keyup ctrl");
        self.screen
    }

    /// What it has written to standard error.
    pub fn messages(&self) -> String {
        String::from_utf8_lossy(&self.screen.folder.read("messages")).into_owned()
    }

    pub fn resident_megabytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.program.0.id())).unwrap();
        status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse::<u64>().unwrap()
            / 1024
    }

    /// Runs `xdotool`.
    pub fn input(&self, arguments: &str) {
        let mut command = Command::new("xdotool");
        let status = command
            .args(arguments.split(' '))
            .env("DISPLAY", &self.screen.display)
            .stdout(Stdio::null())
            .status();
        assert!(status.expect("xdotool is installed").success(), "xdotool {arguments}");
    }

    /// Waits until the viewer's state is as expected, and gives that state.
    #[track_caller]
    pub fn wait(&mut self, expected: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let state = std::fs::read(self.screen.folder.path("probe.json"))
                .ok()
                .map(|bytes| serde_json::from_slice(&bytes).unwrap());
            match state {
                Some(state) if expected(&state) => return state,
                _ => assert!(began.elapsed() < PATIENCE, "gave up waiting, at {state:?}"),
            }
            assert_eq!(self.program.0.try_wait().unwrap(), None, "the viewer quit: {}", self.messages());
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    #[track_caller]
    pub fn settle(&mut self) -> Value {
        self.wait(|state| state["settled"] == true)
    }

    /// Gives input and waits until the viewer has drawn frames with it.
    #[track_caller]
    pub fn act(&mut self, arguments: &str) {
        let frames = self.wait(|_| true)["frames"].as_u64().unwrap();
        self.input(arguments);
        let since = self.wait(|state| state["frames"].as_u64().unwrap() > frames)["frames"].as_u64().unwrap();
        self.wait(|state| state["frames"].as_u64().unwrap() > since + 1 || state["settled"] == true);
    }

    /// A widget's left, top, right and bottom.
    #[track_caller]
    fn bounds(&mut self, widget: &str) -> [f64; 4] {
        serde_json::from_value(
            self.wait(|state| state["widgets"][widget].is_array())["widgets"][widget].clone(),
        )
        .unwrap()
    }

    /// Moves the pointer to shares of a widget's width and height.
    #[track_caller]
    pub fn point(&mut self, widget: &str, [x, y]: [f64; 2]) {
        let [left, top, right, bottom] = self.bounds(widget);
        let (x, y) = ((left + (right - left) * x).round(), (top + (bottom - top) * y).round());
        // Two moves, since one to where the pointer already is would be no event.
        self.act(&format!("mousemove {} {y} mousemove {x} {y}", x + 1.0));
    }

    #[track_caller]
    pub fn click(&mut self, widget: &str) {
        self.point(widget, [0.5, 0.5]);
        self.act("click 1");
    }

    /// Opens a list or a menu, and clicks one of its items.
    #[track_caller]
    pub fn choose(&mut self, list: &str, item: &str) {
        self.click(list);
        self.settle();
        self.click(item);
    }

    /// Drags across the middle of a widget, between shares of its width.
    #[track_caller]
    pub fn drag(&mut self, widget: &str, button: u8, [from, to]: [f64; 2]) {
        self.point(widget, [from, 0.5]);
        self.act(&format!("mousedown {button}"));
        self.point(widget, [to, 0.5]);
        self.act(&format!("mouseup {button}"));
    }

    /// Replaces the text of a field and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, field: &str, text: &str) {
        // A dialog takes a few frames to find its place.
        self.bounds(field);
        self.settle();
        self.click(field);
        self.act("key --delay 0 ctrl+a");
        self.act(&format!("type --delay 1 {text}"));
        self.act("key Return");
    }

    /// Each is within the window, and no two overlap.
    #[track_caller]
    pub fn assert_apart(&mut self, widgets: &[&str]) {
        self.settle();
        let all = Vec::from_iter(widgets.iter().map(|widget| self.bounds(widget)));
        let [width, height] = SIZE.map(|side| (side * self.screen.scale) as f64);
        for (index, one) in all.iter().enumerate() {
            assert!(
                one[0] >= 0.0 && one[1] >= 0.0 && one[2] <= width && one[3] <= height,
                "{}: {one:?}",
                widgets[index]
            );
            for (name, other) in widgets.iter().zip(&all).take(index) {
                let is_apart =
                    one[0] >= other[2] || other[0] >= one[2] || one[1] >= other[3] || other[1] >= one[3];
                assert!(is_apart, "{} {one:?} overlaps {name} {other:?}", widgets[index]);
            }
        }
    }

    /// The green of each pixel of the 3D view, between the map and the help, once the picture is final.
    pub fn picture(&mut self) -> Vec<u8> {
        self.settle();
        let [left, top, right, bottom] = self.bounds("view").map(|side| side as usize);
        let dump = self.screen.folder.read("Xvfb_screen0");
        let [width, height] = SIZE.map(|side| side * self.screen.scale);
        let pixels = &dump[dump.len() - width * height * 4..];
        (top + 140..bottom - 100)
            .flat_map(|y| (left..right).map(move |x| pixels[(y * width + x) * 4 + 1]))
            .collect()
    }
}

/// The share of pixels that clearly differ.
pub fn difference(one: &[u8], other: &[u8]) -> f64 {
    one.iter().zip(other).filter(|(a, b)| a.abs_diff(**b) > 24).count() as f64 / one.len() as f64
}
