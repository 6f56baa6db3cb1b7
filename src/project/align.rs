//! Finding where the ink of one revision of a sheet lies on another, which may be shifted, turned a little, or scanned.
//!
//! Some lines of the old sheet are its landmarks. Each votes for the shifts that lay it on a like line of the new one.
//! The likeliest shifts are refined by least squares, and judged by the ink under the landmarks.

use std::f64::consts::FRAC_PI_2;

use kurbo::{Affine, Line, ParamCurve, Point, Vec2};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::ink::geometry::{distance, greatest, least, norm, polygon, product, quantile};
use crate::ink::read::Page;
use crate::symbols::Sheet;

/// The page is cut into so many cells each way, and each gives so many landmarks, of at least this many pixels.
const GRID: f64 = 14.0;
const PER_CELL: usize = 4;
const SHORTEST: f64 = 12.0;
/// Like lines differ in length by less than this many pixels and this share.
const LENGTH_TOLERANCE: (f64, f64) = (3.0, 0.015);
/// A scan is crooked by up to so many steps of this many radians, which make three degrees.
const SKEW_STEPS: i32 = 10;
const SKEW_STEP: f64 = 0.005_236;
/// Votes are gathered in cells of this share of the page's diagonal.
const VOTE_CELL: f64 = 0.004;
/// A landmark votes only if it has no more like lines than this.
const MOST_LIKES: usize = 200;
/// So many of the shifts with most votes are refined, until lines are paired within this many pixels.
const REFINED: usize = 8;
const FINEST: f64 = 1.5;
/// Ink under a landmark is darker than the paper by this many levels, and lies within a pixel and this share of the diagonal from it.
const FAINTEST: f32 = 25.0;
const SLACK: f64 = 0.0004;
/// With this share of its landmarks in place, no other size or turn of the page is tried.
const CONVINCING: f64 = 0.6;
/// A part that moved by itself has this share of the landmarks, and this many. Less may be one symbol and its twin.
const LEAST_PART: (f64, usize) = (0.15, 16);
/// So many of the landmarks nearest to a place say which part it is in.
const NEIGHBOURS: usize = 12;

/// What is kept of a page to know it by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landmarks {
    to_units: [f64; 6],
    /// That of the whole page, in pixels.
    diagonal: f64,
    /// Their ends, in pixels.
    lines: Vec<[f32; 4]>,
}

fn diagonal(page: &Page) -> f64 {
    norm(page.page_size.unwrap_or(page.size).to_vec2()) * page.pixels_per_unit
}

/// The straight lines of a sheet, from the shortest.
fn lines(sheet: &Sheet) -> Vec<Line> {
    let straight = sheet.plot.spans.iter().filter(|span| span.bulge == 0.0);
    let mut lines: Vec<Line> = straight
        .map(|span| Line::new(span.ends[0], span.ends[1]))
        .collect();
    lines.retain(|line| {
        line.length() >= SHORTEST && sheet.plot.size.to_rect().contains(line.midpoint())
    });
    lines.sort_by(|one, other| one.length().total_cmp(&other.length()));
    lines
}

impl Landmarks {
    pub fn of(page: &Page, sheet: &Sheet) -> Self {
        let (size, mut cells) = (sheet.plot.size, vec![Vec::new(); (GRID * GRID) as usize]);
        for line in lines(sheet).into_iter().rev() {
            let middle = line.midpoint();
            let cell = (GRID * middle.y / size.height).floor() * GRID
                + (GRID * middle.x / size.width).floor();
            cells[(cell as usize).min((GRID * GRID) as usize - 1)].push(line);
        }
        // Long lines are rare and so vote clearly, and shorter ones tell two sheets with one frame apart.
        let spread = |cell: &Vec<Line>| {
            let step = (cell.len() / (2 * PER_CELL)).max(1);
            Vec::from_iter(cell.iter().step_by(step).take(PER_CELL).copied())
        };
        let ends = |Line { p0, p1 }| {
            [p0.x, p0.y, p1.x, p1.y].map(|length| (10.0 * length).round() as f32 / 10.0)
        };
        Self {
            to_units: page.to_units().as_coeffs(),
            diagonal: diagonal(page),
            lines: cells.iter().flat_map(spread).map(ends).collect(),
        }
    }
}

