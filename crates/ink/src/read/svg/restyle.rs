//! Writes a document again with what usvg does not know worked out: CSS `var()` and `vector-effect`.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use usvg::roxmltree::{Document, NS_XML_URI, Node, NodeId};

use super::css::{self, Rules};
use super::links::href;
use super::parse::MAX_DEPTH;
use crate::read::Fault;

/// Marks a stroke that keeps its width at any scale. usvg hands a mitre limit on, and this one looks like the usual 4.
pub const NON_SCALING: f32 = 4.0 + 1.0 / 1024.0;

const SVG: &str = "http://www.w3.org/2000/svg";

/// Variables may each hold several of the last, so a few lines could fill all memory.
const MAX_VALUE_BYTES: usize = 10_000;
/// The same holds for copies, which may add this much to the document.
const MAX_ADDED_BYTES: usize = 200_000_000;

/// The custom properties that an element has or inherits.
type Variables = Rc<BTreeMap<String, String>>;

/// The document with each element's whole style in its `style`, or `None` if usvg can read it as it is.
pub fn restyled(xml: &Document) -> Result<Option<String>, Fault> {
    let text = xml.input_text();
    if !text.contains("var(") && !text.contains("non-scaling-stroke") {
        return Ok(None);
    }
    let sheets = css::sheets(xml);
    let mut writer = Writer {
        rules: Rules::parse(&sheets),
        ids: FxHashMap::default(),
        copies: FxHashMap::default(),
        waiting: Vec::new(),
        out: String::new(),
        most_bytes: text.len() + MAX_ADDED_BYTES,
    };
    for node in xml.descendants() {
        if let Some(id) = node.attribute("id") {
            writer.ids.entry(id).or_insert(node);
        }
    }
    writer.element(xml.root_element(), &Variables::default(), Id::Own, 0)?;
    Ok(Some(writer.out))
}

/// Which id an element is written with.
#[derive(Clone, Copy)]
enum Id {
    Own,
    /// It is the copy with this number.
    Copy(usize),
    /// It lies within a copy.
    None,
}

struct Writer<'a, 'input> {
    rules: Rules<'a>,
    ids: FxHashMap<&'a str, Node<'a, 'input>>,
    /// What a `use` draws inherits its variables, so it is copied for each set of them.
    copies: FxHashMap<(NodeId, Variables), usize>,
    waiting: Vec<(Node<'a, 'input>, Variables, usize)>,
    out: String,
    most_bytes: usize,
}

impl<'a, 'input> Writer<'a, 'input> {
    fn element(
        &mut self,
        element: Node<'a, 'input>,
        outer: &Variables,
        id: Id,
        depth: u32,
    ) -> Result<(), Fault> {
        let name = element.tag_name().name();
        if name == "style" || element.tag_name().namespace().is_some_and(|own| own != SVG) {
            return Ok(());
        }
        if depth > MAX_DEPTH || self.out.len() > self.most_bytes {
            let cause = format!(
                "with each <use> expanded, there are too many elements, or they nest over {MAX_DEPTH} deep"
            );
            return Err(Fault::TooComplex(cause));
        }
        self.out.extend(["<", name]);
        let variables = self.attributes(element, outer, id);
        self.out.push('>');
        let inner_id = if let Id::Own = id { Id::Own } else { Id::None };
        for child in element.children() {
            if child.is_element() {
                self.element(child, &variables, inner_id, depth + 1)?;
            } else if child.is_text() {
                self.escaped(child.text().unwrap_or_default());
            }
        }
        if depth == 0 {
            self.out += "<defs>";
            while let Some((original, variables, number)) = self.waiting.pop() {
                self.element(original, &variables, Id::Copy(number), 1)?;
            }
            self.out += "</defs>";
        }
        self.out.extend(["</", name, ">"]);
        Ok(())
    }

