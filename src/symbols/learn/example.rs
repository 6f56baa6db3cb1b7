//! One picture of a symbol, cleaned and enlarged so that its smallest parts can be traced.

use std::path::PathBuf;

use image::imageops::{self, FilterType};
use image::{GrayImage, Luma};
use kurbo::{Affine, Rect};

use super::levelling::levelled;
use super::scraps::{cut_off_neighbours, without_specks};
use super::tags::{add_loose_letters, is_inscription};
use super::{LearnError, Problem};
use crate::ink::bitmap::Bitmap;
use crate::ink::read::{Page, threshold, threshold_by_tone};
use crate::ink::scene::Scene;
use crate::ink::trace::{self, Component, pen_width};

/// An example is enlarged until its pen is this wide, or it is this long.
const FINE_PEN: f64 = 6.0;
const FINE_LENGTH: f64 = 900.0;
/// However long it gets, its pen is made this wide, or it could not be traced.
const COARSEST_PEN: f64 = 2.5;
/// This many pens of paper are left round it, so that no stroke touches the picture's edge.
const MARGIN_IN_PENS: f64 = 3.0;
/// A symbol is at least this many pixels long, and this many of its pen.
const LEAST_LENGTH: f64 = 6.0;
const LEAST_PENS: f64 = 10.0;
/// The edge of a stroke is blurred over about this many of the example's pixels.
const LEVELLING_REACH: f64 = 1.6;
/// A pen under this many pixels wide is blurred by this many.
const HAIRLINE: f64 = 1.5;
const HAIRLINE_BLUR: f64 = 0.5;
/// A rough picture is blurred by this share of its pen.
const SMOOTHING: f64 = 0.3;
/// A symbol that is mostly fills or bold outline hides its thin pen, so thinner ones are tried too.
const PEN_GUESSES: [f64; 3] = [1.0, 0.72, 0.5];
/// One word shows what the other letters of a tag look like.
const LETTERS_IN_A_TAG: usize = 3;
/// More lettering than this share of the ink is no tag: it is the symbol.
const MOST_LETTERING: f64 = 0.6;

/// A picture of one symbol of a class.
#[derive(Clone, Debug)]
pub struct Example {
    pub class: String,
    /// For messages.
    pub path: PathBuf,
    pub page: Page,
    pub poses: Poses,
    /// All its ink is the symbol's, so none is taken for a tag or a neighbour.
    pub is_isolated: bool,
    /// It was painted from paths, so it needs no smoothing.
    pub is_exact: bool,
}

/// The poses in which a symbol is to be found. By default, all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Poses {
    /// Turned, it would be something else, as an arrow or a digit is.
    pub upright: bool,
    pub unmirrored: bool,
}

/// An example's ink, traced at a size that suits the tracer.
pub struct Study {
    pub scene: Scene,
    /// From the scene's pixels to the rule's units, which are the example's own pixels.
    pub to_units: Affine,
    /// From the example's pixels to the scene's.
    pub from_page: Affine,
    /// The box round all the ink, in the scene's pixels.
    pub bounds: Rect,
}

impl Example {
    /// An example whose symbol may take any pose.
    pub fn new(class: impl Into<String>, path: impl Into<PathBuf>, page: Page) -> Self {
        Self {
            class: class.into(),
            path: path.into(),
            is_exact: page.paths.is_some(),
            page,
            poses: Poses::default(),
            is_isolated: false,
        }
    }

    pub(super) fn fault(&self, problem: Problem) -> LearnError {
        LearnError::Example {
            path: self.path.clone(),
            problem,
        }
    }

