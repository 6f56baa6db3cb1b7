//! How single atoms, strings, floats and variables are spelt.

use std::borrow::Cow;

use super::lexer::is_word_character;
use super::literal::ESCAPES;

pub fn is_symbol_character(character: char) -> bool {
    "+-*/\\^<>=~:.?@#&$".contains(character)
}

/// An atom as `writeq/1` prints it: in quotes only if it would not read back without them.
pub fn quote_atom(name: &str) -> Cow<'_, str> {
    let is_word = name.starts_with(|first: char| first.is_alphabetic() && !first.is_uppercase())
        && name.chars().all(is_word_character);
    let is_symbol = name.chars().all(is_symbol_character)
        && !matches!(name, "" | ".")
        && !name.starts_with("/*");
    if is_word || is_symbol || matches!(name, "[]" | "{}" | "!" | ";") {
        name.into()
    } else {
        quote(name, '\'').into()
    }
}

pub fn quote(text: &str, mark: char) -> String {
    let mut quoted = String::from(mark);
    for character in text.chars() {
        if character == mark || character == '\\' {
            quoted.extend(['\\', character]);
        } else if let Some(&(letter, _)) = ESCAPES.iter().find(|pair| pair.1 == character) {
            quoted.extend(['\\', letter]);
        } else if character.is_control() {
            quoted.push_str(&format!("\\x{:X}\\", character as u32));
        } else {
            quoted.push(character);
        }
    }
    quoted.push(mark);
    quoted
}

/// The shortest text that reads back as `value`, always with a decimal point.
pub fn format_float(value: f64) -> String {
    if value.is_nan() {
        return "1.5NaN".into();
    }
    if value.is_infinite() {
        return format!("{:.1}Inf", value.signum());
    }
    // The range in which C's `%.15g` writes no exponent.
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        return format!("{value:?}");
    }
    let text = format!("{value:e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let point = if digits.contains('.') { "" } else { ".0" };
    format!("{digits}{point}e{:+}", exponent.parse::<i32>().unwrap_or(0))
}

/// `A` to `Z`, then `A1` to `Z1`, and so on.
pub fn variable_name(number: usize) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    match number / 26 {
        0 => letter.to_string(),
        round => format!("{letter}{round}"),
    }
}

/// With more slips than one in so many letters, or than this in all, any short name would pass for another.
const LETTERS_A_SLIP: usize = 3;
const MOST_SLIPS: usize = 2;

/// How many slips of the hand turn `meant` into `typed`, if they are so few that it may have been meant.
pub fn slips(typed: &str, meant: &str) -> Option<usize> {
    let slips = strsim::damerau_levenshtein(typed, meant);
    (slips <= (typed.len() / LETTERS_A_SLIP).min(MOST_SLIPS)).then_some(slips)
}
