//! A symbol that was found, as the library's users get it.

use kurbo::Rect;

use crate::project::Counted;
use crate::symbols::Source;

/// One symbol on a page.
///
/// Positions are in pixels for a picture, points for PDF and user units for SVG, from the top left.
/// For DXF they are the file's own coordinates, with y up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Find {
    /// Its class.
    pub label: String,
    /// The upright box round its ink, leads included, as `[x0, y0, x1, y1]`.
    pub bounds: [f64; 4],
    /// The outer end of each lead, as `[x, y]`.
    pub ports: Vec<[f64; 2]>,
    /// How far the example is turned, in degrees clockwise, after any mirroring.
    pub angle: f64,
    /// Whether the example is flipped left to right.
    pub mirrored: bool,
    /// Its size over the example's.
    pub scale: f64,
    /// From 0 to 1.
    pub score: f64,
    /// False for a find that someone should look at.
    pub sure: bool,
    /// True for a symbol that the user boxed, and that no rule finds.
    pub by_user: bool,
    /// The nearest text that is like a tag, such as `R12`.
    pub tag: Option<String>,
    /// The smallest of the user's zones that it lies in.
    pub zone: Option<String>,
}

impl Find {
    pub(super) fn new(
        Counted {
            find, tag, zone, ..
        }: Counted,
    ) -> Self {
        let Rect { x0, y0, x1, y1 } = find.bounds;
        Self {
            bounds: [x0, y0, x1, y1],
            ports: find.ports().map(|port| [port.x, port.y]).collect(),
            angle: find.angle,
            mirrored: find.mirrored,
            scale: find.scale,
            score: find.score,
            sure: find.sure,
            by_user: find.source == Source::User,
            tag: tag.tag,
            zone,
            label: find.label,
        }
    }
}
