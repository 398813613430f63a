//! The camera's own systems, in an app without a window.

mod above;
mod inside;
mod rebuilds;

use std::time::Duration;

use bevy::prelude::*;

use super::{Pose, Rig};
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::viewer::intent::{Intent, Jump, ViewArea};
use crate::viewer::levels::Stack;
use crate::viewer::redraw::Redraw;
use crate::viewer::selection::Selection;
use crate::viewer::shown::{Draft, Shown};
use crate::viewer::{Step, levels, vantage};

const FRAME: Duration = Duration::from_millis(40);

struct Viewing(App);

impl Viewing {
    /// With a map over one corner of the view, and a legend along its foot.
    fn of(recipe: &Recipe) -> Self {
        let mut app = App::new();
        let covers = vec![Rect::new(0.6, 0.3, 1.3, 1.0), Rect::new(-1.3, -1.0, 0.7, -0.88)];
        app.init_resource::<Time>()
            .init_resource::<Intent>()
            .insert_resource(Redraw::unwatched())
            .insert_resource(ViewArea { aspect: 1.3, covers })
            .configure_sets(Update, (Step::Move, Step::Look).chain())
            .add_plugins((levels::plugin, super::plugin, vantage::plugin));
        app.world_mut().spawn((Rig::default(), Transform::default(), Projection::default()));
        let mut viewing = Self(app);
        viewing.rebuild(recipe);
        viewing.jump(Jump::Everything);
        viewing
    }

    fn rebuild(&mut self, recipe: &Recipe) {
        self.0.insert_resource(Draft(recipe.clone())).insert_resource(Shown::new(recipe.generate().unwrap()));
        self.rest();
    }

    /// One frame.
    fn act(&mut self, intent: Intent) {
        self.0.insert_resource(intent).world_mut().resource_mut::<Time>().advance_by(FRAME);
        self.0.update();
    }

    fn rest(&mut self) {
        (0..20).for_each(|_| self.act(default()));
        assert!(!self.rig().is_gliding());
    }

    fn jump(&mut self, jump: Jump) {
        self.act(Intent { jump: Some(jump), ..default() });
        self.rest();
    }

    fn get<T: Resource>(&self) -> &T {
        self.0.world().resource()
    }

    fn rig(&self) -> Rig {
        self.0.world().iter_entities().find_map(|entity| entity.get::<Rig>()).unwrap().clone()
    }

    fn pose(&self) -> Pose {
        self.rig().now
    }

    fn dungeon(&self) -> Dungeon {
        self.get::<Shown>().dungeon.clone()
    }

    fn selected(&self) -> Option<usize> {
        self.get::<Selection>().space()
    }

    /// Where the corners of a space are in the view, by Bevy's own projection. None if its level is hidden.
    fn corners(&self, space: usize) -> Vec<Vec2> {
        let (plan, world) = (&self.get::<Shown>().dungeon.plan, self.0.world());
        let camera = world.iter_entities().find(|entity| entity.contains::<Rig>()).unwrap();
        let (mut lens, aspect) = (camera.get::<Projection>().unwrap().clone(), self.get::<ViewArea>().aspect);
        lens.update(aspect * 100.0, 100.0);
        let matrix = lens.get_clip_from_view() * camera.get::<Transform>().unwrap().to_matrix().inverse();
        let (stack, level) = (self.get::<Stack>(), plan.spaces[space].level);
        let corners = plan.spaces[space].sectors.clone().flat_map(|sector| plan.outline(sector));
        let clip = corners.filter_map(|corner| {
            let at = corner.metres().as_vec2().extend(stack.elevation(level)).xzy() + stack.offset(level)?;
            Some(matrix * at.extend(1.0))
        });
        clip.map(|clip| if clip.w > 0.0 { clip.xy() / clip.w * Vec2::new(aspect, 1.0) } else { Vec2::MAX })
            .collect()
    }

    fn all_corners(&self) -> Vec<Vec2> {
        (0..self.dungeon().plan.spaces.len()).flat_map(|space| self.corners(space)).collect()
    }

    /// Where the middle of a space is drawn.
    fn middle(&self, space: usize) -> Vec3 {
        let dungeon = self.dungeon();
        dungeon.contents.spaces[space].centre.position(&dungeon.plan).as_vec3()
            + self.get::<Stack>().shift(dungeon.plan.spaces[space].level)
    }

    /// The space that it stands in.
    fn space(&self) -> Option<usize> {
        let plan = self.dungeon().plan;
        let spot = crate::stages::walk::Spot::under(&plan, self.pose().eye.as_dvec3())?;
        (f64::from(self.pose().eye.y) - spot.position(&plan).y < 2.5)
            .then_some(plan.sectors[spot.sector].space)
    }
}
