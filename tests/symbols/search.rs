//! Searching collections, sheets and indexes.

use std::fs;

use clap::ValueEnum;
use glyphlog::ink::shape::likeness::{Descriptor, Glyph, Neighbourhood};
use glyphlog::symbols::search::{Descriptors, Entry, Index, IndexError, Method};
use serde_json::Value;
use tempfile::TempDir;

use crate::commands::{rows, run};
use crate::drawing::*;

const SYMBOLS: [Symbol; 7] = [RESISTOR, CAPACITOR, DIODE, COIL, ZIGZAG, NPN, GROUND];

fn placed(content: &str, transform: &str) -> String {
    svg(
        300,
        300,
        &format!(r#"<g transform="translate(150 150) {transform}">{content}</g>"#),
    )
}

fn glyph(content: &str, transform: &str) -> Glyph {
    Glyph::of_picture(&page(&placed(content, transform)).grey).unwrap()
}

fn index(method: Method) -> Index {
    let entry = |symbol: Symbol| Entry {
        file: symbol.name.to_owned(),
        page: 1,
        bounds: None,
        glyph: glyph(symbol.svg, ""),
    };
    Index::new(SYMBOLS.map(entry).to_vec(), method)
}

fn nearest(index: &Index, query: &Glyph) -> (String, f32) {
    let hit = index.searcher()(query, 1).0[0];
    (hit.entry.file.clone(), hit.distance)
}

/// A folder with `symbols/CLASS/N.svg`, each class in three sizes, and a sheet.
pub fn collection(classes: &[Symbol]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for symbol in classes {
        let class = folder.path().join("symbols").join(symbol.name);
        fs::create_dir_all(&class).unwrap();
        for (number, transform) in (1..).zip(["", "scale(1.3)", "rotate(90) scale(1.1 1.2)"]) {
            fs::write(
                class.join(format!("{number}.svg")),
                placed(symbol.svg, transform),
            )
            .unwrap();
        }
    }
    let sheet = [
        DIODE.at(120, 100),
        DIODE.wired("translate(420 120) rotate(90)"),
        DIODE.at(700, 480),
        RESISTOR.at(120, 300),
        RESISTOR.at(420, 330),
        RESISTOR.wired("translate(720 200) rotate(90)"),
        GROUND.at(250, 500),
    ];
    fs::write(
        folder.path().join("sheet.svg"),
        svg(900, 600, &sheet.concat()),
    )
    .unwrap();
    folder
}

/// The middle of a row's box, to the nearest ten.
pub fn middle(row: &Value) -> [i64; 2] {
    let side = |at: usize| row["box"][at].as_f64().unwrap();
    [0, 1].map(|axis| (side(axis).midpoint(side(axis + 2)) / 10.0).round() as i64 * 10)
}

#[test]
fn every_method_finds_each_symbol_itself_at_no_distance_also_after_storing() {
    for &method in Method::value_variants() {
        let index = Index::from_bytes(&index(method).to_bytes()).unwrap();
        for symbol in SYMBOLS {
            let found = nearest(&index, &glyph(symbol.svg, ""));
            assert_eq!(found, (symbol.name.to_owned(), 0.0), "{method:?}");
        }
    }
}

#[test]
fn descriptors_know_a_symbol_that_is_turned_and_resized() {
    use Method::*;
    let turned = SYMBOLS.map(|symbol| glyph(symbol.svg, "rotate(127) scale(1.6)"));
    for method in [
        Blend,
        Edges,
        DtwRadon,
        RSignature,
        Fourier,
        Zernike,
        ShapeContext,
    ] {
        let index = index(method);
        for (symbol, query) in SYMBOLS.iter().zip(&turned) {
            assert_eq!(nearest(&index, query).0, symbol.name, "{method:?}");
        }
    }
}

#[test]
fn the_default_passes_over_a_long_lead_a_mirror_and_dirt() {
    let index = index(Method::default());
    for symbol in [RESISTOR, CAPACITOR, DIODE, ZIGZAG] {
        let content = format!(r#"{}<path d="M45 0h100M-120 90h.1"/>"#, symbol.svg);
        assert_eq!(
            nearest(&index, &glyph(&content, "scale(-1 1)")).0,
            symbol.name
        );
    }
}

#[test]
fn relations_tell_where_a_thick_part_lies_and_the_hybrid_also_its_shape() {
    const DOT: &str = r#"<circle r="9" fill="black"/>"#;
    const BAR: &str = r#"<path d="M-4-18h8v36h-8z" fill="black"/>"#;
    let boxed = |thick: &str, x: i32, scale: f64| {
        let content = format!(
            r#"<path d="M-55-30h110v60h-110z"/><g transform="translate({x} 0)">{thick}</g>"#
        );
        glyph(&content, &format!("scale({scale})"))
    };
    let all = [
        boxed(DOT, -35, 1.0),
        boxed(DOT, 35, 1.0),
        boxed(BAR, -35, 1.0),
        boxed(BAR, 35, 1.0),
    ];
    let distances = |method| {
        Descriptors::new(method, &all.each_ref()).measurer(all.iter().collect())(&boxed(
            DOT, -33, 1.1,
        ))
    };

    for method in [Method::Graph, Method::Bag] {
        let found = distances(method);
        assert!(
            found[0] < found[1] && found[2] < found[3],
            "{method:?} {found:?}"
        );
    }
    let found = distances(Method::Hybrid);
    assert!(found[0] < found[1] && found[1] < found[2], "{found:?}");
}

#[test]
fn the_bags_leave_out_a_symbol_that_shares_none_with_the_query() {
    let all = [glyph(r#"<circle r="40"/>"#, ""), glyph(RESISTOR.svg, "")];
    let found =
        Descriptors::new(Method::Bag, &all.each_ref()).measurer(all.iter().collect())(&all[1]);

    assert_eq!(found, [2.0, 0.0]);
}

#[test]
fn likeness_spreads_along_a_chain_of_near_neighbours() {
    // Two rows of points. The query is at the start of one, and the other runs close by.
    let place = |at: usize| ((at % 128) as f32, (at / 128) as f32 * 9.0);
    let apart = |(x, y): (f32, f32), other: usize| (x - place(other).0).hypot(y - place(other).1);
    let mut distances: Vec<f32> = (0..256).map(|at| apart((0.0, 0.0), at)).collect();
    assert!(distances[11] > distances[128]);

    Neighbourhood::new(
        256,
        glyphlog::ink::shape::likeness::Spread::WIDE,
        |one, other| apart(place(one), other),
    )
    .draw_in(&mut distances);
    assert!(distances[11] < distances[128]);
}

#[test]
fn a_dot_or_a_bare_line_has_a_finite_distance_by_every_method() {
    let odd = [(1, 1), (300, 1), (1, 7), (200, 200)].map(|(width, height)| {
        let mut ink = glyphlog::ink::bitmap::Bitmap::new(width, height);
        (0..height).for_each(|y| ink.set_run(y, 0..width, true));
        Glyph::of_ink(&ink).unwrap()
    });
    for &method in Method::value_variants() {
        let descriptors = Descriptors::new(method, &odd.each_ref());
        let found = odd
            .each_ref()
            .map(descriptors.measurer(odd.iter().collect()))
            .concat();
        assert!(
            found.iter().all(|distance| distance.is_finite()),
            "{method:?} {found:?}"
        );
    }
    let edges = odd
        .each_ref()
        .map(glyphlog::ink::shape::likeness::Edges::of);
    assert!(edges[1].distance(&edges[3]) > 0.1);
}

#[test]
fn an_index_answers_as_its_folder_does_on_any_number_of_threads() {
    let folder = collection(&[DIODE, RESISTOR, COIL]);
    let search = |rest: &str| {
        run(
            folder.path(),
            &format!("search symbols/coil/2.svg {rest} --top 4 --format jsonl"),
        )
    };
    assert_eq!(run(folder.path(), "index symbols -o all.index").0, 0);

    let (status, direct, _) = search("symbols --contact-sheet found.svg");
    let found = rows(&direct);
    assert_eq!((status, found.len()), (0, 4));
    assert_eq!(
        (&found[0]["rank"], &found[0]["similarity"]),
        (&1.into(), &1.0.into())
    );
    assert!(
        found[..3]
            .iter()
            .all(|row| row["file"].as_str().unwrap().contains("coil"))
    );
    assert_eq!(search("all.index --threads 1").1, direct);
    assert_eq!(
        search("all.index --method zernike").1,
        search("symbols --method zernike").1
    );
    let picture = fs::read_to_string(folder.path().join("found.svg")).unwrap();
    assert_eq!(picture.matches("<image").count(), 5);
    assert!(Glyph::of_picture(&page(&picture).grey).is_some());
}

#[test]
fn the_regions_of_a_sheet_are_ranked_and_each_place_comes_once() {
    let folder = collection(&[DIODE]);
    for query in [
        "symbols/diode/2.svg",
        "sheet.svg --query-region 80,70,160,130",
    ] {
        let (_, found, _) = run(
            folder.path(),
            &format!("search {query} sheet.svg --top 3 --format jsonl"),
        );
        let mut places: Vec<_> = rows(&found).iter().map(middle).collect();
        places.sort_unstable();

        assert_eq!(places, [[120, 100], [420, 120], [700, 480]]);
    }
}

#[test]
fn a_bad_picture_sets_the_status_and_the_rest_are_ranked() {
    let folder = collection(&[DIODE]);
    fs::write(folder.path().join("symbols/bad.png"), "no picture").unwrap();
    fs::write(folder.path().join("symbols/blank.svg"), svg(50, 50, "")).unwrap();

    let (status, found, said) = run(
        folder.path(),
        "search symbols/diode/1.svg symbols --format jsonl",
    );
    assert_eq!((status, rows(&found).len()), (2, 3));
    assert!(
        said.contains("bad.png") && said.contains("blank.svg: page 1 is blank"),
        "{said}"
    );
    let (status, _, said) = run(folder.path(), "search symbols/blank.svg symbols/diode");
    assert!(status == 2 && said.contains("the query is blank"), "{said}");
}

#[test]
fn a_search_says_which_pictures_changed_since_the_index_was_made() {
    let folder = collection(&[DIODE]);
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("kept")).unwrap();
    assert_eq!(run(folder.path(), "index symbols -o kept/all.index").0, 0);
    let query = fs::read_to_string(path("symbols/diode/1.svg")).unwrap();
    fs::write(path("kept/query.svg"), &query).unwrap();
    let search = || run(&path("kept"), "search query.svg all.index");

    // A copy has a new time, and the same content.
    fs::write(path("symbols/diode/1.svg"), &query).unwrap();
    let (_, found, said) = search();
    assert_eq!(said, "");

    fs::write(path("symbols/diode/1.svg"), query.replace("150", "140")).unwrap();
    fs::rename(path("symbols/diode/2.svg"), path("symbols/a.svg")).unwrap();
    fs::write(path("symbols/b.svg"), &query).unwrap();
    let warning = "warning: all.index: it is out of date: symbols/diode/1.svg is changed, \
        symbols/diode/2.svg is gone, symbols/a.svg and 1 more are new; run `glyphlog index` again\n";
    assert_eq!(search(), (0, found, warning.to_owned()));
}

#[test]
fn an_index_of_format_1_still_opens_and_agrees_with_todays_descriptors() {
    let index = Index::load("tests/symbols/format-1.index".as_ref()).unwrap();
    for symbol in [DIODE, RESISTOR] {
        let (file, distance) = nearest(&index, &glyph(symbol.svg, ""));
        assert!(
            file.contains(symbol.name) && distance < 0.1,
            "{file} {distance}"
        );
    }
}

#[test]
fn a_newer_or_damaged_index_is_refused() {
    let newer = Index::from_bytes(b"glyphlog index 2\nanything").unwrap_err();
    assert!(newer.to_string().contains("has format 2"));

    let good = index(Method::Zernike).to_bytes();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (mut bad, at) = (good.clone(), random.usize(17..good.len()));
        bad[at] ^= random.u8(1..);
        for bytes in [&bad, &good[..at]] {
            assert!(matches!(Index::from_bytes(bytes), Err(IndexError::Damaged)));
        }
    }
}
