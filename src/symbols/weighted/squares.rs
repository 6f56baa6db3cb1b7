//! Weighted least squares that takes its columns one at a time, each time the one that helps most.

use super::cases::Aim;
use super::rows::{add, combined};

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

/// How much each column of some rows would do for `aims`, if it were the only one.
pub fn gains<Row: Iterator<Item = f32>>(
    rows: impl Iterator<Item = Row>,
    width: usize,
    aims: &[Aim],
    ridge: f32,
) -> impl Iterator<Item = f32> {
    let total: f32 = aims.iter().map(|aim| aim.weight).sum();
    let mean = aims.iter().map(|aim| aim.weight * aim.vote).sum::<f32>() / total;
    let ([mut sums, mut squares, mut pulls], mut values) =
        ([(); 3].map(|()| vec![0.0; width]), Vec::new());
    for (row, aim) in rows.zip(aims) {
        values.clear();
        values.extend(row);
        add(&mut sums, aim.weight, &values);
        add(&mut pulls, aim.weight * (aim.vote - mean), &values);
        (squares.iter_mut().zip(&values))
            .for_each(|(sum, value)| *sum += aim.weight * value * value);
    }
    (0..width).map(move |at| pulls[at].powi(2) / (ridge + squares[at] - sums[at].powi(2) / total))
}

struct Pivot {
    column: usize,
    factor: Vec<f32>,
    root: f32,
    step: f32,
}
