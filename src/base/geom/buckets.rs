//! Finds the boxes near a place without looking at all of them.

use rustc_hash::FxHashMap;

use super::{Bounds, Point};

/// A bucket is 2^13 mm, about 8 m, wide.
const SHIFT: u32 = 13;
/// Boxes that are given at once go into a table, unless that would have more than this many buckets for each.
const SPARSEST: usize = 16;
/// It meets no box.
const FORGOTTEN: Bounds = Bounds { min: Point::new(i32::MAX, i32::MAX), max: Point::new(i32::MIN, i32::MIN) };

#[derive(Clone, Debug, Default)]
pub(crate) struct Buckets {
    boxes: Vec<Bounds>,
    /// It lists the first boxes, and is far quicker to make and to free than the map, which lists the others.
    table: BucketTable,
    added: FxHashMap<(i32, i32), Vec<u32>>,
}

#[derive(Clone, Debug, Default)]
struct BucketTable {
    /// The first bucket, and how many there are each way.
    corner: (i32, i32),
    size: (u32, u32),
    /// For each bucket and one more, where its boxes start in the list.
    starts: Vec<u32>,
    list: Vec<u32>,
    /// The boxes from this one on have been taken back.
    count: usize,
}

fn covered(bounds: Bounds) -> impl Iterator<Item = (i32, i32)> {
    let Bounds { min, max } = bounds;
    (min.z >> SHIFT..(max.z >> SHIFT) + 1)
        .flat_map(move |z| (min.x >> SHIFT..(max.x >> SHIFT) + 1).map(move |x| (x, z)))
}

impl BucketTable {
    fn of(boxes: &[Bounds]) -> Option<Self> {
        let Bounds { min, max } = Bounds::of(boxes.iter().flat_map(|bounds| [bounds.min, bounds.max]));
        let corner = (min.x >> SHIFT, min.z >> SHIFT);
        let size = ((max.x >> SHIFT).abs_diff(corner.0) + 1, (max.z >> SHIFT).abs_diff(corner.1) + 1);
        let buckets =
            (size.0 as usize).checked_mul(size.1 as usize).filter(|&all| all <= boxes.len() * SPARSEST)?;
        let mut table = Self { corner, size, count: boxes.len(), ..Self::default() };
        let places = |bounds: Bounds| covered(bounds).filter_map(|key| table.place(key));
        // Each start first counts up to its bucket's end, and comes back down as that is filled.
        let (mut starts, mut end) = (vec![0; buckets + 1], 0);
        boxes.iter().for_each(|&bounds| places(bounds).for_each(|place| starts[place] += 1));
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut list = vec![0; end as usize];
        for (index, &bounds) in boxes.iter().enumerate().rev() {
            places(bounds).for_each(|place| {
                starts[place] -= 1;
                list[starts[place] as usize] = index as u32;
            });
        }
        (table.starts, table.list) = (starts, list);
        Some(table)
    }

    #[inline]
    fn place(&self, (x, z): (i32, i32)) -> Option<usize> {
        let (x, z) = ((x - self.corner.0) as u32, (z - self.corner.1) as u32);
        (x < self.size.0 && z < self.size.1).then(|| z as usize * self.size.0 as usize + x as usize)
    }

    #[inline]
    fn listed(&self, key: (i32, i32)) -> &[u32] {
        let list = |place: usize| &self.list[self.starts[place] as usize..self.starts[place + 1] as usize];
        let mut listed = self.place(key).map_or(&[][..], list);
        while let [rest @ .., last] = listed
            && *last as usize >= self.count
        {
            listed = rest;
        }
        listed
    }
}

impl Buckets {
    /// Adds a box. Boxes are numbered in the order they come.
    pub fn push(&mut self, bounds: Bounds) {
        for key in covered(bounds) {
            self.added.entry(key).or_default().push(self.boxes.len() as u32);
        }
        self.boxes.push(bounds);
    }

    /// Takes back the last box.
    pub fn pop(&mut self) {
        self.boxes.len().checked_sub(1).into_iter().for_each(|last| self.forget(last));
        self.boxes.pop();
        self.table.count = self.table.count.min(self.boxes.len());
    }

    /// A box is found no more. All others keep their numbers.
    pub fn forget(&mut self, index: usize) {
        for key in covered(std::mem::replace(&mut self.boxes[index], FORGOTTEN)) {
            self.added.entry(key).and_modify(|listed| listed.retain(|&other| other as usize != index));
        }
    }

    /// The number of each box that meets `bounds`, once, in a fixed order.
    pub fn meeting(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        covered(bounds).flat_map(move |key| {
            let added = self.added.get(&key).map_or(&[][..], Vec::as_slice);
            self.table.listed(key).iter().chain(added).map(|&index| index as usize).filter(move |&index| {
                let other = self.boxes[index];
                other.meets(bounds)
                    && (other.min.x.max(bounds.min.x) >> SHIFT, other.min.z.max(bounds.min.z) >> SHIFT) == key
            })
        })
    }
}

impl FromIterator<Bounds> for Buckets {
    fn from_iter<I: IntoIterator<Item = Bounds>>(boxes: I) -> Self {
        let (boxes, mut buckets) = (Vec::from_iter(boxes), Self::default());
        match BucketTable::of(&boxes) {
            Some(table) => (buckets.table, buckets.boxes) = (table, boxes),
            None => boxes.into_iter().for_each(|bounds| buckets.push(bounds)),
        }
        buckets
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seed::{Seed, Stream};

    fn any_box(random: &mut Stream) -> Bounds {
        let corner = Point::new(random.between(-40_000, 40_000), random.between(-40_000, 40_000));
        Bounds::of([corner, corner + Point::new(random.between(0, 20_000), random.between(0, 9000))])
    }

    #[test]
    fn boxes_that_were_given_at_once_are_found_as_if_they_had_come_one_by_one() {
        let mut random = Seed::new("buckets").stream();
        let boxes = Vec::from_iter((0..60).map(|_| any_box(&mut random)));
        let mut both = [Buckets::from_iter(boxes.clone()), Buckets::default()];
        boxes.into_iter().for_each(|bounds| both[1].push(bounds));
        assert_eq!(both[0].table.count, 60);
        for _ in 0..200 {
            let (roll, bounds, index) = (random.below(5), any_box(&mut random), random.below(20));
            both.iter_mut().for_each(|buckets| match roll {
                0 | 1 if buckets.boxes.len() > 20 => buckets.pop(),
                2 => buckets.forget(index),
                _ => buckets.push(bounds),
            });
            let area = any_box(&mut random).grown(10_000);
            let [mut one, other] = both.each_ref().map(|buckets| Vec::from_iter(buckets.meeting(area)));
            assert_eq!(one, other);
            one.sort_unstable();
            let all = &both[0].boxes;
            assert_eq!(one, Vec::from_iter((0..all.len()).filter(|&index| all[index].meets(area))));
        }
    }
}
