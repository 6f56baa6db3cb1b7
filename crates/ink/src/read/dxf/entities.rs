//! Expands entities and the blocks that they insert to figures in the file's coordinates.

use std::collections::BTreeMap;
use std::sync::Arc;

use kurbo::{Affine, BezPath};

use super::record::{Groups, Record, numbers};
use super::{File, palette, shapes};
use crate::read::vector::MAX_ITEMS;
use crate::read::{Fault, Filter, Rgb};

/// Blocks nest no deeper than this, which also stops one that inserts itself.
const MAX_DEPTH: usize = 64;

/// All the figures of a page have no more lines and curves than this.
const MAX_SEGMENTS: usize = 20_000_000;

/// How a figure's path is inked.
#[derive(Clone, Debug, PartialEq)]
pub enum Ink {
    /// With a plotter's pen.
    Line,
    /// With a width in the file's units.
    Band(f64),
    /// The lines of a hatch's pattern.
    Hatching,
    Solid,
    /// A solid hatch, which may be a pale tint.
    Area,
    /// A line of text, and the map from the font's space.
    Letters(String, Affine),
    /// It hides what was drawn before.
    Wipeout,
}

/// What an entity takes from its layer or its block, unless it says otherwise.
#[derive(Clone, Debug)]
pub struct Look {
    pub layer: Arc<str>,
    pub colour: Rgb,
    /// The pen's width on paper, in hundredths of a millimetre.
    pub weight: Option<f64>,
    /// The line type's name.
    line_type: Arc<str>,
}

pub struct Figure {
    pub path: BezPath,
    pub ink: Ink,
    pub look: Look,
    /// Lengths in the file's units. Gaps are negative.
    pub dashes: Vec<f64>,
}

#[derive(Default)]
pub struct Figures {
    pub list: Vec<Figure>,
    /// How many there are of each thing that could not be drawn.
    pub left_out: BTreeMap<String, usize>,
}

/// Where a list of entities is drawn.
struct Place {
    transform: Affine,
    /// That of the entity that inserted them.
    look: Look,
    depth: usize,
}

struct Expander<'a> {
    file: &'a File,
    filter: &'a Filter,
    figures: Figures,
    line_type_scale: f64,
    steps: usize,
    segments: usize,
}

pub fn expand(file: &File, entities: &[Record], filter: &Filter) -> Result<Figures, Fault> {
    let mut expander = Expander {
        file,
        filter,
        figures: Figures::default(),
        line_type_scale: file.variable("$LTSCALE").unwrap_or(1.0),
        steps: 0,
        segments: 0,
    };
    let look = Look {
        layer: "0".into(),
        colour: [0; 3],
        weight: None,
        line_type: "".into(),
    };
    expander.entities(
        entities,
        &Place {
            transform: Affine::IDENTITY,
            look,
            depth: 0,
        },
    )?;
    Ok(expander.figures)
}

