//! Turns the interpreter's drawing calls into items.

use std::collections::BTreeMap;
use std::sync::Arc;

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::pattern::{Pattern, TilingPattern};
use hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint,
    SoftMask,
};
use image::{GrayImage, Luma};
use kurbo::{Affine, BezPath, Rect, Shape as _};
use tiny_skia::MaskType;

use super::content::{BROKEN_OFF, END_TAG};
use super::paint::{fill_rule, flat_colour, mean_shade, pixels, plane, split_alpha, styles};
use super::strings::layer_names;
use crate::geometry::{Text, TextBox};
use crate::read::colour::luma;
use crate::read::vector::{
    Artwork, Brush, Group, Item, Lines, MAX_ITEMS, Picture, PixelBudget, Shape, Stencil, Tile, skia,
};
use crate::read::{Fault, Filter, Layers};

/// Clips and groups nest no deeper than this, for painting recurses.
const MAX_DEPTH: usize = 256;

pub struct Recorder<'f> {
    filter: &'f Filter,
    /// Its items are those of the innermost open group.
    artwork: Artwork,
    /// Each open group, holding the items that came before it.
    open: Vec<Group>,
    /// The layers inside each open stretch of marked content.
    layers: Vec<Layers>,
    lines: Lines,
    /// Where the last run of glyphs starts, if it was filled.
    filled_run: Option<Affine>,
    /// How many patterns and masks are being drawn.
    asides: usize,
    has_ended: bool,
    calls: usize,
    budget: PixelBudget,
    /// The pictures decoded so far. A plotter may draw one blank tile a hundred times.
    decoded: BTreeMap<u128, (Arc<Picture>, (f32, f32))>,
}

impl<'f> Recorder<'f> {
    pub fn new(filter: &'f Filter) -> Self {
        Self {
            filter,
            artwork: Artwork::default(),
            open: Vec::new(),
            layers: Vec::new(),
            lines: Lines::default(),
            filled_run: None,
            asides: 0,
            has_ended: false,
            calls: 0,
            budget: PixelBudget::default(),
            decoded: BTreeMap::new(),
        }
    }

    /// The artwork, with `more` text than was drawn as glyphs.
    pub fn finish(mut self, more: Vec<Text>) -> Artwork {
        if !self.has_ended {
            self.artwork.warnings.insert(BROKEN_OFF.to_owned());
        }
        while !self.open.is_empty() {
            self.close();
        }
        Artwork {
            texts: Vec::from_iter(self.lines.finish().into_iter().chain(more)).into(),
            ..self.artwork
        }
    }

    fn layers(&self) -> Layers {
        self.layers.last().cloned().unwrap_or_default()
    }

    /// Counts a drawing call. Forms that call each other can make any number from a small file.
    fn count_call(&mut self) {
        self.calls += 1;
        if self.calls > MAX_ITEMS || self.open.len() > MAX_DEPTH {
            let cause = format!(
                "the page draws over {MAX_ITEMS} things, or nests them over {MAX_DEPTH} deep"
            );
            std::panic::resume_unwind(Box::new(Fault::TooComplex(cause)));
        }
    }

    fn open(&mut self, group: Group) {
        self.count_call();
        let items = std::mem::take(&mut self.artwork.items);
        self.open.push(Group { items, ..group });
    }

    fn close(&mut self) {
        if let Some(mut group) = self.open.pop() {
            std::mem::swap(&mut group.items, &mut self.artwork.items);
            group.add_to(&mut self.artwork.items);
        }
    }

    /// What `draw` draws, kept off the page.
    fn aside(&mut self, draw: impl FnOnce(&mut Self)) -> Vec<Item> {
        let depth = self.open.len();
        self.open(Group::default());
        self.asides += 1;
        draw(self);
        self.asides -= 1;
        while self.open.len() > depth + 1 {
            self.close();
        }
        let items = std::mem::take(&mut self.artwork.items);
        self.close();
        items
    }

