//! Putting what pictures have just taught into a rules file, beside what other sources taught.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::paragraph::{Paragraph, paragraphs};
use super::{Ledger, checksum};

pub(super) const CONCEPT: &str = "pictures of the concept ";
/// A list on standard input is another each time, so no class can have gone from it.
pub(super) const LIST: &str = "-/";

/// The sources that were learned from together, each with the classes that it has pictures of.
pub type Sources = BTreeMap<String, BTreeSet<String>>;

/// What a ledger calls a picture or a folder of them, given the way there from the rules.
pub fn picture_source(way: &Path) -> String {
    match way.to_string_lossy().trim_end_matches('/') {
        "" => "./".to_owned(),
        way => format!("{way}/"),
    }
}

/// What a ledger calls the pictures that a concept was learned from.
pub fn concept_source(class: &str) -> String {
    format!("{CONCEPT}{class}")
}

fn is_pictures(source: &str) -> bool {
    source.ends_with('/') || source.starts_with(CONCEPT)
}

impl Ledger {
    /// Puts the file that was `learned` in place of what its `sources` taught before, and of what
    /// other pictures taught of its classes.
    ///
    /// The `held` classes, whose pictures could not be used, keep what they have.
    pub fn relearn(&mut self, sources: &Sources, learned: &str, held: &BTreeSet<String>) {
        let is_given = |source: &str| sources.contains_key(source) && source != LIST;
        let (old, mut new) = (self.paragraphs(), paragraphs(learned));
        let (stale, listed) = (self.stale(&old, &new, is_given, held), self.sums(|_| true));
        let fresh: BTreeSet<u32> = new.iter().map(|one| checksum(&one.text)).collect();
        let is_replaced = |one: &Paragraph| {
            stale.contains(&self.sum_of(one)) || fresh.contains(&self.sum_of(one))
        };
        let (replaced, others): (Vec<_>, Vec<_>) = old.iter().partition(|one| is_replaced(one));
        let own =
            (others.iter()).filter(|one| one.clauses > 0 && !listed.contains(&self.sum_of(one)));
        let own: Vec<&Paragraph> = own.copied().collect();
        // Text stands in place of a learned paragraph that was edited or deleted. Beside an untouched one, it adds to it.
        let is_taken = |one: &Paragraph| {
            let is_only_theirs = |subject: &String| {
                let has = |other: &&Paragraph| other.subjects.contains(subject);
                others.iter().any(has) && !replaced.iter().any(has)
            };
            let shares_class = |other: &&Paragraph| !other.classes.is_disjoint(&one.classes);
            one.subjects.iter().any(is_only_theirs)
                || (own.iter().any(shares_class) && !replaced.iter().any(shares_class))
        };
        new.retain(|one| !is_taken(one));
        let sums_of = |classes: &BTreeSet<String>| -> BTreeSet<u32> {
            let is_own = |one: &&Paragraph| {
                sources.len() == 1 || one.classes.is_empty() || !one.classes.is_disjoint(classes)
            };
            new.iter()
                .filter(is_own)
                .map(|one| checksum(&one.text))
                .collect()
        };
        let sums: Vec<_> = sources.values().map(sums_of).collect();
        // For each paragraph that stays, whether a source that was learned again still answers for it.
        let mut staying = BTreeMap::new();
        for one in old.iter().filter(|one| !stale.contains(&self.sum_of(one))) {
            let is_needed = one.classes.is_empty() || !one.classes.is_disjoint(held);
            staying.insert(self.sum_of(one), is_needed);
        }

        let mut middle = Vec::new();
        for paragraph in &old {
            let is_same = |one: &Paragraph| checksum(&one.text) == self.sum_of(paragraph);
            if !is_replaced(paragraph) {
                middle.push(paragraph.clone());
            } else if let Some(same) = new.iter().position(is_same) {
                new.remove(same);
                middle.push(paragraph.clone());
            } else {
                middle.extend(new.extract_if(.., |one| one.overlaps(paragraph)));
            }
        }
        let first = new.iter().take_while(|one| one.classes.is_empty()).count();
        let all = new[..first].iter().chain(&middle).chain(&new[first..]);
        let texts: Vec<&str> = all.map(|one| one.text.trim_end()).collect();
        self.set_body(&texts.join("\n\n"));
        self.retain_sums(|source, sum| {
            let is_listed = |&is_needed: &bool| is_needed || !is_given(source);
            !is_pictures(source) || staying.get(&sum).is_some_and(is_listed)
        });
        (sources.keys().zip(sums)).for_each(|(source, sums)| self.add_entry(source, sums));
        self.drop_idle_parts();
        self.entries.sort_by_key(|(source, _)| {
            (
                !is_pictures(source),
                is_pictures(source).then(|| source.clone()),
            )
        });
    }

    /// The checksums of the `old` paragraphs that pictures taught, and that the `new` ones make needless.
    fn stale(
        &self,
        old: &[Paragraph],
        new: &[Paragraph],
        is_given: impl Fn(&str) -> bool,
        held: &BTreeSet<String>,
    ) -> BTreeSet<u32> {
        let pictured = self.sums(is_pictures);
        let foreign = self.sums(|source| is_pictures(source) && !is_given(source));
        let is_foreign = |one: &Paragraph| foreign.contains(&self.sum_of(one));
        let is_stale = |one: &&Paragraph| {
            let is_new = (new.iter()).any(|other| !other.classes.is_disjoint(&one.classes));
            let is_gone = !is_foreign(one) && one.classes.is_disjoint(held);
            pictured.contains(&self.sum_of(one)) && (is_new || is_gone)
        };
        let (head, classes): (Vec<_>, Vec<_>) = old.iter().partition(|one| one.classes.is_empty());
        let (stale, staying): (Vec<_>, Vec<_>) = classes.into_iter().partition(is_stale);
        // Classes that stay may be of another kind, and need what the new head lacks or sets otherwise.
        let is_shared = staying.iter().any(|one| is_foreign(one));
        let is_needless = |one: &&Paragraph| {
            let is_like = |other: &Paragraph| {
                other.overlaps(one) || checksum(&other.text) == self.sum_of(one)
            };
            staying.is_empty() || (new.iter().any(is_like) && !(is_shared && is_foreign(one)))
        };
        let stale = stale.into_iter().chain(
            head.into_iter()
                .filter(|one| !one.is_part())
                .filter(is_needless),
        );
        let sums = stale.map(|one| self.sum_of(one));
        sums.filter(|sum| pictured.contains(sum)).collect()
    }
}
