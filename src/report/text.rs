//! Users' text, made safe to show.

/// Text with its control characters escaped, so that a file's name cannot command a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Text as XML content. XML cannot hold most control characters, nor the two non-characters.
pub fn escaped(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(printable).collect();
    let text = lines
        .join("\n")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
