//! `glyphlog score labels`

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::output::{Output, Scope, short};
use super::truth::{Name, Truth, Whole, json_lines, spelling};
use crate::cli::output::stdout;
use crate::cli::{Error, Status, message};
use crate::report::plot;
use crate::report::rows::Rows;
use crate::score::labels::{Answer, Confusion, Thresholds};
use crate::score::ranking::area_under;
use crate::score::tally::Tally;

/// Gives the recognition rate, the confusion matrix, and precision, recall and ROC of `classify`
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  glyphlog classify rules.pl tests/ --format jsonl > named.jsonl\n  glyphlog score labels tests/ named.jsonl --plots plots/"
)]
pub struct Labels {
    /// A folder of CLASS/*, or JSON lines with the keys file and label
    truth: PathBuf,

    /// What `classify --format jsonl` printed
    found: PathBuf,

    /// Print the confusion matrix in place of the figures
    #[arg(long)]
    confusion: bool,

    #[command(flatten)]
    output: Output,
}

#[derive(Deserialize)]
struct Line {
    file: PathBuf,
    /// It may be null, but a line without it is not from `classify`.
    #[serde(deserialize_with = "Option::deserialize")]
    label: Option<Name>,
    score: Option<f64>,
    rank: Option<Whole>,
}

impl Line {
    fn label(&self) -> Option<&str> {
        self.label.as_ref().map(|name| &*name.0)
    }
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    scope: Scope<'a>,
    pictures: usize,
    named: usize,
    right: usize,
    /// The same as recall.
    recognition_rate: Option<f64>,
    precision: Option<f64>,
    f: f64,
    roc_area: Option<f64>,
}

impl Labels {
    pub fn run(self) -> Result<Status, Error> {
        self.output.prepare();
        let truth = Truth::read(&self.truth)?;
        let answers = self.answers(&truth)?;
        if answers.is_empty() {
            return Err(format!("{}: it holds no results", self.found.display()).into());
        }
        if let Some(missing @ 1..) = truth.count().checked_sub(answers.len()) {
            let warning =
                format!("{missing} pictures of the truth are not in it, and are not counted");
            message::warning(&self.found, warning);
        }
        let (matrix, thresholds) = (Confusion::of(&answers), Thresholds::of(&answers));
        let mut rows = Rows::new(self.output.format, stdout());
        if self.confusion {
            rows.write(matrix_rows(&matrix))?;
        } else {
            rows.write(figure_rows(&matrix, &thresholds))?;
        }
        rows.finish()?;
        self.output
            .write_plots([&self.truth, &self.found], || plots(&matrix, thresholds))?;
        Ok(Status::Done)
    }

    /// What each picture was called first, beside what it is.
    fn answers(&self, truth: &Truth) -> Result<Vec<Answer>, Error> {
        let lines: Vec<Line> = json_lines(&self.found)?;
        let given = lines.iter().filter_map(Line::label);
        let spelling = spelling(&self.truth, truth.labels(), given);
        let answer = |line: &Line| {
            Ok(Answer {
                truth: spelling.as_in_results(truth.class_of(&line.file)?),
                label: line.label().map(str::to_owned),
                score: line.score.unwrap_or(1.0),
            })
        };
        let is_first = |line: &&Line| line.rank.is_none_or(|rank| rank.0 == 1);
        lines.iter().filter(is_first).map(answer).collect()
    }
}

fn figure_rows<'a>(matrix: &'a Confusion, thresholds: &Thresholds) -> Vec<Row<'a>> {
    let row = |label: Option<&'a str>, tally: Tally, roc_area: Option<f64>| Row {
        scope: Scope::of(label),
        pictures: tally.wanted,
        named: tally.found,
        right: tally.right,
        recognition_rate: tally.recall().map(short),
        precision: tally.precision().map(short),
        f: short(tally.f()),
        roc_area: roc_area.map(short),
    };
    let tallies = || (0..matrix.classes.len()).map(|class| matrix.tally(class));
    let classes =
        (matrix.classes.iter().zip(tallies())).map(|(name, own)| row(Some(name), own, None));
    let all = row(
        None,
        tallies().sum(),
        thresholds.roc.as_deref().map(area_under),
    );
    classes.chain([all]).collect()
}

/// The brackets keep the two added columns apart from the classes.
fn matrix_rows(matrix: &Confusion) -> impl Iterator<Item = Map<String, Value>> {
    matrix
        .classes
        .iter()
        .zip(&matrix.counts)
        .map(|(class, counts)| {
            let labels = matrix
                .classes
                .iter()
                .cloned()
                .chain(["(no label)".to_owned()]);
            let cells = labels.zip(counts.iter().map(|&count| count.into()));
            [("(truth)".to_owned(), class.as_str().into())]
                .into_iter()
                .chain(cells)
                .collect()
        })
}

fn plots(matrix: &Confusion, thresholds: Thresholds) -> [(&'static str, String); 3] {
    let precision = [("labels", thresholds.recall_and_precision)];
    let roc = [("labels", thresholds.roc.unwrap_or_default())];
    let rates = ["wrong labels accepted", "right labels accepted"];
    [
        ("confusion.svg", plot::confusion(matrix)),
        (
            "precision-recall.svg",
            plot::curves(
                "As the least score falls",
                ["recall", "precision"],
                &precision,
            ),
        ),
        ("roc.svg", plot::curves("ROC", rates, &roc)),
    ]
}
