//! Turns a flat run of items into a term by operator precedence, on an explicit stack.

use std::borrow::Cow;

use num_bigint::BigInt;
use smallvec::SmallVec;

use super::builder::TermBuilder;
use super::error::Fault;
use super::lexer::Literal;
use super::operators::{Fixity, Operator};
use super::reader::{Dialect, Quotes};
use super::term::{CONS, NIL, NodeId, Span};

/// A token, or a bracketed part that is already a term.
pub struct Item<'text> {
    pub kind: ItemKind<'text>,
    pub span: Span,
}

pub enum ItemKind<'text> {
    Name(Cow<'text, str>),
    QuotedName(Cow<'text, str>),
    Literal(Literal),
    Comma,
    Bar,
    Term(NodeId),
}

impl Item<'_> {
    fn name(&self) -> Option<&str> {
        match &self.kind {
            ItemKind::Name(name) | ItemKind::QuotedName(name) => Some(name),
            ItemKind::Comma => Some(","),
            ItemKind::Bar => Some("|"),
            ItemKind::Literal(_) | ItemKind::Term(_) => None,
        }
    }

    fn is_separator(&self) -> bool {
        matches!(self.kind, ItemKind::Comma | ItemKind::Bar)
    }

    fn missing_term(&self, side: &str) -> Fault {
        let name = self.name().unwrap_or_default();
        Fault::new(
            self.span.clone(),
            format!("a term is missing {side} `{name}`"),
        )
    }
}

struct Operand {
    node: NodeId,
    priority: u16,
    span: Span,
}

/// An operator that waits for its right operand.
struct Waiting<'run> {
    name: &'run str,
    span: Span,
    operator: Operator,
    left: Option<Operand>,
}

pub struct Resolver<'dialect> {
    pub builder: TermBuilder,
    dialect: &'dialect Dialect,
}

impl<'dialect> Resolver<'dialect> {
    pub fn new(dialect: &'dialect Dialect) -> Self {
        Self {
            builder: TermBuilder::new(),
            dialect,
        }
    }

    pub fn variable(&mut self, name: &str) -> NodeId {
        self.builder.variable(name)
    }

    pub fn placed<'text>(&mut self, node: NodeId, span: Span) -> ItemKind<'text> {
        self.builder.place(node, span);
        ItemKind::Term(node)
    }

    pub fn parenthesised(&mut self, run: &[Item]) -> Result<NodeId, Fault> {
        match run {
            [
                terms @ ..,
                Item {
                    kind: ItemKind::Comma,
                    ..
                },
            ] if self.dialect.trailing_commas && !terms.is_empty() => self.term(terms),
            _ => self.term(run),
        }
    }

    pub fn compound(&mut self, name: &str, run: &[Item]) -> Result<NodeId, Fault> {
        let args = self.arguments(run)?;
        Ok(self.builder.compound(name, &args))
    }

    pub fn list(&mut self, run: Option<&[Item]>) -> Result<NodeId, Fault> {
        let Some(run) = run else {
            return Ok(self.builder.atom(NIL));
        };
        let Some(bar) = run
            .iter()
            .position(|item| matches!(item.kind, ItemKind::Bar))
        else {
            let items = self.arguments(run)?;
            return Ok(self.builder.list(&items));
        };
        let (items, tail) = (&run[..bar], &run[bar + 1..]);
        if items.is_empty() || tail.is_empty() {
            return Err(run[bar].missing_term("beside"));
        }
        if let Some(extra) = tail.iter().find(|item| item.is_separator()) {
            return Err(Fault::new(
                extra.span.clone(),
                "only one term may follow `|` in a list",
            ));
        }
        let (items, tail) = (self.arguments(items)?, self.term(tail)?);
        Ok(self.builder.chain(CONS, &items, tail))
    }

    pub fn braced(&mut self, run: Option<&[Item]>) -> Result<NodeId, Fault> {
        let content = run.map(|run| self.term(run)).transpose()?;
        Ok(self.builder.compound("{}", content.as_slice()))
    }

    fn arguments(&mut self, run: &[Item]) -> Result<SmallVec<[NodeId; 8]>, Fault> {
        let mut args = SmallVec::new();
        let mut start = 0;
        for part in run.split(|item| matches!(item.kind, ItemKind::Comma)) {
            if part.is_empty() {
                return Err(run[start.min(run.len() - 1)].missing_term("beside"));
            }
            args.push(self.term(part)?);
            start += part.len() + 1;
        }
        Ok(args)
    }

