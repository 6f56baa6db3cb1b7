//! Learning what tells some pictures from others, as Santosh does with Aleph, and applying it.
//!
//! Each [`Picture`] is lowered to ground facts in a [`Vocabulary`]. The facts suggest conditions,
//! such as thresholds, and the top-down search puts those together into clauses of `concept/2`.

mod conditions;
mod corpus;
mod picture;
mod search;
mod tasks;
mod validation;
mod vocabulary;
mod writing;

pub use picture::Picture;
pub use tasks::{aleph_task, popper_task};
pub use validation::Confusion;
pub use vocabulary::{Base, Vocabulary};

use indexmap::IndexMap;

use serde::Serialize;

use crate::facts::Notation;
use crate::logic::engine::{LoadError, Machine, Program, Stop};
use crate::logic::syntax::{Term, portray_clause};
use corpus::Corpus;
use vocabulary::DRAWING;
use writing::{CONCEPT, file, in_english};

/// What deciding one picture may take.
const INFERENCES: u64 = 200_000_000;

/// A theory and how well it does. Pictures are given by their names.
#[derive(Clone, Debug, Serialize)]
pub struct Concept {
    pub label: String,
    pub rules: Vec<Rule>,
    pub positives_covered: Vec<String>,
    pub positives_missed: Vec<String>,
    pub negatives_covered: Vec<String>,
    /// A positive, and the rule as it holds of it.
    pub proof: Option<(String, String)>,
    /// Groups of positives and negatives of which the vocabulary says the same.
    pub conflicts: Vec<Vec<String>>,
    pub validation: Option<Confusion>,
    /// The rules file.
    #[serde(skip)]
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    pub clause: String,
    pub english: String,
    pub positives: usize,
    pub negatives: usize,
}

/// Learns what tells the positives from the negatives, and checks the method on up to `folds` folds.
pub fn learn(
    label: &str,
    vocabulary: &Vocabulary,
    pictures: &[Picture],
    folds: usize,
) -> Result<Concept, LoadError> {
    let corpus = Corpus::new(vocabulary, pictures)?;
    let all = Vec::from_iter(pictures);
    let (rules, validation) = rayon::join(
        || corpus.rules(label, &all),
        || corpus.validation(label, folds),
    );
    let (rules, validation) = (rules?, validation?);
    let proofs: Vec<_> = rules
        .iter()
        .map(|rule| corpus.proofs(rule, pictures.iter()))
        .collect();
    let proof = |at: usize| proofs.iter().find_map(|proofs| proofs[at].as_ref());
    let positions = |is_positive: bool| {
        (0..pictures.len()).filter(move |&at| pictures[at].is_positive == is_positive)
    };
    let names = |is_positive: bool, is_covered: bool| {
        let wanted = positions(is_positive).filter(|&at| proof(at).is_some() == is_covered);
        wanted.map(|at| pictures[at].name.clone()).collect()
    };
    let report = |(rule, proofs): (&Term, &Vec<Option<Term>>)| {
        let covered = |is_positive| {
            positions(is_positive)
                .filter(|&at| proofs[at].is_some())
                .count()
        };
        Rule {
            clause: portray_clause(rule.root()),
            english: rule
                .root()
                .args_of(":-")
                .map_or("always".to_owned(), |[_, body]| in_english(body)),
            positives: covered(true),
            negatives: covered(false),
        }
    };
    let rules: Vec<Rule> = rules.iter().zip(&proofs).map(report).collect();
    Ok(Concept {
        label: label.to_owned(),
        positives_covered: names(true, true),
        positives_missed: names(true, false),
        negatives_covered: names(false, true),
        proof: positions(true)
            .find_map(|at| Some((pictures[at].name.clone(), portray_clause(proof(at)?.root())))),
        conflicts: conflicts(&all),
        validation,
        text: file(
            label,
            &rules,
            vocabulary,
            [true, false].map(|side| positions(side).count()),
        ),
        rules,
    })
}

/// The first class of which `concept/2` holds, if `program` defines that.
pub fn class_of(program: &Program, drawing: Notation<'_>) -> Result<Option<String>, Stop> {
    if !program.defines(CONCEPT, 2) {
        return Ok(None);
    }
    let mut machine = Machine::new(program);
    machine.write_to(std::io::stderr());
    drawing.define_on(&mut machine);
    let goal = Term::compound(CONCEPT, [Term::variable("Class"), Term::atom(DRAWING)]);
    let answer = machine
        .solve_loaded(goal.root())
        .within(INFERENCES)
        .next()
        .transpose()?;
    let class = answer.as_ref().and_then(|answer| answer.get("Class"));
    Ok(class.map(|class| {
        class
            .as_atom()
            .map_or_else(|| class.to_string(), str::to_owned)
    }))
}

