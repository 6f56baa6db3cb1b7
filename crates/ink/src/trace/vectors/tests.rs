use kurbo::Point;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::geometry::{Curve, LineStyle};
use crate::read::{svg_page, threshold};
use crate::trace::ocr::recognise;
use crate::trace::trace;

/// The ink of a page of 400 by 300 pixels, drawn with a pen 3 wide.
fn ink(body: &str) -> Bitmap {
    let style =
        r#"fill="none" stroke="black" stroke-width="3" stroke-linecap="round" font-size="34""#;
    let text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="128" height="96" viewBox="0 0 400 300" {style}>{body}</svg>"#
    );
    threshold(&svg_page(&text).unwrap().grey)
}

fn graphics(body: &str) -> Vec<Vector> {
    let mut vectors = vectorize(ink(body), &[]).graphics;
    vectors.sort_by(|one, other| one.curve.length().total_cmp(&other.curve.length()));
    vectors
}

fn assert_lengths(vectors: &[Vector], expected: &[f64]) {
    let lengths: Vec<f64> = vectors.iter().map(|vector| vector.curve.length()).collect();
    let are_near = lengths
        .iter()
        .zip(expected)
        .all(|(length, expected)| (length - expected).abs() < 3.0);
    assert!(lengths.len() == expected.len() && are_near, "{lengths:?}");
}

