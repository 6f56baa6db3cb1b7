//! Cutting a symbol out of a sheet, without the wires, lettering and neighbours that share its box.

use image::{GrayImage, Luma};
use kurbo::{Affine, Point, Rect, Vec2};

use super::Board;
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, polygon};
use crate::ink::trace::{Component, Stroke, components, is_inked, paint, subtract};

/// Ink within this share of the box from its edge is at the rim, where neighbours reach in.
const RIM: f64 = 0.25;
/// A piece that the box cuts belongs to the symbol if it has this share of the main piece's ink.
const SIZEABLE: f64 = 0.25;
/// A junction's dot is at most this many pens across.
const DOT_IN_PENS: f64 = 9.0;

/// The part of a page in a box, and the ink of it that is kept.
#[derive(Clone)]
pub struct Cutting {
    /// In the page's pixels, with whole coordinates.
    pub area: Rect,
    pub ink: Bitmap,
    pub pen: f64,
}

/// The pixels of `bitmap` that are set.
pub fn pixels(bitmap: &Bitmap) -> impl Iterator<Item = (usize, usize)> + '_ {
    (0..bitmap.height()).flat_map(|y| bitmap.runs(y).flatten().map(move |x| (x, y)))
}

pub fn middle((x, y): (usize, usize)) -> Point {
    Point::new(x as f64 + 0.5, y as f64 + 0.5)
}

fn pixels_of(piece: &Component) -> impl Iterator<Item = (usize, usize)> + '_ {
    (piece.runs.iter()).flat_map(|(y, run)| run.clone().map(move |x| (x, *y)))
}

/// The part `area` of `page`.
pub fn window(page: &Bitmap, area: Rect) -> Bitmap {
    let mut part = Bitmap::new(area.width() as usize, area.height() as usize);
    for y in 0..part.height() {
        for x in 0..part.width() {
            let is_set = page.get(area.x0 as i32 + x as i32, area.y0 as i32 + y as i32);
            part.set(x, y, is_set);
        }
    }
    part
}

impl Cutting {
    /// All the ink in a box, which is in the file's units.
    pub fn whole(board: &Board, bounds: Rect) -> Self {
        let scene = &board.sheet.scene;
        // A tight box runs along the middle of the symbol's outline.
        let margin = 0.3 * scene.pen();
        let area = board.to_pixels(bounds).inflate(margin, margin).expand();
        Self {
            area,
            ink: window(scene.ink(), area),
            pen: scene.pen(),
        }
    }

    /// Only what seems to be the symbol and its leads.
    pub fn cleaned(&self, board: &Board) -> Self {
        let mut own = self.clone();
        own.drop_lettering(board);
        own.drop_wiring(board);
        own.drop_neighbours(board);
        own
    }

    /// The cutting, with the lettering that stands well within its ink put back.
    pub fn lettered(&self, board: &Board) -> Self {
        let hull = polygon::hull(pixels(&self.ink).map(middle).collect());
        let mut own = self.clone();
        for letter in components(&window(&board.sheet.scene.drawing().lettering, self.area)) {
            if polygon::depth(&hull, letter.bounds.center()) > self.pen {
                letter.paint(&mut own.ink, true);
            }
        }
        own
    }

    fn offset(&self) -> Vec2 {
        self.area.origin().to_vec2()
    }

    fn frame(&self) -> Rect {
        self.area.size().to_rect()
    }

    fn blank(&self) -> Bitmap {
        Bitmap::new(self.ink.width(), self.ink.height())
    }

    fn drop_lettering(&mut self, board: &Board) {
        let lettering = &board.sheet.scene.drawing().lettering;
        let texts = board.page.texts.iter();
        let lines: Vec<Rect> = texts
            .map(|text| (text.place.bounds(), 0.3 * text.place.height))
            .map(|(line, margin)| line.inflate(margin, margin) - self.offset())
            .filter(|line| line.overlaps(self.frame()))
            .collect();
        let pieces = components(&self.ink);
        // Small symbols in a row pass for a word, but one that fills its box is no letter.
        let widest = pieces.iter().map(|piece| piece.bounds.area());
        let widest = widest.fold(0.0, f64::max);
        for piece in pieces.iter().filter(|one| one.bounds.area() < 0.6 * widest) {
            let is_marked = |pixel| is_inked(lettering, middle(pixel) + self.offset());
            if pixels_of(piece).take(1).any(is_marked)
                || lines.iter().any(|line| line.contains_rect(piece.bounds))
            {
                piece.paint(&mut self.ink, false);
            }
        }
    }

