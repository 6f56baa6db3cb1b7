//! Sums of rows of numbers, written so that they compile to vector instructions.

#[inline]
pub fn add(sums: &mut [f32], factor: f32, row: &[f32]) {
    sums.iter_mut()
        .zip(row)
        .for_each(|(sum, value)| *sum += factor * value);
}

/// The sum of the rows, each times its factor.
pub fn combined(rows: &[f32], width: usize, factors: impl Iterator<Item = f32>) -> Vec<f32> {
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

pub fn dot(one: &[f32], other: &[f32]) -> f32 {
    const LANES: usize = 16;
    let ((ones, rest), (others, tail)) = (one.as_chunks::<LANES>(), other.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (one, other) in ones.iter().zip(others) {
        for lane in 0..LANES {
            sums[lane] += one[lane] * other[lane];
        }
    }
    sums.iter().sum::<f32>() + rest.iter().zip(tail).map(|(a, b)| a * b).sum::<f32>()
}

/// The mean of some rows of this width.
pub fn mean<Row: Iterator<Item = f32>>(rows: impl Iterator<Item = Row>, width: usize) -> Vec<f32> {
    let (mut sums, mut count) = (vec![0.0; width], 0.0);
    for row in rows {
        sums.iter_mut()
            .zip(row)
            .for_each(|(sum, value)| *sum += value);
        count += 1.0;
    }
    sums.iter_mut().for_each(|sum| *sum /= count);
    sums
}

/// The squared distance between two lists of degrees. None as soon as it passes `limit`.
pub fn apart(one: &[f32], other: impl Iterator<Item = f32>, limit: f32) -> Option<f32> {
    (one.iter().zip(other)).try_fold(0.0, |sum, (a, b)| {
        Some(sum + (a - b) * (a - b)).filter(|&sum| sum < limit)
    })
}
