//! Lists bodies by length, each once, and none that holds a body which has been ruled out.
//!
//! A body grows by a literal that its last one has made possible, or by that of a later sibling.
//! So a literal that fails is never tried again below its parent, and few bodies are met twice.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bench::Bench;
use super::constraints::Described;
use super::language::{AtomId, Atoms, Language, Shape};
use crate::induce::Outcome;
use crate::induce::coverage::everything;
use crate::induce::fingerprint::fingerprint;
use crate::induce::literal::{Arg, first, members, part_around, select, set_of};

/// Decides which bodies are worth keeping and growing.
pub trait Judge {
    /// At how many places of a program the constraints could let a clause stand.
    const PLACES: usize;

    /// The positives that a useful clause with this body, or a longer one, must cover.
    fn least_cover(&self, language: &Language, body: &[AtomId]) -> usize;

    /// Takes note of a body, and tells whether a longer one could be of use.
    fn judge(&mut self, bench: &mut Bench<'_>, candidate: &mut Candidate<'_>) -> bool;
}

pub struct Candidate<'a> {
    pub clause: Described<'a>,
    /// What it covers, if the learned predicates that it calls hold of everything.
    pub cover: &'a FixedBitSet,
    /// It covers no negative before this one.
    pub first_negative: usize,
    /// The literals that may be idle: the body has the same variables and cover without them.
    /// Each comes with the first negative that the body may then cover.
    pub suspects: SmallVec<[(usize, usize); 4]>,
}

#[derive(Clone, Copy)]
struct Step {
    parent: u32,
    atom: AtomId,
    body: u32,
    /// The same body has been reached before, and grows from there.
    is_repeat: bool,
}

/// What is known of the living bodies of one length.
#[derive(Default)]
struct Level {
    numbers: FxHashMap<u64, u32>,
    covers: Vec<usize>,
    first_negatives: Vec<u32>,
    steps: Vec<Step>,
}

impl Level {
    fn cover(&self, body: u32, words: usize) -> &[usize] {
        &self.covers[body as usize * words..][..words]
    }

    fn add(&mut self, key: u64, cover: &FixedBitSet, first_negative: usize) -> u32 {
        let body = self.first_negatives.len() as u32;
        self.numbers.insert(key, body);
        self.covers.extend(cover.as_slice());
        self.first_negatives.push(first_negative as u32);
        body
    }
}

pub struct Bodies {
    pub language: Language,
    /// By length less one, the steps that lead to the last level.
    earlier: Vec<Vec<Step>>,
    last: Level,
    /// A cover to work on.
    cover: FixedBitSet,
    positives: usize,
}

/// A literal to try, and a body of the last level that holds it.
type Extension = (AtomId, u32);

impl Bodies {
    /// Covers are of the bench's examples, or of none if the head is an invented predicate.
    pub fn new(language: Language, bench: &Bench<'_>, has_examples: bool) -> Self {
        let cover = everything(if has_examples { bench.tracked() } else { 0 });
        let mut last = Level::default();
        let body = last.add(fingerprint(&[], 0), &cover, bench.positives);
        last.steps.push(Step {
            parent: 0,
            atom: 0,
            body,
            is_repeat: false,
        });
        Self {
            language,
            earlier: Vec::new(),
            last,
            positives: bench.positives.min(cover.len()),
            cover,
        }
    }

    /// The length of the bodies that were listed last.
    pub fn length(&self) -> usize {
        self.earlier.len()
    }

    pub fn is_exhausted(&self) -> bool {
        self.last.steps.is_empty()
    }

    /// Shows `judge` the bodies that are one literal longer.
    pub fn grow(&mut self, bench: &mut Bench<'_>, judge: &mut impl Judge) -> Result<(), Outcome> {
        /// About what a step takes in the level and its table, besides its cover.
        const BYTES_A_STEP: usize = 64;
        let mut next = Level::default();
        let mut extensions = Vec::new();
        for position in 0..self.last.steps.len() {
            let step = self.last.steps[position];
            if step.is_repeat {
                continue;
            }
            let mut body = self.body(step);
            let shape = self.language.shape(&body);
            self.list_extensions(position, &body, &shape, &mut extensions);
            for (atom, sibling) in extensions.drain(..) {
                let Some(shape) = self
                    .language
                    .extend(shape, atom)
                    .filter(|_| !body.contains(&atom))
                else {
                    continue;
                };
                body.push(atom);
                if let Some((number, is_repeat)) =
                    self.consider(bench, judge, &body, shape, [step.body, sibling], &mut next)
                {
                    next.steps.push(Step {
                        parent: position as u32,
                        atom,
                        body: number,
                        is_repeat,
                    });
                    bench.bytes += BYTES_A_STEP + size_of_val(self.cover.as_slice());
                }
                body.pop();
                bench.check()?;
            }
        }
        self.earlier
            .push(std::mem::replace(&mut self.last, next).steps);
        Ok(())
    }

    fn body(&self, mut step: Step) -> Atoms {
        let mut body = Atoms::new();
        for steps in self.earlier.iter().rev() {
            body.push(step.atom);
            step = steps[step.parent as usize];
        }
        body.reverse();
        body
    }

    fn list_extensions(
        &mut self,
        position: usize,
        body: &[AtomId],
        shape: &Shape,
        extensions: &mut Vec<Extension>,
    ) {
        let step = self.last.steps[position];
        let before = body.split_last().map(|(_, rest)| self.language.shape(rest));
        extensions.extend(
            self.language
                .opened(shape, before.as_ref())
                .iter()
                .map(|&atom| (atom, step.body)),
        );
        let Some(before) = before else { return };
        for sibling in self.last.steps[position..]
            .iter()
            .take_while(|sibling| sibling.parent == step.parent)
        {
            let atom = self.language.carry_over(sibling.atom, &before, shape);
            extensions.extend(atom.map(|atom| (atom, sibling.body)));
        }
    }

