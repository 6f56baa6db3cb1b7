//! How well a glyph fits each of some families of prototypes, in each pose.

use super::{Pose, Prototype, Source, Subject};

/// So many pairs of a prototype and a pose are fitted: the likeliest as the glyph lies, and the likeliest of the others.
const FITTED_UPRIGHT: usize = 20;
const FITTED_TURNED: usize = 14;
/// No prototype is fitted in more of those others.
const POSES_A_PROTOTYPE: usize = 2;
/// Most poses are tilted, so a first look must be this many times better there.
const TILTED_FARTHER: f32 = 1.3;
/// A pair that looks this far apart is not fitted, nor one that looks so many times as far as the best.
const HOPELESS: f32 = 0.45;
const OUTDONE: f32 = 3.0;
/// No first look is taken to be better than this, or a perfect one would rule out all others.
const BEST_GLANCE: f32 = 0.05;
/// What is not fitted counts as far as the worst that is, and at least so far.
const UNFITTED: f32 = 0.36;
/// Each distance counts for this much more, since a very close fit says little more than a close one.
const SLACK: f32 = 0.06;
/// Distances grow with this power of a glyph's length, up to that of a busy one. In a picture, a stray stroke is a larger
/// share of a plain glyph, so that is forgiven more. On a sheet it is plain ones that wires and letters make by chance.
const PICTURE_POWER: f32 = 0.3;
const SHEET_POWER: f32 = -0.15;
const BUSY_LENGTH: f32 = 3.0;
/// A fit is wholly true at the first distance, and false at the second. Its logarithm falls evenly between them.
const DISTANCES: (f32, f32) = (0.07, 0.5);
/// The prototypes of a family add up by this power of their nearness, so two that agree beat one that is as near.
const AGREEMENT: i32 = 11;
/// A look-alike takes this much of its family's truth for each factor of e by which it is nearer than the nearest sketch.
const REFUSAL: f32 = 1.2;

/// The ways in which one symbol is drawn, and things that look like it but are not.
#[derive(Clone)]
pub struct Family {
    prototypes: Vec<Prototype>,
    look_alikes: Vec<Prototype>,
}

impl Family {
    pub fn new<'a>(
        sketches: impl IntoIterator<Item = &'a Prototype>,
        look_alikes: Vec<Prototype>,
    ) -> Self {
        Self {
            prototypes: Prototype::agreed(&Vec::from_iter(sketches)),
            look_alikes,
        }
    }
}

/// For each family, its truth in each pose, from 0 to 1.
#[derive(Clone, Debug, Default)]
pub struct Fits(Vec<[f32; Pose::COUNT]>);

/// A prototype of a family in a pose, and how far it seems at a first look.
struct Candidate<'a> {
    family: usize,
    prototype: &'a Prototype,
    pose: Pose,
    glance: f32,
}

impl Fits {
    pub fn of(families: &[Family], subject: &Subject, source: Source) -> Self {
        let scale = (subject.length() / BUSY_LENGTH)
            .min(1.0)
            .powf(match source {
                Source::Picture => PICTURE_POWER,
                Source::Sheet => SHEET_POWER,
            });
        let distance = |one: &Candidate| one.prototype.distance(subject, one.pose);
        let (mut nearness, mut worst) = (vec![[0.0; Pose::COUNT]; families.len()], None::<f32>);
        let mut nearest = vec![UNFITTED; families.len()];
        for one in shortlist(families.iter().map(|one| &one.prototypes[..]), subject) {
            let bare = distance(&one);
            let counted = scale * (SLACK + bare);
            nearest[one.family] = nearest[one.family].min(bare);
            nearness[one.family][one.pose.index()] += counted.powi(-AGREEMENT);
            worst = Some(counted.max(worst.unwrap_or_default()));
        }
        let unfitted = truth(worst.map_or(DISTANCES.1, |worst| worst.max(UNFITTED)));
        let truths = |(at, family): (usize, &Family)| {
            let own = nearness[at].map(|sum| match sum > 0.0 {
                true => truth(sum.powf(-1.0 / AGREEMENT as f32)),
                false => unfitted,
            });
            let alike = shortlist([&family.look_alikes[..]].into_iter(), subject);
            let alike = alike.iter().map(distance).fold(nearest[at], f32::min);
            let refusal = REFUSAL * (nearest[at] / alike).ln();
            own.map(|own| (own - refusal).max(0.0))
        };
        Self(families.iter().enumerate().map(truths).collect())
    }

    #[inline]
    pub fn truth(&self, family: usize, pose: Pose) -> f32 {
        self.0[family][pose.index()]
    }
}

fn truth(distance: f32) -> f32 {
    ((DISTANCES.1 / distance).ln() / (DISTANCES.1 / DISTANCES.0).ln()).clamp(0.0, 1.0)
}

fn shortlist<'a>(
    families: impl Iterator<Item = &'a [Prototype]>,
    subject: &Subject,
) -> Vec<Candidate<'a>> {
    let keep_best = |candidates: &mut Vec<Candidate>, count: usize| {
        if candidates.len() > count {
            candidates
                .select_nth_unstable_by(count, |one, other| one.glance.total_cmp(&other.glance));
            candidates.truncate(count);
        }
    };
    let (mut upright, mut turned) = (Vec::new(), Vec::new());
    for (family, prototypes) in families.enumerate() {
        for prototype in prototypes {
            let mut poses = Pose::all().map(|pose| Candidate {
                family,
                prototype,
                pose,
                glance: prototype.glance(subject, pose)
                    * if pose.tilt > 0 { TILTED_FARTHER } else { 1.0 },
            });
            upright.extend(poses.next());
            let mut others = poses.collect();
            keep_best(&mut others, POSES_A_PROTOTYPE);
            turned.append(&mut others);
        }
    }
    keep_best(&mut upright, FITTED_UPRIGHT);
    keep_best(&mut turned, FITTED_TURNED);
    upright.append(&mut turned);
    let best = upright
        .iter()
        .map(|one| one.glance)
        .fold(f32::MAX, f32::min);
    upright.retain(|one| one.glance < HOPELESS.min(OUTDONE * best.max(BEST_GLANCE)));
    upright
}
