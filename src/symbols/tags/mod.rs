//! The text that belongs to each find: its tag, such as `R12` or `FD`, its value, such as `10k`, and any other field.
//!
//! Lines go to the finds' fields in one matching. That shows how the page letters each class, which guides the next.

mod assignment;
mod habits;
pub mod learning;
mod lines;
mod looks;
mod offers;

pub use looks::kind_of;

use kurbo::Point;
use rustc_hash::FxHashMap;

use super::{Find, Sheet};
use crate::ink::geometry::BoxIndex;
use crate::model::{Field, Side, TextKind};
use assignment::best_matching;
use habits::Habits;
use lines::{Body, Line, lines};
use offers::{FARTHEST, Slot, slots};

/// The fields that every class has, unless its rules say otherwise.
pub const TAG: &str = "tag";
pub const VALUE: &str = "value";
pub const RATING: &str = "rating";

/// The habits are learned so many times.
const ROUNDS: usize = 3;
/// A field is sure if it gains this much, and this much more than in any other hands.
const SURE_GAIN: f64 = 1.5;
const SURE_LEAD: f64 = 0.7;

/// What is written at a symbol.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tag {
    pub tag: Option<String>,
    pub value: Option<String>,
    /// Those two and all the others.
    pub fields: Vec<Entry>,
}

/// One field of one find.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    pub text: String,
    pub sure: bool,
    pub kind: TextKind,
    pub side: Side,
    /// Its middle, in pixels.
    pub at: Point,
}

impl Tag {
    /// The name and the text of each field besides the tag and the value.
    pub fn others(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.fields.iter().map(|one| (&*one.name, &*one.text));
        all.filter(|(name, _)| ![TAG, VALUE].contains(name))
    }

    /// The names of the fields that may well be wrong.
    pub fn doubtful(&self) -> impl Iterator<Item = &str> {
        let doubtful = self.fields.iter().filter(|one| !one.sure);
        doubtful.map(|one| &*one.name)
    }

    /// Its tag, if that is of a kind that names one thing, as `R12` does and `GND` does not.
    fn designator(&self) -> Option<&str> {
        let is_it = |one: &&Entry| one.name == TAG && one.kind <= TextKind::Type;
        self.fields.iter().find(is_it).map(|one| &*one.text)
    }

    fn add(&mut self, entry: Entry) {
        match &*entry.name {
            TAG => self.tag = Some(entry.text.clone()),
            VALUE => self.value = Some(entry.text.clone()),
            _ => {}
        }
        self.fields.push(entry);
    }
}

/// The name of each find of a page, in every command: its designator if no other has that, or else its class and its `id`.
pub fn names(finds: &[Find], tags: &[Tag]) -> Vec<String> {
    let mut counts = FxHashMap::<String, usize>::default();
    let numbered = (finds.iter().zip(1..)).map(|(find, id)| format!("{}_{id}", find.label));
    let numbered: Vec<String> = numbered.collect();
    let designators = tags.iter().filter_map(Tag::designator).map(str::to_owned);
    for name in designators.chain(numbered.clone()) {
        *counts.entry(name).or_default() += 1;
    }
    let name = |(tag, numbered): (&Tag, String)| {
        let own = tag.designator().filter(|&own| counts[own] == 1);
        own.map_or(numbered, str::to_owned)
    };
    tags.iter().zip(numbered).map(name).collect()
}

