//! What a rule must cover to be part of a better program.

use fixedbitset::FixedBitSet;

use super::prices::Prices;

/// With more sets of partners than this, none are listed.
const MOST_PARTNERSHIPS: usize = 2000;

/// By positive, the sets of partners that cover it. A set's bit is its number modulo 64, and so
/// may stand for several sets, which only asks less of a rule.
pub struct Partners(Vec<u64>);

impl Partners {
    /// Lists every set of `rules`, given as covers and sizes, that has at most `room` literals.
    pub fn new<'a>(
        rules: impl Iterator<Item = (&'a FixedBitSet, usize)>,
        room: usize,
        positives: usize,
    ) -> Option<Self> {
        let mut unions = vec![(FixedBitSet::with_capacity(positives), 0)];
        for (cover, size) in rules.filter(|rule| rule.1 <= room) {
            let fitting = unions.iter().filter(|union| union.1 + size <= room);
            let wider = Vec::from_iter(fitting.map(|union| (&union.0 | cover, union.1 + size)));
            unions.extend(wider);
            if unions.len() > MOST_PARTNERSHIPS {
                return None;
            }
        }
        unions.sort_by_cached_key(|union| usize::MAX - union.0.count_ones(..));
        let mut widest = Vec::<FixedBitSet>::new();
        for (union, _) in unions {
            if !widest.iter().any(|wider| union.is_subset(wider)) {
                widest.push(union);
            }
        }
        let mut sets = vec![0; positives];
        for (number, union) in widest.iter().enumerate() {
            union
                .ones()
                .for_each(|positive| sets[positive] |= 1 << (number % 64));
        }
        Some(Self(sets))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Demand<'a> {
    /// How many positives.
    pub positives: usize,
    /// It must be worth its size at these prices.
    pub prices: Option<(&'a Prices, usize)>,
    /// One of these sets must cover all that it does not.
    pub partners: Option<&'a Partners>,
}

/// How much a cover may lose and still meet a demand.
pub struct Spare<'a> {
    positives: usize,
    worth: f64,
    prices: &'a [f64],
    /// The sets of partners that would still make up for it.
    sets: u64,
    partners: &'a [u64],
}

impl<'a> Demand<'a> {
    /// Gives `None` if the cover is too small already. Its first `positives` members are positives.
    pub fn spare(self, cover: &FixedBitSet, positives: usize) -> Option<Spare<'a>> {
        let positives = cover
            .count_ones(..positives.min(cover.len()))
            .checked_sub(self.positives)?;
        let partners = self.partners.map_or([].as_slice(), |partners| &partners.0);
        let sets = (cover.zeroes().map_while(|positive| partners.get(positive)))
            .try_fold(u64::MAX, |sets, own| {
                Some(sets & own).filter(|&sets| sets != 0)
            })?;
        let (worth, prices) = (self.prices).map_or((0.0, [].as_slice()), |(prices, size)| {
            (prices.surplus(cover, size), &prices.by_positive)
        });
        (worth >= 0.0).then_some(Spare {
            positives,
            worth,
            prices,
            sets,
            partners,
        })
    }
}

impl Spare<'_> {
    /// Returns whether the demand is still met.
    #[inline]
    pub fn lose(&mut self, positive: usize) -> bool {
        self.worth -= self.prices.get(positive).unwrap_or(&0.0);
        self.sets &= self.partners.get(positive).unwrap_or(&u64::MAX);
        let had_spare = self.positives > 0;
        self.positives -= usize::from(had_spare);
        had_spare && self.worth >= 0.0 && self.sets != 0
    }
}
