//! Recognition and retrieval measures. The figures are those of Santosh (2018), section 3.2.

use std::fs;

use glyphlog::score::ranking::{Ranking, similarities};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::commands::{rows, run};

const RESULTS: [u8; 20] = [1, 1, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0];

fn at_each_k(relevant: usize, measure: fn(&Ranking, usize) -> f64) -> Vec<f64> {
    let ranking = Ranking::new(RESULTS[..10].iter().map(|&one| one == 1), relevant, 100);
    (1..=10).map(|k| measure(&ranking, k)).collect()
}

fn fractions(wholes: [u8; 10]) -> Vec<f64> {
    let parts = [1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 5.0, 6.0, 6.0, 6.0];
    (parts.iter().zip(wholes))
        .map(|(part, whole)| part / f64::from(whole))
        .collect()
}

/// A folder with `truth.jsonl` and `found.jsonl`.
fn files(truth: impl Iterator<Item = Value>, found: impl Iterator<Item = Value>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, lines) in [
        ("truth.jsonl", Vec::from_iter(truth)),
        ("found.jsonl", Vec::from_iter(found)),
    ] {
        let text: String = lines.iter().map(|line| format!("{line}\r\n")).collect();
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn distances_become_the_books_similarities() {
    let found = similarities(&[10.0, 8.0, 2.0, 1.0, 3.0, 4.0, 7.0, 8.0, 9.0, 5.0]);
    let ninths: Vec<f64> = found
        .iter()
        .map(|share| (share * 9e6).round() / 1e6)
        .collect();

    assert_eq!(ninths, [0.0, 2.0, 8.0, 9.0, 7.0, 6.0, 3.0, 2.0, 1.0, 5.0]);
}

#[test]
fn precision_recall_and_efficiency_are_those_of_the_worked_examples() {
    assert_eq!(
        at_each_k(10, Ranking::precision),
        fractions([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])
    );
    assert_eq!(at_each_k(10, Ranking::recall), fractions([10; 10]));
    assert_eq!(at_each_k(6, Ranking::recall), fractions([6; 10]));
    assert_eq!(
        at_each_k(6, Ranking::efficiency),
        fractions([1, 2, 3, 4, 5, 6, 6, 6, 6, 6])
    );
    // Precision is 3/5 and recall 1/2.
    assert_eq!(at_each_k(6, |ranking, k| ranking.f(k, 2.0))[4], 15.0 / 29.0);
}

#[test]
fn the_command_scores_the_books_bulls_eye_example() {
    let class = |at: usize| ["other", "diode"][usize::from(RESULTS[at])];
    let truth = (0..20).map(|at| json!({"file": format!("{at}.png"), "label": class(at)}));
    let found = (0..20)
        .map(|at| json!({"query": "diode/q.png", "file": format!("{at}.png"), "rank": at + 1}));
    let folder = files(truth, found.rev());

    let (status, out, said) = run(
        folder.path(),
        "score ranks truth.jsonl found.jsonl --plots plots --format jsonl",
    );
    assert_eq!((status, said.as_str()), (0, ""));
    let all = rows(&out).pop().unwrap();
    let keys = [
        "recognition_rate",
        "precision",
        "recall",
        "f",
        "efficiency",
        "bulls_eye",
        "roc_area",
    ];
    assert_eq!(
        keys.map(|key| all[key].as_f64().unwrap()),
        [1.0, 0.6, 0.6, 0.6, 0.6, 1.0, 0.67]
    );
    for name in ["at-k.svg", "precision-recall.svg", "roc.svg"] {
        assert!(
            fs::read_to_string(folder.path().join("plots").join(name))
                .unwrap()
                .contains("<polyline")
        );
    }
    let (_, curves, _) = run(
        folder.path(),
        "score ranks truth.jsonl found.jsonl --curves --format csv",
    );
    assert_eq!(curves.lines().nth(4), Some("4,0.75,0.3,0.4286,0.75,0.1"));
}

#[test]
fn a_query_is_not_its_own_result_and_short_lists_are_reported() {
    let truth = ["a", "a", "a", "b"]
        .iter()
        .zip(0..)
        .map(|(label, at)| json!({"file": format!("{at}"), "label": label}));
    let found = [0, 3, 1]
        .iter()
        .zip(1..)
        .map(|(at, rank)| json!({"query": "0", "file": format!("{at}"), "rank": rank}));
    let folder = files(truth, found);

    let (_, out, said) = run(
        folder.path(),
        "score ranks truth.jsonl found.jsonl --format jsonl",
    );
    let all = rows(&out).pop().unwrap();
    assert_eq!(
        (&all["recognition_rate"], &all["precision_at_size"]),
        (&json!(0.0), &json!(0.5))
    );
    assert!(said.contains("--top 5"), "{said}");
}

#[test]
fn labels_give_a_recognition_rate_a_confusion_matrix_and_an_roc() {
    let answers = [
        ("a", Some("a"), 0.9),
        ("a", Some("b<"), 0.7),
        ("a", None, 0.0),
        ("b<", Some("b<"), 0.7),
    ];
    let truth = answers
        .iter()
        .zip(0..)
        .map(|(one, at)| json!({"file": format!("{at}"), "label": one.0}));
    let found = answers
        .iter()
        .zip(0..)
        .map(|(one, at)| json!({"file": format!("{at}"), "label": one.1, "score": one.2}));
    let folder = files(truth, found);
    let score = |rest: &str| run(folder.path(), &format!("score labels {rest}"));

    let all = rows(&score("truth.jsonl found.jsonl --plots plots --format jsonl").1)
        .pop()
        .unwrap();
    assert_eq!(
        ["recognition_rate", "precision", "roc_area"].map(|key| all[key].as_f64().unwrap()),
        [0.5, 0.6667, 0.75]
    );
    assert_eq!(
        score("truth.jsonl found.jsonl --confusion --format csv").1,
        "(truth),a,b<,(no label)\na,1,1,1\nb<,0,1,0\n"
    );
    assert!(
        fs::read_to_string(folder.path().join("plots/confusion.svg"))
            .unwrap()
            .contains(">b&lt;<")
    );
    let (status, _, said) = score("found.jsonl truth.jsonl");
    assert!(
        status == 2 && said.contains("found.jsonl") && said.contains("line 3"),
        "{said}"
    );
}
