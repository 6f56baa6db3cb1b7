//! The `vocabulary` command.

use super::LINE_WIDTH;
use crate::cli::Error;
use crate::cli::found::properties::PROPERTIES;
use crate::facts::{self, Predicate};

/// The name and arity of every predicate about a drawing, under its heading.
pub fn sections() -> Vec<(&'static str, Vec<(&'static str, usize)>)> {
    let functor = |predicate: &Predicate| (predicate.name(), predicate.parameters().count());
    let table = facts::sections()
        .map(|(heading, predicates)| (heading, predicates.iter().map(functor).collect()));
    let found = (
        "Found symbols",
        PROPERTIES
            .iter()
            .map(|property| property.functor())
            .collect(),
    );
    table.into_iter().chain([found]).collect()
}

pub fn overview() -> String {
    let mut text = String::new();
    for (heading, functors) in sections() {
        let mut line = String::from(" ");
        text.extend([heading, "\n"]);
        for indicator in functors
            .iter()
            .map(|(name, arity)| format!(" {name}/{arity}"))
        {
            if line.len() + indicator.len() > LINE_WIDTH {
                text.extend([&std::mem::replace(&mut line, " ".into()), "\n"]);
            }
            line.push_str(&indicator);
        }
        text.extend([&line, "\n"]);
    }
    text + "`vocabulary WORD` describes those of that name, or those that mention the word.\n"
}

/// The entries for the predicates called `word`, or else for all that mention it.
pub fn describe(word: &str) -> Result<String, Error> {
    let found = PROPERTIES
        .iter()
        .map(|property| format!("{}\n  {}\n", property.call, property.doc));
    let entries: Vec<_> = facts::predicates().map(entry).chain(found).collect();
    let matching = |test: &dyn Fn(&str) -> bool| {
        entries
            .iter()
            .filter(|entry| test(entry))
            .cloned()
            .collect::<String>()
    };
    let (call, lower) = (
        format!("{}(", word.split('/').next().unwrap_or(word)),
        word.to_lowercase(),
    );
    let texts = [
        matching(&|entry| entry.starts_with(&call)),
        matching(&|entry| entry.to_lowercase().contains(&lower)),
    ];
    Ok(texts
        .into_iter()
        .find(|text| !text.is_empty())
        .ok_or(format!("no drawing predicate mentions {word}"))?)
}

fn entry(predicate: &Predicate) -> String {
    let modes: String = predicate
        .ways
        .iter()
        .flat_map(|way| ["  ", way.pattern])
        .collect();
    let parameters: Vec<_> = predicate.parameters().map(String::from).collect();
    let meaning = format!(
        "Holds if {}. {}",
        predicate.in_english(&parameters),
        predicate.doc
    );
    format!("{}{modes}\n  {}\n", predicate.call, meaning.trim_end())
}
