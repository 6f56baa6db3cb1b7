//! Marks as chains of points that can move one by one.

use kurbo::{Affine, Line, Point};

use super::GRAIN;
use super::arrowhead::Head;
use crate::geometry::{Curve, distance, heading};
use crate::scene::mark::{self, DISC_CORNERS, Mark};

/// An arc bends in bows of at most this many radians, so that a quarter circle is one and can become oval.
const LONGEST_BOW: f64 = 1.7;
const SIDES_OF_A_BOW: usize = 4;
/// Two strokes make a sharp corner if the cosine between them is above this.
const BLUNTEST_TIP: f64 = 0.25;
/// A tip's direction is that from a point this many of its strokes' headings behind it.
const TIP_STEM: f64 = 0.05;

/// One mark, in the symbol's unit frame.
pub struct Piece<'a> {
    pub mark: &'a Mark,
    pub slack: f64,
    /// Its ink runs straight from each to the next.
    pub points: Vec<Point>,
    pub head: Option<Head>,
}

impl<'a> Piece<'a> {
    /// `back` leads from the page to the unit frame of a symbol of this `size`.
    pub fn all(marks: &'a [(Mark, f64)], back: Affine, size: f64) -> Vec<Self> {
        let piece = |(mark, slack): &'a (Mark, f64)| Self {
            mark,
            slack: *slack,
            points: controls(mark).into_iter().map(|at| back * at).collect(),
            head: Head::of(mark, marks.iter().map(|(other, _)| other), size),
        };
        marks.iter().map(piece).collect()
    }

    /// Whether it pulls the symbol. Arrowheads and marks without slack are only carried along.
    pub fn bears(&self) -> bool {
        self.head.is_none() && self.slack > 0.0
    }

    /// The points that give the symbol a row and a column. Of round ink, those are its quarters.
    pub fn knots(&self) -> impl Iterator<Item = Point> + '_ {
        let count = match self.mark {
            Mark::Lead(_) => 1,
            mark if mark.is_body() => self.points.len(),
            _ => 0,
        };
        let step = match self.points.len() {
            length if length > SIDES_OF_A_BOW && self.mark.curve().is_some() => SIDES_OF_A_BOW,
            DISC_CORNERS => DISC_CORNERS / 4,
            _ => 1,
        };
        self.points[..count].iter().step_by(step).copied()
    }

    /// The marks like its own through its moved `points`.
    pub fn rebuilt(&self, points: Vec<Point>) -> Vec<Mark> {
        let line = || Line::new(points[0], points[points.len() - 1]);
        match self.mark {
            Mark::Solid(_) => vec![Mark::Solid(points)],
            Mark::Hollow(_) => vec![Mark::Hollow(points)],
            Mark::Stop(_) => vec![Mark::Stop(line())],
            Mark::Lead(_) => vec![Mark::Lead(line())],
            Mark::Clear(_) => vec![Mark::Clear(Curve::Line(line()))],
            _ if points.len() == 2 => vec![Mark::Stroke(Curve::Line(line()))],
            _ => (points.windows(SIDES_OF_A_BOW + 1).step_by(SIDES_OF_A_BOW))
                .map(|bow| mark::bow(bow[0], bow[SIDES_OF_A_BOW / 2], bow[SIDES_OF_A_BOW]))
                .map(Mark::Stroke)
                .collect(),
        }
    }
}

fn controls(mark: &Mark) -> Vec<Point> {
    match (mark, mark.curve()) {
        (Mark::Solid(corners) | Mark::Hollow(corners), _) => corners.clone(),
        (Mark::Stop(line), _) => vec![line.p0, line.p1],
        (&Mark::Clear(curve), _) | (_, Some(curve)) => {
            let steps = if let Curve::Arc(arc) = curve {
                SIDES_OF_A_BOW * (arc.sweep / LONGEST_BOW).ceil().max(1.0) as usize
            } else {
                1
            };
            (0..=steps)
                .map(|step| curve.at(curve.length() * step as f64 / steps as f64).0)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// A sharp corner, which points from `behind` to `point`.
pub struct Tip {
    pub point: Point,
    pub behind: Point,
    pub slack: f64,
}

/// The sharp corners that two straight strokes make with nothing else.
pub fn tips(pieces: &[Piece]) -> Vec<Tip> {
    let strokes =
        (pieces.iter()).filter(|piece| piece.mark.curve().is_some() && piece.points.len() == 2);
    let ends: Vec<_> = strokes
        .flat_map(|Piece { points, slack, .. }| {
            [0, 1].map(|end| (points[end], heading(points[1 - end], points[end]), *slack))
        })
        .collect();
    let tips = (ends.iter().enumerate()).filter_map(|(index, &(point, way, slack))| {
        let mut meeting = (ends.iter().enumerate())
            .filter(|(other, (end, ..))| *other != index && distance(*end, point) < GRAIN);
        let (other, &(_, other_way, _)) = meeting.next().filter(|_| meeting.next().is_none())?;
        (other > index && way.dot(other_way) > BLUNTEST_TIP).then(|| Tip {
            point,
            behind: point - (way + other_way) * TIP_STEM,
            slack,
        })
    });
    tips.collect()
}
