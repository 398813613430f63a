//! One level's paper map as a texture, with its signs.

use bevy::prelude::*;
use bevy_egui::egui::{self, ColorImage, Pos2, TextureHandle, TextureOptions};

use super::signs::{self, SignText};
use super::style::PAPER;
use crate::dungeon::Dungeon;
use crate::export::{Picture, picture};
use crate::viewer::landmarks::{Landmark, Landmarks, Signpost};

pub(super) struct LevelMap {
    picture: Picture,
    texture: TextureHandle,
    posts: Vec<Signpost>,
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
                matches!(post.landmark, Landmark::Up(_) | Landmark::Pit(_)) && frame.width() < 140.0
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
