//! Clads the straight walls, the floors and the steps of a space with the pieces of its theme's kit.

use glam::{DVec2, IVec2, Vec3};
use rustc_hash::FxHashSet;

use super::{BranchBuilder, numbered, variant};
use crate::base::geom::{self, Point, metres};
use crate::stages::model::articles::Article;
use crate::stages::model::runs::{self, STRETCH, StraightWall};
use crate::stages::model::shared::Shared;
use crate::stages::model::shell::{Paving, lift};
use crate::stages::model::{Node, Role};
use crate::stages::sketch::{Ground, RISE};
use crate::theme::ThemeId;
use crate::theme::art::{Cladding, FLOOR_RELIEF, WALL_RELIEF};
use crate::theme::mesh::CUT;

/// How far a run ends short of its corner, and how much lower every other one stands, so that no two faces share a plane.
const SHORT: f64 = 0.004;
/// The rock that is left under the floor above, in metres.
const COVER: f64 = 0.25;
/// How far a floor's piece may reach past its floor, in metres.
const OVERLAP: f64 = 0.004;

/// The space that is being clad.
struct Cladder<'a, 'b> {
    builder: &'b mut BranchBuilder<'a>,
    space: usize,
    theme: ThemeId,
    kit: &'a Cladding,
    id: &'b str,
    parent: Option<usize>,
    count: u32,
}

impl<'a> BranchBuilder<'a> {
    pub(super) fn clad(&mut self, space: usize, id: &str, parent: Option<usize>) {
        let (theme, extruded) = (self.contents.spaces[space].theme, self.extruded);
        let kit = &self.contents.library.art(theme).cladding;
        let mut fitter = Cladder { builder: self, space, theme, kit, id, parent, count: 0 };
        if extruded.is_clad(space) {
            fitter.walls();
        }
        extruded.paving(space).into_iter().for_each(|paving| fitter.floors(paving));
        if extruded.has_steps(space) {
            fitter.steps();
        }
    }
}

/// Whether a line passes through a box.
fn crosses([from, to]: [DVec2; 2], [min, max]: [DVec2; 2]) -> bool {
    let (way, half) = (to - from, (max - min) / 2.0);
    from.min(to).cmplt(max).all()
        && from.max(to).cmpgt(min).all()
        && way.perp_dot(min.midpoint(max) - from).abs() < way.perp().abs().dot(half)
}

