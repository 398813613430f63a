//! The nodes of one space: its shell, and all that stands in it.

use std::sync::Arc;

use glam::{DVec2, Quat, Vec3};

use super::doors::{DoorSize, Fastening};
use super::shared::Shared;
use super::shell::{Extruded, SpaceMeshes, lid, lift};
use super::swing::Swing;
use super::{Light, Mesh, Node, Role, portcullis};
use crate::base::geom::{self, Point, metres, mm};
use crate::stages::furnish::Contents;
use crate::stages::plan::{Plan, door_id, pit_id};
use crate::stages::sketch::{DoorKind, Ground};
use crate::theme::ThemeId;
use crate::theme::props::TORCH_LIGHT;
use crate::theme::texture::{MaterialId, Surface};

/// How far before its wall the outer gate stands: on a tread, and clear of a corridor's skirting, in metres.
const GATE_OFFSETS: [f64; 2] = [0.07, 0.22];
/// In millimetres.
const TALLEST_GATE: i32 = 3400;
/// What comes in around the gate, and where that is from its foot.
const DAYLIGHT: (Light, Vec3) =
    (Light { colour: [0.62, 0.76, 1.0], candela: 14.0, range: 10.0 }, Vec3::new(0.0, 2.1, 1.0));

/// Parents and meshes count within it, and a node without a parent belongs to the level.
pub(super) struct Branch {
    pub nodes: Vec<Node>,
    pub meshes: Vec<MeshSource>,
}

pub(super) enum MeshSource {
    Own(Arc<Mesh>),
    Shared(Shared),
}

struct BranchBuilder<'a> {
    plan: &'a Plan,
    contents: &'a Contents,
    ceilings: &'a [i32],
    springs: &'a [i32],
    /// Of the space's lights, once there is one.
    colour: Option<[f32; 3]>,
    branch: Branch,
}

impl Branch {
    pub fn of(plan: &Plan, contents: &Contents, extruded: &Extruded, space: usize) -> Self {
        let furnished = &contents.spaces[space];
        let likely = 6 + furnished.torches.len() * 2 + furnished.props.len();
        let branch = Self { nodes: Vec::with_capacity(likely), meshes: Vec::with_capacity(likely) };
        let Extruded { ceilings, springs, .. } = extruded;
        let mut builder = BranchBuilder { plan, contents, ceilings, springs, colour: None, branch };
        builder.space(space, &extruded.spaces[space]);
        builder.branch
    }
}

/// Such as `room_012_torch_3`. `format!` takes several times as long.
fn numbered(owner: &str, kind: &str, number: u32) -> String {
    let mut name = String::with_capacity(owner.len() + kind.len() + 6);
    name.extend([owner, "_", kind, "_", itoa::Buffer::new().format(number)]);
    name
}

impl Node {
    pub(super) fn new(name: String, role: Role, parent: Option<usize>) -> Self {
        Self { name, role, parent, translation: Vec3::ZERO, rotation: Quat::IDENTITY, mesh: None }
    }

    fn at(self, translation: Vec3) -> Self {
        Self { translation, ..self }
    }

    /// Turns its +X along `direction`, which puts its +Z along `direction.perp()`.
    fn along(self, direction: DVec2) -> Self {
        // Half way between +X and the direction. Each form keeps its digits on its own side.
        let (length, DVec2 { x, y }) = (direction.length(), direction);
        let half =
            if x >= 0.0 { DVec2::new(length + x, y) } else { DVec2::new(y.abs(), (length - x).copysign(y)) };
        let half = half.normalize_or(DVec2::X).as_vec2();
        Self { rotation: Quat::from_xyzw(0.0, -half.y, 0.0, half.x), ..self }
    }
}

