//! Is each prop seated, and clear of walls, doors, other props and routes? It goes by the meshes.

mod routes;
#[cfg(test)]
mod tests;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Fault, Flaw, ROUTE_HEIGHT};
use crate::base::geom::{self, Bounds, Buckets, Point, metres, mm};
use crate::dungeon::Dungeon;
use crate::stages::model::{Mesh, ROLL, ROUGHEST, Role, Terrain};
use crate::stages::plan::Plan;
use crate::stages::sketch::Ground;

/// How far pilasters stand out of a wall, in metres.
const PROUD: f64 = 0.15;
/// How far from the floor a prop's foot may be, in metres.
const SEATED: f64 = 0.025;

/// A prop or a column, as far up as a route reaches.
struct Thing<'a> {
    name: &'a str,
    role: Role,
    space: usize,
    /// Convex.
    outline: Vec<Point>,
    bounds: Bounds,
    /// Its lowest and highest point over the floor under its middle, in metres.
    heights: [f64; 2],
    /// The height of that floor, in metres.
    floor: f64,
}

impl Thing<'_> {
    fn fault(&self, flaw: Flaw) -> Fault {
        Fault { flaw, id: self.name.to_owned(), at: geom::centroid(&self.outline) }
    }

    fn hangs(&self) -> bool {
        self.heights[0] > SEATED
    }

    fn blocks(&self) -> bool {
        self.role != Role::Prop
    }

    /// The sectors of its level, stairs aside, that may be within `reach` metres.
    fn sectors_near(&self, plan: &Plan, reach: f64) -> impl Iterator<Item = usize> {
        let level = plan.spaces[self.space].level;
        plan.sectors_near(self.bounds.grown(mm(reach))).filter(move |&sector| {
            plan.level_of(sector) == level && !matches!(plan.sectors[sector].ground, Ground::Tread)
        })
    }

    /// Their edges that are within `reach` metres, of those that `counts`.
    fn edges_near(&self, plan: &Plan, reach: f64, counts: impl Fn(usize) -> bool) -> Vec<usize> {
        let edges = self.sectors_near(plan, reach).flat_map(|sector| plan.sectors[sector].edges.clone());
        edges.filter(|&edge| counts(edge) && self.is_within(reach, &plan.ends(edge))).collect()
    }

    fn is_within(&self, reach: f64, outline: &[Point]) -> bool {
        self.bounds.grown(mm(reach)).meets(Bounds::of(outline.iter().copied()))
            && geom::is_within(reach, &self.outline, outline)
    }
}

pub(super) fn faults(dungeon: &Dungeon) -> Vec<Fault> {
    let (plan, placements) = (&*dungeon.plan, dungeon.model.placements());
    let things = things(dungeon, &placements);
    let buckets: Buckets = things.iter().map(|thing| thing.bounds).collect();
    let mut faults = Vec::new();
    for (index, thing) in things.iter().enumerate().filter(|(_, thing)| thing.role != Role::Column) {
        let collides =
            buckets.meeting(thing.bounds).filter(|&other| other != index).map(|other| &things[other]).any(
                |other| {
                    other.space == thing.space
                        && !(thing.hangs() && other.hangs())
                        && thing.heights[1].min(other.heights[1]) > thing.heights[0].max(other.heights[0])
                        && geom::overlap(&thing.outline, &other.outline)
                },
            );
        faults.extend(
            seating(dungeon, thing)
                .into_iter()
                .chain(collides.then_some(Flaw::PropsCollide))
                .map(|flaw| thing.fault(flaw)),
        );
    }
    for (node, placement) in dungeon.model.nodes.iter().zip(&placements) {
        let (Role::Leaf { doorway, lift: 0.0, open_angle, swings_one_way }, Some(mesh)) =
            (node.role, node.mesh)
        else {
            continue;
        };
        let vertices = dungeon.model.meshes[mesh].solid_parts().flat_map(|part| &part.vertices);
        let length = vertices.map(|vertex| vertex.position.x).fold(0.0, f32::max);
        // A turn about +Y takes +X towards -Z.
        let steps = match (swings_one_way, open_angle > 0.0) {
            (false, _) => -4..=4,
            (true, true) => -4..=0,
            (true, false) => 0..=4,
        };
        let tips =
            steps.map(|step| geom::heading(f64::from(step) * std::f64::consts::FRAC_PI_8).as_vec2() * length);
        let corners = tips.chain(swings_one_way.then_some(glam::Vec2::ZERO));
        let swept: Vec<Point> = corners.map(|at| flat(placement, Vec3::new(at.x, 0.0, at.y))).collect();
        let level = plan.level_of(plan.doorways[doorway].sector);
        let near = buckets.meeting(Bounds::of(swept.iter().copied())).map(|thing| &things[thing]);
        let struck = near.filter(|thing| {
            thing.role != Role::Column
                && plan.spaces[thing.space].level == level
                && geom::overlap(&swept, &thing.outline)
        });
        faults.extend(struck.map(|thing| thing.fault(Flaw::PropInSwing)));
    }
    faults.extend(routes::faults(dungeon, &things, &buckets));
    faults
}

