//! Places the caption of each mark on a sheet where it hides least of the drawing and of other marks.

use image::GrayImage;
use kurbo::{Affine, Rect, Size};

use crate::ink::bitmap::Bitmap;
use crate::ink::read::threshold;

/// In letter heights: the room that a caption takes, and how far over the foot of that its baseline is.
const LINE_HEIGHT: f64 = 1.35;
pub const BASELINE: f64 = 0.35;
/// The paper at each end of a caption, which keeps it off a box beside it.
pub const INDENT: f64 = 0.2;

/// As shares of a caption that lies on ink: the cost of lying in another mark's box, and of being off the sheet.
const BOX_COST: f64 = 0.3;
const OFF_COST: f64 = 2.0;
/// The cost of each step down the order of places, so that a speck does not move a caption.
const ORDER_COST: f64 = 0.002;
/// A caption's room is sampled in about so many rows, however large it is.
const SAMPLE_ROWS: usize = 16;

/// The room that is left on a sheet.
pub struct Captions {
    /// The drawing, and the captions so far.
    ink: Bitmap,
    boxes: Bitmap,
    to_pixels: Affine,
}

impl Captions {
    /// `to_pixels` carries the marks' `boxes` to the sheet's picture.
    pub fn on(grey: &GrayImage, to_pixels: Affine, boxes: impl Iterator<Item = Rect>) -> Self {
        let ink = threshold(grey);
        let mut filled = Bitmap::new(ink.width(), ink.height());
        boxes.for_each(|bounds| fill(&mut filled, to_pixels.transform_rect_bbox(bounds)));
        Self {
            ink,
            boxes: filled,
            to_pixels,
        }
    }

    /// Takes the best room at the edge of `bounds` for a `text` whose letters have this `height`.
    pub fn place(&mut self, text: &str, height: f64, bounds: Rect) -> Rect {
        let scale = self.to_pixels.determinant().abs().sqrt();
        let width = text.chars().map(letter_width).sum::<f64>() + 2.0 * INDENT;
        let size = Size::new(width, LINE_HEIGHT) * height * scale;
        let places = places(self.to_pixels.transform_rect_bbox(bounds), size);
        let costs = (0..)
            .zip(places)
            .map(|(order, area)| (self.cost(area) + ORDER_COST * f64::from(order), area));
        let (_, area) = costs
            .min_by(|one, other| one.0.total_cmp(&other.0))
            .unwrap_or_default();
        fill(&mut self.ink, area);
        self.to_pixels.inverse().transform_rect_bbox(area)
    }

    fn cost(&self, area: Rect) -> f64 {
        let seen = area.intersect(frame(&self.ink));
        let step = 1 + area.height() as usize / SAMPLE_ROWS;
        let mut covered = 0.0;
        for y in (seen.y0 as i32..seen.y1 as i32).step_by(step) {
            for x in (seen.x0 as i32..seen.x1 as i32).step_by(step) {
                covered +=
                    f64::from(self.ink.get(x, y)) + BOX_COST * f64::from(self.boxes.get(x, y));
            }
        }
        (covered * (step as f64).powi(2) + OFF_COST * (area.area() - seen.area())) / area.area()
    }
}

/// The rooms of this `size` round `own`, the most usual first: over it, under it, and at its sides.
fn places(own: Rect, size: Size) -> impl Iterator<Item = Rect> {
    let flush = [own.x0, own.x1 - size.width];
    let rows = [own.y0 - size.height, own.y1].map(|y| flush.map(|x| (x, y)));
    let levels = [
        own.y0,
        own.center().y - size.height / 2.0,
        own.y1 - size.height,
    ];
    let sides = [own.x1, own.x0 - size.width].map(|x| levels.map(|y| (x, y)));
    let corners = rows
        .into_iter()
        .flatten()
        .chain(sides.into_iter().flatten());
    corners.map(move |corner| Rect::from_origin_size(corner, size))
}

/// About how wide a letter of Helvetica is, in heights.
fn letter_width(letter: char) -> f64 {
    match letter {
        'f' | 'i' | 'j' | 'l' | 'r' | 't' | 'I' | ' ' | '.' | ',' | '-' | '(' | ')' => 0.29,
        'm' | 'w' | 'M' | 'W' => 0.83,
        _ if letter.is_uppercase() => 0.7,
        _ => 0.55,
    }
}

fn frame(bitmap: &Bitmap) -> Rect {
    Size::new(bitmap.width() as f64, bitmap.height() as f64).to_rect()
}

fn fill(bitmap: &mut Bitmap, area: Rect) {
    let area = area.intersect(frame(bitmap)).round();
    if area.area() > 0.0 {
        (area.y0 as usize..area.y1 as usize)
            .for_each(|y| bitmap.set_run(y, area.x0 as usize..area.x1 as usize, true));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OWN: Rect = Rect::new(100.0, 100.0, 160.0, 130.0);

    /// A sheet with strokes like a tag's in `tag`.
    fn sheet(tag: Rect, boxes: &[Rect]) -> Captions {
        let is_ink = |x: u32, y: u32| x % 4 < 2 && tag.contains((f64::from(x), f64::from(y)));
        let grey = GrayImage::from_fn(300, 200, |x, y| [if is_ink(x, y) { 0 } else { 255 }].into());
        Captions::on(&grey, Affine::IDENTITY, boxes.iter().copied())
    }

    #[test]
    fn a_caption_stands_over_its_box_unless_a_tag_does() {
        let tag = Rect::new(120.0, 85.0, 140.0, 97.0);
        let free = sheet(Rect::ZERO, &[OWN]).place("gate valve", 10.0, OWN);
        let moved = sheet(tag, &[OWN]).place("gate valve", 10.0, OWN);

        assert_eq!((free.x0, free.y1), (OWN.x0, OWN.y0));
        assert_eq!((moved.x0, moved.y0), (OWN.x0, OWN.y1));
    }

    #[test]
    fn captions_keep_off_each_other_and_on_the_sheet() {
        let boxes = [0.0, 30.0].map(|x| Rect::new(x, 2.0, x + 25.0, 60.0));
        let mut captions = sheet(Rect::ZERO, &boxes);
        let [one, other] = boxes.map(|own| captions.place("polarised capacitor", 10.0, own));

        assert_eq!(one.intersect(other).area(), 0.0);
        assert!(
            [one, other]
                .iter()
                .all(|area| area.x0 >= 0.0 && area.y0 >= 0.0)
        );
    }
}
