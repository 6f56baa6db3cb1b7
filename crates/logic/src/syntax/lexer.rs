//! Prolog's tokens.

use std::borrow::Cow;

use logos::{FilterResult, Lexer, Logos};
use num_bigint::BigInt;

use super::error::Fault;
use super::literal::{character_code, decimal, float, prefixed, quoted};

/// A number or a piece of quoted text.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Integer(i64),
    BigInteger(Box<BigInt>),
    Float(f64),
    DoubleQuoted(Box<str>),
    BackQuoted(Box<str>),
}

#[derive(Logos, Clone, Debug, PartialEq)]
#[logos(error(Fault, stray_character))]
#[logos(skip r"[ \t\r\n\x0b\x0c\u{a0}\u{feff}]+")]
#[logos(skip(r"%[^\n]*", allow_greedy = true))]
#[logos(subpattern symbol = r"[-+*/\\^<>=~:.?@#&$]")]
pub enum Token<'text> {
    #[regex("[a-z]", |lexer| Cow::Borrowed(word(lexer)))]
    Name(Cow<'text, str>),

    #[token("'", |lexer| quoted(lexer, '\''))]
    QuotedName(Cow<'text, str>),

    #[regex("[A-Z_]", word)]
    Variable(&'text str),

    #[regex("[0-9]+(_[0-9]+)*", decimal)]
    #[regex("0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|[1-9][0-9]?'[0-9a-zA-Z]+", prefixed)]
    #[regex(r"[0-9]+(\.[0-9]+(Inf|NaN)?|(\.[0-9]+)?[eE][-+]?[0-9]+)", float)]
    #[token("0'", character_code)]
    #[token("\"", |lexer| quoted(lexer, '"').map(|text| Literal::DoubleQuoted(text.into())))]
    #[token("`", |lexer| quoted(lexer, '`').map(|text| Literal::BackQuoted(text.into())))]
    Literal(Literal),

    #[token(",")]
    Comma,

    #[token("|")]
    Bar,

    #[regex(r"[(\[{]", |lexer| lexer.slice().chars().next())]
    Open(char),

    #[regex(r"[)\]}]", |lexer| lexer.slice().chars().next())]
    Close(char),

    /// A name and the `(` that touches it. The reader joins the two.
    FunctorOpen(Cow<'text, str>),

    /// The full stop after a clause.
    // Callbacks that choose the token themselves must be attached to a variant without data.
    #[regex(
        r"([-+*\\^<>=~:.?@#&$]|/[-+/\\^<>=~:.?@#&$])(?&symbol)*|[/!;]",
        symbols
    )]
    #[regex(r"[\u{a1}-\u{fefe}\u{ff00}-\u{10ffff}]", beyond_ascii)]
    #[token("/*", block_comment)]
    End,
}

pub type Scanner<'text> = Lexer<'text, Token<'text>>;

pub fn is_word_character(character: char) -> bool {
    character == '_' || character.is_alphanumeric()
}

fn word<'text>(lexer: &mut Scanner<'text>) -> &'text str {
    let rest = lexer.remainder();
    lexer.bump(
        rest.find(|next| !is_word_character(next))
            .unwrap_or(rest.len()),
    );
    lexer.slice()
}

fn beyond_ascii<'text>(lexer: &mut Scanner<'text>) -> Token<'text> {
    let first = lexer.slice();
    if first.starts_with(char::is_uppercase) {
        Token::Variable(word(lexer))
    } else if first.starts_with(char::is_alphabetic) {
        Token::Name(word(lexer).into())
    } else {
        Token::Name(first.into())
    }
}

fn symbols<'text>(lexer: &mut Scanner<'text>) -> Token<'text> {
    let next = lexer.remainder().chars().next();
    if lexer.slice() == "." && next.is_none_or(|next| next.is_whitespace() || next == '%') {
        Token::End
    } else {
        Token::Name(lexer.slice().into())
    }
}

fn block_comment(lexer: &mut Scanner<'_>) -> FilterResult<(), Fault> {
    let opening = lexer.span();
    let rest = lexer.remainder();
    let end = rest.find("*/");
    lexer.bump(end.map_or(rest.len(), |end| end + 2));
    match end {
        Some(_) => FilterResult::Skip,
        None => FilterResult::Error(Fault::new(opening, "this comment is never closed")),
    }
}

fn stray_character(lexer: &mut Scanner<'_>) -> Fault {
    Fault::new(
        lexer.span(),
        format!("unexpected character {:?}", lexer.slice()),
    )
}
