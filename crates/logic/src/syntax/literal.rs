//! The values of numbers and quoted text.

use std::borrow::Cow;

use num_bigint::BigInt;

use super::error::Fault;
use super::lexer::{Literal, Scanner};

/// The letter after a backslash, and the character that the two stand for.
pub const ESCAPES: [(char, char); 7] = [
    ('a', '\x07'),
    ('b', '\x08'),
    ('t', '\t'),
    ('n', '\n'),
    ('v', '\x0b'),
    ('f', '\x0c'),
    ('r', '\r'),
];

fn integer(lexer: &Scanner<'_>, digits: &str, radix: u32) -> Result<Literal, Fault> {
    let invalid = || Fault::new(lexer.span(), format!("not a number in base {radix}"));
    if !(2..=36).contains(&radix) {
        return Err(invalid());
    }
    if let Ok(small) = i64::from_str_radix(digits, radix) {
        return Ok(Literal::Integer(small));
    }
    let value = BigInt::parse_bytes(digits.as_bytes(), radix).ok_or_else(invalid)?;
    Ok(Literal::BigInteger(Box::new(value)))
}

pub fn decimal(lexer: &mut Scanner<'_>) -> Result<Literal, Fault> {
    integer(lexer, lexer.slice(), 10)
}

/// An integer such as `0xff` or `16'ff`.
pub fn prefixed(lexer: &mut Scanner<'_>) -> Result<Literal, Fault> {
    let text = lexer.slice();
    match (text.split_once('\''), text.split_at(2)) {
        (Some((radix, digits)), _) => integer(lexer, digits, radix.parse().unwrap_or(0)),
        (None, ("0x", digits)) => integer(lexer, digits, 16),
        (None, ("0o", digits)) => integer(lexer, digits, 8),
        (None, (_, digits)) => integer(lexer, digits, 2),
    }
}

pub fn float(lexer: &mut Scanner<'_>) -> Result<Literal, Fault> {
    let value = match lexer.slice() {
        text if text.ends_with("Inf") => Some(f64::INFINITY),
        text if text.ends_with("NaN") => Some(f64::NAN),
        text => text.parse().ok().filter(|value: &f64| value.is_finite()),
    };
    value
        .map(Literal::Float)
        .ok_or_else(|| Fault::new(lexer.span(), "this float is too large"))
}

/// The code of the character after `0'`.
pub fn character_code(lexer: &mut Scanner<'_>) -> Result<Literal, Fault> {
    let character = match take(lexer) {
        Some('\\') => escape(lexer)?,
        Some('\'') => {
            skip(lexer, '\'');
            Some('\'')
        }
        other => other,
    };
    character
        .map(|character| Literal::Integer(character as i64))
        .ok_or_else(|| Fault::new(lexer.span(), "a character must follow 0'"))
}

/// The text up to the closing `quote`, with its escapes replaced.
pub fn quoted<'text>(lexer: &mut Scanner<'text>, quote: char) -> Result<Cow<'text, str>, Fault> {
    let opening = lexer.span();
    let mut text = String::new();
    // A bad escape is reported only at the closing quote, so that reading resumes in step.
    let mut fault = None;
    loop {
        match take(lexer) {
            None => return Err(Fault::new(opening, "this quote is never closed")),
            Some('\\') => match escape(lexer) {
                Ok(character) => text.extend(character),
                Err(error) => fault = fault.or(Some(error)),
            },
            Some(next) if next == quote && !skip(lexer, quote) => {
                return fault.map_or(Ok(text.into()), Err);
            }
            Some(next) => text.push(next),
        }
    }
}

/// What follows a backslash. A line continuation stands for no character.
fn escape(lexer: &mut Scanner<'_>) -> Result<Option<char>, Fault> {
    let start = lexer.span().end - 1;
    let character = if lexer.remainder().starts_with(|next: char| next.is_digit(8)) {
        delimited_code(lexer, 8)
    } else {
        match take(lexer) {
            Some('\r') if skip(lexer, '\n') => return Ok(None),
            Some('\n') => return Ok(None),
            Some('c') => {
                let rest = lexer.remainder();
                lexer.bump(rest.len() - rest.trim_start().len());
                return Ok(None);
            }
            Some('x') => delimited_code(lexer, 16),
            Some('u') => code(lexer, 16, 4),
            Some('U') => code(lexer, 16, 8),
            Some('e') => Some('\x1b'),
            Some('s') => Some(' '),
            Some(same @ ('\\' | '\'' | '"' | '`')) => Some(same),
            letter => ESCAPES
                .iter()
                .find(|pair| Some(pair.0) == letter)
                .map(|pair| pair.1),
        }
    };
    character
        .map(Some)
        .ok_or_else(|| Fault::new(start..lexer.span().end, "unknown escape sequence"))
}

fn delimited_code(lexer: &mut Scanner<'_>, radix: u32) -> Option<char> {
    let character = code(lexer, radix, usize::MAX);
    skip(lexer, '\\');
    character
}

fn code(lexer: &mut Scanner<'_>, radix: u32, most_digits: usize) -> Option<char> {
    let rest = lexer.remainder();
    let digits = rest
        .chars()
        .take(most_digits)
        .take_while(|next| next.is_digit(radix))
        .count();
    lexer.bump(digits);
    char::from_u32(u32::from_str_radix(&rest[..digits], radix).ok()?)
}

fn take(lexer: &mut Scanner<'_>) -> Option<char> {
    let next = lexer.remainder().chars().next()?;
    lexer.bump(next.len_utf8());
    Some(next)
}

fn skip(lexer: &mut Scanner<'_>, expected: char) -> bool {
    lexer.remainder().starts_with(expected) && take(lexer).is_some()
}
