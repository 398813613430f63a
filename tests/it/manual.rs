//! Runs the commands that the manual shows, and follows its links.
//!
//! Each page gets an empty folder. A block after the words "as `NAME`:" is saved there, and the `undercroft` lines of its
//! `sh` blocks are run. Three kinds are cut short:
//!
//! - The viewer reads its flags and its source, and must then stop for want of a display.
//! - An export that paints textures reads the same, and must then stop for want of a folder. With
//!   `UNDERCROFT_PAINT=1` it runs to its end, which takes seconds for each.
//! - A range of seeds ends after the first.

use std::fs;
use std::path::{Path, PathBuf};

use crate::program::Folder;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Page {
    path: PathBuf,
    /// The lines outside its blocks.
    prose: Vec<String>,
    commands: Vec<String>,
    /// Those that the reader is to save, with their names.
    files: Vec<(String, String)>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let (mut prose, mut commands, mut files) = (Vec::<String>::new(), Vec::new(), Vec::new());
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let Some(language) = line.strip_prefix("```") else {
                prose.extend((!line.is_empty()).then(|| line.to_owned()));
                continue;
            };
            let block = lines.by_ref().take_while(|line| *line != "```");
            if language == "sh" {
                commands.extend(block.map(|line| line.split(" #").next().unwrap().trim().replace('"', "")));
                continue;
            }
            let content: String = block.flat_map(|line| [line, "\n"]).collect();
            let name = prose.last().and_then(|line| line.strip_suffix("`:")?.rsplit_once(" as `"));
            files.extend(name.map(|(_, name)| (name.to_owned(), content)));
        }
        Self { path: path.to_owned(), prose, commands, files }
    }

    fn all() -> Vec<Self> {
        let mut paths =
            Vec::from(["README.md", "CHANGELOG.md", "docs"].map(|name| Path::new(ROOT).join(name)));
        let mut pages = Vec::new();
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|extension| extension == "md") {
                pages.push(Self::read(&path));
            }
        }
        pages
    }

    /// The file and the anchor of each link and picture that stays in the repository.
    fn links(&self) -> impl Iterator<Item = (PathBuf, &str)> {
        let targets = self.prose.iter().flat_map(|line| line.split("](").skip(1));
        let targets = targets.map(|rest| rest.split(')').next().unwrap());
        targets.filter(|target| !target.contains("://")).map(|target| {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            (
                if file.is_empty() { self.path.clone() } else { self.path.with_file_name("").join(file) },
                anchor,
            )
        })
    }

    /// By GitHub's rule for the anchors of headings.
    fn has_anchor(&self, anchor: &str) -> bool {
        self.prose.iter().filter(|line| line.starts_with('#')).any(|line| {
            let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.chars().filter(|&sign| sign.is_alphanumeric() || "-_".contains(sign)).eq(anchor.chars())
        })
    }
}

fn save(folder: &Folder, name: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    folder.write(name, content);
}

/// Stands in for a file that the reader has, and the page cannot show.
fn bring(folder: &Folder, name: &str) {
    match name {
        "keep.toml" => _ = folder.succeeds("export --preset keep -o keep.toml"),
        "tomb.json" => {
            let recipe = include_str!("../catalog/map-watabou.toml");
            folder.write(name, recipe.split(r#"""""#).nth(1).unwrap());
        }
        "my-models" => {
            for (file, bytes) in undercroft::kit_of_boxes() {
                save(folder, &format!("{name}/{file}"), bytes);
            }
        }
        _ => {}
    }
}

fn try_command(folder: &Folder, command: &str) -> Result<(), String> {
    let may_paint = std::env::var_os("UNDERCROFT_PAINT").is_some();
    let mut words: Vec<String> = command.split_whitespace().skip(1).map(str::to_owned).collect();
    let mut obstacle = words.first().is_none_or(|word| word == "view").then_some("there is no display");
    // Elsewhere a window would open, or its flags are unknown.
    if obstacle.is_some() && !cfg!(all(feature = "viewer", target_os = "linux")) {
        return Ok(());
    }
    words.iter().take(2).for_each(|word| bring(folder, word));
    let mut outputs = Vec::new();
    for index in 1..words.len() {
        let (flag, value) = (words[index - 1].clone(), &mut words[index]);
        let is_painted = [".glb", ".gltf", ".dd2vtt"].iter().any(|end| value.ends_with(end));
        match flag.as_str() {
            "-o" if is_painted && !may_paint => {
                value.insert_str(0, "nowhere/");
                obstacle = Some("the folder nowhere");
            }
            "-o" => outputs.push(value.replace("{seed}", "0")),
            "--seeds" | "--random" if value.starts_with("0..") => *value = "0..1".to_owned(),
            _ => {}
        }
    }
    let outcome = folder.run(&words.join(" "));
    let has_worked = match obstacle {
        Some(obstacle) => outcome.code == 1 && outcome.messages.contains(obstacle),
        None => outcome.code == 0 && outputs.iter().all(|name| folder.path(name).is_file()),
    };
    if has_worked && !outcome.messages.contains("warning:") { Ok(()) } else { Err(outcome.messages) }
}

#[test]
fn the_commands_of_every_page_work() {
    let (mut count, mut faults) = (0, Vec::new());
    for page in Page::all() {
        let folder = Folder::new();
        page.files.iter().for_each(|(name, content)| save(&folder, name, content));
        for command in &page.commands {
            match command.split_once(' ').unwrap_or((command, "")) {
                ("mkdir", name) => fs::create_dir(folder.path(name)).unwrap(),
                ("undercroft", _) => {
                    count += 1;
                    if let Err(messages) = try_command(&folder, command) {
                        faults.push(format!("{}: {command}\n{messages}", page.path.display()));
                    }
                }
                _ => {}
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(count >= 25, "only {count} commands were found");
}

#[test]
fn every_link_and_picture_leads_somewhere() {
    let mut faults = Vec::new();
    for page in Page::all() {
        for (file, anchor) in page.links() {
            if !file.exists() || !(anchor.is_empty() || Page::read(&file).has_anchor(anchor)) {
                faults.push(format!("{}: {}#{anchor}", page.path.display(), file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_reference_lists_every_page() {
    let index = Page::read(&Path::new(ROOT).join("docs/README.md"));
    let listed: Vec<PathBuf> = index.links().filter_map(|link| link.0.canonicalize().ok()).collect();
    for page in Page::all().iter().filter(|page| !page.path.ends_with("README.md")) {
        assert!(listed.contains(&page.path.canonicalize().unwrap()), "{}", page.path.display());
    }
}
