//! Learning a clause at a time, each under the bottom clause of one positive, as Aleph does.
//!
//! ```
//! use glyphlog_logic::engine::Program;
//! use glyphlog_logic::induce::top_down::{Mode, Task};
//! use glyphlog_logic::syntax::parse_term;
//!
//! let mut background = Program::new();
//! background.consult_text("parts.pl", "has(a, ring). has(b, ring). has(c, bar).")?;
//! let mode = |text| Mode::new(usize::MAX, parse_term(text).unwrap().root());
//! let task = Task {
//!     background,
//!     heads: vec![mode("meter(+symbol)")?],
//!     modes: vec![mode("has(+symbol, #(part))")?],
//!     positives: vec![parse_term("meter(a)")?, parse_term("meter(b)")?],
//!     negatives: vec![parse_term("meter(c)")?],
//!     ..Task::default()
//! };
//!
//! let learned = task.learn(&Default::default());
//! assert_eq!(learned.rules[0].clause, parse_term("meter(S) :- has(S, ring)")?);
//! assert_eq!(learned.rules[0].positives.count_ones(..), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agenda;
mod bottom;
mod context;
mod covering;
mod declarations;
mod hooks;
mod load;
mod mode;
mod sample;
mod search;
mod settings;
mod target;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use load::{consult_task, understand_aleph};
pub use mode::Mode;
pub use settings::{Evaluation, Settings, Strategy};

use super::Learned;
use super::relations::Relations;
use super::solver::Solver;
use crate::engine::Program;
use crate::syntax::Term;

/// A name and an arity.
pub type Predicate = (String, usize);

#[derive(Clone, Default)]
pub struct Task {
    pub background: Program,
    /// The modes of the heads to learn.
    pub heads: Vec<Mode>,
    /// The modes of body literals.
    pub modes: Vec<Mode>,
    /// Each lets a head's predicate use another. With none, every head may use every mode.
    pub determinations: Vec<[Predicate; 2]>,
    pub settings: Settings,
    /// Examples are ground.
    pub positives: Vec<Term>,
    pub negatives: Vec<Term>,
}

impl Task {
    /// Learns a theory. Once `stop` is set, it returns the best so far.
    pub fn learn(&self, stop: &Arc<AtomicBool>) -> Learned {
        self.learn_with(&mut self.relations(stop))
    }

    /// The background as searches call it, which remembers every answer.
    pub fn relations(&self, stop: &Arc<AtomicBool>) -> Relations {
        Relations::new(Solver::new(
            &self.background,
            self.settings.inferences,
            stop,
        ))
    }

    /// Learns a theory with what earlier tasks found out about the same background.
    pub fn learn_with(&self, relations: &mut Relations) -> Learned {
        covering::learn(self, relations)
    }

    fn learns(&self, predicate: (&str, usize)) -> bool {
        self.heads.iter().any(|head| head.predicate() == predicate)
    }

    /// The modes that may follow `head`, in the order of their determinations.
    fn modes_for(&self, head: &Mode) -> Vec<&Mode> {
        let rank = |mode: &Mode| {
            let allows = |[target, used]: &[Predicate; 2]| {
                names(target, head.predicate())
                    && (names(used, mode.predicate()) || names(used, mode.called()))
            };
            let rank = self.determinations.iter().position(allows);
            rank.or(self.determinations.is_empty().then_some(0))
        };
        let mut modes: Vec<_> = self
            .modes
            .iter()
            .filter(|mode| rank(mode).is_some())
            .collect();
        modes.sort_by_key(|mode| rank(mode));
        modes
    }
}

fn names(predicate: &Predicate, (name, arity): (&str, usize)) -> bool {
    predicate.0 == name && predicate.1 == arity
}
