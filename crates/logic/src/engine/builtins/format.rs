//! `format/2` and its directives.

use std::iter::Peekable;
use std::str::Chars;

use num_bigint::BigInt;
use num_traits::Signed;

use super::arguments::{character_code, list, natural, spelt_text};
use super::output::{emit, written, written_with};
use super::streams::column_after;
use super::{Args, Builtin, Outcome, simple};
use crate::engine::arithmetic::evaluate;
use crate::engine::error::{Raise, Raising};
use crate::engine::machine::Machine;
use crate::engine::store::Cell;
use crate::syntax::write_canonical;

pub const BUILTINS: &[Builtin] = &[simple("$format", 3, format)];

/// The largest count that a directive may have. More digits than this would overflow `std::fmt`.
const LARGEST_COUNT: usize = 60_000;
/// The counts where a directive gives none, as in SWI-Prolog.
const COLUMN_WIDTH: usize = 8;
const DECIMALS: usize = 6;

fn format(machine: &mut Machine, [stream, pattern, args, ..]: Args) -> Outcome {
    let column = machine.streams.writer(&machine.heap, stream)?.column;
    let pattern = spelt_text(&machine.heap, pattern)?.into_owned();
    let args = list(&machine.heap, args)
        .unwrap_or_else(|_| vec![args])
        .into_iter();
    let mut formatter = Formatter {
        machine,
        args,
        text: String::new(),
        first_column: column,
        last_stop: 0,
        fills: Vec::new(),
    };
    let mut pattern = pattern.chars().peekable();
    while let Some(next) = pattern.next() {
        match next {
            '~' => formatter.directive(&mut pattern)?,
            _ => formatter.text.push(next),
        }
    }
    if formatter.args.next().is_some() {
        return Err(mistake("too many arguments"));
    }
    let text = formatter.text;
    emit(machine, stream, &text)
}

fn mistake(cause: &str) -> Raise {
    Raise::worded("format", cause)
}

struct Formatter<'machine, 'a> {
    machine: &'machine mut Machine<'a>,
    args: std::vec::IntoIter<Cell>,
    text: String,
    first_column: usize,
    /// The length of the text at the last column stop.
    last_stop: usize,
    /// Where padding may go since then, and with what.
    fills: Vec<(usize, char)>,
}

impl Formatter<'_, '_> {
    fn next(&mut self) -> Raising<Cell> {
        self.args
            .next()
            .ok_or_else(|| mistake("not enough arguments"))
    }

