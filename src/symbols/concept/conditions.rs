//! The tests that a rule is put together from, and what each costs to say.
//!
//! A few pictures can be told apart by chance in many ways. So a rule's length is counted in bits
//! rather than literals, and a threshold costs the more, the narrower the gap that it sits in.
//!
//! A part costs 1 to 3 bits, by the order of the modes, and a word or a relation 4. A threshold costs 5, and 1.5 more each
//! time that its gap halves against the range of the measure.

use indexmap::{IndexMap, IndexSet};

use super::picture::Picture;
use super::vocabulary::{Mode, Slot, Vocabulary};
use crate::ink::geometry::rounded;
use crate::logic::syntax::{Term, TermRef, variable_name};

/// The bits of a word or a relation, than which no test is cheaper.
pub const WORD_BITS: f64 = 4.0;
/// The bits of a threshold, and what is added each time that its gap halves.
const THRESHOLD_BITS: f64 = 5.0;
const BITS_A_HALVING: f64 = 1.5;
/// A gap is judged against at least this range, for a share that hardly varies shows only noise.
const LEAST_RANGE: f64 = 0.3;
/// The bits of an exact count, and of one measure set against another. Both cost more than a clear threshold.
const EQUALITY_BITS: f64 = 7.0;
const COMPARISON_BITS: f64 = 8.0;
/// How many thresholds on one measure are offered each way.
const MOST_THRESHOLDS: usize = 4;

/// One or more goals under a name.
#[derive(Clone, Debug)]
pub struct Condition {
    /// A call whose arguments are the parts that it speaks of.
    pub head: Term,
    pub body: Vec<Term>,
    /// By argument, an input or an output.
    pub slots: Vec<Slot>,
    pub bits: f64,
    /// The position of the mode that it comes from.
    pub mode: usize,
}

impl Condition {
    pub fn name(&self) -> &str {
        self.head.root().functor().unwrap_or_default().0
    }

    pub fn introduces(&self) -> bool {
        self.slots
            .iter()
            .any(|slot| matches!(slot, Slot::Output(_)))
    }

    /// Its mode declaration.
    pub fn pattern(&self) -> Term {
        let argument = |slot: &Slot| {
            let sign = if matches!(slot, Slot::Input(_)) {
                "+"
            } else {
                "-"
            };
            Term::compound(sign, slot.kind().map(Term::atom))
        };
        Term::compound(self.name(), self.slots.iter().map(argument))
    }

    /// The clause that defines it, unless it is simply a predicate of the vocabulary.
    pub fn definition(&self) -> Option<Term> {
        (self.body != [self.head.clone()])
            .then(|| Term::clause(self.head.clone(), self.body.clone()))
    }
}

/// A call of a mode with its constants filled in, and by picture the numbers that it gave.
struct Call<'a> {
    mode: &'a Mode,
    position: usize,
    goal: Term,
    numbers: Vec<Vec<f64>>,
}

/// The conditions that `pictures` give reason to try, the cheapest first.
pub fn conditions(
    vocabulary: &Vocabulary,
    usable: &[usize],
    pictures: &[&Picture],
) -> Vec<Condition> {
    let calls: Vec<Call> = usable
        .iter()
        .flat_map(|&position| calls(vocabulary, position, pictures))
        .collect();
    let mut conditions = Vec::new();
    let mut kinds = IndexSet::new();
    for call in &calls {
        let is_only = vocabulary
            .modes
            .iter()
            .filter(|mode| mode.name == call.mode.name)
            .count()
            == 1;
        if let Some(kind) = call.mode.introduces() {
            // The types that were declared first are preferred.
            let bits = 1.0 + kinds.insert_full(kind).0 as f64;
            conditions.push(call.plain(is_only, bits));
        } else if call.mode.slots.contains(&Slot::Number) {
            conditions.extend(
                [1.0, -1.0]
                    .into_iter()
                    .flat_map(|sign| call.thresholds(sign, pictures)),
            );
            conditions.extend(call.equalities());
            conditions.extend(calls.iter().filter_map(|other| call.comparison(other)));
        } else {
            conditions.push(call.plain(is_only, WORD_BITS));
        }
    }
    conditions.sort_by(|one, other| one.bits.total_cmp(&other.bits));
    let mut names = IndexSet::new();
    conditions.retain(|condition| names.insert(condition.pattern().to_string()));
    conditions
}

