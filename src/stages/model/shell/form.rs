//! What two surfaces must agree on where they meet. Each answer depends on the plan alone, so
//! spaces are built apart and still share their points to the last bit.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use super::heights::{Touching, ceilings};
use super::paint::Weathering;
use super::paving::Paving;
use super::{CUT, Dressing, FLAT, ROUGHEST, Shell};
use crate::base::geom::{Point, metres};
use crate::stages::plan::{Bayed, Plan, Sector};
use crate::stages::sketch::Ground;
use crate::theme::texture::{MaterialId, Surface};
use crate::theme::{Architecture, Ceiling, Family, Make, Ribs, ThemeId};

/// The usual distance between the points along a smooth wall, and along a rough one, in millimetres.
pub(super) const BAY: i32 = 4000;
const ROUGH_BAY: i32 = 1200;
/// The roughness of a hewn space in a theme with smooth walls.
const HEWN_ROUGHNESS: f64 = 0.7;

/// A theme's architecture, as it applies to one space.
#[derive(Clone)]
pub(super) struct Style {
    pub theme: ThemeId,
    pub is_hewn: bool,
    pub ceiling: Ceiling,
    /// How far its walls recede at most, in metres.
    pub recess: f64,
    pub ribs: Ribs,
    pub has_skirting: bool,
    pub is_flooded: bool,
    /// Whether its walls show an image of the user's.
    pub is_pictured: bool,
    pub has_trim: bool,
    pub make: Make,
    pub family: Family,
    /// From 0 to 1, how much its floor rolls, and whether that may dip under its level.
    pub roll: f64,
    pub dips: bool,
    /// From 0 to 1.
    pub ruin: f64,
    /// Whether a kit has pieces for its walls and its steps, and how those of its floor lie.
    pub is_clad: bool,
    pub has_steps: bool,
    pub paving: Option<Paving>,
}

impl Style {
    pub fn material(&self, surface: Surface) -> MaterialId {
        MaterialId::of(self.theme, if self.is_hewn { Surface::Hewn } else { surface })
    }

    pub fn stone(&self) -> MaterialId {
        MaterialId::of(self.theme, Surface::Trim)
    }

    pub fn new(theme: ThemeId, built: Architecture, is_room: bool, is_hewn: bool) -> Self {
        let ceiling = if is_room { built.room_ceiling } else { built.corridor_ceiling };
        Self {
            theme,
            is_hewn,
            ceiling: if is_hewn { Ceiling::Rough } else { ceiling },
            recess: ROUGHEST * built.roughness.max(if is_hewn { HEWN_ROUGHNESS } else { 0.0 }).min(1.0),
            ribs: if is_hewn && built.ribs == Ribs::Stone { Ribs::None } else { built.ribs },
            has_skirting: built.skirting && !is_hewn,
            is_flooded: built.flooded,
            is_pictured: false,
            has_trim: true,
            make: if is_hewn && built.make() == Make::Built { Make::Natural } else { built.make() },
            family: Family::default(),
            roll: 0.0,
            dips: false,
            ruin: 0.0,
            is_clad: false,
            has_steps: false,
            paving: None,
        }
    }

    /// The height at which the texture of a sector's walls starts, in millimetres. A picture may have a foot, which
    /// belongs on the floor, and the pieces of a kit start there too. A pattern runs on down stairs and pits.
    pub fn datum(&self, plan: &Plan, sector: usize) -> i32 {
        let space = plan.sectors[sector].space;
        match (self.is_clad, plan.spaces[space].is_room()) {
            (true, true) => plan.threshold(space),
            (true, false) => plan.sectors[sector].floor,
            _ if self.is_pictured => plan.levels[plan.spaces[space].level].elevation,
            _ => 0,
        }
    }

    /// Whether it is a cave with no door, column or open water, which all need a level floor.
    fn may_roll(&self, plan: &Plan, space: usize) -> bool {
        let is_bare = |sector: &Sector| match sector.ground {
            Ground::Floor => !sector.is_wet || sector.floor < plan.threshold(space),
            ground => matches!(ground, Ground::Step | Ground::Pit),
        };
        self.make == Make::Natural
            && !self.is_hewn
            && !self.is_flooded
            && plan.sectors[plan.spaces[space].sectors.clone()].iter().all(is_bare)
    }

    /// Without what the parameters turn off.
    fn limited(mut self, shell: &Shell) -> Self {
        if shell.ceilings == FLAT {
            self.ceiling = Ceiling::Flat;
        }
        if !shell.trim {
            (self.ribs, self.has_skirting, self.has_trim) = (Ribs::None, false, false);
        }
        self
    }
}

