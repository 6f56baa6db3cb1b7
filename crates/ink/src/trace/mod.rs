//! From pixels to a [`Drawing`]: strokes, their junctions, thick parts and words.
//!
//! A skeleton bends at every junction and is cut at many, so its pieces are only seeds. Each is fitted to the middles of
//! clean cuts across the ink, and grown for as long as the ink runs, over crossings and a scanner's short breaks. Vertices
//! are where the grown strokes cross. Where the ink has two readings, both are kept: a bend as an arc and as lines, a wall
//! by its centre line and by its edges. The edges give a symbol that stands against a wall its fourth side.
//!
//! Words give no strokes, which saves more than half the work, but probes still see their ink. Tolerances are in widths of
//! the sheet's thin pen, with a floor of about a pixel.

mod chains;
mod components;
mod graph;
mod grow;
mod morphology;
mod noise;
pub mod ocr;
mod paint;
mod pen;
mod pieces;
mod section;
pub mod strings;
mod strokes;
mod text;
mod thick;
pub mod vectors;

pub use chains::{outlines, skeleton_chains};
pub use components::{Component, components};
pub use graph::JunctionGraph;
pub use morphology::{eroded, opened, skeleton, subtract};
pub use noise::is_noise;
pub use paint::paint;
pub use pen::pen_width;
pub use pieces::{is_surely_round, pieces};
pub use section::{Section, is_inked, pixel, section, touches};
pub use strokes::{chains_of, grown_strokes, roughness};
pub use thick::{ThickPart, least_thickness, thick_ink, thick_parts};

use kurbo::Rect;
use petgraph::graph::NodeIndex;

use crate::bitmap::Bitmap;
use crate::geometry::{BoxIndex, Curve};

/// On a sheet, fewer letters than this may be a row of small symbols.
const LETTERS_ON_A_SHEET: usize = 20;

/// A flaw is about as long as its stroke is wide.
const BREAK_IN_PENS: f64 = 1.5;
/// In pixels. A longer gap was drawn, whatever the pen.
const LONGEST_BREAK: f64 = 7.0;
/// A word whose sides are within this ratio is one letter.
const LONE_LETTER_RATIO: f64 = 1.6;
/// A wide pen has a more ragged edge.
const TOLERANCE_IN_PENS: f64 = 0.22;
/// In pixels. The steps of a slanted line stray nearly so far from it.
const LEAST_TOLERANCE: f64 = 0.9;

/// A line, arc or circle, as long as the ink runs, whatever crosses or joins it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub curve: Curve,
    pub width: f64,
    /// It follows the edge of a thick part, not the middle of a pen's mark.
    pub is_edge: bool,
}

/// The primitives of one page, in pixels.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// All the ink, lettering included.
    pub ink: Bitmap,
    /// The ink that is marked as lettering. Only lone letters give strokes.
    pub lettering: Bitmap,
    pub words: Vec<Rect>,
    /// The width of the common thin strokes.
    pub pen: f64,
    pub strokes: Vec<Stroke>,
    pub graph: JunctionGraph,
    /// For each stroke, the vertices on it from start to end.
    pub stations: Vec<Vec<NodeIndex>>,
    /// The ink that is much wider than the pen.
    pub thick: Bitmap,
    pub thick_parts: Vec<ThickPart>,
    /// Some files hold bare lines only. There, any outline may stand for a fill and any line for a thick one.
    pub fills_known: bool,
}

/// Traces a page. One of [noise](Drawing::is_noise) gets no strokes.
pub fn trace(ink: Bitmap) -> Drawing {
    if is_noise(&ink) {
        let paper = Bitmap::new(ink.width(), ink.height());
        return Drawing {
            ink,
            ..trace(paper)
        };
    }
    let pen = pen_width(&ink);
    let (lettering, words) = lettering(&ink, pen, LETTERS_ON_A_SHEET);
    trace_graphics(ink, lettering, words, pen, usual_break(pen))
}

/// Traces all the ink, and takes none of it for lettering.
pub fn trace_all(ink: Bitmap) -> Drawing {
    let pen = pen_width(&ink);
    trace_with_pen(ink, pen)
}

/// The same for ink whose pen is known.
pub fn trace_with_pen(ink: Bitmap, pen: f64) -> Drawing {
    let none = Bitmap::new(ink.width(), ink.height());
    trace_graphics(ink, none, Vec::new(), pen, usual_break(pen))
}

/// Whether the box of a word is that of one letter.
pub fn is_lone_letter(word: Rect) -> bool {
    word.size().max_side() < LONE_LETTER_RATIO * word.size().min_side()
}

/// How long a break a scanner or a tired pen may leave in a stroke.
pub fn usual_break(pen: f64) -> f64 {
    (BREAK_IN_PENS * pen + 2.0).min(LONGEST_BREAK)
}

/// The ink that looks like lettering, and the box of each word.
///
/// Once words hold `enough` letters, a lone component of their height is a letter too.
pub fn lettering(ink: &Bitmap, pen: f64, enough: usize) -> (Bitmap, Vec<Rect>) {
    let components = components(ink);
    let words = text::words(&components, pen, enough);
    let mut lettering = Bitmap::new(ink.width(), ink.height());
    for &letter in words.iter().flat_map(|word| &word.letters) {
        components[letter].paint(&mut lettering, true);
    }
    (
        lettering,
        words.into_iter().map(|word| word.bounds).collect(),
    )
}

/// Traces a page whose lettering and pen are known. Strokes run on over breaks up to `longest_break`.
pub fn trace_graphics(
    ink: Bitmap,
    lettering: Bitmap,
    words: Vec<Rect>,
    pen: f64,
    longest_break: f64,
) -> Drawing {
    // A letter that stands alone may as well be a piece of a symbol, so it is traced all the same.
    let mut untraced = lettering.clone();
    for lone in words.iter().filter(|&&word| is_lone_letter(word)) {
        (lone.y0 as usize..lone.y1 as usize)
            .for_each(|y| untraced.set_run(y, lone.x0 as usize..lone.x1 as usize, false));
    }
    let mut graphics = ink.clone();
    subtract(&mut graphics, &untraced);
    let (mut strokes, (thick, thick_parts, edges)) = rayon::join(
        || strokes::centre_lines(&graphics, pen, longest_break),
        || thick::thick_parts(&graphics, pen),
    );
    strokes.extend(edges);
    let (graph, stations) = graph::junctions(&strokes, pen, longest_break);
    Drawing {
        ink,
        lettering,
        words,
        pen,
        strokes,
        graph,
        stations,
        thick,
        thick_parts,
        fills_known: true,
    }
}

/// How far a traced curve may stray from the pixels it stands for.
pub fn tolerance(pen: f64) -> f64 {
    (TOLERANCE_IN_PENS * pen).max(LEAST_TOLERANCE)
}

/// An index of the strokes' ink, each box widened by `margin`.
pub fn index_of(strokes: &[Stroke], margin: f64) -> BoxIndex {
    BoxIndex::new(strokes.iter().map(|stroke| {
        let reach = stroke.width + margin;
        stroke.curve.bounds().inflate(reach, reach)
    }))
}
