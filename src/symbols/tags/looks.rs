//! Telling a designator from a type, a value and a rating, by its characters alone.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::facts::letters;
use crate::model::{Look, TextKind};

/// The first that matches a line decides.
const PATTERNS: [(TextKind, &str); 9] = [
    (
        TextKind::LineNumber,
        r#"^(\S*\d("|”|'')-\S+-\S+|(\S+-){4}\S+|\d+-[A-Z]+-\d\S*-\S+)$"#,
    ),
    (TextKind::Number, r"^\d*[.,]?\d+$"),
    (
        TextKind::Rating,
        r"^±?(\d+/)?\d*[.,]?\d+ ?([mk]?(V|W|A)(AC|DC|ac|dc)?\d?|v|%|ppm)([ /,].*)?$",
    ),
    (TextKind::Type, r"^[1-4][NS][A-Z]?\d{3,}\S*$"),
    (
        TextKind::Quantity,
        r"^(\d*[.,]?\d+ ?((?i:meg|[pnumkr])|[µμ]|F|H|Ω|Ω|[Oo]hms?)\d{0,3}|[pnuµμ]\d{1,3}) ?((?i:fd|f|h|hz|r|ohms?)|Ω|Ω)?([ /,(].*)?$",
    ),
    (
        TextKind::Quantity,
        r"^\d*[.,]?\d+[ /]+\(?[\d.,/]+ ?(m?W|V|%).*$",
    ),
    (TextKind::Type, r"^[A-Z]{2,}\d{3}\S*$"),
    (TextKind::Designator, r"^[A-Za-z]{1,4}([-_./]\S*)?\d\S*$"),
    (TextKind::Type, r"^(\d+[A-Z]+\d|[A-Z]{5,}-?\d)\S*$"),
];

/// More words than this are a phrase.
const MOST_WORDS: usize = 2;

pub fn kind_of(text: &str) -> TextKind {
    static COMPILED: LazyLock<[(TextKind, Regex); PATTERNS.len()]> = LazyLock::new(|| {
        PATTERNS.map(|(kind, text)| (kind, Regex::new(text).expect("the pattern is valid")))
    });
    let has_digit = text.contains(|letter: char| letter.is_ascii_digit());
    match (COMPILED.iter()).find(|(_, pattern)| has_digit && pattern.is_match(text)) {
        Some(&(kind, _)) => kind,
        None if text.split_whitespace().count() <= MOST_WORDS => TextKind::Word,
        None => TextKind::Phrase,
    }
}

/// What the lines of one kind share within a class: a designator's letters, or whether a quantity is a tiny one.
pub fn family(text: &str, kind: TextKind) -> &str {
    let first = text.split([' ', '/']).next().unwrap_or_default();
    match kind {
        TextKind::Designator => letters(text),
        TextKind::Quantity if first.contains(['p', 'n', 'u', 'µ', 'μ', 'F', 'H']) => "tiny",
        _ => "",
    }
}

pub fn fits(look: &Look, text: &str, kind: TextKind) -> bool {
    match look {
        Look::Kind(own) => *own == kind,
        Look::Lettered(own) => {
            matches!(kind, TextKind::Designator | TextKind::Type) && letters(text) == own
        }
        Look::Pattern(_, pattern) => pattern.is_match(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_have_the_kinds_that_an_engineer_would_give_them() {
        let cases = [
            (TextKind::Designator, "R12|U12A|D-VG20-0002|FD-104/B|R47"),
            (TextKind::Type, "TL071|1N4148|2N3904|74HC04|MMBT3906"),
            (
                TextKind::Quantity,
                "u1|4k7|.1uF|10UF|1MEG|4.7 kΩ|22p (X7R)|0R5|330 1/4W",
            ),
            (TextKind::Number, "470|4,700|.01"),
            (TextKind::Rating, "16V|9 V|100mW/1%|1/4W|5%|3V3"),
            (
                TextKind::LineNumber,
                "2\"-CW-1001|50-CW-1001-A1|DN80-MS-14-A-HC",
            ),
            (TextKind::Word, "GND|+12V|LED red"),
            (TextKind::Phrase, "see note 4"),
        ];
        for (kind, lines) in cases {
            (lines.split('|')).for_each(|line| assert_eq!(kind_of(line), kind, "{line}"));
        }
    }
}
