//! Reads a source one clause at a time, so that directives take effect and errors can be passed.

use std::borrow::Cow;

use lalrpop_util::ParseError;
use logos::Logos;

use super::brackets::ClauseParser;
use super::error::{Fault, SourceError};
use super::lexer::{Literal, Token};
use super::operators::{Fixity, Operators};
use super::resolver::Resolver;
use super::term::{Span, Term, View};

/// What text in double quotes stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quotes {
    #[default]
    String,
    Codes,
    Chars,
    Atom,
}

/// The settings that a program can change while it is being read.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    pub operators: Operators,
    pub double_quotes: Quotes,
    /// Reads the answer-set tuple `(a,)` as `a`.
    pub trailing_commas: bool,
}

/// An argument of a flat fact.
pub enum Leaf<'text> {
    Atom(Cow<'text, str>),
    Integer(i64),
    Float(f64),
}

type Located<'text> = (usize, Token<'text>, usize);

/// A position in a source text.
pub struct Reader<'text> {
    file: &'text str,
    text: &'text str,
    offset: usize,
    needs_full_stop: bool,
    ran_out: bool,
}

impl<'text> Reader<'text> {
    /// Starts at the top of `text`. Errors name `file`.
    pub fn new(file: &'text str, text: &'text str) -> Self {
        Self {
            file,
            text,
            offset: 0,
            needs_full_stop: true,
            ran_out: false,
        }
    }

    /// Continues from a byte offset that [`Reader::offset`] gave.
    pub fn starting_at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Lets the end of the text stand for the last full stop.
    pub fn without_full_stop(self) -> Self {
        Self {
            needs_full_stop: false,
            ..self
        }
    }

    /// How many bytes have been read.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Whether the text ended before the last clause did, so that more text might complete it.
    pub fn ran_out(&self) -> bool {
        self.ran_out
    }

    /// The next clause, or `None` at the end. After an error, reading resumes behind the full stop.
    pub fn next_clause(&mut self, dialect: &Dialect) -> Option<Result<Term, SourceError>> {
        let clause = match self.clause_tokens(&dialect.operators) {
            Ok(tokens) if tokens.is_empty() => return None,
            Ok(tokens) => parse(tokens, dialect),
            Err(fault) => Err(fault),
        };
        Some(clause.map_err(|fault| self.error(fault.span, &fault.cause)))
    }

    /// Reads the next clause only if it is a fact of atoms and unsigned numbers, and gives its name.
    /// Large files hold little else, and this builds no term.
    pub fn next_flat_fact(&mut self, args: &mut Vec<Leaf<'text>>) -> Option<Cow<'text, str>> {
        let mut lexer = Token::lexer(self.text);
        lexer.bump(self.offset);
        let name = flat_term(&mut lexer, args)?;
        matches!(lexer.next()?, Ok(Token::End)).then(|| self.offset = lexer.span().end)?;
        Some(name)
    }

    /// Like [`Reader::next_flat_fact`], for such a term as the only argument of a fact. Gives both names.
    pub fn next_labelled_fact(
        &mut self,
        args: &mut Vec<Leaf<'text>>,
    ) -> Option<[Cow<'text, str>; 2]> {
        let mut lexer = Token::lexer(self.text);
        lexer.bump(self.offset);
        let names = [opening(&mut lexer)?, flat_term(&mut lexer, args)?];
        let ends = matches!(
            (lexer.next()?, lexer.next()?),
            (Ok(Token::Close(')')), Ok(Token::End))
        );
        ends.then(|| self.offset = lexer.span().end)?;
        Some(names)
    }

    /// The only term of the text.
    pub fn single_term(mut self, dialect: &Dialect) -> Result<Term, SourceError> {
        self.needs_full_stop = false;
        let term = self
            .next_clause(dialect)
            .ok_or_else(|| self.error(0..0, "a term is missing"))??;
        match self.next_clause(dialect).transpose()? {
            Some(extra) => {
                let span = extra.root().span().unwrap_or_default();
                Err(self.error(span, "nothing may follow the full stop"))
            }
            None => Ok(term),
        }
    }

    fn error(&self, span: Span, cause: &str) -> SourceError {
        SourceError::new(self.file, self.text, span, format!("syntax error: {cause}"))
    }

    fn clause_tokens(&mut self, operators: &Operators) -> Result<Vec<Located<'text>>, Fault> {
        let mut lexer = Token::lexer(self.text);
        lexer.bump(self.offset);
        let mut tokens = Vec::with_capacity(32);
        let mut fault = None;
        self.ran_out = true;
        while self.ran_out
            && let Some(token) = lexer.next()
        {
            self.ran_out = token != Ok(Token::End);
            match token {
                Ok(token) => push_token(&mut tokens, token, lexer.span(), operators),
                Err(error) => fault = fault.or(Some(error)),
            }
        }
        self.offset = lexer.span().end;
        if let Some(fault) = fault {
            return Err(fault);
        }
        check_brackets(&tokens)?;
        if self.ran_out
            && let Some(&(start, _, end)) = tokens.last()
        {
            if self.needs_full_stop {
                return Err(Fault::new(start..end, "a full stop is missing after this"));
            }
            tokens.push((end, Token::End, end));
        }
        Ok(tokens)
    }
}

