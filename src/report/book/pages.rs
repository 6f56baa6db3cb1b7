//! The rule book as HTML and as Markdown. Both are written from one outline.

use std::fmt::Write;

use super::{Book, Class, Example, Part};
use crate::report::embed::data_url;
use crate::report::text::escaped;

const STYLE: &str = include_str!("book.css");

pub(super) enum Block<'a> {
    Heading(usize, String),
    Paragraph(String),
    List(&'a [String]),
    Picture(&'a str),
    Parts(&'a [Part]),
    Examples(&'a [Example]),
}

impl Class {
    fn outline(&self) -> Vec<Block<'_>> {
        let mut blocks = vec![Block::Heading(2, self.name.clone())];
        let heading = |text: &str| Block::Heading(3, text.to_owned());
        for (number, form) in (1..).zip(&self.forms) {
            if self.forms.len() > 1 {
                blocks.push(heading(&format!("Form {number} of {}", self.forms.len())));
            }
            blocks.extend([
                Block::Picture(&form.picture),
                Block::Paragraph(form.summary.clone()),
            ]);
            let caveat = if self.edited {
                "The rules file remarks: "
            } else {
                ""
            };
            blocks.extend(
                (!form.comment.is_empty())
                    .then(|| Block::Paragraph(format!("{caveat}{}", form.comment))),
            );
            blocks.extend([heading("The rule"), Block::Parts(&form.parts)]);
            if !form.conditions.is_empty() {
                blocks.extend([
                    Block::Paragraph("Besides:".to_owned()),
                    Block::List(&form.conditions),
                ]);
            }
            blocks.extend([heading("Tolerances"), Block::List(&form.tolerances)]);
            blocks.extend([heading("Cover"), Block::Paragraph(form.cover.clone())]);
        }
        blocks.extend(self.weighted.iter().flat_map(|own| own.outline()));
        if let Some(rival) = &self.rival {
            blocks.push(heading(&format!(
                "What tells it from {}, its nearest rival",
                rival.name
            )));
            blocks.push(Block::List(&rival.differences));
        }
        if !self.examples.is_empty() {
            blocks.extend([heading("Examples"), Block::Examples(&self.examples)]);
        }
        blocks
    }
}

impl Book {
    fn preface(&self) -> impl Iterator<Item = String> {
        let (least, sure) = (self.settings["least_score"], self.settings["sure_score"]);
        let defined = [
            format!("A symbol is found where all its parts are drawn. Each find scores from 0 to 1 by how well the ink fits. It is counted from {least}, and is doubtful under {sure}. Where two finds claim the same ink, the one that explains more of it wins."),
            "Each picture is drawn from the rule itself, and shows the names that its sentences use. Dotted lines must be blank. Lengths are in pixels of the example, and only their proportions matter. Positives are the examples turned, resized and marred; negatives are other symbols, wires and letters.".to_owned(),
        ];
        let is_defined = self.classes.iter().any(|class| !class.forms.is_empty());
        let defined = defined.into_iter().filter(move |_| is_defined);
        defined.chain(self.preface_on_votes())
    }

    pub fn html(&self) -> String {
        let title = escaped(&self.title);
        let mut page = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n<style>{STYLE}</style>\n<h1>{title}</h1>\n"
        );
        page.extend(self.preface().map(|text| format!("<p>{text}</p>\n")));
        let link = |(number, class): (usize, &Class)| {
            format!("<a href=\"#class{number}\">{}</a>\n", escaped(&class.name))
        };
        writeln!(
            page,
            "<nav>{}</nav>",
            (1..).zip(&self.classes).map(link).collect::<String>()
        )
        .ok();
        for (number, class) in (1..).zip(&self.classes) {
            let blocks: String = class
                .outline()
                .iter()
                .map(|block| block.html() + "\n")
                .collect();
            writeln!(page, "<section id=\"class{number}\">\n{blocks}</section>").ok();
        }
        page + "</html>\n"
    }

    pub fn markdown(&self) -> String {
        let start = [Block::Heading(1, self.title.clone())]
            .into_iter()
            .chain(self.preface().map(Block::Paragraph));
        let blocks = start.chain(self.classes.iter().flat_map(Class::outline));
        blocks
            .map(|block| block.markdown())
            .collect::<Vec<_>>()
            .join("\n\n")
            + "\n"
    }
}

impl Block<'_> {
    fn html(&self) -> String {
        match self {
            Self::Heading(level, text) => format!("<h{level}>{}</h{level}>", escaped(text)),
            Self::Paragraph(text) => format!("<p>{}</p>", escaped(text)),
            Self::List(items) => {
                format!(
                    "<ul>{}</ul>",
                    items
                        .iter()
                        .map(|item| format!("<li>{}</li>", escaped(item)))
                        .collect::<String>()
                )
            }
            Self::Picture(svg) => format!("<figure class=\"rule\">{svg}</figure>"),
            Self::Parts(parts) => {
                let item = |part: &Part| {
                    format!(
                        "<li>{} <small>{}</small></li>",
                        escaped(&part.sentence),
                        escaped(&part.places.join(" "))
                    )
                };
                format!("<ol>{}</ol>", parts.iter().map(item).collect::<String>())
            }
            Self::Examples(examples) => {
                let figure = |one: &Example| {
                    format!(
                        "<figure><img alt=\"\" src=\"{}\"><figcaption>{}</figcaption></figure>",
                        one.picture,
                        escaped(&one.source)
                    )
                };
                format!(
                    "<div class=\"examples\">{}</div>",
                    examples.iter().map(figure).collect::<String>()
                )
            }
        }
    }

    fn markdown(&self) -> String {
        let lines = |lines: &mut dyn Iterator<Item = String>| lines.collect::<Vec<_>>().join("\n");
        match self {
            Self::Heading(level, text) => format!("{} {}", "#".repeat(*level), plain(text)),
            Self::Paragraph(text) => plain(text),
            Self::List(items) => lines(&mut items.iter().map(|item| format!("- {}", plain(item)))),
            Self::Picture(svg) => format!(
                "![The rule, drawn]({})",
                data_url("image/svg+xml", svg.as_bytes())
            ),
            Self::Parts(parts) => lines(&mut (1..).zip(*parts).map(|(number, part)| {
                format!(
                    "{number}. {}",
                    plain(format!("{} {}", part.sentence, part.places.join(" ")).trim())
                )
            })),
            Self::Examples(examples) => lines(
                &mut examples
                    .iter()
                    .map(|one| format!("![{}]({})", plain(&one.source), one.picture)),
            ),
        }
    }
}

/// Text that Markdown shows as it is.
fn plain(text: &str) -> String {
    let shown = |(at, letter): (usize, char)| match letter {
        '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '$' => format!("\\{letter}"),
        '-' | '+' | '=' if at == 0 => format!("\\{letter}"),
        '\n' => " ".to_owned(),
        _ => letter.to_string(),
    };
    escaped(text).char_indices().map(shown).collect()
}