impl BranchBuilder<'_> {
    fn add(&mut self, node: Node) -> usize {
        self.branch.nodes.push(node);
        self.branch.nodes.len() - 1
    }

    fn add_with(&mut self, source: MeshSource, node: Node) -> usize {
        self.branch.meshes.push(source);
        self.add(Node { mesh: Some(self.branch.meshes.len() - 1), ..node })
    }

    /// Adds a node with a mesh of its own.
    fn own(&mut self, mesh: &Arc<Mesh>, name: String, role: Role, parent: Option<usize>) -> usize {
        self.add_with(MeshSource::Own(Arc::clone(mesh)), Node::new(name, role, parent))
    }

    fn place(&mut self, shared: Shared, node: Node) -> usize {
        self.add_with(MeshSource::Shared(shared), node)
    }

    fn space(&mut self, index: usize, built: &SpaceMeshes) {
        let (plan, contents) = (self.plan, self.contents);
        let (space, furnished) = (&plan.spaces[index], &contents.spaces[index]);
        let (id, elevation) = (&*space.id(), plan.levels[space.level].elevation);
        let parent = Some(self.own(&built.shell, id.to_owned(), Role::Shell(index), None));
        for (mesh, ending, role) in
            [(&built.trim, "_trim", Role::Trim), (&built.water, "_water", Role::Water)]
        {
            if !mesh.parts.is_empty() {
                self.own(mesh, [id, ending].concat(), role, parent);
            }
        }
        if space.is_room() {
            self.add(
                Node::new([id, "_centre"].concat(), Role::Room(index), parent)
                    .at(lift(furnished.centre.at, elevation)),
            );
        }
        if index == plan.entrance {
            let start = Node::new("start".to_owned(), Role::Start, None);
            self.add(start.at(lift(contents.start.at, elevation)).along(contents.facing.perp()));
        }
        for (marker, found) in contents.markers_in(index) {
            let node = Node::new(numbered(id, found.kind.name(), found.number), Role::Marker(marker), parent);
            self.add(node.at(lift(found.spot.at, elevation)));
        }
        for (number, torch) in (1..).zip(&furnished.torches) {
            let ([from, to], name) =
                (plan.ends(torch.edge).map(Point::metres), numbered(id, "torch", number));
            let foot = lift(torch.at, plan.sectors[plan.sector_of(torch.edge)].floor);
            let holder =
                self.place(Shared::Torch, Node::new(name, Role::Prop, parent).at(foot).along(to - from));
            self.light(holder, TORCH_LIGHT, furnished.theme, torch.strength);
        }
        self.props(index, id, parent);
        if let Some(wall) = plan.gate.filter(|&wall| space.sectors.contains(&plan.sector_of(wall))) {
            self.gate(wall, furnished.theme, parent);
        }
        let (stone, mut columns) = (contents.library.stone_of(furnished.theme), 0);
        for sector in space.sectors.clone() {
            let floor = plan.sectors[sector].floor;
            match plan.sectors[sector].ground {
                Ground::Pillar => {
                    columns += 1;
                    let node = Node::new(numbered(id, "column", columns), Role::Column, parent);
                    let foot = lift(geom::centroid(plan.outline(sector)), floor);
                    let size = [self.ceilings[sector] - floor, mm(plan.column_radius(sector))];
                    self.place(
                        Shared::Pillar(contents.library.pillar_of(furnished.theme).id, stone, size),
                        node.at(foot),
                    );
                }
                Ground::Pit if let Some(pit) = plan.pits.iter().position(|pit| pit.top == sector) => {
                    let node = Node::new(pit_id(pit), Role::Pit(pit), parent);
                    self.add(node.at(lift(geom::centroid(plan.outline(sector)), elevation)));
                    if contents.has_lid(plan, sector) {
                        let is_wet = contents.library[furnished.theme].architecture.flooded
                            || plan.ledges(sector).any(|ledge| plan.sectors[ledge].is_wet);
                        let surface = if space.has_tag("hewn") { Surface::Hewn } else { Surface::Floor };
                        let mesh = lid(
                            plan.outline(sector),
                            elevation,
                            MaterialId::of(furnished.theme, surface),
                            is_wet,
                        );
                        self.own(&mesh.into(), pit_id(pit) + "_lid", Role::Lid, parent);
                    }
                }
                Ground::Doorway(_) => plan
                    .doorway_at(sector)
                    .into_iter()
                    .for_each(|doorway| self.door(doorway, furnished.theme)),
                _ => {}
            }
        }
    }

    fn gate(&mut self, wall: usize, theme: ThemeId, parent: Option<usize>) {
        let (sector, [from, to]) = (self.plan.sector_of(wall), self.plan.ends(wall).map(Point::metres));
        let floor = self.plan.sectors[sector].floor;
        let size = DoorSize {
            width: (from.distance(to) * 100.0).round() as i32,
            height: (self.ceilings[sector] - floor).min(TALLEST_GATE) / 10,
        };
        let foot = from.midpoint(to)
            + (to - from).normalize_or_zero().perp()
                * GATE_OFFSETS[usize::from(self.plan.sectors[sector].ground == Ground::Floor)];
        let node = Node::new("gate".to_owned(), Role::Gate, parent).at(lift(foot, floor)).along(to - from);
        let gate = self.place(Shared::Gate(MaterialId::of(theme, Surface::Trim), size), node);
        self.add(Node::new("gate_light".to_owned(), Role::Light(DAYLIGHT.0), Some(gate)).at(DAYLIGHT.1));
    }

    fn light(&mut self, holder: usize, at: Vec3, theme: ThemeId, candela: f64) {
        let colour = *self.colour.get_or_insert_with(|| self.contents.library[theme].light.linear());
        let range = 4.0 + 1.6 * candela.sqrt() as f32;
        let role = Role::Light(Light { colour, candela: candela as f32, range });
        self.add(Node::new([&self.branch.nodes[holder].name, "_light"].concat(), role, Some(holder)).at(at));
    }

    fn props(&mut self, space: usize, id: &str, parent: Option<usize>) {
        let (furnished, library) = (&self.contents.spaces[space], &*self.contents.library);
        let (stone, mut counts) = (library.stone_of(furnished.theme), vec![0; library.props().len()]);
        for prop in &furnished.props {
            let (kind, floor) = (&library[prop.kind], self.plan.sectors[prop.sector].floor);
            counts[kind.id.index()] += 1;
            // The columns of the plan have names of their own.
            let is_pillar = kind.id == library.pillar_of(furnished.theme).id;
            let name = numbered(id, if is_pillar { "pillar" } else { &kind.name }, counts[kind.id.index()]);
            let shared = if is_pillar {
                Shared::Pillar(kind.id, stone, [self.ceilings[prop.sector] - floor, mm(kind.footprint.1)])
            } else {
                Shared::Prop(kind.id, kind.has_stone().then_some(stone))
            };
            let role = if kind.blocks() { Role::Obstacle } else { Role::Prop };
            let node =
                self.place(shared, Node::new(name, role, parent).at(lift(prop.at, floor)).along(prop.along));
            if let Some(at) = kind.light {
                self.light(node, at, furnished.theme, furnished.fire);
            }
            if let Some(level) = kind.water_level {
                let water =
                    Node::new([&self.branch.nodes[node].name, "_water"].concat(), Role::Water, Some(node));
                self.place(Shared::Water(kind.id), water.at(Vec3::Y * level));
            }
        }
    }

    fn door(&mut self, doorway: usize, theme: ThemeId) {
        let (sector, [from, to]) = (self.plan.doorways[doorway].sector, self.plan.doorways[doorway].span);
        let (floor, id) = (self.plan.sectors[sector].floor, door_id(doorway));
        let size = DoorSize {
            width: (from.distance(to) * 100.0).round() as i32,
            height: (self.ceilings[sector] - floor) / 10,
        };
        let node = Node::new(id.clone(), Role::Frame(doorway), None)
            .at(lift(from.midpoint(to), floor))
            .along(to - from);
        let kind = self.contents.doors[doorway].kind;
        let is_secret = kind == DoorKind::Secret;
        let frame = if is_secret {
            self.add(node)
        } else {
            self.place(Shared::Frame(MaterialId::of(theme, Surface::Trim), size), node)
        };
        let leaf = |number: u32, open_angle, lift, swings_one_way| {
            let role = Role::Leaf { doorway, open_angle, lift, swings_one_way };
            Node::new(numbered(&id, "leaf", number), role, Some(frame))
        };
        if kind == DoorKind::Portcullis {
            let above = self.plan.level_of(sector).checked_sub(1).map(|level| &self.plan.levels[level]);
            let storey = above.map_or(f32::MAX, |level| metres(level.elevation - floor) as f32);
            for (number, (panel, lift)) in (1..).zip(portcullis::panels(size, storey)) {
                self.place(Shared::Portcullis(panel), leaf(number, 0.0, lift, true).at(Vec3::Z * panel.z()));
            }
        }
        if matches!(kind, DoorKind::Arch | DoorKind::Portcullis) {
            return;
        }
        let swing =
            Swing::widest(self.plan, self.springs, &self.plan.doorways[doorway], size.hangings(is_secret));
        let (leaves, opens_from) = (swing.leaves.len(), self.contents.doors[doorway].opens_from);
        for (number, (hinge, angle)) in (1..).zip(swing.leaves) {
            let is_in_front =
                |side: DVec2| ((to - from).perp_dot(side - from) > 0.0) == (hinge.direction() > 0.0);
            let shared = match (kind, opens_from) {
                (DoorKind::Secret, _) => Shared::Slab(MaterialId::of(theme, Surface::Wall), size, leaves),
                (DoorKind::Locked, _) => Shared::Leaf(size, leaves, Fastening::Lock),
                (_, side) => {
                    Shared::Leaf(size, leaves, side.map(is_in_front).map_or(Fastening::Latch, Fastening::Bar))
                }
            };
            let leaf = leaf(number, angle, 0.0, swing.swings_one_way).at(Vec3::X * hinge.x);
            self.place(shared, leaf.along(DVec2::X * f64::from(hinge.direction())));
        }
    }
}