/// A name and the bracket that touches it.
fn opening<'text>(lexer: &mut logos::Lexer<'text, Token<'text>>) -> Option<Cow<'text, str>> {
    let Ok(Token::Name(name)) = lexer.next()? else {
        return None;
    };
    lexer.remainder().starts_with('(').then(|| lexer.bump(1))?;
    Some(name)
}

fn flat_term<'text>(
    lexer: &mut logos::Lexer<'text, Token<'text>>,
    args: &mut Vec<Leaf<'text>>,
) -> Option<Cow<'text, str>> {
    let name = opening(lexer)?;
    args.clear();
    loop {
        args.push(match lexer.next()?.ok()? {
            Token::Name(atom) | Token::QuotedName(atom) => Leaf::Atom(atom),
            Token::Literal(Literal::Integer(number)) => Leaf::Integer(number),
            Token::Literal(Literal::Float(number)) => Leaf::Float(number),
            _ => return None,
        });
        match lexer.next()?.ok()? {
            Token::Comma => {}
            Token::Close(')') => return Some(name),
            _ => return None,
        }
    }
}

/// Adds a token, joining a `(` to the name that it touches unless that is an infix operator here.
fn push_token<'text>(
    tokens: &mut Vec<Located<'text>>,
    token: Token<'text>,
    span: Span,
    operators: &Operators,
) {
    if token == Token::Open('(')
        && let [
            ..,
            (start, Token::Open(opening @ ('[' | '{')), _),
            (_, Token::Close(closing @ (']' | '}')), end),
        ] = tokens[..]
        && end == span.start
        && (opening == '[') == (closing == ']')
    {
        tokens.truncate(tokens.len() - 2);
        tokens.push((
            start,
            Token::FunctorOpen(format!("{opening}{closing}").into()),
            span.end,
        ));
    } else if token == Token::Open('(')
        && let [before @ .., (_, last, end)] = tokens.as_mut_slice()
        && *end == span.start
        && let Token::Name(name) | Token::QuotedName(name) = last
        && !(before
            .last()
            .is_some_and(|(_, token, _)| ends_operand(token, operators))
            && operators.get(name, Fixity::Infix).is_some())
    {
        *last = Token::FunctorOpen(std::mem::take(name));
        *end = span.end;
    } else {
        tokens.push((span.start, token, span.end));
    }
}

fn ends_operand(token: &Token, operators: &Operators) -> bool {
    match token {
        Token::Name(name) => !operators.is_operator(name),
        Token::QuotedName(_) | Token::Variable(_) | Token::Literal(_) | Token::Close(_) => true,
        _ => false,
    }
}

/// Blames the bracket that is left open, where the parser would blame the end of the clause.
fn check_brackets(tokens: &[Located]) -> Result<(), Fault> {
    let mut open = Vec::new();
    for (start, token, end) in tokens {
        match *token {
            Token::FunctorOpen(_) => open.push(('(', *end)),
            Token::Open(bracket) => open.push((bracket, *end)),
            Token::Close(closing) => match (open.pop(), closing) {
                (Some(('(', _)), ')') | (Some(('[', _)), ']') | (Some(('{', _)), '}') => {}
                (Some((opening, _)), _) => {
                    let cause = format!("`{closing}` does not close `{opening}`");
                    return Err(Fault::new(*start..*end, cause));
                }
                (None, _) => {
                    return Err(Fault::new(
                        *start..*end,
                        format!("`{closing}` closes nothing"),
                    ));
                }
            },
            _ => {}
        }
    }
    open.pop().map_or(Ok(()), |(bracket, end)| {
        Err(Fault::new(
            end - 1..end,
            format!("this `{bracket}` is never closed"),
        ))
    })
}

fn parse(tokens: Vec<Located>, dialect: &Dialect) -> Result<Term, Fault> {
    let mut resolver = Resolver::new(dialect);
    match ClauseParser::new().parse(&mut resolver, tokens.into_iter().map(Ok)) {
        Ok(root) => Ok(resolver.builder.finish(root)),
        Err(ParseError::User { error }) => Err(error),
        Err(
            ParseError::UnrecognizedToken {
                token: (at, ..), ..
            }
            | ParseError::ExtraToken { token: (at, ..) }
            | ParseError::InvalidToken { location: at }
            | ParseError::UnrecognizedEof { location: at, .. },
        ) => Err(Fault::new(at..at + 1, "a term is missing before this")),
    }
}

/// Reads one term with the standard operators. Its full stop is optional.
pub fn parse_term(text: &str) -> Result<Term, SourceError> {
    Reader::new("term", text).single_term(&Dialect::default())
}

/// Reads every clause of `text` with the standard operators, and runs no directive.
pub fn parse_clauses(file: &str, text: &str) -> Result<Vec<Term>, SourceError> {
    let (mut reader, dialect) = (Reader::new(file, text), Dialect::default());
    std::iter::from_fn(|| reader.next_clause(&dialect)).collect()
}

/// The number that `text` spells, with an optional sign and nothing after it.
pub fn parse_number(text: &str) -> Option<Term> {
    let text = text.trim_start();
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let mut lexer = Token::lexer(unsigned);
    if !matches!(lexer.next()?, Ok(Token::Literal(_))) || lexer.span() != (0..unsigned.len()) {
        return None;
    }
    let term = parse_term(text.strip_prefix('+').unwrap_or(text)).ok()?;
    matches!(
        term.view(),
        View::Integer(_) | View::BigInteger(_) | View::Float(_)
    )
    .then_some(term)
}
