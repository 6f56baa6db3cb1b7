//! The matcher: laying the ink that a rule asks for on a page.
//!
//! A [`Template`] is that ink. [`anchors`] propose poses, a fit settles each, and its costs give its score.
//! [`Zones`] add the cost of an odd scale, and [`select`] hands out the ink. All else is local: a match
//! depends on its rule and on the ink at the symbol.

pub mod anchors;
mod fit;
mod found;
mod lettering;
mod matching;
mod measure;
mod pose;
mod reading;
mod score;
mod strokes;
mod suppression;
mod template;
mod zones;

pub use found::{Match, chance, log_odds};
pub use matching::Matcher;
pub use pose::Pose;
pub use suppression::{Entrant, refuse_worse_poses, select};
pub use template::{Claim, Template};
pub use zones::Zones;