    /// The term that a non-empty run spells.
    pub fn term(&mut self, mut run: &[Item]) -> Result<NodeId, Fault> {
        let mut waiting = SmallVec::<[Waiting; 4]>::new();
        'operands: loop {
            while let Some((name, operator)) = self.prefix_operator(run) {
                waiting.push(Waiting {
                    name,
                    span: run[0].span.clone(),
                    operator,
                    left: None,
                });
                run = &run[1..];
            }
            let mut operand = self.operand(&mut run)?;
            while let Some(item) = run.split_off_first() {
                let (name, operator) = self.following_operator(item, run)?;
                while let Some(top) = waiting.pop() {
                    if top.operator.priority > operator.left_limit() {
                        waiting.push(top);
                        break;
                    }
                    operand = self.apply(top, operand)?;
                }
                if operator.kind.fixity() == Fixity::Infix {
                    let span = item.span.clone();
                    waiting.push(Waiting {
                        name,
                        span,
                        operator,
                        left: Some(operand),
                    });
                    continue 'operands;
                }
                let node = self.builder.compound(name, &[operand.node]);
                operand = self.finish(node, operator.priority, operand.span.start..item.span.end);
            }
            while let Some(top) = waiting.pop() {
                operand = self.apply(top, operand)?;
            }
            return Ok(operand.node);
        }
    }

    fn operator(&self, item: &Item, fixity: Fixity) -> Option<Operator> {
        self.dialect.operators.get(item.name()?, fixity)
    }

    /// The operator that starts `run`, unless it stands there as a plain atom or a number's sign.
    fn prefix_operator<'run>(&self, run: &'run [Item]) -> Option<(&'run str, Operator)> {
        let [
            first @ Item {
                kind: ItemKind::Name(name),
                ..
            },
            next,
            rest @ ..,
        ] = run
        else {
            return None;
        };
        let operator = self.operator(first, Fixity::Prefix)?;
        let is_left_operand = next.is_separator()
            || self.is_only_infix(next) && rest.first().is_some_and(|it| !self.is_only_infix(it));
        (!is_left_operand && signed_number(run).is_none()).then_some((name, operator))
    }

    fn is_only_infix(&self, item: &Item) -> bool {
        self.operator(item, Fixity::Infix).is_some()
            && self.operator(item, Fixity::Prefix).is_none()
    }

    /// The infix or postfix operator that `item` must be, as it follows an operand.
    fn following_operator<'run>(
        &self,
        item: &'run Item,
        rest: &[Item],
    ) -> Result<(&'run str, Operator), Fault> {
        let name = item.name().unwrap_or_default();
        let postfix = self.operator(item, Fixity::Postfix);
        match (self.operator(item, Fixity::Infix), rest.first()) {
            (Some(infix), Some(next)) if postfix.is_none() || !self.is_only_infix(next) => {
                Ok((name, infix))
            }
            (Some(_), None) if postfix.is_none() => Err(item.missing_term("after")),
            _ => postfix.map(|postfix| (name, postfix)).ok_or_else(|| {
                let cause = "an operator, a comma or a full stop is missing before this";
                Fault::new(item.span.clone(), cause)
            }),
        }
    }

    fn operand(&mut self, run: &mut &[Item]) -> Result<Operand, Fault> {
        if let Some(negated) = signed_number(run) {
            let span = run[0].span.start..run[1].span.end;
            *run = &run[2..];
            let node = self.literal(&negated);
            return Ok(self.finish(node, 0, span));
        }
        let item = &run[0];
        *run = &run[1..];
        let span = item.span.clone();
        let node = match &item.kind {
            ItemKind::Name(name) | ItemKind::QuotedName(name) => self.builder.atom(name),
            ItemKind::Literal(literal) => self.literal(literal),
            ItemKind::Term(node) => {
                return Ok(Operand {
                    node: *node,
                    priority: 0,
                    span,
                });
            }
            ItemKind::Comma | ItemKind::Bar => return Err(item.missing_term("before")),
        };
        Ok(self.finish(node, 0, span))
    }

    fn literal(&mut self, literal: &Literal) -> NodeId {
        match literal {
            Literal::Integer(value) => self.builder.integer(*value),
            Literal::BigInteger(value) => self.builder.big_integer((**value).clone()),
            Literal::Float(value) => self.builder.float(*value),
            Literal::DoubleQuoted(text) => self.text(text, self.dialect.double_quotes),
            Literal::BackQuoted(text) => self.text(text, Quotes::Codes),
        }
    }

    fn text(&mut self, text: &str, quotes: Quotes) -> NodeId {
        let builder = &mut self.builder;
        let items: Vec<_> = match quotes {
            Quotes::String => return builder.string(text),
            Quotes::Atom => return builder.atom(text),
            Quotes::Codes => text
                .chars()
                .map(|next| builder.integer(next as i64))
                .collect(),
            Quotes::Chars => text
                .chars()
                .map(|next| builder.atom(&next.to_string()))
                .collect(),
        };
        builder.list(&items)
    }

    fn apply(&mut self, waiting: Waiting, right: Operand) -> Result<Operand, Fault> {
        let Waiting {
            name,
            span,
            operator,
            left,
        } = waiting;
        if right.priority > operator.right_limit() {
            let cause =
                format!("operator priority clash: put brackets around an operand of `{name}`");
            return Err(Fault::new(span, cause));
        }
        Ok(match left {
            Some(left) => {
                let node = self.builder.compound(name, &[left.node, right.node]);
                self.finish(node, operator.priority, left.span.start..right.span.end)
            }
            // Nothing is ambiguous in `X = \+ a`, so a prefix operator never clashes.
            None => {
                let node = self.builder.compound(name, &[right.node]);
                self.finish(node, 0, span.start..right.span.end)
            }
        })
    }

    fn finish(&mut self, node: NodeId, priority: u16, span: Span) -> Operand {
        self.builder.place(node, span.clone());
        Operand {
            node,
            priority,
            span,
        }
    }
}

/// The negative number that starts `run`, if a minus sign touches a number there.
fn signed_number(run: &[Item]) -> Option<Literal> {
    let [
        Item {
            kind: ItemKind::Name(sign),
            span,
        },
        number,
        ..,
    ] = run
    else {
        return None;
    };
    match &number.kind {
        ItemKind::Literal(literal) if sign == "-" && span.end == number.span.start => {
            negated(literal)
        }
        _ => None,
    }
}

fn negated(literal: &Literal) -> Option<Literal> {
    match literal {
        Literal::Integer(value) => Some(Literal::Integer(-value)),
        Literal::BigInteger(value) => Some(Literal::BigInteger(Box::new(-BigInt::clone(value)))),
        Literal::Float(value) => Some(Literal::Float(-value)),
        Literal::DoubleQuoted(_) | Literal::BackQuoted(_) => None,
    }
}
