//! The options that choose which part of a drawing a command reads.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kurbo::Rect;

use super::{Error, message};
use crate::ink::geometry::{Text, TextBox};
use crate::ink::read::{Choice, Colour, Document, Filter, Page, threshold};
use crate::ink::trace::ocr::{OcrError, recognise};
use crate::ink::trace::strings::strings;
use crate::ink::trace::trace;

/// Flatten this into every command that takes a drawing.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Choosing what to read", about = None, long_about = None)]
pub struct Selection {
    /// Only these pages, as in 2 or 1,4-6
    #[arg(long, value_name = "PAGES", value_delimiter = ',', value_parser = page_range)]
    page: Vec<RangeInclusive<usize>>,

    /// Only this box, in the coordinates of the results
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = region, allow_hyphen_values = true)]
    region: Option<Rect>,

    /// Only this layer; * stands for any text. May be repeated
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,

    /// Leave out this layer. May be repeated
    #[arg(long, value_name = "NAME")]
    skip_layer: Vec<String>,

    /// Only ink of these colours
    #[arg(long, alias = "color", value_delimiter = ',', value_parser = colour())]
    colour: Vec<Colour>,

    /// Leave out ink of these colours
    #[arg(long, alias = "skip-color", value_name = "COLOUR", value_delimiter = ',', value_parser = colour(), hide_possible_values = true)]
    skip_colour: Vec<Colour>,

    /// Its symbols are this many times the size of the legend's. Otherwise each zone's scale is estimated
    #[arg(long, value_name = "TIMES", value_parser = scale)]
    scale: Option<f64>,

    /// Draw a PDF's mark-up annotations too
    #[arg(long)]
    annotations: bool,

    /// Read lettering with the tesseract program, where the file holds no text for it
    #[arg(long)]
    ocr: bool,
}

impl Selection {
    /// All that lies in a box, or on the whole page.
    pub fn within(region: Option<Rect>) -> Self {
        Self {
            region,
            ..Self::default()
        }
    }

    /// Reads the chosen pages one at a time, and says what in them could not be read.
    pub fn pages(&self, path: &Path) -> Result<impl Iterator<Item = Result<Page, Error>>, Error> {
        let document = Document::open(path)?;
        let numbers = self.numbers(document.page_count());
        Ok(numbers
            .into_iter()
            .map(move |number| self.read(&document, path, number)))
    }

    /// Reads one page, for a command that works on no more.
    pub fn page(&self, path: &Path) -> Result<Page, Error> {
        let document = Document::open(path)?;
        let numbers = self.numbers(document.page_count());
        if numbers.len() > 1 {
            message::warning(
                path,
                format!("only page {} is read; choose one with --page", numbers[0]),
            );
        }
        self.read(&document, path, numbers[0])
    }

    /// Reads the page with this number, whichever were chosen.
    pub fn numbered(&self, path: &Path, number: usize) -> Result<Page, Error> {
        self.read(&Document::open(path)?, path, number)
    }

    pub fn first_page(&self) -> usize {
        let starts = self.page.iter().map(|range| *range.start());
        starts.min().unwrap_or(1)
    }

    /// Where a page's output goes, when the first chosen page's goes to `path`.
    pub fn output_of(&self, number: usize, path: &Path) -> PathBuf {
        if self.first_page() == number {
            return path.to_owned();
        }
        let extension = path.extension().unwrap_or_default().display();
        path.with_extension(format!("page{number}.{extension}"))
    }

    /// The chosen pages in order. One past the last stays, so that reading it reports the fault.
    pub fn numbers(&self, count: usize) -> Vec<usize> {
        let is_chosen = |number: &usize| {
            self.page.is_empty() || self.page.iter().any(|range| range.contains(number))
        };
        let starts = self.page.iter().map(|range| *range.start());
        (1..=count)
            .filter(is_chosen)
            .chain(starts.filter(|&start| start > count).min())
            .collect()
    }

    fn read(&self, document: &Document, path: &Path, number: usize) -> Result<Page, Error> {
        let filter = Filter {
            region: self.region,
            layers: Choice {
                only: self.layer.clone(),
                skip: self.skip_layer.clone(),
            },
            colours: Choice {
                only: self.colour.clone(),
                skip: self.skip_colour.clone(),
            },
            annotations: self.annotations,
        };
        let mut page = document.page(number, &filter)?;
        page.zoom *= self.scale.unwrap_or(1.0);
        if self.ocr {
            page.texts = with_ocr(&page)
                .map_err(|cause| format!("{}: {cause}", path.display()))?
                .into();
        }
        for warning in &page.warnings {
            match document.page_count() {
                1 => message::warning(path, warning),
                _ => message::warning(path, format!("page {number}: {warning}")),
            }
        }
        Ok(page)
    }
}

fn scale(text: &str) -> Result<f64, &'static str> {
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|times| (0.01..=100.0).contains(times));
    number.ok_or("give a number from 0.01 to 100, as in 2 for a detail at twice the size")
}

/// Lettering whose middle is within this share of its height from the file's own text is that text.
const SAME_LINE: f64 = 0.3;

/// The page's own text, and what can be read of its other lettering.
fn with_ocr(page: &Page) -> Result<Vec<Text>, OcrError> {
    let mut found = strings(&trace(threshold(&page.grey)));
    let is_known = |line: &TextBox| {
        page.texts
            .iter()
            .any(|own| own.place.gap_to(line.centre()) < SAME_LINE * line.height)
    };
    found.boxes.retain(|line| !is_known(line));
    Ok([
        page.texts.to_vec(),
        recognise(&found.letters, &found.boxes)?,
    ]
    .concat())
}

fn page_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let ends = first.trim().parse().ok().zip(last.trim().parse().ok());
    ends.map(|(first, last)| first..=last)
        .filter(|range| *range.start() > 0 && !range.is_empty())
        .ok_or("give page numbers from 1, as in 2 or 1,4-6")
}

pub fn region(text: &str) -> Result<Rect, &'static str> {
    let numbers: Result<Vec<f64>, _> = text
        .split(',')
        .map(|number| number.trim().parse())
        .collect();
    match numbers.as_deref() {
        Ok(&[x0, y0, x1, y1]) if Rect::new(x0, y0, x1, y1).area().is_normal() => {
            Ok(Rect::new(x0, y0, x1, y1).abs())
        }
        _ => Err("give two opposite corners of a box, as in 100,50,900,600"),
    }
}

fn colour() -> impl TypedValueParser<Value = Colour> {
    PossibleValuesParser::new(Colour::ALL.map(Colour::name)).map(|name| {
        let mut all = Colour::ALL.into_iter();
        all.find(|colour| colour.name() == name)
            .expect("the name is one of these")
    })
}
