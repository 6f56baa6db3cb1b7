//! The text strings of dictionaries, and the names of layers among them.

use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, String as PdfString};

/// The text under a key, from any of PDF's three encodings.
pub fn text(dictionary: &Dict, key: &str) -> Option<String> {
    let string = dictionary.get::<PdfString>(key)?;
    lopdf::decode_text_string(&lopdf::Object::string_literal(&*string)).ok()
}

/// What each glyph of a run says. KiCad shows a word that is not ASCII as the bytes of its UTF-16, in a font of one byte.
pub fn unwidened(glyphs: Vec<String>) -> Vec<String> {
    if !matches!(&glyphs[..], [first, second, ..] if first == "þ" && second == "ÿ") {
        return glyphs;
    }
    let byte = |glyph: &String| u8::try_from(glyph.chars().next()?).ok();
    let character = |pair: &[String]| match (byte(&pair[0]), byte(pair.get(1)?)?) {
        // The font has no glyph for a low byte, so Greek and Latin look alike. A drawing has more use for Ω than for ©.
        (None, 0xA9) => Some('Ω'),
        (None, 0xBC) => Some('μ'),
        (high, low) => char::from_u32(u16::from_be_bytes([high.unwrap_or(0), low]).into()),
    };
    let characters = glyphs[2..]
        .chunks(2)
        .map(|pair| character(pair).unwrap_or(char::REPLACEMENT_CHARACTER));
    characters.map(String::from).collect()
}

/// The name of an optional content group, or those of the groups that a membership dictionary needs on.
pub fn layer_names(content: &Dict) -> Vec<String> {
    if let Some(name) = text(content, "Name") {
        return vec![name];
    }
    let (policy, expression) = (content.get::<Name>("P"), content.get::<Array>("VE"));
    let groups = match (expression, content.get::<Array>("OCGs")) {
        (Some(expression), _) => operands(&expression, MAX_DEPTH),
        _ if policy.is_some_and(|policy| policy.ends_with(b"Off")) => Vec::new(),
        (None, Some(groups)) => groups.filter_iter().collect(),
        (None, None) => Vec::from_iter(content.get::<Dict>("OCGs")),
    };
    groups
        .iter()
        .filter_map(|group| text(group, "Name"))
        .collect()
}

/// An expression may refer to itself.
const MAX_DEPTH: usize = 3;

/// The groups of a visibility expression that are not negated.
fn operands<'a>(expression: &Array<'a>, depth: usize) -> Vec<Dict<'a>> {
    if depth == 0
        || expression
            .filter_iter::<Name>()
            .any(|operator| &*operator == b"Not")
    {
        return Vec::new();
    }
    let inner = expression
        .filter_iter::<Array>()
        .flat_map(|inner| operands(&inner, depth - 1));
    expression.filter_iter().chain(inner).collect()
}
