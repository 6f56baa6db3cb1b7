//! The two encodings of DXF, text and binary, to records of group codes.

use encoding_rs::{Encoding, UTF_8};
use kurbo::{Affine, Point, Vec2};

use super::encoding;
use crate::read::Fault;

const BINARY_SIGNATURE: &[u8] = b"AutoCAD Binary DXF\r\n\x1A\0";

/// What follows a group code.
#[derive(Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Text(Box<str>),
}

pub type Pair = (u16, Value);

/// What one record is known to others by.
pub type Handle = u64;

/// An entity or a table's entry: a group 0 and the groups that follow it.
#[derive(Debug)]
pub struct Record {
    pub kind: Box<str>,
    pub groups: Vec<Pair>,
    /// The object within it, which uses the same codes for other things.
    pub embedded: Option<Box<Record>>,
}

/// Looks up a group by its code. The first one counts.
pub trait Groups {
    fn number(&self, code: u16) -> Option<f64>;
    fn text(&self, code: u16) -> Option<&str>;

    fn integer(&self, code: u16) -> i64 {
        self.number(code).unwrap_or(0.0) as i64
    }

    fn handle(&self, code: u16) -> Option<Handle> {
        Handle::from_str_radix(self.text(code)?.trim(), 16).ok()
    }

    fn has_flag(&self, code: u16, flag: i64) -> bool {
        self.integer(code) & flag != 0
    }

    /// In radians.
    fn angle(&self, code: u16) -> f64 {
        self.number(code).unwrap_or(0.0).to_radians()
    }

    /// A point's y has the code of its x plus ten.
    fn point(&self, code: u16) -> Point {
        let [x, y] = [code, code + 10].map(|code| self.number(code).unwrap_or(0.0));
        Point::new(x, y)
    }
}

impl Groups for [Pair] {
    fn number(&self, code: u16) -> Option<f64> {
        numbers(self, code).next()
    }

    fn text(&self, code: u16) -> Option<&str> {
        texts(self, code).next()
    }
}

impl std::ops::Deref for Record {
    type Target = [Pair];

    fn deref(&self) -> &[Pair] {
        &self.groups
    }
}

pub fn numbers(groups: &[Pair], code: u16) -> impl Iterator<Item = f64> {
    groups.iter().filter_map(move |pair| match pair {
        (own, Value::Number(number)) if *own == code => Some(*number),
        _ => None,
    })
}

pub fn texts(groups: &[Pair], code: u16) -> impl Iterator<Item = &str> {
    groups.iter().filter_map(move |pair| match pair {
        (own, Value::Text(text)) if *own == code => Some(&**text),
        _ => None,
    })
}

/// The stretches that each start with `code`, as a polyline's vertices do.
pub fn runs(groups: &[Pair], code: u16) -> impl Iterator<Item = &[Pair]> {
    groups
        .chunk_by(move |_, next| next.0 != code)
        .filter(move |run| run[0].0 == code)
}

pub fn points(groups: &[Pair], code: u16) -> Vec<Point> {
    runs(groups, code).map(|run| run.point(code)).collect()
}

/// The groups before the first with this code, and the rest.
pub fn split_at(groups: &[Pair], code: u16) -> (&[Pair], &[Pair]) {
    groups.split_at(
        groups
            .iter()
            .position(|pair| pair.0 == code)
            .unwrap_or(groups.len()),
    )
}

impl Record {
    /// Whether it belongs to the polyline or the insertion before it.
    pub fn is_part(&self) -> bool {
        matches!(&*self.kind, "VERTEX" | "ATTRIB" | "SEQEND")
    }

    /// The normal of the entity's plane. Mirroring turns it away from the viewer.
    pub fn normal(&self) -> [f64; 3] {
        let Point { x, y } = self.point(210);
        let z = self.number(230).unwrap_or(1.0);
        let length = x.hypot(y).hypot(z);
        if length > 0.0 {
            [x, y, z].map(|part| part / length)
        } else {
            [0.0, 0.0, 1.0]
        }
    }

    /// The map from the entity's own plane to the plan view, by DXF's "arbitrary axis" rule.
    pub fn plane(&self) -> Affine {
        let [x, y, z] = self.normal();
        let across = if x.abs().max(y.abs()) < 1.0 / 64.0 {
            [z, 0.0, -x]
        } else {
            [-y, x, 0.0]
        };
        let [a, b, c] = across.map(|part| part / across[0].hypot(across[1]).hypot(across[2]));
        let shift = Vec2::new(x, y) * self.number(38).or(self.number(30)).unwrap_or(0.0);
        Affine::new([a, b, y * c - z * b, z * a - x * c, shift.x, shift.y])
    }
}

/// The groups of a variable in the header.
pub fn variable<'a>(header: &'a [Pair], name: &str) -> Option<&'a [Pair]> {
    runs(header, 9).find(|run| run.text(9).is_some_and(|own| own.trim() == name))
}

/// All the records up to the end marker.
pub fn records(bytes: &[u8]) -> Result<Vec<Record>, Fault> {
    let first_section = |bytes: &[u8]| memchr::memmem::find(bytes, b"ENDSEC").unwrap_or(0);
    match bytes.strip_prefix(BINARY_SIGNATURE) {
        Some(rest) => {
            let encoding = encoding_in(binary_pairs(&rest[..first_section(rest)], UTF_8));
            collect(binary_pairs(rest, encoding))
        }
        None => {
            let encoding = encoding_in(text_pairs(&UTF_8.decode(&bytes[..first_section(bytes)]).0));
            collect(text_pairs(&encoding.decode(bytes).0))
        }
    }
}

