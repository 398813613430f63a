//! The audit fails on a damaged dungeon, and names the damage.

use std::sync::Arc;

use glam::{DVec2, Vec3};

use super::{PLAIN, recipe, sound};
use crate::base::geom::{Bounds, Point};
use crate::dungeon::Dungeon;
use crate::dungeon::audit::Flaw;
use crate::stages::furnish::{Contents, Furnishing, furnish};
use crate::stages::model::{Model, Node, Part, Role, extrude};
use crate::stages::plan::Plan;
use crate::stages::sketch::{Ground, Label, Patch, Sketch, SpaceKind};
use crate::stages::walk::{Body, Spot};

pub(super) fn flaws(dungeon: &Dungeon) -> Vec<Flaw> {
    dungeon.audit().into_iter().map(|fault| fault.flaw).collect()
}

fn with_model(damage: impl FnOnce(&mut Model)) -> Vec<Flaw> {
    let mut dungeon = sound(&recipe("spine", &["spine.columns=3", "spine.rows=3"]));
    damage(Arc::make_mut(&mut dungeon.model));
    flaws(&dungeon)
}

fn with_floor(damage: impl FnOnce(&mut Part)) -> Vec<Flaw> {
    with_model(|model| damage(&mut model.meshes[0].parts[0]))
}

fn with_positions(damage: impl Fn(&mut Vec3)) -> Vec<Flaw> {
    with_model(|model| {
        for mesh in 0..model.meshes.count() {
            let vertices = model.meshes[mesh].parts.iter_mut().flat_map(|part| &mut part.vertices);
            vertices.for_each(|vertex| damage(&mut vertex.position));
        }
    })
}

fn with_node(is_it: fn(Role) -> bool, damage: impl FnOnce(&mut Node)) -> Vec<Flaw> {
    with_model(|model| damage(model.nodes.iter_mut().find(|node| is_it(node.role)).unwrap()))
}

/// Rooms that are rectangles, given by their corners in decimetres.
fn of_rooms(rooms: &[([i32; 4], Ground)]) -> Vec<Flaw> {
    let patch = |(space, &([left, top, right, bottom], ground)): (usize, &([i32; 4], Ground))| {
        let bounds =
            Bounds { min: Point::new(left * 100, top * 100), max: Point::new(right * 100, bottom * 100) };
        Patch::dry(space, ground, bounds.outline().to_vec())
    };
    let label = |(_, ground): &(_, Ground)| {
        Label::new(if *ground == Ground::Floor { SpaceKind::Room } else { SpaceKind::Corridor })
    };
    let sketch = Sketch {
        spaces: rooms.iter().map(label).collect(),
        patches: rooms.iter().enumerate().map(patch).collect(),
        ..Sketch::default()
    };
    flaws(&built(&[sketch]))
}

/// The dungeon of some sketches that are stacked already, with only plain doors, no trap and no climax.
pub(super) fn built(sketches: &[Sketch]) -> Dungeon {
    let (recipe, plan) = (
        recipe("spine", &[&PLAIN[..], &["play.locks=0", "play.secret_doors=0"]].concat()),
        Plan::new(sketches),
    );
    let contents = furnish(
        &plan,
        &Furnishing {
            terms: recipe.terms(),
            library: Default::default(),
            looks: vec![(recipe.group(None), "castle"); sketches.len()],
        },
    );
    let model = extrude(&plan, &contents, &vec![recipe.group(None); sketches.len()], usize::MAX);
    Dungeon {
        recipe,
        plan: plan.into(),
        contents: contents.into(),
        model: model.into(),
        walk: Arc::default(),
        timings: Vec::new(),
    }
}

#[test]
fn a_missing_doubled_or_moved_triangle_opens_the_shell() {
    assert!(with_floor(|floor| drop(floor.indices.drain(..3))).contains(&Flaw::OpenShell));
    assert!(with_floor(|floor| floor.indices.extend_from_within(..3)).contains(&Flaw::OpenShell));
    assert!(with_floor(|floor| floor.vertices[0].position.y += 0.001).contains(&Flaw::OpenShell));
}

#[test]
fn a_flipped_or_flat_triangle_is_found() {
    assert!(with_floor(|floor| floor.indices.swap(0, 1)).contains(&Flaw::BadTriangle));
    assert!(with_floor(|floor| floor.indices.extend([0, 0, 1])).contains(&Flaw::BadTriangle));
}

#[test]
fn a_closed_shell_of_the_wrong_height_is_found() {
    assert!(with_positions(|at| at.y *= 0.5).contains(&Flaw::WrongVolume));
    assert!(with_model(|model| model.ceilings[0] = 2100).contains(&Flaw::LowCeiling));
}

#[test]
fn a_closed_shell_that_is_a_little_too_wide_is_found() {
    let flaws = with_positions(|at| at.x *= 1.005);
    assert!(flaws.contains(&Flaw::WrongVolume) && !flaws.contains(&Flaw::OpenShell));
}

#[test]
fn a_door_that_is_moved_or_lacks_a_leaf_does_not_span() {
    let is_leaf = |role| matches!(role, Role::Leaf { .. });
    assert_eq!(with_node(is_leaf, |leaf| leaf.mesh = None), [Flaw::DoorGap]);
    assert_eq!(with_node(is_leaf, |leaf| leaf.translation += Vec3::Z), [Flaw::DoorGap]);
    let slide = |frame: &mut Node| frame.translation += frame.rotation * Vec3::X * 0.1;
    assert_eq!(with_node(|role| matches!(role, Role::Frame(_)), slide), [Flaw::DoorGap, Flaw::LeafStrikes]);
}

