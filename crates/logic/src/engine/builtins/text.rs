//! Atoms, strings, and lists of characters and codes.

use smallvec::SmallVec;

use super::arguments::{
    atom, atomic_text, character, character_code, integer, list, listed_text, natural, spelt_text,
    text,
};
use super::{Args, Builtin, Outcome, simple};
use crate::engine::error::{Raise, Raising};
use crate::engine::machine::Machine;
use crate::engine::store::{Atom, Cell, Functor, Heap};
use crate::syntax::parse_number;

use Form::{Chars, Codes};

pub const BUILTINS: &[Builtin] = &[
    simple("atom_codes", 2, |machine, args| {
        convert(machine, args, Form::Atom, Codes)
    }),
    simple("atom_chars", 2, |machine, args| {
        convert(machine, args, Form::Atom, Chars)
    }),
    simple("atom_string", 2, |machine, args| {
        convert(machine, args, Form::Atom, Form::String)
    }),
    simple("string_codes", 2, |machine, args| {
        convert(machine, args, Form::String, Codes)
    }),
    simple("string_chars", 2, |machine, args| {
        convert(machine, args, Form::String, Chars)
    }),
    simple("string_to_atom", 2, |machine, args| {
        convert(machine, args, Form::String, Form::Atom)
    }),
    simple("name", 2, |machine, args| {
        convert(machine, args, Form::NumberOrAtom, Codes)
    }),
    simple("number_codes", 2, |machine, args| {
        convert_number(machine, args, Codes)
    }),
    simple("number_chars", 2, |machine, args| {
        convert_number(machine, args, Chars)
    }),
    simple("atom_number", 2, atom_number),
    simple("char_code", 2, char_code),
    simple("atom_length", 2, length),
    simple("string_length", 2, length),
    simple("upcase_atom", 2, |machine, args| {
        map(machine, args, Form::Atom, str::to_uppercase)
    }),
    simple("downcase_atom", 2, |machine, args| {
        map(machine, args, Form::Atom, str::to_lowercase)
    }),
    simple("string_upper", 2, |machine, args| {
        map(machine, args, Form::String, str::to_uppercase)
    }),
    simple("string_lower", 2, |machine, args| {
        map(machine, args, Form::String, str::to_lowercase)
    }),
    simple("text_to_string", 2, |machine, [source, string, ..]| {
        let content = spelt_text(&machine.heap, source)?.into_owned();
        unify_text(machine, string, Form::String, &content)
    }),
    simple("split_string", 4, split_string),
    simple("$join", 4, join),
    simple("$split", 3, split),
    simple("$slice", 5, slice),
    simple("$occurrences", 3, occurrences),
    simple("$char_class", 2, |machine, [code, class, ..]| {
        Ok(char_class(class)?(character_code(&machine.heap, code)?))
    }),
    simple("$known_span", 5, known_span),
];

/// The ways to hold a text.
#[derive(Clone, Copy)]
pub enum Form {
    Atom,
    String,
    Codes,
    Chars,
    NumberOrAtom,
}

impl Form {
    pub fn named(name: Cell) -> Raising<Form> {
        match atom(name)?.name() {
            "atom" => Ok(Form::Atom),
            "string" => Ok(Form::String),
            "codes" => Ok(Codes),
            "chars" => Ok(Chars),
            _ => Err(Raise::domain("text_type", name)),
        }
    }

    pub fn build(self, heap: &mut Heap, text: &str) -> Cell {
        match self {
            Form::Atom => Cell::named(text),
            Form::String => heap.string(text),
            Codes => heap.list(text.chars().map(|next| Cell::count(next as usize))),
            Chars => heap.list(
                text.chars()
                    .map(|next| Cell::atom(Atom::of_character(next))),
            ),
            Form::NumberOrAtom => number(heap, text).unwrap_or_else(|| Cell::named(text)),
        }
    }
}

fn number(heap: &mut Heap, text: &str) -> Option<Cell> {
    let plain = text.parse().ok().and_then(Cell::small);
    plain.or_else(|| parse_number(text).map(|number| heap.import(number.root())))
}

