//! A sheet with its finds marked on it, as one self-contained SVG file.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use kurbo::{Affine, BezPath, Point, Rect, Size};

use super::captions::{BASELINE, Captions, INDENT};
use super::embed::{compact_png, data_url};
use super::palette::{colour, colour_of};
use super::text::escaped;
use crate::ink::geometry::quantile;
use crate::ink::read::{Page, threshold};
use crate::ink::trace::{lettering, pen_width};
use crate::project::Classes;

/// The longer side at which a viewer first shows the picture, in CSS pixels.
const SHOWN_SIDE: f64 = 1600.0;

/// It is shown larger than that if its tags would have fewer pixels than this, but no larger than this.
const LEGIBLE: f64 = 10.0;
const LARGEST_SHOWN: f64 = 6000.0;

/// The key's letter height, as a share of the sheet's width.
const KEY_TEXT: f64 = 0.011;

/// A tag's letter height, as a share of the typical mark's size, unless the sheet's own lettering is larger.
const TAG_TEXT: f64 = 0.24;
/// The height of a font's capitals, as a share of its size.
const CAPITALS: f64 = 0.72;

/// In a tag's letter heights: how far a box stands off, so that it hides none of its symbol, and how round it is.
const STAND_OFF: f64 = 0.2;
const BOX_ROUNDING: f64 = 0.25;
/// The widths of a box, of traced ink and of the white edge that parts a tag from the sheet, and the length of a dash.
const BOX_LINE: f64 = 0.11;
const INK_LINE: f64 = 0.16;
const HALO: f64 = 0.22;
const DASH: f64 = 0.35;

/// In the key's letter heights: where it starts, and how much of the sheet's width it leaves free.
const KEY_LEFT: f64 = 1.5;
const KEY_MARGINS: f64 = 2.0;
/// How far under the sheet the total and the entries stand.
const TOTAL_BASELINE: f64 = 2.0;
const ENTRIES_TOP: f64 = 3.0;
/// An entry has this much room beside its text, for its swatch and a gap, and is this high.
const ENTRY_ROOM: f64 = 3.5;
const ENTRY_HEIGHT: f64 = 1.8;
/// How round its swatch is, and where its name stands from the swatch's corner.
const SWATCH_ROUNDING: f64 = 0.2;
const NAME_LEFT: f64 = 1.5;
const NAME_BASELINE: f64 = 0.85;

/// The width of a generous letter, in letter heights. The viewer picks the font, so it is a guess.
const LETTER_WIDTH: f64 = 0.62;

/// Something found on a page. Its places are in the file's units.
#[derive(Clone, Debug)]
pub struct Mark {
    /// Its class, which decides its colour.
    pub label: String,
    /// Its upright box.
    pub bounds: Rect,
    /// A doubtful mark has a dashed box and a question mark.
    pub sure: bool,
    /// What pointing at it shows. It may have several lines.
    pub tooltip: String,
    /// Centre lines of the ink that it explains, to be traced in its colour.
    pub ink: Vec<BezPath>,
}

/// The page under its marks, with a key below it. The view box is in the file's units.
pub fn overlay(page: &Page, marks: &[Mark]) -> String {
    overlay_of_classes(page, marks, &Classes::default())
}

/// The same with each of a project's `classes` in its own colour.
pub fn overlay_of_classes(page: &Page, marks: &[Mark], classes: &Classes) -> String {
    Overlay::new(page, marks, classes).to_string()
}

/// The same for marks of very different sizes, whose lines and letters must suit the small ones.
pub fn fine_overlay(page: &Page, marks: &[Mark]) -> String {
    let plain = Overlay::new(page, marks, &Classes::default());
    let tag_text = plain.key_text;
    Overlay { tag_text, ..plain }.to_string()
}

struct Overlay<'a> {
    page: &'a Page,
    marks: &'a [Mark],
    classes: BTreeMap<&'a str, Class>,
    tag_text: f64,
    key_text: f64,
}

#[derive(Default)]
struct Class {
    colour: String,
    count: usize,
    doubtful: usize,
}

