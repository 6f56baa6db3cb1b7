//! The pieces of a picture: its traced strokes, what ink they leave over, and what looks like words.

use std::collections::BTreeMap;

use kurbo::{Point, Rect};

use super::piece::{Piece, Word};
use crate::ink::bitmap::{Bitmap, middle};
use crate::ink::geometry::{least, polygon};
use crate::ink::trace::{self, Component, components, paint, pen_width, subtract};
use crate::symbols::teach::MOST_MARK_LETTERS;
use crate::symbols::teach::window::Window;

/// A stroke's ink reaches this many pixels past its traced width, and so may a ragged edge.
const RAGGED: f64 = 2.0;
/// One word shows what the other letters of a tag look like.
const LETTERS_IN_A_TAG: usize = 3;
/// No letter is larger than this share of the box. Larger things in a row are parts of the symbol.
const TALLEST_LETTER: f64 = 0.45;
/// The lines of one tag are at most this many of their heights apart.
const LINE_GAP: f64 = 1.2;

pub fn pieces(window: &Window, area: Rect) -> Vec<Piece> {
    let (ink, to_page) = (window.ink(), window.to_page());
    let area = to_page.inverse().transform_rect_bbox(area);
    let pen = pen_width(&ink.cropped(area.expand().intersect(window.area.size().to_rect())));
    let blobs = components(&ink);
    let (_, words) = trace::lettering(&ink, pen, LETTERS_IN_A_TAG);
    let drawing = trace::trace_with_pen(ink, pen);

    let strokes = drawing.strokes.iter().map(|stroke| {
        let width = if stroke.is_edge { 0.0 } else { stroke.width };
        Piece::new(vec![stroke.curve], width, Vec::new())
    });
    let (mut rest, mut drawn) = (drawing.ink.clone(), window.blank());
    for stroke in drawing.strokes.iter().filter(|stroke| !stroke.is_edge) {
        paint(&mut drawn, &stroke.curve, stroke.width + RAGGED);
    }
    subtract(&mut rest, &drawn);
    let rest = components(&rest);
    let blots = rest.iter().filter(|blot| blot.area as f64 >= pen * pen);
    let mut pieces: Vec<Piece> = strokes.chain(blots.filter_map(blot)).collect();
    let near = area.inflate(area.width() / 4.0, area.height() / 4.0);
    pieces.retain(|piece| piece.bounds.overlaps(near));
    for piece in &mut pieces {
        piece.group = blob_at(&blobs, piece.curves[0].middle());
    }
    let pieces = with_words(pieces, &blobs, words, area);
    let on_page = |piece: Piece| Piece {
        curves: piece.curves.iter().map(|one| one.mapped(to_page)).collect(),
        fills: (piece.fills.iter())
            .map(|corners| corners.iter().map(|&corner| to_page * corner).collect())
            .collect(),
        bounds: to_page.transform_rect_bbox(piece.bounds),
        ..piece
    };
    pieces.into_iter().map(on_page).collect()
}

/// Ink that no stroke explains, as a fill.
fn blot(blot: &Component) -> Option<Piece> {
    let mut own = Bitmap::new(blot.bounds.x1 as usize + 1, blot.bounds.y1 as usize + 1);
    blot.paint(&mut own, true);
    let hull = polygon::hull(own.pixels().map(middle).collect());
    let sides: Vec<_> = polygon::lines(&hull)
        .filter(|side| side.length() > 0.0)
        .collect();
    (!sides.is_empty()).then(|| Piece::new(sides, 0.0, vec![hull]))
}

/// The position of the blob that is nearest to a point of its ink, or of its edge.
fn blob_at(blobs: &[Component], point: Point) -> usize {
    let gap = |&at: &usize| {
        let gaps = blobs[at].runs.iter().map(|(y, run)| {
            let x = point.x.clamp(run.start as f64, run.end as f64);
            (x - point.x).abs() + (*y as f64 + 0.5 - point.y).abs()
        });
        gaps.fold(f64::MAX, f64::min)
    };
    let is_near = |&at: &usize| blobs[at].bounds.inflate(RAGGED, RAGGED).contains(point);
    least((0..blobs.len()).filter(is_near), gap).unwrap_or(0)
}

/// Joins the pieces of each tag into one. Whatever stands in its lines and is no larger is a letter of it.
fn with_words(pieces: Vec<Piece>, blobs: &[Component], words: Vec<Rect>, area: Rect) -> Vec<Piece> {
    let height = |word: &Rect| word.size().min_side();
    let mut tags: Vec<(Rect, f64)> = Vec::new();
    for word in words {
        let reach = LINE_GAP * height(&word);
        let is_next = |(tag, _): &&mut (Rect, f64)| {
            tag.overlaps(word.inflate(0.0, reach)) && area.contains(tag.union(word).center())
        };
        match tags.iter_mut().find(is_next) {
            _ if height(&word) > TALLEST_LETTER * area.size().max_side() => {}
            Some((tag, _)) => *tag = tag.union(word),
            None => tags.push((word, height(&word))),
        }
    }
    let (mut rest, mut letters) = (Vec::new(), BTreeMap::<usize, Vec<Piece>>::new());
    for piece in pieces {
        let blob = blobs[piece.group].bounds;
        let holds = |&(tag, height): &(Rect, f64)| {
            let reach = LINE_GAP * height;
            let is_loose =
                blob.height() < reach && tag.inflate(reach, reach).contains(blob.center());
            tag.inflate(1.0, 1.0).contains_rect(blob)
                || (is_loose && tag.size().max_side() > 2.0 * height && area.contains_rect(tag))
        };
        match tags.iter().position(holds) {
            Some(tag) => letters.entry(tag).or_default().push(piece),
            None => rest.push(piece),
        }
    }
    for (tag, letters) in letters {
        let mut word = Piece::word(letters, Word::Tag);
        let (size, height) = (word.bounds.size(), tags[tag].1);
        if size.min_side() < LINE_GAP * height
            && size.max_side() < (MOST_MARK_LETTERS - 1) as f64 * LINE_GAP * height
        {
            word.word = Some(Word::Mark);
        }
        rest.push(word);
    }
    rest
}
