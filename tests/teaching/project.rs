//! A scratch folder to run commands in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::drawing::{Symbol, svg};

/// Names that a careless output would run, or break on.
pub const AWKWARD: [&str; 4] = ["<script>", "=1+1", "it's", "Überdruck ventil"];

pub struct Project(TempDir);

impl Project {
    /// With a `sheet.svg` of 900 by 600.
    pub fn of(content: &[String]) -> Self {
        let project = Self(TempDir::new().unwrap());
        project.draw("sheet.svg", content);
        project
    }

    pub fn draw(&self, name: &str, content: &[String]) {
        self.write(name, &svg(900, 600, &content.concat()));
    }

    /// Learns `rules.pl` from a folder of pictures.
    pub fn with_legend(self, symbols: &[Symbol]) -> Self {
        self.learned(symbols, "learn legend -o rules.pl")
    }

    /// The same, as weighted clauses.
    pub fn with_weighted(self, symbols: &[Symbol]) -> Self {
        self.learned(symbols, "learn legend --kind weighted -o rules.pl")
    }

    fn learned(self, symbols: &[Symbol], command: &str) -> Self {
        for symbol in symbols {
            self.write(&format!("legend/{}.svg", symbol.name), &symbol.picture());
        }
        self.run(command);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{text}");
        self.write(name, &text.replacen(old, new, 1));
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glyphlog"));
        command
            .current_dir(self.path(""))
            .args(shlex::split(arguments).unwrap());
        command
    }

    fn ending_in(&self, status: i32, arguments: &str) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{arguments}: {err}");
        (out, err)
    }

    /// The stdout and stderr of a command that succeeds.
    pub fn run(&self, arguments: &str) -> (String, String) {
        self.ending_in(0, arguments)
    }

    /// The message of a command that fails.
    pub fn refuse(&self, arguments: &str) -> String {
        self.ending_in(2, arguments).1
    }

    pub fn rows(&self, arguments: &str) -> Vec<Value> {
        let (lines, _) = self.run(&format!("{arguments} --format jsonl"));
        lines
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Each find's label and the hundreds of its middle, as `diode 2,1`.
    pub fn spot(&self, rules: &str, sheet: &str) -> Vec<String> {
        let find = |row: &Value| {
            let middle = |at: usize| {
                ((row["box"][at].as_f64().unwrap() + row["box"][at + 2].as_f64().unwrap()) / 200.0)
                    .round()
            };
            format!(
                "{} {},{}",
                row["label"].as_str().unwrap(),
                middle(0),
                middle(1)
            )
        };
        let mut finds: Vec<String> = self
            .rows(&format!("spot {rules} {sheet}"))
            .iter()
            .map(find)
            .collect();
        finds.sort();
        finds
    }

    pub fn finds(&self) -> Vec<String> {
        self.spot("rules.pl", "sheet.svg")
    }
}

/// The box of a symbol that lies level at a point.
pub fn around(x: u32, y: u32) -> String {
    format!("{},{},{},{}", x - 45, y - 25, x + 45, y + 25)
}

pub fn path(data: &str) -> String {
    format!(r#"<path d="{data}"/>"#)
}

pub fn text(x: u32, y: u32, words: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" font-size="20" fill="black" stroke="none">{words}</text>"#)
}
