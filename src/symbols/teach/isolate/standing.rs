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
/// A wider line is a wall, if it has another pen too.
const THICKEST_PIPE: f64 = 0.22;
/// A wire is kept for so many pens, each of which is at least so many pixels.
const STUB_IN_PENS: f64 = 3.0;
const BLURRED_PEN: f64 = 1.5;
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
    let heads = leaders_heads(&within, &outer, area);
    let (heads, within): (Vec<_>, Vec<_>) = (within.into_iter())
        .partition(|one| heads.iter().any(|head| head.contains_rect(one.bounds)));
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
    // In a picture, it is likelier that a box is large for a symbol's wires than for its pins' numbers.
    let wires = outer
        .iter()
        .filter(|_| !is_ordered)
        .flat_map(|piece| body.stretches(piece, false));
    let (leads, mut loose): (Vec<_>, Vec<_>) =
        wires.partition(|one| one.standing == Standing::Likely);
    let is_scattered = !is_ordered && !body.is_filling() && leads.is_empty();
    body.add(leads, Standing::Likely);
    let mut rest = body.take_in(groups, &outer, is_ordered);
    for piece in rest
        .iter_mut()
        .filter(|one| is_scattered && one.word.is_none())
    {
        piece.standing = piece.standing.max(Standing::Doubtful);
    }
    loose.extend(rest);
    // A side that the box has shaved off still closes two corners.
    let shaved = SHAVED * area.size().max_side();
    let sides = outer.extract_if(.., |piece| {
        area.inflate(shaved, shaved).contains_rect(piece.bounds) && body.is_closed_by(piece.ends())
    });
    let sides = sides.collect();
    body.add(sides, Standing::Likely);
    let is_whole = is_ordered && body.is_filling();
    let stretches =
        (outer.iter().filter(|_| is_ordered)).flat_map(|piece| body.stretches(piece, is_whole));
    loose.extend(stretches.collect::<Vec<_>>());
    body.pieces
        .into_iter()
        .chain(loose)
        .chain(outer)
        .chain(heads)
        .collect()
}

