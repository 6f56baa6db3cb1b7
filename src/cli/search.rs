//! `glyphlog search`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use kurbo::Rect;
use serde::Serialize;

use super::collection::Reading;
use super::drawing::rounded;
use super::output::{claim_svg, stdout};
use super::selection::{self, Selection};
use super::{Error, Status, batch, inputs, message};
use crate::ink::read::Page;
use crate::ink::shape::likeness::Glyph;
use crate::report::contact::{Strip, contact_sheet};
use crate::report::rows::{Format, Rows};
use crate::score::ranking::similarities;
use crate::symbols::search::{Index, Method, is_index};

/// Ranks a collection, or the regions of sheets, by likeness to a picture
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  glyphlog search sketch.png symbols/ --contact-sheet found.svg\n  glyphlog search sheet.pdf sheets/ --query-region 310,220,350,245"
)]
pub struct Search {
    /// A picture of one symbol, or a folder of them
    query: PathBuf,

    /// Pictures of symbols, sheets, or folders of them; or one index
    #[arg(required = true)]
    collection: Vec<PathBuf>,

    /// How many results to give for each query
    #[arg(long, value_name = "K", default_value = "10")]
    top: NonZeroUsize,

    /// How to measure likeness [default: blend, or the method of the index]
    #[arg(long, value_enum)]
    method: Option<Method>,

    /// Take only this box of the query
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = selection::region, allow_hyphen_values = true)]
    query_region: Option<Rect>,

    /// Draw each query beside its results
    #[arg(long, value_name = "FILE.svg")]
    contact_sheet: Option<PathBuf>,

    /// How to print the results
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Row<'a> {
    query: &'a str,
    rank: usize,
    distance: f64,
    similarity: f64,
    file: &'a str,
    page: usize,
    #[serde(rename = "box")]
    bounds: Option<[f64; 4]>,
}

impl Search {
    pub fn run(self) -> Result<Status, Error> {
        let queries = inputs::drawings(&[&self.query])?;
        let files = inputs::drawings(&self.collection)?;
        let claim = |path| claim_svg(path, queries.iter().chain(&files));
        let picture = self.contact_sheet.as_deref().map(claim).transpose()?;
        if picture.is_some() {
            super::output::outlast_reader();
        }
        let (queries, asked) = self.queries(&queries)?;
        if queries.is_empty() {
            return Ok(asked);
        }
        let (index, read) = self.index(&files)?;
        let searcher = index.searcher();
        let (mut rows, mut strips) = (Rows::new(self.format, stdout()), Vec::new());
        for (name, query) in queries {
            let (hits, farthest) = searcher(&query, self.top.get());
            let distances = hits.iter().map(|hit| hit.distance).chain([farthest]);
            let distances: Vec<f64> = distances.map(f64::from).collect();
            let ranked = (1..).zip(&hits).zip(similarities(&distances));
            rows.write(ranked.map(|((rank, hit), similarity)| Row {
                query: &name,
                rank,
                distance: rounded(hit.distance.into(), 5),
                similarity: rounded(similarity, 3),
                file: &hit.entry.file,
                page: hit.entry.page,
                bounds: hit.entry.bounds,
            }))?;
            if picture.is_some() {
                strips.push(Strip { name, query, hits });
            }
        }
        if let Some(picture) = picture {
            picture.write(contact_sheet(&strips))?;
        }
        rows.finish()?;
        Ok(asked.max(read))
    }

    fn queries(&self, files: &[PathBuf]) -> Result<(Vec<(String, Glyph)>, Status), Error> {
        let selection = Selection::within(self.query_region);
        let work = |path: &Path| {
            let Page { grey, .. } = selection.page(path)?;
            let blank = || format!("{}: the query is blank", path.display()).into();
            Glyph::of_picture(&grey).ok_or_else(blank)
        };
        let mut queries = Vec::new();
        let status = batch::run("reading", files, work, |path, glyph| {
            queries.push((path.display().to_string(), glyph));
            Ok(())
        })?;
        Ok((queries, status))
    }

    fn index(&self, files: &[PathBuf]) -> Result<(Index, Status), Error> {
        let Some(path) = self.collection.iter().find(|path| is_index(path)) else {
            let (entries, status) = self.reading.entries(files)?;
            return Ok((Index::new(entries, self.method.unwrap_or_default()), status));
        };
        let failed = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
        if files.len() > 1 {
            return Err(
                failed(&"an index is searched alone; make one index of all the files").into(),
            );
        }
        if !self.reading.is_default() {
            return Err(failed(&"an index is already read; give the options that choose what to read to `glyphlog index`").into());
        }
        let mut index = Index::load(path).map_err(|cause| failed(&cause))?;
        let list = |folder: &Path| inputs::drawings(&[folder]).unwrap_or_default();
        if let Some(changes) = (index.sources.as_ref()).and_then(|all| all.changes(path, list)) {
            let advice = "run `glyphlog index` again";
            message::warning(path, format!("it is out of date: {changes}; {advice}"));
        }
        if let Some(method) = self.method {
            index = index.with_method(method);
        }
        Ok((index, Status::Done))
    }
}
