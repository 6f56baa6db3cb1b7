//! Counting the letters inside a symbol.

use kurbo::{Point, Rect};

use super::Scene;
use crate::ink::geometry::{BoxIndex, distance};
use crate::ink::trace::components;

/// A letter is about this many times as wide as it is tall. A much wider piece is several run together.
const LETTER_WIDTH: f64 = 0.75;

impl Scene {
    /// How many loose pieces of ink, each far smaller than the circle, have their middles within it.
    pub fn letters_within(&self, centre: Point, radius: f64) -> usize {
        let (pieces, index) = self.pieces.get_or_init(|| {
            let pieces: Vec<Rect> = components(self.ink())
                .iter()
                .map(|piece| piece.bounds)
                .collect();
            let middles = pieces
                .iter()
                .map(|piece| Rect::from_center_size(piece.center(), (0.0, 0.0)));
            let index = BoxIndex::new(middles);
            (pieces, index)
        });
        let near = index.touching(Rect::from_center_size(centre, (2.0 * radius, 2.0 * radius)));
        let letters = near.map(|piece| pieces[piece]).filter(|bounds| {
            (0.12 * radius..1.2 * radius).contains(&bounds.size().max_side())
                && distance(bounds.center(), centre) < 0.9 * radius
        });
        let run_together = |bounds: Rect| match bounds.width() / bounds.height() {
            ratio if ratio > 1.25 && bounds.height() > 0.2 * radius => {
                (ratio / LETTER_WIDTH).round() as usize
            }
            _ => 1,
        };
        letters.map(run_together).sum()
    }
}
