//! The settings of a top-down search, under Aleph's names and at its defaults.

use crate::induce::literal::WIDEST;
use crate::induce::solver::INFERENCES;
use crate::syntax::TermRef;

/// Which clause is refined next. Among equals it is the one with the best score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    ShortestFirst,
    LongestFirst,
    BestFirst,
}

/// Which positives are seeds, and which a clause gains from covering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seeding {
    /// Both are those not yet covered, as in Aleph's `induce`.
    Uncovered,
    /// Seeds are not yet covered, and every positive counts, as in `induce_cover`.
    Overlapping,
    /// Both are all, as in `induce_max`.
    Every,
    /// Only the positive at this position is a seed, as in `reduce`.
    One(usize),
}

/// How a clause is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluation {
    Coverage,
    Compression,
    Accuracy,
    Laplace,
    AutoM,
    MEstimate,
    PositivesOnly,
}

#[derive(Clone, Debug)]
pub struct Settings {
    /// `i`: the layers of new variables in a bottom clause.
    pub layers: usize,
    /// The most literals in a clause, with its head.
    pub clause_length: usize,
    /// The most clauses tried under one bottom clause.
    pub nodes: usize,
    /// The most negatives that a clause may cover.
    pub noise: usize,
    pub min_positives: usize,
    pub min_accuracy: f64,
    pub min_score: f64,
    /// How deep the learned clauses may call each other.
    pub depth: u32,
    pub strategy: Strategy,
    /// How many random seeds compete for each clause. With 0, the first uncovered positive is taken.
    pub sample_size: usize,
    pub seeding: Seeding,
    pub evaluation: Evaluation,
    /// The weight of the prior in the m-estimate. Without one it is chosen as for `auto_m`.
    pub m: Option<f64>,
    /// How many random examples stand in for negatives under `posonly`.
    pub random_examples: usize,
    /// The most variables that only the body has.
    pub new_variables: usize,
    /// `language`: the most uses of one predicate in a clause.
    pub repeats: usize,
    /// The budget of one proof.
    pub inferences: u64,
    /// Whether a clause must beat its seed, which otherwise joins the theory as a fact.
    pub keeps_seeds: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            layers: 2,
            clause_length: 4,
            nodes: 5000,
            noise: 0,
            min_positives: 1,
            min_accuracy: 0.0,
            min_score: f64::NEG_INFINITY,
            depth: 10,
            strategy: Strategy::ShortestFirst,
            sample_size: 0,
            seeding: Seeding::Uncovered,
            evaluation: Evaluation::Coverage,
            m: None,
            random_examples: 100,
            new_variables: usize::MAX,
            repeats: usize::MAX,
            inferences: INFERENCES,
            keeps_seeds: true,
        }
    }
}

/// Each random example is built as a term and kept.
const MOST_RANDOM_EXAMPLES: f64 = 1e6;

/// Why a setting was not taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Unsupported,
    /// The value is not what this says.
    Expected(String),
}

impl Settings {
    /// Does what Aleph's `set(name, value)` does.
    pub fn set(&mut self, name: &str, value: TermRef<'_>) -> Result<(), Refusal> {
        match name {
            "i" => self.layers = count(value, 1)?,
            "clauselength" => {
                self.clause_length = (count(value, 1).ok())
                    .filter(|&length| length <= WIDEST)
                    .ok_or_else(|| Refusal::Expected(format!("an integer from 1 to {WIDEST}")))?;
            }
            "nodes" => self.nodes = count(value, 1)?,
            "noise" => self.noise = count(value, 0)?,
            "minpos" => self.min_positives = count(value, 0)?,
            "minacc" => self.min_accuracy = number(value, 0.0, 1.0)?,
            "minscore" => self.min_score = number(value, f64::NEG_INFINITY, f64::INFINITY)?,
            "depth" => self.depth = count(value, 1)?.try_into().unwrap_or(u32::MAX),
            "samplesize" => self.sample_size = count(value, 0)?,
            "m" => self.m = Some(number(value, 0.0, f64::from(u32::MAX))?),
            "gsamplesize" => {
                self.random_examples = number(value, 1.0, MOST_RANDOM_EXAMPLES)? as usize
            }
            "newvars" => self.new_variables = count(value, 0)?,
            "language" => self.repeats = count(value, 1)?,
            "inferences" => self.inferences = count(value, 1)? as u64,
            "search" => {
                self.strategy = match value.as_atom() {
                    Some("bf") => Strategy::ShortestFirst,
                    Some("df") => Strategy::LongestFirst,
                    Some("heuristic") => Strategy::BestFirst,
                    _ => return Err(Refusal::Unsupported),
                }
            }
            "evalfn" => {
                self.evaluation = match value.as_atom() {
                    Some("coverage") => Evaluation::Coverage,
                    Some("compression") => Evaluation::Compression,
                    Some("accuracy") => Evaluation::Accuracy,
                    Some("laplace") => Evaluation::Laplace,
                    Some("auto_m") => Evaluation::AutoM,
                    Some("mestimate") => Evaluation::MEstimate,
                    Some("posonly") => Evaluation::PositivesOnly,
                    _ => return Err(Refusal::Unsupported),
                }
            }
            _ => return Err(Refusal::Unsupported),
        }
        Ok(())
    }

    /// The worth of a clause of `length` literals that covers `covered` of `all` the positives and
    /// negatives. It rises with the positives, and falls with the negatives and the length.
    pub(super) fn score(&self, covered: [usize; 2], length: usize, all: [usize; 2]) -> f64 {
        let [positives, negatives] = covered.map(|count| count as f64);
        let (both, length) = (positives + negatives, length as f64);
        let prior = all[0] as f64 / (all[0] + all[1]) as f64;
        let estimate = |m: f64| (positives + m * prior) / (both + m);
        match self.evaluation {
            Evaluation::Coverage => positives - negatives,
            Evaluation::Compression => positives - negatives - length + 1.0,
            Evaluation::Accuracy => positives / both,
            Evaluation::Laplace => (positives + 1.0) / (both + 2.0),
            Evaluation::AutoM => estimate(both.sqrt()),
            Evaluation::MEstimate => estimate(self.m.unwrap_or(both.sqrt())),
            Evaluation::PositivesOnly => {
                let generality = (negatives + 1.0) / (all[1] as f64 + 2.0);
                positives.ln() - generality.ln() - length / positives
            }
        }
    }
}

/// An integer of at least `least`, or `inf`.
pub(super) fn count(value: TermRef<'_>, least: usize) -> Result<usize, Refusal> {
    let count = match value.as_atom() {
        Some("inf") => Some(usize::MAX),
        _ => value.as_integer().and_then(|count| count.try_into().ok()),
    };
    (count.filter(|&count| count >= least))
        .ok_or_else(|| Refusal::Expected(format!("an integer of at least {least}")))
}

fn number(value: TermRef<'_>, least: f64, most: f64) -> Result<f64, Refusal> {
    (value
        .as_number()
        .or_else(|| value.to_string().replace(' ', "").parse().ok()))
    .filter(|number| (least..=most).contains(number))
    .ok_or_else(|| Refusal::Expected(format!("a number from {least} to {most}")))
}
