//! Trying the literals that one body may grow by. It changes nothing shared, so any thread may do it.

use fixedbitset::FixedBitSet;

use super::bench::Bench;
use super::constraints::Described;
use super::demand::Demand;
use super::idle::idle_variables;
use super::language::{AtomId, Atoms, Language, Shape};
use super::level::Level;
use crate::induce::fingerprint::fingerprint;
use crate::induce::literal::{Arg, first, members, part_around, select, set_of};

/// Decides which bodies are worth keeping and growing.
pub trait Judge: Sync {
    /// A body that is worth keeping.
    type Find: Send;
    /// At how many places of a program the constraints could let a clause stand.
    const PLACES: usize;
    /// Whether a clause is judged by its cover alone, and is called by no other.
    const STANDS_ALONE: bool;

    /// What a useful clause must cover that holds `body`, and has at least `size` literals.
    fn demand(&self, language: &Language, body: &[AtomId], size: usize) -> Demand<'_>;

    /// What there is to keep of a body, and whether a longer one could be of use.
    fn judge(
        &self,
        bench: &mut Bench<'_>,
        candidate: &mut Candidate<'_>,
    ) -> (Option<Self::Find>, bool);

    fn keep(&mut self, bench: &mut Bench<'_>, find: Self::Find);
}

pub struct Candidate<'a> {
    pub clause: Described<'a>,
    /// What it covers, if the learned predicates that it calls hold of everything.
    pub cover: &'a FixedBitSet,
    /// It covers no negative before this one.
    pub first_negative: usize,
    /// The positions of the literals that are not known to narrow its cover.
    pub suspects: u64,
}

pub struct Parent {
    /// Among the steps and among the bodies of its level.
    pub position: u32,
    pub number: u32,
    pub body: Atoms,
    pub shape: Shape,
    pub cover: FixedBitSet,
    /// Each literal to try, and a body of the same level that bounds its cover.
    pub extensions: Vec<(AtomId, u32)>,
}

pub enum Fate {
    /// An earlier batch has judged it.
    Known,
    RuledOut,
    Alive {
        cover: FixedBitSet,
        first_negative: usize,
    },
}

pub struct Child<Find> {
    pub atom: AtomId,
    pub key: u64,
    pub fate: Fate,
    pub find: Option<Find>,
}

pub struct Refinements<Find> {
    pub children: Vec<Child<Find>>,
    pub put_off: Vec<AtomId>,
}

/// What the bodies with one literal less tell of a body. The sets are of the literal that is left out.
struct Shorter {
    known: u64,
    numbers: smallvec::SmallVec<[u32; 12]>,
    first_negative: usize,
}

pub struct Probe<'a, J> {
    pub language: &'a Language,
    pub last: &'a Level,
    pub next: &'a Level,
    pub tracked: usize,
    pub judge: &'a J,
}

