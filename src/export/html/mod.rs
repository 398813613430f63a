//! One printable page for a game master: each level's map, and a numbered key to its rooms.

mod ways;

use std::collections::BTreeMap;
use std::io::{self, Write};

use self::ways::Ways;
use super::ExportOptions;
use super::flights::{PaperFlight, flights};
use super::paper::{about, escape, level_svg, title};
use crate::base::geom::{self, Bounds};
use crate::base::words::capital;
use crate::dungeon::Dungeon;
use crate::stages::furnish::{Contents, Fitting, MarkerKind, PlacedMarker};
use crate::stages::plan::{Opening, Plan};
use crate::stages::sketch::{SpaceKind, WAY_IN};

/// A passage that reaches more rooms than this is not followed.
const MOST_LISTED: usize = 5;

/// A door's level, and its room and side if it has a room.
type DoorPlace = (usize, Option<(usize, &'static str)>);

/// Its methods give HTML.
struct Guide<'a> {
    plan: &'a Plan,
    contents: &'a Contents,
    ways: Ways,
}

pub(super) fn write(dungeon: &Dungeon, _: &ExportOptions, out: &mut dyn Write) -> io::Result<()> {
    let (plan, title) = (&*dungeon.plan, escape(&title(dungeon)));
    let guide = Guide { plan, contents: &dungeon.contents, ways: Ways::new(plan) };
    writeln!(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
         <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n\
         <header>\n<h1>{title}</h1>\n<p class=\"about\">{}</p>\n{}{}</header>",
        include_str!("page.css"),
        escape(&about(dungeon)),
        dungeon.story().map_or(String::new(), |story| format!("<p class=\"text\">{}</p>\n", lines(&story))),
        guide.summary()
    )?;
    for (index, level) in plan.levels.iter().enumerate() {
        writeln!(out, "<section>")?;
        if plan.levels.len() > 1 {
            let layout = dungeon.recipe.layout(Some(index as u32 + 1)).name;
            writeln!(out, "<h2>Level {} <small>{layout}</small></h2>", index + 1)?;
        }
        let stairs = flights(plan, index).into_iter().map(|flight| guide.flight(&flight));
        let ways = list(stairs.chain(level.spaces.clone().filter_map(|space| guide.passage(space))));
        writeln!(out, "{}{ways}<div class=\"rooms\">", level_svg(dungeon, index))?;
        for room in level.spaces.clone().filter(|&space| plan.spaces[space].is_room()) {
            out.write_all(guide.entry(room).as_bytes())?;
        }
        writeln!(out, "</div>\n</section>")?;
    }
    writeln!(out, "</body>\n</html>")
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("<li>{item}</li>\n")).collect();
    if items.is_empty() { items } else { format!("<ul>\n{items}</ul>\n") }
}

fn lines(text: &str) -> String {
    text.lines().map(escape).collect::<Vec<_>>().join("<br/>")
}

fn trap(marker: &PlacedMarker) -> Option<String> {
    let kind = marker.trap.map(|kind| format!("{}. {}", capital(kind.name()), kind.text()));
    (marker.kind == MarkerKind::Trap)
        .then(|| kind.unwrap_or_else(|| escape(marker.note.as_deref().unwrap_or_default())))
}

/// Such as "a, b and c".
fn joined(items: &[String], last_word: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} {last_word} {last}", first.join(", ")),
        _ => items.concat(),
    }
}

