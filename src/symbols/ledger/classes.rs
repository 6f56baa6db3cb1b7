//! Renaming, merging and removing the classes of a rules file. What was learned stays the learner's.

use std::collections::BTreeSet;

use super::paragraph::{Paragraph, paragraphs};
use super::{Ledger, checksum, corrections, without_corrections};
use crate::logic::syntax::{Dialect, Reader, Span, TermRef, quote_atom};

/// A place where a clause names a class.
struct Mention {
    span: Span,
    class: String,
    /// The number of the form, where frames or traits are filed under it. The class itself is the first.
    form: Option<i64>,
}

/// What takes a class as its first argument, or after a glyph, and whether a form may stand there.
const NAMERS: [(&str, usize, bool); 9] = [
    ("sketched", 2, false),
    ("mistaken_for", 2, false),
    ("fits_sketch", 2, false),
    ("field", 4, false),
    ("symbol", 2, false),
    ("weighted", 3, false),
    ("placed", 2, true),
    ("anchor", 2, true),
    ("traits", 2, true),
];

fn mention(term: TermRef<'_>) -> Option<Mention> {
    let functor = term.functor()?;
    let &(.., has_forms) = NAMERS
        .iter()
        .find(|&&(name, arity, _)| (name, arity) == functor)?;
    let key = term.args().at(usize::from(functor.0 == "fits_sketch"));
    let (class, form) = match key.args_of("form") {
        Some([class, number]) => (class, number.as_integer()?),
        None => (key, 1),
    };
    Some(Mention {
        span: key.span()?,
        class: (class.as_atom().map(str::to_owned))
            .or(class.as_integer().map(|number| number.to_string()))?,
        form: has_forms.then_some(form),
    })
}

/// The mentions of a class, in the order of the text.
fn mentions(text: &str, class: &str) -> Vec<Mention> {
    let (mut reader, dialect) = (Reader::new("", text), Dialect::default());
    let mut all = Vec::new();
    for clause in std::iter::from_fn(|| reader.next_clause(&dialect)).flatten() {
        all.extend(clause.root().subterms().filter_map(mention));
    }
    all.retain(|one| one.class == class);
    all.sort_by_key(|one| one.span.start);
    all
}

/// `text` with the class `old` called `new`, and its forms numbered after so many `earlier` ones.
fn renamed(text: &str, old: &str, new: &str, earlier: i64) -> String {
    let (mut renamed, new) = (text.to_owned(), quote_atom(new));
    for Mention { span, form, .. } in mentions(text, old).into_iter().rev() {
        match form.map(|form| form.saturating_add(earlier)) {
            None | Some(1) => renamed.replace_range(span, &new),
            Some(form) => renamed.replace_range(span, &format!("form({new}, {form})")),
        }
    }
    renamed
}

impl Ledger {
    /// Whether a class is found by votes, which cannot be added to those of another.
    pub fn weighs(&self, class: &str) -> bool {
        let votes = format!("votes for {class}");
        paragraphs(&self.body)
            .iter()
            .any(|one| one.subjects.contains(&votes))
    }

    /// The classes that a source has clauses for.
    pub fn classes_from(&self, source: &str) -> BTreeSet<String> {
        let sums = self.sums(|own| own == source);
        let own = paragraphs(&self.body)
            .into_iter()
            .filter(|one| sums.contains(&self.sum_of(one)));
        own.flat_map(|one| one.classes).collect()
    }

    /// Calls a class otherwise. If the new name is that of another, its clauses become further forms of that.
    pub fn rename(&mut self, old: &str, new: &str) {
        let forms = mentions(&self.body, new)
            .into_iter()
            .filter_map(|one| one.form);
        let earlier = forms.max().unwrap_or(0);
        let (mut body, mut sums) = (String::new(), Vec::new());
        for before in paragraphs(&self.body) {
            let text = renamed(&before.text, old, new, earlier);
            let after = Paragraph {
                text,
                ..Paragraph::default()
            };
            sums.push((self.sum_of(&before), self.sum_of(&after)));
            body += &after.text;
        }
        for (_, listed) in &mut self.entries {
            let follow = |sum: &u32| {
                sums.iter()
                    .find(|(before, _)| before == sum)
                    .map_or(*sum, |(_, after)| *after)
            };
            *listed = listed.iter().map(follow).collect();
        }
        if let Some(poses) = self.poses.remove(old).filter(|_| earlier == 0) {
            self.poses.insert(new.to_owned(), poses);
        }
        self.set_body(&body);
    }

    /// Takes out a class. Of a paragraph that has others too, only its own clauses go.
    pub fn remove(&mut self, class: &str) {
        let without = |one: Paragraph| match one.classes.len() {
            _ if !one.classes.contains(class) => one.text,
            1 if one.subjects.iter().all(|subject| {
                subject.contains(&*quote_atom(class)) || subject.ends_with(class)
            }) =>
            {
                String::new()
            }
            _ => without_clauses_of(&one.text, class),
        };
        self.set_body(
            &paragraphs(&self.body)
                .into_iter()
                .map(without)
                .collect::<String>(),
        );
        self.poses.remove(class);
        let mut left: BTreeSet<u32> = (paragraphs(&self.body).iter())
            .map(|one| self.sum_of(one))
            .collect();
        left.extend(
            corrections(&self.body)
                .into_iter()
                .map(|at| checksum(&self.body[at])),
        );
        self.retain_sums(|_, sum| left.contains(&sum));
    }

    /// The class that was learned as `old`, if the user has changed nothing of one of its paragraphs but the name.
    pub fn renamed_by_hand(&self, old: &str) -> Option<String> {
        let listed = self.sums(|_| true);
        let was_old = |one: &Paragraph| {
            let new = one.classes.first().filter(|_| one.classes.len() == 1)?;
            let text = without_corrections(&one.text, |_| true);
            // An editor's search may have replaced the name in the comments too, and kept its quotes.
            let spellings = [
                renamed(&text, new, old, 0),
                renamed(&text, new, old, 0).replace(new, old),
                text.replace(new, old),
            ];
            let is_learned = |text: &String| listed.contains(&checksum(text));
            (!is_learned(&text) && spellings.iter().any(is_learned)).then(|| new.clone())
        };
        paragraphs(&self.body).iter().find_map(was_old)
    }
}

fn without_clauses_of(text: &str, class: &str) -> String {
    let (mut reader, dialect) = (Reader::new("", text), Dialect::default());
    let clauses: Vec<_> = std::iter::from_fn(|| reader.next_clause(&dialect))
        .flatten()
        .collect();
    let mut rest = text.to_owned();
    for clause in clauses.iter().rev().map(|clause| clause.root()) {
        if mention(clause.head_and_body().0).is_some_and(|head| head.class == class)
            && let Some(span) = clause.span()
            && let Some(stop) = text[span.end..].find('.')
        {
            rest.replace_range(span.start..=span.end + stop, "");
        }
    }
    rest
}
