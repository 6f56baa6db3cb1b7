//! Questions about found symbols, in `query` and in the shell.

use crate::{Scratch, assert_has};

/// The rows that answer a goal, without their heading and the quotes of atoms.
fn ask(scratch: &Scratch, sources: &str, goal: &str) -> String {
    let out = scratch.out(&format!(
        "query -l examples/questions.pl {sources} --format csv \"{goal}\""
    ));
    Vec::from_iter(out.lines().skip(1))
        .join(" ")
        .replace('\'', "")
}

const AMPLIFIER: &str = "-l rules.pl -d examples/sheet.svg";
const LEARN_ALARMS: &str = "learn examples/alarms.svg --legend 675,15,885,155 -o alarms.pl";
pub const LEARN_LOOP: &str = "learn examples/loop.svg --legend 675,15,885,295 -o loop.pl";

#[test]
fn what_is_wired_to_the_op_amp() {
    let goal = "opamp(_U), setof(_P, _N^_W^_V^neighbour(_U, _N, _W, _P, _V), _Parts), member(Part, _Parts)";

    assert_eq!(
        ask(&Scratch::with_rules(), AMPLIFIER, goal),
        "C7 D5 D7 D8 R3 R4 R5"
    );
}

#[test]
fn which_valves_lack_a_tag() {
    let scratch = Scratch::with(&[]);
    scratch.out(LEARN_LOOP);
    let goal = "untagged_valve(_, p(_X, _Y)), X is round(_X), Y is round(_Y)";

    assert_eq!(
        ask(&scratch, "-l loop.pl -d examples/loop.svg", goal),
        "450,340"
    );
}

#[test]
fn which_detector_is_farthest_from_a_pull_station() {
    let scratch = Scratch::with(&[]);
    scratch.out(LEARN_ALARMS);
    let ask = |goal| ask(&scratch, "-l alarms.pl -d examples/alarms.svg", goal);

    assert_eq!(
        ask("farthest_detector(D, _Gap), Tens is round(_Gap / 10)"),
        "SD3,27"
    );
    assert_eq!(
        ask("distance('SD1', p(130, 200), _Gap), Tens is round(_Gap / 10)"),
        "8"
    );
    assert_eq!(ask("e(D, 'SD4'), found(D, 'smoke detector')"), "SD5");
}

#[test]
fn the_design_rule_check_finds_a_missing_value_a_short_and_a_repeated_tag() {
    let scratch = Scratch::with_rules();
    let text = r#"<text x="58" y="88">R1</text><text x="58" y="120">1k</text><text x="58" y="288">R2</text>
        <text x="520" y="88">R3</text><text x="520" y="120">1k</text><text x="520" y="288">R3</text><text x="520" y="320">1k</text>"#;
    scratch.write(
        "sheet.svg",
        &crate::nets::sheet("M100 100H500M40 300V350H100V300", text),
    );
    let ask = |goal| ask(&scratch, "-l rules.pl -d sheet.svg", goal);

    assert_eq!(ask("violation(Part, no_value)"), "R2");
    assert_eq!(ask("violation(Part, shorted(_))"), "R2");
    assert_eq!(
        ask("violation(_Part, same_tag_as(_)), tag(_Part, Tag)"),
        "R3"
    );
    assert_eq!(
        ask("aggregate_all(count, violation('R1', open(_)), Open)"),
        "1"
    );
}

#[test]
fn a_symbol_has_one_name_in_every_command() {
    let scratch = Scratch::with_rules();

    assert_has(
        &scratch.out("spot rules.pl examples/sheet.svg --format jsonl"),
        &[r#""name":"U1""#],
    );
    assert_has(&scratch.out("nets rules.pl examples/sheet.svg"), &["U1.1"]);
    assert_has(
        &scratch.out("parse netlist examples/sheet.svg --rules rules.pl"),
        &["part('U1', opamp"],
    );
    assert_eq!(
        ask(&scratch, AMPLIFIER, "opamp(U), value(U, Type)"),
        "U1,TL071"
    );
}

#[test]
fn a_misspelt_class_is_an_error_with_a_suggestion() {
    let scratch = Scratch::with_rules();
    for goal in ["found(S, resistr)", "resistr(S)"] {
        let (status, _, err) = scratch.run(&format!("query {AMPLIFIER} '{goal}'"));

        assert_eq!(status, 2);
        assert_has(&err, &["you mean resistor"]);
    }
}

#[test]
fn a_second_rules_file_adds_to_the_first_and_questions_span_the_sheets() {
    let scratch = Scratch::with(&[]);
    scratch.out(LEARN_ALARMS);
    scratch.out(LEARN_LOOP);
    let goals = "load loop.pl\non_sheet('SD3', One, _), on_sheet('HV-101', Other, _).\nsignals('FT 102', To), on_line(To, Line).\n";
    let (status, out, err) = scratch.feed(
        "repl alarms.pl examples/alarms.svg examples/loop.svg",
        goals,
    );

    assert_eq!(status, 0, "{err}");
    assert_has(
        &out,
        &["alarms.svg'", "loop.svg'", "To = 'FIC 102'", "CW-1001"],
    );
}

#[test]
fn why_gives_the_derivation_of_a_parsed_fact() {
    let lines = "parse netlist\nwhy part('R13', _, _)\n";
    let (status, out, err) = Scratch::with_rules().feed("repl rules.pl examples/sheet.svg", lines);

    assert_eq!(status, 0, "{err}");
    assert_has(&out, &["part('R13', resistor, 32.0)  <- part"]);
}
