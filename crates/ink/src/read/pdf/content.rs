//! A page's content, made ready for the interpreter, which would pass over what it cannot read
//! without a word, and does not tell the layers of forms and pictures.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{Read, Write};

use hayro_interpret::hayro_syntax::Filter as Coding;
use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::content::ops::TypedInstruction;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro_interpret::hayro_syntax::page::{Page, Resources};
use rustc_hash::FxHashSet;

use super::strings::layer_names;
use crate::read::{Fault, Filter};

/// The tag of the marked content that is put last. An interpreter that never meets it has given up.
pub const END_TAG: &str = "glyphlog-end";

pub const BROKEN_OFF: &str = "some content is damaged, and what follows the damage was left out";
const UNDECODED: &str = "some content is missing or cannot be decoded, and was left out";
const EXTERNAL: &str = "content that lies in another file was left out; embed it to have it read";
const INNER_LAYER: &str =
    "a layer that is set on a form or a picture within a form cannot be chosen";

/// The page's operators. What is wrong with them, or with the streams that they use, goes to `warnings`.
pub fn operators(
    page: &Page,
    filter: &Filter,
    warnings: &mut BTreeSet<String>,
) -> Result<Vec<u8>, Fault> {
    let mut audit = Audit {
        warnings,
        chooses_layers: !filter.layers.keeps_all(),
        seen: FxHashSet::default(),
        waiting: Vec::new(),
    };
    let streams: Vec<Option<Stream>> = match page.raw().get::<Object>("Contents") {
        Some(Object::Array(parts)) => parts_of(&parts),
        Some(Object::Null(_)) => Vec::new(),
        None if !page.raw().contains_key("Contents") => Vec::new(),
        other => vec![other.and_then(Object::into_stream)],
    };
    let mut content = None;
    for stream in &streams {
        if let Some(part) = audit.decoded(stream.as_ref()) {
            match &mut content {
                None => content = Some(part.into_owned()),
                Some(content) => content.extend(b"\n".iter().chain(&*part)),
            }
        }
    }
    if content.is_none() && !streams.is_empty() {
        return Err(Fault::Damaged(
            "the page's content is missing, or cannot be decoded".to_owned(),
        ));
    }
    let content = content.unwrap_or_default();
    audit.follow(&content, page.resources(), false);
    while let Some((stream, outer)) = audit.waiting.pop() {
        audit.inner(&stream, &outer);
    }
    Ok(ended(with_layers(content, page.resources())))
}

fn parts_of<'a>(parts: &Array<'a>) -> Vec<Option<Stream<'a>>> {
    let mut streams: Vec<_> = parts.filter_iter().map(Some).collect();
    streams.resize(parts.raw_iter().count(), None);
    streams
}

fn ended(mut content: Vec<u8>) -> Vec<u8> {
    let end = format!("\n/{END_TAG} BMC EMC");
    content.reserve_exact(end.len());
    content.extend(end.bytes());
    content
}

/// A name in a content stream.
struct Mention<'a> {
    name: &'a [u8],
    start: usize,
    /// Where the operator `Do` ends, if that follows.
    drawn: Option<usize>,
}

/// They are found without parsing, which would take as long again. One in a string names nothing.
fn mentions(content: &[u8]) -> impl Iterator<Item = Mention<'_>> {
    let is_regular = |byte: &&u8| !b"\0\t\n\x0C\r ()<>[]{}/%".contains(byte);
    memchr::memchr_iter(b'/', content).map(move |start| {
        let rest = &content[start + 1..];
        let (name, rest) = rest.split_at(rest.iter().take_while(is_regular).count());
        let after = rest.trim_ascii_start().strip_prefix(b"Do");
        let after = after.filter(|after| {
            after
                .first()
                .is_none_or(|next| next.is_ascii_whitespace() || *next == b'/')
        });
        Mention {
            name,
            start,
            drawn: after.map(|after| content.len() - after.len()),
        }
    })
}

/// Puts each form or picture that has a layer within marked content that names it.
fn with_layers(content: Vec<u8>, resources: &Resources) -> Vec<u8> {
    let (mut marked, mut copied) = (Vec::new(), 0);
    for Mention { name, start, drawn } in mentions(&content) {
        if let Some(end) = drawn
            && let Some(object) = Name::new(name).and_then(|name| resources.get_x_object(&name))
            && let Some(layer) = object.dict().get::<Dict>("OC")
        {
            let names = layer_names(&layer);
            marked.extend(&content[copied..start]);
            for name in &names {
                let digits: String = name.bytes().map(|byte| format!("{byte:02X}")).collect();
                write!(marked, "/OC<</Name<EFBBBF{digits}>>>BDC ").expect("memory takes any write");
            }
            marked.extend(&content[start..end]);
            marked.extend(b" EMC".repeat(names.len()));
            copied = end;
        }
    }
    if copied == 0 {
        return content;
    }
    marked.extend(&content[copied..]);
    marked
}

