//! The rules of Universal VTT, and that its picture, walls, doors and lights are in register.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec2;
use image::RgbImage;
use serde_json::Value;

use super::{CRYPT, bytes, typed};
use crate::base::error::ErrorKind;
use crate::base::geom::nearest_on;
use crate::dungeon::Dungeon;
use crate::export::ExportOptions;
use crate::recipe::Recipe;
use crate::stages::sketch::DoorKind;

pub(super) const CELLS: &str = "\
###########
#aaaa#bbbb#
#aOaa+bbbb#
#aaaa#bbbb#
###########
";

pub(super) struct ParsedVtt {
    pub json: Value,
    pub image: RgbImage,
}

pub(super) fn point(point: &Value) -> DVec2 {
    DVec2::from(["x", "y"].map(|key| point[key].as_f64().unwrap()))
}

pub(super) fn points(list: &Value) -> Vec<DVec2> {
    list.as_array().unwrap().iter().map(point).collect()
}

impl ParsedVtt {
    pub fn of(dungeon: &Dungeon, options: &ExportOptions) -> Self {
        let json: Value = serde_json::from_slice(&bytes(dungeon, "map.dd2vtt", options)).unwrap();
        let jpeg = BASE64_STANDARD.decode(json["image"].as_str().unwrap()).unwrap();
        Self { json, image: image::load_from_memory(&jpeg).unwrap().into_rgb8() }
    }

    pub fn list(&self, key: &str) -> &[Value] {
        self.json[key].as_array().unwrap()
    }

    pub fn walls(&self) -> Vec<Vec<DVec2>> {
        self.list("line_of_sight").iter().map(points).collect()
    }

    pub fn doors(&self) -> Vec<Vec<DVec2>> {
        self.list("portals").iter().map(|portal| points(&portal["bounds"])).collect()
    }

    pub fn pixels(&self) -> f64 {
        self.json["resolution"]["pixels_per_grid"].as_u64().unwrap() as f64
    }

    /// The mean of red, green and blue over a fifth of a square.
    pub fn brightness(&self, at: DVec2) -> f64 {
        let (corner, side) = (((at - 0.1) * self.pixels()).as_uvec2(), self.pixels() as u32 / 5);
        let patch = image::imageops::crop_imm(&self.image, corner.x, corner.y, side, side).to_image();
        patch.iter().copied().map(f64::from).sum::<f64>() / patch.len() as f64
    }

    /// Whether a place is inside the walls.
    pub fn encloses(&self, at: DVec2) -> bool {
        let crosses = |two: &&[DVec2]| {
            (two[0].y > at.y) != (two[1].y > at.y)
                && ((two[1] - two[0]).perp_dot(at - two[0]) > 0.0) == (two[1].y > two[0].y)
        };
        self.walls().iter().flat_map(|wall| wall.windows(2)).filter(crosses).count() % 2 == 1
    }

    fn assert_keeps_the_rules(&self) {
        let resolution = &self.json["resolution"];
        let size = point(&resolution["map_size"]);
        assert_eq!((&self.json["format"], point(&resolution["map_origin"])), (&0.3.into(), DVec2::ZERO));
        assert_eq!(DVec2::new(self.image.width().into(), self.image.height().into()), size * self.pixels());
        assert!(self.list("objects_line_of_sight").is_empty() && self.pixels() >= 50.0);
        let walls = self.walls();
        assert!(walls.iter().flatten().all(|at| at.cmpgt(DVec2::ZERO).all() && at.cmplt(size).all()));
        let ends: Vec<DVec2> = walls.iter().flat_map(|wall| [wall[0], wall[wall.len() - 1]]).collect();
        let meeting = |at: &DVec2| ends.iter().filter(|&end| end == at).count();
        assert!(ends.iter().all(|end| meeting(end) % 2 == 0), "sight leaks out");
        for (portal, bounds) in self.list("portals").iter().zip(self.doors()) {
            assert!(bounds.iter().all(|end| ends.contains(end)) && portal["closed"] == true);
            assert!(point(&portal["position"]).distance(bounds[0].midpoint(bounds[1])) < 1e-3);
            let way = DVec2::from_angle(portal["rotation"].as_f64().unwrap());
            assert!(way.distance((bounds[1] - bounds[0]).normalize()) < 1e-3);
        }
        let mut cool = 0;
        for light in self.list("lights") {
            assert!(self.encloses(point(&light["position"])) && light["range"].as_f64().unwrap() > 1.0);
            let colour = u32::from_str_radix(light["color"].as_str().unwrap(), 16).unwrap().to_be_bytes();
            assert_eq!(colour[0], 255, "light is opaque");
            cool += usize::from(colour[1] <= colour[3]);
        }
        assert!(
            cool <= 1 + self.list("lights").len() / 5,
            "all is fire, and warm, but daylight and crystals"
        );
    }