/// Where the parts of an old page lie on a new one.
pub struct Alignment {
    /// For each part, the map between the files' units and which landmarks it lays on ink. The first is the largest.
    parts: Vec<(Affine, Vec<bool>)>,
    /// The landmarks' middles, in the old file's units.
    middles: Vec<Point>,
}

/// A map between the pages' pixels, and which landmarks it lays on ink.
type Fit = (Affine, Vec<bool>);

fn count(inked: &[bool]) -> usize {
    inked.iter().filter(|&&is_inked| is_inked).count()
}

impl Alignment {
    pub fn of(old: &Landmarks, page: &Page, sheet: &Sheet) -> Self {
        let line = |ends: &[f32; 4]| {
            let [x0, y0, x1, y1] = ends.map(f64::from);
            Line::new((x0, y0), (x1, y1))
        };
        let (old_to_units, to_units) = (Affine::new(old.to_units), sheet.to_units());
        let search = Search::new(old.lines.iter().map(line).collect(), page, sheet);
        let unmoved = to_units.inverse() * old_to_units;
        let mut fits = vec![search.judged(unmoved)];
        let is_good = |fits: &[Fit], share: f64| {
            (fits.iter()).any(|(_, inked)| count(inked) as f64 >= share * inked.len() as f64)
        };
        for pose in poses(
            unmoved.determinant().abs().sqrt(),
            diagonal(page) / old.diagonal,
        ) {
            if is_good(&fits, 1.0) {
                break;
            }
            fits.extend(search.maps(pose).into_iter().map(|map| search.judged(map)));
            if is_good(&fits, CONVINCING) {
                break;
            }
        }
        let in_units = |(map, inked): Fit| (to_units * map * old_to_units.inverse(), inked);
        Self {
            parts: parts(fits).into_iter().map(in_units).collect(),
            middles: (search.old.iter())
                .map(|line| old_to_units * line.midpoint())
                .collect(),
        }
    }

    /// The share of the old page's landmarks that are on the new one. A page with none is taken to be the same.
    pub fn share(&self) -> f64 {
        let is_kept = |&at: &usize| self.parts.iter().any(|(_, inked)| inked[at]);
        match self.middles.len() {
            0 => 1.0,
            all => (0..all).filter(is_kept).count() as f64 / all as f64,
        }
    }

    /// The map from the old file's units to the new one's, for the ink about a `place`.
    pub fn map_at(&self, place: Point) -> Affine {
        if let [(map, _)] = self.parts[..] {
            return map;
        }
        let mut nearest: Vec<usize> = (0..self.middles.len()).collect();
        let gap = |at: usize| distance(self.middles[at], place);
        nearest.sort_by(|&one, &other| gap(one).total_cmp(&gap(other)));
        nearest.truncate(NEIGHBOURS);
        let missed = |(_, inked): &&Fit| nearest.iter().filter(|&&at| !inked[at]).count();
        (self.parts.iter().min_by_key(missed)).map_or(Affine::IDENTITY, |(map, _)| *map)
    }
}

/// The sizes and quarter turns to try, as complex factors, the likeliest first.
fn poses(by_units: f64, by_pages: f64) -> Vec<Vec2> {
    /// Printing to fit the paper changes the size by up to so many steps of [`LENGTH_PLAY`].
    const SIZE_STEPS: i32 = 5;
    let mut scales = vec![by_units];
    for scale in [by_pages, 1.0] {
        if scales
            .iter()
            .all(|other| (scale / other).ln().abs() > LENGTH_TOLERANCE.1 / 3.0)
        {
            scales.push(scale);
        }
    }
    let turned = (0..4).flat_map(|turns| {
        (scales.iter()).map(move |&scale| Vec2::from_angle(FRAC_PI_2 * f64::from(turns)) * scale)
    });
    let steps = (1..=SIZE_STEPS).flat_map(|step| [-step, step]);
    let resized =
        steps.map(|step| Vec2::new(by_pages * (1.0 + LENGTH_TOLERANCE.1).powi(step), 0.0));
    turned
        .chain(resized)
        .filter(|pose| pose.is_finite())
        .collect()
}

