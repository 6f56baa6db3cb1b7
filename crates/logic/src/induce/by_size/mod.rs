//! Learning the smallest program, by trying clauses in order of size and learning from each
//! failure what not to try, as Popper does.

mod asp;
mod assembly;
mod bench;
mod bias;
mod bodies;
mod constraints;
mod directions;
mod interpreter;
mod inventions;
mod language;
mod pool;
mod programs;
mod rules;
mod search;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Learned, TaskError};
use crate::engine::{Machine, Program, Source};
use crate::syntax::{Reader, Term};
use bias::Bias;

pub struct Task {
    background: Program,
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
        machine.consult_file(&background)?;
        let background = machine.program().clone();
        bias.body.retain(|used| {
            let (name, arity) = (&used.name, used.types.len());
            let is_defined = background.defines(name, arity);
            warnings.extend(
                (!is_defined)
                    .then(|| format!("{}: body_pred {name}/{arity} is not defined", source.name)),
            );
            is_defined
        });
        let mut task = Self {
            background,
            bias,
            positives: Vec::new(),
            negatives: Vec::new(),
        };
        task.read_examples(&Source::read(&examples)?)?;
        Ok(task)
    }

    fn read_examples(&mut self, source: &Source) -> Result<(), TaskError> {
        let (name, arity) = (self.bias.head.name.as_str(), self.bias.head.types.len());
        let mut reader = Reader::new(&source.name, &source.text);
        while let Some(term) = reader.next_clause(&self.background.dialect).transpose()? {
            let (side, example) = match (term.root().args_of("pos"), term.root().args_of("neg")) {
                (Some([example]), _) => (&mut self.positives, example),
                (_, Some([example])) => (&mut self.negatives, example),
                _ if term.root().functor() == Some((":-", 1)) => continue,
                _ => {
                    return Err(source
                        .error(term.root(), "expected pos(Example) or neg(Example)")
                        .into());
                }
            };
            if example.functor() != Some((name, arity)) || term.variables().len() > 0 {
                return Err(source
                    .error(
                        example,
                        format!("expected a fact of {name}/{arity} without variables"),
                    )
                    .into());
            }
            side.push(example.to_term());
        }
        if self.positives.is_empty() {
            return Err(TaskError::Invalid(format!(
                "{}: there are no positive examples",
                source.name
            )));
        }
        Ok(())
    }

    /// Learns the smallest program that fits or, if `is_noisy`, that with the fewest literals plus
    /// misjudged examples. Once `stop` is set, it returns the best so far.
    pub fn learn(&self, is_noisy: bool, stop: &Arc<AtomicBool>) -> Learned {
        search::learn(self, is_noisy, stop)
    }
}
