//! The connected areas of a drawing, and the scales that each is drawn at.
//!
//! Without a scale, any box is a resistor. A zone's scales are those that its distinctive matches agree on,
//! and the one at which a symbol has its example's physical size.

use std::collections::BTreeMap;

use kurbo::{Point, Rect};
use petgraph::unionfind::UnionFind;

use super::{Match, chance};
use crate::ink::plot::Plot;

/// Scales are counted in steps of this much in their logarithm.
const STEP: f64 = 0.02;
/// A match supports the scales up to this many steps from its own.
const SPREAD: i32 = 4;
/// A match with these odds has half a vote. It counts in full if it has so many telling strokes.
const HALF_A_VOTE: f64 = 3.0;
const DISTINCTIVE: f64 = 8.0;
/// In votes: the most that one class has, the least that bears out a scale, and what does so in full.
const MOST_OF_A_CLASS: f64 = 1.5;
const LEAST_SUPPORT: f64 = 0.5;
const AMPLE_SUPPORT: f64 = 2.0;
/// A scale with this share of the best one's support is as good.
const RIVAL: f64 = 0.55;
/// One that is borne out this well is settled.
const SETTLED: f64 = 0.5;
/// The stated scale loses this share of its support where the symbols settle the matter.
const OVERRULED: f64 = 0.7;
/// Where they settle nothing, an odd scale costs this share less.
const UNKNOWN: f64 = 0.4;
/// A scale's support reaches so far in its logarithm, and then falls by a factor of e over this much.
const FREE: f64 = 0.015;
const FADE: f64 = 0.15;
/// Within this much of it, a scale is near the stated one.
const NEARBY: f64 = 0.3;

/// Pixels to one of the rules' units, each with how well it is borne out, up to 1. The best comes first.
type Scales = Vec<(f64, f64)>;

#[derive(Clone, Debug)]
pub struct Zones {
    side: f64,
    columns: usize,
    /// For each cell of a grid, its zone's name.
    names: Vec<usize>,
    /// Those that bear out some scale.
    zones: BTreeMap<usize, Scales>,
    /// What the whole page or any zone bears out, for zones with too few symbols to tell.
    page: Scales,
    /// What holds everywhere.
    stated: f64,
    /// The scale of each vote, and its box in the page's pixels.
    votes: Vec<(f64, Rect)>,
}

impl Zones {
    /// The areas of a page, which so far have only the `stated` scale.
    pub fn new(plot: &Plot, stated: f64) -> Self {
        let level = plot.headings.coarsest();
        let (columns, cells) = (level.columns, &level.cells);
        let mut sets = UnionFind::new(cells.len());
        for cell in (0..cells.len()).filter(|&cell| cells[cell] != 0) {
            let next = [1, columns - 1, columns, columns + 1].map(|step| cell + step);
            for next in next
                .into_iter()
                .filter(|&next| cells.get(next).is_some_and(|&bins| bins != 0))
            {
                if (next % columns).abs_diff(cell % columns) <= 1 {
                    sets.union(cell, next);
                }
            }
        }
        Self {
            side: level.side,
            columns,
            names: sets.into_labeling(),
            zones: BTreeMap::new(),
            page: Scales::new(),
            stated,
            votes: Vec::new(),
        }
    }

    /// Estimates the scales afresh from some `votes`, which are matches that do not share their ink, each with its class.
    pub fn learn(&mut self, votes: &[(usize, &Match)]) {
        let mut by_zone = BTreeMap::<usize, Vec<_>>::new();
        (votes.iter())
            .for_each(|&vote| by_zone.entry(self.name_of(vote.1)).or_default().push(vote));
        let own = (by_zone.into_iter()).map(|(name, votes)| (name, scales(&votes)));
        self.zones = own.filter(|(_, scales)| !scales.is_empty()).collect();
        self.page = self.distinct(scales(votes));
        self.votes = (votes.iter().map(|(_, one)| (one.scale(), one.bounds()))).collect();
    }

    /// The scales that the page or some zone bears out, the best first, without those that repeat another.
    fn distinct(&self, page: Scales) -> Scales {
        let of_zones = self.zones.values().map(|scales| scales[0]);
        let mut all: Scales = page.into_iter().chain(of_zones).collect();
        all.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut distinct = Scales::new();
        for one in all {
            distinct.extend(
                distinct
                    .iter()
                    .all(|known| !is_same(known.0, one.0))
                    .then_some(one),
            );
        }
        distinct
    }

    /// Each scale that is settled somewhere, with the box round the symbols that have it.
    pub fn settled(&self) -> impl Iterator<Item = (Rect, f64)> {
        let settled = self.page.iter().copied().filter(|one| one.1 > SETTLED);
        settled.filter_map(|(scale, _)| {
            let own = self.votes.iter().filter(|vote| is_same(vote.0, scale));
            Some((
                own.map(|vote| vote.1).reduce(|all, next| all.union(next))?,
                scale,
            ))
        })
    }

