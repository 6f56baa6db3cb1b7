//! Lays out a clause as a person would: a goal on each line, control constructs indented.

use rustc_hash::FxHashSet;

use super::operators::{ARGUMENT_PRIORITY, CLAUSE_PRIORITY, Operators};
use super::spelling::{is_symbol_character, variable_name};
use super::term::TermRef;
use super::writer::{WriteOptions, write_term};

/// Control constructs nested deeper than this are written on one line.
const DEEPEST_LAYOUT: usize = 24;
/// That of `\+` in the standard table.
const NEGATION_PRIORITY: u16 = 900;

/// The clause as `portray_clause/1` prints it, with its full stop and line end.
///
/// A variable that occurs once is written `_`. The others keep their names, except that a name
/// which starts with `_` is replaced by a free letter.
pub fn portray_clause(clause: TermRef<'_>) -> String {
    portray_clause_with(clause, Operators::standard())
}

/// Like [`portray_clause`], under a program's own operators.
pub fn portray_clause_with(clause: TermRef<'_>, operators: &Operators) -> String {
    let names = variable_names(clause);
    let options = WriteOptions {
        operators,
        variable_names: &names,
        ..WriteOptions::listing()
    };
    let mut layout = Layout {
        options,
        text: String::new(),
    };
    layout.clause(clause);
    if layout.text.ends_with(is_symbol_character) {
        layout.text.push(' ');
    }
    layout.text + ".\n"
}

/// The term as `write_canonical/1` prints it: without operators, and with variables named as in
/// [`portray_clause`].
pub fn write_canonical(term: TermRef<'_>) -> String {
    let variable_names = &variable_names(term);
    write_term(
        term,
        &WriteOptions {
            ignore_ops: true,
            number_vars: false,
            variable_names,
            ..WriteOptions::writeq()
        },
    )
}

fn variable_names(clause: TermRef<'_>) -> Vec<String> {
    let occurrences: Vec<_> = clause.subterms().filter_map(TermRef::as_variable).collect();
    let count = occurrences
        .iter()
        .map(|variable| variable.index + 1)
        .max()
        .unwrap_or(0);
    let mut uses = vec![0_usize; count];
    occurrences
        .iter()
        .for_each(|variable| uses[variable.index] += 1);

    let taken: FxHashSet<_> = occurrences.iter().map(|variable| variable.name).collect();
    let mut free = (0..)
        .map(variable_name)
        .filter(|name| !taken.contains(name.as_str()));
    let mut names = vec![String::new(); count];
    for variable in &occurrences {
        let name = &mut names[variable.index];
        if uses[variable.index] == 1 {
            name.push('_');
        } else if name.is_empty() && variable.name.starts_with('_') {
            name.extend(free.next());
        } else if name.is_empty() {
            name.push_str(variable.name);
        }
    }
    names
}

struct Layout<'a> {
    options: WriteOptions<'a>,
    text: String,
}

impl Layout<'_> {
    fn clause(&mut self, clause: TermRef<'_>) {
        let rule = [":-", "-->"]
            .into_iter()
            .find_map(|neck| Some((neck, clause.args_of(neck)?)));
        if let Some((neck, [head, body])) = rule {
            self.term(head, CLAUSE_PRIORITY - 1);
            if neck == "-->" || body.as_atom() != Some("true") {
                self.text.extend([" ", neck]);
                self.new_line(1);
                self.body(body, 1);
            }
        } else if let Some([directive]) = clause.args_of(":-") {
            self.text.push_str(":- ");
            self.term(directive, CLAUSE_PRIORITY - 1);
        } else {
            self.term(clause, CLAUSE_PRIORITY);
        }
    }

    fn body(&mut self, body: TermRef<'_>, depth: usize) {
        for (position, goal) in body.conjuncts().into_iter().enumerate() {
            if position > 0 {
                self.text.push(',');
                self.new_line(depth);
            }
            self.goal(goal, depth);
        }
    }

    fn goal(&mut self, goal: TermRef<'_>, depth: usize) {
        match goal.functor() {
            Some((";" | "->" | "*->", 2)) if depth < DEEPEST_LAYOUT => {
                self.text.push_str("(   ");
                self.branches(goal, depth);
                self.new_line(depth);
                self.text.push(')');
            }
            Some(("\\+", 1)) => {
                self.text.push_str("\\+ ");
                self.term(goal.args().at(0), NEGATION_PRIORITY);
            }
            _ => self.term(goal, ARGUMENT_PRIORITY),
        }
    }

    fn branches(&mut self, mut rest: TermRef<'_>, depth: usize) {
        while let Some([branch, others]) = rest.args_of(";") {
            self.branch(branch, depth);
            self.new_line(depth);
            self.text.push_str(";   ");
            rest = others;
        }
        self.branch(rest, depth);
    }

    fn branch(&mut self, branch: TermRef<'_>, depth: usize) {
        let Some((arrow @ ("->" | "*->"), 2)) = branch.functor() else {
            return self.body(branch, depth + 1);
        };
        self.body(branch.args().at(0), depth + 1);
        self.new_line(depth);
        self.text.push_str(&format!("{arrow:4}"));
        self.body(branch.args().at(1), depth + 1);
    }

    fn term(&mut self, term: TermRef<'_>, priority: u16) {
        self.text.push_str(&write_term(
            term,
            &WriteOptions {
                priority,
                ..self.options
            },
        ));
    }

    fn new_line(&mut self, depth: usize) {
        self.text.push('\n');
        self.text.push_str(&"    ".repeat(depth));
    }
}
