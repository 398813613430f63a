//! Opens a file. Telling what was typed into an export takes every stage, so this stands after them.

use std::path::Path;

use crate::base::error::Result;
use crate::export::typed_changes;
use crate::recipe::Recipe;

impl Recipe {
    /// Opens a recipe, the one inside a `.glb`, `.gltf` or `.json` that Undercroft wrote, or a map:
    /// the JSON of Watabou's One Page Dungeon, donjon's JSON or TSV, or text. The content tells
    /// which it is. [`Self::warnings`] then says what of the file does not go into the dungeon.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (mut recipe, edited) = Self::read_file(path)?;
        if let Some(changes) = edited.and_then(|text| typed_changes(&recipe, &text)) {
            recipe.remark(format!(
                "{}: {changes} no effect, because only the recipe in it is read",
                path.display()
            ));
        }
        Ok(recipe)
    }
}
