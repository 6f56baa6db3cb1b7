//! The options that choose which part of a drawing a command reads.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kurbo::Rect;

use super::{Error, message};
use crate::ink::read::{Colour, Document, Page};
use crate::project::{Project, Reading};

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
    #[arg(long, value_name = "TIMES", value_parser = Reading::scale)]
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

    /// The options that say how each page is read.
    pub fn reading(&self) -> Reading {
        Reading {
            region: self.region,
            layers: self.layer.clone(),
            skipped_layers: self.skip_layer.clone(),
            colours: self.colour.clone(),
            skipped_colours: self.skip_colour.clone(),
            scale: self.scale,
            annotations: self.annotations,
            ocr: self.ocr,
        }
    }

    /// Reads the chosen pages one at a time, and says what in them could not be read.
    pub fn pages(&self, path: &Path) -> Result<impl Iterator<Item = Result<Page, Error>>, Error> {
        self.pages_for(path, None)
    }

    /// The same, but a page that a `project` has marks on is read as it was for those, in whatever the options leave open.
    pub fn pages_for(
        &self,
        path: &Path,
        project: Option<&Project>,
    ) -> Result<impl Iterator<Item = Result<Page, Error>>, Error> {
        let document = Document::open(path)?;
        let numbers = self.numbers(document.page_count());
        Ok((numbers.into_iter()).map(move |number| self.read(&document, path, number, project)))
    }

    /// Reads one page, for a command that works on no more.
    pub fn page(&self, path: &Path) -> Result<Page, Error> {
        self.page_for(path, None)
    }

    /// The same, as a `project` reads it.
    pub fn page_for(&self, path: &Path, project: Option<&Project>) -> Result<Page, Error> {
        let document = Document::open(path)?;
        let numbers = self.numbers(document.page_count());
        if numbers.len() > 1 {
            message::warning(
                path,
                format!("only page {} is read; choose one with --page", numbers[0]),
            );
        }
        self.read(&document, path, numbers[0], project)
    }

    /// Reads the page with this number, whichever were chosen.
    pub fn numbered(&self, path: &Path, number: usize) -> Result<Page, Error> {
        self.read(&Document::open(path)?, path, number, None)
    }

    /// The page that marks go on.
    pub fn only_page(&self) -> Result<usize, &'static str> {
        let first = self.first_page();
        if self.page.iter().any(|range| *range.end() != first) {
            return Err("marks go on one page at a time: name only one with --page");
        }
        Ok(first)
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

    pub fn read(
        &self,
        document: &Document,
        path: &Path,
        number: usize,
        project: Option<&Project>,
    ) -> Result<Page, Error> {
        let given = self.reading();
        let reading = project.map_or_else(
            || given.clone(),
            |project| project.reading(path, number, &given),
        );
        if reading != given {
            message::note(
                path,
                format!("page {number} is read with {reading}, as it was for its marks"),
            );
        }
        let page = reading.page(document, path, number)?;
        for warning in &page.warnings {
            match document.page_count() {
                1 => message::warning(path, warning),
                _ => message::warning(path, format!("page {number}: {warning}")),
            }
        }
        Ok(page)
    }
}

fn page_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let ends = first.trim().parse().ok().zip(last.trim().parse().ok());
    ends.map(|(first, last)| first..=last)
        .filter(|range| *range.start() > 0 && !range.is_empty())
        .ok_or("give page numbers from 1, as in 2 or 1,4-6")
}

pub fn region(text: &str) -> Result<Rect, &'static str> {
    Reading::region(text)
}

fn colour() -> impl TypedValueParser<Value = Colour> {
    PossibleValuesParser::new(Colour::ALL.map(Colour::name)).map(|name| {
        let mut all = Colour::ALL.into_iter();
        all.find(|colour| colour.name() == name)
            .expect("the name is one of these")
    })
}
