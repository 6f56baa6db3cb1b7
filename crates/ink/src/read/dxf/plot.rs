//! Gives figures what a DXF file lacks: a page, a scale and pens.

use kurbo::{Affine, Point, Rect, Shape as _};
use tiny_skia::{FillRule, LineCap, LineJoin, Stroke, StrokeDash};

use super::WEIGHT_A_PIXEL;
use super::entities::{Figure, Figures, Ink};
use super::palette::as_ink;
use crate::geometry::{Text, TextBox, quantile};
use crate::read::vector::{Artwork, Group, Item, Shape, Style, USUAL_DPI, font};
use crate::read::{Fault, Filter, Page};

/// A drawing whose longer side has this many inches is taken to be drawn at its size on paper.
const PAPER_INCHES: std::ops::RangeInclusive<f64> = 0.1..=50.0;

/// Any other is scaled so that its middling figure is this many pixels across.
const FIGURE_PIXELS: f64 = 40.0;

/// That scale gives the longer side no fewer pixels than this.
const LEAST_SIDE: f64 = 200.0;

/// Nor does it give the page more pixels than this.
const MOST_PIXELS: f64 = 70e6;

/// If the middling figure is still smaller than this many pixels, the user is told.
const LEGIBLE_PIXELS: f64 = 4.0;

/// The widths of pens in pixels. A line with no weight takes the thinnest.
const PEN_PIXELS: (f64, f64) = (2.0, 8.0);

/// A line type that repeats in fewer pixels than this is drawn solid.
const SHORTEST_PERIOD: f64 = 8.0;

/// Pixels of paper around the figures.
const MARGIN: f64 = 24.0;

pub fn page(
    figures: Figures,
    inches_per_unit: Option<f64>,
    filter: &Filter,
) -> Result<Page, Fault> {
    let Figures { list, left_out } = figures;
    let extents = extents(&list)?;
    let middling = middling(&list);
    let on_paper = inches_per_unit
        .filter(|inches| PAPER_INCHES.contains(&(inches * extents.size().max_side())));
    let scale = match on_paper {
        Some(inches) => inches * USUAL_DPI,
        None => fitting_scale(extents, filter.region, middling),
    };
    let mut area = extents.inflate(MARGIN / scale, MARGIN / scale);
    if let Some(region) = filter.region {
        area = Fault::unless_apart(region, area)?;
    }

    // The artwork is in pixels, for single precision cannot hold a surveyor's coordinates.
    let to_pixels =
        Affine::scale_non_uniform(scale, -scale) * Affine::translate((-area.x0, -area.y1));
    let mut artwork = Artwork {
        size: area.size() * scale,
        usual_scale: 1.0,
        ..Artwork::default()
    };
    artwork.texts = list
        .iter()
        .filter_map(|figure| text(figure, to_pixels, filter))
        .collect::<Vec<_>>()
        .into();
    for figure in &list {
        plot(figure, to_pixels, &mut artwork.items);
    }
    artwork.warnings.extend(
        left_out
            .iter()
            .map(|(what, count)| format!("{what} were left out ({count})")),
    );
    if on_paper.is_none() && middling.is_some_and(|size| size * scale < LEGIBLE_PIXELS) {
        artwork.warnings.insert(
            "the drawing is too wide for its detail to show; read a part with --region".to_owned(),
        );
    }
    let page = artwork.draw(&Filter {
        region: None,
        ..filter.clone()
    })?;
    Ok(Page {
        pixels_per_unit: page.pixels_per_unit * scale,
        size: area.size(),
        corner: Point::new(area.x0, area.y1),
        page_size: None,
        fills_known: list.iter().any(|figure| {
            figure.look.weight.is_some() || matches!(figure.ink, Ink::Solid | Ink::Area)
        }),
        ..page
    })
}

fn extents(list: &[Figure]) -> Result<Rect, Fault> {
    let boxes = list.iter().filter_map(bounds);
    let extents = boxes.reduce(|all, one| all.union(one)).unwrap_or_default();
    if !extents.area().is_finite() {
        return Err(Fault::Damaged("its coordinates overflow".to_owned()));
    }
    Ok(extents)
}

