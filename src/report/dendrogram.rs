//! A tree of clusters, with its root on the left and the symbols on the right.

use super::overlay::colour;
use super::svg::{document, label, polyline, thumbnail};
use crate::ink::shape::grouping::Tree;
use crate::symbols::search::Entry;

/// A larger tree is drawn only down to so many branches.
const MOST_ROWS: usize = 120;
/// So many of a branch's symbols are shown.
const SHOWN: usize = 8;
const ROW: f64 = 34.0;
const TOP: f64 = 56.0;
/// Where the root and the leaves lie.
const LEFT: f64 = 30.0;
const RIGHT: f64 = 470.0;
const WIDTH: f64 = 940.0;

/// `groups` are the clusters of a cut, each with its name.
pub fn dendrogram(tree: &Tree, entries: &[&Entry], groups: &[(String, Vec<usize>)]) -> String {
    let mut group_of = vec![0; entries.len()];
    for (group, (_, members)) in groups.iter().enumerate() {
        members.iter().for_each(|&member| group_of[member] = group);
    }
    let highest = tree.merges.last().map_or(0.0, |merge| merge.height);
    let x_of = |height: f32| RIGHT - (RIGHT - LEFT) * f64::from(height / highest.max(1e-6));
    let mut leaves = tree.roots(MOST_ROWS.max(groups.len()));
    leaves.sort_by_key(|&leaf| tree.spans[leaf].start);
    let foot = TOP + ROW * leaves.len() as f64;

    let mut body = label("distance", (LEFT, 16.0), "start");
    for height in (0..=4_u8).map(|quarter| highest * f32::from(quarter) / 4.0) {
        body += &label(
            &format!("{height:.2}"),
            (x_of(height), TOP - 20.0),
            "middle",
        );
        body += &polyline(
            [(x_of(height), TOP - 14.0), (x_of(height), foot)],
            "#eee",
            1.0,
        );
    }
    let mut places = vec![(RIGHT, 0.0); tree.spans.len()];
    for (row, &leaf) in leaves.iter().enumerate() {
        let (members, y) = (tree.members(leaf), TOP + ROW * (row as f64 + 0.5));
        places[leaf].1 = y;
        body += &label(
            &groups[group_of[members[0]]].0,
            (RIGHT + 8.0, y + 4.0),
            "start",
        );
        let column = |at: usize| RIGHT + 80.0 + (ROW + 4.0) * at as f64;
        for (at, &member) in members.iter().take(SHOWN).enumerate() {
            let (entry, corner) = (entries[member], (column(at), y - ROW / 2.0 + 2.0));
            body += &thumbnail(&entry.glyph, corner, ROW - 4.0, &entry.to_string());
        }
        if let Some(more @ 1..) = members.len().checked_sub(SHOWN) {
            body += &label(
                &format!("and {more} more"),
                (column(SHOWN), y + 4.0),
                "start",
            );
        }
    }
    let first_above = |nodes: usize| entries.len() - nodes;
    for (number, merge) in tree
        .merges
        .iter()
        .enumerate()
        .skip(first_above(leaves.len()))
    {
        let (x, node) = (x_of(merge.height), entries.len() + number);
        for child in merge.nodes {
            let is_in_group = child < entries.len() + first_above(groups.len());
            let own = is_in_group.then(|| colour(group_of[tree.members(child)[0]]));
            let middle = places[merge.nodes[0]].1.midpoint(places[merge.nodes[1]].1);
            places[node] = (x, middle);
            let bend = [places[child], (x, places[child].1), places[node]];
            body += &polyline(bend, own.as_deref().unwrap_or("#666"), 1.5);
        }
    }
    if let Some(above) = tree.merges.get(first_above(groups.len())) {
        let below = tree.merges[..first_above(groups.len())].last();
        let x = x_of(
            above
                .height
                .midpoint(below.map_or(0.0, |merge| merge.height)),
        );
        let cut = polyline([(x, TOP - 4.0), (x, foot)], "black", 1.0);
        body += &format!("<g stroke-dasharray=\"4 4\">{cut}</g>\n");
        body += &label("cut", (x, TOP - 7.0), "middle");
    }
    document(WIDTH, foot + 10.0, &body)
}
