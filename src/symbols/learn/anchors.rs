//! The search for anchors: short clauses that say where a symbol may be, and how it lies.
//!
//! Each shape that a generator lists in the example is a candidate. Those that are found again in the
//! most trials, for the least work on a sheet, are kept.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use kurbo::{Affine, Point};

use super::construct::rounded;
use super::figure::Figure;
use super::part::{Kind, Part, distance_to, points_along};
use super::saturate::Lister;
use super::trials::Trial;
use crate::facts::{self, Drawn, Value};
use crate::ink::geometry::{angle_at, distance, heading, polygon};
use crate::ink::scene::{Frame, Mark};
use crate::logic::induce::coverage::cover;
use crate::logic::induce::theory::{Offer, choose};
use crate::logic::plan::{Plan, Proof, Tables};
use crate::logic::syntax::parse_term;

const MOST_ANCHORS: usize = 4;
/// Candidates are listed in this many trials, since no one tracing shows them all.
const TRIALS_LISTED: usize = 2;
/// A body under this many pens across may be too small to trace.
const SMALL_IN_PENS: f64 = 25.0;
/// A dearer anchor is so small beside its symbol that it is no use as a spare.
const DEAREST_SPARE: f64 = 1.3;
/// A generator that costs this much is only used where the trials need it.
const COSTLY: f64 = 1.0;
const STEPS: u64 = 1_000_000;

/// A generator that anchors may use.
struct Source {
    lister: Lister,
    /// How many of its points pin the frame.
    pins: usize,
    /// How many candidates it may put forward.
    quota: usize,
    /// What trying it on a whole sheet costs, counted in trials that it must cover to be worth that.
    cost: f64,
}

static SOURCES: LazyLock<Vec<Source>> = LazyLock::new(|| {
    let source = |name, arity, pins, quota, cost| Source {
        lister: Lister::new(name, arity),
        pins,
        quota,
        cost,
    };
    vec![
        source("rectangle", 4, 3, 4, 0.1),
        source("triangle", 3, 3, 4, 0.1),
        source("circle", 2, 2, 5, 0.15),
        source("bar", 2, 2, 3, 0.35),
        source("corner", 3, 3, 20, 0.25),
        source("arc", 3, 3, 3, 0.3),
        source("gap", 2, 2, 2, 0.45),
        source("abreast", 2, 2, 4, COSTLY),
        source("stub", 2, 2, 4, COSTLY),
        source("stroke", 2, 2, 3, 2.5),
    ]
});

/// A shape of the figure, by its points.
#[derive(Clone, Debug)]
pub struct Anchor {
    source: usize,
    points: Vec<Point>,
    /// Whether it is its own mirror image and the figure's, so that one hand of it is enough.
    is_even: bool,
    /// Whether it is only of use on a sheet in another style.
    is_restyled: bool,
}

impl Anchor {
    pub fn literals(&self, figure: &Figure) -> Vec<String> {
        let (source, grain) = (&SOURCES[self.source], figure.grain());
        let stretch = if source.pins > 2 {
            format!("{}, ", figure.play().stretch)
        } else {
            String::new()
        };
        let name = |index: usize| {
            if index < source.pins {
                ["A", "B", "C"][index]
            } else {
                "_"
            }
        };
        let mut arguments: Vec<String> = (0..self.points.len())
            .map(|index| name(index).to_owned())
            .collect();
        if let ("corner", &[one, vertex, other]) = (source.lister.name, &self.points[..]) {
            arguments.push(
                angle_at(one, vertex, other)
                    .to_degrees()
                    .round()
                    .to_string(),
            );
            arguments.push(
                ((100.0 * distance(one, vertex) / distance(other, vertex)).round() / 100.0)
                    .to_string(),
            );
        }
        let pin = |(index, point): (usize, &Point)| {
            format!(
                "at({}, {}, {})",
                name(index),
                rounded(point.x, grain),
                rounded(point.y, grain)
            )
        };
        let pins: Vec<String> = self
            .points
            .iter()
            .take(source.pins)
            .enumerate()
            .map(pin)
            .collect();
        let mut literals = vec![
            format!("{}({})", source.lister.name, arguments.join(", ")),
            format!("frame([{}], {stretch}Frame)", pins.join(", ")),
        ];
        literals.extend(self.is_even.then(|| "unmirrored(Frame)".to_owned()));
        literals.extend(self.is_restyled.then(|| "restyled(Frame)".to_owned()));
        literals
    }

