//! Scatters and smooths rock, 64 tiles at a time. A count is kept with one word for each of its bits.

use crate::base::seed::Seed;
use crate::base::tiles::Bits;

/// How many binary digits of the chance of rock are used.
const PRECISION: u32 = 12;

/// The floor that is left when each inner tile is rock with a chance of `fill` percent.
pub(super) fn scatter(width: i32, height: i32, fill: i32, seed: Seed) -> Bits {
    let mut floor = inner(width, height);
    let (chance, stride) = (((fill << PRECISION) + 50) / 100, floor.stride());
    for (y, row) in floor.words_mut().chunks_exact_mut(stride).enumerate() {
        let mut random = seed.nth(y).stream();
        for word in row {
            // From its last digit on, a 0 halves the chance so far and a 1 halves what it lacks.
            *word &= !(0..PRECISION).fold(0, |rock, digit| {
                if chance >> digit & 1 == 1 { rock | random.word() } else { rock & random.word() }
            });
        }
    }
    floor
}

/// A tile becomes rock if at least 5 of the 9 around it are, or in the first `big_area_cutoff`
/// iterations if at most 2 of the 21 are. The border stays rock.
pub(super) fn smooth(floor: &mut Bits, iterations: i32, big_area_cutoff: i32) {
    let (inner, stride, count) = (inner(floor.width(), floor.height()), floor.stride(), floor.words().len());
    // Two rows of rock lie above and below. Rows end in rock, so each can run on into the next.
    let mut rock = vec![u64::MAX; count + 4 * stride + 2];
    let mut threes = vec![[0; 2]; count + 4 * stride];
    let mut fives = vec![[0; 3]; count + 4 * stride];
    for iteration in 0..iterations {
        rock[2 * stride + 1..].iter_mut().zip(floor.words()).for_each(|(rock, floor)| *rock = !floor);
        for (three, words) in threes.iter_mut().zip(rock.windows(3)) {
            let [west, east] = beside(words, 1);
            *three = add(west, words[1], east);
        }
        let [above, level, below] = [1, 2, 3].map(|row| &threes[row * stride..][..count]);
        for (index, (word, inner)) in floor.words_mut().iter_mut().zip(inner.words()).enumerate() {
            *word = inner & !at_least_five(above[index], level[index], below[index]);
        }
        if iteration >= big_area_cutoff {
            continue;
        }
        for ((five, words), &three) in fives.iter_mut().zip(rock.windows(3)).zip(&threes) {
            let [west, east] = beside(words, 2);
            *five = merge(tally(three), [west | east, west & east, 0]);
        }
        let [top, bottom] = [0, 4].map(|row| &threes[row * stride..][..count]);
        let [above, level, below] = [1, 2, 3].map(|row| &fives[row * stride..][..count]);
        for (index, word) in floor.words_mut().iter_mut().enumerate() {
            let ends = merge(tally(top[index]), tally(bottom[index]));
            *word &= merge(merge(above[index], level[index]), merge(below[index], ends))[2];
        }
    }
}

fn inner(width: i32, height: i32) -> Bits {
    let mut inner = Bits::new(width, height);
    inner.fill(inner.bounds().grown(-1));
    inner
}

/// The tiles some way west and east of those in the middle one of three words.
fn beside(words: &[u64], by: u32) -> [u64; 2] {
    [words[1] << by | words[0] >> (64 - by), words[1] >> by | words[2] << (64 - by)]
}

/// The ones and the twos of a sum.
fn add(a: u64, b: u64, c: u64) -> [u64; 2] {
    [a ^ b ^ c, a & b | c & (a ^ b)]
}

fn at_least_five(a: [u64; 2], b: [u64; 2], c: [u64; 2]) -> u64 {
    let [one, carried_two] = add(a[0], b[0], c[0]);
    let [two, four] = add(a[1], b[1], c[1]);
    four & (one | two | carried_two) | one & two & carried_two
}

/// Where a count is at least 1, at least 2 and at least 3.
type AtLeast = [u64; 3];

fn tally([ones, twos]: [u64; 2]) -> AtLeast {
    [ones | twos, twos, ones & twos]
}

fn merge(a: AtLeast, b: AtLeast) -> AtLeast {
    [a[0] | b[0], a[1] | b[1] | a[0] & b[0], a[2] | b[2] | a[1] & b[0] | a[0] & b[1]]
}
