//! A map with one bit for each tile, 64 tiles to a word.

use super::Rect;

/// Each row starts a new word, with its west end in the lowest bit. Bits past its end are clear.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bits {
    width: i32,
    height: i32,
    stride: usize,
    words: Vec<u64>,
}

/// Tiles side by side in row `y`, from `from` up to, but not, `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub y: i32,
    pub from: i32,
    pub to: i32,
}

impl Run {
    pub fn places(self) -> impl Iterator<Item = (i32, i32)> {
        (self.from..self.to).map(move |x| (x, self.y))
    }
}

impl Bits {
    /// All clear.
    pub fn new(width: i32, height: i32) -> Self {
        let stride = (width as usize).div_ceil(64);
        Self { width, height, stride, words: vec![0; stride * height as usize] }
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// The number of words in a row.
    pub fn stride(&self) -> usize {
        self.stride
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// Off the map is clear.
    #[inline]
    pub fn get(&self, x: i32, y: i32) -> bool {
        self.bounds().contains(x, y) && self.words[self.word_at(x, y)] >> (x & 63) & 1 == 1
    }

    /// The tile must be on the map.
    #[inline]
    pub fn set(&mut self, x: i32, y: i32, on: bool) {
        let index = self.word_at(x, y);
        self.words[index] = self.words[index] & !(1 << (x & 63)) | u64::from(on) << (x & 63);
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Sets the part of `rect` that is on the map.
    pub fn fill(&mut self, rect: Rect) {
        for (column, mask) in self.masks(rect) {
            self.rows(rect).for_each(|y| self.words[y * self.stride + column] |= mask);
        }
    }

    pub fn any_in(&self, rect: Rect) -> bool {
        let meets =
            |(column, mask)| self.rows(rect).any(|y| self.words[y * self.stride + column] & mask != 0);
        self.masks(rect).any(meets)
    }

    /// Whether a door fits: the tile is set, and so are two opposite neighbours but not the others.
    pub fn is_neck(&self, x: i32, y: i32) -> bool {
        let [north, east, south, west] = super::STEPS.map(|(dx, dy)| self.get(x + dx, y + dy));
        self.get(x, y) && north == south && east == west && north != east
    }

    /// Adds the runs of set tiles in row `y`, from west to east. Its last tile must be clear.
    pub fn push_runs(&self, y: i32, runs: &mut Vec<Run>) {
        let (mut carry, mut began) = (0, None);
        for (column, &word) in self.words[y as usize * self.stride..][..self.stride].iter().enumerate() {
            let mut changes = word ^ (word << 1 | carry);
            carry = word >> 63;
            while changes != 0 {
                let x = column as i32 * 64 + changes.trailing_zeros() as i32;
                changes &= changes - 1;
                match began.take() {
                    Some(from) => runs.push(Run { y, from, to: x }),
                    None => began = Some(x),
                }
            }
        }
    }

    fn word_at(&self, x: i32, y: i32) -> usize {
        y as usize * self.stride + x as usize / 64
    }

    fn rows(&self, rect: Rect) -> std::ops::Range<usize> {
        rect.y.max(0) as usize..rect.bottom().clamp(0, self.height) as usize
    }

    /// Each word of a row that `rect` covers, with the bits that it covers there.
    fn masks(&self, rect: Rect) -> impl Iterator<Item = (usize, u64)> + use<> {
        let (from, to) = (rect.x.max(0) as usize, rect.right().clamp(0, self.width) as usize);
        (from / 64..to.div_ceil(64)).map(move |column| {
            let start = column * 64;
            (column, u64::MAX << from.saturating_sub(start) & u64::MAX >> (start + 64).saturating_sub(to))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seed::Seed;

    #[test]
    fn rectangles_match_their_tiles_across_words_and_off_the_map() {
        let mut random = Seed::new("bits").stream();
        for _ in 0..300 {
            let mut any_rect = || {
                let [x, y, width, height] =
                    [(-9, 140), (-3, 6), (0, 150), (0, 5)].map(|(a, b)| random.between(a, b));
                Rect::new(x, y, width, height)
            };
            let (filled, asked, mut bits) = (any_rect(), any_rect(), Bits::new(130, 5));
            bits.fill(filled);
            assert!(bits.bounds().places().all(|(x, y)| bits.get(x, y) == filled.contains(x, y)));
            assert_eq!(bits.count(), filled.places().filter(|&(x, y)| bits.get(x, y)).count());
            assert_eq!(bits.any_in(asked), asked.places().any(|(x, y)| bits.get(x, y)));
        }
    }
}
