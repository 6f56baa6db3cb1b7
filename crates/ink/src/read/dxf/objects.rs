//! What a file keeps apart from its entities: their draw order, the clips of insertions, and the order of layouts.

use kurbo::{Affine, BezPath};
use rustc_hash::FxHashMap;

use super::curves::outline;
use super::record::{Groups, Handle, Record, numbers, points, runs, split_at};

#[derive(Default)]
pub struct Objects {
    /// The handle that an entity is sorted by, in place of its own.
    sort_handles: FxHashMap<Handle, Handle>,
    /// The position of each layout's tab, by its block's record.
    tabs: FxHashMap<Handle, i64>,
    /// The entries of dictionaries that lead to a clip, by the dictionary.
    links: FxHashMap<Handle, Handle>,
    clips: FxHashMap<Handle, BezPath>,
}

impl Objects {
    /// Takes what it needs of any record.
    pub fn note(&mut self, record: &Record) {
        match &*record.kind {
            "SORTENTSTABLE" => {
                let entries =
                    runs(record, 331).filter_map(|run| run.handle(331).zip(run.handle(5)));
                self.sort_handles.extend(entries);
            }
            "LAYOUT" => {
                // The plot settings come first, and have groups of the same codes.
                let own = runs(record, 100).last().unwrap_or_default();
                self.tabs
                    .extend(own.handle(330).map(|block| (block, own.integer(71))));
            }
            "DICTIONARY" => {
                let entry = runs(record, 3).find(|run| {
                    matches!(run.text(3).map(str::trim), Some("ACAD_FILTER" | "SPATIAL"))
                });
                let target = entry.and_then(|entry| entry.handle(360).or(entry.handle(350)));
                self.links.extend(record.handle(5).zip(target));
            }
            "SPATIAL_FILTER" if record.number(71) != Some(0.0) => {
                self.clips.extend(record.handle(5).zip(boundary(record)));
            }
            _ => {}
        }
    }

    pub fn tab(&self, block_record: Handle) -> Option<i64> {
        self.tabs.get(&block_record).copied()
    }

    /// What shows of an insertion, in the coordinates of its block.
    pub fn clip(&self, insertion: &Record) -> Option<&BezPath> {
        let filters = self.links.get(&insertion.handle(360)?)?;
        self.clips.get(self.links.get(filters)?)
    }

    /// Puts the entities of a block or a space in the order in which they are drawn.
    pub fn sort(&self, entities: &mut Vec<Record>) {
        let sort_handle = |entity: &Record| self.sort_handles.get(&entity.handle(5)?).copied();
        if self.sort_handles.is_empty()
            || entities.iter().all(|entity| sort_handle(entity).is_none())
        {
            return;
        }
        let mut key = 0;
        let keyed = entities.drain(..).map(|entity| {
            if !entity.is_part() {
                // The handle 0 stands for the very front.
                key = sort_handle(&entity)
                    .or(entity.handle(5))
                    .unwrap_or(0)
                    .wrapping_sub(1);
            }
            (key, entity)
        });
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_by_key(|(key, _)| *key);
        entities.extend(keyed.into_iter().map(|(_, entity)| entity));
    }
}

/// The last groups are two matrices of three rows: from the world to the block, and from the world to the boundary.
fn boundary(filter: &Record) -> Option<BezPath> {
    let entries: Vec<f64> = numbers(split_at(filter, 73).1, 40).collect();
    let [to_block, to_boundary] = [0, 12].map(|start| {
        let at = |index: usize| Some(entries.last_chunk::<24>()?[start + index]);
        Some(Affine::new([
            at(0)?,
            at(4)?,
            at(1)?,
            at(5)?,
            at(3)?,
            at(7)?,
        ]))
    });
    let map = to_block? * to_boundary?.inverse();
    let corners = points(filter, 10);
    (corners.len() > 1 && map.is_finite()).then(|| map * outline(&corners))
}
