//! The rule book as Markdown.

use super::Book;
use super::outline::{Block, Figure, Source, Words};
use crate::report::embed::data_url;
use crate::report::text::escaped;

impl Book {
    pub fn markdown(&self) -> String {
        let mut blocks = vec![format!("# {}", plain(&self.title))];
        blocks.extend(self.preface().map(|text| plain(&text)));
        let entry = |(at, class): (usize, &super::Class)| format!("- {}", link(&class.name, at));
        blocks.push(lines(self.classes.iter().enumerate().map(entry)));
        for (at, class) in self.classes.iter().enumerate() {
            blocks.push(format!(
                "<a id=\"class{}\"></a>\n\n## {}",
                at + 1,
                plain(&class.name)
            ));
            blocks.extend(self.outline(class).iter().map(Block::markdown));
        }
        blocks.join("\n\n") + "\n"
    }
}

impl Block<'_> {
    fn markdown(&self) -> String {
        match self {
            Self::Heading(words) => format!("### {}", linked(words)),
            Self::Paragraph(words) => linked(words),
            Self::List(items) => lines(items.iter().map(|item| format!("- {}", plain(item)))),
            Self::Figures(_, figures) => lines(figures.iter().map(Figure::markdown)),
            Self::Parts(parts) => lines((1..).zip(*parts).map(|(number, part)| {
                let text = format!("{} {}", part.sentence, part.placing());
                format!("{number}. {}", plain(text.trim()))
            })),
            Self::Folded(title, blocks) => {
                let within = Vec::from_iter(blocks.iter().map(Self::markdown)).join("\n\n");
                format!("<details><summary>{title}</summary>\n\n{within}\n\n</details>")
            }
        }
    }
}

impl Figure<'_> {
    fn markdown(&self) -> String {
        let url = match self.source {
            Source::Svg(svg) => data_url("image/svg+xml", svg.as_bytes()),
            Source::Url(url) => url.to_owned(),
        };
        let caption = plain(&self.caption);
        format!("![{caption}]({url}) {caption}")
    }
}

fn lines(all: impl Iterator<Item = String>) -> String {
    Vec::from_iter(all).join("\n")
}

fn link(name: &str, class: usize) -> String {
    format!("[{}](#class{})", plain(name), class + 1)
}

fn linked(words: &Words) -> String {
    let run = |(text, class): &(String, Option<usize>)| {
        class.map_or_else(|| plain(text), |at| link(text, at))
    };
    words.0.iter().map(run).collect()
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
