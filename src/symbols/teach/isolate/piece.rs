//! A piece of ink that is kept or dropped whole: a stroke, a fill or a word.

use kurbo::{Affine, Point, Rect, Vec2};

use crate::ink::geometry::{Curve, distance, polygon, quantile};
use crate::ink::plot::Shade;

/// A piece is probed so many times along the size of its box, and no more often than this.
const PROBES_ACROSS: f64 = 24.0;
const MOST_PROBES: f64 = 96.0;
/// Ink is darker than its paper by this many levels.
pub const FAINTEST: f32 = 18.0;
/// A mask or a clip hides a piece of which less than this share shows. A dashed line shows more.
const LEAST_SHOWN: f64 = 0.3;

/// What the box alone says of a piece. The sheet's repeats may yet overrule that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// A wall, an underlay or a neighbour.
    Foreign,
    /// It is the symbol's only if nearly every repeat has it too.
    Unlikely,
    /// The stub of a wire that the symbol sits in. It is kept likewise, and also where there are too few repeats to tell.
    Wire,
    /// It may as well be a wire or a letter that touches the symbol.
    Doubtful,
    Likely,
    /// The file drew it in one go with the rest.
    Certain,
}

impl Standing {
    /// Whether the piece is kept where the sheet has no repeats.
    pub fn is_presumed(self) -> bool {
        self >= Self::Doubtful
    }

    /// How much it takes to drop the piece.
    pub fn weight(self) -> f64 {
        match self {
            Self::Foreign | Self::Unlikely => 0.0,
            Self::Wire => 0.1,
            Self::Doubtful => 0.3,
            Self::Likely => 1.0,
            Self::Certain => 4.0,
        }
    }
}

/// What kind of lettering a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// A few letters, such as name a kind of symbol.
    Mark,
    /// Anything longer, or with a number in it.
    Tag,
}

#[derive(Clone, Debug)]
pub struct Piece {
    /// The middles of its strokes, or the edges of its fills.
    pub curves: Vec<Curve>,
    /// That of its strokes. A fill's edges have none.
    pub width: f64,
    pub fills: Vec<Vec<Point>>,
    pub bounds: Rect,
    /// Pieces that were drawn one after another, or in a picture touch each other, have one number.
    pub group: usize,
    pub word: Option<Word>,
    pub standing: Standing,
    pub probes: Vec<Probe>,
}

/// A place where a piece shows.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub point: Point,
    pub normal: Vec2,
    /// How much darker than the paper it is there.
    pub depth: f32,
}

impl Probe {
    /// The greatest darkness within `slack` pixels across it, where `map` lays it.
    pub fn darkest(&self, shade: &Shade, map: Affine, slack: f64) -> f32 {
        let (point, steps) = (map * self.point, slack.ceil());
        let step = (map * (self.point + self.normal) - point) * (slack / steps);
        let across = (-steps as i32..=steps as i32).map(|at| point + step * f64::from(at));
        across.map(|point| shade.at(point)).fold(0.0, f32::max)
    }

    /// The lesser darkness at a `distance` to either side, where `map` lays it.
    pub fn flank(&self, shade: &Shade, map: Affine, distance: f64) -> f32 {
        let [one, other] =
            [distance, -distance].map(|aside| shade.at(map * (self.point + self.normal * aside)));
        one.min(other)
    }
}

impl Piece {
    pub fn new(curves: Vec<Curve>, width: f64, fills: Vec<Vec<Point>>) -> Self {
        Self {
            bounds: polygon::bounds(curves.iter().flat_map(Curve::outline)),
            curves,
            width,
            fills,
            group: 0,
            word: None,
            standing: Standing::Foreign,
            probes: Vec::new(),
        }
    }

    /// Some pieces as one word. There must be one.
    pub fn word(letters: Vec<Self>, word: Word) -> Self {
        let (width, group) = (letters[0].width, letters[0].group);
        let curves = letters.iter().flat_map(|one| one.curves.clone()).collect();
        let fills = letters.into_iter().flat_map(|one| one.fills).collect();
        Self {
            word: Some(word),
            group,
            ..Self::new(curves, width, fills)
        }
    }

