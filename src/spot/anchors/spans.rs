//! Starting from the page's lines and arcs. They are filed by bulge and length, and each file meets only its own anchors.

use kurbo::Vec2;
use rayon::prelude::*;

use super::gates::{Frame, Gate, LANES, Lanes, Nodes};
use super::shapes::Shape;
use super::sieve::GUARDED;
use super::{Entry, Proposal, Search, Sought};
use crate::ink::geometry::norm;
use crate::ink::plot::{Span, heading_of};

/// The bulges of two arcs of one shape differ by less. Files are as wide.
const SAME_BULGE: f64 = 0.07;
/// Lengths that differ twofold lie so many files apart.
const FILES_AN_OCTAVE: f64 = 6.0;
/// A file is shared out among threads in runs of this many spans.
const RUN: usize = 16 * LANES;
/// At a zone's scale a symbol may show only this share of one of its so many longest lines.
const LEAST_SHOWN: f64 = 0.6;
const LONGEST: usize = 3;
/// A line within this share of such a one's length is that line whole.
const WHOLE: f64 = 0.03;

/// A span of the page.
#[derive(Clone, Copy)]
struct Seen<'a> {
    /// Its bulge and its length, in steps.
    file: (i32, i32),
    position: usize,
    span: &'a Span,
    length: f64,
    heading: u8,
}

/// The span of an anchor.
struct Sighted<'a> {
    entry: &'a Entry<'a>,
    bulge: f64,
    /// About its middle, in its lengths.
    whole: Gate,
    /// About its first end, in its template's units, if that end is enough to start from.
    end: Option<Gate>,
}

/// The proposals so far, each with the position of its span.
type Found = Vec<(usize, Proposal)>;

impl<'a> Seen<'a> {
    fn of((position, span): (usize, &'a Span)) -> Self {
        let length = norm(span.chord());
        let steps = [span.bulge / SAME_BULGE, length.log2() * FILES_AN_OCTAVE];
        Self {
            file: steps.map(|steps| steps.round() as i32).into(),
            position,
            span,
            length,
            heading: heading_of(span.chord()),
        }
    }

    /// The length that is so many steps from the middle of its file.
    fn filed_length(&self, steps: f64) -> f64 {
        ((f64::from(self.file.1) + steps) / FILES_AN_OCTAVE).exp2()
    }

    /// The frame at its middle in which it is `size` long.
    fn whole(&self, size: f64) -> Frame {
        Frame {
            place: self.span.ends[0].midpoint(self.span.ends[1]),
            turn: self.span.chord() / size,
            heading: self.heading,
        }
    }

    /// The frame of some `scale` that looks along it from one `end`, moved on by so many of its own units.
    fn along(&self, end: usize, scale: f64, onward: f64) -> Frame {
        let turn: Vec2 = self.span.chord() * ([scale, -scale][end] / self.length);
        Frame {
            place: self.span.ends[end] + turn * onward,
            turn,
            heading: self.heading,
        }
    }
}

impl Search<'_> {
    pub(super) fn of_spans(&self, spans: &[Span]) -> Vec<Proposal> {
        let mut nodes = Nodes::default();
        let sighted = self
            .spans
            .iter()
            .map(|entry| self.sighted(entry, &mut nodes));
        let mut sighted: Vec<Sighted<'_>> = sighted.collect();
        sighted.sort_by(|one, other| one.bulge.total_cmp(&other.bulge));
        let mut seen: Vec<Seen<'_>> = spans.par_iter().enumerate().map(Seen::of).collect();
        seen.par_sort_by_key(|one| one.file);
        let files = seen.chunk_by(|one, next| one.file == next.file);
        let runs: Vec<&[Seen<'_>]> = files.flat_map(|file| file.chunks(RUN)).collect();
        let try_run = |lanes: &mut Lanes<'_>, run: &[Seen<'_>]| {
            let bulge = |steps: f64| (f64::from(run[0].file.0) + steps) * SAME_BULGE;
            let [first, last] =
                [-1.5, 1.5].map(|steps| sighted.partition_point(|one| one.bulge < bulge(steps)));
            let mut found = self.try_wholes(run, &sighted[first..last], lanes);
            if let (Sought::At(scale), 0) = (self.sought, run[0].file.0) {
                found.extend(self.try_ends(run, &sighted[first..last], scale, lanes));
            }
            found
        };
        let lanes = || Lanes::new(&nodes, &self.plot.headings);
        let mut found: Found = runs
            .into_par_iter()
            .map_init(lanes, try_run)
            .flatten_iter()
            .collect();
        // Which spans share a run depends on distant ink, and so must not show in the order.
        found.par_sort_by_key(|one| one.0);
        found.into_iter().map(|one| one.1).collect()
    }

