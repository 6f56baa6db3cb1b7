//! The one competition for the ink.

use kurbo::{Rect, Size};

use super::Match;
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::BoxIndex;
use crate::ink::geometry::polygon::overlap;
use crate::ink::scene::Patch;
use crate::ink::trace::is_inked;

/// A winner takes the ink within this many pixels of its own strokes' edges.
const MARGIN: f64 = 1.0;

/// Boxes that overlap by this much hold one symbol, though two matches share out its strokes between them.
const SAME_PLACE: f64 = 0.7;

/// One pose fits clearly better than another if the logarithm of its odds is so much more.
const CLEARLY_BETTER: f64 = 1.5;

/// Refuses each match whose rule fits clearly better there in a pose that a literal refuses.
///
/// Otherwise a symbol could slip past that literal by lying askew, or in its mirror image.
pub fn refuse_worse_poses(matches: &mut [Match]) {
    let refused: Vec<Match> = matches.iter().filter(|one| !one.holds).cloned().collect();
    let index = BoxIndex::new(refused.iter().map(Match::body));
    for one in matches {
        let mut near = index.touching(one.body()).map(|at| &refused[at]);
        one.holds &= !near.any(|other| {
            other.rule == one.rule
                && other.odds > one.odds + CLEARLY_BETTER
                && other.is_near(one.map)
        });
    }
}

/// Hands out the ink of a page to the `matches` in their order.
///
/// Gives the positions of those of which no more than the share `most_shared` was taken already.
pub fn select(
    matches: &[Match],
    order: impl IntoIterator<Item = usize>,
    page: Size,
    most_shared: f64,
) -> Vec<usize> {
    let mut taken = Bitmap::new(page.width as usize, page.height as usize);
    let bodies: Vec<Rect> = matches.iter().map(Match::body).collect();
    let (index, mut has_won) = (
        BoxIndex::new(bodies.iter().copied()),
        vec![false; matches.len()],
    );
    let wins = |&at: &usize| {
        let one = &matches[at];
        if one.share_where(|point| is_inked(&taken, point)) > most_shared {
            return false;
        }
        let (bounds, body) = (one.bounds(), bodies[at]);
        let is_same = |&other: &usize| has_won[other] && overlap(body, bodies[other]) > SAME_PLACE;
        let wins = !index.touching(body).any(|other| is_same(&other));
        has_won[at] = wins;
        if wins {
            let mut patch = Patch::new(&taken, bounds.inflate(MARGIN, MARGIN));
            for mark in one.marks().iter().filter(|mark| mark.is_body()) {
                patch.draw_mark(mark, one.pen + 2.0 * MARGIN);
            }
            patch.stamp(&mut taken);
        }
        wins
    };
    order.into_iter().filter(wins).collect()
}
