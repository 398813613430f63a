//! Joins the nodes of all spaces into one tree, under their levels.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::branch::{Branch, MeshSource};
use super::meshes::{MeshEntry, Meshes};
use super::shared::{Shared, Stock};
use super::{Extruded, Model, Node, Role};
use crate::base::progress::Progress;
use crate::stages::furnish::Contents;
use crate::stages::plan::Plan;
use crate::theme::Library;

/// Puts doors, props, lights and markers into the shells. `stock` only saves time.
pub(crate) fn assemble(
    plan: &Plan,
    contents: &Contents,
    extruded: &Arc<Extruded>,
    stock: &mut Stock,
    progress: &Progress,
) -> Option<Model> {
    progress.expect(plan.spaces.len());
    let branches = progress.each(plan.spaces.len(), |space| Branch::of(plan, contents, extruded, space))?;
    let count = 1 + plan.levels.len() + branches.iter().map(|branch| branch.nodes.len()).sum::<usize>();
    let (ceilings, springs) = (extruded.ceilings().to_vec(), extruded.springs().to_vec());
    let (notes, meshes) =
        (extruded.notes.clone(), Meshes { entries: Vec::new(), extruded: Arc::clone(extruded) });
    let model = Model { meshes, nodes: Vec::with_capacity(count), ceilings, springs, notes };
    if stock.library != contents.library {
        *stock = Stock { meshes: FxHashMap::default(), library: Arc::clone(&contents.library) };
    }
    let (mut tree, mut branches) = (
        Tree { model, shared: FxHashMap::default(), stock, library: &contents.library },
        branches.into_iter(),
    );
    tree.model.nodes.push(Node::new("dungeon".to_owned(), Role::Root, None));
    for (index, level) in plan.levels.iter().enumerate() {
        let parent = tree.model.nodes.len();
        tree.model.nodes.push(Node::new(format!("level_{:02}", index + 1), Role::Level(index), Some(0)));
        branches.by_ref().take(level.spaces.len()).for_each(|branch| tree.graft(branch, parent));
    }
    let Tree { model, shared, .. } = tree;
    stock.meshes = shared
        .into_iter()
        .filter_map(|(key, mesh)| Some((key, Arc::clone(model.meshes.given(mesh)?))))
        .collect();
    Some(model)
}

struct Tree<'a> {
    model: Model,
    /// The place of each among the model's meshes.
    shared: FxHashMap<Shared, usize>,
    stock: &'a Stock,
    library: &'a Library,
}

impl Tree<'_> {
    fn graft(&mut self, branch: Branch, level: usize) {
        let first = self.model.nodes.len();
        for mut node in branch.nodes {
            node.parent = Some(node.parent.map_or(level, |parent| first + parent));
            node.mesh = node.mesh.map(|mesh| self.mesh(&branch.meshes[mesh]));
            self.model.nodes.push(node);
        }
    }

    fn mesh(&mut self, source: &MeshSource) -> usize {
        let mut add = |mesh| {
            self.model.meshes.entries.push(mesh);
            self.model.meshes.count() - 1
        };
        match source {
            MeshSource::Own(mesh) => add(mesh.clone()),
            MeshSource::Shared(key) => *self.shared.entry(*key).or_insert_with(|| {
                add(MeshEntry::Made(
                    self.stock.meshes.get(key).map_or_else(|| key.mesh(self.library).into(), Arc::clone),
                ))
            }),
        }
    }
}
