//! A PDF with a mark-up annotation on each find, which any viewer lists, hides and deletes.

use std::collections::BTreeMap;

use image::GrayImage;
use kurbo::{Affine, Point, Rect};
use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary, text_string};

use super::captions::{BASELINE, Captions, INDENT};
use super::palette::colour;
use super::revision::Original;
use crate::symbols::Find;
use crate::symbols::tags::Tag;

/// A picture's pixels are put on the page at 300 dpi, unless it would be longer than viewers allow.
const POINTS_A_PIXEL: f64 = 72.0 / 300.0;
const LONGEST_PAGE: f64 = 14_400.0;
/// The flag that has an annotation printed.
const PRINT: i64 = 4;

/// A PDF that is being marked up.
pub struct MarkUp {
    /// All that is new.
    document: Document,
    base: Base,
    /// The new annotations of each page.
    marks: BTreeMap<ObjectId, Vec<Object>>,
}

/// What the marks are put on.
enum Base {
    Original(Box<Original>),
    /// The tree of pages, and its pages.
    Pictures(ObjectId, Vec<Object>),
}

/// A page to put marks on.
#[derive(Clone, Copy)]
pub struct Target {
    page: ObjectId,
    /// From the units of the finds to those of the page.
    map: Affine,
}

fn numbers(values: impl IntoIterator<Item = f64>) -> Vec<Object> {
    values.into_iter().map(Object::from).collect()
}

fn corners(area: Rect) -> Vec<Object> {
    numbers([area.x0, area.y0, area.x1, area.y1])
}

impl MarkUp {
    /// Starts from the original, all of which is kept.
    pub fn of(original: Original) -> Self {
        Self {
            document: original.new_revision(),
            base: Base::Original(original.into()),
            marks: BTreeMap::new(),
        }
    }

    /// Starts with no pages, for a drawing that is no PDF.
    pub fn blank() -> Self {
        let mut document = Document::with_version("1.5");
        Self {
            base: Base::Pictures(document.new_object_id(), Vec::new()),
            document,
            marks: BTreeMap::new(),
        }
    }

    /// A page of the original, and the `map` to its space.
    pub fn page(&self, number: usize, map: Affine) -> Option<Target> {
        let Base::Original(original) = &self.base else {
            return None;
        };
        let page = original.page(number)?;
        Some(Target { page, map })
    }

    /// Adds a page that shows `grey`, whose pixels `to_pixels` carries the finds to.
    pub fn add_picture(&mut self, grey: GrayImage, to_pixels: Affine) -> Option<Target> {
        let Base::Pictures(tree, pages) = &mut self.base else {
            return None;
        };
        let (columns, rows) = grey.dimensions();
        let scale = POINTS_A_PIXEL.min(LONGEST_PAGE / f64::from(columns.max(rows)));
        let [width, height] = [columns, rows].map(|side| f64::from(side) * scale);
        let about = dictionary! {
            "Subtype" => "Image", "Width" => columns, "Height" => rows,
            "ColorSpace" => "DeviceGray", "BitsPerComponent" => 8,
        };
        let mut picture = Stream::new(about, grey.into_raw());
        picture.compress().ok()?;
        let picture = self.document.add_object(picture);
        let shown = format!("{width} 0 0 {height} 0 0 cm /Sheet Do").into_bytes();
        let contents = self
            .document
            .add_object(Stream::new(Dictionary::new(), shown));
        let page = self.document.add_object(dictionary! {
            "Type" => "Page", "Parent" => *tree, "Contents" => contents,
            "MediaBox" => numbers([0.0, 0.0, width, height]),
            "Resources" => dictionary! { "XObject" => dictionary! { "Sheet" => picture } },
        });
        pages.push(page.into());
        Some(Target {
            page,
            map: Affine::new([scale, 0.0, 0.0, -scale, 0.0, height]) * to_pixels,
        })
    }

