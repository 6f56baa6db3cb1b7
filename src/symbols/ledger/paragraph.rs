//! A rules file as paragraphs, and what each is about.

use std::collections::BTreeSet;

use crate::logic::syntax::{Dialect, Reader, TermRef};

/// Text between blank lines.
#[derive(Clone, Default)]
pub struct Paragraph {
    pub text: String,
    /// The classes that it has clauses for.
    pub classes: BTreeSet<String>,
    /// What else it defines or declares: anchors, votes, settings and predicates.
    pub subjects: BTreeSet<String>,
    /// The predicates that its clauses call, named as subjects are.
    pub calls: BTreeSet<String>,
    /// It calls a shared part that the user has edited, which makes it the user's too.
    pub calls_an_edit: bool,
    pub clauses: usize,
    pub literals: usize,
}

pub fn paragraphs(text: &str) -> Vec<Paragraph> {
    let (mut paragraphs, mut ends) = (Vec::<Paragraph>::new(), Vec::new());
    let mut follows_blank = true;
    for line in text.split_inclusive('\n') {
        let is_blank = line.trim().is_empty();
        if paragraphs.is_empty() || (follows_blank && !is_blank) {
            ends.push(ends.last().copied().unwrap_or(0));
            paragraphs.push(Paragraph::default());
        }
        let last = paragraphs.len() - 1;
        paragraphs[last].text += line;
        ends[last] += line.len();
        follows_blank = is_blank;
    }
    let (mut reader, dialect) = (Reader::new("", text), Dialect::default());
    for clause in std::iter::from_fn(|| reader.next_clause(&dialect)).flatten() {
        let start = clause.root().span().unwrap_or_default().start;
        paragraphs[ends.partition_point(|&end| end <= start)].note(clause.root());
    }
    paragraphs
}

impl Paragraph {
    fn note(&mut self, clause: TermRef<'_>) {
        let (head, body) = clause.head_and_body();
        let called = body
            .iter()
            .flat_map(|goal| goal.subterms())
            .filter_map(TermRef::functor);
        (self.calls).extend(called.map(|own| format!("{own:?}")));
        let name = |class: TermRef<'_>| class.as_atom().map_or(class.to_string(), str::to_owned);
        match head.functor() {
            Some(("symbol", 2)) => self.note_clause(name(head.args().at(0)), body.len()),
            Some(("weighted", 3)) => {
                let class = name(head.args().at(0));
                self.subjects.insert(format!("votes for {class}"));
                self.note_clause(class, body.len());
            }
            Some(("concept", 2)) => {
                let concept = format!("concept {}", name(head.args().at(0)));
                self.subjects.insert(concept.clone());
                self.note_clause(concept, body.len());
            }
            Some((predicate @ ("anchor" | "traits"), 2)) => {
                let key = head.args().at(0);
                let class = key.args_of("form").map_or(key, |[class, _]| class);
                self.classes.insert(name(class));
                // Traits add up, so those of one paragraph stand in place of no other.
                (self.subjects)
                    .extend((predicate == "anchor").then(|| format!("anchors of {key}")));
            }
            Some(("field", 4) | ("sketched" | "mistaken_for", 2)) => {
                self.classes.insert(name(head.args().at(0)));
            }
            Some(("setting", 2) | (":-", 1)) => {
                self.subjects.insert(format!("of {}", head.args().at(0)));
            }
            other => self.subjects.extend(other.map(|own| format!("{own:?}"))),
        }
    }

    fn note_clause(&mut self, class: String, literals: usize) {
        self.classes.insert(class);
        self.clauses += 1;
        self.literals += literals;
    }

    /// Whether it defines what several classes share.
    pub fn is_part(&self) -> bool {
        self.classes.is_empty() && self.text.contains(super::SHARED_PART)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.subjects.is_disjoint(&other.subjects)
    }
}
