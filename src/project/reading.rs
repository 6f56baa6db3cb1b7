//! The options that a page is read with, which its marks remember.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use kurbo::Rect;

use super::Error;
use crate::ink::geometry::{Text, TextBox};
use crate::ink::read::{Choice, Colour, Document, Filter, Page};
use crate::ink::trace::ocr::{OcrError, read_page};

/// How a page is read. As text it is the command's options, as in `skip-colour=red ocr`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub region: Option<Rect>,
    pub layers: Vec<String>,
    pub skipped_layers: Vec<String>,
    pub colours: Vec<Colour>,
    pub skipped_colours: Vec<Colour>,
    pub scale: Option<f64>,
    pub annotations: bool,
    pub ocr: bool,
}

impl Reading {
    /// The page with a `number` of the `document` at `path`.
    pub fn page(&self, document: &Document, path: &Path, number: usize) -> Result<Page, Error> {
        let filter = Filter {
            region: self.region,
            layers: Choice {
                only: self.layers.clone(),
                skip: self.skipped_layers.clone(),
            },
            colours: Choice {
                only: self.colours.clone(),
                skip: self.skipped_colours.clone(),
            },
            annotations: self.annotations,
        };
        let mut page = document.page(number, &filter)?;
        page.zoom *= self.scale.unwrap_or(1.0);
        if self.ocr {
            let fault = |cause| Error::Ocr {
                file: path.to_owned(),
                cause,
            };
            page.texts = with_ocr(&page).map_err(fault)?.into();
        }
        Ok(page)
    }

    /// These options, and for each kind that they leave open, the `remembered` ones. A region is never taken over,
    /// for that would leave the rest of the sheet uncounted.
    pub fn or(&self, remembered: Self) -> Self {
        let mut both = self.clone();
        if self.layers.is_empty() && self.skipped_layers.is_empty() {
            (both.layers, both.skipped_layers) = (remembered.layers, remembered.skipped_layers);
        }
        if self.colours.is_empty() && self.skipped_colours.is_empty() {
            (both.colours, both.skipped_colours) = (remembered.colours, remembered.skipped_colours);
        }
        both.scale = self.scale.or(remembered.scale);
        both.annotations |= remembered.annotations;
        both.ocr |= remembered.ocr;
        both
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let region = |Rect { x0, y0, x1, y1 }| format!("region={x0},{y0},{x1},{y1}");
        let mut words = Vec::from_iter(self.region.map(region));
        for (option, layers) in [
            ("layer", &self.layers),
            ("skip-layer", &self.skipped_layers),
        ] {
            let quoted = layers.iter().flat_map(|layer| shlex::try_quote(layer));
            words.extend(quoted.map(|layer| format!("{option}={layer}")));
        }
        for (option, colours) in [
            ("colour", &self.colours),
            ("skip-colour", &self.skipped_colours),
        ] {
            words.extend(
                colours
                    .iter()
                    .map(|colour| format!("{option}={}", colour.name())),
            );
        }
        words.extend(self.scale.map(|scale| format!("scale={scale}")));
        words.extend(self.annotations.then(|| "annotations".to_owned()));
        words.extend(self.ocr.then(|| "ocr".to_owned()));
        out.write_str(&words.join(" "))
    }
}

impl FromStr for Reading {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut reading = Self::default();
        for word in shlex::split(text).ok_or("a quotation mark in read_with is not closed")? {
            let (option, value) = word.split_once('=').unwrap_or((&word, ""));
            let colour = Colour::ALL
                .into_iter()
                .find(|colour| colour.name() == value);
            match option {
                "region" if let Ok(region) = Self::region(value) => reading.region = Some(region),
                "layer" => reading.layers.push(value.to_owned()),
                "skip-layer" => reading.skipped_layers.push(value.to_owned()),
                "colour" if let Some(colour) = colour => reading.colours.push(colour),
                "skip-colour" if let Some(colour) = colour => reading.skipped_colours.push(colour),
                "scale" if let Ok(scale) = Self::scale(value) => reading.scale = Some(scale),
                "annotations" if value.is_empty() => reading.annotations = true,
                "ocr" if value.is_empty() => reading.ocr = true,
                _ => {
                    return Err(format!(
                        "read_with has \"{word}\", which is no option such as skip-colour=red"
                    ));
                }
            }
        }
        Ok(reading)
    }
}

impl Reading {
    /// Reads a scale as users write it.
    pub fn scale(text: &str) -> Result<f64, &'static str> {
        let number = text
            .trim()
            .parse()
            .ok()
            .filter(|times| (0.01..=100.0).contains(times));
        number.ok_or("give a number from 0.01 to 100, as in 2 for a detail at twice the size")
    }

    /// Reads a box as users write it.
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
}

/// Lettering whose middle is within this share of its height from the file's own text is that text.
const SAME_LINE: f64 = 0.3;

/// The page's own text, and what can be read of its other lettering.
fn with_ocr(page: &Page) -> Result<Vec<Text>, OcrError> {
    let is_new = |line: &TextBox| {
        (page.texts.iter()).all(|own| own.place.gap_to(line.centre()) >= SAME_LINE * line.height)
    };
    Ok([page.texts.to_vec(), read_page(&page.grey, is_new)?].concat())
}
