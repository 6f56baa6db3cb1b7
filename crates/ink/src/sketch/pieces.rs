//! A page's strokes cut into straight pieces, and which of those lie near each other.

use kurbo::{Point, Rect};
use petgraph::unionfind::UnionFind;

use super::{Sketch, Stroke};
use crate::geometry::{BoxIndex, Curve, distance, polygon};

/// A piece strays from its chord by under a share of its length, within these many pens.
/// With no upper limit, a long wire would swallow a low zigzag.
const STRAIGHT_IN_PENS: (f64, f64) = (0.5, 2.5);
const STRAIGHT_SHARE: f64 = 0.05;
/// A piece is linked to those within this many times its length, since larger symbols have wider gaps.
const REACH: f64 = 1.5;
/// That is kept within these many pens. No symbol has a wider gap between its parts.
const REACH_IN_PENS: (f64, f64) = (3.0, 25.0);

/// A stretch of a stroke that has no corner or junction.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub stroke: usize,
    /// The positions of its first and last points in the stroke.
    pub span: (usize, usize),
    pub ends: [Point; 2],
    pub is_loose: bool,
}

/// Two pieces and the gap between them.
pub type Link = (usize, usize, f64);

/// A page made ready for cutting regions out of it.
pub struct Pieces<'a> {
    pub page: &'a Sketch,
    pub all: Vec<Piece>,
    pub links: Vec<Link>,
    index: BoxIndex,
    marks: Marks,
}

/// The page's lists of the same names, by place.
struct Marks {
    junctions: BoxIndex,
    holes: BoxIndex,
    fills: BoxIndex,
    wedges: BoxIndex,
    edges: BoxIndex,
}

impl Piece {
    pub fn length(&self) -> f64 {
        distance(self.ends[0], self.ends[1])
    }

    pub fn bounds(&self) -> Rect {
        Rect::from_points(self.ends[0], self.ends[1])
    }

    pub fn curve(&self) -> Curve {
        Curve::line(self.ends[0], self.ends[1])
    }

    fn gap(&self, other: &Self) -> f64 {
        let from = |one: &Self, to: &Self| one.ends.map(|end| to.curve().distance(end));
        let gaps = from(self, other).into_iter().chain(from(other, self));
        gaps.fold(f64::INFINITY, f64::min)
    }
}

fn index_of(points: impl ExactSizeIterator<Item = Point>) -> BoxIndex {
    BoxIndex::new(points.map(|point| Rect::from_points(point, point)))
}

impl<'a> Pieces<'a> {
    pub fn of(page: &'a Sketch) -> Self {
        let marks = Marks {
            junctions: index_of(page.junctions.iter().copied()),
            holes: index_of(page.holes.iter().map(|hole| hole.centre)),
            fills: index_of(page.fills.iter().map(|fill| fill.centre)),
            wedges: index_of(page.wedges.iter().map(|wedge| wedge.p0)),
            edges: index_of(page.edges.iter().map(|edge| edge.p0)),
        };
        let cut = |(number, stroke)| cut(number, stroke, &marks.junctions, page.pen);
        let all: Vec<Piece> = page.strokes.iter().enumerate().flat_map(cut).collect();
        let index = BoxIndex::new(all.iter().map(Piece::bounds));
        let mut links = Vec::new();
        for (one, piece) in all.iter().enumerate() {
            let reach = (REACH * piece.length())
                .clamp(REACH_IN_PENS.0 * page.pen, REACH_IN_PENS.1 * page.pen);
            for other in index
                .touching(piece.bounds().inflate(reach, reach))
                .filter(|&other| other > one)
            {
                links.push((one, other, piece.gap(&all[other])));
            }
        }
        Self {
            page,
            all,
            links,
            index,
            marks,
        }
    }

