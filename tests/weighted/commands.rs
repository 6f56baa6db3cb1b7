//! The commands, run as users run them.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use kurbo::Affine;
use serde_json::Value;
use tempfile::TempDir;

use crate::freehand::*;

/// The stdout and stderr of a command that succeeds in `folder`.
fn run(folder: &Path, arguments: &str) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_glyphlog"));
    let done = command
        .current_dir(folder)
        .args(arguments.split(' '))
        .assert()
        .success();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (
        text(&done.get_output().stdout),
        text(&done.get_output().stderr),
    )
}

fn rows(folder: &Path, arguments: &str) -> Vec<Value> {
    let jsonl = run(folder, &format!("{arguments} --format jsonl")).0;
    jsonl
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// A folder with learned rules, a sketch of a diode, and a sheet.
fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("rules.pl"), &LEARNED.text).unwrap();
    page(&moved(sketched("diode", 40), Affine::scale(1.6)), 240)
        .grey
        .save(folder.path().join("diode.png"))
        .unwrap();
    page(&circuit(0), 600)
        .grey
        .save(folder.path().join("sheet.png"))
        .unwrap();
    folder
}

#[test]
fn learn_chooses_the_kind_of_rules_and_can_be_told() {
    let folder = TempDir::new().unwrap();
    for (legend, sway) in [("printed", 0.0), ("sketched", 8.0)] {
        fs::create_dir(folder.path().join(legend)).unwrap();
        for (hand, class) in (0..).zip(CLASSES) {
            fs::write(
                folder.path().join(format!("{legend}/{class}.svg")),
                svg(&swayed(symbol(class), hand, sway), 180),
            )
            .unwrap();
        }
    }
    let learn = |arguments: &str| {
        let said = run(folder.path(), &format!("learn {arguments} -o rules.pl")).1;
        let text = fs::read_to_string(folder.path().join("rules.pl")).unwrap();
        (
            text.contains("\nsymbol(diode,"),
            text.contains("\nweighted(diode,"),
            said.contains("drawn freehand"),
        )
    };

    assert_eq!(learn("printed"), (true, false, false));
    assert_eq!(learn("sketched"), (false, true, true));
    assert_eq!(learn("printed --kind weighted"), (false, true, false));
}

#[test]
fn classify_gives_the_top_few() {
    let folder = project();
    let named = rows(folder.path(), "classify rules.pl diode.png --top 3");

    assert_eq!(
        named.iter().map(|row| &row["rank"]).collect::<Vec<_>>(),
        [1, 2, 3]
    );
    assert_eq!(named[0]["label"], "diode");
}

#[test]
fn explain_shows_votes_that_add_up_to_the_one_that_prolog_gives() {
    let folder = project();
    let votes = rows(folder.path(), "explain rules.pl diode.png");
    let sum: f64 = votes.iter().map(|row| row["vote"].as_f64().unwrap()).sum();
    let asked = rows(
        folder.path(),
        "query -l rules.pl -d diode.png vote(diode,pose(0,plain),Vote)",
    );
    let vote: f64 = asked[0]["Vote"].as_str().unwrap().parse().unwrap();

    assert!(
        votes
            .iter()
            .all(|row| row["outcome"] == "found" && row["english"] != "")
    );
    assert!((sum - vote).abs() < 0.05, "{sum} and {vote}");
    assert!(
        run(folder.path(), "explain rules.pl diode.png --label lamp")
            .0
            .starts_with("Not lamp")
    );
}

#[test]
fn explain_at_a_point_of_a_sheet_agrees_with_spot() {
    let folder = project();
    let finds = rows(folder.path(), "spot rules.pl sheet.png");
    let lamp = finds.iter().find(|row| row["label"] == "lamp").unwrap();

    assert_eq!(
        rows(folder.path(), "explain rules.pl sheet.png --at 520,300")[0]["score"],
        lamp["score"]
    );
    assert!(
        run(folder.path(), "explain rules.pl sheet.png --at 520,300")
            .0
            .starts_with("Found lamp")
    );
    assert!(
        run(folder.path(), "explain rules.pl sheet.png --at 5,5")
            .0
            .starts_with("Nothing is found")
    );
}

#[test]
fn export_refuses_to_write_an_empty_book_of_weighted_clauses() {
    let folder = project();
    let mut command = Command::new(env!("CARGO_BIN_EXE_glyphlog"));
    let command = command.current_dir(folder.path());
    command
        .args(["export", "rules.pl", "-o", "book.md"])
        .assert()
        .code(2);
}
