//! Cutting strokes at their junctions, since a skeleton may turn into any branch there.

use kurbo::Point;

use super::chains::{NEAR, ends};
use crate::geometry::distance;
use crate::sketch::{Glyph, Sketch, Stroke};

/// In sizes of the glyph: the ink of a sharp peak runs together for no more than this.
const CUSP: f64 = 0.2;
/// The least cosine between each side of such a peak and its tip.
const ALONG: f64 = 0.5;

/// The same ink, in strokes that end at each junction.
pub fn cut(sketch: &Sketch) -> Sketch {
    let mut strokes = Vec::new();
    for Stroke { points, loose } in &sketch.strokes {
        let gap = |at: usize| {
            let gaps = sketch
                .junctions
                .iter()
                .map(|&junction| distance(junction, points[at]));
            gaps.fold(f64::INFINITY, f64::min)
        };
        let last = points.len() - 1;
        let cuts = (1..last)
            .filter(|&at| gap(at) < Glyph::STEP && gap(at) < gap(at - 1) && gap(at) <= gap(at + 1));
        let cuts: Vec<usize> = [0].into_iter().chain(cuts).chain([last]).collect();
        strokes.extend(cuts.windows(2).map(|piece| Stroke {
            points: points[piece[0]..=piece[1]].to_vec(),
            loose: [loose[0] && piece[0] == 0, loose[1] && piece[1] == last],
        }));
    }
    Sketch {
        strokes,
        ..sketch.clone()
    }
}

/// A sharp peak thins to a fork with a spur. This takes both of its sides on to the tip.
pub fn mend_cusps(strokes: &mut Vec<Stroke>) {
    for at in (0..strokes.len()).rev() {
        let mut spur = strokes[at].clone();
        if spur.loose[0] == spur.loose[1] || spur.length() > CUSP {
            continue;
        }
        if spur.loose[0] {
            spur.points.reverse();
        }
        let [root, tip] = ends(&spur);
        let all = strokes.iter().enumerate().filter(|other| other.0 != at);
        let all = all.flat_map(|(other, stroke)| {
            ends(stroke)
                .into_iter()
                .enumerate()
                .map(move |end| (other, end))
        });
        let sides =
            Vec::from_iter(all.filter(|(_, (_, end))| distance(end.at, root.at) < NEAR / 2.0));
        if sides.len() == 2
            && sides
                .iter()
                .all(|(_, (_, end))| end.outwards.dot(tip.outwards) > ALONG)
        {
            for (other, (side, _)) in sides {
                let onward: Vec<Point> = spur.points[1..].to_vec();
                match side {
                    0 => drop(strokes[other].points.splice(..0, onward.into_iter().rev())),
                    _ => strokes[other].points.extend(onward),
                }
            }
            strokes.remove(at);
        }
    }
}
