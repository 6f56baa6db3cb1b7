//! What a box alone says of its pieces. The symbol lies within the box and fills it; wires and walls run on.

use std::collections::BTreeMap;

use kurbo::{Point, Rect};

use super::piece::{Piece, Standing, Word};
use super::{bounds_of, middling, shortfall};
use crate::ink::geometry::{Curve, distance, greatest, polygon};

// These are shares of the box's size.
/// A hasty box may shave this much off its symbol.
const SHAVED: f64 = 0.15;
/// A symbol fills its box if it is no farther than this from any side.
const FILLING: f64 = 0.2;
/// Loose ink that takes it this much nearer to filling the box is why the box is so large.
const NEEDED: f64 = 0.1;
/// A wire is in line with the symbol if it passes this near to the middle.
const IN_LINE: f64 = 0.15;
/// Ink of another pen is this many times paler or wider.
const OTHER_TONE: f64 = 1.6;
const OTHER_WIDTH: f64 = 2.5;
/// Strokes have one pen if their widths are in such a ratio.
const SAME_PEN: std::ops::Range<f64> = 0.8..1.25;
/// So many letters in a symbol may name its kind. More are a tag.
const MOST_NAMING_LETTERS: usize = 3;
/// A lead runs along the page's axes within the angle that has this sine.
const ASKEW: f64 = 0.1;

/// Whether a piece lies in the box, but for what that may have shaved off.
pub fn is_within(piece: &Piece, area: Rect) -> bool {
    let slack = if piece.word.is_some() {
        1.0
    } else {
        SHAVED * area.size().max_side()
    };
    let samples: Vec<Point> = (piece.curves.iter())
        .flat_map(|curve| curve.samples(2 + curve.length().min(64.0) as usize / 4))
        .map(|(point, _)| point)
        .collect();
    let inside = samples
        .iter()
        .filter(|&&point| area.inflate(1.0, 1.0).contains(point));
    let is_outline = piece.bounds.contains_rect(area.inset(-2.0 * slack).abs());
    area.inflate(slack, slack).contains_rect(piece.bounds)
        && (2 * inside.count() >= samples.len() || is_outline)
}

/// The ink that is taken for the symbol so far.
struct Body {
    area: Rect,
    pieces: Vec<Piece>,
    hull: Vec<Point>,
    /// Pieces within this many pixels touch.
    reach: f64,
    width: f64,
    tone: f64,
}

/// Gives each piece its standing, and cuts those that leave the box into what may be the symbol's and what is not.
///
/// With `is_ordered`, their groups tell paint order.
pub fn ranked(pieces: Vec<Piece>, area: Rect, is_ordered: bool) -> Vec<Piece> {
    let (within, mut outer): (Vec<_>, Vec<_>) =
        pieces.into_iter().partition(|one| is_within(one, area));
    let mut groups = BTreeMap::<(usize, bool), Vec<Piece>>::new();
    for piece in within {
        groups
            .entry((piece.group, piece.word.is_some()))
            .or_default()
            .push(piece);
    }
    let mut groups: Vec<Vec<Piece>> = groups.into_values().collect();
    let prominence = |&at: &usize| {
        let bounds = bounds_of(&groups[at]).intersect(area);
        let length: f64 = groups[at].iter().map(Piece::length).sum();
        let lettering = if groups[at][0].word.is_some() {
            0.3
        } else {
            1.0
        };
        (bounds.width() + bounds.height()).powi(3) * length * lettering
    };
    let Some(main) = greatest(0..groups.len(), prominence) else {
        return outer
            .iter()
            .flat_map(|piece| clipped(piece, area))
            .chain(outer.clone())
            .collect();
    };
    let mut body = Body::new(groups.swap_remove(main), area, is_ordered);
    let mut loose = body.take_in(groups, is_ordered);
    // A side that the box has shaved off still closes two corners.
    let shaved = SHAVED * area.size().max_side();
    let sides = outer.extract_if(.., |piece| {
        area.inflate(shaved, shaved).contains_rect(piece.bounds) && body.is_closed_by(piece.ends())
    });
    let sides = sides.collect();
    body.add(sides, Standing::Likely);
    let is_whole = is_ordered && body.is_filling();
    let stretches = outer
        .iter()
        .flat_map(|piece| body.stretches(piece, is_whole));
    loose.extend(stretches.collect::<Vec<_>>());
    body.pieces.into_iter().chain(loose).chain(outer).collect()
}

