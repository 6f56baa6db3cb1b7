//! Paints items in grey on a canvas.

use kurbo::{Affine, Rect};
use tiny_skia::{
    Color, FillRule, FilterQuality, IntRect, Mask, Paint, Path, Pattern, Pixmap, SpreadMode,
    Stroke, Transform,
};

use super::far;
use super::pen::RoundPen;
use super::skia::{self, mean_scale};
use super::tone::{Role, Toning};
use super::{Brush, Content, Group, Item, Shape, Style, Tile};

/// No stroke is drawn thinner than this many pixels, so that hairlines stay ink.
const THINNEST_STROKE: f32 = 1.1;

/// The width in pixels of a stroke whose file leaves the width to the plotter.
const HAIRLINE: f32 = 1.5;

/// A pattern's tile is drawn no larger than this many pixels a side.
const MAX_TILE_SIDE: f64 = 2048.0;

/// Each method gives `None` when there turns out to be nothing to paint.
#[derive(Clone, Copy)]
pub struct Painter {
    /// The map from the items' coordinates to the canvas.
    pub view: Affine,
    pub toning: Toning,
}

impl Painter {
    pub fn items<'a>(self, items: impl IntoIterator<Item = &'a Item>, canvas: &mut Pixmap) {
        // A tile shows few of a large group's items, and this is quicker than placing each.
        let whole = Rect::new(0.0, 0.0, canvas.width().into(), canvas.height().into());
        let shown = self
            .view
            .inverse()
            .transform_rect_bbox(whole.inflate(4.0, 4.0));
        for item in items.into_iter().filter(|item| item.bounds.overlaps(shown)) {
            self.item(item, canvas);
        }
    }

    fn item(self, item: &Item, canvas: &mut Pixmap) -> Option<()> {
        let area = part_within(item.bounds, self.view, (canvas.width(), canvas.height()))?;
        match &item.content {
            Content::Shape(shape) => self.shape(shape, item.bounds, canvas),
            Content::Group(group) => self.group(group, area, canvas),
            Content::Picture(picture, place) => {
                let is_negative = self.toning.is_negative();
                picture.paint(self.view * *place, is_negative, area, canvas);
                Some(())
            }
        }
    }

    fn group(self, group: &Group, area: IntRect, canvas: &mut Pixmap) -> Option<()> {
        let view = Affine::translate((-f64::from(area.x()), -f64::from(area.y()))) * self.view;
        let apart = |items: &[Item], toning| {
            let mut sheet = Pixmap::new(area.width(), area.height())?;
            Self { view, toning }.items(items, &mut sheet);
            Some(sheet)
        };
        let layer = apart(&group.items, self.toning)?;
        let cover = match &group.stencil {
            Some(stencil) => Some(Mask::from_pixmap(
                apart(&stencil.items, Toning::Plain)?.as_ref(),
                stencil.kind,
            )),
            None => None,
        };
        let opacity = (group.opacity * 255.0).round() as u8;
        let sources = layer.data().as_chunks::<4>().0;
        for (row, (_, targets)) in rows(canvas, area).enumerate() {
            for (index, target) in (row * targets.len()..).zip(targets) {
                let [level, _, _, alpha] = sources[index];
                if alpha > 0 {
                    let share = cover
                        .as_ref()
                        .map_or(opacity, |cover| scaled(cover.data()[index], opacity));
                    let under = *target;
                    lay_over(target, scaled(level, share), scaled(alpha, share));
                    if group.darkens && under[3] == u8::MAX {
                        *target = under.min(*target);
                    }
                }
            }
        }
        Some(())
    }

    fn shape(self, shape: &Shape, bounds: Rect, canvas: &mut Pixmap) -> Option<()> {
        let transform = skia::transform(self.view * skia::affine(shape.transform));
        let mut paint = Paint::default();
        let mut is_black = false;
        let pixels;
        match &shape.brush {
            Brush::Colour(colour) => {
                let level = self.toning.level(*colour, Role::of(&shape.style));
                is_black = level == 0 && shape.opacity == 1.0;
                let level = f32::from(level) / 255.0;
                paint.set_color(Color::from_rgba(level, level, level, shape.opacity)?);
            }
            Brush::Tile(tile) => {
                let place;
                (pixels, place) = self.tile(tile, transform)?;
                paint.shader = Pattern::new(
                    pixels.as_ref(),
                    SpreadMode::Repeat,
                    FilterQuality::Bilinear,
                    shape.opacity,
                    place,
                );
            }
        }
        let is_far = far::is_far(self.view.transform_rect_bbox(bounds));
        match &shape.style {
            Style::Fill(rule) if is_far => fill_far(&shape.path, paint, *rule, transform, canvas)?,
            Style::Fill(rule) => canvas.fill_path(&shape.path, &paint, *rule, transform, None),
            Style::Stroke(pen) => {
                let least = if pen.width > 0.0 {
                    THINNEST_STROKE
                } else {
                    HAIRLINE
                };
                let scale = mean_scale(transform);
                let pen = Stroke {
                    width: pen.width.max(least / scale),
                    ..pen.clone()
                };
                match RoundPen::of(&pen, &shape.path, transform).filter(|_| is_black) {
                    Some(round) => round.draw(&shape.path, transform, canvas),
                    None if is_far => {
                        let path = pen.dash.as_ref().map_or(Some(shape.path.clone()), |dash| {
                            shape.path.dash(dash, scale)
                        })?;
                        fill_far(
                            &path.stroke(&pen, scale)?,
                            paint,
                            FillRule::Winding,
                            transform,
                            canvas,
                        )?;
                    }
                    None => canvas.stroke_path(&shape.path, &paint, &pen, transform, None),
                }
            }
        }
        Some(())
    }

    /// One repeat of a pattern at the canvas's resolution, and the map from it to the path's space.
    fn tile(self, tile: &Tile, transform: Transform) -> Option<(Pixmap, Transform)> {
        let repeat = tile.repeat;
        let scale = f64::from(mean_scale(transform.pre_concat(tile.transform)));
        let [width, height] = [repeat.width(), repeat.height()]
            .map(|side| (side * scale).round().clamp(1.0, MAX_TILE_SIDE));
        let view = Affine::scale_non_uniform(width / repeat.width(), height / repeat.height())
            .pre_translate(-repeat.origin().to_vec2());
        let mut pixels = Pixmap::new(width as u32, height as u32)?;
        Self { view, ..self }.items(&tile.items, &mut pixels);
        Some((
            pixels,
            tile.transform.pre_concat(skia::transform(view.inverse())),
        ))
    }
}

