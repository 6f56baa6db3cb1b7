//! The properties that an entity may take from its layer or its block.

use std::sync::Arc;

use super::record::{Groups, Record, runs};
use super::{File, palette};
use crate::read::{Layers, Rgb};

/// The highest byte of a transparency says whether it is the block's, or in the lowest byte.
const BY_BLOCK: u8 = 1;
const BY_VALUE: u8 = 2;

#[derive(Clone, Debug)]
pub struct Look {
    /// Its own, within those of the insertions around it.
    pub layers: Layers,
    pub colour: Rgb,
    pub opacity: f32,
    /// The pen's width on paper, in hundredths of a millimetre.
    pub weight: Option<f64>,
    /// The line type's name.
    pub line_type: Arc<str>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            layers: Layers::default(),
            colour: [0; 3],
            opacity: 1.0,
            weight: None,
            line_type: "".into(),
        }
    }
}

impl Look {
    /// That of an entity in a block that is inserted with this one.
    pub fn of(&self, entity: &Record, file: &File) -> Self {
        let layers = match entity.text(8).map(str::trim) {
            None | Some("0") => self.layers.with(self.layer()),
            Some(name) => self.layers.with(name),
        };
        let entry = layers.innermost().and_then(|name| file.layers.get(name));
        let by_layer = entry.map_or([0; 3], |entry| palette::colour(entry, [0; 3], [0; 3]));
        let weight = match entity.number(370) {
            None | Some(-1.0) => entry.and_then(|entry| entry.number(370)),
            Some(-2.0) => self.weight,
            own => own,
        };
        let line_type = match entity.text(6).unwrap_or("BYLAYER").trim() {
            name if name.eq_ignore_ascii_case("BYBLOCK") => &self.line_type,
            name if name.eq_ignore_ascii_case("BYLAYER") => {
                entry.and_then(|entry| entry.text(6)).unwrap_or_default()
            }
            name => name,
        };
        let layer_opacity = || {
            let note = runs(entry?, 1001).find(|run| run.text(1001) == Some("AcCmTransparency"))?;
            self.opacity_of(note.integer(1071))
        };
        Self {
            layers,
            colour: palette::colour(entity, by_layer, self.colour),
            opacity: self
                .opacity_of(entity.integer(440))
                .or_else(layer_opacity)
                .unwrap_or(1.0),
            weight: weight.filter(|&weight| weight > 0.0),
            line_type: line_type.into(),
        }
    }

    pub fn layer(&self) -> &str {
        self.layers.innermost().map_or("0", |name| name)
    }

    fn opacity_of(&self, transparency: i64) -> Option<f32> {
        match (transparency as u32).to_be_bytes() {
            [BY_BLOCK, ..] => Some(self.opacity),
            [kind, .., alpha] if kind & BY_VALUE != 0 => Some(f32::from(alpha) / 255.0),
            _ => None,
        }
    }
}
