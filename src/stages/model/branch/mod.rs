//! The nodes of one space: its shell, and all that stands in it.

mod cladding;
mod entries;
mod fabric;
mod furniture;

use glam::{DVec2, Quat, Vec3};

use super::articles::Article;
use super::meshes::MeshEntry;
use super::shared::Shared;
use super::shell::{Extruded, Fabric, lid, lift};
use super::{Mesh, Node, Role, Terrain};
use crate::base::geom::{self, Point, mm};
use crate::base::seed::Seed;
use crate::stages::furnish::{Contents, MarkerKind};
use crate::stages::plan::{Plan, pit_id};
use crate::stages::sketch::Ground;
use crate::stages::walk::Spot;
use crate::theme::props::TORCH_LIGHT;
use crate::theme::texture::{MaterialId, Surface};

/// Parents and meshes count within it, and a node without a parent belongs to the level.
pub(super) struct Branch {
    pub nodes: Vec<Node>,
    pub meshes: Vec<MeshSource>,
}

pub(super) enum MeshSource {
    Own(MeshEntry),
    Shared(Shared),
}

struct BranchBuilder<'a> {
    plan: &'a Plan,
    contents: &'a Contents,
    extruded: &'a Extruded,
    /// The space's floor, if that rolls.
    terrain: Option<Terrain>,
    /// The last ceiling that was looked at, and its bay.
    ceiling: Option<(usize, Terrain)>,
    /// Of the space's lights, once there is one.
    colour: Option<[f32; 3]>,
    branch: Branch,
}

impl Branch {
    pub fn of(plan: &Plan, contents: &Contents, extruded: &Extruded, space: usize) -> Self {
        let furnished = &contents.spaces[space];
        let likely = 6 + furnished.torches.len() * 2 + furnished.props.len();
        let branch = Self { nodes: Vec::with_capacity(likely), meshes: Vec::with_capacity(likely) };
        let floor = || extruded.with_floor(extruded.bays_of(space).start);
        let terrain = extruded.rolling(space).map(|material| Terrain::of(&floor(), material).indexed());
        let mut builder =
            BranchBuilder { plan, contents, extruded, terrain, ceiling: None, colour: None, branch };
        builder.space(space);
        builder.branch
    }
}

/// Such as `room_012_torch_3`. `format!` takes several times as long.
fn numbered(owner: &str, kind: &str, number: u32) -> String {
    let mut name = String::with_capacity(owner.len() + kind.len() + 6);
    name.extend([owner, "_", kind, "_", itoa::Buffer::new().format(number)]);
    name
}

/// Which of `count` variants stands at a place. It is 0 if there are none.
fn variant(at: Vec3, count: usize) -> usize {
    let Point { x, z } = Point::near(DVec2::new(at.x.into(), at.z.into()));
    if count < 2 { 0 } else { (Seed::new("variant").at(x, z).unit() * count as f64) as usize }
}

