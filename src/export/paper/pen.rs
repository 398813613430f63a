//! Writes path data compactly: in tenths of a pixel, each step counted from the last.

use std::fmt::{self, Display, Write};

use glam::{DVec2, I64Vec2};

/// A length that is written with at most one decimal.
#[derive(Clone, Copy)]
pub(super) struct Tenths(i64);

pub(super) fn px(length: f64) -> Tenths {
    Tenths((length * 10.0).round() as i64)
}

impl Display for Tenths {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        match (self.0.abs() / 10, self.0.abs() % 10) {
            (whole, 0) => write!(out, "{sign}{whole}"),
            (whole, tenth) => write!(out, "{sign}{whole}.{tenth}"),
        }
    }
}

/// Collects all the shapes that look alike, so that they become one `<path>`.
#[derive(Default)]
pub(super) struct Pen {
    data: String,
    at: I64Vec2,
}

impl Pen {
    pub fn line(&mut self, points: impl IntoIterator<Item = DVec2>) {
        self.trace(points);
    }

    pub fn ring(&mut self, points: impl IntoIterator<Item = DVec2>) {
        if let Some(start) = self.trace(points) {
            self.data.push('z');
            self.at = start;
        }
    }

    pub fn circle(&mut self, centre: DVec2, radius: f64) {
        self.trace([centre - DVec2::X * radius]);
        let radius = px(radius);
        for across in [2, -2].map(|radii| Tenths(radii * radius.0)) {
            self.put(format_args!("a{radius} {radius} 0 0 1 {across} 0"));
        }
        self.data.push('z');
    }

    /// The `<path>` with these attributes, or nothing if nothing was drawn.
    pub fn path(&self, attributes: &str) -> String {
        if self.data.is_empty() {
            String::new()
        } else {
            format!("<path {attributes} d=\"{}\"/>\n", self.data)
        }
    }

    /// Gives the place where it began.
    fn trace(&mut self, points: impl IntoIterator<Item = DVec2>) -> Option<I64Vec2> {
        let mut start = None;
        for (index, point) in points.into_iter().enumerate() {
            let to = (point * 10.0).round().as_i64vec2();
            let step = to - std::mem::replace(&mut self.at, to);
            let [x, y] = step.to_array().map(Tenths);
            let gap = if step.y < 0 { "" } else { " " };
            match (start, step.x, step.y) {
                (None, ..) => self.put(format_args!("M{} {}", Tenths(to.x), Tenths(to.y))),
                // Renderers add steps up in single precision, and would drift on a long wall.
                _ if index % 64 == 0 => self.put(format_args!("L{} {}", Tenths(to.x), Tenths(to.y))),
                (_, 0, 0) => {}
                (_, _, 0) => self.put(format_args!("h{x}")),
                (_, 0, _) => self.put(format_args!("v{y}")),
                _ => self.put(format_args!("l{x}{gap}{y}")),
            }
            start = start.or(Some(to));
        }
        start
    }

    fn put(&mut self, text: fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = self.data.write_fmt(text);
    }
}
