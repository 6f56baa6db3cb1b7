//! The finds of a page, and the forms in which other programs take them: counts, COCO and YOLO.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kurbo::{Affine, Rect, Size};
use serde::Serialize;
use serde_json::{Value, json};

use crate::facts::letters;
use crate::ink::geometry::rounded;
use crate::ink::read::Page;
use crate::symbols::labels::{Marks, from_shares, seen_from};
use crate::symbols::tags::{Tag, tags};
use crate::symbols::{Find, Rules, Sheet};

/// What was found on one page.
pub struct Findings {
    pub place: Place,
    pub finds: Vec<(Find, Tag)>,
}

/// A page, less its pixels.
#[derive(Clone)]
pub struct Place {
    pub file: PathBuf,
    pub number: usize,
    pub page_size: Option<Size>,
    /// Of the part that was read.
    pub size: Size,
    to_shares: Affine,
}

impl Place {
    pub fn of(file: &Path, page: &Page) -> Self {
        Self {
            file: file.to_owned(),
            number: page.number,
            page_size: page.page_size,
            size: page.size,
            to_shares: from_shares(page).inverse(),
        }
    }
}

/// What a class's count is split by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Split {
    /// The whole tag, as FD-12
    Tag,
    /// The letters that the tag starts with, as FD
    Letters,
    /// The value, as 10k
    Value,
}

#[derive(Serialize)]
pub struct Count<'a> {
    file: String,
    page: usize,
    label: &'a str,
    #[serde(flatten)]
    split: BTreeMap<&'static str, Option<&'a str>>,
    count: usize,
    doubtful: usize,
}

impl Findings {
    /// The finds with their tags, as the user's `marks` settle them.
    pub fn new(place: Place, finds: Vec<Find>, sheet: &Sheet, marks: &Marks) -> Self {
        let finds = marks.settle(finds, sheet.bounds);
        let tags = if finds.is_empty() {
            Vec::new()
        } else {
            tags(&finds, sheet)
        };
        Self {
            place,
            finds: finds.into_iter().zip(tags).collect(),
        }
    }

    pub fn counted(&self) -> impl Iterator<Item = &(Find, Tag)> {
        self.finds.iter().filter(|(find, _)| find.counted)
    }

    /// A row for each class, or for each text of each class.
    pub fn counts<'a>(&'a self, rules: &'a Rules, split: Option<Split>) -> Vec<Count<'a>> {
        let text = |tag: &'a Tag| match split? {
            Split::Tag => tag.tag.as_deref(),
            Split::Letters => tag.tag.as_deref().map(letters),
            Split::Value => tag.value.as_deref(),
        };
        let column = split.map(|split| ["tag", "letters", "value"][split as usize]);
        let of_class = |label: &'a String| {
            let mut counts = BTreeMap::<Option<&str>, [usize; 2]>::new();
            for (find, tag) in self.counted().filter(|(find, _)| find.label == *label) {
                let [count, doubtful] = counts.entry(text(tag)).or_default();
                (*count, *doubtful) = (*count + 1, *doubtful + usize::from(!find.sure));
            }
            counts.extend(counts.is_empty().then_some((None, [0, 0])));
            counts
                .into_iter()
                .map(move |(text, [count, doubtful])| Count {
                    file: self.place.file.display().to_string(),
                    page: self.place.number,
                    label,
                    split: column.map(|column| (column, text)).into_iter().collect(),
                    count,
                    doubtful,
                })
        };
        rules.classes.keys().flat_map(of_class).collect()
    }

    /// Each counted find's class, and its box in shares of the page.
    fn shares<'a>(
        &'a self,
        rules: &'a Rules,
    ) -> impl Iterator<Item = (usize, Rect, &'a (Find, Tag))> {
        self.counted().map(|found| {
            let bounds = self.place.to_shares.transform_rect_bbox(found.0.bounds);
            let class = rules
                .classes
                .get_index_of(&found.0.label)
                .unwrap_or_default();
            (
                class,
                bounds.intersect(Rect::new(0.0, 0.0, 1.0, 1.0)),
                found,
            )
        })
    }

    /// The text of the page's YOLO file.
    pub fn yolo(&self, rules: &Rules) -> String {
        let line = |(class, bounds, _): (usize, Rect, _)| {
            let ((x, y), (width, height)): ((f64, f64), (f64, f64)) =
                (bounds.center().into(), bounds.size().into());
            format!("{class} {x:.6} {y:.6} {width:.6} {height:.6}\n")
        };
        self.shares(rules).map(line).collect()
    }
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
    pub fn add(&mut self, findings: &Findings, rules: &Rules, path: &Path) {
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
        for (class, shares, (find, tag)) in findings.shares(rules) {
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

    pub fn text(&self, rules: &Rules) -> String {
        let categories = (1..).zip(rules.classes.keys());
        let categories: Vec<Value> = categories
            .map(|(id, name)| json!({"id": id, "name": name}))
            .collect();
        let info = json!({"description": "Symbols found by glyphlog"});
        let all = json!({"info": info, "images": self.images, "annotations": self.annotations, "categories": categories});
        format!("{all}\n")
    }
}
