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

#[test]
fn a_line_plotted_as_dashes_whose_caps_touch_is_one_line() {
    let corners =
        [(-30.0, -12.0), (30.0, -12.0), (30.0, 12.0), (-30.0, 12.0)].map(kurbo::Point::from);
    let dashes = |side: usize| {
        let (from, to) = (corners[side], corners[(side + 1) % 4]);
        let count = from.distance(to) / 3.0;
        (0..count as u32).map(move |at| {
            let [start, end] = [0.0, 0.5].map(|part| from.lerp(to, (f64::from(at) + part) / count));
            format!(
                r#"<path d="M{} {}L{} {}"/>"#,
                start.x, start.y, end.x, end.y
            )
        })
    };
    let body: String = (0..4).flat_map(dashes).collect();
    let dashed =
        format!(r#"<g transform="translate(200 200)">{body}<path d="M-38 0h8M30 0h8"/></g>"#);
    let plot = glyphlog::ink::plot::Plot::of(&page(&svg(400, 400, &dashed)));

    assert_eq!(
        plot.spans
            .iter()
            .filter(|span| span.chord().hypot() > 20.0)
            .count(),
        4
    );
}

#[test]
fn a_small_symbol_stays_sure_when_its_ink_spreads_by_a_pixel() {
    let small = Symbol {
        svg: r#"<path d="M0-22v16M-12-6h24L0 8z"/>"#,
        ..GROUND
    };
    let bolder = format!(r#"<g stroke-width="3.2">{}</g>"#, small.at(200, 200));
    let finds = spot(&learn(&[small]).text, &[bolder]);

    assert!(matches!(&finds[..], [one] if one.sure), "{finds:?}");
}

#[test]
fn the_caps_of_a_bold_bar_do_not_enlarge_its_symbol() {
    let text = "symbol(rail, F) :- placed(rail, F), origin(F, Middle), span(F, Middle, horizontal, 24, Left, Right),
        plate(F, Left, Right, 9), lead(F, Middle, up, 20).
        traits(rail, [pen(2.2)]).";
    let rail = r#"<path d="M200 200v-60"/><path d="M188 200h24" stroke-width="9"/>"#;
    let finds = spot(text, &[rail.to_owned()]);

    assert!(
        matches!(&finds[..], [one] if (one.scale - 1.0).abs() < 0.15),
        "{finds:?}"
    );
}

#[test]
fn of_two_rules_that_hold_the_one_that_lies_on_the_ink_wins() {
    // The second asks for the same box with its inner stroke two pixels astray, and for a stub more.
    let rule = |name: &str, inner: f64, more: &str| {
        format!(
            "symbol({name}, F) :- placed({name}, F), origin(F, O), box(F, O, 120, 80, A, B, C, D), rectangle(A, B, C, D),
            step(F, O, right, {inner}, M), span(F, M, vertical, 80, T, U), stroke(T, U){more}.
            traits({name}, [pen(2.2)]).\n"
        )
    };
    let text =
        rule("exact", 20.0, "") + &rule("astray", 22.0, ", step(F, A, left, 14, E), stroke(A, E)");
    let drawn = r#"<path d="M140 160h120v80h-120zM220 160v80M140 160h-14"/>"#;

    assert_eq!(labels(&spot(&text, &[drawn.to_owned()])), ["exact"]);
}

#[test]
fn a_plain_symbol_in_a_detail_is_sure_when_a_few_others_bear_out_its_scale() {
    let text = learn(&[DIODE, GROUND, RESISTOR]).text;
    let twice = |symbol: Symbol, x: u32| symbol.wired(&format!("translate({x} 200) scale(2)"));
    let finds = spot(
        &text,
        &[twice(DIODE, 150), twice(RESISTOR, 470), twice(GROUND, 750)],
    );

    assert!(
        finds.len() == 3 && finds.iter().all(|find| find.sure),
        "{finds:?}"
    );
}

#[test]
fn a_scale_near_the_legends_costs_no_second_search() {
    let text = learn(&[DIODE, NPN, OPAMP]).text;
    let estimated = |scale: f64| {
        let drawn = [(DIODE, 130), (NPN, 400), (OPAMP, 700)]
            .map(|(symbol, x)| symbol.wired(&format!("translate({x} 200) scale({scale})")));
        rules(&text)
            .spotted(&sheet(&drawn))
            .unwrap()
            .zones
            .estimated()
            .len()
    };

    assert_eq!([1.1, 1.3].map(estimated), [0, 1]);
}

#[test]
fn a_class_has_the_same_proposals_alone_and_among_others() {
    use glyphlog::ink::geometry::{Arc, Curve};
    use glyphlog::ink::scene::Mark;
    use glyphlog::spot::anchors::{Anchors, Sought, propose};
    use glyphlog::spot::{Claim, Template};

    let anchors = |radius: f64| {
        let ring = Curve::Arc(Arc::circle(kurbo::Point::ZERO, radius));
        let ticks = [(0.0, 2.0), (1.5, 0.0)].map(|(x, y)| {
            Curve::line(
                (x * radius / 1.5, y * radius / 2.0).into(),
                (x * radius, y * radius).into(),
            )
        });
        let claims = ticks.into_iter().chain([ring]).map(|curve| Claim {
            mark: Mark::Stroke(curve),
            literal: 0,
            is_optional: false,
        });
        Anchors::of(
            &Template::new(claims.collect(), Some(2.2), true).unwrap(),
            true,
            true,
        )
    };
    let all = [20.0, 21.0, 30.0].map(anchors);
    let drawn = r#"<g transform="translate(200 200) rotate(30)"><circle r="20"/><path d="M0 20v20M20 0h10"/></g>"#;
    let sheet = Sheet::new(&page(&svg(
        WIDTH,
        HEIGHT,
        &(MessyPlot::new(3).content + drawn),
    )));
    for sought in [Sought::At(1.0), Sought::Around(0.7)] {
        let of_first = |templates: &[&Anchors]| {
            let own = propose(templates, &sheet.plot, sought).concat().into_iter();
            Vec::from_iter(own.filter(|one| one.template == 0).map(|one| one.map))
        };
        let alone = of_first(&[&all[0]]);

        assert!(!alone.is_empty());
        assert_eq!(alone, of_first(&all.each_ref()));
    }
}
