//! A run of components, and its box along its own direction.

use kurbo::{Point, Rect, Vec2};

use crate::geometry::{TextBox, polygon};
use crate::trace::Component;

/// Components that may be read one after another.
#[derive(Clone)]
pub struct Run {
    pub members: Vec<usize>,
    pub way: Vec2,
    /// How many members are more than a bar or a dot.
    pub bent: usize,
    /// The share of its length that its members take.
    pub filled: f64,
    /// Letters stand closer than lines do, so this tells a word from a column of initials.
    pub merit: f64,
}

pub fn run_ends(piece: &Component) -> impl Iterator<Item = Point> {
    piece.runs.iter().flat_map(|(y, run)| {
        [run.start, run.end - 1].map(|x| Point::new(x as f64 + 0.5, *y as f64 + 0.5))
    })
}

/// The box of a component with x along `way`, and y to its right.
pub fn extent(piece: &Component, way: Vec2) -> Rect {
    let turned =
        run_ends(piece).map(|end| Point::new(way.dot(end.to_vec2()), way.cross(end.to_vec2())));
    polygon::bounds(turned).inflate(0.5, 0.5)
}

pub fn around(boxes: impl Iterator<Item = Rect>) -> Rect {
    boxes.reduce(|all, one| all.union(one)).unwrap_or_default()
}

pub fn box_of(run: &Run, pieces: &[Component]) -> TextBox {
    let way = run.way;
    let whole = around(
        run.members
            .iter()
            .map(|&member| extent(&pieces[member], way)),
    );
    let on_page = |x: f64| (way * x + way.turn_90() * whole.y1).to_point();
    TextBox {
        start: on_page(whole.x0),
        end: on_page(whole.x1),
        height: whole.height(),
    }
}
