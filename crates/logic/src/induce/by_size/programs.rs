//! Programs with recursion or an invented predicate. They are tested whole, the smallest first.

use super::assembly::{Trial, most_clauses, try_programs};
use super::bench::{Bench, Standing};
use super::interpreter::DEEPEST;
use super::inventions::inventions;
use super::language::{Language, Word};
use super::pool::Pool;
use super::workers::Workers;
use crate::induce::Outcome;
use crate::induce::relations::most_general;
use crate::syntax::Term;

/// How deep calls may nest: a little more than the example is large.
const SPARE_DEPTH: usize = 16;

/// The programs that invent one predicate with a given signature, or none.
struct Family {
    target: Pool,
    invented: Option<Pool>,
}

pub struct Programs {
    families: Vec<Family>,
    /// The last to refute a program moves to the front.
    trials: Vec<Trial>,
}

impl Programs {
    pub fn new(bench: &mut Bench<'_>, target: &Word, words: &[Word]) -> Self {
        let bias = bench.bias;
        let pool = |bench: &Bench<'_>, head: &Word, invented: Option<&Word>| {
            let learned = invented.into_iter().chain(bias.recursion.then_some(head));
            let language = Language::new(
                head.clone(),
                words.iter().chain(learned).cloned().collect(),
                bias,
            );
            Pool::new(language, bench, head.relation == target.relation)
        };
        let mut families = Vec::from_iter(bias.recursion.then(|| Family {
            target: pool(bench, target, None),
            invented: None,
        }));
        for signature in if bias.invention {
            inventions(bench, words)
        } else {
            Vec::new()
        } {
            let relation = bench
                .relations
                .declare_learned(&most_general(&signature.name, signature.types.len()), []);
            let invented = Word {
                signature,
                relation,
                is_learned: true,
                constants: 0,
            };
            families.push(Family {
                target: pool(bench, target, Some(&invented)),
                invented: Some(pool(bench, &invented, None)),
            });
        }
        Self {
            trials: if families.is_empty() {
                Vec::new()
            } else {
                trials(bench, words)
            },
            families,
        }
    }

    /// The size of the largest program.
    pub fn largest(&self, bench: &Bench<'_>) -> usize {
        let clauses = most_clauses(bench);
        if self.families.is_empty() || clauses < 2 {
            0
        } else {
            clauses.saturating_mul(bench.bias.max_body + 1)
        }
    }

    /// Tests the programs of `size` literals, for as long as one could be the best.
    pub fn try_all<'a>(
        &mut self,
        bench: &mut Bench<'a>,
        workers: &mut Workers<'a>,
        standing: &mut Standing,
        size: usize,
    ) -> Result<(), Outcome> {
        for family in &mut self.families {
            if size >= standing.best.cost {
                break;
            }
            for pool in std::iter::once(&mut family.target).chain(&mut family.invented) {
                pool.fill(bench, workers, size.saturating_sub(2))?;
            }
            try_programs(
                bench,
                workers,
                standing,
                &mut self.trials,
                &family.target,
                family.invented.as_ref(),
                size,
            );
            bench.check()?;
        }
        Ok(())
    }
}

fn trials(bench: &Bench<'_>, words: &[Word]) -> Vec<Trial> {
    // Facts can chain as far as there are facts, and a number can count down to nothing.
    let facts = words
        .iter()
        .map(|word| bench.relations.expected_answers(word.relation, 0))
        .sum::<f64>() as usize;
    let depth = |position: usize| {
        let args = bench
            .tester
            .example(position)
            .iter()
            .map(|&arg| bench.relations.values.term(arg));
        let example = Term::list(args);
        let numbers = example
            .root()
            .subterms()
            .filter_map(|part| part.as_integer());
        let largest = numbers
            .map(i64::unsigned_abs)
            .max()
            .unwrap_or(0)
            .min(DEEPEST as u64) as usize;
        SPARE_DEPTH + facts + largest + example.root().subterms().count()
    };
    let trial = |example| Trial {
        example,
        deepest: depth(example),
    };
    (0..bench.tester.count()).map(trial).collect()
}
