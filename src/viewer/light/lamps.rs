//! Keeps a fixed number of lights burning: those nearest to what is being drawn.

use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use glam::DVec3;

use super::sight::{Lamp, Torchlight};
use crate::base::geom::{Bounds, Buckets, Point, mm};
use crate::dungeon::Dungeon;
use crate::stages::model::{Layer, Light, Mesh, Role};
use crate::viewer::Step;
use crate::viewer::culling::InSight;
use crate::viewer::redraw::Redraw;
use crate::viewer::shown::Shown;

const BUDGET: usize = 2048;
/// Height counts this many times over in nearness, as another level is seldom in sight.
const NEARNESS: DVec3 = DVec3::new(1.0, 8.0, 1.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, follow.after(Step::Look).before(Step::Present).run_if(resource_exists::<Shown>));
}

/// All the lights of a dungeon, and the columns that shade them.
pub(in crate::viewer) struct Lamps {
    dungeon: Dungeon,
    lights: Vec<(Light, DVec3)>,
    columns: Vec<DVec3>,
    buckets: Buckets,
}

/// Those of the dungeon that is shown.
#[derive(Resource)]
pub(in crate::viewer) struct ShownLamps(pub Arc<Lamps>);

/// Whether a mesh is a slim thing that reaches over every torch.
fn is_column(mesh: &Mesh) -> bool {
    let mut high = mesh.parts.iter().filter(|part| part.layer == Layer::High).flat_map(|part| &part.vertices);
    high.any(|vertex| vertex.position.y > 2.75 && vertex.position.xz().length() < 0.6)
}

impl Lamps {
    pub fn new(dungeon: &Dungeon, placements: &[Affine3A]) -> Self {
        let (mut lights, mut columns, meshes) = (Vec::new(), Vec::new(), &dungeon.model.meshes);
        let mut are_columns = vec![None; meshes.len()];
        for (node, placement) in dungeon.model.nodes.iter().zip(placements) {
            let at = placement.translation.as_dvec3();
            match (node.role, node.mesh) {
                (Role::Light(light), _) => lights.push((light, at)),
                (Role::Column | Role::Obstacle, Some(mesh)) => {
                    columns.extend(
                        are_columns[mesh].get_or_insert_with(|| is_column(&meshes[mesh])).then_some(at),
                    );
                }
                _ => {}
            }
        }
        let buckets = columns.iter().map(|at| Bounds::of([Point::near(at.xz())])).collect();
        Self { dungeon: dungeon.clone(), lights, columns, buckets }
    }

    /// The light of those that are nearest to `focus`.
    pub fn around(&self, focus: DVec3) -> Torchlight {
        let distance = |(_, at): &&(Light, DVec3)| ((*at - focus) * NEARNESS).length();
        let (mut near, mut reach) = (self.lights.iter().collect::<Vec<_>>(), f64::INFINITY);
        if near.len() > BUDGET {
            reach =
                distance(near.select_nth_unstable_by(BUDGET, |a, b| distance(a).total_cmp(&distance(b))).1);
            near.truncate(BUDGET);
        }
        let lamps = Lamp::all(&self.dungeon, &near, |light, at| {
            let around =
                self.buckets.meeting(Bounds::of([Point::near(at.xz())]).grown(mm(light.range.into())));
            let feet =
                around.map(|index| self.columns[index]).filter(|foot| (0.0..3.5).contains(&(at.y - foot.y)));
            feet.map(|foot| foot.xz() - at.xz()).collect()
        });
        Torchlight { focus, reach, ..Torchlight::of(&lamps) }
    }
}

/// Chooses again, off the main thread, before the edge of the lit part comes into sight.
fn follow(
    (lamps, in_sight): (Res<ShownLamps>, Res<InSight>),
    mut torchlight: ResMut<Torchlight>,
    mut redraw: ResMut<Redraw>,
    mut task: Local<Option<Task<Torchlight>>>,
) {
    if lamps.is_changed() {
        *task = None;
    }
    if let Some(running) = &mut *task {
        redraw.request();
        let Some(chosen) = check_ready(running) else { return };
        (*torchlight, *task) = (chosen, None);
    }
    let focus = in_sight.focus.as_dvec3();
    if ((focus - torchlight.focus) * NEARNESS).length() > torchlight.reach / 8.0 + 5.0 {
        let lamps = Arc::clone(&lamps.0);
        *task = Some(AsyncComputeTaskPool::get().spawn(async move { lamps.around(focus) }));
        redraw.request();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::recipe;

    #[test]
    fn a_large_dungeon_burns_only_the_budget_of_lights_around_the_focus() {
        let settings = ["spine.columns=20", "spine.rows=20", "look.torch_spacing=3", "look.props=0"];
        let dungeon = recipe("spine", &settings).generate().unwrap();
        let (lamps, start) = (Lamps::new(&dungeon, &dungeon.model.placements()), dungeon.start().into());
        let torchlight = lamps.around(start);
        assert!(lamps.lights.len() > BUDGET && torchlight.count == BUDGET, "{}", lamps.lights.len());
        let within =
            lamps.lights.iter().filter(|(_, at)| ((*at - start) * NEARNESS).length() < torchlight.reach);
        assert_eq!(within.count(), BUDGET);
    }
}
