//! hayro's pens, colours and pictures in the painter's terms.

use hayro_interpret::pattern::ShadingPattern;
use hayro_interpret::{DrawMode, ImageData, LumaData, Paint, StrokeProps};
use image::{DynamicImage, GrayImage, RgbImage};
use kurbo::{Cap, Join, Rect};
use smallvec::{SmallVec, smallvec};
use tiny_skia::{FillRule, LineCap, LineJoin, Stroke, StrokeDash};

use crate::read::Rgb;
use crate::read::vector::Style;

/// The steps that paint a path, in order.
pub fn styles(mode: &DrawMode) -> SmallVec<[Style; 2]> {
    match mode {
        DrawMode::Fill(rule) => smallvec![Style::Fill(fill_rule(*rule))],
        DrawMode::Stroke(props) => smallvec![Style::Stroke(pen(props))],
        DrawMode::FillAndStroke(rule, props) => {
            smallvec![Style::Fill(fill_rule(*rule)), Style::Stroke(pen(props))]
        }
        DrawMode::Invisible => SmallVec::new(),
    }
}

pub fn fill_rule(rule: hayro_interpret::FillRule) -> FillRule {
    match rule {
        hayro_interpret::FillRule::NonZero => FillRule::Winding,
        hayro_interpret::FillRule::EvenOdd => FillRule::EvenOdd,
    }
}

fn pen(props: &StrokeProps) -> Stroke {
    // An odd list of lengths swaps dashes and gaps on its second round.
    let dashes = props.dash_array.repeat(1 + props.dash_array.len() % 2);
    Stroke {
        width: props.line_width.abs(),
        miter_limit: props.miter_limit,
        line_cap: match props.line_cap {
            Cap::Butt => LineCap::Butt,
            Cap::Round => LineCap::Round,
            Cap::Square => LineCap::Square,
        },
        line_join: match props.line_join {
            Join::Miter => LineJoin::Miter,
            Join::Round => LineJoin::Round,
            Join::Bevel => LineJoin::Bevel,
        },
        dash: StrokeDash::new(dashes, props.dash_offset),
    }
}

/// A colour and an opacity from four channels.
pub fn split_alpha([red, green, blue, alpha]: [u8; 4]) -> (Rgb, f32) {
    ([red, green, blue], f32::from(alpha) / 255.0)
}

/// A paint's colour, where a pattern counts as black.
pub fn flat_colour(paint: &Paint) -> Rgb {
    match paint {
        Paint::Color(colour) => split_alpha(colour.to_rgba().to_rgba8()).0,
        Paint::Pattern(_) => [0; 3],
    }
}

/// The mean of a shading over `area`. Cutting it at some level would make an edge that nobody drew.
pub fn mean_shade(shading: &ShadingPattern, area: Rect) -> (Rgb, f32) {
    const SAMPLES_A_SIDE: f64 = 8.0;
    /// Keeps the scale finite for an area of no size.
    const LEAST_SIDE: f64 = 1e-3;
    let (mut sum, mut count) = ([0.0_f32; 4], 0.0);
    let scale = SAMPLES_A_SIDE / area.size().max_side().max(LEAST_SIDE);
    shading
        .encode()
        .sample_texture(area, scale as f32, |[red, green, blue, alpha]| {
            for (total, part) in sum.iter_mut().zip([red, green, blue, 1.0]) {
                *total += part * alpha;
            }
            count += 1.0;
        });
    let [red, green, blue, alpha] = sum;
    (
        [red, green, blue].map(|total| (255.0 * total / alpha) as u8),
        alpha / count,
    )
}

pub fn plane(luma: LumaData) -> Option<GrayImage> {
    GrayImage::from_raw(luma.width, luma.height, luma.data).filter(|plane| !plane.is_empty())
}

/// The pixels, and the size of each in the pixels that the file declares.
pub fn pixels(data: ImageData) -> Option<(DynamicImage, (f32, f32))> {
    let stretch = data.scale_factors();
    let pixels = match data {
        ImageData::Luma(luma) => plane(luma)?.into(),
        ImageData::Rgb(rgb) => RgbImage::from_raw(rgb.width, rgb.height, rgb.data)
            .filter(|rgb| !rgb.is_empty())?
            .into(),
    };
    Some((pixels, stretch))
}
