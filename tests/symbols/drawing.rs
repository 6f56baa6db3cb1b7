//! Symbols and sheets for the tests to draw, in pixels.

use glyphlog::ink::read::{Page, svg_page};
use glyphlog::symbols::learn::{Example, Learned};
use glyphlog::symbols::{Find, Rules, Sheet};

/// A symbol about the origin, with the outer ends of its leads.
#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub name: &'static str,
    pub svg: &'static str,
    pub ports: &'static [(f64, f64)],
}

const IN_LINE: &[(f64, f64)] = &[(-45.0, 0.0), (45.0, 0.0)];

pub const RESISTOR: Symbol = Symbol {
    name: "resistor",
    svg: r#"<path d="M-45 0h15M30 0h15M-30-12h60v24h-60z"/>"#,
    ports: IN_LINE,
};
pub const CAPACITOR: Symbol = Symbol {
    name: "capacitor",
    svg: r#"<path d="M-45 0h38M7 0h38M-7-22v44M7-22v44"/>"#,
    ports: IN_LINE,
};
pub const DIODE: Symbol = Symbol {
    name: "diode",
    svg: r#"<path d="M-45 0h30M15 0h30M-15-16v32L15 0zM15-16v32"/>"#,
    ports: IN_LINE,
};
pub const ZENER: Symbol = Symbol {
    name: "zener",
    svg: r#"<path d="M-45 0h30M15 0h30M-15-16v32L15 0zM6-16h9v32h9"/>"#,
    ports: IN_LINE,
};
pub const LED: Symbol = Symbol {
    name: "led",
    svg: r#"<path d="M-45 0h30M15 0h30M-15-16v32L15 0zM15-16v32M-4-22l16-16m-10 0h10v10M14-22l16-16m-10 0h10v10"/>"#,
    ports: IN_LINE,
};
pub const COIL: Symbol = Symbol {
    name: "coil",
    svg: r#"<path d="M-56 0h20a9 9 0 0 1 18 0a9 9 0 0 1 18 0a9 9 0 0 1 18 0a9 9 0 0 1 18 0h20"/>"#,
    ports: &[(-56.0, 0.0), (56.0, 0.0)],
};
pub const ZIGZAG: Symbol = Symbol {
    name: "zigzag",
    svg: r#"<path d="M-45 0h15l5-12l10 24l10-24l10 24l10-24l10 24l5-12h15"/>"#,
    ports: IN_LINE,
};
pub const NPN: Symbol = Symbol {
    name: "npn",
    svg: r#"<circle r="34"/><path d="M-70 0h60M-10-8L16-30v-30M-10 8L16 30v30"/><path d="M-10-22v44" stroke-width="6"/><path d="M15 29l-14-5l7-8z" fill="black"/>"#,
    ports: &[(-70.0, 0.0), (16.0, -60.0), (16.0, 60.0)],
};
pub const PNP: Symbol = Symbol {
    name: "pnp",
    svg: r#"<circle r="34"/><path d="M-70 0h60M-10-8L16-30v-30M-10 8L16 30v30"/><path d="M-10-22v44" stroke-width="6"/><path d="M-4 13l14 5l-7 8z" fill="black"/>"#,
    ..NPN
};
pub const OPAMP: Symbol = Symbol {
    name: "opamp",
    svg: r#"<path d="M-50-50v100L50 0zM-75-25h25M-75 25h25M50 0h25"/>"#,
    ports: &[(-75.0, -25.0), (-75.0, 25.0), (75.0, 0.0)],
};
pub const GROUND: Symbol = Symbol {
    name: "ground",
    svg: r#"<path d="M0-25v20M-18-5h36L0 15z"/>"#,
    ports: &[(0.0, -25.0)],
};

impl Symbol {
    /// The symbol with a wire on each lead, under an SVG transform.
    pub fn wired(&self, transform: &str) -> String {
        let wire = |&(x, y): &(f64, f64)| {
            let (across, down) = if x.abs() > y.abs() {
                (25.0 * x.signum(), 0.0)
            } else {
                (0.0, 25.0 * y.signum())
            };
            format!(r#"<path d="M{x} {y}l{across} {down}l{down} {across}"/>"#)
        };
        format!(
            r#"<g transform="{transform}">{}{}</g>"#,
            self.svg,
            self.ports.iter().map(wire).collect::<String>()
        )
    }

    /// The wired symbol at a point.
    pub fn at(&self, x: u32, y: u32) -> String {
        self.wired(&format!("translate({x} {y})"))
    }

    /// The file that a legend would hold.
    pub fn picture(&self) -> String {
        svg(
            200,
            200,
            &format!(r#"<g transform="translate(100 100)">{}</g>"#, self.svg),
        )
    }

    pub fn example(&self) -> Example {
        Example::new(
            self.name,
            format!("{}.svg", self.name),
            page(&self.picture()),
        )
    }
}

/// A drawing whose units are pixels at 300 dpi.
pub fn svg(width: u32, height: u32, content: &str) -> String {
    let inches = |pixels: u32| f64::from(pixels) / 300.0;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}in" height="{}in" viewBox="0 0 {width} {height}"><g fill="none" stroke="black" stroke-width="2.2" stroke-linecap="round" stroke-linejoin="round">{content}</g></svg>"#,
        inches(width),
        inches(height)
    )
}

pub fn page(svg: &str) -> Page {
    svg_page(svg).unwrap()
}

pub fn sheet(content: &[String]) -> Sheet {
    Sheet::new(&page(&svg(900, 600, &content.concat())))
}

pub fn learn(symbols: &[Symbol]) -> Learned {
    glyphlog::symbols::learn::learn(
        &symbols.iter().map(Symbol::example).collect::<Vec<_>>(),
        || {},
    )
    .unwrap()
}

pub fn rules(text: &str) -> Rules {
    Rules::parse("rules.pl", text).unwrap()
}

pub fn spot(text: &str, content: &[String]) -> Vec<Find> {
    rules(text).spot(&sheet(content)).unwrap()
}

pub fn labels(finds: &[Find]) -> Vec<&str> {
    finds.iter().map(|find| find.label.as_str()).collect()
}

/// The clause of `symbol/2` for a class, with the comment over it.
pub fn clause<'a>(text: &'a str, class: &str) -> &'a str {
    let block = text
        .split("\n\n")
        .find(|block| block.contains(&format!("\nsymbol({class},")))
        .unwrap();
    block.split("\ntraits(").next().unwrap()
}

/// How many leads a clause asks for.
pub fn leads(clause: &str) -> usize {
    let count = |call: &str| clause.matches(call).count();
    count(" lead(") + count(" lead_beyond(") + 2 * count(" leads_")
}