fn fill_far(
    path: &Path,
    mut paint: Paint,
    rule: FillRule,
    transform: Transform,
    canvas: &mut Pixmap,
) -> Option<()> {
    let window = Rect::new(0.0, 0.0, canvas.width().into(), canvas.height().into());
    paint.shader.transform(transform);
    canvas.fill_path(
        &far::within(window, path, transform)?,
        &paint,
        rule,
        Transform::identity(),
        None,
    );
    Some(())
}

/// The pixels of each row of `area`, with the row's number.
pub fn rows(canvas: &mut Pixmap, area: IntRect) -> impl Iterator<Item = (i32, &mut [[u8; 4]])> {
    let width = canvas.width() as usize;
    let all = canvas.data_mut().as_chunks_mut().0.chunks_exact_mut(width);
    let parts = all
        .skip(area.top() as usize)
        .map(move |row| &mut row[area.left() as usize..area.right() as usize]);
    (area.top()..area.bottom()).zip(parts)
}

/// `value` times `share` 255ths.
pub fn scaled(value: u8, share: u8) -> u8 {
    ((u16::from(value) * u16::from(share) + 127) / 255) as u8
}

/// Lays a premultiplied grey over a pixel.
pub fn lay_over(pixel: &mut [u8; 4], level: u8, alpha: u8) {
    let level = level.saturating_add(scaled(pixel[0], !alpha));
    *pixel = [
        level,
        level,
        level,
        alpha.saturating_add(scaled(pixel[3], !alpha)),
    ];
}

/// The pixels of a picture of this size that `bounds` may touch.
pub fn part_within(bounds: Rect, view: Affine, (width, height): (u32, u32)) -> Option<IntRect> {
    /// Room for smoothed edges and for hairlines that were widened.
    const MARGIN: f64 = 2.0;
    let reach = view.transform_rect_bbox(bounds).inflate(MARGIN, MARGIN);
    let [left, top] = [reach.x0, reach.y0].map(|edge| edge.max(0.0) as i32);
    let right = reach.x1.min(width.into()) as i32;
    let bottom = reach.y1.min(height.into()) as i32;
    IntRect::from_ltrb(left, top, right, bottom)
}
