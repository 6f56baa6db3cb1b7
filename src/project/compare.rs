//! What a revision did to the symbols of a sheet.

use std::collections::BTreeSet;

use kurbo::{Affine, Rect};
use serde::Serialize;

use super::align::{Alignment, Landmarks};
use super::following::carried;
use super::patch::Patch;
use super::{Counted, Error, Fate, Notice, Place, Placed, Project, Revision};
use crate::ink::geometry::{BoxIndex, distance};

/// Two pages with less than this share of their landmarks in common cannot be laid on each other.
const LEAST_SHARED: f64 = 0.25;
/// A symbol is in its place if its middle is within this share of its size, and it has turned by fewer degrees than this.
const IN_PLACE: f64 = 0.2;
const SAME_ANGLE: f64 = 15.0;
/// One that has no tag of its own to be known by has moved if one like it is new within so many sizes.
const MOVE_REACH: f64 = 6.0;
/// The text at a symbol lies within so many of the text's heights.
const TEXT_REACH: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum What {
    Added,
    Removed,
    Moved,
    Retagged,
}

/// One change to one symbol.
#[derive(Clone, Debug)]
pub struct Difference {
    pub what: What,
    pub old: Option<Counted>,
    pub new: Option<Counted>,
    /// On the new page: where the symbol is, or would be if it were not removed.
    pub bounds: Rect,
    /// On the new page too: where it would be if it had not moved.
    pub origin: Option<Rect>,
}

impl Difference {
    pub fn label(&self) -> &str {
        (self.new.as_ref().or(self.old.as_ref())).map_or("", |one| &one.find.label)
    }

    /// The symbols of a page that only one revision has.
    pub fn alone(what: What, one: Counted) -> Self {
        let bounds = one.find.bounds;
        let (old, new) = if what == What::Added {
            (None, Some(one))
        } else {
            (Some(one), None)
        };
        Self {
            what,
            old,
            new,
            bounds,
            origin: None,
        }
    }
}

pub struct Comparison {
    /// By kind, and then as the finds are ordered.
    pub differences: Vec<Difference>,
    pub notices: Vec<Notice>,
}

impl Project {
    /// Counts two revisions of a page and pairs their finds. A mark on either holds on both, where its ink is.
    pub fn compare(&self, old: Revision, new: Revision) -> Result<Comparison, Error> {
        let alignment = Alignment::of(&Landmarks::of(old.page, old.sheet), new.page, new.sheet);
        if alignment.share() < LEAST_SHARED {
            return Err(Error::Unaligned {
                old: old.file.to_owned(),
                new: new.file.to_owned(),
                page: new.page.number,
            });
        }
        let marks = [old, new].map(|one| self.marks_on(one.file, one.page, one.sheet));
        let mut notices = Vec::new();
        let mut count =
            |own: Revision, own_marks: &[Placed], other: Revision, other_marks: &[Placed]| {
                let finds = self
                    .rules
                    .spot(own.sheet)
                    .map_err(Error::running_on(own.file))?;
                let marks = [
                    shared(other, other_marks, own, own_marks),
                    own_marks.to_vec(),
                ]
                .concat();
                let findings = self.settle(Place::of(own.file, own.page), own.sheet, finds, marks);
                notices.extend(
                    findings
                        .notices
                        .into_iter()
                        .filter(|one| matches!(one, Notice::Warning(_))),
                );
                Ok::<_, Error>(findings.finds)
            };
        let (old_finds, new_finds) = (
            count(old, &marks[0], new, &marks[1])?,
            count(new, &marks[1], old, &marks[0])?,
        );
        let maps = old_finds
            .iter()
            .map(|one| alignment.map_at(one.find.bounds.center()));
        let pairing = Pairing {
            old,
            new,
            maps: maps.collect(),
            old_finds,
            new_finds,
            alignment,
        };
        Ok(Comparison {
            differences: pairing.differences(),
            notices,
        })
    }
}