    /// Marks a find of the class with this position. `y_is_up` in the units of a DXF file.
    pub fn mark(
        &mut self,
        target: Target,
        class: usize,
        find: &Find,
        tag: &Tag,
        y_is_up: bool,
        captions: &mut Captions,
    ) -> lopdf::Result<()> {
        let own: svgtypes::Color = colour(class).parse().unwrap_or(svgtypes::Color::black());
        let rgb = numbers([own.red, own.green, own.blue].map(|level| f64::from(level) / 255.0));
        let caption = format!("{}{}", find.label, if find.sure { "" } else { "?" });
        let (look, area) = appearance(target, find, &caption, &rgb, y_is_up, captions)?;
        let look = self.document.add_object(look);
        let texts = [Some(&caption), tag.tag.as_ref(), tag.value.as_ref()];
        let note: String = texts
            .into_iter()
            .flatten()
            .map(|text| format!("{text}, "))
            .collect();
        let annotation = self.document.add_object(dictionary! {
            "Type" => "Annot", "Subtype" => "Square", "Rect" => corners(area), "F" => PRINT, "C" => rgb,
            "T" => text_string("glyphlog"), "Subj" => text_string(&find.label),
            "Contents" => text_string(&format!("{note}score {:.2}", find.score)),
            "AP" => dictionary! { "N" => look },
        });
        let marks = self.marks.entry(target.page).or_default();
        marks.push(annotation.into());
        Ok(())
    }

    /// Paints white over some outlines, which are in the units of the finds, and over a `margin` round them.
    pub fn erase(
        &mut self,
        target: Target,
        outlines: &[Vec<Point>],
        margin: f64,
    ) -> lopdf::Result<()> {
        let mut operations = vec![
            Operation::new("Q", vec![]),
            Operation::new("cm", numbers(target.map.as_coeffs())),
            Operation::new("g", vec![1.into()]),
            Operation::new("G", vec![1.into()]),
            Operation::new("j", vec![1.into()]),
            Operation::new("w", numbers([2.0 * margin])),
        ];
        for outline in outlines {
            let operators = ["m"].into_iter().chain(std::iter::repeat("l"));
            let sides = operators
                .zip(outline)
                .map(|(operator, to)| Operation::new(operator, numbers([to.x, to.y])));
            operations.extend(sides.chain([Operation::new("b", vec![])]));
        }
        // The page's own content may leave any state behind, so it is put between `q` and `Q`.
        let [before, after] = [
            b"q\n".to_vec(),
            [b"\n".to_vec(), Content { operations }.encode()?].concat(),
        ]
        .map(|content| {
            self.document
                .add_object(Stream::new(Dictionary::new(), content))
        });
        let holder = self.holder();
        let all = [
            vec![before],
            holder.get_page_contents(target.page),
            vec![after],
        ]
        .concat();
        let mut page = holder.get_dictionary(target.page)?.clone();
        page.set(
            "Contents",
            Vec::from_iter(all.into_iter().map(Object::from)),
        );
        self.document.set_object(target.page, page);
        Ok(())
    }

    /// The document that has the pages.
    fn holder(&self) -> &Document {
        match &self.base {
            Base::Original(original) => original.document(),
            Base::Pictures(..) => &self.document,
        }
    }

    pub fn finish(mut self) -> lopdf::Result<Vec<u8>> {
        for (id, marks) in std::mem::take(&mut self.marks) {
            let holder = self.holder();
            let mut page = holder.get_dictionary(id)?.clone();
            let earlier = page.get_deref(b"Annots", holder).and_then(Object::as_array);
            let all = [earlier.cloned().unwrap_or_default(), marks].concat();
            page.set("Annots", all);
            self.document.set_object(id, page);
        }
        match self.base {
            Base::Original(original) => original.with_revision(self.document),
            Base::Pictures(tree, pages) => {
                let count = pages.len() as i64;
                let all = dictionary! { "Type" => "Pages", "Count" => count, "Kids" => pages };
                self.document.set_object(tree, all);
                let root = dictionary! { "Type" => "Catalog", "Pages" => tree };
                let root = self.document.add_object(root);
                self.document.trailer.set("Root", root);
                let mut bytes = Vec::new();
                self.document.save_to(&mut bytes)?;
                Ok(bytes)
            }
        }
    }
}

