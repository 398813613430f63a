//! A recipe's edits. One that is typed is tied to its room and its seed as soon as it is read.

use toml::de::{DeTable, DeValue};

use super::edit_keys::{self, id_parts};
use super::{Recipe, SEED};
use crate::base::error::{Error, Result};
use crate::base::files::{self, line_at};
use crate::base::limits::MOST_EDITS;
use crate::base::params::Value;
use crate::stages::edit::{Change, Edit, Keepsake};
use crate::stages::furnish::Contents;
use crate::stages::plan::Plan;
use crate::stages::sketch::Uid;

pub(super) const TABLE: &str = "edit";

/// The value of the key `edit`, which starts at `start`. A mistake comes with its place in the text.
pub(super) fn read(value: &DeValue, start: usize) -> Result<Vec<Edit>, (usize, Error)> {
    let one = |value: &DeValue, start: usize| match value.as_table() {
        Some(table) => edit_keys::read(table, start),
        None => Err((start, Error::input("each edit must be a table under a line [[edit]]"))),
    };
    match value.as_array() {
        Some(all) if all.len() > MOST_EDITS => {
            Err((start, Error::input(format_args!("it has {} edits, but may have {MOST_EDITS}", all.len()))))
        }
        Some(all) => all.iter().map(|edit| one(edit.get_ref(), edit.span().start)).collect(),
        None => one(value, start).map(|edit| vec![edit]),
    }
}

/// The uid of what has an id.
fn uid_of(plan: &Plan, id: &str) -> Option<String> {
    let (kind, number, thing) = id_parts(id)?;
    let uid = match kind {
        "door" => plan.doorways.get(number.checked_sub(1)?)?.uid,
        "pit" => plan.pits.get(number.checked_sub(1)?)?.uid,
        _ => plan.spaces.iter().find(|space| space.number == number && space.id().starts_with(kind))?.uid,
    };
    Some(format!("{uid}{thing}"))
}

impl Edit {
    fn targets(&mut self) -> impl Iterator<Item = &mut String> {
        let to = match &mut self.change {
            Change::Link { to } | Change::Key { to } => Some(to),
            _ => None,
        };
        [&mut self.target].into_iter().chain(to)
    }

    /// Gives a pin its room, as that is in a dungeon.
    pub(crate) fn fill_pin(&mut self, dungeon: Option<(&Plan, &Contents)>) {
        let kept = dungeon.and_then(|(plan, contents)| {
            let is_it = |&room: &usize| {
                Some(plan.spaces[room].uid.on_level(plan.spaces[room].level, 0)) == self.subject()
            };
            plan.rooms().find(is_it).map(|room| Keepsake::of(plan, contents, room))
        });
        let room = kept.filter(Keepsake::is_sane).map(Box::new);
        self.change = Change::Pin { missed: room.is_none(), room };
    }
}

impl Recipe {
    /// Adds an edit, from the keys that stand under `[[edit]]` in a recipe. An id is that of the dungeon which the
    /// recipe gives now without any edit.
    ///
    /// Fails on a mistake in the text. An edit that cannot be made [sleeps](crate::Dungeon::sleeping_edits).
    ///
    /// ```
    /// let mut recipe = undercroft::Recipe::default();
    /// recipe.edit("do = 'name' \n target = 'room_005' \n text = \"Abbot's cell\"")?;
    /// recipe.edit("do = 'pin' \n target = 'room_005'")?.set_seed("another");
    /// assert!(recipe.generate()?.rooms().any(|room| room.name() == "Abbot's cell"));
    /// # Ok::<(), undercroft::Error>(())
    /// ```
    pub fn edit(&mut self, text: &str) -> Result<&mut Self> {
        let on_line =
            |(offset, error): (usize, Error)| error.at(format_args!("line {}", line_at(text, offset)));
        let table = DeTable::parse(text).map_err(|broken| {
            on_line((broken.span().map_or(0, |span| span.start), files::broken_toml(text, &broken)))
        })?;
        let edits = match table.get_ref().get(TABLE).filter(|_| table.get_ref().len() == 1) {
            Some(edits) => read(edits.get_ref(), 0),
            None => edit_keys::read(table.get_ref(), 0).map(|edit| vec![edit]),
        };
        self.add_edits(edits.map_err(on_line)?)
    }

