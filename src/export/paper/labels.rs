//! Room numbers, and the names that the layout gave.

use std::sync::LazyLock;

use glam::{DVec2, IVec2};

use super::lettering::{self, Anchor, TextLine};
use super::pen::Pen;
use super::sheet::MapSheet;
use super::sign::PaperSign;
use super::{PaperStyle, TILE, signs};
use crate::base::geom::{self, Bounds, Buckets, Point};
use crate::stages::plan::Space;
use crate::stages::sketch::Ground;

/// The sizes that a name is tried at in its room.
const NAME_SIZES: [f64; 3] = [12.0, 10.5, 9.0];
/// The widths that a name is tried at, in font sizes.
const NAME_WIDTHS: [f64; 4] = [14.0, 9.0, 6.5, 4.0];
/// The lengths that a name is cut to, in characters, until there is room for it.
const NAME_LENGTHS: [usize; 7] = [60, 45, 32, 22, 14, 9, 5];
/// The space over and under the letters of a line, in font sizes.
const LEADING: [f64; 2] = [0.18, 0.22];
/// From the letters to the middle of a wall, which the white around them must not reach.
const PADDING: DVec2 = DVec2::new(4.0, 2.0);
/// From a room to a name beside it.
const ASIDE: f64 = 0.7 * TILE;

/// The ways to move a label from the middle of its room by half tiles, the shortest first.
static NUDGES: LazyLock<Vec<DVec2>> = LazyLock::new(|| {
    let mut nudges: Vec<IVec2> = (-5..=5).flat_map(|y| (-5..=5).map(move |x| IVec2::new(x, y))).collect();
    nudges.sort_by_key(|nudge| nudge.length_squared());
    nudges.iter().map(|nudge| nudge.as_dvec2() * TILE / 2.0).collect()
});

/// Centred lines, one under the other, each with its font size.
struct TextBlock<'a>(Vec<(&'a TextLine, f64)>);

impl<'a> TextBlock<'a> {
    fn new(number: Option<(&'a TextLine, f64)>, name: &'a [TextLine], size: f64) -> Self {
        Self(number.into_iter().chain(name.iter().map(|line| (line, size))).collect())
    }

    /// How much each line takes over and under its baseline.
    fn heights(&self) -> impl Iterator<Item = [f64; 2]> {
        self.0.iter().map(|(line, size)| [0, 1].map(|side| (line.reach()[side] + LEADING[side]) * size))
    }

    /// Half its size, with a little room around it.
    fn half(&self) -> DVec2 {
        let width = self.0.iter().map(|(line, size)| line.width() * size).fold(0.0, f64::max);
        DVec2::new(width, self.heights().flatten().sum()) / 2.0 + PADDING
    }

    /// Each line with its size and the middle of its baseline.
    fn lines(&self, middle: DVec2) -> impl Iterator<Item = (&TextLine, f64, DVec2)> {
        let top = middle.y - self.half().y + PADDING.y;
        self.0.iter().zip(self.heights()).scan(top, move |bottom, (&(line, size), [over, under])| {
            *bottom += over + under;
            Some((line, size, DVec2::new(middle.x, *bottom - under).round()))
        })
    }
}

/// A space that is to be labelled, as it lies on the sheet.
struct Labelled {
    space: usize,
    bounds: Bounds,
    middle: DVec2,
    /// Where it has most free floor.
    roomy: DVec2,
    signs: Vec<PaperSign>,
}

impl Labelled {
    fn new(sheet: &MapSheet, space: usize) -> Self {
        let plan = sheet.plan;
        let outline: Vec<Point> = plan.spaces[space].rings[0].iter().map(|&edge| plan.points[edge]).collect();
        let [middle, roomy] = [geom::centroid(&outline), sheet.dungeon.contents.spaces[space].centre.at]
            .map(|spot| sheet.place(spot));
        let signs = signs::in_space(sheet, space).into_iter().chain(signs::on_flights(sheet)).collect();
        Self { space, bounds: Bounds::of(outline), middle, roomy, signs }
    }

    /// The places where a block of twice this size covers no sign, the best first.
    fn spots(&self, half: DVec2) -> impl Iterator<Item = DVec2> {
        let is_clear = move |at: &DVec2| {
            self.signs.iter().all(|sign| (sign.frame.middle - *at).abs().cmpge(half + sign.half_size()).any())
        };
        NUDGES.iter().map(|&nudge| self.middle + nudge).chain([self.roomy]).filter(is_clear)
    }
}

struct Labels<'a> {
    sheet: &'a MapSheet<'a>,
    style: PaperStyle,
    /// White under the letters, which keeps the grid and the hatching out of them.
    blanks: Pen,
    texts: String,
    /// Where names were written on the rock.
    taken: Buckets,
}

/// As much of a space's own name as is ever written.
pub(super) fn name(space: &Space) -> String {
    let own = space.label.hand().name.as_deref().or(space.label.name.as_deref());
    lettering::shortened(own.unwrap_or_default().trim(), NAME_LENGTHS[0])
}

