//! Learning and spotting, as the library's users call them.

use std::fmt;
use std::path::Path;

use kurbo::Rect;
use rayon::prelude::*;

use super::{Error, Page};
use crate::cli::{drawing, inputs};
use crate::logic::engine::Source;
use crate::symbols;
use crate::symbols::kind::Kind;
use crate::symbols::learn::{Example, LearnError};

/// A rules file, which is the whole model. Threads may share it.
pub struct Rules {
    text: String,
    compiled: symbols::Rules,
    left_out: Vec<Error>,
}

impl Rules {
    /// Learns from a folder of `CLASS.png` files or of `CLASS/` folders, as `glyphlog learn` does.
    ///
    /// A broken or blank picture is [left out](Self::left_out). It is an error only if all are.
    pub fn learn(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let files = inputs::examples(folder).map_err(Error::new)?;
        let read = |file| Ok((inputs::class_of(folder, Path::new(file)), Page::read(file)?));
        Self::learn_usable(files.par_iter().map(read).collect())
    }

    /// Learns from pictures of one symbol each, given with their classes. Unusable ones are [left out](Self::left_out).
    ///
    /// ```
    /// use glyphlog::{Page, Rules};
    ///
    /// let picture = Page::read("examples/legend/diode.svg")?;
    /// let rules = Rules::learn_from([("diode", picture.clone())])?;
    ///
    /// assert!(rules.text().contains("symbol(diode, Frame) :-"));
    /// assert_eq!(rules.classify(&picture)?.unwrap().0, "diode");
    /// # Ok::<(), glyphlog::Error>(())
    /// ```
    pub fn learn_from<S: Into<String>>(
        examples: impl IntoIterator<Item = (S, Page)>,
    ) -> Result<Self, Error> {
        let named = examples
            .into_iter()
            .map(|(class, page)| Ok((class.into(), page)));
        Self::learn_usable(named.collect())
    }

    fn learn_usable(pictures: Vec<Result<(String, Page), Error>>) -> Result<Self, Error> {
        let example = |picture: Result<(String, Page), Error>| {
            let (class, Page { path, content }) = picture?;
            drawing::check_picture(&path, &content).map_err(Error::new)?;
            Ok(Example::new(class, path, content))
        };
        let (mut examples, mut left_out) = (Vec::new(), Vec::new());
        for result in pictures.into_iter().map(example) {
            match result {
                Ok(example) => examples.push(example),
                Err(error) => left_out.push(error),
            }
        }
        let outcome = Kind::Auto.learn(examples, &Default::default(), || {});
        left_out.extend(outcome.left_out.into_iter().map(Error::new));
        match outcome.learned {
            Some(learned) => Ok(Self {
                left_out,
                ..Self::parse(learned.text)?
            }),
            None if left_out.is_empty() => Err(Error::new(LearnError::NoExamples)),
            None => Err(Error::new(
                Vec::from_iter(left_out.iter().map(Error::to_string)).join("\n"),
            )),
        }
    }

    /// What was wrong with each example that learning could not use. A class with no other has no rule.
    ///
    /// ```
    /// use glyphlog::{Page, Rules};
    ///
    /// let blank = Page::from_grey(50, 50, vec![255; 2500])?;
    /// let rules = Rules::learn_from([("diode", Page::read("examples/legend/diode.svg")?), ("fuse", blank)])?;
    ///
    /// assert!(rules.classes().eq(["diode"]));
    /// assert!(rules.left_out()[0].to_string().contains("blank"));
    /// # Ok::<(), glyphlog::Error>(())
    /// ```
    pub fn left_out(&self) -> &[Error] {
        &self.left_out
    }

    /// Reads a rules file, and any that it consults.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let Source { name, text } = Source::read(path.as_ref()).map_err(Error::new)?;
        let compiled = symbols::Rules::parse(&name, &text).map_err(Error::new)?;
        Ok(Self {
            text,
            compiled,
            left_out: Vec::new(),
        })
    }

    /// Compiles the text of a rules file.
    ///
    /// ```
    /// let error = glyphlog::Rules::parse("symbol(valve, Frame) :- trinagle(Frame).").unwrap_err();
    ///
    /// assert!(error.to_string().starts_with("rules:1:25: "));
    /// ```
    pub fn parse(text: impl Into<String>) -> Result<Self, Error> {
        let text = text.into();
        let compiled = symbols::Rules::parse("rules", &text).map_err(Error::new)?;
        Ok(Self {
            text,
            compiled,
            left_out: Vec::new(),
        })
    }

    /// The rules as Prolog, to save or to edit.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The names of the classes.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.compiled.classes.keys().map(String::as_str)
    }

    /// Finds the symbols on a page, from the top down.
    pub fn spot(&self, page: &Page) -> Result<Vec<Find>, Error> {
        let sheet = drawing::sheet(&page.path, &page.content).map_err(Error::new)?;
        let finds = self.compiled.spot(&sheet).map_err(Error::new)?;
        Ok(finds.into_iter().map(Find::new).collect())
    }

    /// The class of a picture of one symbol and its score from 0 to 1, if any class fits.
    pub fn classify(&self, picture: &Page) -> Result<Option<(&str, f64)>, Error> {
        let naming = self.compiled.name(&picture.content).map_err(Error::new)?;
        Ok(naming.ranking.first().copied().filter(|_| naming.is_named))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.classes()).finish()
    }
}

/// One symbol on a page.
///
/// Positions are in pixels for a picture, points for PDF and user units for SVG, from the top left.
/// For DXF they are the file's own coordinates, with y up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Find {
    /// Its class.
    pub label: String,
    /// The upright box round its ink, leads included, as `[x0, y0, x1, y1]`.
    pub bounds: [f64; 4],
    /// The outer end of each lead, as `[x, y]`.
    pub ports: Vec<[f64; 2]>,
    /// How far the example is turned, in degrees clockwise, after any mirroring.
    pub angle: f64,
    /// Whether the example is flipped left to right.
    pub mirrored: bool,
    /// Its size over the example's.
    pub scale: f64,
    /// From 0 to 1.
    pub score: f64,
    /// False for a find that someone should look at.
    pub sure: bool,
}

impl Find {
    fn new(find: symbols::Find) -> Self {
        let Rect { x0, y0, x1, y1 } = find.bounds;
        Self {
            bounds: [x0, y0, x1, y1],
            ports: find.ports().map(|port| [port.x, port.y]).collect(),
            angle: find.angle,
            mirrored: find.mirrored,
            scale: find.scale,
            score: find.score,
            sure: find.sure,
            label: find.label,
        }
    }
}
