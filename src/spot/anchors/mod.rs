//! Proposing poses. The page's shapes are listed once, and filed by what no pose changes. All the templates share the look-ups.

mod gates;
mod loops;
mod probes;
mod rings;
mod shapes;
mod sieve;
mod spans;
mod whole;

use std::cmp::Reverse;
use std::ops::Range;

use kurbo::{Affine, Point};
use rayon::prelude::*;

use crate::ink::geometry::{distance, scale_of};
use crate::ink::plot::{Loop, Plot, Span};
use gates::Frame;
use probes::PROBES;
pub use shapes::Anchors;
use shapes::{Anchor, Shape};
use sieve::{GUARDED, LENIENT, Posed, STRICT, Sieve};
pub use whole::{Whole, hull_of};

/// A symbol is sought at these many times its example's size,
const SCALES: Range<f64> = 0.2..10.0;
/// if it is then the first of these many pixels across. At a zone's scale the second will do.
pub(super) const SMALLEST: (f64, f64) = (16.0, 11.0);
/// A symbol at a zone's scale may be this many times larger or smaller.
const SCALE_TOLERANCE: f64 = 1.25;
/// A shape under this share of its symbol's size tells too little of an unknown scale.
const LEAST_TO_SCALE: f64 = 0.05;
/// The search at any scale leaves those within this share of the stated one to the search at that.
const STATED: f64 = 0.08;
/// A stretched pose comes after one that has this much less promise.
const STRETCHED: f64 = 0.04;
/// Poses that differ by less than this share of their slack are one, and no more than so many are fitted at a place.
const SAME_POSE: f64 = 0.7;
const MOST_AT_A_PLACE: usize = 24;

/// A pose worth fitting.
#[derive(Clone, Copy, Debug)]
pub struct Proposal {
    /// A position in the list of anchors that was given.
    pub template: usize,
    pub map: Affine,
    /// How far from its place the ink may lie, in pixels.
    pub slack: f64,
    /// It has a zone's scale and stands clear of other ink.
    pub is_clear: bool,
    /// The share of its probes that met a stroke.
    pub promise: f64,
}

impl Proposal {
    /// A pose that a rule found for itself.
    pub fn given(map: Affine, slack: f64) -> Self {
        Self {
            template: 0,
            map,
            slack,
            is_clear: true,
            promise: 1.0,
        }
    }
}

/// The scales at which symbols are sought, in pixels to one of the rules' units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sought {
    /// Any within reason of this one, but for itself. Much may then look like a symbol, so only what clearly does is proposed.
    Around(f64),
    /// One that a zone is drawn at. A symbol may then be in another style, or have only one end of a stroke to start from.
    At(f64),
    /// Exactly this one, for templates that were cut from a page.
    Copies(f64),
}

/// One anchor among those of all the templates.
struct Entry<'a> {
    template: usize,
    anchor: &'a Anchor,
    anchors: &'a Anchors,
    /// Those at which its template is sought.
    scales: Range<f64>,
}

struct Search<'a> {
    plot: &'a Plot,
    spans: Vec<Entry<'a>>,
    loops: Vec<Entry<'a>>,
    sought: Sought,
    scales: Range<f64>,
    /// How many probes may miss before any has been tried.
    lenience: usize,
}

/// The poses in which each template may lie on a page, gathered by template and place.
pub fn propose(templates: &[&Anchors], plot: &Plot, sought: Sought) -> Vec<Vec<Proposal>> {
    grouped(
        Search::new(templates, plot, sought, 1).run(&plot.spans, &plot.loops),
        templates,
    )
}

/// The same for copies at one `scale`, though a third of the ink be missing.
pub fn propose_copies(templates: &[&Anchors], plot: &Plot, scale: f64) -> Vec<Vec<Proposal>> {
    let search = Search::new(templates, plot, Sought::Copies(scale), PROBES / 6);
    grouped(search.run(&plot.spans, &plot.loops), templates)
}

/// The likeliest poses of one template that hold a `point`, however poor they are.
pub fn propose_at(anchors: &Anchors, plot: &Plot, zoom: f64, point: Point) -> Vec<Proposal> {
    /// So many are worth fitting, of those that start from a shape within this many sizes of the point.
    const FITTED: usize = 40;
    const REACH: f64 = 2.0;
    let is_near = |place: Point| distance(place, point) < REACH * anchors.size * zoom;
    let spans: Vec<Span> = plot
        .spans
        .iter()
        .copied()
        .filter(|span| span.ends.into_iter().any(is_near))
        .collect();
    let loops: Vec<Loop> = plot
        .loops
        .iter()
        .copied()
        .filter(|one| is_near(one.centre))
        .collect();
    let proposals = [Sought::At(zoom), Sought::Around(zoom)]
        .map(|sought| Search::new(&[anchors], plot, sought, PROBES / 3).run(&spans, &loops))
        .concat();
    let mut proposals = grouped(proposals, &[anchors]).concat();
    proposals.sort_by(|one, other| other.promise.total_cmp(&one.promise));
    proposals
        .retain(|one| distance(one.map.inverse() * point, anchors.landmarks[0]) < anchors.size);
    proposals.truncate(FITTED);
    proposals
}

