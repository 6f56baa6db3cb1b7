//! The rules file is the whole model: what it says is what runs.

use glyphlog::symbols::Rules;

use crate::drawing::*;

/// A diode without its bar.
const BUFFER: Symbol = Symbol {
    name: "buffer",
    svg: r#"<path d="M-45 0h30M15 0h30M-15-16v32L15 0z"/>"#,
    ..DIODE
};

const BY_HAND: &str = "
symbol(diode, Frame) :-
    triangle(Left, Right, Tip),
    frame(Left, Right, Tip, Frame),
    parallel_through(Tip, Left, Right, From, To),
    bar(From, To),
    lead(Frame, Tip, up, 90),
    midpoint(Left, Right, Back),
    lead(Frame, Back, down, 90).
";

fn diode_and_buffer() -> [String; 2] {
    [
        DIODE.wired("translate(200 200) rotate(30)"),
        BUFFER.at(500, 400),
    ]
}

#[test]
fn deleting_a_literal_finds_what_lacks_that_part_and_loses_nothing() {
    let text = learn(&[DIODE]).text;
    assert_eq!(labels(&spot(&text, &diode_and_buffer())), ["diode"]);

    let bar = text
        .lines()
        .find(|line| line.trim_start().starts_with("crossbar("))
        .unwrap();
    assert_eq!(
        labels(&spot(&text.replacen(bar, "", 1), &diode_and_buffer())),
        ["diode", "diode"]
    );
}

#[test]
fn adding_or_changing_a_literal_narrows_the_finds() {
    let text = learn(&[DIODE]).text;
    let upright = text.replace("    origin(Frame", "    upright(Frame),\n    origin(Frame");
    let content = [
        DIODE.at(200, 200),
        DIODE.wired("translate(500 200) rotate(90)"),
    ];
    assert_eq!(
        (spot(&text, &content).len(), spot(&upright, &content).len()),
        (2, 1)
    );
    assert!(
        spot(
            &text.replace("Tip, right, 30, 32", "Tip, right, 60, 20"),
            &content
        )
        .is_empty()
    );
}

#[test]
fn a_rule_written_by_hand_works_like_a_learned_one() {
    let ([learned], [by_hand]) = (
        &spot(&learn(&[DIODE]).text, &diode_and_buffer())[..],
        &spot(BY_HAND, &diode_and_buffer())[..],
    ) else {
        panic!("each finds the diode alone")
    };
    assert!(by_hand.sure && by_hand.label == learned.label);
    assert!(
        by_hand.bounds.intersect(learned.bounds).area()
            > 0.9 * by_hand.bounds.union(learned.bounds).area()
    );
    assert_eq!(by_hand.ports().count(), 2);
}

#[test]
fn a_rule_may_use_all_of_prolog() {
    let recursive = BY_HAND
        .replace(
            "bar(From, To),",
            "all([bar(From, To), stroke(Left, Right)]), Length is 45 * 2,",
        )
        .replace("90", "Length")
        + "all([]).\nall([Goal|Goals]) :- call(Goal), !, all(Goals).\n";
    let (planned, solved) = (
        spot(BY_HAND, &diode_and_buffer()),
        spot(&recursive, &diode_and_buffer()),
    );
    assert_eq!(labels(&solved), ["diode"]);
    assert!(
        solved[0]
            .bounds
            .center()
            .distance(planned[0].bounds.center())
            < 1.0
    );
}

#[test]
fn negation_choice_and_at_least_mean_what_they_say() {
    let with = |goal: &str| {
        spot(
            &BY_HAND.replace("bar(From, To),", goal),
            &diode_and_buffer(),
        )
        .iter()
        .map(|find| find.bounds.center().x as u32 / 100)
        .collect::<Vec<_>>()
    };
    let [diode, buffer] = [with("bar(From, To),")[0], with("true,")[1]];
    assert_eq!(with("\\+ bar(From, To),"), [buffer]);
    assert_eq!(with("( bar(From, To) -> true ; fail ),"), [diode]);
    assert_eq!(
        with("( bar(From, To) ; clear(From, Tip) ),"),
        [diode, buffer]
    );
    assert_eq!(
        with("at_least(2, [stroke(From, Tip), stroke(Left, Right), stroke(From, Right)]),"),
        [diode]
    );
}

#[test]
fn a_mistake_in_the_rules_is_given_with_its_file_place_and_cause() {
    let error = |text: &str| match Rules::parse("rules.pl", text) {
        Ok(rules) => rules
            .spot(&sheet(&diode_and_buffer()))
            .unwrap_err()
            .to_string(),
        Err(error) => error.to_string(),
    };
    let cases = [
        (
            BY_HAND.replace("bar(From, To)", "bar(From To)"),
            "rules.pl:6:",
            "",
        ),
        (
            BY_HAND.replace("midpoint", "midpiont"),
            "rules.pl:8:5:",
            "did you mean midpoint(One, Other, Middle)?",
        ),
        (
            BY_HAND.replace("lead(Frame, Tip,", "lead(Tip, Tip,"),
            "rules.pl:7:5:",
            "needs a frame",
        ),
        (
            BY_HAND.replace("symbol(diode", "symbol(Diode"),
            "rules.pl:2:8:",
            "must be an atom",
        ),
        (
            "symbol(a, F) :- loose_end(F).".to_owned(),
            "rules.pl:1:1:",
            "must become a frame",
        ),
        (
            "symbol(a, F) :- loop(F).\nloop(F) :- loop(F).".to_owned(),
            "rules.pl:1:1:",
            "does not end",
        ),
        (
            "setting(least_scor, 0.5).".to_owned(),
            "rules.pl:1:1:",
            "least_score",
        ),
        (
            "traits(a, [pen(thin)]).".to_owned(),
            "rules.pl:1:12:",
            "no trait",
        ),
        (
            ":- repeat, fail.".to_owned(),
            "rules.pl:1:4:",
            "does not end",
        ),
        (
            "glyphlog_format(3).".to_owned(),
            "rules.pl:1:17:",
            "upgrade",
        ),
    ];
    for (text, place, cause) in cases {
        let error = error(&text);
        assert!(error.starts_with(place) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_compound_with_too_many_answers_to_keep_is_still_listed_whole() {
    let ticks: String = (0..200)
        .map(|tick| {
            format!(
                r#"<path d="M{} {}v20"/>"#,
                400 + tick % 20 * 24,
                40 + tick / 20 * 50
            )
        })
        .collect();
    // The ends of the diode's bar are one pair among the 160,000 and more.
    let pairs = "ends(A, B) :- loose_end(A), loose_end(B).\n".to_owned()
        + &BY_HAND.replace(
            "triangle(Left, Right, Tip),",
            "ends(From, To), bar(From, To), triangle(Left, Right, Tip),",
        );
    assert_eq!(
        labels(&spot(&pairs, &[DIODE.at(150, 550), ticks])),
        ["diode"]
    );
}