fn calls<'a>(vocabulary: &'a Vocabulary, position: usize, pictures: &[&Picture]) -> Vec<Call<'a>> {
    let (mode, mut calls) = (&vocabulary.modes[position], IndexMap::new());
    let open = mode.goal();
    for (number, picture) in pictures.iter().enumerate() {
        for fact in picture.facts[position].iter().flatten() {
            let slots = || mode.slots.iter().zip(fact.root().args());
            let constants = slots().filter(|(slot, _)| **slot == Slot::Constant);
            let key: Vec<String> = constants.map(|(_, value)| value.to_string()).collect();
            let call = calls.entry(key).or_insert_with(|| {
                let argument = |((slot, value), variable): ((&Slot, TermRef), TermRef)| {
                    if *slot == Slot::Constant {
                        value.to_term()
                    } else {
                        variable.to_term()
                    }
                };
                let goal =
                    Term::compound(&mode.name, slots().zip(open.root().args()).map(argument));
                Call {
                    mode,
                    position,
                    goal,
                    numbers: vec![Vec::new(); pictures.len()],
                }
            });
            let numbers = slots().filter(|(slot, _)| **slot == Slot::Number);
            call.numbers[number].extend(numbers.filter_map(|(_, value)| value.as_number()));
        }
    }
    calls.into_values().collect()
}

