//! The doors of a space, the screens before secret ones, and the outer gate.

use glam::{DVec2, Vec3};

use super::{BranchBuilder, numbered, variant};
use crate::base::geom::{Point, metres};
use crate::stages::furnish::Recess;
use crate::stages::model::articles::{Article, leaves_of};
use crate::stages::model::doors::{DoorSize, Fastening, moved};
use crate::stages::model::shared::Shared;
use crate::stages::model::shell::lift;
use crate::stages::model::swing::Swing;
use crate::stages::model::{Light, Node, Role, portcullis};
use crate::stages::plan::door_id;
use crate::stages::sketch::{DoorKind, Ground};
use crate::theme::ThemeId;
use crate::theme::texture::{MaterialId, Surface};

/// How far before its wall the outer gate stands: on a tread, and clear of a corridor's skirting, in metres.
const GATE_OFFSETS: [f64; 2] = [0.07, 0.22];
/// In millimetres.
const TALLEST_GATE: i32 = 3400;
/// What comes in around the gate, and where that is from its foot.
const DAYLIGHT: (Light, Vec3) =
    (Light { colour: [0.62, 0.76, 1.0], candela: 14.0, range: 10.0 }, Vec3::new(0.0, 2.1, 1.0));

impl BranchBuilder<'_> {
    /// With the variant of the theme's own doorway, if one suits it. `height` is in millimetres.
    fn door_size(&self, [from, to]: [DVec2; 2], height: i32, theme: ThemeId) -> (DoorSize, Option<usize>) {
        let size = DoorSize {
            width: (from.distance(to) * 100.0).round() as i32,
            height: height / 10,
            is_square: false,
        };
        let all = &self.contents.library.art(theme).cladding.doorways;
        let mut suiting = (0..all.len()).filter(|&own| all[own].suits(size.opening()));
        let surround = suiting.nth(variant(lift(from, 0), suiting.clone().count()));
        (DoorSize { is_square: surround.is_some(), ..size }, surround)
    }

    pub(super) fn door(&mut self, doorway: usize, theme: ThemeId) {
        let (sector, [from, to]) = (self.plan.doorways[doorway].sector, self.plan.doorways[doorway].span);
        let (floor, id) = (self.plan.sectors[sector].floor, door_id(doorway));
        let (size, surround) = self.door_size([from, to], self.extruded.ceilings()[sector] - floor, theme);
        let node = Node::new(id.clone(), Role::Frame(doorway), None)
            .at(lift(from.midpoint(to), floor))
            .along(to - from);
        let kind = self.contents.doors[doorway].kind;
        let is_secret = kind == DoorKind::Secret;
        let frame = if is_secret {
            self.add(node)
        } else if let Some(own) = surround {
            self.place(Shared::Article(theme, Article::Frame(own, size)), node)
        } else {
            self.place(Shared::Frame(MaterialId::of(theme, Surface::Trim), size), node)
        };
        let leaf = |number: u32, open_angle, lift, swings_one_way| {
            let role = Role::Leaf { doorway, open_angle, lift, swings_one_way };
            Node::new(numbered(&id, "leaf", number), role, Some(frame))
        };
        if kind == DoorKind::Portcullis {
            let above = self.plan.level_of(sector).checked_sub(1).map(|level| &self.plan.levels[level]);
            let storey = above.map_or(f32::MAX, |level| metres(level.floors[0] - floor) as f32);
            for (number, (panel, lift)) in (1..).zip(portcullis::panels(size, storey)) {
                self.place(Shared::Portcullis(panel), leaf(number, 0.0, lift, true).at(Vec3::Z * panel.z()));
            }
        }
        let recesses = || self.contents.recesses.iter().filter(move |recess| recess.doorway == doorway);
        let (is_screened, recesses) = (recesses().any(Recess::is_flush), recesses());
        (1..).zip(recesses).for_each(|(number, recess)| self.screen(recess, number));
        if is_screened || matches!(kind, DoorKind::Arch | DoorKind::Portcullis) {
            return;
        }
        let swing = Swing::widest(
            self.plan,
            self.extruded.springs(),
            &self.plan.doorways[doorway],
            size.hangings(is_secret),
        );
        let (leaves, opens_from) = (swing.leaves.len(), self.contents.doors[doorway].opens_from);
        for (number, (hinge, angle)) in (1..).zip(swing.leaves) {
            let is_in_front =
                |side: DVec2| ((to - from).perp_dot(side - from) > 0.0) == (hinge.direction() > 0.0);
            let is_locked = kind == DoorKind::Locked;
            let (own, _) = leaves_of(self.contents.library.art(theme), is_locked);
            let shared = match (kind, opens_from) {
                (DoorKind::Secret, _) => Shared::Slab(MaterialId::of(theme, Surface::Wall), size, leaves),
                (DoorKind::Locked, _) | (_, None) if !own.is_empty() => Shared::Article(
                    theme,
                    Article::Leaf(variant(lift(from, floor), own.len()), size, leaves, is_locked),
                ),
                (DoorKind::Locked, _) => Shared::Leaf(size, leaves, Fastening::Lock),
                (_, side) => {
                    Shared::Leaf(size, leaves, side.map(is_in_front).map_or(Fastening::Latch, Fastening::Bar))
                }
            };
            let leaf = leaf(number, angle, 0.0, swing.swings_one_way).at(Vec3::X * hinge.x);
            self.place(shared, leaf.along(DVec2::X * f64::from(hinge.direction())));
        }
    }

    /// The piece of wall that hides the way to a secret door. Its leaves open away from whoever stands before it.
    fn screen(&mut self, &Recess { doorway, face, half_opening, .. }: &Recess, number: u32) {
        let (Some(half), [from, to]) =
            (half_opening.map(|half| half as f32), self.plan.ends(face).map(Point::metres))
        else {
            return;
        };
        let ([fixed, left, right], name) =
            (self.extruded.screen(face, half), numbered(&door_id(doorway), "screen", number));
        let foot = lift(from.midpoint(to), self.plan.sectors[self.plan.sector_of(face)].floor);
        let frame =
            self.own(fixed, Node::new(name.clone(), Role::Frame(doorway), None).at(foot).along(to - from));
        for (number, (mesh, way)) in (1..).zip([(left, 1.0), (right, -1.0)]) {
            let role = Role::Leaf {
                doorway,
                open_angle: way * std::f32::consts::FRAC_PI_2,
                lift: 0.0,
                swings_one_way: true,
            };
            let hinge = Vec3::new(-way * half, 0.0, -0.05);
            let node = Node::new(numbered(&name, "leaf", number), role, Some(frame))
                .at(hinge)
                .along(DVec2::X * f64::from(way));
            self.own(moved(mesh, way, -way * hinge), node);
        }
    }

    pub(super) fn gate(&mut self, wall: usize, theme: ThemeId, parent: Option<usize>) {
        let (sector, [from, to]) = (self.plan.sector_of(wall), self.plan.ends(wall).map(Point::metres));
        let floor = self.plan.sectors[sector].floor;
        let (size, surround) =
            self.door_size([from, to], (self.extruded.ceilings()[sector] - floor).min(TALLEST_GATE), theme);
        let foot = from.midpoint(to)
            + (to - from).normalize_or_zero().perp()
                * GATE_OFFSETS[usize::from(self.plan.sectors[sector].ground == Ground::Floor)];
        let node = Node::new("gate".to_owned(), Role::Gate, parent).at(lift(foot, floor)).along(to - from);
        let frame = surround.ok_or(MaterialId::of(theme, Surface::Trim));
        let gate = self.place(Shared::Article(theme, Article::Gate(frame, size)), node);
        self.add(Node::new("gate_light".to_owned(), Role::Light(DAYLIGHT.0), Some(gate)).at(DAYLIGHT.1));
    }
}
