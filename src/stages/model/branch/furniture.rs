//! The props of a space, seated on its floor, and their lights.

use glam::{DVec2, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::{BranchBuilder, numbered, variant};
use crate::base::geom::{metres, mm};
use crate::stages::model::shared::Shared;
use crate::stages::model::shell::{SpaceMeshes, lift};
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
    pub(super) fn props(
        &mut self,
        space: usize,
        built: &SpaceMeshes,
        id: &str,
        parent: Option<usize>,
        capitals: Option<i32>,
    ) {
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
                    capitals.unwrap_or(self.extruded.ceilings[prop.sector]) - mm(node.translation.y.into());
                // On a floor that rolls, few would be alike.
                let height = if self.terrain.is_some() { height / 100 * 100 } else { height };
                Shared::Pillar(kind.id, stone, [height, mm(kind.footprint.1)], own)
            } else if let Some(model) = kind.models.get(own) {
                let (height, rim) =
                    (model.corners()[1].y.max(0.01), metres(self.extruded.springs[prop.sector]) as f32);
                let top = match kind.bulk {
                    Bulk::Overhead => self.ceiling_over(spot, 0.0, built).unwrap_or(rim),
                    _ => rim.max(metres(self.plan.sectors[prop.sector].floor) as f32 + LOWEST_CEILING),
                };
                let air = top - node.translation.y - if kind.bulk == Bulk::Overhead { HEADROOM } else { 0.0 };
                size = if kind.bulk == Bulk::Hung {
                    1.0
                } else {
                    (air / height * 20.0).floor().clamp(0.0, 20.0) / 20.0
                };
                if size < 0.25 && kind.bulk == Bulk::Overhead {
                    continue;
                } else if kind.bulk == Bulk::Overhead {
                    node.translation.y = top - height * size;
                }
                size = size.max(0.01);
                Shared::Model(kind.id, own, (size * 100.0).round() as u8)
            } else {
                Shared::Prop(kind.id, kind.is_themed.then_some((stone, library[furnished.theme].rooms)))
            };
            let node = self.place(shared, node);
            if let Some(at) = kind.light {
                let usual = match kind.like {
                    PropId::GLOWSTONES => CRYSTALS,
                    _ => self.fire(furnished.theme, furnished.fire),
                };
                let usual = kind
                    .glow
                    .1
                    .map_or(usual, |own| Light { colour: usual.colour, ..self.fire(furnished.theme, own) });
                self.light(
                    node,
                    at * size,
                    Light { colour: kind.glow.0.map_or(usual.colour, Colour::linear), ..usual },
                );
            }
            if let Some(level) = kind.water_level {
                let water =
                    Node::new([&self.branch.nodes[node].name, "_water"].concat(), Role::Water, Some(node));
                self.place(Shared::Water(kind.id), water.at(Vec3::Y * level));
            }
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
