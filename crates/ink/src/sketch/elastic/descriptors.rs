//! What each sample looks like: its own stroke, and the strokes round it.

use std::array::from_fn;
use std::f32::consts::PI;

use kurbo::Affine;

use super::framing::Framed;
use super::{Column, SAMPLES, Samples, bell, dot};

/// Four runs in each of four quarters, and six numbers of its own.
pub(super) const FEATURES: usize = 22;
/// In half boxes: how far each way the quarters lie from their sample, and how far they gather from.
const QUARTER: f32 = 0.21;
const BLUR: f32 = 0.08;
/// What each feature counts for, against half a box of distance.
const CONTEXT: f32 = 0.32;
const DIRECTION: f32 = 0.17;
const END: f32 = 0.28;
const THICK: f32 = 0.28;
const TAPER: f32 = 0.88;
/// A sample this deep in the hull counts this many times, for many symbols differ only in what an outline holds.
const DEEP: f32 = 0.5;
const DEEP_WEIGHT: f32 = 2.0;
/// The hull has twice so many sides.
const AXES: usize = 8;

#[derive(Clone)]
pub(super) struct Described {
    pub framed: Framed,
    pub features: [Column; FEATURES],
    /// What each sample counts for. They add up to 1.
    pub weights: Column,
}

impl Described {
    pub fn of(samples: &Samples, upright: Affine) -> Self {
        let framed = Framed::of(samples, upright);
        let runs: [Column; 4] = from_fn(|run| from_fn(|at| framed.runs(at)[run]));
        let mut features = [[0.0; SAMPLES]; FEATURES];
        for (at, sample) in samples.0.iter().enumerate() {
            let taper = upright * sample.taper.to_point();
            let own = [
                [0, 1].map(|part| framed.doubled[part][at] * DIRECTION),
                [sample.end as f32 * END, sample.thick as f32 * THICK],
                [taper.x, taper.y].map(|part| part as f32 * TAPER),
            ];
            let all = context(&framed, &runs, at)
                .into_iter()
                .chain(own.into_iter().flatten());
            (features.iter_mut().zip(all)).for_each(|(column, value)| column[at] = value);
        }
        let depths = depths(&framed, samples);
        let weights: Column =
            from_fn(|at| framed.weights[at] * (1.0 + (DEEP_WEIGHT - 1.0) * depths[at] / DEEP));
        let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Self {
            weights: weights.map(|weight| weight / total),
            framed,
            features,
        }
    }
}

/// The share of each of the `runs` in each quarter round a sample.
fn context(Framed { x, y, .. }: &Framed, runs: &[Column; 4], at: usize) -> [f32; 16] {
    let quarter = |[right, down]: [f32; 2]| {
        let [middle_x, middle_y] = [x[at] + right * QUARTER, y[at] + down * QUARTER];
        let apart = |other: usize| (x[other] - middle_x).powi(2) + (y[other] - middle_y).powi(2);
        let shares: Column = from_fn(|other| bell(apart(other) * (1.0 / (BLUR * BLUR))));
        runs.each_ref().map(|run| dot(&shares, run))
    };
    let amounts = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(quarter);
    let amounts = amounts.as_flattened();
    let total = amounts.iter().sum::<f32>() + f32::EPSILON;
    from_fn(|entry| CONTEXT * (amounts[entry] / total).sqrt())
}

/// How far each sample lies within the hull of the body, up to [`DEEP`].
fn depths(Framed { x, y, .. }: &Framed, Samples(samples): &Samples) -> Column {
    let mut depths = [DEEP; SAMPLES];
    for axis in 0..AXES {
        let (sine, cosine) = (PI * axis as f32 / AXES as f32).sin_cos();
        let along: Column = from_fn(|at| x[at] * cosine + y[at] * sine);
        let body = samples.iter().zip(along).filter(|(one, _)| !one.is_lead);
        let (least, most) = body.fold((f32::MAX, f32::MIN), |(least, most), (_, at)| {
            (least.min(at), most.max(at))
        });
        for (depth, at) in depths.iter_mut().zip(along) {
            *depth = depth.min(at - least).min(most - at).max(0.0);
        }
    }
    depths
}