    /// Away from the walls, it is light inside them and dark outside.
    fn assert_is_in_register(&self) {
        let (walls, size) = (self.walls(), point(&self.json["resolution"]["map_size"]));
        let lines: Vec<[DVec2; 2]> =
            walls.iter().flat_map(|wall| wall.windows(2)).map(|two| [two[0], two[1]]).collect();
        let middles = (0..size.y as u32).flat_map(|y| (0..size.x as u32).map(move |x| glam::uvec2(x, y)));
        let is_clear = |&at: &DVec2| lines.iter().all(|&line| nearest_on(line, at).distance(at) > 0.45);
        for at in middles.map(|square| square.as_dvec2() + 0.5).filter(is_clear) {
            assert_eq!(self.brightness(at) > 42.0, self.encloses(at), "{at}: {}", self.brightness(at));
        }
    }
}

pub(super) fn recipe(settings: &str) -> Recipe {
    let mut recipe = Recipe::default();
    for (name, value) in settings.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        recipe.set(name, value).unwrap();
    }
    recipe
}

pub(super) fn bare() -> ExportOptions {
    ExportOptions::default().props(false)
}

#[test]
fn each_tile_is_a_square_of_the_grid() {
    let dungeon = typed(recipe("play.secret_doors=0 play.arches=0"), &[CRYPT], &[]);
    let file = ParsedVtt::of(&dungeon, &bare());
    file.assert_keeps_the_rules();
    file.assert_is_in_register();
    for (row, y) in CRYPT.lines().zip(0..) {
        for (tile, x) in row.chars().zip(0..) {
            let middle = DVec2::new(x.into(), y.into()) + 0.5;
            assert_eq!(file.encloses(middle + 0.01), !"#O".contains(tile), "{middle}");
            let has_door = file.doors().iter().any(|ends| ends[0].midpoint(ends[1]) == middle);
            assert_eq!(has_door, tile == '+', "{middle}");
        }
    }
}

#[test]
fn round_rooms_caves_and_stairs_keep_the_rules() {
    let spine =
        "spine.rows=2 spine.columns=2 spine.room_radius_min=3 spine.room_radius_max=3 spine.spacing=6";
    for settings in [spine, "layout=cave cave.width=16 cave.height=16"] {
        let file =
            ParsedVtt::of(&recipe(&format!("{settings} play.secret_doors=0")).generate().unwrap(), &bare());
        file.assert_keeps_the_rules();
        file.assert_is_in_register();
    }
    let deep = recipe("layout=rectangle rectangle.width=6 rectangle.height=6 levels.count=2");
    ParsedVtt::of(&deep.generate().unwrap(), &ExportOptions::default().levels([2])).assert_keeps_the_rules();
}

pub(super) fn cells_with(door: DoorKind) -> Dungeon {
    let mut dungeon = typed(recipe("look.props=0"), &[CELLS], &[]);
    let contents = std::sync::Arc::make_mut(&mut dungeon.contents);
    contents.doors[0].kind = door;
    contents.recesses = crate::stages::furnish::recesses_of(&dungeon.plan, &contents.doors);
    dungeon.model =
        crate::stages::model::extrude(&dungeon.plan, contents, &[dungeon.recipe.group(None)], usize::MAX)
            .into();
    dungeon
}

