//! Builds one ward by itself, entered at tile 0 and heading along y: first its axis, then its slots, breadth first.
//!
//! Each space takes its kind and size from a seed of its own. A slot's second side replays the first's seeds.

use std::collections::VecDeque;

use glam::IVec2;

use super::chain::{ChainWord, SlotPlace, WardSlot};
use super::claims::{DOORWAY, spanning};
use super::kinds::{RoomKind, Threshold};
use super::precinct::{Cutting, Precinct};
use super::space::{Bearing, Mould, WardPort, WardSpace};
use crate::base::digest::digest_pair;
use crate::base::seed::{Seed, Stream};
use crate::base::tiles::STEPS;
use crate::stages::layout::shapes::NamedShape;
use crate::stages::sketch::Uid;

/// A core's grand rooms are larger in a map of this many rooms.
const GRAND: u32 = 60;
/// The longest passage to a corner's tower, and the longest that a core or a drawn room may need, in tiles.
const TO_A_TOWER: i32 = 7;
pub(super) const LONGEST_GAP: i32 = 64;
/// The rock that is kept for the way in.
pub(super) const FORECOURT: [IVec2; 2] = [IVec2::new(0, -4), IVec2::new(0, -1)];

/// What all wards of a map have in common.
#[derive(Clone, Copy)]
pub(super) struct Brief<'a> {
    pub kinds: &'a [RoomKind],
    pub annexes: &'a [ChainWord],
    /// Of the whole map.
    pub rooms: u32,
    pub symmetry: f64,
}

struct WardBuilder<'a> {
    brief: Brief<'a>,
    site: Precinct<'a>,
    /// The most rooms.
    budget: usize,
    is_core: bool,
    waiting: VecDeque<(usize, &'a WardSlot, Seed)>,
}

/// Where a space is to go: behind a port, with its right hand that way.
type Berth = (WardPort, IVec2);

/// A kind, and so many tiles across and ahead.
type Cast<'a> = (&'a RoomKind, IVec2);

const FIRST_BERTH: Berth = (WardPort { tile: IVec2::new(0, -2), way: IVec2::Y }, IVec2::X);

fn pick<T: Copy>(choices: &[T], random: &mut Stream) -> Option<T> {
    choices.get(random.below(choices.len())).copied()
}

fn any_hand(seed: Seed) -> i32 {
    if seed.child("hand").unit() < 0.5 { 1 } else { -1 }
}

impl<'a> Brief<'a> {
    /// The words that a map of this size has.
    pub fn words(self, chain: &'a [ChainWord]) -> impl Iterator<Item = &'a ChainWord> {
        chain.iter().filter(move |word| word.least <= self.rooms)
    }

    /// With at most `budget` rooms.
    pub fn ward(self, chain: &'a [ChainWord], budget: usize, seed: Seed) -> Precinct<'a> {
        let site = Precinct::new(if chain.len() == 1 && chain[0].slots.is_empty() { 8 } else { 20 });
        let mut builder = WardBuilder { brief: self, site, budget, is_core: false, waiting: VecDeque::new() };
        builder.run(chain, None, FIRST_BERTH, None, seed);
        builder.finish()
    }

    /// Its axis is built whatever the budget. `exit` is a drawn room that takes the place of its goal, if it fits.
    pub fn core(
        self,
        chain: &'a [ChainWord],
        budget: usize,
        exit: Option<&Precinct<'a>>,
        seed: Seed,
    ) -> Precinct<'a> {
        let mut builder = WardBuilder {
            brief: self,
            site: Precinct::new(32),
            budget: usize::MAX,
            is_core: true,
            waiting: VecDeque::new(),
        };
        let (mut host, mut last_room) = (None, 0);
        for (index, word) in chain.iter().enumerate().filter(|(_, word)| word.least <= self.rooms) {
            let seed = seed.nth(index);
            let berth = host.map_or(FIRST_BERTH, |host| builder.onward(host, word, seed));
            if let Some(exit) = exit.filter(|_| word.is_goal) {
                builder.hang(exit, host.unwrap_or_default(), berth.0);
                break;
            }
            // A chain that turns may run into itself.
            let Some(new) =
                (1..=LONGEST_GAP).find_map(|gap| builder.put(word, host, (berth, gap), None, seed))
            else {
                break;
            };
            builder.site.spaces[new].is_main = true;
            builder.site.claims.take(FORECOURT, DOORWAY);
            (host, last_room) = (Some(new), if builder.site.spaces[new].is_room() { new } else { last_room });
        }
        if !builder.site.spaces.iter().any(|space| space.is_goal) {
            builder.site.spaces[last_room].is_goal = true;
        }
        builder.budget = budget;
        builder.finish()
    }

    /// A drawn room as a ward, with an annex at each further exit that must be used. It is entered by one of those, or
    /// else by preference by one that leads the way `facing` in its drawing. It is none if an annex finds no place.
    pub fn drawn(
        self,
        entry: &'a NamedShape,
        uid: Option<Uid>,
        facing: IVec2,
        seed: Seed,
    ) -> Option<Precinct<'a>> {
        let exits = &entry.shape.exits;
        let way_in = exits.iter().min_by_key(|exit| (!exit.is_needed, exit.outward != facing))?;
        let turn = Bearing::turned(IVec2::ZERO, -way_in.outward);
        let bearing = Bearing {
            at: turn.own(way_in.outward - way_in.door),
            ahead: turn.own(IVec2::Y),
            right: turn.own(IVec2::X),
        };
        let mut site = Precinct::new(16);
        site.add(WardSpace::new(Mould::Drawn(entry, uid), bearing, seed.word(), seed.word()));
        for (index, exit) in exits.iter().enumerate().filter(|(_, exit)| exit.is_needed && *exit != way_in) {
            let port =
                WardPort { tile: bearing.tile(exit.door - exit.outward), way: bearing.way(exit.outward) };
            let annex = self.ward(self.annexes, 1, seed.nth(index));
            let right = -port.way.perp();
            let gap = site.gap_for((&annex, &annex.boxes()), port, right, 1..=LONGEST_GAP, i32::MAX)?;
            site.attach(&annex, (port, right, gap), Threshold::Plain, (0, 0));
        }
        Some(site)
    }
}

