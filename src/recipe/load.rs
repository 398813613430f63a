//! Finds the recipe in a file: a recipe itself, a map, or an export that carries one.

use std::path::Path;

use toml_parser::lexer::TokenKind;

use super::Recipe;
use super::carrier::{self, Carrier};
use super::write;
use crate::base::error::{Error, Result};
use crate::base::files::paths::folder_of;
use crate::base::files::store::OpenFile;
use crate::base::files::{Home, Store, kinds};
use crate::base::limits::{LARGEST_EXPORT, LARGEST_INPUT, LARGEST_RECIPE};
use crate::stages::import;

/// A recipe, and the text of its file if that is a dungeon's JSON that was edited.
type Found = (Recipe, Option<String>);

/// What reads one kind of file.
struct Opener {
    /// Whether a text is its own. It is asked of the file's start for the limit, and then of the whole.
    owns: fn(&str) -> bool,
    /// In bytes.
    limit: u64,
    read: fn(&Path, &Home, String) -> Result<Found>,
}

/// The first that owns a file reads it.
const OPENERS: [Opener; 4] = [
    Opener { owns: carrier::starts_as_export, limit: LARGEST_EXPORT, read: of_json },
    Opener { owns: carrier::is_json, limit: LARGEST_INPUT, read: of_json },
    Opener { owns: write::starts_as_saved, limit: LARGEST_RECIPE, read: of_toml },
    Opener { owns: is_text_map, limit: LARGEST_INPUT, read: of_map },
];
/// Any other file is taken for a recipe that was typed.
const TYPED: Opener = Opener { owns: |_| true, limit: LARGEST_INPUT, read: of_toml };

fn opener_of(text: &str) -> &'static Opener {
    OPENERS.iter().find(|opener| (opener.owns)(text)).unwrap_or(&TYPED)
}

impl Recipe {
    pub(crate) fn read_file(store: &Store, path: &Path) -> Result<Found> {
        let (file, home) =
            (store.open(path)?, Home { store: store.clone(), folder: folder_of(path).to_owned() });
        let text = if file.start.starts_with(b"glTF") {
            glb_json(file)?
        } else {
            let limit = opener_of(&file.head()).limit;
            file.text(limit)?
        };
        let (mut recipe, edited) = (opener_of(&text).read)(path, &home, text)?;
        if let Store::Disk = store {
            recipe.origin.file = Some(path.to_owned());
        } else {
            recipe.forget_places();
        }
        Ok((recipe, edited))
    }
}

/// A recipe that holds a map may look like that map.
fn is_text_map(text: &str) -> bool {
    kinds::of_text(text) != Some(kinds::RECIPE) && import::text_format(text).is_some()
}

fn of_map(path: &Path, _home: &Home, text: String) -> Result<Found> {
    Ok((Recipe::of_map(path, text)?, None))
}

fn of_json(path: &Path, home: &Home, text: String) -> Result<Found> {
    let carrier = Carrier::parse(&text).map_err(|error| error.in_file(path))?;
    if carrier.is_map() {
        return of_map(path, home, text);
    }
    let read = |text: String| Recipe::read(&text, home).map_err(|(_, error)| error.at("its recipe"));
    let mut recipe = carrier.recipe().and_then(read).map_err(|error| error.in_file(path))?;
    if let Store::Disk = home.store {
        recipe.origin.originals = recipe.source_files();
    }
    recipe.forget_places();
    recipe.origin.is_export = true;
    if carrier.lacks().images {
        recipe.remark(format!(
            "{} was written without textures, so it lacks the images of its theme, whose surfaces get \
             patterns instead",
            path.display()
        ));
    }
    Ok((recipe, carrier.is_edited().then_some(text)))
}

/// The bytes of TOML besides the quoted texts, which hold the files that a recipe embeds.
fn unquoted_length(text: &str) -> u64 {
    use TokenKind::*;
    let length = |token: toml_parser::lexer::Token| match token.kind() {
        BasicString | LiteralString | MlBasicString | MlLiteralString => 2,
        _ => token.span().len() as u64,
    };
    toml_parser::Source::new(text).lex().map(length).sum()
}

fn of_toml(path: &Path, home: &Home, text: String) -> Result<Found> {
    if unquoted_length(&text) > LARGEST_INPUT {
        let limit = LARGEST_INPUT >> 20;
        return Err(
            Error::input(format_args!("is larger than a recipe's limit of {limit} MiB")).in_file(path)
        );
    }
    let mut recipe = Recipe::read(&text, home).map_err(|(line, error)| match line {
        Some(_) if !text.contains(['=', '[']) => Error::input(
            "is neither a recipe, whose lines set keys, nor a map, which is drawn with # and . or holds \
             donjon's codes",
        )
        .in_file(path),
        Some(line) => error.at(format_args!("{}:{line}", path.display())),
        None => error.in_file(path),
    })?;
    if let Store::Disk = home.store {
        recipe.compare_files();
    }
    Ok((recipe, None))
}

/// The JSON chunk of a `.glb`.
fn glb_json(file: OpenFile) -> Result<String> {
    const HEADER: usize = 20;
    let (path, size) = (file.path, file.length.unwrap_or(u64::MAX));
    let header = &file.start[..file.start.len().min(HEADER)];
    let numbers =
        Vec::from_iter(header.as_chunks().0.iter().map(|&bytes| u64::from(u32::from_le_bytes(bytes))));
    let has_json = header.ends_with(b"JSON");
    let text = match numbers[..] {
        [_, (3..), ..] => Err("it is a .glb of a newer version than 2"),
        [_, _, whole, json, _] if whole <= size => {
            let end = Some(json + HEADER as u64).filter(|&end| has_json && end <= whole);
            let bytes = end.map(|end| file.first(end)).transpose()?;
            bytes
                .and_then(|mut bytes| String::from_utf8(bytes.split_off(HEADER)).ok())
                .ok_or("it is a damaged .glb")
        }
        _ => Err("it is a .glb that was cut short"),
    };
    text.map_err(|problem| Error::input(format_args!("cannot be read: {problem}")).in_file(path))
}