impl<'a> Overlay<'a> {
    fn new(page: &'a Page, marks: &'a [Mark], known: &Classes) -> Self {
        let mut classes = BTreeMap::<_, Class>::new();
        for mark in marks {
            let class = classes.entry(mark.label.as_str()).or_default();
            class.count += 1;
            class.doubtful += usize::from(!mark.sure);
        }
        // The palette's first colours differ most, so they go to the commonest classes.
        let mut by_count: Vec<_> = classes.iter_mut().collect();
        by_count.sort_by_key(|(_, class)| Reverse(class.count));
        let mut spare = (known.names().count()..).map(colour);
        for (label, class) in by_count {
            class.colour = (colour_of(label, known).or_else(|| spare.next())).unwrap_or_default();
        }
        let key_text = KEY_TEXT * page.size.width;
        let mut sizes: Vec<_> = marks
            .iter()
            .map(|mark| mark.bounds.area().abs().sqrt())
            .collect();
        let by_marks = quantile(&mut sizes, 0.5).map_or(key_text, |size| TAG_TEXT * size);
        let tag_text = by_marks.max(lettering_height(page).unwrap_or(0.0) / CAPITALS);
        Self {
            page,
            marks,
            classes,
            tag_text,
            key_text,
        }
    }

    /// The name of the page's file as XML, with its number unless it is the first.
    fn source(&self) -> Option<String> {
        let name = escaped(&self.page.file.file_name()?.to_string_lossy());
        Some(match self.page.number {
            1 => name,
            number => format!("{name}, page {number}"),
        })
    }

    fn write_sheet(&self, out: &mut Formatter) -> fmt::Result {
        let grey = &self.page.grey;
        let Size { width, height } =
            Size::new(grey.width().into(), grey.height().into()) / self.page.pixels_per_unit;
        // Faded, so that the marks stand out from the ink.
        writeln!(
            out,
            r#"<image width="{width}" height="{height}" opacity=".62" xlink:href="{}"/>"#,
            data_url("image/png", &compact_png(grey))
        )
    }

