//! Opening, saving and exporting in a browser, where files are handed over and downloaded.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent};
use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use super::errands::Errand;
use super::given::{HandedOver, meaning};
use super::jobs::{self, JobSubject, Leave, Outcome, Preview};
use super::{Action, FileInput, Files, Work};
use crate::base::error::{Error, Result};
use crate::base::files::{Store, check_toml_name, paths};
use crate::dungeon::Dungeon;
use crate::export::{ExportOptions, add_font, added_fonts, writer_for};
use crate::recipe::{ExportSettings, Recipe};
use crate::stages::furnish::Look;
use crate::viewer::document::{Document, Documents};
use crate::viewer::page::page;
use crate::viewer::redraw::Redraw;
use crate::viewer::shown::Draft;

type Handful = Vec<(PathBuf, Vec<u8>)>;

/// What the page has for the viewer.
enum Delivery {
    /// With the parameter that they were picked for.
    Files(String, Handful),
    Link(String),
    Complaint(String),
    /// Input that only the panel reads, such as a paste.
    Nudge,
}

thread_local! {
    static INBOX: RefCell<VecDeque<Delivery>> = const { RefCell::new(VecDeque::new()) };
    static WAKER: OnceCell<EventLoopProxy<WinitUserEvent>> = const { OnceCell::new() };
}

pub(super) fn plugin(app: &mut App) {
    WAKER.with(|waker| _ = waker.set((**app.world().resource::<EventLoopProxyWrapper>()).clone()));
    app.add_systems(Update, (receive, leave_link).in_set(FileInput));
}

fn deliver(delivery: Delivery) {
    INBOX.with_borrow_mut(|inbox| inbox.push_back(delivery));
    // An idle window draws no frames.
    WAKER.with(|waker| _ = waker.get().map(|waker| waker.send_event(WinitUserEvent::WakeUp)));
}

/// Files were picked for the parameter `purpose`, or else to be opened.
#[wasm_bindgen]
pub fn give(purpose: String, names: Vec<String>, contents: Vec<Uint8Array>) {
    let files = names.into_iter().map(PathBuf::from).zip(contents.iter().map(Uint8Array::to_vec));
    deliver(Delivery::Files(purpose, files.collect()));
}

/// The address has changed.
#[wasm_bindgen]
pub fn follow(link: String) {
    deliver(Delivery::Link(link));
}

/// Shows an error of the page's.
#[wasm_bindgen]
pub fn complain(words: String) {
    deliver(Delivery::Complaint(words));
}

/// Draws some frames.
#[wasm_bindgen]
pub fn nudge() {
    deliver(Delivery::Nudge);
}

/// A font that was opened on an earlier visit.
#[wasm_bindgen(js_name = restoreFont)]
pub fn restore_font(bytes: Vec<u8>) {
    add_font(bytes);
}

fn receive(
    mut files: ResMut<Files>,
    documents: Res<Documents>,
    draft: Res<Draft>,
    mut redraw: ResMut<Redraw>,
) {
    if let Some(picking) = files.picking.take() {
        page().pick(&picking.param, picking.is_folder);
    }
    let work = Work { documents: &documents, draft: &draft.0, shown: None };
    while let Some(delivery) = INBOX.with_borrow_mut(|inbox| inbox.pop_front_if(|_| !files.is_busy())) {
        redraw.stir();
        match delivery {
            Delivery::Files(param, given) => files.start(work, |subject| open(param, given, subject.recipe)),
            Delivery::Link(link) => {
                // If it does not open, the next change takes it out of the address.
                files.linked = Some(draft.0.clone());
                files.follow(link, work);
            }
            Delivery::Complaint(words) => files.message = Some(Err(Error::failed(words))),
            Delivery::Nudge => {}
        }
    }
}

/// Once the dungeon differs from the link in the address, a reload is to go on with the dungeon.
fn leave_link(mut files: ResMut<Files>, draft: Res<Draft>) {
    if files.linked.take_if(|linked| *linked != draft.0).is_some() {
        page().show_address(&page().site());
    }
}