fn encoding_in(header: impl Iterator<Item = Result<Pair, Fault>>) -> &'static Encoding {
    // The first section may be the entities of a file with no header.
    let pairs = header.map_while(Result::ok).skip_while(|pair| pair.0 != 2);
    let header: Vec<Pair> = pairs.take_while(|pair| pair.0 != 0).collect();
    let text = |name, code| variable(&header, name)?.text(code);
    encoding::encoding(text("$ACADVER", 1), text("$DWGCODEPAGE", 3))
}

fn collect(pairs: impl Iterator<Item = Result<Pair, Fault>>) -> Result<Vec<Record>, Fault> {
    let new = |kind: &str| Record {
        kind: kind.trim().into(),
        groups: Vec::new(),
        embedded: None,
    };
    let mut records = Vec::<Record>::new();
    for pair in pairs {
        match (pair?, records.last_mut()) {
            ((0, Value::Text(kind)), _) if kind.trim() == "EOF" => return Ok(records),
            ((0, Value::Text(kind)), _) => records.push(new(&kind)),
            (_, None) => {}
            ((101, Value::Text(kind)), Some(record)) => record.embedded = Some(new(&kind).into()),
            // The names of blocks, line types and layers, which a file may spell both ways.
            ((code @ (2 | 6 | 8), Value::Text(name)), Some(record)) if name.contains('\\') => {
                record
                    .groups
                    .push((code, Value::Text(encoding::name(&name).into())));
            }
            (
                pair,
                Some(Record {
                    embedded: Some(inner),
                    ..
                }),
            ) => inner.groups.push(pair),
            (pair, Some(record)) => record.groups.push(pair),
        }
    }
    Err(Fault::Truncated)
}

/// How a group's value is stored in a binary file.
enum Storage {
    Text,
    Chunk,
    Float,
    Integer { bytes: usize },
}

fn storage(code: u16) -> Storage {
    match code {
        10..=59 | 110..=149 | 210..=239 | 460..=469 | 1010..=1059 => Storage::Float,
        290..=299 => Storage::Integer { bytes: 1 },
        60..=79 | 170..=179 | 270..=289 | 370..=389 | 400..=409 | 1060..=1070 => {
            Storage::Integer { bytes: 2 }
        }
        90..=99 | 420..=429 | 440..=459 | 1071 => Storage::Integer { bytes: 4 },
        160..=169 => Storage::Integer { bytes: 8 },
        310..=319 | 1004 => Storage::Chunk,
        _ => Storage::Text,
    }
}

/// The most characters of a faulty line that an error quotes.
const QUOTED: usize = 40;
/// A long MTEXT is cut into groups of 250 bytes, or of a few less where an escape would be cut.
const FULL_CHUNK: usize = 240;

fn text_pairs(text: &str) -> impl Iterator<Item = Result<Pair, Fault>> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let lines = text
        .split_terminator(line_end)
        .map(|line| line.trim_end_matches('\r'));
    let mut lines = (1..).zip(lines);
    let expected = |what: &str, (line, found): (u32, &str)| Fault::Syntax {
        line,
        column: 1,
        cause: format!(
            "expected {what}, found {:?}",
            found.chars().take(QUOTED).collect::<String>()
        ),
    };
    std::iter::from_fn(move || {
        let first = lines.find(|(_, line)| !line.trim().is_empty())?;
        let second = lines.next();
        let Ok(code) = first.1.trim().parse() else {
            return Some(Err(expected("a DXF group code", first)));
        };
        let second = second?;
        Some(match storage(code) {
            // The cut may fall after a space. Spaces after any other text are padding.
            Storage::Text if code == 3 && second.1.len() >= FULL_CHUNK => {
                Ok((code, Value::Text(second.1.into())))
            }
            Storage::Text | Storage::Chunk => {
                Ok((code, Value::Text(second.1.trim_ascii_end().into())))
            }
            _ => match second.1.trim().parse::<f64>() {
                Ok(number) if number.is_finite() => Ok((code, Value::Number(number))),
                _ => Err(expected("a number", second)),
            },
        })
    })
}

fn binary_pairs(
    mut rest: &[u8],
    encoding: &'static Encoding,
) -> impl Iterator<Item = Result<Pair, Fault>> {
    // Before release 13, a code takes one byte, or 255 and then two.
    let has_short_codes = rest.starts_with(b"\0SECTION");
    std::iter::from_fn(move || {
        let code = match *rest.split_off_first()? {
            u8::MAX if has_short_codes => u16::from_le_bytes(rest.split_off(..2)?.try_into().ok()?),
            low if has_short_codes => low.into(),
            low => u16::from_le_bytes([low, *rest.split_off_first()?]),
        };
        let value = match storage(code) {
            Storage::Float => {
                Value::Number(f64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?))
            }
            Storage::Integer { bytes } => {
                let mut wide = [0; 8];
                wide[8 - bytes..].copy_from_slice(rest.split_off(..bytes)?);
                Value::Number((i64::from_le_bytes(wide) >> (64 - 8 * bytes)) as f64)
            }
            Storage::Chunk => {
                let length = usize::from(*rest.split_off_first()?);
                rest.split_off(..length)?;
                Value::Text("".into())
            }
            Storage::Text => {
                let text = rest.split_off(..rest.iter().position(|&byte| byte == 0)?)?;
                rest.split_off_first();
                Value::Text(encoding.decode_without_bom_handling(text).0.into())
            }
        };
        Some(match value {
            Value::Number(number) if !number.is_finite() => {
                Err(Fault::Damaged(format!("a group {code} is not a number")))
            }
            value => Ok((code, value)),
        })
    })
}
