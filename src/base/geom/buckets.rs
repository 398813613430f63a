//! Finds the boxes near a place without looking at all of them.

use rustc_hash::FxHashMap;

use super::Bounds;

/// A bucket is 2^13 mm, about 8 m, wide.
const SHIFT: u32 = 13;

#[derive(Clone, Debug, Default)]
pub(crate) struct Buckets {
    boxes: Vec<Bounds>,
    buckets: FxHashMap<(i32, i32), Vec<u32>>,
}

fn covered(bounds: Bounds) -> impl Iterator<Item = (i32, i32)> {
    let Bounds { min, max } = bounds;
    (min.z >> SHIFT..=max.z >> SHIFT)
        .flat_map(move |z| (min.x >> SHIFT..=max.x >> SHIFT).map(move |x| (x, z)))
}

impl Buckets {
    /// Adds a box. Boxes are numbered in the order they come.
    pub fn push(&mut self, bounds: Bounds) {
        for key in covered(bounds) {
            self.buckets.entry(key).or_default().push(self.boxes.len() as u32);
        }
        self.boxes.push(bounds);
    }

    /// Takes back the last box.
    pub fn pop(&mut self) {
        self.boxes.len().checked_sub(1).into_iter().for_each(|last| self.forget(last));
        self.boxes.pop();
    }

    /// A box is found no more. All others keep their numbers.
    pub fn forget(&mut self, index: usize) {
        for key in covered(self.boxes[index]) {
            self.buckets.entry(key).or_default().retain(|&other| other as usize != index);
        }
    }

    /// The number of each box that meets `bounds`, once, in a fixed order.
    pub fn meeting(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        covered(bounds).flat_map(move |key| {
            let listed = self.buckets.get(&key).into_iter().flatten().map(|&index| index as usize);
            listed.filter(move |&index| {
                let other = self.boxes[index];
                let first_shared =
                    (other.min.x.max(bounds.min.x) >> SHIFT, other.min.z.max(bounds.min.z) >> SHIFT);
                first_shared == key && other.meets(bounds)
            })
        })
    }
}

impl FromIterator<Bounds> for Buckets {
    fn from_iter<I: IntoIterator<Item = Bounds>>(boxes: I) -> Self {
        let mut buckets = Self::default();
        boxes.into_iter().for_each(|bounds| buckets.push(bounds));
        buckets
    }
}
