//! The symbols that the loaded rules find on the open drawings, as predicates for the shell and for `query`.

pub mod properties;
mod set;
mod spatial;

pub use set::{Drawing, Spotted};

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;

use crate::cli::Error;
use crate::facts::{self, Question};
use crate::logic::engine::{ForeignError, Machine, Program, Source};
use crate::logic::syntax::{Term, TermRef, quote_atom, slips};
use crate::symbols::Rules;
use crate::symbols::labels::class_key;
use properties::{PROPERTIES, Rows};
use set::Position;

/// What says which symbols there are, and what is written at them.
const RULES: [(&str, usize); 3] = [("symbol", 2), ("weighted", 3), ("field", 4)];

/// Spots when first asked, and again after the rules have been loaded anew.
pub struct Finder<'a> {
    pub drawing: &'a Drawing,
    loaded: RefCell<Loaded>,
    spotted: RefCell<Option<Rc<Spotted>>>,
}

/// The program as it was when the clauses of its rules last changed.
#[derive(Default)]
struct Loaded {
    program: Program,
    /// Where each of those came from.
    origins: Vec<Arc<Source>>,
    /// The names of the sources that define symbols.
    sources: IndexSet<String>,
    classes: IndexSet<String>,
}

impl<'a> Finder<'a> {
    /// Lets a machine answer every predicate about a drawing.
    pub fn install(drawing: &'a Drawing, machine: &mut Machine<'a>) -> Rc<Self> {
        let finder = Rc::new(Self {
            drawing,
            loaded: RefCell::default(),
            spotted: RefCell::default(),
        });
        let notation = drawing.sheet.notation();
        notation.define_on(machine);
        Rules::define_placed(machine, &drawing.sheet);
        for property in &PROPERTIES {
            let (finder, (name, arity)) = (finder.clone(), property.functor());
            machine.define_foreign(name, arity, move |goal| finder.solve(goal, property.rows));
        }
        for spatial @ (predicate, things) in spatial::predicates() {
            let (finder, modes) = (finder.clone(), predicate.modes());
            machine.define_foreign(
                predicate.name(),
                predicate.parameters().count(),
                move |goal| {
                    let answers: Box<dyn Iterator<Item = Term>> = if finder
                        .is_about_symbols(goal, things)
                    {
                        Box::new(
                            spatial::solve(&*finder.spotted().map_err(foreign)?, spatial, goal)?
                                .into_iter(),
                        )
                    } else {
                        Box::new(notation.solve(&modes, goal)?)
                    };
                    Ok(answers)
                },
            );
        }
        finder
    }