/// The caption's height as a share of the find's size, and its least and greatest in points.
const CAPTION: f64 = 0.28;
const SMALLEST_CAPTION: f64 = 2.5;
const LARGEST_CAPTION: f64 = 9.0;
/// In caption heights: the room for a generous letter and for the line, so that no caption is clipped.
const LETTER_WIDTH: f64 = 0.7;
const LINE_HEIGHT: f64 = 1.3;
/// The box stands off, so that it hides none of the symbol, and has a margin, so that its line is not clipped.
const STAND_OFF: f64 = 0.25;
const MARGIN: f64 = 0.125;
/// The dashes of a doubtful box.
const DASH: f64 = 0.5;
/// The caption is this many times as high as the line of the box is wide.
const CAPTION_IN_LINES: f64 = 6.0;

/// How a find's annotation looks, and the area of the page that it takes.
fn appearance(
    target: Target,
    find: &Find,
    caption: &str,
    rgb: &[Object],
    y_is_up: bool,
    captions: &mut Captions,
) -> lopdf::Result<(Stream, Rect)> {
    // A space in points with y up, as the viewer shows the page.
    let unit = target.map.determinant().abs().sqrt();
    let to_view = Affine::scale_non_uniform(unit, if y_is_up { unit } else { -unit });
    let to_page = target.map * to_view.inverse();
    let bounds = to_view.transform_rect_bbox(find.bounds);
    let size = (CAPTION * bounds.area().sqrt()).clamp(SMALLEST_CAPTION, LARGEST_CAPTION);
    let bounds = bounds.inflate(STAND_OFF * size, STAND_OFF * size);
    // The standard fonts have Latin letters only. The note has the whole name.
    let latin: Vec<u8> = (caption
        .chars()
        .map(|letter| u8::try_from(letter).unwrap_or(b'?')))
    .collect();
    let own = to_view.inverse().transform_rect_bbox(bounds);
    let room = to_view.transform_rect_bbox(captions.place(caption, size / unit, own));
    let line = Rect::from_origin_size(
        (room.x0 + INDENT * size, room.y0),
        (LETTER_WIDTH * size * latin.len() as f64, LINE_HEIGHT * size),
    );
    let area =
        to_page.transform_rect_bbox(bounds.union(line).inflate(MARGIN * size, MARGIN * size));
    let dashes = numbers((!find.sure).then_some(DASH * size));
    let operations = [
        ("cm", numbers(to_page.as_coeffs())),
        ("RG", rgb.to_vec()),
        ("rg", rgb.to_vec()),
        ("w", numbers([size / CAPTION_IN_LINES])),
        ("d", vec![dashes.into(), 0.into()]),
        (
            "re",
            numbers([bounds.x0, bounds.y0, bounds.width(), bounds.height()]),
        ),
        ("S", vec![]),
        ("BT", vec![]),
        ("Tf", vec!["Caption".into(), size.into()]),
        ("Td", numbers([line.x0, line.y0 + BASELINE * size])),
        ("Tj", vec![Object::string_literal(latin)]),
        ("ET", vec![]),
    ];
    let operations = operations.map(|(operator, operands)| Operation::new(operator, operands));
    let font = dictionary! {
        "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica", "Encoding" => "WinAnsiEncoding",
    };
    let form = dictionary! {
        "Type" => "XObject", "Subtype" => "Form", "BBox" => corners(area),
        "Resources" => dictionary! { "Font" => dictionary! { "Caption" => font } },
    };
    Ok((Stream::new(form, Content { operations }.encode()?), area))
}
