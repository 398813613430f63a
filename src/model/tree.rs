//! Builds the node tree: levels, their spaces, and what stands in each.

use std::collections::HashMap;

use glam::{DVec2, Quat, Vec3};

use super::doors::DoorSize;
use super::shell::{self, Built, lift};
use super::{Light, Mesh, Model, Node, Role, Shell, fittings, props};
use crate::furnish::{Contents, Make, PropKind};
use crate::geom::{self, Point, angle_of, metres, mm};
use crate::plan::{Plan, door_id};
use crate::progress::Progress;
use crate::sketch::{DoorKind, Ground};
use crate::texture::{MaterialId, Surface};
use crate::theme::ThemeId;

/// A mesh that many nodes use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    Torch,
    /// With its stone, if it has any.
    Prop(PropKind, Option<MaterialId>),
    /// What a pool holds.
    Water(PropKind),
    /// With its height and the radius of its foot in millimetres.
    Pillar(PropKind, MaterialId, [i32; 2]),
    Frame(MaterialId, DoorSize),
    /// With whether it is locked.
    Leaf(DoorSize, bool),
    Portcullis(DoorSize),
    Slab(MaterialId, DoorSize),
}

struct Builder<'a> {
    plan: &'a Plan,
    contents: &'a Contents,
    model: Model,
    shared: HashMap<Shared, usize>,
}

#[cfg(test)]
pub(crate) fn extrude(plan: &Plan, contents: &Contents, shells: &[Shell]) -> Model {
    extrude_watched(plan, contents, shells, &Progress::default()).unwrap()
}

/// `shells` has the parameters of each level.
pub(crate) fn extrude_watched(
    plan: &Plan,
    contents: &Contents,
    shells: &[Shell],
    progress: &Progress,
) -> Option<Model> {
    let ceilings = shell::ceilings(plan, shells);
    let (built, springs) = shell::extrude(plan, contents, shells, &ceilings, progress)?;
    let mut built = built.into_iter();
    let mut builder = Builder {
        plan,
        contents,
        model: Model { meshes: Vec::new(), nodes: Vec::new(), ceilings, springs },
        shared: HashMap::new(),
    };
    let root = builder.add(Node::new("dungeon".to_owned(), Role::Root, None));
    for (index, level) in plan.levels.iter().enumerate() {
        let parent =
            builder.add(Node::new(format!("level_{:02}", index + 1), Role::Level(index), Some(root)));
        for (space, built) in level.spaces.clone().zip(&mut built) {
            progress.go_on()?;
            builder.space(space, built, parent);
        }
    }
    Some(builder.model)
}

fn about_y(angle: f64) -> Quat {
    let half = geom::heading(angle / 2.0).as_vec2();
    Quat::from_xyzw(0.0, half.y, 0.0, half.x)
}

impl Node {
    fn new(name: String, role: Role, parent: Option<usize>) -> Self {
        Self { name, role, parent, translation: Vec3::ZERO, rotation: Quat::IDENTITY, mesh: None }
    }

    fn at(self, translation: Vec3) -> Self {
        Self { translation, ..self }
    }

    /// Turns its +X along `direction`, which puts its +Z along `direction.perp()`.
    fn along(self, direction: DVec2) -> Self {
        Self { rotation: about_y(-angle_of(direction)), ..self }
    }
}

