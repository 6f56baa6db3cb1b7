//! Learning from one example with no rivals, for those who test the result on real sheets.

use super::definition::{Definition, comment};
use super::lesson::Lesson;
use super::{Example, LearnError};
use crate::ink::scene::Mark;
use crate::model::Traits;

/// One clause of `symbol/2` and its anchors, not yet given to a class.
#[derive(Clone, Debug)]
pub struct Single(Definition);

impl Single {
    pub fn of(example: &Example) -> Result<Self, LearnError> {
        Ok(Self(Lesson::of(example)?.definition))
    }

    pub fn traits(&self) -> Traits {
        self.0.traits()
    }

    pub fn length(&self) -> usize {
        self.0.length()
    }

    /// How many strokes and fills its body has. A fill counts as three, and an arc as four.
    pub fn strokes(&self) -> usize {
        let count = |mark: &Mark| {
            mark.curve()
                .map_or(3, |curve| if curve.is_line() { 1 } else { 4 })
        };
        self.0.figure.body().iter().map(count).sum()
    }

    /// Its text, with `remark` under the summary and `limits` after the anchor. `variant` counts a class's forms from 0.
    pub fn text(&self, class: &str, variant: usize, remark: &str, limits: &[String]) -> String {
        let limits: String = limits
            .iter()
            .map(|limit| format!("    {limit},\n"))
            .collect();
        let clauses = self.0.clauses(class, variant);
        let clauses = clauses.replacen("Frame),\n", &format!("Frame),\n{limits}"), 1);
        comment(&self.0.summary(), "") + remark + &clauses
    }
}

/// A rules file with no classes.
pub fn header() -> String {
    super::writing::file(&[])
}
