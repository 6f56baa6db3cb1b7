//! What each row of a legend teaches, and what is said of those that teach nothing.

use indexmap::IndexMap;
use kurbo::Rect;

use super::Block;

/// A longer name is a description, and is cut at the end of a sentence or else of a word.
const LONGEST_NAME: usize = 80;
/// A figure is a symbol of its own, and no part of another, if it is this share as large as that each way.
const AS_LARGE: f64 = 0.5;
/// The names of one column start, or have their middles, within so many letter heights of each other.
const COLUMN_TOLERANCE: f64 = 1.5;

/// The name of a class, given all that is written in its row.
pub fn name(text: &str) -> String {
    let text = text.trim().replace(char::is_control, " ");
    if text.chars().count() <= LONGEST_NAME {
        return text;
    }
    let start: String = text.chars().take(LONGEST_NAME).collect();
    let end = [". ", "; ", " "].into_iter().find_map(|stop| match stop {
        " " => start.rfind(stop),
        _ => start.find(stop).filter(|&end| start[..end].contains(' ')),
    });
    start[..end.unwrap_or(start.len())]
        .trim_end_matches([',', ' '])
        .to_owned()
}

/// The symbols among the `figures` of one row. Those that stand side by side are forms of one class.
pub fn symbols(figures: &[Rect]) -> Vec<Rect> {
    let mut figures = figures.to_vec();
    figures.sort_by(|one, other| other.area().total_cmp(&one.area()));
    let mut symbols: Vec<Rect> = Vec::new();
    for figure in figures.iter().copied() {
        let (own, largest) = (figure.size(), figures[0].size());
        let is_large = own.min_side() >= AS_LARGE * largest.min_side()
            && own.max_side() >= AS_LARGE * largest.max_side();
        let gap = |symbol: &Rect| (symbol.x0 - figure.x1).max(figure.x0 - symbol.x1);
        match symbols
            .iter_mut()
            .min_by(|one, other| gap(one).total_cmp(&gap(other)))
        {
            Some(symbol) if !is_large || gap(symbol) < 0.0 => *symbol = symbol.union(figure),
            _ => symbols.push(figure),
        }
    }
    symbols.sort_by(|one, other| one.x0.total_cmp(&other.x0));
    symbols
}

/// The `blocks` that stand in a column of names, below its first, and have no symbol. Letters have this `height`.
pub fn without_symbols<'a>(
    blocks: &'a [Block],
    named: &'a IndexMap<usize, Vec<Rect>>,
    height: f64,
) -> impl Iterator<Item = &'a Block> {
    let is_in_column = move |block: &&Block| {
        named.keys().map(|&name| blocks[name].bounds).any(|name| {
            let off = (name.x0 - block.bounds.x0)
                .abs()
                .min((name.center().x - block.bounds.center().x).abs());
            name.y1 < block.bounds.y0 && off < COLUMN_TOLERANCE * height
        })
    };
    let others = (0..blocks.len()).filter(|block| !named.contains_key(block));
    others.map(|block| &blocks[block]).filter(is_in_column)
}
