//! Furniture, clutter, pillars, daises and pools. None touches a wall, a door or another prop, and
//! what blocks the way keeps off the lanes from a room's centre to its openings and markers.

mod floor;
mod lanes;
mod room;
mod walls;
mod corridor;

mod open;
mod settling;
mod touches;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use glam::DVec2;

pub(crate) use self::touches::TORCH;
pub(super) use self::touches::touch_up;
use super::{Contents, Look};
use crate::base::geom;
use crate::base::progress::Progress;
use crate::base::seed::Seed;
use crate::stages::plan::Plan;
use crate::stages::sketch::{Dice, SpaceKind, WAY_IN};
use crate::stages::walk::Blocker;
use crate::theme::props::{PropId, PropKind};
use crate::theme::{Library, ThemeId};

/// A box that is deeper than twice this blocks with its four sides, in metres.
const BLOCKER_RADIUS: f64 = 0.37;

/// The most rooms that are furnished alike. Each keeps free what any of the others needs.
const MOST_TWINS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Prop {
    pub kind: PropId,
    /// The sector that its middle is in.
    pub sector: usize,
    pub at: DVec2,
    /// The way of its width. It faces `along.perp()`.
    pub along: DVec2,
}

impl Prop {
    /// They lie within its footprint.
    fn add_blockers(&self, kind: &PropKind, blockers: &mut Vec<Blocker>) {
        let (half, rounding) = kind.footprint;
        let (radius, place) =
            (half.min_element().min(BLOCKER_RADIUS), |own: DVec2| self.at + self.along.rotate(own));
        let inner = half - radius;
        if inner.min_element() == 0.0 {
            return blockers.push(([place(-inner), place(inner)], radius + rounding));
        }
        let corners = [inner, inner.with_x(-inner.x), -inner, inner.with_y(-inner.y)].map(place);
        blockers.extend(geom::edges(&corners).map(|(from, to)| ([from, to], radius)));
    }
}

fn blockers_of(library: &Library, props: &[Prop]) -> Vec<Blocker> {
    let mut blockers = Vec::with_capacity(props.len());
    for prop in props.iter().filter(|prop| library[prop.kind].blocks()) {
        prop.add_blockers(&library[prop.kind], &mut blockers);
    }
    blockers
}

/// Gives each space its props and blockers. All else in `contents` has to be there.
pub(super) fn place(
    plan: &Plan,
    contents: &mut Contents,
    looks: &[(Look, &str)],
    dice: Dice,
    seed: Seed,
    progress: &Progress,
) -> Option<()> {
    let library = &*contents.library;
    let mut clutters: BTreeMap<ThemeId, Vec<&PropKind>> = BTreeMap::new();
    for theme in contents.spaces.iter().map(|furnished| furnished.theme) {
        let named = library[theme].clutter.iter().filter_map(|name| library.prop_named(theme, name));
        let kinds =
            || named.filter(|kind| kind.stands() && !library.art(theme).is_ruled(kind.like)).collect();
        clutters.entry(theme).or_insert_with(kinds);
    }
    let mut twins: BTreeMap<(usize, u64), Vec<usize>> = BTreeMap::new();
    let pattern =
        |index: usize| plan.spaces[index].label.axis.map(|axis| (plan.spaces[index].level, axis.pattern));
    (0..plan.spaces.len())
        .filter_map(|index| Some((pattern(index)?, index)))
        .for_each(|(key, index)| twins.entry(key).or_default().push(index));
    let furnish = |index: usize| {
        let space = &plan.spaces[index];
        let (furnished, density) = (&contents.spaces[index], looks[space.level].0.props);
        let clutter = &clutters[&furnished.theme];
        let props = match space.label.kind {
            SpaceKind::Room if density > 0.0 => {
                let mut groups = pattern(index).into_iter().flat_map(|key| twins[&key].chunks(MOST_TWINS));
                let is_alike = |twins: &&[usize]| {
                    space.label.hand().rolls == 0 && contents.spaces[twins[0]].theme == furnished.theme
                };
                let twins = groups.find(|group| group.contains(&index)).filter(is_alike);
                let twins = twins.unwrap_or(std::slice::from_ref(&index));
                let seed = space.label.rolled(dice.seed(seed, plan.spaces[twins[0]].uid, twins[0]));
                room::furnish(plan, contents, (index, twins), clutter, density, seed)
            }
            SpaceKind::Corridor if density > 0.0 && !space.has_tag(WAY_IN) => {
                corridor::furnish(plan, contents, index, clutter, density, space.label.rolled(seed))
            }
            _ => Vec::new(),
        };
        (blockers_of(library, &props), props)
    };
    let placed: Vec<(Vec<Blocker>, Vec<Prop>)> = progress.each(plan.spaces.len(), furnish)?;
    for (furnished, placed) in contents.spaces.iter_mut().zip(placed) {
        (furnished.blockers, furnished.props) = placed;
    }
    Some(())
}
