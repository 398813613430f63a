//! Lays the core, and hangs further wards on it until the map has its rooms. Each hangs on floor that is
//! reached already, so the map is connected at every step.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};

use super::chain::ChainWord;
use super::claims::{DOORWAY, TileBox};
use super::kinds::{Contour, Threshold};
use super::plans::Blueprint;
use super::precinct::Precinct;
use super::space::{Bearing, WardPort};
use super::ward::{Brief, FORECOURT, LONGEST_GAP};
use crate::base::seed::Seed;
use crate::stages::layout::shapes::{NamedShape, PieceRole, SetPiece};

/// The core runs north from the origin.
const CORE: Bearing = Bearing { at: IVec2::ZERO, ahead: IVec2::NEG_Y, right: IVec2::NEG_X };
/// How far south of the entrance anything is built, in tiles.
const FRONT: i32 = 3;
/// How many ports are compared for a ward, and how many are tried for one that fits.
const COMPARED: usize = 24;
const TRIED: usize = 96;
/// A port is given up after this many wards that did not fit.
const MISSES: u8 = 8;
/// How many lengths of passage are tried.
const LENGTHS: i32 = 7;
/// A great ward comes when the map has this many rooms and as many are left, and then after each so many more.
const GREAT: [usize; 2] = [40, 70];

/// A port, by about its distance from the core's middle, and with its misses.
type FreePort = Reverse<(u32, [i32; 2], [i32; 2], u8)>;

#[derive(Clone, Copy, PartialEq)]
enum Fixing {
    /// Through a shared wall.
    Annex,
    Ward,
    /// It is never mirrored, and takes any port and any passage that it needs.
    Drawn,
}

