//! Room numbers, and the names that the layout gave.

use std::sync::LazyLock;

use glam::{DVec2, IVec2};

use super::lettering::{self, text};
use super::pen::Pen;
use super::sheet::Sheet;
use super::{Style, TILE, signs};
use crate::geom::{self, Bounds, Buckets, Point};
use crate::sketch::Ground;

/// The sizes that a name is tried at in its room.
const NAME_SIZES: [f64; 3] = [12.0, 10.5, 9.0];
/// The widths that a name is tried at, in font sizes.
const NAME_WIDTHS: [f64; 4] = [14.0, 9.0, 6.5, 0.0];
const LONGEST_NAME: usize = 60;
/// The height of a line, in font sizes.
const LEADING: f64 = 1.15;
/// From a room to a name beside it.
const ASIDE: f64 = 0.7 * TILE;

/// The ways to move a label from the middle of its room by half tiles, the shortest first.
static NUDGES: LazyLock<Vec<DVec2>> = LazyLock::new(|| {
    let mut nudges: Vec<IVec2> = (-5..=5).flat_map(|y| (-5..=5).map(move |x| IVec2::new(x, y))).collect();
    nudges.sort_by_key(|nudge| nudge.length_squared());
    nudges.iter().map(|nudge| nudge.as_dvec2() * TILE / 2.0).collect()
});

struct Line {
    words: String,
    size: f64,
    bold: bool,
}

/// Centred lines, one under the other.
struct Block(Vec<Line>);

impl Block {
    fn new(number: Option<(usize, f64)>, name: &str, size: f64, widest: f64) -> Self {
        let number = number.map(|(number, size)| Line { words: number.to_string(), size, bold: true });
        let name =
            lettering::wrapped(name, widest).into_iter().map(|words| Line { words, size, bold: false });
        Self(number.into_iter().chain(name).collect())
    }

    /// Half its size, with a little room around it.
    fn half(&self) -> DVec2 {
        let width = self.0.iter().map(|line| lettering::width(&line.words) * line.size).fold(0.0, f64::max);
        DVec2::new(width, self.0.iter().map(|line| line.size * LEADING).sum()) / 2.0 + DVec2::new(3.0, 2.0)
    }

    /// Each line with the middle of its baseline.
    fn lines(&self, middle: DVec2) -> impl Iterator<Item = (&Line, DVec2)> {
        let top = middle.y - self.0.iter().map(|line| line.size * LEADING).sum::<f64>() / 2.0;
        self.0.iter().scan(top, move |bottom, line| {
            *bottom += line.size * LEADING;
            Some((line, DVec2::new(middle.x, *bottom - 0.22 * line.size).round()))
        })
    }
}

struct Labels<'a> {
    sheet: &'a Sheet<'a>,
    /// White under the letters, which keeps the grid and the hatching out of them.
    blanks: Pen,
    texts: String,
    /// Where names were written on the rock.
    taken: Buckets,
}

pub(super) fn draw(sheet: &Sheet, style: Style) -> String {
    let mut labels =
        Labels { sheet, blanks: Pen::default(), texts: String::new(), taken: Buckets::default() };
    for index in sheet.level.spaces.clone() {
        let space = &sheet.plan.spaces[index];
        let number = style.number_size.filter(|_| space.is_room()).map(|size| (space.number, size));
        let name = lettering::shortened(space.label.name.as_deref().unwrap_or_default().trim(), LONGEST_NAME);
        if number.is_some() || !name.is_empty() {
            labels.label(index, number, &name);
        }
    }
    let blanks =
        labels.blanks.path("fill=\"#fff\" stroke=\"#fff\" stroke-width=\"4\" stroke-linejoin=\"round\"");
    format!("{blanks}<g text-anchor=\"middle\">\n{}</g>\n", labels.texts)
}

impl Labels<'_> {
    /// Writes the name in the room if it fits, or else on the rock beside it, or else over its walls.
    fn label(&mut self, space: usize, number: Option<(usize, f64)>, name: &str) {
        let plan = self.sheet.plan;
        let outline: Vec<Point> = plan.spaces[space].rings[0].iter().map(|&edge| plan.points[edge]).collect();
        let [middle, roomy] = [geom::centroid(&outline), self.sheet.dungeon.contents.spaces[space].centre.at]
            .map(|spot| self.sheet.place(spot));
        let mut signs = signs::in_space(self.sheet, space);
        signs.extend(signs::on_flights(self.sheet));
        let spots = |half: DVec2| {
            let signs = &signs;
            let is_clear = move |at: &DVec2| {
                signs.iter().all(|sign| (sign.frame.middle - *at).abs().cmpge(half + sign.half_size()).any())
            };
            NUDGES.iter().map(|&nudge| middle + nudge).chain([roomy]).filter(is_clear)
        };
        let spot_for = |block: &Block| spots(block.half()).find(|&at| self.is_on_floor(space, at, block));
        let mut blocks = NAME_SIZES
            .iter()
            .flat_map(|&size| NAME_WIDTHS.map(|widest| Block::new(number, name, size, widest)));
        if let Some((at, block)) = blocks.find_map(|block| Some((spot_for(&block)?, block))) {
            return self.write(at, &block);
        }
        let alone = Block::new(number, "", 0.0, 0.0);
        let inside = spot_for(&alone).or_else(|| spots(alone.half()).next()).unwrap_or(roomy);
        let aside = Block::new(None, name, NAME_SIZES[1], NAME_WIDTHS[1]);
        match (!name.is_empty()).then(|| self.spot_beside(Bounds::of(outline), &aside)).flatten() {
            Some(at) => {
                self.taken.push(self.bounds(at, aside.half()));
                self.write(at, &aside);
                self.write(inside, &alone);
            }
            None => self.write(inside, &Block::new(number, name, NAME_SIZES[2], NAME_WIDTHS[2])),
        }
    }

    fn write(&mut self, middle: DVec2, block: &Block) {
        for (line, at) in block.lines(middle) {
            let (half, tall) = (lettering::width(&line.words) * line.size / 2.0, line.size * 0.75);
            let corners = [(-half, -tall), (half, -tall), (half, 0.0), (-half, 0.0)];
            self.blanks.ring(corners.map(|corner| (at + DVec2::from(corner)).round()));
            let weight = if line.bold { " font-weight=\"bold\"" } else { "" };
            self.texts += &text(at, &format!("font-size=\"{}\"{weight}", line.size), &line.words);
        }
    }

    fn bounds(&self, middle: DVec2, half: DVec2) -> Bounds {
        Bounds::of([middle - half, middle + half].map(|corner| Point::near(self.sheet.world(corner))))
    }

    /// Whether a block lies on a space's open floor, tested at points less than a tile apart.
    fn is_on_floor(&self, space: usize, middle: DVec2, block: &Block) -> bool {
        let (plan, half) = (self.sheet.plan, block.half());
        let steps = (half * 2.0 / TILE).floor() + 1.0;
        let is_open = |x: u32, y: u32| {
            let at = self.sheet.world(middle - half + half * 2.0 * DVec2::new(x.into(), y.into()) / steps);
            plan.sectors_near(Bounds::of([Point::near(at)])).any(|sector| {
                (plan.sectors[sector].space, plan.sectors[sector].ground) == (space, Ground::Floor)
                    && geom::depth_in(plan.outline(sector), at) > -1e-6
            })
        };
        (0..=steps.x as u32).all(|x| (0..=steps.y as u32).all(|y| is_open(x, y)))
    }

    /// A place next to a room, on the sheet, with no floor and no other name.
    fn spot_beside(&self, room: Bounds, block: &Block) -> Option<DVec2> {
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
