//! SVG to a list of things to paint.

mod convert;
mod css;
mod light_dark;
mod links;
mod parse;
mod restyle;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::vector::Artwork;
use super::{Deferred, Fault, Filter, Page};

/// A file's text, in the encoding that its byte order mark or its XML declaration gives.
pub(super) fn decode(bytes: &[u8]) -> Result<Arc<str>, Fault> {
    let declared = || {
        let declaration = bytes
            .strip_prefix(b"<?xml")?
            .split(|&byte| byte == b'>')
            .next()?;
        let label = str::from_utf8(declaration)
            .ok()?
            .split_once("encoding")?
            .1
            .split(['"', '\''])
            .nth(1)?;
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
    };
    match declared().unwrap_or(UTF_8).decode(bytes) {
        (text, _, false) => Ok(text.into()),
        (_, encoding, true) => Err(Fault::Encoding(encoding.name())),
    }
}

/// Draws an SVG document. No other file or address is opened.
pub fn svg_page(text: &str) -> Result<Page, Fault> {
    let filter = Filter::default();
    artwork(&text.into(), &filter)?.draw(&filter)
}

pub(super) fn artwork(text: &Arc<str>, filter: &Filter) -> Result<Artwork, Fault> {
    let artwork = convert::artwork(parse::parse(text, false)?, filter);
    let (text, filter) = (Arc::clone(text), filter.clone());
    let texts = move || {
        parse::parse(&text, true)
            .map(|document| text::lines(&document, &filter))
            .unwrap_or_default()
    };
    Ok(Artwork {
        texts: Deferred::new(texts),
        ..artwork
    })
}
