//! Running the `tesseract` program. It is made for pages of prose, so each strip is set on a line of its own.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use rayon::prelude::*;

use super::strip::Strip;

/// Strips are scaled to this many pixels high.
const HEIGHT: usize = 30;

/// From one line to the next, in pixels.
const PITCH: usize = 2 * HEIGHT;

/// The most lines in one run of the program. Fewer would not repay its start.
const LINES_A_PAGE: usize = 100;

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

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    /// From 0 to 1.
    pub confidence: f64,
}

/// The words of each strip.
pub fn read(strips: &[&Strip]) -> Result<Vec<Vec<Word>>, OcrError> {
    if strips.is_empty() {
        // A missing program is reported even when there is nothing to read.
        Command::new("tesseract").arg("--version").output()?;
        return Ok(Vec::new());
    }
    let lines = strips.len().div_ceil(strips.len().div_ceil(LINES_A_PAGE));
    let read = |strips: &[&Strip]| Ok(words(&tesseract(&typeset(strips))?, strips.len()));
    let pages: Result<Vec<_>, OcrError> = strips.par_chunks(lines).map(read).collect();
    Ok(pages?.concat())
}

/// A PGM picture with one strip on each line.
fn typeset(strips: &[&Strip]) -> Vec<u8> {
    /// Blur reaches this many pixels beyond a strip's box.
    const MARGIN: usize = 4;
    let columns = |strip: &&Strip| {
        let length = strip.place.length() / strip.place.height * HEIGHT as f64;
        (length as usize + 2 * MARGIN).min(WIDEST)
    };
    let width = strips.iter().map(columns).max().unwrap_or(0) + 2 * HEIGHT;
    let mut pixels = vec![u8::MAX; width * PITCH * strips.len()];
    for (strip, band) in strips.iter().zip(pixels.chunks_exact_mut(width * PITCH)) {
        let (place, step) = (strip.place, strip.place.height / HEIGHT as f64);
        let offset = |pixel: usize| (pixel as f64 + 0.5 - MARGIN as f64) * step;
        let rows = band.chunks_exact_mut(width).skip(HEIGHT / 2 - MARGIN);
        for (y, row) in rows.take(HEIGHT + 2 * MARGIN).enumerate() {
            for (x, pixel) in row[HEIGHT..][..columns(strip)].iter_mut().enumerate() {
                let shade = strip.shade(place.at(offset(x), place.height - offset(y)), step);
                *pixel = !((shade * 255.0) as u8);
            }
        }
    }
    let header = format!("P5 {width} {} 255\n", PITCH * strips.len());
    [header.into_bytes(), pixels].concat()
}

/// The program's table of the words in a picture.
fn tesseract(picture: &[u8]) -> Result<String, OcrError> {
    let mut program = Command::new("tesseract")
        .args(["stdin", "stdout", "--psm", "6", "--dpi", "300"])
        // Its `tsv` file of settings is not always installed, and no strip is white on black.
        .args(["-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0"])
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

fn words(table: &str, count: usize) -> Vec<Vec<Word>> {
    let mut lines = vec![Vec::new(); count];
    for row in table.lines() {
        if let [.., top, _, height, percent, word] = row.split('\t').collect::<Vec<_>>()[..]
            && let (Ok(top), Ok(height)) = (top.parse::<usize>(), height.parse::<usize>())
            && let Some(line) = lines.get_mut((top + height / 2) / PITCH)
            && !word.trim().is_empty()
        {
            line.push(Word {
                text: word
                    .trim()
                    .replace(['—', '–'], "-")
                    .replace(['“', '”'], "\"")
                    .replace(['‘', '’'], "'"),
                confidence: percent.parse().map_or(0.0, |percent: f64| percent / 100.0),
            });
        }
    }
    lines
}
