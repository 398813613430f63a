//! The most that Undercroft takes in and gives out. `docs/limits.md` says what each costs.

/// Levels in one dungeon.
pub(crate) const MOST_LEVELS: u32 = 20;
/// Points of `spine` and rooms of `rows`, on all levels together.
pub(crate) const MOST_POINTS: u64 = 160_000;
/// Tiles of rock and floor, on all levels together.
pub(crate) const MOST_TILES: u64 = 2_000_000;
/// The longest side of a level, in metres. From 8192 on, single precision is too coarse for the
/// millimetres of a mesh; the rest is left for stairs that run round the outside.
pub(crate) const LONGEST_SIDE: f64 = 7800.0;
/// Edits in one recipe.
pub(crate) const MOST_EDITS: usize = 10_000;

/// Whether this runs in a browser, which has one thread, no disk and at most 4 GB.
pub(crate) const IS_WEB: bool = cfg!(target_family = "wasm");
/// Bytes that a dungeon may be expected to take, so that a machine with 16 GB can build any. A browser holds
/// two while it rebuilds, and their meshes twice.
pub(crate) const MOST_MEMORY: f64 = if IS_WEB { 0.5e9 } else { 10e9 };
/// Characters of a link. Windows passes a program 32,767 in all.
pub(crate) const LONGEST_LINK: usize = 30_000;

/// Bytes of a recipe, a map to import or a theme. A folder of room shapes may have half.
pub(crate) const LARGEST_INPUT: u64 = 16 << 20;
/// Bytes of a saved recipe with all the images and maps that it embeds.
pub(crate) const LARGEST_RECIPE: u64 = 256 << 20;
/// Bytes of a `.json` or `.gltf` that is opened for the recipe in it.
pub(crate) const LARGEST_EXPORT: u64 = 2 << 30;
/// Bytes of a glTF file that is written, which is all that a `.glb` can hold.
pub(crate) const LARGEST_OUTPUT: u64 = u32::MAX as u64;