/// The boxes of the small fills that a slanting line from outside ends at. Wires are square to the page.
fn leaders_heads(within: &[Piece], outer: &[Piece], area: Rect) -> Vec<Rect> {
    const LARGEST: f64 = 0.4;
    let mut ends = Vec::new();
    for curve in outer
        .iter()
        .filter(|one| one.width > 0.0)
        .flat_map(|one| &one.curves)
    {
        let own = [0.0, curve.length()].map(|along| curve.at(along));
        ends.extend(
            own.into_iter()
                .filter(|(_, way)| way.x.abs().min(way.y.abs()) > ASKEW),
        );
    }
    let fills = (within.iter()).filter(|one| one.word.is_none() && !one.fills.is_empty());
    let boxes = fills.map(|fill| fill.bounds.inflate(1.0, 1.0));
    let small = boxes.filter(|bounds| bounds.size().max_side() < LARGEST * area.size().max_side());
    let small: Vec<Rect> = small.collect();
    // A plotter draws a head as two halves or more.
    let whole = |head: &Rect| {
        (small.iter().filter(|half| half.overlaps(*head))).fold(*head, |all, half| all.union(*half))
    };
    (small
        .iter()
        .filter(|bounds| ends.iter().any(|(end, _)| bounds.contains(*end)))
        .map(whole))
    .collect()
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
                // People leave room round a symbol, so what reaches the edge of the box is seldom its own.
                _ if (is_ordered || distance(piece.ends()[0], piece.ends()[1]) > 1.0)
                    && !area.inset(-0.5).contains_rect(piece.bounds) =>
                {
                    Standing::Doubtful
                }
                ratio if is_ordered && SAME_PEN.contains(&ratio) => Standing::Certain,
                _ => Standing::Likely,
            };
            body.pieces.push(Piece { standing, ..piece });
        }
        body.hull = polygon::hull(body.pieces.iter().flat_map(Piece::outline).collect());
        let doubtful = |piece| Piece {
            standing: Standing::Doubtful,
            ..piece
        };
        body.pieces.extend(pale.into_iter().map(doubtful));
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

    fn is_plain(&self) -> bool {
        /// It has no more pieces than this that are longer than this share of the box.
        const FEW: usize = 4;
        const TELLING: f64 = 0.15;
        let least = TELLING * self.area.size().max_side();
        self.own().filter(|one| one.length() > least).count() <= FEW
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

    /// Whether a line lies beside the body, or is a stretch of one of the `outer` lines that the symbol has cut.
    fn is_astray(&self, line: &Piece, outer: &[Piece]) -> bool {
        let is_carried_on = |other: &Piece| {
            other.is_one_line()
                && line
                    .ends()
                    .iter()
                    .all(|&end| other.curves[0].aside(end) < 0.5)
        };
        polygon::depth(&self.hull, line.bounds.center()) < -self.width / 2.0
            || outer.iter().any(is_carried_on)
    }

    /// Adds the other `groups` in the box that seem to belong to it, and gives back the rest. The `outer` pieces leave it.
    fn take_in(
        &mut self,
        mut groups: Vec<Vec<Piece>>,
        outer: &[Piece],
        is_ordered: bool,
    ) -> Vec<Piece> {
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
        let heads: Vec<usize> = (groups.iter())
            .filter(|group| {
                outer
                    .iter()
                    .flat_map(Piece::ends)
                    .any(|end| bounds_of(*group).inflate(1.0, 1.0).contains(end))
            })
            .map(|group| group[0].group)
            .collect();
        let is_a_leaders = |piece: &Piece| heads.contains(&piece.group);
        let standing = |piece: &Piece| {
            let is_inside = self.holds(piece.bounds.center());
            match piece.word {
                Some(Word::Mark) if is_inside && is_ordered => Standing::Certain,
                Some(Word::Mark) if is_inside => Standing::Likely,
                Some(_) => Standing::Unlikely,
                None if is_whole && self.is_paler(piece) => Standing::Unlikely,
                None if is_whole && is_a_leaders(piece) => Standing::Unlikely,
                None if is_whole && piece.is_one_line() && self.is_astray(piece, outer) => {
                    Standing::Foreign
                }
                None if piece.outline().all(|point| self.holds(point)) => Standing::Likely,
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
        let (area, pen) = (self.area, self.width.max(1.0));
        let is_wall = piece.width > (OTHER_WIDTH * pen).max(THICKEST_PIPE * area.size().max_side());
        let &[line @ Curve::Line(_)] = &piece.curves[..] else {
            return Vec::new();
        };
        if is_wall || piece.width == 0.0 || self.is_paler(piece) {
            return Vec::new();
        }
        let way = line.at(0.0).1;
        let is_square = way.x.abs().min(way.y.abs()) < ASKEW;
        let breadth = area.size().to_vec2().dot((way.y.abs(), way.x.abs()).into());
        let is_central = line.aside(area.center()) < IN_LINE * breadth;
        let is_in_line = is_square && is_central;
        let margin = FILLING * area.size().min_side();
        let is_own_end = |&end: &Point| {
            area.contains(end) && (self.touches(end) || area.inset(-margin).contains(end))
        };
        let has_own_end = line.ends().iter().any(is_own_end);
        // A plain symbol needs all the ink that it can get, such as the falls that cross at a drain.
        let is_telling = is_central && !is_square && !has_own_end && self.is_plain();
        let is_needed = !self.is_filling() && is_square && (is_in_line || has_own_end);

        let depth = |point: Point| polygon::depth(&self.hull, point);
        let is_inside = |point: Point| depth(point) > -self.reach / 2.0;
        let inner = stretches_where(&line, area, |point| {
            (!is_whole || is_telling) && is_inside(point)
        })
        .into_iter();
        let inner = inner
            .filter(|one| one.length() > 2.0 * self.reach)
            .map(|one| {
                let standing = match () {
                    () if is_needed => Standing::Likely,
                    () if self.is_closed_by(one.ends())
                        || (is_in_line && has_own_end)
                        || is_telling =>
                    {
                        Standing::Doubtful
                    }
                    () if is_in_line => Standing::Wire,
                    () => Standing::Unlikely,
                };
                piece.stretch(one, standing)
            });
        let stub = STUB_IN_PENS * pen.max(BLURRED_PEN);
        let (outer, standing) = if is_needed {
            (
                stretches_where(&line, area, |point| depth(point) < self.reach / 2.0),
                Standing::Likely,
            )
        } else {
            let is_stub = |point: Point| (-stub..self.reach / 2.0).contains(&depth(point));
            let is_asked = is_in_line || (has_own_end && !is_whole);
            let stubs = stretches_where(&line, area.inflate(stub, stub), |point| {
                is_asked && is_stub(point)
            });
            let standing = match is_in_line {
                // Without its wires, a plain symbol would be found in any lettering.
                true if has_own_end && self.is_plain() => Standing::Doubtful,
                true => Standing::Wire,
                false => Standing::Unlikely,
            };
            (stubs, standing)
        };
        let outer = (outer.into_iter()).filter(|one| !one.ends().into_iter().all(is_inside));
        // The next symbol may sit in a pipe of another weight.
        let thinned = |one| Piece {
            width: piece.width.min(pen.max(BLURRED_PEN)),
            ..piece.stretch(one, standing)
        };
        outer.map(thinned).chain(inner).collect()
    }
}