    fn count(&mut self, pattern: &mut Peekable<Chars>) -> Raising<Option<usize>> {
        if pattern.next_if_eq(&'`').is_some() {
            return Ok(pattern.next().map(|fill| fill as usize));
        }
        let count = if pattern.next_if_eq(&'*').is_some() {
            let count = self.next()?;
            Some(natural(&self.machine.heap, count)?)
        } else {
            let digits: String =
                std::iter::from_fn(|| pattern.next_if(char::is_ascii_digit)).collect();
            (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
        };
        if count > Some(LARGEST_COUNT) {
            Err(mistake("a directive's count is too large"))
        } else {
            Ok(count)
        }
    }

    fn directive(&mut self, pattern: &mut Peekable<Chars>) -> Raising<()> {
        let count = self.count(pattern)?;
        match pattern
            .next()
            .ok_or_else(|| mistake("the pattern ends in a directive"))?
        {
            '~' => self.text.push('~'),
            'n' => self.text.push_str(&"\n".repeat(count.unwrap_or(1))),
            'N' => self
                .text
                .extend((self.column_at(self.text.len()) > 0).then_some('\n')),
            't' => {
                let fill = count.and_then(|code| char::from_u32(code as u32));
                self.fills.push((self.text.len(), fill.unwrap_or(' ')));
            }
            '|' => self.stop_at(count.unwrap_or(0)),
            '+' => {
                self.stop_at(self.column_at(self.segment_start()) + count.unwrap_or(COLUMN_WIDTH))
            }
            letter => {
                let text = self.conversion(letter, count)?;
                self.text.push_str(&text);
            }
        }
        Ok(())
    }

    fn conversion(&mut self, letter: char, count: Option<usize>) -> Raising<String> {
        if !"wpqakWcsidDrRefg".contains(letter) {
            return Err(mistake(&format!("unknown directive ~{letter}")));
        }
        let arg = self.next()?;
        Ok(match letter {
            'a' if arg.is_variable() => return Err(Raise::instantiation()),
            'w' | 'a' => written(self.machine, arg, false),
            'p' | 'q' => written(self.machine, arg, true),
            'k' => write_canonical(self.machine.heap.export(arg).root()),
            'W' => {
                let settings = self.next()?;
                written_with(self.machine, arg, settings)?
            }
            'c' => character_code(&self.machine.heap, arg)?
                .to_string()
                .repeat(count.unwrap_or(1)),
            's' => spelt_text(&self.machine.heap, arg)?.into_owned(),
            'd' | 'D' => fixed_point(&self.integer(arg)?, count.unwrap_or(0), letter == 'D'),
            'r' | 'R' => {
                let radix = count.filter(|radix| (2..=36).contains(radix));
                let radix = radix.ok_or_else(|| mistake("~r needs a radix from 2 to 36"))?;
                let digits = self.integer(arg)?.to_str_radix(radix as u32);
                if letter == 'R' {
                    digits.to_uppercase()
                } else {
                    digits
                }
            }
            'e' | 'f' | 'g' => self.real(letter, arg, count.unwrap_or(DECIMALS))?,
            _ => String::new(),
        })
    }

    fn integer(&self, arg: Cell) -> Raising<BigInt> {
        self.machine
            .heap
            .as_number(arg)
            .ok_or_else(|| Raise::expected("integer", arg))?
            .into_big()
    }

    fn real(&mut self, letter: char, arg: Cell, digits: usize) -> Raising<String> {
        let number = evaluate(&mut self.machine.heap, arg)?;
        if letter == 'f' && !number.is_float() {
            return Ok(fixed_point(
                &(number.into_big()? * BigInt::from(10).pow(digits as u32)),
                digits,
                false,
            ));
        }
        let value = number.to_float()?;
        Ok(match letter {
            'f' => format!("{value:.digits$}"),
            'e' => scientific(value, digits),
            _ => general(value, digits.max(1)),
        })
    }

    fn segment_start(&self) -> usize {
        self.last_stop
            .max(self.text.rfind('\n').map_or(0, |line_end| line_end + 1))
    }

    fn column_at(&self, offset: usize) -> usize {
        column_after(self.first_column, &self.text[..offset])
    }

    /// Pads the text since the last stop, so that it reaches `column`.
    fn stop_at(&mut self, column: usize) {
        let (start, end) = (self.segment_start(), self.text.len());
        let missing = column.saturating_sub(self.column_at(end));
        self.fills.retain(|fill| fill.0 >= start);
        if self.fills.is_empty() {
            self.fills.push((end, ' '));
        }
        let (each, mut surplus) = (missing / self.fills.len(), missing % self.fills.len());
        for (offset, fill) in self.fills.drain(..).rev() {
            self.text.insert_str(
                offset,
                &fill.to_string().repeat(each + std::mem::take(&mut surplus)),
            );
        }
        self.last_stop = self.text.len();
    }
}

/// An integer with a point before its last `decimals` digits, and perhaps commas between thousands.
fn fixed_point(value: &BigInt, decimals: usize, is_grouped: bool) -> String {
    let digits = format!("{:0>1$}", value.magnitude().to_string(), decimals + 1);
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let mut text = String::from(if value.is_negative() { "-" } else { "" });
    for (position, digit) in whole.char_indices() {
        if is_grouped && position > 0 && (whole.len() - position) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    if decimals > 0 {
        text.extend([".", fraction]);
    }
    text
}

/// As C's `%e`.
fn scientific(value: f64, digits: usize) -> String {
    let text = format!("{value:.digits$e}");
    match text
        .split_once('e')
        .and_then(|(mantissa, power)| Some((mantissa, power.parse::<i32>().ok()?)))
    {
        Some((mantissa, power)) => format!("{mantissa}e{power:+03}"),
        None => text,
    }
}

/// As C's `%g`.
fn general(value: f64, significant: usize) -> String {
    let text = scientific(value, significant - 1);
    let Some((mantissa, power)) = text.split_once('e') else {
        return text;
    };
    let trimmed = |digits: &str| match digits.contains('.') {
        true => digits
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned(),
        false => digits.to_owned(),
    };
    match power.parse::<isize>() {
        Ok(power) if (-4..significant as isize).contains(&power) => trimmed(&format!(
            "{value:.0$}",
            (significant as isize - 1 - power) as usize
        )),
        _ => format!("{}e{power}", trimmed(mantissa)),
    }
}
