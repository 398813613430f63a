//! Work that cannot stop to let a frame be drawn. A web worker does it, with a second instance of this program, so
//! it is given a recipe as text and builds that again.

use std::cell::Cell;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use js_sys::{Function, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::jobs::{later_notes, measure};
use crate::base::error::{Error, Result};
use crate::base::files::Store;
use crate::base::progress::Progress;
use crate::dungeon::Dungeon;
use crate::dungeon::pipeline::Generator;
use crate::export::add_font;
use crate::recipe::{Recipe, guess_kit};
use crate::viewer::page::page;
use crate::viewer::phrases::file_size;
use crate::viewer::tasks::TURN;

/// For the first two, the files are a recipe and then fonts.
#[derive(Serialize, Deserialize)]
pub(super) enum Errand {
    /// Answers with the name of the download and the notes on it, and gives its bytes.
    Export(PathBuf),
    /// Answers with a `Preview`.
    Measure(PathBuf),
    /// Answers with the theme's text, and how many models it leaves out.
    Kit { names: Vec<PathBuf>, models: Vec<PathBuf>, theme: PathBuf },
}

fn build(files: Vec<Vec<u8>>, report: &dyn Fn(&str)) -> Result<Dungeon> {
    let mut files = files.into_iter();
    let recipe = Recipe::load_files(files.next().map(|text| ("recipe.toml", text)))?;
    files.for_each(|font| _ = add_font(font));
    let (mut generator, progress) = (Generator::default(), Arc::<Progress>::default());
    loop {
        progress.begin_turn(TURN * 4);
        match generator.generate_watched(&recipe, &progress)? {
            Some(dungeon) => return Ok(dungeon),
            None => report(&format!("Building: {}", progress.stage())),
        }
    }
}

/// One file as it is, and several as an archive.
fn one_file(name: &Path, mut files: Vec<(PathBuf, Vec<u8>)>) -> zip::result::ZipResult<(PathBuf, Vec<u8>)> {
    if files.len() == 1 {
        return Ok(files.remove(0));
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file_from_path(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(&bytes)?;
    }
    Ok((name.with_extension("zip"), archive.finish()?.into_inner()))
}

impl Errand {
    fn run(self, files: Vec<Vec<u8>>, report: &dyn Fn(&str)) -> Result<(Value, Vec<u8>)> {
        match self {
            Self::Export(name) => {
                let (dungeon, told) = (build(files, report)?, Cell::new(0));
                let options = &dungeon.recipe.export.options;
                report("Writing");
                let watch = |length: usize| {
                    if told.replace(length >> 18) != length >> 18 {
                        report(&format!("Writing: {}", file_size(length as u64)));
                    }
                };
                let files = dungeon.export_files_watched(&name, options, &watch)?;
                let (download, bytes) = one_file(&name, files).map_err(Error::failed)?;
                Ok((json!([download, later_notes(&dungeon, &name, options)]), bytes))
            }
            Self::Measure(name) => {
                let dungeon = build(files, &|_| {})?;
                Ok((json!(measure(&dungeon, &name, &dungeon.recipe.export.options)?), Vec::new()))
            }
            Self::Kit { names, models, theme } => {
                report("Looking at the models");
                let (theme, unused) =
                    guess_kit(&Store::given(names.into_iter().zip(files))?.0, &models, &theme)?;
                Ok((json!([theme.text, unused.len()]), Vec::new()))
            }
        }
    }

    /// Has a worker run it, which is stopped if the future is dropped. The page downloads any bytes that it gives.
    pub async fn send<T: DeserializeOwned>(self, files: Vec<&[u8]>) -> Result<T> {
        let (sender, receiver) = async_channel::bounded(1);
        let _runner = Runner::start(&self, &files, move |answer| _ = sender.try_send(answer));
        let answer = receiver.recv().await.map_err(Error::failed)?;
        serde_json::from_str::<Result<T, String>>(&answer).map_err(Error::failed)?.map_err(Error::input)
    }
}

/// What a worker runs. It gives JSON of a `Result`, and the bytes.
#[wasm_bindgen(js_name = runErrand)]
pub fn run_errand(errand: &str, files: Vec<Uint8Array>, report: &Function) -> Vec<JsValue> {
    let report = |words: &str| _ = report.call1(&JsValue::NULL, &words.into());
    let errand = serde_json::from_str::<Errand>(errand).map_err(Error::failed);
    let (answer, bytes) =
        match errand.and_then(|errand| errand.run(files.iter().map(Uint8Array::to_vec).collect(), &report)) {
            Ok((answer, bytes)) => (json!({"Ok": answer}), bytes),
            Err(error) => (json!({"Err": error.to_string()}), Vec::new()),
        };
    vec![answer.to_string().into(), Uint8Array::from(&bytes[..]).into()]
}

/// The number that the page has for a worker.
struct Runner(u32);

impl Runner {
    fn start(errand: &Errand, files: &[&[u8]], hear: impl FnOnce(String) + 'static) -> Self {
        let files = files.iter().map(|&bytes| bytes.into()).collect();
        Self(page().send(&json!(errand).to_string(), files, Closure::once_into_js(hear)))
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        page().stop(self.0);
    }
}

/// For the benchmark: a generator that lives on, as the viewer's does.
#[wasm_bindgen]
#[derive(Default)]
pub struct Rebuilder(Generator, Recipe);

#[wasm_bindgen]
impl Rebuilder {
    /// With the default recipe.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a parameter and builds. Gives the number of stages that ran.
    pub fn rebuild(&mut self, name: &str, value: &str) -> Result<usize, JsError> {
        Ok(self.0.generate(self.1.set(name, value)?)?.timings().len())
    }
}