pub(super) fn draw(sheet: &MapSheet, style: PaperStyle) -> String {
    let mut labels =
        Labels { sheet, style, blanks: Pen::default(), texts: String::new(), taken: Buckets::default() };
    for index in sheet.level.spaces.clone() {
        let (space, name) = (&sheet.plan.spaces[index], name(&sheet.plan.spaces[index]));
        let size = style.number_size.filter(|_| space.is_room());
        let number = size.map(|_| TextLine::new(&space.number.to_string(), true));
        if number.is_some() || !name.is_empty() {
            labels.label(&Labelled::new(sheet, index), number.as_ref().zip(size), &name);
        }
    }
    let blanks =
        labels.blanks.path("fill=\"#fff\" stroke=\"#fff\" stroke-width=\"4\" stroke-linejoin=\"round\"");
    blanks + &labels.texts
}

impl Labels<'_> {
    /// Writes the name in the room if it fits, or else on the rock beside it, or else less of it.
    fn label(&mut self, room: &Labelled, number: Option<(&TextLine, f64)>, name: &str) {
        let mut names = NAME_LENGTHS.map(|most| lettering::shortened(name, most)).to_vec();
        names.dedup();
        for name in names.iter().filter(|name| !name.is_empty()) {
            let wraps = NAME_WIDTHS.map(|widest| lettering::wrapped(name, widest));
            let mut blocks = NAME_SIZES
                .iter()
                .flat_map(|&size| wraps.iter().map(move |lines| TextBlock::new(number, lines, size)));
            if let Some((at, block)) = blocks.find_map(|block| Some((self.spot_in(room, &block)?, block))) {
                return self.write(at, &block, true);
            }
            let mut asides =
                [1, 0, 2].into_iter().map(|wrap| TextBlock::new(None, &wraps[wrap], NAME_SIZES[1]));
            if let Some((at, aside)) =
                asides.find_map(|aside| Some((self.spot_beside(room.bounds, &aside)?, aside)))
            {
                self.taken.push(self.bounds(at, aside.half()));
                self.write(at, &aside, true);
                break;
            }
        }
        let alone = TextBlock::new(number, &[], 0.0);
        match self.spot_in(room, &alone) {
            Some(at) => self.write(at, &alone, true),
            None => self.write(room.spots(alone.half()).next().unwrap_or(room.roomy), &alone, false),
        }
    }

    /// Only a block that `is_clear` of the walls gets white under it.
    fn write(&mut self, middle: DVec2, block: &TextBlock, is_clear: bool) {
        for (line, size, at) in block.lines(middle) {
            if is_clear {
                let (half, [over, under]) = (line.width() / 2.0, line.reach());
                let corners = [(-half, -over), (half, -over), (half, under), (-half, under)];
                self.blanks.ring(corners.map(|corner| (at + DVec2::from(corner) * size).round()));
            }
            self.texts += &line.svg(Anchor::Middle(at), size, "", self.style);
        }
    }

    fn bounds(&self, middle: DVec2, half: DVec2) -> Bounds {
        Bounds::of([middle - half, middle + half].map(|corner| Point::near(self.sheet.world(corner))))
    }

    fn spot_in(&self, room: &Labelled, block: &TextBlock) -> Option<DVec2> {
        let (half, [min, max]) =
            (block.half(), [room.bounds.min, room.bounds.max].map(|at| self.sheet.point(at)));
        let may_fit = (half * 2.0).cmple(max - min).all();
        may_fit.then(|| room.spots(half).find(|&at| self.is_on_floor(room.space, at, half)))?
    }

    /// Whether a box lies on a space's open floor, with no rim of that floor running through it.
    fn is_on_floor(&self, space: usize, middle: DVec2, half: DVec2) -> bool {
        let (plan, bounds) = (self.sheet.plan, self.bounds(middle, half));
        let is_open = |sector: usize| {
            (plan.sectors[sector].space, plan.sectors[sector].ground) == (space, Ground::Floor)
        };
        let mut edges = (plan.sectors_near(bounds).filter(|&sector| is_open(sector)))
            .flat_map(|sector| plan.sectors[sector].edges.clone());
        let runs_through = |edge: usize| {
            !plan.across(edge).is_some_and(is_open) && geom::overlap(&plan.ends(edge), &bounds.outline())
        };
        plan.sectors_at(Point::near(self.sheet.world(middle))).any(is_open) && !edges.any(runs_through)
    }

    /// A place next to a room, on the sheet, with no floor and no other name.
    fn spot_beside(&self, room: Bounds, block: &TextBlock) -> Option<DVec2> {
        let (sheet, half) = (self.sheet, block.half());
        let [min, max] = [room.min, room.max].map(|corner| sheet.point(corner));
        let sides = [(0.0, 1.0), (0.0, -1.0), (1.0, 0.0), (-1.0, 0.0)].map(|way| (way, ASIDE));
        let corners = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(|way| (way, 4.0));
        let is_free = |&at: &DVec2| {
            let bounds = self.bounds(at, half + 1.0);
            let is_floor =
                |sector| sheet.shows(sector) && geom::overlap(sheet.plan.outline(sector), &bounds.outline());
            (at - half).cmpge(sheet.corner).all()
                && (at + half).cmple(sheet.corner + sheet.size).all()
                && self.taken.meeting(bounds).next().is_none()
                && !sheet.plan.sectors_near(bounds).any(is_floor)
        };
        let spot = |(way, gap)| min.midpoint(max) + DVec2::from(way) * ((max - min) / 2.0 + half + gap);
        sides.into_iter().chain(corners).map(spot).find(is_free)
    }
}