/// The fields of each find, by what the rules state of some. No line of text goes to two finds.
///
/// A picture holds no text unless it was read with OCR.
pub fn tags(finds: &[Find], sheet: &Sheet, stated: &[Field]) -> Vec<Tag> {
    let mut tags = vec![Tag::default(); finds.len()];
    // Reading the text is not free, and with no finds it is of no use.
    if finds.is_empty() {
        return tags;
    }
    let to_pixels = sheet.to_units().inverse();
    let bodies: Vec<Body> = finds.iter().map(|find| Body::of(find, to_pixels)).collect();
    let counted = (bodies.iter().enumerate()).filter(|&(at, _)| finds[at].counted);
    let fields_of =
        |at: usize| Vec::from_iter(stated.iter().filter(|one| one.class == finds[at].label));
    let parts_bubble = |field: &&Field| field.name != TAG && field.sides == [Side::Inside];
    let bubbles = (counted.clone()).filter(|&(at, _)| !fields_of(at).iter().any(parts_bubble));
    let lines = lines(&sheet.notes.texts, bubbles);
    let index = BoxIndex::new(lines.iter().map(|line| {
        let reach = FARTHEST * line.place.height;
        line.place.bounds().inflate(reach, reach)
    }));
    let slots_of = |(at, body): (usize, &Body)| {
        let near: Vec<usize> = index.touching(body.bounds).collect();
        slots((at, body), &fields_of(at), &near, &lines)
    };
    let slots: Vec<Slot> = counted.flat_map(slots_of).collect();

    let mut matching = Matching::of(slots.iter().map(|slot| slot.offers.clone()), &lines);
    for _ in 0..ROUNDS {
        let habits = Habits::of((finds, &bodies, &lines), &slots, &matching.chosen);
        let gains =
            (slots.iter().zip(&matching.chosen)).map(|(slot, &held)| habits.gains(slot, held));
        matching = Matching::of(gains, &lines);
    }

    let entry = |find: usize, name: &str, line: &Line, sure: bool| Entry {
        name: name.to_owned(),
        text: line.text.clone(),
        kind: line.kind,
        side: bodies[find].side_of(line),
        at: line.place.centre(),
        sure,
    };
    let leads = matching.leads(&slots);
    for (at, slot, line) in matching.filled(&slots) {
        let side = bodies[slot.find].side_of(&lines[line]);
        let sure = matching.gain(at, Some(line)) >= SURE_GAIN
            && leads[at] >= SURE_LEAD
            && slot.stated.is_none_or(|field| field.sides.contains(&side));
        tags[slot.find].add(entry(slot.find, slot.name, &lines[line], sure));
    }
    tags
}

/// Lines in slots.
struct Matching {
    /// For each slot, the lines that it would gain by.
    gains: Vec<Vec<(usize, f64)>>,
    chosen: Vec<Option<usize>>,
    /// For each line, its slot.
    holders: Vec<Option<usize>>,
}

impl Matching {
    fn of(gains: impl Iterator<Item = Vec<(usize, f64)>>, lines: &[Line]) -> Self {
        /// Gains are compared to this many parts of one.
        const PARTS: f64 = 1000.0;
        let mut gains: Vec<_> = gains.collect();
        (gains.iter_mut()).for_each(|row| row.retain(|&(_, gain)| gain > 0.0));
        let whole = |&(line, gain): &(usize, f64)| (line, (gain * PARTS) as i64);
        let rows = Vec::from_iter(gains.iter().map(|row| row.iter().map(whole).collect()));
        let chosen = best_matching(&rows, lines.len());
        let mut holders = vec![None; lines.len()];
        for (slot, line) in chosen.iter().enumerate() {
            line.inspect(|&line| holders[line] = Some(slot));
        }
        Self {
            gains,
            chosen,
            holders,
        }
    }

    fn filled<'s, 'a>(
        &self,
        slots: &'s [Slot<'a>],
    ) -> impl Iterator<Item = (usize, &'s Slot<'a>, usize)> {
        (slots.iter().enumerate()).filter_map(|(at, slot)| Some((at, slot, self.chosen[at]?)))
    }

    fn gain(&self, slot: usize, line: Option<usize>) -> f64 {
        let offer = self.gains[slot].iter().find(|offer| Some(offer.0) == line);
        offer.map_or(0.0, |offer| offer.1)
    }

    /// For each slot, the least that is lost by one exchange which changes it. Moves within a find are no exchange.
    fn leads(&self, slots: &[Slot]) -> Vec<f64> {
        let mut leads = vec![f64::INFINITY; slots.len()];
        for (at, &own) in self.chosen.iter().enumerate() {
            for &(line, gain) in &self.gains[at] {
                let holder = self.holders[line];
                if holder.is_some_and(|holder| slots[holder].find == slots[at].find) {
                    continue;
                }
                let theirs = |holder| self.gain(holder, Some(line)) - self.gain(holder, own);
                let loss = self.gain(at, own) - gain + holder.map_or(0.0, theirs);
                for slot in holder.into_iter().chain([at]) {
                    leads[slot] = leads[slot].min(loss);
                }
            }
        }
        leads
    }
}
