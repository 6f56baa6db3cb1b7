//! The rules with the fewest literals plus misjudged examples, by branch and bound.
//!
//! Rules may cover the same negatives, which then count once. That defeats any bound that weighs
//! rules one by one, so the [`bound`] here weighs positives instead.

mod bound;
mod problem;

use crate::induce::theory::Offer;
use bound::Bound;
use problem::{Problem, Rule, weight};

/// The steps that improve the first bound, and each later one, which starts from its parent's.
const FIRST_STEPS: usize = 300;
const LATER_STEPS: usize = 30;
/// The most pairs of a positive and a negative, and the most offers, that fit in memory and time.
const MOST_PAIRS: usize = 1 << 22;
const MOST_OFFERS: usize = 50_000;

pub fn can_trade_off(offers: &[Offer], [positives, negatives]: [usize; 2]) -> bool {
    positives * negatives <= MOST_PAIRS && offers.len() <= MOST_OFFERS
}

/// The cheapest offers, if any cost less than `to_beat`. Once stopped, it gives the best so far.
pub fn trade_off(
    offers: &[Offer],
    [positives, negatives]: [usize; 2],
    to_beat: usize,
    is_stopped: &dyn Fn() -> bool,
) -> Option<Vec<usize>> {
    let rule = |(position, offer): (usize, &Offer)| {
        let (covered, wrong): (Vec<_>, Vec<_>) = offer
            .covers
            .ones()
            .partition(|&example| example < positives);
        Rule {
            offer: position,
            cost: offer.cost as f32,
            shares: vec![0.0; covered.len()],
            positives: covered.iter().map(|&example| example as u32).collect(),
            negatives: wrong
                .iter()
                .map(|&example| (example - positives) as u32)
                .collect(),
        }
    };
    let problem = Problem {
        rules: offers.iter().enumerate().map(rule).collect(),
        positives: vec![1.0; positives],
        negatives: vec![1.0; negatives],
        shares: Vec::new(),
        taken: Vec::new(),
        spent: 0.0,
    };
    let (mut best, mut to_beat, mut steps) = (None, to_beat as f32, FIRST_STEPS);
    let mut pending = vec![problem];
    while let Some(mut problem) = pending.pop().filter(|_| !is_stopped()) {
        problem.simplify();
        let cost = problem.spent + problem.positives.iter().sum::<f32>();
        if cost < to_beat {
            (best, to_beat) = (Some(problem.taken.clone()), cost);
        }
        // Costs are whole, and the rest is far more than rounding makes.
        let most = (to_beat - 0.98) * 1.0001;
        let bound = tightened(
            &mut problem,
            std::mem::replace(&mut steps, LATER_STEPS),
            most,
            is_stopped,
        );
        if let Some(taken) = bound.and_then(|bound| branch(&mut problem, &bound, most)) {
            pending.extend([problem, taken]);
        }
    }
    best
}

/// A bound after some steps, unless it has passed `most`.
fn tightened(
    problem: &mut Problem,
    steps: usize,
    most: f32,
    is_stopped: &dyn Fn() -> bool,
) -> Option<Bound> {
    let mut bound = (!problem.rules.is_empty()).then(|| Bound::new(problem))?;
    for step in 0..steps {
        if bound.cost > most || is_stopped() {
            return None;
        }
        let early = (steps - step).saturating_sub(LATER_STEPS) as f32 / steps as f32;
        bound.improve(problem, 1.0 + 5.0 * early * early);
    }
    (bound.cost <= most).then_some(bound)
}

/// Drops the rules that would cost more than `most`, and the one most in doubt. Gives the problem
/// that takes that one instead.
fn branch(problem: &mut Problem, bound: &Bound, most: f32) -> Option<Problem> {
    let is_open =
        Vec::from_iter((0..problem.rules.len()).map(|rule| bound.with_rule(problem, rule) <= most));
    let stake = |&position: &usize| {
        let (rule, wanted) = (&problem.rules[position], bound.wanted[position]);
        // A rule that is wholly wanted still comes before one that is not wanted at all.
        wanted * (1.05 - wanted) * (rule.cost + weight(&problem.negatives, &rule.negatives))
    };
    let open = (0..problem.rules.len()).filter(|&rule| is_open[rule]);
    let chosen = open.max_by(|one, other| stake(one).total_cmp(&stake(other)))?;
    let position = is_open[..chosen].iter().filter(|&&is_open| is_open).count();
    let mut is_open = is_open.into_iter();
    problem.rules.retain(|_| is_open.next() == Some(true));
    let mut taken = problem.clone();
    taken.take(position);
    problem.rules.remove(position);
    Some(taken)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::induce::theory::Chooser;

    #[test]
    fn the_choice_is_as_good_as_that_of_a_search_without_these_bounds() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..150 {
            let odds = [4 + round as u8 % 3, 6 + round as u8 % 17];
            let offer = |_| Offer {
                covers: (0..90)
                    .filter(|example| random.u8(..odds[example / 60]) == 0)
                    .collect(),
                cost: f64::from(random.u8(2..7)),
            };
            let offers: Vec<_> = (0..14).map(offer).collect();
            let chooser = Chooser::new(&offers, usize::MAX, 60);
            let exact = chooser.best(-1.0, u64::MAX, &|| false).offers.unwrap();
            let chosen = trade_off(&offers, [60, 30], 61, &|| false).unwrap();
            assert_eq!(chooser.worth(&chosen), chooser.worth(&exact));
        }
    }
}
