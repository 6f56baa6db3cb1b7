//! Scoring against a truth as people type it.

use serde_json::json;

use crate::project::*;

/// What `score` prints for the same pictures or boxes, labelled in two ways.
fn scored(measure: &str, truth: &[&str], found: &[&str]) -> (String, String) {
    let project = Project::of(&[]);
    for (name, labels) in [("truth.jsonl", truth), ("found.jsonl", found)] {
        let line = |(at, label)| {
            json!({"file": format!("{at}.png"), "label": label, "box": [0, 0, 9, 9]}).to_string()
                + "\n"
        };
        project.write(
            name,
            &labels.iter().enumerate().map(line).collect::<String>(),
        );
    }
    project.run(&format!(
        "score {measure} truth.jsonl found.jsonl --format csv"
    ))
}

#[test]
fn the_way_that_labels_are_typed_changes_no_figure() {
    let clean = ["diode", "diode", "check_valve", "überdruck"];
    for measure in ["finds", "labels"] {
        let typed = scored(
            measure,
            &["Ｄiode.", " Ｄiode.\t", "Check Valve", "U\u{308}BERDRUCK"],
            &clean,
        );

        assert_eq!(typed, scored(measure, &clean, &clean));
        assert!(typed.0.contains("\nall,,4,4,4,"), "{typed:?}");
    }
}

#[test]
fn classes_that_differ_only_by_case_stay_apart() {
    for measure in ["finds", "labels"] {
        let (figures, said) = scored(measure, &["a", "A"], &["A", "a"]);
        assert!(
            figures.contains("\nall,,2,2,0,") && said.is_empty(),
            "{figures}{said}"
        );

        let (figures, said) = scored(measure, &["a", "a"], &["A", "a"]);
        assert!(figures.contains("\nall,,2,2,1,"), "{figures}");
        assert!(said.contains("count as different classes"), "{said}");

        let (figures, said) = scored(measure, &["a", "A"], &["a", "a"]);
        assert!(figures.contains("\nall,,2,2,1,"), "{figures}");
        assert!(said.contains(r#"truth.jsonl: "A" and "a" differ only in letter case"#));
    }
}

#[test]
fn a_query_is_of_the_class_that_its_folder_spells_another_way() {
    let project = Project::of(&[]);
    project.write(
        "truth.jsonl",
        r#"{"file": "1.png", "label": "Check Valve "}"#,
    );
    project.write(
        "found.jsonl",
        r#"{"query": "check_valve/q.png", "file": "1.png", "rank": 1.0}"#,
    );

    assert_eq!(
        project.rows("score ranks truth.jsonl found.jsonl")[0]["recall"],
        1.0
    );
}
