//! A counted sheet, as the page draws it.

use kurbo::{Point, Rect};
use serde_json::{Value, json};

use super::tiles;
use crate::ink::geometry::{least, rounded};
use crate::ink::read::MARK_UPS_LEFT_OUT;
use crate::project::{Classes, Counted, Fate, Findings, Notice, Opened, Placed};
use crate::report::palette::colour_of;
use crate::report::rows::corners;
use crate::symbols::Find;
use crate::symbols::labels::{Label, LabelKind, is_about};
use crate::symbols::suggest::Group;

/// Places are given to a hundredth of a pixel.
pub(super) const DECIMALS: i32 = 2;
/// The page offers so many of `suggest`'s groups.
const MOST_GROUPS: usize = 40;

/// A sheet that is on the page.
pub struct Shown<'a> {
    /// Its position among the sheets, which the paths of its pictures start with.
    pub number: usize,
    pub opened: &'a Opened,
    pub classes: &'a Classes,
}

impl Shown<'_> {
    /// What changes when its pictures do. A browser may keep those that are filed under it.
    pub fn look(&self) -> String {
        let Opened { id, reading, .. } = self.opened;
        format!("{id}-{:x}", crc32fast::hash(reading.to_string().as_bytes()))
    }

    /// What changes when a box on it would come to lie on other ink.
    pub fn frame(&self) -> String {
        let Opened { id, board, .. } = self.opened;
        format!("{id} {:?}", board.sheet.to_units())
    }

    /// Some `bounds` in the file's units as a box, with the paths of its picture and its explanation.
    pub(super) fn place(&self, bounds: Rect) -> Value {
        let [x0, y0, x1, y1] = corners(self.opened.board.to_pixels(bounds), DECIMALS);
        let (sheet, own) = (self.number, format!("{x0},{y0},{x1},{y1}"));
        json!({
            "box": [x0, y0, x1, y1],
            "picture": format!("{sheet}/crop/{own}/{}", self.look()),
            "why": format!("{sheet}/why/{own}"),
        })
    }

    /// `unmet` has the marks that the rules do not bear out, each with the reason.
    pub fn view(&self, findings: &Findings, unmet: &[(Label, String)]) -> Value {
        let (page, size) = (
            &self.opened.board.page,
            tiles::size(&self.opened.board.page),
        );
        let is_of_mark_ups = |warning: &&String| warning.starts_with(MARK_UPS_LEFT_OUT);
        let (mark_ups, warnings): (Vec<_>, Vec<_>) = page.warnings.iter().partition(is_of_mark_ups);
        let notices = (warnings.into_iter().map(String::as_str))
            .chain(findings.notices.iter().map(Notice::text));
        let marks = (findings.marks.iter()).filter(|one| !one.label.kind.is_of_a_page());
        let doubtful = findings.counted().filter(|one| !one.find.sure).count();
        json!({
            "shape": {
                "width": size.width, "height": size.height, "tile": tiles::TILE, "top": tiles::top_level(page),
                "look": self.look(), "frame": self.frame(),
            },
            "summary": format!("{} found, {doubtful} doubtful", findings.finds.len()),
            "classes": Vec::from_iter(self.classes.names().map(|class| self.class(class, findings))),
            "marks": Vec::from_iter(marks.map(|one| self.mark(one, findings, unmet))),
            "times": findings.times,
            "notices": Vec::from_iter(notices),
            "lacksMarkUps": !mark_ups.is_empty(),
        })
    }

    /// A class with its finds, the doubtful first.
    fn class(&self, class: &str, findings: &Findings) -> Value {
        let mut own: Vec<_> = findings
            .counted()
            .filter(|one| one.find.label == class)
            .collect();
        own.sort_by(|Counted { find: one, .. }, Counted { find: other, .. }| {
            (one.sure.cmp(&other.sure)).then(one.score.total_cmp(&other.score))
        });
        let find = |Counted {
                        find, tag, zone, ..
                    }: &Counted| {
            let texts = [&tag.tag, &tag.value]
                .into_iter()
                .flatten()
                .map(String::as_str);
            let mut marks = findings.marks.iter().map(|one| &one.label);
            let vouching = marks.find(|label| {
                label.kind == LabelKind::Symbol
                    && label.class == class
                    && is_about(label.bounds, find.bounds)
            });
            let about = json!({
                "label": class, "colour": colour_of(class, self.classes), "sure": find.sure, "source": find.source,
                "score": rounded(find.score, 2), "tag": Vec::from_iter(texts).join(" "), "zone": zone,
                "mark": vouching.map(|label| json!({"kind": label.kind, "label": class, "box": self.place(label.bounds)["box"]})),
            });
            joined(self.place(find.bounds), about)
        };
        json!({"label": class, "colour": colour_of(class, self.classes), "finds": Vec::from_iter(own.into_iter().map(find))})
    }

    fn mark(&self, placed: &Placed, findings: &Findings, unmet: &[(Label, String)]) -> Value {
        let Placed { label, fate, .. } = placed;
        let is_it = |other: &Label| {
            (
                &other.drawing,
                other.page,
                other.kind,
                &other.class,
                other.bounds,
            ) == (
                &label.drawing,
                label.page,
                label.kind,
                &label.class,
                label.bounds,
            )
        };
        let problem = match fate {
            Fate::Lost => Some("The sheet has been revised, and this mark's ink is not found."),
            _ => (unmet.iter().find(|(other, _)| is_it(other))).map(|(_, why)| why.as_str()),
        };
        let corner = |&corner: &Point| {
            let Point { x, y } = self.opened.board.sheet.to_units().inverse() * corner;
            [x, y].map(|length| rounded(length, DECIMALS))
        };
        let about = json!({
            "kind": label.kind, "label": label.class, "problem": problem, "verdict": effect(label, findings),
            "corners": Vec::from_iter(label.corners.iter().map(corner)),
        });
        joined(self.place(label.bounds), about)
    }

    pub fn groups(&self, groups: &[Group<Rect>]) -> Value {
        let group = |group: &Group<Rect>| {
            Value::from_iter(group.places.iter().map(|&bounds| self.place(bounds)))
        };
        groups.iter().take(MOST_GROUPS).map(group).collect()
    }
}

