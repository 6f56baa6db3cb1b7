//! Turns answer-set text into what the Prolog reader takes. Every byte keeps its place, so that
//! errors point at the right one.

use std::ops::Range;

const RESPELLINGS: [(&str, &str); 3] = [("!=", "\\="), ("#count", "count^"), ("#const", "?-    ")];
/// These say nothing about which programs are allowed.
const IGNORED: [&str; 2] = ["#show", "#defined"];

/// An error gives the start of a comment that never ends.
pub fn respell(text: &str) -> Result<String, Range<usize>> {
    let mut respelt = String::with_capacity(text.len());
    while let Some(first) = text[respelt.len()..].chars().next() {
        let (at, rest) = (respelt.len(), &text[respelt.len()..]);
        let line = || rest.lines().next().unwrap_or(rest);
        let blank = if rest.starts_with("%*") {
            // A rule of stars is meant as one line, if nothing closes it.
            comment_length(rest)
                .or(rest.starts_with("%**").then(|| line().len()))
                .ok_or(at..at + 2)?
        } else if rest.starts_with("/*") {
            rest.find("*/").ok_or(at..at + 2)? + 2
        } else if first == '%' {
            line().len()
        } else if IGNORED.iter().any(|word| rest.starts_with(word)) {
            rest.find('.').map_or(rest.len(), |stop| stop + 1)
        } else {
            0
        };
        if blank > 0 {
            respelt.extend(
                rest.bytes()
                    .take(blank)
                    .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
            );
        } else if let Some((_, ours)) = RESPELLINGS
            .iter()
            .find(|(theirs, _)| rest.starts_with(theirs))
        {
            respelt += ours;
        } else if let '"' | '\'' = first
            && let Some(end) = line()[1..].find(first)
        {
            respelt += &rest[..end + 2];
        } else {
            respelt.push(first);
        }
    }
    Ok(respelt)
}

/// The length of the `%* ... *%` that `text` starts with. Such comments nest.
fn comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"%*" => (depth, at) = (depth + 1, at + 2),
            b"*%" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}
