//! Naming a picture of one symbol.

use super::measure::Measured;
use super::{Rules, Sheet};
use crate::logic::plan::Tables;
use crate::logic::syntax::SourceError;

/// A rule that explains less of the picture's ink has only found a part of something else.
const LEAST_EXPLAINED: f64 = 0.5;

impl Rules {
    /// The class whose rule best explains the whole picture, and its score from 0 to 1.
    pub fn classify(&self, sheet: &Sheet) -> Result<Option<(&str, f64)>, SourceError> {
        let (scene, drawing) = (&sheet.scene, sheet.scene.drawing());
        let graphics = (drawing.ink.count() - drawing.lettering.count()).max(1) as f64;
        let share = |one: &Measured| (one.account.explained as f64 / graphics).min(1.0);
        let measured = self.measured(
            sheet.notation(),
            &Tables::default(),
            self.settings.least_score,
        )?;
        let whole = measured.iter().filter(|one| share(one) >= LEAST_EXPLAINED);
        let best =
            whole.min_by(|one, other| other.merit(scene.pen()).total_cmp(&one.merit(scene.pen())));
        Ok(best.map(|one| {
            (
                self.label(self.rules[one.rule].class),
                one.score.total() * share(one).sqrt(),
            )
        }))
    }
}
