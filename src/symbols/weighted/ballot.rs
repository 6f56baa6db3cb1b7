//! The weighted clauses of a rules file, and counting their votes.

use indexmap::IndexMap;

use super::clause::{Clause, best_pose, best_vote, chances};
use crate::facts::graded::{self, Sketches, VOTE};
use crate::ink::read::Page;
use crate::ink::sketch::{Pose, Reading, Sketch, Source, SymbolInk};
use crate::logic::engine::{Machine, Program};
use crate::logic::syntax::{SourceError, Term, TermRef, parse_clauses};
use crate::model::{HEAVIEST_VOTE, Weighted, Written};

/// What the vote of one class in one pose may take on the machine. A learned one takes about a thousand.
const INFERENCES: u64 = 1_000_000;

/// The clauses of one class.
pub struct ClassRules {
    /// A position in [`Rules::classes`](crate::symbols::Rules::classes).
    pub class: usize,
    pub written: Vec<Written>,
    /// Those that are plain conjunctions of graded literals.
    compiled: Vec<Clause>,
}

/// All the clauses of `weighted/3`.
#[derive(Default)]
pub struct Ballot {
    pub(super) classes: Vec<ClassRules>,
    /// The vote of "none of these", for each kind of input.
    none: [f32; 2],
    pub(super) sketches: Sketches,
    /// With the vote in it.
    pub(super) program: Program,
    /// Whether the file's vote is the one that ships, so that plain clauses need no machine.
    is_standard: bool,
}

impl ClassRules {
    /// Its best pose and its vote there, as the file's own `vote/3` has it.
    pub fn vote_on(&self, machine: &mut Machine<'_>) -> Result<(Pose, f32), SourceError> {
        let first = &self.written[0];
        let name = first.term.root().head_and_body().0.args().at(0);
        best_pose(|pose| {
            let args = [
                name.to_term(),
                graded::pose_term(pose),
                Term::variable("Number"),
            ];
            number(machine, &Term::compound("vote", args), first)
        })
    }
}

/// Its weight and body, if it has no goal but graded literals about its glyph.
fn compiled(
    Weighted { clause, weight, .. }: &Weighted,
    sketches: &Sketches,
) -> Result<Option<Clause>, SourceError> {
    let (glyph, goals) = (clause.head().args().at(2), clause.body());
    let mut body = Vec::new();
    for goal in goals {
        let is_written_out = goal.args().skip(1).all(TermRef::is_ground);
        let stated = if is_written_out {
            graded::statement(goal, sketches).map_err(|(part, cause)| clause.error(part, cause))?
        } else {
            None
        };
        body.push(stated.filter(|_| goal.args().at(0).as_variable() == glyph.as_variable()));
    }
    let body: Option<Vec<_>> = body.into_iter().collect();
    Ok(body
        .filter(|_| glyph.as_variable().is_some())
        .map(|body| Clause::new(*weight as f32, body)))
}

/// The clauses of `weighted/3` by class, in the order of the file.
fn classes(clauses: Vec<Weighted>, sketches: &Sketches) -> Result<Vec<ClassRules>, SourceError> {
    let mut classes = IndexMap::new();
    for one in clauses {
        let class = one.class;
        let class_rules = classes.entry(class).or_insert_with(|| ClassRules {
            class,
            written: Vec::new(),
            compiled: Vec::new(),
        });
        class_rules.compiled.extend(compiled(&one, sketches)?);
        class_rules.written.push(one.clause);
    }
    Ok(classes.into_values().collect())
}

impl Ballot {
    pub fn new(clauses: Vec<Weighted>, program: &Program) -> Result<Self, SourceError> {
        let sketches = if clauses.is_empty() {
            Sketches::default()
        } else {
            Sketches::of(program)?
        };
        let mut ballot = Self {
            classes: classes(clauses, &sketches)?,
            sketches,
            ..Self::default()
        };
        if !ballot.is_empty() {
            ballot.read_none(program)?;
            ballot.read_vote(program)?;
        }
        Ok(ballot)
    }

    fn read_none(&mut self, program: &Program) -> Result<(), SourceError> {
        const ADVICE: &str = "write none_of_these(picture, Vote) or none_of_these(sheet, Vote), with a number for Vote";
        let read = |[input, vote]: [TermRef; 2]| {
            let input = match input.as_atom()? {
                "picture" => Source::Picture,
                "sheet" => Source::Sheet,
                _ => return None,
            };
            Some((
                input,
                vote.as_number().filter(|vote| vote.abs() < HEAVIEST_VOTE)?,
            ))
        };
        for fact in Written::all(program, "none_of_these", 2) {
            let whole = fact.term.root();
            let stated = whole.args_of("none_of_these").and_then(read);
            let (input, vote) = stated.ok_or_else(|| fact.error(whole, ADVICE))?;
            self.none[input as usize] = vote as f32;
        }
        Ok(())
    }

