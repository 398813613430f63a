//! The crosshatching that stands for rock.

use glam::DVec2;

use super::pen::{Pen, px};
use crate::base::seed::{Seed, Stream};

/// The width of the pattern.
const PERIOD: f64 = 100.0;
/// Bundles along one side of the pattern, in each coat from the bottom up. Each coat has one
/// bundle somewhere in each square of a lattice, which spreads them without clumps or bare spots.
const COATS: [i32; 3] = [14, 11, 8];
/// How many shapes of bundle there are.
const SHAPES: usize = 8;
const STROKE_GAP: f64 = 3.0;
/// No part of a bundle is farther than this from its middle.
const REACH: f64 = 13.0;

/// The definitions of the pattern `{page}-rock`, which tiles without a seam.
pub(super) fn pattern(page: &str, seed: Seed) -> String {
    let mut random = seed.child("paper.hatching").stream();
    let mut svg: String = (0..SHAPES).map(|shape| bundle(page, shape, &mut random)).collect();
    svg += &format!(
        "<pattern id=\"{page}-rock\" width=\"{PERIOD}\" height=\"{PERIOD}\" patternUnits=\"userSpaceOnUse\">\n\
         <rect x=\"-1\" y=\"-1\" width=\"{0}\" height=\"{0}\" fill=\"#fff\"/>\n",
        PERIOD + 2.0
    );
    for count in COATS {
        let mut squares: Vec<_> = (0..count * count).map(|index| (index % count, index / count)).collect();
        random.shuffle(&mut squares);
        for (x, y) in squares {
            let within = DVec2::new(random.real(0.2, 0.8), random.real(0.2, 0.8));
            let middle = (DVec2::new(x.into(), y.into()) + within) * PERIOD / f64::from(count);
            // Neighbours lie across each other, as they do when a hand fills a page.
            let angle = (x + y) % 2 * 90 + (x / 2 + y / 3) * 20 + random.between(-30, 30);
            let shape = random.below(SHAPES);
            for at in repeats(middle) {
                let (x, y) = (px(at.x), px(at.y));
                svg += &format!(
                    "<use xlink:href=\"#{page}-{shape}\" transform=\"translate({x} {y})rotate({angle})\"/>"
                );
            }
        }
        svg.push('\n');
    }
    svg + "</pattern>\n"
}

/// Three or four strokes side by side, on white that covers whatever was drawn before.
fn bundle(page: &str, shape: usize, random: &mut Stream) -> String {
    let strokes = random.between(3, 4);
    let mut pen = Pen::default();
    for stroke in 0..strokes {
        let y = (f64::from(stroke) - f64::from(strokes - 1) / 2.0) * STROKE_GAP;
        pen.line([-1.0, 1.0].map(|end| DVec2::new(end * random.real(8.0, 10.0), y)));
    }
    let (white, black) = (pen.path("stroke=\"#fff\" stroke-width=\"4\""), pen.path("stroke=\"#000\""));
    format!("<g id=\"{page}-{shape}\">\n{white}{black}</g>\n")
}

/// A bundle that crosses one edge of the pattern comes back in at the other.
fn repeats(middle: DVec2) -> impl Iterator<Item = DVec2> {
    let along = |at: f64| {
        [at - PERIOD, at, at + PERIOD].into_iter().filter(|at| (-REACH..PERIOD + REACH).contains(at))
    };
    along(middle.x).flat_map(move |x| along(middle.y).map(move |y| DVec2::new(x, y)))
}