impl<J: Judge> Probe<'_, J> {
    pub fn refine(&self, bench: &mut Bench<'_>, parent: &Parent) -> Refinements<J::Find> {
        let (language, mut body) = (self.language, parent.body.clone());
        let mut refinements = Refinements {
            children: Vec::new(),
            put_off: Vec::new(),
        };
        let mut focus = 0;
        if J::STANDS_ALONE && !parent.extensions.is_empty() {
            focus = idle_variables(
                bench,
                Described {
                    language,
                    body: &body,
                    shape: parent.shape,
                },
            );
        }
        // The literal that puts idle variables to use may first need an input bound.
        if focus != 0 && language.is_directed() {
            focus |= !parent.shape.bound;
        }
        let mut cover = FixedBitSet::with_capacity(self.tracked);
        for &(atom, holder) in &parent.extensions {
            let Some(shape) = language
                .extend(parent.shape, atom)
                .filter(|_| !body.contains(&atom))
            else {
                continue;
            };
            if bench.relations.solver.is_stopped() {
                break;
            }
            body.push(atom);
            cover.clone_from(&parent.cover);
            self.last.intersect(holder, &mut cover);
            let demand = self.judge.demand(language, &body, body.len() + 1);
            if cover.count_ones(..bench.positives.min(self.tracked)) < demand.positives {
                // No longer body can do better with this literal.
            } else if focus != 0 && language.atom(atom).variables & focus == 0 {
                refinements.put_off.push(atom);
            } else if !self.repeats_a_lookup(bench, &body) {
                let key = fingerprint(&language.literals(&body), language.arity());
                let clause = Described {
                    language,
                    body: &body,
                    shape,
                };
                let (fate, find) = if self.next.numbers.contains_key(&key) {
                    (Fate::Known, None)
                } else {
                    self.consider(bench, clause, parent.number, demand, &mut cover)
                        .unwrap_or((Fate::RuledOut, None))
                };
                if body.len() < bench.bias.max_body || find.is_some() {
                    refinements.children.push(Child {
                        atom,
                        key,
                        fate,
                        find,
                    });
                }
            }
            body.pop();
        }
        refinements
    }

    fn consider(
        &self,
        bench: &mut Bench<'_>,
        clause: Described<'_>,
        parent: u32,
        demand: Demand<'_>,
        cover: &mut FixedBitSet,
    ) -> Option<(Fate, Option<J::Find>)> {
        let Described { language, body, .. } = clause;
        let (literals, arity) = (language.literals(body), language.arity());
        let first_negative = self.last.first_negatives[parent as usize] as usize;
        let longer = self.judge.demand(language, body, body.len() + 2);
        let may_grow =
            body.len() < bench.bias.max_body && longer.spare(cover, bench.positives).is_some();
        // One negative is far sooner found than all the positives.
        if J::STANDS_ALONE
            && !may_grow
            && !bench.is_noisy()
            && bench.is_soon_refuted(&literals, first_negative)
        {
            return None;
        }
        let shorter = self.shorter_bodies(body, parent, cover)?;
        if bench.constraints.is_hopeless(clause, J::PLACES) {
            return None;
        }
        // If a literal of another part can go, that shorter body has had this part tested.
        let part = part_around(&literals, body.len() - 1, arity);
        if shorter.known & !part == 0 && !cover.is_clear() {
            let mut tested = select(&literals, part);
            if body.iter().any(|&atom| language.is_learned(atom)) {
                let known = members(part).map(|position| body[position]);
                let known: Atoms = known.filter(|&atom| !language.is_learned(atom)).collect();
                tested = language.literals(&language.callable(&known, first(arity)));
            }
            if !bench.narrow(&tested, cover, demand) {
                return None;
            }
        } else {
            demand.spare(cover, bench.positives)?;
        }
        let narrowing = members(shorter.known).zip(&shorter.numbers);
        let narrowing = narrowing.filter(|(_, number)| {
            self.last.cover(**number, cover.as_slice().len()) != cover.as_slice()
        });
        let mut candidate = Candidate {
            clause,
            cover,
            first_negative: shorter.first_negative,
            suspects: narrowing.fold(first(body.len()), |set, (position, _)| {
                set & !(1 << position)
            }),
        };
        let (find, lives) = self.judge.judge(bench, &mut candidate);
        let first_negative = candidate.first_negative;
        let fate = if lives && may_grow {
            Fate::Alive {
                cover: cover.clone(),
                first_negative,
            }
        } else {
            Fate::RuledOut
        };
        Some((fate, find))
    }

    /// Narrows the cover by those of the shorter bodies. Gives `None` if one has been ruled out.
    fn shorter_bodies(
        &self,
        body: &[AtomId],
        parent: u32,
        cover: &mut FixedBitSet,
    ) -> Option<Shorter> {
        let (mut known, mut numbers) = (1 << (body.len() - 1), smallvec::smallvec![parent]);
        for position in (0..body.len() - 1).rev() {
            let mut rest = Atoms::from_slice(body);
            rest.remove(position);
            if !self.language.is_callable(&rest) {
                continue;
            }
            let key = fingerprint(&self.language.literals(&rest), self.language.arity());
            let number = match self.last.numbers.get(&key) {
                None if self.last.has_gaps => continue,
                entry => (*entry?)?,
            };
            self.last.intersect(number, cover);
            known |= 1 << position;
            numbers.push(number);
        }
        let mut shorter = Shorter {
            known,
            numbers,
            first_negative: 0,
        };
        shorter.numbers.reverse();
        let firsts = shorter
            .numbers
            .iter()
            .map(|&number| self.last.first_negatives[number as usize]);
        shorter.first_negative = firsts.max()? as usize;
        Some(shorter)
    }

    /// Whether the last literal and another look up the same key of a table. Their other
    /// variables are then equal, and a shorter clause says the same.
    fn repeats_a_lookup(&self, bench: &mut Bench<'_>, body: &[AtomId]) -> bool {
        let Some((&last, rest)) = body.split_last() else {
            return false;
        };
        if self.language.is_learned(last) || bench.constraints.demands_literals {
            return false;
        }
        let (new, arity) = (&self.language.atom(last).literal, self.language.arity());
        let is_local =
            |arg: Arg| matches!(arg, Arg::Variable(variable) if variable as usize >= arity);
        let olds = rest.iter().map(|&atom| &self.language.atom(atom).literal);
        olds.filter(|old| old.relation == new.relation).any(|old| {
            let same = set_of(old.args.iter().zip(&new.args).map(|(old, new)| old == new));
            let can_merge =
                |column: usize| is_local(old.args[column]) || is_local(new.args[column]);
            members(first(new.args.len()) & !same).all(can_merge)
                && bench.relations.is_key(new.relation, same)
        })
    }
}
