//! Following nets from page to page, by their labels, their connectors and the pins of sheet symbols.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::nets::{Netlist, unique_name};

/// No bus is wider.
const MOST_MEMBERS: usize = 1024;

/// A name by which a net goes on somewhere else.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub scope: Scope,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// Every page.
    Set,
    /// Its own page, if the set has sheet symbols, and else every page.
    Page,
    /// The page that the sheet symbol with this caption stands for.
    Sheet(String),
}

/// A name on one page, or on all.
type Key = (Option<usize>, String);

/// Gives the nets that are one the same name, and all others different ones.
pub fn join_pages(pages: &mut [&mut Netlist]) {
    let child = |parent: usize, caption: &str| {
        let path = format!("{}{caption}/", pages[parent].path.as_deref().unwrap_or("/"));
        let called =
            |name: &str| (pages.iter()).position(|page| page.path.as_deref() == Some(name));
        called(&path).or(called(caption))
    };
    let is_nested = pages.iter().enumerate().any(|(page, own)| {
        let mut links = own.nets.iter().chain(&own.bare).flat_map(|net| &net.links);
        own.path.as_ref().is_some_and(|path| path.starts_with('/')) || links.any(|link| matches!(&link.scope, Scope::Sheet(caption) if child(page, caption).is_some()))
    });
    let keys_of = |page: usize, Link { scope, name }: &Link| -> Vec<Key> {
        let places = match scope {
            Scope::Page if is_nested => vec![Some(page)],
            Scope::Page | Scope::Set => vec![None, Some(page)],
            Scope::Sheet(caption) => Vec::from_iter(child(page, caption).map(Some)),
        };
        places
            .into_iter()
            .map(|place| (place, name.clone()))
            .collect()
    };
    // The keys that are one: first those of each net with ports, in order.
    let mut groups: Vec<Vec<Key>> = Vec::new();
    let mut members = Vec::new();
    for with_ports in [true, false] {
        for (page, own) in pages.iter().enumerate() {
            for net in if with_ports { &own.nets } else { &own.bare } {
                groups.push(
                    net.links
                        .iter()
                        .flat_map(|link| keys_of(page, link))
                        .collect(),
                );
                members.extend(members_of(&groups[groups.len() - 1]));
            }
        }
    }
    groups.extend(members);

    let (mut sets, mut first) = (UnionFind::new(groups.len()), FxHashMap::default());
    for (group, keys) in groups.iter().enumerate() {
        for key in keys {
            sets.union(group, *first.entry(key).or_insert(group));
        }
    }
    let mut labels = FxHashMap::<usize, BTreeSet<(bool, usize, &str)>>::default();
    for (group, keys) in groups.iter().enumerate() {
        let ranked = keys
            .iter()
            .map(|(page, name)| (page.is_some(), group, &**name));
        labels.entry(sets.find(group)).or_default().extend(ranked);
    }
    let (mut names, mut taken) = (FxHashMap::default(), IndexSet::new());
    for (group, net) in pages.iter_mut().flat_map(|page| &mut page.nets).enumerate() {
        let root = sets.find(group);
        let label = labels[&root].first().map(|label| label.2);
        let name = (names.entry(root)).or_insert_with(|| unique_name(label, &mut taken));
        net.name.clone_from(name);
    }
}

/// The keys of each member of a bus, which goes by all of these `keys`. Members pair off in their order.
fn members_of(keys: &[Key]) -> Vec<Vec<Key>> {
    let mut members: Vec<Vec<Key>> = Vec::new();
    for (page, name) in keys {
        for (at, member) in range(name).into_iter().flatten().enumerate() {
            members.resize(members.len().max(at + 1), Vec::new());
            members[at].push((*page, member));
        }
    }
    members
}

/// The names that `D[0..7]` or `D[7:0]` stands for, from the lowest.
fn range(name: &str) -> Option<impl Iterator<Item = String>> {
    let (stem, ends) = name.strip_suffix(']')?.split_once('[')?;
    let (one, other) = ends.split_once("..").or(ends.split_once(':'))?;
    let (one, other): (u32, u32) = (one.parse().ok()?, other.parse().ok()?);
    let numbers = (one.min(other)..=one.max(other)).take(MOST_MEMBERS);
    Some(numbers.map(move |number| format!("{stem}{number}")))
}