/// Checks each stream that a page uses, once.
struct Audit<'a, 'w> {
    warnings: &'w mut BTreeSet<String>,
    chooses_layers: bool,
    seen: FxHashSet<ObjectIdentifier>,
    /// Forms and patterns, with the resources of the content that uses each.
    waiting: Vec<(Stream<'a>, Resources<'a>)>,
}

impl<'a> Audit<'a, '_> {
    fn warn(&mut self, warning: &str) {
        self.warnings.insert(warning.to_owned());
    }

    fn decoded(&mut self, stream: Option<&Stream<'a>>) -> Option<Cow<'a, [u8]>> {
        if stream.is_some_and(is_external) {
            self.warn(EXTERNAL);
        }
        let data = stream.and_then(|stream| {
            let (codings, about) = (stream.filters(), stream.dict());
            let named = about
                .get::<Array>("Filter")
                .map(|all| all.raw_iter().count());
            if codings.len() < named.unwrap_or(about.get::<Name>("Filter").iter().count()) {
                return None;
            }
            if codings[..] == [Coding::FlateDecode] && !about.contains_key("DecodeParms") {
                // hayro would give what it can save as if that were all.
                let (stored, mut data) = (stream.raw_data(), Vec::new());
                if stored.is_empty()
                    || flate2::bufread::ZlibDecoder::new(&*stored)
                        .read_to_end(&mut data)
                        .is_ok()
                {
                    return Some(data.into());
                }
                self.warn(BROKEN_OFF);
            }
            stream.decoded_data().ok()
        });
        if data.is_none() {
            self.warn(UNDECODED);
        }
        data
    }

    /// Checks a form or a pattern.
    fn inner(&mut self, stream: &Stream<'a>, outer: &Resources<'a>) {
        let Some(content) = self.decoded(Some(stream)) else {
            return;
        };
        let content = ended(content.into_owned());
        let (mut operators, mut is_whole) = (TypedIter::new(&content), false);
        while let Some(operator) = operators.next() {
            is_whole |= matches!(operator, TypedInstruction::BeginMarkedContent(mark) if &**mark.0 == END_TAG.as_bytes());
        }
        if !is_whole {
            self.warn(BROKEN_OFF);
        }
        if stream.dict().get::<[f64; 4]>("BBox").is_none() {
            self.warn(UNDECODED);
        }
        let own = stream.dict().get("Resources").map(Resources::new);
        self.follow(&content, own.as_ref().unwrap_or(outer), true);
    }

    /// Notes the forms, patterns and soft masks that `content` uses.
    fn follow(&mut self, content: &[u8], resources: &Resources<'a>, is_inner: bool) {
        let used: FxHashSet<_> = mentions(content)
            .map(|one| (one.name, one.drawn.is_some()))
            .collect();
        for (name, is_drawn) in used {
            let Some(name) = Name::new(name) else {
                continue;
            };
            let mask = || {
                resources
                    .get_ext_g_state(&name)?
                    .get::<Dict>("SMask")?
                    .get("G")
            };
            let stream = if is_drawn {
                resources.get_x_object(&name)
            } else {
                resources
                    .get_pattern(&name)
                    .and_then(Object::into_stream)
                    .or_else(mask)
            };
            let Some(stream) = stream else {
                if is_drawn {
                    self.warn(UNDECODED);
                }
                continue;
            };
            let about = stream.dict();
            if is_inner && self.chooses_layers && about.contains_key("OC") {
                self.warn(INNER_LAYER);
            }
            if is_external(&stream) {
                self.warn(EXTERNAL);
            }
            let is_picture = about
                .get::<Name>("Subtype")
                .is_some_and(|kind| &*kind == b"Image");
            if !is_picture && self.seen.insert(stream.obj_id()) {
                self.waiting.push((stream, resources.clone()));
            }
        }
    }
}

/// Whether its data are in another file, or it only stands in for a page of one.
fn is_external(stream: &Stream) -> bool {
    let about = stream.dict();
    about.contains_key("Ref") || matches!(about.get("F"), Some(Object::String(_) | Object::Dict(_)))
}
