//! Which part of a page is read.

use kurbo::Rect;

use super::{Colour, Layers, Rgb};

/// What to read of a page. The default is all that a viewer shows, less PDF annotations.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// In the coordinates of the results.
    pub region: Option<Rect>,
    /// Names, in any letter case, in which `*` stands for any text.
    pub layers: Choice<String>,
    pub colours: Choice<Colour>,
    /// Whether a PDF's mark-ups are drawn.
    pub annotations: bool,
}

/// Which of a kind of thing are kept.
#[derive(Clone, Debug)]
pub struct Choice<T> {
    /// If there are any, nothing else is kept.
    pub only: Vec<T>,
    pub skip: Vec<T>,
}

impl<T> Default for Choice<T> {
    fn default() -> Self {
        Self {
            only: Vec::new(),
            skip: Vec::new(),
        }
    }
}

impl<T> Choice<T> {
    pub fn keeps_all(&self) -> bool {
        self.only.is_empty() && self.skip.is_empty()
    }

    /// Whether a thing is kept, given which entries name it.
    pub fn keeps(&self, names_it: impl Fn(&T) -> bool) -> bool {
        (self.only.is_empty() || self.only.iter().any(&names_it)) && !self.skip.iter().any(names_it)
    }
}

impl Filter {
    /// A thing is on each layer that it lies within.
    pub(super) fn keeps_layers(&self, layers: &Layers) -> bool {
        self.layers
            .keeps(|pattern| layers.names().any(|name| fits(pattern, name)))
    }

    pub(super) fn keeps_colour(&self, rgb: Rgb) -> bool {
        self.colours.keeps(|&named| named == Colour::of(rgb))
    }

    /// Whether the layer is asked for by name, which shows it even if the file hides it.
    pub(super) fn asks_for(&self, layer: &str) -> bool {
        let mut patterns = self.layers.only.iter();
        patterns.any(|pattern| pattern.to_lowercase() == layer.to_lowercase())
    }

    /// A warning for each layer that is named but not among those `present`.
    pub(super) fn missing_layers(&self, present: &[&str]) -> Vec<String> {
        let known = match present {
            [] => "this page has no layers".to_owned(),
            _ => format!("the layers in use are {}", present.join(", ")),
        };
        let named = self.layers.only.iter().chain(&self.layers.skip);
        named
            .filter(|pattern| !present.iter().any(|name| fits(pattern, name)))
            .map(|pattern| format!("nothing is drawn on a layer {pattern:?}; {known}"))
            .collect()
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_lowercase(), name.to_lowercase());
    let mut pieces = pattern.split('*');
    let rest = pieces.next().and_then(|first| name.strip_prefix(first));
    let Some(last) = pieces.next_back() else {
        return rest == Some("");
    };
    let middle = rest.and_then(|rest| rest.strip_suffix(last));
    middle
        .and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        for pattern in ["e-lite-new", "E-*", "*new", "e*LITE*w", "*"] {
            assert!(fits(pattern, "E-Lite-New"), "{pattern}");
        }
        for pattern in ["e-lite", "*lite", "e-lite-new*w", "e*new*lite*"] {
            assert!(!fits(pattern, "E-Lite-New"), "{pattern}");
        }
    }
}