/// The cells that some places span.
fn cells(places: impl Iterator<Item = DVec2>) -> impl Iterator<Item = IVec2> {
    let [min, max] = places.fold([DVec2::MAX, DVec2::MIN], |[min, max], at| [min.min(at), max.max(at)]);
    let [min, max] = [min, max].map(|corner| corner.floor().as_ivec2());
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

impl Cladder<'_, '_> {
    fn put(&mut self, article: Article, (at, along): (Vec3, DVec2), scale: Vec3, is_high: bool) {
        self.count += 1;
        let node = Node::new(numbered(self.id, "kit", self.count), Role::Cladding { is_high }, self.parent);
        self.builder.place(Shared::Article(self.theme, article), Node { scale, ..node.at(at).along(along) });
    }

    /// The foot and the height of each row of pieces on a wall. The last may go on into the rock.
    fn rows(&self, &StraightWall { sector, foot: floor, .. }: &StraightWall) -> Vec<[f64; 2]> {
        let (plan, piece) = (self.builder.plan, f64::from(self.kit.walls[0].size.y));
        let height = metres(self.builder.extruded.springs()[sector] - floor);
        let above =
            plan.level_of(sector).checked_sub(1).map(|above| metres(plan.levels[above].floors[0] - floor));
        let row = |foot: f64| match (height - foot) / piece {
            share if share >= 1.0 => Some([foot, piece]),
            share if share >= 0.85 => Some([foot, height - foot]),
            _ if above.is_none_or(|above| foot + piece + COVER <= above) => Some([foot, piece]),
            share => (share >= STRETCH[0] || foot == 0.0 && share > 0.5).then_some([foot, height - foot]),
        };
        (0..)
            .map(|nth| f64::from(nth) * piece)
            .take_while(|foot| foot + 0.02 < height)
            .filter_map(row)
            .collect()
    }

    /// Takes a piece with its own height. `flat` is its scale but for that.
    fn stack(
        &mut self,
        (article, own_height): (Article, f32),
        (at, along): (Vec3, DVec2),
        flat: Vec3,
        rows: &[[f64; 2]],
    ) {
        for &[foot, height] in rows {
            let at = at + Vec3::Y * foot as f32;
            self.put(article, (at, along), flat.with_y(height as f32 / own_height), foot > metres(CUT) - 0.3);
        }
    }

    fn walls(&mut self) {
        let (plan, contents, kit) = (self.builder.plan, self.builder.contents, self.kit);
        // A screen shows a picture of the wall, and so must the wall beside it.
        let screens =
            contents.recesses.iter().filter(|it| plan.sectors[plan.sector_of(it.face)].space == self.space);
        let beside = Vec::from_iter(screens.flat_map(|recess| plan.ends(recess.face)));
        let narrowest = kit.walls.iter().map(|wall| f64::from(wall.size.x)).fold(f64::MAX, f64::min);
        let arm = kit.corners.iter().map(|it| f64::from(it.size.x.max(it.size.z))).fold(0.0, f64::max);
        for ring in &plan.spaces[self.space].rings {
            let mut all = runs::of_ring(plan, self.builder.extruded, ring);
            all.retain(|run| !run.ends.iter().any(|end| beside.contains(end)));
            let has_arms = |run: &StraightWall| {
                run.relief >= WALL_RELIEF.into() && run.length >= 2.0 * arm + narrowest * 0.75
            };
            let corner_at = |index: usize| {
                let (before, run) = (&all[(index + all.len() - 1) % all.len()], &all[index % all.len()]);
                // A corner's piece is square, so in any other corner the end of one arm strays from its wall.
                let is_square = before.ends[1] == run.ends[0]
                    && before.along.perp_dot(run.along) > 0.0
                    && before.along.dot(run.along).abs() * arm < SHORT;
                let is_level = before.foot == run.foot;
                (is_square && is_level && has_arms(before) && has_arms(run) && arm > 0.0)
                    .then(|| variant(lift(run.ends[0].metres(), 0), kit.corners.len()))
            };
            for (index, run) in all.iter().enumerate() {
                self.run(run, [corner_at(index), corner_at(index + 1)], index % 2 == 1);
            }
        }
    }

    /// With the corner at its start, and room for that at its end.
    fn run(&mut self, run: &StraightWall, [first, last]: [Option<usize>; 2], is_lowered: bool) {
        let (kit, rows, floor) = (self.kit, self.rows(run), run.foot);
        let place = |along: f64| lift(run.ends[0].metres() + run.along * along, floor);
        if let Some(own) = first {
            self.stack(
                (Article::Corner(own), kit.corners[own].size.y),
                (place(0.0), run.along),
                Vec3::ONE,
                &rows,
            );
        }
        let mut done = first.map_or(SHORT, |own| kit.corners[own].size.x.into());
        let end = run.length - last.map_or(SHORT, |own| kit.corners[own].size.z.into());
        let Some((widths, stretch)) = runs::fill(&kit.walls, end - done) else { return };
        let sunk = if is_lowered && first.is_none() && last.is_none() { SHORT as f32 } else { 0.0 };
        for width in widths {
            let (fitting, length) = (runs::of_width(&kit.walls, width), f64::from(width) * stretch);
            let at = place(done + length / 2.0) - Vec3::Y * sunk;
            let own = fitting.clone().nth(variant(at, fitting.count())).unwrap_or_default();
            let flat = Vec3::new(length as f32 / kit.walls[own].size.x, 1.0, run.relief as f32 / WALL_RELIEF);
            self.stack((Article::Wall(own), kit.walls[own].size.y), (at, run.along), flat, &rows);
            done += length;
        }
    }

    fn floors(&mut self, paving: Paving) {
        let (plan, kit, space) = (self.builder.plan, self.kit, self.space);
        let stretch = paving.cell / paving.piece.as_dvec2();
        if stretch.min_element() < STRETCH[0] * 0.85 || stretch.max_element() > STRETCH[1] {
            return;
        }
        let is_level = |&sector: &usize| {
            plan.sectors[sector].space == space
                && !matches!(plan.sectors[sector].ground, Ground::Pit | Ground::Tread | Ground::Step)
        };
        let (level, inset) = (plan.spaces[space].sectors.clone().filter(is_level), OVERLAP / paving.cell);
        let mut taken = FxHashSet::default();
        for edge in level.clone().flat_map(|sector| plan.sectors[sector].edges.clone()) {
            if plan.across(edge).filter(is_level).is_none() || plan.rise(edge) != 0 {
                let ends = plan.ends(edge).map(|end| paving.own(end.metres()));
                let is_cut =
                    |cell: &IVec2| crosses(ends, [cell.as_dvec2() + inset, cell.as_dvec2() + 1.0 - inset]);
                taken.extend(cells(ends.into_iter()).filter(is_cut));
            }
        }
        for sector in level {
            for cell in cells(plan.outline(sector).iter().map(|corner| paving.own(corner.metres()))) {
                let middle = paving.world(cell.as_dvec2() + 0.5);
                if geom::encloses(plan.outline(sector), Point::near(middle)) && taken.insert(cell) {
                    let at = lift(middle, plan.sectors[sector].floor);
                    // Most of a floor is its first piece.
                    let own = variant(at, kit.floors.len() * 4).saturating_sub(kit.floors.len() * 3);
                    let scale = (lift(paving.cell, 0) / kit.floors[own].size).with_y(1.0);
                    self.put(Article::Floor(own), (at, paving.along), scale, false);
                }
            }
        }
    }

    /// On each tread that is a rectangle.
    fn steps(&mut self) {
        let (plan, kit) = (self.builder.plan, self.kit);
        for sector in plan.spaces[self.space].sectors.clone() {
            let (own, outline) = (&plan.sectors[sector], plan.outline(sector));
            let is_square = |[a, b, c]: [Point; 3]| {
                (b - a).metres().normalize().dot((c - b).metres().normalize()).abs() < 0.01
            };
            let mut lips = own.edges.clone().filter(|&edge| (-RISE..0).contains(&plan.rise(edge)));
            let (Ground::Tread | Ground::Step, Some(lip), None, 4) =
                (own.ground, lips.next(), lips.next(), outline.len())
            else {
                continue;
            };
            let ([from, to], back) =
                (plan.ends(lip).map(Point::metres), plan.ends(plan.next(lip))[1].metres());
            let ((along, width), going) = ((from - to).normalize_and_length(), to.distance(back));
            let size = Vec3::new((width - SHORT) as f32, metres(-plan.rise(lip)) as f32, going as f32);
            if geom::corners(outline).all(is_square) && going < 0.8 && width > going {
                let at = lift(from.midpoint(to) + along.perp() * f64::from(FLOOR_RELIEF), own.floor)
                    + Vec3::Y * FLOOR_RELIEF;
                let piece = variant(at, kit.steps.len());
                self.put(Article::Step(piece), (at, along), size / kit.steps[piece].size, false);
            }
        }
    }
}
