//! The rule book as one HTML file, which prints with a page for each class.

use super::outline::{Block, Figure, Size, Source, Words};
use super::{Book, Class};
use crate::report::text::escaped;

const STYLE: &str = include_str!("book.css");

impl Book {
    pub fn html(&self) -> String {
        let title = escaped(&self.title);
        let preface = String::from_iter(
            self.preface()
                .map(|text| format!("<p>{}</p>\n", escaped(&text))),
        );
        let entry = |(at, class): (usize, &Class)| {
            let (picture, name) = (class.thumbnail(), escaped(&class.name));
            format!(
                "<a href=\"#class{}\" style=\"--colour: {}\">{picture}{name}</a>\n",
                at + 1,
                class.colour
            )
        };
        let section = |(at, class): (usize, &Class)| {
            let (name, blocks) = (escaped(&class.name), all(&self.outline(class)));
            format!(
                "<section id=\"class{}\" style=\"--colour: {}\">\n<a class=\"up\" href=\"#index\">Index</a>\n<h2>{name}</h2>\n{blocks}</section>\n",
                at + 1,
                class.colour
            )
        };
        let index = String::from_iter(self.classes.iter().enumerate().map(entry));
        let sections = String::from_iter(self.classes.iter().enumerate().map(section));
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1 id=\"index\">{title}</h1>\n{preface}<nav>\n{index}</nav>\n{sections}</html>\n"
        )
    }
}

impl Class {
    fn thumbnail(&self) -> String {
        let source = match (self.forms.first(), self.examples.first(), &self.weighted) {
            (Some(form), ..) => Source::Svg(&form.symbol),
            (_, Some(example), _) => Source::Url(&example.picture),
            (.., weighted) => Source::Svg(weighted.as_ref().map_or("", |own| &own.picture)),
        };
        source.html()
    }
}

fn all(blocks: &[Block]) -> String {
    blocks.iter().map(|block| block.html() + "\n").collect()
}

impl Block<'_> {
    fn html(&self) -> String {
        match self {
            Self::Heading(words) => format!("<h3>{}</h3>", words.html()),
            Self::Paragraph(words) => format!("<p>{}</p>", words.html()),
            Self::List(items) => {
                let items = items
                    .iter()
                    .map(|item| format!("<li>{}</li>", escaped(item)));
                format!("<ul>{}</ul>", String::from_iter(items))
            }
            Self::Figures(size, figures) => {
                let size = match size {
                    Size::Small => "small",
                    Size::Medium => "medium",
                    Size::Large => "large",
                };
                let figure = |Figure { source, caption }: &Figure| {
                    format!(
                        "<figure>{}<figcaption>{}</figcaption></figure>",
                        source.html(),
                        escaped(caption)
                    )
                };
                format!(
                    "<div class=\"figures {size}\">{}</div>",
                    String::from_iter(figures.iter().map(figure))
                )
            }
            Self::Parts(parts) => {
                let items = parts.iter().map(|part| {
                    let (sentence, places) = (escaped(&part.sentence), escaped(&part.placing()));
                    format!("<li>{sentence} <small>{places}</small></li>")
                });
                format!("<ol>{}</ol>", String::from_iter(items))
            }
            Self::Folded(title, blocks) => format!(
                "<details><summary>{title}</summary>\n{}</details>",
                all(blocks)
            ),
        }
    }
}

impl Source<'_> {
    fn html(&self) -> String {
        match self {
            Self::Svg(svg) => (*svg).to_owned(),
            Self::Url(url) => format!("<img alt=\"\" src=\"{url}\">"),
        }
    }
}

impl Words {
    fn html(&self) -> String {
        let run = |(text, class): &(String, Option<usize>)| match class {
            Some(at) => format!("<a href=\"#class{}\">{}</a>", at + 1, escaped(text)),
            None => escaped(text),
        };
        self.0.iter().map(run).collect()
    }
}
