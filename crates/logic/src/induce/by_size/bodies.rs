//! Lists bodies by length, each once, and none that holds a body which has been ruled out.
//!
//! A body grows by a literal that its last one has made possible, by that of a later sibling, or by
//! one that its parent put off. So a literal that fails is never tried again below its parent, and
//! few bodies are met twice.

use super::bench::Bench;
use super::language::{Atoms, Language};
use super::level::{Level, Step};
use super::probe::{Fate, Judge, Parent, Probe, Refinements};
use super::workers::Workers;
use crate::induce::Outcome;
use crate::induce::coverage::everything;
use crate::induce::fingerprint::fingerprint;

/// The parents that are grown at once. Their children learn nothing from each other, so short
/// bodies, which are few and have many children, go in smaller batches.
const LARGEST_BATCH: usize = 256;
const SMALLEST_BATCH: usize = 8;
const BATCHES: usize = 16;
/// About what a body takes in a level and its table, besides its cover.
const BYTES_A_BODY: usize = 40;

#[derive(Clone)]
pub struct Bodies {
    pub language: Language,
    /// By length less one, the steps that lead to the last level.
    earlier: Vec<Vec<Step>>,
    last: Level,
    /// The examples that a cover is of.
    tracked: usize,
}

impl Bodies {
    /// Covers are of the bench's examples, or of none if the head is an invented predicate.
    pub fn new(language: Language, bench: &Bench<'_>, has_examples: bool) -> Self {
        let tracked = if has_examples { bench.tracked() } else { 0 };
        let mut last = Level::default();
        last.add(fingerprint(&[], 0), &everything(tracked), bench.positives);
        last.steps.push(Step::default());
        Self {
            language,
            earlier: Vec::new(),
            last,
            tracked,
        }
    }

    /// The length of the bodies that were listed last.
    pub fn length(&self) -> usize {
        self.earlier.len()
    }

    /// How many of them may grow.
    pub fn living(&self) -> usize {
        self.last.steps.len()
    }

    /// Shows `judge` the bodies that are one literal longer.
    pub fn grow<'a, J: Judge>(
        &mut self,
        bench: &mut Bench<'a>,
        workers: &mut Workers<'a>,
        judge: &mut J,
    ) -> Result<(), Outcome> {
        let mut next = Level {
            has_gaps: self.last.has_gaps,
            ..Level::default()
        };
        let batch = (self.living() / BATCHES).clamp(SMALLEST_BATCH, LARGEST_BATCH);
        for start in (0..self.living()).step_by(batch) {
            let positions = start..self.living().min(start + batch);
            let parents = Vec::from_iter(
                positions.filter_map(|position| self.parent(position, bench, judge)),
            );
            let probe = Probe {
                language: &self.language,
                last: &self.last,
                next: &next,
                tracked: self.tracked,
                judge,
            };
            let all_refinements =
                workers.map(bench, &parents, |bench, parent| probe.refine(bench, parent));
            // What a stopped test has counted means nothing.
            bench.check()?;
            let before = next.bytes;
            for (parent, refinements) in parents.iter().zip(all_refinements) {
                settle(&mut next, parent.position, refinements, |find| {
                    judge.keep(bench, find)
                });
            }
            bench.bytes += next.bytes - before;
        }
        let last = std::mem::replace(&mut self.last, next);
        bench.bytes = (bench.bytes + size_of_val(last.steps.as_slice())).saturating_sub(last.bytes);
        self.earlier.push(last.steps);
        Ok(())
    }

    /// The body that the step at `position` reaches, with the literals to try on it, if it is to grow.
    fn parent(&mut self, position: usize, bench: &Bench<'_>, judge: &impl Judge) -> Option<Parent> {
        let step = Some(self.last.steps[position]).filter(|step| !step.is_repeat)?;
        let (mut body, mut earlier) = (Atoms::new(), step);
        for steps in self.earlier.iter().rev() {
            body.push(earlier.atom);
            earlier = steps[earlier.parent as usize];
        }
        body.reverse();
        let mut cover = everything(self.tracked);
        self.last.intersect(step.body, &mut cover);
        judge
            .demand(&self.language, &body, body.len() + 2)
            .spare(&cover, bench.positives)?;

        let shape = self.language.shape(&body);
        let before = body.split_last().map(|(_, rest)| self.language.shape(rest));
        let opened = self.language.opened(&shape, before.as_ref());
        let mut extensions = Vec::from_iter(opened.iter().map(|&atom| (atom, step.body)));
        if let Some(before) = before {
            let siblings = self.last.steps[position..]
                .iter()
                .take_while(|sibling| sibling.parent == step.parent);
            let put_off = self.last.put_off.get(&step.parent).into_iter().flatten();
            let inherited = siblings
                .map(|sibling| (sibling.atom, sibling.body))
                .chain(put_off.map(|&atom| (atom, step.body)));
            extensions.extend(inherited.filter_map(|(atom, holder)| {
                Some((self.language.carry_over(atom, &before, &shape)?, holder))
            }));
        }
        Some(Parent {
            position: position as u32,
            number: step.body,
            body,
            shape,
            cover,
            extensions,
        })
    }
}

/// Enters a parent's children in their level, and hands `keep` what the new ones have yielded.
fn settle<Find>(
    level: &mut Level,
    parent: u32,
    refinements: Refinements<Find>,
    mut keep: impl FnMut(Find),
) {
    let steps = level.steps.len();
    for child in refinements.children {
        let known = level.numbers.get(&child.key).copied();
        if known.is_none() {
            child.find.map(&mut keep);
        }
        level.bytes += BYTES_A_BODY;
        let body = known.unwrap_or_else(|| match child.fate {
            Fate::Alive {
                cover,
                first_negative,
            } => Some(level.add(child.key, &cover, first_negative)),
            Fate::Known | Fate::RuledOut => *level.numbers.entry(child.key).or_default(),
        });
        let is_repeat = known.is_some();
        level.steps.extend(body.map(|body| Step {
            parent,
            atom: child.atom,
            body,
            is_repeat,
        }));
    }
    level.has_gaps |= !refinements.put_off.is_empty();
    if !refinements.put_off.is_empty() && level.steps[steps..].iter().any(|step| !step.is_repeat) {
        level.bytes += BYTES_A_BODY + size_of_val(refinements.put_off.as_slice());
        level.put_off.insert(parent, refinements.put_off.into());
    }
}
