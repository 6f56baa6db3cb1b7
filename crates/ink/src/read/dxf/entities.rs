//! Expands entities and the blocks that they insert to figures in the file's coordinates.

use std::rc::Rc;

use kurbo::Affine;

use super::figure::{Clip, Figure, Figures, Ink};
use super::look::Look;
use super::record::{Groups, Record, numbers};
use super::shapes::{self, Paths};
use super::{Block, File, blocks};
use crate::read::vector::MAX_ITEMS;
use crate::read::{Fault, Filter};

/// Blocks nest no deeper than this, which also stops one that inserts itself.
const MAX_DEPTH: usize = 64;

/// All the figures of a page have no more lines and curves than this.
const MAX_SEGMENTS: usize = 20_000_000;

/// Where a list of entities is drawn.
#[derive(Clone, Default)]
struct Place {
    transform: Affine,
    /// That of the entity that inserted them.
    look: Look,
    clip: Option<Rc<Clip>>,
    depth: usize,
}

struct Expander<'a> {
    file: &'a File,
    filter: &'a Filter,
    figures: Figures,
    line_type_scale: f64,
    /// The look of every point, about the origin.
    point: Paths,
    steps: usize,
    segments: usize,
}

pub fn expand(file: &File, entities: &[Record], filter: &Filter) -> Result<Figures, Fault> {
    let mut expander = Expander {
        file,
        filter,
        figures: Figures::default(),
        line_type_scale: file.variable("$LTSCALE").unwrap_or(1.0),
        point: shapes::point(file),
        steps: 0,
        segments: 0,
    };
    expander.entities(entities, &Place::default())?;
    Ok(expander.figures)
}

/// What a layer's state hides.
#[derive(PartialEq)]
enum Hidden {
    Nothing,
    /// Switching a layer off leaves what its blocks hold on other layers.
    OwnEntities,
    All,
}

impl<'a> Expander<'a> {
    fn entities(&mut self, entities: &[Record], outer: &Place) -> Result<(), Fault> {
        for family in entities.chunk_by(|_, next| next.is_part()) {
            self.step()?;
            let (entity, parts) = (&family[0], &family[1..]);
            let place = Place {
                look: outer.look.of(entity, self.file),
                clip: outer.clip.clone(),
                ..*outer
            };
            let hidden = self.hidden(place.look.layer());
            let shift = |code| Affine::translate(entity.point(code).to_vec2());
            match &*entity.kind {
                _ if hidden == Hidden::All || entity.integer(60) == 1 => {}
                "INSERT" => self.insert(entity, parts, &place)?,
                _ if hidden == Hidden::OwnEntities => {}
                "DIMENSION" | "ARC_DIMENSION" | "LARGE_RADIAL_DIMENSION" => {
                    self.picture(entity, shift(12), &place)?
                }
                "ACAD_TABLE" => {
                    let turn = Affine::rotate(entity.point(11).to_vec2().atan2());
                    self.picture(entity, shift(10) * turn, &place)?;
                }
                "MULTILEADER" | "MLEADER" => self.multileader(entity, &place)?,
                "POINT" => {
                    // A block's scale moves a point, and leaves its size.
                    let at = place.transform * entity.point(10);
                    let transform =
                        Affine::translate(at.to_vec2()) * Affine::rotate(-entity.angle(50));
                    self.add(self.point.clone(), entity, &Place { transform, ..place });
                }
                // A definition in a block is only the prompt for an attribute, unless it is constant.
                "ATTDEF" if place.depth > 0 && !entity.has_flag(70, 2) => {}
                kind => match shapes::paths(entity, parts, self.file) {
                    Some(paths) => self.add(paths, entity, &place),
                    None => self.leave_out(format!("{kind} entities")),
                },
            }
        }
        Ok(())
    }

