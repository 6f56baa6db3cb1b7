//! Answers as marks over the drawing.

use kurbo::{Affine, BezPath, PathEl, Rect, Shape};

use super::Drawing;
use super::answers::Solution;
use crate::cli::found::Spotted;
use crate::facts::{Notation, Value};
use crate::ink::scene::Part;
use crate::logic::plan::Arguments;
use crate::logic::syntax::{Term, TermRef};
use crate::report::overlay::Mark;

/// A box stands this many pixels clear of what it holds, so that one round a point can be seen.
const MARGIN: f64 = 4.0;

/// What one answer refers to, in the pixels of the scene.
#[derive(Default)]
struct Figure {
    label: Option<String>,
    bounds: Option<Rect>,
    ink: Vec<BezPath>,
}

impl Figure {
    fn include(&mut self, area: Rect) {
        self.bounds = Some(self.bounds.map_or(area, |bounds| bounds.union(area)));
    }

    fn trace(&mut self, paths: impl IntoIterator<Item = BezPath>) {
        for path in paths {
            self.include(path.bounding_box());
            self.ink.push(path);
        }
    }

    /// Adds the symbols, parts and points within `term`.
    fn add_values(&mut self, term: TermRef<'_>, notation: Notation<'_>, spotted: Option<&Spotted>) {
        let to_pixels = notation.to_units.inverse();
        for part in term.subterms() {
            if let Some((spotted, name)) = spotted.zip(part.as_atom())
                && let Some(at @ (0, _)) = spotted.position(name)
            {
                let find = &spotted.at(at).find;
                self.label.get_or_insert_with(|| find.label.clone());
                self.include(to_pixels.transform_rect_bbox(find.bounds));
                self.trace(
                    find.marks
                        .iter()
                        .filter_map(|mark| Some(to_pixels * mark.path()?)),
                );
                continue;
            }
            match notation.value(part) {
                Some(Value::Place(place)) => {
                    self.include(Rect::from_points(place.point, place.point))
                }
                Some(Value::Part(number)) => {
                    let part = &notation.scene.parts().all()[number];
                    self.include(part.outline.bounds());
                    self.trace((!part.outline.is_point()).then(|| outline(part)));
                }
                _ => {}
            }
        }
    }

    /// Adds the ink that a call of a drawing predicate spoke of.
    fn add_call(&mut self, call: &Term, notation: Notation<'_>) {
        if let Some((operation, values)) = notation.witness(call.root())
            && let Ok((marks, _)) = operation.predicate.marks_of(Arguments::of(&values))
        {
            self.trace(marks.iter().filter_map(|mark| mark.path()));
        }
    }
}

fn outline(part: &Part) -> BezPath {
    let sides = part
        .outline
        .sides()
        .flat_map(|[from, to]| [PathEl::MoveTo(from), PathEl::LineTo(to)]);
    part.curve
        .as_ref()
        .map_or_else(|| sides.collect(), |curve| curve.path())
}

/// A mark for each answer that refers to anything on the drawing.
pub fn marks(solutions: &[Solution], drawing: &Drawing, spotted: Option<&Spotted>) -> Vec<Mark> {
    let notation = drawing.sheet.notation();
    let to_picture = Affine::scale(drawing.page.pixels_per_unit.recip());
    let mark = |solution: &Solution| {
        let mut figure = Figure::default();
        let mut tooltip = Vec::new();
        for (name, value) in &solution.bindings {
            figure.add_values(value.root(), notation, spotted);
            tooltip.push(format!("{name} = {value:.60}"));
        }
        solution
            .calls
            .iter()
            .for_each(|call| figure.add_call(call, notation));
        Some(Mark {
            label: figure.label.unwrap_or_else(|| "answer".into()),
            bounds: to_picture.transform_rect_bbox(figure.bounds?.inflate(MARGIN, MARGIN)),
            sure: true,
            tooltip: tooltip.join("\n"),
            ink: figure
                .ink
                .into_iter()
                .map(|path| to_picture * path)
                .collect(),
        })
    };
    solutions.iter().filter_map(mark).collect()
}
