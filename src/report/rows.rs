//! Results as a table, JSON lines or CSV.

use std::io::{self, Write};

use comfy_table::{Cell, CellAlignment, Table, presets};
use kurbo::Rect;
use serde::Serialize;
use serde_json::{Map, Value};

use super::text::printable;
use crate::ink::geometry::rounded;
use crate::symbols::cells::as_cell;

/// The keys whose arrays are spread over columns in CSV, and those columns' names. They are listed
/// so that a row with null there has as many cells as the rest.
const SPREAD: [(&str, &[&str]); 4] = [
    ("old_box", &["old_x0", "old_y0", "old_x1", "old_y1"]),
    ("box", &["x0", "y0", "x1", "y1"]),
    ("at", &["x", "y"]),
    ("page_size", &["page_width", "page_height"]),
];

/// How rows are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// Aligned columns, for people
    #[default]
    Table,
    /// One JSON object a line
    Jsonl,
    /// Comma-separated values under a header, for spreadsheets
    Csv,
}

/// Writes rows, which are structs or maps that all have the same keys.
///
/// JSON lines and CSV go out as they come. A table waits for [`finish`](Self::finish), since its
/// widths depend on every row. With no rows, nothing is written.
#[derive(Debug)]
pub struct Rows<W> {
    format: Format,
    out: W,
    table: Table,
    has_header: bool,
}

impl<W: Write> Rows<W> {
    /// Starts with nothing written.
    pub fn new(format: Format, out: W) -> Self {
        Self {
            format,
            out,
            table: Table::new(),
            has_header: false,
        }
    }

    /// Adds some rows, in one write.
    pub fn write(&mut self, rows: impl IntoIterator<Item = impl Serialize>) -> io::Result<()> {
        let mut lines = Vec::new();
        for row in rows {
            // Tables and CSV also start from the text, where an `f32` has only its own digits.
            let json = serde_json::to_string(&row)?;
            match self.format {
                Format::Jsonl => writeln!(lines, "{json}")?,
                Format::Csv => self.add_record(serde_json::from_str(&json)?, &mut lines)?,
                Format::Table => self.add_to_table(&serde_json::from_str(&json)?),
            }
            self.has_header = true;
        }
        self.out.write_all(&lines)?;
        self.out.flush()
    }

    /// Where the rows have gone.
    pub fn written(&self) -> &W {
        &self.out
    }

    /// Writes what was held back.
    pub fn finish(mut self) -> io::Result<()> {
        if !self.table.is_empty() {
            self.table.load_style(presets::NOTHING);
            for column in self.table.column_iter_mut() {
                column.set_padding((0, 2));
            }
            self.out
                .write_all((self.table.trim_fmt() + "\n").as_bytes())?;
        }
        self.out.flush()
    }

    fn add_record(&self, row: Map<String, Value>, lines: &mut Vec<u8>) -> io::Result<()> {
        let (names, cells): (Vec<_>, Vec<_>) = row
            .iter()
            .flat_map(|(key, value)| csv_cells(key, value))
            .unzip();
        let mut writer = csv::Writer::from_writer(lines);
        if !self.has_header {
            writer.write_record(names)?;
        }
        writer.write_record(cells)?;
        writer.flush()
    }

    fn add_to_table(&mut self, row: &Map<String, Value>) {
        let cell = |text: &str, value: &Value| {
            let side = if value.is_number() {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            };
            Cell::new(printable(text)).set_alignment(side)
        };
        if !self.has_header {
            self.table
                .set_header(row.iter().map(|(key, value)| cell(key, value)));
        }
        self.table
            .add_row(row.values().map(|value| cell(&table_text(value), value)));
    }
}

/// A box as rows give it, with so many decimals.
pub fn corners(Rect { x0, y0, x1, y1 }: Rect, decimals: i32) -> [f64; 4] {
    [x0, y0, x1, y1].map(|coordinate| rounded(coordinate, decimals))
}

/// The names and contents of the columns that one key fills.
fn csv_cells<'a>(key: &'a str, value: &Value) -> Vec<(&'a str, String)> {
    match SPREAD.iter().find(|(spread, _)| *spread == key) {
        Some((_, names)) if value.is_array() || value.is_null() => names
            .iter()
            .enumerate()
            .map(|(index, &name)| (name, csv_text(&value[index])))
            .collect(),
        _ => vec![(key, csv_text(value))],
    }
}

fn csv_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => as_cell(text),
        Value::Object(_) => as_cell(&table_text(value)),
        Value::Array(items) if items.iter().all(Value::is_string) => as_cell(&table_text(value)),
        other => other.to_string(),
    }
}

fn table_text(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::Bool(truth) => if *truth { "yes" } else { "no" }.to_owned(),
        Value::Number(number) if number.is_f64() => {
            format!("{:.2}", number.as_f64().unwrap_or_default())
        }
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(table_text).collect::<Vec<_>>().join(" "),
        Value::Object(entries) => {
            let entry = |(key, value)| format!("{key}={}", table_text(value));
            Vec::from_iter(entries.iter().map(entry)).join("; ")
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize)]
    struct Find {
        label: &'static str,
        at: Option<[i32; 2]>,
        score: f32,
    }

    fn written(format: Format, labels: [&'static str; 2]) -> String {
        let mut out = Vec::new();
        let mut rows = Rows::new(format, &mut out);
        rows.write([Find {
            label: labels[0],
            at: Some([-3, 40]),
            score: 0.9,
        }])
        .unwrap();
        rows.write([Find {
            label: labels[1],
            at: None,
            score: 12.0,
        }])
        .unwrap();
        rows.finish().unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn json_lines_keep_text_as_it_is() {
        assert_eq!(
            written(Format::Jsonl, ["+5V", "é"]),
            "{\"label\":\"+5V\",\"at\":[-3,40],\"score\":0.9}\n{\"label\":\"é\",\"at\":null,\"score\":12.0}\n"
        );
    }

    #[test]
    fn csv_spreads_arrays_and_disarms_formulas_but_not_numbers() {
        assert_eq!(
            written(Format::Csv, ["=1+1", "a,b"]),
            "label,x,y,score\n'=1+1,-3,40,0.9\n\"a,b\",,,12.0\n"
        );
    }

    #[test]
    fn a_table_lines_up_and_passes_no_control_characters() {
        let table = written(Format::Table, ["a\nb", "\x1b[2J"]);

        assert_eq!(
            table.lines().collect::<Vec<_>>(),
            [
                "label      at     score",
                r"a\nb       -3 40   0.90",
                r"\u{1b}[2J  -      12.00"
            ]
        );
    }

    #[test]
    fn no_rows_give_no_output() {
        let mut out = Vec::new();
        Rows::new(Format::Table, &mut out).finish().unwrap();

        assert!(out.is_empty());
    }
}
