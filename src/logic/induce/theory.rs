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
    let mut chosen = Vec::new();
    let mut improved = true;
    while improved {
        improved = false;
        while chosen.len() < most
            && let Some(best) = best_addition(offers, &chosen)
        {
            chosen.push(best);
        }
        for position in (0..chosen.len()).rev() {
            let mut others = chosen.clone();
            others.remove(position);
            others.extend(best_addition(offers, &others));
            if worth(offers, &others) > worth(offers, &chosen) + 1e-9 {
                (chosen, improved) = (others, true);
                break;
            }
        }
    }
    chosen
}

fn union(offers: &[Offer], chosen: &[usize]) -> FixedBitSet {
    let mut covered = FixedBitSet::new();
    chosen
        .iter()
        .for_each(|&offer| covered.union_with(&offers[offer].covers));
    covered
}

fn worth(offers: &[Offer], chosen: &[usize]) -> f64 {
    union(offers, chosen).count_ones(..) as f64
        - chosen.iter().map(|&offer| offers[offer].cost).sum::<f64>()
}

fn best_addition(offers: &[Offer], chosen: &[usize]) -> Option<usize> {
    let covered = union(offers, chosen);
    let gains = offers
        .iter()
        .map(|offer| offer.covers.difference(&covered).count() as f64 - offer.cost)
        .enumerate();
    gains
        .filter(|&(_, gain)| gain > 0.0)
        .min_by(|one, other| other.1.total_cmp(&one.1))
        .map(|(offer, _)| offer)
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
}
