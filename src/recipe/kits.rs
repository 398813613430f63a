//! Writes the theme for a user's models.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::files::{self, Store};
use crate::base::params::Bundle;
use crate::theme::art::{guess_theme, models_in};
use crate::theme::read_file;

/// The theme that is to lie at `theme`, and why each model that it leaves out is.
pub(crate) fn guess_kit(store: &Store, models: &[PathBuf], theme: &Path) -> Result<(Bundle, Vec<String>)> {
    let mut file = Bundle::supplied(theme, store);
    let unused = guess_theme(models, &mut file)?;
    Ok((file.finished(read_file)?, unused))
}

/// Each of `paths` is a model or a folder of them.
pub(crate) fn write_kit(paths: &[PathBuf], theme: &Path, force: bool) -> Result<(Bundle, Vec<String>)> {
    files::check_toml_name(theme, "a theme")?;
    if !force && theme.metadata().is_ok_and(|about| about.len() > 0) {
        let problem = "is there already, and may hold your changes; choose another name, or use --force";
        return Err(Error::input(problem).in_file(theme));
    }
    let models = paths.iter().map(|path| models_in(path)).collect::<Result<Vec<_>>>()?.concat();
    let (file, unused) = guess_kit(&Store::Disk, &models, theme)?;
    files::write_whole(theme, |out| out.write_all(file.text.as_bytes()))?;
    Ok((file, unused))
}

impl super::Recipe {
    /// Gives all levels a theme that has been read.
    #[cfg(feature = "viewer")]
    pub(crate) fn use_theme(&mut self, theme: Bundle) {
        if let Ok((_, param)) = super::names::find("look.theme_file") {
            self.values.0.retain(|&(_, name), _| name != param.name);
            self.put(None, param, crate::base::params::Value::File(theme));
        }
    }
}
