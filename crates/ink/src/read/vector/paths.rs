//! A vector page as its paths, which are listed or painted only where they are asked for.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::OnceLock;

use image::GrayImage;
use kurbo::{Affine, PathEl, Point, Rect, Size};

use super::item::each_leaf;
use super::skia::mean_scale;
use super::tone::{Role, Toning};
use super::{Brush, Content, Group, Item, Shape, Style, bands};
use crate::geometry::{BoxIndex, heading, scale_of};
use crate::read::Colour;

/// How far, in pixels, the chords that stand for a curve may stray from it.
const FLATNESS: f64 = 0.15;

/// What a page of a vector file paints. Positions are in the page's pixels.
pub struct Paths {
    pub(super) items: Vec<Item>,
    pub(super) to_pixels: Affine,
    pub(super) toning: Toning,
    pub size: Size,
    pub(super) index: OnceLock<BoxIndex>,
}

/// One unbroken run of a path.
#[derive(Clone, Debug)]
pub struct Contour {
    /// A closed one ends where it starts.
    pub points: Vec<Point>,
    /// The width of the pen that follows it. The edge of a fill has none.
    pub pen: Option<f64>,
}

/// A shape that leaves ink.
#[derive(Clone, Copy)]
pub struct Inked<'a>(&'a Shape, Affine);

impl Paths {
    /// The shapes in paint order. A clip or a mask may yet hide one, which only painting shows.
    pub fn shapes(&self) -> Vec<Inked<'_>> {
        let mut shapes = Vec::new();
        self.each_shape(|shape, _| shapes.push(shape));
        shapes
    }

    /// The contours of the shapes that touch an `area`, in paint order, each with how many shapes elsewhere come before it.
    pub fn contours_near(&self, area: Rect) -> Vec<(usize, Contour)> {
        let area = self.to_pixels.inverse().transform_rect_bbox(area);
        let (mut contours, mut orders, mut skipped) = (Vec::new(), Vec::new(), 0);
        self.each_shape(|shape, bounds| {
            if bounds.overlaps(area) {
                shape.add_to(&mut contours);
                orders.resize(contours.len(), skipped);
            } else {
                skipped += 1;
            }
        });
        orders.into_iter().zip(contours).collect()
    }

    fn each_shape<'a>(&'a self, mut visit: impl FnMut(Inked<'a>, Rect)) {
        each_leaf(&self.items, 1.0, &mut |item, _| {
            if let Content::Shape(shape) = &item.content
                && !matches!(shape.brush, Brush::Colour(rgb) if self.toning.level(rgb, Role::of(&shape.style)) == u8::MAX)
            {
                visit(Inked(shape, self.to_pixels), item.bounds);
            }
        });
    }

    /// The names of the layers that something is drawn on.
    pub fn layers(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        each_leaf(&self.items, 1.0, &mut |item, _| {
            names.extend(item.layers.names())
        });
        names
    }

    /// The colours of the shapes that leave ink.
    pub fn colours(&self) -> BTreeSet<Colour> {
        let mut colours = BTreeSet::new();
        self.each_shape(|Inked(shape, _), _| {
            if let Brush::Colour(rgb) = shape.brush {
                colours.insert(Colour::of(rgb));
            }
        });
        colours
    }

    /// The pictures alone, under their own clips and masks.
    pub fn pictures(&self) -> Self {
        Self {
            items: pictures_among(&self.items),
            index: OnceLock::new(),
            ..*self
        }
    }

    /// The areas that it paints in. The tiles or strips of one scan make one area.
    pub fn areas(&self) -> Vec<Rect> {
        let mut boxes = Vec::new();
        each_leaf(&self.items, 1.0, &mut |item, _| {
            boxes.push(self.to_pixels.transform_rect_bbox(item.bounds).expand());
        });
        // The box round some that touch may touch others.
        loop {
            let joined = joined(&boxes);
            if std::mem::replace(&mut boxes, joined).len() == boxes.len() {
                break;
            }
        }
        let shown = boxes.iter().map(|area| area.intersect(self.size.to_rect()));
        shown.filter(|area| !area.is_zero_area()).collect()
    }

    /// The pixels of an `area`, painted on every thread.
    pub fn paint(&self, area: Rect) -> GrayImage {
        bands::paint(self.near(area), self.view(area), area.size(), self.toning)
    }

    /// The same for a small area, on this thread alone, and with grey lines at their own tones.
    pub fn paint_tile(&self, area: Rect) -> GrayImage {
        self.paint_scaled(area, 1.0)
    }

    /// The same, `scale` times as large.
    pub fn paint_scaled(&self, area: Rect, scale: f64) -> GrayImage {
        bands::paint_one(
            self.near(area),
            self.view(area).then_scale(scale),
            (area.size() * scale).round().max(Size::new(1.0, 1.0)),
            self.toning.shaded(),
        )
    }

    /// The items that may show in an `area`, in paint order.
    fn near(&self, area: Rect) -> impl Iterator<Item = &Item> {
        let index = || {
            let boxes = self.items.iter().map(|item| item.bounds);
            BoxIndex::new(boxes.map(|bounds| self.to_pixels.transform_rect_bbox(bounds)))
        };
        let mut near: Vec<usize> = match area.contains_rect(self.size.to_rect()) {
            true => (0..self.items.len()).collect(),
            false => (self
                .index
                .get_or_init(index)
                .touching(area.inflate(2.0, 2.0)))
            .collect(),
        };
        near.sort_unstable();
        near.into_iter().map(|at| &self.items[at])
    }

    fn view(&self, area: Rect) -> Affine {
        self.to_pixels.then_translate(-area.origin().to_vec2())
    }
}

