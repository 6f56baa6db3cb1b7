//! The strokes and fills of a vector file in paint order, less its words.

use kurbo::{Line, Point, Rect, Vec2};

use super::runs::kinds;
use crate::ink::geometry::{BoxIndex, Text, distance, polygon};
use crate::ink::read::{Contour, Paths};

/// A word of no more letters may be a part of a symbol, as SD is in a circle.
const LONGEST_MARK: usize = 3;
/// A glyph lies within this many heights of its word's box, which holds only the capitals.
const GLYPH_MARGIN: f64 = 0.45;
/// Letters that are drawn as strokes stand on one line within this share of their height, and no farther apart than this.
const LEVEL: f64 = 0.12;
const LETTER_GAP: f64 = 0.9;
const KERNING: f64 = 0.15;
/// A shape that is a letter at this share of its places is one at them all.
const LETTERED: f64 = 0.4;
/// A small letter has this share of a capital's height, and none is wider than this many heights.
const X_HEIGHT: f64 = 0.6;
const WIDEST_LETTER: f64 = 1.4;

/// One contour, with what does not change when it is turned or mirrored. Lengths are in pixels.
pub struct Stroke {
    pub contour: Contour,
    pub bounds: Rect,
    pub length: f64,
    /// The middle of its length, and how far that length lies from it on average.
    pub centre: Point,
    pub spread: f64,
    /// How far its farthest point is from there.
    pub reach: f64,
    pub is_letter: bool,
}

impl Stroke {
    /// Whether it is the edge of a fill with more corners than the triangles and quadrangles that plotters fill with.
    pub fn is_outline(&self) -> bool {
        self.contour.pen.is_none() && self.contour.points.len() > 5
    }

    fn of(contour: Contour) -> Option<Self> {
        let sides = || {
            contour.points.windows(2).map(|ends| {
                (
                    Line::new(ends[0], ends[1]).midpoint(),
                    distance(ends[0], ends[1]),
                )
            })
        };
        let length: f64 = sides().map(|(_, length)| length).sum();
        if length <= 0.0 {
            return None;
        }
        let centre = (sides()
            .map(|(middle, length)| middle.to_vec2() * length)
            .sum::<Vec2>()
            / length)
            .to_point();
        let moment: f64 = sides()
            .map(|(middle, length)| {
                length * (middle.distance_squared(centre) + length * length / 12.0)
            })
            .sum();
        Some(Self {
            bounds: polygon::bounds(contour.points.iter().copied()),
            spread: (moment / length).sqrt(),
            reach: contour
                .points
                .iter()
                .map(|&point| distance(point, centre))
                .fold(0.0, f64::max),
            is_letter: false,
            contour,
            length,
            centre,
        })
    }
}

/// The strokes no larger than `largest`. Words are left out, and the letters of short ones are flagged.
pub fn strokes(paths: &Paths, texts: &[Text], largest: f64) -> Vec<Stroke> {
    let (mut contours, page) = (Vec::new(), paths.size.to_rect());
    for shape in paths.shapes() {
        shape.add_to(&mut contours);
    }
    let mut strokes: Vec<Stroke> = contours.into_iter().filter_map(Stroke::of).collect();
    strokes.retain(|one| one.bounds.size().max_side() <= largest && page.contains(one.centre));
    let mut words = words_of_text(&strokes, texts);
    add_stroked_words(&strokes, &mut words);
    add_lone_letters(&strokes, &mut words);
    let kept = strokes
        .into_iter()
        .zip(words)
        .filter(|&(_, letters)| letters <= LONGEST_MARK);
    kept.map(|(stroke, letters)| Stroke {
        is_letter: letters > 0,
        ..stroke
    })
    .collect()
}

/// For each stroke, how many letters the line of the file's own text has that it is a glyph of.
fn words_of_text(strokes: &[Stroke], texts: &[Text]) -> Vec<usize> {
    let margin = |text: &Text| GLYPH_MARGIN * text.place.height;
    let index = BoxIndex::new(
        (texts.iter()).map(|text| text.place.bounds().inflate(margin(text), margin(text))),
    );
    let letters = |stroke: &Stroke| {
        let holds = |text: &&Text| {
            stroke
                .contour
                .points
                .iter()
                .all(|&point| text.place.gap_to(point) < margin(text))
        };
        let near = index.touching(stroke.bounds).map(|at| &texts[at]);
        let lines = near.filter(|_| stroke.contour.pen.is_none()).filter(holds);
        lines
            .map(|text| text.text.chars().count())
            .max()
            .unwrap_or(0)
    };
    strokes.iter().map(letters).collect()
}

/// Adds the words that are drawn as strokes: unlike blobs that follow each other along one level or upright line.
fn add_stroked_words(strokes: &[Stroke], words: &mut [usize]) {
    let mut blobs: Vec<(Rect, f64, usize)> = Vec::new();
    for (at, stroke) in strokes.iter().enumerate() {
        // Kerning makes the boxes of two glyphs overlap, and only a counter lies within its letter.
        let is_like = |bounds: &Rect| match stroke.is_outline() {
            true => bounds.contains_rect(stroke.bounds) || stroke.bounds.contains_rect(*bounds),
            false => stroke.bounds.size().max_side() < 3.0 * bounds.size().max_side(),
        };
        match blobs.last_mut() {
            Some((bounds, length, _))
                if bounds.inflate(0.5, 0.5).overlaps(stroke.bounds) && is_like(bounds) =>
            {
                (*bounds, *length) = (bounds.union(stroke.bounds), *length + stroke.length);
            }
            _ => blobs.push((stroke.bounds, stroke.length, at)),
        }
    }
    for is_upright in [false, true] {
        let level = |Rect { x0, y0, x1, y1 }| {
            if is_upright {
                Rect::new(y0, x0, y1, x1)
            } else {
                Rect { x0, y0, x1, y1 }
            }
        };
        let mut end = 0;
        for row in blobs.chunk_by(|one, next| is_next_letter(level(one.0), level(next.0))) {
            end += row.len();
            let is_varied = row
                .iter()
                .any(|blob| (blob.1 - row[0].1).abs() > LEVEL * row[0].1);
            let own = row[0].2..blobs.get(end).map_or(strokes.len(), |blob| blob.2);
            let is_outlined = strokes[own.clone()]
                .iter()
                .all(|stroke| stroke.contour.pen.is_none());
            if is_varied
                && (row.len() >= LONGEST_MARK
                    || (is_outlined && strokes[own.clone()].iter().any(Stroke::is_outline)))
            {
                words[own]
                    .iter_mut()
                    .for_each(|letters| *letters = row.len().max(*letters));
            }
        }
    }
}

/// Adds the letters that stand alone, which are known by their likes in words.
fn add_lone_letters(strokes: &[Stroke], words: &mut [usize]) {
    for alike in kinds(strokes) {
        let is_telling = strokes[alike[0]].contour.points.len() > 5;
        let lettered = alike.iter().filter(|&&at| words[at] > 0).count();
        if is_telling && lettered as f64 >= LETTERED * alike.len() as f64 {
            alike
                .into_iter()
                .for_each(|at| words[at] = words[at].max(1));
        }
    }
}

fn is_next_letter(one: Rect, next: Rect) -> bool {
    let height = one.height().max(next.height());
    let gap = (next.x0 - one.x1).max(one.x0 - next.x1);
    (one.y1 - next.y1).abs().min((one.y0 - next.y0).abs()) < LEVEL * height
        && one.height().min(next.height()) > X_HEIGHT * height
        && one.width().max(next.width()) < WIDEST_LETTER * height
        && (-KERNING * height..LETTER_GAP * height).contains(&gap)
}