    /// The few scales that are best borne out, apart from the stated one. If none is so in full, a smaller and a larger.
    pub fn estimated(&self) -> Vec<f64> {
        /// Each costs one more search of the page.
        const MOST: usize = 4;
        /// A search at one scale serves as well for those within this much of it, in its logarithm.
        const SEARCHED: f64 = 0.12;
        const GUESSES: [f64; 2] = [0.63, 1.55];
        let all = &self.page;
        let best = all.first().map_or(0.0, |best| best.1);
        let mut scales: Vec<f64> = Vec::new();
        for &(scale, _) in all.iter().filter(|one| one.1 >= RIVAL * best) {
            let is_new = |searched: &f64| (scale / searched).ln().abs() > SEARCHED;
            if scales.len() < MOST && scales.iter().chain([&self.stated]).all(is_new) {
                scales.push(scale);
            }
        }
        let is_far = |guess: &f64| {
            scales
                .iter()
                .all(|known| (guess / known).ln().abs() > NEARBY)
        };
        let guesses = GUESSES.map(|ratio| ratio * self.stated).into_iter();
        let guesses = guesses.filter(|guess| best < 1.0 && is_far(guess));
        scales.iter().copied().chain(guesses).collect()
    }

    fn name_of(&self, one: &Match) -> usize {
        let Point { x, y } = one.pose.at(one.template.samples[0].point);
        let cell = (y / self.side) as usize * self.columns
            + ((x / self.side) as usize).min(self.columns - 1);
        self.names.get(cell).copied().unwrap_or(0)
    }

    /// How far a match is from the stated scale and from its zone's, or else any zone's, in its logarithm. Far off, letters and rooms are full of likenesses.
    pub(super) fn distance(&self, one: &Match) -> f64 {
        let settled = |scales: &Scales| {
            scales
                .first()
                .filter(|best| best.1 > SETTLED)
                .map(|best| best.0)
        };
        // A zone's lesser scales may be one mistake repeated, and so excuse nothing.
        let own = self.zones.get(&self.name_of(one)).and_then(settled);
        let of_others = self
            .zones
            .values()
            .chain([&self.page])
            .filter(|_| own.is_none());
        let settled = own.into_iter().chain(of_others.filter_map(settled));
        let apart = settled
            .chain([self.stated])
            .map(|scale| (one.scale() / scale).ln().abs());
        (apart.fold(f64::MAX, f64::min) - NEARBY).max(0.0)
    }

    /// From 0 to 1: how far a match is from every scale of its zone, if it may differ `tolerance` times for free.
    pub(super) fn oddness(&self, one: &Match, tolerance: f64) -> f64 {
        let own = self
            .zones
            .get(&self.name_of(one))
            .map_or(&[][..], Vec::as_slice);
        let sureness = own.first().map_or(0.0, |&(_, support)| support);
        let borrowed = self
            .page
            .iter()
            .map(|&(scale, support)| (scale, support * (1.0 - sureness)));
        let known = sureness.max(self.page.first().map_or(0.0, |&(_, support)| support));
        let stated = [(self.stated, 1.0 - OVERRULED * known)];
        let fit = |(scale, support): (f64, f64)| {
            // A small symbol's size is known only to a pixel or so.
            let free = tolerance.max(1.0).ln() + FREE + 1.0 / (one.template.size * scale);
            let apart = ((one.scale() / scale).ln().abs() - free).max(0.0);
            support * (-apart / FADE).exp()
        };
        let odd = 1.0
            - own
                .iter()
                .copied()
                .chain(borrowed)
                .chain(stated)
                .map(fit)
                .fold(0.0, f64::max);
        odd * (1.0 - UNKNOWN * (1.0 - known.midpoint(sureness)))
    }
}

fn is_same(scale: f64, other: f64) -> bool {
    (scale / other).ln().abs() <= f64::from(SPREAD) * STEP
}

/// The scales that some votes bear out, the best first.
fn scales(votes: &[(usize, &Match)]) -> Scales {
    let mut by_class = BTreeMap::<(i32, usize), (f64, f64)>::new();
    for &(class, one) in votes {
        let step = (one.scale().ln() / STEP).round() as i32;
        let weight = chance(one.odds - HALF_A_VOTE);
        let most = (one.template.richness / DISTINCTIVE).min(1.0);
        for apart in -SPREAD..=SPREAD {
            let nearness = 1.0 - (f64::from(apart) / f64::from(SPREAD + 1)).powi(2);
            let own = by_class.entry((step + apart, class)).or_default();
            *own = (own.0 + weight * nearness, own.1.max(most));
        }
    }
    let mut support = BTreeMap::<i32, f64>::new();
    for ((step, _), (sum, most)) in by_class {
        // Many finds of one class may be one mistake repeated, so several classes outweigh them.
        *support.entry(step).or_default() += most * sum.min(sum.powf(0.25)).min(MOST_OF_A_CLASS);
    }
    let best = support.values().copied().fold(0.0, f64::max);
    let at = |step: i32| support.get(&step).copied().unwrap_or(0.0);
    let is_peak = |&&step: &&i32| at(step) >= at(step - 1) && at(step) > at(step + 1);
    let borne_out = |step: i32| {
        let (least, ample) = (LEAST_SUPPORT, AMPLE_SUPPORT.max(RIVAL * best));
        (
            (f64::from(step) * STEP).exp(),
            ((at(step) - least) / (ample - least)).min(1.0),
        )
    };
    let mut peaks: Vec<i32> = support.keys().filter(is_peak).copied().collect();
    peaks.sort_by(|&one, &other| at(other).total_cmp(&at(one)));
    peaks
        .into_iter()
        .map(borne_out)
        .filter(|&(_, support)| support > 0.0)
        .collect()
}
