//! The layers that a thing is drawn on.

use std::sync::Arc;

/// A layer, and those that it lies within: the layers of the groups or blocks around it.
#[derive(Clone, Debug, Default)]
pub struct Layers(Option<Arc<(Arc<str>, Layers)>>);

impl Layers {
    /// The layer `name` within these.
    pub fn with(&self, name: &str) -> Self {
        // Nobody nests layers so deep, but a PDF may leave each one open.
        const MOST: usize = 64;
        let outer = match self.innermost() {
            Some(own) if **own == *name => return self.clone(),
            _ if self.names().count() == MOST => Self::default(),
            _ => self.clone(),
        };
        Self(Some(Arc::new((name.into(), outer))))
    }

    pub fn innermost(&self) -> Option<&Arc<str>> {
        self.0.as_ref().map(|link| &link.0)
    }

    /// From the innermost out.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(self.0.as_deref(), |link| link.1.0.as_deref()).map(|link| &*link.0)
    }
}