impl Node {
    pub(super) fn new(name: String, role: Role, parent: Option<usize>) -> Self {
        Self {
            name,
            role,
            parent,
            translation: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            mesh: None,
        }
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
    fn own(&mut self, mesh: Mesh, node: Node) -> usize {
        self.add_with(MeshSource::Own(MeshEntry::Made(mesh.into())), node)
    }

    /// Adds the shell of a space, and then as its children its trim and its water, and those of its other bays.
    fn shell(&mut self, space: usize, id: &str) -> Option<usize> {
        let mut parent = None;
        for (number, bay) in (1..).zip(self.extruded.bays_of(space)) {
            let (part, role) = if number == 1 {
                (None, Role::Shell(space))
            } else {
                (Some(numbered(id, "part", number)), Role::Bay(space))
            };
            for (fabric, ending, role) in [
                (Fabric::Shell, "", role),
                (Fabric::Trim, "_trim", Role::Trim),
                (Fabric::Water, "_water", Role::Water),
            ] {
                if let Some(mesh) = MeshEntry::of(self.extruded, bay, fabric) {
                    let node = Node::new([part.as_deref().unwrap_or(id), ending].concat(), role, parent);
                    parent = parent.or(Some(self.add_with(MeshSource::Own(mesh), node)));
                }
            }
        }
        parent
    }

    fn place(&mut self, shared: Shared, node: Node) -> usize {
        self.add_with(MeshSource::Shared(shared), node)
    }

    /// Where one stands at a spot.
    fn ground(&self, Spot { sector, at }: Spot) -> Vec3 {
        let level = lift(at, self.plan.ground_level(sector));
        self.terrain
            .as_ref()
            .and_then(|terrain| terrain.at(at))
            .map_or(level, |(height, _)| level.with_y(height))
    }

    fn space(&mut self, index: usize) {
        let (plan, contents) = (self.plan, self.contents);
        let (space, furnished) = (&plan.spaces[index], &contents.spaces[index]);
        let (id, art) = (&*space.id(), contents.library.art(furnished.theme));
        let parent = self.shell(index, id);
        if space.is_room() {
            self.add(
                Node::new([id, "_centre"].concat(), Role::Room(index), parent)
                    .at(self.ground(furnished.centre)),
            );
        }
        if index == plan.entrance {
            let start = Node::new("start".to_owned(), Role::Start, None);
            self.add(start.at(self.ground(contents.start)).along(contents.facing.perp()));
        }
        for (marker, found) in contents.markers_in(index) {
            let node = Node::new(numbered(id, found.kind.name(), found.number), Role::Marker(marker), parent);
            let node = node.at(self.ground(found.spot));
            match found.lock.filter(|_| found.kind == MarkerKind::Key && !art.keys.is_empty()) {
                Some(lock) => {
                    self.place(Shared::Article(furnished.theme, Article::Key(lock % art.keys.len())), node)
                }
                None => self.add(node),
            };
        }
        for (number, torch) in (1..).zip(&furnished.torches) {
            let ([from, to], name) =
                (plan.ends(torch.edge).map(Point::metres), numbered(id, "torch", number));
            let foot = lift(torch.at, plan.sectors[plan.sector_of(torch.edge)].floor);
            let own = Shared::Article(furnished.theme, Article::Torch(variant(foot, art.torches.len())));
            let holder = self.place(
                if art.torches.is_empty() { Shared::Torch } else { own },
                Node::new(name, Role::Prop, parent).at(foot).along(to - from),
            );
            let fire = self.fire(furnished.theme, torch.strength);
            self.light(holder, TORCH_LIGHT, fire);
        }
        let capitals = self.arcade(index, id, parent);
        self.props(index, id, parent, capitals);
        if let Some(spot) = furnished.shaft {
            self.shaft(spot, id, parent);
        }
        self.rails(index, id, parent);
        self.clad(index, id, parent);
        if let Some(wall) = plan.gate.filter(|&wall| space.sectors.contains(&plan.sector_of(wall))) {
            self.gate(wall, furnished.theme, parent);
        }
        let (stone, mut columns) = (contents.library.stone_of(furnished.theme), 0);
        for sector in space.sectors.clone() {
            let floor = plan.ground_level(sector);
            match plan.sectors[sector].ground {
                Ground::Pillar => {
                    columns += 1;
                    let node = Node::new(numbered(id, "column", columns), Role::Column, parent);
                    let foot = lift(geom::centroid(plan.outline(sector)), floor);
                    let size = [
                        capitals.unwrap_or(self.extruded.ceilings()[sector]) - floor,
                        mm(plan.column_radius(sector)),
                    ];
                    let kind = contents.library.pillar_of(furnished.theme);
                    self.place(
                        Shared::Pillar(kind.id, stone, size, variant(foot, kind.models.len())),
                        node.at(foot),
                    );
                }
                Ground::Pit if let Some(pit) = plan.pits.iter().position(|pit| pit.top == sector) => {
                    let node = Node::new(pit_id(pit), Role::Pit(pit), parent);
                    self.add(node.at(lift(geom::centroid(plan.outline(sector)), floor)));
                    if contents.has_lid(plan, sector) {
                        let is_wet = contents.library[furnished.theme].architecture.flooded
                            || plan.ledges(sector).any(|ledge| plan.sectors[ledge].is_wet);
                        let surface = if space.has_tag("hewn") { Surface::Hewn } else { Surface::Floor };
                        let mut mesh = lid(
                            plan.outline(sector),
                            floor,
                            MaterialId::of(furnished.theme, surface),
                            is_wet,
                        );
                        self.extruded
                            .paving(index)
                            .into_iter()
                            .for_each(|paving| paving.align(&mut mesh.parts[0]));
                        self.own(mesh, Node::new(pit_id(pit) + "_lid", Role::Lid, parent));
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
}
