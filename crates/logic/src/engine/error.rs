//! Why a proof ends early: inside the machine, and as its callers see it.

use super::message::describe;
use super::store::{Atom, Cell, Heap};
use crate::syntax::{Term, TermRef};

/// Why a query ended without saying yes or no.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// The budget was spent. This is no failure: the goal may still be true.
    #[error("the query ran out of inferences")]
    OutOfInferences,
    #[error("interrupted")]
    Interrupted,
    /// The program called `halt` with this status.
    #[error("the program halted with status {0}")]
    Halted(i32),
    /// Nothing caught this ball. It displays in English.
    #[error("{}", describe(.0.root()))]
    Uncaught(Box<Term>),
}

/// An ISO error that a foreign predicate raises. It holds the first argument of `error/2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForeignError(pub Box<Term>);

impl ForeignError {
    /// An argument is unbound where a value is needed.
    pub fn instantiation() -> Self {
        Self(Box::new(Term::atom("instantiation_error")))
    }

    /// `culprit` is not of the `expected` type. An unbound culprit gives an instantiation error.
    pub fn wrong_type(expected: &str, culprit: TermRef<'_>) -> Self {
        match culprit.as_variable() {
            Some(_) => Self::instantiation(),
            None => Self::about("type_error", expected, culprit),
        }
    }

    /// Any other trouble, in words.
    pub fn other(cause: &str) -> Self {
        Self(Box::new(Term::compound(
            "system_error",
            [Term::string(cause)],
        )))
    }

    fn about(class: &str, expected: &str, culprit: TermRef<'_>) -> Self {
        Self(Box::new(Term::compound(
            class,
            [Term::atom(expected), culprit.to_term()],
        )))
    }
}

pub type Raising<T> = Result<T, Raise>;

/// An exception on its way to `catch/3`. Boxed, so that results fit in registers.
#[derive(Debug)]
pub struct Raise(Box<(Cause, Option<(&'static str, usize)>)>);

#[derive(Debug)]
enum Cause {
    Iso {
        class: &'static str,
        words: Vec<&'static str>,
        culprit: Option<Cell>,
    },
    Formal(Box<Term>),
    Ball(Cell),
    Stop(Stop),
}

impl Raise {
    #[cold]
    fn new(cause: Cause) -> Self {
        Self(Box::new((cause, None)))
    }

    #[cold]
    fn iso(class: &'static str, words: &[&'static str], culprit: Option<Cell>) -> Self {
        Self::new(Cause::Iso {
            class,
            words: words.to_vec(),
            culprit,
        })
    }

    pub fn ball(ball: Cell) -> Self {
        Self::new(Cause::Ball(ball))
    }

    pub fn instantiation() -> Self {
        Self::iso("instantiation_error", &[], None)
    }

    pub fn uninstantiation(culprit: Cell) -> Self {
        Self::iso("uninstantiation_error", &[], Some(culprit))
    }

    /// A type error, or an instantiation error if the resolved `culprit` is unbound.
    pub fn expected(kind: &'static str, culprit: Cell) -> Self {
        if culprit.is_variable() {
            return Self::instantiation();
        }
        Self::iso("type_error", &[kind], Some(culprit))
    }

    /// A domain error, or an instantiation error if the resolved `culprit` is unbound.
    pub fn domain(domain: &'static str, culprit: Cell) -> Self {
        if culprit.is_variable() {
            return Self::instantiation();
        }
        Self::iso("domain_error", &[domain], Some(culprit))
    }

    pub fn existence(kind: &'static str, culprit: Cell) -> Self {
        Self::iso("existence_error", &[kind], Some(culprit))
    }

    pub fn permission(action: &'static str, kind: &'static str, culprit: Cell) -> Self {
        Self::iso("permission_error", &[action, kind], Some(culprit))
    }

    pub fn representation(limit: &'static str) -> Self {
        Self::iso("representation_error", &[limit], None)
    }

    pub fn evaluation(trouble: &'static str) -> Self {
        Self::iso("evaluation_error", &[trouble], None)
    }

    pub fn resource(resource: &'static str) -> Self {
        Self::iso("resource_error", &[resource], None)
    }

    pub fn out_of_memory() -> Self {
        Self::resource("memory")
    }

    /// The error `class(Text)`.
    pub fn worded(class: &str, text: &str) -> Self {
        Self::new(Cause::Formal(Box::new(Term::compound(
            class,
            [Term::atom(text)],
        ))))
    }

    /// Names the predicate in which the error arose.
    #[cold]
    pub fn within(mut self, name: &'static str, arity: usize) -> Self {
        if !name.starts_with('$') {
            self.0.1.get_or_insert((name, arity));
        }
        self
    }

    /// How a caller outside the machine sees this exception.
    pub fn into_stop(self, heap: &mut Heap) -> Stop {
        self.into_ball(heap).map_or_else(
            |stop| stop,
            |ball| Stop::Uncaught(Box::new(heap.export(ball))),
        )
    }

    /// The ball to throw, or the reason to stop that no program may catch.
    pub fn into_ball(self, heap: &mut Heap) -> Result<Cell, Stop> {
        let (cause, predicate) = *self.0;
        let formal = match cause {
            Cause::Ball(ball) => return Ok(ball),
            Cause::Stop(Stop::Uncaught(ball)) => return Ok(heap.import(ball.root())),
            Cause::Stop(stop) => return Err(stop),
            Cause::Formal(formal) => heap.import(formal.root()),
            Cause::Iso {
                class,
                words,
                culprit,
            } => {
                let args: Vec<_> = words.into_iter().map(Cell::named).chain(culprit).collect();
                heap.structure(Atom::new(class), &args)
            }
        };
        let mut context = heap.variable();
        if let Some((name, arity)) = predicate {
            let indicator = heap.structure(Atom::SLASH, &[Cell::named(name), Cell::count(arity)]);
            context = heap.structure(Atom::new("context"), &[indicator, context]);
        }
        Ok(heap.structure(Atom::new("error"), &[formal, context]))
    }
}

impl From<Stop> for Raise {
    fn from(stop: Stop) -> Self {
        Self::new(Cause::Stop(stop))
    }
}

impl From<ForeignError> for Raise {
    fn from(error: ForeignError) -> Self {
        Self::new(Cause::Formal(error.0))
    }
}

impl From<std::io::Error> for Raise {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            // Nobody is left to read the output, so the program ends as a filter would.
            std::io::ErrorKind::BrokenPipe => Stop::Halted(0).into(),
            std::io::ErrorKind::Interrupted => Stop::Interrupted.into(),
            _ => Self::worded("io_error", &error.to_string()),
        }
    }
}