    /// The example traced in a few ways, since no one way suits both fine and rough pictures.
    pub(super) fn studies(&self) -> Result<Vec<Study>, LearnError> {
        let blank = || self.fault(Problem::Blank);
        let (mut ink, (_, is_negative)) = (
            threshold(&self.page.grey),
            threshold_by_tone(&self.page.grey),
        );
        let cut_off = if self.is_isolated {
            Vec::new()
        } else {
            cut_off_neighbours(&ink)
        };
        cut_off
            .iter()
            .for_each(|neighbour| neighbour.paint(&mut ink, false));
        let (ink, bounds) = without_specks(ink).ok_or_else(blank)?;
        let length = bounds.size().max_side();
        if length < LEAST_LENGTH {
            return Err(self.fault(Problem::TooSmall));
        }
        let pen = pen_of(&ink, bounds);
        let zoom =
            (FINE_PEN / pen.max(HAIRLINE)).min((FINE_LENGTH / length).max(COARSEST_PEN / pen));
        let crop = bounds
            .inflate(MARGIN_IN_PENS * pen, MARGIN_IN_PENS * pen)
            .expand();
        let paper = paper_of(&self.page.grey);
        let fine = enlarged(&self.page.grey, paper, &cut_off, crop, zoom);
        let level = |grey: &GrayImage| {
            levelled(
                grey,
                paper,
                is_negative,
                (LEVELLING_REACH * zoom).ceil() as usize,
            )
        };
        // A slanted hairline is a row of beads until it is blurred.
        let blurred =
            (pen < HAIRLINE).then(|| level(&imageops::blur(&fine, (HAIRLINE_BLUR * zoom) as f32)));
        let (fine, pieces) = (level(&fine), |grey: &GrayImage| {
            trace::components(&threshold(grey)).len()
        });
        let fine = blurred
            .filter(|blurred| self.is_isolated || pieces(blurred) + 1 < pieces(&fine))
            .unwrap_or(fine);
        let smooth =
            (!self.is_exact).then(|| imageops::fast_blur(&fine, (SMOOTHING * pen * zoom) as f32));

        let mut studies = Vec::new();
        for (ink, bounds) in [Some(fine), smooth]
            .iter()
            .flatten()
            .filter_map(|grey| without_specks(threshold(grey)))
        {
            let pen = pen_of(&ink, bounds);
            let (mut lettering, mut words) = trace::lettering(&ink, pen, LETTERS_IN_A_TAG);
            add_loose_letters(&ink, &mut lettering, &mut words);
            if self.is_isolated
                || lettering.count() as f64 > MOST_LETTERING * ink.count() as f64
                || is_inscription(&lettering, &words, bounds)
            {
                (lettering, words) = (Bitmap::new(ink.width(), ink.height()), Vec::new());
            }
            studies.extend(PEN_GUESSES.map(|guess| {
                let drawing = trace::trace_graphics(
                    ink.clone(),
                    lettering.clone(),
                    words.clone(),
                    (guess * pen).max(1.0),
                    0.0,
                );
                Study {
                    scene: Scene::new(drawing),
                    to_units: Affine::scale(1.0 / (zoom * self.page.zoom)),
                    from_page: Affine::translate(-crop.origin().to_vec2()).then_scale(zoom),
                    bounds,
                }
            }));
        }
        if studies.is_empty() {
            Err(blank())
        } else {
            Ok(studies)
        }
    }
}

impl Study {
    /// The rule's units to one of the scene's pixels.
    pub fn unit(&self) -> f64 {
        self.to_units.as_coeffs()[0]
    }
}

/// The pen of a symbol with these `bounds`. One that is all fill would seem to be a single wide stroke.
fn pen_of(ink: &Bitmap, bounds: Rect) -> f64 {
    (pen_width(ink).min(bounds.size().max_side() / LEAST_PENS)).max(1.0)
}

/// The middling level along the edges of a picture.
fn paper_of(grey: &GrayImage) -> u8 {
    let (right, bottom) = (grey.width() - 1, grey.height() - 1);
    let border = (0..=right)
        .flat_map(|x| [(x, 0), (x, bottom)])
        .chain((0..=bottom).flat_map(|y| [(0, y), (right, y)]));
    let mut border: Vec<u8> = border.map(|(x, y)| grey.get_pixel(x, y)[0]).collect();
    border.sort_unstable();
    border[border.len() / 2]
}

/// The part `crop` of a picture, `zoom` times as large. Paper lies beyond its edge and over `unwanted`.
fn enlarged(
    grey: &GrayImage,
    level: u8,
    unwanted: &[Component],
    crop: Rect,
    zoom: f64,
) -> GrayImage {
    let paper = |area: Rect| {
        GrayImage::from_pixel(area.width() as u32, area.height() as u32, Luma([level]))
    };
    let mut padded = paper(crop);
    imageops::replace(&mut padded, grey, -crop.x0 as i64, -crop.y0 as i64);
    for area in unwanted
        .iter()
        .map(|component| component.bounds.inflate(1.0, 1.0))
    {
        imageops::replace(
            &mut padded,
            &paper(area),
            (area.x0 - crop.x0) as i64,
            (area.y0 - crop.y0) as i64,
        );
    }
    let size = (crop.size() * zoom).round();
    imageops::resize(
        &padded,
        size.width as u32,
        size.height as u32,
        FilterType::CatmullRom,
    )
}
