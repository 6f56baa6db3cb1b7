//! DXF to a list of things to paint: read the records, expand blocks and entities to figures in
//! the file's coordinates, and plot those at a scale that suits them.

mod curves;
mod entities;
mod hatch;
mod palette;
mod plot;
mod record;
mod shapes;
#[cfg(test)]
mod tests;
mod text;

use std::collections::BTreeMap;

use kurbo::Point;

use super::{Fault, Filter, Page, USUAL_DPI};
use record::{Groups, Pair, Record};

const MILLIMETRES_AN_INCH: f64 = 25.4;
/// The line weight, in hundredths of a millimetre, of a line one pixel wide at the usual resolution.
pub const WEIGHT_A_PIXEL: f64 = 100.0 * MILLIMETRES_AN_INCH / USUAL_DPI;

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
    /// Model space, then each layout that draws something of its own.
    spaces: Vec<Vec<Record>>,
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
                _ => {}
            }
        }
        let layouts = file
            .blocks
            .0
            .iter_mut()
            .filter(|(name, _)| name.starts_with("*PAPER_SPACE"));
        let layouts = layouts.map(|(_, block)| std::mem::take(&mut block.entities));
        let draws = |space: &Vec<Record>| space.iter().any(|entity| &*entity.kind != "VIEWPORT");
        file.spaces = [model, paper]
            .into_iter()
            .chain(layouts)
            .filter(draws)
            .collect();
        if file.spaces.is_empty() {
            file.spaces.push(Vec::new());
        }
        Ok(file)
    }

    pub fn page_count(&self) -> usize {
        self.spaces.len()
    }

    pub fn page(&self, index: usize, filter: &Filter) -> Result<Page, Fault> {
        let figures = entities::expand(self, &self.spaces[index], filter)?;
        plot::page(figures, self.inches_per_unit(), filter)
    }

    fn variable(&self, name: &str) -> Option<f64> {
        let variable = record::runs(&self.header, 9).find(|run| run.text(9) == Some(name))?;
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