fn text(place: &str, words: &str) -> String {
    format!(r#"<text transform="{place}" fill="black" stroke="none">{words}</text>"#)
}

#[test]
fn a_slot_is_two_lines_and_two_arcs_that_meet_where_they_touch() {
    let vectors = graphics(
        r#"<path transform="rotate(3)" d="M100 100H300A40 40 0 0 1 300 180H100A40 40 0 0 1 100 100"/>"#,
    );

    assert_lengths(&vectors, &[125.7, 125.7, 200.0, 200.0]);
}

#[test]
fn a_crossing_splits_nothing_and_a_tee_ends_on_the_centre_line() {
    let vectors = graphics(
        r#"<path d="M20 50L380 54" stroke-width="7"/><path d="M200 52V252M100 150H250"/>"#,
    );

    assert_lengths(&vectors, &[150.0, 200.0, 360.0]);
    assert!((vectors[2].width - 7.0).abs() < 0.3);
}

#[test]
fn wires_are_not_joined_through_a_capacitor() {
    assert_lengths(
        &graphics(r#"<path d="M50 150H190V120V180M206 120V180V150H356"/>"#),
        &[60.0, 60.0, 140.0, 150.0],
    );
}

#[test]
fn dashes_make_one_vector_with_a_style() {
    let vectors = graphics(
        r#"<g stroke-linecap="butt"><path d="M20 20L323 24" stroke-dasharray="15 9"/>
        <circle cx="200" cy="170" r="97.4" stroke-dasharray="30 8 5 8"/></g>"#,
    );
    let styles: Vec<_> = vectors
        .iter()
        .map(|vector| (vector.curve.is_circle(), vector.style))
        .collect();

    assert_eq!(
        styles,
        [(false, LineStyle::Dashed), (true, LineStyle::Chain)]
    );
}

#[test]
fn an_open_ring_with_a_line_through_its_gap_is_not_dashed() {
    let vectors = graphics(r#"<path d="M237 135A40 40 0 1 0 237 165M100 150H350"/>"#);

    assert_lengths(&vectors, &[220.5, 250.0]);
}

#[test]
fn a_solid_is_a_fill_and_no_strokes() {
    let vectors = vectorize(
        ink(
            r#"<path d="M20 20H380M20 280H380"/><rect x="150" y="100" width="80" height="60" fill="black"/>"#,
        ),
        &[],
    );

    assert_eq!((vectors.graphics.len(), vectors.fills.len()), (2, 1));
}

#[test]
fn a_blot_on_a_poor_scan_is_no_fill() {
    let mut ink = ink(
        r#"<path d="M20 20H380M20 280H380"/><path d="M195 150l4-7l9 3l-1 10l-9 2Z" fill="black" stroke="none"/>"#,
    );
    (0..40).for_each(|speck| ink.set(10 * speck, 60, true));

    assert!(vectorize(ink, &[]).fills.is_empty());
}

#[test]
fn hatching_has_an_angle_and_a_spacing_and_a_few_wires_are_none() {
    let lines = |count: u32| {
        (0..count)
            .map(|line| format!(r#"<path d="M{} 100l90 90"/>"#, 50 + 20 * line))
            .collect::<String>()
    };
    let found = hatchings(&graphics(&lines(9)), 3.0);

    assert_eq!(found.len(), 1);
    assert!(
        (found[0].way.atan2().to_degrees() - 45.0).abs() < 1.0
            && (found[0].spacing - 14.1).abs() < 0.5
    );
    assert!(hatchings(&graphics(&lines(4)), 3.0).is_empty());
}

#[test]
fn arrowheads_are_open_or_filled_and_a_dot_is_neither() {
    let body = r#"<path d="M50 50H300M275 40L300 50L275 60M50 150H280M50 250H300"/>
        <g fill="black" stroke="none"><path d="M270 140L305 150L270 160Z"/><circle cx="300" cy="250" r="9"/></g>"#;
    let mut heads = arrowheads(&graphics(body), &ink(body), 3.0);
    heads.sort_by_key(|head| head.is_filled);

    assert_eq!(
        heads.iter().map(|head| head.is_filled).collect::<Vec<_>>(),
        [false, true]
    );
    assert!(
        heads[0].tip.distance((300.0, 50.0).into()) < 4.0
            && heads[1].tip.distance((305.0, 150.0).into()) < 5.0
    );
}

#[test]
fn strings_are_found_whole_and_read_when_turned_or_on_a_line() {
    for (body, words) in [
        (text("translate(60 100)", "PUMP 12.5-A"), "PUMP 12.5-A"),
        (
            text("translate(100 250) rotate(-35)", "PRESSURE"),
            "PRESSURE",
        ),
        (
            text("translate(200 280) rotate(-90)", "DRAIN 20"),
            "DRAIN 20",
        ),
        (
            text("translate(60 149)", "SUPPLY") + r#"<path d="M10 150H390"/>"#,
            "SUPPLY",
        ),
    ] {
        let found = strings(&trace(ink(&body)));
        let read = recognise(&found.letters, &found.boxes).unwrap();

        assert_eq!(
            read.iter()
                .map(|line| line.text.as_str())
                .collect::<Vec<_>>(),
            [words]
        );
    }
}

#[test]
fn tall_letters_and_tails_do_not_tilt_or_break_a_string() {
    let names = [
        "Speaker type A",
        "Two-way switch",
        "Supply air grille",
        "Ceiling fan",
    ];
    for turn in [0.0, 3.0] {
        let lines = (1..)
            .zip(names)
            .map(|(row, name)| text(&format!("translate(40 {}) rotate({turn})", 65 * row), name));
        let mut found = strings(&trace(ink(&lines.collect::<String>())));
        (found.boxes).sort_by(|one, other| one.start.y.total_cmp(&other.start.y));
        let read = recognise(&found.letters, &found.boxes).unwrap();

        assert_eq!(
            read.iter().map(|line| &line.text).collect::<Vec<_>>(),
            names
        );
        for line in found.boxes {
            assert!(
                (line.way().atan2().to_degrees() - turn).abs() < 1.0,
                "{line:?}"
            );
        }
    }
}

#[test]
fn lettering_is_kept_apart_from_the_line_that_it_stands_on() {
    let vectors = vectorize(
        ink(&(text("translate(60 149)", "SUPPLY") + r#"<path d="M10 150H390"/>"#)),
        &[],
    );

    assert_lengths(&vectors.graphics, &[380.0]);
    assert!(vectors.strings.len() == 1 && vectors.lettering.len() >= 6);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    #[test]
    fn a_speckled_and_broken_circle_is_one_circle(radius in 25.0..130.0_f64, x in 150.0..250.0, seed: u64) {
        let mut ink = ink(&format!(r#"<circle cx="{x}" cy="150" r="{radius}" stroke-linecap="butt" stroke-dasharray="140 5"/>"#));
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..400 {
            let (x, y) = (random.usize(..400), random.usize(..300));
            ink.set(x, y, !ink.get(x as i32, y as i32));
        }
        let vectors = vectorize(ink, &[]).graphics;

        let [Vector { curve: Curve::Arc(arc), width, style: LineStyle::Continuous }] = vectors[..] else {
            panic!("{vectors:?}");
        };
        prop_assert!(arc.is_circle() && (width - 3.0).abs() < 0.3);
        prop_assert!(arc.centre.distance(Point::new(x, 150.0)) + (arc.radius - radius).abs() < 0.3);
    }
}
