//! Choosing a few clauses that together cover the positives.

use fixedbitset::FixedBitSet;

/// A clause on offer.
#[derive(Clone, Debug)]
pub struct Offer {
    pub covers: FixedBitSet,
    /// What the clause costs, counted in examples: it is only worth having if it adds more.
    pub cost: f64,
}

/// The positions of at most `most` offers that cover the most for the least cost.
///
/// It picks greedily, then drops and swaps for as long as that gains. Ties go to the earlier offer.
pub fn choose(offers: &[Offer], most: usize) -> Vec<usize> {
    Chooser::new(offers, most, usize::MAX).greedy(&|| false)
}

/// Less than any real difference in worth, and more than rounding makes.
const NOTHING: f64 = 1e-9;

/// Weighs sets of offers: each positive that they cover gains 1, and each negative loses 1.
pub struct Chooser<'a> {
    offers: &'a [Offer],
    most: usize,
    /// The examples from here on are negatives.
    positives: usize,
}

/// The result of an exhaustive choice.
pub struct Choice {
    /// The best offers, if any beat the worth that was to be beaten.
    pub offers: Option<Vec<usize>>,
    /// The search came to its end, so no other offers are better.
    pub is_proved: bool,
}

/// What an offer would add to those chosen.
#[derive(Clone, Copy)]
struct Addition {
    offer: usize,
    positives: f64,
    negatives: f64,
    cost: f64,
}

impl<'a> Chooser<'a> {
    pub fn new(offers: &'a [Offer], most: usize, positives: usize) -> Self {
        Self {
            offers,
            most,
            positives,
        }
    }

    pub fn worth(&self, chosen: &[usize]) -> f64 {
        let [positives, negatives] = self.fresh(&self.union(chosen), &FixedBitSet::new());
        positives
            - negatives
            - chosen
                .iter()
                .map(|&offer| self.offers[offer].cost)
                .sum::<f64>()
    }

    fn union(&self, chosen: &[usize]) -> FixedBitSet {
        let mut covered = FixedBitSet::new();
        chosen
            .iter()
            .for_each(|&offer| covered.union_with(&self.offers[offer].covers));
        covered
    }

    /// The numbers of positives and of negatives that are in `covers` and not in `covered`.
    fn fresh(&self, covers: &FixedBitSet, covered: &FixedBitSet) -> [f64; 2] {
        const BITS: usize = usize::BITS as usize;
        let mut counts = [0; 2];
        for (index, word) in covers.as_slice().iter().enumerate() {
            let fresh = word & !covered.as_slice().get(index).unwrap_or(&0);
            let positives = self.positives.saturating_sub(index * BITS).min(BITS);
            counts[0] += fresh.count_ones();
            counts[1] += fresh.unbounded_shr(positives as u32).count_ones();
        }
        [counts[0] - counts[1], counts[1]].map(f64::from)
    }

    fn addition(&self, offer: usize, covered: &FixedBitSet) -> Addition {
        let [positives, negatives] = self.fresh(&self.offers[offer].covers, covered);
        Addition {
            offer,
            positives,
            negatives,
            cost: self.offers[offer].cost,
        }
    }

    fn best_addition(&self, chosen: &[usize]) -> Option<usize> {
        let covered = self.union(chosen);
        let additions = (0..self.offers.len()).map(|offer| self.addition(offer, &covered));
        additions
            .map(|added| (added.offer, added.positives - added.negatives - added.cost))
            .filter(|&(_, gain)| gain > 0.0)
            .min_by(|one, other| other.1.total_cmp(&one.1))
            .map(|(offer, _)| offer)
    }

    fn greedy(&self, is_stopped: &dyn Fn() -> bool) -> Vec<usize> {
        let mut chosen = Vec::new();
        loop {
            while chosen.len() < self.most
                && let Some(best) = self.best_addition(&chosen)
            {
                chosen.push(best);
            }
            let swap = |position: usize| {
                let mut others = chosen.clone();
                others.remove(position);
                others.extend(self.best_addition(&others));
                (self.worth(&others) > self.worth(&chosen) + NOTHING).then_some(others)
            };
            match (0..chosen.len())
                .rev()
                .take_while(|_| !is_stopped())
                .find_map(swap)
            {
                Some(better) => chosen = better,
                None => return chosen,
            }
        }
    }

    /// Improves on the greedy choice by branch and bound, weighing at most `effort` additions.
    pub fn best(&self, to_beat: f64, effort: u64, is_stopped: &dyn Fn() -> bool) -> Choice {
        let mut search = Search {
            chooser: self,
            chosen: self.greedy(is_stopped),
            to_beat,
            effort,
            is_stopped,
            choice: Choice {
                offers: None,
                is_proved: true,
            },
        };
        search.note(self.worth(&search.chosen));
        search.chosen.clear();
        search.branch(&FixedBitSet::new(), 0.0, &mut (0..self.offers.len()));
        search.choice
    }
}

/// A search goes no deeper than this, which the stack bears.
const DEEPEST: usize = 1000;

struct Search<'a> {
    chooser: &'a Chooser<'a>,
    chosen: Vec<usize>,
    to_beat: f64,
    effort: u64,
    is_stopped: &'a dyn Fn() -> bool,
    choice: Choice,
}