    /// Takes out wires and walls that only pass the symbol, and the dots of junctions.
    fn drop_wiring(&mut self, board: &Board) {
        let (scene, frame, pen) = (&board.sheet.scene, self.frame(), self.pen);
        let local = |stroke: &Stroke| Stroke {
            curve: stroke.curve.mapped(Affine::translate(-self.offset())),
            ..*stroke
        };
        let strokes = scene.strokes_near(self.area).filter(|one| !one.is_edge);
        let inside = |curve: &Curve| -> Vec<Point> {
            let samples = curve.samples(1 + (curve.length() / pen) as usize);
            let points = samples.map(|(point, _)| point);
            points.filter(|&point| frame.contains(point)).collect()
        };
        let outer = frame.inflate(pen, pen);
        let (through, own): (Vec<Stroke>, Vec<Stroke>) = strokes.map(local).partition(|stroke| {
            let (curve, outside) = (stroke.curve, |end: &Point| !outer.contains(*end));
            // A wire that turns off at the end of a lead runs along the box's edge.
            let depth = |point: Point| polygon::depth(&corners(frame), point);
            let is_at_edge = || {
                inside(&curve)
                    .into_iter()
                    .all(|point| depth(point) < 1.5 * pen)
            };
            let is_short = || (inside(&curve).len() as f64) * pen < 0.6 * frame.size().max_side();
            curve.is_line()
                && (curve.ends().iter().all(outside)
                    || (curve.ends().iter().any(outside)
                        && inside(&curve).len() > 2
                        && is_at_edge()
                        && is_short()
                        && polygon::depth(&corners(frame), frame.center()) > 4.0 * pen
                        && own_end_is_mid_side(&curve, frame)))
        });
        let is_own = |&point: &Point| is_inked(&self.ink, point);
        let points = own.iter().flat_map(|stroke| inside(&stroke.curve));
        let hull = polygon::hull(points.filter(is_own).collect());
        let crosses = |stroke: &Stroke| {
            let off_centre = stroke.curve.aside(frame.center()) / frame.size().min_side();
            let is_deep = |point| hull.len() > 2 && polygon::depth(&hull, point) > 1.5 * pen;
            off_centre < 0.15 || inside(&stroke.curve).into_iter().any(is_deep)
        };
        let (leads, passing): (Vec<Stroke>, Vec<Stroke>) = through.into_iter().partition(crosses);

        let (mut unwanted, mut wanted) = (self.blank(), self.blank());
        (passing.iter()).for_each(|one| paint(&mut unwanted, &one.curve, one.width + 2.0));
        (own.iter().chain(&leads)).for_each(|one| paint(&mut wanted, &one.curve, one.width));
        let thick = window(&scene.drawing().thick, self.area);
        let mut foreign = self.blank();
        for part in &scene.drawing().thick_parts {
            let bounds = part.bounds - self.offset();
            let is_cut = bounds.intersect(frame).area() < 0.75 * bounds.area();
            let is_dot = bounds.size().max_side() < DOT_IN_PENS * pen
                && passing
                    .iter()
                    .any(|one| one.curve.distance(bounds.center()) < pen);
            if bounds.overlaps(frame) && (is_dot || (is_cut && !self.holds_most_of(&thick, bounds)))
            {
                for piece in components(&thick) {
                    if bounds.inflate(1.0, 1.0).contains_rect(piece.bounds) {
                        piece.paint(&mut foreign, true);
                    }
                }
            }
        }
        subtract(&mut unwanted, &wanted);
        subtract(&mut self.ink, &unwanted);
        // Opening rounds a thick part off, so its fringe must go with it.
        subtract(&mut self.ink, &widened(&foreign, 1 + (0.4 * pen) as i32));
    }

    /// Whether thick ink that reaches over `bounds` covers the middle of the box, and so is the symbol itself.
    fn holds_most_of(&self, thick: &Bitmap, bounds: Rect) -> bool {
        let core = self.core().intersect(bounds);
        let within = pixels(thick).filter(|&pixel| core.contains(middle(pixel)));
        within.count() as f64 > 0.1 * self.core().area()
    }

    fn core(&self) -> Rect {
        Rect::from_center_size(self.frame().center(), self.area.size() * (1.0 - 2.0 * RIM))
    }

