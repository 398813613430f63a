//! What a shortcut does, and so the button that has it.

use bevy_egui::egui;

use super::Panel;
use crate::base::params::{Scope, Value};
use crate::recipe::SEED;
use crate::viewer::editing::{Order, Pick, TURN};
use crate::viewer::files::{Action, Files, Work};
use crate::viewer::intent::{Jump, Mode};
use crate::viewer::keyboard::Shortcut;

pub(super) type FileJob = Box<dyn FnOnce(&mut Files, Work) + Send + Sync>;

pub(super) fn any_number() -> u64 {
    getrandom::u64().unwrap_or_default() % 1_000_000
}

impl Panel<'_, '_> {
    /// It starts when no other is running.
    pub(super) fn with_files(&mut self, job: impl FnOnce(&mut Files, Work) + Send + Sync + 'static) {
        self.state.file_jobs.push_back(Box::new(job));
    }

    pub(super) fn start_file_job(&mut self) {
        if let Some(job) = self.state.file_jobs.pop_front_if(|_| !self.files.is_busy()) {
            job(
                &mut self.files,
                Work { documents: &self.documents, draft: &self.draft.0, shown: self.shown.as_deref() },
            );
            self.redraw.request();
        }
    }

    pub(super) fn copy_link(&mut self, ctx: &egui::Context) {
        let work = Work { documents: &self.documents, draft: &self.draft.0, shown: None };
        self.files.link(work).into_iter().for_each(|link| ctx.copy_text(link));
    }

    /// Goes back to the last dungeon. Redo builds the other after all.
    pub(super) fn cancel_build(&mut self) {
        let shown = self.shown.as_ref().map(|shown| &shown.dungeon.recipe);
        self.history.return_to(shown, &mut self.draft.0, &mut self.documents);
    }

    /// That of one level, or of the dungeon.
    pub(super) fn set_seed(&mut self, scope: Scope, seed: &str) {
        match scope {
            Some(_) => self.draft.0.put(scope, &SEED, Value::Text(seed.to_owned())),
            None => _ = self.draft.0.set_seed(seed),
        }
    }

    pub(super) fn new_seed(&mut self, scope: Scope) {
        self.set_seed(scope, &any_number().to_string());
        if let Some(level) = scope {
            self.state.map.usual_level = level as usize - 1;
            self.files.message = Some(Ok(format!(
                "Rolled level {level}. The others keep their rooms. Stairs, locks and secret doors are fitted anew."
            )));
        }
    }

    pub(super) fn obey(&mut self, shortcut: Shortcut) {
        match shortcut {
            Shortcut::Jump(Jump::Frame)
                if self.editor.is_on
                    && let Some(pick) = &self.editor.picked =>
            {
                self.intent.jump = Some(Jump::FrameSpace(pick.space));
            }
            Shortcut::Jump(jump) => self.intent.jump = Some(jump),
            Shortcut::Map => self.state.map.size = self.state.map.size.next(),
            Shortcut::Rooms => self.state.opens_rooms = true,
            Shortcut::Help => self.state.shows_help ^= true,
            Shortcut::Search => (self.state.opens_search, self.state.is_folded) = (true, Some(false)),
            Shortcut::NewSeed => self.new_seed(self.state.scope),
            Shortcut::Undo => self.history.step(-1, &mut self.draft.0, &mut self.documents),
            Shortcut::Redo => self.history.step(1, &mut self.draft.0, &mut self.documents),
            Shortcut::Open => self.with_files(|files, work| files.begin(Action::Open, work)),
            Shortcut::Save => self.with_files(Files::save),
            Shortcut::SaveAs => self.with_files(|files, work| files.begin(Action::Save, work)),
            Shortcut::Export => self.with_files(|files, work| files.begin(Action::Export, work)),
            Shortcut::ExportAgain => self.with_files(Files::export_again),
            Shortcut::Dismiss => self.dismiss(),
            Shortcut::Screenshot => self.state.takes_picture = true,
            Shortcut::Quit => _ = self.exit.write_default(),
            Shortcut::Edit => self.toggle_editing(),
            _ if !self.editor.is_on => {}
            Shortcut::Remove => self.editor.orders.push_back(Order::Remove),
            Shortcut::Turn => self.editor.orders.push_back(Order::Turn(TURN)),
            Shortcut::Duplicate => self.editor.orders.push_back(Order::Duplicate),
            Shortcut::Pin => self.editor.orders.push_back(Order::Pin),
            Shortcut::Finish => self.editor.orders.push_back(Order::Finish),
        }
    }

    /// The room that was selected stays so.
    pub(super) fn toggle_editing(&mut self) {
        self.editor.is_on ^= true;
        if let Some(shown) = self.shown.as_ref().filter(|_| self.editor.is_on) {
            self.editor.picked = self.selection.space().map(|space| Pick::of_space(&shown.dungeon, space));
            self.selection.select(&shown.dungeon, None);
            (self.selection.ends, self.selection.route, self.state.gallery.page) = Default::default();
            self.intent.jump =
                self.intent.jump.or((!self.rig.mode.is_overhead()).then_some(Jump::Mode(Mode::Overview)));
        }
    }

    /// Closes one thing, the foremost.
    fn dismiss(&mut self) {
        if self.editor.is_on && self.editor.cancel() {
            return;
        }
        if self.files.message.is_some() {
            self.files.message = None;
        } else if self.selection.ends.take().is_some() {
            self.selection.route.clear();
        } else if self.selection.space().is_some() {
            self.selection.close();
        } else {
            self.state.gallery.page = None;
        }
    }
}
