//! The audit fails on props that are put in the wrong place.

use std::sync::Arc;

use glam::DVec2;

use super::*;
use crate::stages::furnish::Prop;
use crate::stages::model::extrude;
use crate::tests::{recipe, sound};
use crate::theme::props::PropId;

fn bare(settings: &[&str]) -> Dungeon {
    sound(&recipe("rooms", &[&["look.props=0", "play.arches=0", "play.portcullises=0"], settings].concat()))
}

/// The flaws with props that face south at these places of a space.
fn flaws(
    dungeon: &Dungeon,
    space: usize,
    kind: PropId,
    places: impl IntoIterator<Item = DVec2>,
) -> Vec<Flaw> {
    let (mut dungeon, sector) = (dungeon.clone(), dungeon.plan.spaces[space].sectors.start);
    Arc::make_mut(&mut dungeon.contents).spaces[space].props =
        places.into_iter().map(|at| Prop { kind, sector, at, along: DVec2::X }).collect();
    let shells: Vec<_> = dungeon.recipe.levels().map(|level| dungeon.recipe.group(level)).collect();
    dungeon.model = extrude(&dungeon.plan, &dungeon.contents, &shells, usize::MAX).into();
    let mut flaws: Vec<Flaw> = faults(&dungeon).iter().map(|fault| fault.flaw).collect();
    flaws.dedup();
    flaws
}

#[test]
fn a_prop_must_keep_off_walls_other_props_and_the_centre() {
    let dungeon = bare(&[]);
    let (room, start) = (dungeon.plan.entrance, dungeon.contents.start.at);
    let centre = dungeon.contents.spaces[room].centre.at;
    let corner = Bounds::of(dungeon.plan.rings(room).concat()).min.metres();
    let barrels =
        |places: &[DVec2]| flaws(&dungeon, room, PropId::shipped("barrel").unwrap(), places.iter().copied());
    assert_eq!(barrels(&[corner + 0.55]), []);
    assert_eq!(barrels(&[corner + 0.4]), [Flaw::PropInWall]);
    assert_eq!(barrels(&[corner + 0.55, corner + 0.9]), [Flaw::PropsCollide]);
    assert_eq!(barrels(&[centre + 0.4]), [Flaw::PropInTheWay]);
    assert_eq!(barrels(&[start]), [Flaw::PropInTheWay]);
    assert_eq!(flaws(&dungeon, room, PropId::shipped("banner").unwrap(), [corner + 2.0]), [Flaw::PropFloats]);
}

#[test]
fn a_lifted_prop_floats() {
    let mut dungeon = sound(&recipe("rooms", &[]));
    let nodes = &mut Arc::make_mut(&mut dungeon.model).nodes;
    nodes.iter_mut().find(|node| node.role == Role::Obstacle).unwrap().translation.y += 0.05;
    assert!(matches!(faults(&dungeon)[..], [Fault { flaw: Flaw::PropFloats, .. }]));
}

#[test]
fn a_fence_of_props_needs_a_gap_of_a_metre() {
    let dungeon = bare(&[]);
    let room = dungeon.plan.entrance;
    let centre = dungeon.contents.spaces[room].centre.at;
    // Eight barrels round the centre, 0.8 m apart.
    let ring = |count: u32| {
        (0..count)
            .map(move |index| centre + geom::heading(f64::from(index) * std::f64::consts::FRAC_PI_4) * 1.95)
    };
    assert_eq!(flaws(&dungeon, room, PropId::shipped("barrel").unwrap(), ring(8)), [Flaw::PropInTheWay]);
    assert_eq!(flaws(&dungeon, room, PropId::shipped("barrel").unwrap(), ring(7)), []);
}

#[test]
fn a_prop_must_keep_off_doors_corridors_and_ledges() {
    let dungeon = bare(&["levels.count=2", "shell.relief=0"]);
    let plan = &dungeon.plan;
    let (door, [from, to]) = (&plan.sectors[plan.doorways[0].sector], plan.doorways[0].span);
    let before = from.midpoint(to) + (to - from).normalize().perp() * 0.6;
    assert_eq!(flaws(&dungeon, door.space, PropId::shipped("bones").unwrap(), [before]), [Flaw::PropInSwing]);

    let in_corridor = |&sector: &usize| {
        !plan.spaces[plan.sectors[sector].space].is_room() && geom::area(plan.outline(sector)) > 15.0
    };
    let sector = (0..plan.sectors.len()).find(in_corridor).unwrap();
    let middle = geom::centroid(plan.outline(sector));
    assert_eq!(
        flaws(&dungeon, plan.sectors[sector].space, PropId::shipped("barrel").unwrap(), [middle]),
        [Flaw::PropInTheWay]
    );

    let pit = plan.pits[0].top;
    let ledge = Bounds::of(plan.outline(pit).iter().copied()).min.metres() - 0.4;
    assert_eq!(
        flaws(&dungeon, plan.sectors[pit].space, PropId::shipped("urn").unwrap(), [ledge]),
        [Flaw::PropInTheWay]
    );
}
