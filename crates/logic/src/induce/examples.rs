//! Reading a file of examples.

use std::path::Path;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::TaskError;
use crate::engine::{Machine, Program, Source};
use crate::syntax::{Dialect, Leaf, Reader, SourceError, Term, TermRef};

/// What rules that list examples may spend.
const LISTING: u64 = 100_000_000;
const MOST_LISTED: usize = 2_000_000;
/// A long file is read in pieces of about this many bytes at once.
const PIECE: usize = 1 << 16;

/// How a file tells its positives from its negatives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Labels {
    /// By `pos/1` and `neg/1`, which may have rules.
    Written,
    AllPositive,
    AllNegative,
}

impl Labels {
    /// Aleph's `.f` and `.n` files hold one side each.
    pub fn of(path: &Path) -> Self {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("f") => Self::AllPositive,
            Some("n") => Self::AllNegative,
            _ => Self::Written,
        }
    }

    /// The side and the example that a clause states, if it states one.
    fn split(self, clause: TermRef<'_>) -> Option<(usize, TermRef<'_>)> {
        match (self, clause.functor()?) {
            (_, (":-", _)) => None,
            (Self::Written, ("pos", 1)) => Some((0, clause.args().at(0))),
            (Self::Written, ("neg", 1)) => Some((1, clause.args().at(0))),
            (Self::Written, _) => None,
            (Self::AllPositive, _) => Some((0, clause)),
            (Self::AllNegative, _) => Some((1, clause)),
        }
    }
}

#[derive(Default)]
struct Reading {
    sides: [Vec<Term>; 2],
    malformed: Vec<SourceError>,
    misfit: Option<SourceError>,
    /// Some clause is neither an example nor a directive.
    has_rules: bool,
}

struct ExampleFile<'a> {
    source: Source,
    labels: Labels,
    dialect: &'a Dialect,
    target: Option<(&'a str, usize)>,
}

/// The positives and the negatives in a file, which must be facts of `target` if there is one.
/// A malformed clause is skipped, and adds to `warnings`.
pub fn read_examples(
    background: &Program,
    path: &Path,
    labels: Labels,
    target: Option<(&str, usize)>,
    warnings: &mut Vec<String>,
) -> Result<[Vec<Term>; 2], TaskError> {
    let file = ExampleFile {
        source: Source::read(path)?,
        labels,
        dialect: &background.dialect,
        target,
    };
    let reading = file
        .read_in_pieces()
        .unwrap_or_else(|| file.read(&file.source.text));
    warnings.extend(
        reading
            .malformed
            .into_iter()
            .map(|error| error.skipped().to_string()),
    );
    match reading.misfit {
        Some(error) => Err(error.into()),
        None if reading.has_rules && labels == Labels::Written => file.derive(background, path),
        None => Ok(reading.sides),
    }
}

impl ExampleFile<'_> {
    fn fault(&self, side: usize, example: TermRef<'_>) -> Option<String> {
        match self.target {
            Some((name, arity)) if example.functor() != Some((name, arity)) => {
                Some(format!("expected a fact of {name}/{arity}"))
            }
            _ => (side == 0 && !example.is_ground())
                .then(|| "a positive may have no variables".into()),
        }
    }

    /// Takes examples of atoms and numbers for as long as they come, without parsing them in full.
    fn read_flat<'text>(
        &self,
        mut reader: Reader<'text>,
        sides: &mut [Vec<Term>; 2],
    ) -> Reader<'text> {
        let mut leaves = Vec::new();
        loop {
            let offset = reader.offset();
            let (side, name) = match reader.next_labelled_fact(&mut leaves) {
                Some([label, name])
                    if self.target == Some((&name, leaves.len()))
                        && self.labels == Labels::Written =>
                {
                    (
                        ["pos", "neg"].iter().position(|known| *known == label),
                        name,
                    )
                }
                _ => return reader.starting_at(offset),
            };
            let Some(side) = side else {
                return reader.starting_at(offset);
            };
            sides[side].push(Term::build(|builder| {
                let node = |leaf: &Leaf<'_>| match leaf {
                    Leaf::Atom(name) => builder.atom(name),
                    Leaf::Integer(number) => builder.integer(*number),
                    Leaf::Float(number) => builder.float(*number),
                };
                let args: SmallVec<[_; 8]> = leaves.iter().map(node).collect();
                builder.compound(&name, &args)
            }));
        }
    }

    fn read(&self, text: &str) -> Reading {
        let (mut reader, mut reading) = (Reader::new(&self.source.name, text), Reading::default());
        loop {
            reader = self.read_flat(reader, &mut reading.sides);
            let Some(read) = reader.next_clause(self.dialect) else {
                break;
            };
            let Ok(term) = read.map_err(|error| reading.malformed.push(error)) else {
                continue;
            };
            let Some((side, example)) = self.labels.split(term.root()) else {
                reading.has_rules |= term.root().functor() != Some((":-", 1));
                continue;
            };
            if let Some(cause) = self.fault(side, example) {
                let place = example.span().unwrap_or_default();
                reading.misfit = Some(SourceError::new(&self.source.name, text, place, cause));
                break;
            }
            reading.sides[side].push(example.to_term());
        }
        reading
    }

    /// Gives `None` if a piece holds anything but sound examples, as one does that is cut within a
    /// comment or a quotation.
    fn read_in_pieces(&self) -> Option<Reading> {
        let (mut rest, mut pieces) = (self.source.text.as_str(), Vec::new());
        while let Some(at) = (rest.as_bytes().iter().skip(PIECE)).position(|&byte| byte == b'\n') {
            let (piece, after) = rest.split_at(PIECE + at + 1);
            pieces.push(piece);
            rest = after;
        }
        pieces.first()?;
        pieces.push(rest);
        let mut whole = Reading::default();
        for piece in pieces
            .par_iter()
            .map(|piece| self.read(piece))
            .collect::<Vec<_>>()
        {
            if piece.has_rules || piece.misfit.is_some() || !piece.malformed.is_empty() {
                return None;
            }
            (whole.sides.iter_mut().zip(piece.sides)).for_each(|(all, more)| all.extend(more));
        }
        Some(whole)
    }

    /// Consults the file, and lists the answers of `pos/1` and `neg/1`.
    fn derive(&self, background: &Program, path: &Path) -> Result<[Vec<Term>; 2], TaskError> {
        let mut machine = Machine::new(background);
        machine.skip_bad_clauses();
        machine.limit_directives(LISTING);
        machine.write_to(std::io::stderr());
        machine.consult_file(path)?;
        let mut sides = [Vec::new(), Vec::new()];
        for (side, label) in ["pos", "neg"].into_iter().enumerate() {
            if !machine.program().defines(label, 1) {
                continue;
            }
            let invalid =
                |cause| TaskError::Invalid(format!("{}: {label}/1: {cause}", self.source.name));
            let goal = Term::compound(label, [Term::variable("Example")]);
            for answer in machine.solve_loaded(goal.root()).within(LISTING) {
                let answer = answer.map_err(|stop| invalid(stop.to_string()))?;
                for (_, example) in answer.bindings() {
                    if let Some(cause) = self.fault(side, example) {
                        return Err(invalid(format!("{cause}, found {example:.200}")));
                    }
                    sides[side].push(example.to_term());
                }
                if sides[side].len() > MOST_LISTED {
                    return Err(invalid(format!(
                        "it lists more than {MOST_LISTED} examples"
                    )));
                }
            }
        }
        Ok(sides)
    }
}