/// Unifies `term` with `text` in the given form. An atomic term matches if it spells the same.
pub fn unify_text(machine: &mut Machine, term: Cell, form: Form, text: &str) -> Outcome {
    if (!matches!(form, Codes | Chars) || machine.heap.as_string(term).is_some())
        && let Some(given) = atomic_text(&machine.heap, term)
    {
        return Ok(given == text);
    }
    machine.check_memory(text.len())?;
    let built = form.build(&mut machine.heap, text);
    Ok(machine.unify(term, built))
}

fn convert(
    machine: &mut Machine,
    [left, right, ..]: Args,
    left_form: Form,
    right_form: Form,
) -> Outcome {
    if left.is_variable() {
        let read = if matches!(right_form, Codes | Chars) {
            listed_text
        } else {
            text
        };
        let content = read(&machine.heap, right)?.into_owned();
        return unify_text(machine, left, left_form, &content);
    }
    let content = text(&machine.heap, left)?.into_owned();
    unify_text(machine, right, right_form, &content)
}

fn convert_number(machine: &mut Machine, [value, spelling, ..]: Args, form: Form) -> Outcome {
    if !value.is_variable() {
        let known = machine
            .heap
            .as_number(value)
            .ok_or_else(|| Raise::expected("number", value))?;
        if !machine.heap.is_ground(spelling) {
            return unify_text(machine, spelling, form, &known.to_string());
        }
    }
    let content = listed_text(&machine.heap, spelling)?.into_owned();
    let read = number(&mut machine.heap, &content)
        .ok_or_else(|| Raise::worded("syntax_error", "illegal_number"))?;
    Ok(machine.unify(value, read))
}

fn atom_number(machine: &mut Machine, [name, value, ..]: Args) -> Outcome {
    if name.is_variable() {
        let known = machine
            .heap
            .as_number(value)
            .ok_or_else(|| Raise::expected("number", value))?;
        return unify_text(machine, name, Form::Atom, &known.to_string());
    }
    let content = text(&machine.heap, name)?.into_owned();
    let read =
        number(&mut machine.heap, &content).filter(|_| !content.starts_with(char::is_whitespace));
    Ok(read.is_some_and(|read| machine.unify(value, read)))
}

fn char_code(machine: &mut Machine, [letter, code, ..]: Args) -> Outcome {
    if letter.is_variable() {
        let found = Atom::of_character(character_code(&machine.heap, code)?);
        return Ok(machine.unify(letter, Cell::atom(found)));
    }
    if !code.is_variable() {
        character_code(&machine.heap, code)?;
    }
    Ok(machine.unify(code, Cell::count(character(letter)? as usize)))
}

fn length(machine: &mut Machine, [source, length, ..]: Args) -> Outcome {
    let content =
        atomic_text(&machine.heap, source).ok_or_else(|| Raise::expected("atom", source))?;
    let count = content.chars().count();
    if !length.is_variable() {
        integer(&machine.heap, length)?;
    }
    Ok(machine.unify(length, Cell::count(count)))
}

fn map(
    machine: &mut Machine,
    [source, result, ..]: Args,
    form: Form,
    change: fn(&str) -> String,
) -> Outcome {
    let changed = change(&text(&machine.heap, source)?);
    unify_text(machine, result, form, &changed)
}

/// `'$join'(Parts, Separator, Form, Whole)`.
fn join(machine: &mut Machine, [parts, separator, form, whole, _]: Args) -> Outcome {
    let heap = &machine.heap;
    let part = |part| atomic_text(heap, part).ok_or_else(|| Raise::expected("atom", part));
    let (parts, separator) = (list(heap, parts)?, part(separator)?);
    let mut joined = String::with_capacity(64);
    for (position, next) in parts.into_iter().enumerate() {
        joined.push_str(if position == 0 { "" } else { &separator });
        joined.push_str(&part(next)?);
        machine.check_memory(joined.len())?;
    }
    unify_text(machine, whole, Form::named(form)?, &joined)
}

/// `'$split'(Whole, Separator, Atoms)`.
fn split(machine: &mut Machine, [whole, separator, parts, ..]: Args) -> Outcome {
    let (whole, separator) = (text(&machine.heap, whole)?, text(&machine.heap, separator)?);
    let atoms: Vec<_> = whole.split(&*separator).map(Cell::named).collect();
    Ok(machine.unify_list(parts, atoms))
}

