//! The props of a space, seated on its floor, and their lights.

use glam::{DVec2, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::{BranchBuilder, numbered, variant};
use crate::base::geom::{metres, mm};
use crate::stages::model::shared::Shared;
use crate::stages::model::shell::lift;
use crate::stages::model::{Light, Node, Role};
use crate::stages::walk::Spot;
use crate::theme::props::{Bulk, PropId, PropKind};
use crate::theme::{Colour, ThemeId};

/// In metres: no ceiling is lower than the first, and nothing hangs from one lower than the second. A model that is
/// too high for that is shrunk.
const LOWEST_CEILING: f32 = 2.55;
const HEADROOM: f32 = 2.25;
/// How far a rug is lifted to lie on the pieces of a floor, in metres.
const OVER_PAVING: f32 = 0.011;
/// What crystals give off.
const CRYSTALS: Light = Light { colour: [0.16, 0.5, 1.0], candela: 26.0, range: 11.0 };

impl BranchBuilder<'_> {
    pub(super) fn props(&mut self, space: usize, id: &str, parent: Option<usize>, capitals: Option<i32>) {
        let (furnished, library) = (&self.contents.spaces[space], &*self.contents.library);
        let stone = library.stone_of(furnished.theme);
        let mut counts = FxHashMap::default();
        for prop in &furnished.props {
            let (kind, spot) = (&library[prop.kind], Spot { sector: prop.sector, at: prop.at });
            let number = *counts.entry(&kind.name).and_modify(|count| *count += 1).or_insert(1);
            // The columns of the plan have names of their own.
            let is_pillar = kind.id == library.pillar_of(furnished.theme).id;
            let name = numbered(id, if is_pillar { "pillar" } else { &kind.name }, number);
            let role = if kind.blocks() { Role::Obstacle } else { Role::Prop };
            let mut node = self.seat(Node::new(name, role, parent), kind, spot, prop.along);
            let (own, mut size) = (variant(node.translation, kind.models.len()), 1.0);
            if kind.bulk == Bulk::Flat && self.extruded.paving(space).is_some() {
                node.translation.y += OVER_PAVING;
            }
            let shared = if is_pillar {
                let height =
                    capitals.unwrap_or(self.extruded.ceilings()[prop.sector]) - mm(node.translation.y.into());
                // On a floor that rolls, few would be alike.
                let height = if self.terrain.is_some() { height / 100 * 100 } else { height };
                Shared::Pillar(kind.id, stone, [height, mm(kind.footprint.1)], own)
            } else if kind.models.is_empty() {
                Shared::Prop(kind.id, kind.is_themed.then_some((stone, library[furnished.theme].rooms)))
            } else {
                let Some((foot, share)) = self.headroom(kind, spot, node.translation.y) else {
                    continue;
                };
                (node.translation.y, size) = (foot, share);
                Shared::Model(kind.id, own, (size * 100.0).round() as u8)
            };
            let node = self.place(shared, node);
            if let Some(at) = kind.light {
                let (colour, strength) = kind.glow;
                let fire = self.fire(furnished.theme, strength.unwrap_or(furnished.fire));
                let usual = if kind.like == PropId::GLOWSTONES { CRYSTALS } else { fire };
                let colour = colour.map_or(usual.colour, Colour::linear);
                self.light(
                    node,
                    at * size,
                    Light { colour, ..if strength.is_some() { fire } else { usual } },
                );
            }
            if let Some(level) = kind.water_level {
                let water =
                    Node::new([&self.branch.nodes[node].name, "_water"].concat(), Role::Water, Some(node));
                self.place(Shared::Water(kind.id), water.at(Vec3::Y * level));
            }
        }
    }

    /// The height of the foot of a user's prop that was seated at `foot`, and the share of its size that it has room for.
    fn headroom(&mut self, kind: &PropKind, spot: Spot, foot: f32) -> Option<(f32, f32)> {
        // In twentieths, so that many share a mesh.
        let share = |air: f32| (air / kind.height.max(0.01) * 20.0).floor().clamp(0.2, 20.0) / 20.0;
        let [floor, rim] = [self.plan.sectors[spot.sector].floor, self.extruded.springs()[spot.sector]]
            .map(|it| metres(it) as f32);
        match kind.bulk {
            Bulk::Hung => Some((foot, 1.0)),
            Bulk::Overhead => {
                let top = self.ceiling_over(spot, 0.0)?;
                let share = share(top - self.ground(spot).y.max(floor) - HEADROOM);
                (share >= 0.25).then_some((top - kind.height * share, share))
            }
            _ => Some((foot, share(rim.max(floor + LOWEST_CEILING) - foot))),
        }
    }

    /// Stands a prop on the floor. On one that rolls a small one leans with it, and none has air under its foot.
    fn seat(&self, node: Node, kind: &PropKind, spot: Spot, along: DVec2) -> Node {
        let node = node.at(self.ground(spot)).along(along);
        let Some(terrain) = &self.terrain else { return node };
        let rim = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
            .map(|way| spot.at + along.rotate(way * kind.half() * 0.85));
        let rim = rim.map(|at| self.ground(Spot { at, ..spot }));
        let leans = kind.bulk != Bulk::Tall
            && kind.stands()
            && kind.water_level.is_none()
            && terrain.at(spot.at).is_some();
        let up = if leans { (rim[1] - rim[3]).cross(rim[0] - rim[2]).normalize_or(Vec3::Y) } else { Vec3::Y };
        let under = rim.into_iter().map(|at| (at - node.translation).dot(up) / up.y).fold(0.0, f32::min);
        match kind.bulk {
            Bulk::Hung | Bulk::Overhead => node.at(lift(spot.at, self.plan.sectors[spot.sector].floor)),
            _ => Node {
                translation: node.translation + Vec3::Y * under,
                rotation: Quat::from_rotation_arc(Vec3::Y, up) * node.rotation,
                ..node
            },
        }
    }

    pub(super) fn fire(&mut self, theme: ThemeId, candela: f64) -> Light {
        let colour = *self.colour.get_or_insert_with(|| self.contents.library[theme].light.linear());
        Light { colour, candela: candela as f32, range: 4.0 + 1.6 * candela.sqrt() as f32 }
    }

    pub(super) fn light(&mut self, holder: usize, at: Vec3, light: Light) {
        let name = [&self.branch.nodes[holder].name, "_light"].concat();
        self.add(Node::new(name, Role::Light(light), Some(holder)).at(at));
    }
}
