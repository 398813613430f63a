//! Paths by what they lead to, not by how they are spelt.

use std::path::{Path, PathBuf};

/// Whether both lead to one plain file.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    // Opening a pipe would wait for its other end.
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

/// The last part of a path from any system.
pub(crate) fn bare_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path)
}

/// Its bare name, with a number if another path has that. `named` lists each path with the name it got.
pub(crate) fn unique_name(path: &str, named: &mut Vec<(String, String)>) -> String {
    if let Some((_, name)) = named.iter().find(|(known, _)| known == path) {
        return name.clone();
    }
    let bare = bare_name(path);
    let (stem, ending) = bare.split_at(bare.rfind('.').unwrap_or(bare.len()));
    let mut names =
        [bare.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}{ending}")));
    let name = names.find(|name| named.iter().all(|(_, taken)| taken != name)).unwrap_or_default();
    named.push((path.to_owned(), name.clone()));
    name
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// From the root, with the links in its folders followed as far as those exist. A file keeps its name.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let whole = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    let real = whole.ancestors().filter(|folder| folder.is_dir()).find_map(|folder| {
        let mut real = folder.canonicalize().ok()?;
        real.extend(whole.strip_prefix(folder).ok()?);
        Some(real)
    });
    real.unwrap_or(whole)
}

/// The way from `folder` to `path`, with `/` between its parts. On another drive it is the whole path.
pub(crate) fn relative(path: &Path, folder: &Path) -> String {
    let (path, folder) = (resolved(path), resolved(folder));
    let is_near = path.components().next() == folder.components().next();
    match pathdiff::diff_paths(&path, folder).filter(|_| is_near) {
        Some(way) if way.as_os_str().is_empty() => ".".to_owned(),
        Some(way) => way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        None => path.to_string_lossy().into_owned(),
    }
}
