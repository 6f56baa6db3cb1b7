//! Proposing poses. The page's shapes are listed once, and each is looked up among the shapes of all the templates.

mod probes;
mod rings;
mod shapes;
mod sieve;
mod whole;

use std::cmp::Reverse;
use std::f64::consts::TAU;
use std::ops::Range;

use kurbo::{Affine, Point, Vec2};
use rayon::prelude::*;

use crate::ink::geometry::{distance, norm, product, scale_of};
use crate::ink::plot::{Loop, Plot, Span, heading_of};
use probes::PROBES;
pub use shapes::Anchors;
use shapes::{Anchor, Shape};
use sieve::{GUARDED, LENIENT, Posed, STRICT, Sieve};
pub use whole::{Whole, hull_of};

/// A symbol is sought at these many times its example's size,
const SCALES: Range<f64> = 0.2..10.0;
/// if it is then the first of these many pixels across. At a zone's scale the second will do.
const SMALLEST: (f64, f64) = (16.0, 11.0);
/// Shapes are shared out among threads in runs of this many.
const RUN: usize = 512;
/// The bulges of two arcs of one shape differ by less.
const SAME_BULGE: f64 = 0.07;
/// The harmonics of two loops of one shape differ by less than this and so many pixels. At a zone's scale one may be more oval.
const HARMONIC_PLAY: (f64, f64) = (0.05, 0.35);
const OVAL: f64 = 0.07;
/// A symbol at a zone's scale may be this many times larger or smaller, and show only this share of one of its longest lines.
const SCALE_PLAY: f64 = 1.25;
const LEAST_SHOWN: f64 = 0.6;
const LONGEST: usize = 3;
/// A shape under this share of its symbol's size tells too little of an unknown scale.
const LEAST_TO_SCALE: f64 = 0.05;
/// The search at any scale leaves those within this share of the stated one to the search at that.
const STATED: f64 = 0.08;
/// A symbol in another style is sought at one in so many of a circle's turns.
const RESTYLED_TURNS: usize = 6;
/// A stretched pose comes after one that has this much less promise.
const STRETCHED: f64 = 0.04;
/// Poses that differ by less than this share of their slack are one, and no more than so many are fitted at a place.
const SAME_POSE: f64 = 0.7;
const MOST_AT_A_PLACE: usize = 12;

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
    /// That of the templates, which lie on the page itself.
    Copies,
}

/// One anchor among those of all the templates.
struct Entry<'a> {
    template: usize,
    anchor: &'a Anchor,
    /// The size of its template, and the scales at which that is sought.
    extent: f64,
    scales: Range<f64>,
    /// That of its span, and one over its size.
    bulge: f64,
    per_size: f64,
}

struct Search<'a> {
    plot: &'a Plot,
    spans: Vec<Entry<'a>>,
    loops: Vec<Entry<'a>>,
    sought: Sought,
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

