//! One picture of a symbol, cleaned and enlarged so that its smallest parts can be traced.

use std::path::PathBuf;

use image::imageops::{self, FilterType};
use image::{GrayImage, Luma};
use kurbo::{Affine, Rect};

use super::tags::add_loose_letters;
use super::{LearnError, Problem};
use crate::ink::bitmap::Bitmap;
use crate::ink::read::{Page, threshold};
use crate::ink::scene::Scene;
use crate::ink::trace::{self, Component, components, pen_width};

/// An example is enlarged until its pen is this wide, or it is this long.
const FINE_PEN: f64 = 6.0;
const FINE_LENGTH: f64 = 900.0;
/// A symbol is at least this many pixels long, and this many of its pen.
const LEAST_LENGTH: f64 = 6.0;
const LEAST_PENS: f64 = 10.0;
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
    /// The box round all the ink, in the scene's pixels.
    pub bounds: Rect,
}

impl Example {
    /// An example whose symbol may take any pose.
    pub fn new(class: impl Into<String>, path: impl Into<PathBuf>, page: Page) -> Self {
        Self {
            class: class.into(),
            path: path.into(),
            page,
            poses: Poses::default(),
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
        let mut ink = threshold(&self.page.grey);
        let cut_off = cut_off_neighbours(&ink);
        cut_off
            .iter()
            .for_each(|neighbour| neighbour.paint(&mut ink, false));
        let (ink, bounds) = without_specks(ink).ok_or_else(blank)?;
        let length = bounds.size().max_side();
        if length < LEAST_LENGTH {
            return Err(self.fault(Problem::TooSmall));
        }
        let pen = pen_width(&ink).min(length / LEAST_PENS).max(1.0);
        let zoom = (FINE_PEN / pen).min((FINE_LENGTH / length).max(2.5 / pen));
        let fine = enlarged(
            &self.page.grey,
            &cut_off,
            bounds.inflate(3.0 * pen, 3.0 * pen).expand(),
            zoom,
        );
        let smooth = imageops::fast_blur(&fine, (SMOOTHING * pen * zoom) as f32);

        let mut studies = Vec::new();
        for (ink, bounds) in [fine, smooth]
            .iter()
            .filter_map(|grey| without_specks(threshold(grey)))
        {
            let pen = pen_width(&ink)
                .min(bounds.size().max_side() / LEAST_PENS)
                .max(1.0);
            let (mut lettering, mut words) = trace::lettering(&ink, pen, LETTERS_IN_A_TAG);
            add_loose_letters(&ink, &mut lettering, &mut words);
            if lettering.count() as f64 > MOST_LETTERING * ink.count() as f64 {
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

/// Scraps of other things that were caught when the example was cut out.
///
/// They stand apart from the symbol at the very edge of its ink, and are tiny or cut by the picture's edge.
fn cut_off_neighbours(ink: &Bitmap) -> Vec<Component> {
    let (page, mut components) = (
        Rect::new(0.0, 0.0, ink.width() as f64, ink.height() as f64),
        components(ink),
    );
    let Some(main) = components
        .iter()
        .max_by_key(|component| component.area)
        .cloned()
    else {
        return components;
    };
    let all = components
        .iter()
        .fold(main.bounds, |all, component| all.union(component.bounds));
    let is_clear_of =
        |edge: Rect, component: &Component| edge.contains_rect(component.bounds.inflate(0.5, 0.5));
    let is_whole = 2 * main.area > ink.count();
    let mut body = Bitmap::new(ink.width(), ink.height());
    main.paint(&mut body, true);
    // A piece that all but touches the rest has only broken off.
    let is_apart = |component: &Component| {
        let ends = (component.runs.iter())
            .flat_map(|(y, run)| [run.start, run.end - 1].map(|x| (x as i32, *y as i32)));
        let mut around =
            ends.flat_map(|(x, y)| (0..25).map(move |near| (x + near % 5 - 2, y + near / 5 - 2)));
        around.all(|(x, y)| !body.get(x, y))
    };
    let is_cut_off = |component: &Component| {
        let is_cut = is_clear_of(page, &main)
            && !is_clear_of(page, component)
            && 5 * component.area <= main.area;
        // A transformer's windings end at the edge too, and are light beside its core, but they are long.
        let is_short = 3.0 * component.bounds.size().max_side() <= all.size().max_side();
        let is_scrap = 25 * component.area <= ink.count()
            || (5 * component.area <= ink.count() && is_short && is_sliced(component, all));
        is_cut
            || (is_whole
                && !is_clear_of(all.inset(-1.0), component)
                && is_scrap
                && is_apart(component))
    };
    let scraps: Vec<Rect> = components
        .iter()
        .filter(|component| is_cut_off(component))
        .map(|scrap| scrap.bounds)
        .collect();
    // The rest of a cut line of text goes with them.
    components.retain(|component| {
        let is_beside = |scrap: &Rect| {
            (component.bounds.y0 - scrap.y0)
                .abs()
                .max((component.bounds.y1 - scrap.y1).abs())
                <= 2.0
        };
        scraps.contains(&component.bounds)
            || (10 * component.area <= main.area && scraps.iter().any(is_beside))
    });
    components
}

/// Whether two or more strokes of `component` end on one side of the box round `all` the ink.
fn is_sliced(component: &Component, all: Rect) -> bool {
    let runs = || component.runs.iter();
    let on_row = |y: f64| runs().filter(|(row, _)| *row == y as usize).count();
    let on_column = |x: f64| {
        let rows = runs().filter(|(_, run)| run.contains(&(x as usize)));
        let rows: Vec<usize> = rows.map(|(row, _)| *row).collect();
        rows.chunk_by(|one, next| next - one == 1).count()
    };
    [
        on_row(all.y0),
        on_row(all.y1 - 1.0),
        on_column(all.x0),
        on_column(all.x1 - 1.0),
    ]
    .iter()
    .any(|&ends| ends >= 2)
}

impl Study {
    /// The rule's units to one of the scene's pixels.
    pub fn unit(&self) -> f64 {
        self.to_units.as_coeffs()[0]
    }
}

/// The ink without dust, and the box round it. `None` if there is none.
fn without_specks(mut ink: Bitmap) -> Option<(Bitmap, Rect)> {
    let (components, pen) = (components(&ink), pen_width(&ink));
    let largest = components.iter().map(|component| component.area).max()?;
    let least = (1.5 * pen * pen).min(0.02 * largest as f64);
    let (kept, specks): (Vec<_>, Vec<_>) = components
        .iter()
        .partition(|component| component.area as f64 >= least);
    specks.iter().for_each(|speck| speck.paint(&mut ink, false));
    kept.iter()
        .map(|component| component.bounds)
        .reduce(|all, next| all.union(next))
        .map(|bounds| (ink, bounds))
}

/// The part `crop` of a picture, `zoom` times as large. Paper lies beyond its edge and over `unwanted`.
fn enlarged(grey: &GrayImage, unwanted: &[Component], crop: Rect, zoom: f64) -> GrayImage {
    let (right, bottom) = (grey.width() - 1, grey.height() - 1);
    let border = (0..=right)
        .flat_map(|x| [(x, 0), (x, bottom)])
        .chain((0..=bottom).flat_map(|y| [(0, y), (right, y)]));
    let mut border: Vec<u8> = border.map(|(x, y)| grey.get_pixel(x, y)[0]).collect();
    border.sort_unstable();
    let paper = |area: Rect| {
        GrayImage::from_pixel(
            area.width() as u32,
            area.height() as u32,
            Luma([border[border.len() / 2]]),
        )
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
