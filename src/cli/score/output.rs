//! How figures are given: as rows by class, and as a folder of plots.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::Error;
use crate::cli::output::{OutputFile, make_folder, outlast_reader};
use crate::ink::geometry::rounded;
use crate::report::rows::Format;

/// A share, to a hundredth of a per cent.
pub fn short(share: f64) -> f64 {
    rounded(share, 4)
}

/// The first columns of a row, which say whose figures it has.
#[derive(Serialize)]
pub struct Scope<'a> {
    /// `class` or `all`.
    of: &'static str,
    label: Option<&'a str>,
}

impl<'a> Scope<'a> {
    /// Of one class, or else of all.
    pub fn of(label: Option<&'a str>) -> Self {
        let of = if label.is_some() { "class" } else { "all" };
        Self { of, label }
    }
}

#[derive(Debug, clap::Args)]
pub struct Output {
    /// A folder in which to draw the plots
    #[arg(long, value_name = "FOLDER")]
    plots: Option<PathBuf>,

    /// How to print the figures
    #[arg(long, value_enum, default_value = "table")]
    pub format: Format,
}

impl Output {
    /// Call this before printing, so that the plots are drawn even if nobody reads the rows.
    pub fn prepare(&self) {
        if self.plots.is_some() {
            outlast_reader();
        }
    }

    /// Writes the named files that `draw` gives, if plots are wanted.
    pub fn write_plots(
        &self,
        inputs: [&Path; 2],
        draw: impl FnOnce() -> [(&'static str, String); 3],
    ) -> Result<(), Error> {
        let Some(folder) = &self.plots else {
            return Ok(());
        };
        make_folder(folder)?;
        for (name, plot) in draw() {
            OutputFile::claim(&folder.join(name), inputs)?.write(plot)?;
        }
        Ok(())
    }
}
