//! Whether a page is drawn in light ink for a dark ground.

use kurbo::{Affine, Rect, Size};

use super::item::each_leaf;
use super::tone::Toning;
use super::{Brush, Content, Group, Item, Shape, Style, bands};
use crate::read::Colour;
use crate::read::colour::luma;

/// A dark rectangle over this share of the page may be its ground.
const GROUND_SHARE: f64 = 0.95;

/// It is if this share of the page is still dark once it has been clipped and covered.
const DARK_SHARE: f64 = 0.67;

/// The side of the thumbnail that shows that, in pixels.
const THUMBNAIL: f64 = 32.0;

const MID_GREY: u8 = 128;

/// `is_transparent` for a page with no paper of its own.
pub fn toning(items: &[Item], page: Size, is_transparent: bool) -> Toning {
    if has_dark_ground(items, page) || (is_transparent && has_white_ink(items)) {
        Toning::Negative
    } else {
        Toning::Positive
    }
}

fn has_dark_ground(items: &[Item], page: Size) -> bool {
    let mut is_likely = false;
    each_leaf(items, 1.0, &mut |item, _| {
        is_likely |= item.bounds.intersect(page.to_rect()).area() >= GROUND_SHARE * page.area()
            && matches!(&item.content, Content::Shape(Shape { style: Style::Fill(_), brush: Brush::Colour(rgb), path, .. })
                if luma(*rgb) < MID_GREY && matches!(path.points().len(), 4 | 5));
    });
    if !is_likely {
        return false;
    }
    let view = Affine::scale_non_uniform(THUMBNAIL / page.width, THUMBNAIL / page.height);
    let pixel = view
        .inverse()
        .transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
    let size = Size::new(THUMBNAIL, THUMBNAIL);
    let thumbnail = bands::paint_one(&areas(items, pixel.area()), view, size, Toning::Plain);
    let dark = thumbnail.iter().filter(|&&level| level < MID_GREY).count();
    dark as f64 >= DARK_SHARE * size.area()
}

/// The fills and pictures of at least this area, in their groups. Strokes would swamp a thumbnail.
fn areas(items: &[Item], least: f64) -> Vec<Item> {
    let large = items.iter().filter(|item| item.bounds.area() >= least);
    let kept = large.filter_map(|item| {
        let content = match &item.content {
            Content::Shape(shape) if matches!(shape.style, Style::Stroke(_)) => return None,
            Content::Group(group) => Content::Group(Group {
                items: areas(&group.items, least),
                stencil: group.stencil.clone(),
                ..*group
            }),
            other => other.clone(),
        };
        Some(Item {
            content,
            layers: item.layers.clone(),
            bounds: item.bounds,
        })
    });
    kept.collect()
}

/// Whether most strokes are white and have nothing to show against, or all that is drawn is white.
fn has_white_ink(items: &[Item]) -> bool {
    let (mut white_strokes, mut other_strokes, mut white_fills, mut suits_paper) = (0, 0, 0, false);
    each_leaf(items, 1.0, &mut |item, _| match &item.content {
        Content::Shape(Shape {
            brush: Brush::Colour(rgb),
            style,
            path,
            ..
        }) => match (Colour::of(*rgb), style) {
            (Colour::White, Style::Stroke(_)) => white_strokes += path.len(),
            (Colour::White, Style::Fill(_)) => white_fills += 1,
            (Colour::Black, _) | (_, Style::Fill(_)) => suits_paper = true,
            _ => other_strokes += path.len(),
        },
        _ => suits_paper = true,
    });
    // One white rectangle is a blank page.
    let is_blank = matches!(items, [Item { content: Content::Shape(only), .. }] if only.path.points().len() <= 5);
    !suits_paper
        && (white_strokes > other_strokes || (other_strokes == 0 && white_fills > 0 && !is_blank))
}
