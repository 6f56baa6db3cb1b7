//! DXF to a list of things to paint: read the records, expand blocks and entities to figures in
//! the file's coordinates, and plot those at a scale that suits them.
//!
//! A drawing with known units and a longer side of 0.1 to 50 inches is drawn at 300 dpi, unless its strokes are far too small
//! or large for paper, which means that the units are wrong. Any other is scaled so that its median entity is 40 pixels
//! across, within 70 million pixels. Pens are 2 to 8 pixels wide by their line weight, and every colour is dark enough to be ink.

mod blocks;
mod curves;
mod encoding;
mod entities;
mod figure;
mod hatch;
mod look;
mod objects;
mod palette;
mod plot;
mod record;
mod scale;
mod shapes;
#[cfg(test)]
mod tests;
mod text;

use std::collections::BTreeMap;

use kurbo::Point;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fault, Filter, Page, USUAL_DPI};
pub use encoding::unescaped;
use objects::Objects;
use record::{Groups, Handle, Pair, Record};

const MILLIMETRES_AN_INCH: f64 = 25.4;
/// The line weight, in hundredths of a millimetre, of a line one pixel wide at the usual resolution.
pub const WEIGHT_A_PIXEL: f64 = 100.0 * MILLIMETRES_AN_INCH / USUAL_DPI;

/// How the names of the layouts' blocks start.
const PAPER_SPACE: &str = "*PAPER_SPACE";

/// Entries by their names in capitals, since DXF ignores letter case.
struct Table<T>(BTreeMap<String, T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Table<T> {
    fn insert(&mut self, name: Option<&str>, entry: T) {
        self.0
            .insert(name.unwrap_or_default().to_uppercase(), entry);
    }

    fn get(&self, name: &str) -> Option<&T> {
        self.0.get(&name.to_uppercase())
    }
}

struct Block {
    base: Point,
    /// Its content is in another file.
    is_external: bool,
    entities: Vec<Record>,
}

#[derive(Default)]
pub struct File {
    header: Vec<Pair>,
    layers: Table<Record>,
    line_types: Table<Record>,
    blocks: Table<Block>,
    /// By the handles of their records.
    block_names: FxHashMap<Handle, String>,
    objects: Objects,
    /// That of the view in which the file was saved, in its units.
    view_height: f64,
    /// Model space, then each layout that draws something of its own.
    spaces: Vec<Vec<Record>>,
    /// They are given with every page.
    pub warnings: Vec<String>,
}

impl File {
    pub fn open(bytes: &[u8]) -> Result<Self, Fault> {
        let mut file = Self::default();
        let (mut model, mut paper) = (Vec::new(), Vec::new());
        let mut records = record::records(bytes)?.into_iter();
        while let Some(record) = records.next() {
            let name = record.text(2).map(|name| name.trim().to_owned());
            match (&*record.kind, name.as_deref()) {
                ("SECTION", Some("HEADER")) => file.header = record.groups,
                ("SECTION", Some("ENTITIES")) => {
                    let mut in_paper = false;
                    for entity in records.by_ref().take_while(|next| &*next.kind != "ENDSEC") {
                        // A vertex or an attribute lies where its owner does, whatever it says.
                        if !entity.is_part() {
                            in_paper = entity.integer(67) == 1;
                        }
                        if in_paper { &mut paper } else { &mut model }.push(entity);
                    }
                }
                ("LAYER", name) => file.layers.insert(name, record),
                ("LTYPE", name) => file.line_types.insert(name, record),
                ("VPORT", _) => file.view_height = record.number(40).unwrap_or(0.0),
                ("BLOCK_RECORD", Some(name)) => {
                    file.block_names
                        .extend(record.handle(5).map(|handle| (handle, name.to_uppercase())));
                }
                ("BLOCK", name) => {
                    let block = Block {
                        base: record.point(10),
                        is_external: record.has_flag(70, 4),
                        entities: records
                            .by_ref()
                            .take_while(|next| &*next.kind != "ENDBLK")
                            .collect(),
                    };
                    file.blocks.insert(name, block);
                }
                _ => file.objects.note(&record),
            }
        }
        file.spaces = [model]
            .into_iter()
            .chain(file.take_layouts(paper))
            .collect();
        let draws = |entity: &Record| &*entity.kind != "VIEWPORT";
        file.spaces.retain(|space| space.iter().any(draws));
        if file.spaces.is_empty() {
            file.spaces.push(Vec::new());
        }
        let blocks = file.blocks.0.values_mut().map(|block| &mut block.entities);
        blocks
            .chain(&mut file.spaces)
            .for_each(|entities| file.objects.sort(entities));
        Ok(file)
    }

    /// Their entities, in the order of their tabs. Those of the `active` one are kept apart from its block.
    fn take_layouts(&mut self, active: Vec<Record>) -> Vec<Vec<Record>> {
        let mut layouts = BTreeMap::from([(PAPER_SPACE, active)]);
        for (name, block) in self
            .blocks
            .0
            .iter_mut()
            .filter(|(name, _)| name.starts_with(PAPER_SPACE))
        {
            layouts.entry(name).or_default().append(&mut block.entities);
        }
        let tabs: FxHashMap<&str, i64> = (self.block_names.iter())
            .filter_map(|(&record, name)| Some((name.as_str(), self.objects.tab(record)?)))
            .collect();
        let mut layouts = Vec::from_iter(layouts);
        // Without tabs, *Paper_Space2 comes before *Paper_Space10.
        layouts.sort_by_key(|(name, _)| (tabs.get(name).copied().unwrap_or(i64::MAX), name.len()));
        layouts.into_iter().map(|(_, entities)| entities).collect()
    }

    pub fn page_count(&self) -> usize {
        self.spaces.len()
    }

    pub fn page(&self, index: usize, filter: &Filter) -> Result<Page, Fault> {
        let figures = entities::expand(self, &self.spaces[index], filter)?;
        let mut page = plot::page(figures, self.inches_per_unit(), filter)?;
        page.warnings.extend_from_slice(&self.warnings);
        Ok(page)
    }

    /// Those of the entities of all its pages and blocks.
    pub fn handles(&self) -> FxHashSet<Handle> {
        let blocks = self.blocks.0.values().map(|block| &block.entities);
        let entities = blocks.chain(&self.spaces).flatten();
        entities.filter_map(|entity| entity.handle(5)).collect()
    }

    fn variable(&self, name: &str) -> Option<f64> {
        let variable = record::variable(&self.header, name)?;
        variable.number(40).or(variable.number(70))
    }

    fn inches_per_unit(&self) -> Option<f64> {
        // Inches, feet, millimetres, centimetres, metres and mils.
        match self.variable("$INSUNITS")? as u8 {
            1 => Some(1.0),
            2 => Some(12.0),
            4 => Some(1.0 / MILLIMETRES_AN_INCH),
            5 => Some(10.0 / MILLIMETRES_AN_INCH),
            6 => Some(1000.0 / MILLIMETRES_AN_INCH),
            9 => Some(0.001),
            _ => None,
        }
    }
}
