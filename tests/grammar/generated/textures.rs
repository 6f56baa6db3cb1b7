//! Plans whose rooms hold hatching, stairs, tiles or a few stray lines.

use fastrand::Rng;
use kurbo::{Rect, Size};

use super::{Parsed, Tally, assert_nine_in_ten, between, measure, text};

type Regions = Vec<(&'static str, Rect)>;

const CELL: f64 = 460.0;

/// Lines at an angle that fill the clip path of this number.
fn ruled(number: usize, room: Rect, degrees: f64, spacing: f64) -> String {
    let count = (CELL / spacing) as i32;
    let lines: String = (-count..=count)
        .map(|line| format!("M-{CELL} {}H{CELL}", f64::from(line) * spacing))
        .collect();
    let (x, y) = room.center().into();
    format!(
        r#"<g clip-path="url(#room{number})"><path transform="translate({x} {y}) rotate({degrees})" d="{lines}"/></g>"#
    )
}

fn draw(random: &mut Rng) -> (String, Size, Regions) {
    let (mut svg, mut regions) = (String::new(), Vec::new());
    for number in 0..6 {
        let kind = [
            "hatching",
            "cross_hatching",
            "stairs",
            "tiles",
            "hatching",
            "none",
        ][random.usize(..6)];
        let corner = ((number % 3) as f64 * CELL, (number / 3) as f64 * CELL);
        let (mut size, spacing) = (
            Size::new(between(random, 270.0, 400.0), between(random, 270.0, 400.0)),
            between(random, 34.0, 46.0),
        );
        let is_upright = random.bool();
        if kind == "stairs" {
            let (run, width) = (
                2.0 * spacing * (size.width / spacing / 2.0).floor(),
                between(random, 120.0, 200.0),
            );
            size = if is_upright {
                Size::new(width, run)
            } else {
                Size::new(run, width)
            };
        }
        let room @ Rect { x0, y0, x1, y1 } = Rect::from_origin_size(corner, size);
        let notch = if kind == "hatching" && random.bool() {
            110.0
        } else {
            0.0
        };
        let outline = format!("M{x0} {y0}H{}V{}H{x1}V{y1}H{x0}z", x1 - notch, y0 + notch);
        svg += &format!(
            r#"<clipPath id="room{number}"><path d="{outline}"/></clipPath><path d="{outline}" stroke-width="4"/>"#
        );
        let (slant, fine) = (
            [30.0, 45.0, 60.0, 135.0][random.usize(..4)],
            between(random, 13.0, 24.0),
        );
        svg += &match kind {
            "hatching" => ruled(number, room, slant, fine),
            "cross_hatching" => {
                ruled(number, room, slant, fine + 4.0)
                    + &ruled(number, room, slant + 90.0, fine + 4.0)
            }
            "stairs" => ruled(number, room, if is_upright { 0.0 } else { 90.0 }, spacing),
            "tiles" => ruled(number, room, 0.0, spacing) + &ruled(number, room, 90.0, spacing),
            _ => {
                format!(r#"<path d="M{x0} {y0}m30 40h200m0 25h-200m0 70h160"/>"#)
                    + &text(x0 + 140.0, y1 - 60.0, 0.0, "LIVING HALL 111")
            }
        };
        regions.extend((kind != "none").then_some((kind, room)));
    }
    (svg, Size::new(3.0 * CELL, 2.0 * CELL), regions)
}

fn judge(parsed: &Parsed, wanted: &Regions, tally: &mut Tally) {
    let found = parsed
        .parse
        .rows("texture", 5)
        .map(|row| (parsed.word(row[0]), parsed.shape(row[1]).bounds()));
    tally.add(
        "regions",
        &Vec::from_iter(found),
        wanted,
        |(kind, found), (own, room)| {
            kind == own && found.intersect(*room).area() >= 0.8 * found.union(*room).area()
        },
    );
}

#[test]
fn scanned_plans_give_their_textures() {
    assert_nine_in_ten(&measure("texture", draw, judge), &["regions"]);
}
