//! Regions that are knots of short strokes, as the symbols of a circuit are between their wires.

use indexmap::IndexMap;
use kurbo::Point;
use rayon::prelude::*;

use super::{TOUCH_PIXELS, fits, key, near};
use crate::sketch::Sketch;
use crate::sketch::pieces::{Piece, Pieces};

/// A knot keeps this share of its size of each wire.
const STUB: f64 = 0.08;
/// So many lengths of wire are tried: from this many pens, each this many times the last.
const WIRES: i32 = 14;
const SHORTEST_WIRE: f64 = 2.5;
const LONGER: f64 = 1.4;
/// With each, gaps of these shares of the shorter piece are bridged.
const GAPS: [f64; 3] = [0.0, 0.6, 1.4];
/// Where wires are square, a loose piece, or one whose box is this broad, is no wire up to this many times their length.
const SLANTED: f64 = 0.25;
const LONG_PART: f64 = 6.0;
/// A symbol has no more pieces than this.
const MOST_PIECES: usize = 150;
/// A wire ends on a knot within a pen, and under a thin pen within about this many pixels.
const JOINT_PIXELS: f64 = 3.0;

/// The positions of some pieces.
pub struct Knot(Vec<usize>);

impl Knot {
    /// Its pieces, with what they enclose and the stubs of their wires.
    pub fn sketch(&self, pieces: &Pieces<'_>) -> Sketch {
        let pen = pieces.page.pen;
        let bounds = pieces.bounds(&self.0).inflate(pen, pen);
        let stub = STUB * bounds.size().max_side();
        let area = bounds.inflate(stub, stub);
        let touches = |&end: &Point| {
            let mut ends = self.0.iter().flat_map(|&member| pieces.all[member].ends);
            ends.any(|other| (other - end).hypot2() < pen * pen + JOINT_PIXELS * JOINT_PIXELS)
        };
        let is_wanted = |piece: usize| {
            let own = pieces.all[piece];
            bounds.contains_rect(own.bounds()) || own.ends.iter().any(touches)
        };
        pieces
            .sketch(&near(pieces, area, is_wanted), bounds)
            .within(|point| area.contains(point))
    }
}

/// What hangs together once the wires are gone. Nothing says how long a wire is, so each length is tried.
pub fn knots(pieces: &Pieces<'_>) -> Vec<Knot> {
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
            gap <= ((1.0 + share) * pen + TOUCH_PIXELS)
                .max(share * one.length().min(other.length()))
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
    distinct.into_values().map(Knot).collect()
}
