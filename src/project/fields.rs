//! Keeping the learned clauses of `field/4` in a rules file, beside the user's own.

use std::path::Path;

use super::{Editor, Error, Project};
use crate::logic::syntax::{WriteOptions, write_term};
use crate::model::Field;
use crate::symbols::Rules;
use crate::symbols::ledger::{FIELDS, Ledger};
use crate::symbols::tags::learning::Learned;

/// Takes out the learned clauses, but for those of the classes that are held. Gives those that are left.
fn forget(
    ledger: &mut Ledger,
    rules: &Path,
    is_held: impl Fn(&str) -> bool,
) -> Result<Vec<Field>, Error> {
    ledger.forget_but(|source| source == FIELDS, is_held);
    Ok(Rules::parse(&rules.to_string_lossy(), ledger.body())?.fields)
}

impl Project {
    /// Counts from now on with only the user's clauses, so that what was learned before does not teach itself.
    pub fn forget_learned_fields(&mut self, rules: &Path) -> Result<(), Error> {
        self.rules.fields = forget(&mut self.ledger.clone(), rules, |_| false)?;
        Ok(())
    }
}

impl Editor {
    /// Writes clauses in place of those that were learned for their classes before. Gives those that the user's leave room for.
    pub fn save_fields(&mut self, mut learned: Vec<Learned>) -> Result<Vec<Learned>, Error> {
        self.change(false, |editor, draft| {
            let is_held = |class: &str| learned.iter().all(|one| one.field.class != class);
            let own = forget(&mut draft.ledger, &editor.rules, is_held)?;
            learned.retain(|Learned { field, .. }| {
                (own.iter()).all(|other| (&other.class, &other.name) != (&field.class, &field.name))
            });
            let mut body = draft.ledger.body().to_owned();
            for class in learned.chunk_by(|one, next| one.field.class == next.field.class) {
                body += "\n% field(Class, Name, Looks, Places). With no looks, the class has no such field.\n";
                for one in class {
                    body += &write_term(one.field.term().root(), &WriteOptions::listing());
                    body += ".\n";
                }
            }
            draft.ledger.record(FIELDS, &body);
            Ok(())
        })?;
        Ok(learned)
    }
}
