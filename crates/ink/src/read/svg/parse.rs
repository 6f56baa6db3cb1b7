//! SVG text to a resolved tree of paths, using nothing outside the text.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::sync::{Arc, Mutex};

use image::ImageReader;
use kurbo::Size;
use rustc_hash::FxHashMap;
use usvg::roxmltree::{self, TextPos};
use usvg::{Font, FontData, FontKey, ImageHrefResolver, ImageKind, Tree};

use super::{light_dark, links, restyle};
use crate::read::{Fault, Layers};

/// CAD programs put an invisible copy under each stroked word, for searching. Laying those out
/// would take longer than drawing the sheet.
const SKIP_INVISIBLE_TEXT: &str = r#"text[opacity="0"] { display: none }"#;

/// Elements nest no deeper than this, for parsing and painting recurse.
pub const MAX_DEPTH: u32 = 128;

/// A parsed file. The tree's lengths are CSS pixels, 96 to the inch.
pub struct Document {
    pub tree: Tree,
    /// The page in user units.
    pub size: Size,
    /// The name of each group that is a layer, by its id.
    layers: FxHashMap<String, Arc<str>>,
    pub warnings: BTreeSet<String>,
}

impl Document {
    /// The layers of what a group holds, if it lies within the `outer` ones.
    pub fn layers_in(&self, group: &usvg::Group, outer: &Layers) -> Layers {
        let own = self.layers.get(group.id());
        own.map_or_else(|| outer.clone(), |name| outer.with(name))
    }

    /// CSS pixels in one user unit.
    pub fn unit(&self) -> f64 {
        css_size(&self.tree).width / self.size.width
    }
}

fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>, Fault> {
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| xml_fault(text, &error))
}

/// Resolves styles, `use`, markers and text.
pub fn parse(text: &str, with_invisible_text: bool) -> Result<Document, Fault> {
    let text = light_dark::choose_light(text);
    let xml = parse_xml(&text)?;
    let root = xml.root_element();
    let fault_in_root = |cause| fault_at(xml.text_pos_at(root.range().start), cause);
    if !root.has_tag_name("svg") {
        return Err(fault_in_root(format!(
            "expected <svg>, found <{}>",
            root.tag_name().name()
        )));
    }

    let warnings = Mutex::new(links::left_out(&xml));
    let warn = |warning: String| {
        warnings.lock().expect("no holder panics").insert(warning);
    };
    let embedded = ImageHrefResolver::default_data_resolver();
    let resolvers = usvg::Resolvers {
        image_href: ImageHrefResolver {
            resolve_data: Box::new(|mime, data, options, resolvers| {
                let data = prepared(&data, warn).map_or(data, Arc::new);
                let picture = embedded(mime, data, options, resolvers).filter(has_size);
                if picture.is_none() {
                    warn(format!(
                        "an embedded picture of type {mime:?} could not be read"
                    ));
                }
                picture
            }),
            resolve_string: Box::new(|link, _, _| {
                warn(format!(
                    "the linked picture {link:?} was left out; embed it to have it read"
                ));
                None
            }),
        },
        font: &BuiltInFont { warn: &warn },
    };
    let options = usvg::Options {
        style_sheet: (!with_invisible_text).then(|| SKIP_INVISIBLE_TEXT.to_owned()),
        max_depth: MAX_DEPTH,
        ..Default::default()
    };
    let restyled = restyle::restyled(&xml)?;
    let restyled = restyled.as_deref().map(parse_xml).transpose()?;
    let tree = Tree::from_xmltree(restyled.as_ref().unwrap_or(&xml), &options, &resolvers)
        .map_err(|error| fault_in_root(tree_fault(&error)))?;
    Ok(Document {
        size: user_size(root, css_size(&tree)),
        tree,
        layers: layers(&xml),
        warnings: std::mem::take(&mut warnings.lock().expect("no holder panics")),
    })
}

/// The groups that Inkscape, and the programs that follow it, mark as layers.
fn layers(xml: &roxmltree::Document) -> FxHashMap<String, Arc<str>> {
    const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
    xml.descendants()
        .filter(|node| node.attribute((INKSCAPE, "groupmode")) == Some("layer"))
        .filter_map(|node| {
            let id = node.attribute("id")?;
            let name = node.attribute((INKSCAPE, "label")).unwrap_or(id);
            Some((id.to_owned(), name.into()))
        })
        .collect()
}

/// Whether a picture's header can be read. usvg drops it without a word if not.
fn has_size(picture: &ImageKind) -> bool {
    let (ImageKind::PNG(bytes) | ImageKind::JPEG(bytes)) = picture else {
        return true;
    };
    let reader = ImageReader::new(Cursor::new(bytes.as_slice())).with_guessed_format();
    reader.is_ok_and(|reader| reader.into_dimensions().is_ok())
}

/// The page in CSS pixels.
fn css_size(tree: &Tree) -> Size {
    Size::new(tree.size().width().into(), tree.size().height().into())
}

/// The page in the view box's units. It is the view box unless their shapes differ.
fn user_size(root: roxmltree::Node, page: Size) -> Size {
    /// Shapes this alike differ only by rounding.
    const SAME_SHAPE: f64 = 1e-5;
    let Some(Ok(view)) = root
        .attribute("viewBox")
        .map(str::parse::<svgtypes::ViewBox>)
    else {
        return page;
    };
    let (across, down) = (page.width / view.w, page.height / view.h);
    if (across / down - 1.0).abs() < SAME_SHAPE {
        Size::new(view.w, view.h)
    } else if root
        .attribute("preserveAspectRatio")
        .is_some_and(|fit| fit.contains("slice"))
    {
        page / across.max(down)
    } else {
        page / across.min(down)
    }
}

/// An embedded SVG picture, prepared as the document itself is.
fn prepared(bytes: &[u8], warn: impl Fn(String)) -> Option<Vec<u8>> {
    let text = light_dark::choose_light(str::from_utf8(bytes).ok()?);
    let xml = parse_xml(&text).ok()?;
    links::left_out(&xml).into_iter().for_each(warn);
    let restyled = restyle::restyled(&xml).ok()?;
    Some(restyled.as_deref().unwrap_or(&text).into())
}

fn tree_fault(error: &usvg::Error) -> String {
    match error {
        usvg::Error::InvalidSize => "the width and height must be above zero".to_owned(),
        usvg::Error::ElementsLimitReached
        | usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => format!(
            "with each <use> expanded, there are over a million elements, or they nest over {MAX_DEPTH} deep"
        ),
        other => other.to_string(),
    }
}

fn xml_fault(text: &str, error: &roxmltree::Error) -> Fault {
    use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
    let place = match error {
        // These carry no place of their own.
        NoRootNode | UnclosedRootNode | UnexpectedEndOfStream => place_after(text),
        _ => error.pos(),
    };
    fault_at(
        place,
        error.to_string().replace(&format!(" at {place}"), ""),
    )
}

/// The place of the character that would follow `text`.
fn place_after(text: &str) -> TextPos {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    TextPos::new(
        text.split('\n').count() as u32,
        last_line.chars().count() as u32 + 1,
    )
}

fn fault_at(place: TextPos, cause: String) -> Fault {
    Fault::Syntax {
        line: place.row,
        column: place.col,
        cause,
    }
}

/// Sets all text in one embedded face, so that a file gives the same pixels on every machine.
struct BuiltInFont<'a> {
    warn: &'a (dyn Fn(String) + Sync),
}

impl usvg::FontResolver for BuiltInFont<'_> {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        (self.warn)("characters that the built-in font lacks were drawn as boxes".to_owned());
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(notosans::REGULAR_TTF, 0))
    }
}
