//! What the sketches of one class have in common.
//!
//! One hand's sketch is the symbol and that hand's accidents. Pairing it with other hands' sketches tells the two apart.

use super::descriptors::Described;
use super::pairing::paired;
use super::{Column, SAMPLES};

/// A sketch this far away has half a say, and one in another style next to none.
const HALF_HEARD: f32 = 0.13;
/// A mate that costs nothing counts this many times as much as the sample itself, and half that at this cost.
const MATE_WEIGHT: f32 = 3.0;
const HALF_MATE: f32 = 0.07;
/// A sample whose mates cost this much on average counts half.
const HALF_SHARED: f32 = 0.067;
/// That average takes in the sketch itself, with this say.
const OWN_SAY: f32 = 0.5;

/// `own`, with each sample looking more like its mates among the `others`, and counting less if they lack it.
pub(super) fn agreed<'a>(
    own: &Described,
    others: impl Iterator<Item = &'a Described>,
) -> Described {
    let mut agreed = own.clone();
    let (mut counts, mut costs, mut says): (Column, Column, _) =
        ([1.0; SAMPLES], [0.0; SAMPLES], OWN_SAY);
    for other in others {
        let (distance, mates) = paired(own, other);
        let say = 1.0 / (1.0 + (distance / HALF_HEARD).powi(2));
        says += say;
        for at in 0..own.framed.count {
            let (mate, cost) = mates.of(at);
            let weight = MATE_WEIGHT * say / (1.0 + cost / HALF_MATE);
            costs[at] += say * cost;
            counts[at] += weight;
            for (mean, theirs) in agreed.features.iter_mut().zip(&other.features) {
                mean[at] += (theirs[mate] - mean[at]) * weight / counts[at];
            }
        }
    }
    for (weight, cost) in agreed.weights.iter_mut().zip(costs) {
        *weight /= 1.0 + cost / says / HALF_SHARED;
    }
    let total = agreed.weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    agreed.weights = agreed.weights.map(|weight| weight / total);
    agreed
}
