//! The rim of a bubble: placing it to a fraction of a pixel, and rubbing it out from under the letters that touch it.

use std::f64::consts::TAU;
use std::ops::Range;

use image::GrayImage;
use kurbo::{Point, Rect, Vec2};

use super::strip::interpolated;
use crate::bitmap::{Bitmap, middle};
use crate::geometry::{Arc, Moments, distance, quantile};
use crate::trace::pixel;

/// In pixels: blur reaches so far beyond a stroke, and the rim's section is measured in such steps.
const BLUR: f64 = 1.5;
const STEP: f64 = 0.25;
/// Each fit keeps the rays whose ink is within so many widths of the one before.
const TOLERANCES: [f64; 3] = [1.0, 0.4, 0.25];
/// At least this share of a rim is drawn. The rest may be left out for a long number.
const LEAST_DRAWN: f64 = 0.55;
/// In pixels. A rim that is broken for a row stops within this of it.
const CLEARANCE: f64 = 3.0;
/// Less than this share of the rim's depth is no ink.
const FAINTEST: f64 = 0.55;

pub struct Rim {
    pub centre: Point,
    pub radius: f64,
    /// How far its ink and its blur reach to each side.
    pub reach: f64,
    paper: f64,
    /// For each pixel's length of it, whether it is drawn there.
    drawn: Vec<bool>,
    /// How far it differs from the paper, from its inner edge to its outer one.
    section: Vec<f64>,
}

impl Rim {
    /// The circle that a traced `arc` of this `width` is a part of, if most of it is drawn.
    pub fn fit(arc: Arc, width: f64, grey: &GrayImage) -> Option<Self> {
        let mut rim = Self {
            centre: arc.centre,
            radius: arc.radius,
            reach: width / 2.0 + BLUR,
            paper: 0.0,
            drawn: vec![false; (TAU * arc.radius) as usize],
            section: Vec::new(),
        };
        let levels = rim.pixels(grey).map(|(x, y)| f64::from(grey[(x, y)][0]));
        rim.paper = quantile(&mut levels.collect::<Vec<_>>(), 0.5)?;
        for tolerance in TOLERANCES {
            let rays = (0..rim.drawn.len()).filter_map(|ray| {
                let depths = rim
                    .offsets()
                    .map(|offset| (offset, rim.depth(grey, rim.at(ray, offset)).powi(2)));
                let (moment, mass) = depths.fold((0.0, 0.0), |sums, (offset, depth)| {
                    (sums.0 + offset * depth, sums.1 + depth)
                });
                ((moment / mass).abs() < tolerance * width).then(|| rim.at(ray, moment / mass))
            });
            let circle = rays.collect::<Moments>().circle()?;
            (rim.centre, rim.radius) = (circle.centre, circle.radius);
        }
        let rays = 0..rim.drawn.len();
        let depths = |offset: f64| {
            Vec::from_iter(rays.clone().map(|ray| rim.depth(grey, rim.at(ray, offset))))
        };
        let section = rim
            .offsets()
            .map(|offset| quantile(&mut depths(offset), 0.5));
        let (section, along) = (section.collect::<Option<Vec<f64>>>()?, depths(0.0));
        let is_inked = |ray: usize| along[ray] > FAINTEST * section[section.len() / 2];
        rim.drawn = rays.map(is_inked).collect();
        rim.section = section;
        let drawn = rim.drawn.iter().filter(|&&drawn| drawn).count();
        (drawn as f64 > LEAST_DRAWN * along.len() as f64).then_some(rim)
    }

    pub fn bounds(&self) -> Rect {
        let radius = self.radius + self.reach;
        Rect::from_points(self.centre, self.centre)
            .inflate(radius, radius)
            .expand()
    }

    fn pixels(&self, grey: &GrayImage) -> impl Iterator<Item = (u32, u32)> + use<> {
        let page = Rect::new(0.0, 0.0, grey.width().into(), grey.height().into());
        let Rect { x0, y0, x1, y1 } = self.bounds().intersect(page);
        (y0 as u32..y1 as u32).flat_map(move |y| (x0 as u32..x1 as u32).map(move |x| (x, y)))
    }

    fn offsets(&self) -> impl Iterator<Item = f64> + use<> {
        let steps = (self.reach / STEP) as i32;
        (-steps..=steps).map(|step| f64::from(step) * STEP)
    }

    fn at(&self, ray: usize, offset: f64) -> Point {
        self.centre
            + Vec2::from_angle(TAU * ray as f64 / self.drawn.len() as f64) * (self.radius + offset)
    }

    fn depth(&self, grey: &GrayImage, point: Point) -> f64 {
        interpolated(point, |(x, y)| {
            let level = grey.get_pixel_checked(x as u32, y as u32);
            level.map_or(0.0, |level| (f64::from(level[0]) - self.paper).abs())
        })
    }

    /// Whether it is left out beside the row that fills a `band` of the page.
    fn is_broken_for(&self, band: &Range<f64>) -> bool {
        let is_beside = |ray: usize| {
            (band.start - CLEARANCE..band.end + CLEARANCE).contains(&self.at(ray, 0.0).y)
        };
        (0..self.drawn.len()).any(|ray| !self.drawn[ray] && is_beside(ray))
    }

    /// Takes the rim's own section from each pixel, which leaves what the rows in these `bands` add to it.
    pub fn rub_out(&self, bands: &[Range<f64>], grey: &mut GrayImage, ink: &mut Bitmap) {
        let gaps = Vec::from_iter(bands.iter().filter(|band| self.is_broken_for(band)));
        let half = self.section.len() / 2;
        for (x, y) in self.pixels(grey) {
            let point = middle((x as i32, y as i32));
            let step =
                pixel((distance(point, self.centre) - self.radius) / STEP + half as f64 + 0.5);
            if let Some(own) = self.section.get(step as usize)
                && !gaps.iter().any(|gap| gap.contains(&point.y))
            {
                let depth = f64::from(grey[(x, y)][0]) - self.paper;
                let left = (depth.abs() - own).max(0.0);
                grey[(x, y)][0] = (self.paper + left.copysign(depth)) as u8;
                if left < FAINTEST * self.section[half] {
                    ink.set(x as usize, y as usize, false);
                }
            }
        }
    }
}