/// What lies within the box of a piece that leaves it. With nothing else there, that is the symbol.
fn clipped(piece: &Piece, area: Rect) -> Vec<Piece> {
    let curves = piece.curves.iter().filter(|_| piece.word.is_none());
    let inner = curves.flat_map(|curve| stretches_where(curve, area, |_| true));
    inner
        .map(|curve| piece.stretch(curve, Standing::Likely))
        .collect()
}

/// The stretches of a curve within `area` whose points pass a test.
fn stretches_where(curve: &Curve, area: Rect, is_kept: impl Fn(Point) -> bool) -> Vec<Curve> {
    let curve = curve.about(curve.nearest(area.center()), 2.0 * area.size().max_side());
    let steps = curve.length().ceil().max(1.0);
    let along = (0..=steps as u32).map(|step| f64::from(step) * curve.length() / steps);
    let along: Vec<f64> = along.collect();
    let runs = along.split(|&at| !(area.contains(curve.at(at).0) && is_kept(curve.at(at).0)));
    let runs = runs.filter(|run| run.len() > 2);
    runs.map(|run| curve.stretch(run[0], run[run.len() - 1]))
        .collect()
}

impl Body {
    fn new(main: Vec<Piece>, area: Rect, is_ordered: bool) -> Self {
        let width = middling(main.iter().filter(|one| one.width > 0.0), |one| one.width);
        let mut body = Self {
            area,
            pieces: Vec::new(),
            hull: Vec::new(),
            reach: width.max(1.0) + 1.0,
            width,
            tone: middling(&main, Piece::tone),
        };
        let (pale, main): (Vec<_>, Vec<_>) =
            (main.into_iter()).partition(|one| !is_ordered && body.is_paler(one));
        let letters: Vec<Rect> = (main
            .iter()
            .filter(|one| is_ordered && one.is_letter(area))
            .map(|one| one.bounds))
        .collect();
        let is_tag = |piece: &Piece| {
            let mut near = letters
                .iter()
                .filter(|_| letters.len() > MOST_NAMING_LETTERS);
            piece.width == 0.0 && near.any(|letter| letter.contains_rect(piece.bounds))
        };
        for piece in main {
            let standing = match piece.width / width {
                _ if is_tag(&piece) => Standing::Doubtful,
                ratio if is_ordered && SAME_PEN.contains(&ratio) => Standing::Certain,
                _ => Standing::Likely,
            };
            body.pieces.push(Piece { standing, ..piece });
        }
        body.hull = polygon::hull(body.pieces.iter().flat_map(Piece::outline).collect());
        let unlikely = |piece| Piece {
            standing: Standing::Unlikely,
            ..piece
        };
        body.pieces.extend(pale.into_iter().map(unlikely));
        body
    }

