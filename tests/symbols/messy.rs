//! Seeded plans as firms plot them: underlays, hatching, wires, tags, lettered twins, pale pens and a detail.

use fastrand::Rng;
use glyphlog::symbols::Find;
use kurbo::{Point, Rect};

use crate::drawing::{Symbol, svg};

const fn device(name: &'static str, svg: &'static str) -> Symbol {
    Symbol {
        name,
        svg,
        ports: &[],
    }
}

pub const DEVICES: [Symbol; 6] = [
    device("outlet", r#"<circle r="20"/><path d="M-7-19v52M7-19v52"/>"#),
    device(
        "light",
        r#"<circle r="24"/><path d="M-17-17l34 34M-17 17l34-34"/>"#,
    ),
    device(
        "speaker",
        r#"<path d="M-26-12h22v24h-22zM-4-12l26-14v52l-26-14"/>"#,
    ),
    device(
        "exit",
        r#"<path d="M-30-18h60v36h-60z"/><path d="M-30-18v36L0 0z" fill="currentColor"/>"#,
    ),
    // These two differ only by their letters.
    device(
        "pull",
        r#"<path d="M-24-24h48v48h-48zM-8 15v-30h17M-8-1h13"/>"#,
    ),
    device(
        "horn",
        r#"<path d="M-24-24h48v48h-48zM-9-15v30M9-15v30M-9 0h18"/>"#,
    ),
];

pub const WIDTH: u32 = 1900;
pub const HEIGHT: u32 = 900;
/// The plan lies here, and its detail to the right.
pub const PLAN: Rect = Rect::new(0.0, 0.0, 1100.0, 900.0);
const PENS: [&str; 4] = ["black", "black", "#c00", "#5fd35f"];

pub struct MessyPlot {
    pub content: String,
    pub symbols: Vec<(&'static str, Point)>,
}

impl MessyPlot {
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let mut plot = Self {
            content: underlay(random),
            symbols: Vec::new(),
        };
        for cell in 0..30 {
            let place = Point::new(
                f64::from(110 + cell % 6 * 170),
                f64::from(110 + cell / 6 * 165),
            );
            plot.add(DEVICES[random.usize(..DEVICES.len())], place, 1.0, random);
        }
        for (cell, symbol) in (0..).zip(DEVICES) {
            let place = Point::new(
                f64::from(1480 + cell % 2 * 220),
                f64::from(200 + cell / 2 * 230),
            );
            plot.add(symbol, place, 2.0, random);
        }
        plot.content += r#"<path d="M1390 200h400M1390 430h400M1390 660h400M1590 100v660" stroke="rgb(190,190,190)"/>"#;
        plot
    }

    fn add(&mut self, symbol: Symbol, place: Point, scale: f64, random: &mut Rng) {
        let (x, y) = (place.x + 24.0 * random.f64(), place.y + 24.0 * random.f64());
        let (pen, turn) = (PENS[random.usize(..PENS.len())], 90 * random.u32(..4));
        let (width, circuit) = (1.8 + random.f64(), random.u32(1..40));
        let beside = match random.u32(..4) {
            0 => r#"<path d="M-75 9L75-14"/>"#.to_owned(),
            1 => format!(
                r#"<text x="34" y="8" font-size="22" fill="{pen}" stroke="none">LP-{circuit}</text>"#
            ),
            _ => String::new(),
        };
        self.content += &format!(
            r#"<g transform="translate({x} {y}) scale({scale})" stroke="{pen}" color="{pen}" stroke-width="{width}"><g transform="rotate({turn})">{}</g>{beside}</g>"#,
            symbol.svg
        );
        self.symbols.push((symbol.name, Point::new(x, y)));
    }

    pub fn svg(&self) -> String {
        svg(WIDTH, HEIGHT, &self.content)
    }

    /// How many of the `finds` are of a symbol of their class.
    pub fn right(&self, finds: &[Find]) -> usize {
        let is_found = |&&(class, place): &&(&str, Point)| {
            (finds.iter()).any(|find| find.label == class && find.bounds.contains(place))
        };
        self.symbols.iter().filter(is_found).count()
    }
}

/// Grey walls, and a hatched room.
fn underlay(random: &mut Rng) -> String {
    let (left, top) = (random.u32(50..600), random.u32(50..500));
    let hatching: String = (0..20)
        .map(|line| format!("M{} {top}l120 300", left + 17 * line))
        .collect();
    let mut wall = |_| {
        let (x, y, length) = (
            random.u32(20..700),
            random.u32(20..560),
            random.u32(150..330),
        );
        format!(
            "M{x} {y}h{length}v{length}m-14 0v-{}h-{}",
            length - 14,
            length - 14
        )
    };
    let walls: String = (0..9).map(&mut wall).collect();
    format!(
        r#"<g stroke="rgb(170,170,170)"><path d="{walls}"/><path d="{hatching}" stroke-width="1"/></g>"#
    )
}
