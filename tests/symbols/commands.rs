//! The commands, run as users run them.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

use crate::drawing::*;
pub use crate::scratch::run;

pub fn rows(jsonl: &str) -> Vec<Value> {
    jsonl
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// A folder with a legend of two symbols, the rules learned from it, and a sheet.
pub fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, content: String| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    };
    write("legend/diode.SVG", DIODE.picture());
    write("legend/resistor/one.svg", RESISTOR.picture());
    write("legend/Thumbs.db", "no picture".to_owned());
    write(
        "sheet.svg",
        svg(
            600,
            400,
            &[
                DIODE.at(150, 100),
                RESISTOR.at(150, 300),
                RESISTOR.at(400, 300),
            ]
            .concat(),
        ),
    );
    let (status, report, _) = run(folder.path(), "learn legend -o rules.pl");
    assert!(
        status == 0 && report.contains("diode") && report.contains("positives"),
        "{report}"
    );
    folder
}

#[test]
fn the_example_legend_finds_every_symbol_on_the_example_sheet() {
    let (folder, examples) = (
        TempDir::new().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("examples"),
    );
    let glyphlog = || Command::new(env!("CARGO_BIN_EXE_glyphlog"));
    let rules = folder.path().join("rules.pl");
    glyphlog()
        .arg("learn")
        .arg(examples.join("legend"))
        .arg("-o")
        .arg(&rules)
        .assert()
        .success();
    let text = fs::read_to_string(&rules).unwrap();
    assert_eq!(leads(clause(&text, "npn")), 3);
    let drawn = fs::read_to_string(examples.join("sheet.svg")).unwrap();
    for sheet in ["sheet.png", "sheet.svg"] {
        let output = glyphlog()
            .arg("spot")
            .arg(&rules)
            .arg(examples.join(sheet))
            .args(["--format", "jsonl"])
            .output()
            .unwrap();
        let finds = rows(&String::from_utf8(output.stdout).unwrap());
        assert_eq!(finds.len(), 47, "{sheet}");
        for find in &finds {
            let count = finds
                .iter()
                .filter(|other| other["label"] == find["label"])
                .count();
            assert_eq!(
                count,
                drawn
                    .matches(&format!("href=\"#{}\"", find["label"].as_str().unwrap()))
                    .count(),
                "{find}"
            );
        }
    }
}

#[test]
fn spot_counts_by_class_lists_finds_and_marks_the_sheet() {
    let folder = project();
    let (status, table, _) = run(folder.path(), "spot rules.pl sheet.svg --overlay found.svg");
    let count = |label| {
        table
            .lines()
            .find(|line| line.contains(label))
            .unwrap()
            .split_whitespace()
            .rev()
            .nth(1)
    };
    assert_eq!(
        (status, count("diode"), count("resistor")),
        (0, Some("1"), Some("2")),
        "{table}"
    );
    assert!(
        fs::read_to_string(folder.path().join("found.svg"))
            .unwrap()
            .contains("resistor")
    );

    let finds = rows(&run(folder.path(), "spot rules.pl sheet.svg --format jsonl").1);
    for key in [
        "file",
        "page",
        "page_size",
        "id",
        "label",
        "box",
        "angle",
        "mirrored",
        "score",
        "sure",
    ] {
        assert!(!finds[0][key].is_null(), "{key}");
    }
    assert!((finds[0]["box"][0].as_f64().unwrap() - 104.0).abs() < 2.0);
    assert_eq!(
        run(folder.path(), "spot rules.pl sheet.svg --format csv")
            .1
            .lines()
            .count(),
        4
    );
}

