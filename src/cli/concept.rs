//! What `learn --concept` and `facts --concept` share: labelled pictures, a vocabulary, and the report.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::output::stdout;
use super::selection::Selection;
use super::{Error, Status, batch, inputs, message};
use crate::logic::engine::Source;
use crate::project::Editor;
use crate::report::rows::{Format, Rows};
use crate::report::text::printable;
use crate::symbols::concept::{self, Base, Concept, Confusion, Picture, Vocabulary};
use crate::symbols::ledger::{Ledger, concept_source};

/// A list of pictures in the report is cut short after this many.
const MOST_NAMED: usize = 12;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Words {
    /// Figures and holes with their shapes, measures and counts, negation, and all of `book`
    General,
    /// has, type, the eight directions and inside
    Book,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Concepts", about = None, long_about = None)]
pub struct Contrast {
    /// Set this class against all the others
    #[arg(long, value_name = "CLASS")]
    pub concept: Option<String>,

    /// Pictures that show the concept, or folders of them, in place of a folder of classes
    #[arg(long, num_args = 1.., value_name = "FILE", requires_all = ["concept", "negative"])]
    positive: Vec<PathBuf>,

    /// Pictures that do not
    #[arg(long, num_args = 1.., value_name = "FILE", requires = "positive")]
    negative: Vec<PathBuf>,

    /// What the rules may speak of
    #[arg(long, value_enum, default_value = "general", requires = "concept")]
    vocabulary: Words,

    /// More predicates, each with a modeb declaration. May be repeated
    #[arg(long, value_name = "FILE.pl", requires = "concept")]
    predicates: Vec<PathBuf>,
}

/// Each file with whether it is a positive.
pub type Labelled = Vec<(PathBuf, bool)>;

impl Contrast {
    /// The files that were listed, or else those in the `folder` of classes.
    pub fn files(&self, folder: &Path, class: &str) -> Result<Labelled, Error> {
        if !self.positive.is_empty() {
            let positives = inputs::drawings(&self.positive)?
                .into_iter()
                .map(|file| (file, true));
            let negatives = inputs::drawings(&self.negative)?
                .into_iter()
                .map(|file| (file, false));
            return Ok(positives.chain(negatives).collect());
        }
        let label = |file: PathBuf| (file.clone(), inputs::class_of(folder, &file) == class);
        let files: Labelled = inputs::examples(folder)?.into_iter().map(label).collect();
        let lack = match files.iter().filter(|(_, is_positive)| *is_positive).count() {
            0 => format!("there is no example of a class {class}"),
            count if count == files.len() => {
                format!("there is no other class to tell {class} from")
            }
            _ => return Ok(files),
        };
        Err(format!("{}: {lack}", folder.display()).into())
    }

    /// All that is read.
    pub fn inputs<'a>(&'a self, files: &'a Labelled) -> impl Iterator<Item = &'a PathBuf> {
        files.iter().map(|(file, _)| file).chain(&self.predicates)
    }

    pub fn describe(
        &self,
        files: &Labelled,
        selection: &Selection,
    ) -> Result<(Vocabulary, Vec<Picture>, Status), Error> {
        let base = match self.vocabulary {
            Words::General => Base::General,
            Words::Book => Base::Book,
        };
        let vocabulary = Vocabulary::new(
            base,
            self.predicates
                .iter()
                .map(|path| Source::read(path))
                .collect::<Result<_, _>>()?,
        )?;
        // A picture that cannot be read is left out, but a predicate that fails on one is a fault of them all.
        let describe = |(position, (path, is_positive)): (usize, &(PathBuf, bool))| {
            let sheet = super::drawing::sheet(path, &selection.page(path)?)?;
            let name = path.display().to_string();
            Ok(vocabulary.describe(position, name, *is_positive, sheet.notation()))
        };
        let (pictures, status) = batch::sound(files.par_iter().enumerate().map(describe).collect());
        let pictures: Vec<Picture> = pictures.into_iter().collect::<Result<_, _>>()?;
        for (is_positive, side) in [(true, "positive"), (false, "negative")] {
            if pictures.iter().all(|one| one.is_positive != is_positive) {
                return Err(
                    format!("no {side} picture could be read, so nothing was written").into(),
                );
            }
        }
        if let Some((picture, modes)) = vocabulary.left_out(&pictures) {
            let modes = modes.join(", ");
            message::warning(
                Path::new(&picture.name),
                format!("it has too many parts to relate, so no rule uses {modes}"),
            );
        }
        Ok((vocabulary, pictures, status))
    }

    /// Learns the concept, adds its rules to those in `output` unless that starts afresh, and reports.
    pub fn learn(
        &self,
        class: &str,
        files: &Labelled,
        (output, is_fresh): (&Path, bool),
        folds: usize,
        format: Format,
        selection: &Selection,
    ) -> Result<Status, Error> {
        let mut editor = Editor::new(output, None, &[], selection.reading());
        let mut ledger = editor.project(is_fresh)?.ledger;
        let (vocabulary, pictures, status) = self.describe(files, selection)?;
        let concept = concept::learn(class, &vocabulary, &pictures, folds)?;
        let sources = [(concept_source(class), BTreeSet::new())].into();
        let add = |ledger: &mut Ledger| ledger.relearn(&sources, &concept.text, &BTreeSet::new());
        add(&mut ledger);
        let mut definitions = vocabulary.definitions.split("\n\n").map(str::trim);
        if let Some(other) = definitions.find(|own| !ledger.body().contains(own)) {
            let name = other.split(['(', ' ', '.']).next().unwrap_or_default();
            let output = output.display();
            return Err(format!("{output}: cannot write: it defines {name} otherwise than --predicates does; choose another name").into());
        }
        message::changes(&editor.edit_rules(is_fresh, add)?);

        let mut rows = Rows::new(format, stdout());
        match format {
            Format::Table => stdout().write_all(report(&concept).as_bytes())?,
            Format::Jsonl => rows.write([&concept])?,
            Format::Csv => rows.write(&concept.rules)?,
        }
        rows.finish()?;
        Ok(status)
    }
}

fn report(concept: &Concept) -> String {
    let mut text = String::new();
    if concept.rules.is_empty() {
        text += "No rule in this vocabulary tells the positives from the negatives.\n\n";
    }
    for (number, rule) in (1..).zip(&concept.rules) {
        let (positives, negatives) = (rule.positives, rule.negatives);
        _ = writeln!(
            text,
            "Rule {number}: positive cover {positives}, negative cover {negatives}\nIf {}.\n{}",
            rule.english, rule.clause
        );
    }
    text += &listed("Positives covered", &concept.positives_covered);
    text += &listed("Positives not covered", &concept.positives_missed);
    text += &listed("Negatives covered", &concept.negatives_covered);
    text.extend(
        concept
            .conflicts
            .iter()
            .map(|group| listed("In conflict, being alike but on both sides", group)),
    );
    if let Some((picture, proof)) = &concept.proof {
        _ = write!(text, "\nProof for {}:\n{proof}", printable(picture));
    }
    text.extend(concept.validation.map(matrix));
    text
}

fn listed(heading: &str, pictures: &[String]) -> String {
    let mut text = format!("{heading}: {}\n", pictures.len());
    text.extend(
        pictures
            .iter()
            .take(MOST_NAMED)
            .map(|picture| format!("  {}\n", printable(picture))),
    );
    if pictures.len() > MOST_NAMED {
        text += "  and more, which --format jsonl lists\n";
    }
    text
}

fn matrix(confusion: Confusion) -> String {
    let Confusion {
        folds,
        true_positives,
        false_negatives,
        false_positives,
        true_negatives,
    } = confusion;
    let right = true_positives + true_negatives;
    let all = right + false_positives + false_negatives;
    format!(
        "\nCross-validation in {folds} folds: {right} of {all} right\n           \
         covered  not covered\n\
         positives  {true_positives:>7}  {false_negatives:>11}\n\
         negatives  {false_positives:>7}  {true_negatives:>11}\n"
    )
}
