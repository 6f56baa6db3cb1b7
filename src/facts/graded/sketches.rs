//! The sketches of a rules file, as terms and as families of prototypes.

use indexmap::IndexMap;
use kurbo::{Line, Point, Vec2};
use rayon::prelude::*;

use super::words::Fault;
use crate::ink::sketch::shapes::Shape;
use crate::ink::sketch::{Family, Glyph, Leads, Prototype, Reading, Sketch, Source};
use crate::logic::engine::Program;
use crate::logic::syntax::{SourceError, Term, TermRef};
use crate::model::Written;

/// `sketched(Class, Shapes)` is one way to draw a class, and `mistaken_for(Class, Shapes)` something that is not it.
pub const SKETCHED: &str = "sketched";
pub const MISTAKEN: &str = "mistaken_for";
/// `picture_leads(cut)` or `picture_leads(kept)` says how a picture of one symbol is read.
const LEADS: &str = "picture_leads";
/// A sketch has no more points, and no coordinate is larger. A learned one has a few dozen, of about 100.
const MOST_POINTS: usize = 2_000;
const FARTHEST: f64 = 1e6;

/// The families of a file, in the order of their names.
#[derive(Default)]
pub struct Sketches {
    /// The shapes of each family's sketches.
    pub shapes: IndexMap<String, Vec<Vec<Shape>>>,
    /// With their leads cut, and whole if pictures are read so.
    cut: Vec<Family>,
    kept: Option<Vec<Family>>,
}

impl Sketches {
    pub fn of(program: &Program) -> Result<Self, SourceError> {
        let mut classes = IndexMap::<String, [Vec<Vec<Shape>>; 2]>::new();
        for (side, predicate) in [SKETCHED, MISTAKEN].into_iter().enumerate() {
            for fact in Written::all(program, predicate, 2) {
                let (name, shapes) = read(fact.term.root(), predicate)
                    .map_err(|(part, cause)| fact.error(part, cause))?;
                classes.entry(name).or_default()[side].push(shapes);
            }
        }
        let families = |leads: Leads| {
            let prototypes = |all: &[Vec<Shape>]| {
                Vec::from_iter(
                    all.iter()
                        .filter_map(|one| Prototype::of_shapes(one, leads)),
                )
            };
            let family = |at: usize| {
                let [own, look_alikes] = &classes[at];
                Family::new(&prototypes(own), prototypes(look_alikes))
            };
            (0..classes.len()).into_par_iter().map(family).collect()
        };
        Ok(Self {
            cut: families(Leads::Cut),
            kept: (picture_leads(program)? == Leads::Kept).then(|| families(Leads::Kept)),
            shapes: classes
                .into_iter()
                .map(|(name, [own, _])| (name, own))
                .collect(),
        })
    }

    /// How weighted clauses see some strokes, if there are any. Those from a sheet must have been trimmed.
    pub fn read(&self, sketch: Sketch, source: Source) -> Option<Reading> {
        let (leads, families) = match (source, &self.kept) {
            (Source::Sheet, _) => (Leads::Kept, &self.cut),
            (Source::Picture, None) => (Leads::Cut, &self.cut),
            (Source::Picture, Some(kept)) => (Leads::Kept, kept),
        };
        Some(Reading::new(Glyph::of(sketch, leads)?, source, families))
    }

    /// The facts that [`of`](Self::of) reads.
    pub(super) fn facts(program: &Program) -> Vec<Term> {
        let predicates = [(SKETCHED, 2), (MISTAKEN, 2), (LEADS, 1)].into_iter();
        let facts = predicates.flat_map(|(name, arity)| Written::all(program, name, arity));
        facts.map(|fact| fact.term).collect()
    }

    /// The position of the family that a term names.
    pub fn family(&self, name: TermRef<'_>) -> Option<usize> {
        self.shapes.get_index_of(&name_of(name))
    }
}

pub fn leads_fact(leads: Leads) -> Term {
    let word = match leads {
        Leads::Cut => "cut",
        Leads::Kept => "kept",
    };
    Term::compound(LEADS, [Term::atom(word)])
}

fn picture_leads(program: &Program) -> Result<Leads, SourceError> {
    let Some(fact) = Written::all(program, LEADS, 1).into_iter().last() else {
        return Ok(Leads::Cut);
    };
    let is_stated = |&leads: &Leads| leads_fact(leads).to_string() == fact.term.to_string();
    ([Leads::Cut, Leads::Kept].into_iter().find(is_stated)).ok_or_else(|| {
        fact.error(
            fact.term.root(),
            format!("write {LEADS}(cut) or {LEADS}(kept)"),
        )
    })
}

fn name_of(class: TermRef<'_>) -> String {
    class
        .as_atom()
        .map_or_else(|| class.to_string(), str::to_owned)
}

fn read<'a>(fact: TermRef<'a>, predicate: &str) -> Result<(String, Vec<Shape>), Fault<'a>> {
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
    if Sketch::of_shapes(&shapes).size() == 0.0 {
        return Err((list, "a sketch needs a stroke".to_owned()));
    }
    Ok((name_of(class), shapes))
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
