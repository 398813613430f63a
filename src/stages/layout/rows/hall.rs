//! The outline of a hall: a box along the grid, with its corners square, cut off or stepped in.

use std::f64::consts::SQRT_2;

use glam::{DVec2, IVec2};

use crate::base::seed::Stream;

/// The least wall on each side of a corridor's mouth, in metres.
const JAMB: f64 = 0.3;

#[derive(Clone, Copy)]
enum Corner {
    Square,
    Cut,
    Stepped,
}

/// The width of an octagon whose every wall just holds a corridor.
pub(super) fn least_size(corridor_width: f64) -> f64 {
    (corridor_width + 2.0 * JAMB) * (1.0 + SQRT_2)
}

/// From the hall's centre, clockwise. Each of `ways` meets a wall at a right angle.
pub(super) fn corners(
    sizes: [f64; 2],
    corridor_width: f64,
    ways: &[IVec2],
    random: &mut Stream,
) -> Vec<DVec2> {
    // On whole millimetres, a diagonal wall stays exactly straight when a mouth is put in it.
    let exact = |metres: f64| (metres * 1000.0).floor() / 1000.0;
    let [width, depth] =
        [(); 2].map(|()| exact(random.real(sizes[0], sizes[1]).max(least_size(corridor_width)) / 2.0));
    let style = [Corner::Cut, Corner::Square, Corner::Stepped][random.below(3)];
    let has_diagonal = ways.iter().any(|way| way.element_product() != 0);
    let half = DVec2::new(width, if has_diagonal { width } else { depth });
    let face = corridor_width + 2.0 * JAMB;
    // That of a regular octagon, or a slighter one.
    let share = [2.0 - SQRT_2, 0.4][random.below(2)];
    let cut = exact((half.min_element() * share).max(face / SQRT_2));

    let mut corners = Vec::new();
    for way in [(1, 1), (-1, 1), (-1, -1), (1, -1)].map(IVec2::from) {
        let at = |x: f64, z: f64| (half - DVec2::new(x, z)) * way.as_dvec2();
        let mut points = match if has_diagonal { Corner::Cut } else { style } {
            Corner::Square => vec![at(0.0, 0.0)],
            Corner::Cut => vec![at(0.0, cut), at(cut, 0.0)],
            Corner::Stepped => vec![at(0.0, cut), at(cut, cut), at(cut, 0.0)],
        };
        if way.x != way.y {
            points.reverse();
        }
        corners.extend(points);
    }
    corners
}
