//! A stair is a straight flight through rock that both levels leave free, with a landing at each
//! end and a tunnel from each landing to its level.

use std::cell::RefCell;

use glam::{DVec2, IVec2};

use super::adit::NARROWEST;
use super::site::Site;
use super::spots::{self, StairSpot};
use super::tunnel::{Length, Prospect, Tunnel, WAYS};
use crate::base::geom::{Bounds, Point, metres};
use crate::base::seed::{Seed, Stream};
use crate::stages::sketch::{Cup, Dice, GOING, Ground, Label, Patch, RISE, SpaceKind, Uid};

/// How many stairs that work are compared, where their spots are drawn by number.
const CHOICES: usize = 6;
/// How much a stair as far as can be from the others is worth, in tiles of tunnel.
const REMOTENESS: f64 = 24.0;

/// A first stair nearer than this share of its level's diagonal to where one arrives is a last resort.
const TOO_NEAR: f64 = 0.4;

struct Stair {
    /// The upper landing, and the way down from it.
    top: IVec2,
    way: IVec2,
    tunnels: [Tunnel; 2],
}

/// The upper part of a [`Stair`], whose flight lies in the rock of both levels.
struct StairHead {
    top: IVec2,
    way: IVec2,
    tunnel: Tunnel,
}

struct StairSearch<'a> {
    sites: [&'a Site; 2],
    prospects: RefCell<[Prospect<'a>; 2]>,
    /// The length of a flight in tiles.
    tiles: i32,
    dice: Dice,
    /// Of the tiles.
    seed: Seed,
    /// Whether it may arrive in a closed room.
    is_last_resort: bool,
}

/// Carves one stair, far from `shunned`, and gives the place of its foot.
pub(super) fn carve(
    upper: &mut Site,
    lower: &mut Site,
    shunned: &[DVec2],
    (dice, seed, cup): (Dice, Seed, &mut Cup),
) -> Option<DVec2> {
    let uid = Uid::nth("stair", shunned.len() - 1);
    let random = cup.pass(uid.word());
    let drop = upper.sketch.elevation - lower.sketch.elevation;
    let steps = (drop + RISE - 1) / RISE;
    let tiles = ((steps - 1) * GOING + upper.cell - 1) / upper.cell;
    let mut search = |sites: [&Site; 2], is_last_resort| {
        let prospects = sites.map(Prospect::new).into();
        StairSearch { sites, prospects, tiles, dice, seed, is_last_resort }.best(shunned, random)
    };
    let mut found = search([upper, lower], false);
    // The first stair joins the levels, even if one of them has no wall as wide as a door.
    if found.is_none() && shunned.len() == 1 {
        [&mut *upper, &mut *lower].into_iter().for_each(|site| site.flatten_walls(NARROWEST));
        found = search([upper, lower], false).or_else(|| search([upper, lower], true));
    }
    // Or none that a tunnel meets squarely, as in a room that is a diamond.
    if found.is_none() && shunned.len() == 1 {
        (upper.takes_slants, lower.takes_slants) = (true, true);
        found = search([upper, lower], true);
    }
    let stair = found?;

    let [top, foot] = [stair.top, stair.top + stair.way * (tiles + 1)].map(|tile| upper.span(tile, tile));
    let (space, theme) = (upper.sketch.spaces.len(), stair.tunnels[0].label(upper).theme.clone());
    upper.sketch.spaces.push(Label { theme, ..Label::born(SpaceKind::Stair, uid) });
    let side = WAYS.iter().position(|&way| way == stair.way)?;
    let section = |tread: i32| {
        let along = stair.way * (tiles * upper.cell * tread / (steps - 1));
        [side, (side + 1) % 4].map(|corner| top.outline()[corner] + Point::new(along.x, along.y))
    };
    let tread = |tread: i32| {
        let ([a, b], [c, d]) = (section(tread), section(tread + 1));
        Patch { height: -(drop * (tread + 1) / steps), ..Patch::dry(space, Ground::Tread, vec![b, a, c, d]) }
    };
    (0..steps - 1).map(tread).collect::<Vec<_>>().into_iter().for_each(|patch| upper.add(patch));
    lower.reserve(upper.span(stair.top + stair.way, stair.top + stair.way * tiles));
    stair.tunnels[0].carve(upper, uid.with(0));
    stair.tunnels[1].carve(lower, uid.with(1));
    Some(foot.min.metres())
}

impl StairSearch<'_> {
    fn best(&self, shunned: &[DVec2], random: &mut Stream) -> Option<Stair> {
        let upper = self.sites[0];
        let Bounds { min, max } = upper.drawn;
        let width = min.metres().distance(max.metres());
        let remoteness = |tile: IVec2| {
            let at = tile.as_dvec2() * metres(upper.cell);
            shunned.iter().map(|other| other.distance(at) / width).fold(1.0, f64::min)
        };
        // Lower is better. A tile of tunnel costs 1.
        let place_cost = |tile: IVec2, label: &Label| {
            let off_trunk = shunned.len() == 1 && label.tags.contains(&"branch");
            f64::from(u8::from(off_trunk)) * 20.0 - remoteness(tile) * REMOTENESS
        };
        let cost = |stair: &Stair| {
            let tunnels = stair.tunnels.iter().zip(self.sites);
            let digging = tunnels.map(|(tunnel, site)| {
                tunnel.tiles.len() + if tunnel.label(site).kind == SpaceKind::Room { 0 } else { 4 }
            });
            digging.sum::<usize>() as f64 + place_cost(stair.top, stair.tunnels[0].label(upper))
        };
        let spot_cost = |StairSpot { tile, space, .. }| {
            let label = &upper.sketch.spaces[space];
            let digging = self.sites[1].tiles_from(tile) + if label.kind == SpaceKind::Room { 0 } else { 4 };
            place_cost(tile, label) + f64::from(digging)
        };
        // By uid, the first that works is taken, since the cheapest of several changes with every tunnel.
        let (drawn, ranked, choices) = match self.dice {
            Dice::ByNumber => (spots::drawn(upper, random, spot_cost), None, CHOICES),
            Dice::ByUid => (Vec::new(), Some(spots::ranked(upper, shunned, self.seed)), 1),
        };
        let heads_at = |spot: StairSpot| {
            let is_there = |head: &StairHead| {
                self.dice == Dice::ByNumber
                    || upper.sketch.patches[head.tunnel.breach.wall.patch].space == spot.space
            };
            let ways = (0..4).map(|turn| WAYS[(spot.way + turn) % 4]);
            Vec::from_iter(ways.filter_map(|way| self.head(spot.tile, way, Length::Short)).filter(is_there))
        };
        // The heads at each spot are found once, for both lengths of the tunnel below.
        let (mut unseen, mut seen) =
            (drawn.into_iter().chain(ranked.into_iter().flatten()).map(heads_at), Vec::new());
        let mut inside = |length| {
            let stair_at = |spot: usize| {
                seen.extend((spot == seen.len()).then(|| unseen.next()).flatten());
                Some(seen.get(spot)?.iter().find_map(|head| self.under(head, length)))
            };
            (0..).map_while(stair_at).flatten().take(choices).min_by(|a, b| cost(a).total_cmp(&cost(b)))
        };
        let easiest = inside(Length::Short);
        // The way down should take some finding, even if its tunnels have to be longer.
        let is_too_near = |stair: &Stair| shunned.len() == 1 && remoteness(stair.top) < TOO_NEAR;
        let longer = easiest.as_ref().is_none_or(is_too_near).then(|| inside(Length::Any)).flatten();
        let best = easiest.into_iter().chain(longer).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        if best.as_ref().is_some_and(|best| !is_too_near(best)) {
            return best;
        }
        // Earlier stairs may have taken all the room around what was drawn, but not around themselves.
        let boxes = [self.sites.map(|site| site.drawn), self.sites.map(|site| site.sketch.bounds())];
        let mut outside =
            |length| boxes.into_iter().find_map(|boxes| self.outside(boxes, length, remoteness, random));
        let best = best.into_iter().chain(outside(Length::Any)).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        // Further stairs may be left out, but the first joins the levels and is worth a way round.
        best.or_else(|| (shunned.len() == 1).then(|| outside(Length::HeadOn)).flatten())
    }

    /// Where the levels leave no rock inside, a flight runs along the edge of their `boxes`, as near as it can.
    fn outside(
        &self,
        boxes: [Bounds; 2],
        length: Length,
        remoteness: impl Fn(IVec2) -> f64,
        random: &mut Stream,
    ) -> Option<Stair> {
        let both = Bounds::of(boxes.into_iter().flat_map(Bounds::outline));
        let [min, max] =
            [both.min, both.max + Point::new(-1, -1)].map(|corner| self.sites[0].tile_at(corner.metres()));
        let cost = |top: IVec2| {
            f64::from(self.sites[0].tiles_from(top) + self.sites[1].tiles_from(top))
                - remoteness(top) * REMOTENESS
        };
        (2..self.tiles + 5).find_map(|out| {
            let place = |_| {
                let (side, along) =
                    (random.below(4), IVec2::new(random.between(min.x, max.x), random.between(min.y, max.y)));
                let top = [
                    along.with_y(min.y - out),
                    along.with_x(max.x + out),
                    along.with_y(max.y + out),
                    along.with_x(min.x - out),
                ][side];
                let way = WAYS[(side + 1) % 4];
                (top, if (min + max - top * 2).dot(way) < 0 { -way } else { way })
            };
            let mut places: Vec<(IVec2, IVec2)> = (0..12).map(place).collect();
            places.sort_by(|a, b| cost(a.0).total_cmp(&cost(b.0)));
            places.into_iter().find_map(|(top, way)| self.under(&self.head(top, way, length)?, length))
        })
    }

    fn head(&self, top: IVec2, way: IVec2, length: Length) -> Option<StairHead> {
        let [upper, lower] = self.sites;
        let (first, last) = (top + way, top + way * self.tiles);
        let is_in_rock = upper.is_solid(&upper.span(top, last).outline())
            && lower.is_solid(&lower.span(first, last + way).outline());
        let find = || self.prospects.borrow_mut()[0].tunnel(top, upper.span(first, last), length);
        Some(StairHead { top, way, tunnel: is_in_rock.then(find)?? })
    }

    /// The whole stair, if a tunnel leads from its foot.
    fn under(&self, &StairHead { top, way, ref tunnel }: &StairHead, length: Length) -> Option<Stair> {
        let (lower, last) = (self.sites[1], top + way * self.tiles);
        let below = self.prospects.borrow_mut()[1].tunnel(last + way, lower.span(top + way, last), length)?;
        let may_arrive = self.is_last_resort || !below.label(lower).is_closed;
        may_arrive.then(|| Stair { top, way, tunnels: [tunnel.clone(), below] })
    }
}
