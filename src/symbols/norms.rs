//! How a sheet draws its symbols, as its own finds show: at what scales, how stretched and how exactly.
//!
//! A sheet plotted from the legend's library fits it to a fraction of a pixel, so there a loose fit is
//! some other shape. On a sheet in another style, every fit is loose.

use std::collections::{BTreeMap, BTreeSet};

use super::measure::{Measured, falling};

/// Scales are counted in steps of this much in their logarithm.
const STEP: f64 = 0.02;
/// A find supports the scales up to this many steps from its own.
const SPREAD: i32 = 4;
/// A scale is the sheet's if it has this share of the support that the commonest has.
const LEAST_SUPPORT: f64 = 0.35;
/// How much farther than its play, in the logarithm, a find must be for its score to reach 0.
const FADE: f64 = 0.22;

/// The misfit that the pixel grid alone can give a stroke, though others on the sheet happen to lie true.
const PIXEL_MISFIT: f64 = 0.25;

/// Scans of sheets that were plotted from the legend's library stay under this misfit.
const EXACT_MISFIT: f64 = 0.35;
/// The support that about three classes give, and that about eight classes give.
const SOME_SUPPORT: f64 = 5.5;
const AMPLE_SUPPORT: f64 = 12.0;

/// Real symbols of several sizes, as on a floor plan, scatter less than this.
const MOTLEY_SCATTER: f64 = 0.35;
/// So do those of a sheet in another style, once they are many.
const CHANCE_SCATTER: f64 = 0.5;
/// Of two classes that differ only in size, the nearer to the sheet's scale wins. This slope is too slight to do more.
const TIE_FADE: f64 = 3.0;

/// A lighter vote than this bears out nothing.
const GOOD_VOTE: f64 = 0.3;

/// On a sheet plotted from one library, the finds are stretched and scattered less than this.
const UNIFORM_STRETCH: f64 = 1.05;
const UNIFORM_SCATTER: f64 = 0.12;
/// Tracing alone scatters the scales this much, so it earns no play.
const TRACED_SCATTER: f64 = 0.05;
/// Within this of the sheet's scale, in the logarithm, size breaks no tie.
const TIE_PLAY: f64 = 0.15;
/// A small symbol's proportions are only known to a pixel or so, which is this much stretch.
const TRACED_STRETCH: f64 = 1.18;
/// The most stretched symbols of a sheet are about this many times as stretched as its middling one.
const STRETCH_SPREAD: f64 = 4.0;
/// How much more stretch than that takes a score to 0.
const STRETCH_FADE: f64 = 0.3;
/// A fit that is this many times as loose as the sheet allows is another shape.
const WORST_MISFIT: f64 = 1.8;

/// Many finds of a class may be one mistake repeated, so each vote is divided by this power of the class's sum.
const SHARING: f64 = 0.75;
/// The scatter is the distance from the middling scale that this share of the votes lie within.
const MOST_PART: f64 = 0.8;
/// A sheet's scatter adds at most this many times a class's own play, in the logarithm.
const MOST_PLAYS_EARNED: f64 = 3.0;
/// Stretching lets a wrong shape fit better than it should. Past the sheet's own stretch, cubed, and this much more,
const STRETCH_FOR_FREE: f64 = 0.08;
/// it adds this much misfit.
const MISFIT_OF_STRETCH: f64 = 0.5;
/// A find may fit this many times as loosely as the sheet's middling one, and this much more.
const MISFIT_SPREAD: f64 = 1.25;
const MISFIT_MARGIN: f64 = 0.05;

/// Symbols in another style are sought within this factor of the sheet's scale, however well that is known,
const LEAST_SEARCHED: f64 = 1.5;
/// and within this much more, over the support and a half, while it is not.
const SEARCHED_IN_DOUBT: f64 = 10.0;
/// The limits are rounded to this step in the logarithm, so that one find more or less asks for no new search.
const SEARCH_STEP: f64 = 0.25;

/// What a find shows of how it was drawn.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub scale: f64,
    pub stretch: f64,
    pub misfit: f64,
}

impl From<&Measured> for Style {
    fn from(measured: &Measured) -> Self {
        Self {
            scale: measured.scale(),
            stretch: super::measure::stretch(measured.map),
            misfit: measured.misfit,
        }
    }
}

/// One find's word on its sheet.
pub struct Vote {
    pub class: usize,
    pub style: Style,
    pub weight: f64,
}

