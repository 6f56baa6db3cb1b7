//! YOLO and COCO data sets, laid out as other tools leave them.

use std::path::PathBuf;

use glyphlog::symbols::labels;
use serde_json::{Value, json};

use crate::drawing::*;
use crate::project::*;

const BOX: &str = "0 0.5 0.5 0.1 0.1\n";
const NAMES: &str = "names: [valve, pump]\n";

fn holding(files: &[(&str, &str)]) -> Project {
    let project = Project::of(&[]);
    for (name, text) in files {
        project.write(name, text);
    }
    project
}

/// Each label's class and sheet, or the error.
fn read(project: &Project, source: &str, drawings: &[&str]) -> Result<Vec<String>, String> {
    let drawings: Vec<PathBuf> = drawings.iter().map(|name| project.path(name)).collect();
    let root = project.path("").canonicalize().unwrap();
    let line = |label: labels::Label| match label.file.canonicalize() {
        Ok(file) => {
            let sheet = file.strip_prefix(&root).unwrap().display();
            format!("{} {sheet}", label.class)
        }
        Err(_) => format!("{} nowhere", label.class),
    };
    let labels = labels::read(&project.path(source), &drawings);
    Ok(Vec::from_iter(
        labels
            .map_err(|error| error.to_string())?
            .into_iter()
            .map(line),
    ))
}

fn coco(names: &[&str]) -> String {
    let image = |(id, name)| json!({"id": id, "file_name": name});
    let boxed = |id| json!({"image_id": id, "category_id": 1, "bbox": [1, 1, 9, 9]});
    let images = Vec::from_iter(names.iter().enumerate().map(image));
    let annotations = Vec::from_iter((0..names.len()).map(boxed));
    json!({"images": images, "annotations": annotations, "categories": [{"id": 1, "name": "valve"}]})
        .to_string()
}

#[test]
fn a_yaml_file_of_any_name_stands_for_the_splits_that_it_states() {
    let project = holding(&[
        ("labels/set/images/train/a.png", ""),
        ("labels/set/labels/train/a.txt", BOX),
        ("labels/set/labels/train/deleted.txt", BOX),
        ("labels/set/images/train/blank.png", ""),
        ("labels/set/val/images/a.png", ""),
        ("labels/set/val/labels/a.txt", "1.0e+00 .5 .5 .1 .1"),
        ("labels/set/images/unused/a.png", ""),
        ("labels/set/labels/unused/a.txt", BOX),
        ("labels/set/list.txt", "./val/images/a.png\n"),
    ]);
    for (name, splits) in [
        ("labels/set/a.yml", "train: images/train\nval: val/images"),
        (
            "a.yaml",
            "path: labels/set\ntrain: [images/train, list.txt]",
        ),
        (
            "labels/set/moved.yaml",
            "path: /gone/for/good\ntrain: images/train\nval: images/train\ntest: list.txt",
        ),
        (
            "labels/set/roboflow.yaml",
            "train: ../images/train\nval: ../val/images\ntest: ../test/images",
        ),
    ] {
        project.write(name, &format!("{NAMES}{splits}"));
        assert_eq!(
            read(&project, name, &[]).unwrap(),
            [
                "valve labels/set/images/train/a.png",
                "pump labels/set/val/images/a.png"
            ],
            "{name}"
        );
    }

    project.write("a.yaml", &format!("{NAMES}train: pictures"));
    let said = read(&project, "a.yaml", &[]).unwrap_err();
    assert!(said.ends_with("a.yaml: `train` is pictures, which does not exist"));
}

#[test]
fn a_folder_takes_its_names_from_any_yaml_file_unless_two_disagree() {
    let project = holding(&[
        ("set/args.yaml", "epochs: 3"),
        ("set/plant.yml", "names: {'0': 1.5}\nkpt_shape: [1, 3]"),
        ("set/notes.txt", "1. Read this first"),
        ("set/images/a.png", ""),
        ("set/labels/a.txt", "0.0 .5 .5 .1 .1 .9 .9 2"),
    ]);
    assert_eq!(
        read(&project, "set", &[]).unwrap(),
        ["1.5 set/images/a.png"]
    );

    project.write("set/labels/a.txt", "0.5 .5 .5 .1 .1");
    let said = read(&project, "set", &[]).unwrap_err();
    assert!(said.contains("a.txt:1: expected a class's number"));

    project.write("set/other.yaml", NAMES);
    let said = read(&project, "set", &[]).unwrap_err();
    assert!(said.contains("plant.yml name different classes"));
}

