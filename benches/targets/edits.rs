//! How many small edits can be made, and what edits cost.

use glam::DVec2;
use serde_json::Value;
use undercroft::{Dungeon, ExportOptions, Generator, Recipe};

use crate::report::Report;
use crate::{Result, median, meshed, sliders, timed};

const LAYOUTS: [&str; 8] = ["spine", "rows", "wards", "vaults", "rooms", "chain", "maze", "cave"];
const SEEDS: usize = 6;
/// Of each kind, in each dungeon.
const TRIES: usize = 16;
/// Rock is free if it keeps this far from all else, in metres: a tile, less what rounding takes.
const CLEAR: f64 = 1.95;
/// A larger corridor is a net of them, and not one room's own passage, in square metres.
const OWN_PASSAGE: f64 = 150.0;

type Wall = [DVec2; 2];

/// A room, a corridor or a stair of the JSON export.
struct Space {
    uid: String,
    is_room: bool,
    outline: Vec<DVec2>,
    walls: Vec<Wall>,
}

fn sides(ring: &[DVec2]) -> impl Iterator<Item = Wall> {
    (0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]])
}

fn gap(one: Wall, other: Wall) -> f64 {
    let parts = |[a, b]: Wall, [c, d]: Wall| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    let to = |[a, b]: Wall, at: DVec2| {
        a.lerp(b, ((at - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)).distance(at)
    };
    let ends = [to(one, other[0]), to(one, other[1]), to(other, one[0]), to(other, one[1])];
    if parts(one, other) && parts(other, one) { 0.0 } else { ends.into_iter().fold(f64::MAX, f64::min) }
}

impl Space {
    fn all(dungeon: &Dungeon) -> Result<Vec<Self>> {
        let files = dungeon.export_files("a.json", &ExportOptions::default())?;
        let json: Value = serde_json::from_slice(&files.into_iter().next().ok_or("no file")?.1)?;
        let ring = |ring: &Value| {
            Vec::from_iter(
                serde_json::from_value::<Vec<[f64; 2]>>(ring.clone()).into_iter().flatten().map(DVec2::from),
            )
        };
        let of_kind = |kind: &'static str| {
            json["levels"][0][kind].as_array().into_iter().flatten().map(move |space| (kind, space))
        };
        let space = |(kind, space): (&str, &Value)| {
            let rings = Vec::from_iter(
                [&space["outline"]]
                    .into_iter()
                    .chain(space["holes"].as_array().into_iter().flatten())
                    .map(ring),
            );
            let walls = rings.iter().flat_map(|ring| sides(ring)).collect();
            Self {
                uid: space["uid"].as_str().unwrap_or_default().to_owned(),
                is_room: kind == "rooms",
                outline: rings[0].clone(),
                walls,
            }
        };
        Ok(["rooms", "corridors", "stairs"].into_iter().flat_map(of_kind).map(space).collect())
    }

    fn bounds(&self) -> [DVec2; 2] {
        self.outline.iter().fold([DVec2::MAX, DVec2::MIN], |[min, max], &at| [min.min(at), max.max(at)])
    }

    fn middle(&self) -> DVec2 {
        self.bounds()[0].midpoint(self.bounds()[1])
    }

    fn is_within(&self, reach: f64, walls: impl Iterator<Item = Wall>) -> bool {
        walls.into_iter().any(|wall| self.walls.iter().any(|&own| gap(own, wall) < reach))
    }

    fn is_passage_of(&self, room: &Self) -> bool {
        let area = sides(&self.outline).map(|[a, b]| a.perp_dot(b)).sum::<f64>() / 2.0;
        !self.is_room && area < OWN_PASSAGE && self.is_within(0.01, sides(&room.outline))
    }
}

/// The text of a small edit, and whether there is free rock for it. `number` stands for the dice.
fn small_edit(verb: &str, spaces: &[Space], unit: f64, number: usize) -> (String, bool) {
    let rooms = Vec::from_iter(spaces.iter().filter(|space| space.is_room));
    let room = rooms[number * 7919 % rooms.len()];
    let others = || spaces.iter().filter(|other| other.uid != room.uid);
    if verb == "link" {
        let mut near = Vec::from_iter(others().filter(|other| other.is_room));
        near.sort_by(|a, b| {
            a.middle().distance(room.middle()).total_cmp(&b.middle().distance(room.middle()))
        });
        let to = near[number % near.len().min(5)];
        let line = [room.middle(), to.middle()];
        let is_free = !to.is_within(CLEAR, sides(&room.outline))
            && others().all(|other| other.uid == to.uid || !other.is_within(CLEAR + 1.0, [line].into_iter()));
        return (format!("do = 'link'\ntarget = '{}'\nto = '{}'", room.uid, to.uid), is_free);
    }
    let steps =
        [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [2, 0], [0, -2], [1, -1], [0, 2], [-2, 0]];
    let (by, [min, max]) = (DVec2::from(steps[number % steps.len()].map(f64::from)) * 2.0, room.bounds());
    let carry =
        |&at: &DVec2| if verb == "move" { at + by } else { min + (at - min) * (1.0 + by / (max - min)) };
    let new = Vec::from_iter(room.outline.iter().map(carry));
    let is_free = (verb == "move" || (max - min + by).min_element() >= 4.0)
        && others().all(|other| other.is_passage_of(room) || !other.is_within(CLEAR, sides(&new)));
    (format!("do = '{verb}'\ntarget = '{}'\nby = {:?}", room.uid, (by / unit).to_array()), is_free)
}