impl Search<'_> {
    fn note(&mut self, worth: f64) {
        if worth > self.to_beat + NOTHING {
            (self.to_beat, self.choice.offers) = (worth, Some(self.chosen.clone()));
        }
    }

    /// Tries adding each subset of `offers` to those chosen.
    fn branch(
        &mut self,
        covered: &FixedBitSet,
        worth: f64,
        offers: &mut dyn ExactSizeIterator<Item = usize>,
    ) {
        self.note(worth);
        let chooser = self.chooser;
        if self.chosen.len() == chooser.most {
            return;
        }
        self.effort = self.effort.saturating_sub(offers.len() as u64);
        if self.effort == 0 || self.chosen.len() > DEEPEST || (self.is_stopped)() {
            self.choice.is_proved = false;
            return;
        }
        let mut additions: Vec<_> = offers
            .map(|offer| chooser.addition(offer, covered))
            .filter(|added| added.positives > added.cost)
            .collect();
        let mut reach = covered.clone();
        additions
            .iter()
            .for_each(|added| reach.union_with(&chooser.offers[added.offer].covers));
        let [left, _] = chooser.fresh(&reach, covered);
        let slack = worth + left - self.to_beat - NOTHING;
        additions.retain(|added| added.cost + added.negatives < slack);
        additions.sort_by(|one, other| {
            (one.cost * other.positives).total_cmp(&(other.cost * one.positives))
        });
        if gain_bound(&additions, left) + worth <= self.to_beat + NOTHING {
            return;
        }
        // If no positive may be missed, one of the offers that cover the rarest must be taken.
        let rarest = (slack <= 1.0)
            .then(|| self.rarest(&additions, &reach, covered))
            .flatten();
        let is_branch = |added: &Addition| {
            rarest.is_none_or(|example| chooser.offers[added.offer].covers.contains(example))
        };
        additions.sort_by_key(|added| !is_branch(added));
        for (position, added) in additions
            .iter()
            .enumerate()
            .take_while(|(_, added)| is_branch(added))
        {
            let (worth, rest) = (
                worth + added.positives - added.negatives - added.cost,
                &additions[position + 1..],
            );
            let further = if rarest.is_some() {
                left
            } else {
                gain_bound(rest, left - added.positives)
            };
            if worth + further > self.to_beat + NOTHING && self.choice.is_proved {
                self.chosen.push(added.offer);
                self.branch(
                    &(covered | &chooser.offers[added.offer].covers),
                    worth,
                    &mut rest.iter().map(|added| added.offer),
                );
                self.chosen.pop();
            }
        }
    }

    /// The positive within `reach` that is not yet covered, and that the fewest additions cover.
    fn rarest(
        &self,
        additions: &[Addition],
        reach: &FixedBitSet,
        covered: &FixedBitSet,
    ) -> Option<usize> {
        let mut counts = vec![0; reach.len()];
        for added in additions {
            self.chooser.offers[added.offer]
                .covers
                .difference(covered)
                .for_each(|example| counts[example] += 1);
        }
        let wanted = reach
            .difference(covered)
            .take_while(|&example| example < self.chooser.positives);
        wanted.min_by_key(|&example| counts[example])
    }
}

/// The most that `additions`, cheapest per positive first, could gain from `left` positives if
/// they did not overlap and could be taken in part.
fn gain_bound(additions: &[Addition], mut left: f64) -> f64 {
    let gains = additions.iter().map_while(|added| {
        let taken = added.positives.min(left);
        left -= taken;
        (taken > 0.0).then(|| taken * (1.0 - added.cost / added.positives))
    });
    gains.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_greedy_first_choice_is_dropped_once_others_cover_its_examples() {
        let offer = |covers: &[usize]| Offer {
            covers: covers.iter().copied().collect(),
            cost: 0.5,
        };
        let offers = [offer(&[1, 2, 3, 4]), offer(&[0, 1, 2]), offer(&[3, 4, 5])];
        assert_eq!(choose(&offers, 3), [1, 2]);
        assert_eq!(choose(&offers, 1), [0]);
    }

    #[test]
    fn the_exhaustive_choice_is_as_good_as_any_subset() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..400 {
            let (unit, positives) = [(0.001, 70), (1.0, 60)][round % 2];
            let most = random.usize(1..9);
            let offer = |_| Offer {
                covers: (0..70).filter(|_| random.u8(..4) == 0).collect(),
                cost: unit * f64::from(random.u8(1..6)),
            };
            let offers: Vec<_> = (0..8).map(offer).collect();
            let chooser = Chooser::new(&offers, most, positives);
            let subsets =
                (0..256).map(|set| Vec::from_iter((0..8).filter(|offer| set >> offer & 1 == 1)));
            let worths = subsets
                .filter(|subset| subset.len() <= most)
                .map(|subset| chooser.worth(&subset));

            let choice = chooser.best(-1.0, u64::MAX, &|| false);
            assert!(choice.is_proved);
            assert!(
                (chooser.worth(&choice.offers.unwrap()) - worths.fold(0.0, f64::max)).abs()
                    < NOTHING
            );
        }
    }
}
