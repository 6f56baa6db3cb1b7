//! `glyphlog fields`, and the clauses that it writes.

use crate::{Scratch, assert_has};

#[test]
fn learned_fields_are_clauses_that_decide_the_result_and_an_edit_outlasts_learning() {
    let scratch = Scratch::with_rules();
    let spot = || scratch.out("spot rules.pl examples/sheet.svg --format jsonl");
    let before = spot();
    scratch.out("fields rules.pl examples/sheet.svg");
    let learned = scratch.read("rules.pl");

    assert_has(
        &learned,
        &[
            "field(resistor, tag, [designator('R')], [",
            "field(ground, tag, [], [])",
        ],
    );
    assert_eq!(spot(), before);

    let edited = "field(opamp, value, [], []).\nfield(opamp, part_number, [pattern('TL0[0-9]+')], anywhere).";
    scratch.write(
        "rules.pl",
        &learned.replace("field(opamp, value, [type], [above]).", edited),
    );
    scratch.out("fields rules.pl examples/sheet.svg");

    assert_has(
        &spot(),
        &[
            r#""tag":"U1","value":null"#,
            r#""fields":{"part_number":"TL071"}"#,
        ],
    );
}

#[test]
fn a_look_that_does_not_exist_is_an_error_at_its_place() {
    let scratch = Scratch::with_rules();
    let rules = scratch.read("rules.pl");
    scratch.write(
        "rules.pl",
        &format!("{rules}field(resistor, tag, [desginator], anywhere).\n"),
    );
    let (status, _, err) = scratch.run("spot rules.pl examples/sheet.svg");

    assert_eq!(status, 2);
    assert_has(
        &err,
        &[
            &format!("rules.pl:{}:23", rules.lines().count() + 1),
            "desginator is no look",
        ],
    );
}
