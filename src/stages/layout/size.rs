//! How large a level will be, told from its parameters before anything is drawn.

/// The last three measures are estimates, which err on the large side.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    /// The parameters whose product is the number of points or tiles.
    pub axes: &'static [&'static str],
    /// Other parameters that make it much larger or smaller.
    pub scales: &'static [&'static str],
    /// Parameters that count rooms, and so go with the area if the map is to be as full.
    pub counts: &'static [&'static str],
    pub points: u64,
    pub tiles: u64,
    /// Its longest side, in metres.
    pub side: f64,
    /// In square metres.
    pub floor: f64,
    /// The length of all walls, in metres.
    pub walls: f64,
    pub rooms: f64,
}

impl Size {
    /// A map of tiles that are `cell` metres wide, with no floor yet.
    pub fn of_map(axes: &'static [&'static str], [width, height]: [i32; 2], cell: f64) -> Self {
        Self {
            axes,
            scales: &["shell.cell_size"],
            tiles: width as u64 * height as u64,
            side: f64::from(width.max(height)) * cell,
            ..Self::default()
        }
    }

    /// Adds rooms whose sides are `width` and `depth` metres long.
    pub fn with_rooms(self, count: f64, [width, depth]: [f64; 2]) -> Self {
        Self {
            floor: self.floor + count * width * depth,
            walls: self.walls + count * 2.0 * (width + depth),
            rooms: self.rooms + count,
            ..self
        }
    }

    /// Adds corridors that are `length` metres long together.
    pub fn with_corridors(self, length: f64, width: f64) -> Self {
        Self { floor: self.floor + length * width, walls: self.walls + 2.0 * length, ..self }
    }
}
