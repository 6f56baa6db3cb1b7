//! The parts of a page that may each be one symbol: knots of short strokes, and outlines round paper.

use indexmap::IndexMap;
use kurbo::{Affine, Point, Rect, Vec2};
use rayon::prelude::*;

use super::Sketch;
use super::pieces::{Piece, Pieces};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{heading, polygon};
use crate::ink::trace::{Component, components, eroded};

/// A knot keeps this share of its size of each wire.
const STUB: f64 = 0.08;
/// An outline may stray outwards from its hull by this share of its width, and this many times as far inwards.
const PLAY: f64 = 0.06;
const INWARDS: f64 = 1.5;
/// A piece of an outline runs along its hull to within the angle of this sine, in a stroke this many times its play.
const ASKEW: f64 = 0.6;
const SCRAP: f64 = 1.0;
/// The paper in an outline takes at least this share of its hull. Writing may take the rest.
const LEAST_CONVEX: f64 = 0.4;

/// So many lengths of wire are tried: from this many pens, each this many times the last.
const WIRES: i32 = 14;
const SHORTEST_WIRE: f64 = 2.5;
const LONGER: f64 = 1.4;
/// With each, gaps of these shares of the shorter piece are bridged.
const GAPS: [f64; 3] = [0.0, 0.6, 1.4];
/// Where wires are square, a loose piece, or one whose box is this broad, is no wire up to this many times their length.
const SLANTED: f64 = 0.25;
const LONG_PART: f64 = 6.0;

/// A symbol is between these many pens across.
const SIZES: (f64, f64) = (5.0, 400.0);
/// And it has no more pieces than this.
const MOST_PIECES: usize = 150;

/// What a region is made of.
#[derive(Clone, Debug)]
enum Region {
    /// Some pieces, with what they enclose and the stubs of their wires.
    Knot(Vec<usize>),
    /// The ink round a convex patch of paper, which lies `margin` away from it.
    Outline {
        hull: Vec<Point>,
        margin: f64,
        is_empty: bool,
    },
}

impl Sketch {
    /// Gives `read` each region of this page, on all threads, and collects what it makes of them.
    pub fn regions<T: Send>(&self, read: impl Fn(Self) -> Option<T> + Sync) -> Vec<T> {
        let pieces = Pieces::of(self);
        let (knots, outlines) = rayon::join(|| knots(&pieces), || outlines(&pieces));
        let regions = knots.into_par_iter().chain(outlines);
        regions
            .filter_map(|region| read(region.sketch(&pieces)))
            .collect()
    }
}

impl Region {
    fn sketch(&self, pieces: &Pieces<'_>) -> Sketch {
        let pen = pieces.page.pen;
        let near = |area: Rect, is_wanted: &dyn Fn(usize) -> bool| {
            let mut near: Vec<usize> = pieces
                .near(area)
                .filter(|&piece| is_wanted(piece))
                .collect();
            near.sort_unstable();
            near
        };
        match self {
            Self::Knot(group) => {
                let bounds = pieces.bounds(group).inflate(pen, pen);
                let stub = STUB * bounds.size().max_side();
                let area = bounds.inflate(stub, stub);
                let is_wanted = |piece: usize| {
                    let own = pieces.all[piece];
                    let touches = |&member: &usize| {
                        own.ends.iter().any(|&end| {
                            pieces.all[member]
                                .ends
                                .iter()
                                .any(|&other| (other - end).hypot2() < pen * pen + 9.0)
                        })
                    };
                    bounds.contains_rect(own.bounds()) || group.iter().any(touches)
                };
                pieces
                    .sketch(&near(area, &is_wanted), bounds)
                    .within(|point| area.contains(point))
            }
            Self::Outline {
                hull,
                margin,
                is_empty,
            } => {
                let bounds = polygon::bounds(hull.iter().copied());
                let play = 1.5 * pen + PLAY * (bounds.size().min_side() + 2.0 * margin);
                let sides: Vec<_> = polygon::sides(hull)
                    .map(|(from, to)| (from, heading(from, to)))
                    .collect();
                let depth = |point: Point| {
                    sides
                        .iter()
                        .map(|&(from, way)| way.cross(point - from) + margin)
                        .fold(f64::INFINITY, f64::min)
                };
                let deepest = if *is_empty {
                    INWARDS * play
                } else {
                    f64::INFINITY
                };
                let area = bounds.inflate(2.0 * margin + play, 2.0 * margin + play);
                let is_within = |point: Point| (-play..deepest).contains(&depth(point));
                let follows = |piece: usize| {
                    let [from, to] = pieces.all[piece].ends;
                    let middle = from.midpoint(to);
                    let is_beside = |&(start, way): &(Point, Vec2)| {
                        way.cross(middle - start) + margin < depth(middle) + pen
                            && way.cross(heading(from, to)).abs() < ASKEW
                    };
                    [from, middle, to]
                        .into_iter()
                        .filter(|&point| is_within(point))
                        .count()
                        >= 2
                        && sides.iter().any(is_beside)
                };
                let mut sketch = pieces
                    .sketch(&near(area, &|piece| !is_empty || follows(piece)), area)
                    .within(is_within);
                if *is_empty {
                    // Those were made by the wires and the writing.
                    sketch.junctions.clear();
                    sketch.lose_thick_ink();
                    sketch
                        .strokes
                        .retain(|stroke| stroke.length() > SCRAP * play);
                }
                sketch
            }
        }
    }
}

