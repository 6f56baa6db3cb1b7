//! A glyph as weighted clauses see it.

use std::sync::OnceLock;

use super::{Family, Fits, Glyph, Grades, Pose, Samples, Statement, Subject};

/// Where a glyph was met.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// A picture of one symbol.
    Picture,
    Sheet,
}

pub struct Reading {
    pub source: Source,
    glyph: Glyph,
    fits: Fits,
    /// Its grades at each tilt, once a clause has asked for them.
    views: [OnceLock<Grades>; Pose::TILTS],
}

impl Reading {
    pub fn new(glyph: Glyph, source: Source, families: &[Family]) -> Self {
        let fits = || Fits::of(families, &Subject::new(Samples::of(&glyph)), source);
        Self {
            source,
            fits: if families.is_empty() {
                Fits::default()
            } else {
                fits()
            },
            glyph,
            views: Default::default(),
        }
    }

    /// From 0 to 1, for a symbol in `pose`.
    #[inline]
    pub fn truth(&self, statement: Statement, pose: Pose) -> f32 {
        match statement {
            Statement::Fits(family) => self.fits.truth(family, pose),
            Statement::Turned => f32::from(pose.degrees() > 0),
            Statement::Tilted => f32::from(pose.tilt > 0),
            Statement::Mirrored => f32::from(pose.is_mirrored()),
            Statement::TurnedPicture => {
                f32::from(self.source == Source::Picture && !pose.is_nearly_upright())
            }
            graded => {
                let grades = self.views[pose.tilt].get_or_init(|| self.glyph.view(pose.tilt));
                graded.truth(grades, pose.square)
            }
        }
    }
}
