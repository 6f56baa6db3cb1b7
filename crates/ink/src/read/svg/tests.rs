use base64::prelude::{BASE64_STANDARD, Engine};
use image::{GrayImage, ImageFormat};
use kurbo::Size;

use super::*;
use crate::read::testing::{first_page, ink_at, of_layers, open, texts};
use crate::read::threshold;

fn page_with(attributes: &str, body: &str) -> Page {
    svg_page(&format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{body}</svg>"#
    ))
    .unwrap()
}

fn page(body: &str) -> Page {
    page_with(r#"width="40" height="40""#, body)
}

/// What lies at 5, 15, 25 and 35 units along the page's middle: `#` for ink and `.` for paper.
fn samples(body: &str) -> String {
    let page = page(body);
    let pixel = |units: f64| (units * page.pixels_per_unit) as u32;
    let level = |x| page.grey[(pixel(x), pixel(20.0))][0];
    [5.0, 15.0, 25.0, 35.0]
        .map(|x| if level(x) < 128 { '#' } else { '.' })
        .iter()
        .collect()
}

const BAR: &str = r#"d="M0 15H40V25H0Z""#;
const WIRE: &str = r#"d="M0 20H40" stroke-width="2""#;
const LEFT: &str = r#"width="20" height="40""#;

#[test]
fn each_feature_leaves_ink_where_a_viewer_shows_it() {
    let round = r#"stroke="black" stroke-linecap="round" stroke-linejoin="round""#;
    let cases = [
        ("..##", format!(r#"<path {BAR}/><rect {LEFT} fill="white"/>"#)),
        ("####", format!(r#"<rect {LEFT} fill="white"/><path {BAR}/>"#)),
        ("....", format!(r##"<path {BAR} fill="#ffffc2"/>"##)),
        ("####", format!(r#"<path {WIRE} stroke="yellow"/>"#)),
        ("....", format!(r#"<g opacity="0.2"><path {BAR}/></g>"#)),
        ("####", format!(r#"<g opacity="0.9"><path {WIRE} {round}/></g>"#)),
        ("....", format!(r#"<path {BAR} visibility="hidden"/>"#)),
        ("#.#.", format!(r#"<path {WIRE} {round} stroke-dasharray="10"/>"#)),
        ("####", format!(r#"<style>.a {{ stroke: red }}</style><path class="a" {WIRE}/>"#)),
        ("####", format!(r#"<path {WIRE} style="stroke: light-dark(#000, #fff)"/>"#)),
        ("..##", format!(r##"<defs><path id="a" {BAR}/></defs><use href="#a" x="20"/>"##)),
        ("##..", format!(r#"<clipPath id="a"><rect {LEFT}/></clipPath><path {BAR} clip-path="url(#a)"/>"#)),
        ("##..", format!(r#"<mask id="a"><rect {LEFT} fill="white"/></mask><path {BAR} mask="url(#a)"/>"#)),
        ("#.#.", format!(r#"<pattern id="a" {LEFT} patternUnits="userSpaceOnUse"><path d="M0 0H10V40H0"/></pattern><path {BAR} fill="url(#a)"/>"#)),
        ("####", format!(r#"<linearGradient id="a"><stop/><stop offset="1" stop-color="silver"/></linearGradient><path {BAR} fill="url(#a)"/>"#)),
        ("...#", r#"<marker id="a" overflow="visible"><circle r="3"/></marker><path d="M5 20H35" marker-end="url(#a)"/>"#.to_owned()),
        ("##..", r#"<rect width="40" height="40" fill="navy"/><path d="M0 20H20" stroke="lime" stroke-width="2"/>"#.to_owned()),
    ];
    for (expected, body) in cases {
        assert_eq!(samples(&body), expected, "{body}");
    }
}

#[test]
fn only_visible_text_is_drawn() {
    let ink =
        |style: &str| threshold(&page(&format!(r#"<text y="20" {style}>R1</text>"#)).grey).count();

    assert!(ink(r#"font-family="Unheard Of""#) > 100);
    assert_eq!(ink(r#"opacity="0""#) + ink(r#"style="fill-opacity: 0""#), 0);
}

#[test]
fn an_embedded_scan_keeps_its_pixels() {
    let scan = GrayImage::from_fn(200, 200, |x, y| {
        [if (x + y) % 7 < 2 { 0 } else { 255 }].into()
    });
    let mut file = std::io::Cursor::new(Vec::new());
    scan.write_to(&mut file, ImageFormat::Png).unwrap();
    let data = BASE64_STANDARD.encode(file.get_ref());
    let page = page(&format!(
        r#"<image width="40" height="40" href="data:image/png;base64,{data}"/>"#
    ));

    assert_eq!(threshold(&page.grey), threshold(&scan));
}

#[test]
fn what_is_left_out_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let linked = folder.path().join("black.png");
    GrayImage::new(40, 40).save(&linked).unwrap();
    let link = format!(
        r#"<image width="40" height="40" href="{}"/>"#,
        linked.display()
    );
    assert_eq!(samples(&link), "....");

    for (body, subject) in [
        (link.as_str(), "black.png"),
        (
            r#"<image href="data:application/pdf;base64,AAAA"/>"#,
            "application/pdf",
        ),
        (r#"<image href="data:image/png;base64,AAAA"/>"#, "image/png"),
        (r#"<foreignObject width="9" height="9"/>"#, "foreignObject"),
        (r##"<use href="parts.svg#valve"/>"##, "parts.svg"),
        (r##"<text><tref href="tags.svg#a"/></text>"##, "tags.svg"),
        (r##"<use href="#gone"/>"##, "missing"),
        ("<style>@import 'pens.css';</style>", "style sheet"),
        (r#"<?xml-stylesheet href="pens.css"?>"#, "style sheet"),
        (r#"<circle r="9" fill="url(fills.svg#a)"/>"#, "a paint"),
        (r#"<text y="20">電</text>"#, "font"),
        (r#"<circle r="9" filter="blur(1)"/>"#, "filter"),
    ] {
        assert!(page(body).warnings.concat().contains(subject), "{body}");
    }
}

#[test]
fn a_page_is_measured_in_user_units_and_drawn_at_300_dpi() {
    let page = page_with(
        r#"width="25.4mm" height="50.8mm" viewBox="-5 -5 10 20""#,
        r#"<path d="M-5-5H0V0H-5"/>"#,
    );

    assert_eq!(
        (page.size, page.grey.dimensions(), page.zoom),
        (Size::new(10.0, 20.0), (300, 600), 1.0)
    );
    assert!((page.pixels_per_unit - 30.0).abs() < 1e-4);
    assert_eq!(threshold(&page.grey).count(), 150 * 150);
}

#[test]
fn the_resolution_brings_the_common_pen_into_range() {
    for (width, pixels) in [(0.1, 1.5), (1.0, 3.125), (10.0, 8.0)] {
        let rare_hairline = r#"<path d="M0 1H2" stroke="red" stroke-width="0.001"/>"#;
        let page = page(&format!(
            r#"<path d="M0 20H40" stroke="red" stroke-width="{width}"/>{rare_hairline}"#
        ));

        assert!(
            (page.pixels_per_unit * width - pixels).abs() < 1e-3,
            "pen {width}"
        );
    }
}

#[test]
fn a_page_of_any_size_takes_bounded_memory() {
    assert_eq!(
        page_with(r#"width="1e9" height="1""#, "").grey.dimensions(),
        (60_000, 1)
    );
    assert_eq!(
        page_with(r#"width="1e-9" height="1e-9""#, "")
            .grey
            .dimensions(),
        (1, 1)
    );
}

#[test]
fn threads_do_not_change_the_pixels() {
    let draw = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            svg_page(include_str!("../../../../../examples/sheet.svg"))
                .unwrap()
                .grey
        })
    };

    assert!(*draw(1) == *draw(3));
}

#[test]
fn endless_nesting_is_refused() {
    let text = format!(
        "<svg>{}{}</svg>",
        "<g>".repeat(50_000),
        "</g>".repeat(50_000)
    );

    assert!(svg_page(&text).unwrap_err().to_string().contains("nest"));
}

#[test]
fn variables_are_inherited_and_have_fallbacks() {
    for (expected, body) in [
        ("....", format!(r#"<path {BAR} style="fill: var(--a, var(--b, rgb(255, 255, 255)))"/><circle r="1"/>"#)),
        ("####", format!(r#"<path {WIRE} stroke="var(--a, black)"/>"#)),
        ("####", format!(r#"<style>/* pens */ :root {{ --b: var(--c); --c: red }} @media print {{ .a {{ stroke: none }} }} .a {{ stroke: var(--b) }}</style><path class="a" {WIRE}/>"#)),
        ("####", format!(r#"<style>path {{ stroke: var(--a) !important }}</style><g style="--a: red"><path {WIRE} style="stroke: none"/></g>"#)),
        ("####", format!(r#"<g stroke="red"><path {WIRE} style="--a: var(--a); stroke: var(--a)"/></g>"#)),
        ("..##", r##"<defs><path id="a" d="M0 20H20" style="stroke: var(--pen, none)"/></defs><use href="#a"/><use href="#a" x="20" style="--pen: red"/>"##.to_owned()),
    ] {
        assert_eq!(samples(&body), expected, "{body}");
    }
}

#[test]
fn a_non_scaling_stroke_keeps_its_width() {
    for effect in [r#"vector-effect="non-scaling-stroke""#, r#"class="a""#] {
        let page = page(&format!(
            r##"<style>.a {{ vector-effect: non-scaling-stroke }}</style><defs><path id="a" d="M0 1H2" stroke="red" stroke-width="2" {effect}/></defs>
            <use href="#a" transform="scale(10 20)"/>"##
        ));

        assert_eq!(
            ink_at(&page, &[(10.0, 20.7), (10.0, 22.0), (25.0, 20.0)]),
            "#.."
        );
    }
}

#[test]
fn white_ink_shows_where_there_is_no_ground() {
    assert_eq!(
        samples(r#"<path d="M0 20H20" stroke="white" fill="none"/>"#),
        "##.."
    );
    assert_eq!(
        samples(r#"<circle cx="10" cy="20" r="9" fill="white"/>"#),
        "##.."
    );
    assert_eq!(
        samples(r#"<rect width="40" height="40" fill="white"/>"#),
        "...."
    );
}

#[test]
fn text_that_is_clipped_away_is_left_out() {
    let page = page(&format!(
        r#"<clipPath id="a"><rect {LEFT}/></clipPath><g clip-path="url(#a)" font-size="5"><text y="9">R1</text><text x="25" y="19">R2</text></g>"#
    ));

    assert_eq!(texts(&page), ["R1"]);
}

#[test]
fn a_layer_holds_its_sublayers() {
    let layer = |name, body: &str| format!(r#"<g i:groupmode="layer" id="{name}">{body}</g>"#);
    let body = layer(
        "outer",
        &layer("inner", r#"<path d="M0 15H20V25H0"/><text y="9">R1</text>"#),
    );
    let text = format!(
        r#"<svg xmlns:i="http://www.inkscape.org/namespaces/inkscape" width="40" height="40">{body}<path d="M20 15H40V25H20"/></svg>"#
    );
    let read = |only: &[&str], skip: &[&str]| {
        let page = open("a.svg", &text)
            .unwrap()
            .page(1, &of_layers(only, skip))
            .unwrap();
        ink_at(&page, &[(10.0, 20.0), (30.0, 20.0)]) + &texts(&page).concat()
    };

    assert_eq!(
        [read(&["outer"], &[]), read(&[], &["outer"])],
        ["#.R1", ".#"]
    );
}

#[test]
fn text_is_in_the_encoding_that_the_file_gives() {
    let text = r#"<?xml version="1.0" encoding="ISO-8859-1"?><svg width="40" height="40"><text y="20">5µ</text></svg>"#;
    let latin: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    let wide: Vec<u8> = format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();

    for file in [latin, wide] {
        assert_eq!(texts(&first_page("a.svg", file).unwrap()), ["5µ"]);
    }
}