fn shares(report: &mut Report) -> Result {
    let verbs = ["move", "resize", "link"];
    report.table(
        "Small edits that are made, of those with free rock and of all",
        "Layout | Moves | Resizes | Links",
    );
    // Made and tried, with free rock and in all.
    let mut totals = [[0; 4]; 3];
    let words = |[made, free, all_made, all]: [usize; 4]| format!("{made} of {free}, {all_made} of {all}");
    for layout in LAYOUTS {
        let (mut counts, unit) = ([[0; 4]; 3], if ["spine", "rows"].contains(&layout) { 1.0 } else { 2.0 });
        for seed in 0..SEEDS {
            let (mut recipe, mut generator) = (Recipe::new(layout)?, Generator::default());
            let spaces = Space::all(&generator.generate(recipe.set_seed(seed))?)?;
            for (kind, number) in
                (0..verbs.len()).flat_map(|kind| (0..TRIES).map(move |number| (kind, number)))
            {
                let (text, is_free) = small_edit(verbs[kind], &spaces, unit, seed * TRIES + number);
                let is_made = generator.generate(recipe.clone().edit(&text)?)?.sleeping_edits().is_empty();
                for (place, counts_in) in [is_made && is_free, is_free, is_made, true].into_iter().enumerate()
                {
                    counts[kind][place] += usize::from(counts_in);
                    totals[kind][place] += usize::from(counts_in);
                }
            }
        }
        report.row(format_args!("`{layout}` | {}", counts.map(words).join(" | ")));
    }
    for (verb, counts) in verbs.into_iter().zip(totals) {
        let [free, all] = [0, 2].map(|first| counts[first] as f64 / counts[first + 1] as f64 * 100.0);
        report.target(
            format_args!("A small `{verb}` into free rock is made"),
            format_args!("{free:.0}%, and {all:.0}% of all"),
            "80%",
            free >= 80.0,
        );
    }
    Ok(())
}

fn drag(report: &mut Report) -> Result {
    let (recipe, mut generator) = (Recipe::default(), Generator::default());
    let rooms = Vec::from_iter(generator.generate(&recipe)?.rooms().map(|room| room.uid()));
    let mut times = Vec::new();
    for step in 0..rooms.len() * 5 {
        let mut moved = recipe.clone();
        moved.edit(&format!(
            "do = 'move'\ntarget = '{}'\nby = [{}, 0.5]",
            rooms[step / 5],
            0.3 * (step % 5) as f64
        ))?;
        let (dungeon, ms) = timed(|| meshed(generator.generate(&moved)));
        times.push(dungeon.map(|_| ms)?);
    }
    let (step, slider) = (median(times), sliders::default_rebuild()?);
    report.target(
        "One step of dragging a room of the default",
        format_args!("{step:.2} ms"),
        format_args!("a slider's, {slider:.2} ms"),
        step <= slider,
    );
    Ok(())
}

/// Of ten edits, three change shapes, one a door, three place something and three write.
fn thousand(report: &mut Report, name: &str, recipe: &Recipe) -> Result {
    let dungeon = recipe.generate()?;
    let (spaces, doors) = (Space::all(&dungeon)?, Vec::from_iter(dungeon.doors().map(|door| door.uid())));
    let edit = |number: usize| {
        let room = &spaces[number * 31 % dungeon.rooms().count()].uid;
        let text = match number % 10 {
            kind @ 0..3 => {
                small_edit(["move", "resize", "link"][kind], &spaces, 1.0, number / 10 * 3 + kind).0
            }
            3 => format!("do = 'door'\ntarget = '{}'\nkind = 'portcullis'", doors[number % doors.len()]),
            kind @ 4..7 => format!(
                "do = 'place'\ntarget = '{room}'\nthing = '{}'\nat = [{kind}, {}]",
                ["statue", "barrel", "monster"][kind - 4],
                2 + number % 7
            ),
            kind => format!(
                "do = '{}'\ntarget = '{room}'\ntext = 'Number {number}'",
                if kind == 9 { "note" } else { "name" }
            ),
        };
        format!("[[edit]]\n{text}\n")
    };
    let mut edited = recipe.clone();
    edited.edit(&String::from_iter((0..1000).map(edit)))?;
    let pairs =
        Vec::from_iter((0..9).map(|_| [recipe, &edited].map(|recipe| timed(|| meshed(recipe.generate())).1)));
    let [plain, with] = [0, 1].map(|which| median(pairs.iter().map(|pair| pair[which])));
    let made = 1000 - edited.generate()?.sleeping_edits().len();
    let measured = format!("{:.2} times: {with:.1} against {plain:.1} ms, with {made} made", with / plain);
    report.target(
        format_args!("A build of {name} with 1,000 edits"),
        measured,
        "2 times",
        with <= 2.0 * plain,
    );
    Ok(())
}

pub fn measure(report: &mut Report) -> Result {
    shares(report)?;
    drag(report)?;
    let mut large = Recipe::default();
    large.set("spine.columns", 45)?.set("spine.rows", 45)?;
    thousand(report, &format!("{} rooms", large.generate()?.rooms().count()), &large)?;
    thousand(report, "the default", &Recipe::default())
}
