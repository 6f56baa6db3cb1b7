//! What the rule book has for each class, and in which order. HTML and Markdown are both written from this.

use super::form::{Form, Part};
use super::rival::Rival;
use super::weighted::Weighted;
use super::{Book, Class, Example, Shared};

/// A printed page has room for so many examples beside the rule's picture, so many further forms, and so many shared parts.
const LEADING_EXAMPLES: usize = 2;
const MOST_FORMS: usize = 7;
const MOST_SHARED: usize = 2;

pub enum Block<'a> {
    Heading(Words),
    Paragraph(Words),
    List(&'a [String]),
    Figures(Size, Vec<Figure<'a>>),
    Parts(&'a [Part]),
    /// It is shown on request, and not printed.
    Folded(&'static str, Vec<Block<'a>>),
}

pub enum Size {
    Small,
    Medium,
    Large,
}

pub struct Figure<'a> {
    pub source: Source<'a>,
    pub caption: String,
}

pub enum Source<'a> {
    Svg(&'a str),
    Url(&'a str),
}

/// Runs of text, some with the position of the class that they link to.
pub struct Words(pub Vec<(String, Option<usize>)>);

fn plain(text: impl Into<String>) -> Words {
    Words(vec![(text.into(), None)])
}

fn drawn(svg: &str, caption: impl Into<String>) -> Figure<'_> {
    Figure {
        source: Source::Svg(svg),
        caption: caption.into(),
    }
}

fn example(one: &Example) -> Figure<'_> {
    Figure {
        source: Source::Url(&one.picture),
        caption: format!("An example, from {}", one.source),
    }
}

impl Book {
    pub(super) fn preface(&self) -> impl Iterator<Item = String> {
        let (least, sure) = (self.settings["least_score"], self.settings["sure_score"]);
        let defined = [
            "Each class has a rule. The drawings and the sentences are worked out from the rules, so they show what is sought: ink that an example has and its drawing lacks is not asked for. Grey lines are leads, where wires or pipes join.".to_owned(),
            format!("A find scores from 0 to 1 by how well the ink fits its rule. It is counted from {least}, and is doubtful under {sure}. Where two finds claim the same ink, the one that explains it better wins."),
        ];
        let is_defined = self.classes.iter().any(|class| !class.forms.is_empty());
        let defined = defined.into_iter().filter(move |_| is_defined);
        defined.chain(self.preface_on_votes())
    }

    pub(super) fn outline<'a>(&self, class: &'a Class) -> Vec<Block<'a>> {
        let (leading, other_examples) = class
            .examples
            .split_at(class.examples.len().min(LEADING_EXAMPLES));
        let (mut blocks, mut folded) = (Vec::new(), Vec::new());
        let mut examples = leading.iter().map(example);
        if let [first, others @ ..] = &class.forms[..] {
            let caption = if others.is_empty() {
                "Its rule"
            } else {
                "Its rule, form 1"
            };
            let figures = [drawn(&first.symbol, caption)]
                .into_iter()
                .chain(&mut examples);
            blocks.extend([
                Block::Figures(Size::Medium, figures.collect()),
                Block::Paragraph(plain(&first.summary)),
                Block::List(&first.tolerances),
            ]);
            blocks.extend(other_forms(others));
        }
        if let Some(weighted) = &class.weighted {
            blocks.extend(
                (examples.len() > 0).then(|| Block::Figures(Size::Medium, examples.collect())),
            );
            blocks.extend(weighted.lead());
        }
        blocks.extend(class.rival.iter().flat_map(|rival| self.on_rival(rival)));
        let mut shared = class
            .shared
            .iter()
            .map(|one| Block::Paragraph(self.on_shared(one)));
        blocks.extend((shared.len() > 0).then(|| Block::Heading(plain("Shared parts"))));
        blocks.extend(shared.by_ref().take(MOST_SHARED));

        folded.extend(shared);
        for (number, form) in (1..).zip(&class.forms) {
            if class.forms.len() > 1 {
                folded.push(Block::Heading(plain(format!("Form {number}"))));
                folded.extend([
                    Block::Paragraph(plain(&form.summary)),
                    Block::List(&form.tolerances),
                ]);
            }
            folded.extend(form.measures(class.edited));
        }
        folded.extend(class.weighted.iter().flat_map(Weighted::measures));
        if !other_examples.is_empty() {
            folded.push(Block::Figures(
                Size::Small,
                other_examples.iter().map(example).collect(),
            ));
        }
        blocks.push(Block::Folded("The measures", folded));
        blocks
    }

    fn link(&self, name: &str) -> (String, Option<usize>) {
        (
            name.to_owned(),
            self.classes.iter().position(|class| class.name == name),
        )
    }

    fn on_rival<'a>(&self, rival: &'a Rival) -> [Block<'a>; 3] {
        let start = match rival.is_close {
            true => "Its nearest rival is ",
            false => "No class looks much like it. The nearest is ",
        };
        let figures = rival.pictures.iter().zip(&rival.captions);
        [
            Block::Heading(Words(vec![
                (start.to_owned(), None),
                self.link(&rival.name),
            ])),
            Block::Figures(
                Size::Medium,
                figures.map(|(svg, caption)| drawn(svg, caption)).collect(),
            ),
            Block::List(&rival.differences),
        ]
    }

    fn on_shared(&self, Shared { parts, classes, .. }: &Shared) -> Words {
        let mut words = plain(format!("It shares {parts} with "));
        for (at, class) in classes.iter().enumerate() {
            let after = match classes.len() - at {
                1 => ".",
                2 => " and ",
                _ => ", ",
            };
            words.0.extend([self.link(class), (after.to_owned(), None)]);
        }
        words
    }
}

