//! Branch and bound over the clauses that take their literals from one bottom clause.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::agenda::Agenda;
use super::bottom::{Bottom, Entry};
use super::context::{Context, Merit};
use super::hooks::{evaluate_lazily, is_pruned, violates_constraint};
use super::settings::{Seeding, Settings};
use super::target::Target;
use crate::induce::literal::{Body, Literal, part_around, select};
use crate::induce::relations::Relations;
use crate::syntax::Term;

/// The best clause of a search.
pub struct Found {
    pub head: Literal,
    pub body: Vec<Literal>,
    pub is_recursive: bool,
    pub merit: Merit,
}

/// The positions of a clause's literals among the bottom clause's entries.
type Choice = SmallVec<[u32; 6]>;

/// The positions of the two sides in any pair of them.
const POSITIVES: usize = 0;
const NEGATIVES: usize = 1;

/// A clause that waits to be refined.
struct Node {
    choice: Choice,
    positives: FixedBitSet,
    /// None until the node's turn may have come. They are then sought among its parent's.
    negatives: Option<FixedBitSet>,
    parent: usize,
}

struct Search<'a, 'task> {
    context: &'a Context<'a>,
    relations: &'a mut Relations,
    target: &'a mut Target<'task>,
    bottom: Bottom,
    nodes: Vec<Node>,
    agenda: Agenda,
    tried: usize,
    to_beat: Option<Merit>,
    best: Option<Choice>,
    limits: &'a mut BTreeSet<&'static str>,
}

/// The best acceptable clause that beats `to_beat`. `limits` gains the settings that got in the way.
pub fn best_clause(
    context: &Context<'_>,
    relations: &mut Relations,
    target: &mut Target<'_>,
    bottom: Bottom,
    to_beat: Option<Merit>,
    limits: &mut BTreeSet<&'static str>,
) -> Option<Found> {
    let [mut positives, mut negatives] = target
        .sides
        .each_ref()
        .map(|side| side.unifying(&bottom.head));
    if context.settings.seeding == Seeding::Uncovered {
        positives.intersect_with(&context.uncovered);
    }
    negatives.extend(target.sides[NEGATIVES].open.iter().copied());
    let ranks = bottom.entries.len();
    let mut search = Search {
        agenda: Agenda::new(context.settings.strategy),
        context,
        relations,
        target,
        bottom,
        // The first node is only a parent for the clause without a body.
        nodes: vec![Node {
            choice: Choice::new(),
            positives,
            negatives: Some(negatives),
            parent: 0,
        }],

        tried: 0,
        to_beat,
        best: None,
        limits,
    };
    search.try_clause(0, Choice::new());
    while let Some(node) = search.agenda.pop()
        && !search.is_over()
    {
        search.visit(node, ranks);
    }
    let choice = search.best.take()?;
    Some(Found {
        body: literals(&search.bottom.entries, &choice)
            .into_iter()
            .cloned()
            .collect(),
        is_recursive: search.is_recursive(&choice),
        merit: search.to_beat?,
        head: search.bottom.head,
    })
}

fn literals<'a>(entries: &'a [Entry], choice: &[u32]) -> Body<'a> {
    choice
        .iter()
        .map(|&entry| &entries[entry as usize].literal)
        .collect()
}

impl Search<'_, '_> {
    fn is_over(&mut self) -> bool {
        let is_spent = self.tried >= self.context.settings.nodes;
        self.is_limit(is_spent, "nodes") || self.relations.solver.is_stopped()
    }

    fn is_limit(&mut self, blocks: bool, name: &'static str) -> bool {
        if blocks {
            self.limits.insert(name);
        }
        blocks
    }

    fn is_recursive(&self, choice: &[u32]) -> bool {
        let usage = |&entry: &u32| &self.target.body[self.bottom.entries[entry as usize].usage];
        choice.iter().any(|entry| usage(entry).is_recursive)
    }

    fn clause(&self, choice: &[u32]) -> Term {
        self.relations
            .clause(&self.bottom.head, &literals(&self.bottom.entries, choice))
    }

    /// Whether a clause that covers so many positives and no negative would be the best.
    fn could_win(&self, positives: usize, length: usize) -> bool {
        self.to_beat
            .is_none_or(|best| self.context.merit([positives, 0], length).beats(&best))
    }

