//! Where no rule holds, the run that got furthest.

use std::ops::ControlFlow;

use kurbo::{Affine, Point};

use crate::facts::{Drawn, Value};
use crate::ink::geometry::polygon;
use crate::ink::scene::{Mark, Scene};
use crate::logic::plan::Tables;
use crate::logic::syntax::SourceError;
use crate::spot::Claim;
use crate::symbols::answers::{Listener, Path};
use crate::symbols::candidates::claims_on;
use crate::symbols::rules::Rule;
use crate::symbols::{Rules, Sheet};

/// An attempt has named only some of its points, so it is about a point within this share of their extent.
const REACH: f64 = 0.3;

// An attempt's merit is counted in strokes that are wholly there.
/// A stroke counts as this power of its share, so that loose hits add little.
const EVIDENCE_POWER: i32 = 4;
/// A stroke that stops has been counted already, so its end adds only this.
const STOP_EVIDENCE: f64 = 0.3;
/// Only an attempt with a frame can show where the rest would lie.
const FRAME_MERIT: f64 = 3.0;
/// These only break ties: for each literal passed, and for each reach from its middle to the point.
const LITERAL_MERIT: f64 = 0.01;
const OFF_CENTRE_COST: f64 = 0.3;

/// A run of a rule that came to a dead end.
pub struct Attempt {
    pub passed: Vec<usize>,
    pub failed: usize,
    pub merit: f64,
    pub claims: Vec<Claim>,
    /// That of its frame, if it got as far as one.
    pub map: Option<Affine>,
}

/// Looks for the attempt about a point that explained the most ink before it failed.
struct Search<'a> {
    scene: &'a Scene,
    point: Point,
    best: Option<Attempt>,
}

impl Listener for Search<'_> {
    const HEARS_DEAD_ENDS: bool = true;

    fn answer(&mut self, _: Option<Value>, _: Path<'_>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn dead_end(&mut self, path: Path<'_>, failed: usize) {
        let (mut passed, mut points, mut map) = (Vec::new(), Vec::new(), None);
        path(&mut |witness| {
            passed.push(witness.literal);
            for value in witness.arguments.values() {
                match value {
                    Value::Place(place) => points.push(place.point),
                    Value::Frame(frame) => map = Some(frame.map),
                    _ => {}
                }
            }
        });
        let bounds = polygon::bounds(points);
        let reach = REACH * bounds.size().max_side();
        if !bounds.inflate(reach, reach).contains(self.point) {
            return;
        }
        let evidence = |claim: &Claim| {
            if matches!(claim.mark, Mark::Stop(_)) {
                STOP_EVIDENCE
            } else {
                self.scene
                    .probe()
                    .read(&claim.mark, self.scene.pen())
                    .share
                    .powi(EVIDENCE_POWER)
            }
        };
        let off_centre = bounds.center().distance(self.point) / (1.0 + reach);
        let claims: Vec<Claim> = claims_on(path)
            .into_iter()
            .map(|(claim, _)| claim)
            .collect();
        let merit = claims.iter().map(evidence).sum::<f64>()
            + LITERAL_MERIT * passed.len() as f64
            + FRAME_MERIT * f64::from(map.is_some())
            - OFF_CENTRE_COST * off_centre;
        if self.best.as_ref().is_none_or(|best| merit > best.merit) {
            self.best = Some(Attempt {
                passed,
                failed,
                merit,
                claims,
                map,
            });
        }
    }
}

impl Rules {
    /// The best attempt of `rule` about a `point` in the sheet's pixels.
    pub(super) fn furthest_attempt(
        &self,
        rule: &Rule,
        sheet: &Sheet,
        tables: &Tables<Drawn>,
        point: Point,
    ) -> Result<Option<Attempt>, SourceError> {
        let mut search = Search {
            scene: &sheet.scene,
            point,
            best: None,
        };
        self.run(rule, sheet.notation(), tables, &mut search)?;
        Ok(search.best)
    }
}
