//! `glyphlog export`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use image::GrayImage;
use kurbo::Rect;

use super::output::OutputFile;
use super::selection::Selection;
use super::{Error, Status, drawing, inputs, message};
use crate::ink::read::{Page, read};
use crate::project::files::text_so_far;
use crate::report::book::{Book, Example};
use crate::report::embed::data_url;
use crate::report::review::thumbnail;
use crate::symbols::labels::{self, Kind};
use crate::symbols::ledger::Ledger;

/// The book shows so many examples of a class.
const MOST_EXAMPLES: usize = 6;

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
        let rules = drawing::rules(&self.rules)?;
        let inputs = self.examples.iter().chain(&rules.files);
        let Some(form) = form else {
            OutputFile::claim_program(&self.output, inputs)?.write(rules.portable())?;
            return Ok(Status::Done);
        };
        let output = OutputFile::claim(&self.output, inputs)?;
        if !rules.defines_symbols() {
            return Err(format!(
                "{}: there is no clause of symbol/2 or weighted/3 to write a book of",
                self.rules.display()
            )
            .into());
        }
        let ledger = Ledger::read(&text_so_far(&self.rules)?);
        let mut examples = Examples::default();
        for path in &self.examples {
            examples.gather(path)?;
        }
        for source in ledger.sources().filter(|_| self.examples.is_empty()) {
            let path = self.rules.with_file_name("").join(source);
            if let Err(cause) = examples.gather(&path) {
                message::say(&format!(
                    "warning: {cause}; the book lacks these examples, unless --examples names them"
                ));
            }
        }
        let title = format!(
            "The symbols of {}",
            self.rules.file_name().unwrap_or_default().display()
        );
        output.write(form(&Book::new(
            title,
            &rules,
            &ledger.edited(),
            &examples.0,
        )))?;
        Ok(Status::Done)
    }
}

#[derive(Default)]
struct Examples(BTreeMap<String, Vec<Example>>);

impl Examples {
    fn wants(&self, class: &str) -> bool {
        self.0
            .get(class)
            .is_none_or(|own| own.len() < MOST_EXAMPLES)
    }

    fn add(&mut self, class: &str, file: &Path, grey: &GrayImage, area: Rect) {
        self.0.entry(class.to_owned()).or_default().push(Example {
            source: file.file_name().unwrap_or_default().display().to_string(),
            picture: data_url("image/png", &thumbnail(grey, area)),
        });
    }

    fn gather(&mut self, path: &Path) -> Result<(), Error> {
        if !labels::is_labels(path) {
            for file in inputs::drawings(&[path])? {
                let class = inputs::class_of(path, &file);
                if self.wants(&class) {
                    let page = read(&file)?;
                    self.add(
                        &class,
                        &file,
                        &page.grey,
                        (page.size * page.pixels_per_unit).to_rect(),
                    );
                }
            }
            return Ok(());
        }
        let mut labels = labels::read(path, &[])?;
        labels.sort_by_key(|label| (label.file.clone(), label.page));
        for same in labels.chunk_by(|one, next| one.is_on(&next.file, next.page)) {
            let mut read: Option<Page> = None;
            for label in same {
                if label.kind == Kind::Symbol && self.wants(&label.class) {
                    let page = match &read {
                        Some(page) => page,
                        None => {
                            read.insert(Selection::default().numbered(&label.file, label.page)?)
                        }
                    };
                    let area = page
                        .to_units()
                        .inverse()
                        .transform_rect_bbox(label.bounds_on(page));
                    self.add(&label.class, &label.file, &page.grey, area);
                }
            }
        }
        Ok(())
    }
}