    pub fn near(&self, area: Rect) -> impl Iterator<Item = usize> + '_ {
        self.index.touching(area)
    }

    pub fn points(&self, piece: &Piece) -> &'a [Point] {
        &self.page.strokes[piece.stroke].points[piece.span.0..=piece.span.1]
    }

    /// The sets of wanted pieces that `is_joined` links, each in order.
    pub fn groups(
        &self,
        is_wanted: impl Fn(&Piece) -> bool,
        is_joined: impl Fn(&Piece, &Piece, f64) -> bool,
    ) -> Vec<Vec<usize>> {
        let wanted: Vec<bool> = self.all.iter().map(is_wanted).collect();
        let mut sets = UnionFind::new(self.all.len());
        for &(one, other, gap) in &self.links {
            if wanted[one] && wanted[other] && is_joined(&self.all[one], &self.all[other], gap) {
                sets.union(one, other);
            }
        }
        let mut groups = vec![Vec::new(); self.all.len()];
        for (piece, set) in sets
            .into_labeling()
            .into_iter()
            .enumerate()
            .filter(|&(piece, _)| wanted[piece])
        {
            groups[set].push(piece);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }

    pub fn bounds(&self, group: &[usize]) -> Rect {
        polygon::bounds(group.iter().flat_map(|&piece| self.all[piece].ends))
    }

    /// The sketch of some pieces, given in order, with the marks of the page in `area`.
    pub fn sketch(&self, group: &[usize], area: Rect) -> Sketch {
        let page = self.page;
        let runs = group.chunk_by(|&one, &next| {
            next == one + 1 && self.all[one].stroke == self.all[next].stroke
        });
        let stroke = |run: &[usize]| {
            let (first, last) = (self.all[run[0]], self.all[run[run.len() - 1]]);
            let Stroke { points, loose } = &page.strokes[first.stroke];
            Stroke {
                points: points[first.span.0..=last.span.1].to_vec(),
                loose: [
                    loose[0] && first.span.0 == 0,
                    loose[1] && last.span.1 + 1 == points.len(),
                ],
            }
        };
        fn picked<T: Copy>(all: &[T], index: &BoxIndex, area: Rect) -> Vec<T> {
            index.touching(area).map(|at| all[at]).collect()
        }
        let mut holes = picked(&page.holes, &self.marks.holes, area);
        holes.retain(|hole| hole.area < area.area());
        Sketch {
            strokes: runs.map(stroke).collect(),
            junctions: picked(&page.junctions, &self.marks.junctions, area),
            holes,
            fills: picked(&page.fills, &self.marks.fills, area),
            wedges: picked(&page.wedges, &self.marks.wedges, area),
            edges: picked(&page.edges, &self.marks.edges, area),
            pen: page.pen,
        }
    }
}

/// In pixels. The points of a stroke are smoothed and about two apart, so none need lie on its junction.
const JUNCTION_BOX: (f64, f64) = (3.0, 3.0);

fn cut(number: usize, stroke: &Stroke, junctions: &BoxIndex, pen: f64) -> Vec<Piece> {
    let (points, last) = (&stroke.points, stroke.points.len() - 1);
    let is_junction = |at: usize| {
        junctions
            .touching(Rect::from_center_size(points[at], JUNCTION_BOX))
            .next()
            .is_some()
    };
    let mut stops = vec![0];
    for at in 2..last.saturating_sub(1) {
        if at > stops[stops.len() - 1] + 2 && is_junction(at) {
            stops.push(at);
        }
    }
    stops.push(last);
    let mut spans: Vec<(usize, usize)> = stops
        .windows(2)
        .rev()
        .map(|span| (span[0], span[1]))
        .collect();
    let mut pieces = Vec::new();
    while let Some((from, to)) = spans.pop() {
        let (farthest, aside) = polygon::farthest_from_chord(&points[from..=to]);
        let tolerance = (STRAIGHT_SHARE * distance(points[from], points[to]))
            .clamp(STRAIGHT_IN_PENS.0 * pen, STRAIGHT_IN_PENS.1 * pen)
            .max(1.0);
        if aside > tolerance && (1..to - from).contains(&farthest) {
            spans.extend([(from + farthest, to), (from, from + farthest)]);
        } else {
            pieces.push(Piece {
                stroke: number,
                span: (from, to),
                ends: [points[from], points[to]],
                is_loose: (from == 0 && stroke.loose[0]) || (to == last && stroke.loose[1]),
            });
        }
    }
    pieces
}
