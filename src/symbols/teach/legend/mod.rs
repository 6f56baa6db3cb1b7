//! Cutting a legend table into its symbols, and naming each from the text beside it.

mod leaders;
mod reading;
mod rows;
mod rulings;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use kurbo::{Affine, Rect, Size, Vec2};
use petgraph::unionfind::UnionFind;

use super::window::Window;
use super::{Board, MOST_MARK_LETTERS};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{BoxIndex, Text, least, quantile};
use crate::ink::trace::{Stroke, components, paint, pen_width, subtract};
use reading::read;
use rulings::{is_parted, rulings};

/// Pieces of one symbol, and lines of one name, are at most this many letter heights apart.
const TOGETHER: f64 = 1.0;

/// What a legend table holds.
#[derive(Debug, Default)]
pub struct Legend {
    /// Each symbol's name and its box, in the file's units.
    pub entries: Vec<(String, Rect)>,
    pub warnings: Vec<String>,
}

/// The ink of a table, in its own pixels.
struct Table {
    /// Where it lies on the page.
    area: Rect,
    ink: Bitmap,
    pen: f64,
}

/// Where no letters show their height, it is taken for this many pens.
const LETTER_IN_PENS: f64 = 8.0;

/// Lines of text that stand one under another.
struct Block {
    text: String,
    bounds: Rect,
}

/// A ruling is erased this many times its width and so many pixels more, or its ragged edges would join the symbols.
const RULING_SWELL: f64 = 1.3;
const RULING_MARGIN: f64 = 3.0;

/// The symbols of the table in `region`. Where the file holds no text, the names are read by OCR.
pub fn legend(board: &Board, region: Rect) -> Legend {
    let region = region.intersect(board.sheet.bounds);
    let window = Window::of(&board.sheet.plot, board.to_pixels(region));
    let ink = window.ink();
    let mut table = Table {
        area: window.area,
        pen: pen_width(&ink),
        ink,
    };
    let mut legend = Legend::default();
    let to_table = Affine::translate(-table.area.origin().to_vec2());
    let rulings = rulings(&table);
    let mut ruled = Bitmap::new(table.ink.width(), table.ink.height());
    (rulings.iter()).for_each(|one| {
        paint(
            &mut ruled,
            &one.curve,
            RULING_SWELL * one.width + RULING_MARGIN,
        )
    });
    subtract(&mut table.ink, &ruled);
    leaders::erase(&mut table);

    let own = board
        .page
        .texts
        .iter()
        .filter(|text| table.area.contains(text.place.centre()));
    let mut texts: Vec<Text> = own
        .map(|text| leaders::untyped(text.mapped(to_table)))
        .collect();
    if texts.is_empty() {
        texts = read(&table.ink, &rulings, &mut legend.warnings);
    }
    let mut heights: Vec<f64> = texts.iter().map(|text| text.place.height).collect();
    let height = quantile(&mut heights, 0.5).unwrap_or(LETTER_IN_PENS * table.pen);

    let mut blocks = blocks(&texts, height, &rulings);
    blocks.sort_by(|one, other| one.bounds.y0.total_cmp(&other.bounds.y0));
    let figures = figures(&table, &texts, &blocks, height, &rulings);

    let sides = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0)].map(Vec2::from);
    let mut sizeable = figures.clone();
    sizeable.retain(|bounds| bounds.size().max_side() > SMALLEST * height);
    let named = sides.map(|side| named(&sizeable, &blocks, side, height));
    let mut named = named
        .into_iter()
        .rev()
        .max_by_key(IndexMap::len)
        .unwrap_or_default();
    add_loose_parts(&mut named, &figures, height, &rulings);
    for block in
        rows::without_symbols(&blocks, &named, height).filter(|block| !block.text.is_empty())
    {
        (legend.warnings).push(format!(
            "no symbol is drawn beside {}, so it is not learned",
            rows::name(&block.text)
        ));
    }
    let (to_units, mut names) = (
        board.sheet.to_units() * to_table.inverse(),
        IndexMap::<_, usize>::new(),
    );
    for (number, (&block, figures)) in (1..).zip(&named) {
        let name = Some(rows::name(&blocks[block].text)).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("symbol {number}"));
        let whole = figures
            .iter()
            .fold(figures[0], |whole, figure| whole.union(*figure));
        let sample = if figures.len() > LEAST_SWATCHES {
            whole
        } else {
            figures[0]
        };
        if let Some(what) = style_shown(sample, named.values().flatten(), &table.ink, height) {
            (legend.warnings).push(format!("{name} is a style of {what}, so it is not learned"));
            continue;
        }
        for bounds in rows::symbols(figures) {
            (legend.entries).push((
                name.clone(),
                to_units.transform_rect_bbox(bounds.inflate(table.pen, table.pen)),
            ));
        }
        *names.entry(name).or_default() += 1;
    }
    for (name, count) in names.into_iter().filter(|&(_, count)| count > 1) {
        (legend.warnings).push(format!(
            "{count} rows are named {name}, so they are one class"
        ));
    }
    legend
}

