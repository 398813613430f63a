//! Opens a file. Telling what was typed into an export takes every stage, so this stands after them.

use std::path::{Path, PathBuf};

use super::json::typed_changes;
use crate::base::error::Result;
use crate::base::files::Store;
use crate::recipe::Recipe;

impl Recipe {
    /// Opens a recipe, the one inside a `.glb`, `.gltf` or `.json` that Undercroft wrote, or a map:
    /// the JSON of Watabou's One Page Dungeon, donjon's JSON or TSV, or text. The content tells
    /// which it is. [`Self::warnings`] then says what of the file does not go into the dungeon.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::open(&Store::Disk, path.as_ref())
    }

    /// The same from names and bytes, with no disk. The first file is opened, and the others are those that
    /// it names. One of those is also found without its folders, if no other has its name.
    ///
    /// ```
    /// let recipe = undercroft::Recipe::load_files([("cell.txt", "#####\n#.@.#\n#...#\n#####\n")])?;
    /// assert_eq!(recipe.generate()?.rooms().count(), 1);
    /// # Ok::<(), undercroft::Error>(())
    /// ```
    pub fn load_files(
        files: impl IntoIterator<Item = (impl Into<PathBuf>, impl Into<Vec<u8>>)>,
    ) -> Result<Self> {
        let (store, first) = Store::given(files)?;
        Self::open(&store, &first)
    }

    fn open(store: &Store, path: &Path) -> Result<Self> {
        let (mut recipe, edited) = Self::read_file(store, path)?;
        if let Some(changes) = edited.and_then(|text| typed_changes(&recipe, &text)) {
            recipe.remark(format!(
                "{}: {changes} no effect, because only the recipe in it is read",
                path.display()
            ));
        }
        Ok(recipe)
    }
}
