//! The forms in which other programs take the finds of a page: counts, COCO and YOLO.

use std::collections::BTreeMap;
use std::path::Path;

use kurbo::{Affine, Rect};
use serde::Serialize;
use serde_json::{Value, json};

use crate::ink::geometry::rounded;
use crate::project::{Classes, Counted, Findings, Split, Sum, Totals};
use crate::symbols::labels::seen_from;

/// The column that a count is split by, if there is one, with its cell.
type SplitCell<'a> = BTreeMap<&'static str, Option<&'a str>>;

fn split_cell(split: Option<Split>, text: Option<&str>) -> SplitCell<'_> {
    split
        .map(|split| (split.name(), text))
        .into_iter()
        .collect()
}

#[derive(Serialize)]
struct Count<'a> {
    file: String,
    page: usize,
    label: &'a str,
    #[serde(flatten)]
    split: SplitCell<'a>,
    count: usize,
    doubtful: usize,
}

#[derive(Serialize)]
struct Total<'a> {
    label: &'a str,
    #[serde(flatten)]
    split: SplitCell<'a>,
    #[serde(flatten)]
    sum: Sum,
}

/// The rows of a page whose `totals` these are.
pub fn counts<'a>(
    findings: &'a Findings,
    totals: &'a Totals,
    classes: &'a Classes,
) -> impl Iterator<Item = impl Serialize> {
    totals.rows(classes).map(|(label, text, sum)| Count {
        file: findings.place.file.display().to_string(),
        page: findings.place.number,
        label,
        split: split_cell(totals.split, text),
        count: sum.count,
        doubtful: sum.doubtful,
    })
}

/// The rows of a whole set.
pub fn totals<'a>(
    totals: &'a Totals,
    classes: &'a Classes,
) -> impl Iterator<Item = impl Serialize> {
    (totals.rows(classes)).map(|(label, text, sum)| Total {
        label,
        split: split_cell(totals.split, text),
        sum,
    })
}

/// Each counted find's class, and its box in shares of the page.
fn shares<'a>(
    findings: &'a Findings,
    classes: &'a Classes,
) -> impl Iterator<Item = (usize, Rect, &'a Counted)> {
    findings.counted().map(|one| {
        let bounds = findings
            .place
            .to_shares
            .transform_rect_bbox(one.find.bounds);
        let class = classes.position(&one.find.label).unwrap_or_default();
        (class, bounds.intersect(Rect::new(0.0, 0.0, 1.0, 1.0)), one)
    })
}

/// The text of a page's YOLO file.
pub fn yolo(findings: &Findings, classes: &Classes) -> String {
    let line = |(class, bounds, _): (usize, Rect, _)| {
        let ((x, y), (width, height)): ((f64, f64), (f64, f64)) =
            (bounds.center().into(), bounds.size().into());
        format!("{class} {x:.6} {y:.6} {width:.6} {height:.6}\n")
    };
    shares(findings, classes).map(line).collect()
}

/// A COCO data set in the making. Each page is an image.
#[derive(Default)]
pub struct Coco {
    images: Vec<Value>,
    annotations: Vec<Value>,
}

/// Readers want whole numbers, which a page in inches or metres would lose much to. One under the first side gets the second.
const LEAST_SIDE: f64 = 100.0;
const SCALED_SIDE: f64 = 1000.0;

impl Coco {
    /// Adds a page to a file that will be at `path`.
    pub fn add(&mut self, findings: &Findings, classes: &Classes, path: &Path) {
        let (place, image) = (&findings.place, self.images.len() + 1);
        let size = (place.to_shares.inverse())
            .transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0))
            .size();
        let size = if size.min_side() < LEAST_SIDE {
            size * SCALED_SIDE / size.min_side()
        } else {
            size
        }
        .round();
        self.images.push(json!({
            "id": image,
            "file_name": seen_from(path, &place.file).to_string_lossy(),
            "page": place.number,
            "width": size.width as u64,
            "height": size.height as u64,
        }));
        for (class, shares, Counted { find, tag, .. }) in shares(findings, classes) {
            let own =
                Affine::scale_non_uniform(size.width, size.height).transform_rect_bbox(shares);
            let bounds =
                [own.x0, own.y0, own.width(), own.height()].map(|length| rounded(length, 2));
            self.annotations.push(json!({
                "id": self.annotations.len() + 1,
                "image_id": image,
                "category_id": class + 1,
                "bbox": bounds,
                "area": rounded(own.area(), 2),
                "iscrowd": 0,
                "score": rounded(find.score, 3),
                "attributes": {"sure": find.sure, "tag": tag.tag, "value": tag.value},
            }));
        }
    }

    pub fn text(&self, classes: &Classes) -> String {
        let categories = (1..).zip(classes.names());
        let categories: Vec<Value> = categories
            .map(|(id, name)| json!({"id": id, "name": name}))
            .collect();
        let info = json!({"description": "Symbols found by glyphlog"});
        let all = json!({"info": info, "images": self.images, "annotations": self.annotations, "categories": categories});
        format!("{all}\n")
    }
}
