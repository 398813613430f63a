//! A full disk, a missing folder, a closed pipe and a signal leave no stray file and no panic.

#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::program::{Folder, Outcome};

const FORMATS: [&str; 9] = ["glb", "gltf", "svg", "png", "json", "txt", "html", "dd2vtt", "toml"];
const SMALL: &str = "--layout rectangle --set rectangle.width=6 --set rectangle.height=6";
const ENDLESS: &str = "--seeds 0..18446744073709551615";

fn names(folder: &Folder) -> Vec<String> {
    let entries = folder.path("").read_dir().unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn outputs(stem: &str) -> String {
    FORMATS.map(|format| format!("-o {stem}.{format}")).join(" ")
}

fn signal(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

/// A limit on the size of files stands in for the disk. It strikes at once, or part of the way in.
#[test]
fn a_full_disk_leaves_the_old_files_whole() {
    for (limit, formats) in [(0, &FORMATS[..]), (40, &["glb", "gltf", "dd2vtt"])] {
        let (folder, files) = (Folder::new(), formats.iter().map(|format| format!("kept.{format}")));
        files.clone().for_each(|file| folder.write(&file, "old"));
        let outputs: Vec<String> = files.clone().map(|file| format!("-o {file}")).collect();
        let arguments = format!("export {SMALL} --force {}", outputs.join(" "));
        let outcome = Outcome::of(&mut folder.command_after(&format!("ulimit -f {limit}"), &arguments));
        for file in files {
            outcome.assert_failure(1, &format!("{file}: cannot be written: File too large"));
            assert_eq!(folder.read(&file), b"old");
        }
        assert_eq!(names(&folder).len(), formats.len());
    }
}

#[test]
fn a_missing_folder_is_named_and_not_made() {
    let folder = Folder::new();
    let outcome = folder.run(&format!("export {SMALL} {}", outputs("nowhere/a")));
    for format in FORMATS {
        outcome
            .assert_failure(1, &format!("a.{format}: cannot be written: the folder nowhere does not exist"));
    }
    assert!(names(&folder).is_empty());
}

#[test]
fn closed_pipes_change_neither_the_work_nor_the_exit_code() {
    let (folder, export) = (Folder::new(), format!("export {SMALL} {}", outputs("a")));
    let refused = [("export -o nowhere/a.toml", 1), ("export -o a.fbx", 2), ("expot", 2)];
    let done = [&export, "params", "params --json", "audit --seeds 0..2", "--help"].map(|line| (line, 0));
    for (arguments, code) in done.into_iter().chain(refused) {
        let closed = || std::io::pipe().unwrap().1;
        let status = folder.command(arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(status.code(), Some(code), "{arguments}");
    }
    assert_eq!(names(&folder).len(), FORMATS.len());
}

/// The program is held still while its folder is looked at, so the signal does meet a draft.
#[test]
fn a_signal_during_a_write_removes_the_drafts() {
    let has_draft = |folder: &Folder| names(folder).iter().any(|name| name.starts_with('.'));
    for (format, fatal) in [("dd2vtt", Signal::SIGINT), ("glb", Signal::SIGTERM), ("png", Signal::SIGTERM)] {
        let folder = Folder::new();
        let mut command = folder.command(&format!("export {ENDLESS} -o {{seed}}.{format}"));
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        loop {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
            signal(&child, Signal::SIGSTOP);
            if has_draft(&folder) {
                break;
            }
            signal(&child, Signal::SIGCONT);
        }
        signal(&child, fatal);
        signal(&child, Signal::SIGCONT);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(!has_draft(&folder), "{:?}", names(&folder));
    }
}

#[test]
fn under_nohup_it_outlives_the_terminal() {
    let folder = Folder::new();
    let mut command =
        folder.command_after("trap '' HUP", &format!("export {SMALL} {ENDLESS} -o {{seed}}.toml"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    signal(&child, Signal::SIGHUP);
    let later = lines.take(100).count();
    signal(&child, Signal::SIGTERM);
    assert_eq!((later, child.wait().unwrap().code()), (100, Some(130)));
}