fn seating(dungeon: &Dungeon, thing: &Thing) -> Option<Flaw> {
    let plan = &*dungeon.plan;
    if plan.spaces[thing.space]
        .sectors
        .clone()
        .next()
        .is_some_and(|sector| matches!(plan.sectors[sector].ground, Ground::Tread))
    {
        // Only a torch hangs over a stair, at the height of its tread.
        return (thing.role != Role::Prop).then_some(Flaw::PropInTheWay);
    }
    let walls = thing.edges_near(plan, PROUD, |edge| plan.twin(edge).is_none());
    if thing.heights[0] >= ROUTE_HEIGHT {
        // It hangs from the ceiling, somewhere between the rim and the crown of that.
        let top = thing.floor + thing.heights[1];
        let [rims, crowns] = [&dungeon.model.springs, &dungeon.model.ceilings];
        let holds =
            |sector: usize| (metres(rims[sector]) - SEATED..metres(crowns[sector]) + SEATED).contains(&top);
        return (!thing.sectors_near(plan, 0.0).any(holds)).then_some(Flaw::PropFloats);
    } else if thing.hangs() {
        let holds = |&wall: &usize| {
            let [from, to] = plan.ends(wall).map(Point::metres);
            thing
                .outline
                .iter()
                .any(|corner| (to - from).normalize().perp_dot(corner.metres() - from) <= -ROUGHEST)
        };
        return (!walls.iter().any(holds)).then_some(Flaw::PropFloats);
    }
    let under: Vec<usize> = thing
        .sectors_near(plan, 0.0)
        .filter(|&sector| geom::overlap(&thing.outline, plan.outline(sector)))
        .collect();
    let headroom = |&sector: &usize| metres(dungeon.model.ceilings[sector]) - thing.floor;
    if under.iter().any(|&sector| {
        plan.sectors[sector].ground == Ground::Pit
            || plan.sectors[sector].floor != plan.sectors[under[0]].floor
    }) {
        return Some(Flaw::PropFloats);
    }
    let is_too_high = thing.heights[1] > under.iter().map(headroom).fold(0.0, f64::max) + SEATED;
    // On a hump, it is let down until its rim is on the floor.
    let deepest = dungeon.rolling(thing.space).map_or(SEATED, |_| ROLL);
    (!walls.is_empty() || is_too_high || thing.heights[0] < -deepest).then_some(Flaw::PropInWall)
}

fn flat(placement: &Affine3A, position: Vec3) -> Point {
    Point::near(placement.transform_point3(position).xz().as_dvec2())
}

/// In the order of their spaces.
fn things<'a>(dungeon: &'a Dungeon, placements: &[Affine3A]) -> Vec<Thing<'a>> {
    let (plan, model, mut shapes) = (&*dungeon.plan, &*dungeon.model, FxHashMap::default());
    let mut terrain = None::<(usize, Terrain)>;
    let thing = |(node, placement): (&'a crate::stages::model::Node, &Affine3A)| {
        let (Role::Prop | Role::Obstacle | Role::Column, Role::Shell(space)) =
            (node.role, model.nodes[node.parent?].role)
        else {
            return None;
        };
        let (corners, heights) =
            shapes.entry(node.mesh?).or_insert_with_key(|&mesh| shape(&model.meshes[mesh]));
        let place =
            |corner: &Point| flat(placement, Vec3::new(corner.x as f32, 0.0, corner.z as f32) / 1000.0);
        let outline = Vec::from_iter(corners.iter().map(place));
        // Rounding may have dented it.
        let is_convex = geom::corners(&outline).all(|[a, b, c]| geom::turn(a, b, c) > 0);
        let outline = if is_convex { outline } else { hull(outline) };
        let at = placement.translation.xz().as_dvec2();
        let near =
            plan.sectors_near(Bounds::around(at, 0.01)).filter(|&sector| plan.sectors[sector].space == space);
        let under = near.max_by(|&a, &b| {
            geom::depth_in(plan.outline(a), at).total_cmp(&geom::depth_in(plan.outline(b), at))
        });
        if terrain.as_ref().is_none_or(|known| known.0 != space) {
            let shell = model.nodes[node.parent?].mesh.map(|mesh| &model.meshes[mesh]);
            terrain = shell
                .zip(dungeon.rolling(space))
                .map(|(shell, material)| (space, Terrain::of(shell, material).indexed()));
        }
        let level = under.map_or(f64::MIN, |sector| metres(plan.ground_level(sector)));
        let stands = terrain.as_ref().filter(|_| heights[0] <= SEATED);
        let floor = stands.and_then(|known| known.1.at(at)).map_or(level, |(height, _)| height.into());
        let foot = f64::from(placement.translation.y) - floor;
        let (bounds, heights) = (Bounds::of(outline.iter().copied()), heights.map(|height| foot + height));
        (outline.len() > 2).then_some(Thing {
            name: &node.name,
            role: node.role,
            space,
            outline,
            bounds,
            heights,
            floor,
        })
    };
    model.nodes.iter().zip(placements).filter_map(thing).collect()
}

/// Its outline, and its lowest and highest point.
fn shape(mesh: &Mesh) -> (Vec<Point>, [f64; 2]) {
    let positions =
        || mesh.solid_parts().flat_map(|part| &part.vertices).map(|vertex| vertex.position.as_dvec3());
    let heights = positions().fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at.y), high.max(at.y)]);
    (hull(positions().filter(|at| at.y <= ROUTE_HEIGHT).map(|at| Point::near(at.xz())).collect()), heights)
}

/// The least convex outline round the points.
fn hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_unstable();
    let mut outline = Vec::with_capacity(points.len().min(32) + 1);
    for _ in 0..2 {
        let start = outline.len();
        for &point in &points {
            while matches!(outline[start..], [.., a, b] if geom::turn(a, b, point) <= 0) {
                outline.pop();
            }
            outline.push(point);
        }
        outline.pop();
        points.reverse();
    }
    outline
}
