//! Drawings in and vectors out, through the commands.

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

use crate::scratch::{folder, run_with};

const TRUTH: &str =
    "%VEC-1.0 400 300\nL C 20 30 380 36 3\nC C 120 160 60 5\nA C 280 160 50 200 80 3\n";

/// Two layers: a red pipe that ends in an arrow and has a label, and a dashed blue signal.
const PLANT: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:i="http://www.inkscape.org/namespaces/inkscape" width="200" height="100" fill="none">
    <g id="a" i:groupmode="layer" i:label="Pipes"><path d="M20 30H180M172 27L180 30L172 33" stroke="red"/>
    <text x="60" y="24" fill="black" font-size="12">up</text></g>
    <g id="b" i:groupmode="layer" i:label="Signals"><path d="M20 70H177" stroke="blue" stroke-dasharray="5 3"/></g></svg>"#;

fn rows(folder: &Path, arguments: &[&str]) -> Vec<Value> {
    let (_, out, _) = run_with(folder, &[arguments, &["--format", "jsonl"]].concat());
    out.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_folder_is_vectorised_and_scored_and_a_bad_file_spoils_only_itself() {
    let folder = folder(&[("truth/sub/a.vec", TRUTH), ("truth/b.dwg", "AC1027")]);
    let (status, _, errors) = run_with(
        folder.path(),
        &["vectorize", "truth", "-o", "found", "--to", "vec"],
    );
    let scores = rows(folder.path(), &["score", "vectors", "truth", "found"]);

    assert!(
        status == 2 && errors.contains("b.dwg: the file ends before"),
        "{errors}"
    );
    assert_eq!(scores[2]["of"], "weighted");
    assert!(scores[2]["vri"].as_f64().unwrap() > 0.96, "{scores:?}");
}

#[test]
fn threads_do_not_change_the_vectors() {
    let folder = tempfile::tempdir().unwrap();
    let sheet = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/sheet.png");
    let [one, three] = ["1", "3"].map(|threads| {
        run_with(
            folder.path(),
            &["vectorize", sheet, "-o", "a.svg", "--threads", threads],
        );
        fs::read(folder.path().join("a.svg")).unwrap()
    });

    assert!(one == three);
}

#[test]
fn an_output_is_never_an_input_or_another_output() {
    let folder = folder(&[("a.vec", TRUTH), ("a.svg", PLANT)]);
    for (arguments, cause) in [
        (&["a.vec", "-o", "a.vec"][..], "also an input"),
        (&["a.vec", "a.svg", "-o", "out", "--to", "dxf"], "both"),
        (&["a.vec", "-o", "a.png"], "name a .vec, .svg or .dxf"),
        (&["a.vec", "-o", "b.vec", "--page", "2"], "no page 2"),
        (
            &["a.vec", "-o", "b.vec", "--region", "500,0,600,9"],
            "off the drawing",
        ),
    ] {
        let (status, _, errors) = run_with(folder.path(), &[&["vectorize"], arguments].concat());

        assert!(status == 2 && errors.contains(cause), "{errors}");
    }
}

#[test]
fn text_colours_layers_and_styles_reach_rules() {
    let folder = folder(&[("plant.svg", PLANT)]);
    let ask = |goal: &str, options: &[&str]| -> Vec<Value> {
        let answers = rows(
            folder.path(),
            &[&["query", "-d", "plant.svg", goal], options].concat(),
        );
        answers.iter().map(|answer| answer["X"].clone()).collect()
    };

    assert_eq!(ask("text(X, _, _)", &[]), ["up"]);
    assert_eq!(ask("text(up, _, _), X = yes", &[]), ["yes"]);
    assert_eq!(
        ask(
            "once((colour(_P, red), layer(_P, 'Pipes'), nearest_text(_P, X, _)))",
            &[]
        ),
        ["up"]
    );
    assert_eq!(
        ask("dashed_line(_, _, X) ; arrow_end(_, _, X)", &[]),
        ["dashed", "open"]
    );
    assert_eq!(
        ask("setof(_C, _P^colour(_P, _C), X)", &["--layer", "sig*"]),
        ["[blue]"]
    );
    assert!(ask("text(X, _, _)", &["--skip-layer", "pipes"]).is_empty());
}

#[test]
fn ocr_says_when_its_program_is_missing() {
    let folder = folder(&[("a.vec", TRUTH)]);
    let output = cargo_bin_cmd!("glyphlog")
        .current_dir(&folder)
        .env("PATH", folder.path())
        .args(["facts", "a.vec", "--ocr"])
        .output()
        .unwrap();

    assert!(String::from_utf8_lossy(&output.stderr).contains("apt install tesseract-ocr"));
    assert_eq!(output.status.code(), Some(2));
}
