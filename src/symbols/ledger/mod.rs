//! Which parts of a rules file the learner wrote, so that learning again keeps all the rest.
//!
//! The file ends in comments that list a checksum of each learned paragraph, and of each run of
//! literals that a counter-example added. Text with any other checksum is the user's.

mod change;
mod paragraph;

pub use change::Change;

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use paragraph::{Paragraph, paragraphs};

const PREFACE: &str = "% These checksums let `learn` tell its own work from yours, which it keeps.";
const ENTRY: &str = "% learned from ";
/// Starts the literals that a counter-example adds to the end of a clause.
pub(super) const CORRECTION: &str = ",\n    % unlike a find that was marked wrong";

/// A rules file, and where its learned parts came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    body: String,
    /// A source is a folder of pictures, ending in a slash, or a labels file.
    entries: Vec<(String, BTreeSet<u32>)>,
}

/// An editor may change line ends and indentation, which is no edit.
fn checksum(text: &str) -> u32 {
    crc32fast::hash(text.split_whitespace().collect::<String>().as_bytes())
}

/// Where the literals of each correction lie in `text`.
fn corrections(text: &str) -> Vec<Range<usize>> {
    let stretch = |(start, _)| {
        let literals = start + 2 + text[start + 2..].find('\n')?;
        let ends = [",\n    %", ".\n"].map(|end| text[literals..].find(end));
        Some(start..literals + ends.into_iter().flatten().min()?)
    };
    text.match_indices(CORRECTION).filter_map(stretch).collect()
}

fn without_corrections(text: &str, is_meant: impl Fn(u32) -> bool) -> String {
    let mut rest = text.to_owned();
    for stretch in corrections(text).into_iter().rev() {
        if is_meant(checksum(&text[stretch.clone()])) {
            rest.replace_range(stretch, "");
        }
    }
    rest
}

impl Ledger {
    pub fn read(text: &str) -> Self {
        let mut ledger = Self::default();
        let entry = |line: &str| {
            let (source, sums) = line.strip_prefix(ENTRY)?.rsplit_once(':')?;
            let sum = |word| u32::from_str_radix(word, 16).ok();
            let sums: Option<_> = sums.split_whitespace().map(sum).collect();
            Some((source.to_owned(), sums?))
        };
        for line in text.trim_start_matches('\u{feff}').lines() {
            match entry(line) {
                Some(entry) => ledger.entries.push(entry),
                None if line == PREFACE => {}
                None => ledger.body.extend([line, "\n"]),
            }
        }
        ledger.set_body(&ledger.body.clone());
        ledger
    }

    /// The rules themselves.
    pub fn body(&self) -> &str {
        &self.body
    }

    pub fn defines_symbols(&self) -> bool {
        paragraphs(&self.body)
            .iter()
            .any(|paragraph| paragraph.clauses > 0)
    }

    pub fn has_class(&self, class: &str) -> bool {
        (paragraphs(&self.body).iter()).any(|paragraph| paragraph.classes.contains(class))
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(source, _)| source.as_str())
    }

    fn set_body(&mut self, text: &str) {
        self.body = text.trim_end().to_owned();
        self.body.extend((!self.body.is_empty()).then_some('\n'));
    }

    fn sums(&self, is_meant: impl Fn(&str) -> bool) -> BTreeSet<u32> {
        let entries = self.entries.iter().filter(|(source, _)| is_meant(source));
        entries.flat_map(|(_, sums)| sums).copied().collect()
    }

    /// The checksum of a paragraph as it was before any correction.
    fn sum_of(&self, paragraph: &Paragraph) -> u32 {
        let is_listed = |sum| self.entries.iter().any(|(_, sums)| sums.contains(&sum));
        checksum(&without_corrections(&paragraph.text, is_listed))
    }

    /// The classes that have text of the user's.
    pub fn edited(&self) -> BTreeSet<String> {
        let (learned, paragraphs) = (self.sums(|_| true), paragraphs(&self.body));
        (paragraphs.into_iter())
            .filter(|paragraph| !learned.contains(&self.sum_of(paragraph)))
            .flat_map(|paragraph| paragraph.classes)
            .collect()
    }

    /// Takes out what was learned from some sources, and has not been edited since.
    pub fn forget(&mut self, is_meant: impl Fn(&str) -> bool) {
        let sums = self.sums(&is_meant);
        let mut kept = paragraphs(&self.body);
        kept.retain(|paragraph| !sums.contains(&self.sum_of(paragraph)));
        let kept: String = kept.iter().map(|paragraph| &*paragraph.text).collect();
        self.set_body(&without_corrections(&kept, |sum| sums.contains(&sum)));
        self.entries.retain(|(source, _)| !is_meant(source));
    }

    /// Takes a `body` that `source` has added paragraphs and corrections to.
    pub fn record(&mut self, source: &str, body: &str) {
        let sums = |text: &str| -> BTreeSet<u32> {
            let plain = without_corrections(text, |_| true);
            let added = corrections(text).into_iter().map(|at| checksum(&text[at]));
            let whole = paragraphs(&plain).into_iter();
            whole.map(|one| checksum(&one.text)).chain(added).collect()
        };
        let added = &sums(body) - &sums(&self.body);
        self.set_body(body);
        self.add_entry(source, added);
    }

    fn add_entry(&mut self, source: &str, sums: BTreeSet<u32>) {
        if !sums.is_empty() {
            let source = source.replace(char::is_control, " ");
            self.entries.push((source, sums));
        }
    }

    /// Puts the file that was `learned` from a `folder` in place of what pictures taught before.
    ///
    /// The `held` classes, whose pictures could not be used, keep what they have.
    pub fn relearn(&mut self, folder: &str, learned: &str, held: &BTreeSet<String>) {
        let is_pictures = |source: &str| source.ends_with('/');
        let mut new = paragraphs(learned);
        let (old, pictured) = (paragraphs(&self.body), self.sums(is_pictures));
        let kept = &self.held_sums(&old, &new, held) & &pictured;
        let (stale, listed) = (&pictured - &kept, self.sums(|_| true));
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
        let sums = (new.iter().map(|one| checksum(&one.text)).chain(kept)).collect();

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
        self.entries.retain(|(source, _)| !is_pictures(source));
        self.add_entry(&format!("{}/", folder.trim_end_matches('/')), sums);
        self.entries.sort_by_key(|(source, _)| !is_pictures(source));
    }

    /// The checksums of the `old` paragraphs that the `held` classes need beside the `new` ones.
    fn held_sums(
        &self,
        old: &[Paragraph],
        new: &[Paragraph],
        held: &BTreeSet<String>,
    ) -> BTreeSet<u32> {
        let is_held = |one: &Paragraph| !one.classes.is_disjoint(held);
        // The new rules may be of another kind, whose head lacks what the old ones call.
        let is_missed = |one: &Paragraph| {
            one.classes.is_empty()
                && !one.subjects.is_empty()
                && !new.iter().any(|other| other.overlaps(one))
        };
        let holds_any = old.iter().any(is_held);
        let needed = old
            .iter()
            .filter(|one| is_held(one) || (holds_any && is_missed(one)));
        needed.map(|one| self.sum_of(one)).collect()
    }
}

impl fmt::Display for Ledger {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.body)?;
        if !self.entries.is_empty() {
            writeln!(out, "\n{PREFACE}")?;
        }
        self.entries.iter().try_for_each(|(source, sums)| {
            let sums: String = sums.iter().map(|sum| format!(" {sum:08x}")).collect();
            writeln!(out, "{ENTRY}{source}:{sums}")
        })
    }
}
