//! Renaming, merging and removing a class, in the rules and the marks at once.

use super::Error;
use super::draft::Draft;
use crate::symbols::Rules;
use crate::symbols::labels::{Label, class_key};

impl Draft {
    /// The spellings that the rules and the marks have for a class.
    fn spellings(&self, class: &str) -> Result<Vec<String>, Error> {
        let rules = Rules::parse(&self.stored.rules.to_string_lossy(), self.ledger.body())?;
        let marked = self
            .labels()
            .iter()
            .filter(|label| label.kind.is_about_a_find());
        let mut all = Vec::from_iter(
            rules
                .classes
                .keys()
                .chain(marked.map(|label| &label.class))
                .cloned(),
        );
        all.retain(|name| !name.is_empty());
        all.sort();
        all.dedup();
        let own = Vec::from_iter(
            all.iter()
                .filter(|name| class_key(name) == class_key(class))
                .cloned(),
        );
        if own.is_empty() {
            return Err(Error::NoClass {
                rules: self.stored.rules.clone(),
                class: class.to_owned(),
                known: all.join(", "),
            });
        }
        if own
            .iter()
            .any(|name| rules.classes.contains_key(name) && !self.ledger.has_class(name))
        {
            return Err(self.refusal(
                class,
                "is defined in a file that these rules consult, so change it there",
            ));
        }
        Ok(own)
    }

    fn refusal(&self, class: &str, cause: &'static str) -> Error {
        Error::Class {
            rules: self.stored.rules.clone(),
            class: class.to_owned(),
            cause,
        }
    }

    pub fn rename_class(&mut self, old: &str, new: &str) -> Result<(), Error> {
        if new.is_empty() || new.contains(char::is_control) {
            return Err(self.refusal(old, "needs a new name that is one line of text"));
        }
        let spellings = self.spellings(old)?;
        let taken = match self.spellings(new) {
            Ok(taken) if class_key(old) != class_key(new) => taken.into_iter().next(),
            Ok(_) | Err(Error::NoClass { .. }) => None,
            Err(other) => return Err(other),
        };
        let new = taken.as_deref().unwrap_or(new);
        for old in spellings.iter().filter(|old| *old != new) {
            let is_merged = self.ledger.has_class(old) && self.ledger.has_class(new);
            if is_merged && (self.ledger.weighs(old) || self.ledger.weighs(new)) {
                return Err(self.refusal(old, "cannot be merged, for weighted clauses do not add up: put the pictures of both in one folder, and learn again"));
            }
            self.ledger.rename(old, new);
        }
        let is_own =
            |label: &Label| label.kind.is_about_a_find() && spellings.contains(&label.class);
        let labels = self.stored.project.marks.labels().iter().enumerate();
        for (at, old) in labels.rev().filter(|(_, label)| is_own(label)) {
            let class = new.to_owned();
            (self.report.step.added).push(Label {
                class,
                ..old.clone()
            });
            self.report.step.removed.push((at, old.clone()));
        }
        if self.labels().iter().any(is_own) {
            self.edit_marks(|labels| {
                (labels.iter_mut().filter(|label| is_own(label)))
                    .for_each(|label| new.clone_into(&mut label.class));
            });
        }
        Ok(())
    }

    pub fn remove_class(&mut self, class: &str) -> Result<(), Error> {
        let spellings = self.spellings(class)?;
        spellings.iter().for_each(|name| self.ledger.remove(name));
        let is_own =
            |label: &Label| label.kind.is_about_a_find() && spellings.contains(&label.class);
        let own: Vec<usize> = (0..self.labels().len())
            .filter(|&at| is_own(&self.labels()[at]))
            .collect();
        if !own.is_empty() {
            self.remove(own);
        }
        Ok(())
    }
}
