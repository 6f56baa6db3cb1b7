//! The shapes of an example that might serve as its anchors.

use kurbo::{Affine, Point};

use super::{Anchor, COSTLY, SOURCES};
use crate::ink::geometry::{distance, heading, least, polygon};
use crate::ink::scene::Mark;
use crate::symbols::learn::figure::Figure;
use crate::symbols::learn::part::{Part, distance_to};
use crate::symbols::learn::trials::Trial;

/// Candidates are listed in this many trials, since no one tracing shows them all.
const TRIALS_LISTED: usize = 2;
/// A traced point stands for a point of the figure within this many grains.
const REACH_IN_GRAINS: f64 = 3.0;
/// A body under this many pens across may be too small to trace.
const SMALL_IN_PENS: f64 = 25.0;
/// A stub runs along a lead if the cosine between them is above this.
const ALONG_A_LEAD: f64 = 0.98;
/// A stub is no longer than this many pens, which is amid the lengths that a sheet lists.
const LONGEST_STUB_IN_PENS: f64 = 10.0;
/// One mishap spoils all the shapes at a vertex, so no more than this many are kept there.
const MOST_AT_A_VERTEX: usize = 2;

/// The widest shapes of each kind that lie on the figure.
pub fn candidates(figure: &Figure, trials: &[Trial]) -> Vec<Anchor> {
    let (target, poses) = (Target::of(figure), figure.symmetry().maps());
    let of_source = |source: usize| {
        let trials = trials.iter().take(TRIALS_LISTED);
        let mut listed: Vec<Anchor> = trials
            .flat_map(|trial| target.shapes_in(trial, source))
            .collect();
        listed.sort_by(|one, other| other.span().total_cmp(&one.span()));
        distinct(listed, &poses, target.reach)
    };
    (0..SOURCES.len()).flat_map(of_source).collect()
}

/// The figure, as something for traced points to land on.
struct Target<'a> {
    figure: &'a Figure,
    body: Vec<Mark>,
    /// Its points, but for the outer ends of leads, where a sheet has no vertex.
    points: Vec<Point>,
    reach: f64,
}

impl<'a> Target<'a> {
    fn of(figure: &'a Figure) -> Self {
        let ports: Vec<Point> = figure.leads().map(|lead| lead.points[1]).collect();
        let points = figure.parts.iter().flat_map(|part| &part.points).copied();
        Self {
            figure,
            body: figure.body(),
            points: points.filter(|point| !ports.contains(point)).collect(),
            reach: REACH_IN_GRAINS * figure.grain(),
        }
    }

    /// What a generator lists on the figure in a trial.
    fn shapes_in(&self, trial: &Trial, source: usize) -> impl Iterator<Item = Anchor> {
        let (lister, back) = (&SOURCES[source].lister, trial.truth.inverse());
        let on_figure = move |points: Vec<Point>| match (lister.name, &points[..]) {
            ("stub", &[end, behind]) => self.stub(back * end, back * behind),
            ("tip", &[centre, tip]) => {
                (self.figure.is_pictogram()).then(|| vec![back * centre, back * tip])
            }
            _ => (points.iter().map(|&point| self.snapped(back * point))).collect(),
        };
        let is_open = |points: &Vec<Point>| {
            polygon::sides(points).all(|(from, to)| distance(from, to) > self.reach)
        };
        let shapes = lister.list(&trial.scene).into_iter().filter_map(on_figure);
        shapes.filter(is_open).map(move |points| Anchor {
            source,
            points,
            is_even: false,
            is_restyled: false,
        })
    }

    /// The figure's own point near `point`, or else `point` itself if it is on the body.
    fn snapped(&self, point: Point) -> Option<Point> {
        least(self.points.iter().copied(), |&own| distance(own, point))
            .filter(|&nearest| distance(nearest, point) <= self.reach)
            .or(Some(point).filter(|&point| distance_to(&self.body, point) <= 2.0 * self.reach))
    }

    /// The second point of a stub is only a size to try, so any will do that is like the body's.
    fn stub(&self, traced_end: Point, behind: Point) -> Option<Vec<Point>> {
        let (end, way) = (self.snapped(traced_end)?, heading(traced_end, behind));
        let is_along = |lead: &&Part| {
            lead.line().aside(end) <= self.reach && lead.way().dot(way) > ALONG_A_LEAD
        };
        let way = self.figure.leads().find(is_along)?.way();
        let (size, pen) = (self.figure.size(), self.figure.pen);
        (size < SMALL_IN_PENS * pen)
            .then(|| vec![end, end + way * size.min(LONGEST_STUB_IN_PENS * pen)])
    }
}

/// The first few of one generator's shapes that differ, whichever of its like `poses` the figure takes.
fn distinct(listed: Vec<Anchor>, poses: &[Affine], reach: f64) -> Vec<Anchor> {
    let mut kept = Vec::<Anchor>::new();
    for anchor in listed {
        let source = &SOURCES[anchor.source];
        // An anchor finds the symbol in every pose, so its own images would add nothing.
        let image = |&pose: &Affine| Anchor {
            points: anchor.points.iter().map(|&point| pose * point).collect(),
            ..anchor
        };
        let is_new = (poses.iter().map(image))
            .all(|image| kept.iter().all(|other| !image.is_same(other, reach)));
        let neighbours =
            (kept.iter()).filter(|other| distance(other.points[1], anchor.points[1]) <= reach);
        if is_new && neighbours.count() < MOST_AT_A_VERTEX && kept.len() < source.quota {
            let mut mirrors = poses.iter().filter(|pose| pose.determinant() < 0.0);
            // Only the costly ones are worth a literal for that.
            let is_even =
                source.cost >= COSTLY && mirrors.any(|pose| image(pose).is_same(&anchor, reach));
            kept.push(Anchor { is_even, ..anchor });
        }
    }
    kept
}