    /// A stretch of one of its strokes, as a piece of its own.
    pub fn stretch(&self, curve: Curve, standing: Standing) -> Self {
        Self {
            group: self.group,
            standing,
            ..Self::new(vec![curve], self.width, Vec::new())
        }
    }

    pub fn length(&self) -> f64 {
        self.curves.iter().map(Curve::length).sum()
    }

    /// How much it takes to drop it from among `all` the pieces of a box of some `size`.
    ///
    /// An outline is made of long strokes that meet others at both ends. Letters and leaders are short or end freely.
    pub fn weight(&self, all: &[Self], size: f64) -> f64 {
        const LONG: f64 = 0.3;
        const SHORT: f64 = 0.45;
        const OUTLINE: f64 = 2.5;
        const OVERSHOOT: f64 = 0.06;
        const LOOSE: f64 = 0.7;
        if self.standing != Standing::Likely {
            return self.standing.weight();
        }
        let is_met = |end: Point| {
            let mut others = (all.iter())
                .filter(|other| other.standing.is_presumed() && !std::ptr::eq(*other, self));
            others.any(|other| other.distance(end) < OVERSHOOT * size + self.width.max(other.width))
        };
        let [first, last] = self.ends();
        let is_outline =
            self.width == 0.0 || distance(first, last) < 1.0 || (is_met(first) && is_met(last));
        match is_outline {
            _ if self.length() < LONG * size => SHORT,
            true if self.word.is_none() => OUTLINE,
            _ => LOOSE,
        }
    }

    pub fn is_one_line(&self) -> bool {
        matches!(self.curves[..], [Curve::Line(_)])
    }

    /// Whether it is a small fill with a deep bay, as a letter is that a file has as an outline.
    pub fn is_letter(&self, area: Rect) -> bool {
        const TALLEST: f64 = 0.45;
        const FULLEST: f64 = 0.85;
        let is_bayed = |corners: &Vec<Point>| {
            let [own, hull] = [corners, &polygon::hull(corners.clone())]
                .map(|all| polygon::signed_area(all).abs());
            own < FULLEST * hull
        };
        self.bounds.size().max_side() < TALLEST * area.size().max_side()
            && self.fills.iter().any(is_bayed)
    }

    pub fn outline(&self) -> impl Iterator<Item = Point> {
        self.curves.iter().flat_map(Curve::outline)
    }

    /// Its first point and its last.
    pub fn ends(&self) -> [Point; 2] {
        [
            self.curves[0].ends()[0],
            self.curves[self.curves.len() - 1].ends()[1],
        ]
    }

    pub fn distance(&self, point: Point) -> f64 {
        let gaps = self.curves.iter().map(|curve| curve.distance(point));
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// How much darker than the paper most of it is.
    pub fn tone(&self) -> f64 {
        let mut depths: Vec<f64> = self.probes.iter().map(|one| one.depth.into()).collect();
        quantile(&mut depths, 0.5).unwrap_or(0.0)
    }

    /// Finds the places near `area` where it shows. Tells whether enough of it does.
    pub fn probe(&mut self, shade: &Shade, paper: f32, area: Rect) -> bool {
        let size = area.size().max_side();
        let near = |curve: &Curve| match curve {
            Curve::Line(_) => curve.about(curve.nearest(area.center()), size),
            Curve::Arc(_) => *curve,
        };
        let curves: Vec<Curve> = self.curves.iter().map(near).collect();
        let length: f64 = curves.iter().map(Curve::length).sum();
        let spacing = (size / PROBES_ACROSS).max(length / MOST_PROBES);
        let samples = (curves.iter())
            .flat_map(|curve| curve.samples((curve.length() / spacing).round().max(1.0) as usize));
        let probe = |(point, way): (Point, Vec2)| {
            let place = Probe {
                point,
                normal: way.turn_90(),
                depth: 0.0,
            };
            Probe {
                depth: place.darkest(shade, Affine::IDENTITY, 0.6) - paper,
                ..place
            }
        };
        self.probes = samples.map(probe).collect();
        let count = self.probes.len();
        self.probes.retain(|probe| probe.depth > FAINTEST);
        self.probes.len() as f64 > LEAST_SHOWN * count as f64
    }
}
