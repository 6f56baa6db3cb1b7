//! The `setting/2` facts, which hold for every class.

use std::fmt;

use super::{Cost, Costs};
use crate::logic::syntax::TermRef;

/// No weight is greater, so that no sum of costs overflows.
const HEAVIEST: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// A find with a lower score is not counted.
    pub least_score: f64,
    /// A find with a lower score is doubtful.
    pub sure_score: f64,
    /// A find is dropped when better ones claim more than this share of its ink.
    pub most_shared: f64,
    /// How far a part may be moved to fit, as a share of the symbol's size.
    pub flex: f64,
    /// The logarithm of the odds on a find that has no costs.
    pub credit: f64,
    /// What each unit of a cost takes from that.
    pub weights: Costs,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            least_score: 0.5,
            sure_score: 0.95,
            most_shared: 0.35,
            flex: 0.15,
            credit: 11.0,
            weights: Costs::fitted_weights(),
        }
    }
}

impl Settings {
    fn shares(&mut self) -> [(&'static str, &mut f64); 4] {
        [
            ("least_score", &mut self.least_score),
            ("sure_score", &mut self.sure_score),
            ("most_shared", &mut self.most_shared),
            ("flex", &mut self.flex),
        ]
    }

    /// Takes one fact, whose `value` is given if it is a number.
    pub fn set(&mut self, name: TermRef<'_>, value: Option<f64>) -> Result<(), String> {
        let within = |most: f64, kind: &str| {
            (value.filter(|number| (0.0..=most).contains(number)))
                .ok_or_else(|| format!("{name} is {kind}, so it must be a number from 0 to {most}"))
        };
        let cost = name
            .args_of("cost")
            .and_then(|[cost]| Cost::named(cost.as_atom()?));
        let names = self.shares().map(|(name, _)| name).join(", ");
        if let Some(cost) = cost {
            self.weights[cost] = within(HEAVIEST, "a weight")?;
        } else if name.as_atom() == Some("credit") {
            self.credit = within(HEAVIEST, "a weight")?;
        } else if let Some((_, field)) =
            (self.shares().into_iter()).find(|(own, _)| name.as_atom() == Some(own))
        {
            *field = within(1.0, "a score or a share")?;
        } else {
            let costs = Cost::all().map(Cost::name).collect::<Vec<_>>().join(", ");
            return Err(format!(
                "unknown setting {name}; the settings are {names}, credit and cost(Name), for {costs}"
            ));
        }
        Ok(())
    }

    /// The logarithm of the odds that a find with these costs is right.
    pub fn odds(&self, costs: &Costs) -> f64 {
        self.credit - costs.weighed(&self.weights)
    }

    /// A match with a lower score is not even a near miss.
    pub fn least_kept(&self) -> f64 {
        self.least_score / 2.0
    }

    /// The facts for the scores and shares alone, which are all that votes heed.
    pub fn thresholds(&self) -> String {
        let mut own = *self;
        let facts = own
            .shares()
            .map(|(name, value)| format!("setting({name}, {value}).\n"));
        facts.concat()
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.thresholds())?;
        writeln!(
            out,
            "% A score is a chance. The logarithm of its odds is the credit, less each cost times its weight."
        )?;
        writeln!(out, "setting(credit, {}).", self.credit)?;
        Cost::all().try_for_each(|cost| {
            let fact = format!("setting(cost({}), {}).", cost.name(), self.weights[cost]);
            writeln!(out, "{fact:32}% {}", cost.in_english())
        })
    }
}
