//! Brings what was edited in a recipe's file into a copy that has changes of its own.

use std::collections::BTreeSet;

use super::Recipe;
use super::names::full_name;

impl Recipe {
    /// Itself with each change from `before` to `after`, and the names of its own changes that those overrule.
    pub(crate) fn merged(&self, before: &Self, after: &Self) -> (Self, Vec<String>) {
        let (mut merged, mut overruled) = (after.clone(), Vec::new());
        if after.seed == before.seed {
            merged.seed.clone_from(&self.seed);
        } else if self.seed != before.seed && self.seed != after.seed {
            overruled.push("seed".to_owned());
        }
        // Those that were made here since come after those of the file.
        match self.edits.strip_prefix(&before.edits[..]) {
            _ if after.edits == before.edits => merged.edits.clone_from(&self.edits),
            Some(own) => merged.edits.extend(own.iter().filter(|edit| !after.edits.contains(edit)).cloned()),
            None => overruled.extend((self.edits != after.edits).then(|| "the edits".to_owned())),
        }
        let keys: BTreeSet<_> =
            [self, before, after].iter().flat_map(|recipe| recipe.values.0.keys()).collect();
        for key in keys {
            let [own, old, new] = [self, before, after].map(|recipe| recipe.values.0.get(key));
            if new == old {
                merged.values.0.remove(key);
                merged.values.0.extend(own.map(|value| (*key, value.clone())));
            } else if own != old && own != new {
                overruled.push(full_name(key.0, key.1));
            }
        }
        (merged, overruled)
    }
}

#[cfg(test)]
mod tests {
    use crate::tests::recipe;

    #[test]
    fn each_side_keeps_its_changes_and_the_file_wins_where_both_made_one() {
        let before = recipe("spine", &["spine.rows=5", "spine.loops=0.5"]);
        let own = recipe("spine", &["spine.rows=6", "spine.columns=3", "seed=own"]);
        assert_eq!(own.merged(&before, &before), (own.clone(), vec![]));
        let after = recipe("spine", &["spine.rows=7", "spine.loops=0.5", "play.locks=2"]);
        let expected = recipe("spine", &["spine.rows=7", "spine.columns=3", "seed=own", "play.locks=2"]);
        assert_eq!(own.merged(&before, &after), (expected, vec!["spine.rows".to_owned()]));
    }
}
