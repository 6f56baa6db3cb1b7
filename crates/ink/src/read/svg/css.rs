//! As much of CSS as it takes to find each element's declarations. usvg's parser stops at custom properties.

use simplecss::{AttributeOperator, Element, PseudoClass, Selector};
use usvg::roxmltree::{Document, Node};

/// A property and its value.
pub type Declaration<'a> = (&'a str, &'a str);

/// The rules of all a file's style sheets, weakest first.
pub struct Rules<'a>(Vec<(Selector<'a>, Vec<Declaration<'a>>)>);

/// The text of the style sheets, without comments, and with `:root` as a selector that simplecss knows.
pub fn sheets(xml: &Document) -> String {
    let styles = xml.descendants().filter(|node| node.has_tag_name("style"));
    let text: String = styles
        .flat_map(|style| style.children())
        .filter_map(|node| node.text())
        .collect();
    let mut pieces = text.split("/*");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.filter_map(|piece| Some(piece.split_once("*/")?.1));
    String::from_iter([first].into_iter().chain(rest)).replace(":root", &format!("[{ROOT}]"))
}

const ROOT: &str = "is-the-root";

/// The pieces between the `separators` that stand outside brackets and quotes. A closing bracket may be one.
pub fn split<'a>(text: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    let (mut depth, mut quote) = (0_usize, None);
    text.split(move |character: char| {
        match (quote, character) {
            (Some(open), _) => {
                quote = (open != character).then_some(open);
                return false;
            }
            (None, '"' | '\'') => quote = Some(character),
            (None, ')') if depth == 0 => {}
            (None, ')') => {
                depth -= 1;
                return false;
            }
            (None, '(' | '{') => depth += 1,
            (None, '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && separators.contains(&character)
    })
}

fn declarations(block: &str) -> impl Iterator<Item = Declaration<'_>> {
    let pairs = split(block, &[';']).filter_map(|declaration| declaration.split_once(':'));
    pairs.map(|(name, value)| (name.trim(), value.trim()))
}

impl<'a> Rules<'a> {
    /// Rules within `@media` and the like are left out, as usvg leaves them.
    pub fn parse(sheets: &'a str) -> Self {
        let mut rules = Vec::new();
        for (selectors, block) in split(sheets, &['}', ';']).filter_map(|rule| rule.split_once('{'))
        {
            if !selectors.trim_start().starts_with('@') {
                let selectors = selectors
                    .split(',')
                    .filter_map(|one| Selector::parse(one.trim()));
                rules.extend(selectors.map(|selector| (selector, declarations(block).collect())));
            }
        }
        rules.sort_by_key(|(selector, _): &(Selector, _)| selector.specificity());
        Self(rules)
    }

    /// Those of the rules and of the element's own style, weakest first.
    pub fn of(&self, element: Node<'a, '_>) -> Vec<Declaration<'a>> {
        let rules = self
            .0
            .iter()
            .filter(|(selector, _)| selector.matches(&Subject(element)));
        let own = declarations(element.attribute("style").unwrap_or_default());
        let mut all: Vec<_> = rules
            .flat_map(|(_, block)| block)
            .copied()
            .chain(own)
            .collect();
        all.sort_by_key(|(_, value)| value.ends_with("!important"));
        for (_, value) in &mut all {
            *value = value.trim_end_matches("!important").trim_end();
        }
        all
    }
}

struct Subject<'a, 'input>(Node<'a, 'input>);

impl Element for Subject<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        match name {
            ROOT => self.0.parent_element().is_none(),
            _ => self
                .0
                .attribute(name)
                .is_some_and(|value| operator.matches(value)),
        }
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
