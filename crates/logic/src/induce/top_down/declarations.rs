//! From the declarations that consulting has noted to a task, with warnings for likely slips.

use std::path::Path;

use super::settings::{Refusal, count};
use super::{Evaluation, Mode, Predicate, Task, names};
use crate::engine::{Machine, Program};
use crate::induce::solver::INFERENCES;
use crate::induce::{Labels, NO_NEGATIVES, TaskError};
use crate::syntax::{Term, TermRef, View, quote_atom};

/// Hooks of Aleph's that are never called here.
const UNSUPPORTED_HOOKS: [(&str, usize); 3] = [("refine", 2), ("cost", 3), ("prove", 2)];

/// The predicate that `name/arity` indicates.
pub(super) fn predicate(indicator: TermRef<'_>) -> Option<Predicate> {
    let [name, arity] = indicator.args_of("/")?;
    Some((name.as_atom()?.into(), arity.as_integer()?.try_into().ok()?))
}

fn shown((name, arity): (&str, usize)) -> String {
    format!("{}/{arity}", quote_atom(name))
}

/// The number that an expression such as `2 + 1` stands for, or else the term itself.
fn evaluated(value: TermRef<'_>) -> Term {
    let number = || {
        let goal = Term::compound("is", [Term::variable("Value"), value.to_term()]);
        let mut machine = Machine::new(&Program::new());
        let answer = machine
            .solve_loaded(goal.root())
            .within(INFERENCES)
            .next()?
            .ok()?;
        Some(answer.get("Value")?.to_term())
    };
    let is_expression = value.args().len() > 0 && value.as_list().is_none();
    is_expression
        .then(number)
        .flatten()
        .unwrap_or_else(|| value.to_term())
}

#[derive(Default)]
struct Declarations {
    task: Task,
    /// The modes of `mode/2`, which are heads where they fit a positive.
    either_way: Vec<Mode>,
    lazy: Vec<Predicate>,
    /// By mode and by determination, where each was declared.
    mode_places: Vec<String>,
    determination_places: Vec<String>,
    warnings: Vec<String>,
}

impl Task {
    /// The task that was consulted into `program` after [`understand_aleph`](super::understand_aleph),
    /// and warnings about it. Errors about the whole task call it `name`.
    pub fn declared_in(program: &Program, name: &str) -> Result<(Self, Vec<String>), TaskError> {
        let mut declarations = Declarations::default();
        declarations.task.background = program.clone();
        for note in program.clauses("$aleph", 2) {
            let Some([what, place]) = note.term.root().args_of("$aleph") else {
                continue;
            };
            let place = place.as_atom().unwrap_or_default();
            (declarations.add(what, place))
                .map_err(|cause| TaskError::Invalid(format!("{place}: {cause}")))?;
        }
        declarations
            .finish()
            .map_err(|cause| TaskError::Invalid(format!("{name}: {cause}")))
    }
}

impl Declarations {
    fn add(&mut self, what: TermRef<'_>, place: &str) -> Result<(), String> {
        let indicated =
            |term| predicate(term).ok_or_else(|| format!("expected name/arity, found {term}"));
        let args: Vec<_> = what.args().collect();
        match (what.functor().unwrap_or_default().0, args.as_slice()) {
            ("positive" | "negative", [example])
                if example.functor().is_none()
                    || what.functor() == Some(("positive", 1)) && !example.is_ground() =>
            {
                return Err(format!(
                    "an example must be a fact without variables, found {example:.200}"
                ));
            }
            ("positive", [example]) => self.task.positives.push(example.to_term()),
            ("negative", [example]) => self.task.negatives.push(example.to_term()),
            ("lazy_evaluate", &[lazy]) => self.lazy.push(indicated(lazy)?),
            ("determination", &[target, used]) => {
                self.task
                    .determinations
                    .push([indicated(target)?, indicated(used)?]);
                self.determination_places.push(place.into());
            }
            ("set" | "aleph_set", &[name, files])
                if matches!(name.as_atom(), Some("test_pos" | "test_neg")) =>
            {
                let is_positive = name.as_atom() == Some("test_pos");
                self.set_test_files(
                    if is_positive {
                        Labels::AllPositive
                    } else {
                        Labels::AllNegative
                    },
                    files,
                    place,
                )?;
            }
            // Only `write_rules/0` reads this.
            ("set" | "aleph_set", &[name, _]) if name.as_atom() == Some("rulefile") => {}
            ("set" | "aleph_set", &[name, value]) => {
                match self
                    .task
                    .settings
                    .set(&name.to_string(), evaluated(value).root())
                {
                    Ok(()) => {}
                    Err(Refusal::Expected(kind)) => {
                        return Err(format!("{name} must be {kind}, found {value}"));
                    }
                    Err(Refusal::Unsupported) => {
                        self.warnings.push(format!(
                            "{place}: set({name}, {value}) is not supported, and is ignored"
                        ));
                    }
                }
            }
            (kind, &[recall, pattern]) => {
                let recall = match recall.as_atom() {
                    Some("*") => usize::MAX,
                    _ => count(recall, 1).map_err(|_| {
                        format!("a recall is * or a positive integer, found {recall}")
                    })?,
                };
                let mode = Mode::new(recall, pattern)?;
                if kind == "modeh" {
                    self.task.heads.push(mode);
                } else {
                    self.either_way
                        .extend((kind == "mode").then(|| mode.clone()));
                    self.task.modes.push(mode);
                    self.mode_places.push(place.into());
                }
            }
            _ => self
                .warnings
                .push(format!("{place}: {what} is not supported, and is ignored")),
        }
        Ok(())
    }