pub(super) struct Form {
    pub plan: Arc<Plan>,
    /// For each sector, the greatest height of its ceiling, in millimetres.
    pub ceilings: Vec<i32>,
    /// One for each space.
    pub styles: Vec<Style>,
    /// For each sector, the height at which its walls end and its ceiling starts, in millimetres.
    pub tops: Vec<i32>,
    pub paint: Weathering,
    /// For each edge, the unit vector into its sector.
    pub inward: Vec<DVec2>,
    /// For each edge, where its two ends lie along the texture, in metres.
    pub courses: Vec<[f32; 2]>,
    /// As in the [`Dressing`].
    pub ponds: Vec<Vec<(DVec2, f64)>>,
    lengths: Vec<f64>,
    /// In the order of their walls.
    torches: Vec<DVec2>,
    /// For each edge and one more, how many torches hang on those before it.
    first_torches: Vec<u32>,
}

impl Form {
    pub fn new(plan: &Arc<Plan>, dressing: &Dressing, shells: &[Shell]) -> Self {
        let styles = plan.spaces.iter().zip(&dressing.themes).enumerate().map(|(index, (space, &theme))| {
            let style = Style::new(
                theme,
                dressing.library[theme].architecture,
                space.is_room(),
                space.has_tag("hewn"),
            );
            let (kit, is_made) =
                (&dressing.library.art(theme).cladding, style.make != Make::Natural && !style.is_hewn);
            Style {
                is_clad: is_made && style.recess == 0.0 && !kit.walls.is_empty(),
                has_steps: is_made && !kit.steps.is_empty(),
                paving: kit.tile().filter(|_| is_made).map(|piece| Paving::of(plan, index, piece)),
                family: dressing.library[theme].rooms,
                roll: if style.may_roll(plan, index) { plan.levels[space.level].relief.sqrt() } else { 0.0 },
                dips: space.level + 1 == plan.levels.len(),
                ruin: dressing.ruin[space.level],
                is_pictured: dressing.library[style.material(Surface::Wall)].is_pictured(),
                ..style.limited(&shells[space.level])
            }
        });
        Self::styled(plan, dressing, shells, || styles.collect())
    }

    pub fn styled(
        plan: &Arc<Plan>,
        dressing: &Dressing,
        shells: &[Shell],
        styles: impl FnOnce() -> Vec<Style> + Send,
    ) -> Self {
        let measure = |edge: usize| {
            let [from, to] = plan.ends(edge).map(Point::metres);
            ((to - from).normalize_or(DVec2::X).perp(), from.distance(to))
        };
        let heights = || {
            let touching = Touching::of(plan);
            (ceilings(plan, dressing, shells, &touching), touching)
        };
        let measures = || (0..plan.edges.len()).into_par_iter().with_min_len(1024).map(measure).unzip();
        let ((ceilings, touching), (styles, (inward, lengths))) =
            rayon::join(heights, || (styles(), measures()));
        let mut first_torches = Vec::with_capacity(plan.edges.len() + 1);
        for (index, &(edge, _)) in (0..).zip(&dressing.torches) {
            first_torches.resize(edge + 1, index);
        }
        first_torches.resize(plan.edges.len() + 1, dressing.torches.len() as u32);
        let (torches, tops) = (dressing.torches.iter().map(|&(_, at)| at).collect(), ceilings.clone());
        let mut form = Self {
            plan: Arc::clone(plan),
            ceilings,
            styles,
            tops,
            paint: Weathering::new(),
            inward,
            courses: Vec::new(),
            ponds: dressing.ponds.clone(),
            lengths,
            torches,
            first_torches,
        };
        form.spring(&touching);
        form.courses = form.lay_courses();
        form
    }

    /// The same for the bays of its plan, which so agree on all that the parts of one space would.
    pub fn in_bays(&self, Bayed { plan, spaces, sectors, edges }: Bayed) -> Self {
        fn picked<T: Clone>(all: &[T], places: &[usize]) -> Vec<T> {
            places.iter().map(|&place| all[place].clone()).collect()
        }
        let (mut torches, mut first_torches) = (Vec::new(), vec![0]);
        for &edge in &edges {
            torches.extend(self.torches_on(edge));
            first_torches.push(torches.len() as u32);
        }
        Self {
            plan: plan.into(),
            ceilings: picked(&self.ceilings, &sectors),
            styles: picked(&self.styles, &spaces),
            tops: picked(&self.tops, &sectors),
            paint: Weathering::new(),
            inward: picked(&self.inward, &edges),
            courses: picked(&self.courses, &edges),
            ponds: picked(&self.ponds, &spaces),
            lengths: picked(&self.lengths, &edges),
            torches,
            first_torches,
        }
    }

