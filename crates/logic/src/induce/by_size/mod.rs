//! Learning the smallest program, by trying clauses in order of size and learning from each
//! failure what not to try, as Popper does.
//!
//! Bodies are listed by length, each once up to renaming. One is dropped if a body within it was, if a known rule does as
//! well, if a literal excludes nothing, or if it covers too little to improve on the best program. Where the rest of a better
//! program could only be known rules, a rule must cover all that some set of them leaves. Recursive programs are run whole.
//!
//! That bound and the prices hold only without noise or recursion. With noise every rule that pays for itself must be listed,
//! and a recursive search must try every program smaller than the best one's literals and errors.

mod asp;
mod assembly;
mod bench;
mod bias;
mod bodies;
mod causes;
mod constants;
mod constraints;
mod demand;
mod directions;
mod idle;
mod interpreter;
mod inventions;
mod language;
mod level;
mod pool;
mod prices;
mod probe;
mod programs;
mod rules;
mod search;
mod tradeoff;
mod workers;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Examples, Labels, Learned, TaskError, read_examples};
use crate::engine::{Machine, Program, Source};
use crate::syntax::Term;
use bias::Bias;

pub struct Task {
    pub background: Program,
    bias: Bias,
    pub positives: Vec<Term>,
    pub negatives: Vec<Term>,
}

impl Task {
    /// The bias, the background and the examples of the task in `folder`.
    pub fn files(folder: &Path) -> [PathBuf; 3] {
        ["bias.pl", "bk.pl", "exs.pl"].map(|name| folder.join(name))
    }

    /// Reads the task in `folder`, consulting its background with `machine`. Adds to `warnings`.
    pub fn load(
        machine: &mut Machine<'_>,
        folder: &Path,
        warnings: &mut Vec<String>,
    ) -> Result<Self, TaskError> {
        let [bias, background, examples] = Self::files(folder);
        let source = Source::read(&bias)?;
        let mut bias = Bias::read(&source.name, &source.text, warnings)?;
        machine.skip_bad_clauses();
        machine.consult_file(&background)?;
        let background = machine.program().clone();
        bias.body.retain_mut(|used| {
            let arity = used.types.len();
            match used.name.as_str() {
                name if background.defines(name, arity) => {}
                "geq" if used.is_threshold => used.name = ">=".into(),
                "leq" if used.is_threshold => used.name = "=<".into(),
                name => {
                    let slip = format!("body_pred {name}/{arity} is not defined");
                    warnings.push(format!("{}: {slip}", source.name));
                    bias.slips.push(slip);
                    return false;
                }
            }
            true
        });
        let target = Some((bias.head.name.as_str(), bias.head.types.len()));
        let [positives, negatives] =
            read_examples(&background, &examples, Labels::Written, target, warnings)?;
        if positives.is_empty() {
            let file = examples.display();
            return Err(TaskError::Invalid(format!(
                "{file}: there are no positive examples"
            )));
        }
        Ok(Self {
            background,
            bias,
            positives,
            negatives,
        })
    }

    /// The name and arity of what is learned.
    pub fn target(&self) -> (&str, usize) {
        (&self.bias.head.name, self.bias.head.types.len())
    }

    /// Learns the smallest program that fits or, if `is_noisy`, that with the fewest literals plus
    /// misjudged examples. Once `stop` is set, it returns the best so far.
    pub fn learn(&self, is_noisy: bool, stop: &Arc<AtomicBool>) -> Learned {
        self.learn_from([&self.positives, &self.negatives], is_noisy, stop)
    }

    /// Like [`Task::learn`], from other facts of the [target](Task::target).
    pub fn learn_from(
        &self,
        examples: Examples<'_>,
        is_noisy: bool,
        stop: &Arc<AtomicBool>,
    ) -> Learned {
        search::learn(self, examples, is_noisy, stop)
    }
}