    /// Its edits in their order, each as the text that [`Self::edit`] takes.
    pub fn edits(&self) -> impl ExactSizeIterator<Item = String> {
        self.edits.iter().map(|edit| edit.table().to_string())
    }

    /// Keeps only the edits whose places, counted from 0, `keeps` holds for.
    pub fn retain_edits(&mut self, mut keeps: impl FnMut(usize) -> bool) -> &mut Self {
        let mut places = 0..;
        self.edits.retain(|_| places.next().is_some_and(&mut keeps));
        self
    }

    pub(crate) fn add_edits(&mut self, edits: Vec<Edit>) -> Result<&mut Self> {
        let first = self.edits.len();
        if first + edits.len() > MOST_EDITS {
            return Err(Error::input(format_args!("a recipe may have {MOST_EDITS} edits")));
        }
        self.edits.extend(edits);
        self.tie_edits(first);
        Ok(self)
    }

    /// The uid for a room that is drawn on a level, counted from 0.
    pub(crate) fn next_drawn(&self, level: usize) -> Uid {
        let makers = self
            .edits
            .iter()
            .filter(|edit| matches!(edit.change, Change::Draw { .. } | Change::Pin { room: Some(_), .. }));
        let drawn = makers.filter_map(Edit::subject).filter(|uid| uid.is("drawn"));
        Uid::nth("drawn", drawn.map(|uid| uid.key().min(1 << 30) as usize).max().unwrap_or(0))
            .on_level(level, 0)
    }

    /// Gives an edit the seed and the layout that its level has, unless it has its own.
    pub(crate) fn claim(&self, edit: &mut Edit) {
        let canvas = self.canvas(edit.level());
        edit.seed.get_or_insert(canvas.seed);
        edit.layout.get_or_insert(canvas.layout.to_owned());
    }

    /// Itself under the seed that an edit gives, with its first `count` edits.
    fn as_for(&self, edit: &Edit, count: usize) -> Self {
        let mut recipe = self.clone();
        recipe.edits.truncate(count);
        match (&edit.seed, Some(edit.level() as u32 + 1)) {
            (Some(seed), level) if self.own_seed(level).is_some() => {
                recipe.put(level, &SEED, Value::Text(seed.clone()))
            }
            (Some(seed), _) => _ = recipe.set_seed(seed),
            (None, _) => {}
        }
        recipe
    }

    /// From the `first` on, turns ids into uids, gives each edit its seed, and each pin its room. A recipe that cannot
    /// be built is left for when it can.
    pub(super) fn tie_edits(&mut self, first: usize) {
        if first == self.edits.len() || self.check().is_err() {
            return;
        }
        // Each for the seed that it was built with.
        let (mut unedited, mut edited) =
            (None::<(Option<String>, Option<Plan>)>, None::<(Option<String>, Option<(Plan, Contents)>)>);
        for index in first..self.edits.len() {
            let mut edit = self.edits[index].clone();
            let seed = edit.seed.clone();
            if edit.targets().any(|target| id_parts(target).is_some()) {
                unedited.take_if(|known| known.0 != seed);
                let (_, plan) =
                    unedited.get_or_insert_with(|| (seed.clone(), self.as_for(&edit, 0).planned().ok()));
                edit.targets().for_each(|target| {
                    *target = plan.as_ref().and_then(|plan| uid_of(plan, target)).unwrap_or(target.clone())
                });
            }
            if matches!(edit.change, Change::Draw { .. }) && edit.target.is_empty() {
                edit.target = self.next_drawn(edit.level()).to_string();
            }
            edit.level.take_if(|_| !edit.target.is_empty());
            edited.take_if(|known| known.0 != seed || !edit.is_pin());
            if edit.change == Change::PIN {
                let (_, dungeon) =
                    edited.get_or_insert_with(|| (seed, self.as_for(&edit, index).furnished().ok()));
                edit.fill_pin(dungeon.as_ref().map(|(plan, contents)| (plan, contents)));
            }
            self.claim(&mut edit);
            self.edits[index] = edit;
        }
    }
}
