//! Ink in an example that is not the symbol's: dust, and scraps of its neighbours.
//!
//! A definition needs every small part, such as an LED's arrows, so this is far warier than
//! the cleaning of a sketch, which drops whatever is small and outside.

use kurbo::Rect;

use crate::ink::bitmap::Bitmap;
use crate::ink::trace::{Component, components, pen_width};

/// A piece that the picture's edge cuts is a neighbour's if the symbol is this many times as heavy.
const CUT_LIGHTER_BY: usize = 5;
/// So is any piece at the edge of the ink, if all the ink is this many times as heavy.
const TINY_LIGHTER_BY: usize = 25;
/// A transformer's windings end at the edge too, and are light beside its core, but are not this many times shorter.
const SLICE_SHORTER_BY: f64 = 3.0;
/// A piece within this many pixels of the rest has only broken off.
const BREAK: i32 = 2;
/// The rest of a cut line of text is level with a scrap within this many pixels, and this many times lighter than the symbol.
const LEVEL: f64 = 2.0;
const LETTER_LIGHTER_BY: usize = 10;
/// A speck is smaller than this many square pens, which a dot is not, and than this share of the largest piece.
const SPECK_IN_PENS: f64 = 1.5;
const SPECK_SHARE: f64 = 0.02;

/// Scraps of other things that were caught when the example was cut out.
///
/// They stand apart from the symbol at the very edge of its ink, and are tiny or cut by the picture's edge.
pub fn cut_off_neighbours(ink: &Bitmap) -> Vec<Component> {
    let page = Rect::new(0.0, 0.0, ink.width() as f64, ink.height() as f64);
    let mut pieces = components(ink);
    let Some(main) = pieces.iter().max_by_key(|piece| piece.area).cloned() else {
        return pieces;
    };
    let all = (pieces.iter()).fold(main.bounds, |all, piece| all.union(piece.bounds));
    let is_clear_of =
        |edge: Rect, piece: &Component| edge.contains_rect(piece.bounds.inflate(0.5, 0.5));
    let total = ink.count();
    let mut body = Bitmap::new(ink.width(), ink.height());
    main.paint(&mut body, true);

    let is_cut = |piece: &Component| {
        is_clear_of(page, &main)
            && !is_clear_of(page, piece)
            && CUT_LIGHTER_BY * piece.area <= main.area
    };
    let is_slice = |piece: &Component| {
        CUT_LIGHTER_BY * piece.area <= total
            && SLICE_SHORTER_BY * piece.bounds.size().max_side() <= all.size().max_side()
            && is_sliced(piece, all)
    };
    let is_outlier = |piece: &Component| {
        2 * main.area > total
            && !is_clear_of(all.inset(-1.0), piece)
            && (TINY_LIGHTER_BY * piece.area <= total || is_slice(piece))
            && is_apart(piece, &body)
    };
    let scraps: Vec<Rect> = (pieces.iter())
        .filter(|piece| is_cut(piece) || is_outlier(piece))
        .map(|scrap| scrap.bounds)
        .collect();
    pieces.retain(|Component { bounds, area, .. }| {
        let is_level = |scrap: &Rect| {
            (bounds.y0 - scrap.y0).abs() <= LEVEL && (bounds.y1 - scrap.y1).abs() <= LEVEL
        };
        scraps.contains(bounds)
            || (LETTER_LIGHTER_BY * area <= main.area && scraps.iter().any(is_level))
    });
    pieces
}

fn is_apart(piece: &Component, body: &Bitmap) -> bool {
    let around = |at: usize| at as i32 - BREAK..=at as i32 + BREAK;
    let mut ends = (piece.runs.iter()).flat_map(|(y, run)| [(run.start, *y), (run.end - 1, *y)]);
    ends.all(|(x, y)| around(y).all(|y| around(x).all(|x| !body.get(x, y))))
}

/// Whether two or more strokes of `piece` end on one side of the box round `all` the ink.
fn is_sliced(piece: &Component, all: Rect) -> bool {
    let runs = || piece.runs.iter();
    let on_row = |y: f64| runs().filter(|(row, _)| *row == y as usize).count();
    let on_column = |x: f64| {
        let rows = runs().filter(|(_, run)| run.contains(&(x as usize)));
        let rows: Vec<usize> = rows.map(|(row, _)| *row).collect();
        rows.chunk_by(|one, next| next - one == 1).count()
    };
    [
        on_row(all.y0),
        on_row(all.y1 - 1.0),
        on_column(all.x0),
        on_column(all.x1 - 1.0),
    ]
    .iter()
    .any(|&ends| ends >= 2)
}

/// The ink without dust, and the box round it. `None` if there is none.
pub fn without_specks(mut ink: Bitmap) -> Option<(Bitmap, Rect)> {
    let (pieces, pen) = (components(&ink), pen_width(&ink));
    let largest = pieces.iter().map(|piece| piece.area).max()?;
    let least = (SPECK_IN_PENS * pen * pen).min(SPECK_SHARE * largest as f64);
    let (kept, specks): (Vec<_>, Vec<_>) =
        pieces.iter().partition(|piece| piece.area as f64 >= least);
    specks.iter().for_each(|speck| speck.paint(&mut ink, false));
    kept.iter()
        .map(|piece| piece.bounds)
        .reduce(|all, next| all.union(next))
        .map(|bounds| (ink, bounds))
}
