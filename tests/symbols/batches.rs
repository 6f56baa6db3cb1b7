//! Lists of files on stdin, resuming, and what the command line says of itself.

use std::fs;
use std::path::Path;

use assert_cmd::Command;

use crate::commands::{project, run};
use crate::drawing::*;

const SPOT: &str = "spot rules.pl sheet.svg second.svg --format jsonl";

#[test]
fn a_list_on_stdin_is_read_as_the_same_arguments_are() {
    let folder = project();
    let listing = |list: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glyphlog"));
        command.current_dir(&folder).write_stdin(list);
        command
            .args(["spot", "rules.pl", "-", "--format", "jsonl"])
            .assert()
    };
    let (_, wanted, _) = run(
        folder.path(),
        "spot rules.pl sheet.svg legend --format jsonl",
    );

    assert!(wanted.lines().count() > 3);
    listing("\u{feff}sheet.svg \r\n\rlegend")
        .success()
        .stdout(wanted);
    listing("\n")
        .code(2)
        .stderr("error: the list of files on standard input is empty\n");
}

#[test]
fn a_resumed_batch_prints_everything_and_works_only_on_what_was_left() {
    let folder = project();
    let [second, journal] = ["second.svg", "job"].map(|name| folder.path().join(name));
    let resume = || run(folder.path(), &format!("{SPOT} --resume job"));
    // A file that fails is tried again.
    assert_eq!(resume().0, 2);
    fs::write(&second, svg(300, 200, &DIODE.at(150, 100))).unwrap();
    let (_, whole, _) = run(folder.path(), SPOT);
    assert_eq!(resume(), (0, whole.clone(), String::new()));

    // The first record is marked, to show that it is reused, and a kill tears the second.
    let text = fs::read_to_string(&journal)
        .unwrap()
        .replace("resistor", "recalled");
    fs::write(&journal, &text[..text.len() - 9]).unwrap();
    assert_eq!(resume().1, whole.replace("resistor", "recalled"));
    assert_eq!(fs::read_to_string(&journal).unwrap(), text);

    fs::write(&second, svg(300, 200, &RESISTOR.at(150, 100))).unwrap();
    assert!(resume().1.lines().last().unwrap().contains("resistor"));
}

#[test]
fn a_journal_of_another_job_or_format_is_refused_and_left_alone() {
    let folder = project();
    let rules = fs::read_to_string(folder.path().join("rules.pl")).unwrap();
    let classify = |rest: &str| {
        run(
            folder.path(),
            &format!("classify rules.pl legend --format {rest}"),
        )
    };
    assert_eq!(classify("jsonl --resume job").0, 0);
    fs::write(folder.path().join("rules.pl"), format!("{rules}% edited\n")).unwrap();
    fs::write(folder.path().join("newer"), "{\"glyphlog_journal\":2}\n").unwrap();

    for (rest, cause) in [
        ("jsonl --resume job", "other rules"),
        ("jsonl --resume newer", "has format 2"),
        ("jsonl --resume rules.pl", "not a journal"),
        ("csv --resume other", "needs --format jsonl"),
    ] {
        let (status, _, said) = classify(rest);
        assert!(status == 2 && said.contains(cause), "{said}");
    }
    assert!(
        fs::read_to_string(folder.path().join("rules.pl"))
            .unwrap()
            .starts_with(&rules)
    );
    let (status, _, said) = run(
        folder.path(),
        &format!("{SPOT} --resume other --counts counts.csv"),
    );
    assert!(
        status == 2 && said.contains("cannot be used with"),
        "{said}"
    );
}

#[test]
fn every_command_has_a_man_page_and_an_example_in_its_help() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(folder.path(), "man -o .").0, 0);
    let pages: Vec<_> = fs::read_dir(&folder)
        .unwrap()
        .map(|page| page.unwrap().path())
        .filter(|page| page.is_file())
        .collect();

    assert!(pages.contains(&folder.path().join("glyphlog-score-ranks.1")));
    for page in pages {
        let command = page
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .replace('-', " ");
        let (_, help, _) = run(
            folder.path(),
            &format!("{command} --help")["glyphlog ".len()..],
        );
        let (_, examples) = help.split_once("\nExample").expect(&command);
        assert!(examples.contains(&command), "{command}");
    }
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let (status, script, _) = run(Path::new("."), &format!("completions {shell}"));
        assert!(status == 0 && script.contains("vectorize") && script.contains("contact-sheet"));
    }
}
