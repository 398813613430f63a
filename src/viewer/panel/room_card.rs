//! The card that describes the room that was clicked or walked into.

use bevy_egui::egui::{self, RichText};

use super::Panel;
use super::signs::{self, SignText};
use super::style::{ACCENT, MARGIN, plate};
use crate::base::geom::{self, Bounds};
use crate::base::words::capital;
use crate::dungeon::Dungeon;
use crate::stages::furnish::MarkerKind;
use crate::stages::sketch::{Ground, SpaceKind, WAY_IN};
use crate::viewer::intent::{Jump, Mode};
use crate::viewer::phrases::counted;

const WIDTH: f32 = 224.0;
/// A maze may have thousands of openings.
const MOST_EXITS: usize = 10;

pub(super) fn title(dungeon: &Dungeon, space: usize) -> String {
    match (&dungeon.plan.spaces[space], &dungeon.contents.spaces[space].name) {
        (room, name) if room.is_room() => format!("{}. {name}", room.number),
        (other, _) if other.has_tag(WAY_IN) => "The way in".to_owned(),
        (other, _) if other.has_tag("landing") => "Landing".to_owned(),
        (other, _) if other.label.kind == SpaceKind::Stair => "Stairs".to_owned(),
        (other, _) => format!("Corridor {}", other.number),
    }
}

/// Its size, its exits and its contents, a line each.
fn describe(dungeon: &Dungeon, space: usize) -> Vec<String> {
    let (plan, contents) = (&*dungeon.plan, &*dungeon.contents);
    let (sectors, furnished) = (plan.spaces[space].sectors.clone(), &contents.spaces[space]);
    let Bounds { min, max } = Bounds::of(sectors.clone().flat_map(|sector| plan.outline(sector)).copied());
    let (size, area) = (
        max.metres() - min.metres(),
        sectors.clone().map(|sector| geom::area(plan.outline(sector))).sum::<f64>(),
    );
    let mut lines = vec![format!(
        "{:.1} × {:.1} m, {area:.0} m², danger {:.0}%",
        size.x,
        size.y,
        furnished.danger * 100.0
    )];
    lines.extend(furnished.purpose.map(|purpose| purpose.text.clone()));
    lines.extend(plan.spaces[space].label.note.clone());
    let is_quiet = contents.climax.is_some_and(|climax| climax.quiet == Some(space));
    lines.extend(is_quiet.then(|| "This is the calm before the end.".to_owned()));
    let traps = contents.markers_in(space).filter_map(|(_, marker)| marker.trap);
    lines.extend(traps.map(|trap| format!("{}: {}", capital(trap.name()), trap.text())));
    let openings = plan.openings(space);
    lines.extend(openings.iter().take(MOST_EXITS).map(|opening| {
        let way = match opening.doorway.map(|doorway| (contents.doors[doorway], &plan.doorways[doorway])) {
            None => "opening".to_owned(),
            Some((door, doorway)) if door.is_barred(doorway, opening.at - opening.outward) => {
                "door, barred from its other side,".to_owned()
            }
            Some((door, _)) => match door.lock {
                Some(lock) => format!("lock {}", lock + 1),
                None => door.kind.noun().to_owned(),
            },
        };
        let to = if plan.spaces[opening.to].has_tag("landing") {
            "the stairs".to_owned()
        } else {
            title(dungeon, opening.to)
        };
        let note = opening.doorway.and_then(|doorway| plan.doorways[doorway].note.as_ref());
        let note = note.map_or(String::new(), |note| format!(". {note}"));
        format!("{}: {way} to {to}{note}", capital(opening.compass()))
    }));
    lines.extend(
        (openings.len() > MOST_EXITS).then(|| format!("and {} more exits", openings.len() - MOST_EXITS)),
    );
    let count = |kind: MarkerKind| contents.markers_in(space).filter(|marker| marker.1.kind == kind).count();
    let best = |kind: MarkerKind| {
        contents
            .markers_in(space)
            .filter(|marker| marker.1.kind == kind)
            .filter_map(|marker| marker.1.rank)
            .max()
    };
    let kinds = [MarkerKind::Monster, MarkerKind::Treasure, MarkerKind::Trap]
        .into_iter()
        .filter(|&kind| count(kind) > 0);
    let things = kinds.map(|kind| {
        counted(count(kind), kind.name())
            + &best(kind).map_or(String::new(), |rank| format!(" (best: {rank} of 5)"))
    });
    let pit =
        sectors.clone().any(|sector| plan.sectors[sector].ground == Ground::Pit).then(|| "a pit".to_owned());
    let things = Vec::from_iter(things.chain(pit));
    lines.splice(1..1, (!things.is_empty()).then(|| capital(&things.join(", "))));
    lines
}

impl Panel<'_, '_> {
    /// In the top left corner of `room`. Gives the place that it takes.
    pub(super) fn room_card(&mut self, ctx: &egui::Context, room: egui::Rect) -> Option<egui::Rect> {
        let (shown, space) = (self.shown.as_ref()?, self.selection.space()?);
        let is_overhead = self.rig.mode.is_overhead();
        // Inside, and in a small window, it leaves the view free.
        let tells_all = self.state.card_tells_all[usize::from(is_overhead)]
            .unwrap_or(is_overhead && room.width() > 800.0);
        let area = egui::Area::new("room".into())
            .fade_in(false)
            .constrain(false)
            .fixed_pos(room.min + egui::Vec2::splat(MARGIN));
        let card = area.show(ctx, |ui| {
            plate().show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.horizontal_top(|ui| {
                    let name = RichText::new(title(&shown.dungeon, space)).size(15.0).color(ACCENT);
                    ui.vertical(|ui| {
                        ui.set_width(WIDTH - 26.0);
                        ui.add(egui::Label::new(name).wrap())
                    });
                    if self
                        .probe
                        .see("close card", ui.small_button("🗙"))
                        .on_hover_text("Close (Escape)")
                        .clicked()
                    {
                        self.selection.close();
                    }
                });
                if is_overhead {
                    ui.horizontal(|ui| {
                        for (name, jump) in [
                            ("Walk here", Jump::Mode(Mode::Walk)),
                            ("Fly here", Jump::Mode(Mode::Fly)),
                            ("Frame", Jump::Frame),
                        ] {
                            if self.probe.see(name, ui.button(name)).clicked() {
                                self.intent.jump = Some(jump);
                            }
                        }
                    });
                }
                ui.horizontal_wrapped(|ui| {
                    if self
                        .probe
                        .see("card more", ui.small_button(if tells_all { "Less ⏶" } else { "More ⏷" }))
                        .clicked()
                    {
                        self.state.card_tells_all[usize::from(is_overhead)] = Some(!tells_all);
                    }
                    if self.stack.count() > 1 {
                        ui.weak(format!("Level {}", shown.dungeon.plan.spaces[space].level + 1));
                    }
                    for post in
                        shown.landmarks.posts.iter().filter(|post| post.space == space).take(MOST_EXITS)
                    {
                        signs::chip(ui, post.landmark, signs::words(post.landmark, SignText::FULL));
                    }
                });
                if !tells_all {
                    return;
                }
                let height = (room.bottom() - ui.cursor().top() - MARGIN - 4.0).max(0.0);
                egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                    describe(&shown.dungeon, space)
                        .into_iter()
                        .for_each(|line| _ = ui.label(RichText::new(line).size(12.0)));
                });
            })
        });
        Some(self.probe.see("room card", card.inner.response).rect)
    }
}
