//! Finds the item that left the ink at a point.

use kurbo::{Affine, BezPath, ParamCurveNearest, Point, Rect};

use super::item::each_leaf;
use super::skia::mean_scale;
use super::tone::{Role, Toning};
use super::{Brush, Content, Item, Shape, Style};
use crate::geometry::BoxIndex;
use crate::read::{Colour, Origin};

pub struct ItemIndex {
    /// The shapes and pictures that leave ink, in paint order.
    leaves: Vec<Item>,
    index: BoxIndex,
    to_units: Affine,
}

impl ItemIndex {
    pub(super) fn new(items: &[Item], toning: Toning, to_units: Affine) -> Self {
        let mut leaves = Vec::new();
        each_leaf(items, 1.0, &mut |item, _| {
            let is_paper = matches!(&item.content, Content::Shape(Shape { brush: Brush::Colour(rgb), style, .. })
                if toning.level(*rgb, Role::of(style)) == u8::MAX);
            if !is_paper {
                leaves.push(item.clone());
            }
        });
        Self {
            index: BoxIndex::new(leaves.iter().map(|item| item.bounds)),
            leaves,
            to_units,
        }
    }

    /// That of the nearest item within `slack` pixels. Of several that cover the point, it is the uppermost.
    pub fn origin_at(&self, pixel: Point, slack: f64) -> Origin {
        let (point, slack) = (self.to_units * pixel, slack * self.to_units.as_coeffs()[0]);
        let near = self
            .index
            .touching(Rect::from_points(point, point).inflate(slack, slack));
        let gaps = near
            .map(|number| (gap(&self.leaves[number], point), number))
            .filter(|&(gap, _)| gap <= slack);
        let nearest = gaps.min_by(|one, other| one.0.total_cmp(&other.0).then(other.1.cmp(&one.1)));
        nearest.map_or_else(Origin::default, |(_, number)| {
            let Item {
                layers, content, ..
            } = &self.leaves[number];
            let colour = match content {
                Content::Shape(Shape {
                    brush: Brush::Colour(rgb),
                    ..
                }) => Some(Colour::of(*rgb)),
                _ => None,
            };
            Origin {
                colour,
                layer: layers.innermost().cloned(),
            }
        })
    }
}

/// In the file's units. It only has to tell which of two items is nearer.
const ACCURACY: f64 = 1e-3;

/// The distance from `point` to what an item paints.
fn gap(item: &Item, point: Point) -> f64 {
    let Content::Shape(shape) = &item.content else {
        return 0.0;
    };
    let path = BezPath::from_iter(shape.outline());
    let squares = path
        .segments()
        .map(|segment| segment.nearest(point, ACCURACY).distance_sq);
    let to_path = squares.fold(f64::INFINITY, f64::min).sqrt();
    match &shape.style {
        Style::Stroke(pen) => {
            (to_path - f64::from(pen.width * mean_scale(shape.transform)) / 2.0).max(0.0)
        }
        Style::Fill(_) if shape.fills(point) == Some(true) => 0.0,
        Style::Fill(_) => to_path,
    }
}
