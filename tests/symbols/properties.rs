//! What must hold in any pose, and by any route.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::drawing::*;
use crate::spotting::{LEGEND, RULES};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Config::default()
    }
}

prop_compose! {
    /// A symbol of the legend, its SVG transform, and where that puts its origin.
    fn placed()(
        symbol in prop::sample::select(&LEGEND[..]),
        (x, y) in (250.0..650.0, 250.0..350.0),
        angle in 0.0..360.0,
        scale in 0.8..2.0,
        hand in prop::sample::select(&[1.0, -1.0][..]),
    ) -> (Symbol, String, kurbo::Point) {
        (symbol, format!("translate({x} {y}) rotate({angle}) scale({} {scale})", hand * scale), kurbo::Point::new(x, y))
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_symbol_is_found_turned_mirrored_resized_moved_and_wired((symbol, transform, origin) in placed()) {
        let finds = RULES.spot(&sheet(&[symbol.wired(&transform)])).unwrap();
        prop_assert_eq!(labels(&finds), [symbol.name]);
        prop_assert!(finds[0].bounds.inflate(3.0, 3.0).contains(origin));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_machine_finds_what_the_matcher_finds((symbol, transform, _) in placed()) {
        let text = learn(&[symbol]).text;
        // A literal inside `once` is left to Prolog.
        let on_the_machine = text.replace("    origin(Frame,", "    once(pen_between(Frame, 0.1, 99)),\n    origin(Frame,");
        prop_assert_ne!(&text, &on_the_machine);
        let content = [symbol.wired(&transform)];
        let (planned, solved) = (spot(&text, &content), spot(&on_the_machine, &content));
        prop_assert_eq!((labels(&planned), labels(&solved)), (vec![symbol.name], vec![symbol.name]));
        prop_assert!(planned[0].bounds.center().distance(solved[0].bounds.center()) < 1.5);
    }

    #[test]
    fn scribbles_never_make_learning_or_spotting_panic(
        strokes in prop::collection::vec((prop::array::uniform6(0u32..120), 1u32..14, any::<bool>()), 1..8),
    ) {
        let path = |&([a, b, c, d, e, f], width, filled): &([u32; 6], u32, bool)| {
            format!(r#"<path d="M{a} {b}Q{c} {d} {e} {f}" stroke-width="{width}" fill="{}"/>"#, if filled { "black" } else { "none" })
        };
        let picture = page(&svg(120, 120, &strokes.iter().map(path).collect::<String>()));
        let scribble = glyphlog::symbols::Sheet::new(&picture);
        prop_assert!(RULES.spot(&scribble).is_ok());
        let example = glyphlog::symbols::learn::Example::new("scribble", "scribble.svg", picture);
        if let Ok(learned) = glyphlog::symbols::learn::learn(&[example], || {}) {
            prop_assert!(rules(&learned.text).spot(&scribble).is_ok());
        }
    }
}