impl Corpus<'_> {
    fn rules(&self, label: &str, pictures: &[&Picture]) -> Result<Vec<Term>, LoadError> {
        // No rule can part lookalikes, so only a majority among them has a say.
        let mut heard = Vec::new();
        for group in lookalikes(pictures) {
            let has_majority = |one: &&&Picture| {
                2 * group
                    .iter()
                    .filter(|other| other.is_positive == one.is_positive)
                    .count()
                    > group.len()
            };
            heard.extend(group.iter().filter(has_majority));
        }
        let conditions = conditions::conditions(self.vocabulary, &self.usable, &heard);
        let theory =
            search::cheapest_theory(&self.program, &conditions, &heard, self.vocabulary.negates)?;
        Ok(writing::rules(label, &theory, &conditions))
    }
}

/// The names in each group of lookalikes that has both positives and negatives.
fn conflicts(pictures: &[&Picture]) -> Vec<Vec<String>> {
    let is_mixed = |group: &Vec<&Picture>| {
        group
            .iter()
            .any(|one| one.is_positive != group[0].is_positive)
    };
    let names = |group: Vec<&Picture>| group.iter().map(|picture| picture.name.clone()).collect();
    lookalikes(pictures)
        .into_iter()
        .filter(is_mixed)
        .map(names)
        .collect()
}

/// The pictures in groups of which the vocabulary says the same.
fn lookalikes<'a>(pictures: &[&'a Picture]) -> Vec<Vec<&'a Picture>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    pictures
        .iter()
        .for_each(|&picture| groups.entry(picture.likeness()).or_default().push(picture));
    groups.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::syntax::parse_term;

    /// Symbols 225_2 and 226_2 as Santosh (2018, section 7.3.2) describes them, and four made-up negatives.
    const SYMBOLS: &str = "
        symbol(img_225_2, [170-cornerne, 171-cornernw, 172-cornerse, 173-extremity],
            [nw(170, 171), n(170, 172), nw(170, 173), se(171, 170), ne(171, 172), n(171, 173),
             s(172, 170), sw(172, 171), w(172, 173), se(173, 170), s(173, 171), e(173, 172)]).
        symbol(img_226_2, [174-circle, 175-cornerne, 176-cornerse, 177-cornersw],
            [e(174, 175), e(174, 176), inside(174, 177), w(175, 174), n(175, 176), nw(175, 177),
             w(176, 174), s(176, 175), w(176, 177), inside(177, 174), se(177, 175), e(177, 176)]).
        symbol(upside_down, [1-cornerne, 2-cornerse, 3-circle], [s(1, 2), n(2, 1), w(1, 3), e(3, 1), nw(2, 3), se(3, 2)]).
        symbol(other_top, [4-cornernw, 5-cornerse, 6-cornerne, 7-circle],
            [n(4, 5), s(5, 4), nw(4, 7), se(7, 4), w(5, 7), e(7, 5), nw(6, 7), se(7, 6), w(6, 4), e(4, 6), nw(6, 5), se(5, 6)]).
        symbol(other_foot, [8-cornerne, 9-cornersw, 10-cornerse], [n(8, 9), s(9, 8), e(9, 10), w(10, 9), ne(8, 10), sw(10, 8)]).
        symbol(ringed, [11-circle, 12-extremity], [inside(11, 12), inside(12, 11)]).

        name_of(Number, Name) :- atom_concat(primitive_, Number, Name).
        has(Image, Name) :- symbol(Image, Parts, _), member(Number-_, Parts), name_of(Number, Name).
        type(Name, Kind) :- symbol(_, Parts, _), member(Number-Kind, Parts), name_of(Number, Name).
        said(Word, One, Other) :-
            symbol(_, _, Facts), member(Fact, Facts), Fact =.. [Word, A, B], name_of(A, One), name_of(B, Other).
        :- forall(member(W, [n, ne, e, se, s, sw, w, nw, inside]), (H =.. [W, A, B], assertz((H :- said(W, A, B))))).
    ";

    #[test]
    fn the_books_facts_give_the_books_rule() {
        let (vocabulary, mut program) = (
            Vocabulary::new(Base::Book, Vec::new()).unwrap(),
            Program::new(),
        );
        program.consult_text("symbols.pl", SYMBOLS).unwrap();
        let picture = |name: &str| Picture {
            name: name.to_owned(),
            is_positive: name.starts_with("img"),
            id: name.to_owned(),
            facts: vocabulary
                .facts(&mut Machine::new(&program), name, name)
                .unwrap(),
        };
        let pictures = [
            "img_225_2",
            "img_226_2",
            "upside_down",
            "other_top",
            "other_foot",
            "ringed",
        ]
        .map(picture);

        let concept = learn("symbol", &vocabulary, &pictures, 0).unwrap();

        let [rule] = concept.rules.as_slice() else {
            panic!("{concept:?}")
        };
        let wanted = "concept(symbol, X) :- has(X, Y), has(X, Z), type(Y, cornerne), type(Z, cornerse), n(Y, Z)";
        assert_eq!(
            parse_term(&rule.clause).unwrap(),
            parse_term(wanted).unwrap()
        );
        assert_eq!((rule.positives, rule.negatives), (2, 0));
        let (name, proof) = concept.proof.unwrap();
        assert!(
            name == "img_225_2"
                && proof.contains("n(img_225_2_primitive_170, img_225_2_primitive_172)"),
            "{proof}"
        );
    }
}
