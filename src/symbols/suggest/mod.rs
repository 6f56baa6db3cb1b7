//! The shapes that a sheet repeats, found with no legend, and how likely each is to be a symbol.
//!
//! A vector file gives its repeats away by their paint order. In a picture, also one within such a file, each likely region is sought as the learner seeks a box.

mod copies;
mod figure;
mod group;
mod plotted;
mod runs;
mod strokes;
mod traced;

pub use group::Group;

use std::ops::Range;

use kurbo::Rect;
use rayon::prelude::*;

use super::Sheet;
use crate::ink::geometry::{BoxIndex, polygon};
use crate::ink::plot::Plot;
use crate::ink::read::{Page, Paths};
use crate::ink::shape::regions::{apart, collide};
use figure::Figure;
use group::{Shape, joined, merit};

/// The sizes of symbols, in pixels at 300 dpi: from about one to fifty millimetres.
const SIZES: Range<f64> = 14.0..600.0;
/// A picture may hold a drawing if it covers this share of its page. A logo or a stamp is smaller.
const LARGE_PICTURE: f64 = 0.05;
/// So many of a page's likeliest figures are described, and of a picture's so many are sought.
const MOST_FIGURES: usize = 3000;
const MOST_SOUGHT: usize = 80;
/// Figures whose descriptors are this near are one shape, as they are plotted and as they are traced.
const SAME_PLOTTED: f32 = 0.1;
const SAME_TRACED: f32 = 0.25;
/// A figure's claim to a place grows with its copies only to this power, so that a whole symbol beats its commoner part.
const COPIES_POWER: f64 = 0.15;
/// A figure is no part of one whose box has this many times its area.
const LARGEST_WHOLE: f64 = 9.0;
/// Boxes that overlap by more than this are one place.
const SAME_PLACE: f64 = 0.4;

/// The shapes that a page repeats, the likeliest symbol first. Boxes are in the file's units, and none has its middle in one that is `taken`.
pub fn suggest(page: &Page, sheet: &Sheet, taken: &[Rect]) -> Vec<Group<Rect>> {
    let (plot, to_units) = (&*sheet.plot, sheet.to_units());
    let taken =
        BoxIndex::new((taken.iter()).map(|&bounds| to_units.inverse().transform_rect_bbox(bounds)));
    let is_taken = |place: Rect| {
        (taken
            .touching(Rect::from_center_size(place.center(), (0.0, 0.0)))
            .next())
        .is_some()
    };
    let (mut groups, pictures) = match page.paths.as_deref() {
        Some(paths) => {
            let figures = plotted::figures(paths, &page.texts, page.zoom, is_taken);
            let groups = described(figures, plot, page.zoom, SAME_PLOTTED);
            (without_overlaps(groups), large_pictures(paths))
        }
        None => (
            Vec::new(),
            vec![(page.size * page.pixels_per_unit).to_rect()],
        ),
    };
    if !pictures.is_empty() {
        let plotted = Vec::from_iter(groups.iter().flat_map(|group| &group.places).copied());
        let index = BoxIndex::new(plotted.iter().copied());
        let is_closed = |place: Rect| {
            is_taken(place)
                || !pictures.iter().any(|area| area.contains(place.center()))
                || (index.touching(place)).any(|at| is_same_place(place, plotted[at]))
        };
        let figures = traced::figures(sheet.scene.drawing(), is_closed);
        let traced = described(figures, plot, page.zoom, SAME_TRACED);
        groups.extend(by_copies(traced, plot, is_closed));
    }
    groups.retain(|group| group.places.len() > 1);
    groups.sort_by(|one, other| other.merit().total_cmp(&one.merit()));
    for group in &mut groups {
        (group.places).sort_by(|one, other| {
            one.y0
                .total_cmp(&other.y0)
                .then(one.x0.total_cmp(&other.x0))
        });
    }
    (groups.into_iter())
        .map(|group| group.map(|place| to_units.transform_rect_bbox(place)))
        .collect()
}

