//! Learning a clause at a time, each under the bottom clause of one positive, as Aleph does.
//!
//! The search is branch and bound. A part's cover is remembered across all seeds, and negatives are counted in full only
//! for a clause whose turn has come. After a seed that adds no clause, the next are tried on all threads. No Prolog
//! machine or thread starts until one is needed, so a tiny task costs microseconds.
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
mod seeker;
mod settings;
mod target;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use load::{consult_task, understand_aleph};
pub use mode::Mode;
pub use settings::{Evaluation, Seeding, Settings, Strategy};

use super::relations::Relations;
use super::solver::Solver;
use super::{Labels, Learned};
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
    /// They are ground.
    pub positives: Vec<Term>,
    /// One with variables is covered if any instance of it is.
    pub negatives: Vec<Term>,
    /// The files that `test_pos` and `test_neg` name.
    pub test_files: Vec<(PathBuf, Labels)>,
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

    /// The most specific clause of the positive at `seed`, under the first head mode that fits it.
    pub fn bottom_clause(&self, seed: usize, stop: &Arc<AtomicBool>) -> Option<Term> {
        let example = self.positives.get(seed)?;
        let head = self
            .heads
            .iter()
            .find(|head| head.split(example.root()).is_some())?;
        let mut relations = self.relations(stop);
        let target = target::Target::new(&mut relations, self, head, [&self.positives, &[]]);
        let bottom = bottom::saturate(&mut relations, &target, seed, self.settings.layers);
        let body = Vec::from_iter(bottom.entries.iter().map(|entry| &entry.literal));
        Some(relations.clause(&bottom.head, &body))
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