impl Guide<'_> {
    fn link(&self, room: usize) -> String {
        let room = &self.plan.spaces[room];
        format!("<a href=\"#{}\">{}</a>", room.id(), room.number)
    }

    fn on_level(&self, level: usize) -> String {
        if self.plan.levels.len() > 1 { format!(" on level {}", level + 1) } else { String::new() }
    }

    /// Such as "12 (Pale Tomb) on level 2".
    fn place(&self, room: usize) -> String {
        if !self.plan.spaces[room].is_room() {
            return format!("a passage{}", self.on_level(self.plan.spaces[room].level));
        }
        format!(
            "{} ({}){}",
            self.link(room),
            escape(&self.contents.spaces[room].name),
            self.on_level(self.plan.spaces[room].level)
        )
    }

    /// The ends of the dungeon, and where each key lies and what it opens.
    fn summary(&self) -> String {
        let Self { plan, contents, .. } = self;
        let mut doors = BTreeMap::new();
        for (index, doorway) in plan.doorways.iter().enumerate() {
            let Some(lock) = contents.doors[index].lock else { continue };
            let mut rooms = doorway.between.into_iter().filter(|&space| plan.spaces[space].is_room());
            let of_room = rooms.find_map(|room| {
                let opening =
                    plan.openings(room).into_iter().find(|opening| opening.doorway == Some(index))?;
                Some((room, opening.compass()))
            });
            let level = plan.spaces[doorway.between[0]].level;
            let counts = doors.entry(lock).or_insert_with(BTreeMap::new);
            *counts.entry((level, of_room)).or_insert(0) += 1;
        }
        let mut keys: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for (lock, space) in contents.markers.iter().filter_map(|marker| Some((marker.lock?, marker.space))) {
            keys.entry(lock).or_default().push(self.place(space));
        }
        let door = |(&(level, of_room), &count): (&DoorPlace, &u32)| {
            let doors = match (of_room, count) {
                (Some((room, way)), 1) => format!("the {way} door of {}", self.link(room)),
                (Some((room, way)), _) => format!("{count} {way} doors of {}", self.link(room)),
                (None, 1) => "a door between passages".to_owned(),
                (None, _) => format!("{count} doors between passages"),
            };
            doors + &self.on_level(level)
        };
        let key = |(lock, places): (usize, Vec<String>)| {
            let opens = joined(&doors.get(&lock).into_iter().flatten().map(door).collect::<Vec<_>>(), "and");
            match (lock + 1, places.len(), joined(&places, "and")) {
                (key, 1, place) => format!("<b>Key {key}</b> lies in {place}, and opens {opens}."),
                (key, count, places) => {
                    format!(
                        "<b>Key {key}</b> is {count} keys, which lie in {places}. Together they open {opens}."
                    )
                }
            }
        };
        let [entrance, exit] =
            [plan.entrance, plan.sectors[contents.exit.sector].space].map(|room| self.place(room));
        let ends = format!("The <b>entrance</b> is in {entrance}, and the <b>exit</b> in {exit}.");
        let ranks = contents.markers.iter().any(|marker| marker.rank.is_some());
        let ranks = ranks.then(|| "Monsters and treasure are ranked from 1, the least, to 5.".to_owned());
        list([ends].into_iter().chain(keys.into_iter().map(key)).chain(ranks))
    }

    /// The rooms that are reached through a space, but for the one that the reader is in.
    fn rooms_through(&self, space: usize, but: Option<usize>) -> Vec<String> {
        let rooms = self.ways.through(space).rooms.iter().filter(|&&room| Some(room) != but);
        let links: Vec<String> = rooms.take(MOST_LISTED + 1).map(|&room| self.link(room)).collect();
        if links.len() > MOST_LISTED { vec!["branching passages".to_owned()] } else { links }
    }

    /// What is reached from the top or the foot of a stair.
    fn stair_end(&self, stair: usize, is_foot: bool) -> String {
        let landing = self.plan.across(self.plan.stair_ends(stair)[usize::from(is_foot)]);
        let rooms = landing.map(|sector| self.rooms_through(self.plan.sectors[sector].space, None));
        rooms.filter(|rooms| !rooms.is_empty()).map_or("a passage".to_owned(), |rooms| joined(&rooms, "or"))
    }

    fn flight(&self, flight: &PaperFlight) -> String {
        let [near, far] =
            [!flight.is_down, flight.is_down].map(|is_foot| self.stair_end(flight.stair, is_foot));
        let way = if flight.is_down { "down" } else { "up" };
        match flight.leads_to(self.plan) {
            Some(level) => format!("<b>Stairs {way}</b> lead from {near} to {far} on level {level}."),
            None => format!("<b>Stairs {way}</b> lead from {near} out of the map."),
        }
    }

    /// What a map's author wrote about a corridor, and the traps that were laid in it.
    fn passage(&self, space: usize) -> Option<String> {
        let laid = self.contents.markers_in(space).filter(|(_, marker)| marker.trap.is_some());
        let traps = laid.filter_map(|(_, marker)| Some(format!("Trap: {}", trap(marker)?)));
        let notes =
            Vec::from_iter(self.plan.spaces[space].label.note.as_deref().map(lines).into_iter().chain(traps));
        if notes.is_empty() || self.plan.spaces[space].is_room() {
            return None;
        }
        let rooms = self.rooms_through(space, None);
        let place = if rooms.is_empty() { String::new() } else { format!(" to {}", joined(&rooms, "and")) };
        Some(format!("<b>In a passage</b>{place}: {}", notes.join("<br/>")))
    }

    fn exit(&self, room: usize, opening: &Opening) -> String {
        let fitting = opening.doorway.map(|doorway| self.contents.doors[doorway]);
        if self.plan.spaces[opening.to].has_tag(WAY_IN) {
            let stairs = if self.plan.spaces[opening.to].label.kind == SpaceKind::Stair {
                "stairs up to "
            } else {
                ""
            };
            return format!("{}: {stairs}the outer gate", capital(opening.compass()));
        }
        let side = |(doorway, fitting): (usize, Fitting)| {
            let is_barred = fitting.is_barred(&self.plan.doorways[doorway], opening.at - opening.outward);
            fitting
                .opens_from
                .map(|_| format!(" (opens from {} side)", if is_barred { "the other" } else { "this" }))
        };
        let key = fitting
            .and_then(|fitting| fitting.lock)
            .map(|lock| format!(" (key {})", lock + 1))
            .or(opening.doorway.zip(fitting).and_then(side));
        let mut ends = self.rooms_through(opening.to, Some(room));
        for &stair in &self.ways.through(opening.to).stairs {
            let landings = self.plan.stair_ends(stair).map(|end| self.plan.across(end));
            let is_down =
                landings[0].is_some_and(|top| self.plan.level_of(top) == self.plan.spaces[room].level);
            let way = if is_down { "down" } else { "up" };
            ends.push(match landings[usize::from(is_down)] {
                Some(_) => format!("stairs {way} to {}", self.stair_end(stair, is_down)),
                None => format!("stairs {way}, out of the map"),
            });
        }
        ends.dedup();
        let note = opening.doorway.and_then(|doorway| self.plan.doorways[doorway].note.as_deref());
        let note = note.map_or(String::new(), |note| format!(". <i>{}</i>", escape(note)));
        format!(
            "{}: {}{} to {}{note}",
            capital(opening.compass()),
            fitting.map_or("opening", |fitting| fitting.kind.noun()),
            key.unwrap_or_default(),
            if ends.is_empty() {
                "a passage that reaches no other room".to_owned()
            } else {
                joined(&ends, "and")
            }
        )
    }

    fn pits(&self, room: usize) -> Vec<String> {
        let lines = self.plan.pits.iter().filter_map(|pit| {
            let [top, bottom] = [pit.top, pit.bottom].map(|sector| self.plan.sectors[sector].space);
            let floor =
                if self.contents.has_lid(self.plan, pit.top) { "Under a lid" } else { "In the floor" };
            let down = (top == room).then(|| format!("{floor}, down to {}", self.place(bottom)));
            down.or_else(|| (bottom == room).then(|| format!("In the ceiling, from {}", self.place(top))))
        });
        lines.collect()
    }

    /// Such as "2 of rank 3 and 1 of rank 1".
    fn ranks(&self, room: usize, kind: MarkerKind) -> Vec<String> {
        let mut counts = BTreeMap::new();
        for (_, marker) in self.contents.markers_in(room).filter(|(_, marker)| marker.kind == kind) {
            *counts.entry(marker.rank.unwrap_or(1)).or_insert(0) += 1;
        }
        let counts: Vec<String> =
            counts.iter().rev().map(|(rank, count)| format!("{count} of rank {rank}")).collect();
        (!counts.is_empty()).then(|| joined(&counts, "and")).into_iter().collect()
    }

    fn entry(&self, room: usize) -> String {
        let Self { plan, contents, .. } = self;
        let (space, furnished, rings) = (&plan.spaces[room], &contents.spaces[room], plan.rings(room));
        let Bounds { min, max } = Bounds::of(rings.iter().flatten().copied());
        let (size, area) =
            (max.metres() - min.metres(), rings.iter().map(|ring| geom::area(ring)).sum::<f64>());
        let mut facts: Vec<String> = furnished.purpose.iter().map(|purpose| capital(&purpose.name)).collect();
        facts.push(format!("{:.0} × {:.0} m, {area:.0} m²", size.x, size.y));
        let quiet =
            contents.climax.and_then(|climax| climax.quiet).map(|room| (room, "The calm before the end"));
        let ends = [(plan.entrance, "The entrance"), (plan.sectors[contents.exit.sector].space, "The exit")]
            .into_iter()
            .chain(quiet);
        let keys =
            contents.markers_in(room).filter_map(|(_, marker)| Some(format!("Key {}", marker.lock? + 1)));
        let rows = [
            ("Here", ends.filter(|end| end.0 == room).map(|end| end.1.to_owned()).chain(keys).collect()),
            ("Exits", plan.openings(room).iter().map(|opening| self.exit(room, opening)).collect()),
            ("Pit", self.pits(room)),
            ("Trap", contents.markers_in(room).filter_map(|(_, marker)| trap(marker)).collect()),
            ("Monsters", self.ranks(room, MarkerKind::Monster)),
            ("Treasure", self.ranks(room, MarkerKind::Treasure)),
        ];
        let row = |(term, lines): &(&str, Vec<String>)| {
            format!("<dt>{term}</dt><dd>{}</dd>\n", lines.join("</dd><dd>"))
        };
        let text = space.label.note.as_deref().or(furnished.purpose.map(|purpose| purpose.text.as_str()));
        format!(
            "<article id=\"{}\">\n<h3><b>{}</b> {}</h3>\n<p class=\"facts\">{}</p>\n<p class=\"text\">{}</p>\n\
             <dl>\n{}</dl>\n</article>\n",
            space.id(),
            space.number,
            escape(&furnished.name),
            escape(&facts.join(" · ")),
            lines(text.unwrap_or_default()),
            rows.iter().filter(|(_, lines)| !lines.is_empty()).map(row).collect::<String>()
        )
    }
}
