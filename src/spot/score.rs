//! From what was measured of a match to what it is charged. All costs become odds here.

use std::sync::Arc;

use super::measure::{Measure, NEARLY_AS_DARK};
use super::reading::Reader;
use super::{Match, Matcher, Template, Zones};
use crate::model::{Cost, Costs, Settings, Traits};

/// No symbol counts as paler than the first. Its paleness counts for the second share, for the third more where
/// darker ink is near, and in full as its flaws reach the fourth.
const PALEST: f64 = 0.35;
const ALL_PALE: f64 = 0.12;
const OVERSHADOWED: f64 = 0.3;
const FLAWED: f64 = 0.15;
/// What a rule is not charged for if it says nothing of its example, and so is judged by its own literals alone.
const OF_THE_EXAMPLE: [Cost; 7] = [
    Cost::Foreign,
    Cost::Lettering,
    Cost::RunOn,
    Cost::Plain,
    Cost::Roomy,
    Cost::Pale,
    Cost::Tilt,
];

impl Matcher<'_> {
    /// What a reader is charged at a glance, for each cost. A few samples may mislead, so it errs low.
    pub(super) fn glanced(&self, reader: &Reader<'_>) -> Costs {
        const TRUSTED: f64 = 0.75;
        let (costs, free) = (reader.glance(), free(self.traits));
        let counted = |cost: Cost| cost.counted((costs[cost] - free[cost]).max(0.0));
        Costs::from_fn(|cost| TRUSTED * counted(cost) * self.settings.weights[cost])
    }

    /// The match of a reader as it lies. Its scale is not judged yet.
    pub(super) fn scored(&self, template: &Arc<Template>, reader: &Reader<'_>) -> Match {
        let measure = reader.measure();
        let costs = charges(&measure, &free(self.traits));
        Match {
            rule: self.rule,
            template: Arc::clone(template),
            pose: reader.pose,
            map: reader.pose.map(),
            odds: self.settings.odds(&costs),
            costs,
            pen: reader.inking.pen,
            least_dark: reader.inking.least_dark(),
            shares: measure.shares,
            explained: measure.explained,
            holds: measure.holds,
        }
    }
}

impl Zones {
    /// Charges a match for a size that its zone does not have, if its `traits` bound its size at all.
    pub fn judge(&self, one: &mut Match, traits: &Traits, settings: &Settings) {
        if let Some(tolerance) = traits.scale_play {
            let oddness = self.oddness(one, tolerance);
            one.costs[Cost::Scale] = Cost::Scale.counted(oddness);
            one.costs[Cost::Outsize] = Cost::Outsize.counted(oddness * self.distance(one));
            one.odds = settings.odds(&one.costs);
        }
    }
}

/// How much of each cost a class has for free.
fn free(traits: &Traits) -> Costs {
    let unstated = |cost| {
        if OF_THE_EXAMPLE.contains(&cost) {
            f64::INFINITY
        } else {
            0.0
        }
    };
    let mut free = traits.usual.unwrap_or_else(|| Costs::from_fn(unstated));
    free[Cost::Stretch] = traits
        .stretch_play
        .map_or(0.0, |tolerance| tolerance.max(1.0).ln());
    free
}

/// The amounts that are weighed: what is not `free`, and the costs that depend on others.
fn charges(measure: &Measure, free: &Costs) -> Costs {
    let mut costs = Costs::from_fn(|cost| (measure.costs[cost] - free[cost]).max(0.0));
    let strain = (costs[Cost::Stretch] + costs[Cost::Bend] + costs[Cost::Misfit]) / 2.0;
    // Strokes that both cross it and run on past it are those of a grid.
    let grid = costs[Cost::RunOn] * costs[Cost::Foreign];
    costs[Cost::Busy] = measure.clutter * (strain + costs[Cost::Missing] + grid);
    let paleness = (costs[Cost::Pale] - NEARLY_AS_DARK).clamp(0.0, PALEST);
    let flaws = costs[Cost::RunOn] + costs[Cost::Overrun] + costs[Cost::Missing];
    let doubt = ALL_PALE + OVERSHADOWED * f64::from(measure.is_overshadowed) + flaws / FLAWED;
    costs[Cost::Pale] = costs[Cost::Plain] * paleness * doubt.min(1.0);
    Costs::from_fn(|cost| cost.counted(costs[cost]))
}