impl Expander<'_> {
    fn entities(&mut self, entities: &[Record], place: &Place) -> Result<(), Fault> {
        for family in entities.chunk_by(|_, next| next.is_part()) {
            self.step()?;
            let (entity, parts) = (&family[0], &family[1..]);
            let look = self.look(entity, &place.look);
            let flags = self
                .file
                .layers
                .get(&look.layer)
                .filter(|_| !self.filter.asks_for(&look.layer));
            let is_frozen = flags.is_some_and(|layer| layer.has_flag(70, 1));
            let is_off = flags.is_some_and(|layer| layer.integer(62) < 0);
            match &*entity.kind {
                _ if is_frozen || entity.integer(60) == 1 => {}
                // Switching a layer off leaves what its blocks hold on other layers.
                "INSERT" => {
                    self.insert(entity, &look, place)?;
                    let owner = Place { look, ..*place };
                    for attribute in parts.chunks(1) {
                        self.entities(attribute, &owner)?;
                    }
                }
                _ if is_off => {}
                "DIMENSION" | "ARC_DIMENSION" | "LARGE_RADIAL_DIMENSION" => {
                    self.block(
                        entity,
                        Affine::translate(entity.point(12).to_vec2()),
                        &look,
                        place,
                    )?;
                }
                "ACAD_TABLE" => self.block(
                    entity,
                    Affine::translate(entity.point(10).to_vec2()),
                    &look,
                    place,
                )?,
                // A definition in a block is only the prompt for an attribute, unless it is constant.
                "ATTDEF" if place.depth > 0 && !entity.has_flag(70, 2) => {}
                kind => match shapes::paths(entity, parts, self.file) {
                    Some(paths) => paths
                        .into_iter()
                        .for_each(|(path, ink)| self.add(path, ink, entity, &look, place)),
                    None => self.leave_out(format!("{kind} entities")),
                },
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), Fault> {
        self.steps += 1;
        if self.steps.max(self.figures.list.len()) > MAX_ITEMS || self.segments > MAX_SEGMENTS {
            return Err(Fault::TooComplex(format!(
                "with each block expanded, there are over {MAX_ITEMS} entities or {MAX_SEGMENTS} segments"
            )));
        }
        Ok(())
    }

    fn leave_out(&mut self, what: String) {
        *self.figures.left_out.entry(what).or_default() += 1;
    }

    fn look(&self, entity: &Record, block: &Look) -> Look {
        let layer = match entity.text(8).map(str::trim) {
            None | Some("0") => block.layer.clone(),
            Some(name) => name.into(),
        };
        let entry = self.file.layers.get(&layer);
        let by_layer = entry.map_or([0; 3], |entry| palette::colour(entry, [0; 3], [0; 3]));
        let weight = match entity.number(370) {
            None | Some(-1.0) => entry.and_then(|entry| entry.number(370)),
            Some(-2.0) => block.weight,
            own => own,
        };
        let line_type = match entity.text(6).unwrap_or("BYLAYER").trim() {
            name if name.eq_ignore_ascii_case("BYBLOCK") => &block.line_type,
            name if name.eq_ignore_ascii_case("BYLAYER") => {
                entry.and_then(|entry| entry.text(6)).unwrap_or_default()
            }
            name => name,
        };
        Look {
            layer,
            colour: palette::colour(entity, by_layer, block.colour),
            weight: weight.filter(|&weight| weight > 0.0),
            line_type: line_type.into(),
        }
    }

    fn add(&mut self, path: BezPath, ink: Ink, entity: &Record, look: &Look, place: &Place) {
        let scale = place.transform.determinant().abs().sqrt();
        let stretch = scale * self.line_type_scale * entity.number(48).unwrap_or(1.0);
        let pattern = self
            .file
            .line_types
            .get(&look.line_type)
            .filter(|_| matches!(ink, Ink::Line | Ink::Band(_)));
        self.segments += path.elements().len();
        self.figures.list.push(Figure {
            path: place.transform * path,
            dashes: pattern
                .iter()
                .flat_map(|pattern| numbers(pattern, 49))
                .map(|dash| dash * stretch)
                .collect(),
            ink: match ink {
                Ink::Band(width) => Ink::Band(width * scale),
                Ink::Letters(text, own) => Ink::Letters(text, place.transform * own),
                other => other,
            },
            look: look.clone(),
        });
    }

    fn insert(&mut self, entity: &Record, look: &Look, place: &Place) -> Result<(), Fault> {
        let [across, up] = [41, 42].map(|code| entity.number(code).unwrap_or(1.0));
        let [column_gap, row_gap] = [44, 45].map(|code| entity.number(code).unwrap_or(0.0));
        let frame = entity.plane()
            * Affine::translate(entity.point(10).to_vec2())
            * Affine::rotate(entity.angle(50));
        for row in 0..entity.integer(71).max(1) {
            for column in 0..entity.integer(70).max(1) {
                let cell = Affine::translate((column as f64 * column_gap, row as f64 * row_gap));
                self.block(
                    entity,
                    frame * cell * Affine::scale_non_uniform(across, up),
                    look,
                    place,
                )?;
            }
        }
        Ok(())
    }

    /// Draws the block that `entity` names.
    fn block(
        &mut self,
        entity: &Record,
        map: Affine,
        look: &Look,
        outer: &Place,
    ) -> Result<(), Fault> {
        self.step()?;
        let name = entity.text(2).unwrap_or_default().trim();
        match self.file.blocks.get(name) {
            _ if outer.depth == MAX_DEPTH => {
                let cause =
                    format!("block {name:?} holds itself, or lies over {MAX_DEPTH} blocks deep");
                return Err(Fault::Damaged(cause));
            }
            None => self.leave_out(format!("{} entities whose block is missing", entity.kind)),
            Some(block) if block.is_external && block.entities.is_empty() => {
                self.leave_out(format!(
                    "references to the drawing {name:?}, which is not bound in"
                ));
            }
            Some(block) => {
                let transform = outer.transform * map * Affine::translate(-block.base.to_vec2());
                self.entities(
                    &block.entities,
                    &Place {
                        transform,
                        look: look.clone(),
                        depth: outer.depth + 1,
                    },
                )?;
            }
        }
        Ok(())
    }
}
