//! The props of a space, seated on its floor, and their lights.

use glam::{DVec2, Quat, Vec3};

use super::{BranchBuilder, numbered};
use crate::base::geom::mm;
use crate::stages::model::shared::Shared;
use crate::stages::model::shell::lift;
use crate::stages::model::{Light, Node, Role};
use crate::stages::walk::Spot;
use crate::theme::ThemeId;
use crate::theme::props::{Bulk, PropId, PropKind};

/// What crystals give off.
const CRYSTALS: Light = Light { colour: [0.16, 0.5, 1.0], candela: 26.0, range: 11.0 };

impl BranchBuilder<'_> {
    pub(super) fn props(&mut self, space: usize, id: &str, parent: Option<usize>, capitals: Option<i32>) {
        let (furnished, library) = (&self.contents.spaces[space], &*self.contents.library);
        let (stone, mut counts) = (library.stone_of(furnished.theme), vec![0; library.props().len()]);
        for prop in &furnished.props {
            let kind = &library[prop.kind];
            counts[kind.id.index()] += 1;
            // The columns of the plan have names of their own.
            let is_pillar = kind.id == library.pillar_of(furnished.theme).id;
            let name = numbered(id, if is_pillar { "pillar" } else { &kind.name }, counts[kind.id.index()]);
            let role = if kind.blocks() { Role::Obstacle } else { Role::Prop };
            let node = self.seat(
                Node::new(name, role, parent),
                kind,
                Spot { sector: prop.sector, at: prop.at },
                prop.along,
            );
            let shared = if is_pillar {
                let height =
                    capitals.unwrap_or(self.extruded.ceilings[prop.sector]) - mm(node.translation.y.into());
                // On a floor that rolls, few would be alike.
                Shared::Pillar(
                    kind.id,
                    stone,
                    [if self.terrain.is_some() { height / 100 * 100 } else { height }, mm(kind.footprint.1)],
                )
            } else {
                Shared::Prop(kind.id, kind.is_themed.then_some((stone, library[furnished.theme].rooms)))
            };
            let node = self.place(shared, node);
            match kind.light {
                Some(at) if kind.id == PropId::GLOWSTONES => {
                    self.add(
                        Node::new(
                            [&self.branch.nodes[node].name, "_light"].concat(),
                            Role::Light(CRYSTALS),
                            Some(node),
                        )
                        .at(at),
                    );
                }
                Some(at) => self.light(node, at, furnished.theme, furnished.fire),
                None => {}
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
            && kind.bulk != Bulk::Hung
            && kind.water_level.is_none()
            && terrain.at(spot.at).is_some();
        let up = if leans { (rim[1] - rim[3]).cross(rim[0] - rim[2]).normalize_or(Vec3::Y) } else { Vec3::Y };
        let under = rim.into_iter().map(|at| (at - node.translation).dot(up) / up.y).fold(0.0, f32::min);
        match kind.bulk {
            Bulk::Hung => node.at(lift(spot.at, self.plan.sectors[spot.sector].floor)),
            _ => Node {
                translation: node.translation + Vec3::Y * under,
                rotation: Quat::from_rotation_arc(Vec3::Y, up) * node.rotation,
                ..node
            },
        }
    }

    pub(super) fn light(&mut self, holder: usize, at: Vec3, theme: ThemeId, candela: f64) {
        let colour = *self.colour.get_or_insert_with(|| self.contents.library[theme].light.linear());
        let range = 4.0 + 1.6 * candela.sqrt() as f32;
        let role = Role::Light(Light { colour, candela: candela as f32, range });
        self.add(Node::new([&self.branch.nodes[holder].name, "_light"].concat(), role, Some(holder)).at(at));
    }
}
