//! What only some rules ask about, and so is not worked out until they do.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use crate::threads::apart;

type Recipe<T> = Box<dyn FnOnce() -> T + Send>;

/// A value that is made at its first use. Clones share it.
pub struct Deferred<T>(Arc<LazyLock<T, Recipe<T>>>);

impl<T: Send> Deferred<T> {
    pub fn new(make: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::plain(|| apart(make))
    }
}

impl<T> Deferred<T> {
    /// For what takes no threads to make.
    fn plain(make: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(make))))
    }
}

impl<T: Send + 'static> From<T> for Deferred<T> {
    fn from(value: T) -> Self {
        Self::plain(|| value)
    }
}

impl<T: Default + 'static> Default for Deferred<T> {
    fn default() -> Self {
        Self::plain(T::default)
    }
}

impl<T> Clone for Deferred<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Deferred<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> fmt::Debug for Deferred<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Deferred")
    }
}
