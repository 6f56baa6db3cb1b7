//! Which parts of a rules file the learner wrote, so that learning again keeps all the rest.
//!
//! The file ends in comments that list a checksum of each learned paragraph, and of each run of
//! literals that a counter-example added. Text with any other checksum is the user's.

mod change;
mod classes;
mod paragraph;
mod pictures;

pub use change::Change;
pub use pictures::{Sources, concept_source, picture_source};

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

use super::learn::Poses;
use paragraph::{Paragraph, paragraphs};

const PREFACE: &str = "% These checksums let `learn` tell its own work from yours, which it keeps.";
const ENTRY: &str = "% learned from ";
/// The source of the clauses of `field/4`.
pub const FIELDS: &str = "the text at finds";
/// Starts the name of a labels file that is lost.
const EARLIER: &str = "an earlier ";
/// Each is followed by a class, which is learned so until the user deletes the line.
const UPRIGHT: &str = "% learned with --upright ";
const UNMIRRORED: &str = "% learned with --unmirrored ";
/// Starts the literals that a counter-example adds to the end of a clause.
pub(super) const CORRECTION: &str = ",\n    % unlike a find that was marked wrong";
/// Stands over a predicate that was invented. That stays for as long as anything calls it.
pub(super) const SHARED_PART: &str = "% Several classes share this.";

/// A rules file, and where its learned parts came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    body: String,
    /// A source is a picture or a folder of them, ending in a slash, or a concept, or a labels file.
    entries: Vec<(String, BTreeSet<u32>)>,
    /// The classes that may not take every pose.
    pub poses: BTreeMap<String, Poses>,
}