#[test]
fn classify_and_explain_answer_in_rows_and_in_english() {
    let folder = project();
    let named = rows(&run(folder.path(), "classify rules.pl legend --format jsonl").1);
    assert_eq!(
        named
            .iter()
            .map(|row| row["label"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["diode", "resistor"]
    );
    let (status, proof, _) = run(folder.path(), "explain rules.pl sheet.svg --at 150,100");
    assert!(
        status == 0
            && proof.starts_with("Found diode.")
            && proof.contains("points right from Base to Tip"),
        "{proof}"
    );
}

#[test]
fn the_output_is_the_same_for_any_number_of_threads() {
    let folder = project();
    let with = |threads: u8| {
        run(
            folder.path(),
            &format!("learn legend -o rules.pl --threads {threads}"),
        );
        let finds = run(
            folder.path(),
            &format!("spot rules.pl sheet.svg legend --format jsonl --threads {threads}"),
        )
        .1;
        (
            fs::read_to_string(folder.path().join("rules.pl")).unwrap(),
            finds,
        )
    };
    assert_eq!(with(1), with(5));
}

#[test]
fn a_failed_learn_names_the_file_and_leaves_the_old_rules() {
    let folder = project();
    let before = fs::read(folder.path().join("rules.pl")).unwrap();
    for (name, content, cause) in [
        ("odd.png", "", "empty"),
        ("odd.png", "text", "PNG"),
        ("odd.svg", &svg(50, 50, ""), "blank"),
        ("odd.svg", "<svg>\n<", "line 2"),
    ] {
        let path = folder.path().join("legend").join(name);
        fs::write(&path, content).unwrap();
        let (status, _, message) = run(folder.path(), "learn legend -o rules.pl");
        assert!(
            status == 2 && message.contains(name) && message.contains(cause),
            "{message}"
        );
        assert_eq!(fs::read(folder.path().join("rules.pl")).unwrap(), before);
        fs::remove_file(path).unwrap();
    }
}

#[test]
fn a_bad_sheet_does_not_stop_the_batch_and_bad_rules_do() {
    let folder = project();
    let (status, finds, message) = run(
        folder.path(),
        "spot rules.pl missing.png sheet.svg --format jsonl",
    );
    assert!(
        status == 2 && message.contains("missing.png") && rows(&finds).len() == 3,
        "{message}"
    );

    fs::write(
        folder.path().join("bad.pl"),
        "symbol(a, F) :-\n    stroke(A B).\n",
    )
    .unwrap();
    let (status, _, message) = run(folder.path(), "spot bad.pl sheet.svg");
    assert!(status == 2 && message.contains("bad.pl:2:"), "{message}");
}

#[test]
fn score_finds_gives_the_figures_by_class_and_draws_the_errors() {
    let folder = project();
    let found = run(folder.path(), "spot rules.pl sheet.svg --format jsonl").1;
    fs::write(folder.path().join("found.jsonl"), &found).unwrap();
    let truth = found.replacen("resistor", "fuse", 1);
    fs::write(folder.path().join("truth.jsonl"), truth).unwrap();

    let figures = rows(
        &run(
            folder.path(),
            "score finds truth.jsonl found.jsonl --format jsonl --errors legend",
        )
        .1,
    );
    let column = |key| {
        figures
            .iter()
            .map(|row| row[key].as_f64())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        column("precision"),
        [Some(1.0), None, Some(0.5), Some(0.6667)]
    );
    assert_eq!(column("recall"), [1.0, 0.0, 1.0, 0.6667].map(Some));
    let picture = fs::read_to_string(folder.path().join("legend/1-sheet-page-1.svg")).unwrap();
    assert!(picture.contains("missed fuse") && picture.contains("false resistor"));
}

/// The symbols of [`project`] at twice their size.
fn enlarged() -> String {
    let at = |symbol: Symbol, x: u32, y: u32| symbol.wired(&format!("translate({x} {y}) scale(2)"));
    let row = |y| at(DIODE, 200, y) + &at(RESISTOR, 600, y);
    svg(900, 900, &[150, 350, 550, 750].map(row).concat())
}

#[test]
fn a_stated_scale_makes_a_lone_large_symbol_sure() {
    let folder = project();
    let large = RESISTOR.wired("translate(300 200) scale(2)");
    fs::write(folder.path().join("large.svg"), svg(600, 400, &large)).unwrap();
    let sure = |option: &str| {
        let command = format!("spot rules.pl large.svg --format jsonl{option}");
        rows(&run(folder.path(), &command).1)[0]["sure"].clone()
    };
    assert_eq!([sure(""), sure(" --scale 2")], [false, true]);
}

#[test]
fn spot_names_a_scale_that_is_not_the_legends() {
    let folder = project();
    fs::write(folder.path().join("large.svg"), enlarged()).unwrap();
    let (_, _, notes) = run(folder.path(), "spot rules.pl large.svg");
    assert!(notes.contains("is read at 2"), "{notes}");
    assert_eq!(run(folder.path(), "spot rules.pl sheet.svg").2, "");
}

#[test]
fn explain_gives_the_cost_of_missing_ink_and_draws_it() {
    let folder = project();
    let broken = r#"<path d="M255 200h15M330 200h15M294 188h-24v24h60v-24h-20"/>"#;
    fs::write(folder.path().join("broken.svg"), svg(600, 400, broken)).unwrap();
    let (_, text, _) = run(
        folder.path(),
        "explain rules.pl broken.svg --at 300,200 --overlay why.svg",
    );
    assert!(text.contains("some of its ink is not there"), "{text}");
    let picture = fs::read_to_string(folder.path().join("why.svg")).unwrap();
    assert!(picture.contains("missing"), "{picture}");
}