    fn stencil(&mut self, mask: &SoftMask) -> Stencil {
        Stencil {
            items: self.aside(|recorder| mask.interpret(recorder)),
            kind: match mask.mask_type() {
                hayro_interpret::MaskType::Luminosity => MaskType::Luminance,
                hayro_interpret::MaskType::Alpha => MaskType::Alpha,
            },
        }
    }

    fn tile(&mut self, pattern: &TilingPattern, path_to_page: Affine) -> Tile {
        let step = (
            f64::from(pattern.x_step.abs()),
            f64::from(pattern.y_step.abs()),
        );
        Tile {
            items: self.aside(|recorder| {
                pattern.interpret(recorder, Affine::IDENTITY);
            }),
            repeat: Rect::from_origin_size(pattern.bbox.origin(), step),
            transform: skia::transform(path_to_page.inverse() * pattern.matrix),
        }
    }

    fn brush(&mut self, props: &DrawProps, path: &BezPath) -> (Brush, f32) {
        let (colour, opacity) = match &props.paint {
            Paint::Color(colour) => split_alpha(colour.to_rgba().to_rgba8()),
            Paint::Pattern(pattern) => match &**pattern {
                Pattern::Shading(shading) => mean_shade(
                    shading,
                    props.transform.transform_rect_bbox(path.bounding_box()),
                ),
                Pattern::Tiling(tiling) => {
                    return (
                        Brush::Tile(self.tile(tiling, props.transform).into()),
                        tiling.opacity,
                    );
                }
            },
        };
        (Brush::Colour(colour), opacity)
    }

    fn note_text(&mut self, run: &GlyphRun, props: &DrawProps) {
        /// Glyphs are 1000 units to the em, and capitals about this high.
        const CAPITAL_HEIGHT: f64 = 710.0;
        if self.asides > 0
            || !self.filter.keeps_layers(&self.layers())
            || !self.filter.keeps_colour(flat_colour(&props.paint))
        {
            return;
        }
        let characters = |glyph: &Glyph| match glyph.as_unicode() {
            Some(BfString::Char(character)) => character.to_string(),
            Some(BfString::String(characters)) => characters,
            None => char::REPLACEMENT_CHARACTER.to_string(),
        };
        let all = run.glyphs().iter().map(|glyph| characters(glyph)).collect();
        for (glyph, characters) in run.glyphs().iter().zip(super::strings::unwidened(all)) {
            let advance = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let place = props.transform * glyph.transform() * Affine::scale(CAPITAL_HEIGHT);
            let width = advance.map_or(1.0, |advance| f64::from(advance) / CAPITAL_HEIGHT);
            let place = TextBox::placed(place, width);
            let mut clips = self.open.iter().filter_map(|group| group.stencil.as_ref());
            if clips.all(|clip| clip.admits(place.centre())) {
                self.lines.add(&characters, place);
            }
        }
    }

    /// As [`picture`](Self::picture). A stencil takes the present colour, so it is not shared.
    fn shared_picture(&mut self, image: Image) -> Option<(Arc<Picture>, (f32, f32))> {
        let key = matches!(image, Image::Raster(_)).then(|| image.cache_key());
        if let Some(known) = key.and_then(|key| self.decoded.get(&key)) {
            return Some(known.clone());
        }
        let new = self
            .picture(image)
            .map(|(picture, stretch)| (Arc::new(picture), stretch))?;
        self.decoded.extend(key.map(|key| (key, new.clone())));
        Some(new)
    }