    /// Writes them, and gives the element's variables.
    fn attributes(&mut self, element: Node<'a, 'input>, outer: &Variables, id: Id) -> Variables {
        let declarations = self.rules.of(element);
        let (custom, plain): (Vec<_>, Vec<_>) = declarations
            .into_iter()
            .partition(|(name, _)| name.starts_with("--"));
        let variables = with_custom(outer, custom.into_iter().collect());
        for attribute in element.attributes() {
            match (attribute.namespace(), attribute.name()) {
                (Some(NS_XML_URI), "space") => self.attribute("xml:space", attribute.value()),
                (Some(_), _) | (_, "style" | "href" | "id") => {}
                (None, name) => {
                    let value = resolved(attribute.value(), &variables);
                    self.attribute(name, &value);
                }
            }
        }
        match (id, element.attribute("id")) {
            (Id::Own, Some(own)) => self.attribute("id", own),
            (Id::Copy(number), _) => self.attribute("id", &format!("glyphlog-copy-{number}")),
            _ => {}
        }
        if let Some(link) = href(element) {
            let link = self
                .copy_for(element, link, &variables)
                .unwrap_or_else(|| link.to_owned());
            self.attribute("href", &link);
        }
        let (mut style, mut effect) = (
            String::new(),
            element.attribute("vector-effect").map(str::to_owned),
        );
        // Only the strongest of each property is written, since usvg drops the rest of a style at one that it cannot parse.
        for (at, &(name, value)) in plain.iter().enumerate() {
            if !name.starts_with('-') && plain[at + 1..].iter().all(|later| later.0 != name) {
                let value = resolved(value, &variables);
                style += &format!("{name}:{value};");
                effect = if name == "vector-effect" {
                    Some(value)
                } else {
                    effect
                };
            }
        }
        // It is not inherited, and a mitre limit is.
        let is_container = matches!(
            element.tag_name().name(),
            "svg" | "g" | "a" | "symbol" | "use"
        );
        if !is_container && effect.is_some_and(|effect| effect.contains("non-scaling-stroke")) {
            style.insert_str(0, &format!("stroke-miterlimit:{NON_SCALING}!important;"));
        }
        if !style.is_empty() {
            self.attribute("style", &style);
        }
        variables
    }

    /// The link to a copy of what a `use` draws, if it has variables to hand on.
    fn copy_for(&mut self, element: Node, link: &str, variables: &Variables) -> Option<String> {
        if !element.has_tag_name("use") || variables.is_empty() {
            return None;
        }
        let original = *self.ids.get(link.trim().strip_prefix('#')?)?;
        let next = self.copies.len();
        let number = *self
            .copies
            .entry((original.id(), Rc::clone(variables)))
            .or_insert(next);
        if number == next {
            self.waiting.push((original, Rc::clone(variables), number));
        }
        Some(format!("#glyphlog-copy-{number}"))
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.out.extend([" ", name, "=\""]);
        self.escaped(value);
        self.out.push('"');
    }

    fn escaped(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '<' | '>' | '&' | '"' => self.out += &format!("&#{};", u32::from(character)),
                _ => self.out.push(character),
            }
        }
    }
}

/// The inherited variables and an element's own, which may use each other in any order.
fn with_custom(outer: &Variables, mut own: BTreeMap<&str, &str>) -> Variables {
    let mut variables = Rc::clone(outer);
    for _ in 0..MAX_DEPTH {
        let waits = |value: &str| {
            let mut names = value
                .split("var(")
                .skip(1)
                .filter_map(|rest| rest.split([',', ')']).next());
            names.any(|name| own.contains_key(name.trim()))
        };
        let ready: Vec<_> = own
            .iter()
            .map(|(&name, &value)| (name, value))
            .filter(|(_, value)| !waits(value))
            .collect();
        if ready.is_empty() {
            break;
        }
        for (name, value) in ready {
            own.remove(name);
            if let Some(value) = substituted(value, &variables, MAX_DEPTH) {
                Rc::make_mut(&mut variables).insert(name.to_owned(), value);
            }
        }
    }
    variables
}

/// A value that cannot be worked out is as if it were not set.
fn resolved(value: &str, variables: &Variables) -> String {
    substituted(value, variables, MAX_DEPTH).unwrap_or_else(|| "inherit".to_owned())
}

/// `value` with each `var(name, fallback)` replaced, or `None` if one has neither.
fn substituted(value: &str, variables: &Variables, depth: u32) -> Option<String> {
    let (mut whole, mut rest) = (String::new(), value);
    while let Some((before, after)) = rest.split_once("var(") {
        let arguments = css::split(after, &[')']).next()?;
        let (name, fallback) = arguments
            .split_once(',')
            .map_or((arguments, None), |(name, fallback)| (name, Some(fallback)));
        whole += before;
        match variables.get(name.trim()) {
            Some(own) => whole += own,
            None => whole += substituted(fallback?, variables, depth.checked_sub(1)?)?.trim(),
        }
        if whole.len() > MAX_VALUE_BYTES {
            return None;
        }
        rest = after.get(arguments.len() + 1..).unwrap_or_default();
    }
    Some(whole + rest)
}
