//! Makes flights of the marks for stairs: where they are drawn if they fit, lengthened if they are
//! too short to climb, and in the nearest rock if even that fails.

use glam::IVec2;

use super::flight::{Flight, Leads};
use super::{Setting, digging};
use crate::stages::import::plot::{Plot, Sign, WAYS, around, places};

/// The most tiles of one mark that are tried as the start of steps, and the most that those take.
const LARGEST_MARK: usize = 64;

/// Tiles side by side that have one sign for stairs.
type StairMark = Vec<IVec2>;

/// `length` is the fewest tiles of a flight between two levels.
pub(super) fn fit(plots: &mut [Plot], setting: Setting, length: i32) -> Vec<Flight> {
    let [mut ups, mut downs] =
        [Sign::Up, Sign::Down].map(|sign| plots.iter_mut().map(|plot| take(plot, sign)).collect::<Vec<_>>());
    let (mut flights, last) = (Vec::new(), plots.len() - 1);
    let mut homeless = Vec::new();
    for level in 0..last {
        for marks in pair(std::mem::take(&mut downs[level]), std::mem::take(&mut ups[level + 1])) {
            match in_place(plots, level, Leads::ToNextLevel, &marks, length) {
                Some(flight) => add(flight, plots, &mut flights),
                None => homeless.push((level, Leads::ToNextLevel, marks)),
            }
        }
    }
    let ends = [
        (0, if setting.is_top { Leads::UpAndOut } else { Leads::UpToOther }, &ups[0]),
        (last, if setting.is_bottom { Leads::DownAndOut } else { Leads::DownToOther }, &downs[last]),
    ];
    for (level, leads, marks) in ends {
        for mark in marks {
            if matches!(leads, Leads::UpToOther | Leads::DownToOther) {
                let marks = [mark.clone(), mark.clone()];
                match in_place(plots, level, leads, &marks, length) {
                    Some(flight) => add(flight, plots, &mut flights),
                    None => homeless.push((level, leads, marks)),
                }
                continue;
            }
            match leading_out(plots, level, leads, mark) {
                Some(flight) => add(flight, plots, &mut flights),
                None => plots[level]
                    .warn(mark[0], "stairs out of the map would block the way, so they are plain floor"),
            }
        }
    }
    // Last, so that no tunnel takes the place of what was drawn.
    for (level, leads, [down, up]) in homeless {
        let dug = digging::dig(plots, level, leads, [down[0], up[0]], length);
        let cause = match dug {
            Some(_) => "stairs do not fit where they are drawn, so they are dug through the rock nearby",
            None => "stairs find no room, so they are plain floor",
        };
        plots[level].warn(down[0], cause);
        dug.into_iter().for_each(|flight| add(flight, plots, &mut flights));
    }
    flights
}

fn add(flight: Flight, plots: &mut [Plot], flights: &mut Vec<Flight>) {
    flight.build(plots);
    flights.push(flight);
}

/// The marks with one sign, which become floor.
fn take(plot: &mut Plot, sign: Sign) -> Vec<StairMark> {
    let marks = plot.groups(|at| (plot.sign(at) == sign).then_some(()));
    marks.iter().flatten().for_each(|&at| plot.set(at, Sign::Floor));
    marks
}

/// Each stair down with the nearest stair up. One that is left over has its other end right over or under it.
fn pair(mut downs: Vec<StairMark>, mut ups: Vec<StairMark>) -> Vec<[StairMark; 2]> {
    let mut pairs = Vec::new();
    loop {
        let all = (0..downs.len()).flat_map(|down| (0..ups.len()).map(move |up| (down, up)));
        let Some((down, up)) = all.min_by_key(|&(down, up)| downs[down][0].distance_squared(ups[up][0]))
        else {
            break;
        };
        pairs.push([downs.remove(down), ups.remove(up)]);
    }
    pairs.extend(downs.into_iter().chain(ups).map(|mark| [mark.clone(), mark]));
    pairs
}

/// The flight over both marks that takes the least floor, and of rooms above all.
fn in_place(
    plots: &mut [Plot],
    level: usize,
    leads: Leads,
    marks: &[StairMark; 2],
    shortest: i32,
) -> Option<Flight> {
    let rect = around(marks.iter().flatten().copied());
    let (corner, size) = (IVec2::new(rect.x, rect.y), IVec2::new(rect.width, rect.height));
    let (drawn, length) = (size.max_element(), size.max_element().max(shortest));
    if drawn > shortest.max((marks[0].len() + marks[1].len()) as i32) {
        return None;
    }
    let along = WAYS.into_iter().filter(|way| size.dot(way.perp().abs()) == 1);
    let choices = along.flat_map(|way| {
        let first = if way.element_sum() > 0 { corner } else { corner + size - 1 };
        (0..=length - drawn).map(move |back| Flight {
            level,
            leads,
            mark: marks[0][0],
            top: first - way * back,
            way,
            length,
        })
    });
    let floor_taken = |flight: &Flight| {
        let cost = |plot: &Plot, at| u32::from(plot.is_open(at)) + u32::from(plot.is_room(at));
        let levels =
            flight.landings().flat_map(|(level, ..)| places(flight.rect()).map(move |at| (level, at)));
        levels.map(|(level, at)| cost(&plots[level], at)).sum::<u32>()
    };
    // One that leads out of the map is drawn with no thought of its length, so it must spoil no other room.
    let is_spoilt = |at: IVec2| {
        plots[level].is_room(at) && plots[level].tile(at).area != plots[level].tile(marks[0][0]).area
    };
    let is_welcome = |flight: &Flight| leads == Leads::ToNextLevel || !places(flight.rect()).any(is_spoilt);
    let flight = choices.filter(|flight| flight.fits(plots) && is_welcome(flight)).min_by_key(floor_taken)?;
    if drawn < length && leads == Leads::ToNextLevel {
        plots[level].warn(marks[0][0], "stairs that are too short to climb are lengthened");
    }
    Some(flight)
}

/// The longest straight part of a mark that can be steps, by preference with rock around it.
fn leading_out(plots: &[Plot], level: usize, leads: Leads, mark: &StairMark) -> Option<Flight> {
    let mark = &mark[..mark.len().min(LARGEST_MARK)];
    let choices = mark.iter().flat_map(|&top| {
        WAYS.map(|way| {
            let length = (0..).take_while(|&step| mark.contains(&(top + way * step))).count() as i32;
            Flight { level, leads, mark: mark[0], top, way, length }
        })
    });
    let merit = |flight: &Flight| {
        let (_, landing, onto) = flight.landings().next()?;
        let floor_ahead = (0..8).take_while(|&step| plots[level].is_open(landing - onto * step)).count();
        Some((flight.length, !plots[level].is_open(landing + onto * (flight.length + 1)), floor_ahead))
    };
    choices.filter(|flight| flight.fits(plots)).max_by_key(merit)
}