    fn own(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|one| one.standing.is_presumed())
    }

    fn add(&mut self, pieces: Vec<Piece>, standing: Standing) {
        let corners = pieces.iter().flat_map(Piece::outline);
        self.hull = polygon::hull(corners.chain(self.hull.iter().copied()).collect());
        (self.pieces).extend(pieces.into_iter().map(|piece| Piece { standing, ..piece }));
    }

    fn is_filling(&self) -> bool {
        shortfall(bounds_of(self.own()), self.area) <= FILLING
    }

    fn holds(&self, point: Point) -> bool {
        polygon::depth(&self.hull, point) > -self.reach
    }

    fn touches(&self, point: Point) -> bool {
        self.own().any(|piece| piece.distance(point) <= self.reach)
    }

    fn is_paler(&self, piece: &Piece) -> bool {
        OTHER_TONE * piece.tone() < self.tone
    }

    /// Whether a stroke with these `ends` joins two ends of the body's own.
    fn is_closed_by(&self, ends: [Point; 2]) -> bool {
        let is_corner = |end: Point| {
            let mut corners = self
                .own()
                .flat_map(|piece| &piece.curves)
                .flat_map(Curve::ends);
            corners.any(|corner| distance(corner, end) <= 1.5 * self.reach)
        };
        distance(ends[0], ends[1]) > 3.0 * self.reach && ends.into_iter().all(is_corner)
    }

    /// Adds the other `groups` in the box that seem to belong to it, and gives back the rest.
    fn take_in(&mut self, mut groups: Vec<Vec<Piece>>, is_ordered: bool) -> Vec<Piece> {
        let size = self.area.size().max_side();
        loop {
            let bounds = bounds_of(self.own()).intersect(self.area);
            let growth = |&at: &usize| {
                let grown = bounds.union(bounds_of(&groups[at])).intersect(self.area);
                let is_tag = groups[at][0].word == Some(Word::Tag);
                (grown.width() + grown.height() - bounds.width() - bounds.height())
                    * f64::from(!is_tag)
            };
            let needed = greatest(0..groups.len(), growth).filter(|at| growth(at) > NEEDED * size);
            let Some(needed) = needed.filter(|_| !self.is_filling()) else {
                break;
            };
            self.add(groups.swap_remove(needed), Standing::Likely);
        }
        let is_whole = is_ordered && self.is_filling();
        let standing = |piece: &Piece| {
            let is_inside = self.holds(piece.bounds.center());
            match piece.word {
                Some(Word::Mark) if is_inside && is_ordered => Standing::Certain,
                Some(Word::Mark) if is_inside => Standing::Likely,
                Some(_) => Standing::Unlikely,
                None if is_whole && self.is_paler(piece) => Standing::Unlikely,
                None if piece.outline().all(|point| self.holds(point)) => {
                    match is_whole && piece.is_one_line() {
                        true => Standing::Doubtful,
                        false => Standing::Likely,
                    }
                }
                None if is_whole && !is_inside => Standing::Foreign,
                None if !is_whole && piece.ends().iter().any(|&end| self.touches(end)) => {
                    Standing::Doubtful
                }
                None => Standing::Unlikely,
            }
        };
        let ranked = groups.into_iter().flatten().map(|piece| Piece {
            standing: standing(&piece),
            ..piece
        });
        ranked.collect()
    }

    /// The stretches of a piece that leaves the box which may be leads or sides. The body `is_whole` if it needs neither.
    fn stretches(&self, piece: &Piece, is_whole: bool) -> Vec<Piece> {
        let is_wall = piece.width > OTHER_WIDTH * self.width.max(1.0);
        let &[line @ Curve::Line(_)] = &piece.curves[..] else {
            return Vec::new();
        };
        if is_whole || is_wall || piece.width == 0.0 || self.is_paler(piece) {
            return Vec::new();
        }
        let (area, way) = (self.area, line.at(0.0).1);
        let is_square = way.x.abs().min(way.y.abs()) < ASKEW;
        let breadth = area.size().to_vec2().dot((way.y.abs(), way.x.abs()).into());
        let is_in_line = line.aside(area.center()) < IN_LINE * breadth;
        let margin = FILLING * area.size().min_side();
        let is_own_end = |&end: &Point| {
            area.contains(end) && (self.touches(end) || area.inset(-margin).contains(end))
        };
        let is_lead = is_in_line || line.ends().iter().any(is_own_end);
        let standing = |is_plausible: bool| match (is_plausible, self.is_filling()) {
            (true, false) => Standing::Likely,
            (true, true) => Standing::Doubtful,
            (false, _) => Standing::Unlikely,
        };
        let is_inside = |point: Point| polygon::depth(&self.hull, point) > -self.reach / 2.0;
        let inner = stretches_where(&line, area, is_inside).into_iter();
        let inner = inner
            .filter(|one| one.length() > 2.0 * self.reach)
            .map(|one| {
                let is_own = (is_lead && is_square) || self.is_closed_by(one.ends());
                piece.stretch(one, standing(is_own))
            });
        let is_outside =
            |point: Point| is_lead && polygon::depth(&self.hull, point) < self.reach / 2.0;
        let outer = stretches_where(&line, area, is_outside).into_iter();
        let outer = outer.filter(|one| !one.ends().into_iter().all(is_inside));
        (outer
            .map(|one| piece.stretch(one, standing(is_square)))
            .chain(inner))
        .collect()
    }
}
