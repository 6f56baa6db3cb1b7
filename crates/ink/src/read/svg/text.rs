//! The lines of text in a parsed tree, invisible ones too.

use kurbo::Affine;
use usvg::{Node, Paint};

use super::convert::channels;
use super::parse::Document;
use crate::geometry::{Text, TextBox};
use crate::read::Filter;
use crate::read::vector::{Lines, font, skia};

/// In user units.
pub fn lines(document: &Document, filter: &Filter) -> Vec<Text> {
    let mut texts = Vec::new();
    let mut waiting = vec![(
        document.tree.root(),
        Affine::scale(document.unit().recip()),
        None,
    )];
    while let Some((group, outer, layer)) = waiting.pop() {
        let transform = outer * skia::affine(group.transform());
        let layer = document
            .layers
            .get(group.id())
            .map(|name| &**name)
            .or(layer);
        let first_inner = waiting.len();
        for node in group.children() {
            match node {
                Node::Group(inner) => waiting.push((inner, transform, layer)),
                Node::Text(text) if filter.keeps_layer(layer) => {
                    texts.extend(lines_of(text, transform, filter))
                }
                _ => {}
            }
        }
        waiting[first_inner..].reverse();
    }
    texts
}

fn lines_of(text: &usvg::Text, transform: Affine, filter: &Filter) -> Vec<Text> {
    let mut lines = Lines::default();
    for span in text.layouted().iter().filter(|span| span.visible) {
        let colour = match span.fill.as_ref().map(usvg::Fill::paint) {
            Some(Paint::Color(colour)) => channels(*colour),
            _ => [0; 3],
        };
        for glyph in span
            .positioned_glyphs
            .iter()
            .filter(|_| filter.keeps_colour(colour))
        {
            let place = transform
                * skia::affine(glyph.outline_transform())
                * Affine::scale(font::CAPITAL_HEIGHT);
            lines.add(
                &glyph.text,
                TextBox::placed(place, font::width(&glyph.text)),
            );
        }
    }
    lines.finish()
}
