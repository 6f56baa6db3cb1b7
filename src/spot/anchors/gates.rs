//! The first test of a pose, shared by all classes and made for sixteen poses at a time.
//!
//! An anchor's first probes are moved to a lattice in the frame of the shape that it starts from. A node of that
//! lattice is looked up once for some shapes of the page, whichever anchors ask about it.

use std::array::from_fn;
use std::f64::consts::PI;

use indexmap::IndexSet;
use kurbo::{Point, Vec2};
use rustc_hash::FxBuildHasher;

use super::probes::{BATCH, Probes};
use crate::ink::plot::{Headings, LEVELS, bin_of};

pub(super) const LANES: usize = 16;
/// The lattice's step is the largest power of two under this share of the symbol's size.
const STEP: f64 = 0.025;
/// Along its stroke a probe may move freely, so that way it keeps to every so many nodes.
const STRIDE: f64 = 4.0;
/// A gate's headings are kept in steps of so many 256ths of a half turn.
const HEADING_STEP: usize = 8;

/// The nodes that some gates ask about, as the bits of their coordinates.
#[derive(Default)]
pub(super) struct Nodes(IndexSet<[u32; 2], FxBuildHasher>);

/// The nodes where an anchor expects strokes, each with the step of its heading.
#[derive(Clone, Copy, Default)]
pub(super) struct Gate([(u32, u8); BATCH]);

/// An origin, and a complex factor that has the heading.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub place: Point,
    pub turn: Vec2,
    pub heading: u8,
}

/// Some frames on a page, and what has been looked up in them.
pub(super) struct Lanes<'a> {
    nodes: &'a Nodes,
    headings: &'a Headings,
    /// The frames' origins and factors, by coordinate.
    frames: [[f32; LANES]; 4],
    turned: [u8; LANES],
    /// For each step of a heading, its bin in each frame.
    bins: [[u8; LANES]; 256 / HEADING_STEP],
    /// The low bit of a byte for each lane that has a frame.
    used: u128,
    /// For each node and level, the number of its last look-up. Those from `first` on are in `cells`.
    numbers: Vec<usize>,
    first: usize,
    cells: Vec<[u8; LANES]>,
}

impl Nodes {
    /// The gate of some `probes` of a symbol of this `size`, in a frame with its origin at `-shift` and this `unit`.
    pub fn gate(&mut self, probes: &Probes, size: f64, shift: f64, unit: f64) -> Gate {
        let step = (STEP * size / unit).log2().floor().exp2();
        Gate(from_fn(|at| {
            let place =
                Vec2::new(f64::from(probes.xs[at]) + shift, probes.ys[at].into()) / (unit * step);
            let way = Vec2::from_angle(f64::from(probes.headings[at]) * PI / 256.0);
            let (along, rate) = match way.x.abs() > way.y.abs() {
                true => (place.x, way.x),
                false => (place.y, way.y),
            };
            let slid = place + way * (((along / STRIDE).round() * STRIDE - along) / rate);
            // Adding zero leaves only one kind of zero.
            let node =
                [slid.x, slid.y].map(|steps| ((steps.round() * step + 0.0) as f32).to_bits());
            let heading = probes.headings[at].wrapping_add(HEADING_STEP as u8 / 2);
            (
                self.0.insert_full(node).0 as u32,
                heading / HEADING_STEP as u8,
            )
        }))
    }
}

impl<'a> Lanes<'a> {
    pub fn new(nodes: &'a Nodes, headings: &'a Headings) -> Self {
        Self {
            nodes,
            headings,
            frames: Default::default(),
            turned: [0; LANES],
            bins: bins([0; LANES]),
            used: 0,
            numbers: vec![0; nodes.0.len() * LEVELS],
            first: 1,
            cells: Vec::new(),
        }
    }

    /// Takes up to [`LANES`] frames in place of the last.
    pub fn load(&mut self, frames: impl Iterator<Item = Frame>) {
        let mut turned = self.turned;
        self.used = 0;
        for (
            lane,
            Frame {
                place,
                turn,
                heading,
            },
        ) in frames.enumerate()
        {
            for (row, value) in self
                .frames
                .iter_mut()
                .zip([place.x, place.y, turn.x, turn.y])
            {
                row[lane] = value as f32;
            }
            turned[lane] = heading;
            self.used |= 1 << (8 * lane);
        }
        if turned != self.turned {
            (self.turned, self.bins) = (turned, bins(turned));
        }
        self.first += self.cells.len();
        self.cells.clear();
    }

    /// The lanes in which no more than `lenience` of a gate's nodes lack their strokes, on the grid at this `level`.
    #[inline]
    pub fn passing(
        &mut self,
        gate: &Gate,
        level: usize,
        lenience: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let mut misses = [0_u8; LANES];
        for &(node, heading) in &gate.0 {
            let number = self.numbers[node as usize * LEVELS + level];
            let cells = match number.checked_sub(self.first) {
                Some(known) => self.cells[known],
                None => self.look_up(node as usize, level),
            };
            let bins = &self.bins[usize::from(heading)];
            for lane in 0..LANES {
                misses[lane] += u8::from(cells[lane] & bins[lane] == 0);
            }
        }
        let mut flags = [0_u8; LANES];
        for lane in 0..LANES {
            flags[lane] = u8::from(misses[lane] <= lenience as u8);
        }
        let mut flags = u128::from_le_bytes(flags) & self.used;
        std::iter::from_fn(move || {
            let lane = (flags != 0).then(|| flags.trailing_zeros() as usize / 8)?;
            flags &= flags - 1;
            Some(lane)
        })
    }

    #[inline(never)]
    fn look_up(&mut self, node: usize, level: usize) -> [u8; LANES] {
        let [across, down] = self.nodes.0[node];
        let (across, down) = (f32::from_bits(across), f32::from_bits(down));
        let [mut xs, mut ys, cos, sin] = self.frames;
        for lane in 0..LANES {
            xs[lane] += across * cos[lane] - down * sin[lane];
            ys[lane] += across * sin[lane] + down * cos[lane];
        }
        let cells = self.headings.level(level).at_each(&xs, &ys);
        self.numbers[node * LEVELS + level] = self.first + self.cells.len();
        self.cells.push(cells);
        cells
    }
}

fn bins(turned: [u8; LANES]) -> [[u8; LANES]; 256 / HEADING_STEP] {
    let mut bins = [[0; LANES]; 256 / HEADING_STEP];
    for (step, row) in bins.iter_mut().enumerate() {
        for (bin, heading) in row.iter_mut().zip(turned) {
            *bin = bin_of(heading.wrapping_add((step * HEADING_STEP) as u8));
        }
    }
    bins
}
