//! Labels as CSV, the form in which corrections are saved.

use std::path::{Path, PathBuf};

use csv::{ReaderBuilder, StringRecord, Trim};
use kurbo::{Point, Rect};

use super::{Label, LabelKind, LabelsError, on_their_sheets, seen_from};
use crate::symbols::cells::{as_cell, from_cell};

const TITLE: &str = "# glyphlog labels format ";
const FORMAT: u32 = 1;

/// The names that each column goes by, without case, spaces or underscores. The first is written.
const FILE: &[&str] = &["file", "filename", "image", "path", "sheet"];
const CLASS: &[&str] = &["label", "class", "category", "name"];
const CORNERS: [&[&str]; 4] = [
    &["x0", "xmin", "left"],
    &["y0", "ymin", "top"],
    &["x1", "xmax", "right"],
    &["y1", "ymax", "bottom"],
];
const CORNER_AND_SIZE: [&[&str]; 4] = [
    &["x", "left"],
    &["y", "top"],
    &["width", "w"],
    &["height", "h"],
];

/// The columns that only glyphlog's own files have. Each is written if some row needs it.
const EXTRAS: [&str; 4] = ["teaches", "outline", "read_with", "drawing_id"];

/// What a file of labels holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub labels: Vec<Label>,
    /// The rows that the user wrote as comments.
    remarks: Vec<String>,
}

/// The position of each column.
struct Columns {
    file: usize,
    class: usize,
    numbers: [usize; 4],
    has_size: bool,
    page: Option<usize>,
    kind: Option<usize>,
    /// `spot` lists near misses too.
    counted: Option<usize>,
    extras: [Option<usize>; 4],
    header: StringRecord,
}

impl Columns {
    fn of(header: &StringRecord) -> Option<Self> {
        let find = |names: &[&str]| {
            let plain = |cell: &str| cell.to_lowercase().replace([' ', '_', '-'], "");
            (names.iter()).find_map(|name| header.iter().position(|cell| plain(cell) == *name))
        };
        let all = |names: [&[&str]; 4]| {
            let [a, b, c, d] = names.map(find);
            Some([a?, b?, c?, d?])
        };
        Some(Self {
            file: find(FILE)?,
            class: find(CLASS)?,
            numbers: all(CORNERS).or(all(CORNER_AND_SIZE))?,
            has_size: all(CORNERS).is_none(),
            page: find(&["page"]),
            kind: find(&["kind"]),
            counted: find(&["counted"]),
            extras: EXTRAS.map(|name| find(&[&name.replace('_', "")])),
            header: header.clone(),
        })
    }

    fn notes(&self, row: &StringRecord) -> Vec<(String, String)> {
        let is_read = |at: usize| {
            [Some(self.file), Some(self.class), self.page, self.kind].contains(&Some(at))
                || self.numbers.contains(&at)
                || self.extras.contains(&Some(at))
        };
        let cell = |row: &StringRecord, at| row.get(at).unwrap_or_default().to_owned();
        (0..row.len().max(self.header.len()))
            .filter(|&at| !is_read(at))
            .map(|at| (cell(&self.header, at), cell(row, at)))
            .collect()
    }

    /// Whether a row is a comment of the file at `path`. Over the header, so is any that has no box.
    fn is_remark(&self, row: &StringRecord, is_over_header: bool, path: &Path) -> bool {
        let cell = |at: usize| row.get(at).unwrap_or_default();
        let is_number = |&&at: &&usize| cell(at).replace(',', ".").parse::<f64>().is_ok();
        let is_sheet = || path.with_file_name("").join(cell(0)).is_file();
        (cell(0).starts_with('#') && !(self.file == 0 && is_sheet()))
            || (is_over_header && self.numbers.iter().filter(is_number).count() < 2)
    }

