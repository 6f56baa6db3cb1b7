//! Labels files coming in, and results going out.

use glyphlog::symbols::cells::{as_cell, from_cell};
use lopdf::{Document, Object, decode_text_string};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::drawing::*;
use crate::project::*;

/// Four symbols, each boxed under one of the awkward names, and one more of the first.
pub fn awkward() -> Project {
    let project = Project::of(&[
        DIODE.at(200, 100),
        RESISTOR.at(200, 300),
        text(180, 275, "=R1"),
        CAPACITOR.at(500, 100),
        ZIGZAG.at(500, 300),
        DIODE.at(700, 500),
    ]);
    let places = [(200, 100), (200, 300), (500, 100), (500, 300)];
    let boxes = (AWKWARD.iter().zip(places))
        .map(|(name, (x, y))| format!(r#" --box "{name}={}""#, around(x, y)));
    project.run(&format!(
        "learn sheet.svg{} -o rules.pl",
        boxes.collect::<String>()
    ));
    project
}

const FOUND: [&str; 5] = [
    "<script> 2,1",
    "<script> 7,5",
    "=1+1 2,3",
    "it's 5,1",
    "Überdruck ventil 5,3",
];

#[test]
fn any_name_survives_the_round_trip_through_every_labels_format() {
    let project = awkward();
    assert_eq!(project.finds(), FOUND);
    let (finds, _) =
        project.run("spot rules.pl sheet.svg --format csv --coco found.json --yolo yolo");
    project.write("finds.csv", &finds);
    assert!(finds.contains(",'=1+1,") && finds.contains(",'=R1,") && !finds.contains(",="));

    for source in [
        "rules.labels.csv",
        "finds.csv",
        "found.json",
        "yolo sheet.svg",
    ] {
        project.run(&format!("learn {source} --fresh -o again.pl"));
        assert_eq!(project.spot("again.pl", "sheet.svg"), FOUND, "{source}");
    }
}

#[test]
fn counts_go_by_file_page_and_class_or_by_tag() {
    let project = Project::of(&[
        DIODE.at(200, 100) + &text(180, 70, "FD-1"),
        DIODE.at(500, 100) + &text(480, 70, "FD-2"),
        DIODE.at(200, 300) + &text(180, 270, "SD-1"),
    ])
    .with_legend(&[DIODE, RESISTOR]);
    project.run("spot rules.pl sheet.svg --counts counts.csv");
    assert_eq!(
        project.read("counts.csv"),
        "file,page,label,count,doubtful\nsheet.svg,1,diode,3,0\nsheet.svg,1,resistor,0,0\n"
    );

    project.run("spot rules.pl sheet.svg --counts counts.csv --by letters");
    assert!(
        project
            .read("counts.csv")
            .contains("diode,FD,2,0\nsheet.svg,1,diode,SD,1,0\n")
    );
}

/// The subject and the box of each annotation on the first page.
fn mark_ups(pdf: &Document) -> Vec<(String, Vec<f32>)> {
    let annotations = pdf.get_page_annotations(pdf.get_pages()[&1]).unwrap();
    let read = |one: &lopdf::Dictionary| {
        let corners = one.get(b"Rect").unwrap().as_array().unwrap().iter();
        (
            decode_text_string(one.get(b"Subj").unwrap()).unwrap(),
            corners.map(|one| one.as_float().unwrap()).collect(),
        )
    };
    annotations.into_iter().map(read).collect()
}

#[test]
fn mark_ups_lie_on_their_symbols_in_a_turned_pdf_and_earlier_ones_are_kept() {
    let project = awkward();
    project.run("spot rules.pl sheet.svg --pdf first.pdf");
    let mut pdf = Document::load(project.path("first.pdf")).unwrap();
    let first = mark_ups(&pdf);
    assert!(
        AWKWARD
            .iter()
            .all(|name| first.iter().any(|(own, _)| own == name))
    );
    pdf.get_dictionary_mut(pdf.get_pages()[&1])
        .unwrap()
        .set("Rotate", Object::Integer(90));
    pdf.save(project.path("turned.pdf")).unwrap();

    project.run("spot rules.pl turned.pdf --pdf second.pdf");
    let second = mark_ups(&Document::load(project.path("second.pdf")).unwrap());
    assert_eq!((&second[..5], second.len()), (&first[..], 10));
    // The resistor is at 200,300 of 900 by 600 pixels, and a pixel is 0.24 points.
    for (_, corners) in second.iter().filter(|(name, _)| name == "=1+1") {
        assert!(
            corners[0] < 40.0
                && 56.0 < corners[2]
                && corners[1] < 70.0
                && 74.0 < corners[3]
                && corners[2] - corners[0] < 40.0,
            "{corners:?}"
        );
    }
    assert!(
        project
            .refuse("spot rules.pl turned.pdf --pdf turned.pdf")
            .contains("also an input")
    );
}

#[test]
fn a_caption_in_a_pdf_keeps_off_the_tag() {
    let project =
        Project::of(&[RESISTOR.at(200, 300), text(160, 272, "R1234")]).with_legend(&[RESISTOR]);
    project.run("spot rules.pl sheet.svg --pdf marked.pdf");
    let marked = mark_ups(&Document::load(project.path("marked.pdf")).unwrap());

    // The tag stands 272 pixels down a page of 600, and a pixel is 0.24 points.
    assert_eq!(marked.len(), 1);
    assert!(marked[0].1[3] < (600.0 - 272.0) * 0.24, "{marked:?}");
}

#[test]
fn labels_are_read_as_people_and_other_tools_save_them() {
    let project = Project::of(&[DIODE.at(200, 100), DIODE.at(500, 300)]);
    project.write("set/images/train/sheet.svg", &project.read("sheet.svg"));
    project.write("set/data.yaml", "names:\n  0: other\n  1: diode\n");
    for (name, source, text) in [
        (
            "a.csv",
            "a.csv",
            "# glyphlog labels format 1\nfile,page,label,x0,y0,x1,y1,kind\nsheet.svg,1,diode,155,75,245,125,symbol\n",
        ),
        (
            "b.CSV",
            "b.CSV",
            "\u{feff}Take-off\r\n\r\nClass;File Name;XMin;YMin;XMax;YMax\r\n;;;;;\r\n diode ;sheet.svg;155,0;75;245;125\r\n",
        ),
        (
            "c.tsv",
            "c.tsv",
            "image\tlabel\tx\ty\twidth\theight\nsheet.svg\tdiode\t155\t75\t90\t50\n",
        ),
        (
            "d.json",
            "d.json",
            r#"{"images": [{"id": "a", "file_name": "sheet.svg", "width": 1800, "height": 1200}], "categories": [{"id": 7, "name": "diode"}],
            "annotations": [{"image_id": "a", "category_id": 7, "bbox": [310, 150, 180, 100]}]}"#,
        ),
        (
            "set/labels/train/sheet.txt",
            "set",
            "1 0.2222 0.1667 0.1 0.0833\n",
        ),
    ] {
        project.write(name, text);
        project.run(&format!("learn {source} --fresh -o rules.pl"));
        assert_eq!(project.finds(), ["diode 2,1", "diode 5,3"], "{name}");
    }
}

#[test]
fn a_mistake_in_labels_is_given_with_its_file_place_and_cause() {
    let project = Project::of(&[DIODE.at(200, 100)]);
    project.write("classes.txt", "diode\n");
    let table = |row: &str| format!("file,label,x0,y0,x1,y1,kind\n{row}\n");
    for (name, text, message) in [
        (
            "a.csv",
            table("sheet.svg,diode,1,2,x,4"),
            "a.csv:2: expected a number, not \"x\"",
        ),
        (
            "a.csv",
            table("sheet.svg,diode,1,2,1,4"),
            "a.csv:2: the box has no area",
        ),
        (
            "a.csv",
            table("sheet.svg,diode,1,2,3,4,bad"),
            "a.csv:2: the kind is \"bad\"",
        ),
        (
            "a.csv",
            table("gone.svg,diode,1,2,3,4"),
            "a.csv:2: gone.svg: ",
        ),
        ("a.csv", table(""), "a.csv: there are no labels"),
        (
            "a.csv",
            "a,b\n1,2\n".to_owned(),
            "a.csv: no row names the columns",
        ),
        (
            "a.csv",
            "# glyphlog labels format 2\n".to_owned(),
            "have format 2",
        ),
        (
            "a.json",
            "{\"images\": 3}".to_owned(),
            "a.json: no COCO labels: invalid type",
        ),
        (
            "sheet.txt",
            "0 200 100 90 50".to_owned(),
            "sheet.txt:1: expected a class's number",
        ),
        ("sheet.txt", "\n4 .2 .2 .1 .1".to_owned(), "has no class 4"),
    ] {
        project.write(name, &text);
        let said = project.refuse(&format!("learn {name} -o rules.pl"));
        assert!(said.contains(message), "{said}");
    }
}

#[test]
fn coco_boxes_are_corner_and_size_in_the_pages_units() {
    let project = Project::of(&[RESISTOR.at(200, 100)]).with_legend(&[RESISTOR]);
    project.run("spot rules.pl sheet.svg --coco found.json");
    let coco: Value = serde_json::from_str(&project.read("found.json")).unwrap();
    let tens = |at: usize| (coco["annotations"][0]["bbox"][at].as_f64().unwrap() / 13.0).round();

    assert_eq!([0, 1, 2, 3].map(tens), [12.0, 7.0, 7.0, 2.0]);
    assert_eq!(coco["images"][0]["width"], 900);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_cell_is_a_formula_and_each_reads_back(text in "['=+@a -]{0,5}") {
        let cell = as_cell(&text);
        prop_assert!(!cell.starts_with(['=', '+', '-', '@']));
        prop_assert_eq!(from_cell(&cell), text);
    }
}
