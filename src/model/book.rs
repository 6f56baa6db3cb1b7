//! Reading a consulted program as a rule book.

use indexmap::IndexMap;

use super::migration::{hinted_keys, is_format_1, is_learned, migrated_setting};
use super::{Definition, FORMAT, Field, PLACED, Settings, Traits, Weighted, Written};
use crate::logic::engine::{Program, SourceClause};
use crate::logic::syntax::{SourceError, TermRef};

/// No sum of weights this large overflows.
pub const HEAVIEST_VOTE: f64 = 1e9;
const NO_FACT: &str = "this must be a fact, not a rule";

/// What a rules file says of its classes, in the present format whichever it was written in.
#[derive(Default)]
pub struct Book {
    pub settings: Settings,
    pub classes: IndexMap<String, Traits>,
    pub definitions: Vec<Definition>,
    pub weighted: Vec<Weighted>,
    pub fields: Vec<Field>,
}

/// An error if the program states a format that this version does not read.
pub fn check_format(program: &Program) -> Result<(), SourceError> {
    for SourceClause { term, source } in program.clauses("glyphlog_format", 1) {
        let version = term.root().head_and_body().0.args().at(0);
        let is_known = version
            .as_integer()
            .is_some_and(|version| (1..=FORMAT).contains(&version));
        if let Some(source) = source.filter(|_| !is_known) {
            let cause = format!(
                "these rules have format {version}, but this glyphlog reads formats up to {FORMAT}: upgrade it"
            );
            return Err(source.error(version, cause));
        }
    }
    Ok(())
}

impl Book {
    /// Reads a `program`, with those clauses of `symbol/2` whose positions are kept.
    pub fn read(program: &Program, is_kept: impl Fn(usize) -> bool) -> Result<Self, SourceError> {
        let mut book = Self::default();
        let clauses = Written::all(program, "symbol", 2).into_iter().enumerate();
        for (_, clause) in clauses.filter(|&(position, _)| is_kept(position)) {
            book.add_definition(clause)?;
        }
        for clause in Written::all(program, "weighted", 3) {
            book.add_weighted(clause)?;
        }
        book.read_fields(program)?;
        book.read_settings(program)?;
        book.read_traits(program)?;
        book.find_placings(program);
        Ok(book)
    }

    fn add_definition(&mut self, clause: Written) -> Result<(), SourceError> {
        let head = clause.head().args();
        let frame = (head.at(1).as_variable())
            .ok_or_else(|| clause.error(head.at(1), "the frame must be a variable"))?
            .index;
        let class = self.class(&clause, head.at(0))?;
        self.definitions.push(Definition {
            class,
            clause,
            frame,
            placing: None,
            traits: Traits::default(),
        });
        Ok(())
    }

    fn add_weighted(&mut self, clause: Written) -> Result<(), SourceError> {
        let head = clause.head().args();
        let class = self.class(&clause, head.at(0))?;
        let weight = (head.at(1).as_number())
            .filter(|number| number.abs() < HEAVIEST_VOTE)
            .ok_or_else(|| {
                clause.error(head.at(1), "a weight must be a number, under a billion")
            })?;
        self.weighted.push(Weighted {
            class,
            weight,
            clause,
        });
        Ok(())
    }

    /// Of two facts for one field, the later holds.
    fn read_fields(&mut self, program: &Program) -> Result<(), SourceError> {
        for fact in Written::all(program, "field", 4) {
            let field = Field::read(&fact)?;
            (self.fields)
                .retain(|other| (&other.class, &other.name) != (&field.class, &field.name));
            self.fields.push(field);
        }
        Ok(())
    }

    fn read_settings(&mut self, program: &Program) -> Result<(), SourceError> {
        // Votes were chances in format 1 too, and the same settings serve them.
        let is_migrated = is_format_1(program) && self.weighted.is_empty();
        for fact in Written::all(program, "setting", 2) {
            let whole = fact.term.root();
            let [name, value] = whole
                .args_of("setting")
                .ok_or_else(|| fact.error(whole, NO_FACT))?;
            let migrated = |value| {
                if is_migrated {
                    migrated_setting(name, value)
                } else {
                    value
                }
            };
            self.settings
                .set(name, value.as_number().map(migrated))
                .map_err(|cause| fact.error(whole, cause))?;
        }
        Ok(())
    }

    fn read_traits(&mut self, program: &Program) -> Result<(), SourceError> {
        let mut forms = IndexMap::<String, Traits>::new();
        for fact in Written::all(program, "traits", 2) {
            let whole = fact.term.root();
            let [owner, list] = whole
                .args_of("traits")
                .ok_or_else(|| fact.error(whole, NO_FACT))?;
            let traits = if owner.functor() == Some(("form", 2)) {
                forms.entry(owner.to_string()).or_default()
            } else {
                let class = self.class(&fact, owner)?;
                &mut self.classes[class]
            };
            for item in list
                .as_list()
                .ok_or_else(|| fact.error(list, "the traits must be a list"))?
            {
                traits.set(item).map_err(|cause| fact.error(item, cause))?;
            }
        }
        for rule in &mut self.definitions {
            let own = rule.key().and_then(|key| forms.get(&key.to_string()));
            rule.traits = *own.unwrap_or(&self.classes[rule.class]);
        }
        Ok(())
    }

    fn find_placings(&mut self, program: &Program) {
        let (hinted, is_built_in) = (hinted_keys(program), !program.defines(PLACED, 2));
        for rule in &mut self.definitions {
            let is_hinted = is_learned(rule, &hinted);
            rule.placing = rule.clause.body().into_iter().position(|goal| {
                (is_built_in && rule.takes_frame_from(goal, PLACED))
                    || (is_hinted && rule.takes_frame_from(goal, "anchor"))
            });
        }
    }

    /// The position of the class that a `term` names, which is added if it is new.
    fn class(&mut self, clause: &Written, term: TermRef<'_>) -> Result<usize, SourceError> {
        let name = term
            .as_atom()
            .map(str::to_owned)
            .or(term.as_integer().map(|number| number.to_string()));
        let name = name.ok_or_else(|| {
            clause.error(
                term,
                "a class must be an atom: write it in lower case, or in single quotes",
            )
        })?;
        let entry = self.classes.entry(name);
        let index = entry.index();
        entry.or_default();
        Ok(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_clause_is_read_with_its_class_its_traits_and_what_places_it() {
        let mut program = Program::default();
        let text = "symbol(lamp, F) :- upright(F), placed(form(lamp, 2), F).
            symbol(bell, F) :- own(F).
            weighted(bell, -2.5, _).
            traits(lamp, [pen(2)]). traits(form(lamp, 2), [pen(3)]). traits(bell, [pen(4)]).";
        program.consult_text("book.pl", text).unwrap();
        let book = Book::read(&program, |_| true).unwrap();
        let read = |one: &Definition| (one.class, one.placing, one.traits.pen);

        assert_eq!(
            Vec::from_iter(book.definitions.iter().map(read)),
            [(0, Some(1), Some(3.0)), (1, None, Some(4.0))]
        );
        assert_eq!((book.weighted[0].class, book.weighted[0].weight), (1, -2.5));
    }
}
