//! The part of `glyphlog learn` that takes boxes on sheets, and keeps what the user wrote.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use kurbo::Rect;

use super::course::{
    Course, check_own, labels_beside, ledger_of, saved_labels, say_changes, source_name,
};
use super::output::OutputFile;
use super::progress::Progress;
use super::selection::{Selection, region};
use super::{Error, message};
use crate::symbols::labels::{self, Kind, Label, is_same_file};
use crate::symbols::ledger::{self, Ledger};
use crate::symbols::teach::Tally;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Boxes on a sheet", about = None, long_about = None)]
pub struct Teaching {
    /// A symbol of the drawing, in the coordinates of the results. May be repeated
    #[arg(long = "box", value_name = "CLASS=X0,Y0,X1,Y1", value_parser = named_box, allow_hyphen_values = true)]
    symbols: Vec<(String, Rect)>,

    /// A wrong find, to be removed with all its kind. May be repeated
    #[arg(long, value_name = "[CLASS=]X0,Y0,X1,Y1", value_parser = named_box, allow_hyphen_values = true)]
    wrong: Vec<(String, Rect)>,

    /// A legend table. Its symbols are learned under the names beside them, and it is not counted
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = region, allow_hyphen_values = true)]
    legend: Vec<Rect>,

    /// A part of the sheet in which nothing is counted, such as the title block
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = region, allow_hyphen_values = true)]
    ignore: Vec<Rect>,

    /// The labels files box every symbol of their sheets, so any other find there is wrong
    #[arg(long)]
    complete: bool,

    /// Replace the rules file whole. Otherwise what you wrote or edited in it is kept
    #[arg(long)]
    fresh: bool,
}

fn named_box(text: &str) -> Result<(String, Rect), &'static str> {
    let (class, corners) = text.rsplit_once('=').unwrap_or(("", text));
    Ok((class.to_owned(), region(corners)?))
}

/// What `learn` was given, by kind.
pub struct Sources {
    /// Folders or files of pictures.
    pub pictures: Vec<PathBuf>,
    pub labels: Vec<PathBuf>,
    /// The sheets that boxes lie on.
    pub drawings: Vec<PathBuf>,
}

impl Teaching {
    fn boxes(&self) -> impl Iterator<Item = (Kind, &str, &str, Rect)> {
        let named = [
            (Kind::Symbol, "--box", &self.symbols),
            (Kind::Wrong, "--wrong", &self.wrong),
        ];
        let regions = [
            (Kind::Legend, "--legend", &self.legend),
            (Kind::Ignore, "--ignore", &self.ignore),
        ];
        let named = named.into_iter().flat_map(|(kind, option, all)| {
            (all.iter()).map(move |(class, bounds)| (kind, option, class.as_str(), *bounds))
        });
        named.chain(regions.into_iter().flat_map(|(kind, option, all)| {
            all.iter().map(move |&bounds| (kind, option, "", bounds))
        }))
    }

    pub fn sources(&self, paths: &[PathBuf], rules: &Path) -> Result<Sources, Error> {
        let (labels, others): (Vec<_>, Vec<_>) = paths
            .iter()
            .cloned()
            .partition(|path| labels::is_labels(path));
        let has_boxes = self.boxes().next().is_some();
        let (drawings, pictures): (Vec<_>, Vec<_>) = (others.into_iter())
            .partition(|path| !path.is_dir() && (has_boxes || !labels.is_empty()));
        if has_boxes && drawings.len() != 1 {
            return Err("name the one drawing that the boxes lie on, as in `glyphlog learn plan.pdf --box valve=120,80,160,110 -o rules.pl`".into());
        }
        if paths.is_empty() && !labels_beside(rules).exists() {
            return Err("name what to learn from: a folder of pictures, a labels file, or a drawing with --box or --legend".into());
        }
        Ok(Sources {
            pictures,
            labels,
            drawings,
        })
    }

    /// The rules that learning starts from.
    pub fn earlier(&self, rules: &Path) -> Result<Ledger, Error> {
        if self.fresh {
            return Ok(Ledger::default());
        }
        ledger_of(rules)
    }

    /// The classes that `--wrong` names.
    pub fn wronged(&self) -> impl Iterator<Item = &str> {
        (self.wrong.iter().map(|(class, _)| class.trim())).filter(|class| !class.is_empty())
    }