pub struct Norms {
    /// The scale that the finds have for the most part, and the sum of their votes.
    middle: f64,
    support: f64,
    /// The steps of scale at which each class has a good find.
    witnesses: BTreeSet<(i32, usize)>,
    /// Logarithms. Details differ from the main drawing, so there may be several.
    scales: Vec<f64>,
    /// How far, in the logarithm, the finds lie from the middling scale for the most part.
    scatter: f64,
    stretch: f64,
    misfit: f64,
}

impl Norms {
    pub fn of(votes: Vec<Vote>) -> Self {
        let mut by_class = BTreeMap::<usize, f64>::new();
        votes
            .iter()
            .for_each(|vote| *by_class.entry(vote.class).or_default() += vote.weight);
        let share = |vote: &Vote| vote.weight / by_class[&vote.class].max(1.0).powf(SHARING);
        let shared: Vec<(Style, f64)> =
            (votes.iter().map(|vote| (vote.style, share(vote)))).collect();
        let middle = usual(&shared, 0.5, |style| style.scale);
        Self {
            middle,
            support: by_class
                .values()
                .map(|weight| weight.sqrt().min(*weight))
                .sum(),
            witnesses: votes
                .iter()
                .filter(|vote| vote.weight >= GOOD_VOTE)
                .map(|vote| (step_of(vote.style.scale), vote.class))
                .collect(),
            scales: scales(&votes),
            scatter: usual(&shared, MOST_PART, |style| {
                (style.scale / middle).ln().abs()
            }),
            stretch: usual(&shared, 0.5, |style| style.stretch),
            misfit: usual(&shared, 0.5, |style| style.misfit).max(PIXEL_MISFIT),
        }
    }

    /// Whether the finds fit so well, and are so many or so alike, that the sheet is drawn as the legend is.
    pub fn is_as_the_legend(&self) -> bool {
        let is_uniform = self.stretch <= UNIFORM_STRETCH && self.scatter <= UNIFORM_SCATTER;
        self.misfit <= EXACT_MISFIT
            && self.support
                >= if is_uniform {
                    SOME_SUPPORT
                } else {
                    AMPLE_SUPPORT
                }
    }

    /// Whether the finds are of all sizes, as chance leaves them on a busy sheet of another trade.
    pub fn is_motley(&self) -> bool {
        self.scatter > MOTLEY_SCATTER
    }

    /// Whether even the exact reading finds plenty by chance. A loose one would only find more.
    pub fn is_overrun_by_chance(&self) -> bool {
        // A sheet with details at a second scale scatters too, but bears both out well.
        let has_details = self.scales.len() <= 2 && self.support >= AMPLE_SUPPORT;
        self.scatter > CHANCE_SCATTER && self.support >= SOME_SUPPORT && !has_details
    }

    /// The scales at which to look for symbols in another style. The better known the sheet's, the fewer.
    pub fn likely_scales(&self) -> std::ops::Range<f64> {
        let play = LEAST_SEARCHED + SEARCHED_IN_DOUBT / (0.5 + self.support);
        let round = |scale: f64| ((scale.ln() / SEARCH_STEP).round() * SEARCH_STEP).exp();
        round(self.middle / play)..round(self.middle * play)
    }

    /// How many other classes than `class` are found within `reach` of this scale, in the logarithm.
    pub fn witnesses(&self, class: usize, scale: f64, reach: f64) -> usize {
        let (step, reach) = (step_of(scale), (reach / STEP) as i32);
        let near = self
            .witnesses
            .range((step - reach, 0)..(step + reach + 1, 0));
        let others: BTreeSet<usize> = near
            .map(|&(_, other)| other)
            .filter(|&other| other != class)
            .collect();
        others.len()
    }

