//! Connected pieces of ink, found on runs.

use std::ops::Range;

use kurbo::Rect;
use petgraph::unionfind::UnionFind;

use crate::bitmap::{Bitmap, Pixel};

/// Ink that hangs together, diagonally too.
#[derive(Clone, Debug)]
pub struct Component {
    pub bounds: Rect,
    pub area: usize,
    /// Each run's row and columns, from the top.
    pub runs: Vec<(usize, Range<usize>)>,
}

impl Component {
    /// The mean width of its strokes: twice its area over the length of its outline.
    pub fn stroke_width(&self) -> f64 {
        let mut shared = 0;
        let rows: Vec<_> = self.runs.chunk_by(|one, other| one.0 == other.0).collect();
        for pair in rows.windows(2) {
            for ((_, above), (_, below)) in pair[0]
                .iter()
                .flat_map(|above| pair[1].iter().map(move |below| (above, below)))
            {
                shared += above
                    .end
                    .min(below.end)
                    .saturating_sub(above.start.max(below.start));
            }
        }
        self.area as f64 / (self.runs.len() + self.area - shared) as f64
    }

    pub fn pixels(&self) -> impl Iterator<Item = Pixel> {
        (self.runs.iter()).flat_map(|(y, run)| run.clone().map(|x| (x as i32, *y as i32)))
    }

    pub fn paint(&self, bitmap: &mut Bitmap, ink: bool) {
        for (y, run) in &self.runs {
            bitmap.set_run(*y, run.clone(), ink);
        }
    }
}

/// The components of `ink`, in the order of their first pixels.
pub fn components(ink: &Bitmap) -> Vec<Component> {
    let runs: Vec<_> = (0..ink.height())
        .flat_map(|y| ink.runs(y).map(move |run| (y, run)))
        .collect();
    let mut sets = UnionFind::<usize>::new(runs.len());
    let mut above = 0;
    for (index, (y, run)) in runs.iter().enumerate() {
        while (runs[above].0 + 1, runs[above].1.end) < (*y, run.start) {
            above += 1;
        }
        let touches = |&other: &usize| runs[other].0 + 1 == *y && runs[other].1.start <= run.end;
        for other in (above..index).take_while(touches) {
            sets.union(other, index);
        }
    }
    let mut numbers = vec![usize::MAX; runs.len()];
    let mut components: Vec<Component> = Vec::new();
    for (index, (y, run)) in runs.into_iter().enumerate() {
        let bounds = Rect::new(run.start as f64, y as f64, run.end as f64, y as f64 + 1.0);
        let number = &mut numbers[sets.find_mut(index)];
        if *number == usize::MAX {
            *number = components.len();
            components.push(Component {
                bounds,
                area: 0,
                runs: Vec::new(),
            });
        }
        let component = &mut components[*number];
        component.bounds = component.bounds.union(bounds);
        component.area += run.len();
        component.runs.push((y, run));
    }
    components
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_that_touch_at_a_corner_are_one_component() {
        let mut ink = Bitmap::new(9, 4);
        for (x, y) in [(0, 0), (2, 0), (1, 1), (4, 1), (4, 3)] {
            ink.set(x, y, true);
        }
        let areas: Vec<usize> = components(&ink)
            .iter()
            .map(|component| component.area)
            .collect();
        assert_eq!(areas, [3, 1, 1]);
    }
}
