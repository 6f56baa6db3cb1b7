//! Descriptors from the Radon transform, which projects the ink at every angle (section 4.3.1).

use std::array::from_fn;
use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};

use super::{Descriptor, Glyph, byte, euclidean};

/// One projection a degree, over half a turn.
const ANGLES: usize = 180;
const SAMPLES: usize = 32;
/// DTW-Radon averages the projections in bins of five degrees.
const BINS: usize = 36;
const HARMONICS: usize = 24;

fn transform(glyph: &Glyph) -> Vec<[f32; SAMPLES]> {
    let points = glyph.in_unit_disc();
    let project = |degrees: usize| {
        let (sine, cosine) = (degrees as f32).to_radians().sin_cos();
        let mut profile = [0.0; SAMPLES];
        for [x, y] in &points {
            let place = (x * cosine + y * sine + 1.0) / 2.0 * (SAMPLES - 1) as f32;
            let sample = (place as usize).min(SAMPLES - 2);
            profile[sample] += (sample + 1) as f32 - place;
            profile[sample + 1] += place - sample as f32;
        }
        profile
    };
    (0..ANGLES).map(project).collect()
}

fn energy(profile: &[f32; SAMPLES]) -> f32 {
    profile.iter().map(|ink| ink * ink).sum()
}

/// The spectrum of the projections' energy over the angle. A turn only shifts that, so it drops out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RSignature([f32; HARMONICS]);

impl Descriptor for RSignature {
    fn of(glyph: &Glyph) -> Self {
        let energies: Vec<f32> = transform(glyph).iter().map(energy).collect();
        let magnitude = |harmonic: usize| {
            let wave = |angle: usize| (TAU * (harmonic * angle) as f32 / ANGLES as f32).sin_cos();
            let terms = energies.iter().zip((0..).map(wave));
            let (real, imaginary) = terms.fold((0.0, 0.0), |sum, (energy, (sine, cosine))| {
                (sum.0 + energy * cosine, sum.1 + energy * sine)
            });
            f32::hypot(real, imaginary)
        };
        let total = magnitude(0);
        Self(from_fn(|harmonic| magnitude(harmonic + 1) / total))
    }

    fn distance(&self, other: &Self) -> f32 {
        euclidean(&self.0, &other.0)
    }
}

/// The projections themselves, compared bin by bin with dynamic time warping.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DtwRadon {
    /// Bin after bin, each scaled to a peak of 1.
    #[serde(with = "serde_bytes")]
    profiles: [u8; BINS * SAMPLES],
    /// The bin where the projections' variance peaks most sharply.
    orientation: u8,
}

/// Sample after sample, so that all bins are warped side by side.
type Lanes = [[f32; BINS]; SAMPLES];

impl DtwRadon {
    /// The profiles from bin `first` on. Past half a turn they repeat backwards.
    fn lanes(&self, first: usize) -> Lanes {
        from_fn(|sample| {
            from_fn(|bin| {
                let is_reversed = (first + bin) / BINS % 2 == 1;
                let sample = if is_reversed {
                    SAMPLES - 1 - sample
                } else {
                    sample
                };
                f32::from(self.profiles[(first + bin) % BINS * SAMPLES + sample]) / 255.0
            })
        })
    }
}

impl Descriptor for DtwRadon {
    fn of(glyph: &Glyph) -> Self {
        let (projections, width) = (transform(glyph), ANGLES / BINS);
        let bins: Vec<[f32; SAMPLES]> = (projections.chunks(width))
            .map(|bin| from_fn(|sample| bin.iter().map(|profile| profile[sample]).sum()))
            .collect();
        // Every projection has the same mean, so its variance differs from its energy by a constant.
        let variance = |bin: usize| energy(&bins[bin % BINS]);
        let bend = |bin| variance(bin + 1) + variance(bin + BINS - 1) - 2.0 * variance(bin);
        let orientation = (0..BINS).min_by(|&one, &other| bend(one).total_cmp(&bend(other)));
        let peaks: [f32; BINS] = from_fn(|bin| bins[bin].into_iter().fold(0.0, f32::max));
        Self {
            profiles: from_fn(|at| byte(bins[at / SAMPLES][at % SAMPLES] / peaks[at / SAMPLES])),
            orientation: orientation.unwrap_or(0) as u8,
        }
    }

    /// The orientation is known only up to quarter turns, and a round symbol has none, so each of
    /// those is tried, and so is no turn at all.
    fn distance(&self, other: &Self) -> f32 {
        let [own, others] = [self, other].map(|radon| usize::from(radon.orientation) % BINS);
        let aligned = (0..4).map(|quarter| (BINS + others - own + quarter * BINS / 2) % (2 * BINS));
        let lanes = self.lanes(0);
        let costs = aligned
            .chain([0])
            .map(|first| warped(&lanes, &other.lanes(first)));
        costs.fold(f32::INFINITY, f32::min)
    }
}

/// The sum over the bins of the cheapest warping's cost, divided by its steps (equations 4.4, 4.5).
fn warped(one: &Lanes, other: &Lanes) -> f32 {
    /// For each bin, the cost so far and the steps taken.
    type Cell = [[f32; BINS]; 2];
    const BARRED: Cell = [[f32::INFINITY; BINS]; 2];
    let mut row = [BARRED; SAMPLES];
    let mut start = [[0.0; BINS]; 2];
    for own in one {
        let (mut diagonal, mut left) = (std::mem::replace(&mut start, BARRED), BARRED);
        for (above, others) in row.iter_mut().zip(other) {
            for bin in 0..BINS {
                let of = |cell: &Cell| (cell[0][bin], cell[1][bin]);
                let cheaper = |a: (f32, f32), b: (f32, f32)| if b.0 < a.0 { b } else { a };
                let (cost, steps) = cheaper(cheaper(of(&diagonal), of(above)), of(&left));
                let difference = own[bin] - others[bin];
                (left[0][bin], left[1][bin]) = (cost + difference * difference, steps + 1.0);
            }
            diagonal = std::mem::replace(above, left);
        }
    }
    let [costs, steps] = row[SAMPLES - 1];
    costs
        .iter()
        .zip(steps)
        .map(|(cost, steps)| cost / steps)
        .sum()
}
