//! Paints the nodes of a tree in grey on a canvas.

use image::{GrayAlphaImage, imageops};
use tiny_skia::{
    Color, FillRule, FilterQuality, IntRect, Mask, MaskType, Paint, Pattern, Pixmap, PixmapPaint,
    Rect, SpreadMode, Transform,
};
use usvg::{ClipPath, Group, Image, ImageKind, Node, PaintOrder, Path};

use super::pen::RoundPen;
use super::survey::{Survey, mean_scale};
use super::tone::{Role, Toning, flat_colour};

/// No stroke is drawn thinner than this many pixels, so that hairlines stay ink.
const THINNEST_STROKE: f32 = 1.1;

/// A pattern's tile is drawn no larger than this many pixels a side.
const MAX_TILE_SIDE: f32 = 2048.0;

/// Each method gives `None` when there turns out to be nothing to paint.
#[derive(Clone, Copy)]
pub struct Painter<'a> {
    survey: &'a Survey,
    toning: Toning,
}

impl<'a> Painter<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        Self {
            survey,
            toning: survey.toning,
        }
    }

    pub fn node(self, node: &Node, transform: Transform, canvas: &mut Pixmap) -> Option<()> {
        match node {
            Node::Group(inner) => self.group(inner, transform, canvas),
            Node::Path(path) => self.path(path, transform, canvas),
            Node::Image(image) => self.image(image, transform, canvas),
            Node::Text(text) => self.group(text.flattened(), transform, canvas),
        }
    }

    fn children(self, group: &Group, transform: Transform, canvas: &mut Pixmap) {
        for node in group.children() {
            self.node(node, transform, canvas);
        }
    }

    fn group(self, group: &Group, outer: Transform, canvas: &mut Pixmap) -> Option<()> {
        let transform = outer.pre_concat(group.transform());
        let area = visible_part(group.layer_bounding_box()?.to_rect(), transform, canvas)?;
        let opacity = group.opacity().get();
        if !needs_layer(group) {
            self.children(group, transform, canvas);
        } else if opacity > 0.0 {
            let transform = transform.post_translate(-area.x() as f32, -area.y() as f32);
            let mut layer = Pixmap::new(area.width(), area.height())?;
            self.children(group, transform, &mut layer);
            if let Some(clip) = group.clip_path() {
                self.clip(clip, transform, &mut layer)?;
            }
            if let Some(mask) = group.mask() {
                self.mask(mask, transform, &mut layer)?;
            }
            let paint = PixmapPaint {
                opacity,
                ..PixmapPaint::default()
            };
            canvas.draw_pixmap(
                area.x(),
                area.y(),
                layer.as_ref(),
                &paint,
                Transform::identity(),
                None,
            );
        }
        Some(())
    }

    fn clip(self, clip: &ClipPath, transform: Transform, layer: &mut Pixmap) -> Option<()> {
        self.keep_under(
            clip.root(),
            MaskType::Alpha,
            transform.pre_concat(clip.transform()),
            layer,
        )?;
        clip.clip_path()
            .map_or(Some(()), |further| self.clip(further, transform, layer))
    }

    fn mask(self, mask: &usvg::Mask, transform: Transform, layer: &mut Pixmap) -> Option<()> {
        let kind = match mask.kind() {
            usvg::MaskType::Luminance => MaskType::Luminance,
            usvg::MaskType::Alpha => MaskType::Alpha,
        };
        self.keep_under(mask.root(), kind, transform, layer)?;
        let mut region = Mask::new(layer.width(), layer.height())?;
        let outline = tiny_skia::PathBuilder::from_rect(mask.rect().to_rect());
        region.fill_path(&outline, FillRule::Winding, true, transform);
        layer.apply_mask(&region);
        mask.mask()
            .map_or(Some(()), |further| self.mask(further, transform, layer))
    }

    /// Erases the layer where `stencil` does not cover it.
    fn keep_under(
        self,
        stencil: &Group,
        kind: MaskType,
        transform: Transform,
        layer: &mut Pixmap,
    ) -> Option<()> {
        let mut cover = Pixmap::new(layer.width(), layer.height())?;
        Self {
            toning: Toning::Plain,
            ..self
        }
        .children(stencil, transform, &mut cover);
        layer.apply_mask(&Mask::from_pixmap(cover.as_ref(), kind));
        Some(())
    }

    fn path(self, path: &Path, transform: Transform, canvas: &mut Pixmap) -> Option<()> {
        visible_part(
            stroked_bounds(path).filter(|_| path.is_visible())?,
            transform,
            canvas,
        )?;
        let order = match path.paint_order() {
            PaintOrder::FillAndStroke => [Self::fill, Self::stroke],
            PaintOrder::StrokeAndFill => [Self::stroke, Self::fill],
        };
        for step in order {
            step(self, path, transform, canvas);
        }
        Some(())
    }

    fn fill(self, path: &Path, transform: Transform, canvas: &mut Pixmap) -> Option<()> {
        let fill = path.fill()?;
        let rule = match fill.rule() {
            usvg::FillRule::NonZero => FillRule::Winding,
            usvg::FillRule::EvenOdd => FillRule::EvenOdd,
        };
        self.with_paint(
            fill.paint(),
            fill.opacity().get(),
            Role::Fill,
            transform,
            |paint| {
                canvas.fill_path(path.data(), paint, rule, transform, None);
            },
        )
    }

    fn stroke(self, path: &Path, transform: Transform, canvas: &mut Pixmap) -> Option<()> {
        let stroke = path.stroke()?;
        let mut pen = stroke.to_tiny_skia();
        pen.width = pen.width.max(THINNEST_STROKE / mean_scale(transform));
        if stroke.opacity().get() == 1.0
            && flat_colour(stroke.paint()).is_some_and(|(colour, opacity)| {
                opacity == 1.0 && self.toning.level(colour, Role::Stroke) == 0
            })
            && let Some(round) = RoundPen::of(&pen, path.data(), transform)
        {
            round.draw(path.data(), transform, canvas);
            return Some(());
        }
        self.with_paint(
            stroke.paint(),
            stroke.opacity().get(),
            Role::Stroke,
            transform,
            |paint| {
                canvas.stroke_path(path.data(), paint, &pen, transform, None);
            },
        )
    }

    /// Lends `draw` the grey form of a paint.
    fn with_paint(
        self,
        source: &usvg::Paint,
        opacity: f32,
        role: Role,
        transform: Transform,
        draw: impl FnOnce(&Paint),
    ) -> Option<()> {
        let tile;
        let mut paint = Paint::default();
        if let usvg::Paint::Pattern(pattern) = source {
            let place;
            (tile, place) = self.tile(pattern, transform)?;
            paint.shader = Pattern::new(
                tile.as_ref(),
                SpreadMode::Repeat,
                FilterQuality::Bilinear,
                opacity,
                place,
            );
        } else {
            let (colour, own_opacity) = flat_colour(source)?;
            let level = f32::from(self.toning.level(colour, role)) / 255.0;
            paint.set_color(Color::from_rgba(
                level,
                level,
                level,
                opacity * own_opacity,
            )?);
        }
        draw(&paint);
        Some(())
    }

    /// One repeat of a pattern at the canvas's resolution, and the map from it to user space.
    fn tile(self, pattern: &usvg::Pattern, transform: Transform) -> Option<(Pixmap, Transform)> {
        let repeat = pattern.rect();
        let scale = mean_scale(transform.pre_concat(pattern.transform()));
        let [width, height] = [repeat.width(), repeat.height()]
            .map(|side| (side * scale).round().clamp(1.0, MAX_TILE_SIDE));
        let to_tile = Transform::from_scale(width / repeat.width(), height / repeat.height());
        let mut tile = Pixmap::new(width as u32, height as u32)?;
        self.children(pattern.root(), to_tile, &mut tile);
        let place = pattern.transform().pre_translate(repeat.x(), repeat.y());
        Some((tile, place.pre_concat(to_tile.invert()?)))
    }

    fn image(self, image: &Image, transform: Transform, canvas: &mut Pixmap) -> Option<()> {
        let area =
            visible_part(image.bounding_box(), transform, canvas).filter(|_| image.is_visible())?;
        if let ImageKind::SVG(tree) = image.kind() {
            return self.group(tree.root(), transform, canvas);
        }
        let picture = self.survey.picture(image)?;
        let needed = part_within(area.to_rect(), transform.invert()?, picture.dimensions())?;
        let paint = PixmapPaint {
            quality: FilterQuality::Bilinear,
            ..PixmapPaint::default()
        };
        let place = transform.pre_translate(needed.x() as f32, needed.y() as f32);
        canvas.draw_pixmap(
            0,
            0,
            self.cut_out(picture, needed)?.as_ref(),
            &paint,
            place,
            None,
        );
        Some(())
    }

    /// Part of a picture, in the form that tiny-skia paints from.
    fn cut_out(self, picture: &GrayAlphaImage, part: IntRect) -> Option<Pixmap> {
        let view = imageops::crop_imm(
            picture,
            part.x() as u32,
            part.y() as u32,
            part.width(),
            part.height(),
        );
        let mut pixmap = Pixmap::new(part.width(), part.height())?;
        for (pixel, source) in pixmap.pixels_mut().iter_mut().zip(view.to_image().pixels()) {
            let [level, alpha] = source.0;
            let level = if self.toning == Toning::Negative {
                !level
            } else {
                level
            };
            *pixel = tiny_skia::ColorU8::from_rgba(level, level, level, alpha).premultiply();
        }
        Some(pixmap)
    }
}

