//! Learning from many boxes, as a labelled data set has them.

use crate::drawing::*;
use crate::project::*;

const IN_LINE: &[(f64, f64)] = &[(-45.0, 0.0), (45.0, 0.0)];
const GATE: Symbol = Symbol {
    name: "gate",
    svg: r#"<path d="M-45 0h13M32 0h13M-32-20v40l64-40v40z"/>"#,
    ports: IN_LINE,
};
const NEEDLE: Symbol = Symbol {
    name: "needle",
    svg: r#"<path d="M-45 0h13M32 0h13M-32-20v40l64-40v40zM0-18v36"/>"#,
    ports: IN_LINE,
};

/// Draws `sheet.svg` with these symbols in rows of six and `more`, and boxes the symbols in `boxes.csv`.
fn labelled(symbols: &[(&str, String)], more: &str) -> Project {
    let (mut content, mut rows) = (vec![more.to_owned()], "file,label,x0,y0,x1,y1\n".to_owned());
    for (place, (class, svg)) in (0..).zip(symbols) {
        let (x, y) = (80 + 145 * (place % 6), 50 + 95 * (place / 6));
        content.push(format!(r#"<g transform="translate({x} {y})">{svg}</g>"#));
        rows += &format!(
            "sheet.svg,{class},{},{},{},{}\n",
            x - 45,
            y - 42,
            x + 45,
            y + 42
        );
    }
    let project = Project::of(&content);
    project.write("boxes.csv", &rows);
    project
}

fn copies(symbol: Symbol, count: usize) -> Vec<(&'static str, String)> {
    vec![(symbol.name, symbol.wired("")); count]
}

#[test]
fn a_plain_valve_asks_for_paper_where_its_rival_has_a_stroke() {
    let project = labelled(&[copies(GATE, 3), copies(NEEDLE, 3)].concat(), "");
    project.run("learn boxes.csv -o rules.pl");
    let rules = project.read("rules.pl");
    assert!(
        clause(&rules, "gate").contains("% unlike needle"),
        "{rules}"
    );

    // With no rival to lose to, it still leaves the needle valve alone.
    project.edit(
        "rules.pl",
        "symbol(needle, Frame) :-",
        "symbol(needle, Frame) :- fail,",
    );
    project.draw("other.svg", &[GATE.at(200, 200), NEEDLE.at(500, 200)]);
    assert_eq!(project.spot("rules.pl", "other.svg"), ["gate 2,2"]);
}

#[test]
fn bubbles_are_told_apart_by_their_letters_also_where_those_touch_the_outline() {
    let bubble = |upper: &str, lower: &str, start: i32| {
        format!(
            r#"<circle r="38"/><path d="M-70 0h32M38 0h32"/><g font-size="20" fill="black" stroke="none">
            <text x="{start}" y="-4">{upper}</text><text x="-17" y="19">{lower}</text></g>"#
        )
    };
    let gauges = [("PG", "14"), ("LH", "27"), ("FV", "35")]
        .map(|(kind, number)| ("gauge", bubble(kind, number, -14)));
    let meters = [("FRQ", "214"), ("PSH", "327"), ("TCV", "435")]
        .map(|(kind, number)| ("meter", bubble(kind, number, -20)));
    let project = labelled(&[gauges, meters].concat(), "");
    project.run("learn boxes.csv -o rules.pl");
    let at = |x: u32, svg: String| format!(r#"<g transform="translate({x} 200)">{svg}</g>"#);
    project.draw(
        "other.svg",
        &[
            at(200, bubble("TG", "96", -14)),
            at(400, bubble("HRC", "596", -37)),
            at(600, bubble("", "", 0)),
        ],
    );

    assert_eq!(
        project.spot("rules.pl", "other.svg"),
        ["gauge 2,2", "meter 4,2"]
    );
}

#[test]
fn plates_that_a_pipe_ends_on_stay_with_their_symbol() {
    let blind = r#"<path d="M0-16v50M-12 8v28M12 8v28M-70 22h58M12 22h58"/><circle cy="-27" r="12" fill="black"/>"#;
    let project = labelled(&vec![("blind", blind.to_owned()); 3], "");
    project.run("learn boxes.csv -o rules.pl");
    let bare = r#"<g transform="translate(500 200)"><path d="M0-16v50"/><circle cy="-27" r="12" fill="black"/></g>"#;
    let whole = format!(r#"<g transform="translate(200 200)">{blind}</g>"#);
    project.draw("other.svg", &[whole, bare.to_owned()]);

    assert_eq!(project.spot("rules.pl", "other.svg"), ["blind 2,2"]);
}

#[test]
fn a_data_set_is_complete_only_if_the_user_says_so() {
    let project = labelled(
        &[copies(GATE, 15), copies(RESISTOR, 15)].concat(),
        &NEEDLE.at(200, 540),
    );
    project.run("learn boxes.csv -o rules.pl");
    assert_eq!(project.finds().len(), 31);

    project.run("learn boxes.csv --complete -o rules.pl");
    assert_eq!(project.finds().len(), 30);
}

#[test]
fn precedence_decides_between_rules_that_claim_the_same_ink() {
    let project = Project::of(&[NEEDLE.at(200, 200)]).with_legend(&[NEEDLE]);
    let rules = project.read("rules.pl");
    let start = rules.find("symbol(needle").unwrap();
    let twin = rules[start..].replace("needle", "twin");
    for (precedence, winner) in [(0.9, "needle 2,2"), (1.1, "twin 2,2")] {
        let text = format!("{rules}\n{twin}\ntraits(twin, [precedence({precedence})]).\n");
        project.write("both.pl", &text);

        assert_eq!(project.spot("both.pl", "sheet.svg"), [winner]);
    }
}