    fn visit(&mut self, node: usize, ranks: usize) {
        let choice = self.nodes[node].choice.clone();
        let (positives, length) = (self.nodes[node].positives.count_ones(..), choice.len() + 1);
        if !self.could_win(positives, length + 1) {
            return;
        }
        if self.nodes[node].negatives.is_some() {
            self.refine(node, &choice, ranks);
        } else if let Some(negatives) =
            self.cover(self.nodes[node].parent, &choice, NEGATIVES, usize::MAX)
        {
            let merit = self
                .context
                .merit([positives, negatives.count_ones(..)], length);
            self.nodes[node].negatives = Some(negatives);
            self.agenda.push(node, merit);
        }
    }

    /// The variables that may be inputs after these literals.
    fn bound(&self, choice: &[u32]) -> SmallVec<[u32; 24]> {
        let body = literals(&self.bottom.entries, choice);
        let variables = body.iter().flat_map(|literal| literal.variables());
        variables
            .chain(self.bottom.inputs.iter().copied())
            .collect()
    }

    fn refine(&mut self, node: usize, choice: &Choice, ranks: usize) {
        let bound = self.bound(choice);
        let start = choice
            .last()
            .map_or(0, |&last| self.bottom.entries[last as usize].rank + 1);
        for rank in start..ranks {
            let entries = &self.bottom.entries;
            let entry = &entries[rank];
            if !entry.inputs.iter().all(|input| bound.contains(input))
                || choice
                    .iter()
                    .any(|&taken| entries[taken as usize].literal == entry.literal)
            {
                continue;
            }
            let is_lazy = self.target.body[entry.usage].mode.is_lazy;
            for added in if is_lazy {
                self.add_lazy_entries(node, rank)
            } else {
                rank..rank + 1
            } {
                if self.is_over() {
                    return;
                }
                let mut refined = choice.clone();
                refined.push(added as u32);
                if self.is_in_language(&refined) {
                    self.try_clause(node, refined);
                }
            }
        }
    }

    fn add_lazy_entries(&mut self, node: usize, rank: usize) -> std::ops::Range<usize> {
        let (entries, node) = (&mut self.bottom.entries, &self.nodes[node]);
        let (start, entry) = (entries.len(), entries[rank].clone());
        if let Some(negatives) = &node.negatives {
            let (body, covered) = (
                literals(entries, &node.choice),
                [&node.positives, negatives],
            );
            let found = evaluate_lazily(self.relations, self.target, &entry, &body, covered);
            drop(body);
            entries.extend(found.into_iter().map(|literal| Entry {
                literal,
                ..entry.clone()
            }));
        }
        start..entries.len()
    }

    fn is_in_language(&mut self, choice: &[u32]) -> bool {
        let Settings {
            new_variables,
            repeats,
            ..
        } = self.context.settings;
        if new_variables == usize::MAX && repeats == usize::MAX {
            return true;
        }
        let mut locals = self.bound(choice);
        locals.retain(|variable| *variable as usize >= self.target.head.slots.len());
        locals.sort_unstable();
        locals.dedup();
        let predicate = |&entry: &u32| {
            self.target.body[self.bottom.entries[entry as usize].usage]
                .mode
                .predicate()
        };
        let uses = || {
            let last = choice.last().map(predicate);
            choice
                .iter()
                .filter(|entry| Some(predicate(entry)) == last)
                .count()
        };
        let is_repetitive = choice.len() > repeats && uses() > repeats;
        !self.is_limit(locals.len() > new_variables, "newvars")
            && !self.is_limit(is_repetitive, "language")
    }