async fn open(param: String, mut given: Handful, before: Recipe) -> Result<Outcome> {
    let (names, (store, _)) =
        (Vec::from_iter(given.iter().map(|file| file.0.clone())), Store::given(given.clone())?);
    match meaning(&store, &names, &param)? {
        HandedOver::Fonts(fonts) => jobs::open_fonts(&store, &fonts),
        HandedOver::Dungeon(name) => {
            given.sort_by_key(|file| file.0 != name);
            let opened = Recipe::load_files(given)?;
            opened.check().map_err(|error| error.in_file(&name))?;
            let mut document = Document::of(&opened);
            document.belong_to(&name, false);
            Ok(Outcome::Opened(Box::new(document), opened))
        }
        HandedOver::Setting(param, name) => {
            given.sort_by_key(|file| file.0 != name);
            let mut after = before.clone();
            after.set_files(&param, given)?.check()?;
            Ok(Outcome::Took(name, Box::new(before), after))
        }
        HandedOver::Models(models) => {
            let first = models[0].iter().next().unwrap_or_default();
            let theme = PathBuf::from(format!("{}.toml", jobs::theme_name(Path::new(first))));
            let errand = Errand::Kit { names, models, theme: theme.clone() };
            let contents = given.iter().map(|file| &file.1[..]).collect();
            let (text, unused): (String, usize) = errand.send(contents).await?;
            given.insert(0, (theme.clone(), text.clone().into()));
            let dressed =
                Recipe::default().set_files("look.theme_file", given)?.group::<Look>(None).theme_file;
            page().download(&theme.to_string_lossy(), text.as_bytes());
            Ok(Outcome::Dressed(Box::new(dressed), unused))
        }
    }
}

/// Sends an errand with a recipe, and with the fonts that its maps may need.
async fn with_recipe<T: DeserializeOwned>(errand: Errand, recipe: &Recipe) -> Result<T> {
    let (text, fonts) = (recipe.to_toml(), added_fonts());
    errand.send([text.as_bytes()].into_iter().chain(fonts.iter().map(|font| &font[..])).collect()).await
}

pub(super) async fn perform(action: Action, path: PathBuf, subject: JobSubject, _: Leave) -> Result<Outcome> {
    let (name, recipe) = (PathBuf::from(paths::bare_name(&path.to_string_lossy())), subject.recipe);
    match action {
        Action::Open => Err(Error::input("that is no link; to open a file, choose it or drop it here")),
        Action::Save => {
            check_toml_name(&name, "a recipe")?;
            page().download(&name.to_string_lossy(), recipe.to_toml().as_bytes());
            Ok(Outcome::Saved(name, recipe))
        }
        Action::Export => {
            writer_for(&name)?;
            let (download, notes) = with_recipe(Errand::Export(name.clone()), &recipe).await?;
            Ok(Outcome::Wrote(name, vec![download], notes))
        }
    }
}

pub(in crate::viewer) async fn preview(
    dungeon: Dungeon,
    name: PathBuf,
    options: ExportOptions,
) -> Result<Preview> {
    let mut recipe = dungeon.recipe;
    recipe.export = ExportSettings { path: None, options };
    with_recipe(Errand::Measure(name), &recipe).await
}

pub(in crate::viewer) fn keep_picture(png: &[u8]) -> Result<String> {
    page().download("undercroft.png", png);
    Ok("Downloaded undercroft.png".to_owned())
}

/// With what to tell the user of it.
pub(super) fn link_to(recipe: &Recipe) -> Result<(String, String)> {
    let link = recipe.to_link(&page().site())?;
    page().show_address(&link);
    Ok((link, "It is also in the address bar.".to_owned()))
}

/// How far the job has come.
pub(in crate::viewer) fn news() -> Option<String> {
    page().news()
}
