//! Descriptors on the unit disc, whose magnitudes a turn or a mirror leaves alone (section 4.1.2).

use std::array::from_fn;
use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};

use super::{Descriptor, Glyph, euclidean};

const RINGS: usize = 32;
/// Angular frequencies from 0, which is also one more than the highest order of Zernike moment.
const WAVES: usize = 13;
const RADIAL_WAVES: usize = 5;

type Complex = [f32; 2];

fn product([a, b]: Complex, [c, d]: Complex) -> Complex {
    [a * c - b * d, a * d + b * c]
}

/// For each ring, the Fourier coefficients of its ink over the angle.
struct Rings([[Complex; WAVES]; RINGS]);

impl Rings {
    fn of(glyph: &Glyph) -> Self {
        let mut rings = [[[0.0; 2]; WAVES]; RINGS];
        for [x, y] in glyph.in_unit_disc() {
            let radius = (x * x + y * y).sqrt().max(f32::MIN_POSITIVE);
            let mut wave = [1.0, 0.0];
            for sum in &mut rings[((radius * RINGS as f32) as usize).min(RINGS - 1)] {
                *sum = [sum[0] + wave[0], sum[1] + wave[1]];
                wave = product(wave, [x / radius, -y / radius]);
            }
        }
        Self(rings)
    }

    /// The size of one angular frequency, summed over the rings with a weight for each radius.
    fn magnitude(&self, wave: usize, weight: impl Fn(f32) -> Complex) -> f32 {
        let terms =
            self.0.iter().enumerate().map(|(ring, waves)| {
                product(waves[wave], weight((ring as f32 + 0.5) / RINGS as f32))
            });
        let [real, imaginary] = terms.fold([0.0; 2], |[a, b], [c, d]| [a + c, b + d]);
        real.hypot(imaginary)
    }
}

/// The generic Fourier descriptor: the two-dimensional spectrum of the picture in polar coordinates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fourier(Vec<f32>);

impl Fourier {
    pub(super) fn mean<'a>(all: impl ExactSizeIterator<Item = &'a Self>) -> Self {
        let (count, mut mean) = (all.len() as f32, vec![0.0; RADIAL_WAVES * WAVES - 1]);
        for one in all {
            (mean.iter_mut().zip(&one.0)).for_each(|(mean, own)| *mean += own / count);
        }
        Self(mean)
    }
}

impl Descriptor for Fourier {
    fn of(glyph: &Glyph) -> Self {
        let rings = Rings::of(glyph);
        let magnitude = |at: usize| {
            rings.magnitude(at % WAVES, |radius| {
                let (sine, cosine) = (TAU * (at / WAVES) as f32 * radius).sin_cos();
                // A polar raster samples each ring equally often, however long it is.
                [cosine / radius, -sine / radius]
            })
        };
        let total = magnitude(0);
        Self(
            (1..RADIAL_WAVES * WAVES)
                .map(|at| magnitude(at) / total)
                .collect(),
        )
    }

    fn distance(&self, other: &Self) -> f32 {
        euclidean(&self.0, &other.0)
    }
}

/// The magnitudes of the Zernike moments of orders 2 to 12, over the amount of ink.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Zernike(Vec<f32>);

impl Descriptor for Zernike {
    fn of(glyph: &Glyph) -> Self {
        let rings = Rings::of(glyph);
        let ink = rings.magnitude(0, |_| [1.0, 0.0]);
        let moment = |(order, wave): (usize, usize)| {
            let sum = rings.magnitude(wave, |radius| [radial(order, wave, radius), 0.0]);
            // This scale makes the polynomials orthonormal.
            sum * ((order + 1) as f32).sqrt() / ink
        };
        let waves = |order| {
            (order % 2..=order)
                .step_by(2)
                .map(move |wave| (order, wave))
        };
        Self((2..WAVES).flat_map(waves).map(moment).collect())
    }

    fn distance(&self, other: &Self) -> f32 {
        euclidean(&self.0, &other.0)
    }
}

/// Zernike's radial polynomial.
fn radial(order: usize, wave: usize, radius: f32) -> f32 {
    let factorials: [f64; WAVES] = from_fn(|of| (1..=of).product::<usize>() as f64);
    let (high, low) = ((order + wave) / 2, (order - wave) / 2);
    let term = |step: usize| {
        let divisor = factorials[step] * factorials[high - step] * factorials[low - step];
        let power = f64::from(radius).powi((order - 2 * step) as i32);
        (-1.0_f64).powi(step as i32) * factorials[order - step] / divisor * power
    };
    (0..=low).map(term).sum::<f64>() as f32
}
