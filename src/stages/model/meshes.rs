//! The meshes of a model. Those of a large dungeon's spaces are made when they are first asked for.

use std::ops::Index;
use std::sync::Arc;

use rayon::prelude::*;

use super::Mesh;
use super::shell::{Extruded, Fabric};

/// Indexing makes a mesh that is due, and keeps it.
#[derive(Clone)]
pub(crate) struct Meshes {
    pub(super) entries: Vec<MeshEntry>,
    pub(super) extruded: Arc<Extruded>,
}

#[derive(Clone)]
pub(super) enum MeshEntry {
    Made(Arc<Mesh>),
    /// One of a bay. It may turn out to have no parts.
    Due(usize, Fabric),
}

impl MeshEntry {
    /// Nothing, if the bay is known to have none.
    pub fn of(extruded: &Extruded, bay: usize, fabric: Fabric) -> Option<Self> {
        if !extruded.is_whole() {
            return (fabric != Fabric::Water || extruded.has_water(bay)).then_some(Self::Due(bay, fabric));
        }
        let mesh = &extruded.made(bay)[fabric as usize];
        (fabric == Fabric::Shell || !mesh.parts.is_empty()).then(|| Self::Made(Arc::clone(mesh)))
    }
}

impl Index<usize> for Meshes {
    type Output = Mesh;

    fn index(&self, index: usize) -> &Mesh {
        match &self.entries[index] {
            MeshEntry::Made(mesh) => mesh,
            &MeshEntry::Due(bay, fabric) => &self.extruded.made(bay)[fabric as usize],
        }
    }
}

#[cfg(test)]
impl std::ops::IndexMut<usize> for Meshes {
    fn index_mut(&mut self, index: usize) -> &mut Mesh {
        let MeshEntry::Made(mesh) = &mut self.entries[index] else { panic!("mesh {index} is due") };
        Arc::make_mut(mesh)
    }
}

impl PartialEq for Meshes {
    fn eq(&self, other: &Self) -> bool {
        self.count() == other.count()
            && (0..self.count()).into_par_iter().all(|mesh| self[mesh] == other[mesh])
    }
}

impl Meshes {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Whether all were made with the model.
    #[cfg(any(test, feature = "plugin"))]
    pub fn is_whole(&self) -> bool {
        self.extruded.is_whole()
    }

    /// A mesh that was made with the model, as any is that nodes share.
    pub fn given(&self, index: usize) -> Option<&Arc<Mesh>> {
        if let MeshEntry::Made(mesh) = &self.entries[index] { Some(mesh) } else { None }
    }

    /// How many bays have their meshes in memory.
    #[cfg(test)]
    pub fn kept_bays(&self) -> usize {
        (0..self.extruded.news()[1]).filter(|&bay| self.extruded.slot(bay).all.get().is_some()).count()
    }

    /// In order, and each once.
    fn bays(&self, meshes: impl Iterator<Item = usize>) -> Vec<usize> {
        let bay =
            |mesh: usize| if let MeshEntry::Due(bay, _) = self.entries[mesh] { Some(bay) } else { None };
        let mut bays = Vec::from_iter(meshes.filter_map(bay));
        bays.sort_unstable();
        bays.dedup();
        bays
    }

    /// Makes those that are due on all threads, and keeps them.
    pub fn make(&self, meshes: impl Iterator<Item = usize>) {
        self.bays(meshes).into_par_iter().with_max_len(16).for_each(|bay| _ = self.extruded.made(bay));
    }

    /// Makes those that are due on all threads, and keeps none.
    pub fn lend(&self, meshes: &[usize]) -> Vec<Arc<Mesh>> {
        let bays = self.bays(meshes.iter().copied());
        let lent: Vec<_> = bays.par_iter().with_max_len(16).map(|&bay| self.extruded.lend(bay)).collect();
        let mesh = |&mesh: &usize| match &self.entries[mesh] {
            MeshEntry::Made(mesh) => mesh,
            &MeshEntry::Due(bay, fabric) => &lent[bays.partition_point(|&it| it < bay)][fabric as usize],
        };
        meshes.iter().map(mesh).cloned().collect()
    }

    /// A mesh with the floor of a space, or if that is cut up, with some of it.
    pub fn with_floor(&self, space: usize) -> Arc<Mesh> {
        self.extruded.with_floor(self.extruded.bays_of(space).start)
    }

    /// With its caps. It is a guess for one that was due, whether that has been made since or not.
    pub fn likely_triangles(&self, index: usize) -> usize {
        match self.entries[index] {
            MeshEntry::Made(ref mesh) => mesh.triangle_count(),
            MeshEntry::Due(bay, Fabric::Shell) => self.extruded.likely_triangles(bay),
            MeshEntry::Due(..) => 0,
        }
    }
}

#[cfg(feature = "plugin")]
impl Meshes {
    /// The box around the floor under one that was due, if that is a part of a space that is cut up.
    pub fn bay_bounds(&self, index: usize, space: usize) -> Option<crate::base::geom::Bounds> {
        let MeshEntry::Due(bay, _) = self.entries[index] else { return None };
        (self.extruded.bays_of(space).len() > 1).then(|| self.extruded.bounds_of(bay))
    }

    /// What holds a mesh. A rebuild that did not change the mesh has the very same.
    pub fn holder(&self, index: usize) -> std::sync::Weak<dyn Send + Sync> {
        match self.entries[index] {
            MeshEntry::Made(ref mesh) => Arc::downgrade(mesh) as _,
            MeshEntry::Due(bay, _) => Arc::downgrade(self.extruded.slot(bay)) as _,
        }
    }

    /// Those that are used, and if some meshes are due, a few more.
    pub fn materials(&self) -> std::collections::BTreeSet<crate::theme::texture::MaterialId> {
        let mut used = std::collections::BTreeSet::new();
        used.extend(crate::theme::texture::MaterialId::common().filter(|_| !self.is_whole()));
        for entry in &self.entries {
            match *entry {
                MeshEntry::Made(ref mesh) => used.extend(mesh.parts.iter().map(|part| part.material)),
                MeshEntry::Due(bay, Fabric::Shell) => used.extend(self.extruded.materials_of(bay)),
                MeshEntry::Due(..) => {}
            }
        }
        used
    }
}
