//! Finds against labelled boxes: which are right, and precision, recall and average precision by class.

use std::collections::BTreeMap;

use kurbo::Rect;

use super::tally::Tally;
use crate::ink::geometry::BoxIndex;
use crate::ink::geometry::polygon::overlap;

/// A true symbol or a find.
#[derive(Clone, Debug, PartialEq)]
pub struct Boxed {
    pub file: String,
    pub page: usize,
    pub label: String,
    pub bounds: Rect,
    pub score: f64,
}

/// For each find whether it is right, and for each true symbol whether it was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matching {
    pub is_right: Vec<bool>,
    pub is_found: Vec<bool>,
}

/// The figures of one class, or of all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures {
    pub tally: Tally,
    /// The area under the curve of the best precision at each recall or more.
    pub average_precision: f64,
}

/// The positions of `finds`, best first.
fn by_score(finds: &[Boxed]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..finds.len()).collect();
    order.sort_by(|&one, &other| finds[other].score.total_cmp(&finds[one].score));
    order
}

/// Gives each find, best first, the free true symbol of its class that it overlaps most, if by `least`.
pub fn matching(truth: &[Boxed], finds: &[Boxed], least: f64) -> Matching {
    let key = |boxed: &'_ Boxed| (boxed.file.clone(), boxed.page, boxed.label.clone());
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    truth
        .iter()
        .enumerate()
        .for_each(|(position, symbol)| alike.entry(key(symbol)).or_default().push(position));
    let with_index = |(key, own): (_, Vec<usize>)| {
        (
            key,
            (
                BoxIndex::new(own.iter().map(|&symbol| truth[symbol].bounds)),
                own,
            ),
        )
    };
    let alike: BTreeMap<_, _> = alike.into_iter().map(with_index).collect();
    let mut matching = Matching {
        is_right: vec![false; finds.len()],
        is_found: vec![false; truth.len()],
    };
    for position in by_score(finds) {
        let find = &finds[position];
        let near = (alike.get(&key(find)).into_iter())
            .flat_map(|(index, own)| index.touching(find.bounds).map(|at| own[at]));
        let free = near.filter(|&symbol| !matching.is_found[symbol]);
        let overlaps = free.map(|symbol| (symbol, overlap(truth[symbol].bounds, find.bounds)));
        if let Some((symbol, _)) = overlaps
            .filter(|&(_, overlap)| overlap >= least)
            .max_by(|one, other| one.1.total_cmp(&other.1).then(one.0.cmp(&other.0)))
        {
            (matching.is_right[position], matching.is_found[symbol]) = (true, true);
        }
    }
    matching
}

impl Matching {
    /// The figures of the class `label`, or of all classes together.
    pub fn figures(&self, truth: &[Boxed], finds: &[Boxed], label: Option<&str>) -> Figures {
        let is_wanted = |boxed: &Boxed| label.is_none_or(|label| label == boxed.label);
        let wanted = truth.iter().filter(|symbol| is_wanted(symbol)).count();
        let ranked: Vec<usize> = by_score(finds)
            .into_iter()
            .filter(|&find| is_wanted(&finds[find]))
            .collect();
        let hits = (1..).zip(&ranked).filter(|(_, find)| self.is_right[**find]);
        let precisions: Vec<f64> = (1..)
            .zip(hits)
            .map(|(right, (rank, _))| f64::from(right) / f64::from(rank))
            .collect();
        let best_onward = precisions
            .iter()
            .rev()
            .scan(0.0, |best: &mut f64, &precision| {
                *best = best.max(precision);
                Some(*best)
            });
        let average_precision = best_onward.sum::<f64>() / wanted.max(1) as f64 + 0.0;
        Figures {
            tally: Tally {
                wanted,
                found: ranked.len(),
                right: precisions.len(),
            },
            average_precision,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_find_of_one_symbol_is_wrong_and_lowers_the_precision_after_it() {
        let boxed = |x: f64, score| Boxed {
            file: "a".into(),
            page: 1,
            label: "diode".into(),
            bounds: Rect::new(x, 0.0, x + 10.0, 10.0),
            score,
        };
        let truth = [
            boxed(0.0, 1.0),
            boxed(20.0, 1.0),
            boxed(40.0, 1.0),
            boxed(60.0, 1.0),
        ];
        let finds = [
            boxed(1.0, 0.9),
            boxed(0.0, 0.8),
            boxed(22.0, 0.7),
            boxed(46.0, 0.6),
        ];

        let matching = matching(&truth, &finds, 0.5);
        assert_eq!(matching.is_right, [true, false, true, false]);
        let figures = matching.figures(&truth, &finds, Some("diode"));
        assert_eq!(
            (
                figures.tally.precision(),
                figures.tally.recall(),
                figures.tally.f()
            ),
            (Some(0.5), Some(0.5), 0.5)
        );
        assert!((figures.average_precision - (1.0 + 2.0 / 3.0) / 4.0).abs() < 1e-12);
    }
}