/// A sample of a line or an area is this many times as long as the letters are high. A line's is as many times its own height.
const SAMPLE: f64 = 6.0;
/// The swatches of areas are oblong by this ratio at least.
const OBLONG: f64 = 2.0;
/// They come in one size: so many of them, which differ by less than this share of their width.
const LEAST_SWATCHES: usize = 3;
const SAME_SIZE: f64 = 0.05;

/// `line` or `area`, if one of `all` the figures is the sample of such a style and no symbol. Letters have this `height`.
fn style_shown<'a>(
    bounds: Rect,
    all: impl Iterator<Item = &'a Rect>,
    ink: &Bitmap,
    height: f64,
) -> Option<&'static str> {
    if bounds.width() > SAMPLE * bounds.height().max(height) {
        return Some("line");
    }
    let is_as_large = |other: &&Rect| {
        (other.size() - bounds.size()).to_vec2().hypot() < SAME_SIZE * bounds.width()
    };
    let is_swatch = bounds.width() > SAMPLE * height
        && bounds.width() > OBLONG * bounds.height()
        && all.filter(is_as_large).count() >= LEAST_SWATCHES
        && fills_its_box(ink, bounds);
    is_swatch.then_some("area")
}

/// A figure is cut into so many cells each way, which are large enough for a sparse hatch to reach each.
const COLUMNS: u32 = 7;
const ROWS: f64 = 4.0;

/// Whether there is ink all along the top and the bottom of `bounds`. A valve or a symbol with leads has gaps there.
fn fills_its_box(ink: &Bitmap, bounds: Rect) -> bool {
    let cell = Size::new(bounds.width() / f64::from(COLUMNS), bounds.height() / ROWS);
    let corners = (0..COLUMNS).flat_map(|column| {
        [bounds.y0, bounds.y1 - cell.height]
            .map(|y| (bounds.x0 + f64::from(column) * cell.width, y))
    });
    corners
        .map(|corner| Rect::from_origin_size(corner, cell).expand())
        .all(|cell| ink.cropped(cell).count() > 0)
}

/// Sets of boxes that lie within `reach` of each other and may join, each with the box round it.
fn groups(
    boxes: &[Rect],
    reach: Vec2,
    may_join: impl Fn(usize, usize) -> bool,
) -> Vec<(Rect, Vec<usize>)> {
    let (index, mut sets) = (
        BoxIndex::new(boxes.iter().copied()),
        UnionFind::<usize>::new(boxes.len()),
    );
    for (one, bounds) in boxes.iter().enumerate() {
        for other in index.touching(bounds.inflate(reach.x, reach.y)) {
            if other > one && may_join(one, other) {
                sets.union(one, other);
            }
        }
    }
    let mut groups = IndexMap::<usize, (Rect, Vec<usize>)>::new();
    for (one, &bounds) in boxes.iter().enumerate() {
        let group = groups
            .entry(sets.find_mut(one))
            .or_insert((bounds, Vec::new()));
        group.0 = group.0.union(bounds);
        group.1.push(one);
    }
    groups.into_values().collect()
}