/// Those `marks` of one revision that the other lacks, where their ink is on that.
fn shared(from: Revision, marks: &[Placed], to: Revision, known: &[Placed]) -> Vec<Placed> {
    let is_new = |one: &&Placed| known.iter().all(|other| other.position != one.position);
    let marks: Vec<Placed> = marks.iter().filter(is_new).cloned().collect();
    if marks.is_empty() {
        return marks;
    }
    let holds = |one: &Placed| one.fate == Fate::Followed || one.label.kind.is_uncounted();
    (carried(from, &marks, to).1.into_iter().filter(holds))
        .map(|one| Placed {
            fate: Fate::Followed,
            ..one
        })
        .collect()
}

struct Pairing<'a> {
    old: Revision<'a>,
    new: Revision<'a>,
    old_finds: Vec<Counted>,
    new_finds: Vec<Counted>,
    alignment: Alignment,
    /// For each old find, the map to the new page.
    maps: Vec<Affine>,
}

/// The positions of the finds that have no partner yet.
struct Unpaired {
    old: BTreeSet<usize>,
    new: BTreeSet<usize>,
}

impl Unpaired {
    /// Takes the pairs that are still free, in the order given.
    fn take(&mut self, mut pairs: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
        pairs.retain(|(old, new)| {
            self.old.contains(old) && self.new.remove(new) && self.old.remove(old)
        });
        pairs
    }
}

