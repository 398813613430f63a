//! One level's paper map as a texture, with its signs.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui::{self, ColorImage, Pos2, TextureHandle, TextureOptions};
use resvg::tiny_skia::{BlendMode, FillRule, Paint, PathBuilder, PixmapMut};

use super::signs::{self, SignText};
use super::style::PAPER;
use crate::dungeon::Dungeon;
use crate::export::{Picture, picture};
use crate::viewer::landmarks::{Landmark, Landmarks, Signpost, lock_colour, locked_areas};

pub(super) struct LevelMap {
    picture: Picture,
    texture: TextureHandle,
    posts: Vec<Signpost>,
}

/// The floor behind each lock gets its colour.
fn tint_locked_areas(picture: &mut Picture, dungeon: &Dungeon, level: usize) {
    let (plan, areas, [width, height]) = (&*dungeon.plan, locked_areas(dungeon), picture.size);
    let mut shapes = BTreeMap::<usize, PathBuilder>::new();
    for (sector, lock) in
        plan.sectors_on(&plan.levels[level]).filter_map(|sector| Some((sector, areas[sector]?)))
    {
        let shape = shapes.entry(lock).or_default();
        for (index, corner) in plan.outline(sector).iter().enumerate() {
            let at = picture.share_of(corner.metres()).as_vec2() * UVec2::new(width, height).as_vec2();
            if index == 0 { shape.move_to(at.x, at.y) } else { shape.line_to(at.x, at.y) }
        }
        shape.close();
    }
    let Some(mut paper) = PixmapMut::from_bytes(&mut picture.pixels, width, height) else { return };
    for (lock, shape) in shapes.into_iter().filter_map(|(lock, shape)| Some((lock, shape.finish()?))) {
        let ([red, green, blue], mut paint) =
            (lock_colour(lock), Paint { blend_mode: BlendMode::Multiply, ..default() });
        paint.set_color_rgba8(red, green, blue, 170);
        paper.fill_path(&shape, &paint, FillRule::Winding, default(), None);
    }
}

impl LevelMap {
    pub fn draw(
        ctx: &egui::Context,
        dungeon: &Dungeon,
        landmarks: &Landmarks,
        level: usize,
        pixels: u32,
    ) -> Self {
        let mut picture = picture(dungeon, level, pixels);
        tint_locked_areas(&mut picture, dungeon, level);
        let image = ColorImage::from_rgba_unmultiplied(
            picture.size.map(|side| side as usize),
            &std::mem::take(&mut picture.pixels),
        );
        let posts = landmarks.posts.iter().filter(|post| post.level == level).copied().collect();
        Self { picture, texture: ctx.load_texture("paper map", image, TextureOptions::LINEAR), posts }
    }

    /// As large as it can be within a size.
    pub fn size_within(&self, most: egui::Vec2) -> egui::Vec2 {
        self.texture.size_vec2() * (most / self.texture.size_vec2()).min_elem()
    }

    fn fitted(&self, frame: egui::Rect) -> egui::Rect {
        egui::Rect::from_center_size(frame.center(), self.size_within(frame.size()))
    }

    /// Where a true place in the world is, when it is painted in `frame`.
    pub fn place(&self, frame: egui::Rect, at: Vec3) -> Pos2 {
        self.fitted(frame)
            .lerp_inside(egui::Vec2::from(self.picture.share_of(at.xz().as_dvec2()).as_vec2().to_array()))
    }

    /// The inverse.
    pub fn world_at(&self, frame: egui::Rect, at: Pos2) -> Vec2 {
        let share = (at - self.fitted(frame).min) / self.fitted(frame).size();
        self.picture.world_at(Vec2::new(share.x, share.y).as_dvec2()).as_vec2()
    }

    pub fn paint(&self, painter: &egui::Painter, frame: egui::Rect, wording: Option<SignText>) {
        painter.rect_filled(frame, 3.0, PAPER);
        painter.image(
            self.texture.id(),
            self.fitted(frame),
            egui::Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)),
            PAPER,
        );
        if let Some(wording) = wording {
            // A thumbnail has room only for what one chooses a dungeon by.
            let is_minor = |post: &&Signpost| {
                matches!(post.landmark, Landmark::Up(_) | Landmark::Pit(_) | Landmark::Secret)
                    && frame.width() < 140.0
            };
            let spots = self
                .posts
                .iter()
                .filter(|post| !is_minor(post))
                .map(|post| (post.landmark, self.place(frame, post.at)));
            signs::paint(painter, frame, spots, &[], wording);
        }
    }
}
