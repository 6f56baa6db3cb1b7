//! How much the boxes of a class differ in size and shape. Its symbols on other sheets will differ as much.

use std::collections::BTreeMap;

use kurbo::Size;

use super::draft::Draft;
use super::offers::FEW_BOXES;
use crate::ink::geometry::quantile;
use crate::symbols::labels::Kind;

/// Boxes that differ more than this were drawn carelessly, or hold another form.
const WIDEST: f64 = 2.0;
/// The boxes round copies of one block differ by less than this ratio, in size and shape together.
const SLIGHT: f64 = 1.15;

/// Ratios, 1 or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variety {
    pub size: f64,
    pub stretch: f64,
}

impl Variety {
    const NONE: Self = Self {
        size: 1.0,
        stretch: 1.0,
    };

    pub fn is_slight(self) -> bool {
        self.size * self.stretch < SLIGHT
    }

    fn of(sizes: &[Size]) -> Self {
        let spread = |measure: fn(&Size) -> f64| {
            let all = || sizes.iter().map(measure);
            (all().fold(0.0, f64::max) / all().fold(f64::MAX, f64::min)).min(WIDEST)
        };
        Self {
            size: spread(|size| size.area().sqrt()),
            stretch: spread(|size| size.max_side() / size.min_side()),
        }
    }
}

/// The variety of each class, on boards with `zooms` pixels to a unit. None varies less than the middling one.
pub fn varieties(draft: &Draft, zooms: &[f64]) -> BTreeMap<String, Variety> {
    let mut sizes = BTreeMap::<&str, Vec<Size>>::new();
    for (_, boxed) in draft.of_kind(Kind::Symbol) {
        let size = draft.boards[boxed.board].to_pixels(boxed.bounds).size();
        let own = sizes.entry(&boxed.class).or_default();
        own.push(size / zooms[boxed.board]);
    }
    let known = |sizes: &Vec<Size>| (sizes.len() >= FEW_BOXES).then(|| Variety::of(sizes));
    let middling = |measure: fn(Variety) -> f64| {
        let mut all: Vec<f64> = sizes.values().filter_map(known).map(measure).collect();
        quantile(&mut all, 0.5).unwrap_or(1.0)
    };
    let (size, stretch) = (middling(|one| one.size), middling(|one| one.stretch));
    let at_least_middling = |(&class, sizes): (&&str, &Vec<Size>)| {
        let own = known(sizes).unwrap_or(Variety::NONE);
        let variety = Variety {
            size: own.size.max(size),
            stretch: own.stretch.max(stretch),
        };
        (class.to_owned(), variety)
    };
    sizes.iter().map(at_least_middling).collect()
}
