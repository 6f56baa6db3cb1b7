//! Symbols as lines through points, drawn with a ruler or by hands that differ.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use fastrand::Rng;
use glyphlog::ink::read::{Page, svg_page};
use glyphlog::symbols::Rules;
use glyphlog::symbols::learn::{Example, Learned};
use glyphlog::symbols::weighted;
use kurbo::{Affine, Point, Vec2};

pub type Lines = Vec<Vec<Point>>;

pub const CLASSES: [&str; 5] = ["capacitor", "diode", "ground", "lamp", "resistor"];

pub fn lines(lines: &[&[(i32, i32)]]) -> Lines {
    let point = |&(x, y): &(i32, i32)| Point::new(x.into(), y.into());
    lines
        .iter()
        .map(|line| line.iter().map(point).collect())
        .collect()
}

/// A symbol about the origin. Its leads end 50 pixels from there.
#[rustfmt::skip]
pub fn symbol(class: &str) -> Lines {
    let ring = (0..=24).map(|step| (Vec2::from_angle(TAU * f64::from(step) / 24.0) * 36.0).to_point());
    match class {
        "capacitor" => lines(&[&[(-50, 0), (-12, 0)], &[(12, 0), (50, 0)], &[(-12, -38), (-12, 38)], &[(12, -38), (12, 38)]]),
        "diode" => lines(&[&[(-50, 0), (-28, 0)], &[(28, 0), (50, 0)], &[(-28, -30), (-28, 30), (28, 0), (-28, -30)], &[(28, -30), (28, 30)]]),
        "ground" => lines(&[&[(0, -50), (0, -10)], &[(-40, -10), (40, -10)], &[(-25, 10), (25, 10)], &[(-10, 30), (10, 30)]]),
        "lamp" => [vec![ring.collect()], lines(&[&[(-50, 0), (-36, 0)], &[(36, 0), (50, 0)], &[(-25, -25), (25, 25)], &[(-25, 25), (25, -25)]])].concat(),
        "resistor" => lines(&[&[(-50, 0), (-42, 0), (-35, -18), (-21, 18), (-7, -18), (7, 18), (21, -18), (35, 18), (42, 0), (50, 0)]]),
        "flag" => lines(&[&[(-25, 50), (-25, -45), (35, -22), (-25, 0)]]),
        other => panic!("there is no symbol {other}"),
    }
}

pub fn moved(lines: Lines, map: Affine) -> Lines {
    lines
        .into_iter()
        .map(|line| line.into_iter().map(|point| map * point).collect())
        .collect()
}

/// The lines as the hand with this number draws them. They sway by up to `sway` pixels.
pub fn swayed(lines: Lines, hand: u64, sway: f64) -> Lines {
    let mut random = Rng::with_seed(hand);
    let mut wave = || {
        (
            Vec2::from_angle(TAU * random.f64()) * 0.05,
            TAU * random.f64(),
            Vec2::from_angle(TAU * random.f64()),
        )
    };
    let waves = [wave(), wave(), wave()];
    let bend = |at: Point| {
        let swing = |&(across, phase, way): &(Vec2, f64, Vec2)| {
            way * (at.to_vec2().dot(across) + phase).sin()
        };
        at + waves.iter().map(swing).sum::<Vec2>() * sway / 3.0
    };
    let line = |line: Vec<Point>| {
        let points = line.windows(2).flat_map(|ends| {
            let count = (ends[0].distance(ends[1]) / 5.0).ceil();
            (0..=count as u32).map(move |step| ends[0].lerp(ends[1], f64::from(step) / count))
        });
        points.map(bend).collect()
    };
    lines.into_iter().map(line).collect()
}

pub fn sketched(class: &str, hand: u64) -> Lines {
    swayed(symbol(class), hand ^ (class.len() as u64) << 32, 8.0)
}

/// A page `side` pixels square, with the origin in its middle.
pub fn svg(lines: &Lines, side: u32) -> String {
    let line = |line: &Vec<Point>| {
        let points: Vec<String> = line
            .iter()
            .map(|Point { x, y }| format!("{x:.1},{y:.1}"))
            .collect();
        format!(r#"<polyline points="{}"/>"#, points.join(" "))
    };
    let (inches, half) = (f64::from(side) / 300.0, side / 2);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{inches}in" height="{inches}in" viewBox="0 0 {side} {side}"><g transform="translate({half} {half})" fill="none" stroke="black" stroke-width="3" stroke-linecap="round" stroke-linejoin="round">{}</g></svg>"#,
        lines.iter().map(line).collect::<String>()
    )
}

/// As a scan, whose units are its pixels.
pub fn page(lines: &Lines, side: u32) -> Page {
    (*svg_page(&svg(lines, side)).unwrap().grey).clone().into()
}

pub fn picture(lines: &Lines) -> Page {
    page(lines, 180)
}

pub fn example(class: &str, lines: &Lines) -> Example {
    Example::new(class, format!("{class}.png"), picture(lines))
}

/// Three sketches of each class.
pub fn sketches() -> Vec<Example> {
    let own = |class| (0..3).map(move |hand| example(class, &sketched(class, hand)));
    CLASSES.into_iter().flat_map(own).collect()
}

pub static LEARNED: LazyLock<Learned> =
    LazyLock::new(|| weighted::learn(&sketches(), || ()).unwrap());

pub fn rules(text: &str) -> Rules {
    Rules::parse("rules.pl", text).unwrap()
}

pub fn label<'a>(rules: &'a Rules, page: &Page) -> Option<&'a str> {
    let naming = rules.name(page).unwrap();
    naming.is_named.then(|| naming.ranking[0].0)
}

/// A loop of wire with a diode at the top, a lamp on the right, a resistor below and a capacitor on the left.
pub fn circuit(hand: u64) -> Lines {
    let side = |(turns, class): (u32, &str)| {
        let wires = lines(&[&[(-220, 0), (-50, 0)], &[(50, 0), (220, 0)]]);
        moved(
            [symbol(class), wires].concat(),
            Affine::translate((0.0, -220.0)).then_rotate(f64::from(turns) * TAU / 4.0),
        )
    };
    swayed(
        (0..)
            .zip(["diode", "lamp", "resistor", "capacitor"])
            .flat_map(side)
            .collect(),
        hand,
        6.0,
    )
}
