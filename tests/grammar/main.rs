//! Graph grammars: the language, the commands, and the grammars that ship.

mod command;
mod fields;
mod generated;
mod language;
mod nets;
mod questions;
mod sets;
mod shipped;
mod spice;

use std::path::{Path, PathBuf};

use assert_cmd::Command;

/// A file of the repository.
fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A folder to run commands in. `examples/` in an argument is the repository's.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    /// With the example legend learned as `rules.pl`.
    fn with_rules() -> Self {
        static RULES: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
            let scratch = Scratch::with(&[]);
            scratch.out("learn examples/legend -o rules.pl");
            scratch.read("rules.pl")
        });
        Self::with(&[("rules.pl", &RULES)])
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The exit status, stdout and stderr.
    fn feed(&self, line: &str, input: &str) -> (i32, String, String) {
        let word = |word: String| {
            if word.starts_with("examples/") {
                own(&word)
            } else {
                word.into()
            }
        };
        let output = Command::cargo_bin("glyphlog")
            .unwrap()
            .current_dir(self.0.path())
            .args(shlex::split(line).unwrap().into_iter().map(word))
            .write_stdin(input)
            .output()
            .unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.code().unwrap(), out, err)
    }

    fn run(&self, line: &str) -> (i32, String, String) {
        self.feed(line, "")
    }

    /// The stdout of a command that must succeed.
    fn out(&self, line: &str) -> String {
        let (status, out, err) = self.run(line);
        assert_eq!(status, 0, "{line}\n{out}{err}");
        out
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part} in\n{text}");
    }
}
