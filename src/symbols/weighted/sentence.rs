//! A sketch in English. The words come from its shapes, so they follow the user's edits.

use std::collections::BTreeSet;

use kurbo::{Point, Rect};

use super::nouns::{Figure, is_square, named, way};
use crate::ink::geometry::{distance, greatest, heading, polygon};
use crate::ink::sketch::shapes::{Shape, gap};
use crate::symbols::parts::{counted, place};
use crate::symbols::wording::listed;

/// In sizes of the body: strokes so near touch, and a smaller one is not worth a word.
const TOUCH: f64 = 0.07;
const SCRAP: f64 = 0.1;
/// A lead stands out beyond all else by this share of its length.
const STANDING_OUT: f64 = 0.45;
/// A bar is short beside a like one that is so many times as long.
const LONGER: f64 = 1.3;
/// Two bars cross if their middles are within this share of the shorter.
const CENTRED: f64 = 0.35;
/// An arrow's shaft is in line with its head to within this cosine.
const IN_LINE: f64 = 0.8;
/// More strokes of one noun are not placed one by one.
const MOST_PLACED: usize = 2;

/// A stroke, or a few that have one name.
struct Part {
    path: Vec<Point>,
    figure: Figure,
    noun: &'static str,
    after: String,
}

impl Part {
    fn ends(&self) -> [Point; 2] {
        [self.path[0], self.path[self.path.len() - 1]]
    }

    fn bounds(&self) -> Rect {
        polygon::bounds(self.path.iter().copied())
    }

    fn size(&self) -> f64 {
        self.bounds().size().max_side()
    }
}

/// `a circle that holds an arrow pointing right, with leads going left and right`
pub fn described(shapes: &[Shape]) -> String {
    let part = |path: Vec<Point>| {
        let (figure, noun, after) = named(&path);
        Part {
            path,
            figure,
            noun,
            after,
        }
    };
    let paths = shapes.iter().map(Shape::path).filter(|path| path.len() > 1);
    let mut parts: Vec<Part> = paths.map(part).collect();
    let leads = take_leads(&mut parts);
    let body = polygon::bounds(parts.iter().flat_map(|part| part.path.clone()));
    let size = body.size().max_side();
    parts.retain(|part| part.size() >= SCRAP * size);
    while join_a_pair(&mut parts, TOUCH * size) {}
    let mut phrases = Vec::new();
    if let Some(at) = parts.iter().position(|part| part.figure == Figure::Outline) {
        let outline = parts.remove(at);
        let is_held =
            |part: &mut Part| polygon::depth(&outline.path, part.bounds().center()) > TOUCH * size;
        let held: Vec<Part> = parts.extract_if(.., is_held).collect();
        let after = match &held[..] {
            [] => outline.after,
            [one] => format!(
                "{} that holds {}",
                outline.after,
                counted([(one.noun, &one.after)]).concat()
            ),
            _ => format!(
                "{} that holds {}",
                outline.after,
                listed(&placed(&held, outline.bounds()))
            ),
        };
        phrases.extend(counted([(outline.noun, after)]));
    }
    phrases.extend(placed(&parts, body));
    match (listed(&phrases), leads.len()) {
        (body, _) if body.is_empty() => "a dot".to_owned(),
        (body, 0) => body,
        (body, 1) => format!("{body}, with a lead going {}", listed(&leads)),
        (body, _) => format!("{body}, with leads going {}", listed(&leads)),
    }
}

/// The position of the sentence that says most of what the others do, and least else.
pub fn most_usual(sentences: &[String]) -> Option<usize> {
    fn pairs(sentence: &str) -> BTreeSet<[&str; 2]> {
        let body = sentence.split(", with").next().unwrap_or_default();
        let words: Vec<&str> = body
            .split([' ', ','])
            .filter(|word| !word.is_empty())
            .collect();
        words.windows(2).map(|pair| [pair[0], pair[1]]).collect()
    }
    let all: Vec<_> = sentences.iter().map(|sentence| pairs(sentence)).collect();
    let agreement = |&at: &usize| {
        let share = |other: &BTreeSet<_>| {
            all[at].intersection(other).count() as f64 / all[at].len().max(1) as f64
        };
        all.iter().map(share).sum()
    };
    greatest((0..all.len()).rev(), agreement)
}