    /// A file is sought beside the one that names it, and then in the working folder.
    fn set_test_files(
        &mut self,
        labels: Labels,
        files: TermRef<'_>,
        place: &str,
    ) -> Result<(), String> {
        self.task.test_files.retain(|file| file.1 != labels);
        for file in files.as_list().unwrap_or_else(|| vec![files]) {
            let (View::Atom(name) | View::String(name)) = file.view() else {
                return Err(format!("expected the name of a file, found {file}"));
            };
            let beside = Path::new(place).with_file_name(name);
            match [beside, name.into()]
                .into_iter()
                .find(|path| path.is_file())
            {
                Some(path) => self.task.test_files.push((path, labels)),
                None => self.warnings.push(format!(
                    "{place}: there is no file {name}, so it is not tested"
                )),
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(Task, Vec<String>), &'static str> {
        let task = &mut self.task;
        let fits = |mode: &Mode| {
            task.positives
                .iter()
                .any(|positive| mode.split(positive.root()).is_some())
        };
        task.heads.extend(self.either_way.drain(..).filter(fits));
        if task.positives.is_empty() {
            return Err("the task has no positive examples");
        }
        if task.heads.is_empty() {
            return Err("the task has no modeh declaration");
        }
        for mode in &mut task.modes {
            mode.is_lazy = self.lazy.iter().any(|lazy| names(lazy, mode.predicate()));
        }
        self.check_determinations();
        self.check_modes();
        self.check_the_rest();
        Ok((self.task, self.warnings))
    }

    fn check_determinations(&mut self) {
        let task = &self.task;
        for ([target, used], place) in task.determinations.iter().zip(&self.determination_places) {
            let is_used = |mode: &Mode| names(used, mode.predicate()) || names(used, mode.called());
            let (culprit, lack) = if !task.learns((&target.0, target.1)) {
                (target, "head")
            } else if !task.modes.iter().any(is_used) {
                (used, "body")
            } else {
                continue;
            };
            let culprit = shown((&culprit.0, culprit.1));
            self.warnings.push(format!(
                "{place}: this determination names {culprit}, which has no {lack} mode"
            ));
        }
        if task.determinations.is_empty() && !task.modes.is_empty() {
            self.warnings
                .push("there are no determinations, so every body mode is used".into());
        }
    }

    /// Also drops the modes that could only throw.
    fn check_modes(&mut self) {
        let task = &self.task;
        let used: Vec<_> = task
            .heads
            .iter()
            .flat_map(|head| task.modes_for(head))
            .collect();
        let mut defined = Vec::new();
        for (mode, place) in task.modes.iter().zip(&self.mode_places) {
            let (name, arity) = mode.called();
            let is_learned = task.learns(mode.predicate());
            if !is_learned && !task.background.defines(name, arity) {
                self.warnings.push(format!(
                    "{place}: {} has a mode but is not defined",
                    shown(mode.called())
                ));
                continue;
            }
            if !is_learned && !used.iter().any(|&used| std::ptr::eq(used, mode)) {
                let name = shown(mode.predicate());
                self.warnings.push(format!(
                    "{place}: {name} has a mode but no determination, so it is not used"
                ));
            }
            defined.push(mode.clone());
        }
        self.task.modes = defined;
    }

    fn check_the_rest(&mut self) {
        let task = &self.task;
        for hook in UNSUPPORTED_HOOKS
            .into_iter()
            .filter(|hook| task.background.defines(hook.0, hook.1))
        {
            if !task.modes.iter().any(|mode| mode.called() == hook) {
                self.warnings.push(format!(
                    "{} is not supported as a hook of the search",
                    shown(hook)
                ));
            }
        }
        let fits =
            |example: TermRef<'_>| task.heads.iter().any(|head| head.split(example).is_some());
        if let Some(stray) = task
            .negatives
            .iter()
            .find(|negative| negative.root().is_ground() && !fits(negative.root()))
        {
            self.warnings
                .push(format!("no head mode fits the negative {stray:.200}"));
        }
        if task.settings.evaluation == Evaluation::PositivesOnly && !task.negatives.is_empty() {
            self.warnings
                .push("posonly does not learn from the negatives".into());
        }
        if task.settings.evaluation != Evaluation::PositivesOnly && task.negatives.is_empty() {
            self.warnings
                .push(format!("{NO_NEGATIVES}, or set(evalfn, posonly)"));
        }
    }
}
