//! What a step did to the count of a sheet.

use indexmap::IndexSet;
use kurbo::Rect;
use serde_json::{Value, json};

use super::Shown;
use crate::project::Findings;
use crate::report::palette::colour_of;
use crate::symbols::labels::is_about;

impl Shown<'_> {
    /// Each class whose finds differ between two counts, with those that it gained and lost.
    pub fn changes(&self, before: &Findings, after: &Findings) -> Vec<Value> {
        let all = before.counted().chain(after.counted());
        let classes: IndexSet<&str> = all.map(|one| one.find.label.as_str()).collect();
        let change = |class: &str| {
            let [old, new] = [before, after].map(|findings| {
                let own = findings.counted().filter(|one| one.find.label == class);
                Vec::from_iter(own.map(|one| one.find.bounds))
            });
            let (lost, gained) = unpaired(&old, &new);
            let places =
                |boxes: &[Rect]| Value::from_iter(boxes.iter().map(|&bounds| self.place(bounds)));
            (lost.len() + gained.len() > 0).then(|| {
                json!({
                    "label": class, "colour": colour_of(class, self.classes), "before": old.len(), "after": new.len(),
                    "gained": places(&gained), "lost": places(&lost),
                })
            })
        };
        classes.into_iter().filter_map(change).collect()
    }
}

/// The boxes of each side that have no partner on the other. A new rule may lay a find a little aside.
fn unpaired(old: &[Rect], new: &[Rect]) -> (Vec<Rect>, Vec<Rect>) {
    let (mut lost, mut gained) = (old.to_vec(), new.to_vec());
    // Neighbours may overlap much, so those that have not moved are paired first.
    let tests: [fn(Rect, Rect) -> bool; 2] = [|one, other| one == other, is_about];
    for is_same in tests {
        lost.retain(|&one| {
            let partner = gained.iter().position(|&other| is_same(one, other));
            partner.map(|at| gained.remove(at)).is_none()
        });
    }
    (lost, gained)
}
