//! From a traced drawing to the vectors that a draughtsman would have drawn.
//!
//! The tracer keeps every reading of a bend and stops at every gap, which suits rules. Here its
//! strokes are followed through gaps, one reading is chosen, and ends and fits are made exact.
//!
//! 1. Clean: a page with many lone specks is a poor scan. It is smoothed, and short breaks are bridged.
//! 2. Follow: each seed, and each pair that lead on to each other, grows while sections across the ink agree with it.
//! 3. Choose: the guess that explains most unclaimed ink goes first. It is dashed if its gaps are spread along it.
//! 4. Settle: each end moves to a tangent point, a junction or the tip of its ink.
//! 5. Polish: each vector is fitted again on the sections that no other touches. Doubtful widths move towards the common pens.

mod arrows;
mod choose;
mod clean;
mod dashes;
mod ends;
mod follow;
mod guesses;
mod hatching;
mod pens;
mod polish;
mod survey;
#[cfg(test)]
mod tests;

use kurbo::Point;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::strings::strings;
use super::{Component, Stroke, components, is_inked, outlines, paint, subtract, trace_all};
use crate::bitmap::Bitmap;
use crate::geometry::{BoxIndex, Text, TextBox, Vector, polygon};
pub use arrows::arrowheads;
pub use hatching::{families, hatchings};
use survey::Paper;

/// Ends depend on fits and fits on ends, so they are found by turns.
const ROUNDS: usize = 2;

/// A thick part is a fill if vectors explain less than this share of it.
const EXPLAINED: f64 = 0.85;
/// A vector lies within a fill, and is dropped, if so many points along it all do.
const FILL_SAMPLES: usize = 5;

/// Other ink that no vector explains is kept from this many square pens. Less is a blot or a burr.
const LEAST_REMAINS: f64 = 3.0;

/// On a poor scan, a solid of fewer square pens than this is only kept as remains.
const LARGEST_BLOT: f64 = 30.0;

/// The box of a file's own text comes from another font, so its ink may lie this far outside.
const KNOWN_TEXT_MARGIN: f64 = 0.4;
/// A traced box needs a margin only for accents and tails.
const TRACED_TEXT_MARGIN: f64 = 0.25;

/// Closed outlines, to be filled together by the even-odd rule.
pub type Outlines = Vec<Vec<Point>>;

/// A page as vectors, in pixels.
#[derive(Clone, Debug, Default)]
pub struct Vectors {
    pub graphics: Vec<Vector>,
    /// Solid regions.
    pub fills: Outlines,
    /// The strings whose characters are not known, and their ink.
    pub strings: Vec<TextBox>,
    pub lettering: Outlines,
    /// The ink that is none of those, such as freehand.
    pub remains: Outlines,
}

/// The vectors of `ink`, less the letters of the `known` texts.
pub fn vectorize(ink: Bitmap, known: &[Text]) -> Vectors {
    let clean = clean::despeckled(&ink);
    let is_poor = clean.is_some();
    // The tracer's own test for lettering would take some dashes and holes.
    let drawing = trace_all(clean.unwrap_or(ink));
    let (pen, found) = (drawing.pen, strings(&drawing));
    let known = Boxes::new(
        known.iter().map(|text| text.place).collect(),
        KNOWN_TEXT_MARGIN,
    );
    let unread = found
        .boxes
        .into_iter()
        .filter(|line| !known.hold([line.centre()]));
    let unread = Boxes::new(unread.collect(), TRACED_TEXT_MARGIN);

    let mut ink = drawing.ink.clone();
    subtract(&mut ink, &found.free_letters);
    let paper = Paper {
        ink: &ink,
        pen,
        is_poor,
    };
    let mut graphics = vectors(paper, &drawing.strokes);
    graphics.retain(|vector| {
        !known.hold(vector.curve.outline()) && !unread.hold(vector.curve.outline())
    });

    let mut drawn = Bitmap::new(ink.width(), ink.height());
    for vector in &graphics {
        paint(&mut drawn, &vector.curve, vector.width + 1.0);
    }
    let least_area = if is_poor {
        LARGEST_BLOT * pen * pen
    } else {
        0.0
    };
    let fills = painted_where(&components(&drawing.thick), &drawn, |part| {
        let is_text = known.hold([part.bounds.center()]) || unread.hold([part.bounds.center()]);
        !is_text && part.area as f64 >= least_area && share_in(part, &drawn) < EXPLAINED
    });
    graphics.retain(|vector| {
        !vector
            .curve
            .samples(FILL_SAMPLES)
            .all(|(point, _)| is_inked(&fills, point))
    });

    let mut rest = drawing.ink;
    subtract(&mut rest, &drawn);
    subtract(&mut rest, &fills);
    let pieces = components(&rest);
    let lettering = painted_where(&pieces, &rest, |piece| unread.hold([piece.bounds.center()]));
    let remains = painted_where(&pieces, &rest, |piece| {
        let centre = [piece.bounds.center()];
        piece.area as f64 >= LEAST_REMAINS * pen * pen
            && !unread.hold(centre)
            && !known.hold(centre)
    });
    let [fills, lettering, remains] = [fills, lettering, remains].map(|ink| outlines(&ink));
    Vectors {
        graphics,
        fills,
        strings: unread.boxes,
        lettering,
        remains,
    }
}