/// The fit that explains most, and then any that explains much of the rest. Of equals, the earliest wins.
fn parts(mut fits: Vec<Fit>) -> Vec<Fit> {
    let all = fits[0].1.len();
    let (mut parts, mut is_left) = (Vec::<Fit>::new(), vec![true; all]);
    loop {
        let gain = |fit: &Fit| (0..all).filter(|&at| fit.1[at] && is_left[at]).count();
        let best = (0..fits.len()).rev().max_by_key(|&at| gain(&fits[at]));
        let needed = LEAST_PART.1.max((LEAST_PART.0 * all as f64) as usize);
        let Some(best) = best.filter(|&best| parts.is_empty() || gain(&fits[best]) >= needed)
        else {
            return parts;
        };
        let fit = fits.remove(best);
        (is_left.iter_mut().zip(&fit.1)).for_each(|(is_left, is_inked)| *is_left &= !is_inked);
        parts.push(fit);
    }
}

fn similarity(factor: Vec2, shift: Vec2) -> Affine {
    Affine::new([factor.x, factor.y, -factor.y, factor.x, shift.x, shift.y])
}

struct Search<'a> {
    old: Vec<Line>,
    /// From the shortest.
    new: Vec<Line>,
    sheet: &'a Sheet,
    paper: f32,
    vote_cell: f64,
    slack: i32,
}

impl<'a> Search<'a> {
    fn new(old: Vec<Line>, page: &Page, sheet: &'a Sheet) -> Self {
        let size = sheet.plot.size;
        let on_diagonal = |step: u8| (size.to_vec2() * (f64::from(step) / 32.0)).to_point();
        let mut shades: Vec<f64> = (1..32)
            .map(|step| sheet.plot.shade.at(on_diagonal(step)).into())
            .collect();
        Self {
            old,
            new: lines(sheet),
            sheet,
            paper: quantile(&mut shades, 0.4).unwrap_or(0.0) as f32,
            slack: 1 + (SLACK * diagonal(page)).round() as i32,
            vote_cell: (VOTE_CELL * diagonal(page)).max(2.0 * FINEST),
        }
    }

    /// The new lines that an `old` one may be, if the page has about this `pose`. They run the same way as it does.
    fn likes(&self, old: Line, pose: Vec2) -> Vec<Line> {
        let chord = product(old.p1 - old.p0, pose);
        let length = norm(chord);
        let tolerance = LENGTH_TOLERANCE.0 + LENGTH_TOLERANCE.1 * length;
        let [first, end] = [length - tolerance, length + tolerance]
            .map(|bound| self.new.partition_point(|line| line.length() < bound));
        let aside = LENGTH_TOLERANCE.0 + f64::from(SKEW_STEPS) * SKEW_STEP * length;
        let like = |line: &Line| {
            let own = line.p1 - line.p0;
            (own.cross(chord).abs() < aside * length).then(|| {
                if own.dot(chord) < 0.0 {
                    line.reversed()
                } else {
                    *line
                }
            })
        };
        self.new[first..end]
            .iter()
            .filter_map(like)
            .take(MOST_LIKES + 1)
            .collect()
    }

    /// The likeliest maps with about this `pose`.
    fn maps(&self, pose: Vec2) -> Vec<Affine> {
        let mut likes: Vec<_> = self
            .old
            .iter()
            .map(|&old| (old, self.likes(old, pose)))
            .collect();
        likes.retain(|(_, new)| (1..=MOST_LIKES).contains(&new.len()));
        let mut peaks = Vec::new();
        for step in (0..=SKEW_STEPS).flat_map(|step| [step, -step]).skip(1) {
            let factor = product(pose, Vec2::from_angle(f64::from(step) * SKEW_STEP));
            let shifts = self.likeliest_shifts(&likes, factor).into_iter();
            peaks.extend(shifts.map(|(votes, shift)| (votes, similarity(factor, shift))));
        }
        peaks.sort_by(|one, other| other.0.total_cmp(&one.0));
        // Neighbouring steps of skew find the same peak.
        let centre = polygon::centre(&Vec::from_iter(self.old.iter().map(Line::midpoint)));
        let mut maps: Vec<Affine> = Vec::new();
        for (_, map) in peaks {
            let is_near =
                |other: &&Affine| distance(**other * centre, map * centre) < 3.0 * self.vote_cell;
            if maps.len() < REFINED && maps.iter().filter(is_near).count() < 2 {
                maps.push(map);
            }
        }
        maps.into_iter()
            .map(|map| self.refined(&likes, map))
            .collect()
    }

