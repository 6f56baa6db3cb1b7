//! The classes whose rules could not be run on a sheet. Each fails alone, and only once.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::rules::Rule;
use crate::logic::syntax::SourceError;

/// By class, the first error of one of its rules.
#[derive(Default)]
pub(super) struct Faults(Mutex<BTreeMap<usize, SourceError>>);

impl Faults {
    fn by_class(&self) -> MutexGuard<'_, BTreeMap<usize, SourceError>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What `run` makes of a rule, or nothing if its class has failed or does so now.
    pub fn spare<T: Default>(
        &self,
        rule: &Rule,
        run: impl FnOnce() -> Result<T, SourceError>,
    ) -> T {
        if self.has_failed(rule) {
            return T::default();
        }
        run().unwrap_or_else(|error| {
            self.by_class().entry(rule.class).or_insert(error);
            T::default()
        })
    }

    pub fn has_failed(&self, rule: &Rule) -> bool {
        self.by_class().contains_key(&rule.class)
    }

    pub fn errors(&self) -> Vec<SourceError> {
        self.by_class().values().cloned().collect()
    }

    /// What `work` gives, unless any class fails in it.
    pub fn forbidding<T>(work: impl FnOnce(&Self) -> T) -> Result<T, SourceError> {
        let faults = Self::default();
        let done = work(&faults);
        faults.errors().into_iter().next().map_or(Ok(done), Err)
    }
}