    fn write_mark(&self, out: &mut Formatter, mark: &Mark, captions: &mut Captions) -> fmt::Result {
        let text = self.tag_text;
        let colour = &self.classes[mark.label.as_str()].colour;
        let (kind, query) = if mark.sure {
            ("", "")
        } else {
            (" doubtful", "?")
        };
        write!(
            out,
            r#"<g class="mark{kind}" color="{colour}"><title>{}</title>"#,
            escaped(&mark.tooltip)
        )?;
        let bounds = mark
            .bounds
            .abs()
            .inflate(STAND_OFF * text, STAND_OFF * text);
        write_box(out, bounds, BOX_ROUNDING * text)?;
        for path in &mark.ink {
            write!(out, r#"<path d="{}"/>"#, path.to_svg())?;
        }
        let room = captions.place(&format!("{}{query}", mark.label), text, bounds);
        let (x, baseline) = (room.x0 + INDENT * text, room.y1 - BASELINE * text);
        writeln!(
            out,
            r#"<text x="{x:.4}" y="{baseline:.4}">{}{query}</text></g>"#,
            escaped(&mark.label)
        )
    }

    /// Each class's entry in the key, in rows under the sheet, and the height where the key ends.
    fn lay_out_key(&self) -> (Vec<Point>, f64) {
        let text = self.key_text;
        let longest = self
            .classes
            .iter()
            .map(|(label, class)| label.chars().count() + class.tally().len())
            .max();
        let entry = Size::new(
            LETTER_WIDTH * longest.unwrap_or(0) as f64 + ENTRY_ROOM,
            ENTRY_HEIGHT,
        ) * text;
        let columns = (((self.page.size.width - KEY_MARGINS * text) / entry.width) as usize).max(1);
        let top = self.page.size.height + ENTRIES_TOP * text;
        let place = |index: usize| {
            Point::new(
                KEY_LEFT * text + (index % columns) as f64 * entry.width,
                top + (index / columns) as f64 * entry.height,
            )
        };
        let rows = self.classes.len().div_ceil(columns);
        (
            (0..self.classes.len()).map(place).collect(),
            top + rows as f64 * entry.height + text / 2.0,
        )
    }

    fn write_key(&self, out: &mut Formatter, places: &[Point]) -> fmt::Result {
        let text = self.key_text;
        let total = Class {
            count: self.marks.len(),
            doubtful: self.classes.values().map(|class| class.doubtful).sum(),
            ..Class::default()
        };
        let (x, y) = (
            KEY_LEFT * text,
            self.page.size.height + TOTAL_BASELINE * text,
        );
        writeln!(out, r##"<g font-size="{text:.4}" fill="#222">"##)?;
        writeln!(
            out,
            r#"<text x="{x:.4}" y="{y:.4}" font-weight="bold">Found{}: {}</text>"#,
            self.source()
                .map_or_else(String::new, |source| format!(" on {source}")),
            total.tally()
        )?;
        for ((label, class), &place) in self.classes.iter().zip(places) {
            write!(out, r#"<g fill="{}">"#, class.colour)?;
            write_box(
                out,
                Rect::from_origin_size(place, (text, text)),
                SWATCH_ROUNDING * text,
            )?;
            let (x, y) = (place.x + NAME_LEFT * text, place.y + NAME_BASELINE * text);
            writeln!(
                out,
                r#"</g><text x="{x:.4}" y="{y:.4}">{} <tspan font-weight="bold">{}</tspan></text>"#,
                escaped(label),
                class.tally()
            )?;
        }
        writeln!(out, "</g>")
    }

    fn write_style(&self, out: &mut Formatter) -> fmt::Result {
        let text = self.tag_text;
        let [line, ink, halo, dash] = [BOX_LINE, INK_LINE, HALO, DASH].map(|share| share * text);
        writeln!(
            out,
            "<style>
.mark rect {{ fill: currentColor; fill-opacity: .14; stroke: currentColor; stroke-width: {line:.4}px }}
.mark:hover rect {{ fill-opacity: .3 }}
.doubtful rect {{ stroke-dasharray: {dash:.4}px }}
.mark path {{ fill: none; stroke: currentColor; stroke-width: {ink:.4}px; stroke-linecap: round; stroke-linejoin: round }}
.mark text {{ fill: currentColor; font-size: {text:.4}px; stroke: white; stroke-width: {halo:.4}px; stroke-linejoin: round; paint-order: stroke }}
</style>"
        )
    }
}

impl Display for Overlay<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (places, height) = self.lay_out_key();
        let Size {
            width,
            height: sheet_height,
        } = self.page.size;
        let side = width.max(height);
        let zoom = (LEGIBLE / self.tag_text).clamp(SHOWN_SIDE / side, LARGEST_SHOWN / side);
        let shown = (Size::new(width, height) * zoom).ceil();
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{}" height="{}" viewBox="0 0 {width} {height:.4}" font-family="Helvetica, Arial, sans-serif">
<rect width="100%" height="100%" fill="#f1f3f5"/>
<rect width="{width}" height="{sheet_height}" fill="white"/>"##,
            shown.width, shown.height
        )?;
        self.write_style(out)?;
        self.write_sheet(out)?;
        let mut captions = Captions::on(
            &self.page.grey,
            Affine::scale(self.page.pixels_per_unit),
            self.marks.iter().map(|mark| mark.bounds),
        );
        for mark in self.marks {
            self.write_mark(out, mark, &mut captions)?;
        }
        self.write_key(out, &places)?;
        writeln!(out, "</svg>")
    }
}

impl Class {
    fn tally(&self) -> String {
        match self.doubtful {
            0 => self.count.to_string(),
            doubtful => format!("{} ({doubtful} doubtful)", self.count),
        }
    }
}

/// The usual height of the capitals on a page, in the file's units: of its text, or else of what looks like words.
fn lettering_height(page: &Page) -> Option<f64> {
    let mut heights = Vec::from_iter(page.texts.iter().map(|text| text.place.height));
    if heights.is_empty() {
        let ink = threshold(&page.grey);
        let (_, words) = lettering(&ink, pen_width(&ink), usize::MAX);
        heights.extend(words.iter().map(|word| word.size().min_side()));
    }
    Some(quantile(&mut heights, 0.5)? / page.pixels_per_unit)
}

