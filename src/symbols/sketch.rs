//! What a rule asks for, worked out from its clause alone by running it on no drawing.
//!
//! Constructors name their points as always, and every probe is taken to hold.

use std::ops::Range;

use indexmap::IndexMap;
use kurbo::{Point, Rect};

use super::ledger::is_bookkeeping;
use super::parts::Part;
use super::rules::Rule;
use super::sheet::blank;
use super::wording::{in_english, on_text};
use super::{PLACED, Rules};
use crate::facts::{self, Predicate, Value};
use crate::ink::scene::{Frame, Mark, Place, mark};
use crate::logic::plan::{Arguments, Mode, Rows};
use crate::logic::syntax::TermRef;
use crate::model::Traits;

/// Compounds are opened this deep, which also ends any recursion.
const DEEPEST: usize = 5;
/// With fewer parts than this, a zigzag or a coil is only a bend.
const FEWEST_COUNTED: f64 = 3.0;
/// Where `frame/4` has its three points.
const ON_BASE: [(f64, f64); 3] = [(-50.0, 0.0), (50.0, 0.0), (0.0, -87.0)];
/// Where a shape's points are put when the rule leaves its proportions open.
const ANYWHERE: [(f64, f64); 3] = [(-50.0, 0.0), (50.0, 0.0), (50.0, -60.0)];

/// One clause of `symbol/2`, in the coordinates of its frame.
#[derive(Clone, Debug)]
pub struct Sketch {
    pub class: String,
    pub traits: Traits,
    /// The comment over the clause.
    pub comment: String,
    pub steps: Vec<Step>,
    /// Where each variable that is a point lies.
    pub points: IndexMap<String, Point>,
    /// Whether the clause fixes every point. If not, the sketch shows one shape of many that it allows.
    pub is_exact: bool,
    /// Whether the clause does without some of its ink, or takes other ink instead.
    pub has_choice: bool,
}

/// One literal of the body.
#[derive(Clone, Debug)]
pub struct Step {
    pub text: String,
    pub predicate: String,
    /// The predicates that test its ink, with any part that places its own points opened up. Each has some of its marks.
    pub shapes: Vec<(&'static str, Range<usize>)>,
    pub english: String,
    /// The same with no names of points, if it is a condition on the symbol's text.
    pub on_text: Option<String>,
    /// It calls a predicate of the rules file.
    pub is_compound: bool,
    pub variables: Vec<String>,
    pub marks: Vec<Mark>,
}

impl Step {
    pub fn parts(&self) -> Vec<Part> {
        let part = |(shape, own): &(&str, Range<usize>)| {
            Part::new(shape, self.marks[own.clone()].to_vec(), *shape == "port")
        };
        self.shapes.iter().map(part).collect()
    }
}

impl Sketch {
    pub fn parts(&self) -> Vec<Part> {
        self.steps.iter().flat_map(Step::parts).collect()
    }

    /// What it asks of the symbol's text.
    pub fn conditions(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| step.on_text.as_deref())
    }

    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.steps.iter().flat_map(|step| &step.marks)
    }

    /// The box round the ink that it asks for.
    pub fn bounds(&self) -> Rect {
        mark::bounds(self.marks())
    }
}

type Bindings = IndexMap<String, Value>;

struct Sketcher<'a> {
    rules: &'a Rules,
    traced: Traced,
    /// How many more peaks or turns each zigzag and coil is given.
    more: f64,
    is_exact: bool,
}

/// What one literal of the body asks for.
#[derive(Clone, Debug, Default)]
pub(super) struct Traced {
    /// Each with whether it is a port.
    pub marks: Vec<(Mark, bool)>,
    /// It only builds points from the frame and tests the ink between them, so its marks say all that it does.
    pub is_rigid: bool,
    pub shapes: Vec<(&'static str, Range<usize>)>,
    /// The variables that it binds.
    pub named: Vec<(String, Value)>,
    /// It counts peaks or turns, of which a symbol in another style may have more or fewer.
    pub is_counted: bool,
    has_choice: bool,
}

impl Rules {
    /// A sketch of each clause of `symbol/2`.
    pub fn sketches(&self) -> Vec<Sketch> {
        self.rules.iter().map(|rule| self.sketch(rule)).collect()
    }

    /// What each literal of a rule asks for, with `more` parts in each zigzag and coil.
    pub(super) fn trace_out(&self, rule: &Rule, more: f64) -> Vec<Traced> {
        self.run_on_nothing(rule, more).0
    }

