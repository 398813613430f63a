//! The card that describes the room that was clicked.

use bevy_egui::egui::{self, RichText};

use super::{ACCENT, Panel};
use crate::base::geom::{self, Bounds};
use crate::dungeon::Dungeon;
use crate::stages::furnish::key_id;
use crate::stages::sketch::Ground;

/// A maze may have thousands of openings.
const MOST_EXITS: usize = 10;

fn title(dungeon: &Dungeon, space: usize) -> String {
    match (&dungeon.plan.spaces[space], &dungeon.contents.spaces[space].name) {
        (room, name) if room.is_room() => format!("{}. {name}", room.number),
        (other, _) => other.id().replace('_', " "),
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
    let openings = plan.openings(space);
    lines.extend(openings.iter().take(MOST_EXITS).map(|opening| {
        let way = match opening.doorway.map(|doorway| contents.doors[doorway]) {
            None => "opening".to_owned(),
            Some(door) => match door.lock {
                Some(lock) => format!("{} ({})", door.kind.noun(), key_id(lock)),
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
        format!("Exit {}: {way} to {to}{note}", opening.compass())
    }));
    lines.extend(
        (openings.len() > MOST_EXITS).then(|| format!("and {} more exits", openings.len() - MOST_EXITS)),
    );
    let pits = sectors.filter(|&sector| plan.sectors[sector].ground == Ground::Pit).map(|_| "pit".to_owned());
    let markers = contents.markers_in(space).map(|(_, marker)| match (marker.lock, marker.rank) {
        (Some(lock), _) => key_id(lock),
        (_, Some(rank)) => format!("{} of rank {rank}", marker.kind.name()),
        _ => marker.kind.name().to_owned(),
    });
    let things: Vec<String> = pits.chain(markers).collect();
    lines.push(format!(
        "Contents: {}",
        if things.is_empty() { "nothing".to_owned() } else { things.join(", ") }
    ));
    lines
}

impl Panel<'_, '_> {
    pub(super) fn room_card(&mut self, ctx: &egui::Context, view: egui::Rect) {
        let (Some(shown), Some(space)) = (&self.shown, self.selection.space) else { return };
        egui::Area::new("room".into()).fade_in(false).fixed_pos(view.min + egui::vec2(10.0, 10.0)).show(
            ctx,
            |ui| {
                let card = egui::Frame::popup(ui.style()).show(ui, |ui| {
                    ui.set_width(250.0);
                    ui.label(RichText::new(title(&shown.dungeon, space)).size(15.0).color(ACCENT));
                    describe(&shown.dungeon, space).into_iter().for_each(|line| _ = ui.label(line));
                });
                self.probe.see("room card", card.response);
            },
        );
    }
}
