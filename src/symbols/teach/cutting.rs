//! Cutting a symbol out of a sheet, without the wires, lettering and neighbours that share its box.

use std::ops::Range;

use image::{GrayImage, Luma};
use kurbo::{Point, Rect, Vec2};

use super::Board;
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{distance, polygon};
use crate::ink::scene::Scene;
use crate::ink::trace::{Component, Stroke, components, is_inked, subtract};

/// Ink within this share of the box from its edge is at the rim, where neighbours reach in.
const RIM: f64 = 0.25;
/// A piece that the box cuts belongs to the symbol if it has this share of the main piece's ink.
const SIZEABLE: f64 = 0.25;
/// So does a plate that spans this share of the box.
const LONG: f64 = 0.3;
/// The letters inside an outline are between these shares of its size tall.
const INSCRIBED: Range<f64> = 0.12..0.33;

/// A box may cut off this share of its own size from a circle or a square.
const SHAVED: f64 = 0.15;

/// The part of a page in a box, and the ink of it that is kept.
#[derive(Clone)]
pub struct Cutting {
    /// In the page's pixels, with whole coordinates.
    pub area: Rect,
    pub ink: Bitmap,
    pub pen: f64,
    /// How many pixels of lettering were taken out of the symbol's inside.
    pub inscribed: usize,
}

/// The pixels of `bitmap` that are set.
pub fn pixels(bitmap: &Bitmap) -> impl Iterator<Item = (usize, usize)> + '_ {
    (0..bitmap.height()).flat_map(|y| bitmap.runs(y).flatten().map(move |x| (x, y)))
}

pub fn middle((x, y): (usize, usize)) -> Point {
    Point::new(x as f64 + 0.5, y as f64 + 0.5)
}

pub fn pixels_of(piece: &Component) -> impl Iterator<Item = (usize, usize)> + '_ {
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

/// The boxes of the straight sides that lie just outside `drawn`, with a corner of the symbol at each end.
fn shaved_sides(scene: &Scene, drawn: Rect, farthest: Rect) -> Vec<Rect> {
    let is_long = |one: &&Stroke| {
        one.curve.is_line()
            && one.curve.length() > 0.6 * drawn.size().min_side()
            && farthest.contains_rect(one.curve.bounds())
    };
    let (inner, outer): (Vec<&Stroke>, Vec<_>) = (scene.strokes_near(farthest).filter(is_long))
        .partition(|one| drawn.contains(one.curve.middle()));
    let is_corner = |&end: &Point| {
        let mut ends = inner.iter().flat_map(|one| one.curve.ends());
        ends.any(|other| distance(end, other) < 2.0 * scene.pen())
    };
    let sides = outer
        .into_iter()
        .filter(|one| one.curve.ends().iter().all(is_corner));
    sides
        .map(|one| one.curve.bounds().inflate(0.5 * one.width, 0.5 * one.width))
        .collect()
}

impl Cutting {
    /// All the ink in a box, which is in the file's units.
    pub fn whole(board: &Board, bounds: Rect) -> Self {
        let scene = &board.sheet.scene;
        // A tight box runs along the middle of the symbol's outline.
        let margin = 0.3 * scene.pen();
        let drawn = board.to_pixels(bounds);
        // A hasty box shaves a round symbol. No wire is round, so what it cuts off is put back.
        let farthest = drawn.inflate(SHAVED * drawn.width(), SHAVED * drawn.height());
        let rounds = scene
            .strokes_near(drawn)
            .filter(|one| !one.curve.is_line() && !one.is_edge);
        let rounds = rounds.map(|one| one.curve.bounds().inflate(0.5 * one.width, 0.5 * one.width));
        let area = rounds
            .filter(|own| farthest.contains_rect(*own) && own.area() > 0.3 * drawn.area())
            .chain(shaved_sides(scene, drawn, farthest))
            .fold(drawn, |all, own| all.union(own));
        let area = area.inflate(margin, margin).expand();
        Self {
            area,
            ink: window(scene.ink(), area),
            pen: scene.pen(),
            inscribed: 0,
        }
    }

