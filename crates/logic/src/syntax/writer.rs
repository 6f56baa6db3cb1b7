//! Writes terms as text that reads back, with no more brackets and spaces than it needs.

use std::borrow::Cow;

use super::lexer::is_word_character;
use super::operators::{ARGUMENT_PRIORITY, CLAUSE_PRIORITY, Fixity, Operator, Operators};
use super::spelling::{format_float, is_symbol_character, quote, quote_atom, variable_name};
use super::term::{Args, CONS, NIL, TermRef, View};

/// The choices of `write_term/2`.
#[derive(Clone, Copy)]
pub struct WriteOptions<'a> {
    pub operators: &'a Operators,
    pub quoted: bool,
    pub ignore_ops: bool,
    /// Writes `'$VAR'(0)` as `A`.
    pub number_vars: bool,
    /// Puts a space after each comma.
    pub spaced: bool,
    /// Brackets the term if its operator binds more loosely than this.
    pub priority: u16,
    /// Names, by index, that replace the variables' own.
    pub variable_names: &'a [String],
}

impl WriteOptions<'_> {
    /// As `writeq/1` writes.
    pub fn writeq() -> Self {
        Self {
            operators: Operators::standard(),
            quoted: true,
            ignore_ops: false,
            number_vars: true,
            spaced: false,
            priority: CLAUSE_PRIORITY,
            variable_names: &[],
        }
    }

    /// As a goal appears in a listing: quoted, with a space after each comma.
    pub fn listing() -> Self {
        Self {
            spaced: true,
            priority: ARGUMENT_PRIORITY,
            ..Self::writeq()
        }
    }
}

/// The text of `term`.
pub fn write_term(term: TermRef<'_>, options: &WriteOptions<'_>) -> String {
    let mut writer = Writer {
        options,
        text: String::new(),
        steps: Vec::new(),
        after_prefix: None,
    };
    writer.term(term, options.priority);
    while let Some(step) = writer.steps.pop() {
        writer.take(step);
    }
    writer.text
}