/// The box of a line of text is grown by this share of its height, so that it holds its tails and accents.
const TEXT_MARGIN: f64 = 0.4;
/// In letter heights: a piece up to the first size is dust, and a whole figure up to the second is a stray letter.
const DUST: f64 = 0.25;
const SMALLEST: f64 = 0.8;
/// Pieces one above another join only within this many letter heights, for the next row is near.
const TOGETHER_UPRIGHT: f64 = 0.5 * TOGETHER;

/// In letter heights: a name is this long, and a piece within this much of its level is in its row.
const SHORTEST_NAME: f64 = 2.5;
const ROW_REACH: f64 = 1.6;

/// The boxes of the ink that is not lettering or dust.
fn figures(
    table: &Table,
    texts: &[Text],
    blocks: &[Block],
    height: f64,
    rulings: &[Stroke],
) -> Vec<Rect> {
    let margin = |text: &Text| TEXT_MARGIN * text.place.height;
    let lines: Vec<Rect> = (texts
        .iter()
        .map(|one| one.place.bounds().inflate(margin(one), margin(one))))
    .collect();
    let index = BoxIndex::new(lines.iter().copied());
    let mut pieces = components(&table.ink);
    pieces.retain(|piece| {
        let mut near = index.touching(piece.bounds);
        piece.bounds.size().max_side() > DUST * height
            && !near.any(|line| lines[line].contains_rect(piece.bounds))
    });
    let boxes: Vec<Rect> = pieces.iter().map(|piece| piece.bounds).collect();
    let reach = Vec2::new(TOGETHER, TOGETHER_UPRIGHT) * height;
    // Of the texts to its right that are long enough for names, the most nearly level.
    let row = |piece: &Rect| {
        let off = |&at: &usize| (blocks[at].bounds.center().y - piece.center().y).abs();
        let is_name = |&at: &usize| {
            blocks[at].bounds.x0 > piece.x1 && blocks[at].bounds.width() > SHORTEST_NAME * height
        };
        least((0..blocks.len()).filter(is_name), off)
            .filter(|at| off(at) < ROW_REACH * height)
            .map(|at| blocks[at].bounds.center().y)
    };
    let rows: Vec<Option<f64>> = boxes.iter().map(row).collect();
    let groups = groups(&boxes, reach, |one, other| {
        if rows[one]
            .zip(rows[other])
            .is_some_and(|(one, other)| (one - other).abs() > ROW_REACH * height)
        {
            return false;
        }
        let [one, other] = [boxes[one], boxes[other]];
        // Two whole symbols may be as near. If they are one, their name joins them.
        let is_stacked = one.y1.min(other.y1) <= one.y0.max(other.y0)
            && one.height().min(other.height()) > height;
        !is_stacked && !is_parted(one, other, rulings)
    });
    groups.into_iter().map(|(bounds, _)| bounds).collect()
}

/// Gives each figure that has no name to a symbol that it is close to, as the lowest bars of an earth are.
fn add_loose_parts(
    named: &mut IndexMap<usize, Vec<Rect>>,
    figures: &[Rect],
    height: f64,
    rulings: &[Stroke],
) {
    for &figure in figures {
        if named
            .values()
            .flatten()
            .any(|symbol| symbol.contains_rect(figure))
        {
            continue;
        }
        let gap = |symbol: &Rect| (symbol.y0 - figure.y1).max(figure.y0 - symbol.y1);
        let near = named.values_mut().flatten().filter(|symbol| {
            (symbol.x0..symbol.x1).contains(&figure.center().x)
                && gap(symbol) < TOGETHER * height
                && !is_parted(**symbol, figure, rulings)
        });
        if let Some(symbol) = near.min_by(|one, other| gap(one).total_cmp(&gap(other))) {
            *symbol = symbol.union(figure);
        }
    }
}

