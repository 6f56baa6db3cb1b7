//! A sheet's number and title, from its title block or else its page label.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use kurbo::Rect;
use lopdf::{Document, Object, decode_text_string};
use regex_lite::Regex;

use crate::ink::geometry::{Text, diagonal, distance, greatest, least, quantile};
use crate::ink::read::{Page, has_extension};

/// A title block lies within these shares of the page from its right edge or its foot.
const RIGHT: f64 = 0.25;
const FOOT: f64 = 0.2;
/// With no caption, a number is this many times as high as most lettering, and a title is within this share of the page's diagonal from it.
const PROMINENT: f64 = 1.5;
const TITLE_REACH: f64 = 0.15;
/// What a caption names starts within so many heights of it, its own or the caption's.
const CAPTION_REACH: f64 = 4.0;
/// The lines of one title are within so many heights of each other, and their heights within this share.
const LINE_GAP: f64 = 2.1;
const SAME_HEIGHT: f64 = 0.1;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[A-Z]{1,3}[-. ]{0,3}\d{1,4}([-.][A-Z]?\d{1,3})*[-.]?[A-Za-z]?$"));
static NUMBER_CAPTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(sheet|drawing|dwg|drg)\.? ?(no|nr|number|#)\.?:?$|^sheet:?$"));
static TITLE_CAPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?:(?:sheet|drawing|dwg\.?) (?:title|name|contents)|title)(?::\s*(.*))?$")
});
static SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(plan|diagram|detail|schedule|riser|legend|elevation|section|layout|schematic|level|floor|note)s?\b",
    )
});

/// Either is missing where the sheet does not plainly give it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SheetName {
    pub number: Option<String>,
    pub title: Option<String>,
}

impl SheetName {
    pub fn of(page: &Page) -> Self {
        let size = page.size * page.pixels_per_unit;
        let is_in_block = |text: &&Text| {
            let middle = text.place.centre();
            middle.x > (1.0 - RIGHT) * size.width || middle.y > (1.0 - FOOT) * size.height
        };
        let block: Vec<&Text> = page.texts.iter().filter(is_in_block).collect();
        let mut heights: Vec<f64> = page.texts.iter().map(|text| text.place.height).collect();
        let number = number(
            &block,
            PROMINENT * quantile(&mut heights, 0.5).unwrap_or(0.0),
        );
        Self {
            title: title(&block, number, size.to_rect()),
            number: number.map(|text| text.text.trim().to_owned()),
        }
    }

    /// Fills what is missing from a page label such as `E-101 - POWER PLAN`.
    pub fn or_label(self, label: Option<&str>) -> Self {
        let label = label.unwrap_or_default().trim();
        let (first, rest) = label.split_once(' ').unwrap_or((label, ""));
        let (number, title) = match first.contains(|letter: char| letter.is_ascii_digit()) {
            true => (first, rest.trim_start_matches([' ', '-', ':', '–'])),
            false => ("", label),
        };
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        Self {
            number: self.number.or(given(number)),
            title: self.title.or(given(title)),
        }
    }
}

/// The texts that stand under or after a caption, and are no smaller.
fn captioned<'a>(block: &[&'a Text], caption: &Text) -> Vec<&'a Text> {
    let is_after = |text: &&Text| {
        let (along, above) = caption.place.locate(text.place.centre());
        let reach = CAPTION_REACH * text.place.height;
        along > -caption.place.height
            && above < text.place.height
            && text.place.height >= caption.place.height
            && text.place.gap_to(caption.place.end) < reach
            && *text != caption
    };
    block.iter().copied().filter(is_after).collect()
}

fn number<'a>(block: &[&'a Text], prominent: f64) -> Option<&'a Text> {
    let captions = block
        .iter()
        .filter(|text| NUMBER_CAPTION.is_match(text.text.trim()));
    let named = captions.flat_map(|caption| captioned(block, caption));
    let named = named.filter(|text| text.text.contains(|letter: char| letter.is_ascii_digit()));
    let plain = (block.iter().copied())
        .filter(|text| text.place.height >= prominent && NUMBER.is_match(text.text.trim()));
    greatest(plain.chain(named), |text| text.place.height)
}