/// Whether a line of a rules file is the ledger's own, and so no remark on a clause under it.
pub fn is_bookkeeping(line: &str) -> bool {
    [PREFACE, ENTRY, UPRIGHT, UNMIRRORED]
        .iter()
        .any(|start| line.starts_with(start))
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
                None if let Some(class) = line.strip_prefix(UPRIGHT) => {
                    ledger.poses_of(class).upright = true
                }
                None if let Some(class) = line.strip_prefix(UNMIRRORED) => {
                    ledger.poses_of(class).unmirrored = true
                }
                None => ledger.body.extend([line, "\n"]),
            }
        }
        ledger.set_body(&ledger.body.clone());
        ledger
    }

    pub fn poses_of(&mut self, class: &str) -> &mut Poses {
        self.poses.entry(class.to_owned()).or_default()
    }

    /// Denies some classes more poses.
    pub fn restrict(&mut self, poses: &BTreeMap<String, Poses>) {
        for (class, more) in poses {
            let own = self.poses_of(class);
            own.upright |= more.upright;
            own.unmirrored |= more.unmirrored;
        }
    }

    /// The rules themselves.
    pub fn body(&self) -> &str {
        &self.body
    }

    pub fn defines_symbols(&self) -> bool {
        self.paragraphs()
            .iter()
            .any(|paragraph| paragraph.clauses > 0)
    }

    pub fn has_class(&self, class: &str) -> bool {
        (self.paragraphs().iter()).any(|paragraph| paragraph.classes.contains(class))
    }

    /// The pictures and labels files that taught symbols, as seen from the rules file.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        let mut head = self.paragraphs();
        head.retain(|one| one.classes.is_empty());
        let head: BTreeSet<u32> = head.iter().map(|one| self.sum_of(one)).collect();
        let teaching = self
            .entries
            .iter()
            .filter(move |(_, sums)| !sums.is_subset(&head));
        let sources = teaching.map(|(source, _)| source);
        (sources.filter(|source| {
            !source.starts_with(pictures::CONCEPT) && *source != pictures::LIST && *source != FIELDS
        }))
        .map(|source| source.trim_end_matches('/'))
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
            ^ u32::from(paragraph.calls_an_edit)
    }

    fn paragraphs(&self) -> Vec<Paragraph> {
        let (mut all, learned) = (paragraphs(&self.body), self.sums(|_| true));
        let edited =
            (all.iter()).filter(|one| one.is_part() && !learned.contains(&checksum(&one.text)));
        let edited: BTreeSet<String> = edited.flat_map(|one| one.subjects.clone()).collect();
        (all.iter_mut()).for_each(|one| one.calls_an_edit = !one.calls.is_disjoint(&edited));
        all
    }

    /// Takes out the invented predicates that nothing calls, unless they were edited.
    fn drop_idle_parts(&mut self) {
        let (all, learned) = (self.paragraphs(), self.sums(|_| true));
        let (idle, kept): (Vec<_>, Vec<_>) = all.iter().partition(|one| {
            one.is_part()
                && learned.contains(&checksum(&one.text))
                && all
                    .iter()
                    .all(|other| other.calls.is_disjoint(&one.subjects))
        });
        self.set_body(&kept.iter().map(|one| &*one.text).collect::<String>());
        self.retain_sums(|_, sum| idle.iter().all(|one| checksum(&one.text) != sum));
    }

    /// The classes that have text of the user's.
    pub fn edited(&self) -> BTreeSet<String> {
        let (learned, paragraphs) = (self.sums(|_| true), self.paragraphs());
        (paragraphs.into_iter())
            .filter(|paragraph| !learned.contains(&self.sum_of(paragraph)))
            .flat_map(|paragraph| paragraph.classes)
            .collect()
    }

    /// Takes out what was learned from some sources, and has not been edited since.
    pub fn forget(&mut self, is_meant: impl Fn(&str) -> bool) {
        self.forget_but(is_meant, |_| false);
    }

    /// The same, but the classes that are held stay as they are.
    pub fn forget_but(&mut self, is_meant: impl Fn(&str) -> bool, is_held: impl Fn(&str) -> bool) {
        let left = self.take_out(&self.sums(&is_meant), is_held);
        self.entries
            .retain(|(source, sums)| !(is_meant(source) && sums.is_empty()));
        self.retain_sums(|source, sum| !is_meant(source) || left.contains(&sum));
        self.drop_idle_parts();
    }

    /// Takes out what a step from `before` to `after` added, and has not been edited since.
    pub fn take_back(&mut self, before: &Self, after: &Self) {
        let added = &after.sums(|_| true) - &before.sums(|_| true);
        let left = self.take_out(&added, |_| false);
        self.retain_sums(|_, sum| !added.contains(&sum) || left.contains(&sum));
        self.drop_idle_parts();
    }

    /// Takes out the paragraphs and corrections with some checksums. Gives those of what is left.
    fn take_out(&mut self, sums: &BTreeSet<u32>, is_held: impl Fn(&str) -> bool) -> BTreeSet<u32> {
        let mut kept = self.paragraphs();
        let is_held = |one: &Paragraph| one.classes.iter().any(|class| is_held(class));
        let is_theirs = |one: &Paragraph| sums.contains(&self.sum_of(one)) && !is_held(one);
        // The head of the file serves every class, whichever source wrote it.
        let keeps_head = (kept.iter()).any(|one| !one.classes.is_empty() && !is_theirs(one));
        kept.retain(|one| {
            !is_theirs(one) || one.is_part() || (keeps_head && one.classes.is_empty())
        });
        let mut left: BTreeSet<u32> = kept.iter().map(|one| self.sum_of(one)).collect();
        let text = |one: &Paragraph| {
            without_corrections(&one.text, |sum| sums.contains(&sum) && !is_held(one))
        };
        let body: String = kept.iter().map(text).collect();
        left.extend(corrections(&body).into_iter().map(|at| checksum(&body[at])));
        self.set_body(&body);
        left
    }

    /// An entry that never had a checksum stays, for it says where the marks are.
    fn retain_sums(&mut self, is_kept: impl Fn(&str, u32) -> bool) {
        self.entries.retain_mut(|(source, sums)| {
            let had_none = sums.is_empty();
            sums.retain(|&sum| is_kept(source, sum));
            had_none || !sums.is_empty()
        });
    }

    /// Every source that the file names, also one that has taught nothing.
    pub fn named_sources(&self) -> impl DoubleEndedIterator<Item = &str> {
        let sources = self.entries.iter().map(|(source, _)| source.as_str());
        sources.filter(|source| !source.starts_with(EARLIER))
    }

    /// Names the labels file of these rules while it has marks, so that it is found under whatever name they go by.
    pub fn name_marks(&mut self, source: &str, has_marks: bool) {
        let source = source.replace(char::is_control, " ");
        self.entries
            .retain(|(own, sums)| *own != source || has_marks || !sums.is_empty());
        if has_marks && self.named_sources().all(|own| own != source) {
            self.entries.push((source, BTreeSet::new()));
        }
    }

    /// Has a source that was moved or renamed answer for what it taught.
    pub fn move_source(&mut self, old: &str, new: &str) {
        let sums = self.sums(|source| source == old);
        self.entries.retain(|(source, _)| source != old);
        self.add_entry(new, sums);
    }

    /// The same ledger with another path for each file and folder that it names.
    pub fn with_paths(&self, new_path: impl Fn(&str) -> String) -> Self {
        let mut moved = self.clone();
        for (source, _) in &mut moved.entries {
            let is_no_path = [EARLIER, pictures::CONCEPT, pictures::LIST];
            if !is_no_path.iter().any(|start| source.starts_with(start)) {
                *source = match source.strip_suffix('/') {
                    Some(folder) => picture_source(new_path(folder).as_ref()),
                    None => new_path(source),
                };
            }
        }
        moved
    }

    /// Whether an `other` file has every paragraph that the user wrote or changed in this one.
    pub fn edits_are_in(&self, other: &Self) -> bool {
        let (learned, theirs) = (self.sums(|_| true), paragraphs(&other.body));
        let theirs: BTreeSet<u32> = theirs.iter().map(|one| checksum(&one.text)).collect();
        (self.paragraphs().iter())
            .all(|one| learned.contains(&self.sum_of(one)) || theirs.contains(&checksum(&one.text)))
    }

    /// Keeps for good what a lost labels file taught, so that a new file of its name cannot take that back.
    pub fn set_aside(&mut self, lost: &str) {
        self.move_source(lost, &format!("{EARLIER}{lost}"));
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
        self.drop_idle_parts();
    }

    fn add_entry(&mut self, source: &str, sums: BTreeSet<u32>) {
        let source = source.replace(char::is_control, " ");
        match self.entries.iter_mut().find(|(own, _)| *own == source) {
            Some((_, listed)) => listed.extend(sums),
            None if sums.is_empty() => {}
            None => self.entries.push((source, sums)),
        }
    }
}

impl fmt::Display for Ledger {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.body)?;
        if !self.entries.is_empty() || !self.poses.is_empty() {
            writeln!(out, "\n{PREFACE}")?;
        }
        for (class, poses) in &self.poses {
            for (is_held, words) in [(poses.upright, UPRIGHT), (poses.unmirrored, UNMIRRORED)] {
                if is_held {
                    writeln!(out, "{words}{}", class.replace(char::is_control, " "))?;
                }
            }
        }
        self.entries.iter().try_for_each(|(source, sums)| {
            let sums: String = sums.iter().map(|sum| format!(" {sum:08x}")).collect();
            writeln!(out, "{ENTRY}{source}:{sums}")
        })
    }
}