    /// The shifts with most votes, and those votes. A landmark shares its one vote among its like lines.
    fn likeliest_shifts(&self, likes: &[(Line, Vec<Line>)], factor: Vec2) -> Vec<(f64, Vec2)> {
        let mut cells = FxHashMap::<[i32; 2], (f64, Vec2)>::default();
        for (old, new) in likes {
            let (from, vote) = (
                product(old.midpoint().to_vec2(), factor),
                (new.len() as f64).sqrt().recip(),
            );
            for shift in new.iter().map(|line| line.midpoint().to_vec2() - from) {
                let cell = (shift / self.vote_cell).floor();
                let (votes, sum) = cells.entry([cell.x as i32, cell.y as i32]).or_default();
                (*votes, *sum) = (*votes + vote, *sum + shift * vote);
            }
        }
        // A peak may lie on the border of four cells.
        let block = |&[x, y]: &[i32; 2]| {
            let sum = |[across, down]: [i32; 2]| {
                let four = [[0, 0], [across, 0], [0, down], [across, down]];
                let four = four.iter().filter_map(|[right, below]| {
                    cells.get(&[x.saturating_add(*right), y.saturating_add(*below)])
                });
                four.fold((0.0, Vec2::ZERO), |all, one| (all.0 + one.0, all.1 + one.1))
            };
            let best = greatest(
                [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(sum),
                |(votes, _)| *votes,
            );
            best.map(|(votes, sum)| (votes, sum / votes))
        };
        let mut fullest: Vec<_> = cells.iter().collect();
        fullest
            .sort_unstable_by(|one, other| other.1.0.total_cmp(&one.1.0).then(one.0.cmp(other.0)));
        (fullest.into_iter().take(2 * REFINED))
            .filter_map(|(cell, _)| block(cell))
            .collect()
    }

    /// The map that best lays the landmarks on the like lines which a rough one lays them near.
    fn refined(&self, likes: &[(Line, Vec<Line>)], mut map: Affine) -> Affine {
        let mut reach = 2.0 * self.vote_cell;
        while reach >= FINEST {
            let pair = |(old, new): &(Line, Vec<Line>)| {
                let gap = |line: &&Line| distance(line.midpoint(), map * old.midpoint());
                let nearest = least(new, gap).filter(|line| gap(line) < reach)?;
                Some((old.midpoint().to_vec2(), nearest.midpoint().to_vec2()))
            };
            map = fitted(&Vec::from_iter(likes.iter().filter_map(pair))).unwrap_or(map);
            reach *= 0.7;
        }
        map
    }

    fn judged(&self, map: Affine) -> Fit {
        let is_inked = |old: &Line| {
            let line = map * *old;
            let across = (line.p1 - line.p0).normalize().turn_90();
            let is_dark = |point: Point| self.sheet.plot.shade.at(point) > self.paper + FAINTEST;
            let is_near = |along| {
                (-self.slack..=self.slack)
                    .any(|step| is_dark(line.eval(along) + across * f64::from(step)))
            };
            [0.5, 0.1, 0.9, 0.3, 0.7].into_iter().all(is_near)
        };
        (map, self.old.iter().map(is_inked).collect())
    }
}

/// The shift, turn and scale that best take the first point of each pair to the second.
fn fitted(pairs: &[(Vec2, Vec2)]) -> Option<Affine> {
    let sums = (pairs.iter()).fold((Vec2::ZERO, Vec2::ZERO), |sums, pair| {
        (sums.0 + pair.0, sums.1 + pair.1)
    });
    let (from, to) = (sums.0 / pairs.len() as f64, sums.1 / pairs.len() as f64);
    let (mut factor, mut spread) = (Vec2::ZERO, 0.0);
    for (old, new) in pairs.iter().map(|&(old, new)| (old - from, new - to)) {
        factor += Vec2::new(old.dot(new), old.cross(new));
        spread += old.hypot2();
    }
    (pairs.len() >= 3 && spread > SHORTEST * SHORTEST).then(|| {
        let factor = factor / spread;
        similarity(factor, to - product(from, factor))
    })
}