/// Whether a group is painted apart and then laid on the canvas.
pub fn needs_layer(group: &Group) -> bool {
    group.opacity().get() < 1.0 || group.clip_path().is_some() || group.mask().is_some()
}

/// A box around all that a node paints, in its parent's space.
pub fn outer_bounds(node: &Node) -> Option<Rect> {
    let around = |group: &Group| {
        group
            .layer_bounding_box()?
            .to_rect()
            .transform(group.transform())
    };
    match node {
        Node::Group(group) => around(group),
        Node::Path(path) => stroked_bounds(path),
        Node::Image(image) => Some(image.bounding_box()),
        Node::Text(text) => around(text.flattened()),
    }
}

/// A generous box around a path. usvg's tight one costs as much as stroking it.
fn stroked_bounds(path: &Path) -> Option<Rect> {
    let reach = path.stroke().map_or(0.0, |stroke| {
        stroke.width().get() * stroke.miterlimit().get()
    });
    path.data().bounds().outset(reach, reach)
}

fn visible_part(bounds: Rect, transform: Transform, canvas: &Pixmap) -> Option<IntRect> {
    part_within(bounds, transform, (canvas.width(), canvas.height()))
}

/// The pixels of a picture of this size that `bounds` may touch.
pub fn part_within(
    bounds: Rect,
    transform: Transform,
    (width, height): (u32, u32),
) -> Option<IntRect> {
    /// Room for smoothed edges and for hairlines that were widened.
    const MARGIN: f32 = 2.0;
    let reach = bounds.transform(transform)?;
    let [left, top] = [reach.left(), reach.top()].map(|edge| (edge - MARGIN).max(0.0) as i32);
    let right = (reach.right() + MARGIN).min(width as f32) as i32;
    let bottom = (reach.bottom() + MARGIN).min(height as f32) as i32;
    IntRect::from_ltrb(left, top, right, bottom)
}