impl<'a> Search<'a> {
    fn new(templates: &[&'a Anchors], plot: &'a Plot, sought: Sought, lenience: usize) -> Self {
        let (scales, smallest) = &match sought {
            Sought::Around(zoom) => (SCALES.start * zoom..SCALES.end * zoom, SMALLEST.0),
            Sought::At(scale) => (scale / SCALE_TOLERANCE..scale * SCALE_TOLERANCE, SMALLEST.1),
            Sought::Copies(scale) => (scale * (1.0 - STATED)..scale * (1.0 + STATED), 0.0),
        };
        let entries = templates
            .iter()
            .enumerate()
            .flat_map(|(template, &anchors)| {
                let is_sought = move |one: &&Anchor| {
                    let tells_scale = !one.is_stretched && one.size > LEAST_TO_SCALE * anchors.size;
                    tells_scale || matches!(sought, Sought::At(_))
                };
                (anchors.list.iter().filter(is_sought)).map(move |anchor| Entry {
                    template,
                    anchor,
                    anchors,
                    scales: scales.start.max(smallest / anchors.size)..scales.end,
                })
            });
        let (spans, loops): (Vec<Entry<'_>>, _) =
            entries.partition(|entry| matches!(entry.anchor.shape, Shape::Span(_)));
        Self {
            plot,
            spans,
            loops,
            sought,
            scales: scales.clone(),
            lenience,
        }
    }

    fn run(&self, spans: &[Span], loops: &[Loop]) -> Vec<Proposal> {
        let mut found = self.of_spans(spans);
        found.extend(self.of_loops(loops));
        found
    }

    /// A pose that `is_telling` is one of the few that its shape gives, and may show less.
    #[inline(always)]
    fn sieve(&self, entry: &Entry<'_>, is_telling: bool) -> &'static Sieve {
        match self.sought {
            Sought::Around(_) => &STRICT,
            Sought::At(_) if is_telling && !entry.anchor.is_stretched => &LENIENT,
            Sought::At(_) | Sought::Copies(_) => &GUARDED,
        }
    }

    /// The position of the grid on which a `sieve` first tries an entry at some `scale`.
    fn level(&self, entry: &Entry<'_>, scale: f64, sieve: &Sieve) -> usize {
        let slack = sieve.slack(scale * entry.anchors.size);
        self.plot.headings.within(slack as f32).len() - 1
    }

    #[inline]
    fn is_sought(&self, entry: &Entry<'_>, scale: f64) -> bool {
        let is_stated =
            matches!(self.sought, Sought::Around(zoom) if (scale - zoom).abs() < STATED * zoom);
        entry.scales.contains(&scale) && !is_stated
    }

    /// Tries the anchor with its middle at the origin of a `frame`, whose factor has the length `scale`.
    #[inline]
    fn try_pose(
        &self,
        entry: &Entry<'_>,
        frame: Frame,
        scale: f64,
        sieve: &Sieve,
    ) -> Option<Proposal> {
        if !self.is_sought(entry, scale) {
            return None;
        }
        let pose = Posed {
            anchor: entry.anchor,
            frame,
            size: scale * entry.anchors.size,
            lenience: self.lenience,
        };
        let passed = sieve.pass(&pose, &self.plot.headings)?;
        let Frame { place, turn, .. } = frame;
        Some(Proposal {
            template: entry.template,
            map: Affine::new([turn.x, turn.y, -turn.y, turn.x, place.x, place.y])
                * entry.anchor.from_template,
            slack: 1.3 * passed.slack,
            is_clear: passed.is_clear,
            promise: passed.promise - STRETCHED * f64::from(entry.anchor.is_stretched),
        })
    }
}

/// Gathers the proposals for one template at one place, the most promising first, without those that repeat another.
fn grouped(mut proposals: Vec<Proposal>, templates: &[&Anchors]) -> Vec<Vec<Proposal>> {
    let place = |one: &Proposal| {
        let anchors = templates[one.template];
        let side = (anchors.size * scale_of(one.map)).log2().round();
        let cell = (one.map * anchors.landmarks[0]).to_vec2() / side.exp2();
        (one.template, side as i32, cell.y as i32, cell.x as i32)
    };
    proposals.par_sort_by_cached_key(|one| (place(one), Reverse((1000.0 * one.promise) as i32)));
    let distinct = |alike: &[Proposal]| {
        let mut kept: Vec<[Point; 3]> = Vec::new();
        let is_new = |one: &&Proposal| {
            let [centre, right, down] = templates[one.template].landmarks;
            let corners = [one.map * centre, one.map * right, one.map * down];
            let is_same = |other: &[Point; 3]| {
                (0..3).all(|at| distance(corners[at], other[at]) < one.slack * SAME_POSE)
            };
            let is_new = kept.len() < MOST_AT_A_PLACE && !kept.iter().any(is_same);
            kept.extend(is_new.then_some(corners));
            is_new
        };
        alike.iter().filter(is_new).copied().collect()
    };
    proposals
        .par_chunk_by(|one, next| place(one) == place(next))
        .map(distinct)
        .collect()
}