fn write_box(out: &mut Formatter, bounds: Rect, rounding: f64) -> fmt::Result {
    let (Point { x, y }, Size { width, height }) = (bounds.origin(), bounds.size());
    write!(
        out,
        r#"<rect x="{x:.4}" y="{y:.4}" width="{width:.4}" height="{height:.4}" rx="{rounding:.4}"/>"#
    )
}

#[cfg(test)]
mod tests {
    use image::GrayImage;

    use usvg::roxmltree::Document;

    use super::*;
    use crate::ink::read::svg_page;

    fn mark(label: &str, sure: bool) -> Mark {
        Mark {
            label: label.to_owned(),
            bounds: Rect::new(10.0, 10.0, 30.0, 20.0),
            sure,
            tooltip: format!("{label}\nscore 1"),
            ink: vec![BezPath::from_svg("M10 15H30").unwrap()],
        }
    }

    /// A page of 100.5 by 50 units, black from 60 units across.
    fn page() -> Page {
        let grey = GrayImage::from_fn(201, 100, |x, _| [if x < 120 { 255 } else { 0 }].into());
        Page {
            size: Size::new(100.5, 50.0),
            pixels_per_unit: 2.0,
            ..grey.into()
        }
    }

    #[test]
    fn the_sheet_lies_where_the_files_units_put_it() {
        let shown = svg_page(&overlay(&page(), &[mark("diode", true)])).unwrap();
        let level = |x: f64| {
            shown.grey[(
                (x * shown.pixels_per_unit) as u32,
                (40.0 * shown.pixels_per_unit) as u32,
            )][0]
        };

        assert!(shown.warnings.is_empty());
        assert!(level(59.0) > 250 && level(61.0) < 128 && level(100.0) < 128);
    }

    #[test]
    fn the_key_counts_each_label_below_the_sheet() {
        let svg = overlay(
            &page(),
            &[mark("led", true), mark("diode", true), mark("led", false)],
        );
        let document = Document::parse(&svg).unwrap();
        let key: Vec<String> = document
            .descendants()
            .filter(|node| {
                node.has_tag_name("text")
                    && node.attribute("y").unwrap().parse::<f64>().unwrap() > 50.0
            })
            .map(|node| {
                node.descendants()
                    .filter(|part| part.is_text())
                    .filter_map(|part| part.text())
                    .collect()
            })
            .collect();

        assert_eq!(
            key,
            ["Found: 3 (1 doubtful)", "diode 1", "led 2 (1 doubtful)"]
        );
    }

    #[test]
    fn labels_are_as_large_as_the_sheets_lettering_and_the_key_names_the_file() {
        let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="2000" height="300"><text x="90" y="99" font-size="12">PUMP ROOM B</text></svg>"#;
        let plotted = svg_page(svg).unwrap();
        let scanned = Page {
            grey: plotted.grey.clone(),
            texts: Vec::new().into(),
            paths: None,
            ..plotted.clone()
        };
        for page in [plotted, scanned] {
            let page = Page {
                file: "set/a&b.pdf".into(),
                number: 2,
                ..page
            };
            let marks = [mark("diode", true)];
            let drawn = Overlay::new(&page, &marks, &Classes::default());

            assert!((11.0..14.0).contains(&drawn.tag_text), "{}", drawn.tag_text);
            assert!(
                drawn
                    .to_string()
                    .contains(">Found on a&amp;b.pdf, page 2: 1<")
            );
        }
    }

    #[test]
    fn any_label_stays_text() {
        let svg = overlay(&page(), &[mark("</text><b>&\0\u{ffff}", true)]);
        let document = Document::parse(&svg).unwrap();
        let tooltip = document
            .descendants()
            .find(|node| node.has_tag_name("title"));

        assert_eq!(
            tooltip.unwrap().text(),
            Some("</text><b>&\\u{0}\u{fffd}\nscore 1")
        );
    }
}