    /// Takes the file's own `vote/3` and `truth/2`, or else those that ship.
    fn read_vote(&mut self, program: &Program) -> Result<(), SourceError> {
        const VALID: &str = "the vote that ships is valid";
        let own: Vec<Written> = [("vote", 3), ("truth", 2)]
            .into_iter()
            .flat_map(|(name, arity)| Written::all(program, name, arity))
            .collect();
        if let Some(first) = own.first().filter(|_| !program.defines("vote", 3)) {
            return Err(first.error(
                first.term.root().head_and_body().0,
                "truth/2 is defined but vote/3 is not: give both, or neither",
            ));
        }
        let standard = parse_clauses("vote.pl", VOTE).expect(VALID);
        let is_copy = own
            .iter()
            .map(|clause| clause.term.to_string())
            .eq(standard.iter().map(Term::to_string));
        let is_redefined = program
            .predicates()
            .into_iter()
            .any(|(name, arity)| graded::is_graded(name, arity));
        self.is_standard = !is_redefined && (own.is_empty() || is_copy);
        self.program = program.clone();
        if own.is_empty() {
            self.program.consult_text("vote.pl", VOTE).expect(VALID);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    /// How the clauses see a picture of one symbol. None if it is blank.
    pub(super) fn read_picture(&self, page: &Page) -> Option<Reading> {
        self.read(Sketch::of(&SymbolInk::of(&page.grey).ink), Source::Picture)
    }

    pub fn read(&self, sketch: Sketch, source: Source) -> Option<Reading> {
        self.sketches.read(sketch, source)
    }

    pub(super) fn none(&self, input: Source) -> f32 {
        self.none[input as usize]
    }

    pub(super) fn machine<'a>(&'a self, reading: &'a Reading) -> Machine<'a> {
        let mut machine = Machine::new(&self.program);
        machine.write_to(std::io::stderr());
        graded::define_on(&mut machine, move |goal, _| {
            graded::degree(goal, &self.sketches, Some(reading))
        });
        machine
    }

    /// The best pose of each class for a glyph, and its vote there.
    pub(super) fn votes(&self, reading: &Reading) -> Result<Vec<(Pose, f32)>, SourceError> {
        let mut machine = None;
        let vote = |class_rules: &ClassRules| {
            if self.is_standard && class_rules.compiled.len() == class_rules.written.len() {
                return Ok(best_vote(&class_rules.compiled, reading));
            }
            let machine = machine.get_or_insert_with(|| self.machine(reading));
            class_rules.vote_on(machine)
        };
        self.classes.iter().map(vote).collect()
    }

    /// The chance of each class, and last that of none of them.
    pub(super) fn chances(&self, votes: &[(Pose, f32)], input: Source) -> Vec<f64> {
        chances(
            votes
                .iter()
                .map(|&(_, vote)| vote)
                .chain([self.none(input)]),
        )
    }

    /// Each class with its chance for a picture, and the chance that it is of none.
    pub fn name(&self, reading: &Reading) -> Result<(Vec<(usize, f64)>, f64), SourceError> {
        let chances = self.chances(&self.votes(reading)?, Source::Picture);
        let classes = self.classes.iter().map(|class_rules| class_rules.class);
        Ok((
            classes.zip(chances.iter().copied()).collect(),
            chances[self.classes.len()],
        ))
    }
}

/// What `goal` makes of its variable `Number`. An error names `clause`.
pub fn number(
    machine: &mut Machine<'_>,
    goal: &Term,
    clause: &Written,
) -> Result<f32, SourceError> {
    let error = |cause: String| {
        clause.error(
            clause.term.root().head_and_body().0,
            format!("the vote of this class {cause}"),
        )
    };
    let answer = machine
        .solve_loaded(goal.root())
        .within(INFERENCES)
        .next()
        .transpose();
    let answer = answer.map_err(|stop| error(format!("cannot be counted: {stop}")))?;
    let number = answer.and_then(|answer| answer.get("Number")?.as_number());
    number
        .filter(|number| number.abs() < HEAVIEST_VOTE.powi(2))
        .map(|number| number as f32)
        .ok_or_else(|| error("fails, or is no number".to_owned()))
}
