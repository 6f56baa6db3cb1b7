//! The matching of greatest gain, by shortest augmenting paths.
//!
//! A sheet has thousands of slots and lines, and each slot a few offers, so no matrix is built.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

/// For each row, the column that it gets. A row lists the columns that it could take, each with its gain.
pub fn best_matching(rows: &[Vec<(usize, i64)>], columns: usize) -> Vec<Option<usize>> {
    // Each row has a further column of its own, which stands for taking nothing.
    let choices = |row: usize| rows[row].iter().copied().chain([(columns + row, 0)]);
    let mut prices = vec![0_i64; columns + rows.len()];
    let mut holders: Vec<Option<usize>> = vec![None; prices.len()];
    // The column that each row holds, and its gain.
    let mut held = vec![(0, 0); rows.len()];
    for start in 0..rows.len() {
        let (mut queue, mut reached) = (BinaryHeap::new(), FxHashMap::default());
        let (mut row, mut base) = (start, 0);
        let (mut column, loss) = loop {
            let step = |(column, gain)| Reverse((base + prices[column] - gain, column, row, gain));
            queue.extend(choices(row).map(step));
            let (loss, column, from, gain) = std::iter::from_fn(|| queue.pop())
                .map(|Reverse(step)| step)
                .find(|step| !reached.contains_key(&step.1))
                .expect("the row's own column is free");
            reached.insert(column, (loss, from, gain));
            let Some(holder) = holders[column] else {
                break (column, loss);
            };
            (row, base) = (holder, loss + held[holder].1 - prices[column]);
        };
        for (&column, &(own, ..)) in &reached {
            prices[column] += loss - own;
        }
        loop {
            let (_, row, gain) = reached[&column];
            holders[column] = Some(row);
            (column, _) = std::mem::replace(&mut held[row], (column, gain));
            if row == start {
                break;
            }
        }
    }
    (held.into_iter())
        .map(|(column, _)| (column < columns).then_some(column))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn by_trying_all(rows: &[Vec<(usize, i64)>], taken: u32) -> i64 {
        let Some((first, rest)) = rows.split_first() else {
            return 0;
        };
        let free = first.iter().filter(|(column, _)| taken >> column & 1 == 0);
        free.map(|(column, gain)| gain + by_trying_all(rest, taken | 1 << column))
            .fold(by_trying_all(rest, taken), i64::max)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_other_matching_gains_more(rows in prop::collection::vec(prop::collection::btree_map(0..6_usize, 1..20_i64, 0..4), 0..7)) {
            let listed: Vec<Vec<_>> = rows.iter().map(|row| row.clone().into_iter().collect()).collect();
            let chosen = best_matching(&listed, 6);
            let gain: i64 = rows.iter().zip(&chosen).filter_map(|(row, column)| Some(row[&(*column)?])).sum();

            prop_assert_eq!(gain, by_trying_all(&listed, 0));
            prop_assert!((0..6).all(|column| chosen.iter().filter(|&&own| own == Some(column)).count() < 2));
        }
    }
}
