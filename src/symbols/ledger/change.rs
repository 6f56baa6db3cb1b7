//! What learning again did to a rules file, class by class.

use std::collections::BTreeMap;
use std::fmt;

use super::paragraph::{Paragraph, paragraphs};
use super::{Ledger, checksum};

/// What learning again did to one class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Added,
    Removed,
    /// With how many it had before and has after.
    Changed {
        clauses: [usize; 2],
        literals: [usize; 2],
    },
    /// The user wrote or edited it.
    Kept,
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Added => write!(out, "added"),
            Self::Removed => write!(out, "removed"),
            Self::Kept => write!(out, "kept as you wrote it"),
            Self::Changed {
                clauses: [a, b], ..
            } if a != b => write!(out, "changed from {a} to {b} clauses"),
            Self::Changed {
                literals: [a, b], ..
            } if a != b => write!(out, "changed from {a} to {b} literals"),
            Self::Changed { .. } => write!(out, "changed in its numbers"),
        }
    }
}

impl Ledger {
    /// How the classes differ from those of an `earlier` file.
    pub fn changes_since(&self, earlier: &Self) -> Vec<(String, Change)> {
        let mut classes = BTreeMap::<String, [Vec<Paragraph>; 2]>::new();
        for (side, ledger) in [earlier, self].into_iter().enumerate() {
            for paragraph in paragraphs(&ledger.body) {
                for class in &paragraph.classes {
                    classes.entry(class.clone()).or_default()[side].push(paragraph.clone());
                }
            }
        }
        let edited = self.edited();
        let change = |(class, sides): (String, [Vec<Paragraph>; 2])| {
            let total = |of: fn(&Paragraph) -> usize| {
                sides.each_ref().map(|side| side.iter().map(of).sum())
            };
            let [before, after] = total(|paragraph| {
                let lines = paragraph.text.lines().filter(|line| !line.starts_with('%'));
                checksum(&lines.collect::<String>()) as usize
            });
            let change = match &sides {
                [before, _] if before.is_empty() => Change::Added,
                [_, after] if after.is_empty() => Change::Removed,
                _ if before != after => Change::Changed {
                    clauses: total(|one| one.clauses),
                    literals: total(|one| one.literals),
                },
                _ => edited.contains(&class).then_some(Change::Kept)?,
            };
            Some((class, change))
        };
        classes.into_iter().filter_map(change).collect()
    }
}
