//! Listing the ink in a box as pieces, each with how likely it is to be the symbol's own. This is the bottom clause.

mod paths;
mod picture;
mod piece;
mod pixels;
mod standing;

pub use piece::{Piece, Standing, Word};

use kurbo::{Point, Rect};

use super::Board;
use super::window::Window;
use crate::ink::geometry::{polygon, quantile};
use crate::symbols::learn::Problem;

/// The ink about a box is looked at up to this share of its size from it, to see what runs on.
const SURROUNDINGS: f64 = 0.35;
/// No symbol has a box with more pixels than this, nor more pieces.
const LARGEST_BOX: f64 = 16e6;
const MOST_PIECES: usize = 5000;

/// The ink in one box. Positions are in the page's pixels.
pub struct Bottom {
    pub area: Rect,
    pub pieces: Vec<Piece>,
    /// Places within the symbol that have no ink.
    pub bare: Vec<Point>,
    window: Window,
    /// Its pieces are a file's own paths, and were not traced.
    pub is_drawn: bool,
}

impl Bottom {
    pub fn of(board: &Board, area: Rect) -> Result<Self, Problem> {
        if area.area() > LARGEST_BOX {
            return Err(Problem::TooRich);
        }
        let (plot, reach) = (&board.sheet.plot, SURROUNDINGS * area.size().max_side());
        let window = Window::of(plot, area.inflate(reach, reach));
        let drawn = (board.page.paths.as_ref())
            .and_then(|paths| paths::pieces(paths, &board.page.texts, area));
        let is_ordered = drawn.is_some();
        let mut pieces = drawn.unwrap_or_else(|| pixels::pieces(&window, area));
        if pieces.len() > MOST_PIECES {
            return Err(Problem::TooRich);
        }
        let show = |piece: &mut Piece| piece.probe(&plot.shade, window.paper, area);
        pieces.retain_mut(show);
        let mut pieces = standing::ranked(pieces, area, is_ordered);
        pieces.retain_mut(|piece| piece.standing == Standing::Foreign || show(piece));
        if !pieces.iter().any(|piece| piece.standing.is_presumed()) {
            return Err(Problem::Blank);
        }
        Ok(Self {
            area,
            bare: bare_places(&pieces, &window),
            pieces,
            window,
            is_drawn: is_ordered,
        })
    }

    pub fn size(&self) -> f64 {
        self.area.size().max_side()
    }

    /// The darkness of its paper.
    pub fn paper(&self) -> f32 {
        self.window.paper
    }

    /// How far some `pieces` fall short of the box's sides at most, as a share of its size.
    pub fn shortfall<'a>(&self, pieces: impl IntoIterator<Item = &'a Piece>) -> f64 {
        shortfall(bounds_of(pieces), self.area)
    }
}

fn bounds_of<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> Rect {
    let corners = |piece: &Piece| {
        [
            piece.bounds.origin(),
            (piece.bounds.x1, piece.bounds.y1).into(),
        ]
    };
    polygon::bounds(pieces.into_iter().flat_map(corners))
}

fn bare_places(pieces: &[Piece], window: &Window) -> Vec<Point> {
    /// They lie on a grid with so many steps each way, and so many pixels from any ink.
    const STEPS: u32 = 9;
    const ROOM: f64 = 1.5;
    let own = pieces.iter().filter(|piece| piece.standing.is_presumed());
    let hull = polygon::hull(own.flat_map(Piece::outline).collect());
    let (bounds, map) = (
        polygon::bounds(hull.iter().copied()),
        window.to_page().inverse(),
    );
    let shares = || (1..STEPS).map(|step| f64::from(step) / f64::from(STEPS));
    let grid = shares().flat_map(|x| {
        shares().map(move |y| bounds.origin() + (x * bounds.width(), y * bounds.height()))
    });
    let is_bare = |&point: &Point| {
        let mut about = [(ROOM, 0.0), (0.0, ROOM), (-ROOM, 0.0), (0.0, -ROOM)].into_iter();
        polygon::contains(&hull, point)
            && about.all(|way| window.depth(map * (point + way)) < piece::FAINTEST.into())
    };
    grid.filter(is_bare).collect()
}

fn shortfall(bounds: Rect, area: Rect) -> f64 {
    let gaps = [
        bounds.x0 - area.x0,
        bounds.y0 - area.y0,
        area.x1 - bounds.x1,
        area.y1 - bounds.y1,
    ];
    gaps.into_iter().fold(0.0, f64::max) / area.size().max_side()
}

/// The middling `measure` of some pieces, along their length.
pub fn middling<'a>(
    pieces: impl IntoIterator<Item = &'a Piece>,
    measure: impl Fn(&Piece) -> f64,
) -> f64 {
    let votes = |piece: &Piece| std::iter::repeat_n(measure(piece), piece.probes.len());
    let mut votes: Vec<f64> = pieces.into_iter().flat_map(votes).collect();
    quantile(&mut votes, 0.5).unwrap_or(0.0)
}
