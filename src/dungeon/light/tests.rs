//! Light reaches what it should, and nothing behind a wall or a shut door.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::{AMBIENT, LightGrid, Lighting, Lights, way_at};
use crate::base::geom::Point;
use crate::base::progress::Progress;
use crate::dungeon::Dungeon;
use crate::stages::sketch::DoorKind;
use crate::tests::recipe;

fn lights(dungeon: &Dungeon) -> Lights {
    Lights::new(dungeon, &dungeon.model.placements())
}

#[test]
fn with_all_doors_open_a_ray_reaches_the_walls_and_no_further() {
    let dungeon = recipe("spine", &["spine.columns=4", "spine.rows=4"]).generate().unwrap();
    let (lights, mut stopped) = (lights(&dungeon), 0);
    let is_floor = |at: DVec2| dungeon.plan.sectors_at(Point::near(at)).next().is_some();
    for (room, ray) in dungeon.plan.rooms().flat_map(|room| (0..64).map(move |ray| (room, ray))) {
        let (spot, way) =
            (dungeon.contents.spaces[room].centre, way_at(ray as f32 / 64.0 + 0.001).as_dvec2());
        let reach = lights.cast(spot.sector, [spot.at, way], 12.0, &|_| true, &mut [0; 2]);
        assert!((0..20).all(|step| is_floor(spot.at + way * reach * f64::from(step) / 20.0)));
        assert!(
            reach == 12.0 || (1..10).any(|step| !is_floor(spot.at + way * (reach + 0.005 * f64::from(step))))
        );
        stopped += usize::from(reach < 12.0);
    }
    assert!(stopped > 100);
}

#[test]
fn the_lamps_of_one_room_light_no_other_unless_a_door_is_open() {
    let dungeon =
        recipe("wards", &["play.arches=0", "play.portcullises=0", "wards.plan=keep", "shell.cell_size=1.4"])
            .generate()
            .unwrap();
    let (plan, lights, mut through_doors) = (&*dungeon.plan, lights(&dungeon), 0);
    let is_shut = |doorway: usize| {
        matches!(dungeon.contents.doors[doorway].kind, DoorKind::Plain | DoorKind::Locked | DoorKind::Secret)
    };
    let closed = Vec::from_iter(
        plan.rooms()
            .filter(|&room| plan.openings(room).iter().all(|opening| opening.doorway.is_some_and(is_shut))),
    );
    for &room in &closed {
        let [mut shut, mut open] =
            [false, true].map(|is_open| lights.lamps(&Vec::from_iter(0..lights.all.len()), |_| is_open));
        [&mut shut, &mut open].into_iter().for_each(|lamps| lamps.retain(|lamp| lamp.space == room));
        let grid = LightGrid::bake(&dungeon, &shut, None, &Progress::default()).unwrap();
        assert!(grid.at(dungeon.contents.spaces[room].centre.at.as_vec2(), 1.0).bounce.x > 0.01);
        for opening in plan.rooms().filter(|&other| other != room).flat_map(|other| plan.openings(other)) {
            let at = (opening.at - opening.outward * 0.3).as_vec2().extend(1.0).xzy();
            let [shut, open] =
                [&shut, &open].map(|lamps| lamps.iter().map(|lamp| lamp.shine(at, at.xz())).sum::<Vec3>());
            assert_eq!([shut, grid.at(at.xz(), at.y).bounce], [Vec3::ZERO; 2], "{at}");
            through_doors += usize::from(open.x > 0.0);
        }
    }
    assert!(closed.len() > 5 && through_doors > 3, "{} {through_doors}", closed.len());
}

#[test]
fn the_floor_is_darker_under_a_prop_and_a_room_brighter_than_its_ambient_light() {
    let [bare, full] = ["look.props=0", "look.props=1"]
        .map(|props| recipe("rooms", &[props, "shell.relief=0"]).generate().unwrap());
    let [without, with] = [&bare, &full].map(Lighting::bake);
    let solid = full
        .contents
        .spaces
        .iter()
        .flat_map(|space| &space.props)
        .filter(|prop| full.library()[prop.kind].name == "crate");
    let contacts = Vec::from_iter(
        solid.map(|prop| [&without, &with].map(|lighting| lighting.grid.at(prop.at.as_vec2(), 0.0).contact)),
    );
    assert!(
        contacts.len() > 3 && contacts.iter().all(|&[without, with]| without > 0.95 && with < 0.7),
        "{contacts:?}"
    );
    let start = Vec3::from(bare.start().map(|along| along as f32));
    assert!(
        without.on(start, Vec3::Y).x > 3.0 * AMBIENT.x
            && without.on(start + Vec3::Y * 3.0, -Vec3::Y).x > AMBIENT.x
    );
}

#[test]
fn the_bake_has_the_same_bytes_on_any_number_of_threads() {
    let dungeon = recipe("chain", &["levels.count=2"]).generate().unwrap();
    let [one, three] = [1, 3].map(|count| {
        rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(|| dungeon.baked_light())
    });
    assert!(one == three && one.len() > 100_000);
}
