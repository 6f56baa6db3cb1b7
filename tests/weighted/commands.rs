//! The commands, run as users run them.

use std::fs;
use std::path::Path;

use kurbo::Affine;
use serde_json::Value;
use tempfile::TempDir;

use crate::freehand::*;

/// The stdout and stderr of a command that succeeds in `folder`.
pub fn run(folder: &Path, arguments: &str) -> (String, String) {
    let (status, out, errors) = crate::scratch::run(folder, arguments);
    assert_eq!(status, 0, "{errors}");
    (out, errors)
}

pub fn rows(folder: &Path, arguments: &str) -> Vec<Value> {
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
            said.contains("as other people might draw them"),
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
    // A smaller picture would be enlarged for `explain`, but not for a query.
    let large = page(&moved(sketched("diode", 9), Affine::scale(2.0)), 300);
    large.grey.save(folder.path().join("diode.png")).unwrap();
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
fn the_book_gives_each_weighted_clause_in_english_with_a_picture() {
    let folder = project();
    let book = |name: &str| {
        run(folder.path(), &format!("export rules.pl -o {name}"));
        fs::read_to_string(folder.path().join(name)).unwrap()
    };
    let json: Value = serde_json::from_str(&book("book.json")).unwrap();
    let diode = &json["classes"][1]["weighted"];
    let clauses = diode["clauses"].as_array().unwrap();

    assert_eq!(json["classes"][1]["name"], "diode");
    assert_eq!(
        clauses.len(),
        LEARNED.text.matches("\nweighted(diode, ").count()
    );
    let cover = diode["cover"].as_str().unwrap();
    assert!(cover.contains("Its sketches name 3 of 3 examples that were held out"));
    assert!(
        diode["sketches"][0]["picture"]
            .as_str()
            .unwrap()
            .contains("<polyline")
    );
    assert!(
        diode["summary"]
            .as_str()
            .unwrap()
            .starts_with("A triangle pointing right")
    );
    assert!(diode["picture"].as_str().unwrap().contains("rotate("));
    for page in [book("book.html"), book("book.md")] {
        assert!(page.contains(&clauses[0]["english"].as_str().unwrap()[1..]));
        assert!(page.contains("named by a vote") && !page.contains("all its parts are drawn"));
    }
}

#[test]
fn swi_prolog_gives_the_same_chances_with_the_portable_export() {
    let folder = project();
    let own =
        "weighted(lamp, 0.5, G) :- \\+ turned(G), forall(member(N, [1.0]), reaches(G, ends, N)).";
    fs::write(
        folder.path().join("rules.pl"),
        format!("{}{own}\n", LEARNED.text),
    )
    .unwrap();
    run(folder.path(), "export rules.pl -o portable.pl");
    let facts = run(folder.path(), "facts diode.png --for rules.pl").0;
    fs::write(folder.path().join("facts.pl"), facts).unwrap();
    let print = "election(All), forall(member(P-class(C), All), format('~w ~3f~n', [C, P]))";
    let output = std::process::Command::new("swipl")
        .current_dir(folder.path())
        .args(["-g", print, "-t", "halt", "portable.pl", "facts.pl"])
        .output()
        .expect("SWI-Prolog is installed");
    let ours = rows(folder.path(), "classify rules.pl diode.png --top 5");
    let theirs = String::from_utf8(output.stdout).unwrap();

    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_eq!(theirs.lines().count(), ours.len());
    for (line, row) in theirs.lines().zip(ours) {
        let (class, chance) = line.split_once(' ').unwrap();
        assert_eq!(row["label"], class);
        assert!((row["score"].as_f64().unwrap() - chance.parse::<f64>().unwrap()).abs() < 0.002);
    }
}

#[test]
fn nets_wires_the_ports_of_sketched_symbols() {
    let folder = project();
    let joined = |net: &Value| {
        let ports = net["ports"].as_array().unwrap().iter();
        let mut labels: Vec<&str> = ports.map(|port| port["label"].as_str().unwrap()).collect();
        labels.sort_unstable();
        labels.join("-")
    };
    let mut nets: Vec<String> = rows(folder.path(), "nets rules.pl sheet.png")
        .iter()
        .map(joined)
        .collect();
    nets.sort();

    assert_eq!(
        nets,
        [
            "capacitor-diode",
            "capacitor-resistor",
            "diode-lamp",
            "lamp-resistor"
        ]
    );
}
