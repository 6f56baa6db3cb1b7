//! Learning from one example with no rivals, for those who test the result on real sheets.

use super::definition::{Definition, comment};
use super::lesson::Lesson;
use super::{Example, LearnError};
use crate::symbols::Traits;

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

    /// Its text, with `remark` under the summary. `variant` counts the forms of one class from 0.
    pub fn text(&self, class: &str, variant: usize, remark: &str) -> String {
        comment(&self.0.summary(), "") + remark + &self.0.clauses(class, variant)
    }
}

/// A rules file with no classes.
pub fn header() -> String {
    super::writing::file(&[])
}
