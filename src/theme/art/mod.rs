//! The user's own models: props, doors, and the kit that clads the shell.

pub(super) mod keys;
mod shelf;
mod pieces;
mod entries;
mod likeness;
mod kit;
mod own_props;
mod read;
mod names;
mod guess;
mod blocks;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use self::blocks::any_kit;
pub use self::blocks::kit_of_boxes;
#[cfg(test)]
pub(crate) use self::blocks::{Blocks, plain_kit};
pub(crate) use self::guess::{guess_theme, models_in};
pub(crate) use self::kit::{Cladding, KitPiece};
pub(super) use self::likeness::Semblance;
pub(crate) use self::pieces::{FLOOR_RELIEF, WALL_RELIEF};
pub(crate) use self::read::is_prop_name;
pub(super) use self::read::read;
use super::furnishing::{PLAIN, SETS, SetItem};
use super::mesh::Mesh;
use super::props::{PropId, PropKind};
use super::texture::Material;

/// Its materials and its props count from the first that is not shipped, until a library gives them their places.
#[derive(Clone, Debug, Default)]
pub(crate) struct Art {
    pub(super) materials: Vec<Arc<Material>>,
    pub(super) props: Vec<PropKind>,
    /// These have variants, or are empty.
    pub torches: Vec<Mesh>,
    pub keys: Vec<Mesh>,
    /// Those of plain and of locked doors, each as a whole leaf and as half of one.
    pub leaves: [Vec<[Mesh; 2]>; 2],
    pub cladding: Cladding,
    /// What takes the place of a shipped set of furniture.
    sets: BTreeMap<String, Vec<SetItem>>,
    /// What props add to the sets of some purposes, or of all.
    rules: Vec<(Option<Vec<String>>, SetItem)>,
    /// The shipped props that go only where their own rules say.
    ruled: Vec<PropId>,
    pub notes: Vec<String>,
}

impl Art {
    pub fn set_for(&self, purpose: Option<&str>) -> &[SetItem] {
        let named = |name: &str| self.sets.get(name).or_else(|| SETS.get(name));
        purpose.and_then(named).or_else(|| named(PLAIN)).map_or(&[], Vec::as_slice)
    }

    pub fn rules_for(&self, purpose: Option<&str>) -> impl Iterator<Item = &SetItem> {
        let holds = move |all: &Vec<String>| all.iter().any(|own| Some(own.as_str()) == purpose);
        self.rules
            .iter()
            .filter(move |(purposes, _)| purposes.as_ref().is_none_or(holds))
            .map(|(_, item)| item)
    }

    #[cfg(feature = "viewer")]
    pub fn has_props(&self) -> bool {
        !self.props.is_empty()
    }

    pub fn is_ruled(&self, shipped: PropId) -> bool {
        self.ruled.contains(&shipped)
    }

    pub(super) fn meshes(&mut self) -> impl Iterator<Item = &mut Mesh> {
        let props = self.props.iter_mut().flat_map(|kind| kind.models.iter_mut().chain([&mut kind.mesh]));
        let leaves = self.leaves.iter_mut().flatten().flatten();
        props.chain(&mut self.torches).chain(&mut self.keys).chain(leaves).chain(self.cladding.meshes())
    }
}