impl Pairing<'_> {
    fn differences(&self) -> Vec<Difference> {
        let mut left = Unpaired {
            old: (0..self.old_finds.len()).collect(),
            new: (0..self.new_finds.len()).collect(),
        };
        let is_alike = |&(old, new): &(usize, usize)| {
            self.old_finds[old].find.label == self.new_finds[new].find.label
        };
        let in_place = self.within(IN_PLACE);
        let stayed = left.take(in_place.iter().copied().filter(is_alike).collect());
        // A symbol that the rules miss on one revision, as they may on a scan, has not changed while its ink has not.
        left.old
            .retain(|&old| in_place.iter().any(|pair| pair.0 == old) || !self.is_ink_kept(old));
        left.new
            .retain(|&new| in_place.iter().any(|pair| pair.1 == new) || !self.was_ink_there(new));
        let mut moved = left.take(self.named_alike(&left));
        let may_be_one = |pair: &(usize, usize)| is_alike(pair) && !self.have_other_tags(*pair);
        moved.extend(
            left.take(
                self.within(MOVE_REACH)
                    .into_iter()
                    .filter(may_be_one)
                    .collect(),
            ),
        );

        let mut all = Vec::new();
        for (old, new) in stayed {
            let what = if self.has_turned(old, new) {
                Some(What::Moved)
            } else {
                self.is_retagged(old, new).then_some(What::Retagged)
            };
            all.extend(what.map(|what| self.difference(what, old, new)));
        }
        all.extend(
            moved
                .into_iter()
                .map(|(old, new)| self.difference(What::Moved, old, new)),
        );
        all.extend(
            left.new
                .iter()
                .map(|&new| Difference::alone(What::Added, self.new_finds[new].clone())),
        );
        all.extend(left.old.iter().map(|&old| Difference {
            bounds: self.expected(old),
            ..Difference::alone(What::Removed, self.old_finds[old].clone())
        }));
        all.sort_by_key(|one| one.what);
        all
    }

    fn difference(&self, what: What, old: usize, new: usize) -> Difference {
        Difference {
            what,
            bounds: self.new_finds[new].find.bounds,
            origin: (what == What::Moved).then(|| self.expected(old)),
            old: Some(self.old_finds[old].clone()),
            new: Some(self.new_finds[new].clone()),
        }
    }

    /// Where an old find would be on the new page.
    fn expected(&self, old: usize) -> Rect {
        self.maps[old].transform_rect_bbox(self.old_finds[old].find.bounds)
    }

    /// The pairs of an old and a new find that are within so many sizes of each other, the nearest first.
    fn within(&self, sizes: f64) -> Vec<(usize, usize)> {
        let index = BoxIndex::new(self.new_finds.iter().map(|one| one.find.bounds));
        let mut pairs = Vec::new();
        for old in 0..self.old_finds.len() {
            let expected = self.expected(old);
            let reach = sizes * expected.size().max_side();
            let near = index.touching(expected.inflate(reach, reach));
            let gaps = near.map(|new| {
                (
                    distance(expected.center(), self.new_finds[new].find.bounds.center()),
                    old,
                    new,
                )
            });
            pairs.extend(gaps.filter(|&(gap, ..)| gap <= reach));
        }
        pairs.sort_by(|one, other| {
            one.0
                .total_cmp(&other.0)
                .then((one.1, one.2).cmp(&(other.1, other.2)))
        });
        pairs.into_iter().map(|(_, old, new)| (old, new)).collect()
    }

    /// The pairs with a class and tag that no other find on either page has. A circuit number names no one symbol.
    fn named_alike(&self, left: &Unpaired) -> Vec<(usize, usize)> {
        let pair = |&old: &usize| {
            let own = &self.old_finds[old];
            let only = |finds: &[Counted]| {
                let mut same = (0..finds.len()).filter(|&at| {
                    finds[at].find.label == own.find.label && finds[at].tag.tag == own.tag.tag
                });
                same.next()
                    .filter(|_| own.tag.tag.is_some() && same.next().is_none())
            };
            only(&self.old_finds).zip(only(&self.new_finds))
        };
        left.old.iter().filter_map(pair).collect()
    }

    fn have_other_tags(&self, (old, new): (usize, usize)) -> bool {
        matches!((&self.old_finds[old].tag.tag, &self.new_finds[new].tag.tag), (Some(one), Some(other)) if one != other)
    }

    fn is_ink_kept(&self, old: usize) -> bool {
        let bounds = self.old_finds[old].find.bounds;
        Patch::of(self.old.sheet, bounds).is_on(self.new.sheet, bounds, self.maps[old])
    }

    fn was_ink_there(&self, new: usize) -> bool {
        let bounds = self.new_finds[new].find.bounds;
        let roughly = self.alignment.map_at(bounds.center()).inverse() * bounds.center();
        Patch::of(self.new.sheet, bounds).is_on(
            self.old.sheet,
            bounds,
            self.alignment.map_at(roughly).inverse(),
        )
    }

    /// A symbol that looks the same both ways may be given either pose, so the ink has to differ too.
    fn has_turned(&self, old: usize, new: usize) -> bool {
        let ([a, b, ..], before, after) = (
            self.maps[old].as_coeffs(),
            &self.old_finds[old].find,
            &self.new_finds[new].find,
        );
        let turn = (after.angle - before.angle - b.atan2(a).to_degrees() + 180.0).rem_euclid(360.0)
            - 180.0;
        before.source == after.source
            && (turn.abs() > SAME_ANGLE || before.mirrored != after.mirrored)
            && !self.is_ink_kept(old)
    }

    /// A line of text may pass to a neighbour when a symbol comes or goes, so the text itself has to differ.
    fn is_retagged(&self, old: usize, new: usize) -> bool {
        let (before, after) = (&self.old_finds[old], &self.new_finds[new]);
        let is_written = |text: &Option<String>, on: Revision, bounds: Rect| {
            let area = on.sheet.to_units().inverse().transform_rect_bbox(bounds);
            let near = on.page.texts.iter().filter(|line| {
                let reach = TEXT_REACH * line.place.height;
                line.place.bounds().inflate(reach, reach).overlaps(area)
            });
            text.as_ref()
                .is_none_or(|text| near.clone().any(|line| line.text == *text))
        };
        let differs = |one: &Option<String>, other: &Option<String>| {
            one != other
                && !(is_written(one, self.new, after.find.bounds)
                    && is_written(other, self.old, before.find.bounds))
        };
        let have_values = before.tag.value.is_some() && after.tag.value.is_some();
        // A scan has no text unless it was read with OCR.
        !self.old.page.texts.is_empty()
            && !self.new.page.texts.is_empty()
            && (differs(&before.tag.tag, &after.tag.tag)
                || (have_values && differs(&before.tag.value, &after.tag.value)))
    }
}
