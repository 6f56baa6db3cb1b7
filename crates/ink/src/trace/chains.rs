//! Chains of points: along a skeleton, and round a region.

use kurbo::Point;

use super::morphology::bits;
use crate::bitmap::{Bitmap, Pixel, middle};

/// Sideways steps come first, so that a tie leaves no pixel behind.
const STEPS: [Pixel; 8] = [
    (1, 0),
    (0, 1),
    (-1, 0),
    (0, -1),
    (1, 1),
    (-1, 1),
    (-1, -1),
    (1, -1),
];
/// How many pixels back a walk looks to know its heading.
const MEMORY: usize = 6;

/// Splits a skeleton into chains that run as straight as they can through junctions.
pub fn skeleton_chains(mut skeleton: Bitmap) -> Vec<Vec<Point>> {
    let mut chains = Vec::new();
    for index in 0..skeleton.words().len() {
        while let Some(bit) = bits(skeleton.words()[index]).next() {
            let (x, y) = (
                index % skeleton.stride() * 64 + bit,
                index / skeleton.stride(),
            );
            skeleton.set(x, y, false);
            let mut chain = vec![(x as i32, y as i32)];
            walk_on(&mut skeleton, &mut chain);
            chain.reverse();
            walk_on(&mut skeleton, &mut chain);
            chains.push(chain.into_iter().map(middle).collect());
        }
    }
    chains
}

/// Lengthens `chain` at its end for as long as there is skeleton, and rubs that out.
fn walk_on(skeleton: &mut Bitmap, chain: &mut Vec<Pixel>) {
    loop {
        let (x, y) = chain[chain.len() - 1];
        let behind = chain[chain.len().saturating_sub(MEMORY)];
        // A diagonal step is longer, by about ten to seven.
        let straightness = |(dx, dy): Pixel| {
            (dx * (x - behind.0) + dy * (y - behind.1)) * if dx * dy == 0 { 10 } else { 7 }
        };
        let open = STEPS
            .into_iter()
            .filter(|(dx, dy)| skeleton.get(x + dx, y + dy));
        let Some((dx, dy)) = open.min_by_key(|&step| -straightness(step)) else {
            return;
        };
        skeleton.set((x + dx) as usize, (y + dy) as usize, false);
        chain.push((x + dx, y + dy));
    }
}

/// The closed outlines of a region and of its holes, each with the ink on its right.
pub fn outlines(region: &Bitmap) -> Vec<Vec<Point>> {
    let mut seen = Bitmap::new(region.width(), region.height());
    let mut outlines = Vec::new();
    for y in 0..region.height() {
        for run in region.runs(y) {
            if !seen.get(run.start as i32, y as i32) {
                outlines.push(outline(region, (run.start as i32, y as i32), &mut seen));
            }
        }
    }
    outlines
}

/// Follows the cracks between ink and paper from the left side of `start`, marking left sides.
fn outline(region: &Bitmap, start: Pixel, seen: &mut Bitmap) -> Vec<Point> {
    const UP: Pixel = (0, -1);
    let ((mut x, mut y), (mut dx, mut dy)) = (start, UP);
    let mut points = Vec::new();
    loop {
        let (left_x, left_y) = (dy, -dx);
        points.push(Point::new(
            f64::from(2 * x + 1 + left_x) / 2.0,
            f64::from(2 * y + 1 + left_y) / 2.0,
        ));
        if (dx, dy) == UP {
            seen.set(x as usize, y as usize, true);
        }
        if region.get(x + dx + left_x, y + dy + left_y) {
            (x, y, dx, dy) = (x + dx + left_x, y + dy + left_y, left_x, left_y);
        } else if region.get(x + dx, y + dy) {
            (x, y) = (x + dx, y + dy);
        } else {
            (dx, dy) = (-left_x, -left_y);
        }
        if ((x, y), (dx, dy)) == (start, UP) {
            return points;
        }
    }
}
