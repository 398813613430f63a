//! Flying, walking and the tour.

use bevy::prelude::*;

use super::Viewing;
use crate::base::geom::Point;
use crate::stages::model::Role;
use crate::tests::recipe;
use crate::viewer::camera::pose::yaw_of;
use crate::viewer::camera::{NEAR, Rig, Tour, Walker};
use crate::viewer::intent::{Intent, Jump, Mode};
use crate::viewer::levels::Stack;
use crate::viewer::vantage::Vantage;

#[test]
fn flying_and_walking_start_in_the_selected_room_with_the_keys_that_it_takes() {
    let mut viewing = Viewing::of(&recipe("rooms", &["levels.count=2", "levels.pits=0"]));
    let dungeon = viewing.dungeon();
    let last = dungeon.plan.sectors[dungeon.contents.exit.sector].space;
    for (mode, room, keys) in
        [(Mode::Fly, last, None), (Mode::Walk, last, Some(1)), (Mode::Walk, dungeon.plan.entrance, Some(0))]
    {
        viewing.jump(Jump::Everything);
        viewing.jump(Jump::Space(room));
        viewing.jump(Jump::Mode(mode));
        assert_eq!(
            (viewing.rig().mode, viewing.space(), viewing.get::<Vantage>().is_cut),
            (mode, Some(room), false)
        );
        assert_eq!(viewing.get::<Walker>().game.as_ref().map(|game| game.keys.len()), keys);
    }
}

#[test]
fn a_drag_looks_around_in_every_mode_inside() {
    let mut viewing = Viewing::of(&recipe("chain", &[]));
    for mode in [Mode::Fly, Mode::Walk, Mode::Tour] {
        viewing.jump(Jump::Mode(mode));
        let yaw = viewing.pose().yaw;
        viewing.act(Intent { look: Vec2::X * 0.5, ..default() });
        assert!(viewing.pose().yaw < yaw - 0.5 && viewing.rig().mode == mode, "{mode:?}");
    }
}

#[test]
fn from_the_rock_the_dungeon_is_cut_open_and_the_levels_overhead_are_gone() {
    let mut viewing = Viewing::of(&recipe("chain", &["levels.count=2", "shell.relief=0"]));
    viewing.jump(Jump::Mode(Mode::Fly));
    let mut seen = Vec::new();
    for _ in 0..60 {
        viewing.act(Intent { travel: Vec3::NEG_Y, ..default() });
        seen.push((viewing.get::<Vantage>().is_cut, viewing.get::<Stack>().offset(0).is_some()));
    }
    seen.dedup();
    assert_eq!(seen[..2], [(false, true), (true, false)]);
    assert!(viewing.pose().eye.y > -6.0);
}

#[test]
fn the_tour_pauses_is_scrubbed_and_takes_the_card_along() {
    let mut viewing = Viewing::of(&recipe("chain", &[]));
    let (dungeon, at) = (viewing.dungeon(), |viewing: &Viewing| viewing.get::<Tour>().at);
    viewing.jump(Jump::Mode(Mode::Tour));
    viewing.act(Intent { pauses: true, ..default() });
    let paused = at(&viewing);
    viewing.rest();
    assert!(paused > 0.0 && at(&viewing) == paused && viewing.selected() == Some(dungeon.plan.entrance));
    viewing.act(Intent { seek: Some(1e6), ..default() });
    assert_eq!(viewing.selected(), Some(dungeon.plan.sectors[dungeon.contents.exit.sector].space));
    viewing.act(Intent { pauses: true, ..default() });
    viewing.rest();
    assert!(at(&viewing) > 0.0 && at(&viewing) < 5.0 && viewing.rig().mode == Mode::Tour);
}

#[test]
fn a_walker_who_presses_along_a_wall_gets_into_no_torch_and_no_wall() {
    // The corners of the near plane are this far from the eye, in a wide window.
    let least = NEAR * 1.8;
    for theme in ["castle", "mine"] {
        let mut viewing = Viewing::of(&recipe(
            "chain",
            &["shell.cell_size=1.4", "look.props=0", &format!("look.theme={theme}")],
        ));
        let (dungeon, mut passed) = (viewing.dungeon(), 0);
        let (plan, model, placements) = (&dungeon.plan, &dungeon.model, dungeon.model.placements());
        let torches = model
            .nodes
            .iter()
            .zip(&placements)
            .filter(|(node, _)| node.role == Role::Prop && node.name.contains("torch"));
        let vertices = Vec::from_iter(torches.flat_map(|(node, place)| {
            let parts = model.meshes[node.mesh.unwrap()].parts.iter();
            parts.flat_map(|part| &part.vertices).map(|vertex| place.transform_point3(vertex.position))
        }));
        viewing.jump(Jump::Mode(Mode::Walk));
        for torch in dungeon.contents.spaces.iter().flat_map(|space| &space.torches).take(12) {
            let [from, to] = plan.ends(torch.edge).map(|end| Point::metres(end).as_vec2());
            let (along, at) = ((to - from).normalize(), torch.at.as_vec2());
            viewing.jump(Jump::To { level: 0, at: at + along.perp() * 0.7 - along * 0.6 });
            let mut rig = viewing.0.world_mut().query::<&mut Rig>();
            rig.single_mut(viewing.0.world_mut()).unwrap().goal.yaw = yaw_of(along * 0.5 - along.perp());
            let mut nearest = f32::MAX;
            for _ in 0..24 {
                viewing.act(Intent { travel: Vec3::NEG_Z, ..default() });
                let eye = viewing.pose().eye;
                nearest = vertices.iter().map(|vertex| vertex.distance(eye)).fold(nearest, f32::min);
                let around = (0..8).map(|way| eye.xz() + Vec2::from_angle(way as f32 * 0.785) * least);
                assert!(
                    around
                        .map(|at| Point::near(at.as_dvec2()))
                        .all(|at| plan.sectors_at(at).next().is_some()),
                    "{eye}"
                );
            }
            assert!(nearest > least, "{theme}: {nearest} at {at}");
            passed += usize::from(nearest < 0.4);
        }
        assert!(passed > 5, "{passed}");
    }
}