enum Step<'a> {
    Argument(TermRef<'a>),
    Operand(TermRef<'a>, u16),
    Infix(&'a str),
    Name(&'a str),
    Mark(&'static str),
    MoreArguments(Args<'a>),
    ListTail(TermRef<'a>),
}

struct Writer<'a, 'options> {
    options: &'options WriteOptions<'options>,
    text: String,
    /// What remains to be written, last first.
    steps: Vec<Step<'a>>,
    /// The prefix operator just written, which must not touch a bracket or become a sign.
    after_prefix: Option<&'a str>,
}

impl<'a> Writer<'a, '_> {
    fn take(&mut self, step: Step<'a>) {
        match step {
            Step::Argument(term) => self.term(term, ARGUMENT_PRIORITY),
            Step::Operand(term, limit) => match term.as_atom() {
                Some(name) if self.options.operators.is_operator(name) => {
                    self.open_bracket();
                    self.name(name);
                }
                _ => self.term(term, limit),
            },
            Step::Infix(name) => self.infix(name),
            Step::Name(name) => self.name(name),
            Step::Mark(mark) => self.text.push_str(mark),
            Step::MoreArguments(mut args) => match args.next() {
                Some(arg) => {
                    self.comma();
                    self.steps
                        .extend([Step::MoreArguments(args), Step::Argument(arg)]);
                }
                None => self.text.push(')'),
            },
            Step::ListTail(tail) => self.list_tail(tail),
        }
    }

    fn term(&mut self, term: TermRef<'a>, limit: u16) {
        match term.view() {
            View::Variable(variable) => {
                let given = self.options.variable_names.get(variable.index);
                self.token(given.map_or(variable.name, String::as_str));
            }
            View::Atom(name) => self.name(name),
            View::Integer(value) => self.token(&value.to_string()),
            View::BigInteger(value) => self.token(&value.to_string()),
            View::Float(value) => self.token(&format_float(value)),
            View::String(text) if self.options.quoted => self.token(&quote(text, '"')),
            View::String(text) => self.token(text),
            View::Compound(name, args) => self.compound(name, args, limit),
        }
    }

    fn compound(&mut self, name: &'a str, mut args: Args<'a>, limit: u16) {
        let first = args.at(0);
        if name == CONS && args.len() == 2 {
            self.token("[");
            self.steps
                .extend([Step::ListTail(args.at(1)), Step::Argument(first)]);
        } else if let Some(variable) = self.numbered_variable(name, args) {
            self.token(&variable);
        } else if name == "{}" && args.len() == 1 {
            self.token("{");
            self.steps.push(Step::Mark("}"));
            self.steps.push(match first.as_atom() {
                Some(name) => Step::Name(name),
                None => Step::Operand(first, CLAUSE_PRIORITY),
            });
        } else if let Some(operator) = self.operator(name, args.len()) {
            if operator.priority > limit {
                self.open_bracket();
            }
            self.operation(name, operator, args);
        } else {
            self.name(name);
            self.text.push('(');
            args.next();
            self.steps
                .extend([Step::MoreArguments(args), Step::Argument(first)]);
        }
    }

    fn numbered_variable(&self, name: &str, args: Args<'a>) -> Option<String> {
        if !self.options.number_vars || name != "$VAR" || args.len() != 1 {
            return None;
        }
        usize::try_from(args.at(0).as_integer()?)
            .ok()
            .map(variable_name)
    }

    fn operator(&self, name: &str, arity: usize) -> Option<Operator> {
        let get = |fixity| self.options.operators.get(name, fixity);
        match arity {
            _ if self.options.ignore_ops => None,
            1 => get(Fixity::Prefix).or_else(|| get(Fixity::Postfix)),
            2 => get(Fixity::Infix),
            _ => None,
        }
    }

    fn operation(&mut self, name: &'a str, operator: Operator, args: Args<'a>) {
        let left = Step::Operand(args.at(0), operator.left_limit());
        let right = Step::Operand(args.at(args.len() - 1), operator.right_limit());
        match operator.kind.fixity() {
            Fixity::Infix => self.steps.extend([right, Step::Infix(name), left]),
            Fixity::Postfix => self.steps.extend([Step::Name(name), left]),
            Fixity::Prefix => {
                self.name(name);
                self.after_prefix = Some(name);
                self.steps.push(right);
            }
        }
    }

    fn infix(&mut self, name: &str) {
        match name {
            "," => self.comma(),
            "|" => self.text.push('|'),
            _ if name.starts_with(is_word_character) => {
                self.text.push(' ');
                self.name(name);
                self.text.push(' ');
            }
            _ => self.name(name),
        }
    }

    fn list_tail(&mut self, tail: TermRef<'a>) {
        if let Some([item, rest]) = tail.args_of(CONS) {
            self.comma();
            self.steps
                .extend([Step::ListTail(rest), Step::Argument(item)]);
        } else if tail.as_atom() == Some(NIL) {
            self.text.push(']');
        } else {
            self.text.push('|');
            self.steps.extend([Step::Mark("]"), Step::Argument(tail)]);
        }
    }

    fn open_bracket(&mut self) {
        self.token("(");
        self.steps.push(Step::Mark(")"));
    }

    fn comma(&mut self) {
        self.text
            .push_str(if self.options.spaced { ", " } else { "," });
    }

    fn name(&mut self, name: &str) {
        let spelt = if self.options.quoted {
            quote_atom(name)
        } else {
            Cow::Borrowed(name)
        };
        self.token(&spelt);
    }

    /// Appends `token`, after a space if it would otherwise run into what came before.
    fn token(&mut self, token: &str) {
        let prefix = self.after_prefix.take();
        if let (Some(last), Some(next)) = (self.text.chars().next_back(), token.chars().next()) {
            let joins = is_word_character(last) && is_word_character(next)
                || is_symbol_character(last) && is_symbol_character(next)
                || next == '\'' && (last == '\'' || last.is_ascii_digit())
                || prefix.is_some() && matches!(next, '(' | '{')
                || prefix == Some("-") && next.is_ascii_digit();
            if joins {
                self.text.push(' ');
            }
        }
        self.text.push_str(token);
    }
}