    /// 1 for a find that is drawn like the rest, give or take its class's `play`, and falling to 0 beyond.
    pub fn agreement(&self, style: Style, play: f64) -> f64 {
        let play = play.max(1.0);
        let apart = self
            .scales
            .iter()
            .map(|own| (style.scale.ln() - own).abs())
            .reduce(f64::min)
            .unwrap_or(0.0);
        let free_scale =
            play.ln() + (self.scatter - TRACED_SCATTER).clamp(0.0, MOST_PLAYS_EARNED * play.ln());
        let free_stretch = TRACED_STRETCH + STRETCH_SPREAD * (self.stretch - 1.0);
        let overstretch = (style.stretch - self.stretch.powi(3) - STRETCH_FOR_FREE).max(0.0);
        let misfit = style.misfit + MISFIT_OF_STRETCH * overstretch;
        let free_misfit = (MISFIT_MARGIN + MISFIT_SPREAD * self.misfit) * play;
        falling(apart, (free_scale, free_scale + FADE))
            * falling(apart, (TIE_PLAY + 2.0 * self.scatter, TIE_FADE))
            * falling(style.stretch, (free_stretch, free_stretch + STRETCH_FADE))
            * falling(misfit, (free_misfit, WORST_MISFIT * free_misfit))
    }
}

/// The value of a measure that `share` of the weight lies below.
fn usual(styles: &[(Style, f64)], share: f64, measure: impl Fn(Style) -> f64) -> f64 {
    let measured = |&(style, weight): &(Style, f64)| (measure(style), weight);
    let mut weighted: Vec<(f64, f64)> = styles.iter().map(measured).collect();
    weighted.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut left = weighted.iter().map(|(_, weight)| weight).sum::<f64>() * share;
    let passes_share = |&(_, weight): &(f64, f64)| {
        left -= weight;
        left <= 0.0
    };
    weighted
        .into_iter()
        .find(passes_share)
        .map_or(1.0, |(value, _)| value)
}

fn step_of(scale: f64) -> i32 {
    (scale.ln() / STEP).round() as i32
}

fn scales(votes: &[Vote]) -> Vec<f64> {
    let mut by_class = BTreeMap::<(i32, usize), f64>::new();
    for vote in votes {
        let step = step_of(vote.style.scale);
        for apart in -SPREAD..=SPREAD {
            let nearness = 1.0 - f64::from(apart.abs()) / f64::from(SPREAD + 1);
            *by_class.entry((step + apart, vote.class)).or_default() +=
                (vote.weight * nearness).powi(2);
        }
    }
    let mut support = BTreeMap::<i32, f64>::new();
    for ((step, _), squares) in by_class {
        // The root of the length of its votes, so that several classes outweigh one that is repeated.
        *support.entry(step).or_default() += squares.sqrt().sqrt().min(squares);
    }
    let most = support.values().copied().fold(0.0, f64::max);
    let at = |step: i32| support.get(&step).copied().unwrap_or(0.0);
    let is_peak =
        |&&step: &&i32| at(step) >= (LEAST_SUPPORT * most).max(at(step - 1)).max(at(step + 1));
    support
        .keys()
        .filter(is_peak)
        .map(|&step| f64::from(step) * STEP)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXACT: Style = Style {
        scale: 1.0,
        stretch: 1.0,
        misfit: 0.2,
    };

    fn votes(style: Style, classes: impl Iterator<Item = usize>) -> Vec<Vote> {
        classes
            .map(|class| Vote {
                class,
                style,
                weight: 1.5,
            })
            .collect()
    }

    #[test]
    fn one_class_repeated_does_not_outvote_several_that_agree() {
        let large = Style {
            scale: 3.0,
            ..EXACT
        };
        let mut all = votes(EXACT, 0..8);
        all.extend(votes(large, [9; 20].into_iter()));
        let norms = Norms::of(all);
        assert_eq!(
            [EXACT, large].map(|style| norms.agreement(style, 1.2)),
            [1.0, 0.0]
        );
    }

    #[test]
    fn finds_of_all_sizes_are_chance_but_details_at_one_other_size_are_not() {
        let at = |scale: f64, classes| votes(Style { scale, ..EXACT }, classes);
        let overrun = |all: Vec<Vec<Vote>>| {
            Norms::of(all.into_iter().flatten().collect()).is_overrun_by_chance()
        };
        assert!(overrun(vec![at(0.4, 0..3), at(1.0, 3..6), at(2.5, 6..9)]));
        assert!(!overrun(vec![at(1.0, 0..9), at(2.5, 9..15)]));
    }

    #[test]
    fn a_loose_fit_counts_only_on_a_sheet_of_loose_fits() {
        let loose = Style {
            misfit: 0.8,
            ..EXACT
        };
        assert_eq!(
            [EXACT, loose].map(|usual| Norms::of(votes(usual, 0..4)).agreement(loose, 1.2)),
            [0.0, 1.0]
        );
    }
}
