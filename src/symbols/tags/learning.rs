//! Learning the clauses of `field/4` from the fields that finds were given.

use std::collections::{BTreeMap, BTreeSet};

use super::{Entry, RATING, TAG, Tag, VALUE};
use crate::facts::letters;
use crate::model::{Field, Look, TextKind};

/// A class has a field if this share of its finds do. Fewer have taken stray text.
const LEAST_SHARE: f64 = 0.2;
/// Fewer finds do not show that a class lacks a field.
const LEAST_FINDS: usize = 3;
/// A class with more kinds of designator takes any.
const MOST_PREFIXES: usize = 3;

/// A clause, and how many finds of its class bear it out, out of how many.
pub struct Learned {
    pub field: Field,
    pub shown: usize,
    pub finds: usize,
}

/// What the finds of each class, given with their text, have in common. Doubtful fields teach nothing.
pub fn learn<'a>(finds: impl IntoIterator<Item = (&'a str, &'a Tag)>) -> Vec<Learned> {
    let mut classes = BTreeMap::<&str, Vec<&Tag>>::new();
    for (class, tag) in finds {
        classes.entry(class).or_default().push(tag);
    }
    let mut learned = Vec::new();
    for (class, tags) in classes {
        for name in [TAG, VALUE, RATING] {
            let entries = tags.iter().flat_map(|tag| &tag.fields);
            let mut entries: Vec<&Entry> =
                (entries.filter(|one| one.name == name && one.sure)).collect();
            let shown = entries.len();
            if (shown as f64) < LEAST_SHARE * tags.len() as f64 {
                entries.clear();
            }
            if entries.is_empty() && (name == RATING || tags.len() < LEAST_FINDS) {
                continue;
            }
            let field = Field {
                class: class.to_owned(),
                name: name.to_owned(),
                looks: looks(&entries),
                sides: Vec::from_iter(BTreeSet::from_iter(entries.iter().map(|one| one.side))),
            };
            learned.push(Learned {
                field,
                shown,
                finds: tags.len(),
            });
        }
    }
    learned
}

fn looks(entries: &[&Entry]) -> Vec<Look> {
    let designators = entries
        .iter()
        .filter(|one| one.kind == TextKind::Designator);
    let prefixes: BTreeSet<&str> = designators.map(|one| letters(&one.text)).collect();
    let looks = |kind| match kind {
        TextKind::Designator if prefixes.len() <= MOST_PREFIXES => (prefixes.iter())
            .map(|&own| Look::Lettered(own.to_owned()))
            .collect(),
        kind => vec![Look::Kind(kind)],
    };
    let kinds: BTreeSet<TextKind> = entries.iter().map(|one| one.kind).collect();
    kinds.into_iter().flat_map(looks).collect()
}
