//! The pieces of a vector file: its own paths, grouped by paint order, and its own words.

use std::collections::BTreeMap;

use kurbo::Rect;

use super::piece::{Piece, Word};
use super::standing::is_within;
use crate::ink::geometry::{Text, polygon};
use crate::ink::plot::{curves_of, smooth_runs};
use crate::ink::read::{Contour, Paths};
use crate::symbols::teach::is_mark;

/// A glyph lies within this many heights of its word's box, which holds only the capitals.
const GLYPH_MARGIN: f64 = 0.45;
/// No stroke is painted thinner than this many pixels.
const THINNEST: f64 = 1.2;
/// Paths that span less than this share of the box are not its symbol, which is then in a picture.
const LEAST_SPAN: f64 = 0.4;

/// `None` if the paths draw no symbol in `area`.
pub fn pieces(paths: &Paths, texts: &[Text], area: Rect) -> Option<Vec<Piece>> {
    let size = area.size().max_side();
    let near = area.inflate(size / 4.0, size / 4.0);
    let mut lines: Vec<&Text> = texts.iter().collect();
    lines.retain(|line| line.place.bounds().inflate(size, size).overlaps(area));
    let (mut pieces, mut glyphs) = (Vec::new(), BTreeMap::<usize, Vec<Piece>>::new());
    let (mut group, mut last) = (0, None);
    for (order, contour) in paths.contours_near(near.inflate(size, size)) {
        let bounds = polygon::bounds(contour.points.iter().copied());
        let line = lines.iter().position(|line| is_glyph(&contour, line));
        if let Some(line) = line {
            (glyphs.entry(line).or_default()).extend(piece(&contour, &contour.points));
        } else if !bounds.overlaps(near) {
            last = None;
        } else if let Some(whole) =
            piece(&contour, &contour.points).filter(|one| is_within(one, area))
        {
            group += usize::from(last != Some(order));
            pieces.push(Piece { group, ..whole });
            last = Some(order);
        } else {
            (group, last) = (group + 1, None);
            let parts = apart(&contour)
                .into_iter()
                .filter(|part| part.bounds.overlaps(near));
            pieces.extend(parts.map(|part| Piece { group, ..part }));
        }
    }
    for (line, letters) in glyphs.into_iter().filter(|(_, all)| !all.is_empty()) {
        let word = if is_mark(&lines[line].text) {
            Word::Mark
        } else {
            Word::Tag
        };
        group += 1;
        pieces.push(Piece {
            group,
            ..Piece::word(letters, word)
        });
    }
    let spanned = super::bounds_of(pieces.iter().filter(|one| is_within(one, area)));
    let is_pictured = || {
        paths
            .pictures()
            .areas()
            .iter()
            .any(|one| one.overlaps(area))
    };
    (spanned.size().max_side() > LEAST_SPAN * size || !is_pictured()).then_some(pieces)
}

fn is_glyph(contour: &Contour, line: &Text) -> bool {
    let margin = GLYPH_MARGIN * line.place.height;
    contour.pen.is_none() && (contour.points.iter()).all(|&point| line.place.gap_to(point) < margin)
}

/// The piece of some of a contour's `points`. A dot has none.
fn piece(contour: &Contour, points: &[kurbo::Point]) -> Option<Piece> {
    let curves: Vec<_> = smooth_runs(points).flat_map(curves_of).collect();
    let (width, fills) = match contour.pen {
        Some(pen) => (pen.max(THINNEST), Vec::new()),
        None => (0.0, vec![points.to_vec()]),
    };
    (!curves.is_empty()).then(|| Piece::new(curves, width, fills))
}

/// The parts of a contour that leaves the box. A plotter may have joined a side of the symbol to a wall or a wire.
fn apart(contour: &Contour) -> Vec<Piece> {
    match contour.pen {
        Some(_) => (smooth_runs(&contour.points).filter_map(|run| piece(contour, run))).collect(),
        None => Vec::from_iter(piece(contour, &contour.points)),
    }
}
