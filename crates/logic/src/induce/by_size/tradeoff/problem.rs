//! The choice that is left at one point of the search, kept as small as it can be.

use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Rule {
    /// Its position among the offers.
    pub offer: usize,
    pub cost: f32,
    /// Groups of examples, in rising order.
    pub positives: Vec<u32>,
    pub negatives: Vec<u32>,
    /// What each of its positives bears of its cost.
    pub shares: Vec<f32>,
}

/// Examples that the same rules cover are one group. Counts and costs are whole numbers.
#[derive(Clone)]
pub struct Problem {
    pub rules: Vec<Rule>,
    /// The size of each group.
    pub positives: Vec<f32>,
    pub negatives: Vec<f32>,
    /// By negative and then by positive, what the positive bears of the negative's cost.
    pub shares: Vec<f32>,
    /// The offers that are taken, and the cost that is already certain.
    pub taken: Vec<usize>,
    pub spent: f32,
}

pub fn weight(sizes: &[f32], groups: &[u32]) -> f32 {
    groups.iter().map(|&group| sizes[group as usize]).sum()
}

/// The new number of each group that still has members and rules, and the sizes of the new groups.
fn regrouped<'a>(
    sizes: &[f32],
    covers: impl Iterator<Item = &'a Vec<u32>>,
) -> (Vec<Option<u32>>, Vec<f32>) {
    let mut covering = vec![Vec::new(); sizes.len()];
    for (rule, cover) in covers.enumerate() {
        cover
            .iter()
            .for_each(|&group| covering[group as usize].push(rule));
    }
    let (mut numbers, mut merged) = (BTreeMap::new(), Vec::new());
    let renumber = |(rules, &size): (Vec<usize>, &f32)| {
        (size > 0.0 && !rules.is_empty()).then(|| {
            let number = *numbers.entry(rules).or_insert(merged.len());
            merged.resize(numbers.len(), 0.0);
            merged[number] += size;
            number as u32
        })
    };
    (
        covering.into_iter().zip(sizes).map(renumber).collect(),
        merged,
    )
}

impl Problem {
    pub fn take(&mut self, rule: usize) {
        let rule = self.rules.remove(rule);
        self.taken.push(rule.offer);
        self.spent += rule.cost;
        rule.negatives.iter().for_each(|&group| self.concede(group));
        rule.positives
            .iter()
            .for_each(|&group| self.positives[group as usize] = 0.0);
    }

    /// Pays for a group of negatives, which any rule may then cover for nothing.
    fn concede(&mut self, group: u32) {
        self.spent += std::mem::take(&mut self.negatives[group as usize]);
    }

    /// Drops the rules that cannot pay or that another does as well as, and merges groups.
    pub fn simplify(&mut self) {
        self.rules
            .retain(|rule| weight(&self.positives, &rule.positives) > rule.cost);
        self.drop_outdone();
        let (of_positive, positives) = regrouped(
            &self.positives,
            self.rules.iter().map(|rule| &rule.positives),
        );
        let (of_negative, negatives) = regrouped(
            &self.negatives,
            self.rules.iter().map(|rule| &rule.negatives),
        );
        self.spent += self.positives.iter().sum::<f32>() - positives.iter().sum::<f32>();
        let mut shares = vec![0.0; positives.len() * negatives.len()];
        for (row, negative) in self
            .shares
            .chunks(self.positives.len().max(1))
            .zip(&of_negative)
        {
            for (share, positive) in row.iter().zip(&of_positive) {
                if let (Some(negative), Some(positive)) = (negative, positive) {
                    shares[*negative as usize * positives.len() + *positive as usize] += share;
                }
            }
        }
        for rule in &mut self.rules {
            let mut own = BTreeMap::<u32, f32>::new();
            for (&group, share) in rule.positives.iter().zip(&rule.shares) {
                if let Some(group) = of_positive[group as usize] {
                    *own.entry(group).or_default() += share;
                }
            }
            (rule.positives, rule.shares) = own.into_iter().unzip();
            rule.negatives = rule
                .negatives
                .iter()
                .filter_map(|&group| of_negative[group as usize])
                .collect();
            rule.negatives.sort_unstable();
            rule.negatives.dedup();
        }
        (self.positives, self.negatives, self.shares) = (positives, negatives, shares);
    }

    /// A rule is outdone if putting another in its place can never cost more.
    fn drop_outdone(&mut self) {
        let is_within = |sizes: &[f32], groups: &[u32], other: &[u32], room: &mut f32| {
            groups.iter().all(|group| {
                if sizes[*group as usize] > 0.0 && other.binary_search(group).is_err() {
                    *room -= sizes[*group as usize];
                }
                *room >= 0.0
            })
        };
        let gain = |rule: &Rule| {
            weight(&self.positives, &rule.positives)
                - weight(&self.negatives, &rule.negatives)
                - rule.cost
        };
        // Only a rule that gains as much can outdo another.
        let mut rules = std::mem::take(&mut self.rules);
        rules.sort_by_cached_key(|rule| -gain(rule) as i64);
        for rule in rules {
            let outdoes = |other: &Rule| {
                let mut room = rule.cost - other.cost;
                room >= 0.0
                    && is_within(
                        &self.negatives,
                        &other.negatives,
                        &rule.negatives,
                        &mut room,
                    )
                    && is_within(
                        &self.positives,
                        &rule.positives,
                        &other.positives,
                        &mut room,
                    )
            };
            if !self.rules.iter().any(outdoes) {
                self.rules.push(rule);
            }
        }
    }
}