/// The wanted `parts`, on a page the size of `page`.
fn painted_where(
    parts: &[Component],
    page: &Bitmap,
    is_wanted: impl Fn(&Component) -> bool,
) -> Bitmap {
    let mut ink = Bitmap::new(page.width(), page.height());
    for part in parts.iter().filter(|part| is_wanted(part)) {
        part.paint(&mut ink, true);
    }
    ink
}

/// Boxes of text, each with a margin that is a share of its height.
struct Boxes {
    boxes: Vec<TextBox>,
    margin: f64,
    index: BoxIndex,
}

impl Boxes {
    fn new(boxes: Vec<TextBox>, margin: f64) -> Self {
        let reach = |line: &TextBox| {
            line.bounds()
                .inflate(margin * line.height, margin * line.height)
        };
        Self {
            index: BoxIndex::new(boxes.iter().map(reach)),
            boxes,
            margin,
        }
    }

    /// Whether one box holds all the points.
    fn hold(&self, points: impl IntoIterator<Item = Point>) -> bool {
        let points: SmallVec<[Point; 2]> = points.into_iter().collect();
        let near = self.index.touching(polygon::bounds(points.iter().copied()));
        near.map(|number| &self.boxes[number]).any(|line| {
            points
                .iter()
                .all(|&point| line.gap_to(point) <= self.margin * line.height)
        })
    }
}

fn share_in(part: &Component, ink: &Bitmap) -> f64 {
    let pixels = part
        .runs
        .iter()
        .flat_map(|(y, run)| run.clone().map(|x| (x as i32, *y as i32)));
    pixels.filter(|&(x, y)| ink.get(x, y)).count() as f64 / part.area as f64
}

fn vectors(paper: Paper, strokes: &[Stroke]) -> Vec<Vector> {
    let seeds: Vec<Stroke> = strokes
        .iter()
        .filter(|stroke| !stroke.is_edge)
        .copied()
        .collect();
    let mut vectors = choose::choose(paper, guesses::guesses(paper, &seeds));
    for _ in 0..ROUNDS {
        vectors = among_neighbours(paper, &vectors, |vector, near| Vector {
            curve: ends::settled(paper, vector, near),
            ..*vector
        });
        vectors = among_neighbours(paper, &vectors, |vector, near| {
            polish::polished(
                vector,
                &polish::own_cuts(paper, vector, near),
                &ends::tangents(vector, near),
            )
        });
    }
    pens::share_widths(&mut vectors);
    vectors
}

/// Remakes each vector with regard to those around it.
fn among_neighbours(
    paper: Paper,
    vectors: &[Vector],
    work: impl Fn(&Vector, &[&Vector]) -> Vector + Sync,
) -> Vec<Vector> {
    let reach = |vector: &Vector| {
        let margin = vector.width + paper.longest_gap() / 2.0;
        vector.curve.bounds().inflate(margin, margin)
    };
    let index = BoxIndex::new(vectors.iter().map(reach));
    let each = |(number, vector): (usize, &Vector)| {
        let near = index
            .touching(reach(vector))
            .filter(|&other| other != number);
        work(
            vector,
            &near.map(|other| &vectors[other]).collect::<Vec<_>>(),
        )
    };
    vectors.par_iter().enumerate().map(each).collect()
}
