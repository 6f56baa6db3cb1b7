//! The names of a project's classes.

use indexmap::IndexMap;

use crate::symbols::labels::class_key;

/// Names that differ only by case or spacing are one class, which is spelt as it first was.
#[derive(Clone, Debug, Default)]
pub struct Classes(IndexMap<String, String>);

impl Classes {
    /// The spelling of the class that `name` means. It is a new class if there is none.
    pub fn add(&mut self, name: &str) -> String {
        (self
            .0
            .entry(class_key(name))
            .or_insert_with(|| name.to_owned()))
        .clone()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(&class_key(name)).map(String::as_str)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.0.get_index_of(&class_key(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(String::as_str)
    }
}

impl<S: AsRef<str>> FromIterator<S> for Classes {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut classes = Self::default();
        for name in names {
            classes.add(name.as_ref());
        }
        classes
    }
}
