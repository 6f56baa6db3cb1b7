//! How a page letters each class, as one matching shows it. A find is judged by the other finds, never by itself.

use rustc_hash::FxHashMap;

use super::lines::{Body, Line};
use super::looks::family;
use super::offers::Slot;
use crate::model::TextKind;
use crate::symbols::Find;

/// Offsets from a symbol are counted in cells of this many heights.
const CELL: f64 = 0.4;
/// The most that a line gains by standing where others of its field do, and that it loses by looking unlike them.
const USUAL_PLACE: f64 = 1.5;
const UNUSUAL_LOOK: f64 = 2.5;
/// What it gains by being stacked on another field of its find.
const COHESION: f64 = 1.0;

/// Something that a line has in common with others, as a field of a class.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Habit<'a> {
    Look(TextKind, &'a str),
    /// Whether the symbol and the line lie level, which anchor of the line, and its cell.
    Place([bool; 2], usize, [i32; 2]),
}

pub struct Habits<'a> {
    finds: &'a [Find],
    bodies: &'a [Body],
    lines: &'a [Line],
    /// By class and field. With no habit, it counts the slots.
    counts: FxHashMap<(&'a str, &'a str, Option<Habit<'a>>), f64>,
    /// For each line, the find and the field that it is.
    owners: Vec<Option<(usize, &'a str)>>,
}

impl<'a> Habits<'a> {
    pub fn of(
        (finds, bodies, lines): (&'a [Find], &'a [Body], &'a [Line]),
        slots: &[Slot<'a>],
        chosen: &[Option<usize>],
    ) -> Self {
        let mut habits = Self {
            finds,
            bodies,
            lines,
            counts: FxHashMap::default(),
            owners: vec![None; lines.len()],
        };
        for (slot, &line) in slots.iter().zip(chosen) {
            let shown = line.map(|line| habits.shown(slot.find, line));
            for habit in shown.into_iter().flatten().map(Some).chain([None]) {
                let key = (&*finds[slot.find].label, slot.name, habit);
                *habits.counts.entry(key).or_default() += 1.0;
            }
            if let Some(line) = line {
                habits.owners[line] = Some((slot.find, slot.name));
            }
        }
        habits
    }

    /// The look of a line, and then the four cells round each of its anchors.
    fn shown(&self, find: usize, line: usize) -> Vec<Habit<'a>> {
        let (body, line) = (&self.bodies[find], &self.lines[line]);
        let are_level = [
            body.whole.width() > body.whole.height(),
            line.place.way().x.abs() > 0.5,
        ];
        let mut shown = vec![Habit::Look(line.kind, family(&line.text, line.kind))];
        for (number, anchor) in line.anchors().into_iter().enumerate() {
            let cell = ((anchor - body.bounds.center()) / (CELL * line.place.height)).floor();
            let round = [[0, 0], [0, 1], [1, 0], [1, 1]];
            let cells = round.map(|[x, y]| [cell.x as i32 + x, cell.y as i32 + y]);
            shown.extend(cells.map(|cell| Habit::Place(are_level, number, cell)));
        }
        shown
    }

    /// What the habits add to the gain of each offer to a slot, which now has the line `held`.
    pub fn gains(&self, slot: &Slot<'a>, held: Option<usize>) -> Vec<(usize, f64)> {
        let own = held
            .map(|line| self.shown(slot.find, line))
            .unwrap_or_default();
        let class = &*self.finds[slot.find].label;
        let gain = |&(line, gain): &(usize, f64)| {
            // Nor is a line judged by itself, as another find of the class has it.
            let is_peer = |&(find, name): &(usize, &str)| {
                find != slot.find && name == slot.name && self.finds[find].label == class
            };
            let peer = self.owners[line]
                .filter(is_peer)
                .map(|(find, _)| self.shown(find, line));
            let count = |habit: Option<Habit<'a>>| {
                let left_out = peer.iter().chain([&own]);
                let left_out =
                    left_out.filter(|shown| habit.is_none_or(|habit| shown.contains(&habit)));
                self.counts.get(&(class, slot.name, habit)).unwrap_or(&0.0)
                    - left_out.count() as f64
            };
            let mut counts = self.shown(slot.find, line).into_iter().map(Some).map(count);
            let alike = counts.next().unwrap_or_default();
            let abreast = counts.fold(0.0, f64::max);
            let look = match slot.stated {
                Some(_) => 0.0,
                None => ((2.0 * alike + 1.0) / (count(None) + 1.0))
                    .ln()
                    .max(-UNUSUAL_LOOK),
            };
            let place = USUAL_PLACE * abreast / (abreast + 1.0);
            (line, gain + look + place + self.cohesion(slot, line))
        };
        slot.offers.iter().map(gain).collect()
    }

    fn cohesion(&self, slot: &Slot, line: usize) -> f64 {
        let stacked = self.lines[line].stacked.iter();
        let mut owners = stacked.filter_map(|&other| self.owners[other]);
        if (owners.clone()).any(|(find, name)| find == slot.find && name != slot.name) {
            COHESION
        } else if owners.any(|(find, _)| find != slot.find) {
            -COHESION
        } else {
            0.0
        }
    }
}
