//! The file is the whole model: what it says is what runs.

use glyphlog::symbols::Rules;
use kurbo::Affine;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::freehand::*;

const BY_HAND: &str = "
weighted(round, 4, G) :- reaches(G, holes, 2), has(G, some, inner(rising), any, any).
weighted(round, -2, _).
weighted(open, 4, G) :- \\+ reaches(G, holes, 0.5), ( reaches(G, ends, 3) ; is_lenient ).
weighted(open, -2, _).
is_lenient :- fail.
";

fn chances(text: &str, lines: &Lines) -> Vec<(String, f64)> {
    let rules = rules(text);
    let ranking = rules.name(&picture(lines)).unwrap().ranking;
    let mut chances: Vec<_> = ranking
        .into_iter()
        .map(|(class, chance)| (class.to_owned(), chance))
        .collect();
    chances.sort_by(|one, other| one.0.cmp(&other.0));
    chances
}

#[test]
fn clauses_written_by_hand_may_negate_choose_and_call_prolog() {
    let name =
        |text: &str, class| label(&rules(text), &picture(&sketched(class, 1))).map(str::to_owned);
    let lenient = BY_HAND.replace(":- fail", "");

    assert_eq!(name(BY_HAND, "lamp").as_deref(), Some("round"));
    assert_eq!(name(BY_HAND, "capacitor").as_deref(), Some("open"));
    assert_eq!(
        name(&BY_HAND.replace("ends, 3", "ends, 30"), "capacitor"),
        None
    );
    assert_eq!(
        name(&lenient.replace("ends, 3", "ends, 30"), "capacitor").as_deref(),
        Some("open")
    );
}

#[test]
fn an_added_clause_or_an_edited_vote_changes_the_name() {
    let page = picture(&sketched("diode", 5));
    let vetoed = format!(
        "{}weighted(diode, -50, G) :- reaches(G, holes, 0.5).",
        LEARNED.text
    );
    let halved = LEARNED
        .text
        .replace("Share is Weight * Truth", "Share is Weight * Truth - 3");

    assert_eq!(label(&rules(&LEARNED.text), &page), Some("diode"));
    assert_ne!(label(&rules(&vetoed), &page), Some("diode"));
    assert_eq!(label(&rules(&halved), &page), None);
}

#[test]
fn a_mistyped_word_is_an_error_that_gives_the_place_and_the_choices() {
    let error = |text: &str| Rules::parse("rules.pl", text).err().unwrap().to_string();
    let row = error("\nweighted(a, 1, G) :- has(G, some, hole, centre, left).");

    assert!(
        row.contains("rules.pl:2") && row.contains("centre is no row; use one of top, upper"),
        "{row}"
    );
    assert!(error("weighted(a, heavy, _).").contains("a weight must be a number"));
    assert!(error("weighted(a, 1, G) :- reaches(G, holes, 0).").contains("a number above 0"));
    assert!(
        error("weighted(a, 1, _). none_of_these(page, 1).")
            .contains("none_of_these(picture, Vote)")
    );
}

#[test]
fn a_clause_that_does_not_end_is_an_error() {
    let rules = rules("weighted(a, 1, _) :- again. again :- again.");
    let error = rules.name(&picture(&symbol("lamp"))).unwrap_err();
    assert!(error.to_string().contains("cannot be counted"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_vote_in_prolog_is_the_vote_that_runs(class in 0..CLASSES.len(), hand in 0..99_u64, angle in 0.0..6.0) {
        let lines = moved(sketched(CLASSES[class], hand), Affine::rotate(angle));
        // Any change to the vote sends it to the Prolog machine.
        let reworded = LEARNED.text.replace("Weight * Truth", "Truth * Weight");
        prop_assert_ne!(&reworded, &LEARNED.text);
        for (compiled, solved) in chances(&LEARNED.text, &lines).into_iter().zip(chances(&reworded, &lines)) {
            prop_assert!((compiled.1.ln() - solved.1.ln()).abs() < 1e-3, "{compiled:?} {solved:?}");
        }
    }

    #[test]
    fn turning_or_mirroring_a_glyph_only_exchanges_its_grades(class in 0..CLASSES.len(), hand in 0..99_u64) {
        use glyphlog::ink::sketch::{Glyph, Leads, Grades, Pose, Sketch, SymbolInk};
        let ink = SymbolInk::of(&picture(&sketched(CLASSES[class], hand)).grey).ink;
        let sketch = Glyph::of(Sketch::of(&ink), Leads::Cut).unwrap().sketch;
        let upright = Grades::of(sketch.clone());
        for square in 0..Pose::SQUARES {
            let posed = Grades::of(sketch.clone().mapped(Pose::square(square).map()));
            let worst = posed.degrees(square).zip(upright.degrees(0)).map(|(one, other)| (one - other).abs()).fold(0.0, f32::max);
            prop_assert!(worst < 0.05, "pose {square} differs by {worst}");
        }
    }
}
