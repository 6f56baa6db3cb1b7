//! CSS's `light-dark(light, dark)`, in which draw.io writes every colour.
//!
//! usvg does not know it, and would fill such shapes black and drop their strokes.

use std::borrow::Cow;

const OPENING: &str = "light-dark(";

/// Leaves only the light colours. The rest is blanked, so that errors keep their line and column.
pub fn choose_light(text: &str) -> Cow<'_, str> {
    let mut pieces = text.split(OPENING);
    let before = pieces.next().unwrap_or_default();
    if before.len() == text.len() {
        return text.into();
    }
    let blank = |gone: &str| gone.replace(|character| character != '\n', " ");
    let mut chosen = before.to_owned();
    for piece in pieces {
        match comma_and_end(piece) {
            Some((comma, end)) => chosen.extend([
                &blank(OPENING),
                &piece[..comma],
                &blank(&piece[comma..end]),
                &piece[end..],
            ]),
            None => chosen.extend([OPENING, piece]),
        }
    }
    chosen.into()
}

/// Where the first of two arguments ends, and where the text after their closing bracket starts.
fn comma_and_end(arguments: &str) -> Option<(usize, usize)> {
    let (mut depth, mut comma) = (0, None);
    for (index, character) in arguments.char_indices() {
        match character {
            ',' if depth == 0 => comma = Some(index),
            ')' if depth == 0 => return Some((comma?, index + 1)),
            '(' => depth += 1,
            ')' => depth -= 1,
            '<' | '>' | '"' | '\'' | ';' => break,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_light_colour_keeps_its_column() {
        assert_eq!(
            choose_light("a:light-dark(rgb(1, 2, 3), var(--b, red));"),
            "a:           rgb(1, 2, 3)                ;"
        );
    }

    #[test]
    fn markup_is_never_blanked() {
        let text = "<text>light-dark(a,</text><text>b)</text>";

        assert_eq!(choose_light(text), text);
    }
}
