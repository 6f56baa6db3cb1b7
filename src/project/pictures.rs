//! The part of a lesson that comes of pictures of single symbols.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use rayon::iter::Either::{Left, Right};
use rayon::prelude::*;

use super::{Classes, Drawing, Error, FromPictures, Lesson, Project, inputs, pages};
use crate::ink::read::Page;
use crate::symbols::kind::RulesKind;
use crate::symbols::labels::{self, Label, seen_from};
use crate::symbols::learn::{Background, Cover, Example};
use crate::symbols::ledger::{Sources, picture_source};
use crate::symbols::weighted::Reason;

/// One example of a class.
pub struct Picture {
    pub class: String,
    pub drawing: Drawing,
    /// The folder or file that was named. Learning from it again replaces what it taught.
    source: PathBuf,
}

impl Picture {
    /// One that is given with its class. Like those of a list, it replaces only what pictures taught of that class.
    pub fn new(class: String, drawing: Drawing) -> Self {
        Self {
            class,
            drawing,
            source: inputs::LIST.into(),
        }
    }

    /// The pictures in a folder of `CLASS.png` files or `CLASS/` folders, or the one that a file is.
    pub fn all_in(source: &Path) -> Result<Vec<Self>, Error> {
        let picture = |file: PathBuf| Self {
            class: inputs::class_of(source, &file),
            drawing: Drawing::file(file),
            source: source.to_owned(),
        };
        Ok(inputs::examples(source)?.into_iter().map(picture).collect())
    }
}

/// How learning from pictures went.
#[derive(Default)]
pub struct Study {
    pub covers: Vec<Cover>,
    /// What is wrong with each picture that could not be used.
    pub left_out: Vec<String>,
    /// Why weighted clauses were chosen, if they were not asked for.
    pub reason: Option<Reason>,
}

impl Study {
    /// What the user should know of the rules that were learned.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for cover in &self.covers {
            let label = &cover.label;
            if 2 * cover.positives_covered < cover.positives {
                warnings.push(format!(
                    "the rule for {label} covers only {} of its {} positives, so it will miss many: give a larger or cleaner example, or boxes on a sheet",
                    cover.positives_covered, cover.positives
                ));
            }
            if !cover.twins.is_empty() {
                let twins = cover.twins.join(", ");
                warnings.push(format!("the rule for {label} also holds of {twins}"));
            }
            if !cover.distractors.is_empty() {
                let others = cover.distractors.join(", ");
                warnings.push(format!(
                    "{label} is so plain that its rule also fits {others}"
                ));
            }
        }
        warnings
    }
}

impl Lesson {
    /// Denies turns to the `upright` classes and mirror images to the `unmirrored`. The error is a class that has no example.
    pub fn deny_poses<'a>(
        &mut self,
        project: &Project,
        pictures: &[Picture],
        [upright, unmirrored]: [&'a [String]; 2],
    ) -> Result<(), &'a str> {
        let named = self.named.iter().flat_map(|(_, labels)| labels);
        let given = named.chain(self.marks.iter().flat_map(|(_, labels)| labels));
        let is_boxed = |label: &&Label| label.kind == labels::LabelKind::Symbol;
        let boxed = project.marks.labels().iter().chain(given).filter(is_boxed);
        let taught = (pictures.iter().map(|one| &one.class)).chain(boxed.map(|one| &one.class));
        let mut classes = project.classes.clone();
        let taught: Classes = taught.map(|class| classes.add(class)).collect();
        let spelt = |class: &'a String| taught.get(class).map(str::to_owned).ok_or(&**class);
        for class in upright {
            self.poses.entry(spelt(class)?).or_default().upright = true;
        }
        for class in unmirrored {
            self.poses.entry(spelt(class)?).or_default().unmirrored = true;
        }
        Ok(())
    }

    /// Learns from pictures for the `project` of the file `rules`. `advance` is called about twice for each.
    pub fn study<E: Display + Send + From<Error>>(
        &mut self,
        (project, rules): (&Project, &Path),
        pictures: &[Picture],
        kind: RulesKind,
        read: impl Fn(&Drawing) -> Result<Page, E> + Sync,
        advance: impl Fn() + Sync,
    ) -> Study {
        let (mut classes, mut sources) = (project.classes.clone(), Sources::new());
        let named = |one: &Picture| {
            let class = classes.add(&one.class);
            let source = match one.source == Path::new(inputs::LIST) {
                true => picture_source(&one.source),
                false => picture_source(&seen_from(rules, &one.source)),
            };
            sources.entry(source).or_default().insert(class.clone());
            class
        };
        let names: Vec<String> = pictures.iter().map(named).collect();
        let mut ledger = project.ledger.clone();
        ledger.restrict(&self.poses);
        let example = |(Picture { drawing, .. }, class): (&Picture, &String)| {
            let page = read(drawing)?;
            pages::check_picture(drawing.path(), &page)?;
            Ok::<_, E>(Example {
                poses: ledger.poses.get(class).copied().unwrap_or_default(),
                ..Example::new(class, drawing.path(), page)
            })
        };
        let examples = pictures.par_iter().zip(&names).map(example);
        let (examples, mut left_out): (Vec<_>, Vec<_>) =
            examples.partition_map(|one| one.map_or_else(|cause| Right(cause.to_string()), Left));
        let outcome = kind.learn(examples, &Background::of(&project.rules), advance);
        left_out.extend(outcome.left_out.iter().map(ToString::to_string));
        let mut study = Study {
            covers: Vec::new(),
            left_out,
            reason: outcome.reason,
        };
        if let Some(learned) = outcome.learned {
            let mut held: BTreeSet<String> = names.into_iter().collect();
            held.retain(|class| learned.clauses.iter().all(|cover| cover.label != *class));
            study.covers = learned.clauses;
            self.pictures = Some(FromPictures {
                sources,
                text: learned.text,
                held,
            });
        }
        study
    }

    /// Whether it has neither boxes, labels nor a usable picture.
    pub fn is_empty(&self) -> bool {
        self.pictures.is_none() && self.marks.is_none() && self.named.is_empty()
    }
}