    /// Reads the labels and their legend tables before any learning, so that a mistake costs no wait.
    pub fn lessons<'a>(
        &self,
        rules: &'a Path,
        sources: &Sources,
        selection: &Selection,
        course: &mut Course,
    ) -> Result<Lessons<'a>, Error> {
        let (saved, mut named) = (labels_beside(rules), Vec::new());
        for path in sources
            .labels
            .iter()
            .filter(|path| !is_same_file(path, &saved))
        {
            let labels = labels::read(path, &sources.drawings)?;
            if labels.is_empty() {
                return Err(format!("{}: there are no labels in it", path.display()).into());
            }
            named.push((path.clone(), labels));
        }
        let mut own = saved_labels(&saved, &sources.drawings)?;
        for (kind, option, class, bounds) in self.boxes() {
            check_own(&saved)?;
            let label = Label {
                file: sources.drawings[0].clone(),
                page: selection.first_page(),
                kind,
                class: class.to_owned(),
                bounds,
                is_relative: false,
                notes: Vec::new(),
                origin: format!(
                    "{option} {},{},{},{}",
                    bounds.x0, bounds.y0, bounds.x1, bounds.y1
                ),
            };
            labels::add(&mut own, label.checked()?);
        }
        let earlier = self.earlier(rules)?;
        for labels in named.iter_mut().map(|(_, labels)| labels).chain([&mut own]) {
            message::warnings(course.cut_legends(labels)?);
        }
        Ok(Lessons {
            rules,
            earlier,
            named,
            own,
            has_new_boxes: self.boxes().next().is_some(),
            is_complete: self.complete,
        })
    }
}

/// What pictures taught.
pub struct FromPictures<'a> {
    pub sources: ledger::Sources,
    pub text: &'a str,
    /// The classes that have pictures, but no usable one.
    pub held: BTreeSet<String>,
}

/// A rules file as it stands, and the labels that it is to learn from.
pub struct Lessons<'a> {
    rules: &'a Path,
    pub earlier: Ledger,
    /// The labels files that the command names.
    named: Vec<(PathBuf, Vec<Label>)>,
    /// The labels that are kept beside the rules.
    own: Vec<Label>,
    has_new_boxes: bool,
    is_complete: bool,
}

impl Lessons<'_> {
    pub fn has_class(&self, class: &str) -> bool {
        let named = self.named.iter().flat_map(|(_, labels)| labels);
        named
            .chain(&self.own)
            .any(|label| label.class == class && label.kind == Kind::Symbol)
    }

    /// Whether the command itself gives any box.
    pub fn has_boxes(&self) -> bool {
        self.has_new_boxes || !self.named.is_empty()
    }

    /// Writes the rules that a folder of pictures gave, if any, and the labels teach. Tells how the boxes fared.
    pub fn write(
        self,
        output: &OutputFile,
        from_pictures: Option<FromPictures>,
        mut course: Course,
    ) -> Result<Vec<Tally>, Error> {
        let (rules, saved, mut ledger) =
            (self.rules, labels_beside(self.rules), self.earlier.clone());
        let has_named = !self.named.is_empty();
        let named = self.named.iter().map(|(path, labels)| (path, labels));
        let mut files: Vec<_> = named.chain([(&saved, &self.own)]).collect();
        // Only a file that is at hand can take back what it taught.
        let at_hand = files.iter().filter(|(path, _)| path.exists());
        let at_hand: Vec<_> = at_hand.map(|(path, _)| source_name(rules, path)).collect();
        ledger.forget(|source| at_hand.iter().any(|own| own == source));
        if self.has_new_boxes && !saved.exists() {
            ledger.set_aside(&source_name(rules, &saved));
        }
        if let Some(FromPictures {
            sources,
            text,
            held,
        }) = &from_pictures
        {
            ledger.relearn(sources, text, held);
            let kept = held.iter().filter(|class| self.earlier.has_class(class));
            kept.for_each(|class| {
                message::warning(
                    rules,
                    format!("{class} is kept as it was, for none of its examples could be used"),
                )
            });
        }
        files.retain(|(_, labels)| !labels.is_empty());
        let (progress, mut tallies) = (
            Progress::start("learning from boxes", files.len()),
            Vec::new(),
        );
        for (path, labels) in files {
            course.teacher.is_complete = self.is_complete && (*path != saved || !has_named);
            let outcome = course.teach(&mut ledger, rules, path, labels)?;
            for (index, why) in outcome.unmet {
                message::say(&format!("warning: {}: {why}", labels[index].origin));
            }
            tallies.extend(outcome.tallies);
            progress.advance();
        }
        drop(progress);
        if from_pictures.is_none() && !ledger.defines_symbols() {
            return Err(format!(
                "{}: no rule could be learned, so nothing was written",
                rules.display()
            )
            .into());
        }
        // The rules go first, for a new labels file beside the old ones would take back what they know.
        output.write(ledger.to_string())?;
        if self.has_new_boxes {
            OutputFile::claim_to_amend(&saved, [rules])?
                .write(labels::to_table(&self.own, &saved))?;
            message::say(&format!("The boxes are saved in {}.", saved.display()));
        }
        say_changes(&self.earlier, &ledger);
        Ok(tallies)
    }
}
