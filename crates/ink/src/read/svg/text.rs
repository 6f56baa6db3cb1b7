//! The lines of text in a parsed tree, invisible ones too.

use kurbo::Affine;
use usvg::{Node, Paint};

use super::convert::{Converter, channels};
use super::parse::Document;
use crate::geometry::{Text, TextBox};
use crate::read::vector::{Lines, Stencil, font, skia};
use crate::read::{Filter, Layers};

/// In user units.
pub fn lines(document: &Document, filter: &Filter) -> Vec<Text> {
    let mut walk = Walk {
        document,
        filter,
        converter: Converter::new(document, filter),
        clips: Vec::new(),
        texts: Vec::new(),
    };
    walk.group(
        document.tree.root(),
        Affine::scale(document.unit().recip()),
        &Layers::default(),
    );
    walk.texts
}

struct Walk<'a> {
    document: &'a Document,
    filter: &'a Filter,
    converter: Converter<'a>,
    /// Those of the groups that it is within.
    clips: Vec<Stencil>,
    texts: Vec<Text>,
}

impl Walk<'_> {
    fn group(&mut self, group: &usvg::Group, outer: Affine, layers: &Layers) {
        let transform = outer * skia::affine(group.transform());
        let (layers, outer_clips) = (self.document.layers_in(group, layers), self.clips.len());
        self.clips
            .extend(self.converter.stencils(group, skia::transform(transform)));
        for node in group.children() {
            if let Node::Text(text) = node
                && self.filter.keeps_layers(&layers)
            {
                self.texts
                    .extend(lines_of(text, transform, self.filter, &self.clips));
            }
        }
        for node in group.children() {
            if let Node::Group(inner) = node {
                self.group(inner, transform, &layers);
            }
        }
        self.clips.truncate(outer_clips);
    }
}

fn lines_of(text: &usvg::Text, transform: Affine, filter: &Filter, clips: &[Stencil]) -> Vec<Text> {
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
            let place = TextBox::placed(place, font::width(&glyph.text));
            if clips.iter().all(|clip| clip.admits(place.centre())) {
                lines.add(&glyph.text, place);
            }
        }
    }
    lines.finish()
}
