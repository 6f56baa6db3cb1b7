//! What every vector format is reduced to: a list of things to paint, in order.

use std::sync::Arc;

use kurbo::{Affine, BezPath, PathEl, Point, Rect};
use tiny_skia::{FillRule, LineJoin, MaskType, Path, Stroke, Transform};

use super::Picture;
use super::skia::{self, affine, elements, rect};
use crate::read::{Layers, Rgb};

/// Something to paint. All the items of a page share its coordinates, however they are grouped.
#[derive(Clone, Debug)]
pub struct Item {
    /// A box around all that it paints.
    pub bounds: Rect,
    pub layers: Layers,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Shape(Shape),
    /// A picture, and the map from its pixels.
    Picture(Arc<Picture>, Affine),
    Group(Group),
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub path: Path,
    pub transform: Transform,
    pub style: Style,
    pub brush: Brush,
    pub opacity: f32,
}

#[derive(Clone, Debug)]
pub enum Style {
    Fill(FillRule),
    Stroke(Stroke),
}

#[derive(Clone, Debug)]
pub enum Brush {
    Colour(Rgb),
    Tile(Arc<Tile>),
}

/// One repeat of a pattern.
#[derive(Debug)]
pub struct Tile {
    /// In the pattern's own coordinates.
    pub items: Vec<Item>,
    pub repeat: Rect,
    /// The map to the coordinates of the path that is painted.
    pub transform: Transform,
}

/// Items that are painted apart, and then laid on the canvas together.
#[derive(Clone, Debug)]
pub struct Group {
    pub items: Vec<Item>,
    pub opacity: f32,
    pub stencil: Option<Stencil>,
    /// It never lightens what lies under it, as with a highlighter or a plot whose lines merge.
    pub darkens: bool,
}

impl Default for Group {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            opacity: 1.0,
            stencil: None,
            darkens: false,
        }
    }
}

/// A clip or a mask. A group shows only where its stencil's items cover it.
#[derive(Clone, Debug)]
pub struct Stencil {
    pub items: Vec<Item>,
    pub kind: MaskType,
}

impl Shape {
    /// A shape in one opaque colour, or `None` for a path with no extent.
    pub fn plain(path: &BezPath, style: Style, colour: Rgb) -> Option<Self> {
        Some(Self {
            path: skia::path(path)?,
            transform: Transform::identity(),
            style,
            brush: Brush::Colour(colour),
            opacity: 1.0,
        })
    }

    /// Its path on the page.
    pub fn outline(&self) -> impl Iterator<Item = PathEl> {
        elements(&self.path, self.transform)
    }

    /// Whether `point` is inside it, or `None` for a stroke.
    pub fn fills(&self, point: Point) -> Option<bool> {
        let Style::Fill(rule) = self.style else {
            return None;
        };
        let mut path = BezPath::new();
        for element in self.outline() {
            // A fill closes each of its runs.
            if matches!(element, PathEl::MoveTo(_)) && !path.elements().is_empty() {
                path.close_path();
            }
            path.push(element);
        }
        path.close_path();
        let winding = kurbo::Shape::winding(&path, point);
        Some(
            if rule == FillRule::EvenOdd {
                winding % 2
            } else {
                winding
            } != 0,
        )
    }

    pub fn on(self, layers: Layers) -> Item {
        // Generous, for a tight box costs as much as stroking the path.
        let reach = f64::from(match &self.style {
            Style::Fill(_) => 0.0,
            Style::Stroke(pen) if matches!(pen.line_join, LineJoin::Round | LineJoin::Bevel) => {
                pen.width
            }
            Style::Stroke(pen) => pen.width * (pen.miter_limit / 2.0).max(1.0),
        });
        let own = rect(self.path.bounds()).inflate(reach, reach);
        Item {
            bounds: affine(self.transform).transform_rect_bbox(own),
            layers,
            content: Content::Shape(self),
        }
    }
}

impl Item {
    pub fn picture(picture: Arc<Picture>, place: Affine, layers: Layers) -> Self {
        Self {
            bounds: place.transform_rect_bbox(picture.size().to_rect()),
            layers,
            content: Content::Picture(picture, place),
        }
    }
}

