//! Labels that are one class, though they were typed differently.

use std::collections::{BTreeMap, BTreeSet};

use crate::symbols::labels::folded;

/// A label [`folded`], and with any run of blanks and underscores as one space.
pub fn plain(label: &str) -> String {
    let label = folded(label);
    let words = label.split(|letter: char| letter.is_whitespace() || letter == '_');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

/// How the labels of a truth are to be read, given those of the results.
#[derive(Debug, Default)]
pub struct Spelling {
    /// The true labels that the results spell another way.
    respelt: BTreeMap<String, String>,
    /// Sets of labels that are alike but stay apart, and that the truth and the results do not both have as classes.
    pub doubtful: Vec<BTreeSet<String>>,
}

impl Spelling {
    /// Like labels are one class, unless the truth or the results have several of them, as with `a` and `A`.
    pub fn of<'a>(
        truth: impl IntoIterator<Item = &'a str>,
        results: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let (mut spelling, results) = (Self::default(), by_plain_form(results));
        for (plain, wanted) in by_plain_form(truth) {
            let given = results.get(&plain).cloned().unwrap_or_default();
            match (
                Vec::from_iter(&wanted).as_slice(),
                Vec::from_iter(&given).as_slice(),
            ) {
                _ if wanted == given => {}
                ([_], []) => {}
                ([wanted], [given]) => {
                    drop(spelling.respelt.insert((*wanted).clone(), (*given).clone()))
                }
                _ => spelling.doubtful.push(&wanted | &given),
            }
        }
        spelling
    }

    /// A label of the truth, as the results would have it.
    pub fn as_in_results(&self, label: &str) -> String {
        self.respelt
            .get(label)
            .map_or(label, String::as_str)
            .to_owned()
    }
}

fn by_plain_form<'a>(
    labels: impl IntoIterator<Item = &'a str>,
) -> BTreeMap<String, BTreeSet<String>> {
    let mut alike = BTreeMap::<_, BTreeSet<_>>::new();
    for label in BTreeSet::from_iter(labels) {
        alike
            .entry(plain(label))
            .or_default()
            .insert(label.to_owned());
    }
    alike
}
