//! Bending a symbol's proportions to the ink, as another draughtsman would have drawn it.
//!
//! Hands differ in how far apart they set a symbol's rows and columns, but keep its square lines
//! square. So each distinct x and each distinct y of the symbol moves on its own, against a spring.

mod arrowhead;
mod grid;
mod pieces;
mod pulls;

use kurbo::{Affine, Point};
use smallvec::SmallVec;

use super::refit::trusted;
use super::{Mark, Probe};
use crate::geometry::{TINY, diagonal, heading, polygon, scale_of};
use crate::trace::is_inked;
use grid::{Equations, Row, Warp};
use pieces::{Piece, Tip, tips};

/// Each round looks this share of the first slack away, with springs this stiff.
const ROUNDS: [(f64, f64); 5] = [(1.0, 8.0), (0.8, 2.0), (0.6, 0.7), (0.4, 0.3), (0.25, 0.3)];
/// Coordinates nearer than this share of the symbol's size move as one,
const GRAIN: f64 = 0.045;
/// unless they are this many pens apart, and so can be told apart.
const GRAIN_IN_PENS: f64 = 0.8;
/// A sharp corner pulls like this share of the symbol's size in stroke.
const TIP_WEIGHT: f64 = 0.1;
/// The ink of a sharp corner reaches this many pens past the point where its strokes meet.
const TIP_REACH_IN_PENS: f64 = 0.8;
/// This share of the strokes must find their ink in the first round,
const LEAST_MET: f64 = 0.5;
/// and this much more in each later one. Most wrong answers so end early.
const MORE_MET_EACH_ROUND: f64 = 0.08;

/// Marks as they lie on the ink.
pub struct Warped {
    /// Each with the position of the mark that it came from. A long arc becomes several.
    pub marks: Vec<(usize, Mark)>,
    /// The frame, with the stretch that all parts share.
    pub map: Affine,
    /// How far the rows and columns moved besides, as a share of the size.
    pub strain: f64,
    /// How many of its solid arrowheads are not there, or point the other way.
    pub lost_heads: i32,
    /// The share of its strokes whose ink runs some other way.
    pub astray: f64,
}

impl Probe<'_> {
    /// Lays `marks`, which `frame` placed, on the ink within their slack. `None` if too little is there.
    pub fn warp(&self, marks: &[(Mark, f64)], frame: Affine) -> Option<Warped> {
        let to_own = unit_frame(marks, frame);
        let (map, size) = (frame * to_own, scale_of(frame * to_own));
        let back = (size > 1.0).then(|| map.inverse())?;
        let pieces = Piece::all(marks, back, size);
        let knots: Vec<Point> = (pieces.iter().filter(|piece| piece.bears()))
            .flat_map(Piece::knots)
            .collect();
        let mut warp = Warp::new(map, &knots, GRAIN.min(GRAIN_IN_PENS * self.pen / size));
        let tips = tips(&pieces);

        let mut astray = 0.0;
        for (round, (trust, stiffness)) in ROUNDS.into_iter().enumerate() {
            let mut equations = Equations::new();
            let met = self.pull_pieces(&mut equations, &warp, &pieces, trust, size);
            (met >= LEAST_MET + MORE_MET_EACH_ROUND * round as f64).then_some(())?;
            self.pull_tips(&mut equations, &warp, &tips, trust, size);
            warp.settle(equations, stiffness);
            warp.is_sound().then_some(())?;
            astray = 1.0 - met;
        }

        let (turned, mut warped, mut lost_heads) = (warp.turned(), Vec::new(), 0);
        for (index, piece) in pieces.iter().enumerate() {
            let mut placed: Vec<Point> = (piece.points.iter())
                .map(|&own| turned * warp.moved(own))
                .collect();
            if let Some(head) = &piece.head {
                let shaft = head.shaft.map(|end| turned * warp.moved(back * end));
                match self.head_along(shaft, polygon::centre(&placed), size) {
                    Some(corners) => placed = corners,
                    None => lost_heads += 1,
                }
            }
            warped.extend(piece.rebuilt(placed).into_iter().map(|mark| (index, mark)));
        }
        Some(Warped {
            marks: warped,
            map: turned * warp.stretch() * to_own.inverse(),
            strain: warp.strain(),
            lost_heads,
            astray,
        })
    }

    /// Asks that each piece move onto its ink. Gives the share of their length that found any.
    fn pull_pieces(
        &self,
        equations: &mut Equations,
        warp: &Warp,
        pieces: &[Piece],
        trust: f64,
        size: f64,
    ) -> f64 {
        let (turned, mut met, mut wanted) = (warp.turned(), 0.0, TINY);
        for piece in pieces.iter().filter(|piece| piece.bears()) {
            let (slack, points) = (piece.slack * trust, &piece.points);
            let doubt = slack + self.pen / 2.0;
            let placed: SmallVec<[Point; 4]> =
                points.iter().map(|&own| turned * warp.moved(own)).collect();
            let support = self.pulls(piece.mark, &placed, slack.max(1.0), |pull| {
                let (from, to) = (points[pull.side], points[(pull.side + 1) % points.len()]);
                let mut row = Row::new();
                warp.add_levers(&mut row, turned, from, pull.way, 1.0 - pull.share);
                warp.add_levers(&mut row, turned, to, pull.way, pull.share);
                let weight = trusted(pull.weight / size.powi(3), pull.amount, doubt);
                equations.ask(&row, pull.amount, weight);
            });
            (met, wanted) = (met + support.found, wanted + support.length);
        }
        met / wanted
    }

    /// Asks that each sharp corner move out to where its ink ends. Its strokes alone would leave it blunt.
    fn pull_tips(
        &self,
        equations: &mut Equations,
        warp: &Warp,
        tips: &[Tip],
        trust: f64,
        size: f64,
    ) {
        let turned = warp.turned();
        for tip in tips {
            let [from, to] = [tip.behind, tip.point].map(|own| turned * warp.moved(own));
            let way = heading(from, to);
            let mut steps = (0..=(tip.slack * trust + self.pen) as i32).map(f64::from);
            let edge = steps.find(|&step| !is_inked(self.scene.ink(), to + way * step));
            if let Some(edge) = edge.filter(|&edge| edge > 0.0) {
                let mut row = Row::new();
                warp.add_levers(&mut row, turned, tip.point, way, 1.0);
                let amount = edge - 0.5 - TIP_REACH_IN_PENS * self.pen;
                equations.ask(&row, amount, TIP_WEIGHT / size.powi(2));
            }
        }
    }
}

/// The map into the symbol's coordinates from those in which its body is centred and one unit across.
fn unit_frame(marks: &[(Mark, f64)], frame: Affine) -> Affine {
    let back = frame.inverse();
    let body = marks.iter().filter(|(mark, _)| mark.is_body());
    let points = body.flat_map(|(mark, _)| mark.outline());
    let bounds = polygon::bounds(points.map(|point| back * point));
    Affine::translate(bounds.center().to_vec2()).pre_scale(diagonal(bounds))
}
