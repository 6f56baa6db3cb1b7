//! Counting on messy plots, and what must not change a find.

use std::sync::LazyLock;

use glyphlog::ink::read::{Document, Filter, Page};
use glyphlog::symbols::{Find, Rules, Sheet};
use kurbo::Rect;

use crate::drawing::*;
use crate::messy::{DEVICES, HEIGHT, MessyPlot, PLAN, WIDTH};
use crate::scratch;

static RULES: LazyLock<Rules> = LazyLock::new(|| rules(&learn(&DEVICES).text));

fn spotted(rules: &Rules, page: &Page) -> Vec<Find> {
    rules.spot(&Sheet::new(page)).unwrap()
}

/// A vector page as a plotter would print it.
fn as_picture(page: &Page) -> Page {
    let paths = page.paths.as_ref().unwrap();
    Page {
        grey: paths.paint_tile(paths.size.to_rect()).into(),
        paths: None,
        ..page.clone()
    }
}

/// The finds that lie well inside the plan, in an order that a pixel cannot change.
fn summary(finds: &[Find]) -> Vec<(i32, i32, &str, bool)> {
    let inside = finds.iter().filter(|find| PLAN.contains_rect(find.bounds));
    let mut all: Vec<_> = inside
        .map(|find| {
            let cell = find.bounds.center();
            (
                ((cell.x - 37.0) / 170.0) as i32,
                ((cell.y - 40.0) / 165.0) as i32,
                find.label.as_str(),
                find.sure,
            )
        })
        .collect();
    all.sort_unstable();
    all
}

#[test]
fn messy_plots_are_counted_from_paths_and_from_pixels() {
    for form in [Page::clone, as_picture] {
        let (mut right, mut found, mut there) = (0, 0, 0);
        for plot in (0..6).map(MessyPlot::new) {
            let finds = spotted(&RULES, &form(&page(&plot.svg())));
            right += plot.right(&finds);
            (found, there) = (found + finds.len(), there + plot.symbols.len());
        }
        let f1 = 2.0 * right as f64 / (found + there) as f64;
        assert!(
            f1 >= 0.97,
            "{right} right of {found} found and {there} there"
        );
    }
}

#[test]
fn paths_and_pixels_agree() {
    for seed in 10..13 {
        let drawn = page(&MessyPlot::new(seed).svg());
        let (paths, pixels) = (
            spotted(&RULES, &drawn),
            spotted(&RULES, &as_picture(&drawn)),
        );
        let has_like = |own: &&Find| {
            (pixels.iter()).any(|other| {
                other.label == own.label
                    && other.bounds.center().distance(own.bounds.center()) < 2.0
            })
        };
        let shared = paths.iter().filter(has_like).count();
        assert!(
            shared + 1 >= paths.len().max(pixels.len()),
            "seed {seed}: {shared}"
        );
    }
}

