//! The content that usvg leaves out without a word: what it cannot draw, and what lies elsewhere.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use usvg::roxmltree::{Document, Node};

pub fn href<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    let plain = element
        .attributes()
        .find(|one| one.name() == "href" && one.namespace().is_none());
    plain
        .map(|one| one.value())
        .or(element.attribute(("http://www.w3.org/1999/xlink", "href")))
}

/// A warning for each kind.
pub fn left_out(xml: &Document) -> BTreeSet<String> {
    let ids: FxHashSet<&str> = xml
        .descendants()
        .filter_map(|node| node.attribute("id"))
        .collect();
    let mut warnings = BTreeSet::new();
    let elsewhere = |what: &str| {
        format!("{what} lies in another file, and was left out; embed it to have it read")
    };
    for node in xml.descendants() {
        let is_style_sheet = node
            .pi()
            .is_some_and(|order| order.target == "xml-stylesheet");
        warnings.extend(match node.tag_name().name() {
            _ if is_style_sheet => Some(elsewhere("a style sheet")),
            "link" if node.attribute("rel") == Some("stylesheet") => {
                Some(elsewhere("a style sheet"))
            }
            "style" => {
                let mut texts = node.children().filter_map(|child| child.text());
                texts
                    .any(|text| text.contains("@import"))
                    .then(|| elsewhere("a style sheet"))
            }
            name @ ("foreignObject" | "flowRoot") => {
                let has_fallback = node
                    .parent()
                    .is_some_and(|parent| parent.has_tag_name("switch"));
                (!has_fallback).then(|| format!("the content of <{name}> was left out"))
            }
            "use" | "pattern" | "tref" | "textPath" => href(node).and_then(|link| {
                match link.trim().split_once('#').unwrap_or((link, "")) {
                    ("", id) => (!ids.contains(id))
                        .then(|| "links to elements that are missing were left out".to_owned()),
                    (file, _) => Some(elsewhere(&format!("the content of {:?}", shortened(file)))),
                }
            }),
            _ => None,
        });
        let values = node.attributes().filter(|one| PAINTS.contains(&one.name()));
        let mut links = values.flat_map(|one| one.value().split("url(").skip(1));
        if links.any(|link| !link.trim_start_matches([' ', '"', '\'']).starts_with('#')) {
            warnings.insert(elsewhere("a paint, a marker or a clip"));
        }
    }
    warnings
}

/// The attributes that may link to what an element is drawn with.
const PAINTS: [&str; 8] = [
    "style",
    "fill",
    "stroke",
    "clip-path",
    "mask",
    "marker-start",
    "marker-mid",
    "marker-end",
];

/// A `data:` address may be megabytes long.
fn shortened(link: &str) -> String {
    link.chars().take(100).collect()
}
