//! The one way to run the binary: in a scratch folder that lasts as long as the test.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

/// For the shell scripts that call it.
pub const XVAL: &str = env!("CARGO_BIN_EXE_xval");

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder with one file.
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, contents);
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The names in a folder within it, sorted.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .sorted()
            .collect()
    }

    /// Any program, to be run here. Its words are split as a shell would split them.
    pub fn program(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.root())
            .args(shlex::split(words).unwrap());
        command
    }

    /// xval, for a test that must hold its pipes or send it signals.
    pub fn command(&self, words: &str) -> Command {
        self.program(XVAL, words)
    }

    /// The exit status, standard output and standard error.
    pub fn outcome(&self, words: &str, input: &str) -> (i32, String, String) {
        let mut command = assert_cmd::Command::from_std(self.command(words));
        let output = command.write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code().expect("no signal ends it");
        (status, text(&output.stdout), text(&output.stderr))
    }

    /// Standard output followed by standard error, of a command that must exit with `status`.
    #[track_caller]
    pub fn xval(&self, words: &str, input: &str, status: i32) -> String {
        let (actual, output, errors) = self.outcome(words, input);
        assert_eq!(actual, status, "xval {words}\n{output}{errors}");
        output + &errors
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn run(&self, words: &str) -> String {
        let (status, output, errors) = self.outcome(words, "");
        assert_eq!(status, 0, "xval {words}\n{output}{errors}");
        output
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{words} --format json"))).unwrap()
    }

    /// Standard error of a command that must be refused with no results.
    #[track_caller]
    pub fn refusal(&self, words: &str) -> String {
        let (status, output, errors) = self.outcome(words, "");
        assert_eq!((status, &*output), (2, ""), "xval {words}\n{errors}");
        errors
    }
}
