//! Cutting across a stroke: the one measurement that tracing and probing rest on.

use kurbo::{Point, Vec2};

use crate::bitmap::Bitmap;

/// The ink met on a cut, as offsets from the cut's point along its normal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    pub low: f64,
    pub high: f64,
}

impl Section {
    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    pub fn middle(&self) -> f64 {
        (self.low + self.high) / 2.0
    }
}

/// Whether the pixel under `point` is ink.
#[inline]
pub fn is_inked(ink: &Bitmap, point: Point) -> bool {
    ink.get(pixel(point.x), pixel(point.y))
}

/// `floor` without the library call that older processors need.
#[inline]
pub fn pixel(coordinate: f64) -> i32 {
    (coordinate + 65_536.0) as i32 - 65_536
}

/// The ink nearest to `point` along `normal` and within `slack`, followed at most `reach` each way.
///
/// The cut runs along the row or column that is closest to `normal`, so its edges are exact.
#[inline]
pub fn section(
    ink: &Bitmap,
    point: Point,
    normal: Vec2,
    slack: f64,
    reach: f64,
) -> Option<Section> {
    if normal.x.abs() > normal.y.abs() {
        cut(|x, y| ink.get(x, y), point, normal, slack, reach)
    } else {
        let (point, normal) = (Point::new(point.y, point.x), Vec2::new(normal.y, normal.x));
        cut(|y, x| ink.get(x, y), point, normal, slack, reach)
    }
}

/// Whether `section` would find any ink. Most probes ask only this, so it skips the measuring.
#[inline]
pub fn touches(ink: &Bitmap, point: Point, normal: Vec2, slack: f64) -> bool {
    if is_inked(ink, point) {
        return true;
    }
    if normal.x.abs() > normal.y.abs() {
        let (reach, row) = (slack / normal.x.abs(), pixel(point.y));
        ink.any_in_row(row, pixel(point.x - reach), pixel(point.x + reach))
    } else {
        let (reach, column) = (slack / normal.y.abs(), pixel(point.x));
        ink.any_in_column(column, pixel(point.y - reach), pixel(point.y + reach))
    }
}

/// `section` for a normal that is closest to the x axis.
#[inline]
fn cut(
    get: impl Fn(i32, i32) -> bool,
    point: Point,
    normal: Vec2,
    slack: f64,
    reach: f64,
) -> Option<Section> {
    let row = pixel(point.y);
    let per_offset = 1.0 / normal.x;
    // Where the stroke's own line crosses the middle of the row.
    let x = point.x - (f64::from(row) + 0.5 - point.y) * normal.y * per_offset;
    let column = pixel(x);
    let (slack, reach) = (
        slack * per_offset.abs(),
        (reach * per_offset.abs()) as i32 + 1,
    );
    let hit = if get(column, row) {
        column
    } else {
        let (first, last) = (pixel(x - slack), pixel(x + slack));
        let nearer = if x - f64::from(column) < 0.5 { -1 } else { 1 };
        (1..=(column - first).max(last - column))
            .flat_map(|step| [column + nearer * step, column - nearer * step])
            .find(|&at| (first..=last).contains(&at) && get(at, row))?
    };
    let (mut left, mut right) = (hit, hit + 1);
    while left > hit - reach && get(left - 1, row) {
        left -= 1;
    }
    while right <= hit + reach && get(right, row) {
        right += 1;
    }
    let (left, right) = (
        (f64::from(left) - x) * normal.x,
        (f64::from(right) - x) * normal.x,
    );
    Some(Section {
        low: left.min(right),
        high: left.max(right),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_finds_a_stroke_within_its_slack_and_measures_it() {
        let mut ink = Bitmap::new(20, 20);
        (5..8).for_each(|y| ink.set_run(y, 0..20, true));
        let (point, up) = (Point::new(9.0, 10.0), Vec2::new(0.0, -1.0));

        assert_eq!(
            section(&ink, point, up, 2.5, 9.0),
            Some(Section {
                low: 2.0,
                high: 5.0
            })
        );
        assert_eq!(section(&ink, point, up, 1.5, 9.0), None);
    }
}