impl Stencil {
    pub fn clip(path: &BezPath, rule: FillRule) -> Self {
        let shape = Shape::plain(path, Style::Fill(rule), [0; 3]);
        Self {
            items: Vec::from_iter(shape.map(|shape| shape.on(Layers::default()))),
            kind: MaskType::Alpha,
        }
    }

    /// The items as they show through it.
    pub fn over(self, items: Vec<Item>) -> Vec<Item> {
        let mut list = Vec::new();
        Group {
            items,
            stencil: Some(self),
            ..Group::default()
        }
        .add_to(&mut list);
        list
    }

    /// Whether what lies at `point` may show through it.
    pub fn admits(&self, point: Point) -> bool {
        let mut is_covered = false;
        each_leaf(&self.items, 1.0, &mut |item, _| {
            is_covered |= item.bounds.contains(point)
                && match &item.content {
                    Content::Shape(shape) => shape.fills(point) != Some(false),
                    _ => true,
                };
        });
        is_covered
    }

    /// The upright rectangle that it lets through whole, if that is all it is.
    fn window(&self) -> Option<Rect> {
        /// A rectangle has four corners, and may repeat the first. It fills its box but for rounding.
        const MOST_POINTS: usize = 5;
        const LEAST_FILL: f64 = 0.9999;
        let ([only], MaskType::Alpha) = (self.items.as_slice(), self.kind) else {
            return None;
        };
        let Content::Shape(shape) = &only.content else {
            return None;
        };
        let area = kurbo::Shape::area(&BezPath::from_iter(
            shape.outline().chain([PathEl::ClosePath]),
        ));
        let is_solid = shape.opacity == 1.0
            && matches!(
                (&shape.style, &shape.brush),
                (Style::Fill(_), Brush::Colour(_))
            );
        (is_solid
            && shape.path.points().len() <= MOST_POINTS
            && area.abs() > LEAST_FILL * only.bounds.area())
        .then_some(only.bounds)
    }
}

impl Group {
    /// Adds its items to `list`, grouped only where that shows: painting apart is slow, and most
    /// clips cut nothing.
    pub fn add_to(self, list: &mut Vec<Item>) {
        let window = match &self.stencil {
            _ if self.opacity < 1.0 || self.darkens => None,
            None => return list.extend(self.items),
            Some(stencil) => stencil.window(),
        };
        let Some(window) = window else {
            return list.extend(self.into_item());
        };
        let group_of = |items| Self {
            items,
            stencil: self.stencil.clone(),
            ..Self::default()
        };
        let mut cut = Vec::new();
        for item in self.items {
            if window.contains_rect(item.bounds) {
                list.extend(group_of(std::mem::take(&mut cut)).into_item());
                list.push(item);
            } else if window.overlaps(item.bounds) {
                cut.push(item);
            }
        }
        list.extend(group_of(cut).into_item());
    }

    fn into_item(self) -> Option<Item> {
        let mut bounds = bounds_of(&self.items).filter(|_| self.opacity > 0.0)?;
        if let Some(stencil) = &self.stencil {
            let open = bounds_of(&stencil.items).filter(|open| open.overlaps(bounds))?;
            bounds = bounds.intersect(open);
        }
        Some(Item {
            bounds,
            layers: Layers::default(),
            content: Content::Group(self),
        })
    }
}

pub fn bounds_of(items: &[Item]) -> Option<Rect> {
    let boxes = items.iter().map(|item| item.bounds);
    boxes.reduce(|all, one| all.union(one))
}

/// Visits the shapes and pictures in paint order, with the opacity of their groups.
pub fn each_leaf<'a>(items: &'a [Item], opacity: f32, visit: &mut impl FnMut(&'a Item, f32)) {
    for item in items {
        match &item.content {
            Content::Group(group) => each_leaf(&group.items, opacity * group.opacity, visit),
            _ => visit(item, opacity),
        }
    }
}

/// Drops the shapes and pictures that `keep` refuses.
pub fn retain_leaves(items: &mut Vec<Item>, keep: &impl Fn(&Item) -> bool) {
    items.retain_mut(|item| match &mut item.content {
        Content::Group(group) => {
            retain_leaves(&mut group.items, keep);
            !group.items.is_empty()
        }
        _ => keep(item),
    });
}
