use kurbo::Point;

use super::*;
use crate::geometry::{Arc, Curve, LineStyle, TextBox, Vector};
use crate::read::testing::{first_page, ink_at, texts};

#[test]
fn each_format_is_read_back_with_its_ink_and_its_text() {
    let place = TextBox {
        start: Point::new(20.0, 280.0),
        end: Point::new(200.0, 280.0),
        height: 20.0,
    };
    let text = r"<a> & 5%%d ^ \P Ω";
    let page = Page {
        texts: vec![Text {
            text: format!("{text}\nb"),
            place,
        }]
        .into(),
        ..image::GrayImage::new(400, 300).into()
    };
    let vector = |curve, style| Vector {
        curve,
        width: 3.0,
        style,
    };
    let vectors = Vectors {
        graphics: vec![
            vector(
                Curve::Arc(Arc {
                    centre: Point::new(100.0, 100.0),
                    radius: 50.0,
                    start: 0.0,
                    sweep: 3.5,
                }),
                LineStyle::Continuous,
            ),
            vector(
                Curve::Arc(Arc::circle(Point::new(300.0, 100.0), 20.0)),
                LineStyle::Continuous,
            ),
            vector(
                Curve::line(Point::new(0.0, 200.0), Point::new(400.0, 200.0)),
                LineStyle::Dashed,
            ),
        ],
        ..Vectors::default()
    };
    for (target, dashed) in [
        (Target::Vec, "L D"),
        (Target::Svg, "dasharray"),
        (Target::Dxf, "6\ndashed"),
    ] {
        let back = first_page(
            &format!("a.{}", target.extension()),
            target.write(&page, &vectors),
        )
        .unwrap();
        let points = [(100.0, 150.0), (100.0, 50.0), (320.0, 100.0), (35.0, 200.0)];
        let points = points.map(|(x, y)| (x, if target == Target::Dxf { 300.0 - y } else { y }));

        assert_eq!(ink_at(&back, &points), "#.##", "{target:?}");
        assert!(target.write(&page, &vectors).contains(dashed), "{target:?}");
        assert_eq!(texts(&back), [format!("{text} b")], "{target:?}");
    }
}
