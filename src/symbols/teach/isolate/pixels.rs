//! The pieces of a picture: its traced strokes, the edges of its fills, and what looks like words.

use std::collections::BTreeMap;

use kurbo::{Affine, Point, Rect};

use super::piece::{Piece, Word};
use crate::ink::bitmap::{Bitmap, middle};
use crate::ink::geometry::{Curve, least, polygon, scale_of};
use crate::ink::scene::simplified;
use crate::ink::trace::{self, Component, components, is_inked, opened, outlines, pen_width};
use crate::symbols::teach::window::Window;

/// A traced edge lies within this many pixels of its ink.
const RAGGED: f64 = 2.0;
/// A symbol is at least this many of its pens long. One that is all fill would seem to be a single wide stroke.
const LEAST_PENS: f64 = 10.0;
/// A fill holds a disc whose radius is this share of the box. A pipe is thinner.
const LEAST_FILL: f64 = 0.09;
/// One word shows what the other letters of a tag look like.
const LETTERS_IN_A_TAG: usize = 3;
/// No letter is larger than this share of the box. Larger things in a row are parts of the symbol.
const TALLEST_LETTER: f64 = 0.45;
/// A word up to this many of its heights long may name a kind of symbol.
const WIDEST_MARK: f64 = 5.0;
/// The lines of one tag are at most this many of their heights apart.
const LINE_GAP: f64 = 1.2;

pub fn pieces(window: &Window, area: Rect) -> Vec<Piece> {
    let pen_in = |ink: &Bitmap, to_page: Affine| {
        let area = to_page.inverse().transform_rect_bbox(area);
        let page = Rect::new(0.0, 0.0, ink.width() as f64, ink.height() as f64);
        let pen = pen_width(&ink.cropped(area.expand().intersect(page)));
        (pen.min(area.size().max_side() / LEAST_PENS).max(1.0), area)
    };
    let (ink, to_page) = window.fine_ink(pen_in(&window.ink(), window.to_page()).0);
    let ((pen, area), blobs) = (pen_in(&ink, to_page), components(&ink));
    let (_, words) = trace::lettering(&ink, pen, LETTERS_IN_A_TAG);
    let near = area.inflate(area.width() / 4.0, area.height() / 4.0);
    let radius = pen.max(LEAST_FILL * area.size().max_side()).ceil();
    let heavy = opened(&ink, radius as usize);
    let fill = |edge: Vec<Point>| {
        let corners = simplified(&edge, 1.0);
        let curves: Vec<Curve> = polygon::lines(&corners)
            .chain(chords(&heavy, polygon::bounds(edge)))
            .collect();
        Some(Piece {
            group: blob_at(&blobs, curves.first()?.middle()),
            ..Piece::new(curves, 0.0, vec![corners])
        })
    };
    let edges = outlines(&heavy)
        .into_iter()
        .filter(|edge| polygon::signed_area(edge) > 0.0);
    let fills: Vec<Piece> = edges.filter_map(fill).collect();
    let strokes = trace::trace_with_pen(ink, pen).strokes.into_iter();
    let pieces = strokes
        .filter(|stroke| stroke.curve.bounds().overlaps(near))
        .map(|stroke| Piece {
            group: blob_at(&blobs, stroke.curve.middle()),
            ..Piece::new(
                vec![stroke.curve],
                if stroke.is_edge { 0.0 } else { stroke.width },
                Vec::new(),
            )
        });
    let on_page = |piece: Piece| Piece {
        curves: piece.curves.iter().map(|one| one.mapped(to_page)).collect(),
        fills: (piece.fills.iter())
            .map(|corners| corners.iter().map(|&corner| to_page * corner).collect())
            .collect(),
        width: piece.width * scale_of(to_page),
        bounds: to_page.transform_rect_bbox(piece.bounds),
        ..piece
    };
    let pieces = with_words(pieces.chain(fills).collect(), &blobs, words, area);
    pieces.into_iter().map(on_page).collect()
}

/// A few lines across the fill in some `bounds`, by which it is told from its outline.
fn chords(heavy: &Bitmap, bounds: Rect) -> Vec<Curve> {
    let of_row = |share: f64| {
        let y = bounds.y0 + share * bounds.height();
        let row: Vec<Point> = (bounds.x0 as i32..bounds.x1 as i32)
            .map(|x| middle((x, y as i32)))
            .collect();
        let runs = row
            .split(|&point| !is_inked(heavy, point))
            .filter(|run| run.len() > 4);
        Vec::from_iter(runs.map(|run| Curve::line(run[1], run[run.len() - 2])))
    };
    [0.2, 0.4, 0.6, 0.8].into_iter().flat_map(of_row).collect()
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
            tag.overlaps(word.inflate(0.0, reach)) && area.contains_rect(tag.union(word))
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
            let is_loose = area.contains_rect(blob)
                && blob.height() < reach
                && tag.inflate(reach, reach).contains(blob.center());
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
        if size.min_side() < LINE_GAP * height && size.max_side() < WIDEST_MARK * height {
            word.word = Some(Word::Mark);
        }
        rest.push(word);
    }
    rest
}