    /// What a child of `parent` covers of one side, unless that is more than `most`.
    fn cover(
        &mut self,
        parent: usize,
        choice: &[u32],
        side: usize,
        most: usize,
    ) -> Option<FixedBitSet> {
        let parent = &self.nodes[parent];
        let mut covered = [Some(&parent.positives), parent.negatives.as_ref()][side]?.clone();
        if self.is_recursive(choice) {
            self.narrow_recursively(choice, side, &mut covered);
        } else if let Some(last) = choice.len().checked_sub(1) {
            // The other parts are the parent's, and hold already.
            let body = literals(&self.bottom.entries, choice);
            let part = select(
                &body,
                part_around(&body, last, self.target.head.slots.len()),
            );
            let own = &mut self.target.sides[side];
            own.open
                .iter()
                .for_each(|&position| covered.remove(position));
            if !own
                .tester
                .narrow_by_part(self.relations, &part, &mut covered, most)
            {
                return None;
            }
            if !own.open.is_empty() {
                let clause = self.relations.clause(&self.bottom.head, &body);
                covered.extend(own.open_cover(
                    &mut self.relations.solver,
                    &clause,
                    self.context.examples[side],
                ));
            }
        }
        (covered.count_ones(..) <= most).then_some(covered)
    }

    fn narrow_recursively(&mut self, choice: &[u32], side: usize, covered: &mut FixedBitSet) {
        let clause = self.clause(choice);
        let (
            Context {
                settings,
                examples,
                theory,
                ..
            },
            relations,
        ) = (self.context, &mut *self.relations);
        let theory = [theory.as_slice(), std::slice::from_ref(&clause)].concat();
        for position in covered.clone().ones() {
            let verdict = relations.solver.prove_by(
                &clause,
                &theory,
                &examples[side][position],
                settings.depth,
            );
            covered.set(
                position,
                [verdict.is_covered(), verdict.is_not_failed()][side],
            );
        }
    }

    fn try_clause(&mut self, parent: usize, choice: Choice) {
        if self.context.hooks.prunes {
            let clause = self.clause(&choice);
            let is_pruned = is_pruned(&mut self.relations.solver, &clause);
            if self.is_limit(is_pruned, "prune/1") {
                return;
            }
        }
        self.tried += 1;
        let Some(positives) = self.cover(parent, &choice, POSITIVES, usize::MAX) else {
            return;
        };
        let (count, length) = (positives.count_ones(..), choice.len() + 1);
        let Settings {
            min_positives,
            noise,
            clause_length,
            ..
        } = self.context.settings;
        if count == 0
            || self.is_limit(count < min_positives, "minpos")
            || !self.could_win(count, length)
        {
            return;
        }
        let negatives = self.cover(parent, &choice, NEGATIVES, noise);
        // Where counting was given up, this is the best that the clause could be.
        let least = negatives
            .as_ref()
            .map_or(noise.saturating_add(1), |covered| covered.count_ones(..));
        let merit = self.context.merit([count, least], length);
        let is_acceptable = !self.is_limit(least > noise, "noise") && self.consider(&choice, merit);
        if is_acceptable && least == 0 || !self.could_win(count, length + 1) {
            return;
        }
        if !self.is_limit(length >= clause_length, "clauselength") {
            self.nodes.push(Node {
                choice,
                positives,
                negatives,
                parent,
            });
            self.agenda.push(self.nodes.len() - 1, merit);
        }
    }

    /// Keeps a clause if it is the best so far. Returns false if it would be, but is not acceptable.
    fn consider(&mut self, choice: &Choice, merit: Merit) -> bool {
        if self.to_beat.is_some_and(|best| !merit.beats(&best)) {
            return true;
        }
        let Merit {
            score,
            covered: [positives, negatives],
            length,
        } = merit;
        let Settings {
            min_accuracy,
            min_score,
            ..
        } = self.context.settings;
        let bound = self.bound(choice);
        let binds_outputs = self
            .bottom
            .outputs
            .iter()
            .all(|output| bound.contains(output));
        if self.is_limit(!binds_outputs, "the head's outputs")
            || self.is_limit(
                (positives as f64 / (positives + negatives) as f64) < min_accuracy,
                "minacc",
            )
            || self.is_limit(score < min_score, "minscore")
        {
            return false;
        }
        if self.context.hooks.constrains {
            let (clause, label) = (self.clause(choice), [positives, negatives, length]);
            let is_violated = violates_constraint(
                &mut self.relations.solver,
                &self.context.theory,
                &clause,
                label,
            );
            if self.is_limit(is_violated, "a false constraint") {
                return false;
            }
        }
        // A test that was cut off has counted too few.
        if !self.relations.solver.is_stopped() {
            (self.to_beat, self.best) = (Some(merit), Some(choice.clone()));
        }
        true
    }
}
