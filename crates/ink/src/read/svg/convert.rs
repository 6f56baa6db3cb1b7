//! A parsed tree to the items that the painter takes.

use std::collections::BTreeSet;

use image::ImageFormat;
use kurbo::{Rect, Shape as _};
use tiny_skia::{FillRule, MaskType, Transform};
use usvg::{
    BlendMode, ClipPath, Color, Image, ImageKind, Mask, Node, Paint, PaintOrder, Path, Stop,
};

use super::parse::Document;
use super::restyle::NON_SCALING;
use crate::read::vector::{
    Artwork, Brush, Group, Item, Picture, PixelBudget, Shape, Stencil, Style, Tile, USUAL_DPI, skia,
};
use crate::read::{Fault, Filter, Layers, Rgb, raster};

const CSS_PIXELS_AN_INCH: f64 = 96.0;

pub fn artwork(document: Document, filter: &Filter) -> Artwork {
    let unit = document.unit();
    let mut converter = Converter::new(&document, filter);
    let to_units = Transform::from_scale(unit.recip() as f32, unit.recip() as f32);
    Artwork {
        items: converter.children(document.tree.root(), to_units),
        size: document.size,
        is_transparent: true,
        usual_scale: unit * USUAL_DPI / CSS_PIXELS_AN_INCH,
        warnings: converter.warnings,
        ..Artwork::default()
    }
}

pub struct Converter<'a> {
    document: &'a Document,
    filter: &'a Filter,
    layers: Layers,
    budget: PixelBudget,
    warnings: BTreeSet<String>,
}

impl<'a> Converter<'a> {
    pub fn new(document: &'a Document, filter: &'a Filter) -> Self {
        Self {
            document,
            filter,
            layers: Layers::default(),
            budget: PixelBudget::default(),
            warnings: document.warnings.clone(),
        }
    }

    /// The clips and masks of a group whose own transform is a part of `transform`.
    pub fn stencils(&mut self, group: &usvg::Group, transform: Transform) -> Vec<Stencil> {
        let clips = std::iter::successors(group.clip_path(), |clip| clip.clip_path());
        let masks = std::iter::successors(group.mask(), |mask| mask.mask());
        let mut stencils: Vec<_> = clips.map(|clip| self.clip(clip, transform)).collect();
        stencils.extend(masks.map(|mask| self.mask(mask, transform)));
        stencils
    }

    fn children(&mut self, group: &usvg::Group, transform: Transform) -> Vec<Item> {
        let mut items = Vec::new();
        for node in group.children() {
            match node {
                Node::Group(inner) => self.group(inner, transform, &mut items),
                Node::Text(text) => self.group(text.flattened(), transform, &mut items),
                Node::Path(path) if path.is_visible() => self.path(path, transform, &mut items),
                Node::Image(image) if image.is_visible() => {
                    self.image(image, transform, &mut items)
                }
                _ => {}
            }
        }
        items
    }

    fn group(&mut self, group: &usvg::Group, outer: Transform, list: &mut Vec<Item>) {
        let opacity = group.opacity().get();
        if opacity == 0.0 {
            return;
        }
        if !group.filters().is_empty() {
            self.warnings
                .insert("filter effects were left out".to_owned());
        }
        if group.blend_mode() != BlendMode::Normal {
            self.warnings
                .insert("blend modes were drawn as plain paint".to_owned());
        }
        let transform = outer.pre_concat(group.transform());
        let inner_layers = self.document.layers_in(group, &self.layers);
        let outer_layers = std::mem::replace(&mut self.layers, inner_layers);
        let mut items = self.children(group, transform);
        self.layers = outer_layers;
        for stencil in self.stencils(group, transform) {
            items = stencil.over(items);
        }
        Group {
            items,
            opacity,
            ..Group::default()
        }
        .add_to(list);
    }

    fn clip(&mut self, clip: &ClipPath, transform: Transform) -> Stencil {
        Stencil {
            items: self.children(clip.root(), transform.pre_concat(clip.transform())),
            kind: MaskType::Alpha,
        }
    }

    fn mask(&mut self, mask: &Mask, transform: Transform) -> Stencil {
        let region = skia::affine(transform) * skia::rect(mask.rect().to_rect()).to_path(0.0);
        Stencil {
            items: Stencil::clip(&region, FillRule::Winding)
                .over(self.children(mask.root(), transform)),
            kind: match mask.kind() {
                usvg::MaskType::Luminance => MaskType::Luminance,
                usvg::MaskType::Alpha => MaskType::Alpha,
            },
        }
    }

