//! Cross-validation: putting each example to the vote of the other examples' sketches.

use fastrand::Rng;
use rayon::prelude::*;

use super::augmentation::redrawn;
use super::clause::{Clause, vote_in};
use super::sketches::Drawn;
use crate::ink::sketch::{Family, Glyph, Leads, Pose, Reading, Source};

/// A class needs this many examples to hold some out.
pub const ENOUGH_EXAMPLES: usize = 3;
/// The examples are held out in so many parts, and no more of them than this a class are used.
const FOLDS: usize = 5;
const MOST_EXAMPLES: usize = 10;
/// With nothing to hold out, each class is tried on so many copies, this loose.
const COPIES: usize = 6;
const COPY_LOOSENESS: f64 = 1.5;
/// A trial keeps so many rivals. The others have no chance to speak of.
const RIVALS: usize = 8;

/// The votes against a picture that is turned or mirrored, and the further votes against one that also lies aslant.
pub type TurnCosts = [f32; 2];

/// The best votes of a class for a glyph, before those costs: nearly upright, by quarter turns, and aslant.
#[derive(Clone, Copy)]
pub struct Contender {
    pub class: usize,
    votes: [f32; 3],
}

/// A glyph that no class learned from.
pub struct Trial {
    /// Its true class first, and then the nearest rivals.
    pub contenders: Vec<Contender>,
}

/// Whether most classes have enough examples to hold some out, given how many each has.
pub fn can_hold_out(counts: impl ExactSizeIterator<Item = usize>) -> bool {
    let classes = counts.len();
    2 * counts.filter(|&count| count >= ENOUGH_EXAMPLES).count() > classes
}

/// What trials are made with.
pub struct Panel<'a> {
    /// The examples of each class, as they lay, and as they are to be sketched.
    pub lying: &'a [Vec<Glyph>],
    pub sketched: &'a [Vec<Glyph>],
    pub clauses: &'a [Vec<Clause>],
    pub leads: Leads,
}

impl Panel<'_> {
    /// Each example against the sketches of those in the other folds. A lone example stays in them all.
    pub fn held_out(&self) -> Vec<Trial> {
        let drawn = self.drawn();
        let fold = |fold: usize| {
            let is_out = |class: usize, at: usize| drawn[class].len() > 1 && at % FOLDS == fold;
            let glyphs = drawn.iter().enumerate().flat_map(|(class, own)| {
                let out = (0..own.len()).filter(move |&at| is_out(class, at));
                out.map(move |at| (class, self.lying[class][own[at].0].clone()))
            });
            self.tried(glyphs.collect(), &families(&drawn, is_out))
        };
        (0..FOLDS).flat_map(fold).collect()
    }

    /// Distorted copies of the examples, against the sketches of them all.
    pub fn copies(&self) -> Vec<Trial> {
        let copies = self.lying.iter().enumerate().flat_map(|(class, own)| {
            let mut random = Rng::with_seed(class as u64);
            own.iter().cycle().take(COPIES).filter_map(move |glyph| {
                let copy = redrawn(glyph, COPY_LOOSENESS, &mut random);
                Some((class, Glyph::of(copy, Leads::Kept)?))
            })
        });
        self.tried(copies.collect(), &families(&self.drawn(), |_, _| false))
    }

    /// Some examples of each class, with their positions.
    fn drawn(&self) -> Vec<Vec<(usize, Drawn)>> {
        let spread = |own: &Vec<Glyph>| {
            (own.par_iter().enumerate())
                .step_by(own.len().div_ceil(MOST_EXAMPLES))
                .filter_map(|(at, glyph)| Some((at, Drawn::of(glyph, self.leads)?)))
                .collect()
        };
        self.sketched.par_iter().map(spread).collect()
    }

    fn tried(&self, glyphs: Vec<(usize, Glyph)>, families: &[Family]) -> Vec<Trial> {
        let trial = |(own, glyph): (usize, Glyph)| {
            let reading = Reading::new(glyph, Source::Picture, families);
            let contender = |(class, clauses): (usize, &Vec<Clause>)| {
                let mut votes = [f32::MIN; 3];
                for pose in Pose::all() {
                    let kind = if pose.is_nearly_upright() {
                        0
                    } else {
                        1 + usize::from(pose.tilt > 0)
                    };
                    votes[kind] = votes[kind].max(vote_in(clauses, &reading, pose));
                }
                Contender { class, votes }
            };
            let mut contenders = Vec::from_iter(self.clauses.iter().enumerate().map(contender));
            contenders.swap(0, own);
            contenders[1..]
                .sort_by(|one, other| other.vote([0.0; 2]).total_cmp(&one.vote([0.0; 2])));
            contenders.truncate(1 + RIVALS);
            Trial { contenders }
        };
        glyphs.into_par_iter().map(trial).collect()
    }
}

fn families(
    drawn: &[Vec<(usize, Drawn)>],
    is_out: impl Fn(usize, usize) -> bool + Sync,
) -> Vec<Family> {
    let family = |(class, own): (usize, &Vec<(usize, Drawn)>)| {
        let kept = (0..own.len()).filter(|&at| !is_out(class, at));
        Family::new(kept.map(|at| &own[at].1.prototype), Vec::new())
    };
    drawn.par_iter().enumerate().map(family).collect()
}

impl Contender {
    pub fn vote(&self, [turned, slanted]: TurnCosts) -> f32 {
        let [upright, square, aslant] = self.votes;
        upright.max(square.max(aslant - slanted) - turned)
    }
}
