//! An entry of the table of predicates, and how it is answered.

use smallvec::SmallVec;

use super::parts::{Property, describe};
use super::relations::{Holds, Reach, relate};
use super::value::{Checked, Given, Value};
use crate::ink::scene::{Mark, Scene};
use crate::logic::plan::{Arguments, Mode, Rows};

pub type Marks = SmallVec<[Mark; 2]>;
pub type Answers = Rows<Value>;
type Run = fn(&Scene, Given<'_>, &mut Answers) -> Checked;

/// No mark may be placed farther off than this many pixels, beyond which its arithmetic overflows.
const FARTHEST: f64 = 60_000.0;

/// Everything about one predicate.
#[derive(Debug)]
pub struct Predicate {
    /// Its name with a name for each argument, as in `stroke(From, To)`.
    pub call: &'static str,
    /// What it says in English, with the arguments' names in braces.
    pub phrase: &'static str,
    /// What else a writer of rules should know.
    pub doc: &'static str,
    /// None for a compound that `grammar/shapes.pl` defines.
    pub ways: &'static [Way],
    /// What it says about the ink, given all its arguments.
    pub marks: Option<fn(Given<'_>) -> Checked<Marks>>,
}

/// One mode of a predicate.
#[derive(Debug)]
pub struct Way {
    pub pattern: &'static str,
    cost: u32,
    enumerates: bool,
    method: Method,
}

/// How a mode is answered.
#[derive(Clone, Copy, Debug)]
enum Method {
    Run(Run),
    /// By whether the predicate's marks hold.
    Marks,
    /// It always holds, and its marks count where they are there.
    Optional,
    Property(Property),
    Relation(Holds, Reach),
}

impl Way {
    /// Lists primitives.
    pub const fn generator(pattern: &'static str, cost: u32, run: Run) -> Self {
        Self::by(Method::Run(run), pattern, cost, true)
    }

    /// Works something out from its inputs, in next to no time.
    pub const fn function(pattern: &'static str, run: Run) -> Self {
        Self::by(Method::Run(run), pattern, 1, false)
    }

    /// Tests the ink in a way of its own.
    pub const fn test(pattern: &'static str, cost: u32, run: Run) -> Self {
        Self::by(Method::Run(run), pattern, cost, false)
    }

    /// Tests the predicate's marks against the ink.
    pub const fn probe(pattern: &'static str, cost: u32) -> Self {
        Self::by(Method::Marks, pattern, cost, false)
    }

    /// Claims the predicate's marks where they are there, and holds without them too.
    pub const fn optional(pattern: &'static str) -> Self {
        Self::by(Method::Optional, pattern, 1, false)
    }

    /// The modes of a predicate that says something about its first argument, a part. The patterns
    /// are those without the part and with it.
    pub const fn property([listing, given]: [&'static str; 2], property: Property) -> [Self; 2] {
        let method = Method::Property(property);
        [
            Self::by(method, listing, 100, true),
            Self::by(method, given, 2, false),
        ]
    }

    /// The modes of a relation between neighbours, which the index finds.
    pub const fn local_relation(holds: Holds, reach: Reach) -> [Self; 4] {
        let method = Method::Relation(holds, reach);
        [
            Self::by(method, "--", 400, true),
            Self::by(method, "+-", 20, true),
            Self::by(method, "-+", 20, true),
            Self::by(method, "++", 15, false),
        ]
    }

    /// The modes of a relation that holds at any distance. It would hold of too many pairs to list.
    pub const fn relation(holds: Holds) -> [Self; 3] {
        let method = Method::Relation(holds, Reach::Anywhere);
        [
            Self::by(method, "+-", 500, true),
            Self::by(method, "-+", 500, true),
            Self::by(method, "++", 10, false),
        ]
    }

    const fn by(method: Method, pattern: &'static str, cost: u32, enumerates: bool) -> Self {
        Self {
            pattern,
            cost,
            enumerates,
            method,
        }
    }
}

impl Predicate {
    pub fn name(&self) -> &'static str {
        self.call
            .split_once('(')
            .map_or(self.call, |(name, _)| name)
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'static str> {
        self.call
            .trim_end_matches(')')
            .split(['(', ','])
            .skip(1)
            .map(str::trim)
    }

    /// Whether it only builds or compares points, so that its answer is the same wherever a frame puts them.
    pub fn is_geometry(&self) -> bool {
        let is_test_of_frame = self.parameters().next() == Some("Frame")
            && !self.ways.iter().any(|way| way.pattern.contains('-'));
        super::constructors::CONSTRUCTORS
            .as_ptr_range()
            .contains(&std::ptr::from_ref(self))
            && !is_test_of_frame
    }

    /// Whether it is a shape that places its own points.
    pub fn is_placed_part(&self) -> bool {
        (super::probes::PLACED_PARTS.as_ptr_range()).contains(&std::ptr::from_ref(self))
    }

    pub fn modes(&'static self) -> Vec<Mode<Operation>> {
        let mode = |way: &'static Way| Mode {
            operation: Operation {
                predicate: self,
                way,
            },
            pattern: way.pattern,
            cost: way.cost,
            enumerates: way.enumerates,
        };
        self.ways.iter().map(mode).collect()
    }

    /// The phrase, with `arguments` in place of the parameters.
    pub fn in_english(&self, arguments: &[String]) -> String {
        let argument = |name: &str| {
            self.parameters()
                .zip(arguments)
                .find(|(own, _)| *own == name)
        };
        let pieces = self.phrase.split(['{', '}']).enumerate();
        pieces
            .map(|(at, piece)| {
                argument(piece)
                    .filter(|_| at % 2 == 1)
                    .map_or(piece, |(_, text)| text)
            })
            .collect()
    }

    /// The marks of a call with all its arguments, and the slack of the least certain point.
    pub fn marks_of(&self, arguments: Arguments<'_, Value>) -> Checked<(Marks, f64)> {
        let marks = self
            .marks
            .map_or(Ok(Marks::new()), |marks| marks(Given::new(arguments)))?;
        let slacks = arguments.values().map(|value| {
            if let Value::Place(place) = value {
                place.slack
            } else {
                0.0
            }
        });
        Ok((marks, slacks.fold(0.0, f64::max)))
    }
}

/// One predicate in one mode.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub predicate: &'static Predicate,
    pub way: &'static Way,
}

impl Operation {
    pub fn is_optional(self) -> bool {
        matches!(self.way.method, Method::Optional)
    }

    #[inline]
    pub fn answer(
        self,
        scene: &Scene,
        inputs: Arguments<'_, Value>,
        answers: &mut Answers,
    ) -> Checked {
        let (given, pattern) = (Given::new(inputs), self.way.pattern);
        match self.way.method {
            Method::Run(run) => run(scene, given, answers),
            Method::Marks => {
                answers.succeed_if(self.holds(scene, inputs)?);
                Ok(())
            }
            Method::Optional => {
                answers.succeed_if(true);
                Ok(())
            }
            Method::Property(property) => describe(scene, given, answers, property),
            Method::Relation(holds, reach) => relate(scene, pattern, given, answers, holds, reach),
        }
    }

    #[inline]
    fn holds(self, scene: &Scene, inputs: Arguments<'_, Value>) -> Checked<bool> {
        let (marks, slack) = self.predicate.marks_of(inputs)?;
        Ok(marks.iter().all(|mark| {
            mark.lies_within(FARTHEST) && scene.probe().holds(mark, slack.min(FARTHEST))
        }))
    }
}
