//! Laying a candidate's claims on the ink, and reading each there.

use kurbo::{Affine, Rect};

use super::candidates::{Candidate, Claim};
use super::measure::falling;
use super::traits::Traits;
use crate::ink::geometry::diagonal;
use crate::ink::scene::{Mark, Probe, Reading, Scene, mark};

/// A part may lie this share of the symbol's size from its place. That shows as misfit, not as missing ink.
const PLAY: f64 = 0.025;
/// A symbol's pen is expected to be at most this many times the sheet's.
const BOLDEST: f64 = 2.0;
/// A shape is no symbol in another style if it is so large that the example's pen would be this many of the sheet's.
const LARGEST: f64 = 5.0;
/// What each arrowhead that is not there leaves of a score.
const LOST_HEAD: f64 = 0.6;
/// Where the score of a warp starts to fall and is 0: by its strain, and by the share of its strokes astray.
/// Another hand moves the rows by a tenth of the size as a matter of course.
const STRAIN: (f64, f64) = (0.1, 1.2);
const ASTRAY: (f64, f64) = (0.08, 0.6);
/// Ink that fits exactly lies within this many pens, this share of the size, or the pixel grid's reach.
const TIGHT_IN_PENS: f64 = 0.2;
const TIGHT_SHARE: f64 = 0.008;
const TIGHT_IN_PIXELS: f64 = 0.6;

pub struct Laid<'a> {
    /// The probe that expects the symbol's pen.
    pub probe: Probe<'a>,
    pub map: Affine,
    pub claims: Vec<(Claim, Reading)>,
    /// The symbol's [`tight_slack`].
    pub tight: f64,
    /// From 0 to 1: how readily its proportions bent to the ink.
    pub ease: f64,
    /// How many of its leads have no wire.
    pub unwired: i32,
}

/// How far from a claim its ink may lie once a symbol of this size is laid on it.
pub fn tight_slack(scene: &Scene, bounds: Rect) -> f64 {
    (TIGHT_IN_PENS * scene.pen())
        .max(TIGHT_SHARE * diagonal(bounds))
        .max(TIGHT_IN_PIXELS)
}

/// Moves the claims onto the ink: as one body, or on a loosened scene row by row and column by column.
pub fn lay<'a>(
    candidate: Candidate,
    traits: &Traits,
    scene: &'a Scene,
    gives_up: bool,
) -> Option<Laid<'a>> {
    let loose: Vec<(Mark, f64)> = (candidate.claims.iter())
        .map(|claim| {
            (
                claim.mark.clone(),
                if claim.is_optional { 0.0 } else { claim.slack },
            )
        })
        .collect();
    // Symbols are often drawn with a heavier pen than the wires and lettering that set the sheet's.
    let own_pen = traits.pen.unwrap_or(0.0) * candidate.frame.scale();
    let probe = Probe {
        scene,
        pen: own_pen.clamp(scene.pen(), BOLDEST * scene.pen()),
    };
    let (marks, map, ease) = if scene.flex > 0.0 {
        (own_pen <= LARGEST * scene.pen()).then_some(())?;
        let warped = probe.warp(&loose, candidate.frame.map)?;
        let ease = falling(warped.strain, STRAIN)
            * falling(warped.astray, ASTRAY)
            * LOST_HEAD.powi(warped.lost_heads);
        (warped.marks, warped.map, ease)
    } else {
        let refit = probe.refit(&loose, gives_up)?;
        let marks = loose.iter().map(|(mark, _)| mark.mapped(refit));
        (
            marks.enumerate().collect(),
            refit * candidate.frame.map,
            1.0,
        )
    };
    let body = marks.iter().filter(|(_, mark)| mark.is_body());
    let bounds = mark::bounds(body.map(|(_, mark)| mark));
    let tight = tight_slack(scene, bounds);
    let slack = tight.max(PLAY * diagonal(bounds));
    let (mut claims, mut unwired) = (Vec::new(), 0);
    for (source, mark) in marks {
        let claim = Claim {
            mark,
            slack,
            ..candidate.claims[source]
        };
        let is_unwired = matches!(claim.mark, Mark::Lead(lead) if !probe.is_wired(lead, slack));
        if !(is_unwired && claim.is_optional) {
            unwired += i32::from(is_unwired);
            let reading = probe.read(&claim.mark, slack);
            claims.push((claim, reading));
        }
    }
    Some(Laid {
        probe,
        map,
        claims,
        tight,
        ease,
        unwired,
    })
}
