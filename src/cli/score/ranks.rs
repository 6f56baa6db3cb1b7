//! `glyphlog score ranks`

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::output::{Output, Scope, short};
use super::truth::{Truth, Whole, full, json_lines, spelling};
use crate::cli::output::stdout;
use crate::cli::{Error, Status, message};
use crate::report::plot;
use crate::report::rows::Rows;
use crate::score::ranking::{Ranking, area_under, roc};

/// Gives precision and recall at k, retrieval efficiency, bull's eye and ROC of `search`
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  glyphlog search queries/ symbols/ --top 200 --format jsonl > ranks.jsonl\n  glyphlog score ranks symbols/ ranks.jsonl --plots plots/"
)]
pub struct Ranks {
    /// The collection as a folder of CLASS/*, or as JSON lines with the keys file and label
    truth: PathBuf,

    /// What `search --format jsonl` printed
    found: PathBuf,

    /// The length of the short list
    #[arg(short, default_value = "10")]
    k: NonZeroUsize,

    /// How many times as much recall weighs as precision, in F
    #[arg(long, default_value_t = 1.0)]
    beta: f64,

    /// Print the means at each length of short list, in place of the figures by class
    #[arg(long)]
    curves: bool,

    #[command(flatten)]
    output: Output,
}

#[derive(Deserialize)]
struct Line {
    query: PathBuf,
    file: PathBuf,
    rank: Whole,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    scope: Scope<'a>,
    queries: usize,
    recognition_rate: f64,
    precision: f64,
    recall: f64,
    f: f64,
    efficiency: f64,
    precision_at_size: f64,
    bulls_eye: f64,
    average_precision: f64,
    roc_area: f64,
}

/// The means over the queries at one length of short list.
#[derive(Serialize)]
struct Point {
    k: usize,
    precision: f64,
    recall: f64,
    f: f64,
    efficiency: f64,
    false_positive_rate: f64,
}

fn mean(rankings: &[&Ranking], measure: impl Fn(&Ranking) -> f64) -> f64 {
    let sum: f64 = rankings.iter().map(|ranking| measure(ranking)).sum();
    short(sum / rankings.len() as f64)
}

impl Ranks {
    pub fn run(self) -> Result<Status, Error> {
        self.output.prepare();
        let truth = Truth::read(&self.truth)?;
        // Results have no labels, so there is only the truth to warn of.
        spelling(&self.truth, truth.labels(), []);
        let by_class = self.rankings(&truth)?;
        let all: Vec<&Ranking> = by_class.values().flatten().collect();
        let longest = all.iter().map(|ranking| ranking.length()).max();
        let longest = longest
            .ok_or_else(|| format!("{}: it holds no results to score", self.found.display()))?;
        let cut_short = all.iter().filter(|ranking| !ranking.is_long_enough());
        if let Some(size) = cut_short.map(|ranking| ranking.relevant()).max() {
            let top = 2 * size + 1;
            let warning =
                format!("the lists are too short for some figures; search with --top {top}");
            message::warning(&self.found, warning);
        }
        let points: Vec<Point> = (1..=longest).map(|k| self.point(&all, k)).collect();
        let mut rows = Rows::new(self.output.format, stdout());
        if self.curves {
            rows.write(&points)?;
        } else {
            let classes = by_class
                .iter()
                .map(|(class, own)| self.row(Some(class), &Vec::from_iter(own)));
            rows.write(classes.chain([self.row(None, &all)]))?;
        }
        rows.finish()?;
        self.output
            .write_plots([&self.truth, &self.found], || plots(&points))?;
        Ok(Status::Done)
    }

    /// By the query's class. A query that is in the collection is left out of its own results.
    fn rankings<'a>(&self, truth: &'a Truth) -> Result<BTreeMap<&'a str, Vec<Ranking>>, Error> {
        let mut lists = BTreeMap::<PathBuf, Vec<(usize, PathBuf)>>::new();
        for Line { query, file, rank } in json_lines(&self.found)? {
            lists.entry(query).or_default().push((rank.0, file));
        }
        let mut rankings = BTreeMap::<_, Vec<_>>::new();
        for (query, mut list) in lists {
            list.sort();
            let own = truth.class_of(&query);
            let itself = usize::from(own.is_ok());
            let class = own.or_else(|error| truth.class_named_by(&query).ok_or(error))?;
            let size = truth.sizes[class];
            if size == itself {
                message::warning(&query, "nothing else is of its class, so it is not counted");
                continue;
            }
            // Of the pages or regions of one file, the first stands for it.
            let mut seen = BTreeSet::from([full(&query)]);
            let files = list.iter().map(|(_, file)| file.as_path());
            let is_right = |file: &Path| Ok(truth.class_of(file)? == class);
            let results: Result<Vec<bool>, Error> = files
                .filter(|file| seen.insert(full(file)))
                .map(is_right)
                .collect();
            let ranking = Ranking::new(results?, size - itself, truth.count() - size);
            rankings.entry(class).or_default().push(ranking);
        }
        Ok(rankings)
    }

    fn point(&self, rankings: &[&Ranking], k: usize) -> Point {
        Point {
            k,
            precision: mean(rankings, |one| one.precision(k)),
            recall: mean(rankings, |one| one.recall(k)),
            f: mean(rankings, |one| one.f(k, self.beta)),
            efficiency: mean(rankings, |one| one.efficiency(k)),
            false_positive_rate: mean(rankings, |one| one.rates(k).0),
        }
    }

    fn row<'a>(&self, label: Option<&'a str>, rankings: &[&Ranking]) -> Row<'a> {
        let point = self.point(rankings, self.k.get());
        Row {
            scope: Scope::of(label),
            queries: rankings.len(),
            recognition_rate: mean(rankings, |one| one.precision(1)),
            precision: point.precision,
            recall: point.recall,
            f: point.f,
            efficiency: point.efficiency,
            precision_at_size: mean(rankings, |one| one.precision(one.relevant())),
            bulls_eye: mean(rankings, Ranking::bulls_eye),
            average_precision: mean(rankings, Ranking::average_precision),
            roc_area: mean(rankings, |one| {
                area_under(&roc((1..=one.length()).map(|k| one.rates(k))))
            }),
        }
    }
}

fn plots(points: &[Point]) -> [(&'static str, String); 3] {
    let curve = |place: fn(&Point) -> (f64, f64)| Vec::from_iter(points.iter().map(place));
    let at_k = [
        ("precision", curve(|at| (at.k as f64, at.precision))),
        ("recall", curve(|at| (at.k as f64, at.recall))),
        ("efficiency", curve(|at| (at.k as f64, at.efficiency))),
    ];
    let precision = [("mean of queries", curve(|at| (at.recall, at.precision)))];
    let rates = [(
        "mean of queries",
        roc(curve(|at| (at.false_positive_rate, at.recall))),
    )];
    let axes = ["false positive rate", "true positive rate"];
    [
        (
            "at-k.svg",
            plot::curves(
                "By the length of the short list",
                ["k", "mean of queries"],
                &at_k,
            ),
        ),
        (
            "precision-recall.svg",
            plot::curves("Precision and recall", ["recall", "precision"], &precision),
        ),
        ("roc.svg", plot::curves("ROC", axes, &rates)),
    ]
}
