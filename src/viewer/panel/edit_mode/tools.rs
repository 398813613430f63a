//! The row of tools over the view, the palette, and the hint of what the mouse does now.

use bevy_egui::egui::{self, RichText, TextureHandle, Ui};

use super::portraits::portrait;
use crate::base::words::capital;
use crate::recipe::things;
use crate::stages::furnish::TORCH;
use crate::stages::sketch::SpaceKind;
use crate::theme::Library;
use crate::viewer::editing::{Subject, Tool};
use crate::viewer::panel::Panel;
use crate::viewer::panel::style::ACCENT;

/// The side of a picture, in points.
const PICTURE: f32 = 44.0;
/// The palette scrolls past this height.
const TALLEST: f32 = 440.0;

/// Each thing that can be placed, with its picture if it has one, and the library that those are from.
#[derive(Default)]
pub(in crate::viewer::panel) struct Palette(Vec<(String, Option<TextureHandle>)>, Library);

impl Panel<'_, '_> {
    pub(in crate::viewer::panel) fn edit_tools(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let tiled = Vec::from_iter(
            (0..self.draft.0.levels().count()).map(|level| self.draft.0.canvas(level).is_tiled),
        );
        for (name, tool, tip) in [
            ("Select", Tool::Select, "Select, move and resize."),
            ("Rectangle", Tool::Rectangle, "Drag out a new room."),
            ("Circle", Tool::Circle, "Drag out a round room."),
            ("Polygon", Tool::Polygon, "Click the corners of a new room."),
            ("Link", Tool::Link, "Drag from one room to another."),
            ("Door", Tool::Door, "Click in a corridor."),
            ("Dig", Tool::Dig, "Brush rock away."),
            ("Fill", Tool::Fill, "Brush rock in."),
        ] {
            if (tiled.contains(&true) || !matches!(tool, Tool::Dig | Tool::Fill))
                && self.tool(ui, name, self.editor.tool == tool, tip)
            {
                self.editor.take_up(tool);
            }
        }
        let button =
            ui.add(egui::Button::new("Place ⏷").selected(matches!(self.editor.tool, Tool::Place(_))));
        egui::Popup::menu(&self.probe.see("Place", button).on_hover_text("Props, torches and markers."))
            .show(|ui| {
                egui::ScrollArea::vertical()
                    .min_scrolled_height(TALLEST)
                    .max_height(TALLEST)
                    .show(ui, |ui| self.palette(ui))
            });
        ui.add_space(10.0);
        if tiled.contains(&false) {
            ui.checkbox(&mut self.editor.snaps, "Snap").on_hover_text("Rooms move and grow by whole metres.");
        }
        if matches!(self.editor.tool, Tool::Rectangle | Tool::Circle | Tool::Polygon) {
            self.probe
                .see("Secret", ui.checkbox(&mut self.editor.is_secret, "Secret"))
                .on_hover_text("The new room has one door, which looks like wall.");
        }
    }

    fn palette(&mut self, ui: &mut Ui) {
        let Some(dungeon) = self.shown.as_ref().map(|shown| &shown.dungeon) else { return };
        let (library, theme) = (dungeon.library(), dungeon.leading_theme());
        if self.state.palette.0.is_empty() || self.state.palette.1 != *library {
            let picture = |name: &str| {
                let torch = library.art(theme).torches.first().filter(|_| name == TORCH);
                let mesh = torch.or_else(|| Some(&library.prop_named(theme, name)?.mesh))?;
                Some(ui.ctx().load_texture(name, portrait(library, mesh), egui::TextureOptions::LINEAR))
            };
            let all = things(library).into_iter().map(|name| (name.clone(), picture(&name)));
            self.state.palette = Palette(all.collect(), library.clone());
        }
        egui::Grid::new("palette").spacing([2.0; 2]).show(ui, |ui| {
            for (index, (name, picture)) in self.state.palette.0.iter().enumerate() {
                let (place, cell) =
                    ui.allocate_exact_size(egui::vec2(PICTURE + 22.0, PICTURE + 16.0), egui::Sense::click());
                let (painter, frame) = (
                    ui.painter_at(place),
                    egui::Rect::from_center_size(
                        place.center() - egui::vec2(0.0, 7.0),
                        egui::Vec2::splat(PICTURE),
                    ),
                );
                painter.rect_filled(
                    place,
                    4.0,
                    egui::Color32::from_gray(if cell.hovered() { 85 } else { 48 }),
                );
                match picture {
                    Some(picture) => egui::Image::new(picture).paint_at(ui, frame),
                    None => {
                        _ = painter.text(
                            frame.center(),
                            egui::Align2::CENTER_CENTER,
                            ["🔥", "👹", "💰", "⚠"][index % 4],
                            egui::FontId::proportional(28.0),
                            ACCENT,
                        )
                    }
                }
                let words = capital(&name.replace('_', " "));
                painter.text(
                    place.center_bottom(),
                    egui::Align2::CENTER_BOTTOM,
                    &words,
                    egui::FontId::proportional(10.0),
                    egui::Color32::from_gray(230),
                );
                if self
                    .probe
                    .see(&format!("place {name}"), cell)
                    .on_hover_text(RichText::new(words))
                    .clicked()
                {
                    self.editor.take_up(Tool::Place(name.clone()));
                    ui.close();
                }
                if index % 8 == 7 {
                    ui.end_row();
                }
            }
        });
    }

    pub(in crate::viewer::panel) fn edit_hint(&self) -> String {
        let editor = &self.editor;
        let hint = match (
            &editor.tool,
            editor.hovered.as_ref().map(|pick| (pick.subject, pick.noun().to_lowercase())),
        ) {
            (Tool::Polygon, _) if editor.is_in_gesture() => "Click the next corner, or the first to close it",
            _ if editor.is_in_gesture() && editor.objection.is_some() => "It cannot be there",
            _ if editor.is_in_gesture() => "Let go to keep it",
            (Tool::Select, Some((Subject::Space(SpaceKind::Corridor), _))) => {
                return "Click to select the corridor  ·  Delete then removes it".to_owned();
            }
            (Tool::Select, Some((_, noun))) => {
                return format!("Click to select the {noun}  ·  Drag to move it  ·  Right-drag for the view");
            }
            (Tool::Select, None) if editor.picked.as_ref().is_some_and(|pick| pick.is_room()) => {
                "Drag a handle to resize  ·  P pins  ·  Delete removes"
            }
            (Tool::Select, None) => {
                return "Click anything to change it  ·  Drag the rock for the view  ·  Wheel to zoom"
                    .to_owned();
            }
            (Tool::Rectangle | Tool::Circle, _) => "Drag over free rock to draw a room",
            (Tool::Polygon, _) => "Click the first corner of a room",
            (Tool::Link, _) => "Drag from one room to another",
            (Tool::Door, _) => "Click in a corridor to put a door across it",
            (Tool::Dig, _) => "Drag from the floor into the rock",
            (Tool::Fill, _) => "Drag over the floor to fill it",
            (Tool::Place(_), _) => "Click to place it  ·  R turns it",
            (Tool::Copy(_), _) => "Click in free rock to put the copy there",
        };
        format!("{hint}  ·  Escape cancels")
    }
}