    /// The same, with the values of its variables and whether it fixes every point.
    fn run_on_nothing(&self, rule: &Rule, more: f64) -> (Vec<Traced>, Bindings, bool) {
        let body = rule.clause.term.root().head_and_body().1;
        let mut sketcher = Sketcher {
            rules: self,
            traced: Traced::default(),
            more,
            is_exact: true,
        };
        let (mut bindings, mut is_fixed) = (sketcher.pinned(&body), true);
        let mut step = |&goal: &TermRef<'_>| {
            let known = bindings.len();
            sketcher.traced.is_rigid = is_fixed;
            sketcher.run(goal, &mut bindings, 0);
            let named = bindings[known..].iter();
            sketcher.traced.named = named.map(|(name, value)| (name.clone(), *value)).collect();
            // Points that are only guessed here fix nothing that is built on them.
            is_fixed &= sketcher.traced.is_rigid || sketcher.traced.named.is_empty();
            std::mem::take(&mut sketcher.traced)
        };
        let steps = body.iter().map(&mut step).collect();
        (steps, bindings, sketcher.is_exact)
    }

    pub(super) fn sketch(&self, rule: &Rule) -> Sketch {
        let (head, body) = rule.clause.term.root().head_and_body();
        let (traced, bindings, is_exact) = self.run_on_nothing(rule, 0.0);
        let has_choice = (traced.iter()).any(|one| one.has_choice && !one.marks.is_empty());
        let step = |(goal, traced): (TermRef<'_>, Traced)| {
            let variables = goal.subterms().filter_map(TermRef::as_variable);
            Step {
                text: rule.clause.text(goal),
                predicate: goal.functor().unwrap_or_default().0.to_owned(),
                shapes: traced.shapes,
                english: in_english(goal),
                on_text: on_text(goal, true),
                is_compound: goal.functor().is_some_and(|(name, arity)| {
                    facts::predicate(name, arity).is_none()
                        && !self.program.clauses(name, arity).is_empty()
                }),
                variables: variables.map(|one| one.name.to_owned()).collect(),
                marks: traced.marks.into_iter().map(|(mark, _)| mark).collect(),
            }
        };
        let steps = body.into_iter().zip(traced).map(step).collect();
        let point = |(name, value)| match value {
            Value::Place(place) => Some((name, place.point)),
            _ => None,
        };
        Sketch {
            class: self.label(rule.class).to_owned(),
            traits: rule.traits,
            comment: rule.clause.comment_over(head, |line| !is_bookkeeping(line)),
            steps,
            points: bindings.into_iter().filter_map(point).collect(),
            is_exact,
            has_choice,
        }
    }
}

fn place(point: impl Into<Point>) -> Place {
    Place {
        point: point.into(),
        slack: 0.0,
    }
}

fn value(term: TermRef<'_>, bindings: &Bindings) -> Option<Value> {
    match term.as_variable() {
        Some(variable) => bindings.get(variable.name).copied(),
        None => Value::constant(term).or_else(|| term.as_atom().map(Value::named)),
    }
}

/// The values within `term` from left to right, if all are known.
fn values(term: TermRef<'_>, bindings: &Bindings) -> Option<Vec<Value>> {
    let is_leaf = |part: &TermRef<'_>| part.args().len() == 0 && part.as_list().is_none();
    let leaves = term.subterms().filter(is_leaf);
    leaves.map(|leaf| value(leaf, bindings)).collect()
}

fn bind(term: TermRef<'_>, value: Value, bindings: &mut Bindings) {
    if let Some(variable) = term.as_variable().filter(|variable| variable.name != "_") {
        bindings.entry(variable.name.to_owned()).or_insert(value);
    }
}