    fn label(&self, row: &StringRecord, origin: String, comma: &str) -> Result<Label, LabelsError> {
        let cell = |column: Option<usize>| column.and_then(|at| row.get(at)).unwrap_or_default();
        let fault = |cause: String| LabelsError::new(&origin, cause);
        let number = |column: Option<usize>, text: &str| {
            let heading = column
                .and_then(|at| self.header.get(at))
                .unwrap_or_default();
            let number = text.replace(',', comma).parse::<f64>().ok();
            (number.filter(|number| number.is_finite())).ok_or_else(|| {
                fault(format!(
                    "expected a number, not \"{text}\", in the column {heading}"
                ))
            })
        };
        let [a, b, c, d] = self.numbers.map(|at| number(Some(at), cell(Some(at))));
        let (corner, other) = ((a?, b?), (c?, d?));
        let kind = match cell(self.kind) {
            "" => LabelKind::Symbol,
            word => (LabelKind::NAMED.iter())
                .find(|(_, name)| name.eq_ignore_ascii_case(word))
                .map(|&(kind, _)| kind)
                .ok_or_else(|| {
                    fault(format!(
                        "the kind is \"{word}\", but must be symbol, wrong, legend, ignore, zone, times or unlabelled"
                    ))
                })?,
        };
        let page = match cell(self.page) {
            "" => 1.0,
            page => number(self.page, page)?,
        };
        if page.fract() != 0.0 {
            return Err(fault(format!("there is no page {page}")));
        }
        let [teaches, outline, read_with, drawing] = self.extras.map(cell);
        let outline = from_cell(outline)
            .split_whitespace()
            .map(|text| number(self.extras[1], text));
        let outline = outline.collect::<Result<Vec<_>, _>>()?;
        let (corners, []) = outline.as_chunks() else {
            return Err(fault(
                "an outline has two numbers for each corner".to_owned(),
            ));
        };
        Ok(Label {
            corners: corners.iter().map(|&[x, y]| Point::new(x, y)).collect(),
            is_exception: match &*teaches.to_lowercase() {
                "" | "yes" | "true" => false,
                "no" | "false" => true,
                _ => {
                    return Err(fault(format!(
                        "teaches is \"{teaches}\", but must be yes or no"
                    )));
                }
            },
            drawing: drawing.to_owned(),
            read_with: from_cell(read_with).to_owned(),
            file: from_cell(cell(Some(self.file))).into(),
            page: page as usize,
            kind,
            class: from_cell(cell(Some(self.class))).to_owned(),
            bounds: if self.has_size {
                Rect::from_origin_size(corner, other)
            } else {
                Rect::from_points(corner, other)
            },
            is_relative: false,
            origin,
            notes: self.notes(row),
        })
    }
}