/// Takes out the square bars that start on the symbol and stand out beyond it. Gives their directions.
fn take_leads(parts: &mut Vec<Part>) -> Vec<String> {
    let size = polygon::bounds(parts.iter().flat_map(|part| part.path.clone()))
        .size()
        .max_side();
    let lead = |(at, part): (usize, &Part)| {
        let others = || {
            parts
                .iter()
                .enumerate()
                .filter(move |other| other.0 != at)
                .map(|other| other.1)
        };
        let outwards = |[root, tip]: [Point; 2]| {
            let along = heading(root, tip);
            let beyond =
                |point: &Point| (tip - *point).dot(along) > STANDING_OUT * distance(root, tip);
            let is_lead = others().any(|other| gap(&other.path, root) < TOUCH * size)
                && others().all(|other| other.path.iter().all(beyond));
            (part.figure == Figure::Bar && is_square(along) && is_lead).then(|| way(along))
        };
        let [first, last] = part.ends();
        outwards([first, last]).or_else(|| outwards([last, first]))
    };
    let leads: Vec<Option<&str>> = parts.iter().enumerate().map(lead).collect();
    // Two strokes that make a corner are each the other's lead.
    if leads.iter().all(Option::is_some) {
        return Vec::new();
    }
    let mut is_lead = leads.iter().map(Option::is_some);
    parts.retain(|_| is_lead.next() == Some(false));
    let ways = ["left", "right", "up", "down"]
        .into_iter()
        .filter(|way| leads.contains(&Some(way)));
    ways.map(str::to_owned).collect()
}

/// Makes one part of two that are an arrow or a cross. Says if there were such.
fn join_a_pair(parts: &mut Vec<Part>, touch: f64) -> bool {
    let joined = |one: &Part, bar: &Part| {
        let [first, last] = bar.ends();
        match one.figure {
            Figure::Vee(tip, pointing) => {
                let [head, tail] = if distance(first, tip) < distance(last, tip) {
                    [first, last]
                } else {
                    [last, first]
                };
                let is_arrow = distance(head, tip) < 2.0 * touch
                    && heading(tail, head).dot(pointing.normalize()) > IN_LINE;
                is_arrow.then(|| ("arrow", format!(" pointing {}", way(head - tail))))
            }
            Figure::Bar => {
                let [shorter, longer] = [one.size().min(bar.size()), one.size().max(bar.size())];
                let is_cross = distance(one.bounds().center(), bar.bounds().center())
                    < CENTRED * shorter
                    && longer < 2.0 * shorter
                    && heading(first, last)
                        .dot(heading(one.ends()[0], one.ends()[1]))
                        .abs()
                        < 0.5;
                let noun = if is_square(heading(first, last)) {
                    "plus sign"
                } else {
                    "cross"
                };
                is_cross.then(|| (noun, String::new()))
            }
            _ => None,
        }
    };
    let pairs = (0..parts.len()).flat_map(|one| (0..parts.len()).map(move |bar| (one, bar)));
    let mut pairs = pairs.filter(|&(one, bar)| one != bar && parts[bar].figure == Figure::Bar);
    let Some((one, bar, (noun, after))) =
        pairs.find_map(|(one, bar)| Some((one, bar, joined(&parts[one], &parts[bar])?)))
    else {
        return false;
    };
    let path = [&parts[one].path[..], &parts[bar].path].concat();
    parts[one] = Part {
        path,
        figure: Figure::Other,
        noun,
        after,
    };
    parts.remove(bar);
    true
}

/// Each part with its place in a `body`. Like parts are counted, and bars are told by their lengths.
fn placed(parts: &[Part], body: Rect) -> Vec<String> {
    let phrase = |part: &Part| {
        let kin = || parts.iter().filter(|other| other.noun == part.noun);
        let is_short =
            part.figure == Figure::Bar && kin().any(|other| other.size() > LONGER * part.size());
        let all = kin()
            .map(Part::bounds)
            .fold(part.bounds(), |all, next| all.union(next));
        let is_even = kin().all(|one| kin().all(|other| other.size() <= LONGER * one.size()));
        let area = if kin().count() > MOST_PLACED || is_even {
            all
        } else {
            part.bounds()
        };
        let length = match () {
            () if part.figure == Figure::Bar && is_even && kin().count() > 1 => " of like length",
            () if is_short && kin().count() <= MOST_PLACED => ", shorter,",
            () => "",
        };
        let place = if parts.len() > 1 {
            place(area, body)
        } else {
            ""
        };
        let after = format!("{}{length}{place}", part.after);
        (part.noun, after.trim_end_matches(',').to_owned())
    };
    counted(parts.iter().map(phrase))
}
