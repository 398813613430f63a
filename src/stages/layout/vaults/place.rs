//! Draws shapes from the dictionary and finds places for them.
//!
//! Each room takes a box of nodes, its plot, and keeps a lane of free nodes all around that. Rooms
//! may share a lane but never block one, so any exit can be reached from any other.

use glam::IVec2;

use super::Vaults;

use super::rock::{Extent, Rock, tile_of};
use crate::base::seed::{Seed, Stream};
use crate::base::tiles::STEPS;
use crate::stages::layout::shapes::{Dictionary, Exit, NamedShape, PieceRole, Shape, places};
use crate::stages::sketch::{Label, SpaceKind, Uid};
use crate::theme::Family;

/// A map holds a shape if it is this many tiles larger: border, lane and wall on both sides, and one
/// more on each to fall in step with the lattice.
pub(super) const MARGIN: i32 = 8;
/// Shapes tried for one room. The last is its theme's smallest.
const SHAPES_TRIED: usize = 4;
/// Places tried for one shape.
const SPOTS_TRIED: usize = 120;
/// A room takes the softest of this many places that it fits.
const SPOTS_COMPARED: usize = 4;
/// The map is taken to be full when this many rooms in a row find no place.
const PATIENCE: usize = 16;

pub(super) struct Vault {
    pub uid: Uid,
    pub label: Label,
    pub theme: Family,
    pub role: Option<PieceRole>,
    pub shape: Shape,
    /// The tile of the shape's north-west corner.
    pub corner: IVec2,
    pub plot: Extent,
    pub ports: Vec<Port>,
}

/// An exit in step with the lattice, on the map's tiles.
pub(super) struct Port {
    pub exit: Exit,
    /// Where the straight way out of it meets the lane.
    pub node: IVec2,
}

impl Vault {
    /// `place` is its plot and the tile of its corner.
    pub fn new(
        uid: Uid,
        entry: &NamedShape,
        theme: Family,
        shape: Shape,
        (plot, corner): (Extent, IVec2),
    ) -> Self {
        let label = entry
            .describe(Label { theme: Some(theme.name().to_owned()), ..Label::born(SpaceKind::Room, uid) });
        Self { uid, label, theme, role: entry.role, ports: ports(&shape, corner, plot), shape, corner, plot }
    }
    pub fn floor(&self) -> Extent {
        Extent { min: self.corner, max: self.corner + self.shape.size - 1 }
    }

    /// In nodes.
    pub fn centre(&self) -> IVec2 {
        (self.plot.min + self.plot.max) / 2
    }
}

/// One theme's shapes and its part of the map.
struct Quarter<'a> {
    theme: Family,
    entries: Vec<&'a NamedShape>,
    /// The sum of the weights up to and with each entry.
    totals: Vec<f64>,
    smallest: &'a NamedShape,
    spots: Vec<IVec2>,
}

impl<'a> Quarter<'a> {
    fn new(theme: Family, entries: Vec<&'a NamedShape>, room_size: i32) -> Option<Self> {
        let add = |total: &mut f64, entry: &&NamedShape| {
            let misfit = 1.0 + f64::from((entry.class - room_size).pow(2)) / 16.0;
            *total += entry.weight / (misfit * misfit * misfit);
            Some(*total)
        };
        let totals = entries.iter().scan(0.0, add).collect();
        let smallest = *entries.iter().min_by_key(|entry| entry.shape.size.max_element())?;
        Some(Self { theme, entries, totals, smallest, spots: Vec::new() })
    }

    fn pick(&self, random: &mut Stream) -> &'a NamedShape {
        let last = self.totals.len() - 1;
        let roll = random.real(0.0, self.totals[last]);
        self.entries[self.totals.partition_point(|&total| total <= roll).min(last)]
    }
}

/// Whether an exit, on the map's tiles, is on a line of the lattice.
fn in_step(exit: &Exit) -> bool {
    exit.door.dot(exit.outward.perp()) & 1 == 1
}

/// The offset of a shape's corner from a node, 0 or 1 each way, that puts the most exits in step,
/// and first those that must be used.
pub(super) fn best_offset(shape: &Shape) -> IVec2 {
    let usable = |offset: IVec2| {
        let exits = || exits_in_step(shape, offset);
        (exits().filter(|exit| exit.is_needed).count(), exits().count())
    };
    places(IVec2::splat(2)).min_by_key(|&offset| std::cmp::Reverse(usable(offset))).unwrap_or_default()
}

fn exits_in_step(shape: &Shape, offset: IVec2) -> impl Iterator<Item = Exit> {
    shape.exits.iter().map(move |exit| Exit { door: exit.door + 1 + offset, ..*exit }).filter(in_step)
}

pub(super) fn are_needed_in_step(shape: &Shape) -> bool {
    let usable = exits_in_step(shape, best_offset(shape)).filter(|exit| exit.is_needed);
    usable.count() == shape.exits.iter().filter(|exit| exit.is_needed).count()
}

pub(super) struct Plots<'a> {
    rock: &'a Rock,
    /// Whether each node is in a plot.
    taken: Vec<bool>,
}

impl<'a> Plots<'a> {
    pub fn new(rock: &'a Rock) -> Self {
        Self { rock, taken: vec![false; rock.count()] }
    }
    /// The softest of a few free plots of `size` nodes around some of `spots`.
    fn find_plot(&self, size: IVec2, spots: &[IVec2], random: &mut Stream) -> Option<Extent> {
        let farthest = self.rock.size - 1 - size;
        if farthest.min_element() < 1 {
            return None;
        }
        let is_taken = |node| self.taken[self.rock.index(node)];
        let plots = (0..SPOTS_TRIED).filter_map(|_| {
            let spot = *spots.get(random.below(spots.len())).filter(|&&spot| !is_taken(spot))?;
            let min = (spot - size / 2).clamp(IVec2::ONE, farthest);
            Some(Extent { min, max: min + size - 1 }).filter(|plot| !plot.grown(1).places().any(is_taken))
        });
        plots
            .take(SPOTS_COMPARED)
            .min_by_key(|plot| plot.places().filter(|&at| self.rock.is_hard(at)).count())
    }

