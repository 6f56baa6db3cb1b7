//! Sheets with walls to be aligned by, and what the tests do to them.

use std::fs;

use glyphlog::ink::read::svg_page;
use image::{GrayImage, Luma, imageops};
use kurbo::{Affine, Point};

use crate::drawing::*;
use crate::project::*;

/// Lines of many lengths along the top and the foot of a sheet of 900 by 600, clear of its symbols.
pub fn walls(seed: u64) -> String {
    let mut chance = fastrand::Rng::with_seed(seed);
    let wall = |at: u32| {
        let (x, y) = (
            10 + at % 20 * 40 + chance.u32(0..16),
            if at < 20 { 8 } else { 500 } + chance.u32(0..16),
        );
        path(&format!(
            "M{x} {y}h{}v{}",
            chance.u32(14..34),
            chance.u32(14..34)
        ))
    };
    (0..40).map(wall).collect()
}

/// Some `content` between walls, all moved by `(x, y)`.
pub fn plan((x, y): (i32, i32), content: &[String]) -> Vec<String> {
    vec![format!(
        r#"<g transform="translate({x} {y})">{}{}</g>"#,
        walls(1),
        content.concat()
    )]
}

/// A page as a scanner gives it: moved by a `map` of its pixels, blurred, on grey paper and with noise.
pub fn scanned(svg: &str, map: Affine, seed: u64) -> GrayImage {
    let (page, back, mut chance) = (
        svg_page(svg).unwrap(),
        map.inverse(),
        fastrand::Rng::with_seed(seed),
    );
    let scale = map.determinant().sqrt();
    let [width, height] =
        [page.grey.width(), page.grey.height()].map(|side| (f64::from(side) * scale) as u32);
    let moved = GrayImage::from_fn(width, height, |x, y| {
        let from = back * Point::new(x.into(), y.into());
        imageops::interpolate_bilinear(&*page.grey, from.x as f32, from.y as f32)
            .unwrap_or(Luma([255]))
    });
    let mut scan = imageops::blur(&moved, 0.5);
    (scan.iter_mut())
        .for_each(|level| *level = (f32::from(*level) * 0.85) as u8 + 10 + chance.u8(0..14));
    scan
}

impl Project {
    pub fn rename(&self, old: &str, new: &str) {
        fs::create_dir_all(self.path(new).parent().unwrap()).unwrap();
        fs::rename(self.path(old), self.path(new)).unwrap();
    }

    /// What a command that succeeds says on stderr.
    pub fn said(&self, arguments: &str) -> String {
        self.run(arguments).1
    }
}

/// Diodes at 2,1 and 5,1 and 5,3, a coil at 2,3, and rules for diodes alone.
pub fn circuit() -> Project {
    Project::of(&plan((0, 0), &symbols())).with_legend(&[DIODE])
}

pub fn symbols() -> Vec<String> {
    vec![
        DIODE.at(200, 100),
        DIODE.at(500, 100),
        DIODE.at(500, 300),
        COIL.at(200, 300),
    ]
}
