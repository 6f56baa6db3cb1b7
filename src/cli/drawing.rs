//! What the commands that run rules on drawings share.

use std::path::{Path, PathBuf};

use super::{Error, inputs, message};
pub use crate::ink::geometry::rounded;
use crate::ink::read::Page;
use crate::project::outputs::take_outputs;
pub use crate::project::pages::{
    check_is_drawn, check_picture, decimals, rounded_size, to_picture,
};
use crate::project::{Project, pages};
use crate::symbols::{Rules, Sheet};

/// Opens rules with their marks, and says what in them is probably a mistake.
pub fn project(
    rules: &Path,
    labels: Option<&Path>,
    drawings: &[PathBuf],
) -> Result<Project, Error> {
    let project = Project::open(rules, labels, drawings)?;
    message::notices(&project.notices);
    Ok(project)
}

/// The drawings that some paths name, less what glyphlog wrote itself.
pub fn sheets(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut files = inputs::drawings(paths)?;
    for output in take_outputs(&mut files, paths) {
        message::note(&output, "glyphlog wrote it, so it is not taken for a sheet");
    }
    Ok(files)
}

/// Reads a rules file, and says what in it is probably a mistake.
pub fn rules(path: &Path) -> Result<Rules, Error> {
    let rules = Rules::load(path)?;
    message::warnings(&rules.warnings);
    Ok(rules)
}

/// Traces a page, unless no rule could get through it.
pub fn sheet(path: &Path, page: &Page) -> Result<Sheet, Error> {
    Ok(pages::sheet(path, page)?)
}

pub fn noise(path: &Path, number: usize) -> Error {
    pages::noise(path, number).into()
}