/// Makes one list of the `groups` of several pages, the likeliest symbol first.
pub fn gathered<P: Sync>(groups: Vec<Group<P>>) -> Vec<Group<P>> {
    let groups = joined(
        groups.into_iter().map(|group| (group, ())).collect(),
        SAME_PLOTTED,
    );
    groups.into_iter().map(|(group, ())| group).collect()
}

fn large_pictures(paths: &Paths) -> Vec<Rect> {
    let mut areas = paths.pictures().areas();
    areas.retain(|area| area.area() > LARGE_PICTURE * paths.size.area());
    areas
}

fn is_same_place(one: Rect, other: Rect) -> bool {
    polygon::overlap(one, other) > SAME_PLACE
}

/// A group for each of the likeliest `figures`, with those that look the same to within a `distance` joined.
fn described(
    figures: Vec<Figure>,
    plot: &Plot,
    zoom: f64,
    distance: f32,
) -> Vec<(Group<Rect>, Figure)> {
    let mut figures: Vec<_> = (figures.into_par_iter())
        .map(|figure| (figure.promise(plot, zoom), figure))
        .collect();
    figures.retain(|(promise, _)| *promise > 0.0);
    let merit = |(promise, figure): &(f64, Figure)| merit(*promise, figure.places.len());
    figures.sort_by(|one, other| merit(other).total_cmp(&merit(one)));
    figures.truncate(MOST_FIGURES);
    let group = |(promise, figure): (f64, Figure)| {
        let shape = Shape {
            size: figure.size() / zoom,
            richness: figure.length() / figure.size(),
            cover: figure.cover(plot),
            looks: figure.looks()?,
            promise,
        };
        Some((
            Group {
                places: figure.places.clone(),
                shape,
            },
            figure,
        ))
    };
    joined(
        figures.into_par_iter().filter_map(group).collect(),
        distance,
    )
}

/// Where two figures lie on one place, as a symbol's fill and its outline may, that with more ink keeps it.
fn without_overlaps(groups: Vec<(Group<Rect>, Figure)>) -> Vec<Group<Rect>> {
    let weighed = groups
        .into_iter()
        .map(|(group, figure)| (figure.length(), group));
    shared_out(weighed.collect(), is_same_place)
}

/// Gives the likeliest groups the places where the learner's search finds their figures.
fn by_copies(
    mut groups: Vec<(Group<Rect>, Figure)>,
    plot: &Plot,
    is_taken: impl Fn(Rect) -> bool,
) -> Vec<Group<Rect>> {
    groups.truncate(MOST_SOUGHT);
    let copies = copies::copies(
        &Vec::from_iter(groups.iter().map(|(_, figure)| figure)),
        plot,
    );
    let weighed = |((group, figure), mut places): ((Group<Rect>, Figure), Vec<Rect>)| {
        places.retain(|&place| !is_taken(place));
        let places: Vec<Rect> = apart(&places, collide)
            .into_iter()
            .map(|at| places[at])
            .collect();
        let others = places.len().saturating_sub(1) as f64;
        (
            figure.length() * others.powf(COPIES_POWER),
            Group { places, ..group },
        )
    };
    let is_rival = |place: Rect, rival: Rect| {
        collide(place, rival) && rival.area() < LARGEST_WHOLE * place.area()
    };
    shared_out(
        groups.into_iter().zip(copies).map(weighed).collect(),
        is_rival,
    )
}

/// Leaves each place to the weightiest of the groups that claim it.
fn shared_out(
    mut groups: Vec<(f64, Group<Rect>)>,
    is_rival: impl Fn(Rect, Rect) -> bool,
) -> Vec<Group<Rect>> {
    groups.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut groups: Vec<_> = groups.into_iter().map(|(_, group)| group).collect();
    let (mut owners, mut places) = (Vec::new(), Vec::new());
    for (at, group) in groups.iter_mut().enumerate() {
        places.append(&mut group.places);
        owners.resize(places.len(), at);
    }
    for at in apart(&places, is_rival) {
        groups[owners[at]].places.push(places[at]);
    }
    groups
}
