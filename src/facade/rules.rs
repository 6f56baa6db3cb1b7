//! Learning and spotting, as the library's users call them.

use std::fmt;
use std::path::Path;

use rayon::prelude::*;

use super::{Error, ErrorKind, Find, Page};
use crate::project::{Classes, Project, Reading, inputs, pages};
use crate::symbols::kind::RulesKind;
use crate::symbols::learn::{Example, LearnError};

/// A rules file, which is the whole model. Threads may share it.
pub struct Rules {
    project: Project,
    left_out: Vec<Error>,
}

impl Rules {
    /// Learns from a folder of `CLASS.png` files or of `CLASS/` folders, as `glyphlog learn` does.
    ///
    /// A broken or blank picture is [left out](Self::left_out). It is an error only if all are.
    pub fn learn(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let files = inputs::examples(folder).map_err(Error::of)?;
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
        let mut classes = Classes::default();
        let example = |picture: Result<(String, Page), Error>| {
            let (class, Page { path, content }) = picture?;
            pages::check_picture(&path, &content).map_err(Error::of)?;
            Ok(Example::new(classes.add(&class), path, content))
        };
        let (mut examples, mut left_out) = (Vec::new(), Vec::new());
        for result in pictures.into_iter().map(example) {
            match result {
                Ok(example) => examples.push(example),
                Err(error) => left_out.push(error),
            }
        }
        let outcome = RulesKind::Auto.learn(examples, &Default::default(), || {});
        left_out.extend(
            outcome
                .left_out
                .into_iter()
                .map(|cause| Error::new(ErrorKind::Learning, cause)),
        );
        match outcome.learned {
            Some(learned) => Ok(Self {
                left_out,
                ..Self::parse(learned.text)?
            }),
            None if left_out.is_empty() => {
                Err(Error::new(ErrorKind::Learning, LearnError::NoExamples))
            }
            None => Err(Error::new(
                ErrorKind::Learning,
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

    /// Reads a rules file, any that it consults, and its marks.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let project = Project::open(path.as_ref(), None, &[]).map_err(Error::of)?;
        Ok(Self {
            project,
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
        let project = Project::of_text("rules", text.into()).map_err(Error::of)?;
        Ok(Self {
            project,
            left_out: Vec::new(),
        })
    }

    /// The rules as Prolog, to save or to edit.
    pub fn text(&self) -> &str {
        &self.project.text
    }

    /// The names of the classes.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.project.classes.names()
    }

    /// Finds the symbols on a page, from the top down. Rules that were [loaded](Self::load) heed their marks on it.
    pub fn spot(&self, Page { path, content }: &Page) -> Result<Vec<Find>, Error> {
        let sheet = pages::sheet(path, content).map_err(Error::of)?;
        let findings = self
            .project
            .count_as_read(path, &Reading::default(), content, &sheet);
        Ok(findings
            .map_err(Error::of)?
            .finds
            .into_iter()
            .map(Find::new)
            .collect())
    }

    /// The class of a picture of one symbol and its score from 0 to 1, if any class fits.
    pub fn classify(&self, picture: &Page) -> Result<Option<(&str, f64)>, Error> {
        let naming = self
            .project
            .rules
            .name(&picture.content)
            .map_err(Error::in_prolog)?;
        Ok(naming.ranking.first().copied().filter(|_| naming.is_named))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.classes()).finish()
    }
}
