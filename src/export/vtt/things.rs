//! Picks the meshes and lights that a level's players get to see.

use glam::{Affine3A, DVec2, Vec3Swizzles};

use super::secrets::Secrets;
use crate::base::geom::Point;
use crate::export::ExportOptions;
use crate::export::paper::MapSheet;
use crate::export::spread::{Candidate, spread};
use crate::stages::model::{Light, Role};

pub(super) struct Things {
    /// Nodes of the model, each with its place in the world.
    pub nodes: Vec<(usize, Affine3A)>,
    pub lamps: Vec<VttLamp>,
}

#[derive(Clone, Copy)]
pub(super) struct VttLamp {
    pub at: DVec2,
    pub light: Light,
}

impl Things {
    pub fn new(sheet: &MapSheet, secrets: &Secrets, options: &ExportOptions) -> Self {
        let (plan, model) = (sheet.plan, &sheet.dungeon.model);
        let (mut nodes, mut lamps, mut candidates, mut space) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let mut is_shown: Vec<bool> = Vec::with_capacity(model.nodes.len());
        for (index, (node, place)) in model.nodes.iter().zip(model.placements()).enumerate() {
            let at = place.translation.xz().as_dvec2();
            let is_hidden = || plan.sectors_at(Point::near(at)).any(|sector| secrets.hides(sector));
            // What stands in a space follows it.
            if let Role::Shell(next) = node.role {
                space = next;
            }
            let with_parent = node.parent.is_some_and(|parent| is_shown[parent]);
            is_shown.push(match node.role {
                Role::Shell(space) => sheet.shows(plan.spaces[space].sectors.start),
                Role::Frame(doorway) => {
                    sheet.shows(plan.doorways[doorway].sector) && secrets.mouth(doorway).is_none()
                }
                Role::Light(_) | Role::Prop | Role::Obstacle | Role::Cladding { .. } => {
                    with_parent && !is_hidden()
                }
                _ => with_parent,
            });
            let is_prop = |node: usize| matches!(model.nodes[node].role, Role::Prop | Role::Obstacle);
            match node.role {
                _ if !is_shown[index] => {}
                Role::Light(_) if !options.lights => {}
                Role::Light(light) => {
                    let is_in_room = plan.spaces[space].is_room();
                    candidates.push(Candidate {
                        index: lamps.len(),
                        level: None,
                        space,
                        is_in_room,
                        at: at.as_vec2(),
                    });
                    lamps.push(VttLamp { at, light });
                }
                _ if !options.props && (is_prop(index) || node.parent.is_some_and(is_prop)) => {}
                _ => nodes.push((index, place)),
            }
        }
        if let Some(most) = options.max_lights.filter(|&most| most < lamps.len()) {
            candidates.sort_by_key(|light| !light.is_in_room);
            lamps = spread(&candidates, most).into_iter().map(|light| lamps[light.index]).collect();
        }
        Self { nodes, lamps }
    }
}
