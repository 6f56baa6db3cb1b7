//! Learning a file of weighted clauses from pictures.

use indexmap::IndexMap;
use kurbo::{Rect, Size};
use rayon::prelude::*;

use super::clause::Clause;
use super::sketches::Drawn;
use super::train::train;
use super::writing;
use crate::ink::geometry::norm;
use crate::ink::sketch::{Glyph, Leads, Sketch, Statement, SymbolInk};
use crate::model::Traits;
use crate::symbols::learn::{Cover, Example, LearnError, Learned, Poses, Problem};

/// The vote against a pose that the user has ruled out.
const FORBIDDEN: f32 = -100.0;
/// How many times larger or smaller than the rest of its sheet a symbol may be drawn for nothing.
const SCALE_TOLERANCE: f64 = 1.5;
/// A clause with less weight than this changes no vote that matters.
const LEAST_WEIGHT: f32 = 0.02;

/// What the examples of one class give.
#[derive(Default)]
struct Studies {
    poses: Poses,
    sketches: Vec<Sketch>,
    sizes: Vec<Size>,
}

/// The strokes of an example, and the size of its box in the example's own units.
fn studied(example: &Example) -> Result<(Sketch, Size), LearnError> {
    let SymbolInk { ink, zoom, .. } = SymbolInk::of(&example.page.grey);
    let whole = Sketch::of(&ink);
    let glyph = Glyph::of(whole.clone(), Leads::Cut);
    if glyph.is_some_and(|glyph| Drawn::of(&glyph, Leads::Cut).is_some()) {
        let body = whole
            .clone()
            .trimmed()
            .bounds()
            .inflate(whole.pen, whole.pen);
        return Ok((whole, body.size() / zoom / example.page.zoom));
    }
    let problem = if ink.count() == 0 {
        Problem::Blank
    } else {
        Problem::TooSmall
    };
    Err(LearnError::Example {
        path: example.path.clone(),
        problem,
    })
}

/// Why [`learn`] cannot use an example, if it cannot.
pub fn fault_of(example: &Example) -> Option<LearnError> {
    studied(example).err()
}

/// Learns weighted clauses from `examples`. `advance` is called twice for each example, from any thread.
pub fn learn(examples: &[Example], advance: impl Fn() + Sync) -> Result<Learned, LearnError> {
    let studies: Vec<_> = examples.par_iter().map(studied).collect();
    let mut classes = IndexMap::<&str, Studies>::new();
    for (example, study) in examples.iter().zip(studies) {
        let (sketch, size) = study?;
        let class = classes.entry(&example.class).or_default();
        class.poses = example.poses;
        class.sketches.push(sketch);
        class.sizes.push(size);
    }
    if classes.is_empty() {
        return Err(LearnError::NoExamples);
    }
    let sketches: Vec<Vec<Sketch>> = classes
        .values_mut()
        .map(|class| std::mem::take(&mut class.sketches))
        .collect();
    let trained = train(&sketches, |class| {
        sketches[class].iter().for_each(|_| advance())
    });

    let mut learned = Learned {
        text: writing::head(trained.floors, trained.leads),
        clauses: Vec::new(),
    };
    let trials = if trained.is_held_out {
        "examples that were held out"
    } else {
        "distorted copies"
    };
    for (number, ((label, Studies { poses, sizes, .. }), model)) in
        classes.into_iter().zip(trained.classes).enumerate()
    {
        let clauses = posed(model.clauses, poses);
        let cover = cover(label, number, &clauses, &trained.outcomes);
        learned.text += &writing::class(&cover, trials, &model.sketches, &clauses, traits(sizes));
        learned.clauses.push(cover);
    }
    Ok(learned)
}

/// The clauses in the order in which they are written, with the poses that the user has ruled out.
fn posed(mut clauses: Vec<Clause>, poses: Poses) -> Vec<Clause> {
    for clause in &mut clauses {
        match clause.body[..] {
            [Statement::Turned] if poses.upright => clause.weight = FORBIDDEN,
            [Statement::Mirrored] if poses.unmirrored => clause.weight = FORBIDDEN,
            _ => {}
        }
    }
    clauses.retain(|clause| clause.weight.abs() >= LEAST_WEIGHT);
    clauses.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    clauses
}

fn traits(mut sizes: Vec<Size>) -> Traits {
    sizes.sort_by(|one, other| norm(one.to_vec2()).total_cmp(&norm(other.to_vec2())));
    Traits {
        scale_play: Some(SCALE_TOLERANCE),
        extent: Some(Rect::ZERO.with_size(sizes[sizes.len() / 2].ceil())),
        ..Traits::default()
    }
}

/// `trials` holds the true class of each trial, and the class that it was given.
fn cover(label: &str, class: usize, clauses: &[Clause], trials: &[(usize, usize)]) -> Cover {
    let (own, others): (Vec<_>, Vec<_>) = trials.iter().partition(|(truth, _)| *truth == class);
    let taken =
        |trials: &[(usize, usize)]| trials.iter().filter(|(_, named)| *named == class).count();
    Cover {
        label: label.to_owned(),
        literals: clauses.iter().map(|clause| clause.body.len()).sum(),
        positives_covered: taken(&own),
        positives: own.len(),
        negatives_covered: taken(&others),
        negatives: others.len(),
        twins: Vec::new(),
        loses_to: Vec::new(),
        distractors: Vec::new(),
    }
}
