//! DXF's code pages, and its escapes for the characters that those lack.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};

/// The first version that is in UTF-8, whatever code page it names.
const AUTOCAD_2007: &str = "AC1021";

/// The encoding for the values of `$ACADVER` and `$DWGCODEPAGE`.
pub fn encoding(version: Option<&str>, code_page: Option<&str>) -> &'static Encoding {
    let name = match (version.map(str::trim), code_page) {
        (Some(version), _) if version >= AUTOCAD_2007 => return UTF_8,
        (None, None) => return UTF_8,
        (Some(_), None) => return WINDOWS_1252,
        (_, Some(name)) => name.trim().to_lowercase(),
    };
    match name.trim_start_matches("ansi_").trim_start_matches("dos") {
        "932" => SHIFT_JIS,
        "936" => GBK,
        "949" => EUC_KR,
        "950" => BIG5,
        number => [&name, &format!("windows-{number}"), number]
            .into_iter()
            .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
            // It gives each byte a character, so names stay apart.
            .map_or(WINDOWS_1252, Encoding::output_encoding),
    }
}

/// The length of an escape that `text` starts with, and what it stands for.
type Escape = Option<(usize, String)>;

/// A name with its `\U+` and `\M+` escapes resolved.
pub fn name(escaped: &str) -> String {
    resolved(escaped, by_number)
}

/// Text with those and its control codes resolved.
pub fn unescaped(escaped: &str) -> String {
    resolved(escaped, |rest| {
        control_code(rest).or_else(|| by_number(rest))
    })
}

fn resolved(mut rest: &str, escape: impl Fn(&str) -> Escape) -> String {
    let mut text = String::new();
    while let Some(first) = rest.chars().next() {
        let length = match escape(rest) {
            Some((length, meaning)) => {
                text += &meaning;
                length
            }
            None => {
                text.push(first);
                first.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    text
}

fn by_number(text: &str) -> Escape {
    let hex = |digits: &str| u16::from_str_radix(digits.get(..4)?, 16).ok();
    if let Some(digits) = text.strip_prefix("\\U+") {
        return Some((
            "\\U+0000".len(),
            char::from_u32(hex(digits)?.into())?.into(),
        ));
    }
    let (page, digits) = text.strip_prefix("\\M+")?.split_at_checked(1)?;
    let encoding = match page {
        "1" => SHIFT_JIS,
        "2" => BIG5,
        "3" => EUC_KR,
        "5" => GBK,
        _ => return None,
    };
    let bytes = hex(digits)?.to_be_bytes();
    Some((
        "\\M+10000".len(),
        encoding.decode_without_bom_handling(&bytes).0.into(),
    ))
}

fn control_code(text: &str) -> Escape {
    const CODES: [(&str, &str); 10] = [
        ("%%d", "°"),
        ("%%p", "±"),
        ("%%c", "Ø"),
        ("%%u", ""),
        ("%%o", ""),
        ("%%k", ""),
        ("%%%", "%"),
        ("^I", " "),
        ("^J", "\n"),
        ("^ ", "^"),
    ];
    let starts = |code: &str| {
        text.get(..code.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(code))
    };
    if let Some((code, meaning)) = CODES.into_iter().find(|(code, _)| starts(code)) {
        return Some((code.len(), meaning.to_owned()));
    }
    let digits = text.strip_prefix("%%")?;
    let count = digits
        .bytes()
        .take(3)
        .take_while(u8::is_ascii_digit)
        .count();
    let meaning = match digits[..count].parse().ok()? {
        // Where AutoCAD's own fonts keep them.
        127 => '°',
        128 => '±',
        129 => 'Ø',
        code => char::from_u32(code)?,
    };
    Some(("%%".len() + count, meaning.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_give_their_characters() {
        assert_eq!(
            unescaped(r"%%082%%49 90%%176 %%c\U+03A9\M+5B7A7 5%%"),
            "R1 90° ØΩ阀 5%%"
        );
        assert_eq!(name(r"\U+0421 %%c"), "С %%c");
    }
}
