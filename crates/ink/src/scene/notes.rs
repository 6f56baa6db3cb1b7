//! What a scene knows beyond its strokes. Each thing is worked out when a rule first asks for it.

use std::sync::OnceLock;

use super::Scene;
use crate::geometry::{Text, TextBox, Vector};
use crate::read::{Deferred, Origins, Page};
use crate::threads::apart;
use crate::trace::strings::strings;
use crate::trace::vectors::vectorize;

#[derive(Debug, Default)]
pub struct Notes {
    /// The file's own text, and what was read from its lettering.
    pub texts: Deferred<Vec<Text>>,
    pub origins: Deferred<Origins>,
    vectors: OnceLock<Vec<Vector>>,
    strings: OnceLock<Vec<TextBox>>,
}

impl Notes {
    pub fn of(page: &Page) -> Self {
        Self {
            texts: page.texts.clone(),
            origins: page.origins.clone(),
            ..Self::default()
        }
    }
}

impl Scene {
    /// The graphics as whole lines, arcs and circles, dashed ones too.
    pub fn vectors(&self) -> &[Vector] {
        self.notes
            .vectors
            .get_or_init(|| apart(|| vectorize(self.ink().clone(), &[]).graphics))
    }

    /// The strings of lettering, read or not.
    pub fn strings(&self) -> &[TextBox] {
        self.notes
            .strings
            .get_or_init(|| apart(|| strings(self.drawing()).boxes))
    }
}
