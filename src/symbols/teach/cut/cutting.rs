//! Cutting a symbol out of a sheet, without the wires, lettering and neighbours that share its box.

use image::{GrayImage, Luma};
use kurbo::{Point, Rect, Vec2};

use super::pixels::{middle, pixels, pixels_of, widened, window};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::distance;
use crate::ink::scene::Scene;
use crate::ink::trace::{Component, Stroke, components, is_inked, subtract};
use crate::symbols::teach::Board;

/// Ink within this share of the box from its edge is at the rim, where neighbours reach in.
const RIM: f64 = 0.25;
/// A piece that the box cuts belongs to the symbol if it has this share of the main piece's ink.
const SIZEABLE: f64 = 0.25;
/// So does a plate that spans this share of the box.
const LONG: f64 = 0.3;

/// A box may cut off this share of its own size from a circle or a square.
const SHAVED: f64 = 0.15;
/// An arc whose box has this share of the area of the user's is the symbol's outline, and no letter or dot.
const ROUND_OUTLINE: f64 = 0.3;
/// A line is a side of the symbol if it is this share of the box's width long.
const SIDE: f64 = 0.6;
/// Ends within this many pens of each other make a corner.
const CORNER_IN_PENS: f64 = 2.0;
/// A tight box runs along the middle of the symbol's outline, so it is grown by this many pens.
const MARGIN_IN_PENS: f64 = 0.3;
/// A loose piece that is no longer than this many pens is a crumb.
const CRUMB_IN_PENS: f64 = 1.5;

/// The grey edge of a stroke reaches this many pixels past its ink.
const FRINGE: i32 = 2;
/// A picture has this many pens of paper round it, so that no ink looks cut by its edge.
const PAPER_IN_PENS: f64 = 3.0;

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

/// The boxes of the straight sides that lie just outside `drawn`, with a corner of the symbol at each end.
fn shaved_sides(scene: &Scene, drawn: Rect, farthest: Rect) -> Vec<Rect> {
    let is_long = |one: &&Stroke| {
        one.curve.is_line()
            && one.curve.length() > SIDE * drawn.size().min_side()
            && farthest.contains_rect(one.curve.bounds())
    };
    let (inner, outer): (Vec<&Stroke>, Vec<_>) = (scene.strokes_near(farthest).filter(is_long))
        .partition(|one| drawn.contains(one.curve.middle()));
    let is_corner = |&end: &Point| {
        let mut ends = inner.iter().flat_map(|one| one.curve.ends());
        ends.any(|other| distance(end, other) < CORNER_IN_PENS * scene.pen())
    };
    let sides = outer
        .into_iter()
        .filter(|one| one.curve.ends().iter().all(is_corner));
    sides.map(inked_bounds).collect()
}

fn inked_bounds(stroke: &Stroke) -> Rect {
    let half = 0.5 * stroke.width;
    stroke.curve.bounds().inflate(half, half)
}

impl Cutting {
    /// All the ink in a box, which is in the file's units.
    pub fn whole(board: &Board, bounds: Rect) -> Self {
        let scene = &board.sheet.scene;
        let margin = MARGIN_IN_PENS * scene.pen();
        let drawn = board.to_pixels(bounds);
        // A hasty box shaves a round symbol. No wire is round, so what it cuts off is put back.
        let farthest = drawn.inflate(SHAVED * drawn.width(), SHAVED * drawn.height());
        let rounds = scene
            .strokes_near(drawn)
            .filter(|one| !one.curve.is_line() && !one.is_edge);
        let area = rounds
            .map(inked_bounds)
            .filter(|own| farthest.contains_rect(*own) && own.area() > ROUND_OUTLINE * drawn.area())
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

    pub(super) fn offset(&self) -> Vec2 {
        self.area.origin().to_vec2()
    }

    pub(super) fn frame(&self) -> Rect {
        self.area.size().to_rect()
    }

    pub(super) fn blank(&self) -> Bitmap {
        Bitmap::new(self.ink.width(), self.ink.height())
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
                    piece.bounds.size().max_side() > CRUMB_IN_PENS * self.pen
                        || around.overlaps(piece.bounds)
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

        let (mut shown, mut dropped) = (widened(&self.ink, FRINGE), all);
        subtract(&mut dropped, &self.ink);
        let mut hidden = widened(&dropped, FRINGE);
        subtract(&mut hidden, &self.ink);
        subtract(&mut shown, &hidden);
        let margin = (PAPER_IN_PENS * self.pen) as u32;
        let [width, height] = [shown.width(), shown.height()].map(|side| side as u32 + 2 * margin);
        let mut picture = GrayImage::from_pixel(width, height, Luma([paper]));
        for (x, y) in pixels(&shown) {
            let level = grey((x, y)).unwrap_or(paper);
            picture.put_pixel(x as u32 + margin, y as u32 + margin, Luma([level]));
        }
        picture
    }
}
