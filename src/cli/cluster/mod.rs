//! `glyphlog cluster`

mod folders;

use std::io::Cursor;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use image::ImageFormat;
use serde::Serialize;

use super::collection::{Reading, Source};
use super::output::{OutputFile, claim_svg, stdout};

use super::selection::Selection;
use super::{Error, Status, inputs, message};
use crate::ink::read::{Document, Page};
use crate::ink::shape::grouping::{Cut, Linkage, Tree, Validity};
use crate::ink::shape::likeness::picture;
use crate::report::dendrogram::dendrogram;
use crate::report::rows::{Format, Rows};
use crate::symbols::Sheet;
use crate::symbols::lattice::Features;
use crate::symbols::search::{Descriptors, Entry, Method};
use folders::{Folders, Picture};

/// Every pair is measured, so time and memory grow with the square of this.
const MOST_SYMBOLS: usize = 10_000;
/// Pixels of paper round a shape that is cut from a sheet.
const MARGIN: u32 = 12;

/// Groups unlabelled symbols, or the repeated shapes on sheets, into folders that `learn` takes
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  glyphlog cluster sheet.pdf -o groups/ --dendrogram tree.svg\n  glyphlog learn groups/ -o rules.pl"
)]
pub struct Cluster {
    /// Pictures of symbols, sheets, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// A new or empty folder, which gets a folder of pictures for each group
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,

    /// How to measure likeness
    #[arg(long, value_enum, default_value = "blend")]
    method: Method,

    /// How far apart two groups are [default: that with the best cophenetic correlation]
    #[arg(long, value_enum)]
    linkage: Option<Linkage>,

    /// The index that chooses the number of groups
    #[arg(long, value_enum, value_name = "INDEX", default_value = "silhouette")]
    cut: Validity,

    /// Make this many groups
    #[arg(long, value_name = "N", conflicts_with = "cut")]
    groups: Option<NonZeroUsize>,

    /// Draw the tree of groups
    #[arg(long, value_name = "FILE.svg")]
    dendrogram: Option<PathBuf>,

    /// Write the concept lattice, with each concept as a clause
    #[arg(long, value_name = "FILE.pl")]
    lattice: Option<PathBuf>,

    /// Keep so many of the lattice's widest concepts
    #[arg(long, value_name = "N", default_value = "500", requires = "lattice")]
    concepts: NonZeroUsize,

    /// How to print the groups
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    #[command(flatten)]
    reading: Reading,
}

struct Symbol {
    entry: Entry,
    /// Kept only if there are folders to fill.
    picture: Option<Picture>,
    features: Vec<usize>,
}

#[derive(Serialize)]
struct Row<'a> {
    group: &'a str,
    file: &'a str,
    page: usize,
    #[serde(rename = "box")]
    bounds: Option<[f64; 4]>,
}

impl Cluster {
    pub fn run(self) -> Result<Status, Error> {
        let files = inputs::drawings(&self.files)?;
        within_limit(files.len())?;
        let folders = self.output.as_deref().map(Folders::claim).transpose()?;
        let tree_file = (self
            .dendrogram
            .as_deref()
            .map(|path| claim_svg(path, &files)))
        .transpose()?;
        let lattice_file = (self
            .lattice
            .as_deref()
            .map(|path| OutputFile::claim_program(path, &files)))
        .transpose()?;
        let features = self.lattice.as_ref().map(|_| Features::default());
        let keep = |path: &Path, entry, source: Source| {
            (self.symbol(path, entry, &source, features.as_ref()))
                .map_err(|cause| format!("{}: {cause}", path.display()).into())
        };
        let (symbols, status) = self.reading.symbols(&files, Sheet::repeats, keep)?;
        within_limit(symbols.len())?;
        if symbols.is_empty() {
            message::say("No symbol was read, and no shape repeats.");
            return Ok(status);
        }
        let entries: Vec<&Entry> = symbols.iter().map(|symbol| &symbol.entry).collect();
        let (tree, groups) = self.groups(&entries);
        let members = || {
            (groups.iter())
                .flat_map(|(name, own)| own.iter().map(|&at| (name.as_str(), &symbols[at])))
        };
        if let Some(folders) = folders {
            folders.fill(
                members()
                    .filter_map(|(group, one)| Some((group, &one.entry, one.picture.as_ref()?))),
            )?;
        }
        if let Some(file) = tree_file {
            file.write(dendrogram(&tree, &entries, &groups))?;
        }
        if let Some((file, features)) = lattice_file.zip(features) {
            self.write_lattice(&file, &features, &symbols)?;
        }
        let mut rows = Rows::new(self.format, stdout());
        rows.write(members().map(|(group, Symbol { entry, .. })| Row {
            group,
            file: &entry.file,
            page: entry.page,
            bounds: entry.bounds,
        }))?;
        rows.finish()?;
        Ok(status)
    }

