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

fn as_picture(page: &Page) -> Page {
    Page {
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
        let far = format!(r#"<path d="{lines}" stroke-width="{}"/>"#, seed - 19);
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
