//! Clauses that the matcher places: the ink that their literals ask for, and the literals that are left to Prolog.

use std::sync::{Arc, OnceLock};

use super::Rules;
use super::rules::Rule;
use super::sketch::Traced;
use crate::facts::Value;
use crate::spot::anchors::{Anchors, Whole};
use crate::spot::{Claim, Template};

/// How many more peaks or turns than its example a symbol may have in another style.
const RECOUNTS: [f64; 3] = [-1.0, 1.0, 2.0];

/// Tests of a frame alone, and of the page's text. Neither needs the page traced.
const POSE_TESTS: [&str; 2] = ["upright", "unmirrored"];
const TEXT_TESTS: [&str; 4] = ["reads", "inscribed", "in_text", "tagged"];

#[derive(Debug)]
pub(super) struct Layout {
    /// As the rule states them, and then with other counts of peaks or turns.
    claims: Vec<Vec<Claim>>,
    pen: Option<f64>,
    may_stretch: bool,
    /// The positions of the literals that Prolog runs with each frame.
    pub rest: Vec<usize>,
    /// The variables that the other literals bind, with points in the frame's coordinates.
    pub named: Vec<(String, Value)>,
    pub needs_scene: bool,
    /// For pages with fills, and for those without.
    prepared: [OnceLock<Vec<Prepared>>; 2],
}

#[derive(Debug)]
pub(super) struct Prepared {
    pub template: Arc<Template>,
    /// Whether poses that look the same are the same to the rule, and whether it may be stretched.
    merges: bool,
    may_stretch: bool,
    anchors: OnceLock<Anchors>,
    whole: OnceLock<Option<Whole>>,
}

impl Prepared {
    pub fn anchors(&self) -> &Anchors {
        (self.anchors).get_or_init(|| Anchors::of(&self.template, self.merges, self.may_stretch))
    }

    pub fn whole(&self) -> Option<&Whole> {
        self.whole
            .get_or_init(|| Whole::of(&self.template))
            .as_ref()
    }
}

impl Layout {
    /// There are none if the clause asks for no ink of its own.
    pub fn prepared(&self, fills_known: bool) -> &[Prepared] {
        let prepare = |(number, claims): (usize, &Vec<Claim>)| {
            let mut template = Template::new(claims.clone(), self.pen, fills_known)?;
            template.is_recounted = number > 0;
            Some(Prepared {
                merges: self.rest.is_empty(),
                may_stretch: self.may_stretch,
                anchors: OnceLock::new(),
                whole: OnceLock::new(),
                template: Arc::new(template),
            })
        };
        self.prepared[usize::from(fills_known)]
            .get_or_init(|| self.claims.iter().enumerate().filter_map(prepare).collect())
    }
}

fn claims_of(steps: &[Traced]) -> Vec<Claim> {
    let rigid = steps.iter().enumerate().filter(|(_, step)| step.is_rigid);
    let claims = rigid.flat_map(|(literal, step)| {
        (step.marks.iter().cloned()).map(move |(mark, is_optional)| Claim {
            mark,
            literal,
            is_optional,
        })
    });
    claims.collect()
}

impl Rules {
    /// The layout of a rule whose literal at the position `placing` gives its frame.
    pub(super) fn layout(&self, rule: &Rule, placing: usize) -> Layout {
        let body = rule.clause.term.root().head_and_body().1;
        let (mut rest, mut named, mut tests) = (Vec::new(), Vec::new(), Vec::new());
        let steps = self.trace_out(rule, 0.0);
        let mut claims = vec![claims_of(&steps)];
        if self.settings.flex > 0.0 && steps.iter().any(|step| step.is_counted) {
            let recounted = RECOUNTS.map(|more| claims_of(&self.trace_out(rule, more)));
            claims.extend(
                recounted
                    .into_iter()
                    .filter(|other| *other != claims_of(&steps)),
            );
        }
        for (literal, step) in steps.iter().enumerate().filter(|&(at, _)| at != placing) {
            if step.is_rigid {
                named.extend(step.named.iter().cloned());
            } else {
                rest.push(literal);
                tests.push(body[literal]);
            }
        }
        let all_are = |names: &[&str]| {
            let goals = tests
                .iter()
                .map(|goal| goal.args_of("\\+").map_or(*goal, |[inner]| inner));
            goals.into_iter().all(|goal| {
                goal.functor()
                    .is_some_and(|(name, _)| names.contains(&name))
            })
        };
        let needs_scene = !all_are(&[&POSE_TESTS[..], &TEXT_TESTS].concat());
        Layout {
            claims,
            pen: rule.traits.pen,
            may_stretch: self.settings.flex > 0.0 || rule.traits.stretch_play > Some(1.0),
            rest,
            named,
            needs_scene,
            prepared: Default::default(),
        }
    }
}