/// The same for copies at the templates' own size, though a third of the ink be missing.
pub fn propose_copies(templates: &[&Anchors], plot: &Plot) -> Vec<Vec<Proposal>> {
    let search = Search::new(templates, plot, Sought::Copies, PROBES / 6);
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
            Sought::At(scale) => (scale / SCALE_PLAY..scale * SCALE_PLAY, SMALLEST.1),
            Sought::Copies => (1.0 - STATED..1.0 + STATED, 0.0),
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
                    extent: anchors.size,
                    scales: scales.start.max(smallest / anchors.size)..scales.end,
                    bulge: if let Shape::Span(span) = anchor.shape {
                        span.bulge
                    } else {
                        0.0
                    },
                    per_size: anchor.size.recip(),
                })
            });
        let (mut spans, loops): (Vec<Entry<'_>>, _) =
            entries.partition(|entry| matches!(entry.anchor.shape, Shape::Span(_)));
        spans.sort_by(|one, other| one.bulge.total_cmp(&other.bulge));
        Self {
            plot,
            spans,
            loops,
            sought,
            lenience,
        }
    }

    fn run(&self, spans: &[Span], loops: &[Loop]) -> Vec<Proposal> {
        let of_spans = spans.par_chunks(RUN).flat_map_iter(|spans| {
            let mut found = Vec::new();
            spans
                .iter()
                .for_each(|span| self.try_span(span, &mut found));
            found
        });
        let of_loops = loops.par_chunks(RUN).flat_map_iter(|loops| {
            let mut found = Vec::new();
            loops.iter().for_each(|one| self.try_loop(one, &mut found));
            found
        });
        of_spans.chain(of_loops).collect()
    }

    fn try_span(&self, span: &Span, found: &mut Vec<Proposal>) {
        let (chord, heading) = (span.chord(), heading_of(span.chord()));
        let (length, middle) = (norm(chord), span.ends[0].midpoint(span.ends[1]));
        let first = self
            .spans
            .partition_point(|entry| entry.bulge < span.bulge - SAME_BULGE);
        for entry in self.spans[first..]
            .iter()
            .take_while(|entry| entry.bulge <= span.bulge + SAME_BULGE)
        {
            let ratio = length * entry.per_size;
            self.try_pose(
                entry,
                middle,
                (chord * entry.per_size, ratio, heading),
                self.sieve(entry, true),
                found,
            );
            // At the stated scale one end is enough, for the other may run on or be hidden.
            if let Sought::At(scale) = self.sought
                && span.bulge == 0.0
                && !entry.anchor.is_stretched
                && entry.anchor.rank < LONGEST
                && ratio > LEAST_SHOWN * scale
                && (ratio - scale).abs() > 0.03 * scale
            {
                let turn = chord * (scale / length);
                let half = turn * (entry.anchor.size / 2.0);
                for middle in [span.ends[0] + half, span.ends[1] - half] {
                    self.try_pose(entry, middle, (turn, scale, heading), &GUARDED, found);
                }
            }
        }
    }

    fn try_loop(&self, seen: &Loop, found: &mut Vec<Proposal>) {
        let lengths = seen.harmonics.map(norm);
        let oval = if let Sought::At(_) = self.sought {
            OVAL
        } else {
            0.0
        };
        for entry in &self.loops {
            let Shape::Loop {
                is_hole,
                lengths: own,
                steer,
                turns,
            } = &entry.anchor.shape
            else {
                continue;
            };
            let mut scale = seen.radius / entry.anchor.size;
            // The pixel grid gives a small loop corners of its own.
            let play = HARMONIC_PLAY.0 + HARMONIC_PLAY.1 / (seen.radius.min(entry.anchor.size));
            let differs = |at: usize| (own[at] - lengths[at]).abs() > play + oval;
            if *is_hole != seen.is_hole || (0..lengths.len()).any(differs) {
                continue;
            }
            if let Sought::At(stated) = self.sought
                && (seen.radius - entry.anchor.size * stated).abs() < 1.0 + 0.05 * seen.radius
            {
                scale = stated;
            }
            let (first, step, count) = match *steer {
                Some((order, phase)) => {
                    let first = (seen.harmonics[order - 2].atan2() - phase) / order as f64;
                    (first, TAU / order as f64, order)
                }
                None => (0.0, TAU / turns.0 as f64, turns.1),
            };
            if !entry.scales.contains(&scale) {
                continue;
            }
            let (mut turn, rotor) = (Vec2::from_angle(first) * scale, Vec2::from_angle(step));
            for number in 0..count {
                let heading = ((first + step * number as f64) * (512.0 / TAU)) as i32 as u8;
                self.try_pose(
                    entry,
                    seen.centre,
                    (turn, scale, heading),
                    self.sieve(entry, steer.is_some() || number % RESTYLED_TURNS == 0),
                    found,
                );
                turn = product(turn, rotor);
            }
        }
    }

    #[inline(always)]
    fn sieve(&self, entry: &Entry<'_>, may_restyle: bool) -> &'static Sieve {
        match self.sought {
            Sought::Around(_) => &STRICT,
            Sought::At(_) if may_restyle && !entry.anchor.is_stretched => &LENIENT,
            Sought::At(_) | Sought::Copies => &GUARDED,
        }
    }

    /// Tries the anchor with its middle at `place`. Its `turn` is a complex factor, with that length and heading.
    #[inline(always)]
    fn try_pose(
        &self,
        entry: &Entry<'_>,
        place: Point,
        (turn, scale, heading): (Vec2, f64, u8),
        sieve: &Sieve,
        found: &mut Vec<Proposal>,
    ) {
        let is_stated =
            matches!(self.sought, Sought::Around(zoom) if (scale - zoom).abs() < STATED * zoom);
        if !entry.scales.contains(&scale) || is_stated {
            return;
        }
        let pose = Posed {
            anchor: entry.anchor,
            place,
            turn,
            heading,
            size: scale * entry.extent,
            lenience: self.lenience,
        };
        if let Some(passed) = sieve.pass(pose, &self.plot.headings) {
            found.push(Proposal {
                template: entry.template,
                map: Affine::new([turn.x, turn.y, -turn.y, turn.x, place.x, place.y])
                    * entry.anchor.from_template,
                slack: 1.3 * passed.slack,
                is_clear: passed.is_clear,
                promise: passed.promise - STRETCHED * f64::from(entry.anchor.is_stretched),
            });
        }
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
