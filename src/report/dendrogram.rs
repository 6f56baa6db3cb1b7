//! A tree of clusters, with its root on the left and the symbols on the right.

use super::palette::colour;
use super::svg::{HAIRLINE, TO_BASELINE, document, label, polyline, thumbnail};
use crate::ink::shape::grouping::Tree;
use crate::symbols::search::Entry;

/// A larger tree is drawn only down to so many branches.
const MOST_ROWS: usize = 120;
/// So many of a branch's symbols are shown.
const SHOWN: usize = 8;
const ROW: f64 = 34.0;
/// The room over the rows, for the scale, and under them.
const TOP: f64 = 56.0;
const BOTTOM: f64 = 10.0;
/// Where the root, the leaves, the groups' names and the symbols lie.
const LEFT: f64 = 30.0;
const RIGHT: f64 = 470.0;
const NAMES: f64 = RIGHT + 8.0;
const SYMBOLS: f64 = RIGHT + 80.0;
const WIDTH: f64 = 940.0;
/// A symbol is this much smaller than its row, and its column as much wider.
const GAP: f64 = 4.0;
/// Branches are bolder than the scale's lines.
const BRANCH: f64 = 1.5;

/// The scale has so many steps.
const STEPS: u8 = 4;
/// From the top down: the scale's title, its numbers, the top of its lines, the cut's name and the top of its line.
const TITLE_BASELINE: f64 = 16.0;
const NUMBERS_BASELINE: f64 = TOP - 20.0;
const SCALE_TOP: f64 = TOP - 14.0;
const CUT_BASELINE: f64 = TOP - 7.0;
const CUT_TOP: f64 = TOP - 4.0;
/// A tree of identical symbols has no height, and is drawn as if it had this.
const LEAST_HEIGHT: f32 = 1e-6;

/// The distances at which branches merge, along the top.
struct Scale {
    highest: f32,
    /// Where the rows end.
    foot: f64,
}

/// `groups` are the clusters of a cut, each with its name.
pub fn dendrogram(tree: &Tree, entries: &[&Entry], groups: &[(String, Vec<usize>)]) -> String {
    let mut group_of = vec![0; entries.len()];
    for (group, (_, members)) in groups.iter().enumerate() {
        members.iter().for_each(|&member| group_of[member] = group);
    }
    let mut leaves = tree.roots(MOST_ROWS.max(groups.len()));
    leaves.sort_by_key(|&leaf| tree.spans[leaf].start);
    let scale = Scale {
        highest: tree.merges.last().map_or(0.0, |merge| merge.height),
        foot: TOP + ROW * leaves.len() as f64,
    };

    let mut body = scale.lines();
    let mut places = vec![(RIGHT, 0.0); tree.spans.len()];
    for (number, &leaf) in leaves.iter().enumerate() {
        let (members, y) = (tree.members(leaf), TOP + ROW * (number as f64 + 0.5));
        places[leaf].1 = y;
        body += &row(&groups[group_of[members[0]]].0, members, entries, y);
    }
    let [within_leaves, within_groups] =
        [leaves.len(), groups.len()].map(|nodes| entries.len() - nodes);
    for (number, merge) in tree.merges.iter().enumerate().skip(within_leaves) {
        let (x, node) = (scale.x_of(merge.height), entries.len() + number);
        let [upper, lower] = merge.nodes.map(|child| places[child].1);
        places[node] = (x, upper.midpoint(lower));
        for child in merge.nodes {
            let is_in_group = child < entries.len() + within_groups;
            let own = is_in_group.then(|| colour(group_of[tree.members(child)[0]]));
            let bend = [places[child], (x, places[child].1), places[node]];
            body += &polyline(bend, own.as_deref().unwrap_or("#666"), BRANCH);
        }
    }
    if let Some(above) = tree.merges.get(within_groups) {
        let below = tree.merges[..within_groups].last();
        body += &scale.cut(
            above
                .height
                .midpoint(below.map_or(0.0, |merge| merge.height)),
        );
    }
    document(WIDTH, scale.foot + BOTTOM, &body)
}

/// A branch's group and its first symbols, level with `y`.
fn row(group: &str, members: &[usize], entries: &[&Entry], y: f64) -> String {
    let mut row = label(group, (NAMES, y + TO_BASELINE), "start");
    let (column, side) = (|at: usize| SYMBOLS + (ROW + GAP) * at as f64, ROW - GAP);
    for (at, entry) in members
        .iter()
        .take(SHOWN)
        .map(|&one| entries[one])
        .enumerate()
    {
        row += &thumbnail(
            &entry.glyph,
            (column(at), y - side / 2.0),
            side,
            &entry.to_string(),
        );
    }
    if let Some(more @ 1..) = members.len().checked_sub(SHOWN) {
        row += &label(
            &format!("and {more} more"),
            (column(SHOWN), y + TO_BASELINE),
            "start",
        );
    }
    row
}

impl Scale {
    fn x_of(&self, height: f32) -> f64 {
        RIGHT - (RIGHT - LEFT) * f64::from(height / self.highest.max(LEAST_HEIGHT))
    }

    fn lines(&self) -> String {
        let mut lines = label("distance", (LEFT, TITLE_BASELINE), "start");
        for height in (0..=STEPS).map(|step| self.highest * f32::from(step) / f32::from(STEPS)) {
            let x = self.x_of(height);
            lines += &label(&format!("{height:.2}"), (x, NUMBERS_BASELINE), "middle");
            lines += &polyline([(x, SCALE_TOP), (x, self.foot)], "#eee", HAIRLINE);
        }
        lines
    }

    fn cut(&self, height: f32) -> String {
        let x = self.x_of(height);
        let line = polyline([(x, CUT_TOP), (x, self.foot)], "black", HAIRLINE);
        format!("<g stroke-dasharray=\"4 4\">{line}</g>\n")
            + &label("cut", (x, CUT_BASELINE), "middle")
    }
}