    /// Takes a plot for a shape, and gives that with the tile of the shape's corner.
    pub fn settle(&mut self, shape: &Shape, spots: &[IVec2], random: &mut Stream) -> Option<(Extent, IVec2)> {
        self.take(shape, |plots, size| plots.find_plot(size, spots, random))
    }

    /// The same with the first free plot from the north-west, or from the south-east.
    pub fn pack(&mut self, shape: &Shape, is_from_far: bool) -> Option<(Extent, IVec2)> {
        self.take(shape, |plots, size| {
            let farthest = plots.rock.size - 1 - size;
            let corners = places(farthest).map(|step| if is_from_far { farthest - step } else { step + 1 });
            corners
                .map(|min| Extent { min, max: min + size - 1 })
                .find(|plot| !plot.grown(1).places().any(|node| plots.taken[plots.rock.index(node)]))
        })
    }

    fn take(
        &mut self,
        shape: &Shape,
        find: impl FnOnce(&Self, IVec2) -> Option<Extent>,
    ) -> Option<(Extent, IVec2)> {
        let offset = best_offset(shape);
        let plot = find(self, (offset + shape.size) / 2 + 1)?;
        plot.places().for_each(|node| self.taken[self.rock.index(node)] = true);
        Some((plot, tile_of(plot.min) + offset))
    }
}

fn ports(shape: &Shape, corner: IVec2, plot: Extent) -> Vec<Port> {
    let lane = plot.grown(1);
    let port = |exit: Exit| {
        let far = exit.door / 2 + exit.outward * (lane.max - lane.min);
        Port { exit, node: far.clamp(lane.min, lane.max) }
    };
    shape
        .exits
        .iter()
        .map(|exit| Exit { door: exit.door + corner, ..*exit })
        .filter(in_step)
        .map(port)
        .collect()
}

impl Vaults {
    /// Gives each theme a wavy band across the map's longer side, in the order of `themes`.
    fn quarters<'a>(
        &self,
        shapes: &'a Dictionary,
        themes: &[Family],
        rock: &Rock,
        seed: Seed,
    ) -> Vec<Quarter<'a>> {
        let mut quarters: Vec<Quarter> = themes
            .iter()
            .filter_map(|&theme| Quarter::new(theme, shapes.of(theme), self.room_size))
            .collect();
        let (along, count) = (rock.size.max_position(), quarters.len());
        let [length, breadth] = [rock.size[along], rock.size[1 - along]].map(f64::from);
        let sway = |line: i32| seed.noise(glam::DVec2::new(2.0 * f64::from(line) / breadth, 0.37));
        let sways: Vec<f64> = (0..rock.size[1 - along]).map(|line| sway(line) * breadth / 3.0).collect();
        for node in places(rock.size) {
            let progress = (f64::from(node[along]) + 0.5 + sways[node[1 - along] as usize]) / length;
            quarters[((progress * count as f64) as usize).min(count - 1)].spots.push(node);
        }
        quarters
    }

    /// Adds to the `rooms` that have their plots. Then there is at least one, if the map holds the smallest shape of
    /// each of `themes`.
    pub(super) fn place(
        &self,
        shapes: &Dictionary,
        themes: &[Family],
        (mut site, mut rooms): (Plots, Vec<Vault>),
        seed: Seed,
    ) -> Vec<Vault> {
        let rock = site.rock;
        let quarters = self.quarters(shapes, themes, rock, seed.child("vaults.quarters"));
        let (mut failures, seed) = (0, seed.child("vaults.room"));
        for (index, quarter) in quarters.iter().cycle().enumerate() {
            if rooms.len() == self.rooms as usize || failures == PATIENCE {
                break;
            }
            let room = (1..=SHAPES_TRIED).find_map(|attempt| {
                let (mut random, is_last) = (seed.nth(index).nth(attempt).stream(), attempt == SHAPES_TRIED);
                let (entry, shape, merged) = self.draw_shape(quarter, is_last, &mut random);
                let place = site.settle(&shape, &quarter.spots, &mut random)?;
                let mut room = Vault::new(Uid::nth("draw", index), entry, quarter.theme, shape, place);
                room.label.takes_adjective = !shapes.is_own(entry);
                room.label.tags.extend(merged.then_some("merged"));
                Some(room)
            });
            failures = if room.is_some() { 0 } else { failures + 1 };
            rooms.extend(room);
        }
        rooms
    }

    /// An entry, its shape as it is to be used, and whether another was merged into that.
    fn draw_shape<'a>(
        &self,
        quarter: &Quarter<'a>,
        smallest: bool,
        random: &mut Stream,
    ) -> (&'a NamedShape, Shape, bool) {
        let [first, second] = [(); 2].map(|()| {
            let (entry, turns, mirrored) = (quarter.pick(random), random.below(4), random.chance(0.5));
            (entry, turns + 4 * usize::from(mirrored && self.mirror))
        });
        let (merges, way) = (random.chance(self.merge_chance), STEPS[random.below(4)].into());
        let entry = if smallest { quarter.smallest } else { first.0 };
        let shape = entry.shape.turned(first.1);
        let merged = (merges && !smallest).then(|| shape.merged(&second.0.shape.turned(second.1), way));
        match merged.flatten() {
            Some(merged) => (entry, merged, true),
            None => (entry, shape, false),
        }
    }
}