/// The words of one name are at most this many letter heights apart.
const WORD_GAP: f64 = 1.2 * TOGETHER;
/// A word that starts this many letter heights above a row is still in it.
const ROW_SLACK: f64 = 0.3;

fn blocks(texts: &[Text], height: f64, rulings: &[Stroke]) -> Vec<Block> {
    let boxes: Vec<Rect> = texts.iter().map(|text| text.place.bounds()).collect();
    let may_join = |one: usize, other: usize| {
        // On a crooked scan, the upright boxes of two lines are nearer than the lines are.
        let [line, next] = [one, other].map(|text| &texts[text].place);
        let apart = (line.locate(next.centre()).1 - line.height / 2.0).abs();
        apart - (line.height + next.height) / 2.0 <= TOGETHER * height
            && !is_parted(boxes[one], boxes[other], rulings)
    };
    let block = |(bounds, mut members): (Rect, Vec<usize>)| {
        let row = |line: usize| ((boxes[line].y0 - bounds.y0) / height + ROW_SLACK) as i64;
        members.sort_by_key(|&line| (row(line), boxes[line].x0 as i64));
        let mut lines: Vec<&str> = members.iter().map(|&line| &*texts[line].text).collect();
        lines.dedup();
        Block {
            text: lines.join(" "),
            bounds,
        }
    };
    let reach = Vec2::new(WORD_GAP, TOGETHER) * height;
    groups(&boxes, reach, may_join)
        .into_iter()
        .map(block)
        .collect()
}

/// A name is beside a symbol that it misses by less than this many letter heights.
const BESIDE: f64 = 0.15;
/// A figure this many letter heights farther on starts the next column, where the search for a name ends.
const NEXT_COLUMN: f64 = 3.0;

/// For each block that names some figures from one `side`, their boxes.
fn named(
    figures: &[Rect],
    blocks: &[Block],
    side: Vec2,
    height: f64,
) -> IndexMap<usize, Vec<Rect>> {
    // Turned so that names are always sought to the right.
    let turned = |bounds: Rect| Affine::rotate(-side.atan2()).transform_rect_bbox(bounds);
    let mut named = IndexMap::<usize, Vec<Rect>>::new();
    for &figure in figures {
        let own = turned(figure);
        let is_beside = |other: Rect| {
            other.x0 > own.center().x
                && other.y0 < own.y1 + BESIDE * height
                && other.y1 > own.y0 - BESIDE * height
        };
        let next = figures.iter().map(|&other| turned(other));
        // Symbols with no name between them share the one that follows.
        let first = (blocks
            .iter()
            .map(|block| turned(block.bounds))
            .filter(|&other| is_beside(other)))
        .map(|other| other.x0)
        .fold(f64::MAX, f64::min);
        let next = next.filter(|&other| {
            is_beside(other) && other.x0 > first.max(own.x1 + NEXT_COLUMN * height)
        });
        let end = next.map(|other| other.x0).fold(f64::MAX, f64::min);
        let beside = (blocks.iter().enumerate())
            .map(|(number, block)| (number, turned(block.bounds)))
            .filter(|&(_, other)| is_beside(other) && other.x1 > own.x1 && other.x0 < end);
        let mut beside: Vec<(usize, Rect)> = beside.collect();
        beside.sort_by(|one, other| one.1.x0.total_cmp(&other.1.x0));
        // A short text right at the symbol is a sample of its tag, if a name follows.
        let is_tag = |&(number, other): &(usize, Rect)| {
            other.x0 < own.x1 + height
                && blocks[number].text.matches(char::is_alphabetic).count() <= MOST_MARK_LETTERS
        };
        if let Some(&(number, _)) = beside.iter().find(|one| !is_tag(one)).or(beside.first()) {
            named.entry(number).or_default().push(figure);
        }
    }
    named
}
