//! One grey level for each tile of a picture.

/// Levels in rows, top first.
#[derive(Clone, Debug)]
pub struct Grid {
    pub columns: usize,
    pub levels: Vec<u8>,
}

impl Grid {
    /// Combines two grids of one size, tile by tile.
    pub fn zip(&self, other: &Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        let pairs = self.levels.iter().zip(&other.levels);
        Self {
            columns: self.columns,
            levels: pairs.map(|(&one, &other)| combine(one, other)).collect(),
        }
    }

    /// Changes each level.
    pub fn map(&self, change: impl Fn(u8) -> u8) -> Self {
        self.zip(self, |level, _| change(level))
    }

    /// The negative.
    pub fn inverted(&self) -> Self {
        self.map(|level| !level)
    }

    /// The darkest level within `reach` tiles of each.
    pub fn darkest_within(&self, reach: usize) -> Self {
        self.padded(reach, u8::MAX).shrunk(reach, u8::min)
    }

    /// Fills each dark patch that is at most `2 * reach` tiles wide with the level around it.
    /// Slopes and steps stay as they are, also at the edges.
    pub fn closed(&self, reach: usize) -> Self {
        self.padded(2 * reach, 0)
            .shrunk(reach, u8::max)
            .shrunk(reach, u8::min)
    }

    fn padded(&self, margin: usize, level: u8) -> Self {
        let columns = self.columns + 2 * margin;
        let rows = self.levels.len() / self.columns + 2 * margin;
        let mut levels = vec![level; columns * rows];
        let inner_rows = levels.chunks_mut(columns).skip(margin);
        for (padded, row) in inner_rows.zip(self.levels.chunks(self.columns)) {
            padded[margin..][..self.columns].copy_from_slice(row);
        }
        Self { columns, levels }
    }

    /// Picks one level from each whole square that reaches `reach` tiles from its centre.
    fn shrunk(&self, reach: usize, pick: impl Fn(u8, u8) -> u8) -> Self {
        let slide = |levels: &[u8], step: usize| {
            let mut picked = levels[..levels.len() - 2 * reach * step].to_vec();
            for offset in 1..=2 * reach {
                for (best, &level) in picked.iter_mut().zip(&levels[offset * step..]) {
                    *best = pick(*best, level);
                }
            }
            picked
        };
        let across = slide(&slide(&self.levels, self.columns), 1);
        let columns = self.columns - 2 * reach;
        let rows: Vec<_> = across
            .chunks(self.columns)
            .map(|row| &row[..columns])
            .collect();
        Self {
            columns,
            levels: rows.concat(),
        }
    }
}

/// The level that `share` of the `levels` do not exceed, or 0 if there are none.
pub fn quantile(levels: impl IntoIterator<Item = u8>, share: f64) -> u8 {
    let mut counts = [0_usize; 256];
    for level in levels {
        counts[usize::from(level)] += 1;
    }
    let wanted = (counts.iter().sum::<usize>() as f64 * share).ceil() as usize;
    let mut seen = 0;
    let reached = counts.iter().position(|count| {
        seen += count;
        seen >= wanted
    });
    reached.unwrap_or_default() as u8
}
