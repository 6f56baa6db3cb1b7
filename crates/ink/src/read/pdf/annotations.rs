//! A page's annotations: mark-ups, and the text that AutoCAD keeps for its stroked (SHX) fonts.

use hayro_interpret::hayro_syntax::object::{Array, Dict, Name};
use hayro_interpret::hayro_syntax::page::Page;
use kurbo::{Affine, Point, Rect};

use super::strings::{layer_names, text};
use crate::geometry::{Text, TextBox};
use crate::read::vector::font;
use crate::read::{Filter, Layers, dxf};

fn all<'a>(page: &Page<'a>) -> impl Iterator<Item = Dict<'a>> + use<'a> {
    let annotations = page.raw().get::<Array>("Annots").unwrap_or_default();
    Vec::from_iter(annotations.filter_iter()).into_iter()
}

fn is_shx_text(annotation: &Dict) -> bool {
    text(annotation, "T").is_some_and(|author| author == "AutoCAD SHX Text")
}

/// How many of them draw something.
pub fn mark_ups(page: &Page) -> usize {
    let is_drawn = |annotation: &Dict| {
        let kind = annotation.get::<Name>("Subtype");
        annotation.contains_key("AP")
            && kind.is_some_and(|kind| kind.as_str() != "Link")
            && !is_shx_text(annotation)
    };
    all(page).filter(is_drawn).count()
}

/// The text of stroked fonts, where `upright` puts it.
pub fn shx_texts(page: &Page, upright: Affine, filter: &Filter) -> Vec<Text> {
    let mut texts = Vec::new();
    for annotation in all(page).filter(is_shx_text) {
        let names = layer_names(&annotation.get("OC").unwrap_or_default());
        let layers = names
            .iter()
            .fold(Layers::default(), |outer, name| outer.with(name));
        if let Some([x0, y0, x1, y1]) = annotation.get::<[f64; 4]>("Rect")
            && let Some(words) = text(&annotation, "Contents")
            && filter.keeps_layers(&layers)
        {
            let area = upright.transform_rect_bbox(Rect::new(x0, y0, x1, y1));
            texts.extend(line_in(area, dxf::unescaped(&words)));
        }
    }
    texts
}

/// Only the box is known. A word in a tall one reads upward, as lettering on drawings does.
fn line_in(area: Rect, words: String) -> Option<Text> {
    /// Text that is no longer than this many heights may be taller than wide when it is level.
    const SHORT: f64 = 1.4;
    let text = words.split_whitespace().collect::<Vec<_>>().join(" ");
    let Rect { x0, y0, x1, y1 } = area;
    let (start, end, height) = if area.height() > area.width() && font::width(&text) > SHORT {
        (Point::new(x1, y1), Point::new(x1, y0), area.width())
    } else {
        (Point::new(x0, y1), Point::new(x1, y1), area.height())
    };
    let place = TextBox { start, end, height };
    (!text.is_empty() && area.area() > 0.0).then_some(Text { text, place })
}
