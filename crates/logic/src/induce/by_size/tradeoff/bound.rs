//! A lower bound on the cost of any choice.
//!
//! The cost of each rule and of each negative is shared out among the positives. Every positive
//! then pays for its cheapest rule and that rule's negatives, or for being missed, and no choice
//! costs less than they all pay. The shares move towards the positives that use them.

use super::problem::{Problem, weight};

/// No share falls below this, so that it can grow again.
const LEAST: f32 = 1e-5;
/// A positive uses the rules that cost it within about this much of its cheapest.
const BLUR: f32 = 0.02;
/// The part of itself by which a share moves in a step.
const PACE: f32 = 0.1;
/// Keeps the shares of what is hardly used from swinging.
const DAMPING: f32 = 0.02;
/// The weight of the last step in a running mean.
const RECENCY: f32 = 0.2;

#[derive(Default)]
pub struct Bound {
    pub cost: f32,
    /// By positive, what it pays.
    paid: Vec<f32>,
    /// By rule and by its positives, the price of the rule and then how much it is used.
    uses: Vec<Vec<f32>>,
    /// Laid out as the problem's shares are.
    negative_uses: Vec<f32>,
    /// How much of each rule the positives want, from 0 to 1.
    pub wanted: Vec<f32>,
}

fn row(table: &[f32], negative: u32, width: usize) -> &[f32] {
    &table[negative as usize * width..][..width]
}

/// Scales `shares` so that they add up to `cost`.
fn normalise(shares: &mut [f32], cost: f32) {
    let scale = cost / shares.iter().map(|share| share + LEAST).sum::<f32>();
    shares
        .iter_mut()
        .for_each(|share| *share = (*share + LEAST) * scale);
}

/// Moves shares towards those who use them more than the mean does. Returns that mean.
fn shift(shares: &mut [f32], uses: &[f32], cost: f32, pace: f32) -> f32 {
    let mean = shares
        .iter()
        .zip(uses)
        .map(|(share, used)| share * used)
        .sum::<f32>()
        / cost;
    let scale = pace / (mean + DAMPING);
    for (share, used) in shares.iter_mut().zip(uses) {
        *share *= 1.0 + ((used - mean) * scale).clamp(-0.5, 4.0 * pace);
    }
    normalise(shares, cost);
    mean
}

impl Bound {
    pub fn new(problem: &mut Problem) -> Self {
        let width = problem.positives.len().max(1);
        problem
            .rules
            .iter_mut()
            .for_each(|rule| normalise(&mut rule.shares, rule.cost));
        (problem.shares.chunks_mut(width).zip(&problem.negatives))
            .for_each(|(row, &cost)| normalise(row, cost));
        let mut bound = Self {
            uses: problem
                .rules
                .iter()
                .map(|rule| rule.shares.clone())
                .collect(),
            ..Self::default()
        };
        bound.wanted = vec![0.0; problem.rules.len()];

        bound.price(problem);
        bound
    }

    fn price(&mut self, problem: &Problem) {
        let width = problem.positives.len();
        self.paid.clone_from(&problem.positives);
        let mut sums = vec![0.0; width];
        for (rule, prices) in problem.rules.iter().zip(&mut self.uses) {
            sums.fill(0.0);
            for &negative in &rule.negatives {
                (sums.iter_mut().zip(row(&problem.shares, negative, width)))
                    .for_each(|(sum, share)| *sum += share);
            }
            for ((price, share), &positive) in
                prices.iter_mut().zip(&rule.shares).zip(&rule.positives)
            {
                *price = share + sums[positive as usize];
                self.paid[positive as usize] = self.paid[positive as usize].min(*price);
            }
        }
        self.cost = problem.spent + self.paid.iter().sum::<f32>();
    }

    /// One step uphill, which is `coarseness` times as blunt as the finest.
    pub fn improve(&mut self, problem: &mut Problem, coarseness: f32) {
        let (blur, pace) = (BLUR * coarseness, PACE * coarseness.sqrt());
        let width = problem.positives.len();
        let liking = |positive: usize, price: f32| {
            let excess = (price - self.paid[positive]) / (blur * problem.positives[positive]);
            // Nearly exp(-excess), but cheaper and the same on every machine.
            (0..3).fold((1.0 - excess / 8.0).max(0.0), |root: f32, _| root * root)
        };
        let mut totals = Vec::from_iter(
            (0..width).map(|positive| liking(positive, problem.positives[positive])),
        );
        for (rule, uses) in problem.rules.iter().zip(&mut self.uses) {
            for (used, &positive) in uses.iter_mut().zip(&rule.positives) {
                *used = liking(positive as usize, *used);
                totals[positive as usize] += *used;
            }
        }
        self.negative_uses.clear();
        self.negative_uses.resize(problem.shares.len(), 0.0);
        let mut spread = vec![0.0; width];
        for ((rule, uses), wanted) in problem
            .rules
            .iter_mut()
            .zip(&mut self.uses)
            .zip(&mut self.wanted)
        {
            spread.fill(0.0);
            for (used, &positive) in uses.iter_mut().zip(&rule.positives) {
                *used /= totals[positive as usize];
                spread[positive as usize] = *used;
            }
            for &negative in &rule.negatives {
                let sums = &mut self.negative_uses[negative as usize * width..][..width];
                sums.iter_mut()
                    .zip(&spread)
                    .for_each(|(sum, used)| *sum += used);
            }
            *wanted += RECENCY * (shift(&mut rule.shares, uses, rule.cost, pace) - *wanted);
        }
        let rows = problem
            .shares
            .chunks_mut(width)
            .zip(self.negative_uses.chunks(width));
        for ((shares, uses), &cost) in rows.zip(&problem.negatives) {
            shift(shares, uses, cost, pace);
        }
        self.price(problem);
    }

    /// A bound on the cost of the choices that take the rule at `position`.
    pub fn with_rule(&self, problem: &Problem, position: usize) -> f32 {
        let (rule, width) = (&problem.rules[position], problem.positives.len());
        let mut relief = vec![0.0; width];
        for &negative in &rule.negatives {
            (relief.iter_mut().zip(row(&problem.shares, negative, width)))
                .for_each(|(sum, share)| *sum += share);
        }
        rule.positives
            .iter()
            .for_each(|&positive| relief[positive as usize] = f32::INFINITY);
        let saved: f32 = relief
            .iter()
            .zip(&self.paid)
            .map(|(relief, paid)| paid.min(*relief))
            .sum();
        self.cost + rule.cost + weight(&problem.negatives, &rule.negatives) - saved
    }
}
