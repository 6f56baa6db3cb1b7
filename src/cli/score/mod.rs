//! `glyphlog score`

mod finds;
mod labels;
mod output;
mod ranks;
mod truth;
mod vectors;

use super::{Error, Status};
use finds::Finds;
use labels::Labels;
use ranks::Ranks;
use vectors::Vectors;

/// Measures results against truth
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  glyphlog score finds truth.jsonl found.jsonl")]
pub struct Score {
    #[command(subcommand)]
    measure: Measure,
}

#[derive(Debug, clap::Subcommand)]
enum Measure {
    Finds(Finds),
    Labels(Labels),
    Ranks(Ranks),
    Vectors(Vectors),
}

impl Score {
    pub fn run(self) -> Result<Status, Error> {
        match self.measure {
            Measure::Finds(measure) => measure.run(),
            Measure::Labels(measure) => measure.run(),
            Measure::Ranks(measure) => measure.run(),
            Measure::Vectors(measure) => measure.run(),
        }
    }
}
