//! An edit is built and shown first, and comes into the draft only if it holds.

use super::wishes::Request;
use crate::base::limits::MOST_EDITS;
use crate::dungeon::Dungeon;
use crate::recipe::Recipe;
use crate::stages::edit::{Change, Edit};

pub(super) struct Proposal {
    pub recipe: Recipe,
    /// The place of its first edit that has to hold.
    first: usize,
    pins: Option<String>,
    pub selects: Option<String>,
    /// Whether its gesture has ended.
    pub is_final: bool,
}

impl Recipe {
    pub(in crate::viewer) fn is_pinned(&self, room: &str) -> bool {
        self.edits.iter().any(|edit| edit.is_pin() && !edit.off && edit.target == room)
    }

    fn is_own(&self, edit: &Edit) -> bool {
        self.canvas(edit.level()).is_that_of(edit)
    }

    /// Takes out the last pin of a room, if that was made under this seed and nothing leans on it. A new one is to follow.
    fn loosen(&mut self, room: &str) -> bool {
        let pin = self.edits.iter().rposition(|edit| edit.is_pin() && !edit.off && edit.target == room);
        let leans = |edit: &Edit| {
            edit.target.starts_with(room)
                && (edit.target[room.len()..].starts_with('/') || edit.target == room && !self.is_own(edit))
        };
        pin.filter(|&pin| self.is_own(&self.edits[pin]) && !self.edits[pin..].iter().any(leans))
            .map(|pin| self.edits.remove(pin))
            .is_some()
    }

    /// Puts in a name or a note as it is typed, in the place of the last such edit unless a pin has come since.
    pub(in crate::viewer) fn retype(&mut self, mut edit: Edit) {
        self.claim(&mut edit);
        let is_alike =
            |other: &Edit| std::mem::discriminant(&other.change) == std::mem::discriminant(&edit.change);
        let last = self.edits.iter().rposition(|other| {
            other.target == edit.target && (other.is_pin() || is_alike(other) && self.is_own(other))
        });
        match last.filter(|&last| !self.edits[last].is_pin()) {
            Some(last) => self.edits[last] = edit,
            None => _ = self.add_edits(vec![edit]),
        }
    }
}

impl Proposal {
    pub fn of(draft: &Recipe, Request { mut edits, pins, selects, .. }: Request, is_final: bool) -> Self {
        let mut recipe = draft.clone();
        edits.iter_mut().for_each(|edit| recipe.claim(edit));
        // Two moves of a room in a row are one, so that its passages are dug only once.
        if let (
            [.., Edit { change: Change::Move { by: before, .. }, target, seed, off: false, .. }, pin],
            [edit],
        ) = (&draft.edits[..], &mut edits[..])
            && let Change::Move { by, .. } = &mut edit.change
            && pin.is_pin()
            && [target, &pin.target] == [&edit.target; 2]
            && [seed, &pin.seed] == [&edit.seed; 2]
        {
            *by = [0, 1].map(|axis| ((by[axis] + before[axis]) * 100.0).round() / 100.0);
            recipe.edits.truncate(draft.edits.len() - 2);
        }
        let first = recipe.edits.len();
        recipe.edits.extend(edits);
        Self { recipe, first, pins, selects, is_final }
    }

    /// Switches an edit on or off, or else removes it. A pin that holds what it did is made anew.
    pub fn without(draft: &Recipe, index: usize, is_removed: bool) -> Option<Self> {
        let (mut recipe, edit) = (draft.clone(), draft.edits.get(index)?);
        if is_removed {
            recipe.edits.remove(index);
        } else {
            recipe.edits[index].off ^= true;
        }
        let room = edit.subject().map(|room| room.to_string()).filter(|_| !edit.is_pin());
        let is_held =
            |room: &String| draft.edits[index..].iter().any(|pin| pin.is_pin() && pin.target == *room);
        let pins = room.filter(|room| is_held(room) && recipe.loosen(room));
        Some(Self { first: recipe.edits.len(), recipe, pins, selects: None, is_final: true })
    }

    /// Why it does not hold in its dungeon, if it does not.
    pub fn objection(&self, dungeon: &Dungeon) -> Option<String> {
        let sleeps = dungeon.sleeping_edits().range(self.first..).next().map(|(_, why)| (*why).to_owned());
        sleeps
            .or((self.recipe.edits.len() >= MOST_EDITS)
                .then(|| format!("a recipe may have {MOST_EDITS} edits")))
    }

    pub fn accept(mut self, dungeon: &Dungeon) -> Recipe {
        let mut pin = Edit::new(Change::PIN, self.pins.unwrap_or_default());
        pin.fill_pin(Some((&dungeon.plan, &dungeon.contents)));
        if pin.keepsake().is_some() {
            self.recipe.claim(&mut pin);
            self.recipe.loosen(&pin.target);
            self.recipe.edits.push(pin);
        }
        self.recipe
    }
}