/// The box round each set of `boxes` that touch.
fn joined(boxes: &[Rect]) -> Vec<Rect> {
    let (index, mut is_joined) = (
        BoxIndex::new(boxes.iter().copied()),
        vec![false; boxes.len()],
    );
    let mut areas = Vec::new();
    for (first, mut area) in boxes.iter().copied().enumerate() {
        if std::mem::replace(&mut is_joined[first], true) {
            continue;
        }
        let mut open = vec![first];
        while let Some(at) = open.pop() {
            area = area.union(boxes[at]);
            let near = index.touching(boxes[at]);
            open.extend(near.filter(|&next| !std::mem::replace(&mut is_joined[next], true)));
        }
        areas.push(area);
    }
    areas
}

fn pictures_among(items: &[Item]) -> Vec<Item> {
    let kept = |item: &Item| match &item.content {
        Content::Shape(_) => None,
        Content::Picture(picture, _) => {
            (!picture.is_blank() || picture.alpha.is_some()).then(|| item.clone())
        }
        Content::Group(group) => {
            let items = Some(pictures_among(&group.items)).filter(|items| !items.is_empty())?;
            let group = Group {
                items,
                stencil: group.stencil.clone(),
                ..*group
            };
            Some(Item {
                bounds: item.bounds,
                layers: Default::default(),
                content: Content::Group(group),
            })
        }
    };
    items.iter().filter_map(kept).collect()
}

impl Inked<'_> {
    /// Adds the shape's runs to `contours`. One that a pen draws on from the last becomes a part of that.
    pub fn add_to(self, contours: &mut Vec<Contour>) {
        /// Plotters round each end and width to their own grid.
        const JOINED: f64 = 0.3;
        const STRAIGHT_ON: f64 = 0.95;
        let Self(shape, to_pixels) = self;
        let pen = match &shape.style {
            Style::Fill(_) => None,
            Style::Stroke(pen) => {
                Some(f64::from(pen.width * mean_scale(shape.transform)) * scale_of(to_pixels))
            }
        };
        let (first, mut start) = (contours.len(), Point::ZERO);
        let elements = shape.outline().map(|element| to_pixels * element);
        kurbo::flatten(elements, FLATNESS, |element| {
            let (next, last) = (element.end_point().unwrap_or(start), contours.last_mut());
            if let PathEl::MoveTo(_) = element {
                start = next;
                let goes_on = last.is_some_and(|last| {
                    let is_at = |point: &Point| point.distance_squared(next) < JOINED * JOINED;
                    let is_closed = last.points.len() > 2 && is_at(&last.points[0]);
                    let is_same_pen = pen
                        .zip(last.pen)
                        .is_some_and(|(own, other)| (own - other).abs() < JOINED);
                    // Dashes whose caps touch are one line.
                    let is_next_dash = matches!(last.points[..], [.., before, end]
                        if Some(end.distance(next)) < pen && heading(before, end).dot(heading(end, next)) > STRAIGHT_ON);
                    is_same_pen && !is_closed && (is_next_dash || last.points.last().is_some_and(is_at))
                });
                match contours.last_mut().filter(|_| goes_on) {
                    Some(last) if last.points[last.points.len() - 1].distance(next) < JOINED => {}
                    Some(last) => last.points.push(next),
                    None => contours.push(Contour {
                        points: vec![next],
                        pen,
                    }),
                }
            } else if let Some(last) = last.filter(|last| last.points.last() != Some(&next)) {
                last.points.push(next);
            }
        });
        for Contour { points, .. } in contours[first..].iter_mut().filter(|_| pen.is_none()) {
            points.extend(Some(points[0]).filter(|start| points.last() != Some(start)));
        }
    }
}

impl fmt::Debug for Paths {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Paths({} items)", self.items.len())
    }
}
