//! Undo and redo by named steps, which also go back to the document that was open before.

use bevy::prelude::*;

use super::Launch;
use super::document::{Document, Documents};
use super::phrases::{edit_text, value_text};
use crate::recipe::{LAYOUT, Recipe, SEED, STORY, TITLE, all_params};

const MOST_STEPS: usize = 500;
/// A step that changes more values than this is named by how many.
const MOST_NAMED: usize = 2;

pub(super) fn plugin(app: &mut App) {
    let recipe = app.world().resource::<Launch>().recipe.clone();
    app.insert_resource(History::from(recipe));
}

struct Revision {
    /// Of the step that led to it.
    name: String,
    recipe: Recipe,
    /// The index of its document.
    document: usize,
}

#[derive(Resource)]
pub(super) struct History {
    revisions: Vec<Revision>,
    /// Which of them the draft was when the last edit ended.
    pub place: usize,
}

impl From<Recipe> for History {
    fn from(recipe: Recipe) -> Self {
        Self {
            revisions: vec![Revision { name: "As it was opened".to_owned(), recipe, document: 0 }],
            place: 0,
        }
    }
}

/// Such as "Corridor width: 2.4 m to 3 m".
fn name_of(before: &Recipe, after: &Recipe) -> String {
    let mut changes =
        Vec::from_iter((before.seed() != after.seed()).then(|| format!("Seed: {:.40}", after.seed())));
    if before.edits != after.edits {
        let mut new = after.edits.iter().filter(|edit| !before.edits.contains(edit));
        changes.push(new.next().map_or("Removed an edit".to_owned(), |edit| {
            edit_text(edit) + if edit.off { ", switched off" } else { "" }
        }));
    }
    let mut keys = Vec::from_iter([before, after].into_iter().flat_map(|recipe| recipe.values().0.keys()));
    keys.sort();
    keys.dedup();
    for key @ &(scope, name) in keys {
        let param = all_params().chain([&LAYOUT, &SEED, &TITLE, &STORY]).find(|param| param.name == name);
        if let Some(param) = param.filter(|_| before.values().0.get(key) != after.values().0.get(key)) {
            let [old, new] = [before, after].map(|recipe| value_text(param, &recipe.get(scope, param)));
            let level = scope.map_or(String::new(), |level| format!(" of level {level}"));
            let how = match name {
                _ if [SEED.name, TITLE.name, STORY.name].contains(&name) => format!("{new:.40}"),
                _ if old == new => format!("{new} again"),
                _ => format!("{old} to {new}"),
            };
            changes.push(format!("{}{level}: {how}", param.label));
        }
    }
    if changes.len() > MOST_NAMED { format!("{} values at once", changes.len()) } else { changes.join(", ") }
}

impl History {
    fn has_changed(&self, draft: &Recipe, documents: &Documents) -> bool {
        let present = &self.revisions[self.place];
        *draft != present.recipe || documents.index != present.document
    }

    /// Makes one step of whatever has changed. Call it when no drag or typing is going on.
    pub fn commit(&mut self, draft: &Recipe, documents: &Documents) {
        if !self.has_changed(draft, documents) {
            return;
        }
        let present = &self.revisions[self.place];
        let name = match documents.index == present.document {
            true => name_of(&present.recipe, draft),
            false => format!("Opened {}", documents.current().name),
        };
        self.revisions.truncate(self.place + 1);
        self.revisions.push(Revision { name, recipe: draft.clone(), document: documents.index });
        self.revisions.drain(..self.revisions.len().saturating_sub(MOST_STEPS + 1));
        self.place = self.revisions.len() - 1;
    }

    /// The oldest first.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.revisions.iter().map(|revision| revision.name.as_str())
    }

    /// The recipe that undo would give.
    pub fn before(&self, draft: &Recipe, documents: &Documents) -> Option<&Recipe> {
        let place = self.place.checked_sub(usize::from(!self.has_changed(draft, documents)))?;
        Some(&self.revisions[place].recipe)
    }

    /// Undoes the steps since `shown`, or the last one if that was only passed in a drag. With nothing to undo it
    /// begins a document, so that no work is replaced.
    pub fn return_to(&mut self, shown: Option<&Recipe>, draft: &mut Recipe, documents: &mut Documents) {
        self.commit(draft, documents);
        let mut earlier = self.revisions[..=self.place].iter().rev();
        match earlier.position(|revision| Some(&revision.recipe) == shown).unwrap_or(1) {
            steps if steps <= self.place => self.step(-(steps as isize), draft, documents),
            _ => {
                *draft = Recipe::default();
                documents.begin(Document::of(draft));
            }
        }
    }

    /// Undoes some steps if `by` is negative, and else redoes them.
    pub fn step(&mut self, by: isize, draft: &mut Recipe, documents: &mut Documents) {
        self.commit(draft, documents);
        self.place = self.place.saturating_add_signed(by).min(self.revisions.len() - 1);
        let Revision { recipe, document, .. } = &self.revisions[self.place];
        (*draft, documents.index) = (recipe.clone(), *document);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_named_by_what_they_changed_and_one_can_go_to_any() {
        let (mut draft, mut documents) = (Recipe::default(), Documents::with(Document::default()));
        let mut history = History::from(draft.clone());
        for (name, value) in
            [("look.props", "0.8"), ("levels.count", "2"), ("level.2.seed", "7"), ("seed", "x")]
        {
            history.commit(draft.set(name, value).unwrap(), &documents);
        }
        assert_eq!(
            Vec::from_iter(history.names().skip(1)),
            ["Furniture and clutter: 50 % to 80 %", "Levels: 1 to 2", "Seed of level 2: 7", "Seed: x"]
        );
        assert_eq!(history.before(&draft, &documents).unwrap().seed(), Recipe::default().seed());
        history.step(-9, &mut draft, &mut documents);
        assert!(draft == Recipe::default() && history.before(&draft, &documents).is_none());
        history.step(2, &mut draft, &mut documents);
        assert_eq!((draft.levels().count(), draft.own_seed(Some(2))), (2, None));
        history.return_to(Some(&Recipe::new("cave").unwrap()), &mut draft, &mut documents);
        assert_eq!((history.place, documents.index), (1, 0));
        history.return_to(Some(&Recipe::default()), &mut draft, &mut documents);
        assert!(draft == Recipe::default() && (history.place, history.names().len()) == (0, 5));
        history.return_to(None, &mut draft, &mut documents);
        assert_eq!(documents.index, 1);
    }
}
