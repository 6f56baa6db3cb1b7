//! The copies of a figure on its page, by the search that the learner makes for the repeats of a box.

use kurbo::{Affine, Point, Rect, Vec2};
use rayon::prelude::*;

use super::Figure;
use crate::ink::geometry::{Curve, polygon};
use crate::ink::plot::Plot;
use crate::ink::scene::Mark;
use crate::spot::anchors::{Anchors, Proposal, propose_copies};
use crate::spot::{Claim, Template};

/// The search is for a figure's longest strokes, so many at most, and tries so many poses at a place.
const MOST_STROKES: usize = 48;
const MOST_POSES: usize = 6;
/// A figure is probed about so many times, at these offsets in pixels across its strokes.
const PROBES: f64 = 80.0;
const SLACK: [f64; 5] = [-1.5, -0.75, 0.0, 0.75, 1.5];
/// A copy may lack this share of the ink, and have ink on this share of the paper.
const MOST_MISSED: f64 = 0.04;
const MOST_FILLED: f64 = 0.15;
/// A copy has this share of the figure's darkness at each probe.
const LEAST_DEPTH: f32 = 0.6;

/// For each figure, the boxes where all its ink is, its own among them.
pub fn copies(figures: &[&Figure], plot: &Plot) -> Vec<Vec<Rect>> {
    let anchors =
        |(at, figure): (usize, &&Figure)| Some((at, Anchors::of(&template(figure)?, false, false)));
    let (owners, anchors): (Vec<usize>, Vec<Anchors>) =
        figures.par_iter().enumerate().filter_map(anchors).unzip();
    let mut places = vec![Vec::new(); figures.len()];
    for alike in propose_copies(&Vec::from_iter(&anchors), plot, 1.0) {
        places[owners[alike[0].template]].push(alike);
    }
    let verified = |(figure, places): (&&Figure, Vec<Vec<Proposal>>)| {
        let probes = Probes::of(figure, plot);
        let copy = |alike: &Vec<Proposal>| {
            alike
                .iter()
                .take(MOST_POSES)
                .find(|one| probes.are_met(plot, one.map))
                .map(|one| one.map)
        };
        Vec::from_iter(
            places
                .iter()
                .filter_map(copy)
                .map(|map| map.transform_rect_bbox(figure.places[0])),
        )
    };
    figures.par_iter().zip(places).map(verified).collect()
}

fn template(figure: &Figure) -> Option<Template> {
    let mut curves = figure.curves.clone();
    curves.sort_by(|one, other| other.length().total_cmp(&one.length()));
    let claim = |curve| Claim {
        mark: Mark::Stroke(curve),
        literal: 0,
        is_optional: false,
    };
    Template::new(
        curves.into_iter().take(MOST_STROKES).map(claim).collect(),
        Some(figure.pen.max(1.0)),
        true,
    )
}

/// Where a figure has ink, and where it has paper.
struct Probes {
    /// Places along its strokes, each with the way across and how dark the page is there.
    inked: Vec<(Point, Vec2, f32)>,
    blank: Vec<Point>,
    /// What is darker is ink.
    faintest: f32,
}

impl Probes {
    fn of(figure: &Figure, plot: &Plot) -> Self {
        let (spacing, here) = (figure.length() / PROBES, |point, across| {
            darkest(plot, Affine::IDENTITY, point, across)
        });
        let samples = (figure.curves.iter())
            .flat_map(|curve| curve.samples((curve.length() / spacing).round() as usize));
        let inked: Vec<_> = samples
            .map(|(point, way)| (point, way.turn_90(), here(point, way.turn_90())))
            .collect();
        let faintest = inked.iter().map(|probe| probe.2).sum::<f32>() / (2 * inked.len()) as f32;
        let hull = polygon::hull(figure.curves.iter().flat_map(Curve::outline).collect());
        let is_blank = |&point: &Point| {
            let ways = [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)];
            polygon::contains(&hull, point)
                && ways.into_iter().all(|way| here(point, way) < faintest)
        };
        Self {
            blank: figure.grid().filter(is_blank).collect(),
            inked,
            faintest,
        }
    }

    fn are_met(&self, plot: &Plot, map: Affine) -> bool {
        let mut missed = (self.inked.iter()).filter(|&&(point, across, depth)| {
            darkest(plot, map, point, across) < LEAST_DEPTH * depth
        });
        let mut filled =
            (self.blank.iter()).filter(|&&point| plot.shade.at(map * point) > self.faintest);
        !self.inked.is_empty()
            && missed
                .nth((MOST_MISSED * self.inked.len() as f64) as usize)
                .is_none()
            && filled
                .nth((MOST_FILLED * self.blank.len() as f64) as usize)
                .is_none()
    }
}

fn darkest(plot: &Plot, map: Affine, point: Point, across: Vec2) -> f32 {
    let shades = SLACK.map(|offset| plot.shade.at(map * (point + across * offset)));
    shades.into_iter().fold(0.0, f32::max)
}
