//! A recipe's bare tile map.

use super::Recipe;
use crate::base::error::{Error, Result};
use crate::base::tiles::TileMap;
use crate::stages::layout::LAYOUTS;

impl Recipe {
    /// The tiles that the top level is drawn on, and its layout's report. This builds no meshes, so
    /// it is far quicker than [`Self::generate`], and has the same floor, but for what is carved into that later:
    /// the way in, short cuts, stairs and the lair of a cave.
    ///
    /// Fails if the layout does not draw on tiles, or if some parameters cannot work together.
    ///
    /// ```
    /// let map = undercroft::Recipe::new("maze")?.set_seed(7_u64).tile_map()?;
    /// assert!(map.is_floor(map.rooms()[0].corner()));
    /// # Ok::<(), undercroft::Error>(())
    /// ```
    pub fn tile_map(&self) -> Result<TileMap> {
        self.check()?;
        let (top, layout) = (Some(1), self.layout(Some(1)));
        (layout.read)(&self.values, top).tile_map(self.level_seed(top), self.dice()).ok_or_else(|| {
            let tiled: Vec<_> = LAYOUTS.iter().filter(|other| other.tiled).map(|other| other.name).collect();
            Error::input(format_args!(
                "the layout {} does not draw on tiles, so it has no tile map; these do: {}",
                layout.name,
                tiled.join(", ")
            ))
        })
    }
}