#[test]
fn a_sector_that_is_not_convex_has_no_area_or_repeats_a_corner_is_found() {
    let with_corners = |damage: fn(&mut [Point])| {
        let mut dungeon = joined(1400, 0);
        let plan = Arc::make_mut(&mut dungeon.plan);
        damage(&mut plan.points[plan.sectors[0].edges.clone()]);
        flaws(&dungeon).contains(&Flaw::BadSector)
    };
    assert!(!with_corners(|_| {}));
    assert!(with_corners(|corners| corners[1] = Point::new(1000, 3000)));
    assert!(with_corners(|corners| corners.iter_mut().for_each(|corner| corner.z = corner.x)));
    assert!(with_corners(|corners| corners[1] = corners[2]));
}

#[test]
fn a_uid_or_a_name_that_two_things_have_is_found() {
    let with = |damage: fn(&mut Plan, &mut Contents)| {
        let mut dungeon = sound(&recipe("spine", &["spine.columns=3", "spine.rows=3"]));
        damage(Arc::make_mut(&mut dungeon.plan), Arc::make_mut(&mut dungeon.contents));
        flaws(&dungeon)
    };
    assert!(with(|plan, _| plan.spaces[1].uid = plan.spaces[0].uid).contains(&Flaw::SharedUid));
    assert_eq!(with(|plan, _| plan.doorways[1].uid = plan.doorways[0].uid), [Flaw::SharedUid]);
    assert_eq!(
        with(|_, contents| contents.spaces[1].name = contents.spaces[0].name.clone()),
        [Flaw::SharedName]
    );
}

#[test]
fn a_prop_that_reaches_through_the_ceiling_or_the_floor_is_found() {
    let is_prop = |node: &&mut Node| node.role == Role::Obstacle;
    let stretch = |model: &mut Model| {
        let mesh = model.nodes.iter_mut().find(is_prop).unwrap().mesh.unwrap();
        let vertices = model.meshes[mesh].parts.iter_mut().flat_map(|part| &mut part.vertices);
        vertices.filter(|vertex| vertex.position.y > 0.1).take(1).for_each(|vertex| vertex.position.y = 20.0);
    };
    assert!(with_model(stretch).contains(&Flaw::PropInWall));
    assert_eq!(
        with_node(|role| role == Role::Obstacle, |prop| prop.translation.y -= 0.1),
        [Flaw::PropInWall]
    );
}

#[test]
fn rooms_must_be_joined_and_must_not_overlap_or_touch() {
    let beside = |other| of_rooms(&[([0, 0, 40, 40], Ground::Floor), (other, Ground::Floor)]);
    assert_eq!(beside([40, 0, 80, 40]), []);
    assert_eq!(beside([50, 0, 90, 40]), [Flaw::Unreachable; 3]);
    assert!(beside([39, 39, 80, 80]).contains(&Flaw::Overlap));
    assert!(beside([40, 10, 80, 30]).contains(&Flaw::ThinWall));
}

#[test]
fn a_doorway_must_lead_somewhere_and_be_wide_enough() {
    let passage = |width| {
        [
            ([0, 0, width, 40], Ground::Floor),
            ([0, 40, width, 43], Ground::Doorway(None)),
            ([0, 43, width, 80], Ground::Floor),
        ]
    };
    assert_eq!(of_rooms(&passage(14)), []);
    assert_eq!(of_rooms(&passage(12)), [Flaw::NarrowDoor]);
    assert_eq!(of_rooms(&passage(14)[..2]), [Flaw::DoorGap]);
}

/// Two rooms, and a passage between them that is `width` wide and whose floor is `height` higher, in millimetres.
fn joined(width: i32, height: i32) -> Dungeon {
    let patch = |space, corners: &[(i32, i32)]| {
        Patch::dry(space, Ground::Floor, corners.iter().map(|&(x, z)| Point::new(x, z)).collect())
    };
    let patches = vec![
        patch(0, &[(0, 0), (4000, 0), (4000, 4000), (width, 4000), (0, 4000)]),
        patch(1, &[(0, 9000), (width, 9000), (4000, 9000), (4000, 12_000), (0, 12_000)]),
        Patch {
            height,
            ground: Ground::Tread,
            ..patch(2, &[(0, 4000), (width, 4000), (width, 9000), (0, 9000)])
        },
    ];
    let spaces = [SpaceKind::Room, SpaceKind::Room, SpaceKind::Stair].map(Label::new).into();
    built(&[Sketch { spaces, patches, ..Sketch::default() }])
}

#[test]
fn a_way_must_be_a_metre_wide() {
    assert_eq!(flaws(&joined(1000, 0)), []);
    assert_eq!(flaws(&joined(990, 0)), [Flaw::NarrowWay; 4]);
}

#[test]
fn routes_a_walker_and_the_audit_agree_on_the_highest_step() {
    for (height, is_low) in [(200, true), (-200, true), (201, false), (-201, false)] {
        let dungeon = joined(1400, height);
        let plan = &*dungeon.plan;
        assert_eq!(!flaws(&dungeon).contains(&Flaw::HighStep), is_low, "{height}");
        assert_eq!(dungeon.route([0.7, 0.0, 2.0], [0.7, 0.0, 10.0]).is_some(), is_low, "{height}");
        let mut body = Body::new(plan, Spot { sector: 0, at: DVec2::new(0.7, 2.0) });
        body.advance(plan, DVec2::Y, 9.0, &[], |_| false);
        assert_eq!(
            plan.sectors[body.spot.sector].space,
            if is_low {
                1
            } else if height < 0 {
                2
            } else {
                0
            },
            "{height}"
        );
    }
}