    /// A picture, and the size of its pixels in those that the file declares.
    fn picture(&self, image: Image) -> Option<(Picture, (f32, f32))> {
        let mut decoded = None;
        let colours = &self.filter.colours;
        match image {
            Image::Raster(raster) => raster.with_rgba(
                |data, alpha| {
                    decoded = pixels(data).map(|(pixels, stretch)| {
                        (
                            Picture {
                                alpha: alpha.and_then(plane),
                                ..Picture::new(pixels, colours)
                            },
                            stretch,
                        )
                    });
                },
                None,
            ),
            Image::Stencil(stencil) => stencil.with_stencil(
                |cover, paint| {
                    let colour = flat_colour(paint);
                    let stretch = cover.scale_factors;
                    let is_kept = self.filter.keeps_colour(colour);
                    decoded = plane(cover).filter(|_| is_kept).map(|alpha| {
                        let grey = GrayImage::from_pixel(
                            alpha.width(),
                            alpha.height(),
                            Luma([luma(colour)]),
                        );
                        (
                            Picture {
                                grey,
                                alpha: Some(alpha),
                            },
                            stretch,
                        )
                    });
                },
                None,
            ),
        }
        decoded
    }
}

impl<'a> Device<'a> for Recorder<'_> {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        self.push_transparency_group(1.0, props.soft_mask.clone(), props.blend_mode, false, false);
        let (brush, opacity) = self.brush(&props, path);
        let transform = skia::transform(props.transform);
        for style in styles(mode) {
            if let Some(path) = skia::path(path).filter(|_| opacity > 0.0) {
                let shape = Shape {
                    path,
                    transform,
                    style,
                    brush: brush.clone(),
                    opacity,
                };
                self.artwork.items.push(shape.on(self.layers()));
            }
        }
        self.close();
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        // Text that is filled and stroked comes twice. Invisible text is the searchable copy of strokes or a scan.
        let start = run
            .glyphs()
            .first()
            .map(|first| props.transform * first.transform());
        let is_stroked = matches!(mode, DrawMode::Stroke(_));
        let filled = std::mem::replace(&mut self.filled_run, start.filter(|_| !is_stroked));
        if !is_stroked || filled != start {
            self.lines.are_hidden = matches!(mode, DrawMode::Invisible);
            self.note_text(run, &props);
        }
        if matches!(mode, DrawMode::Invisible) {
            return;
        }
        let mut outlines = BezPath::new();
        for glyph in run.glyphs() {
            match &**glyph {
                Glyph::Outline(outline) => outlines.extend(glyph.transform() * outline.outline()),
                Glyph::Type3(drawn) => {
                    drawn.interpret(self, props.transform, glyph.transform(), &props.paint)
                }
            }
        }
        self.draw_path(&outlines, props, mode);
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        if let Err(warning) = self
            .budget
            .spend(f64::from(image.width()) * f64::from(image.height()))
        {
            self.artwork.warnings.insert(warning.to_owned());
        } else if let Some((picture, (across, down))) = self.shared_picture(image) {
            let place = props
                .transform
                .pre_scale_non_uniform(across.into(), down.into());
            self.artwork
                .items
                .push(Item::picture(picture, place, self.layers()));
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.open(Group {
            stencil: Some(Stencil::clip(&clip.path, fill_rule(clip.fill))),
            ..Group::default()
        });
    }

    fn pop_clip(&mut self) {
        self.close();
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
        _: bool,
        _: bool,
    ) {
        let stencil = mask.map(|mask| self.stencil(&mask));
        let darkens = matches!(blend, BlendMode::Multiply | BlendMode::Darken);
        if !darkens && blend != BlendMode::Normal {
            self.artwork
                .warnings
                .insert("blend modes were drawn as plain paint".to_owned());
        }
        self.open(Group {
            opacity,
            stencil,
            darkens,
            ..Group::default()
        });
    }

    fn pop_transparency_group(&mut self) {
        self.close();
    }

    fn begin_marked_content(&mut self, tag: &[u8], properties: Option<&Dict<'_>>) {
        self.has_ended |= tag == END_TAG.as_bytes();
        let names = properties.filter(|_| tag == b"OC").map(layer_names);
        let layers = (names.iter().flatten()).fold(self.layers(), |outer, name| outer.with(name));
        self.layers.push(layers);
    }

    fn end_marked_content(&mut self) {
        self.layers.pop();
    }
}