    /// Whether one of the first arguments of a `goal` may name a symbol, or one is a point and another open.
    fn is_about_symbols(&self, goal: TermRef<'_>, things: usize) -> bool {
        let args = || goal.args().take(things);
        let is_symbol = |term: TermRef<'_>| {
            term.as_atom().is_some_and(|name| {
                let class = name.rsplit_once('_').map_or(name, |(class, _)| class);
                self.loaded.borrow().classes.contains(class)
                    || self.drawing.sheet.notation().value(term).is_none()
            })
        };
        let is_open = args().any(|arg| arg.as_variable().is_some());
        self.has_rules()
            && (args().any(is_symbol) || (is_open && args().any(|arg| arg.args().len() > 0)))
    }

    /// A plan for a goal that asks only about ink.
    pub fn plan(&self, goal: TermRef<'_>, program: &Program) -> Option<Question> {
        let is_about_symbols = |call: TermRef<'_>| {
            spatial::predicates().any(|(predicate, things)| {
                call.functor() == Some((predicate.name(), predicate.parameters().count()))
                    && self.is_about_symbols(call, things)
            })
        };
        Question::plan(goal, program)
            .filter(|_| !goal.conjuncts().into_iter().any(is_about_symbols))
    }

    /// Notices whether the rules have changed, and gives each class a predicate if its name is free.
    pub fn follow_rules(self: &Rc<Self>, machine: &mut Machine<'a>) {
        let [defined, weighted, fields] =
            RULES.map(|(name, arity)| machine.program().clauses(name, arity));
        let defining = || defined.iter().chain(&weighted);
        let origins: Vec<_> = (defining().chain(&fields))
            .flat_map(|one| one.source.clone())
            .collect();
        if (origins.iter().map(Arc::as_ptr)).eq(self
            .loaded
            .borrow()
            .origins
            .iter()
            .map(Arc::as_ptr))
        {
            return;
        }
        let heads = defining().map(|clause| clause.term.root().head_and_body().0);
        let classes = heads.filter_map(|head| Some(head.args().next()?.as_atom()?.to_owned()));
        self.loaded.replace(Loaded {
            program: machine.program().clone(),
            origins,
            sources: defining()
                .filter_map(|one| Some(one.source.as_ref()?.name.clone()))
                .collect(),
            classes: classes.collect(),
        });
        self.spotted.take();
        for class in &self.loaded.borrow().classes {
            if !machine.program().defines(class, 1) && facts::predicate(class, 1).is_none() {
                let (finder, key) = (self.clone(), class_key(class));
                machine.define_foreign(class, 1, move |goal| {
                    finder.solve(goal, |set, at| {
                        let is_one = class_key(&set.at(at).find.label) == key;
                        Ok(vec![Vec::new(); usize::from(is_one)])
                    })
                });
            }
        }
    }

    pub fn spotted(&self) -> Result<Rc<Spotted>, Error> {
        if let Some(spotted) = self.spotted_so_far() {
            return Ok(spotted);
        }
        if !self.has_rules() {
            return Err("no rules are loaded: use `load RULES.pl` or `learn LEGEND -o RULES.pl`, or give `query` them with -l".into());
        }
        let loaded = self.loaded.borrow();
        let sources = Vec::from_iter(loaded.sources.iter().map(String::as_str));
        let spotted = Rc::new(Spotted::new(self.drawing, &loaded.program, &sources)?);
        Ok(self.spotted.borrow_mut().insert(spotted).clone())
    }

    pub fn has_rules(&self) -> bool {
        !self.loaded.borrow().sources.is_empty()
    }

    pub fn spotted_so_far(&self) -> Option<Rc<Spotted>> {
        self.spotted.borrow().clone()
    }

    fn solve(
        &self,
        goal: TermRef<'_>,
        rows: impl Fn(&Spotted, Position) -> Rows,
    ) -> Result<Vec<Term>, ForeignError> {
        let set = self.spotted().map_err(foreign)?;
        if let Some(class) = goal.args_of("found").and_then(|[_, class]| class.as_atom()) {
            set.check_class(class).map_err(foreign)?;
        }
        let (predicate, first) = (goal.functor().unwrap_or_default().0, goal.args().at(0));
        let asked: Vec<(&str, Position)> = match first.as_atom() {
            Some(name) => Vec::from_iter(set.position(name).map(|at| (name, at))),
            None => set.names.iter().map(|(name, &at)| (&**name, at)).collect(),
        };
        // Leaving out what cannot match lets the last answer be known as the last.
        let may_match = |row: &Vec<Term>| {
            (row.iter().zip(goal.args().skip(1)))
                .all(|(own, given)| !given.is_ground() || own.root() == given)
        };
        let mut solutions = Vec::new();
        for (name, at) in asked {
            let solution =
                |row| Term::compound(predicate, [Term::atom(name)].into_iter().chain(row));
            let rows = rows(&set, at).map_err(foreign)?;
            solutions.extend(rows.into_iter().filter(may_match).map(solution));
        }
        Ok(solutions)
    }
}

impl Spotted {
    /// Refuses a class that the rules do not have, and names the one that was probably meant.
    pub fn check_class(&self, class: &str) -> Result<(), Error> {
        if self.classes().any(|own| own == class) {
            return Ok(());
        }
        let key = class_key(class);
        let close = (self.classes()).filter_map(|own| Some((slips(&key, &class_key(own))?, own)));
        let advice = match close.min() {
            Some((_, meant)) => format!("did you mean {}?", quote_atom(meant)),
            None => format!("they have {}", Vec::from_iter(self.classes()).join(", ")),
        };
        Err(format!("the rules have no class {class}; {advice}").into())
    }
}

fn foreign(cause: Error) -> ForeignError {
    ForeignError::other(&cause.to_string())
}
