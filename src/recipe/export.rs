//! A recipe's table `[export]`, which says how and where its dungeon is exported.

use std::path::{Path, PathBuf};

use toml::Table;

use crate::base::error::{Error, Result, nearest};
use crate::base::files::paths;
use crate::base::params::{Kind, Param, Value};
use crate::recipe::export_options::{ExportOptions, Target, level_range};

pub(super) const TABLE: &str = "export";
const NAMED: [&str; 4] = ["path", "target", "levels", "max_lights"];

/// How a recipe's dungeon is exported. A saved recipe holds it, and the one inside an export does not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExportSettings {
    /// The file to write. A saved recipe has it relative to itself.
    pub path: Option<PathBuf>,
    /// All but [`ExportOptions::force`] are saved.
    pub options: ExportOptions,
}

/// Reads a value as a parameter of this kind would.
fn read_as(kind: Kind, key: &str, value: &Value) -> Result<Value> {
    let param = Param { name: TABLE, label: "", kind, default: || Value::Switch(false), doc: "" };
    param.accept(value.clone()).map_err(|_| refuse(key, value, &param.allowed()))
}

fn refuse(key: &str, value: &Value, allowed: &str) -> Error {
    Error::input(format_args!("{TABLE}.{key} is \"{:.60}\", but must be {allowed}", value.to_string()))
}

impl ExportSettings {
    /// Takes one key of the table, from a recipe in the folder `base`.
    pub(super) fn take(&mut self, key: &str, value: &Value, base: &Path) -> Result<()> {
        let options = &mut self.options;
        match (key, value) {
            ("path", Value::Text(path)) => {
                self.path = (!path.is_empty()).then(|| paths::resolved(&base.join(path)));
            }
            ("path", _) => return Err(refuse(key, value, "the path of a file")),
            ("target", _) => {
                let allowed = || format!("one of {}", Target::ALL.map(Target::name).join(", "));
                options.target =
                    Target::named(&value.to_string()).ok_or_else(|| refuse(key, value, &allowed()))?;
            }
            ("levels", _) => {
                let list = value.to_string();
                for part in list.split(',').filter(|_| !list.is_empty()) {
                    let range = level_range(part).map_err(|_| refuse(key, value, "a list such as [1, 3]"))?;
                    options.levels.extend(range.map(usize::from));
                }
            }
            ("max_lights", _) => {
                let most = read_as(Kind::Whole(0, u32::MAX.into(), ""), key, value)?;
                options.max_lights = most.number().map(|most| most as usize);
            }
            _ => {
                let switches = options.switches();
                let known = switches.iter().map(|(name, _)| *name).chain(NAMED);
                let guess = nearest(key, known).unwrap_or_default();
                let (_, is_on) = switches.into_iter().find(|(name, _)| *name == key).ok_or_else(|| {
                    Error::input(format_args!("there is no key \"{TABLE}.{key}\"; the nearest is {guess}"))
                })?;
                *is_on = read_as(Kind::Switch, key, value)? == Value::Switch(true);
            }
        }
        Ok(())
    }

    /// None if all is as by default.
    pub(super) fn table(&self, spell: impl Fn(&Path) -> String) -> Option<Table> {
        let mut options = self.options.clone().force(false);
        if self.path.is_none() && options == ExportOptions::default() {
            return None;
        }
        let number = |number: usize| toml::Value::from(u32::try_from(number).unwrap_or(u32::MAX));
        let named: [Option<toml::Value>; NAMED.len()] = [
            self.path.as_deref().map(|path| spell(path).into()),
            Some(options.target.name().into()),
            Some(Vec::from_iter(options.levels.iter().copied().map(number)).into()),
            options.max_lights.map(number),
        ];
        let named = NAMED.into_iter().zip(named).filter_map(|(key, value)| Some((key, value?)));
        let switches = options.switches().map(|(key, is_on)| (key, (*is_on).into()));
        Some(named.chain(switches).map(|(key, value)| (key.to_owned(), value)).collect())
    }
}
