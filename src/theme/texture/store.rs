//! Keeps painted maps, so that they outlive dungeons, and lets go of those that edits left behind.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::maps::Maps;

/// How many versions of one surface of a user's theme are kept: this one, and the one that undo brings back.
const VERSIONS: usize = 2;
/// Enough for a theme of its own on each of twenty levels.
const MOST_KEPT: usize = 100;

/// One surface of one file, through all its edits.
pub(super) type Slot = (&'static str, &'static str);

type Shared = Arc<OnceLock<Arc<Maps>>>;

/// Each with the digest of what it shows. The last was used last.
static KEPT: Mutex<Vec<(Slot, u64, Shared)>> = Mutex::new(Vec::new());

pub(super) fn fetch(slot: Slot, digest: u64, paint: impl FnOnce() -> Maps) -> Arc<Maps> {
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let known = kept.iter().position(|entry| (entry.0, entry.1) == (slot, digest));
    let maps = known.map(|index| kept.remove(index).2).unwrap_or_default();
    let versions: Vec<usize> = (0..kept.len()).filter(|&index| kept[index].0 == slot).collect();
    if versions.len() >= VERSIONS {
        kept.remove(versions[0]);
    } else if kept.len() >= MOST_KEPT {
        kept.remove(0);
    }
    kept.push((slot, digest, maps.clone()));
    // Others need not wait while this one is painted.
    drop(kept);
    maps.get_or_init(|| Arc::new(paint())).clone()
}