#[test]
fn distant_ink_changes_no_find() {
    for seed in 20..23 {
        let plot = MessyPlot::new(seed);
        let lines: String = (0..80)
            .map(|line| format!("M{} 0v{HEIGHT}", WIDTH + 400 + 7 * line))
            .collect();
        // Pens of one width leave the page at one resolution.
        let tone = 70 * (seed - 20);
        let far =
            format!(r#"<path d="{lines}" stroke-width="1" stroke="rgb({tone},{tone},{tone})"/>"#);
        let wider = svg(WIDTH + 1000, HEIGHT, &(plot.content.clone() + &far));
        let (alone, beside) = (
            spotted(&RULES, &page(&plot.svg())),
            spotted(&RULES, &page(&wider)),
        );
        assert_eq!(summary(&alone), summary(&beside), "seed {seed}");
    }
}

#[test]
fn unrelated_classes_change_no_find() {
    let more = rules(&learn(&[&DEVICES[..], &[COIL, NPN, ZIGZAG]].concat()).text);
    for seed in 30..33 {
        let drawn = page(&MessyPlot::new(seed).svg());
        assert_eq!(
            summary(&spotted(&RULES, &drawn)),
            summary(&spotted(&more, &drawn)),
            "seed {seed}"
        );
    }
}

#[test]
fn a_region_has_the_finds_that_the_whole_page_has_there() {
    for seed in 40..43 {
        let folder = scratch::folder(&[("plot.svg", &MessyPlot::new(seed).svg())]);
        let document = Document::open(&folder.path().join("plot.svg")).unwrap();
        let read = |region: Option<Rect>| {
            let filter = Filter {
                region,
                ..Filter::default()
            };
            spotted(&RULES, &document.page(1, &filter).unwrap())
        };
        assert_eq!(
            summary(&read(None)),
            summary(&read(Some(PLAN))),
            "seed {seed}"
        );
    }
}

#[test]
fn a_detail_is_a_zone_with_its_own_scale() {
    let sheet = Sheet::new(&page(&MessyPlot::new(1).svg()));
    let scales = RULES.spotted(&sheet).unwrap().other_scales(&sheet);
    let [detail] = &scales[..] else {
        panic!("{scales:?}")
    };
    assert!(
        (detail.scale - 2.0).abs() < 0.05 && detail.bounds.x0 > PLAN.x1,
        "{detail:?}"
    );
}

#[test]
fn a_circle_whose_chords_have_rounded_widths_is_one_contour() {
    let corner =
        |at: u32| kurbo::Vec2::from_angle(f64::from(at) * std::f64::consts::TAU / 32.0) * 24.0;
    let chord = |at: u32| {
        let (from, to, width) = (corner(at), corner(at + 1), 2.2 + 1e-4 * f64::from(at % 3));
        format!(
            r#"<path d="M{} {}L{} {}" stroke-width="{width}"/>"#,
            from.x, from.y, to.x, to.y
        )
    };
    let chords: String = (0..32).map(chord).collect();
    let ring = format!(r#"<g transform="translate(200 200)">{chords}</g>"#);
    let learned = learn(&[Symbol {
        name: "ring",
        svg: r#"<circle r="24"/>"#,
        ports: &[],
    }]);
    assert_eq!(labels(&spot(&learned.text, &[ring])), ["ring"]);
}

#[test]
fn two_wires_across_a_third_are_no_capacitor_with_bold_plates() {
    let bold = Symbol {
        svg: r#"<path d="M-45 0h36M9 0h36"/><path d="M-9-24v48M9-24v48" stroke-width="6"/>"#,
        ..CAPACITOR
    };
    let wires = r#"<path d="M400 300h91M509 300h91M491 100v400M509 100v400"/>"#;
    let finds = spot(&learn(&[bold]).text, &[bold.at(200, 300), wires.to_owned()]);
    let sure: Vec<_> = finds.iter().filter(|find| find.sure).collect();
    assert!(
        matches!(sure[..], [one] if one.bounds.x1 < 300.0),
        "{finds:?}"
    );
}

#[test]
fn a_black_outline_that_a_grey_wall_closes_is_not_sure() {
    let open = r#"<path d="M455 300h15M530 300h15M470 312v-24h60v24"/><path d="M300 312h400" stroke="rgb(170,170,170)"/>"#;
    let finds = spot(
        &learn(&[RESISTOR]).text,
        &[RESISTOR.at(200, 100), open.to_owned()],
    );
    let sure = finds.iter().filter(|find| find.sure);
    assert_eq!(sure.count(), 1, "{finds:?}");
}

#[test]
fn a_bubble_is_found_in_a_picture_where_its_tag_touches_the_rim() {
    let ring = Symbol {
        name: "bubble",
        svg: r#"<circle r="40"/>"#,
        ports: &[],
    };
    let lettered = r#"<g transform="translate(200 200)"><ellipse rx="43" ry="37"/><path d="M-42-6h30v14M42 6h-30v-14"/></g>"#;
    let picture = as_picture(&page(&svg(400, 400, lettered)));
    assert_eq!(
        labels(&spotted(&rules(&learn(&[ring]).text), &picture)),
        ["bubble"]
    );
}