fn cells(door: DoorKind) -> ParsedVtt {
    ParsedVtt::of(&cells_with(door), &bare().lights(false))
}

#[test]
fn a_secret_door_is_flush_with_a_wall_that_looks_unbroken() {
    let (file, unbroken) = (cells(DoorKind::Secret), CELLS.replace('+', "#"));
    file.assert_keeps_the_rules();
    assert!(file.doors()[0].iter().all(|end| [5.0, 6.0].contains(&end.x)), "{:?}", file.doors());
    let walled = ParsedVtt::of(&typed(recipe("look.props=0"), &[&unbroken], &[]), &bare().lights(false));
    let difference = |file: &ParsedVtt| {
        let places = (0..=20).flat_map(|x| (0..=14).map(move |y| DVec2::new(x.into(), y.into()) / 10.0));
        let apart = |at: DVec2| (file.brightness(at) - walled.brightness(at)).abs();
        places.map(|at| apart(at + DVec2::new(4.5, 1.8))).fold(0.0, f64::max)
    };
    assert!(difference(&file) < 4.0, "{}", difference(&file));
    assert!(difference(&cells(DoorKind::Plain)) > 40.0);
}

#[test]
fn an_arch_is_only_a_gap() {
    let file = cells(DoorKind::Arch);
    // One line around both rooms, with only its twelve corners, and six sides of the column.
    let sides: Vec<usize> = file.walls().iter().map(|wall| wall.len() - 1).collect();
    assert_eq!((sides[0], sides[1..].iter().sum()), (12, 6));
    assert!(file.doors().is_empty());
}

#[test]
fn the_options_leave_out_lights_and_props() {
    let dungeon = typed(recipe("look.props=1 look.torch_spacing=4"), &[CELLS], &[]);
    let (file, options) = (|options| ParsedVtt::of(&dungeon, &options), ExportOptions::default);
    let (full, bare) = (file(options()), file(bare()));
    assert!(full.list("lights").len() > 3 && full.list("lights") == bare.list("lights"));
    assert!(full.image != bare.image);
    assert!(file(options().lights(false)).list("lights").is_empty());
    assert_eq!(file(options().max_lights(3)).list("lights").len(), 3);
}

#[test]
fn each_level_has_a_file_and_a_single_one_keeps_its_name() {
    let (dungeon, folder) = (typed(Recipe::default(), &[CELLS; 3], &[]), tempfile::tempdir().unwrap());
    let names = |options: ExportOptions| {
        let files = dungeon.export(folder.path().join("a.b.DD2VTT"), &options).unwrap();
        assert!(files.iter().all(|file| file.is_file()));
        files.iter().map(|file| file.file_name().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(names(bare().levels([3, 1])), ["a.b-level-1.DD2VTT", "a.b-level-3.DD2VTT"]);
    assert_eq!(names(bare().levels([2])), ["a.b.DD2VTT"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}

#[test]
fn if_one_level_is_too_large_or_cannot_be_written_none_is() {
    let (long, folder) =
        (["#", "a", "#"].map(|tile| format!("#{}#\n", tile.repeat(700))), tempfile::tempdir());
    let (folder, dungeon) = (folder.unwrap(), typed(Recipe::default(), &[CELLS, &long.concat(), CELLS], &[]));
    let error = dungeon.export(folder.path().join("a.dd2vtt"), &bare()).unwrap_err();
    assert!(
        error.to_string().contains("a.dd2vtt: level 2 is too large for a tabletop: it is 702 × 3"),
        "{error}"
    );
    assert_eq!(error.kind(), ErrorKind::Input);
    std::fs::create_dir(folder.path().join("a-level-3.dd2vtt")).unwrap();
    dungeon.export(folder.path().join("a.dd2vtt"), &bare().levels([1, 3])).unwrap_err();
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
