//! Weighted least squares that takes its columns one at a time, each time the one that helps most.

use super::cases::Aim;

/// Some columns, each with its weight, and a constant.
pub struct Fit {
    pub weights: Vec<(usize, f32)>,
    pub constant: f32,
}

/// Fits `count` of the columns of `rows`, which lie end to end, to `aims`. `ridge` is the price of a squared weight.
///
/// This is a Cholesky factoring that pivots on the gain, so only the chosen columns of the Gram matrix are made.
pub fn fit(mut rows: Vec<f32>, aims: &[Aim], count: usize, ridge: f32) -> Fit {
    let width = rows.len() / aims.len();
    let total: f32 = aims.iter().map(|aim| aim.weight).sum();
    let means = combined(&rows, width, aims.iter().map(|aim| aim.weight / total));
    let mut spreads = vec![ridge; width];
    for (row, aim) in rows.chunks_exact_mut(width).zip(aims) {
        for ((value, mean), spread) in row.iter_mut().zip(&means).zip(&mut spreads) {
            *value -= mean;
            *spread += aim.weight * *value * *value;
        }
    }
    let mut pulls = combined(&rows, width, aims.iter().map(|aim| aim.weight * aim.vote));
    let mut pivots: Vec<Pivot> = Vec::new();
    for _ in 0..count.min(width) {
        let gains = pulls
            .iter()
            .zip(&spreads)
            .map(|(pull, spread)| pull * pull / spread);
        let open = gains
            .enumerate()
            .filter(|&(column, _)| spreads[column].is_finite());
        let Some((column, _)) = open.max_by(|one, other| one.1.total_cmp(&other.1)) else {
            break;
        };
        let own = rows
            .chunks_exact(width)
            .zip(aims)
            .map(|(row, aim)| aim.weight * row[column]);
        let mut factor = combined(&rows, width, own);
        for earlier in &pivots {
            add(&mut factor, -earlier.factor[column], &earlier.factor);
        }
        let root = spreads[column].sqrt();
        let step = pulls[column] / root;
        for ((own, pull), spread) in factor.iter_mut().zip(&mut pulls).zip(&mut spreads) {
            *own /= root;
            *pull -= step * *own;
            *spread = (*spread - *own * *own).max(ridge);
        }
        spreads[column] = f32::INFINITY;
        pivots.push(Pivot {
            column,
            factor,
            root,
            step,
        });
    }
    let mut weights: Vec<(usize, f32)> = Vec::new();
    for pivot in pivots.iter().rev() {
        let later: f32 = weights
            .iter()
            .map(|&(column, weight)| pivot.factor[column] * weight)
            .sum();
        weights.push((pivot.column, (pivot.step - later) / pivot.root));
    }
    let mean: f32 = aims.iter().map(|aim| aim.weight * aim.vote / total).sum();
    let explained: f32 = weights
        .iter()
        .map(|&(column, weight)| weight * means[column])
        .sum();
    Fit {
        weights,
        constant: mean - explained,
    }
}

struct Pivot {
    column: usize,
    factor: Vec<f32>,
    root: f32,
    step: f32,
}

#[inline]
fn add(sums: &mut [f32], factor: f32, row: &[f32]) {
    sums.iter_mut()
        .zip(row)
        .for_each(|(sum, value)| *sum += factor * value);
}

/// The sum of the rows, each times its factor.
fn combined(rows: &[f32], width: usize, factors: impl Iterator<Item = f32>) -> Vec<f32> {
    let (mut sums, factors) = (vec![0.0; width], factors.collect::<Vec<_>>());
    let (fours, rest) = factors.as_chunks::<4>();
    // Four rows at a time spare three quarters of the stores.
    for (rows, [a, b, c, d]) in rows.chunks_exact(4 * width).zip(fours) {
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|at| &rows[at * width..][..width]);
        for (at, sum) in sums[..width].iter_mut().enumerate() {
            *sum += (a * first[at] + b * second[at]) + (c * third[at] + d * fourth[at]);
        }
    }
    for (row, &factor) in rows.chunks_exact(width).skip(4 * fours.len()).zip(rest) {
        add(&mut sums, factor, row);
    }
    sums
}
