//! One line of lettering, cut from its page and parted into glyphs.

use image::GrayImage;
use kurbo::{Point, Rect, Vec2};

use super::glyph::Glyph;
use crate::bitmap::{Bitmap, Pixel, middle};
use crate::geometry::{TextBox, polygon, quantile};
use crate::trace::{Component, components, pixel};

/// In pixels. Blur reaches less far from the ink.
const MARGIN: f64 = 3.0;
/// Pieces are one glyph, as the two of an `i` are, if they share this much of the narrower one's width.
const STACKED: f64 = 0.6;
/// Strokes are as dark as this share of their pixels are at most.
const FULL_INK: f64 = 0.8;
/// A thin stroke is at least this share as dark, and has more pixels than a speck.
const FAINTEST: f64 = 0.55;
const SPECK: usize = 4;

#[derive(Clone)]
pub struct Strip {
    pub place: TextBox,
    /// The upright box that is cut out, in whole pixels.
    area: Rect,
    /// How inked each of its pixels is, from 0 to 1. All but the line's own letters is paper.
    shades: Vec<f32>,
    pieces: Vec<Component>,
}

impl Strip {
    /// The `letters` in a `place`. Small ones are read far better in the `grey` that they were cut from.
    pub fn cut(place: TextBox, letters: &Bitmap, grey: Option<&GrayImage>) -> Self {
        let area = place.bounds().inflate(MARGIN, MARGIN).expand();
        let mut ink = letters.cropped(area);
        let on_page = |(x, y): Pixel| {
            let (x, y) = (x + area.x0 as i32, y + area.y0 as i32);
            let level = grey?.get_pixel_checked(x as u32, y as u32)?;
            Some(f64::from(level[0]))
        };
        let levels = |of: &Bitmap| Vec::from_iter(of.pixels().filter_map(on_page));
        let paper = quantile(&mut levels(&ink.negative()), 0.5).unwrap_or_default();
        let mut depths = Vec::from_iter(levels(&ink).iter().map(|level| (level - paper).abs()));
        let depth = quantile(&mut depths, FULL_INK).filter(|&depth| depth > 0.0);
        let shade = |at: Pixel| Some(((on_page(at)? - paper).abs() / depth?).min(1.0));
        // The page's threshold breaks thin strokes, and the scraps are no part of any string.
        let mut faint = Bitmap::new(ink.width(), ink.height());
        for (x, y) in faint
            .negative()
            .pixels()
            .filter(|&at| shade(at) > Some(FAINTEST))
        {
            faint.set(x as usize, y as usize, true);
        }
        let gap = |point: Point| place.gap_to(point + area.origin().to_vec2());
        for piece in components(&faint) {
            if piece.area > SPECK && piece.pixels().all(|at| gap(middle(at)) < MARGIN / 2.0) {
                piece.paint(&mut ink, true);
            }
        }
        let mut pieces = components(&ink);
        pieces.retain(|piece| gap(piece.bounds.center()) == 0.0);
        let mut shades = vec![0.0; area.area() as usize];
        for at @ (x, y) in with_fringe(&pieces, area) {
            shades[y as usize * ink.width() + x as usize] =
                shade(at).map_or(ink.get(x, y).into(), |shade| shade as f32);
        }
        Self {
            place,
            area,
            shades,
            pieces,
        }
    }

    /// The same, read from its other end.
    pub fn reversed(&self) -> Self {
        let TextBox { height, .. } = self.place;
        let place = TextBox {
            start: self.place.at(self.place.length(), height),
            end: self.place.at(0.0, height),
            height,
        };
        Self {
            place,
            ..self.clone()
        }
    }

    fn at(&self, (x, y): Pixel) -> f64 {
        let width = self.area.width() as i32;
        let own =
            ((0..width).contains(&x) && y >= 0).then(|| self.shades.get((y * width + x) as usize));
        own.flatten().map_or(0.0, |&shade| shade.into())
    }

    /// How inked the square with this `side` about a point of the page is.
    pub fn shade(&self, point: Point, side: f64) -> f64 {
        let between = |point: Point| {
            interpolated(point - self.area.origin().to_vec2(), |pixel| self.at(pixel))
        };
        if side <= 1.0 {
            return between(point);
        }
        let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)];
        let samples = corners.map(|way| between(point + Vec2::from(way) * side / 4.0));
        samples.iter().sum::<f64>() / 4.0
    }

    /// In the order of reading.
    pub fn glyphs(&self) -> Vec<Glyph> {
        let (start, way) = (self.place.start - self.area.origin(), self.place.way());
        let upright = |pixel: Pixel| {
            let offset = middle(pixel).to_vec2() - start;
            Point::new(offset.dot(way), offset.cross(way))
        };
        let extent =
            |piece: &Component| polygon::bounds(piece.pixels().map(upright)).inflate(0.5, 0.5);
        let mut pieces = Vec::from_iter(self.pieces.iter().map(|piece| (extent(piece), piece)));
        pieces.sort_by(|one, other| one.0.x0.total_cmp(&other.0.x0));
        let mut stacks: Vec<(Rect, Vec<Component>)> = Vec::new();
        for (own, piece) in pieces {
            match stacks.last_mut() {
                Some((last, members))
                    if last.x1.min(own.x1) - own.x0 > STACKED * last.width().min(own.width()) =>
                {
                    *last = last.union(own);
                    members.push(piece.clone());
                }
                _ => stacks.push((own, vec![piece.clone()])),
            }
        }
        let mut feet = Vec::from_iter(stacks.iter().map(|(bounds, _)| bounds.y0));
        let baseline = Vec2::new(0.0, quantile(&mut feet, 0.5).unwrap_or_default());
        let glyph = |(bounds, members): &(Rect, Vec<Component>)| {
            let shaded = |pixel| (upright(pixel) - baseline, self.at(pixel));
            let pixels = with_fringe(members, self.area).into_iter();
            Glyph::new(*bounds - baseline, &Vec::from_iter(pixels.map(shaded)))
        };
        stacks.iter().map(glyph).collect()
    }
}

/// The pixels of some pieces and those next to them, within the size of an `area`.
fn with_fringe(pieces: &[Component], area: Rect) -> Vec<Pixel> {
    let mut all = Bitmap::new(area.width() as usize, area.height() as usize);
    for (y, run) in pieces.iter().flat_map(|piece| &piece.runs) {
        let columns = run.start.saturating_sub(1)..(run.end + 1).min(all.width());
        for row in y.saturating_sub(1)..(y + 2).min(all.height()) {
            all.set_run(row, columns.clone(), true);
        }
    }
    all.pixels().collect()
}

/// The level at a point, by the four pixels round it. Small letters are misread if their steps are enlarged.
pub fn interpolated(point: Point, level: impl Fn(Pixel) -> f64) -> f64 {
    let (x, y) = (point.x - 0.5, point.y - 0.5);
    let (left, top) = (pixel(x), pixel(y));
    let blend = |from: f64, to: f64, share: f64| from + (to - from) * share;
    let row = |row| {
        blend(
            level((left, row)),
            level((left + 1, row)),
            x - f64::from(left),
        )
    };
    blend(row(top), row(top + 1), y - f64::from(top))
}