impl Sketcher<'_> {
    /// The points whose coordinates the body's `frame` literal gives.
    fn pinned(&mut self, body: &[TermRef<'_>]) -> Bindings {
        let mut bindings = Bindings::new();
        for &goal in body {
            if let Some([left, right, above, _]) = goal.args_of("frame") {
                self.is_exact = false;
                for (term, point) in [left, right, above].into_iter().zip(ON_BASE) {
                    bind(term, Value::Place(place(point)), &mut bindings);
                }
            }
            for [term, x, y] in goal.subterms().filter_map(|pin| pin.args_of("at")) {
                if let Some(point) = x.as_number().zip(y.as_number()) {
                    bind(term, Value::Place(place(point)), &mut bindings);
                }
            }
        }
        bindings
    }

    fn run(&mut self, goal: TermRef<'_>, bindings: &mut Bindings, depth: usize) {
        let Some((name, arity)) = goal.functor().filter(|_| depth <= DEEPEST) else {
            self.traced.is_rigid = false;
            return;
        };
        let is_choice = matches!(name, "->" | ";" | "at_least");
        self.traced.is_rigid &= !is_choice;
        self.traced.has_choice |= is_choice;
        let parts = match (name, arity) {
            ("anchor" | PLACED, 2) => {
                let pins = [(0.0, 0.0), (100.0, 0.0)].map(|point| (place(point), point.into()));
                let frame = Frame::pinned(&pins, false).expect("the pins lie apart");
                return bind(goal.args().at(1), Value::Frame(frame), bindings);
            }
            ("," | "->", 2) => goal.args().collect(),
            (";", 2) | ("once", 1) => vec![goal.args().at(0)],
            ("at_least", 2) => goal.args().at(1).list_items().collect(),
            _ => {
                let (known, shapes, marks) = (
                    facts::predicate(name, arity),
                    self.traced.shapes.len(),
                    self.traced.marks.len(),
                );
                match known.filter(|one| !one.ways.is_empty()) {
                    Some(predicate) => self.call(predicate, goal, bindings),
                    None => self.open(goal, bindings, depth),
                }
                if let Some(shape) =
                    known.filter(|one| !one.is_placed_part() && self.traced.marks.len() > marks)
                {
                    let own = (shape.name(), marks..self.traced.marks.len());
                    self.traced.shapes.splice(shapes.., [own]);
                }
                return;
            }
        };
        (parts.into_iter()).for_each(|part| self.run(part, bindings, depth));
    }

    /// Runs the first clause of a compound that fits `goal`.
    fn open(&mut self, goal: TermRef<'_>, bindings: &mut Bindings, depth: usize) {
        let (name, arity) = goal.functor().unwrap_or_default();
        let clauses = self.rules.program.clauses(name, arity);
        self.traced.is_rigid &= clauses.len() == 1 && !self.rules.program.is_dynamic(name, arity);
        for clause in clauses {
            let (head, body) = clause.term.root().head_and_body();
            let pairs = || head.args().zip(goal.args());
            let clashes = |(own, given): (TermRef<'_>, TermRef<'_>)| {
                own.is_ground() && given.is_ground() && own.to_term() != given.to_term()
            };
            if pairs().any(clashes) {
                self.traced.is_rigid = false;
                continue;
            }
            let mut own = Bindings::new();
            for (parameter, given) in pairs() {
                (value(given, bindings).into_iter()).for_each(|one| bind(parameter, one, &mut own));
            }
            (body.into_iter()).for_each(|part| self.run(part, &mut own, depth + 1));
            for (parameter, given) in pairs() {
                (value(parameter, &own).into_iter()).for_each(|one| bind(given, one, bindings));
            }
            return;
        }
    }

    fn call(&mut self, predicate: &'static Predicate, goal: TermRef<'_>, bindings: &mut Bindings) {
        let modes = predicate.modes();
        let is_known = |at: usize| values(goal.args().at(at), bindings).is_some();
        let mode = Mode::best(&modes, is_known);
        let is_probe = predicate.marks.is_some() && mode.is_some_and(|mode| !mode.enumerates);
        self.traced.is_rigid &= is_probe || (mode.is_some() && predicate.is_geometry());
        let is_port = mode.is_some_and(|mode| mode.operation.is_optional());
        match mode {
            Some(mode) if !mode.enumerates && mode.pattern.contains('-') => {
                let with =
                    |sign| (mode.pattern.match_indices(sign)).map(|(at, _)| goal.args().at(at));
                let inputs = with('+').filter_map(|term| values(term, bindings));
                let (inputs, mut rows) = (inputs.flatten().collect::<Vec<_>>(), Rows::default());
                if (mode
                    .operation
                    .answer(blank(), Arguments::of(&inputs), &mut rows))
                .is_ok()
                {
                    (with('-').zip(rows.values)).for_each(|(term, one)| bind(term, one, bindings));
                }
            }
            Some(mode) if mode.enumerates && predicate.marks.is_some() => {
                self.is_exact = false;
                let known = goal.args().zip(ANYWHERE).find_map(|(term, usual)| {
                    match value(term, bindings)? {
                        Value::Place(own) => Some(own.point - Point::from(usual)),
                        _ => None,
                    }
                });
                for (term, usual) in goal.args().zip(ANYWHERE) {
                    let point = Point::from(usual) + known.unwrap_or_default();
                    bind(term, Value::Place(place(point)), bindings);
                }
            }
            _ => {}
        }
        let all: Option<Vec<_>> = goal.args().map(|term| values(term, bindings)).collect();
        let mut all = all.map(|all| all.concat());
        if matches!(predicate.name(), "zigzag" | "coil")
            && let Some(Value::Number(count)) = all.as_mut().and_then(|all| all.last_mut())
            && count.min(*count + self.more) >= FEWEST_COUNTED
        {
            (*count, self.traced.is_counted) = (*count + self.more, true);
        }
        let marks = all.and_then(|all| predicate.marks_of(Arguments::of(&all)).ok());
        self.traced.is_rigid &= marks.is_some() || predicate.marks.is_none();
        let marks = marks.unwrap_or_default().0.into_iter();
        self.traced.marks.extend(marks.map(|mark| (mark, is_port)));
    }
}