    fn intersect(&mut self, body: u32) {
        let cover = self.cover.as_mut_slice();
        let other = self.last.cover(body, cover.len());
        cover
            .iter_mut()
            .zip(other)
            .for_each(|(word, other)| *word &= other);
    }

    /// The number of the body in `next` if it lives, and whether it was there already.
    fn consider<J: Judge>(
        &mut self,
        bench: &mut Bench<'_>,
        judge: &mut J,
        body: &[AtomId],
        shape: Shape,
        parents: [u32; 2],
        next: &mut Level,
    ) -> Option<(u32, bool)> {
        let least = judge.least_cover(&self.language, body);
        self.cover.insert_range(..);
        parents
            .into_iter()
            .for_each(|parent| self.intersect(parent));
        if self.cover.count_ones(..self.positives) < least || self.repeats_a_lookup(bench, body) {
            return None;
        }
        let shorter = self.shorter_bodies(body, parents[0], least)?;
        let (language, arity) = (&self.language, self.language.arity());
        let (literals, clause) = (
            language.literals(body),
            Described {
                language,
                body,
                shape,
            },
        );
        let key = fingerprint(&literals, arity);
        if let Some(&number) = next.numbers.get(&key) {
            return Some((number, true));
        }
        if bench.constraints.is_hopeless(clause, J::PLACES) {
            return None;
        }
        // If a literal of another part can go, that shorter body has had this part tested.
        let part = part_around(&literals, body.len() - 1, arity);
        if shorter
            .iter()
            .all(|&(position, _)| part >> position & 1 == 1)
            && !self.cover.is_clear()
        {
            let mut tested = select(&literals, part);
            if body.iter().any(|&atom| language.is_learned(atom)) {
                let known: Atoms = members(part)
                    .map(|position| body[position])
                    .filter(|&atom| !language.is_learned(atom))
                    .collect();
                tested = language.literals(&language.callable(&known, first(arity)));
            }
            if !bench.narrow(&tested, &mut self.cover, least) {
                return None;
            }
        }
        let mut candidate = self.candidate(clause, &shorter);
        let lives = judge.judge(bench, &mut candidate) && body.len() < bench.bias.max_body;
        lives.then(|| (next.add(key, &self.cover, candidate.first_negative), false))
    }

    /// The body whose cover is the one in hand, given its [shorter bodies](Self::shorter_bodies).
    fn candidate<'a>(&'a self, clause: Described<'a>, shorter: &[(usize, u32)]) -> Candidate<'a> {
        let Described {
            language,
            body,
            shape,
        } = clause;
        let first_negative =
            |&(_, shorter): &(usize, u32)| self.last.first_negatives[shorter as usize] as usize;
        let is_suspect = |&&(position, shorter): &&(usize, u32)| {
            let others = members(first(body.len()) & !(1 << position));
            others.fold(0, |used, other| used | language.atom(body[other]).variables) == shape.used
                && self.last.cover(shorter, self.cover.as_slice().len()) == self.cover.as_slice()
        };
        Candidate {
            clause,
            cover: &self.cover,
            first_negative: shorter.iter().map(first_negative).max().unwrap_or_default(),
            suspects: shorter
                .iter()
                .filter(is_suspect)
                .map(|suspect| (suspect.0, first_negative(suspect)))
                .collect(),
        }
    }

    /// Each literal that the body can do without, and the number of what is left. Narrows the
    /// cover by theirs. Gives `None` if one has been ruled out, or too few positives remain.
    fn shorter_bodies(
        &mut self,
        body: &[AtomId],
        parent: u32,
        least: usize,
    ) -> Option<SmallVec<[(usize, u32); 12]>> {
        let mut shorter = SmallVec::from_slice(&[(body.len() - 1, parent)]);
        for position in (0..body.len() - 1).rev() {
            let mut rest = Atoms::from_slice(body);
            rest.remove(position);
            if self
                .language
                .callable(&rest, self.language.head_inputs())
                .len()
                < rest.len()
            {
                continue;
            }
            let key = fingerprint(&self.language.literals(&rest), self.language.arity());
            let number = *self.last.numbers.get(&key)?;
            self.intersect(number);
            if self.cover.count_ones(..self.positives) < least {
                return None;
            }
            shorter.push((position, number));
        }
        Some(shorter)
    }

    /// Whether the last literal and another look up the same key of a table. Their other
    /// variables are then equal, and a shorter clause says the same.
    fn repeats_a_lookup(&self, bench: &mut Bench<'_>, body: &[AtomId]) -> bool {
        let Some((&last, rest)) = body.split_last() else {
            return false;
        };
        let (new, arity) = (&self.language.atom(last).literal, self.language.arity());
        let alike = rest
            .iter()
            .map(|&atom| &self.language.atom(atom).literal)
            .filter(|old| old.relation == new.relation);
        !self.language.is_learned(last) && !bench.constraints.demands_literals && { alike }.any(
            |old| {
                let same = set_of(old.args.iter().zip(&new.args).map(|(old, new)| old == new));
                let is_local =
                    |arg: Arg| matches!(arg, Arg::Variable(variable) if variable as usize >= arity);
                let can_merge =
                    |column: usize| is_local(old.args[column]) || is_local(new.args[column]);
                members(first(new.args.len()) & !same).all(can_merge)
                    && bench.relations.is_key(new.relation, same)
            },
        )
    }
}
