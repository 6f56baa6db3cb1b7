//! Choosing the few anchors that find a figure in the most trials.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use kurbo::Point;

use super::candidates::candidates;
use super::{Anchor, COSTLY};
use crate::facts::{self, Drawn, Value};
use crate::ink::geometry::{greatest, polygon};
use crate::ink::scene::{Frame, Mark};
use crate::logic::induce::coverage::cover;
use crate::logic::induce::theory::{Offer, choose};
use crate::logic::plan::{Plan, Proof, Tables};
use crate::logic::syntax::parse_term;
use crate::symbols::learn::figure::Figure;
use crate::symbols::learn::part::{Part, distance_to, points_along};
use crate::symbols::learn::saturate::STEPS;
use crate::symbols::learn::trials::Trial;

/// Each anchor is tried all over a sheet, so spotting takes about as long as they are many.
const MOST_ANCHORS: usize = 4;
/// A small anchor leaves the far parts loosely placed, so that much else passes for them.
/// One that the symbol is this many times as large as costs a trial, and none more than so many trials.
const LOOSE_RATIO: f64 = 12.0;
const DEAREST_LOOSENESS: f64 = 4.0;

/// A frame is checked at so many points along the length of the figure.
const LANDMARKS_ACROSS: f64 = 8.0;
/// The refit recovers from a frame whose scale is out by these factors.
const SCALES: std::ops::Range<f64> = 0.88..1.14;
/// A landmark lies within this share of its slack, and half a pen. The rest is kept for a real sheet.
const SLACK_USED: f64 = 0.8;

/// A dearer anchor is so small beside its symbol that it is no use as a spare.
const DEAREST_SPARE: f64 = 1.3;
/// A spare is worth the share of the trials that it covers, less these shares of its cost and of its likeness to one chosen.
const COST_WEIGHT: f64 = 0.1;
const LIKENESS_WEIGHT: f64 = 0.4;
/// One that is worth less than this would only slow the search.
const LEAST_WORTH: f64 = 0.2;
/// One mishap spoils points within this share of the symbol's size of each other.
const MISHAP_REACH: f64 = 0.1;
/// Shapes of one kind fail alike, which adds this to their likeness.
const SAME_KIND: f64 = 0.15;

/// The anchors that together find `figure` in the most trials.
pub fn search(figure: &Figure, trials: &[Trial]) -> Vec<Anchor> {
    let candidates = candidates(figure, trials);
    let offers = offers(&candidates, figure, trials);
    let covered = |index: usize| offers[index].covers.count_ones(..);
    let mut chosen = choose(&offers, MOST_ANCHORS);
    if chosen.is_empty() {
        // A rule that is seldom found shows so in its cover, and the rest of the legend is still learned.
        chosen.extend((0..offers.len()).max_by_key(|&index| (covered(index), Reverse(index))));
    }
    add_spares(&mut chosen, &candidates, &offers, figure, trials.len());

    // The gap between its wires is all that a symbol in another style surely shares with the example.
    let is_gap = |index: &usize| candidates[*index].source().lister.name == "gap";
    let gap = (0..offers.len())
        .filter(is_gap)
        .find(|&gap| 2 * covered(gap) >= trials.len())
        .filter(|_| !chosen.iter().any(is_gap));
    let restyled = gap.map(|gap| Anchor {
        is_restyled: true,
        ..candidates[gap].clone()
    });
    let needed = chosen.iter().map(|&index| candidates[index].clone());
    needed.chain(restyled).collect()
}

/// The trials in which each candidate gives a true frame, and what it costs.
fn offers(candidates: &[Anchor], figure: &Figure, trials: &[Trial]) -> Vec<Offer> {
    let trials: Vec<(&Trial, Tables<Drawn>)> = trials
        .iter()
        .map(|trial| (trial, Tables::default()))
        .collect();
    // Any pose puts most of a silhouette's outline on its fill, so only the outline counts.
    let edges = |part: &Part| match part.is_silhouette() {
        true => polygon::lines(&part.points).map(Mark::Stroke).collect(),
        false => part.marks(),
    };
    let marks: Vec<Mark> = figure.parts.iter().flat_map(edges).collect();
    let definitions = facts::shapes();
    let mut landmarks = points_along(&figure.body(), figure.size() / LANDMARKS_ACROSS);
    landmarks.extend(figure.leads().map(|lead| lead.line().middle()));
    let offer = |anchor: &Anchor| {
        let clause = format!("anchor(Frame) :- {}", anchor.literals(figure).join(", "));
        let plan = (parse_term(&clause).ok())
            .and_then(|clause| Plan::<Drawn>::compile(&clause, &definitions).ok());
        let covers = cover(&trials, |(trial, tables)| {
            let mut found = false;
            let mut check = |proof: &Proof<'_, Drawn>| match proof.variable(0) {
                Value::Frame(frame) if lies_on(frame, trial, &landmarks, &marks) => {
                    found = true;
                    ControlFlow::Break(())
                }
                _ => ControlFlow::Continue(()),
            };
            plan.as_ref()
                .and_then(|plan| plan.run(&trial.scene, tables, STEPS, &mut check).ok());
            found.into()
        });
        let looseness = (figure.size() / anchor.span() / LOOSE_RATIO).powi(2);
        Offer {
            covers,
            cost: anchor.source().cost + looseness.min(DEAREST_LOOSENESS),
        }
    };
    candidates.iter().map(offer).collect()
}

/// Whether `frame` puts the figure where it truly is, or in a pose that looks the same.
fn lies_on(frame: &Frame, trial: &Trial, landmarks: &[Point], marks: &[Mark]) -> bool {
    let (back, scale) = (trial.truth.inverse(), trial.scale());
    SCALES.contains(&(frame.scale() / scale))
        && landmarks.iter().all(|&landmark| {
            let place = frame.trusted(frame.map * landmark);
            distance_to(marks, back * place.point) * scale
                <= SLACK_USED * place.slack + trial.scene.pen() / 2.0
        })
}

/// No trial foresees every mishap, so there are spare anchors on other ink, as long as they are sound.
fn add_spares(
    chosen: &mut Vec<usize>,
    candidates: &[Anchor],
    offers: &[Offer],
    figure: &Figure,
    trials: usize,
) {
    // A body of one or two parts has little other ink.
    let wanted = MOST_ANCHORS - usize::from(figure.body_parts() <= 2);
    let reach = MISHAP_REACH * figure.size();
    while chosen.len() < wanted {
        let worth = |&index: &usize| {
            let (own, offer) = (&candidates[index], &offers[index]);
            let likeness = |&known: &usize| {
                let known = &candidates[known];
                let shared = own.shared(known, reach) as f64 / own.points.len() as f64;
                shared * shared + SAME_KIND * f64::from(own.source == known.source)
            };
            offer.covers.count_ones(..) as f64 / trials as f64
                - COST_WEIGHT * offer.cost
                - LIKENESS_WEIGHT * chosen.iter().map(likeness).fold(0.0, f64::max)
        };
        let open = (0..offers.len()).filter(|index| {
            !chosen.contains(index)
                && candidates[*index].source().cost < COSTLY
                && offers[*index].cost < DEAREST_SPARE
        });
        let Some(best) = greatest(open, worth).filter(|best| worth(best) > LEAST_WORTH) else {
            break;
        };
        chosen.push(best);
    }
}