/// The mark that keeps what is at a point from being counted, in a sentence. The rules may have `found` something there.
pub fn overruled(findings: &Findings, at: Point, found: Option<&Find>) -> Option<String> {
    let is_counted = |find: &Find| findings.counted().any(|one| one.find.bounds == find.bounds);
    let is_reason = |label: &&Label| match found {
        Some(find) if is_counted(find) => false,
        Some(find) if label.kind.is_about_a_find() => label.bounds.contains(find.bounds.center()),
        Some(find) => label.kind.is_uncounted() && label.contains(find.bounds.center()),
        None => (label.kind.is_uncounted() || label.kind == LabelKind::Wrong) && label.contains(at),
    };
    let holding = findings.marks.iter().filter(|one| one.fate != Fate::Lost);
    let smallest = least(holding.map(|one| &one.label).filter(is_reason), |label| {
        label.bounds.area()
    });
    smallest.map(|label| effect(label, findings))
}

/// What a mark does to the count, in a sentence.
fn effect(label: &Label, findings: &Findings) -> String {
    let (class, middle) = (&label.class, label.bounds.center());
    let holding = findings.marks.iter().filter(|one| one.fate != Fate::Lost);
    let area = (holding.map(|one| &one.label))
        .find(|area| area.kind.is_uncounted() && area.contains(middle));
    match (label.kind, area.map(|area| area.kind)) {
        (LabelKind::Symbol, Some(LabelKind::Legend)) => {
            format!("Not counted: this is the legend's sample of {class}.")
        }
        (LabelKind::Symbol, Some(_)) => {
            format!("Not counted: you marked this as {class}, but left this area out.")
        }
        (LabelKind::Symbol, None) => format!("You marked this as {class}."),
        (LabelKind::Wrong, _) if class.is_empty() => "Not counted: you rejected this.".to_owned(),
        (LabelKind::Wrong, _) => format!("Not counted: you rejected this as {class}."),
        (LabelKind::Legend, _) => "Not counted: this is a legend table.".to_owned(),
        (LabelKind::Ignore, _) => "Not counted: you left this area out.".to_owned(),
        (LabelKind::Zone | LabelKind::Times | LabelKind::Unlabelled, _) => {
            let own = findings
                .counted()
                .filter(|one| one.zone.as_ref() == Some(class));
            format!(
                "The zone {class} has {} of this sheet's finds.",
                own.count()
            )
        }
    }
}

/// One object with the keys of two.
fn joined(mut one: Value, other: Value) -> Value {
    if let (Value::Object(one), Value::Object(other)) = (&mut one, other) {
        one.extend(other);
    }
    one
}