    /// How widely its points are spread. The wider, the better it fixes the frame.
    fn span(&self) -> f64 {
        let centre = polygon::centre(&self.points);
        let shortest = polygon::sides(&self.points)
            .map(|(from, to)| distance(from, to))
            .fold(f64::INFINITY, f64::min);
        self.points
            .iter()
            .map(|&point| distance(point, centre))
            .sum::<f64>()
            / self.points.len() as f64
            + 0.3 * shortest
    }

    /// Three points make three corners, which differ by their vertex. Other shapes do not depend on order.
    fn is_same(&self, other: &Self, reach: f64) -> bool {
        let is_corner = SOURCES[self.source].lister.name == "corner";
        self.shared(other, reach) == self.points.len()
            && (!is_corner || distance(self.points[1], other.points[1]) <= reach)
    }

    /// How many of its points are also points of `other`.
    fn shared(&self, other: &Self, reach: f64) -> usize {
        self.points
            .iter()
            .filter(|&&own| {
                other
                    .points
                    .iter()
                    .any(|&point| distance(own, point) <= reach)
            })
            .count()
    }
}

/// The anchors that together find `figure` in the most trials.
pub fn search(figure: &Figure, trials: &[Trial]) -> Vec<Anchor> {
    let candidates = candidates(figure, trials);
    let trials: Vec<(&Trial, Tables<Drawn>)> = trials
        .iter()
        .map(|trial| (trial, Tables::default()))
        .collect();
    let (body, definitions) = (figure.body(), facts::shapes());
    let mut landmarks = points_along(&body, figure.size() / 8.0);
    landmarks.extend(
        figure
            .parts
            .iter()
            .filter(|part| part.kind == Kind::Lead)
            .map(|lead| lead.line().middle()),
    );
    let marks = figure.marks();
    let offer = |anchor: &Anchor| {
        let clause = parse_term(&format!(
            "anchor(Frame) :- {}",
            anchor.literals(figure).join(", ")
        ))
        .ok();
        let plan = clause.and_then(|clause| Plan::<Drawn>::compile(&clause, &definitions).ok());
        let covers = cover(&trials, |(trial, tables)| {
            let mut found = false;
            let mut check = |proof: &Proof<'_, Drawn>| {
                found = matches!(proof.variable(0), Value::Frame(frame) if lies_on(frame, trial, &landmarks, &marks));
                if found {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            plan.as_ref()
                .and_then(|plan| plan.run(&trial.scene, tables, STEPS, &mut check).ok());
            found.into()
        });
        // A small anchor leaves the far parts loosely placed, so that much else passes for them.
        let looseness = (figure.size() / anchor.span() / 12.0).powi(2);
        Offer {
            covers,
            cost: SOURCES[anchor.source].cost + looseness.min(4.0),
        }
    };
    let offers: Vec<Offer> = candidates.iter().map(offer).collect();
    let mut chosen = choose(&offers, MOST_ANCHORS);
    if chosen.is_empty() {
        // A rule that is seldom found shows so in its cover, and the rest of the legend is still learned.
        let worth = |&index: &usize| (offers[index].covers.count_ones(..), Reverse(index));
        chosen.extend((0..offers.len()).max_by_key(worth));
    }
    // No trial foresees every mishap, so there are spare anchors on other ink, as long as they are sound.
    let least = if figure.parts.iter().filter(|part| part.is_body()).count() > 2 {
        MOST_ANCHORS
    } else {
        MOST_ANCHORS - 1
    };
    while chosen.len() < least {
        let worth = |other: &usize| {
            let (own, offer) = (&candidates[*other], &offers[*other]);
            let likeness = |&known: &usize| {
                let shared = own.shared(&candidates[known], 0.1 * figure.size()) as f64
                    / own.points.len() as f64;
                shared * shared
                    + if own.source == candidates[known].source {
                        0.15
                    } else {
                        0.0
                    }
            };
            offer.covers.count_ones(..) as f64 / trials.len() as f64
                - 0.1 * offer.cost
                - 0.4 * chosen.iter().map(likeness).fold(0.0, f64::max)
        };
        let best = (0..offers.len())
            .filter(|other| {
                !chosen.contains(other)
                    && SOURCES[candidates[*other].source].cost < COSTLY
                    && offers[*other].cost < DEAREST_SPARE
            })
            .min_by(|one, other| worth(other).total_cmp(&worth(one)));
        let Some(best) = best.filter(|best| worth(best) > 0.2) else {
            break;
        };
        chosen.push(best);
    }
    // The gap between its wires is all that a symbol in another style surely shares with the example.
    let is_gap = |index: &usize| SOURCES[candidates[*index].source].lister.name == "gap";
    let needed = chosen.len();
    if !chosen.iter().any(is_gap) {
        chosen.extend(
            (0..offers.len())
                .filter(is_gap)
                .find(|&gap| 2 * offers[gap].covers.count_ones(..) >= trials.len()),
        );
    }
    chosen
        .into_iter()
        .enumerate()
        .map(|(rank, index)| Anchor {
            is_restyled: rank >= needed,
            ..candidates[index].clone()
        })
        .collect()
}

/// Whether `frame` puts the figure where it truly is, or in a pose that looks the same.
fn lies_on(frame: &Frame, trial: &Trial, landmarks: &[Point], marks: &[Mark]) -> bool {
    let (back, scale) = (trial.truth.inverse(), trial.scale());
    (0.88..1.14).contains(&(frame.scale() / scale))
        && landmarks.iter().all(|&landmark| {
            let place = frame.trusted(frame.map * landmark);
            distance_to(marks, back * place.point) * scale
                <= 0.8 * place.slack + 0.5 * trial.scene.pen()
        })
}

/// The widest shapes of each kind that lie on the figure.
fn candidates(figure: &Figure, trials: &[Trial]) -> Vec<Anchor> {
    let reach = 3.0 * figure.grain();
    let leads: Vec<&Part> = figure
        .parts
        .iter()
        .filter(|part| part.kind == Kind::Lead)
        .collect();
    let (body, ideal) = (
        figure.body(),
        figure.parts.iter().flat_map(|part| &part.points),
    );
    let ports: Vec<Point> = figure
        .parts
        .iter()
        .filter(|part| part.kind == Kind::Lead)
        .map(|lead| lead.points[1])
        .collect();
    let ideal: Vec<Point> = ideal
        .copied()
        .filter(|point| !ports.contains(point))
        .collect();
    let snapped = |point: Point| {
        let nearest = ideal
            .iter()
            .copied()
            .min_by(|&one, &other| distance(one, point).total_cmp(&distance(other, point)));
        nearest
            .filter(|&nearest| distance(nearest, point) <= reach)
            .or(Some(point).filter(|&point| distance_to(&body, point) <= 2.0 * reach))
    };
    let (mut kept, poses) = (Vec::<Anchor>::new(), figure.symmetry().maps());
    for (source, Source { lister, quota, .. }) in SOURCES.iter().enumerate() {
        let mut listed: Vec<Anchor> = (trials.iter().take(TRIALS_LISTED))
            .flat_map(|trial| {
                let (back, leads) = (trial.truth.inverse(), &leads);
                let on_figure = move |points: Vec<Point>| match (lister.name, &points[..]) {
                    // The second point of a stub is only a size to try, so any will do that is like the body's.
                    ("stub", &[end, behind]) => {
                        let (end, way) = (snapped(back * end)?, heading(back * end, back * behind));
                        let along = |lead: &&&Part| {
                            lead.line().aside(end) <= reach && lead.line().at(0.0).1.dot(way) > 0.98
                        };
                        let way = leads.iter().find(along)?.line().at(0.0).1;
                        (figure.size() < SMALL_IN_PENS * figure.pen)
                            .then(|| vec![end, end + way * figure.size().min(10.0 * figure.pen)])
                    }
                    _ => points
                        .into_iter()
                        .map(|point| snapped(back * point))
                        .collect(),
                };
                lister.list(&trial.scene).into_iter().filter_map(on_figure)
            })
            .map(|points| Anchor {
                source,
                points,
                is_even: false,
                is_restyled: false,
            })
            .filter(|anchor| {
                polygon::sides(&anchor.points).all(|(from, to)| distance(from, to) > reach)
            })
            .collect();
        listed.sort_by(|one, other| other.span().total_cmp(&one.span()));
        let first = kept.len();
        for anchor in listed {
            // An anchor finds the symbol in every pose, so its own images would add nothing.
            let image = |&pose: &Affine| Anchor {
                points: anchor.points.iter().map(|&point| pose * point).collect(),
                ..anchor
            };
            let mut images = poses.iter().map(image);
            let is_new = images.all(|image| {
                kept[first..]
                    .iter()
                    .all(|other| !image.is_same(other, reach))
            });
            let neighbours = kept[first..]
                .iter()
                .filter(|other| distance(other.points[1], anchor.points[1]) <= reach)
                .count();
            if is_new && neighbours < 2 && kept.len() - first < *quota {
                let is_even = poses
                    .iter()
                    .filter(|pose| pose.determinant() < 0.0)
                    .any(|pose| image(pose).is_same(&anchor, reach));
                // Only the costly ones are worth a literal for that.
                kept.push(Anchor {
                    is_even: is_even && SOURCES[source].cost >= COSTLY,
                    ..anchor
                });
            }
        }
    }
    kept
}
