//! Ranking a collection of symbols by likeness to a picture.

mod cuttings;
mod method;
mod sources;
mod store;

pub use cuttings::{Cutting, Pages};
pub use method::{Descriptors, Method};
pub use sources::Sources;
pub use store::{IndexError, is_index};

use std::fmt::{self, Display, Formatter};

use kurbo::Rect;
use serde::{Deserialize, Serialize};

use crate::ink::shape::likeness::{Glyph, nearest};
use crate::ink::shape::regions::collide;

/// A symbol, and where it came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub file: String,
    pub page: usize,
    /// For a region of a sheet, its box in the file's coordinates.
    pub bounds: Option<[f64; 4]>,
    pub glyph: Glyph,
}

impl Entry {
    fn collides_with(&self, other: &Self) -> bool {
        let rect = |[x0, y0, x1, y1]: [f64; 4]| Rect::new(x0, y0, x1, y1);
        let boxes = self.bounds.zip(other.bounds);
        boxes.is_some_and(|(own, others)| collide(rect(own), rect(others)))
            && (&self.file, self.page) == (&other.file, other.page)
    }
}

impl Display for Entry {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.file)?;
        if self.page > 1 {
            write!(out, " page {}", self.page)?;
        }
        (self.bounds).map_or(Ok(()), |[x0, y0, x1, y1]| {
            write!(out, " at {x0},{y0},{x1},{y1}")
        })
    }
}

/// Symbols that one method has described.
#[derive(Debug, Serialize, Deserialize)]
pub struct Index {
    entries: Vec<Entry>,
    descriptors: Descriptors,
    /// An index from the first release has none, so they are stored apart.
    #[serde(skip)]
    pub sources: Option<Sources>,
}

/// A symbol that a search found.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    pub entry: &'a Entry,
    pub distance: f32,
}

impl Index {
    pub fn new(entries: Vec<Entry>, method: Method) -> Self {
        let glyphs: Vec<&Glyph> = entries.iter().map(|entry| &entry.glyph).collect();
        Self {
            descriptors: Descriptors::new(method, &glyphs),
            entries,
            sources: None,
        }
    }

    /// The same symbols, described afresh if that takes another method.
    pub fn with_method(self, method: Method) -> Self {
        if method == self.descriptors.method() {
            return self;
        }
        Self {
            sources: self.sources,
            ..Self::new(self.entries, method)
        }
    }

    /// Prepares for any number of queries. The function gives so many of the nearest symbols, in
    /// order, and the distance of the farthest of all. Of regions that overlap, it gives the nearest.
    pub fn searcher<'a>(&'a self) -> impl Fn(&Glyph, usize) -> (Vec<Hit<'a>>, f32) {
        let distances = self
            .descriptors
            .measurer(self.entries.iter().map(|entry| &entry.glyph).collect());
        move |query, top| {
            let mut hits: Vec<Hit> = Vec::new();
            let ranked = nearest(distances(query).into_iter().enumerate(), usize::MAX);
            for &(at, distance) in &ranked {
                let entry = &self.entries[at];
                if hits.len() == top {
                    break;
                }
                if entry.bounds.is_none() || !hits.iter().any(|hit| hit.entry.collides_with(entry))
                {
                    hits.push(Hit { entry, distance });
                }
            }
            (hits, ranked.last().map_or(0.0, |farthest| farthest.1))
        }
    }
}