    fn hidden(&self, layer: &str) -> Hidden {
        match self.file.layers.get(layer) {
            _ if self.filter.asks_for(layer) => Hidden::Nothing,
            _ if layer.eq_ignore_ascii_case("Defpoints") => Hidden::All,
            // Frozen, or not to be plotted.
            Some(entry) if entry.has_flag(70, 1) || entry.number(290) == Some(0.0) => Hidden::All,
            Some(entry) if entry.integer(62) < 0 => Hidden::OwnEntities,
            _ => Hidden::Nothing,
        }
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

    fn add(&mut self, paths: Paths, entity: &Record, place: &Place) {
        let scale = place.transform.determinant().abs().sqrt();
        let stretch = scale * self.line_type_scale * entity.number(48).unwrap_or(1.0);
        let line_type = self.file.line_types.get(&place.look.line_type);
        for (path, ink) in paths {
            let pattern = line_type.filter(|_| matches!(ink, Ink::Line | Ink::Band(_)));
            self.segments += path.elements().len();
            let figure = Figure {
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
                look: place.look.clone(),
                clip: place.clip.clone(),
            };
            if figure.clip.is_none() || figure.bounds().is_some() {
                self.figures.list.push(figure);
            }
        }
    }

    fn insert(
        &mut self,
        entity: &Record,
        attributes: &[Record],
        outer: &Place,
    ) -> Result<(), Fault> {
        let block = self.block(entity, entity.text(2), outer)?;
        let (map, cells) = blocks::insertion(entity);
        for cell in cells {
            self.step()?;
            let mut place = Place {
                transform: outer.transform * cell,
                ..outer.clone()
            };
            if let Some(block) = block {
                let mut inner = place.inside(block, map);
                if let Some(boundary) = self.file.objects.clip(entity) {
                    self.segments += boundary.elements().len();
                    place.clip = Some(Clip::within(place.clip, inner.transform * boundary));
                    inner.clip.clone_from(&place.clip);
                }
                self.entities(&block.entities, &inner)?;
            }
            for attribute in attributes.chunks(1) {
                self.entities(attribute, &place)?;
            }
        }
        Ok(())
    }

    /// Draws the block that holds the look of a dimension or a table.
    fn picture(&mut self, entity: &Record, map: Affine, place: &Place) -> Result<(), Fault> {
        match self.block(entity, entity.text(2), place)? {
            Some(block) => self.entities(&block.entities, &place.inside(block, map)),
            None => Ok(()),
        }
    }

    fn multileader(&mut self, entity: &Record, place: &Place) -> Result<(), Fault> {
        self.add(shapes::multileader(entity), entity, place);
        let Some((record, map)) = blocks::leader_content(entity) else {
            return Ok(());
        };
        let name = self.file.block_names.get(&record).map(String::as_str);
        let Some(block) = self.block(entity, name, place)? else {
            return Ok(());
        };
        let inner = place.inside(block, map);
        self.entities(&block.entities, &inner)?;
        for definition in block
            .entities
            .iter()
            .filter(|one| &*one.kind == "ATTDEF" && !one.has_flag(70, 2))
        {
            let value = blocks::leader_value(entity, definition);
            self.add(shapes::attribute(definition, value), definition, &inner);
        }
        Ok(())
    }

    /// The block that `entity` draws, if the file holds it.
    fn block(
        &mut self,
        entity: &Record,
        name: Option<&str>,
        place: &Place,
    ) -> Result<Option<&'a Block>, Fault> {
        let name = name.unwrap_or_default().trim();
        match self.file.blocks.get(name) {
            _ if place.depth == MAX_DEPTH => {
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
            block => return Ok(block),
        }
        Ok(None)
    }
}

impl Place {
    /// That of the entities of a block that `map` puts here.
    fn inside(&self, block: &Block, map: Affine) -> Self {
        Self {
            transform: self.transform * map * Affine::translate(-block.base.to_vec2()),
            depth: self.depth + 1,
            ..self.clone()
        }
    }
}
