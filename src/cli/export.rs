//! `glyphlog export`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kurbo::Rect;

use super::output::OutputFile;
use super::{Error, Status, drawing, inputs, message};
use crate::ink::read::{Document, Page, read, threshold};
use crate::ink::trace::components;
use crate::project::{Project, Reading, id_of_file};
use crate::report::book::{Book, Example};
use crate::report::embed::data_url;
use crate::report::review::tiles::{self, thumbnail};
use crate::symbols::labels::{self, Label, LabelKind};

/// The book shows so many examples of a class.
const MOST_EXAMPLES: usize = 6;
/// The side of each one's picture, in pixels, which is enough to print.
const PICTURE: u32 = 320;

/// Writes the rules as a book for people, as JSON, or for another Prolog
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  glyphlog export rules.pl -o book.html\n  glyphlog export rules.pl -o portable.pl"
)]
pub struct Export {
    /// The rules, learned or written by hand
    rules: PathBuf,

    /// The file to write: .html, .md, .json or .pl
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// A folder of pictures or a labels file, to show examples from [default: what the rules were learned from]
    #[arg(long, value_name = "PATH")]
    examples: Vec<PathBuf>,
}

impl Export {
    pub fn run(self) -> Result<Status, Error> {
        let ending = self
            .output
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let form: Option<fn(&Book) -> String> = match &*ending {
            "html" | "htm" => Some(Book::html),
            "md" | "markdown" => Some(Book::markdown),
            "json" => Some(Book::json),
            "pl" => None,
            _ => {
                return Err(format!(
                    "{}: the name must end in .html, .md, .json or .pl",
                    self.output.display()
                )
                .into());
            }
        };
        let Some(form) = form else {
            let rules = drawing::rules(&self.rules)?;
            let inputs = self.examples.iter().chain(&rules.files);
            OutputFile::claim_program(&self.output, inputs)?.write(rules.portable())?;
            return Ok(Status::Done);
        };
        let project = drawing::project(&self.rules, None, &[])?;
        let output = OutputFile::claim(&self.output, self.examples.iter().chain(&project.files()))?;
        output.write(form(&book(&self.rules, &project, &self.examples)?))?;
        Ok(Status::Done)
    }
}

/// The book of a `project` whose rules are in a `file`. Its examples are those at some paths, or else what it was learned from.
pub fn book(file: &Path, project: &Project, paths: &[PathBuf]) -> Result<Book, Error> {
    if !project.rules.defines_symbols() {
        let file = file.display();
        return Err(format!(
            "{file}: there is no clause of symbol/2 or weighted/3 to write a book of"
        )
        .into());
    }
    let mut examples = Examples::default();
    for path in paths {
        examples.gather(path)?;
    }
    for source in project.ledger.sources().filter(|_| paths.is_empty()) {
        if let Err(cause) = examples.gather(&file.with_file_name("").join(source)) {
            message::say(&format!(
                "warning: {cause}; the book lacks these examples, unless --examples names them"
            ));
        }
    }
    let title = format!(
        "The symbols of {}",
        file.file_name().unwrap_or_default().display()
    );
    Ok(Book::new(title, project, &examples.0))
}

#[derive(Default)]
struct Examples(BTreeMap<String, Vec<Example>>);

impl Examples {
    fn wants(&self, class: &str) -> bool {
        self.0
            .get(class)
            .is_none_or(|own| own.len() < MOST_EXAMPLES)
    }

    /// Adds an `area` of a page's pixels.
    fn add(&mut self, class: &str, source: &Path, page: &Page, area: Rect) {
        self.0.entry(class.to_owned()).or_default().push(Example {
            source: source.display().to_string(),
            picture: data_url("image/png", &thumbnail(page, area, PICTURE)),
        });
    }

    fn gather(&mut self, path: &Path) -> Result<(), Error> {
        let name = |file: &Path| PathBuf::from(file.file_name().unwrap_or_default());
        if !labels::is_labels(path) {
            for file in inputs::drawings(&[path])? {
                let class = inputs::class_of(path, &file);
                if self.wants(&class) {
                    let page = read(&file)?;
                    self.add(&class, &name(&file), &page, inked(&page));
                }
            }
            return Ok(());
        }
        let mut labels = labels::read(path, &[])?;
        labels.retain(|label| label.kind == LabelKind::Symbol && label.teaches());
        labels.sort_by_key(|label| (label.file.clone(), label.page, label.read_with.clone()));
        let is_read_alike = |one: &Label, next: &Label| {
            one.is_on(&next.file, next.page) && one.read_with == next.read_with
        };
        for same in labels.chunk_by(is_read_alike) {
            if !same.iter().any(|label| self.wants(&label.class)) {
                continue;
            }
            let Label {
                file,
                page,
                read_with,
                drawing,
                ..
            } = &same[0];
            // On a sheet that has been revised, the box may lie on other ink.
            if !drawing.is_empty() && id_of_file(file).is_ok_and(|id| id != *drawing) {
                continue;
            }
            let reading = Reading {
                ocr: false,
                ..read_with.parse()?
            };
            let page = reading.page(&Document::open(file)?, file, *page)?;
            for label in same {
                if self.wants(&label.class) {
                    let area =
                        (page.to_units().inverse()).transform_rect_bbox(label.bounds_on(&page));
                    self.add(&label.class, &name(file), &page, area);
                }
            }
        }
        Ok(())
    }
}

/// The box round the ink of a picture, in its pixels.
fn inked(page: &Page) -> Rect {
    let pieces = components(&threshold(&page.grey));
    let all = pieces
        .iter()
        .map(|piece| piece.bounds)
        .reduce(|all, next| all.union(next));
    all.unwrap_or_else(|| tiles::size(page).to_rect())
}
