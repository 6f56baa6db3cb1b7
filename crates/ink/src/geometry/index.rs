//! Finding things by where they lie.

use kurbo::Rect;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

/// A fixed set of boxes, each known by its position in the list it was built from.
#[derive(Clone, Debug)]
pub struct BoxIndex(StaticAABB2DIndex<f64>);

impl BoxIndex {
    pub fn new(boxes: impl ExactSizeIterator<Item = Rect>) -> Self {
        let mut builder = StaticAABB2DIndexBuilder::new(boxes.len());
        for rect in boxes {
            builder.add(rect.x0, rect.y0, rect.x1, rect.y1);
        }
        Self(
            builder
                .build()
                .expect("the count is exact and f64 needs no cast"),
        )
    }

    /// The boxes that touch `area`, in no particular order.
    pub fn touching(&self, area: Rect) -> impl Iterator<Item = usize> + '_ {
        self.0.query_iter(area.x0, area.y0, area.x1, area.y1)
    }
}