/// The format that a line states. Sorting may have taken it anywhere.
fn version(text: &str) -> Option<u32> {
    text.split(['\n', '\r']).find_map(|line| {
        let rest = line
            .trim_start_matches(['\u{feff}', '"'])
            .strip_prefix(TITLE)?;
        rest.split(|letter: char| !letter.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    })
}

/// Whether `text` is that of a [`Table`] which was written here, so that writing it again loses nothing.
pub fn is_own_table(text: &str) -> bool {
    version(text).is_some() || text.trim().is_empty()
}

/// Whether a quotation mark that was never closed has taken the rows after it into a cell.
fn swallows_rows(row: &StringRecord, delimiter: u8) -> bool {
    let is_row = |line: &str| {
        let cells = line.split(char::from(delimiter));
        cells
            .filter(|cell| cell.replace(',', ".").parse::<f64>().is_ok())
            .count()
            >= 4
    };
    row.iter().any(|cell| cell.lines().skip(1).any(is_row))
}

impl Table {
    /// Reads the `text` of the file at `path`, whole or not at all. A sheet that is not where it says is sought among `drawings`.
    pub fn parse(path: &Path, text: &str, drawings: &[PathBuf]) -> Result<Self, LabelsError> {
        let fault = |cause: &str| LabelsError::new(path.display(), cause);
        if let Some(version) = version(text).filter(|&version| version > FORMAT) {
            return Err(fault(&format!(
                "these labels have format {version}, but this glyphlog reads format {FORMAT}: upgrade it"
            )));
        }
        let text = text.trim_start_matches('\u{feff}');
        for delimiter in *b",;\t" {
            let rows = ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .trim(Trim::All)
                .from_reader(text.as_bytes())
                .into_records();
            let rows = rows.collect::<Result<Vec<_>, _>>();
            let rows = rows.map_err(|cause| fault(&cause.to_string()))?;
            if let Some(columns) = rows.iter().find_map(Columns::of) {
                let mut table = Self::of_rows(path, &rows, &columns, delimiter)?;
                table.labels = on_their_sheets(table.labels, path, drawings)?;
                return Ok(table);
            }
        }
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        Err(fault(
            "no row names the columns file, label, x0, y0, x1 and y1",
        ))
    }

    fn of_rows(
        path: &Path,
        rows: &[StringRecord],
        columns: &Columns,
        delimiter: u8,
    ) -> Result<Self, LabelsError> {
        // Where commas part the cells, one in a number is no decimal mark.
        let comma = if delimiter == b',' { "," } else { "." };
        let (mut table, mut is_over_header) = (Self::default(), true);
        for row in rows.iter().filter(|row| !row.as_slice().trim().is_empty()) {
            let line = row.position().map_or(0, |position| position.line());
            let origin = format!("{}:{line}", path.display());
            let counted = columns.counted.and_then(|at| row.get(at));
            if swallows_rows(row, delimiter) {
                return Err(LabelsError::new(origin, "a quotation mark is not closed"));
            } else if *row == columns.header {
                is_over_header = false;
            } else if columns.is_remark(row, is_over_header, path) {
                table.add_remark(row);
            } else if !counted.is_some_and(|counted| counted.eq_ignore_ascii_case("false")) {
                table.labels.push(columns.label(row, origin, comma)?);
            }
        }
        Ok(table)
    }

    fn add_remark(&mut self, row: &StringRecord) {
        let cells = row
            .iter()
            .filter(|cell| !cell.is_empty() && !cell.starts_with(TITLE));
        // As one cell, it cannot be taken for a label when the columns are in another order.
        match Vec::from_iter(cells).join(", ").replace(['\n', '\r'], " ") {
            text if text.is_empty() => {}
            text if text.starts_with('#') => self.remarks.push(text),
            text => self.remarks.push(format!("# {text}")),
        }
    }

    /// The text of a labels file at `path`.
    pub fn text(&self, path: &Path) -> String {
        let extras: Vec<[String; 4]> = self.labels.iter().map(extras).collect();
        let used = (0..EXTRAS.len()).filter(|&at| extras.iter().any(|row| !row[at].is_empty()));
        let used: Vec<usize> = used.collect();
        let notes = self.labels.iter().map(|label| &label.notes[..]);
        let added = notes.max_by_key(|notes| notes.len()).unwrap_or_default();
        let header = (["file", "page", "label", "x0", "y0", "x1", "y1", "kind"].into_iter())
            .chain(used.iter().map(|&at| EXTRAS[at]))
            .chain(added.iter().map(|(heading, _)| heading.as_str()));
        let header: Vec<String> = header.map(str::to_owned).collect();
        let row = |(label, extras): (&Label, &[String; 4])| {
            let Rect { x0, y0, x1, y1 } = label.bounds;
            let mut row = vec![
                file_cell(path, &label.file),
                label.page.to_string(),
                as_cell(&label.class),
            ];
            row.extend([x0, y0, x1, y1].map(|number| number.to_string()));
            row.push(label.kind.name().to_owned());
            row.extend(used.iter().map(|&at| extras[at].clone()));
            row.extend(label.notes.iter().map(|(_, cell)| cell.clone()));
            row.resize(header.len(), String::new());
            row
        };
        let title = format!("{TITLE}{FORMAT}\n").into_bytes();
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(title);
        let remarks = self.remarks.iter().map(|remark| vec![remark.clone()]);
        for row in (remarks.chain([header.clone()])).chain(self.labels.iter().zip(&extras).map(row))
        {
            writer.write_record(row).expect("memory takes any write");
        }
        let bytes = writer.into_inner().expect("memory takes any write");
        String::from_utf8(bytes).expect("the cells are text")
    }
}

/// A label's cells in the [`EXTRAS`].
fn extras(label: &Label) -> [String; 4] {
    let corners = label
        .corners
        .iter()
        .map(|Point { x, y }| format!("{x} {y}"));
    [
        if label.is_exception { "no" } else { "" }.to_owned(),
        as_cell(&Vec::from_iter(corners).join(" ")),
        as_cell(&label.read_with),
        as_cell(&label.drawing),
    ]
}

/// The way from a table to a sheet, which is neither trimmed nor taken for a comment when it is read.
fn file_cell(table: &Path, sheet: &Path) -> String {
    let way = seen_from(table, sheet).display().to_string();
    if way.starts_with(|first: char| first == '#' || first.is_whitespace()) {
        return format!("./{way}");
    }
    as_cell(&way)
}