    /// Takes out the pieces that mostly lie outside the box, and crumbs.
    fn drop_neighbours(&mut self, board: &Board) {
        let (pieces, core) = (components(&self.ink), self.core());
        let in_core = |piece: &Component| {
            (pixels_of(piece).filter(|&pixel| core.contains(middle(pixel)))).count()
        };
        let Some(main) = pieces.iter().max_by_key(|one| one.area + in_core(one)) else {
            return;
        };
        let around = main.bounds.inflate(-self.pen, -self.pen);
        for piece in pieces.iter().filter(|piece| !std::ptr::eq(*piece, main)) {
            let is_sizeable = piece.area as f64 >= SIZEABLE * main.area as f64;
            let is_kept = match self.exits(piece, board) {
                0 => {
                    piece.bounds.size().max_side() > 1.5 * self.pen || around.overlaps(piece.bounds)
                }
                1 => is_sizeable || in_core(piece) > 0,
                _ => is_sizeable && in_core(piece) > 0,
            };
            piece.paint(&mut self.ink, is_kept);
        }
    }

    /// In how many places a piece runs on out of the box.
    fn exits(&self, piece: &Component, board: &Board) -> usize {
        let mut edge = self.blank();
        for pixel in pixels_of(piece) {
            let steps = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)];
            let leaves = |next: Point| {
                !self.frame().contains(next)
                    && is_inked(board.sheet.scene.ink(), next + self.offset())
            };
            if steps.into_iter().any(|step| leaves(middle(pixel) + step)) {
                edge.set(pixel.0, pixel.1, true);
            }
        }
        components(&edge).len()
    }

    /// The page's grey pixels about the kept ink, on clean paper.
    pub fn picture(&self, board: &Board) -> GrayImage {
        let all = window(board.sheet.scene.ink(), self.area);
        let grey = |(x, y): (usize, usize)| {
            let point = middle((x, y)) + self.offset();
            let is_on_page = point.x >= 0.0 && point.y >= 0.0;
            let pixel = (board.page.grey).get_pixel_checked(point.x as u32, point.y as u32);
            pixel.filter(|_| is_on_page).map(|pixel| pixel[0])
        };
        let every = (0..all.height()).flat_map(|y| (0..all.width()).map(move |x| (x, y)));
        let is_paper = |&(x, y): &(usize, usize)| !all.get(x as i32, y as i32);
        let mut papers: Vec<u8> = every.filter(is_paper).filter_map(grey).collect();
        papers.sort_unstable();
        let paper = papers.get(papers.len() / 2).copied().unwrap_or(u8::MAX);

        let (mut shown, mut dropped) = (widened(&self.ink, 2), all);
        subtract(&mut dropped, &self.ink);
        let mut hidden = widened(&dropped, 2);
        subtract(&mut hidden, &self.ink);
        subtract(&mut shown, &hidden);
        let margin = (3.0 * self.pen) as u32;
        let [width, height] = [shown.width(), shown.height()].map(|side| side as u32 + 2 * margin);
        let mut picture = GrayImage::from_pixel(width, height, Luma([paper]));
        for (x, y) in pixels(&shown) {
            let level = grey((x, y)).unwrap_or(paper);
            picture.put_pixel(x as u32 + margin, y as u32 + margin, Luma([level]));
        }
        picture
    }
}

/// Whether the end of `wire` that is in the box lies off its corners, as the end of a lead does.
fn own_end_is_mid_side(wire: &Curve, frame: Rect) -> bool {
    let from_corners = |end: Point| corners(frame).map(|corner| corner.distance(end));
    let is_mid_side = |end: Point| {
        (from_corners(end).into_iter()).all(|apart| apart > 0.2 * frame.size().min_side())
    };
    (wire.ends().into_iter()).any(|end| frame.inflate(2.0, 2.0).contains(end) && is_mid_side(end))
}

pub fn corners(area: Rect) -> [Point; 4] {
    let Rect { x0, y0, x1, y1 } = area;
    [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from)
}

/// `ink` and all that lies within `reach` pixels of it.
pub fn widened(ink: &Bitmap, reach: i32) -> Bitmap {
    let (mut wide, reach) = (Bitmap::new(ink.width(), ink.height()), reach as usize);
    for y in 0..ink.height() {
        for run in ink.runs(y) {
            let span = run.start.saturating_sub(reach)..(run.end + reach).min(ink.width());
            for row in y.saturating_sub(reach)..(y + reach + 1).min(ink.height()) {
                wide.set_run(row, span.clone(), true);
            }
        }
    }
    wide
}
