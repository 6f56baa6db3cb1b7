//! Gives figures what a DXF file lacks: a page, a scale and pens.

use std::rc::Rc;

use kurbo::{Affine, Point, Rect};
use tiny_skia::{FillRule, LineCap, LineJoin, Stroke, StrokeDash};

use super::WEIGHT_A_PIXEL;
use super::figure::{Clip, Figure, Figures, Ink};
use super::palette::{as_ink, is_white};
use super::scale::Scale;
use crate::geometry::{Text, TextBox};
use crate::read::vector::{Artwork, Item, Shape, Stencil, Style, font};
use crate::read::{Fault, Filter, Page};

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
    let choice = Scale::of(&list, extents, inches_per_unit);
    let scale = choice.pixels(filter.region);
    let with_margin = |scale: f64| extents.inflate(MARGIN / scale, MARGIN / scale);
    let mut area = with_margin(scale);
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
    let masks_are_white = !is_drawn_in_white(&list);
    let mut texts = Vec::new();
    for run in list.chunk_by(|one, next| {
        one.clip.as_ref().map(Rc::as_ptr) == next.clip.as_ref().map(Rc::as_ptr)
    }) {
        let stencils = stencils(run[0].clip.as_deref(), to_pixels);
        let shows = |text: &Text| stencils.iter().all(|clip| clip.admits(text.place.centre()));
        texts.extend(
            run.iter()
                .filter_map(|figure| text(figure, to_pixels, filter))
                .filter(shows),
        );
        let items = run
            .iter()
            .filter_map(|figure| plot(figure, to_pixels, masks_are_white));
        if stencils.is_empty() {
            artwork.items.extend(items);
        } else {
            artwork.items.extend(
                stencils
                    .into_iter()
                    .fold(items.collect(), |items, clip| clip.over(items)),
            );
        }
    }
    artwork.texts = texts.into();
    artwork.warnings.extend(
        left_out
            .iter()
            .map(|(what, count)| format!("{what} were left out ({count})")),
    );
    if !choice.is_legible(scale) {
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
        whole: with_margin(choice.pixels(None)),
        fills_known: list.iter().any(|figure| {
            let is_mask = masks_are_white && is_white(figure.look.colour);
            figure.look.weight.is_some()
                || (matches!(figure.ink, Ink::Solid | Ink::Area) && !is_mask)
        }),
        ..page
    })
}

fn extents(list: &[Figure]) -> Result<Rect, Fault> {
    let boxes = list.iter().filter_map(Figure::bounds);
    let extents = boxes.reduce(|all, one| all.union(one)).unwrap_or_default();
    if !extents.area().is_finite() {
        return Err(Fault::Damaged("its coordinates overflow".to_owned()));
    }
    Ok(extents)
}

/// Whether most lines are white, as for a dark screen. Then a white fill is ink too.
fn is_drawn_in_white(list: &[Figure]) -> bool {
    let lines = list.iter().filter(|figure| figure.ink == Ink::Line);
    2 * lines
        .clone()
        .filter(|line| is_white(line.look.colour))
        .count()
        > lines.count()
}

fn stencils(clip: Option<&Clip>, to_pixels: Affine) -> Vec<Stencil> {
    let clips = std::iter::successors(clip, |clip| clip.outer.as_deref());
    clips
        .map(|clip| Stencil::clip(&(to_pixels * &clip.path), FillRule::EvenOdd))
        .collect()
}

fn text(figure: &Figure, to_pixels: Affine, filter: &Filter) -> Option<Text> {
    let Ink::Letters(text, place) = &figure.ink else {
        return None;
    };
    let is_kept =
        filter.keeps_layers(&figure.look.layers) && filter.keeps_colour(as_ink(figure.look.colour));
    (is_kept && !text.trim().is_empty()).then(|| Text {
        text: text.trim().to_owned(),
        place: TextBox::placed(to_pixels * *place, font::width(text)),
    })
}

fn plot(figure: &Figure, to_pixels: Affine, masks_are_white: bool) -> Option<Item> {
    let Figure {
        path,
        ink,
        look,
        dashes,
        ..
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
        Ink::Solid | Ink::Area | Ink::Band(_) if masks_are_white && is_white(look.colour) => {
            [u8::MAX; 3]
        }
        Ink::Area if !is_white(look.colour) => look.colour,
        _ => as_ink(look.colour),
    };
    let shape = Shape {
        opacity: look.opacity,
        ..Shape::plain(&(to_pixels * path), style, colour)?
    };
    Some(shape.on(look.layers.clone()))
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
