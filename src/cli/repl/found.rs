//! The symbols that the loaded rules find on the open drawing, as predicates.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use kurbo::Point;

use super::Drawing;
use crate::cli::{Error, drawing, message};
use crate::facts::{self, Value};
use crate::logic::engine::{ForeignError, Machine, Program, Source};
use crate::logic::syntax::{Term, TermRef};
use crate::project::Project;
use crate::symbols::{Find, Rules, Sheet};

/// A predicate whose first argument is a found symbol.
pub struct Property {
    pub call: &'static str,
    pub doc: &'static str,
    /// The other arguments, once for each answer.
    rows: fn(&Find, &Sheet) -> Vec<Vec<Term>>,
}

pub const PROPERTIES: [Property; 6] = [
    Property {
        call: "found(Symbol, Class)",
        doc: "The rules find a symbol of this class. So does Class(Symbol), if that name is free.",
        rows: |find, _| vec![vec![Term::atom(&find.label)]],
    },
    Property {
        call: "found_at(Symbol, Point)",
        doc: "The middle of the symbol's box.",
        rows: |find, sheet| vec![vec![point(find.bounds.center(), sheet)]],
    },
    Property {
        call: "found_box(Symbol, Least, Greatest)",
        doc: "The corners of the symbol's upright box with the least and the greatest coordinates.",
        rows: |find, sheet| {
            let corners = [
                find.bounds.origin(),
                Point::new(find.bounds.x1, find.bounds.y1),
            ];
            vec![corners.map(|corner| point(corner, sheet)).into()]
        },
    },
    Property {
        call: "found_pose(Symbol, Degrees, Hand)",
        doc: "How far the symbol is turned clockwise, and whether it is plain or mirrored.",
        rows: |find, _| {
            let degrees = Term::integer((find.angle.round() as i64).rem_euclid(360));
            vec![vec![
                degrees,
                Term::atom(if find.mirrored { "mirrored" } else { "plain" }),
            ]]
        },
    },
    Property {
        call: "found_score(Symbol, Score)",
        doc: "How well the symbol fits its rule, from 0 to 1.",
        rows: |find, _| vec![vec![Term::float(drawing::rounded(find.score, 3))]],
    },
    Property {
        call: "found_port(Symbol, Point)",
        doc: "The outer end of one of the symbol's leads.",
        rows: |find, sheet| find.ports().map(|port| vec![point(port, sheet)]).collect(),
    },
];

impl Property {
    pub fn functor(&self) -> (&'static str, usize) {
        (
            self.call.split('(').next().unwrap_or_default(),
            self.call.split(',').count(),
        )
    }
}

fn point(units: Point, sheet: &Sheet) -> Term {
    sheet.notation().term(&Value::Place(
        sheet.scene.traced(sheet.to_units().inverse() * units),
    ))
}

pub struct Spotted {
    pub rules: Rules,
    /// By name: the class, and the number that `glyphlog spot` gives the find.
    pub finds: IndexMap<String, Find>,
}

/// Spots when first asked, and again after the rules have been loaded anew.
pub struct Finder<'a> {
    drawing: &'a Drawing,
    /// The program as it was when the clauses of `symbol/2` last changed, and where each came from.
    loaded: RefCell<(Program, Vec<Arc<Source>>)>,
    spotted: RefCell<Option<Rc<Spotted>>>,
}

impl<'a> Finder<'a> {
    pub fn install(drawing: &'a Drawing, machine: &mut Machine<'a>) -> Rc<Self> {
        let finder = Rc::new(Self {
            drawing,
            loaded: RefCell::default(),
            spotted: RefCell::default(),
        });
        for property in &PROPERTIES {
            let (finder, (name, arity)) = (finder.clone(), property.functor());
            machine.define_foreign(name, arity, move |goal| finder.solve(goal, property.rows));
        }
        finder
    }

    /// Notices whether the rules have changed, and gives each class a predicate if its name is free.
    pub fn follow_rules(self: &Rc<Self>, machine: &mut Machine<'a>) {
        let clauses = machine.program().clauses("symbol", 2);
        let sources: Vec<_> = clauses.iter().flat_map(|one| one.source.clone()).collect();
        if (sources.iter().map(Arc::as_ptr)).eq(self.loaded.borrow().1.iter().map(Arc::as_ptr)) {
            return;
        }
        self.loaded.replace((machine.program().clone(), sources));
        self.spotted.take();
        let heads = clauses
            .iter()
            .map(|clause| clause.term.root().head_and_body().0);
        for class in heads.filter_map(|head| head.args().next()?.as_atom()) {
            if !machine.program().defines(class, 1) && facts::predicate(class, 1).is_none() {
                let (finder, label) = (self.clone(), class.to_owned());
                machine.define_foreign(class, 1, move |goal| {
                    finder.solve(goal, |find, _| {
                        vec![Vec::new(); usize::from(find.label == label)]
                    })
                });
            }
        }
    }

    pub fn spotted(&self) -> Result<Rc<Spotted>, Error> {
        if let Some(spotted) = self.spotted_so_far() {
            return Ok(spotted);
        }
        let source = self.loaded.borrow().1.last().cloned();
        let source = source
            .ok_or("no rules are loaded: use `load RULES.pl` or `learn LEGEND -o RULES.pl`")?;
        let Drawing {
            path,
            reading,
            page,
            sheet,
        } = self.drawing;
        // Clauses that were typed in have no file, and so no marks.
        let mut project = match Path::new(&source.name) {
            file if file.is_file() => drawing::project(file, None, std::slice::from_ref(path))?,
            _ => Project::of_text(&source.name, String::new())?,
        };
        project.rules = Rules::of_program(self.loaded.borrow().0.clone())?;
        let findings = project.count_as_read(path, reading, page, sheet)?;
        message::notices(&findings.notices);
        let rules = project.rules;
        let named = |(find, number): (Find, usize)| (format!("{}_{number}", find.label), find);
        let finds = findings
            .into_finds()
            .into_iter()
            .zip(1..)
            .map(named)
            .collect();
        Ok(self
            .spotted
            .borrow_mut()
            .insert(Rc::new(Spotted { rules, finds }))
            .clone())
    }

    pub fn has_rules(&self) -> bool {
        !self.loaded.borrow().1.is_empty()
    }

    pub fn spotted_so_far(&self) -> Option<Rc<Spotted>> {
        self.spotted.borrow().clone()
    }

    fn solve(
        &self,
        goal: TermRef<'_>,
        rows: impl Fn(&Find, &Sheet) -> Vec<Vec<Term>>,
    ) -> Result<Vec<Term>, ForeignError> {
        let spotted = self
            .spotted()
            .map_err(|cause| ForeignError::other(&cause.to_string()))?;
        let (predicate, asked) = (
            goal.functor().unwrap_or_default().0,
            goal.args().at(0).as_atom(),
        );
        let mut solutions = Vec::new();
        for (name, find) in spotted
            .finds
            .iter()
            .filter(|(name, _)| asked.is_none_or(|asked| asked == *name))
        {
            // Leaving out what cannot match lets the last answer be known as the last.
            let may_match = |row: &Vec<Term>| {
                row.iter()
                    .zip(goal.args().skip(1))
                    .all(|(own, given)| !given.is_ground() || own.root() == given)
            };
            let solution =
                |row| Term::compound(predicate, [Term::atom(name)].into_iter().chain(row));
            solutions.extend(
                rows(find, &self.drawing.sheet)
                    .into_iter()
                    .filter(may_match)
                    .map(solution),
            );
        }
        Ok(solutions)
    }
}