fn split_string(machine: &mut Machine, [whole, separators, padding, parts, _]: Args) -> Outcome {
    let whole = spelt_text(&machine.heap, whole)?.into_owned();
    let characters = |arg| {
        spelt_text(&machine.heap, arg).map(|text| SmallVec::<[char; 8]>::from_iter(text.chars()))
    };
    let (separators, padding) = (characters(separators)?, characters(padding)?);
    let is_padding = |next| padding.contains(&next);
    let mut strings = Vec::new();
    // Padding is skipped before a separator is sought, so a character that is both never makes a field.
    let mut rest = Some(whole.trim_matches(is_padding));
    while let Some(remaining) = rest.map(|rest| rest.trim_start_matches(is_padding)) {
        let cut = remaining.split_once(|next| separators.contains(&next));
        strings.push(
            machine.heap.string(
                cut.map_or(remaining, |cut| cut.0)
                    .trim_end_matches(is_padding),
            ),
        );
        rest = cut.map(|cut| cut.1);
    }
    Ok(machine.unify_list(parts, strings))
}

/// `'$slice'(Whole, Before, Length, Form, Part)` counts in characters.
fn slice(machine: &mut Machine, [whole, before, length, form, part]: Args) -> Outcome {
    let (before, length) = (
        natural(&machine.heap, before)?,
        natural(&machine.heap, length)?,
    );
    let found: String = text(&machine.heap, whole)?
        .chars()
        .skip(before)
        .take(length)
        .collect();
    unify_text(machine, part, Form::named(form)?, &found)
}

/// `'$occurrences'(Whole, Part, Starts)` finds overlapping ones too.
fn occurrences(machine: &mut Machine, [whole, part, starts, ..]: Args) -> Outcome {
    let (whole, part) = (text(&machine.heap, whole)?, text(&machine.heap, part)?);
    let offsets = whole
        .char_indices()
        .map(|(offset, _)| offset)
        .chain([whole.len()]);
    let matching = offsets
        .enumerate()
        .filter(|&(_, offset)| whole[offset..].starts_with(&*part));
    let found: Vec<_> = matching
        .map(|(position, _)| Cell::count(position))
        .collect();
    Ok(machine.unify_list(starts, found))
}

/// `'$known_span'(Class, Text, Rest, Codes, Tail)` takes the codes of a class that `Text` is seen
/// to start with.
fn known_span(machine: &mut Machine, [class, mut text, rest, codes, tail]: Args) -> Outcome {
    let (is_in, mut taken) = (char_class(class)?, SmallVec::<[Cell; 16]>::new());
    while let Some([code, after]) = machine.heap.args_of(text, Functor::LIST)
        && code.as_small().is_some()
        && is_in(character_code(&machine.heap, code)?)
        && taken.len() < machine.heap.top()
    {
        taken.push(code);
        text = after;
    }
    let taken = machine.heap.list_onto(taken, tail);
    Ok(machine.unify(rest, text) && machine.unify(codes, taken))
}

/// The test of a class of `char_type/2` that has no argument.
fn char_class(class: Cell) -> Raising<fn(char) -> bool> {
    Ok(match atom(class)?.name() {
        "alnum" => |tested| tested.is_alphanumeric(),
        "alpha" | "csym" => |tested| tested.is_alphanumeric() || tested == '_',
        "csymf" => |tested| tested.is_alphabetic() || tested == '_',
        "digit" => |tested| tested.is_ascii_digit(),
        "space" => |tested| tested.is_whitespace(),
        "white" => |tested| matches!(tested, ' ' | '\t'),
        "upper" => |tested| tested.is_uppercase(),
        "lower" => |tested| tested.is_lowercase(),
        "punct" => |tested| tested.is_ascii_punctuation(),
        "graph" => |tested| !tested.is_whitespace() && !tested.is_control(),
        "print" => |tested| !tested.is_control(),
        "cntrl" => |tested| tested.is_control(),
        "ascii" => |tested| tested.is_ascii(),
        "end_of_line" => |tested| matches!(tested, '\n' | '\r'),
        "newline" => |tested| tested == '\n',
        "period" => |tested| matches!(tested, '.' | '!' | '?'),
        "quote" => |tested| matches!(tested, '\'' | '"' | '`'),
        "paren" => |tested| "()[]{}".contains(tested),
        _ => return Err(Raise::domain("char_type", class)),
    })
}