    fn write_lattice(
        &self,
        file: &OutputFile,
        features: &Features,
        symbols: &[Symbol],
    ) -> Result<(), Error> {
        let named = symbols
            .iter()
            .map(|one| (one.entry.to_string(), one.features.as_slice()));
        let (text, is_whole) = features.lattice(&Vec::from_iter(named), self.concepts.get());
        file.write(text)?;
        if !is_whole {
            message::say(&format!(
                "The lattice has more concepts than the {} widest, which are kept; see --concepts.",
                self.concepts
            ));
        }
        Ok(())
    }

    fn symbol(
        &self,
        path: &Path,
        entry: Entry,
        source: &Source,
        features: Option<&Features>,
    ) -> Result<Symbol, Error> {
        let page = match source {
            Source::Whole(page) => *page,
            Source::Region(cutting) => &Page::from(picture(&cutting.ink, MARGIN)),
        };
        let picture = || -> Result<Picture, Error> {
            let is_whole = entry.bounds.is_none() && self.reading.selection == Selection::default();
            if is_whole && Document::open(path)?.page_count() == 1 {
                return Ok(Picture::Copy(path.to_owned()));
            }
            let mut png = Cursor::new(Vec::new());
            page.grey.write_to(&mut png, ImageFormat::Png)?;
            Ok(Picture::Png(png.into_inner()))
        };
        let features = features.map(|features| features.of(Sheet::new(page).notation()));
        Ok(Symbol {
            picture: self.output.is_some().then(picture).transpose()?,
            features: features.transpose()?.unwrap_or_default(),
            entry,
        })
    }

    /// The tree, and the name and members of each group. Says how they were chosen.
    fn groups(&self, entries: &[&Entry]) -> (Tree, Vec<(String, Vec<usize>)>) {
        let glyphs = Vec::from_iter(entries.iter().map(|entry| &entry.glyph));
        let distances = Descriptors::new(self.method, &glyphs).pairs();
        let linkages = self
            .linkage
            .as_ref()
            .map_or(&Linkage::ALL[..], std::slice::from_ref);
        let trees: Vec<Tree> = linkages
            .iter()
            .map(|&linkage| Tree::new(&distances, linkage))
            .collect();
        let correlation =
            |tree: &Tree| format!("{} {:.3}", word(&tree.linkage), tree.cophenetic_correlation);
        let correlations = Vec::from_iter(trees.iter().map(correlation)).join(", ");
        let tree = Tree::truest(trees);
        let cut = self
            .groups
            .map_or(Cut::Best(self.cut), |count| Cut::Into(count.get()));
        let clusters = tree.cut(&distances, cut);
        let chooser = self.groups.map_or_else(
            || format!("the {} index", word(&self.cut)),
            |_| "--groups".to_owned(),
        );
        message::say(&format!(
            "Cophenetic correlation: {correlations}.\nWith {} linkage, {chooser} puts {} symbols in {} groups.",
            word(&tree.linkage),
            entries.len(),
            clusters.len()
        ));
        let digits = clusters.len().to_string().len();
        let names = (1..).map(|number| format!("group_{number:0digits$}"));
        (tree, names.zip(clusters).collect())
    }
}

fn within_limit(count: usize) -> Result<(), String> {
    if count > MOST_SYMBOLS {
        return Err(format!(
            "at most {MOST_SYMBOLS} symbols can be grouped, and these are {count}; group a sample, learn from it, and classify the rest"
        ));
    }
    Ok(())
}

/// What the user types for a choice.
fn word(choice: &impl ValueEnum) -> String {
    (choice.to_possible_value()).map_or_else(String::new, |value| value.get_name().to_owned())
}
