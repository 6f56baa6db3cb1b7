//! The costs that a score is made of.

use std::ops::{Index, IndexMut};

/// One way in which the ink may fall short of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    Missing,
    Weakest,
    Misfit,
    Crowding,
    Uneven,
    Tone,
    RunOn,
    Overrun,
    Foreign,
    Lettering,
    Stretch,
    Bend,
    Plain,
    Small,
    Tilt,
    Scale,
    Outsize,
    Pale,
    Roomy,
    Busy,
}

/// Each cost's name in a rules file, what it means, and its fitted weight.
#[rustfmt::skip]
const TABLE: [(Cost, &str, &str, f64); 20] = [
    (Cost::Missing, "missing", "some of its ink is not there", 30.0),
    (Cost::Weakest, "weakest", "much of one part is not there", 4.0),
    (Cost::Misfit, "misfit", "the ink lies off its strokes", 45.0),
    (Cost::Crowding, "crowding", "its strokes run into other ink", 14.0),
    (Cost::Uneven, "uneven", "its strokes have other widths", 1.2),
    (Cost::Tone, "tone", "some of its strokes are much paler than the rest", 60.0),
    (Cost::RunOn, "run_on", "strokes run on past its corners", 5.0),
    (Cost::Overrun, "overrun", "strokes run on where they should stop", 6.0),
    (Cost::Foreign, "foreign", "other ink lies inside it", 2.0),
    (Cost::Lettering, "lettering", "it stands in a line of lettering", 4.5),
    (Cost::Stretch, "stretch", "it is longer one way", 3.5),
    (Cost::Bend, "bend", "its parts had to be moved to fit", 17.0),
    (Cost::Plain, "plain", "so plain a shape may be there by chance", 9.7),
    (Cost::Small, "small", "it is only a few pens across", 9.0),
    (Cost::Tilt, "tilt", "it is plain and not square to the page", 13.0),
    (Cost::Scale, "scale", "its size is not that of its zone", 5.0),
    (Cost::Outsize, "outsize", "its size is far from the legend's too", 5.0),
    (Cost::Pale, "pale", "it is plain and pale, as an underlay is", 65.0),
    (Cost::Roomy, "roomy", "it is plain and large, as a room is", 8.5),
    (Cost::Busy, "busy", "it fits loosely, with other ink all about it", 7.0),
];

impl Cost {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|cost| cost.name() == name)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// What an `amount` of it counts as. A little of some costs means nothing, so those count by their squares.
    pub fn counted(self, amount: f64) -> f64 {
        match self {
            Self::Misfit | Self::Small | Self::Scale => amount * amount,
            _ => amount,
        }
    }

    /// What having this cost says of a find.
    pub fn in_english(self) -> &'static str {
        TABLE[self as usize].2
    }
}

/// A number for each cost: how much of it a find has, or what that weighs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Costs([f64; TABLE.len()]);

impl Costs {
    pub fn fitted_weights() -> Self {
        Self(TABLE.map(|row| row.3))
    }

    pub fn from_fn(amount: impl Fn(Cost) -> f64) -> Self {
        Self(TABLE.map(|row| amount(row.0)))
    }

    /// The sum of these amounts, each times its weight.
    pub fn weighed(&self, weights: &Self) -> f64 {
        self.0
            .iter()
            .zip(weights.0)
            .map(|(amount, weight)| amount * weight)
            .sum()
    }
}

impl Index<Cost> for Costs {
    type Output = f64;

    fn index(&self, cost: Cost) -> &f64 {
        &self.0[cost as usize]
    }
}

impl IndexMut<Cost> for Costs {
    fn index_mut(&mut self, cost: Cost) -> &mut f64 {
        &mut self.0[cost as usize]
    }
}
