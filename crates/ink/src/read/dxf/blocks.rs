//! Where the entities that insert a block put it.

use kurbo::{Affine, Vec2};

use super::record::{Groups, Handle, Record, runs, split_at};

/// The map from an insertion's block, less its base, and the shift to each cell of its array.
pub fn insertion(entity: &Record) -> (Affine, impl Iterator<Item = Affine>) {
    let [across, up] = [41, 42].map(|code| entity.number(code).unwrap_or(1.0));
    let [column_gap, row_gap] = [44, 45].map(|code| entity.number(code).unwrap_or(0.0));
    let frame = entity.plane()
        * Affine::translate(entity.point(10).to_vec2())
        * Affine::rotate(entity.angle(50));
    // Copies with no gap would lie on each other.
    let count = |code, gap| {
        if gap == 0.0 {
            1
        } else {
            entity.integer(code).max(1)
        }
    };
    let (columns, rows) = (count(70, column_gap), count(71, row_gap));
    let shift = move |row: i64, column: i64| {
        let step = Vec2::new(column as f64 * column_gap, row as f64 * row_gap);
        Affine::translate((frame.with_translation(Vec2::ZERO) * step.to_point()).to_vec2())
    };
    let cells = (0..rows).flat_map(move |row| (0..columns).map(move |column| shift(row, column)));
    (frame * Affine::scale_non_uniform(across, up), cells)
}

/// The record of the block that a multileader ends in, and the map from that block.
pub fn leader_content(entity: &Record) -> Option<(Handle, Affine)> {
    let (content, _) = split_at(split_at(entity, 296).1, 302);
    let [across, up] = [16, 26].map(|code| content.number(code).unwrap_or(1.0));
    // Its normal points away if it is mirrored.
    let hand = content.number(34).unwrap_or(1.0).signum();
    let map = Affine::translate(content.point(15).to_vec2())
        * Affine::scale_non_uniform(hand, 1.0)
        * Affine::rotate(content.number(46).unwrap_or(0.0))
        * Affine::scale_non_uniform(across, up);
    Some((
        content.handle(341).filter(|_| content.integer(296) == 1)?,
        map,
    ))
}

/// The text that a multileader gives to an attribute of its block.
pub fn leader_value<'a>(entity: &'a Record, definition: &Record) -> Option<&'a str> {
    let handle = definition.handle(5)?;
    let mut values = runs(split_at(entity, 301).1, 330);
    values
        .find(|run| run.handle(330) == Some(handle))?
        .text(302)
}