#[test]
fn yolo_labels_never_go_to_another_picture_of_the_same_name() {
    let project = holding(&[
        ("classes.txt", "valve"),
        ("images/train/a.png", ""),
        ("images/val/a.png", ""),
        ("labels/train/a.txt", BOX),
    ]);
    let own = ["valve images/train/a.png"];
    assert_eq!(
        read(&project, "labels", &["images/val/a.png"]).unwrap(),
        own
    );

    project.write("images/train/a.jpg", "");
    let said = read(&project, "labels", &[]).unwrap_err();
    assert!(said.contains("a.txt: the labels may be for") && said.contains("a.jpg"));
    assert_eq!(
        read(&project, "labels", &["images/train/a.png"]).unwrap(),
        own
    );
}

#[test]
fn coco_pictures_are_found_where_the_usual_tools_put_them() {
    for (labels, name, picture) in [
        (
            "annotations/instances_val2017.json",
            "a.png",
            "val2017/a.png",
        ),
        (
            "annotations/instances_my_set.json",
            "a.png",
            "images/my_set/a.png",
        ),
        ("annotations/val.json", "a.png", "val/images/a.png"),
        ("annotations/all.json", "pictures/a.png", "pictures/a.png"),
        ("labels.json", "a.png", "data/a.png"),
        ("result.json", r"C:\upload\7\a.png", "images/a.png"),
    ] {
        let decoy = ("images/train/a.png", "");
        let project = holding(&[(labels, &coco(&[name])), (picture, ""), decoy]);

        assert_eq!(
            read(&project, labels, &[]).unwrap(),
            [format!("valve {picture}")]
        );
    }
}

#[test]
fn coco_labels_never_go_to_another_picture_of_the_same_name() {
    let project = holding(&[
        ("moved/old/a.png", ""),
        ("moved/new/a.png", ""),
        ("both.json", &coco(&["old/a.png", "new/a.png"])),
        ("bare.json", &coco(&["a.png"])),
    ]);
    let drawings = ["moved/new/a.png", "moved/old/a.png"];

    assert_eq!(
        read(&project, "both.json", &drawings).unwrap(),
        ["valve moved/old/a.png", "valve moved/new/a.png"]
    );
    assert_eq!(
        read(&project, "both.json", &drawings[..1]).unwrap(),
        ["valve nowhere", "valve moved/new/a.png"]
    );
    let said = read(&project, "bare.json", &drawings).unwrap_err();
    assert!(said.contains("bare.json: annotation 1: the labels may be for"));

    let merged = coco(&["a.png", "a.png"]).replace(r#""id":0"#, r#""id":0,"width":9"#);
    project.write("merged.json", &merged);
    let said = read(&project, "merged.json", &[]).unwrap_err();
    assert!(said.contains("two images of different sizes are called a.png"));
}

#[test]
fn an_id_or_an_accent_means_the_same_however_it_is_written() {
    let text = json!({
        "images": [{"id": 7, "file_name": "sheet.svg", "page": 1.0}],
        "categories": [{"id": "1", "name": "T\u{fc}r"}, {"id": 2, "name": "Tu\u{308}r"}],
        "annotations": [
            {"image_id": 7.0, "category_id": 1, "bbox": [1, 1, 9, 9]},
            {"image_id": "7", "category_id": 2.0, "bbox": [20, 1, 9, 9]},
        ],
    });
    let project = holding(&[("a.json", &text.to_string())]);

    assert_eq!(
        read(&project, "a.json", &[]).unwrap(),
        ["T\u{fc}r sheet.svg"; 2]
    );
}

#[test]
fn boxes_that_are_exported_from_a_region_are_shares_of_the_whole_page() {
    let project = Project::of(&[RESISTOR.at(200, 100), RESISTOR.at(700, 500)]);
    let project = project.with_legend(&[RESISTOR]);
    project.run("vectorize sheet.svg -o plan.dxf");
    let exported = |arguments: &str| {
        project.run(&format!("spot rules.pl {arguments} --coco found.json"));
        let coco: Value = serde_json::from_str(&project.read("found.json")).unwrap();
        let side = |key: &str| coco["images"][0][key].as_f64().unwrap();
        let boxes = coco["annotations"].as_array().unwrap().iter();
        let share = |one: &Value| {
            [(0, "width"), (1, "height")]
                .map(|(at, key)| (50.0 * one["bbox"][at].as_f64().unwrap() / side(key)).round())
        };
        (side("width"), Vec::from_iter(boxes.map(share)))
    };
    for sheet in ["sheet.svg", "plan.dxf"] {
        let find = &project.rows(&format!("spot rules.pl {sheet}"))[0];
        let [x0, y0, x1, y1] = [0, 1, 2, 3].map(|at| find["box"][at].as_f64().unwrap());
        let room = x1 - x0;
        let region = [x0 - room, y0 - room, x1 + room, y1 + room].map(|edge| edge.to_string());
        let (width, all) = exported(sheet);

        assert_eq!(all.len(), 2);
        assert_eq!(
            exported(&format!("{sheet} --region={}", region.join(","))),
            (width, all[..1].to_vec())
        );
    }
}
