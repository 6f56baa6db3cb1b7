//! Reads strings of lettering with the `tesseract` program.
//!
//! It is made for pages of prose, so each string is set upright on a line of its own.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use kurbo::Point;
use rayon::prelude::*;

use super::pixel;
use crate::bitmap::Bitmap;
use crate::geometry::{Text, TextBox};

/// Strings are scaled to this many pixels high.
const HEIGHT: usize = 30;

/// From one line to the next, in pixels.
const PITCH: usize = 2 * HEIGHT;

/// Lines in one run of the program.
const LINES_A_PAGE: usize = 200;

/// It takes no picture wider than 32,767 pixels.
const WIDEST: usize = 30_000;

/// Why lettering could not be read.
#[derive(Debug, thiserror::Error)]
pub enum OcrError {
    #[error(
        "--ocr needs the `tesseract` program, which was not found; install it, as with `apt install tesseract-ocr`"
    )]
    Missing,
    #[error("tesseract failed: {0}")]
    Failed(String),
}

impl From<io::Error> for OcrError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            _ => Self::Failed(error.to_string()),
        }
    }
}

/// What the `letters` in each box say. A box in which nothing is read is left out.
pub fn recognise(letters: &Bitmap, boxes: &[TextBox]) -> Result<Vec<Text>, OcrError> {
    if boxes.is_empty() {
        // A missing program is reported even when there is nothing to read.
        Command::new("tesseract").arg("--version").output()?;
    }
    let read = |boxes: &[TextBox]| Ok(texts(&tesseract(&typeset(letters, boxes))?, boxes));
    let pages: Result<Vec<_>, OcrError> = boxes.par_chunks(LINES_A_PAGE).map(read).collect();
    Ok(pages?.concat())
}

/// A PGM picture with one string on each line.
fn typeset(letters: &Bitmap, boxes: &[TextBox]) -> Vec<u8> {
    const SAMPLES: [f64; 3] = [1.0 / 6.0, 0.5, 5.0 / 6.0];
    let columns =
        |line: &TextBox| ((line.length() / line.height * HEIGHT as f64) as usize + 1).min(WIDEST);
    let width = boxes.iter().map(columns).max().unwrap_or(0) + 2 * HEIGHT;
    let mut pixels = vec![u8::MAX; width * PITCH * boxes.len()];
    for (line, band) in boxes.iter().zip(pixels.chunks_exact_mut(width * PITCH)) {
        let step = line.height / HEIGHT as f64;
        for (y, row) in band
            .chunks_exact_mut(width)
            .skip(HEIGHT / 2)
            .take(HEIGHT)
            .enumerate()
        {
            for (x, pixel) in row[HEIGHT..][..columns(line)].iter_mut().enumerate() {
                let point = |dx: f64, dy: f64| {
                    line.at((x as f64 + dx) * step, line.height - (y as f64 + dy) * step)
                };
                let samples = SAMPLES
                    .iter()
                    .flat_map(|&dx| SAMPLES.map(|dy| point(dx, dy)));
                let inked: f64 = samples.map(|point| shade(letters, point)).sum();
                *pixel = !((inked * 255.0 / SAMPLES.len().pow(2) as f64) as u8);
            }
        }
    }
    [
        format!("P5 {width} {} 255\n", PITCH * boxes.len()).into_bytes(),
        pixels,
    ]
    .concat()
}

/// How inked a point is, by the four pixels round it. Small letters are misread if their steps are enlarged.
fn shade(letters: &Bitmap, point: Point) -> f64 {
    let (x, y) = (point.x - 0.5, point.y - 0.5);
    let (left, top) = (pixel(x), pixel(y));
    let blend = |from: f64, to: f64, share: f64| from + (to - from) * share;
    let [upper, lower] = [top, top + 1].map(|row| {
        let [from, to] = [left, left + 1].map(|column| f64::from(letters.get(column, row)));
        blend(from, to, x - f64::from(left))
    });
    blend(upper, lower, y - f64::from(top))
}

/// The program's table of the words in a picture.
fn tesseract(picture: &[u8]) -> Result<String, OcrError> {
    let mut program = Command::new("tesseract")
        .args(["stdin", "stdout", "--psm", "6", "--dpi", "300", "tsv"])
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // If it stops reading, its own complaint says more than the broken pipe does.
    let written = program
        .stdin
        .take()
        .expect("it is piped")
        .write_all(picture);
    let output = program.wait_with_output()?;
    if !output.status.success() {
        return Err(OcrError::Failed(
            String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        ));
    }
    written?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn texts(table: &str, boxes: &[TextBox]) -> Vec<Text> {
    let mut lines = vec![Vec::new(); boxes.len()];
    for row in table.lines() {
        if let [.., top, _, height, _, word] = row.split('\t').collect::<Vec<_>>()[..]
            && let (Ok(top), Ok(height)) = (top.parse::<usize>(), height.parse::<usize>())
            && let Some(line) = lines.get_mut((top + height / 2) / PITCH)
            && !word.trim().is_empty()
        {
            line.push(word.trim());
        }
    }
    let read = lines
        .iter()
        .zip(boxes)
        .filter(|(words, _)| !words.is_empty());
    read.map(|(words, &place)| Text {
        text: words.join(" "),
        place,
    })
    .collect()
}
