//! Labels as CSV, the form in which corrections are saved.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};
use kurbo::Rect;

use super::{Kind, Label, LabelsError, seen_from};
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
            header: header.clone(),
        })
    }

    fn notes(&self, row: &StringRecord) -> Vec<(String, String)> {
        let is_read = |at: usize| {
            [Some(self.file), Some(self.class), self.page, self.kind].contains(&Some(at))
                || self.numbers.contains(&at)
        };
        let cell = |row: &StringRecord, at| row.get(at).unwrap_or_default().to_owned();
        (0..row.len().max(self.header.len()))
            .filter(|&at| !is_read(at))
            .map(|at| (cell(&self.header, at), cell(row, at)))
            .collect()
    }

    fn label(&self, row: &StringRecord, origin: String, comma: &str) -> Result<Label, LabelsError> {
        let cell = |column: Option<usize>| column.and_then(|at| row.get(at)).unwrap_or_default();
        let fault = |cause: String| LabelsError::new(&origin, cause);
        let number = |text: &str| {
            let number = text.replace(',', comma).parse::<f64>().ok();
            (number.filter(|number| number.is_finite()))
                .ok_or_else(|| fault(format!("expected a number, not \"{text}\"")))
        };
        let [a, b, c, d] = self.numbers.map(|at| number(cell(Some(at))));
        let (corner, other) = ((a?, b?), (c?, d?));
        let kind = match cell(self.kind) {
            "" => Kind::Symbol,
            word => (Kind::NAMED.iter())
                .find(|(_, name)| name.eq_ignore_ascii_case(word))
                .map(|&(kind, _)| kind)
                .ok_or_else(|| {
                    fault(format!(
                        "the kind is \"{word}\", but must be symbol, wrong, legend or ignore"
                    ))
                })?,
        };
        let page = match cell(self.page) {
            "" => 1.0,
            page => number(page)?,
        };
        if page.fract() != 0.0 {
            return Err(fault(format!("there is no page {page}")));
        }
        Ok(Label {
            file: from_cell(cell(Some(self.file))).replace('\\', "/").into(),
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

fn version(text: &str) -> Option<u32> {
    let rest = text.trim_start_matches(['\u{feff}', '"']);
    let mut digits = (rest.strip_prefix(TITLE)?).split(|letter: char| !letter.is_ascii_digit());
    digits.next()?.parse().ok()
}

/// Whether `text` is a file that [`to_table`] wrote, so that writing it again loses nothing.
pub fn is_own_table(text: &str) -> bool {
    version(text).is_some() || text.trim().is_empty()
}

pub(super) fn read(path: &Path, text: &str) -> Result<Vec<Label>, LabelsError> {
    let fault = |cause: String| LabelsError::new(path.display(), cause);
    if let Some(version) = version(text).filter(|&version| version > FORMAT) {
        return Err(fault(format!(
            "these labels have format {version}, but this glyphlog reads format {FORMAT}: upgrade it"
        )));
    }
    for delimiter in *b",;\t" {
        let mut rows = ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(text.as_bytes())
            .into_records()
            .flatten();
        let Some(columns) = rows.find_map(|row| Columns::of(&row)) else {
            continue;
        };
        // Where commas part the cells, one in a number is no decimal mark.
        let comma = if delimiter == b',' { "," } else { "." };
        let is_label = |row: &StringRecord| {
            let counted = columns.counted.and_then(|at| row.get(at));
            row.iter().any(|cell| !cell.is_empty())
                && !counted.is_some_and(|counted| counted.eq_ignore_ascii_case("false"))
        };
        let label = |row: StringRecord| {
            let line = row.position().map_or(0, |position| position.line());
            columns.label(&row, format!("{}:{line}", path.display()), comma)
        };
        return rows.filter(is_label).map(label).collect();
    }
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    Err(fault(
        "no row names the columns file, label, x0, y0, x1 and y1".to_owned(),
    ))
}

/// The text of a labels file at `path`.
pub fn to_table(labels: &[Label], path: &Path) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(format!("{TITLE}{FORMAT}\n").into_bytes());
    let header = ["file", "page", "label", "x0", "y0", "x1", "y1", "kind"].map(str::to_owned);
    let widest = (labels.iter().map(|label| &label.notes[..])).max_by_key(|notes| notes.len());
    let added = widest.unwrap_or_default();
    let header = Vec::from_iter(
        header
            .into_iter()
            .chain(added.iter().map(|(heading, _)| heading.clone())),
    );
    let row = |label: &Label| {
        let Rect { x0, y0, x1, y1 } = label.bounds;
        let mut row = vec![
            as_cell(&seen_from(path, &label.file).to_string_lossy()),
            label.page.to_string(),
            as_cell(&label.class),
            x0.to_string(),
            y0.to_string(),
            x1.to_string(),
            y1.to_string(),
            label.kind.name().to_owned(),
        ];
        row.extend(label.notes.iter().map(|(_, cell)| cell.clone()));
        row.resize(header.len(), String::new());
        row
    };
    for row in [header.clone()].into_iter().chain(labels.iter().map(row)) {
        writer.write_record(row).expect("memory takes any write");
    }
    writer.into_inner().expect("memory takes any write")
}
