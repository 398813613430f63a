//! Runs `undercroft` in an empty folder, with no display.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub struct Folder(TempDir);

pub struct Outcome {
    pub code: i32,
    pub data: String,
    pub messages: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// `arguments` are parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_undercroft"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs the program from a shell, after `setup`.
    #[cfg(unix)]
    pub fn command_after(&self, setup: &str, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setup}; exec \"$0\" {arguments}"), env!("CARGO_BIN_EXE_undercroft")]);
        shell.current_dir(self.0.path());
        shell
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// Gives what it wrote to standard output.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.code, 0, "{arguments}: {}", outcome.messages);
        outcome.data
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, message: &str) {
        self.run(arguments).assert_failure(code, message);
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), data: text(output.stdout), messages: text(output.stderr) }
    }

    #[track_caller]
    pub fn assert_failure(&self, code: i32, message: &str) {
        assert!(self.messages.contains(message), "expected {message:?} in {:?}", self.messages);
        assert!(!self.messages.contains("panicked"), "{}", self.messages);
        assert_eq!((self.code, self.data.as_str()), (code, ""), "{}", self.messages);
    }
}