    #[inline]
    pub fn style(&self, sector: usize) -> &Style {
        &self.styles[self.plan.sectors[sector].space]
    }

    /// Whether a sector is under its space's main ceiling.
    #[inline]
    pub fn is_roofed(&self, sector: usize) -> bool {
        matches!(
            self.plan.sectors[sector].ground,
            Ground::Floor | Ground::Step | Ground::Pillar | Ground::Pit
        )
    }

    #[inline]
    pub fn is_curved(&self, sector: usize) -> bool {
        self.tops[sector] < self.ceilings[sector]
    }

    #[inline]
    pub fn is_under_pit(&self, sector: usize) -> bool {
        self.plan.sectors[sector].ground == Ground::UnderPit
    }

    /// How far the walls of a sector recede at most, in metres.
    #[inline]
    pub fn recess(&self, sector: usize) -> f64 {
        if self.is_roofed(sector) { self.style(sector).recess } else { 0.0 }
    }

    #[inline]
    pub fn length(&self, edge: usize) -> f64 {
        self.lengths[edge]
    }

    /// Whether any wall has a corner where `edge` starts.
    pub fn starts_at_wall(&self, edge: usize) -> bool {
        let mut at = edge;
        while let Some(twin) = self.plan.twin(at) {
            at = self.plan.next(twin);
            if at == edge {
                return false;
            }
        }
        true
    }

    /// Whether a torch on `wall` hangs within `reach` metres of `at`.
    pub fn has_torch(&self, wall: usize, at: DVec2, reach: f64) -> bool {
        self.torches_on(wall).iter().any(|torch| torch.distance(at) < reach)
    }

    pub fn torches_on(&self, wall: usize) -> &[DVec2] {
        &self.torches[self.first_torches[wall] as usize..self.first_torches[wall + 1] as usize]
    }

    /// Adds the points that cut an edge into equal pieces, which are the same from its other side.
    pub fn divide(&self, edge: usize, pieces: i32, points: &mut Vec<Point>) {
        if pieces < 2 {
            return;
        }
        let [from, to] = self.plan.ends(edge);
        let (low, high) = (from.min(to).metres(), from.max(to).metres());
        let share = |step: i32| f64::from(if from < to { step } else { pieces - step }) / f64::from(pieces);
        points.extend((1..pieces).map(|step| Point::near(low.lerp(high, share(step)))));
    }

    /// Adds the points between the ends of a wall. Along the axes they keep to one lattice, so that
    /// ribs face each other.
    pub fn stations(&self, wall: usize, points: &mut Vec<Point>) {
        let (sector, [from, to]) = (self.plan.sector_of(wall), self.plan.ends(wall));
        let pieces = |bay: i32| (self.length(wall) / metres(bay) + 0.5) as i32;
        if !self.is_roofed(sector)
            || self.plan.sectors[sector].ground == Ground::Step
            || self.length(wall) < metres(ROUGH_BAY)
        {
        } else if self.recess(sector) > 0.0 || self.style(sector).ceiling == Ceiling::Rough {
            self.divide(wall, pieces(ROUGH_BAY), points);
        } else if from.x == to.x || from.z == to.z {
            let [a, b] = if from.x == to.x { [from.z, to.z] } else { [from.x, to.x] };
            let (first, margin) = (points.len(), BAY / 5);
            let steps = (a.min(b) + margin).div_euclid(BAY) + 1..=(a.max(b) - margin - 1).div_euclid(BAY);
            let place =
                |along| if from.x == to.x { Point::new(from.x, along) } else { Point::new(along, from.z) };
            points.extend(steps.map(|step| place(step * BAY)));
            if a > b {
                points[first..].reverse();
            }
        } else {
            self.divide(wall, pieces(BAY), points);
        }
    }

    /// Adds the heights at which the walls of a sector have points.
    pub fn rows(&self, sector: usize, heights: &mut Vec<i32>) {
        let (floor, top) = (self.plan.sectors[sector].floor, self.tops[sector]);
        heights.extend([floor, floor + CUT, top]);
        if self.recess(sector) > 0.0 {
            heights.extend([floor + 300, floor + 1050]);
            heights.extend((floor + CUT + 550..top - 200).step_by(800));
        } else if self.is_roofed(sector) && !self.style(sector).has_skirting {
            heights.push(floor + 600);
        }
    }
}

/// The step that moves a corner one metre off both its walls, given their normals, or less far
/// where the corner is sharp.
#[inline]
pub(super) fn mitre(one: DVec2, other: DVec2) -> DVec2 {
    let halfway = (one + other).normalize_or(one);
    halfway / halfway.dot(one).max(0.6)
}
