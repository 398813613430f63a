//! The paper map over the view, with the camera on it. A click there moves the camera.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Sense, Stroke};
use glam::DVec2;

use super::Panel;
use super::pictures::Pictures;
use crate::export::picture;
use crate::viewer::camera::Mode;
use crate::viewer::input::Jump;

/// The longest side of the small map, in points.
const SMALL: f32 = 210.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum MapSize {
    #[default]
    Small,
    Large,
    Hidden,
}

impl MapSize {
    pub fn next(self) -> Self {
        match self {
            Self::Small => Self::Large,
            Self::Large => Self::Hidden,
            Self::Hidden => Self::Small,
        }
    }
}

#[derive(Clone)]
pub(super) struct MapKey {
    contents: Arc<crate::stages::furnish::Contents>,
    level: usize,
    pixels: u32,
}

impl PartialEq for MapKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.contents, &other.contents)
            && (self.level, self.pixels) == (other.level, other.pixels)
    }
}

#[derive(Default)]
pub(super) struct SmallMap {
    pub size: MapSize,
    pictures: Pictures<MapKey>,
}

impl Panel<'_, '_> {
    pub(super) fn paper_map(&mut self, ctx: &egui::Context, view: egui::Rect) {
        let (map, rig) = (&mut self.state.map, *self.rig);
        let Some(shown) = self.shown.as_ref().filter(|_| map.size != MapSize::Hidden) else { return };
        let side = if map.size == MapSize::Large {
            view.size().min_elem() - 24.0
        } else {
            SMALL.min(view.width() * 0.3)
        }
        .clamp(32.0, 1000.0);
        // From above, the place that the camera looks at says more than the place where it is.
        let here = if rig.mode == Mode::Orbit { rig.pivot() } else { rig.eye };
        let level = self.stack.floor_under(if rig.mode == Mode::Orbit { rig.eye } else { here }).0;
        let key = MapKey {
            contents: Arc::clone(&shown.dungeon.contents),
            level,
            pixels: (side * ctx.pixels_per_point().max(1.5)) as u32,
        };
        let draw = |key: &MapKey| {
            let (dungeon, level, pixels) = (shown.dungeon.clone(), key.level, key.pixels);
            move || Some(picture(&dungeon, level, pixels))
        };
        if map.pictures.work(ctx, std::slice::from_ref(&key), draw) {
            self.redraw.request();
        }
        // Until the new one is ready, the old one stays.
        let Some(drawn) = map.pictures.get(&key).or(map.pictures.drawn.last()) else { return };
        let Some((picture, texture)) = &drawn.map else { return };
        let size = texture.size_vec2() * side / texture.size_vec2().max_elem();
        egui::Area::new("map".into())
            .fade_in(false)
            .fixed_pos(view.right_top() + egui::vec2(-size.x - 10.0, 10.0))
            .show(ctx, |ui| {
                let image = egui::Image::new((texture.id(), size))
                    .tint(Color32::from_rgb(235, 228, 212))
                    .corner_radius(4.0);
                let image = self.probe.see("map", ui.add(image.sense(Sense::click())));
                let share = picture.share_of(here.xz().as_dvec2()).as_vec2().clamp(Vec2::ZERO, Vec2::ONE);
                let (middle, ahead) = (
                    image.rect.min + size * egui::vec2(share.x, share.y),
                    -egui::vec2(rig.yaw.sin(), rig.yaw.cos()),
                );
                let arrow =
                    [ahead * 9.0, ahead.rot90() * 5.0 - ahead * 5.0, -ahead.rot90() * 5.0 - ahead * 5.0]
                        .map(|corner| middle + corner);
                ui.painter().add(egui::Shape::convex_polygon(
                    arrow.into(),
                    Color32::from_rgb(213, 60, 0),
                    Stroke::new(1.0, Color32::WHITE),
                ));
                if let Some(click) = image.interact_pointer_pos().filter(|_| image.clicked()) {
                    let share = (click - image.rect.min) / size;
                    self.intent.jump = Some(Jump::To {
                        level: drawn.key.level,
                        at: picture.world_at(DVec2::new(share.x.into(), share.y.into())),
                    });
                }
            });
    }
}
