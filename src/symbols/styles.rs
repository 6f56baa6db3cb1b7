//! Sheets that are drawn in another style than the legend.
//!
//! Rules are first read exactly. Where that shows a sheet to be no plot of the legend's library, they are
//! read again loosely: each symbol's proportions may then differ by the `flex` setting.

use super::measure::Measured;
use super::{Rules, Sheet};
use crate::facts::Notation;
use crate::logic::syntax::SourceError;

/// A sheet is in another style if this many loose finds score this much.
const WITNESSES: usize = 3;
const GOOD_SCORE: f64 = 0.7;

/// What a reading of a rule forgives, and what it does not.
#[derive(Debug, PartialEq)]
pub struct Leniency {
    /// The `scale_play` that any class has.
    pub least_play: f64,
    /// How far past its class's `stretch` a find scores nothing.
    pub stretch_fade: f64,
    /// The shares of strokes running on past their ends at which the score starts to fall, and is 0.
    pub overrun: (f64, f64),
    /// The score of a plain symbol at a scale that nothing else on its sheet has.
    pub unvouched: f64,
    /// The weight of its claim to the ink, so that the exact reading wins a tie.
    pub trust: f64,
}

pub const EXACT: Leniency = Leniency {
    least_play: 1.0,
    stretch_fade: 0.3,
    overrun: (0.25, 0.9),
    unvouched: 0.78,
    trust: 1.0,
};

/// A shape that may bend fits more by chance, so what lies about it counts for more.
pub const LOOSE: Leniency = Leniency {
    least_play: 1.5,
    stretch_fade: 3.5,
    overrun: (0.05, 0.6),
    unvouched: 0.65,
    trust: 0.97,
};

impl Rules {
    /// The `answers` on a sheet and, if it is drawn in another style, those on the loosened sheet too.
    pub(super) fn in_any_style(
        &self,
        sheet: &Sheet,
        answers: impl Fn(Notation<'_>) -> Result<Vec<Measured>, SourceError>,
    ) -> Result<Vec<Measured>, SourceError> {
        let page = sheet.foreground();
        let mut measured = answers(page)?;
        if self.settings.flex == 0.0 {
            return Ok(measured);
        }
        let norms = self.norms(&measured, &sheet.scene);
        if !norms.is_as_the_legend() && !norms.is_overrun_by_chance() {
            let (scene, exact) = (
                &page
                    .scene
                    .loosened(self.settings.flex, norms.likely_scales()),
                measured.len(),
            );
            measured.extend(answers(Notation { scene, ..page })?);
            if !self.shows_another_style(&measured, sheet) {
                measured.truncate(exact);
            }
        }
        Ok(measured)
    }

    /// Whether several symbols, of several classes, are read best loosely. One alone is likelier a look-alike.
    fn shows_another_style(&self, measured: &[Measured], sheet: &Sheet) -> bool {
        let winners = self.compete(measured, &sheet.scene, |one| self.may_count(one));
        let good = (winners.iter().map(|&winner| &measured[winner]))
            .filter(|one| *one.leniency == LOOSE && one.score.total() >= GOOD_SCORE);
        let classes: Vec<usize> = good.map(|one| self.rules[one.rule].class).collect();
        classes.len() >= WITNESSES
            && (self.classes.len() == 1 || classes.iter().any(|&class| class != classes[0]))
    }
}