    fn path(&mut self, path: &Path, transform: Transform, list: &mut Vec<Item>) {
        let fill = path.fill().map(|fill| {
            let rule = match fill.rule() {
                usvg::FillRule::NonZero => FillRule::Winding,
                usvg::FillRule::EvenOdd => FillRule::EvenOdd,
            };
            (Style::Fill(rule), fill.paint(), fill.opacity())
        });
        let stroke = path.stroke().map(|stroke| {
            (
                Style::Stroke(stroke.to_tiny_skia()),
                stroke.paint(),
                stroke.opacity(),
            )
        });
        let steps = match path.paint_order() {
            PaintOrder::FillAndStroke => [fill, stroke],
            PaintOrder::StrokeAndFill => [stroke, fill],
        };
        for (style, paint, opacity) in steps.into_iter().flatten() {
            let (brush, own_opacity) = self.brush(paint);
            let opacity = opacity.get() * own_opacity;
            if opacity > 0.0 {
                let shape = Shape {
                    path: path.data().clone(),
                    transform,
                    style,
                    brush,
                    opacity,
                };
                list.extend(
                    self.with_vector_effect(shape)
                        .map(|shape| shape.on(self.layers.clone())),
                );
            }
        }
    }

    /// A stroke that does not scale is drawn along its path on the page, with a pen in CSS pixels.
    fn with_vector_effect(&self, shape: Shape) -> Option<Shape> {
        if !matches!(&shape.style, Style::Stroke(pen) if pen.miter_limit == NON_SCALING) {
            return Some(shape);
        }
        let unit = self.document.unit() as f32;
        Some(Shape {
            path: shape
                .path
                .transform(shape.transform.post_scale(unit, unit))?,
            transform: Transform::from_scale(unit.recip(), unit.recip()),
            ..shape
        })
    }

    fn brush(&mut self, paint: &Paint) -> (Brush, f32) {
        match paint {
            Paint::Color(colour) => (Brush::Colour(channels(*colour)), 1.0),
            Paint::LinearGradient(gradient) => mean_colour(gradient.stops()),
            Paint::RadialGradient(gradient) => mean_colour(gradient.stops()),
            Paint::Pattern(pattern) => {
                let repeat = pattern.rect();
                let tile = Tile {
                    items: self.children(pattern.root(), Transform::identity()),
                    repeat: Rect::new(0.0, 0.0, repeat.width().into(), repeat.height().into()),
                    transform: pattern.transform().pre_translate(repeat.x(), repeat.y()),
                };
                (Brush::Tile(tile.into()), 1.0)
            }
        }
    }

    fn image(&mut self, image: &Image, transform: Transform, list: &mut Vec<Item>) {
        if let Err(warning) = self
            .budget
            .spend((image.size().width() * image.size().height()).into())
        {
            self.warnings.insert(warning.to_owned());
            return;
        }
        let decoded = match image.kind() {
            ImageKind::SVG(tree) => return self.group(tree.root(), transform, list),
            ImageKind::PNG(bytes) => raster::decode(bytes, ImageFormat::Png),
            ImageKind::JPEG(bytes) => raster::decode(bytes, ImageFormat::Jpeg),
            ImageKind::GIF(_) | ImageKind::WEBP(_) => {
                Err(Fault::Unsupported("GIF or WebP".to_owned()))
            }
        };
        match decoded {
            Ok(pixels) => {
                let picture = Picture::new(pixels, &self.filter.colours);
                // EXIF rotation may have changed its shape.
                let (size, own) = (image.size(), picture.size());
                let place = skia::affine(transform).pre_scale_non_uniform(
                    f64::from(size.width()) / own.width,
                    f64::from(size.height()) / own.height,
                );
                list.push(Item::picture(picture.into(), place, self.layers.clone()));
            }
            Err(fault) => {
                self.warnings
                    .insert(format!("an embedded picture was left out: {fault}"));
            }
        }
    }
}

/// A gradient is drawn flat, since cutting it at some level would make an edge that nobody drew.
fn mean_colour(stops: &[Stop]) -> (Brush, f32) {
    let mean =
        |part: &dyn Fn(&Stop) -> f32| stops.iter().map(part).sum::<f32>() / stops.len() as f32;
    let colour =
        [0, 1, 2].map(|channel| mean(&|stop| channels(stop.color())[channel].into()) as u8);
    (Brush::Colour(colour), mean(&|stop| stop.opacity().get()))
}

pub fn channels(colour: Color) -> Rgb {
    [colour.red, colour.green, colour.blue]
}
