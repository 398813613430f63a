//! The perturbed grid and its links, in units of one spacing so that sizes never change them.

use glam::DVec2;

use crate::base::seed::Seed;

/// How many spacings one bend of the warp spans.
const WARP_LENGTH: f64 = 7.0;
/// The steepest that a pair of noise fields can be, over features one unit wide.
const STEEPEST_NOISE: f64 = 5.5;
/// The cosine of 40°, the least angle between a diagonal and a side of its cell.
const SHARPEST: f64 = 0.766_044_443_118_978;

/// Points in column order.
pub(super) struct Lattice {
    columns: i32,
    rows: i32,
    pub points: Vec<DVec2>,
}

impl Lattice {
    /// Each point has its own stream, so a wider grid leaves the old points where they were.
    pub fn scatter(columns: i32, rows: i32, jitter: f64, warp: f64, seed: Seed) -> Self {
        let mut lattice = Self { columns, rows, points: Vec::new() };
        let (stray, fields) =
            (seed.child("spine.point"), [0, 1].map(|axis| seed.child("spine.warp").nth(axis)));
        let point = |(column, row): (i32, i32)| {
            let at =
                DVec2::new(column.into(), row.into()) + stray.at(column, row).stream().in_disc() * jitter;
            let bend = DVec2::from_array(fields.map(|field| field.noise(at / WARP_LENGTH + 0.37)));
            at + bend * (warp * WARP_LENGTH / STEEPEST_NOISE)
        };
        lattice.points = lattice.cells().map(point).collect();
        lattice
    }

    pub fn cells(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let rows = self.rows;
        (0..self.columns).flat_map(move |column| (0..rows).map(move |row| (column, row)))
    }

    fn index(&self, column: i32, row: i32) -> Option<usize> {
        (column >= 0 && (0..self.rows).contains(&row)).then(|| (column * self.rows + row) as usize)
    }

    /// Links each point to one before it, which makes a tree, and by chance to others.
    pub fn link(&self, loops: f64, seed: Seed) -> Vec<[usize; 2]> {
        let (dice, coins) = (seed.child("spine.link"), seed.child("spine.diagonal"));
        let mut parents: Vec<Option<usize>> = vec![None; self.points.len()];
        let mut links = Vec::new();
        for (index, (column, row)) in self.cells().enumerate() {
            // The weights make branches run away from the trunk.
            let candidates = [
                (self.index(column, row - 1), 1.3),
                (self.index(column - 1, row), 1.0),
                (self.diagonal(column, row, row - 1, coins), 0.75),
                (self.diagonal(column, row, row + 1, coins), 0.75),
            ];
            let mut random = dice.at(column, row).stream();
            let rolled = candidates.map(|(other, weight)| {
                let (luck, closes_loop) = (1.0 + random.unit(), random.chance(loops));
                other.map(|other| {
                    (other, self.points[index].distance(self.points[other]) * weight * luck, closes_loop)
                })
            });
            let Some(&(parent, ..)) = rolled.iter().flatten().min_by(|a, b| a.1.total_cmp(&b.1)) else {
                continue;
            };
            parents[index] = Some(parent);
            links.push([parent, index]);
            for &(other, _, closes_loop) in rolled.iter().flatten() {
                let related =
                    other == parent || parents[other] == Some(parent) || parents[parent] == Some(other);
                if closes_loop && !related && other >= self.rows as usize {
                    links.push([other, index]);
                }
            }
        }
        links
    }

    /// The point in `other_row` of the column before, if the diagonal to it can cross nothing and
    /// leaves room for corridors along the sides of its cell.
    fn diagonal(&self, column: i32, row: i32, other_row: i32, coins: Seed) -> Option<usize> {
        let far = self.index(column - 1, other_row)?;
        let ends = [self.index(column, row)?, far].map(|index| self.points[index]);
        let sides =
            [self.index(column, other_row)?, self.index(column - 1, row)?].map(|index| self.points[index]);
        let (own, rival) = (ends[0].distance_squared(ends[1]), sides[0].distance_squared(sides[1]));
        let wins_toss = (coins.at(column, row.min(other_row)).unit() < 0.5) == (other_row < row);
        let shorter = own < rival || (own == rival && wins_toss);
        let along = (ends[1] - ends[0]).normalize();
        let parts_them = along.perp_dot(sides[0] - ends[0]) * along.perp_dot(sides[1] - ends[0]) < 0.0;
        let wide = sides.iter().all(|&side| {
            along.dot((side - ends[0]).normalize()) <= SHARPEST
                && -along.dot((side - ends[1]).normalize()) <= SHARPEST
        });
        (shorter && parts_them && wide).then_some(far)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wider_grid_keeps_the_points_and_links_that_were_there() {
        let seed = Seed::new("wider");
        let [narrow, wide] = [5, 9].map(|columns| Lattice::scatter(columns, 6, 0.25, 0.1, seed));
        assert!(wide.points.starts_with(&narrow.points));
        assert!(wide.link(0.3, seed).starts_with(&narrow.link(0.3, seed)));
    }

    #[test]
    fn without_loops_the_links_are_a_tree_whose_trunk_is_the_first_column() {
        let seed = Seed::new("tree");
        let links = Lattice::scatter(8, 7, 0.3, 0.05, seed).link(0.0, seed);
        assert_eq!(links.len(), 8 * 7 - 1);
        assert!((1..7).all(|row| links.contains(&[row - 1, row])));
    }

    #[test]
    fn warp_is_no_steeper_than_asked() {
        let lattice = Lattice::scatter(60, 60, 0.0, 0.3, Seed::new("warp"));
        let slopes = lattice.points.windows(61).map(|run| (run[60] - run[0] - DVec2::X).length());
        let steepest = slopes.fold(0.0, f64::max);
        assert!((0.1..=0.3).contains(&steepest), "{steepest}");
    }
}