    /// Only what seems to be the symbol and its leads.
    pub fn cleaned(&self, board: &Board) -> Self {
        let mut own = self.clone();
        own.drop_inscription(board);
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

    pub(super) fn offset(&self) -> Vec2 {
        self.area.origin().to_vec2()
    }

    pub(super) fn frame(&self) -> Rect {
        self.area.size().to_rect()
    }

    pub(super) fn blank(&self) -> Bitmap {
        Bitmap::new(self.ink.width(), self.ink.height())
    }

    /// Takes out the words inside an outline. They are often too short, or run together, to be marked as lettering.
    fn drop_inscription(&mut self, board: &Board) {
        let mut pieces = components(&self.ink);
        pieces.sort_by(|one, other| one.bounds.area().total_cmp(&other.bounds.area()));
        let Some(outline) = pieces.pop() else { return };
        let hull = polygon::hull(pixels_of(&outline).map(middle).collect());
        pieces.retain(|piece| polygon::depth(&hull, piece.bounds.center()) > self.pen);
        let is_tall = |piece: &&Component| {
            let height = piece.bounds.height();
            height > 2.5 * self.pen
                && INSCRIBED.contains(&(height / outline.bounds.size().min_side()))
        };
        // Two like pieces side by side are the pins of a socket.
        let is_next_letter = |one: &Component, other: &Component| {
            let (own, next) = (one.bounds, other.bounds);
            own.inflate(own.height(), 0.0).overlaps(next)
                && (own.y0 - next.y0).abs().max((own.y1 - next.y1).abs()) < 0.25 * own.height()
                && 8 * one.area.abs_diff(other.area) > one.area
        };
        let lettering = &board.sheet.scene.drawing().lettering;
        let is_letter = |piece: &Component| {
            pixels_of(piece)
                .take(1)
                .any(|pixel| is_inked(lettering, middle(pixel) + self.offset()))
                || pieces
                    .iter()
                    .filter(is_tall)
                    .any(|other| is_next_letter(piece, other))
        };
        let letters = pieces
            .iter()
            .filter(is_tall)
            .filter(|piece| is_letter(piece));
        let tallest = letters
            .map(|piece| piece.bounds.height())
            .fold(0.0, f64::max);
        for piece in pieces
            .iter()
            .filter(|one| one.bounds.height() < 1.25 * tallest)
        {
            piece.paint(&mut self.ink, false);
            self.inscribed += piece.area;
        }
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

    pub(super) fn core(&self) -> Rect {
        Rect::from_center_size(self.frame().center(), self.area.size() * (1.0 - 2.0 * RIM))
    }

    /// How many pixels of a piece are off the rim.
    pub(super) fn in_core(&self, piece: &Component) -> usize {
        let core = self.core();
        pixels_of(piece)
            .filter(|&pixel| core.contains(middle(pixel)))
            .count()
    }

    /// Takes out the pieces that mostly lie outside the box, and crumbs.
    pub(super) fn drop_neighbours(&mut self, board: &Board) {
        let pieces = components(&self.ink);
        let Some(main) = pieces.iter().max_by_key(|one| one.area + self.in_core(one)) else {
            return;
        };
        let around = main.bounds.inflate(-self.pen, -self.pen);
        for piece in pieces.iter().filter(|piece| !std::ptr::eq(*piece, main)) {
            let is_sizeable = piece.area as f64 >= SIZEABLE * main.area as f64;
            let is_kept = match self.exits(piece, board) {
                0 => {
                    piece.bounds.size().max_side() > 1.5 * self.pen || around.overlaps(piece.bounds)
                }
                1 => is_sizeable || self.in_core(piece) > 0 || self.is_plate(piece),
                _ => is_sizeable && self.in_core(piece) > 0,
            };
            piece.paint(&mut self.ink, is_kept);
        }
    }

    /// Whether a piece is long, and ends within the box both ways. Then a wire only comes to its side.
    fn is_plate(&self, piece: &Component) -> bool {
        let (own, frame) = (piece.bounds, self.frame());
        let ends_within = match own.width() > own.height() {
            true => own.x0 > 0.0 && own.x1 < frame.x1,
            false => own.y0 > 0.0 && own.y1 < frame.y1,
        };
        ends_within && own.size().max_side() > LONG * frame.size().max_side()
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
