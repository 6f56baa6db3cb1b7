//! `glyphlog induce`, run on tasks in a scratch folder.

mod aleph;
mod popper;

use crate::scratch::{folder, run_with};
use glyphlog::logic::syntax::{parse_clauses, parse_term};

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

fn run(files: &[(&str, &str)], args: &[&str]) -> Run {
    let (status, stdout, stderr) = run_with(folder(files).path(), args);
    Run {
        status,
        stdout,
        stderr,
    }
}

fn example(name: &str) -> String {
    format!("{}/examples/tasks/{name}", env!("CARGO_MANIFEST_DIR"))
}

impl Run {
    /// The theory is these clauses, in this order.
    #[track_caller]
    fn learns(&self, clauses: &[&str]) -> &Self {
        let expected: Vec<_> = clauses
            .iter()
            .map(|clause| parse_term(clause).unwrap())
            .collect();
        assert_eq!(
            parse_clauses("theory", &self.stdout).unwrap(),
            expected,
            "{}",
            self.stderr
        );
        assert_eq!(self.status, 0, "{}", self.stderr);
        self
    }

    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(said.contains(words), "no {words:?} in:\n{said}");
        self
    }

    #[track_caller]
    fn refuses(&self, words: &str) {
        assert_eq!(self.says(words).status, 2);
    }
}