/// The median size of the figures, but for hatching and text.
fn middling(list: &[Figure]) -> Option<f64> {
    let mut sizes: Vec<f64> = list
        .iter()
        .filter(|figure| !matches!(figure.ink, Ink::Hatching | Ink::Letters(..)))
        .filter_map(bounds)
        .map(|bounds| bounds.size().max_side())
        .filter(|&size| size > 0.0)
        .collect();
    quantile(&mut sizes, 0.5)
}

fn text(figure: &Figure, to_pixels: Affine, filter: &Filter) -> Option<Text> {
    let Ink::Letters(text, place) = &figure.ink else {
        return None;
    };
    let is_kept = filter.keeps_layer(Some(&figure.look.layer))
        && filter.keeps_colour(as_ink(figure.look.colour));
    (is_kept && !text.trim().is_empty()).then(|| Text {
        text: text.trim().to_owned(),
        place: TextBox::placed(to_pixels * *place, font::width(text)),
    })
}

fn bounds(figure: &Figure) -> Option<Rect> {
    let reach = if let Ink::Band(width) = figure.ink {
        width / 2.0
    } else {
        0.0
    };
    (!figure.path.is_empty()).then(|| figure.path.bounding_box().inflate(reach, reach))
}

/// A drawing that is one straight line has no area, so none counts as more than this many times as long as it is wide.
const SLENDEREST: f64 = 40.0;

/// Pixels in one unit, for a drawing of something larger than paper, or in unknown units.
fn fitting_scale(extents: Rect, region: Option<Rect>, middling: Option<f64>) -> f64 {
    let side = extents.size().max_side();
    if side == 0.0 {
        return 1.0;
    }
    let shown = region.map_or(extents, |region| region.intersect(extents));
    let room = shown
        .area()
        .max(shown.size().max_side().powi(2) / SLENDEREST);
    (FIGURE_PIXELS / middling.unwrap_or(side))
        .max(LEAST_SIDE / side)
        .min((MOST_PIXELS / room).sqrt())
}

fn plot(figure: &Figure, to_pixels: Affine, items: &mut Vec<Item>) {
    let Figure {
        path,
        ink,
        look,
        dashes,
    } = figure;
    let scale = to_pixels.as_coeffs()[0];
    let (thinnest, widest) = PEN_PIXELS;
    let pen = (look.weight.unwrap_or(0.0) / WEIGHT_A_PIXEL).clamp(thinnest, widest);
    let stroke = |width: f64, line_cap, line_join| {
        Style::Stroke(Stroke {
            width: width as f32,
            line_cap,
            line_join,
            dash: dash(dashes, scale),
            ..Stroke::default()
        })
    };
    let style = match *ink {
        Ink::Band(width) if width * scale > pen => {
            stroke(width * scale, LineCap::Butt, LineJoin::Miter)
        }
        Ink::Line | Ink::Band(_) | Ink::Hatching => stroke(pen, LineCap::Round, LineJoin::Round),
        Ink::Letters(..) => Style::Fill(FillRule::Winding),
        Ink::Solid | Ink::Area | Ink::Wipeout => Style::Fill(FillRule::EvenOdd),
    };
    let colour = match ink {
        Ink::Wipeout => [u8::MAX; 3],
        Ink::Area => look.colour,
        _ => as_ink(look.colour),
    };
    let shape = Shape::plain(&(to_pixels * path), style, colour);
    Group {
        items: Vec::from_iter(shape.map(|shape| shape.on(Some(look.layer.clone())))),
        // A tint is sent to the back by a table that is not read, so it must not hide lines.
        darkens: *ink == Ink::Area,
        ..Group::default()
    }
    .add_to(items);
}

/// A line type as dashes and gaps by turns.
fn dash(lengths: &[f64], scale: f64) -> Option<StrokeDash> {
    let period: f64 = lengths.iter().map(|length| length.abs() * scale).sum();
    if period < SHORTEST_PERIOD || lengths.iter().all(|&length| length >= 0.0) {
        return None;
    }
    let mut turns = vec![0.0];
    for &length in lengths {
        if (length < 0.0) != turns.len().is_multiple_of(2) {
            turns.push(0.0);
        }
        *turns.last_mut()? += (length.abs() * scale) as f32;
    }
    turns.resize(turns.len().next_multiple_of(2), 0.0);
    StrokeDash::new(turns, 0.0)
}
