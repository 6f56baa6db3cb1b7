//! Marking lettering: small components of like height that stand in a row or a column.

use kurbo::Rect;
use petgraph::unionfind::UnionFind;

use super::components::Component;
use crate::geometry::{BoxIndex, quantile};

/// Letters are between these many pen widths tall.
const HEIGHT_IN_PENS: (f64, f64) = (2.5, 18.0);
/// The letters of a heading may be this tall, if they are as much bolder as they are taller.
pub const TALLEST_IN_PENS: f64 = 80.0;
const HEADING_IN_OWN_PENS: f64 = 11.0;
/// The widest gap within a word, as a share of its height.
const WIDEST_GAP: f64 = 0.7;
/// Fewer shaped components in a row may as well be the halves of a symbol.
pub const LETTERS_IN_A_WORD: usize = 3;

/// In heights. Two or three letters may run together; anything wider is graphics.
pub const WIDEST_LETTERS: f64 = 2.2;
/// Neighbours may overlap so far, as in kerning. More, and one holds the other.
const OVERHANG_IN_PENS: f64 = 1.5;
/// Neighbours are level over this share of the taller, as a small letter is beside a capital.
const LEAST_SHARED_HEIGHT: f64 = 0.55;
/// In heights. A narrower component may be a dash or a line of hatching.
const WIDEST_BAR: f64 = 0.3;
/// A component that fills so much of its box is a dot or a block.
const DOT_FILL: f64 = 0.8;
/// In heights. One letter is hardly wider than it is tall.
const WIDEST_LETTER: f64 = 1.1;
/// The heights of the sheet's lettering, from small letters to those with a tail, over the median.
const USUAL_HEIGHTS: std::ops::Range<f64> = 0.7..1.15;

/// A word or a lone letter.
#[derive(Clone, Debug)]
pub struct Word {
    pub bounds: Rect,
    /// Positions in the list of components.
    pub letters: Vec<usize>,
}

/// The words among `components`. No component is in two.
pub fn words(components: &[Component], pen: f64, enough: usize) -> Vec<Word> {
    let mut taken = vec![false; components.len()];
    let across: Vec<Rect> = components
        .iter()
        .map(|component| component.bounds)
        .collect();
    let upward: Vec<Rect> = across
        .iter()
        .map(|rect| Rect::new(rect.y0, rect.x0, rect.y1, rect.x1))
        .collect();
    let mut rows = rows(components, &across, pen);
    rows.extend(self::rows(components, &upward, pen));
    rows.sort_by_key(|row| std::cmp::Reverse(row.shaped));

    let is_word =
        |row: &Row| row.shaped >= LETTERS_IN_A_WORD && !repeats_one_shape(row, components, pen);
    let in_words = rows.iter().filter(|row| is_word(row));
    let mut heights: Vec<f64> = in_words
        .flat_map(|row| vec![row.height; row.shaped])
        .collect();
    let usual = quantile(&mut heights, 0.5).filter(|_| heights.len() >= enough);
    let is_usual =
        |height: f64| usual.is_some_and(|usual| USUAL_HEIGHTS.contains(&(height / usual)));

    let mut words = Vec::new();
    for mut row in rows {
        if is_word(&row) || (row.is_narrow && is_usual(row.height)) {
            row.members
                .retain(|&member| !std::mem::replace(&mut taken[member], true));
            let boxes = row.members.iter().map(|&member| components[member].bounds);
            if let Some(bounds) = boxes.reduce(|all, next| all.union(next)) {
                words.push(Word {
                    bounds,
                    letters: row.members,
                });
            }
        }
    }
    words
}

/// The edges of two copies of one shape lie within this many pens of each other, or a pixel.
const COPY_TOLERANCE_IN_PENS: f64 = 0.4;

/// Whether all the members are alike, as the arrows of a lamp are and the letters of a word are not.
fn repeats_one_shape(row: &Row, components: &[Component], pen: f64) -> bool {
    let (first, tolerance) = (
        &components[row.members[0]],
        (COPY_TOLERANCE_IN_PENS * pen).ceil(),
    );
    let mut others = row.members[1..].iter().map(|&member| &components[member]);
    others.all(|other| lies_on(first, other, tolerance) && lies_on(other, first, tolerance))
}