    fn sighted<'a>(&self, entry: &'a Entry<'a>, nodes: &mut Nodes) -> Sighted<'a> {
        let (anchor, size) = (entry.anchor, entry.anchors.size);
        let bulge = match anchor.shape {
            Shape::Span(span) => span.bulge,
            Shape::Loop { .. } => 0.0,
        };
        let has_end = matches!(self.sought, Sought::At(_))
            && bulge.abs() <= SAME_BULGE
            && !anchor.is_stretched
            && anchor.rank < LONGEST;
        Sighted {
            entry,
            bulge,
            whole: nodes.gate(&anchor.probes[0], size, 0.0, anchor.size),
            end: has_end.then(|| nodes.gate(&anchor.probes[0], size, anchor.size / 2.0, 1.0)),
        }
    }

    /// Lays each anchor on the whole of each span of a `run`.
    fn try_wholes(
        &self,
        run: &[Seen<'_>],
        sighted: &[Sighted<'_>],
        lanes: &mut Lanes<'_>,
    ) -> Found {
        let [shortest, usual, longest] = [-0.5, 0.0, 0.5].map(|steps| run[0].filed_length(steps));
        let fitting = sighted.iter().filter_map(|one| {
            let (Entry { scales, anchor, .. }, sieve) = (one.entry, self.sieve(one.entry, true));
            (longest >= scales.start * anchor.size && shortest <= scales.end * anchor.size).then(
                || {
                    (
                        one,
                        sieve,
                        self.level(one.entry, usual / anchor.size, sieve),
                    )
                },
            )
        });
        let (fitting, mut found): (Vec<_>, _) = (fitting.collect(), Found::new());
        for batch in run.chunks(LANES) {
            lanes.load(batch.iter().map(|seen| seen.whole(1.0)));
            for &(one, sieve, level) in &fitting {
                for lane in lanes.passing(&one.whole, level, self.lenience) {
                    let (seen, size) = (&batch[lane], one.entry.anchor.size);
                    if (seen.span.bulge - one.bulge).abs() <= SAME_BULGE
                        && let Some(pose) =
                            self.try_pose(one.entry, seen.whole(size), seen.length / size, sieve)
                    {
                        found.push((seen.position, pose));
                    }
                }
            }
        }
        found
    }

    /// At a zone's `scale` one end of a line is enough, for the other may run on or be hidden.
    fn try_ends(
        &self,
        run: &[Seen<'_>],
        sighted: &[Sighted<'_>],
        scale: f64,
        lanes: &mut Lanes<'_>,
    ) -> Found {
        let longest = run[0].filed_length(0.5);
        let fitting = sighted.iter().filter_map(|Sighted { entry, end, .. }| {
            let gate = end.filter(|_| longest > LEAST_SHOWN * scale * entry.anchor.size)?;
            Some((entry, gate, self.level(entry, scale, &GUARDED)))
        });
        let (fitting, mut found): (Vec<_>, _) = (fitting.collect(), Found::new());
        let lines: Vec<&Seen<'_>> = run.iter().filter(|seen| seen.span.bulge == 0.0).collect();
        for (batch, end) in lines
            .chunks(LANES)
            .flat_map(|batch| [(batch, 0), (batch, 1)])
        {
            lanes.load(batch.iter().map(|seen| seen.along(end, scale, 0.0)));
            for (entry, gate, level) in &fitting {
                for lane in lanes.passing(gate, *level, self.lenience) {
                    let (seen, size) = (batch[lane], entry.anchor.size);
                    let shown = seen.length / (size * scale);
                    if shown > LEAST_SHOWN
                        && (shown - 1.0).abs() > WHOLE
                        && let Some(pose) = self.try_pose(
                            entry,
                            seen.along(end, scale, size / 2.0),
                            scale,
                            &GUARDED,
                        )
                    {
                        found.push((seen.position, pose));
                    }
                }
            }
        }
        found
    }
}
