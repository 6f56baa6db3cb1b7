//! What a zone of a glyph may hold.

pub const TRACES: usize = 44;

/// What a zone may hold. A line is 0 for level, and a way is 0 for rightwards; both count clockwise,
/// by eighths and by quarters of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trace {
    /// A stroke on or near the outline.
    Outer(usize),
    /// A stroke well inside the outline. Its zones divide the inner ink's own box.
    Inner(usize),
    /// A gentle bend that bulges this way.
    Curve(usize),
    /// A sharp bend that points this way.
    Corner(usize),
    End(usize),
    /// A stroke that tapers this way, as an arrowhead does.
    Wedge(usize),
    /// A stroke that runs on without a bend.
    Straight(usize),
    /// A loose end well inside the outline, in the inner ink's own box.
    InnerEnd(usize),
    /// The edge of thick ink, facing this many eighths of a turn clockwise from rightwards.
    Edge(usize),
    Junction,
    InnerJunction,
    Hole,
    Fill,
}

impl Trace {
    const DIRECTED: [fn(usize) -> Self; 8] = [
        Self::Outer,
        Self::Inner,
        Self::Curve,
        Self::Corner,
        Self::End,
        Self::Wedge,
        Self::Straight,
        Self::InnerEnd,
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        let directed = Self::DIRECTED.into_iter().flat_map(|kind| (0..4).map(kind));
        let plain = [Self::Junction, Self::InnerJunction, Self::Hole, Self::Fill];
        directed.chain((0..8).map(Self::Edge)).chain(plain)
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        match self {
            Self::Outer(line) => line,
            Self::Inner(line) => 4 + line,
            Self::Curve(way) => 8 + way,
            Self::Corner(way) => 12 + way,
            Self::End(way) => 16 + way,
            Self::Wedge(way) => 20 + way,
            Self::Straight(line) => 24 + line,
            Self::InnerEnd(way) => 28 + way,
            Self::Edge(facing) => 32 + facing,
            Self::Junction => 40,
            Self::InnerJunction => 41,
            Self::Hole => 42,
            Self::Fill => 43,
        }
    }

    /// With its line or facing, or else its way, changed.
    pub(super) fn directed(self, line: fn(usize) -> usize, way: fn(usize) -> usize) -> Self {
        match self {
            Self::Inner(old) => Self::Inner(line(old) % 4),
            Self::Outer(old) => Self::Outer(line(old) % 4),
            Self::Curve(old) => Self::Curve(way(old) % 4),
            Self::Corner(old) => Self::Corner(way(old) % 4),
            Self::End(old) => Self::End(way(old) % 4),
            Self::Wedge(old) => Self::Wedge(way(old) % 4),
            Self::Straight(old) => Self::Straight(line(old) % 4),
            Self::InnerEnd(old) => Self::InnerEnd(way(old) % 4),
            Self::Edge(old) => Self::Edge(line(old) % 8),
            plain => plain,
        }
    }
}