/// Whether the ends of all the runs of `one` are within `tolerance` of `other`, when their boxes share a centre.
fn lies_on(one: &Component, other: &Component, tolerance: f64) -> bool {
    let shift = other.bounds.center() - one.bounds.center();
    let is_near = |x: f64, y: f64| {
        let above = (other.runs).partition_point(|(row, _)| (*row as f64) < y - tolerance);
        let mut level =
            (other.runs[above..].iter()).take_while(|(row, _)| *row as f64 <= y + tolerance);
        level.any(|(_, run)| {
            run.start as f64 <= x + tolerance && x - tolerance <= (run.end - 1) as f64
        })
    };
    one.runs.iter().all(|(y, run)| {
        let ends = [run.start, run.end - 1].map(|x| x as f64 + shift.x);
        ends.iter().all(|&x| is_near(x, *y as f64 + shift.y))
    })
}

pub struct Row {
    pub members: Vec<usize>,
    /// How many members are more than a bar or a dot, which hatching and dashes are made of.
    shaped: usize,
    pub height: f64,
    /// Whether no member is wider than a letter. Only in a word can letters be told to have run together.
    pub is_narrow: bool,
}

/// Groups components that could follow each other in a word, given their boxes with x along it.
pub fn rows(components: &[Component], extents: &[Rect], pen: f64) -> Vec<Row> {
    let letters: Vec<(usize, Rect)> = extents
        .iter()
        .copied()
        .enumerate()
        .filter(|&(number, rect)| {
            let (height, component) = (rect.height(), &components[number]);
            let is_heading = || {
                height < TALLEST_IN_PENS * pen
                    && height < HEADING_IN_OWN_PENS * component.stroke_width()
            };
            rect.width() < WIDEST_LETTERS * height
                && height >= HEIGHT_IN_PENS.0 * pen
                && (height < HEIGHT_IN_PENS.1 * pen || is_heading())
        })
        .collect();
    let index = BoxIndex::new(letters.iter().map(|(_, rect)| *rect));
    let mut sets = UnionFind::<usize>::new(letters.len());
    for (letter, (_, rect)) in letters.iter().enumerate() {
        for other in index.touching(rect.inflate(WIDEST_GAP * rect.height(), 0.0)) {
            let next = letters[other].1;
            let shared = rect.y1.min(next.y1) - rect.y0.max(next.y0);
            let side_by_side = rect.x1.min(next.x1) - rect.x0.max(next.x0) < OVERHANG_IN_PENS * pen;
            if side_by_side && shared > LEAST_SHARED_HEIGHT * rect.height().max(next.height()) {
                sets.union(letter, other);
            }
        }
    }
    let mut rows: Vec<Row> = letters
        .iter()
        .map(|_| Row {
            members: Vec::new(),
            shaped: 0,
            height: 0.0,
            is_narrow: true,
        })
        .collect();
    for (letter, &(number, rect)) in letters.iter().enumerate() {
        let row = &mut rows[sets.find_mut(letter)];
        let is_shaped = rect.width() > WIDEST_BAR * rect.height()
            && (components[number].area as f64) < DOT_FILL * rect.area();
        row.members.push(number);
        row.is_narrow &= rect.width() <= WIDEST_LETTER * rect.height();
        row.shaped += usize::from(is_shaped);
        row.height = row.height.max(rect.height());
    }
    rows.retain(|row| row.shaped > 0);
    rows
}

#[cfg(test)]
mod tests {
    use crate::read::{svg_page, threshold};
    use crate::trace::{lettering, pen_width};

    fn words_in(body: &str) -> usize {
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="100" height="60" fill="none" stroke="black" stroke-width="2">{body}</svg>"#
        );
        let ink = threshold(&svg_page(&svg).unwrap().grey);
        lettering(&ink, pen_width(&ink), 3).1.len()
    }

    #[test]
    fn three_arrows_in_a_row_are_no_word_and_three_letters_are() {
        let arrows = [20, 41, 62].map(|x| format!(r#"<path d="M{x} 40l16 -16m-9 1l9 -1l-1 9"/>"#));
        let tag = r#"<text x="20" y="40" font-size="24" fill="black" stroke="none">R22</text>"#;

        assert_eq!([words_in(&arrows.concat()), words_in(tag)], [0, 1]);
    }
}
