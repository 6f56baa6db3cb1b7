//! The text that belongs to each find: its tag, such as `R12` or `FD`, and its value, such as `10k`.

use std::ops::RangeInclusive;

use kurbo::Rect;

use super::{Find, Sheet};
use crate::facts::letters;
use crate::ink::geometry::{BoxIndex, Text, distance, norm, polygon};
use crate::ink::scene::Mark;

/// A text belongs to no symbol that is more than this many of its heights away.
const REACH_IN_HEIGHTS: f64 = 4.0;
/// Of two texts equally near a symbol's edge, that beside its middle is the likelier to be its own.
const OFF_CENTRE: f64 = 0.3;
/// What each letter of a designator adds to its gap, in heights. `U1` is a tag, and `TL074` a value.
const LETTER_COST: f64 = 1.0;

/// What is written at a symbol. Both are whole lines of the page's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    pub tag: Option<String>,
    pub value: Option<String>,
}

/// A find has a slot for a designator, which is filled first, and one for any other line.
const DESIGNATOR: usize = 0;
const OTHER: usize = 1;

/// A line of text for a slot of the find with some number.
struct Offer {
    slot: usize,
    cost: f64,
    number: usize,
    line: usize,
}

/// The tag and value of each find. No line of text goes to two finds.
///
/// A picture holds no text unless it was read with OCR.
pub fn tags(finds: &[Find], sheet: &Sheet) -> Vec<Tag> {
    let (texts, to_pixels) = (&*sheet.notes.texts, sheet.to_units().inverse());
    let reach = |text: &Text| REACH_IN_HEIGHTS * text.place.height;
    let index = BoxIndex::new(
        (texts.iter()).map(|text| text.place.bounds().inflate(reach(text), reach(text))),
    );
    let mut slots = vec![[None, None]; finds.len()];
    let (mut offers, mut taken) = (Vec::new(), vec![false; texts.len()]);
    for (number, find) in finds.iter().enumerate().filter(|(_, find)| find.counted) {
        let marks = find.marks.iter().filter(|mark| mark.is_body());
        let [body, whole] = [polygon::bounds(marks.flat_map(Mark::outline)), find.bounds]
            .map(|bounds| to_pixels.transform_rect_bbox(bounds));
        let mut near: Vec<usize> = index.touching(body).collect();
        near.retain(|&line| !is_pin_mark(&texts[line], whole));
        near.sort_unstable();
        let within = lines_within(body, &near, texts);
        if within.len() > 1 && !within.iter().any(|&line| is_designator(&texts[line].text)) {
            // An instrument's bubble holds one tag on several lines.
            let lines: Vec<&str> = within.iter().map(|&line| &*texts[line].text).collect();
            slots[number][DESIGNATOR] = Some(lines.join(" "));
            within.iter().for_each(|&line| taken[line] = true);
            continue;
        }
        for line in near {
            let offer = |slot, cost| Offer {
                slot,
                cost,
                number,
                line,
            };
            let cost = cost(&texts[line], body);
            if is_designator(&texts[line].text) {
                let letters = letters(&texts[line].text).len() as f64;
                let length_cost = LETTER_COST * (letters - 1.0) * texts[line].place.height;
                offers.push(offer(DESIGNATOR, cost + length_cost));
            }
            offers.push(offer(OTHER, cost));
        }
    }
    offers.sort_by(|one, other| {
        one.slot
            .cmp(&other.slot)
            .then(one.cost.total_cmp(&other.cost))
    });
    for Offer {
        slot, number, line, ..
    } in offers
    {
        let text = Some(texts[line].text.clone());
        // Some files hold each text twice, once as ink and once to be searched.
        if !taken[line] && slots[number][slot].is_none() && slots[number][DESIGNATOR] != text {
            (slots[number][slot], taken[line]) = (text, true);
        }
    }
    slots.into_iter().map(tag_of).collect()
}

fn tag_of([designator, other]: [Option<String>; 2]) -> Tag {
    match designator {
        Some(ref near) if other.as_ref().is_some_and(|far| is_type_beside(near, far)) => Tag {
            tag: other,
            value: designator,
        },
        Some(_) => Tag {
            tag: designator,
            value: other,
        },
        None => Tag {
            tag: other,
            value: None,
        },
    }
}

/// More letters before a number make a word.
const DESIGNATOR_LETTERS: RangeInclusive<usize> = 1..=4;

/// Whether `text` is one word of a few letters and then a number, as `R12` and `D-20PA001` are.
fn is_designator(text: &str) -> bool {
    let prefix = letters(text);
    DESIGNATOR_LETTERS.contains(&prefix.len())
        && text[prefix.len()..].contains(|letter: char| letter.is_ascii_digit())
        && !text.contains(' ')
}

/// A type has so many letters and digits at least, where most designators have fewer.
const TYPE_LETTERS: usize = 2;
const TYPE_DIGITS: usize = 3;

/// Whether `text` is a part's type, as `TL071` is beside the designator `U1`. Alone, it may be a tag such as `FT101`.
fn is_type_beside(text: &str, other: &str) -> bool {
    let digits = |text: &str| {
        let number = text[letters(text).len()..].chars();
        number.take_while(char::is_ascii_digit).count()
    };
    letters(text).len() >= TYPE_LETTERS
        && digits(text) >= TYPE_DIGITS
        && is_designator(other)
        && (letters(other).len() == 1 || (1..TYPE_DIGITS).contains(&digits(other)))
}

/// A longer number by a symbol is its value.
const PIN_DIGITS: usize = 2;

/// Whether `text` is a pin's number or sign, within the box of a symbol with its leads.
fn is_pin_mark(text: &Text, whole: Rect) -> bool {
    let signs = text.text.chars().filter(|sign| sign.is_alphanumeric());
    let is_short = text.text.len() <= PIN_DIGITS && signs.clone().all(|sign| sign.is_ascii_digit());
    let is_sign = text.text.contains(['+', '-']) && signs.count() <= 1;
    let margin = text.place.height;
    (is_short || is_sign) && whole.inflate(margin, margin).contains(text.place.centre())
}

/// Those of the `near` lines that stand one under another in the middle of `body`, in reading order.
fn lines_within(body: Rect, near: &[usize], texts: &[Text]) -> Vec<usize> {
    let mut within = near.to_vec();
    within.retain(|&line| {
        let place = &texts[line].place;
        let aside = place.locate(body.center()).0 - place.length() / 2.0;
        body.contains(place.centre()) && aside.abs() < place.height
    });
    let depth = |line: usize| texts[line].place.locate(body.center()).1;
    within.sort_by(|&one, &other| depth(one).total_cmp(&depth(other)));
    within.dedup_by_key(|line| &texts[*line].text);
    within
}

fn cost(text: &Text, body: Rect) -> f64 {
    let own = text.place.bounds();
    let apart = |low: f64, high: f64| low.max(high).max(0.0);
    let gap = (
        apart(own.x0 - body.x1, body.x0 - own.x1),
        apart(own.y0 - body.y1, body.y0 - own.y1),
    );
    norm(gap.into()) + OFF_CENTRE * distance(own.center(), body.center())
}