#[derive(Clone, Copy)]
enum Card<'a> {
    Wing(&'a [ChainWord]),
    Single(&'a [ChainWord]),
    Shape(&'a NamedShape),
}

pub(super) struct Complex<'a> {
    pub site: Precinct<'a>,
    /// The axes of each ward.
    pub wards: Vec<Bearing>,
    pub entrance: usize,
    /// Of the core.
    pub middle: DVec2,
    /// The last row to the south that may be dug.
    pub front: i32,
    /// The name of a set piece that is due and has found no place.
    pub homeless: Option<&'a str>,
    brief: Brief<'a>,
    spread: f64,
    frontier: BinaryHeap<FreePort>,
    seed: Seed,
}

/// How many rooms a set piece brings: itself, and an annex for each further exit that must be used.
pub(super) fn rooms_of(piece: &SetPiece) -> usize {
    piece.entry.shape.exits.iter().filter(|exit| exit.is_needed).count().max(1)
}

/// The most rooms on the axis of any core.
pub(super) fn least_rooms(plan: &Blueprint, brief: Brief) -> usize {
    let may_be_room = |word: &&ChainWord| {
        word.kinds
            .iter()
            .any(|&kind| brief.kinds[kind].shape != Contour::Ring && brief.kinds[kind].width != [1])
    };
    plan.cores
        .iter()
        .map(|core| core.iter().filter(|word| word.least <= brief.rooms).filter(may_be_room).count())
        .max()
        .unwrap_or(0)
}

impl<'a> Complex<'a> {
    /// `shapes` are the user's that have no count.
    pub fn grow(
        plan: &'a Blueprint,
        brief: Brief<'a>,
        spread: f64,
        (mut pieces, shapes): (Vec<SetPiece<'a>>, Vec<&'a NamedShape>),
        seed: Seed,
    ) -> Self {
        let mut spare = (brief.rooms as usize).saturating_sub(least_rooms(plan, brief));
        pieces.retain(|piece| {
            let is_kept = piece.is_due || rooms_of(piece) <= spare;
            spare = spare.saturating_sub(if is_kept {
                rooms_of(piece) - usize::from(piece.entry.role == Some(PieceRole::Exit))
            } else {
                0
            });
            is_kept
        });
        let site = Precinct::new(20 + 4 * brief.rooms.isqrt() as i32);
        let mut complex = Self {
            site,
            wards: vec![CORE],
            entrance: 0,
            middle: DVec2::ZERO,
            front: FRONT,
            homeless: None,
            brief,
            spread,
            frontier: BinaryHeap::new(),
            seed,
        };
        let [entrance, exit] = [PieceRole::Entrance, PieceRole::Exit]
            .map(|role| pieces.extract_if(.., |piece| piece.entry.role == Some(role)).next());
        let budget =
            (brief.rooms as usize).saturating_sub(pieces.iter().chain(&entrance).map(rooms_of).sum());
        complex.found(
            &plan.cores[seed.child("core").stream().below(plan.cores.len())],
            budget,
            [entrance, exit],
        );
        complex.add_wards(plan, &shapes, &mut pieces);
        for piece in pieces {
            if !complex.add_piece(&piece) {
                complex.miss(&piece);
            }
        }
        for seed in (0..).map(|index| seed.child("annex").nth(index)) {
            let left = (brief.rooms as usize).saturating_sub(complex.site.rooms);
            if left == 0 || complex.frontier.is_empty() {
                break;
            }
            complex.place(&brief.ward(brief.annexes, 1, seed), Fixing::Annex, left >= 2, seed);
        }
        complex
    }

    fn miss(&mut self, piece: &SetPiece<'a>) {
        self.homeless = self.homeless.or(piece.is_due.then_some(&piece.entry.name));
    }

    fn drawn(&self, piece: &SetPiece<'a>, facing: IVec2) -> Option<Precinct<'a>> {
        self.brief.drawn(piece.entry, Some(piece.uid), facing, self.seed.keyed(piece.uid.word()))
    }

    /// Lays the core, with the set pieces that are its entrance and its exit.
    fn found(&mut self, chain: &'a [ChainWord], budget: usize, [entrance, exit]: [Option<SetPiece<'a>>; 2]) {
        let goal = exit.and_then(|piece| self.drawn(&piece, IVec2::Y));
        let core = self.brief.core(chain, budget, goal.as_ref(), self.seed.child("axis"));
        self.site.stamp(&core, CORE, 0, 0);
        if let Some(piece) =
            exit.filter(|_| core.spaces.iter().any(|space| space.is_goal && space.kind().is_some()))
        {
            self.miss(&piece);
        }
        let [min, max] = self.site.claims.taken;
        self.middle = (min + max).as_dvec2() / 2.0;
        let (port, right) = (WardPort { tile: CORE.at, way: -CORE.ahead }, -CORE.right);
        let before = entrance.and_then(|piece| {
            let ward = self.drawn(&piece, IVec2::NEG_Y)?;
            let gap = self.site.gap_for((&ward, &ward.boxes()), port, right, 1..=LONGEST_GAP, i32::MAX)?;
            self.site.attach(&ward, (port, right, gap), Threshold::Plain, (0, 0))
        });
        match before {
            Some(room) => {
                let own = &mut self.site.spaces[room];
                (self.entrance, self.front, own.is_main) =
                    (room, own.bearing.tiles(own.own_box())[1].y, true);
            }
            None => self.site.claims.take(CORE.tiles(FORECOURT), DOORWAY),
        }
        entrance.iter().filter(|_| before.is_none()).for_each(|piece| self.miss(piece));
        self.offer_ports(0);
    }

    /// Adds those of the spaces from `first` on to the frontier.
    fn offer_ports(&mut self, first: usize) {
        for space in self.site.spaces[first..].iter().filter(|space| space.is_host()) {
            space.ports(|port, is_centred| {
                if (is_centred || space.contour() == Some(Contour::Ring))
                    && self.site.claims.is_free(port.out(2))
                {
                    let roll = self.seed.at(port.tile.x, port.tile.y).at(port.way.x, port.way.y).unit();
                    let far = port.tile.as_dvec2().distance(self.middle) * (0.8 + 0.4 * roll);
                    self.frontier.push(Reverse(((far * 256.0) as u32, port.tile.into(), port.way.into(), 0)));
                }
            });
        }
    }

    fn add_piece(&mut self, piece: &SetPiece<'a>) -> bool {
        let seed = self.seed.keyed(piece.uid.word());
        self.drawn(piece, IVec2::Y).is_some_and(|ward| self.place(&ward, Fixing::Drawn, false, seed))
    }

    /// Deals wards until only the last sixteenth of the rooms is left. Set pieces come in between, and
    /// those that find no place yet stay in `pieces`.
    fn add_wards(&mut self, plan: &'a Blueprint, shapes: &[&'a NamedShape], pieces: &mut Vec<SetPiece<'a>>) {
        let (total, brief) = (self.brief.rooms as usize, self.brief);
        let wings = plan.wings.iter().map(|chain| Card::Wing(chain));
        let singles = plan.singles.iter().map(|chain| Card::Single(chain));
        let cards = Vec::from_iter(wings.chain(singles).chain(shapes.iter().map(|entry| Card::Shape(entry))));
        let (mut deck, mut misses, mut greats) = (Vec::new(), 0, 0);
        let (first_great, all_pieces) =
            (self.seed.child("great").stream().below(plan.great.len()), pieces.len());
        for seed in (0..).map({
            let seed = self.seed.child("ward");
            move |index| seed.nth(index)
        }) {
            while let Some(piece) = pieces.first()
                && (all_pieces - pieces.len()) * total <= all_pieces * self.site.rooms
                && self.add_piece(piece)
            {
                pieces.remove(0);
            }
            let left = total.saturating_sub(self.site.rooms + pieces.iter().map(rooms_of).sum::<usize>());
            if left <= (total / 16).max(1) || misses >= 2 * cards.len() {
                return;
            }
            if deck.is_empty() {
                let mut random = seed.child("deck").stream();
                deck.clone_from(&cards);
                random.shuffle(&mut deck);
                deck.extend(
                    plan.wings
                        .get(random.below(plan.wings.len()))
                        .filter(|_| total >= 30)
                        .map(|chain| Card::Wing(chain)),
                );
            }
            let is_great =
                !plan.great.is_empty() && left >= GREAT[0] && self.site.rooms >= GREAT[0] + greats * GREAT[1];
            let card = if is_great {
                Some(Card::Wing(&plan.great[(first_great + greats) % plan.great.len()]))
            } else {
                deck.pop()
            };
            greats += usize::from(is_great);
            // One room more than is left shows that it is too large. Cut to fit, a cell block would have no cells.
            let (ward, fixing) = match card {
                Some(Card::Wing(chain) | Card::Single(chain)) => {
                    (Some(brief.ward(chain, left + 1, seed)), Fixing::Ward)
                }
                Some(Card::Shape(entry)) => (brief.drawn(entry, None, IVec2::Y, seed), Fixing::Drawn),
                None => return,
            };
            let is_placed = ward.filter(|ward| (1..=left).contains(&ward.rooms)).is_some_and(|ward| {
                self.place(&ward, fixing, matches!(card, Some(Card::Wing(_))) && left >= 2 * ward.rooms, seed)
            });
            misses = if is_placed { 0 } else { misses + 1 };
        }
    }

    /// How many tiles of a ward have floor just behind their wall.
    fn snugness(&self, boxes: &[TileBox], bearing: Bearing) -> usize {
        let sides = boxes.iter().map(|&tiles| bearing.tiles(tiles)).flat_map(|[min, max]| {
            let rows = [min.y - 2, max.y + 2].map(|y| [min.with_y(y), max.with_y(y)]);
            rows.into_iter().chain([min.x - 2, max.x + 2].map(|x| [min.with_x(x), max.with_x(x)]))
        });
        sides.map(|side| self.site.claims.count_floor(side)).sum()
    }

    /// At the snuggest of the nearest ports, and then perhaps its mirror image.
    fn place(&mut self, ward: &Precinct<'a>, fixing: Fixing, has_twin: bool, seed: Seed) -> bool {
        let (mut random, boxes) = (seed.child("place").stream(), ward.boxes());
        let least = if seed.child("spread").unit() < self.spread {
            3 + 2 * random.between(0, 1)
        } else {
            random.between(1, 1)
        };
        let (gaps, patience) = match fixing {
            Fixing::Annex => (1..2, TRIED),
            Fixing::Ward => (least..least + LENGTHS, TRIED),
            Fixing::Drawn => (1..LONGEST_GAP, TRIED * 16),
        };
        let (mut tried, mut best) = (Vec::new(), None);
        while tried.len() < if best.is_some() { COMPARED } else { patience }
            && let Some(Reverse((far, tile, way, misses))) = self.frontier.pop()
        {
            let port = WardPort { tile: tile.into(), way: way.into() };
            if !self.site.claims.is_free(port.out(2)) {
                continue;
            }
            let right = port.way.perp() * if fixing != Fixing::Drawn && random.chance(0.5) { 1 } else { -1 };
            let gap = self.site.gap_for((ward, &boxes), port, right, gaps.clone(), self.front);
            tried.push(Reverse((
                far,
                tile,
                way,
                misses + u8::from(gap.is_none() && fixing != Fixing::Drawn),
            )));
            let Some(gap) = gap else { continue };
            let snug =
                self.snugness(&boxes, Bearing { at: port.out(gap + 1), ahead: port.way, right }) as f64;
            let score = snug - f64::from(3 * gap) - port.tile.as_dvec2().distance(self.middle) / 2.0
                + random.real(0.0, 6.0);
            if best.is_none_or(|(known, _)| score > known) {
                best = Some((score, (port, right, gap)));
            }
        }
        self.frontier.extend(tried.into_iter().filter(|Reverse((.., misses))| *misses < MISSES));
        let Some((_, (port, right, gap))) = best else { return false };
        let Some(axis) = self.site.host_at(port).map(|(host, _)| self.wards[self.site.spaces[host].ward])
        else {
            return false;
        };
        self.attach(ward, (port, right, gap), 0);
        if has_twin && seed.child("twin").unit() < self.brief.symmetry {
            let (twin, right) = (axis.mirror(port), axis.mirror(WardPort { way: right, ..port }).way);
            let is_open = self.site.host_at(twin).is_some_and(|(host, _)| self.site.spaces[host].is_host());
            if is_open && self.site.gap_for((ward, &boxes), twin, right, gap..gap + 1, self.front).is_some() {
                self.attach(ward, (twin, right, gap), 1);
            }
        }
        true
    }

    fn attach(&mut self, ward: &Precinct<'a>, (port, right, gap): (WardPort, IVec2, i32), salt: u64) {
        let first = &ward.spaces[0];
        let threshold = if first.is_sealed {
            Threshold::Secret
        } else {
            first.kind().map_or(Threshold::Plain, |kind| kind.door)
        };
        if let Some(first) = self.site.attach(ward, (port, right, gap), threshold, (self.wards.len(), salt)) {
            self.wards.push(Bearing { at: port.out(gap + 1), ahead: port.way, right });
            self.offer_ports(first);
        }
    }
}
