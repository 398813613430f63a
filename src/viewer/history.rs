//! Undo and redo, which also go back to the document that was open before.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::Launch;
use super::document::Documents;
use crate::recipe::Recipe;

const MOST_STEPS: usize = 500;

pub(super) fn plugin(app: &mut App) {
    let present = (app.world().resource::<Launch>().recipe.clone(), 0);
    app.insert_resource(History { past: VecDeque::new(), present, future: Vec::new() });
}

/// A draft, and the index of its document.
type Revision = (Recipe, usize);

#[derive(Resource)]
pub(super) struct History {
    past: VecDeque<Revision>,
    /// As it was when the last edit ended.
    present: Revision,
    future: Vec<Revision>,
}

impl History {
    fn has_changed(&self, draft: &Recipe, documents: &Documents) -> bool {
        *draft != self.present.0 || documents.index != self.present.1
    }

    /// Makes one step of whatever has changed. Call it when no drag or typing is going on.
    pub fn commit(&mut self, draft: &Recipe, documents: &Documents) {
        if self.has_changed(draft, documents) {
            self.past.push_back(std::mem::replace(&mut self.present, (draft.clone(), documents.index)));
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.future.clear();
        }
    }

    pub fn can_undo(&self, draft: &Recipe, documents: &Documents) -> bool {
        !self.past.is_empty() || self.has_changed(draft, documents)
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, draft: &mut Recipe, documents: &mut Documents) {
        self.commit(draft, documents);
        self.future.extend(self.past.pop_back().map(|before| std::mem::replace(&mut self.present, before)));
        (*draft, documents.index) = self.present.clone();
    }

    pub fn redo(&mut self, draft: &mut Recipe, documents: &mut Documents) {
        self.commit(draft, documents);
        self.past.extend(self.future.pop().map(|after| std::mem::replace(&mut self.present, after)));
        (*draft, documents.index) = self.present.clone();
    }
}