impl Builder<'_> {
    fn add(&mut self, node: Node) -> usize {
        self.model.nodes.push(node);
        self.model.nodes.len() - 1
    }

    /// Adds a node with a mesh of its own, and of the same name.
    fn own(&mut self, mesh: Mesh, role: Role, parent: Option<usize>) -> usize {
        let node = Node { mesh: Some(self.model.meshes.len()), ..Node::new(mesh.name.clone(), role, parent) };
        self.model.meshes.push(mesh.into());
        self.add(node)
    }

    fn place(&mut self, shared: Shared, node: Node) -> usize {
        let meshes = &mut self.model.meshes;
        let mesh = *self.shared.entry(shared).or_insert_with(|| {
            meshes.push(shared.mesh().into());
            meshes.len() - 1
        });
        self.add(Node { mesh: Some(mesh), ..node })
    }

    fn space(&mut self, index: usize, built: Built, level: usize) {
        let (plan, contents) = (self.plan, self.contents);
        let (space, furnished) = (&plan.spaces[index], &contents.spaces[index]);
        let (id, elevation) = (space.id(), plan.levels[space.level].elevation);
        let parent = Some(self.own(built.shell, Role::Shell(index), Some(level)));
        for (mesh, role) in [(built.trim, Role::Trim), (built.water, Role::Water)] {
            if !mesh.parts.is_empty() {
                self.own(mesh, role, parent);
            }
        }
        if space.is_room() {
            self.add(
                Node::new(format!("{id}_centre"), Role::Room(index), parent)
                    .at(lift(furnished.centre.at, elevation)),
            );
        }
        if index == plan.entrance {
            let start = Node::new("start".to_owned(), Role::Start, Some(level));
            self.add(start.at(lift(contents.start.at, elevation)).along(contents.facing.perp()));
        }
        for (number, (marker, found)) in (1..).zip(contents.markers_in(index)) {
            let node =
                Node::new(format!("{id}_{}_{number}", found.kind.name()), Role::Marker(marker), parent);
            self.add(node.at(lift(found.spot.at, elevation)));
        }
        for (number, torch) in (1..).zip(&furnished.torches) {
            let ([from, to], name) =
                (plan.ends(torch.edge).map(Point::metres), format!("{id}_torch_{number}"));
            let foot = lift(torch.at, plan.sectors[plan.sector_of(torch.edge)].floor);
            let holder =
                self.place(Shared::Torch, Node::new(name, Role::Prop, parent).at(foot).along(to - from));
            self.light(holder, fittings::TORCH_LIGHT, furnished.theme, torch.strength);
        }
        self.props(index, &id, parent);
        let (stone, mut columns) = (props::stone_of(furnished.theme), 0);
        for sector in space.sectors.clone() {
            let floor = plan.sectors[sector].floor;
            match plan.sectors[sector].ground {
                Ground::Pillar => {
                    columns += 1;
                    let node = Node::new(format!("{id}_column_{columns}"), Role::Column, parent);
                    let foot = lift(geom::centroid(plan.outline(sector)), floor);
                    let size = [self.model.ceilings[sector] - floor, mm(plan.column_radius(sector))];
                    self.place(
                        Shared::Pillar(Make::of(furnished.theme).pillar(), stone, size),
                        node.at(foot),
                    );
                }
                Ground::Doorway(_) => plan
                    .doorway_at(sector)
                    .into_iter()
                    .for_each(|doorway| self.door(doorway, furnished.theme, level)),
                _ => {}
            }
        }
    }

    fn light(&mut self, holder: usize, at: Vec3, theme: ThemeId, candela: f64) {
        let (colour, range) = (theme.get().light.linear(), 4.0 + 1.6 * candela.sqrt() as f32);
        let role = Role::Light(Light { colour, candela: candela as f32, range });
        self.add(Node::new(format!("{}_light", self.model.nodes[holder].name), role, Some(holder)).at(at));
    }

    fn props(&mut self, space: usize, id: &str, parent: Option<usize>) {
        let furnished = &self.contents.spaces[space];
        let (stone, mut counts) = (props::stone_of(furnished.theme), [0; PropKind::ALL.len()]);
        for prop in &furnished.props {
            let (kind, floor) = (prop.kind, self.plan.sectors[prop.sector].floor);
            counts[kind as usize] += 1;
            // The columns of the plan have names of their own.
            let is_pillar = kind == Make::of(furnished.theme).pillar();
            let name =
                format!("{id}_{}_{}", if is_pillar { "pillar" } else { kind.name() }, counts[kind as usize]);
            let shared = if is_pillar {
                Shared::Pillar(
                    kind,
                    stone,
                    [self.model.ceilings[prop.sector] - floor, mm(kind.footprint().1)],
                )
            } else {
                Shared::Prop(kind, props::has_stone(kind).then_some(stone))
            };
            let role = if kind.blocks() { Role::Obstacle } else { Role::Prop };
            let node =
                self.place(shared, Node::new(name, role, parent).at(lift(prop.at, floor)).along(prop.along));
            if let Some(at) = props::light(kind) {
                self.light(node, at, furnished.theme, furnished.fire);
            }
            if let Some(level) = props::water_level(kind) {
                let water =
                    Node::new(format!("{}_water", self.model.nodes[node].name), Role::Water, Some(node));
                self.place(Shared::Water(kind), water.at(Vec3::Y * level));
            }
        }
    }

    fn door(&mut self, doorway: usize, theme: ThemeId, level: usize) {
        let (sector, [from, to]) = (self.plan.doorways[doorway].sector, self.plan.doorways[doorway].span);
        let (floor, id) = (self.plan.sectors[sector].floor, door_id(doorway));
        let size = DoorSize {
            width: (from.distance(to) * 100.0).round() as i32,
            height: (self.model.ceilings[sector] - floor) / 10,
        };
        let node = Node::new(id.clone(), Role::Frame(doorway), Some(level))
            .at(lift(from.midpoint(to), floor))
            .along(to - from);
        let kind = self.contents.doors[doorway].kind;
        let is_secret = kind == DoorKind::Secret;
        let frame = if is_secret {
            self.add(node)
        } else {
            self.place(Shared::Frame(MaterialId::of(theme, Surface::Trim), size), node)
        };
        let leaf = |number: u32, open_angle, lift| {
            Node::new(format!("{id}_leaf_{number}"), Role::Leaf { doorway, open_angle, lift }, Some(frame))
        };
        let shared = match kind {
            DoorKind::Arch => return,
            DoorKind::Portcullis => {
                self.place(Shared::Portcullis(size), leaf(1, 0.0, size.lift()));
                return;
            }
            DoorKind::Secret => Shared::Slab(MaterialId::of(theme, Surface::Wall), size),
            DoorKind::Plain | DoorKind::Locked => Shared::Leaf(size, kind == DoorKind::Locked),
        };
        for (number, hinge) in (1..).zip(size.hinges(is_secret)) {
            let leaf = leaf(number, hinge.open_angle, 0.0).at(Vec3::X * hinge.x);
            self.place(shared, Node { rotation: about_y(hinge.turned.into()), ..leaf });
        }
    }
}

impl Shared {
    fn mesh(self) -> Mesh {
        match self {
            Self::Torch => fittings::torch(),
            Self::Prop(kind, stone) => props::mesh(kind, stone),
            Self::Water(kind) => props::water(kind),
            Self::Pillar(kind, stone, size) => {
                props::pillar(kind, stone, size.map(|length| metres(length) as f32))
            }
            Self::Frame(stone, size) => size.frame(stone),
            Self::Leaf(size, is_locked) => size.leaf(is_locked),
            Self::Portcullis(size) => size.portcullis(),
            Self::Slab(wall, size) => size.slab(wall),
        }
    }
}