impl Call<'_> {
    /// The predicate's name and constants, as one word.
    fn word(&self) -> String {
        let constants = self
            .goal
            .root()
            .args()
            .filter(|argument| argument.is_ground());
        constants.fold(self.mode.name.clone(), |word, constant| {
            format!("{word}_{constant}")
        })
    }

    fn typed_word(&self) -> String {
        format!(
            "{}_{}",
            self.mode.kinds().next().unwrap_or_default(),
            self.word()
        )
    }

    fn condition(&self, name: &str, body: Vec<Term>, bits: f64) -> Condition {
        let parts = self
            .mode
            .slots
            .iter()
            .zip(self.goal.root().args())
            .filter(|(slot, _)| slot.kind().is_some());
        let (slots, variables): (Vec<_>, Vec<_>) = parts
            .map(|(slot, part)| (slot.clone(), part.to_term()))
            .unzip();
        let head = Term::compound(&name.replace(['.', '-'], "_"), variables);
        Condition {
            head,
            body,
            slots,
            bits,
            mode: self.position,
        }
    }

    fn plain(&self, is_only: bool, bits: f64) -> Condition {
        let name = if is_only {
            self.word()
        } else {
            self.typed_word()
        };
        self.condition(&name, vec![self.goal.clone()], bits)
    }

    /// The goal, with `number` where the measure is answered.
    fn giving(&self, number: &Term) -> Term {
        let argument = |(slot, own): (&Slot, TermRef)| {
            if *slot == Slot::Number {
                number.clone()
            } else {
                own.to_term()
            }
        };
        Term::compound(
            &self.mode.name,
            self.mode
                .slots
                .iter()
                .zip(self.goal.root().args())
                .map(argument),
        )
    }

    fn is_count(&self) -> bool {
        self.numbers
            .iter()
            .flatten()
            .all(|number| number.fract() == 0.0)
    }

    /// Lower bounds if `sign` is 1, and upper bounds if it is -1.
    fn thresholds(&self, sign: f64, pictures: &[&Picture]) -> Vec<Condition> {
        // A picture has a part that passes if its extreme part does.
        let extreme =
            |numbers: &Vec<f64>| numbers.iter().map(|number| sign * number).reduce(f64::max);
        let extremes: Vec<Option<f64>> = self.numbers.iter().map(extreme).collect();
        let mut levels: Vec<f64> = extremes.iter().flatten().copied().collect();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        let passing = |level: f64, is_positive: bool| {
            let side = || {
                extremes
                    .iter()
                    .zip(pictures)
                    .filter(|(_, picture)| picture.is_positive == is_positive)
            };
            side()
                .filter(|(extreme, _)| **extreme > Some(level))
                .count() as f64
                / side().count().max(1) as f64
        };
        let contrast = |gap: &[f64]| (passing(gap[0], true) - passing(gap[0], false)).abs();
        let mut gaps: Vec<_> = levels.windows(2).map(|gap| (contrast(gap), gap)).collect();
        gaps.sort_by(|one, other| other.0.total_cmp(&one.0));
        let (number, (word, operator)) = (
            self.variable(0),
            if sign > 0.0 {
                ("over", ">")
            } else {
                ("under", "<")
            },
        );
        let threshold = |(_, gap): &(f64, &[f64])| {
            let narrowness =
                (levels[levels.len() - 1] - levels[0]).max(LEAST_RANGE) / (gap[1] - gap[0]);
            let bound = Term::float(plainest_between(sign * gap[0], sign * gap[1]));
            let name = format!("{}_{word}_{bound}", self.typed_word()).replace("_-", "_minus_");
            let body = vec![
                self.giving(&number),
                Term::compound(operator, [number.clone(), bound]),
            ];
            self.condition(
                &name,
                body,
                THRESHOLD_BITS + BITS_A_HALVING * narrowness.log2(),
            )
        };
        gaps.iter().take(MOST_THRESHOLDS).map(threshold).collect()
    }

    /// Counts that several pictures share.
    fn equalities(&self) -> Vec<Condition> {
        let mut pictures = IndexMap::<i64, usize>::new();
        for numbers in self.numbers.iter().filter(|_| self.is_count()) {
            let counts: IndexSet<i64> = numbers.iter().map(|&number| number as i64).collect();
            counts
                .into_iter()
                .for_each(|count| *pictures.entry(count).or_default() += 1);
        }
        let equality = |(count, _)| {
            let body = vec![self.giving(&Term::integer(count))];
            self.condition(
                &format!("{}_is_{count}", self.typed_word()),
                body,
                EQUALITY_BITS,
            )
        };
        pictures
            .into_iter()
            .filter(|&(_, pictures)| pictures > 1)
            .map(equality)
            .collect()
    }

    /// That this measure exceeds `other`, if that is the same with other constants.
    fn comparison(&self, other: &Self) -> Option<Condition> {
        let is_alike =
            self.mode.name == other.mode.name && self.mode.kinds().eq(other.mode.kinds());
        let (own, others) = (self.variable(0), self.variable(1));
        (is_alike && other.mode.slots.contains(&Slot::Number) && self.goal != other.goal).then(
            || {
                let body = vec![
                    self.giving(&own),
                    other.giving(&others),
                    Term::compound(">", [own, others]),
                ];
                self.condition(
                    &format!("{}_over_{}", self.typed_word(), other.word()),
                    body,
                    COMPARISON_BITS,
                )
            },
        )
    }

    /// A variable that is not among the goal's.
    fn variable(&self, nth: usize) -> Term {
        Term::variable(&variable_name(self.mode.slots.len() + nth))
    }
}

/// It lies within one part in so many of the gap from the middle, so that new pictures have room on both sides.
const GAP_PARTS: f64 = 10.0;

/// A number with few digits, close to midway between two others.
fn plainest_between(one: f64, other: f64) -> f64 {
    let middle = one.midpoint(other);
    let mut roundings = (0..f64::DIGITS as i32).map(|decimals| rounded(middle, decimals));
    roundings
        .find(|plain| (plain - middle).abs() < (one - other).abs() / GAP_PARTS)
        .unwrap_or(middle)
}
