//! The facts that a parse starts from.

use std::collections::BTreeMap;

use super::grammar::INFERENCES;
use super::{Parser, Value};
use crate::engine::Source;
use crate::induce::value::Tuple;
use crate::syntax::{Leaf, Reader, SourceError, Term, TermRef};

impl Parser<'_> {
    /// Adds a terminal, and tells whether it is a ground fact of a declared constraint.
    pub fn add(&mut self, fact: TermRef<'_>) -> bool {
        let relation = self.grammar.declarations.relation_of(fact);
        let found =
            relation.and_then(|relation| Some((relation, self.values.intern_all(fact.args())?)));
        found
            .map(|(relation, args)| self.store.add(relation, &args))
            .is_some()
    }

    /// Adds a terminal of the relation that [`Grammar::find`] gave.
    pub fn add_values(&mut self, relation: usize, args: &[Value]) {
        self.store.add(relation, args);
    }

    /// Adds a terminal for each answer to the goal of each `terminal(Fact, Goal)` directive.
    pub fn add_sought(&mut self) -> Result<(), SourceError> {
        let grammar = self.grammar.clone();
        for written in &grammar.declarations.sought {
            let directive = written.term.root().args().at(0);
            let fault = |cause: String| {
                grammar.error(written.source, directive.span().unwrap_or_default(), cause)
            };
            let goal = Term::build(|builder| {
                let [fact, goal] = [0, 1].map(|at| builder.copy(directive.args().at(at)));
                let all = builder.variable("$Facts");
                builder.compound("findall", &[fact, goal, all])
            });
            let answer = self
                .machine
                .solve_loaded(goal.root())
                .within(INFERENCES)
                .next();
            let answer = answer.transpose().map_err(|stop| fault(stop.to_string()))?;
            for fact in answer
                .iter()
                .filter_map(|answer| answer.get("$Facts"))
                .flat_map(TermRef::list_items)
            {
                if !self.add(fact) {
                    return Err(fault(format!("{fact} is not ground")));
                }
            }
        }
        Ok(())
    }

    /// Adds the facts of a file, and passes over its directives. Counts those of each undeclared predicate.
    pub fn add_file(&mut self, source: &Source) -> Result<BTreeMap<String, usize>, SourceError> {
        let mut reader = Reader::new(&source.name, &source.text);
        let (mut leaves, mut undeclared) = (Vec::new(), BTreeMap::new());
        let mut leave_out = |name: &str, arity: usize| {
            *undeclared.entry(format!("{name}/{arity}")).or_default() += 1
        };
        loop {
            while let Some(name) = reader.next_flat_fact(&mut leaves) {
                let value = |leaf: &Leaf| match leaf {
                    Leaf::Atom(name) => self.values.atom(name),
                    Leaf::Integer(number) => self.values.integer(*number),
                    Leaf::Float(number) => self.values.float(*number),
                };
                let args: Tuple = leaves.iter().map(value).collect();
                match self.grammar.find(&name, args.len()) {
                    Some(relation) => self.store.add(relation, &args),
                    None => leave_out(&name, args.len()),
                }
            }
            let Some(clause) = reader
                .next_clause(&self.grammar.program.dialect)
                .transpose()?
            else {
                return Ok(undeclared);
            };
            match clause.root().functor() {
                _ if self.add(clause.root()) => {}
                Some((":-", 1)) => {}
                Some((name, arity)) if name != ":-" && clause.root().is_ground() => {
                    leave_out(name, arity)
                }
                _ => return Err(source.error(clause.root(), "this is not a ground fact")),
            }
        }
    }
}