fn title(block: &[&Text], number: Option<&Text>, page: Rect) -> Option<String> {
    let is_wordy = |text: &&Text| {
        Some(*text) != number
            && text
                .text
                .chars()
                .filter(|letter| letter.is_alphabetic())
                .count()
                >= 3
    };
    for caption in block {
        let Some(found) = TITLE_CAPTION.captures(caption.text.trim()) else {
            continue;
        };
        if let Some(inline) = found.get(1).filter(|inline| !inline.is_empty()) {
            return Some(inline.as_str().to_owned());
        }
        let named = captioned(block, caption).into_iter().filter(is_wordy);
        let named =
            named.filter(|text| text.place.height > (1.0 + SAME_HEIGHT) * caption.place.height);
        if let Some(line) = least(named, |text| text.place.gap_to(caption.place.end)) {
            return Some(paragraph(block, line, number));
        }
    }
    let gap = |text: &Text| Some(distance(text.place.centre(), number?.place.centre()));
    let is_near = |text: &&Text| gap(text).is_some_and(|gap| gap < TITLE_REACH * diagonal(page));
    let subjects = block
        .iter()
        .copied()
        .filter(is_near)
        .filter(|text| SUBJECT.is_match(&text.text));
    least(subjects, |text| {
        gap(text).unwrap_or(0.0) / text.place.height
    })
    .map(|line| paragraph(block, line, number))
}

/// A line with those of its size over and under it, in reading order.
fn paragraph(block: &[&Text], line: &Text, number: Option<&Text>) -> String {
    let (mut lines, height) = (vec![line], line.place.height);
    let is_next = |text: &Text, lines: &[&Text]| {
        let is_alike = (text.place.height - height).abs() < SAME_HEIGHT * height
            && text.place.way().dot(line.place.way()) > 0.9;
        let touches = |other: &&Text| {
            let gap = other
                .place
                .gap_to(text.place.centre())
                .min(text.place.gap_to(other.place.centre()));
            gap < (LINE_GAP - 0.5) * height
        };
        is_alike
            && Some(text) != number
            && lines.iter().all(|other| other.text != text.text)
            && lines.iter().any(touches)
    };
    while let Some(next) = block.iter().find(|text| is_next(text, &lines)) {
        lines.push(next);
    }
    lines.sort_by_key(|text| {
        let (along, above) = line.place.locate(text.place.start);
        ((-above / height).round() as i64, along as i64)
    });
    Vec::from_iter(lines.iter().map(|text| text.text.trim())).join(" ")
}

/// The labels of a PDF's pages, by page. One that only numbers its pages has none.
pub fn page_labels(path: &Path) -> BTreeMap<usize, String> {
    let pdf = has_extension(path, "pdf")
        .then(|| Document::load(path).ok())
        .flatten();
    pdf.as_ref().and_then(labels_of).unwrap_or_default()
}

fn labels_of(pdf: &Document) -> Option<BTreeMap<usize, String>> {
    /// A tree of labels has no more nodes than this, unless it runs in a circle.
    const MOST_NODES: usize = 10_000;
    let dictionary = |object| pdf.dereference(object).ok()?.1.as_dict().ok();
    let (mut nodes, mut ranges) = (
        vec![dictionary(pdf.catalog().ok()?.get(b"PageLabels").ok()?)?],
        BTreeMap::new(),
    );
    for _ in 0..MOST_NODES {
        let Some(node) = nodes.pop() else { break };
        let [kids, entries] = [&b"Kids"[..], b"Nums"].map(|key| {
            node.get_deref(key, pdf)
                .and_then(Object::as_array)
                .map_or(&[][..], Vec::as_slice)
        });
        nodes.extend(kids.iter().filter_map(dictionary));
        for [first, style] in entries.as_chunks().0 {
            ranges.insert(
                usize::try_from(first.as_i64().ok()?).ok()?,
                dictionary(style)?,
            );
        }
    }
    let label = |index: usize| {
        let (first, style) = ranges.range(..=index).next_back()?;
        let prefix = decode_text_string(style.get_deref(b"P", pdf).ok()?).ok()?;
        let start = style.get(b"St").and_then(Object::as_i64).unwrap_or(1);
        let number = start.saturating_add((index - first) as i64);
        Some((
            index + 1,
            if style.has(b"S") {
                format!("{prefix}{number}")
            } else {
                prefix
            },
        ))
    };
    Some((0..pdf.get_pages().len()).filter_map(label).collect())
}
