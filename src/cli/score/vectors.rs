//! `glyphlog score vectors`

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::output::short;
use crate::cli::output::stdout;
use crate::cli::{Error, Status, inputs, message};
use crate::ink::geometry::Vector;
use crate::ink::read::{Fault, VecFile, has_extension};
use crate::report::rows::{Format, Rows};
use crate::score::vri::{Recovery, weighted_mean};

/// Gives Dv, Fv and the Vector Recovery Index of VEC files, and their plain and weighted means
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  glyphlog score vectors truth/ found/")]
pub struct Vectors {
    /// Pairs of VEC files, or of folders whose files have the same names
    #[arg(required = true, value_name = "TRUTH FOUND")]
    paths: Vec<PathBuf>,

    /// Leave out lines, as the arc segmentation contests did
    #[arg(long)]
    arcs_only: bool,

    /// The weight of detection against false alarms
    #[arg(long, default_value_t = 0.5, value_parser = share)]
    beta: f64,

    /// How to print the scores
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
}

#[derive(Serialize)]
struct Row {
    /// `pair`, `mean` or `weighted`.
    of: &'static str,
    truth: Option<String>,
    found: Option<String>,
    vectors: usize,
    dv: Value,
    fv: Value,
    vri: Value,
}

impl Vectors {
    pub fn run(self) -> Result<Status, Error> {
        let (named, []) = self.paths.as_chunks() else {
            return Err("give the paths in pairs: the truth, and then what was found".into());
        };
        let (mut rows, mut scores) = (Vec::new(), Vec::new());
        for [truth, found] in named {
            for (truth, found) in pairs(truth, found)? {
                let wanted = self.read(&truth)?;
                let recovery = Recovery::of(
                    &wanted,
                    &found
                        .as_deref()
                        .map_or(Ok(Vec::new()), |found| self.read(found))?,
                );
                scores.push((recovery, wanted.len()));
                let [truth, found] =
                    [Some(truth), found].map(|path| Some(path?.display().to_string()));
                rows.push(Row {
                    truth,
                    found,
                    ..self.row("pair", recovery, wanted.len())
                });
            }
        }
        let total = scores.iter().map(|(_, count)| count).sum();
        for (of, is_weighted) in [("mean", false), ("weighted", true)] {
            let mean = |part: fn(&Recovery) -> f64| {
                weighted_mean(
                    scores
                        .iter()
                        .map(|(score, count)| (part(score), if is_weighted { *count } else { 1 })),
                )
                .ok_or("the truth holds no vectors to score")
            };
            let recovery = Recovery {
                detection: mean(|score| score.detection)?,
                false_alarm: mean(|score| score.false_alarm)?,
            };
            rows.push(self.row(of, recovery, total));
        }
        let mut out = Rows::new(self.format, stdout());
        out.write(rows)?;
        out.finish()?;
        Ok(Status::Done)
    }

    fn read(&self, path: &Path) -> Result<Vec<Vector>, Error> {
        let file = std::fs::read(path)
            .map_err(Fault::from)
            .and_then(|bytes| VecFile::parse(&bytes));
        let mut vectors = file
            .map_err(|fault| format!("{}: {fault}", path.display()))?
            .vectors;
        vectors.retain(|vector| !(self.arcs_only && vector.curve.is_line()));
        Ok(vectors)
    }

    fn row(&self, of: &'static str, recovery: Recovery, vectors: usize) -> Row {
        let [dv, fv, vri] = [
            recovery.detection,
            recovery.false_alarm,
            recovery.index(self.beta),
        ]
        .map(|score| match self.format {
            // A table would round a number to two places.
            Format::Table => format!("{score:.3}").into(),
            _ => short(score).into(),
        });
        Row {
            of,
            truth: None,
            found: None,
            vectors,
            dv,
            fv,
            vri,
        }
    }
}

/// Each true file, with the found one of the same name if there is one.
fn pairs(truth: &Path, found: &Path) -> Result<Vec<(PathBuf, Option<PathBuf>)>, Error> {
    if !truth.is_dir() {
        return Ok(vec![(truth.to_owned(), Some(found.to_owned()))]);
    }
    if !found.is_dir() {
        return Err(format!(
            "{}: the truth is a folder, so this must be one too",
            found.display()
        )
        .into());
    }
    let mut files = inputs::drawings(&[truth])?;
    files.retain(|file| has_extension(file, "vec"));
    if files.is_empty() {
        return Err(format!("{}: the folder holds no .vec files", truth.display()).into());
    }
    let pair = |file: PathBuf| {
        let twin = found.join(file.strip_prefix(truth).unwrap_or(&file));
        if !twin.exists() {
            message::warning(&twin, "it is missing, and counts as nothing found");
        }
        (file, Some(twin).filter(|twin| twin.exists()))
    };
    Ok(files.into_iter().map(pair).collect())
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text
        .parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("give a number from 0 to 1")
}
