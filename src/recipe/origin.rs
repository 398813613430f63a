//! Where a recipe came from, and what its user should know of it. None of this decides the dungeon.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Recipe;
use super::names::full_name;
use crate::base::params::Scope;

#[derive(Clone, Debug, Default)]
pub(super) struct Origin {
    /// The file that was opened.
    pub file: Option<PathBuf>,
    /// Whether that is an export, of which only the recipe was read.
    pub is_export: bool,
    /// Where the files that an export embeds may still lie.
    pub originals: Vec<PathBuf>,
    /// The parameters that the user named. They win over what a map implies, and get a warning if idle.
    pub given: BTreeSet<(Scope, &'static str)>,
    /// The files that differed from their copies when it was opened, each with its parameter.
    pub edited: Vec<((Scope, &'static str), PathBuf)>,
    /// Any other warnings from opening it.
    pub remarks: Vec<String>,
}

impl Recipe {
    /// The file that it was opened from, which no export replaces.
    pub fn origin(&self) -> Option<&Path> {
        self.origin.file.as_deref()
    }

    /// Makes it the recipe of another file, as after saving it there, or of none.
    pub fn set_origin(&mut self, file: Option<PathBuf>) -> &mut Self {
        (self.origin.file, self.origin.is_export) = (file, false);
        self
    }

    pub(crate) fn is_from_export(&self) -> bool {
        self.origin.is_export
    }

    pub(crate) fn remark(&mut self, warning: String) {
        if !self.origin.remarks.contains(&warning) {
            self.origin.remarks.push(warning);
        }
    }

    /// What was given but does not go into the dungeon: a value without effect, a map, theme or room
    /// shape that was edited since the recipe copied it, and changes that were typed into an export.
    pub fn warnings(&self) -> Vec<String> {
        let edited = self.origin.edited.iter().map(|&((scope, name), ref file)| {
            format!(
                "{} differs from the recipe's copy, which is used; to use the file, set {} again",
                file.display(),
                full_name(scope, name)
            )
        });
        self.origin.remarks.iter().cloned().chain(edited).chain(self.idle_warnings()).collect()
    }

    /// One for each cause.
    fn idle_warnings(&self) -> impl Iterator<Item = String> {
        let mut causes: Vec<(String, Vec<String>)> = Vec::new();
        for name in self.origin.given.iter().map(|&(scope, name)| full_name(scope, name)) {
            let Some(why) = self.why_idle(&name) else { continue };
            match causes.iter_mut().find(|(known, _)| *known == why) {
                Some((_, names)) => names.push(name),
                None => causes.push((why, vec![name])),
            }
        }
        causes.into_iter().map(|(why, names)| {
            let verb = if names.len() == 1 { "has" } else { "have" };
            format!("{} {verb} no effect, because {why}", names.join(", "))
        })
    }
}
