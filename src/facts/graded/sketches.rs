//! The sketches of a rules file, as terms and as families of prototypes.

use indexmap::IndexMap;
use kurbo::{Line, Point, Vec2};

use super::words::Fault;
use crate::ink::sketch::shapes::Shape;
use crate::ink::sketch::{Family, Prototype};
use crate::logic::engine::Program;
use crate::logic::syntax::{SourceError, Term, TermRef};
use crate::model::Written;

/// `sketched(Class, Shapes)` is one way to draw a class, and `mistaken_for(Class, Shapes)` something that is not it.
pub const SKETCHED: &str = "sketched";
pub const MISTAKEN: &str = "mistaken_for";
/// A sketch has no more points, and no coordinate is larger. A learned one has a few dozen, of about 100.
const MOST_POINTS: usize = 2_000;
const FARTHEST: f64 = 1e6;

/// The families of a file, in the order of their names.
#[derive(Default)]
pub struct Sketches {
    /// The shapes of each family's sketches.
    pub shapes: IndexMap<String, Vec<Vec<Shape>>>,
    pub families: Vec<Family>,
}

impl Sketches {
    pub fn of(program: &Program) -> Result<Self, SourceError> {
        let mut all = Self::default();
        for predicate in [SKETCHED, MISTAKEN] {
            for fact in Written::all(program, predicate, 2) {
                let (name, shapes, prototype) = read(fact.term.root(), predicate)
                    .map_err(|(part, cause)| fact.error(part, cause))?;
                let entry = all.shapes.entry(name);
                let at = entry.index();
                let own = entry.or_default();
                all.families
                    .resize_with(all.families.len().max(at + 1), Family::default);
                if predicate == SKETCHED {
                    own.push(shapes);
                    all.families[at].prototypes.push(prototype);
                } else {
                    all.families[at].look_alikes.push(prototype);
                }
            }
        }
        Ok(all)
    }

    /// The position of the family that a term names.
    pub fn family(&self, name: TermRef<'_>) -> Option<usize> {
        self.shapes.get_index_of(&name_of(name))
    }
}

fn name_of(class: TermRef<'_>) -> String {
    class
        .as_atom()
        .map_or_else(|| class.to_string(), str::to_owned)
}

fn read<'a>(
    fact: TermRef<'a>,
    predicate: &str,
) -> Result<(String, Vec<Shape>, Prototype), Fault<'a>> {
    let [class, list] =
        (fact.args_of(predicate)).ok_or_else(|| (fact, "a sketch must be a fact".to_owned()))?;
    let items = list
        .as_list()
        .ok_or_else(|| (list, "this must be a list of shapes".to_owned()))?;
    if list
        .subterms()
        .filter(|part| part.functor() == Some(("p", 2)))
        .count()
        > MOST_POINTS
    {
        return Err((
            class,
            format!("a sketch may have at most {MOST_POINTS} points"),
        ));
    }
    const CHOICES: &str = "this is no shape; use line(P, Q), lines(Points), polygon(Points), curve(Points), oval(P, Width, Height), blot(P, Radius) or taper(P, Q), where a point is p(X, Y)";
    let shapes = items
        .into_iter()
        .map(|item| shape(item).ok_or_else(|| (item, CHOICES.to_owned())));
    let shapes: Vec<Shape> = shapes.collect::<Result<_, _>>()?;
    let prototype = Prototype::of_shapes(&shapes)
        .ok_or_else(|| (list, "a sketch needs a stroke".to_owned()))?;
    Ok((name_of(class), shapes, prototype))
}

fn shape(term: TermRef<'_>) -> Option<Shape> {
    let number = |term: TermRef<'_>| term.as_number().filter(|number| number.abs() < FARTHEST);
    let point = |term: TermRef<'_>| {
        let [x, y] = term.args_of("p")?;
        Some(Point::new(number(x)?, number(y)?))
    };
    let points = |list: TermRef<'_>| {
        let points: Vec<Point> = list
            .as_list()?
            .into_iter()
            .map(point)
            .collect::<Option<_>>()?;
        (points.len() > 1).then_some(points)
    };
    let argument = |at: usize| term.args().at(at);
    Some(match term.functor()? {
        ("line", 2) => Shape::Lines(vec![point(argument(0))?, point(argument(1))?]),
        ("lines", 1) => Shape::Lines(points(argument(0))?),
        ("polygon", 1) => Shape::Polygon(points(argument(0))?),
        ("curve", 1) => Shape::Curve(points(argument(0))?),
        ("oval", 3) => Shape::Oval(
            point(argument(0))?,
            Vec2::new(number(argument(1))?, number(argument(2))?),
        ),
        ("blot", 2) => Shape::Blot(point(argument(0))?, number(argument(1))?),
        ("taper", 2) => Shape::Taper(Line::new(point(argument(0))?, point(argument(1))?)),
        _ => return None,
    })
}

/// A shape with whole numbers.
pub fn shape_term(shape: &Shape) -> Term {
    let number = |number: f64| Term::integer(number.round() as i64);
    let point = |&Point { x, y }: &Point| Term::compound("p", [number(x), number(y)]);
    let listed =
        |name: &str, points: &[Point]| Term::compound(name, [Term::list(points.iter().map(point))]);
    match shape {
        Shape::Lines(points) if points.len() == 2 => {
            Term::compound("line", points.iter().map(point))
        }
        Shape::Lines(points) => listed("lines", points),
        Shape::Polygon(points) => listed("polygon", points),
        Shape::Curve(points) => listed("curve", points),
        Shape::Oval(centre, size) => {
            Term::compound("oval", [point(centre), number(size.x), number(size.y)])
        }
        Shape::Blot(centre, radius) => Term::compound("blot", [point(centre), number(*radius)]),
        Shape::Taper(line) => Term::compound("taper", [point(&line.p0), point(&line.p1)]),
    }
}
