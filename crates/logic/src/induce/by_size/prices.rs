//! A bound on what a further rule must cover, from prices on the positives.
//!
//! Prices are set so that no known rule covers more worth than it has literals; they are a solution
//! of the dual of the covering problem. A program that covers every positive then has as many
//! literals as the prices add up to, and more by what each of its rules falls short. So a rule that
//! falls short by much is in no better program, for as long as no rule is found that beats the prices.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

/// More than rounding makes.
const MARGIN: f64 = 1e-6;
/// The rounds of adjusting the prices, and the turns that the rules' shares get in each.
const ROUNDS: usize = 60;
const TURNS: usize = 4;

pub struct Prices {
    pub by_positive: Vec<f64>,
    /// How far a rule of a better program may fall short.
    gap: f64,
}

/// The positives that the same rules cover.
struct Group {
    rules: Vec<usize>,
    members: Vec<usize>,
}

impl Prices {
    /// `rules` gives covers and sizes, and together they cover all `positives` in `best` literals.
    pub fn new(rules: &[(&FixedBitSet, usize)], positives: usize, best: usize) -> Self {
        let mut by_rules = IndexMap::<Vec<usize>, Vec<usize>>::new();
        for positive in 0..positives {
            let covering = (0..rules.len()).filter(|&rule| rules[rule].0.contains(positive));
            by_rules
                .entry(covering.collect())
                .or_default()
                .push(positive);
        }
        let groups = Vec::from_iter(
            by_rules
                .into_iter()
                .map(|(rules, members)| Group { rules, members }),
        );
        let sizes = Vec::from_iter(rules.iter().map(|rule| rule.1 as f64));
        // Prices that add up to this leave no room for a smaller program. Higher ones are sooner beaten.
        let enough = (best - 1) as f64 + 1e3 * MARGIN;
        let prices = adjusted(&groups, &sizes, enough);
        let total: f64 = prices.iter().sum();
        let mut by_positive = vec![0.0; positives];
        for (group, price) in groups.iter().zip(prices) {
            let each = price * (enough / total).min(1.0) / group.members.len() as f64;
            group
                .members
                .iter()
                .for_each(|&positive| by_positive[positive] = each);
        }
        Self {
            by_positive,
            gap: (enough - total).max(0.0),
        }
    }

    fn worth(&self, cover: &FixedBitSet) -> f64 {
        cover
            .ones()
            .map_while(|positive| self.by_positive.get(positive))
            .sum()
    }

    /// The worth that a rule could lose and still be in a better program. It is negative if it is in none.
    pub fn surplus(&self, cover: &FixedBitSet, size: usize) -> f64 {
        self.worth(cover) + self.gap + MARGIN - size as f64
    }

    pub fn are_beaten_by(&self, cover: &FixedBitSet, size: usize) -> bool {
        self.worth(cover) > size as f64 + MARGIN
    }
}

/// By rule, the worth that it covers for each of its literals.
fn loads(groups: &[Group], sizes: &[f64], prices: &[f64]) -> Vec<f64> {
    let mut loads = vec![0.0; sizes.len()];
    for (group, price) in groups.iter().zip(prices) {
        group
            .rules
            .iter()
            .for_each(|&rule| loads[rule] += price / sizes[rule]);
    }
    loads
}

/// Prices by group that no rule beats, found by multiplicative updates. They start even and stop at
/// `enough`, because prices that rest on a few positives are easily beaten.
fn adjusted(groups: &[Group], sizes: &[f64], enough: f64) -> Vec<f64> {
    let even = enough
        / groups
            .iter()
            .map(|group| group.members.len())
            .sum::<usize>() as f64;
    let mut prices = Vec::from_iter(groups.iter().map(|group| even * group.members.len() as f64));
    let (mut shares, mut best) = (vec![1.0; sizes.len()], (0.0, Vec::new()));
    for _ in 0..ROUNDS {
        let mut fair = prices.clone();
        for _ in 0..TURNS {
            let loads = loads(groups, sizes, &fair);
            for (group, price) in groups.iter().zip(&mut fair) {
                *price /= group
                    .rules
                    .iter()
                    .map(|&rule| loads[rule])
                    .fold(MARGIN, f64::max);
            }
        }
        let total: f64 = fair.iter().sum();
        if total > best.0 {
            best = (total, fair);
        }
        if total >= enough {
            break;
        }
        let weights = prices.clone();
        for _ in 0..TURNS {
            for ((group, price), weight) in groups.iter().zip(&mut prices).zip(&weights) {
                *price = weight / group.rules.iter().map(|&rule| shares[rule]).sum::<f64>();
            }
            for (share, load) in shares.iter_mut().zip(loads(groups, sizes, &prices)) {
                *share = f64::max(*share * load, MARGIN);
            }
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_known_rule_beats_the_prices_and_no_rule_of_a_better_program_is_refused() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut refused = 0;
        for _ in 0..200 {
            let mut rule = |_| {
                (
                    FixedBitSet::from_iter((0..12).filter(|_| random.bool())),
                    random.usize(2..7),
                )
            };
            let owned = Vec::from_iter((0..8).map(&mut rule));
            let rules = Vec::from_iter(owned.iter().map(|(cover, size)| (cover, *size)));
            let chosen = |set: u32| {
                rules
                    .iter()
                    .enumerate()
                    .filter(move |(rule, _)| set >> rule & 1 == 1)
                    .map(|rule| rule.1)
            };
            let size = |set| chosen(set).map(|rule| rule.1).sum::<usize>();
            let is_whole = |&set: &u32| {
                (0..12).all(|positive| chosen(set).any(|rule| rule.0.contains(positive)))
            };
            let Some(smallest) = (0..256).filter(is_whole).min_by_key(|&set| size(set)) else {
                continue;
            };
            let prices = Prices::new(&rules, 12, size(smallest) + 1);
            let is_met =
                |&(cover, size): &(&FixedBitSet, usize)| prices.surplus(cover, size) >= 0.0;
            assert!(
                !rules
                    .iter()
                    .any(|&(cover, size)| prices.are_beaten_by(cover, size))
            );
            assert!(chosen(smallest).all(is_met));
            refused += rules.iter().filter(|rule| !is_met(rule)).count();
        }
        assert!(refused > 100, "only {refused} rules were refused");
    }
}
