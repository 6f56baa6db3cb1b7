//! The count of a set of sheets as a workbook. Users' text goes in as strings, so none of it is ever a formula.

use std::collections::BTreeMap;

use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, Image, Workbook, Worksheet, XlsxError,
};

use super::rows::corners;
use crate::ink::geometry::{greatest, rounded};
use crate::project::{Classes, Counted, Findings, SheetName, Split, Totals, pages};
use crate::symbols::Source;

/// The worksheets that every workbook has, in their order.
const TOTALS: usize = 0;
const BY_SHEET: usize = 1;
const BY_ZONE: usize = 2;
const FINDS: usize = 3;

/// The side of a class's picture, in pixels.
const PICTURE: u32 = 56;
/// The widths of columns of names and of numbers, in digits.
const WIDE: f64 = 28.0;
const NARROW: f64 = 11.0;

const SHEET_COLUMNS: [&str; 5] = ["File", "Page", "Sheet", "Title", "Times"];
const FIND_COLUMNS: [&str; 20] = [
    "File",
    "Page",
    "Sheet",
    "Times",
    "Id",
    "Class",
    "Tag",
    "Value",
    "Subscript",
    "Zone",
    "Source",
    "Sure",
    "Score",
    "x0",
    "y0",
    "x1",
    "y1",
    "Name",
    "Other fields",
    "Doubtful fields",
];

enum Cell<'a> {
    Text(Option<&'a str>),
    Number(f64),
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(Some(text))
    }
}

impl<'a> From<&'a Option<String>> for Cell<'a> {
    fn from(text: &'a Option<String>) -> Self {
        Self::Text(text.as_deref())
    }
}

impl From<usize> for Cell<'_> {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

/// A workbook in the making. The rows of sheets and finds wait on disk, so a large set takes no more memory than a small one.
pub struct Counts<'a> {
    workbook: Workbook,
    classes: &'a Classes,
    /// How many rows each worksheet has.
    rows: Vec<u32>,
    totals: Totals,
    by_zone: Totals,
    /// By what the user asked for, other than zones.
    by_text: Option<Totals>,
    /// For each class, the find that shows it best so far: its merit, and its picture.
    pictures: BTreeMap<String, (f64, Vec<u8>)>,
}

/// How well a find stands for its class.
fn merit(one: &Counted) -> f64 {
    if one.find.source == Source::User {
        0.0
    } else {
        one.find.score
    }
}

/// The position of the counted find that shows each class best.
pub fn best_finds(findings: &Findings) -> Vec<usize> {
    let mut by_class = BTreeMap::<&str, Vec<_>>::new();
    for (at, one) in findings.counted().enumerate() {
        by_class
            .entry(&one.find.label)
            .or_default()
            .push((at, merit(one)));
    }
    let best = by_class
        .into_values()
        .filter_map(|own| greatest(own, |&(_, merit)| merit));
    best.map(|(at, _)| at).collect()
}

impl<'a> Counts<'a> {
    pub fn new(classes: &'a Classes, split: Option<Split>) -> Result<Self, XlsxError> {
        let mut workbook = Workbook::new();
        // The same count gives the same file.
        let epoch = ExcelDateTime::from_ymd(1980, 1, 1)?;
        workbook.set_properties(&DocProperties::new().set_creation_datetime(&epoch));
        workbook.add_worksheet().set_name("Totals")?;
        workbook
            .add_worksheet_with_constant_memory()?
            .set_name("By sheet")?;
        workbook.add_worksheet().set_name("By zone")?;
        workbook
            .add_worksheet_with_constant_memory()?
            .set_name("Finds")?;
        let split = split.filter(|&split| split != Split::Zone);
        let mut counts = Self {
            workbook,
            classes,
            rows: vec![0; FINDS + 2],
            totals: Totals::new(None),
            by_zone: Totals::new(Some(Split::Zone)),
            by_text: split.map(|split| Totals::new(Some(split))),
            pictures: BTreeMap::new(),
        };
        counts.head(BY_SHEET, SHEET_COLUMNS.into_iter().chain(classes.names()))?;
        counts.head(FINDS, FIND_COLUMNS)?;
        Ok(counts)
    }

    fn sheet(&mut self, at: usize) -> Result<&mut Worksheet, XlsxError> {
        self.workbook.worksheet_from_index(at)
    }

