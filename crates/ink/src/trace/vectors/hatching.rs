//! Regions that are shaded with evenly spaced parallel lines.

use kurbo::{Rect, Vec2};
use petgraph::unionfind::UnionFind;

use crate::geometry::{BoxIndex, Curve, LineStyle, Vector, polygon};

/// Fewer lines than this may be a symbol or a few wires.
const FEWEST_LINES: usize = 5;

/// Lines farther apart than this many pens do not read as shading.
const WIDEST_SPACING: f64 = 12.0;
/// Hatching is drawn with the thin pen, so its lines are under this many pens wide.
const WIDEST_LINE: f64 = 2.0;

/// The sine of the largest angle between lines that are parallel.
const PARALLEL: f64 = 0.06;

/// Gaps in one hatch differ by this much through rounding,
const PITCH_PIXELS: f64 = 0.7;
/// and by this share of the pitch.
const PITCH_SHARE: f64 = 0.1;
/// Shorter lines in a row are the ticks of a scale.
const SHORTEST_IN_PITCHES: f64 = 1.5;
/// Neighbours in a hatch run side by side for this share of the shorter, even at a slanted edge.
const LEAST_ABREAST: f64 = 0.4;

/// One family of lines. Cross-hatching is two.
#[derive(Clone, Debug)]
pub struct Hatching {
    pub bounds: Rect,
    /// The direction of the lines, pointing right.
    pub way: Vec2,
    pub spacing: f64,
}

pub fn hatchings(vectors: &[Vector], pen: f64) -> Vec<Hatching> {
    let is_thin_line = |vector: &&Vector| {
        vector.curve.is_line()
            && vector.style == LineStyle::Continuous
            && vector.width < WIDEST_LINE * pen
    };
    let lines: Vec<Curve> = vectors
        .iter()
        .filter(is_thin_line)
        .map(|vector| vector.curve)
        .collect();
    let hatching = |family: Family| Hatching {
        bounds: polygon::bounds(family.members.iter().flat_map(|&one| lines[one].ends())),
        way: family.way,
        spacing: family.spacing,
    };
    families(&lines, pen).into_iter().map(hatching).collect()
}

/// Evenly spaced parallel lines.
pub struct Family {
    /// Positions in the list of lines.
    pub members: Vec<usize>,
    way: Vec2,
    spacing: f64,
}

impl Family {
    /// How many lines stand side by side. One that is broken counts once.
    pub fn ranks(&self, lines: &[Curve]) -> usize {
        let across = |&member: &usize| self.way.cross(lines[member].middle().to_vec2());
        let mut offsets: Vec<f64> = self.members.iter().map(across).collect();
        offsets.sort_by(f64::total_cmp);
        (offsets.chunk_by(|one, next| next - one < self.spacing / 2.0)).count()
    }
}

pub fn families(lines: &[Curve], pen: f64) -> Vec<Family> {
    let (index, reach) = (
        BoxIndex::new(lines.iter().map(Curve::bounds)),
        WIDEST_SPACING * pen,
    );
    let mut sets = UnionFind::<usize>::new(lines.len());
    let mut spacings = vec![None; lines.len()];
    for (number, line) in lines.iter().enumerate() {
        let beside: Vec<(f64, usize)> = index
            .touching(line.bounds().inflate(reach, reach))
            .filter_map(|other| Some((offset(line, &lines[other])?, other)))
            .collect();
        let nearest = |side: f64| {
            let on_side = beside.iter().map(|&(offset, other)| (offset * side, other));
            on_side
                .filter(|&(gap, _)| gap > pen && gap <= reach)
                .min_by(|one, other| one.0.total_cmp(&other.0))
        };
        if let (Some((left, one)), Some((right, other))) = (nearest(-1.0), nearest(1.0))
            && (left - right).abs() <= PITCH_PIXELS + PITCH_SHARE * left
            && line.length() > SHORTEST_IN_PITCHES * left
        {
            sets.union(number, one);
            sets.union(number, other);
            spacings[number] = Some(f64::midpoint(left, right));
        }
    }
    let mut numbers: Vec<usize> = (0..lines.len()).collect();
    let roots = sets.into_labeling();
    numbers.sort_by_key(|&number| roots[number]);
    let family = |members: &[usize]| {
        let known: Vec<f64> = members.iter().filter_map(|&one| spacings[one]).collect();
        let longest = (members.iter().map(|&one| lines[one]))
            .max_by(|one, other| one.length().total_cmp(&other.length()))?;
        let (_, way) = longest.at(0.0);
        Some(Family {
            members: members.to_vec(),
            way: way * way.x.signum(),
            spacing: known.iter().sum::<f64>() / known.len() as f64,
        })
    };
    numbers
        .chunk_by(|&one, &other| roots[one] == roots[other])
        .filter(|members| members.len() >= FEWEST_LINES)
        .filter_map(family)
        .collect()
}

/// How far to the right of `line` the other lies, if they run side by side.
fn offset(line: &Curve, other: &Curve) -> Option<f64> {
    let (start, way) = line.at(0.0);
    let [one, two] = other.ends().map(|end| line.along(end));
    let shared = one.max(two).min(line.length()) - one.min(two).max(0.0);
    let is_beside = way.cross(other.at(0.0).1).abs() < PARALLEL
        && shared > LEAST_ABREAST * line.length().min(other.length());
    is_beside.then(|| {
        way.cross(
            other
                .at(other.along(line.middle()).clamp(0.0, other.length()))
                .0
                - start,
        )
    })
}
