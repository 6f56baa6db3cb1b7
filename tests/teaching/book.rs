//! The rule book, and the rules in another Prolog.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use glyphlog::ink::read::threshold;
use glyphlog::ink::trace::components;
use kurbo::{Affine, Point};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::browser::Browser;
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
        "Its rule asks for a triangle pointing right, a bar on the right and two leads."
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
            .starts_with("Its rule asks for a triangle")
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
        let class = book(&project, name);
        assert_eq!(class["examples"][0]["source"], "sheet.svg");
        let comment = class["forms"][0]["comment"].as_str().unwrap();
        assert!(
            comment.contains("from a box on sheet.svg.") && !comment.contains('#'),
            "{comment}"
        );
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

#[test]
fn each_class_stands_beside_its_twin_with_the_part_that_differs() {
    let project = Project::of(&[]).with_legend(&[DIODE, LED, NPN, PNP, RESISTOR, CAPACITOR]);
    let rival = |class: &str| book(&project, class)["rival"].clone();

    for (class, twin, part) in [
        ("npn", "pnp", "filled triangle"),
        ("diode", "led", "arrowhead"),
    ] {
        let rival = rival(class);
        let said = rival["differences"].to_string();
        assert!(
            rival["name"] == twin && rival["is_close"] == true && said.contains(part),
            "{said}"
        );
        assert!(rival["pictures"][1].as_str().unwrap().contains("#e02424"));
    }
    let said = rival("capacitor")["differences"].to_string();
    assert!(!said.contains("lead") && !said.contains("same"), "{said}");
}

const OUTLINES: [&str; 3] = [
    r#"<circle r="45"/>"#,
    r#"<path d="M-45-45h90v90h-90z"/>"#,
    r#"<path d="M-45-60v120L70 0z"/>"#,
];
const DETAILS: [&str; 4] = [
    r#"<circle r="9" fill="black"/>"#,
    r#"<path d="M-28-20v40"/>"#,
    r#"<circle r="19"/>"#,
    r#"<path d="M-45 0h-22M-67-16h-20v32h20z"/>"#,
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_stated_difference_holds_of_one_example_and_not_of_the_other(
        kinds in prop::collection::btree_set((0..OUTLINES.len(), 0..1_usize << DETAILS.len()), 3),
    ) {
        let (project, mut pages) = (Project::of(&[]), BTreeMap::new());
        for (outline, details) in kinds {
            let details = String::from_iter((0..DETAILS.len()).filter(|at| details >> at & 1 == 1).map(|at| DETAILS[at]));
            let picture = svg(240, 240, &format!(r#"<g transform="translate(120 120)">{}{details}</g>"#, OUTLINES[outline]));
            let name = format!("s{}", pages.len());
            project.write(&format!("legend/{name}.svg"), &picture);
            pages.insert(name, page(&picture));
        }
        project.run("learn legend -o rules.pl");
        let rules = rules(&project.read("rules.pl"));
        let sketches = rules.sketches();
        // A rule's frame is its example's pixels, moved.
        let has_ink = |class: &str, point: Point| {
            let sketch = sketches.iter().find(|one| one.class == class).unwrap();
            let (grey, pieces) = (&pages[class].grey, components(&threshold(&pages[class].grey)));
            let inked = pieces.iter().map(|piece| piece.bounds).reduce(|all, next| all.union(next)).unwrap();
            let at = point + (inked.center() - sketch.bounds().center());
            let about = (0..9).map(|cell| (at.x as u32 + cell % 3, at.y as u32 + cell / 3));
            about.filter_map(|(x, y)| grey.get_pixel_checked(x.wrapping_sub(1), y.wrapping_sub(1))).any(|level| level[0] < 128)
        };

        for class in pages.keys() {
            let rival = &book(&project, class)["rival"];
            let to_rival = Affine::new(serde_json::from_value(rival["map"].clone()).unwrap()).inverse();
            let sides = [(&**class, Affine::IDENTITY), (rival["name"].as_str().unwrap(), to_rival)];
            let marked = rival["marked"].as_array().unwrap();
            prop_assert!(!marked.is_empty(), "{}", rival["differences"]);
            for (difference, sentence) in marked.iter().zip(rival["differences"].as_array().unwrap()) {
                let side = difference["side"].as_u64().unwrap() as usize;
                let points: Vec<(f64, f64)> = serde_json::from_value(difference["ink"].clone()).unwrap();
                let [own, other] = [sides[side], sides[1 - side]].map(|(name, map)| {
                    points.iter().filter(|&&point| has_ink(name, map * Point::from(point))).count()
                });
                prop_assert_eq!(&sentence.as_str().unwrap()[3..5], sides[side].0);
                prop_assert!(10 * own >= 9 * points.len() && other == 0, "{sentence}: {own} and {other} of {}", points.len());
            }
        }
    }
}

#[test]
fn the_book_prints_an_index_and_one_page_a_class_and_its_links_lead_to_them() {
    let project = Project::of(&[]);
    project.run(&format!(
        "learn {}/examples/legend -o rules.pl",
        env!("CARGO_MANIFEST_DIR")
    ));
    project.run("export rules.pl -o book.html");
    let browser = Browser::chromium(&format!("file://{}", project.path("book.html").display()));
    let names = browser.text("h2");

    let pages = browser.printed();
    assert_eq!(pages.len(), 1 + 13);
    for (page, name) in pages[1..].iter().zip(names.split('|')) {
        assert!(
            page.starts_with(name) && page.contains("nearest") && !page.contains("Centre"),
            "{page}"
        );
    }
    let arrow = "In npn, the filled triangle points down and right, while its counterpart in pnp points up and left.";
    assert!(pages[7].contains(arrow), "{}", pages[7]);
    assert_eq!(
        browser.value("document.querySelectorAll('nav a > svg').length"),
        13
    );
    browser.click("nav a", "led");
    browser.sees(":target p", "It shares a triangle");
    browser.click(":target h3 a", "diode");
    browser.sees(":target h2", "diode");
}

#[test]
fn a_rule_that_is_added_under_the_checksums_is_told_in_plain_words() {
    let project = Project::of(&[]).with_legend(&[DIODE]);
    let own = "symbol(gauge, Frame) :- placed(gauge, Frame), origin(Frame, Centre), circle_about(Frame, Centre, 30),
        clear(Centre, Centre), span(Frame, Centre, 334, 60, Left, Right), lead(Frame, Left, left, 20),
        lead_beyond(Frame, Left, left, 20, 10), lead(Frame, Right, right, 20), port(Frame, Right, up, 3).";
    project.write("rules.pl", &(project.read("rules.pl") + own));
    let form = &book(&project, "gauge")["forms"][0];

    assert_eq!(form["summary"], "Its rule asks for a circle and two leads.");
    assert_eq!(form["comment"], "");
    assert_eq!(
        form["parts"][1]["sentence"],
        "No stroke runs through Centre."
    );
    assert_eq!(
        form["parts"][2]["places"][0],
        "Left and Right lie 60 apart on a line at an angle of 334°, with Centre midway."
    );
}