    fn head<'t>(
        &mut self,
        at: usize,
        names: impl IntoIterator<Item = &'t str>,
    ) -> Result<(), XlsxError> {
        self.rows[at] = 1;
        let (sheet, bold) = (self.sheet(at)?, Format::new().set_bold().set_text_wrap());
        for (column, name) in (0..).zip(names) {
            let is_wide = ["File", "Title", "Class", "Zone"].contains(&name);
            sheet.set_column_width(column, if is_wide { WIDE } else { NARROW })?;
            sheet.write_string_with_format(0, column, name, &bold)?;
        }
        sheet.set_freeze_panes(1, 0).map(drop)
    }

    /// Adds a row to a worksheet, and gives its number.
    fn row<'t>(
        &mut self,
        at: usize,
        cells: impl IntoIterator<Item = Cell<'t>>,
    ) -> Result<u32, XlsxError> {
        let row = self.rows[at];
        self.rows[at] += 1;
        let (sheet, level) = (
            self.sheet(at)?,
            Format::new().set_align(FormatAlign::VerticalCenter),
        );
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Cell::Text(Some(text)) => {
                    sheet.write_string_with_format(row, column, text, &level)?
                }
                Cell::Number(number) => {
                    sheet.write_number_with_format(row, column, number, &level)?
                }
                Cell::Text(None) => continue,
            };
        }
        Ok(row)
    }

    /// Adds a page, given the pictures of some of its finds.
    pub fn add(
        &mut self,
        findings: &Findings,
        name: &SheetName,
        pictures: &[Option<Vec<u8>>],
    ) -> Result<(), XlsxError> {
        let (place, own) = (&findings.place, Totals::of(findings, None));
        let file = place.file.display().to_string();
        let start = || {
            [
                Cell::from(&*file),
                place.number.into(),
                (&name.number).into(),
            ]
        };
        let counts = own.rows(self.classes).map(|(.., sum)| sum.count.into());
        let about = [(&name.title).into(), findings.times.into()];
        self.row(BY_SHEET, start().into_iter().chain(about).chain(counts))?;
        for (
            id,
            one @ Counted {
                find,
                tag,
                zone,
                subscript,
                ..
            },
        ) in (1_usize..).zip(findings.counted())
        {
            let cells = [
                findings.times.into(),
                id.into(),
                Cell::from(&*find.label),
                (&tag.tag).into(),
                (&tag.value).into(),
                subscript.into(),
                zone.into(),
                if find.source == Source::User {
                    "user"
                } else {
                    "rule"
                }
                .into(),
                if find.sure { "yes" } else { "no" }.into(),
                Cell::Number(rounded(find.score, 3)),
            ];
            let bounds = corners(find.bounds, pages::decimals(place.size)).map(Cell::Number);
            let others = tag.others().map(|(name, text)| format!("{name}={text}"));
            let (others, doubtful) = (
                Vec::from_iter(others).join("; "),
                Vec::from_iter(tag.doubtful()).join(" "),
            );
            let texts = [&*one.name, &others, &doubtful]
                .map(|text| Cell::Text(Some(text).filter(|text| !text.is_empty())));
            self.row(
                FINDS,
                start().into_iter().chain(cells).chain(bounds).chain(texts),
            )?;
            if let Some(Some(picture)) = pictures.get(id - 1)
                && (self.pictures.get(&find.label)).is_none_or(|(best, _)| merit(one) > *best)
            {
                (self.pictures).insert(find.label.clone(), (merit(one), picture.clone()));
            }
        }
        ([&mut self.totals, &mut self.by_zone]
            .into_iter()
            .chain(&mut self.by_text))
        .for_each(|totals| totals.add(findings));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>, XlsxError> {
        let (totals, classes) = (self.totals.clone(), self.classes);
        self.head(TOTALS, ["Picture", "Class", "Count", "Doubtful", "By user"])?;
        for (class, _, sum) in totals.rows(classes) {
            let cells = [
                Cell::Text(None),
                class.into(),
                sum.count.into(),
                sum.doubtful.into(),
                sum.by_user.into(),
            ];
            let row = self.row(TOTALS, cells)?;
            if let Some((_, picture)) = self.pictures.remove(class) {
                let picture = Image::new_from_buffer(&picture)?.set_alt_text(class);
                let sheet = self.sheet(TOTALS)?.set_row_height_pixels(row, PICTURE)?;
                sheet.insert_image_fit_to_cell(row, 0, &picture, true)?;
            }
        }
        let sums = || totals.rows(classes).map(|(.., sum)| Cell::from(sum.count));
        let blanks = (1..SHEET_COLUMNS.len()).map(|_| Cell::Text(None));
        self.row(
            BY_SHEET,
            [Cell::from("Total, with Times")]
                .into_iter()
                .chain(blanks)
                .chain(sums()),
        )?;
        self.write_zones()?;
        self.row(BY_ZONE, [Cell::from("Total")].into_iter().chain(sums()))?;
        self.write_texts()?;
        let last = self.rows[FINDS] - 1;
        (self.sheet(FINDS)?).autofilter(0, 0, last, FIND_COLUMNS.len() as u16 - 1)?;
        self.workbook.save_to_buffer()
    }

    fn write_zones(&mut self) -> Result<(), XlsxError> {
        let (totals, classes) = (self.by_zone.clone(), self.classes);
        self.head(BY_ZONE, ["Zone"].into_iter().chain(classes.names()))?;
        let mut zones = BTreeMap::<_, BTreeMap<&str, usize>>::new();
        for (class, zone, sum) in totals.rows(classes).filter(|(.., sum)| sum.count > 0) {
            (zones.entry((zone.is_none(), zone)).or_default()).insert(class, sum.count);
        }
        for ((_, zone), counts) in zones {
            let counts = classes
                .names()
                .map(|class| counts.get(class).copied().unwrap_or(0).into());
            self.row(
                BY_ZONE,
                [Cell::from(zone.unwrap_or("In no zone"))]
                    .into_iter()
                    .chain(counts),
            )?;
        }
        Ok(())
    }

    fn write_texts(&mut self) -> Result<(), XlsxError> {
        let Some(
            totals @ Totals {
                split: Some(split), ..
            },
        ) = self.by_text.take()
        else {
            return Ok(());
        };
        (self.workbook.add_worksheet()).set_name(format!("By {}", split.name()))?;
        self.head(FINDS + 1, ["Class", "Text", "Count", "Doubtful", "By user"])?;
        for (class, text, sum) in totals.rows(self.classes) {
            let cells = [
                class.into(),
                Cell::Text(text),
                sum.count.into(),
                sum.doubtful.into(),
                sum.by_user.into(),
            ];
            self.row(FINDS + 1, cells)?;
        }
        Ok(())
    }
}