impl<'a> WardBuilder<'a> {
    fn is_full(&self) -> bool {
        self.site.rooms >= self.budget || self.site.spaces.len() / 4 > self.budget.saturating_add(16)
    }

    fn finish(mut self) -> Precinct<'a> {
        while let Some((host, slot, seed)) = self.waiting.pop_front().filter(|_| !self.is_full()) {
            let (hand, before) = (any_hand(seed), self.site.rooms);
            self.fill(host, slot.place, &slot.chain, hand, seed);
            match slot.place {
                SlotPlace::In => {}
                SlotPlace::One if self.site.rooms > before => {}
                place if place == SlotPlace::One || seed.child("mirror").unit() < self.brief.symmetry => {
                    self.fill(host, place, &slot.chain, -hand, seed)
                }
                SlotPlace::Corner => self.fill(host, slot.place, &slot.chain, -hand, seed.child("other")),
                _ if seed.child("blank").unit() < 0.5 => {}
                SlotPlace::Row => self.fill(host, slot.place, &slot.chain, -hand, seed.child("other")),
                place => self.fill(host, place, self.brief.annexes, -hand, seed.child("other")),
            }
        }
        self.site.pruned()
    }

    fn draw(&self, word: &ChainWord, seed: Seed) -> Cast<'a> {
        let mut random = seed.stream();
        let kind = &self.brief.kinds[pick(&word.kinds, &mut random).unwrap_or_default()];
        let width = pick(&kind.width, &mut random).unwrap_or(1);
        let more = if kind.grand && self.is_core && self.brief.rooms >= GRAND && width > 1 { 2 } else { 0 };
        (kind, IVec2::new(width, pick(&kind.depth, &mut random).unwrap_or(width)) + more)
    }

    /// A space that is yet to be added.
    fn plan(
        &self,
        (kind, size): Cast<'a>,
        bearing: Bearing,
        host: Option<usize>,
        seed: Seed,
    ) -> WardSpace<'a> {
        let host = host.map(|host| &self.site.spaces[host]);
        // Twins differ in where they lie as seen from their host.
        let side = host.map_or(IVec2::ZERO, |host| host.bearing.own(bearing.at - host.bearing.at).signum());
        let key = digest_pair(
            host.map_or(0, |host| host.key),
            seed.at(side.x, bearing.ahead.dot(host.map_or(IVec2::ZERO, |host| host.bearing.ahead))).word(),
        );
        let pattern = seed.at(size.x, size.y).word();
        WardSpace {
            is_sealed: host.is_some_and(|host| host.is_sealed),
            ..WardSpace::new(Mould::Planned(kind, size), bearing, pattern, key)
        }
    }

    /// Adds a space behind `gap` tiles of wall, if there is room. `given` overrules its own kind and size.
    fn put(
        &mut self,
        word: &'a ChainWord,
        host: Option<usize>,
        ((port, right), gap): (Berth, i32),
        given: Option<Cast<'a>>,
        seed: Seed,
    ) -> Option<usize> {
        let (kind, size) = given.unwrap_or_else(|| self.draw(word, seed));
        let mut new =
            self.plan((kind, size), Bearing { at: port.out(gap + 1), ahead: port.way, right }, host, seed);
        (new.is_goal, new.is_sealed) = (word.is_goal, new.is_sealed || word.is_goal || word.is_secret);
        let cutting = Cutting::straight(port, gap);
        let can_join = host.is_none_or(|host| {
            self.site.spaces[host].centring(port).is_some() && self.site.can_dig(&cutting)
        });
        if self.is_full() || !can_join || !self.site.is_free_for(&new) {
            return None;
        }
        let threshold = match kind.door {
            _ if word.is_secret => Threshold::Secret,
            Threshold::Open | Threshold::Steps | Threshold::Wide if word.is_goal => Threshold::Plain,
            door => door,
        };
        let index = self.site.add(new);
        if let Some(host) = host {
            let has_ports = |aside: IVec2| {
                [host, index].into_iter().zip(cutting.ends).all(|(space, end)| {
                    self.site.spaces[space].centring(WardPort { tile: end.tile + aside, ..end }).is_some()
                }) && [1, 2]
                    .into_iter()
                    .all(|steps| self.site.claims.owner(port.out(1) + aside * steps).is_none())
            };
            if threshold == Threshold::Wide && gap == 1 && has_ports(right) && has_ports(-right) {
                self.site.link([host, index], spanning(port.out(1) - right, port.out(1) + right), threshold);
            } else {
                self.site.dig([host, index], &cutting, threshold);
            }
        }
        let slots = word.slots.iter().enumerate().filter(|(_, slot)| slot.least <= self.brief.rooms);
        self.waiting.extend(slots.map(|(number, slot)| (index, slot, seed.child("slot").nth(number))));
        Some(index)
    }

    /// Hangs a drawn room on a port of a space, or else on any other, as the goal.
    fn hang(&mut self, drawn: &Precinct<'a>, host: usize, first: WardPort) {
        let (mut ports, boxes) = (vec![first], drawn.boxes());
        self.site.spaces[host].ports(|port, _| ports.push(port));
        let fit = |port: WardPort| {
            self.site.host_at(port)?;
            Some((
                port,
                -port.way.perp(),
                self.site.gap_for((drawn, &boxes), port, -port.way.perp(), 1..=LONGEST_GAP, i32::MAX)?,
            ))
        };
        let Some(place) = ports.into_iter().find_map(fit) else { return };
        let Some(goal) = self.site.attach(drawn, place, Threshold::Plain, (0, 0)) else { return };
        self.site.spaces[goal..].iter_mut().for_each(|space| space.is_sealed = true);
        (self.site.spaces[goal].is_goal, self.site.spaces[goal].is_main) = (true, true);
    }

    /// Where the next word of a chain goes.
    fn onward(&self, host: usize, word: &ChainWord, seed: Seed) -> Berth {
        let host = &self.site.spaces[host];
        if !word.is_aside && host.centring(host.far_port()).is_some() {
            return (host.far_port(), host.bearing.right);
        }
        let last = host.own_box()[1].y;
        (
            host.open_side_port(any_hand(seed), if host.is_room() { last / 2 } else { last }),
            host.bearing.ahead,
        )
    }

    /// Adds a chain as far as it fits. `given` is for its first space.
    fn run(
        &mut self,
        chain: &'a [ChainWord],
        mut host: Option<usize>,
        berth: Berth,
        mut given: Option<Cast<'a>>,
        seed: Seed,
    ) {
        for (index, word) in self.brief.words(chain).enumerate() {
            let seed = seed.nth(index);
            let berth = host.filter(|_| index > 0).map_or(berth, |host| self.onward(host, word, seed));
            host = self.put(word, host, (berth, 1), given.take(), seed);
            if host.is_none() {
                return;
            }
        }
    }

    /// One side of a slot.
    fn fill(&mut self, host: usize, place: SlotPlace, chain: &'a [ChainWord], hand: i32, seed: Seed) {
        let Some(word) = self.brief.words(chain).next() else { return };
        let ((kind, size), own) = (self.draw(word, seed.nth(0)), self.site.spaces[host].clone());
        let (last, right) = (own.own_box()[1].y, own.bearing.ahead);
        match place {
            SlotPlace::Mid | SlotPlace::One => {
                self.run(chain, Some(host), (own.open_side_port(hand, last / 2), right), None, seed)
            }
            SlotPlace::Far => {
                self.run(chain, Some(host), (own.side_port(hand, last - size.x / 2), right), None, seed)
            }
            SlotPlace::Row => {
                let widths = row_widths(&kind.width, last + 1, &mut seed.child("row").stream());
                let mut ahead = (last + 2 - widths.iter().map(|width| width + 1).sum::<i32>()) / 2;
                for (index, width) in widths.into_iter().enumerate() {
                    let size = IVec2::new(width, if kind.depth.is_empty() { width } else { size.y });
                    let berth = (own.side_port(hand, ahead + (width - 1) / 2), right);
                    self.run(chain, Some(host), berth, Some((kind, size)), seed.nth(index));
                    ahead += width + 1;
                }
            }
            SlotPlace::Corner => {
                for (ahead, way) in [(0, -own.bearing.ahead), (last, own.bearing.ahead)] {
                    self.tower(host, (kind, size.x | 1), own.side_port(hand, ahead), way, seed);
                }
            }
            SlotPlace::In => self.enclose(host, kind, seed),
        }
    }

    /// A room inside a ring, with doors on two opposite sides or on all four.
    fn enclose(&mut self, ring: usize, kind: &'a RoomKind, seed: Seed) {
        let (outer, width) = (self.site.spaces[ring].bearing, self.site.spaces[ring].own_box()[1].y - 3);
        let inner = self.plan(
            (kind, IVec2::splat(width)),
            Bearing { at: outer.tile(IVec2::Y * 2), ..outer },
            Some(ring),
            seed,
        );
        if !self.site.is_free_for(&inner) {
            return;
        }
        let (middle, skipped) = (inner.bearing.tile(IVec2::Y * (width / 2)), seed.stream().below(3));
        let port = |way: IVec2| WardPort { tile: middle + outer.way(way) * (width / 2), way: outer.way(way) };
        let ways = STEPS.into_iter().enumerate().filter(|(side, _)| side % 2 != skipped);
        let mut ports = Vec::from_iter(
            ways.map(|(_, way)| port(way.into())).filter(|&port| inner.centring(port).is_some()),
        );
        ports.extend(ports.is_empty().then(|| port(IVec2::NEG_Y)));
        let inner = self.site.add(inner);
        ports.into_iter().for_each(|port| {
            _ = self.site.dig([ring, inner], &Cutting::straight(port, 1).reversed(), kind.door)
        });
    }

    /// A tower as near to a corner as it fits and can be joined to something. `way` points past the corner.
    fn tower(
        &mut self,
        host: usize,
        (kind, width): (&'a RoomKind, i32),
        corner: WardPort,
        way: IVec2,
        seed: Seed,
    ) {
        let (half, out) = (width / 2, corner.way);
        let mut places = [(half + 2, half + 2), (0, half + 2), (half + 2, 0)];
        if !self.site.spaces[host].is_room() {
            places.reverse();
        }
        for (across, along) in places {
            let middle = corner.tile + out * across + way * along;
            let new = self.plan(
                (kind, IVec2::splat(width)),
                Bearing { at: middle - way * half, ahead: way, right: out },
                Some(host),
                seed,
            );
            if self.is_full() || !self.site.is_free_for(&new) {
                continue;
            }
            let join = |site: &Precinct, look: IVec2| {
                let port = WardPort { tile: middle + look * half, way: look };
                let length =
                    (1..=TO_A_TOWER).find(|&length| site.claims.owner(port.out(length + 1)).is_some())?;
                let cutting = Cutting::straight(port, length).reversed();
                let (other, _) = site.host_at(cutting.ends[0])?;
                let is_open = !site.spaces[other].is_private() && !new.is_sealed || other == host;
                (is_open && new.centring(port).is_some() && site.can_dig(&cutting))
                    .then_some((other, cutting))
            };
            if [-way, -out].into_iter().any(|look| join(&self.site, look).is_some()) {
                let tower = self.site.add(new.clone());
                for look in [-way, -out] {
                    join(&self.site, look).into_iter().for_each(|(other, cutting)| {
                        _ = self.site.dig([other, tower], &cutting, Threshold::Plain)
                    });
                }
                return;
            }
        }
    }
}

/// Widths that fill a wall of `length` tiles as well as they can, with a tile between each two.
fn row_widths(choices: &[i32], length: i32, random: &mut Stream) -> Vec<i32> {
    let (mut widths, mut left) = (Vec::new(), length + 1);
    while let Some(&least) = choices.iter().filter(|&&width| width < left).min() {
        let fitting = choices.iter().copied().filter(|&width| width < left);
        let even = Vec::from_iter(fitting.filter(|width| width + 1 == left || left - width - 1 > least));
        widths.push(pick(&even, random).unwrap_or(least));
        left -= widths[widths.len() - 1] + 1;
    }
    widths
}