fn other_forms(forms: &[Form]) -> Vec<Block<'_>> {
    let heading = match forms.len() {
        0 => return Vec::new(),
        1 => "It has one more form".to_owned(),
        count if count > MOST_FORMS => {
            format!("It has {count} more forms, of which these are the first")
        }
        count => format!("It has {count} more forms"),
    };
    let figures = (2..)
        .zip(forms)
        .map(|(number, form)| drawn(&form.symbol, format!("Form {number}")));
    vec![
        Block::Heading(plain(heading)),
        Block::Figures(Size::Small, figures.take(MOST_FORMS).collect()),
    ]
}

impl Form {
    fn measures(&self, is_edited: bool) -> Vec<Block<'_>> {
        const CAPTION: &str = "Lengths are in pixels of the example. Dotted lines must be blank, and a stroke must stop at a tick.";
        let mut blocks = vec![
            Block::Figures(Size::Large, vec![drawn(&self.picture, CAPTION)]),
            Block::Parts(&self.parts),
        ];
        if !self.conditions.is_empty() {
            blocks.extend([
                Block::Paragraph(plain("Besides:")),
                Block::List(&self.conditions),
            ]);
        }
        // What was learned has been said better above, but the user's own remark may say more.
        if is_edited && !self.comment.is_empty() {
            blocks.push(Block::Paragraph(plain(format!(
                "The rules file remarks: {}",
                self.comment
            ))));
        }
        let terms = match self.cover.contains(" positives ") {
            true => {
                " Positives are its own examples. Negatives are other classes, wires and letters, and a find of those may yet lose to a better one."
            }
            false => "",
        };
        blocks.push(Block::Paragraph(plain(format!("{}{terms}", self.cover))));
        blocks
    }
}

impl Weighted {
    fn zones(&self) -> Option<Block<'_>> {
        let figure = || {
            Block::Figures(
                Size::Large,
                vec![drawn(&self.picture, "Its clauses on zones")],
            )
        };
        self.has_zones.then(figure)
    }

    fn lead(&self) -> Vec<Block<'_>> {
        let sketches = (1..).zip(&self.sketches).take(MOST_FORMS + 1);
        let figures = Vec::from_iter(
            sketches.map(|(number, one)| drawn(&one.picture, format!("Sketch {number}"))),
        );
        let first = if figures.is_empty() {
            self.zones()
        } else {
            Some(Block::Figures(Size::Small, figures))
        };
        let words = [
            Block::Paragraph(plain(&self.summary)),
            Block::List(&self.tolerances),
        ];
        first.into_iter().chain(words).collect()
    }

    fn measures(&self) -> Vec<Block<'_>> {
        let mut blocks = vec![Block::Heading(plain("The votes"))];
        blocks.extend(self.zones().filter(|_| !self.sketches.is_empty()));
        blocks.extend([
            Block::Parts(&self.parts),
            Block::Paragraph(plain(&self.cover)),
        ]);
        blocks
    }
}
