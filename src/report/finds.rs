//! The finds of a page, as rows and as marks of an overlay.

use std::collections::BTreeMap;

use kurbo::{Affine, BezPath};
use serde::Serialize;

use super::overlay::Mark;
use super::rows::corners;
use crate::ink::geometry::rounded;
use crate::ink::read::Page;
use crate::project::pages::{decimals, rounded_size, to_picture};
use crate::project::{Counted, Findings, Place};
use crate::symbols::{Find, Source};

pub fn rows(findings: &Findings) -> impl Iterator<Item = impl Serialize> {
    let finds = findings.finds.iter().enumerate();
    finds.map(|(index, one)| Row::of(&findings.place, index, one))
}

/// Those that count.
pub fn marks(findings: &Findings, page: &Page) -> Vec<Mark> {
    let (to_picture, finds) = (to_picture(page), findings.counted().enumerate());
    Vec::from_iter(finds.map(|(index, one)| mark(index, &one.find, to_picture)))
}

#[derive(Serialize)]
struct Row<'a> {
    file: String,
    page: usize,
    page_size: Option<[f64; 2]>,
    id: usize,
    label: &'a str,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    angle: f64,
    mirrored: bool,
    scale: f64,
    score: f64,
    sure: bool,
    twin: Option<&'a str>,
    counted: bool,
    tag: Option<&'a str>,
    value: Option<&'a str>,
    source: Source,
    zone: Option<&'a str>,
    subscript: Option<&'a str>,
    name: &'a str,
    /// Those besides the tag and the value.
    fields: BTreeMap<&'a str, &'a str>,
    doubtful: Vec<&'a str>,
}

impl<'a> Row<'a> {
    fn of(place: &Place, index: usize, one: &'a Counted) -> Self {
        let Counted { find, tag, .. } = one;
        let decimals = decimals(place.size);

        Self {
            file: place.file.display().to_string(),
            page: place.number,
            page_size: place.page_size.map(|size| rounded_size(size, decimals)),
            id: index + 1,
            label: &find.label,
            bounds: corners(find.bounds, decimals),
            angle: rounded(find.angle, 0).rem_euclid(360.0),
            mirrored: find.mirrored,
            scale: rounded(find.scale, 2),
            score: rounded(find.score, 3),
            sure: find.sure,
            twin: find.twin.as_deref(),
            counted: find.counted,
            source: find.source,
            zone: one.zone.as_deref(),
            subscript: one.subscript.as_deref(),
            tag: tag.tag.as_deref(),
            value: tag.value.as_deref(),
            name: &one.name,
            fields: tag.others().collect(),
            doubtful: tag.doubtful().collect(),
        }
    }
}

fn mark(index: usize, find: &Find, to_picture: Affine) -> Mark {
    let Find {
        label,
        bounds,
        score,
        angle,
        ..
    } = find;
    let hand = if find.mirrored { ", mirrored" } else { "" };
    let centre = bounds.center();
    Mark {
        label: label.clone(),
        bounds: to_picture.transform_rect_bbox(*bounds),
        sure: find.sure,
        tooltip: format!(
            "{} {label}\nscore {score:.2}, turned {:.0}°{hand}\nat {:.1},{:.1}",
            index + 1,
            rounded(*angle, 0),
            centre.x,
            centre.y
        ),
        ink: find
            .marks
            .iter()
            .filter_map(|mark| Some(to_picture * mark.path()?))
            .collect::<Vec<BezPath>>(),
    }
}