/// Boxes that differ by about a pen or a twentieth have the same key.
fn key(bounds: Rect, pen: f64) -> [i32; 5] {
    let level = (bounds.size().max_side() / 20.0).max(pen).log2().round();
    let [x0, y0, x1, y1] =
        [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|at| (at / level.exp2()) as i32);
    [x0, y0, x1, y1, level as i32]
}

fn fits(bounds: Rect, pen: f64) -> bool {
    (SIZES.0..SIZES.1).contains(&(bounds.size().max_side() / pen))
}

/// What hangs together once the wires are gone. Nothing says how long a wire is, so each length is tried.
fn knots(pieces: &Pieces<'_>) -> Vec<Region> {
    let pen = pieces.page.pen;
    let lengths = (0..WIRES).map(|step| SHORTEST_WIRE * pen * LONGER.powi(step));
    let trials = lengths.flat_map(|length| {
        GAPS.into_iter()
            .flat_map(move |gap| [(length, gap, false), (length, gap, true)])
    });
    let groups = |(length, share, wires_are_square): (f64, f64, bool)| {
        let is_body = |piece: &Piece| {
            let size = piece.bounds().size();
            piece.length() < length
                || (wires_are_square
                    && (piece.is_loose || size.min_side() > SLANTED * size.max_side())
                    && piece.length() < LONG_PART * length)
        };
        let is_joined = |one: &Piece, other: &Piece, gap: f64| {
            gap <= ((1.0 + share) * pen + 2.0).max(share * one.length().min(other.length()))
        };
        let mut groups = pieces.groups(is_body, is_joined);
        groups.retain(|group| {
            (2..=MOST_PIECES).contains(&group.len()) && fits(pieces.bounds(group), pen)
        });
        groups
    };
    let groups: Vec<Vec<usize>> = trials
        .collect::<Vec<_>>()
        .into_par_iter()
        .flat_map_iter(groups)
        .collect();
    let distinct: IndexMap<_, _> = groups
        .into_iter()
        .map(|group| (key(pieces.bounds(&group), pen), group))
        .collect();
    distinct.into_values().map(Region::Knot).collect()
}

/// The patches of paper that ink surrounds. Wider and wider gaps are closed, with and without small writing.
fn outlines(pieces: &Pieces<'_>) -> Vec<Region> {
    /// In pens: half of each gap, and the largest writing that is rubbed out.
    const MARGINS: [usize; 6] = [1, 2, 4, 6, 9, 13];
    const WRITING: [f64; 3] = [0.0, 25.0, 55.0];
    let pen = pieces.page.pen;
    let cell = pen.max(2.0);
    let border = (MARGINS[MARGINS.len() - 1] + 2) as f64;
    let page = pieces.page.bounds();
    let to_cells = Affine::translate(-page.origin().to_vec2())
        .then_scale(1.0 / cell)
        .then_translate((border, border).into());
    let [width, height] =
        [page.width(), page.height()].map(|side| (side / cell + 2.0 * border) as usize + 1);
    let figures = pieces.groups(|_| true, |_, _, gap| gap <= pen + 2.0);
    let patches = |writing: f64| {
        let mut ink = Bitmap::new(width, height);
        let large = figures
            .iter()
            .filter(|figure| pieces.bounds(figure).size().max_side() >= writing * pen);
        for piece in large.flatten().map(|&piece| pieces.all[piece]) {
            for step in
                pieces.page.strokes[piece.stroke].points[piece.span.0..=piece.span.1].windows(2)
            {
                for share in [0.0, 0.5, 1.0] {
                    let at = to_cells * step[0].lerp(step[1], share);
                    ink.set(at.x as usize, at.y as usize, true);
                }
            }
        }
        let (mut paper, mut depth, mut patches) = (super::strokes::paper(&ink), 0, Vec::new());
        for margin in MARGINS {
            (paper, depth) = (eroded(paper, margin - depth), margin);
            let hulls = components(&paper)
                .into_iter()
                .filter_map(|patch| convex(&patch, margin));
            patches.extend(hulls.map(|hull| {
                (
                    hull.into_iter()
                        .map(|corner| to_cells.inverse() * corner)
                        .collect::<Vec<_>>(),
                    (margin as f64 + 0.5) * cell,
                )
            }));
        }
        patches
    };
    let patches: Vec<_> = WRITING.into_par_iter().flat_map_iter(patches).collect();
    let mut distinct = IndexMap::new();
    for (hull, margin) in patches {
        let bounds = polygon::bounds(hull.iter().copied()).inflate(margin, margin);
        if fits(bounds, pen)
            && page
                .inflate(pen, pen)
                .contains_rect(bounds.inflate(-margin, -margin))
        {
            distinct.entry(key(bounds, pen)).or_insert((hull, margin));
        }
    }
    let both = |(hull, margin): (Vec<Point>, f64)| {
        [true, false].map(|is_empty| Region::Outline {
            hull: hull.clone(),
            margin,
            is_empty,
        })
    };
    distinct.into_values().flat_map(both).collect()
}

/// The hull of a patch, if the patch is wider than the gaps that were closed and fills most of it.
fn convex(patch: &Component, margin: usize) -> Option<Vec<Point>> {
    (patch.bounds.size().min_side() > (margin as f64).max(2.0)).then_some(())?;
    let ends = patch
        .runs
        .iter()
        .flat_map(|(y, run)| [run.start, run.end].map(|x| Point::new(x as f64, *y as f64 + 0.5)));
    let hull = polygon::hull(ends.collect());
    (patch.area as f64 > LEAST_CONVEX * polygon::signed_area(&hull)).then_some(hull)
}
