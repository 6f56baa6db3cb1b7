//! The shipped grammars on seeded drawings that are skewed and scanned.
//!
//! `DRAWINGS=20 cargo test --release --test grammar generated -- --nocapture` prints the figures
//! of the docs. `FIRST_SEED` chooses other drawings, and `KEEP=folder` saves them.

mod charts;
mod parts;
mod textures;

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use glyphlog::ink::read::{Page, svg_page};
use glyphlog::logic::rewrite::{Derivation, Grammar, Shape, Value};
use glyphlog::symbols::Sheet;
use glyphlog::symbols::parse::{Subject, host};
use kurbo::{Affine, Size};

/// Paper round a drawing, in pixels.
const MARGIN: f64 = 100.0;

/// How many of each kind of structure were right, found and wanted.
#[derive(Default)]
struct Tally(BTreeMap<&'static str, [usize; 3]>);

impl Tally {
    fn add<F, W>(
        &mut self,
        kind: &'static str,
        found: &[F],
        wanted: &[W],
        is_same: impl Fn(&F, &W) -> bool,
    ) {
        let right = wanted
            .iter()
            .filter(|wanted| found.iter().any(|found| is_same(found, wanted)))
            .count();
        print!(" {kind} {right}/{}/{}", found.len(), wanted.len());
        let counts = self.0.entry(kind).or_default();
        *counts = [
            counts[0] + right,
            counts[1] + found.len(),
            counts[2] + wanted.len(),
        ];
    }
}

/// A parse of a scan, with the map back to the coordinates of the drawing.
struct Parsed {
    parse: Derivation,
    back: Affine,
}

impl Parsed {
    fn shape(&self, value: Value) -> Shape {
        let mut shape = Shape::of(value, &self.parse.values).unwrap();
        shape
            .points
            .iter_mut()
            .for_each(|point| *point = self.back * *point);
        shape
    }

    fn word(&self, value: Value) -> &str {
        self.parse.values.as_atom(value).unwrap()
    }
}

/// Draws each seed, parses its scan, and has `judge` count. `draw` gives SVG in pixels, and its truth.
fn measure<T>(
    name: &str,
    draw: fn(&mut Rng) -> (String, Size, T),
    judge: fn(&Parsed, &T, &mut Tally),
) -> Tally {
    let setting = |name: &str| {
        std::env::var(name)
            .ok()
            .map(|text| text.parse::<u64>().unwrap())
    };
    let first = setting("FIRST_SEED").unwrap_or(0);
    let grammar = Arc::new(
        Grammar::load(&crate::own(&format!("grammar/graphs/{name}.pl")), &host()).unwrap(),
    );
    let mut tally = Tally::default();
    for seed in first..first + setting("DRAWINGS").unwrap_or(4) {
        let mut random = Rng::with_seed(seed);
        let (content, size, truth) = draw(&mut random);
        let (page, back) = scanned(&content, size, &mut random);
        if let Ok(folder) = std::env::var("KEEP") {
            page.grey
                .save(format!("{folder}/{name}_{seed}.png"))
                .unwrap();
        }
        let parse = Subject::new(&Sheet::new(&page), &Default::default())
            .parse(grammar.clone())
            .unwrap();
        print!("\n{name} {seed}:");
        judge(&Parsed { parse, back }, &truth, &mut tally);
    }
    println!("\n{name}, as right, found and wanted: {:?}", tally.0);
    tally
}

#[track_caller]
fn assert_nine_in_ten(tally: &Tally, kinds: &[&str]) {
    for kind in kinds {
        let [right, found, wanted] = tally.0[kind];
        assert!(
            wanted > 0 && 10 * right >= 9 * wanted.max(found),
            "{kind}: {right} of {found} found and {wanted} wanted"
        );
    }
}

fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    least + random.f64() * (most - least)
}

/// The drawing turned by up to three degrees, blurred, unevenly lit and noisy, with specks and dropouts.
fn scanned(content: &str, size: Size, random: &mut Rng) -> (Page, Affine) {
    let Size { width, height } = (size + Size::new(2.0, 2.0) * MARGIN).ceil();
    let degrees = between(random, 0.7, 3.0) * if random.bool() { 1.0 } else { -1.0 };
    let map = Affine::rotate_about(degrees.to_radians(), (width / 2.0, height / 2.0))
        * Affine::translate((MARGIN, MARGIN));
    let mut blots = String::new();
    for colour in ["white", "white", "white", "black"]
        .iter()
        .cycle()
        .take((width * height / 5000.0) as usize)
    {
        let (x, y, radius) = (
            random.f64() * width,
            random.f64() * height,
            between(random, 0.8, 2.2),
        );
        blots += &format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>"#);
    }
    let [a, b, c, d, e, f] = map.as_coeffs();
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}in" height="{}in" viewBox="0 0 {width} {height}">
        <g transform="matrix({a} {b} {c} {d} {e} {f})" fill="none" stroke="black" stroke-width="{}" font-size="28" text-anchor="middle">{content}</g>{blots}</svg>"#,
        width / 300.0,
        height / 300.0,
        between(random, 2.0, 3.2),
    );
    let mut grey = image::imageops::blur(&*svg_page(&svg).unwrap().grey, 0.8);
    let back = map.inverse() * Affine::scale(width / f64::from(grey.width()));
    for (x, _, pixel) in grey.enumerate_pixels_mut() {
        let light = 0.95 - 0.2 * f64::from(x) / width;
        let noise = 24.0 * (random.f64() - random.f64());
        pixel.0[0] = ((30.0 + 0.88 * f64::from(pixel.0[0])) * light + noise) as u8;
    }
    (grey.into(), back)
}

fn text(x: f64, y: f64, degrees: f64, words: &str) -> String {
    format!(
        r#"<text transform="translate({x} {y}) rotate({degrees})" y="10" fill="black" stroke="none">{words}</text>"#
    )
}

/// A filled or an open arrowhead at `tip`, on a line that comes from `back`.
fn arrowhead(tip: kurbo::Point, back: kurbo::Point, length: f64, is_filled: bool) -> String {
    let (degrees, half) = (
        (back - tip).atan2().to_degrees(),
        length * if is_filled { 0.22 } else { 0.36 },
    );
    let ending = if is_filled {
        r#"z" fill="black" stroke-width="1""#
    } else {
        "\""
    };
    format!(
        r#"<path transform="translate({} {}) rotate({degrees})" stroke-linejoin="round" d="M{length} {half}L0 0L{length} -{half}{ending}/>"#,
        tip.x, tip.y
    )
}
