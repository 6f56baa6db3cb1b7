//! The rule book, and the rules in another Prolog.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::drawing::*;
use crate::files::awkward;
use crate::project::*;

fn book(project: &Project, class: &str) -> Value {
    project.run("export rules.pl -o book.json");
    let book: Value = serde_json::from_str(&project.read("book.json")).unwrap();
    let mut classes = book["classes"].as_array().unwrap().iter();
    classes.find(|own| own["name"] == class).unwrap().clone()
}

#[test]
fn a_class_has_its_parts_tolerances_rival_cover_and_examples() {
    let project = Project::of(&[]).with_legend(&[DIODE, LED, RESISTOR]);
    let diode = book(&project, "diode");
    let form = &diode["forms"][0];

    assert_eq!(
        form["summary"],
        "It is drawn with a triangle, a bar and 2 leads."
    );
    assert!(
        form["picture"]
            .as_str()
            .unwrap()
            .contains(">1 diode body</text>")
    );
    assert_eq!(
        form["tolerances"][0],
        "It may be turned to any angle, and mirrored."
    );
    assert!(form["cover"].as_str().unwrap().starts_with("Covers "));
    assert_eq!(diode["rival"]["name"], "led");
    assert!(
        diode["rival"]["differences"][0]
            .as_str()
            .unwrap()
            .starts_with("It lacks ")
    );
    assert_eq!(diode["examples"][0]["source"], "diode.svg");
}

#[test]
fn editing_a_literal_changes_both_the_picture_and_the_sentences() {
    let project = Project::of(&[]);
    project.write(
        "rules.pl",
        "symbol(mark, Frame) :- anchor(mark, Frame), origin(Frame, Centre),
        step(Frame, Centre, right, 20, Rim), circle(Centre, Rim), lead(Frame, Rim, right, 30).
        anchor(mark, Frame) :- circle(A, B), frame([at(A, 0, 0), at(B, 20, 0)], Frame).",
    );
    let ink = |class: &Value| {
        let picture = page(class["forms"][0]["picture"].as_str().unwrap()).grey;
        picture.pixels().filter(|pixel| pixel[0] < 200).count()
    };
    let before = book(&project, "mark");
    project.edit("rules.pl", "circle(Centre, Rim)", "disc(Centre, Rim)");
    let after = book(&project, "mark");

    let sentences =
        [&before, &after].map(|class| class["forms"][0]["parts"][0]["sentence"].clone());
    assert_eq!(
        sentences,
        [
            "A circle about Centre passes through Rim.",
            "A filled circle about Centre reaches Rim."
        ]
    );
    assert!(ink(&after) > 4 * ink(&before));
}

#[test]
fn a_rule_written_by_hand_is_drawn_too() {
    let project = Project::of(&[]);
    project.write("rules.pl", "tip(A, B, C) :- triangle(A, B, C).
        symbol(diode, Frame) :- tip(L, R, T), frame(L, R, T, Frame), parallel_through(T, L, R, From, To), bar(From, To), \\+ upright(Frame).");
    let form = &book(&project, "diode")["forms"][0];

    assert!(
        form["summary"]
            .as_str()
            .unwrap()
            .starts_with("It is drawn with a triangle and a bar.")
    );
    assert_eq!(
        form["conditions"][1],
        "It is not so that the symbol is not turned."
    );
}

#[test]
fn any_name_stays_text_in_the_book() {
    let project = awkward();
    for name in AWKWARD {
        assert_eq!(book(&project, name)["examples"][0]["source"], "sheet.svg");
    }
    project.run("export rules.pl -o book.html");
    project.run("export rules.pl -o book.md");
    let (html, markdown) = (project.read("book.html"), project.read("book.md"));

    assert!(!html.contains("<script") && !markdown.contains("<script"));
    for (in_html, in_markdown) in [
        ("&lt;script&gt;", "&lt;script&gt;"),
        ("=1+1", "\\=1+1"),
        ("it's", "it's"),
        (AWKWARD[3], AWKWARD[3]),
    ] {
        assert!(
            html.contains(&format!("<h2>{in_html}</h2>"))
                && markdown.contains(&format!("\n## {in_markdown}\n"))
        );
    }
    assert!(
        project
            .refuse("export rules.pl -o book.doc")
            .contains(".html, .md")
    );
    assert!(
        project
            .refuse("export rules.pl -o rules.pl")
            .contains("also an input")
    );
}

#[test]
fn swi_prolog_finds_the_same_candidates_in_the_portable_export() {
    const GOAL: &str = "symbol(Class, frame(p(X, Y), _, _, _))";
    let project = awkward();
    project.run("export rules.pl -o portable.pl");
    project.write("facts.pl", &project.run("facts sheet.svg --for rules.pl").0);
    let print = "set_stream(user_output, encoding(utf8)), forall(candidate(C, X, Y), format('~w ~2f ~2f~n', [C, X, Y]))";
    let output = Command::new("swipl")
        .current_dir(project.path(""))
        .args(["-g", print, "-t", "halt", "portable.pl", "facts.pl"])
        .output()
        .expect("SWI-Prolog is installed");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let theirs: BTreeSet<String> = String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect();

    let ours = project.rows(&format!(
        "query -l rules.pl -d sheet.svg \"{GOAL}, format(atom(Line), '~w ~2f ~2f', [Class, X, Y])\""
    ));
    let line = |row: &Value| {
        let term = glyphlog::logic::syntax::parse_term(row["Line"].as_str().unwrap()).unwrap();
        term.root().as_atom().unwrap().to_owned()
    };
    assert_eq!(theirs, ours.iter().map(line).collect());
    for find in project.finds() {
        let place = |line: &String| {
            let mut words = line.rsplitn(3, ' ');
            let [y, x] =
                [(); 2].map(|()| (words.next().unwrap().parse::<f64>().unwrap() / 100.0).round());
            format!("{} {x},{y}", words.next().unwrap())
        };
        assert!(theirs.iter().any(|line| place(line) == find), "{find}");
    }
}
