//! Learning from boxes and from legend tables.

use crate::drawing::*;
use crate::project::*;

#[test]
fn one_box_with_a_wire_a_tag_and_a_neighbour_in_it_finds_the_rest() {
    let project = Project::of(&[
        DIODE.at(200, 100),
        path("M100 128h200M232 60v22h40"),
        text(152, 86, "D1"),
        DIODE.wired("translate(500 300) rotate(90)"),
        DIODE.at(200, 500),
        RESISTOR.at(700, 500),
    ]);
    project.run("learn sheet.svg --box diode=150,68,250,133 -o rules.pl");

    assert_eq!(project.finds(), ["diode 2,1", "diode 2,5", "diode 5,3"]);
    assert_eq!(
        clause(&project.read("rules.pl"), "diode")
            .matches("lead(Frame")
            .count(),
        2
    );
}

#[test]
fn several_boxes_show_what_is_constant() {
    let project = Project::of(&[
        RESISTOR.at(200, 100),
        path("M185 112v9h12"),
        RESISTOR.at(500, 100),
        path("M520 88l10-9"),
        RESISTOR.at(200, 300),
        path("M200 250v100"),
        RESISTOR.at(500, 500),
    ]);
    let boxes = [(200, 100), (500, 100), (200, 300)]
        .map(|(x, y)| format!("--box resistor={}", around(x, y)));
    let tally = project.rows(&format!("learn sheet.svg {} -o rules.pl", boxes.join(" ")));

    assert_eq!(
        [
            &tally[0]["clauses"],
            &tally[0]["boxes_found"],
            &tally[0]["finds"]
        ],
        [1, 3, 4]
    );
}

fn legend_sheet(rulings: &str) -> Project {
    let bare =
        |symbol: Symbol, y: u32| format!(r#"<g transform="translate(590 {y})">{}</g>"#, symbol.svg);
    Project::of(&[
        path(rulings),
        text(640, 45, "LEGEND"),
        bare(DIODE, 100),
        text(680, 107, "Rectifier"),
        bare(RESISTOR, 180),
        text(680, 175, "Fixed"),
        text(680, 198, "resistor"),
        path("M535 260h110"),
        text(680, 267, "Wire"),
        DIODE.at(200, 100),
        RESISTOR.at(200, 300),
        RESISTOR.at(400, 500),
    ])
}

#[test]
fn a_legend_table_names_its_symbols_and_is_not_counted() {
    for rulings in [
        "M520 15h360v285h-360zM520 60h360M520 140h360M520 220h360M660 60v240",
        "",
    ] {
        let project = legend_sheet(rulings);
        let (_, said) = project.run("learn sheet.svg --legend 510,5,890,310 -o rules.pl");

        assert_eq!(
            project.finds(),
            ["Fixed resistor 2,3", "Fixed resistor 4,5", "Rectifier 2,1"]
        );
        assert!(said.contains("Wire is a style of line"), "{said}");
        assert!(!project.read("rules.pl").contains("510"));
    }
}

#[test]
fn a_name_changed_in_the_labels_file_renames_the_class() {
    let project = legend_sheet("");
    project.run("learn sheet.svg --legend 510,5,890,310 -o rules.pl");
    project.edit("rules.labels.csv", "Rectifier", "diode");
    let (_, said) = project.run("learn -o rules.pl");

    assert_eq!(said, "Rectifier: removed\ndiode: added\n");
}

#[test]
fn a_box_in_another_style_adds_a_form_at_the_sheets_scale() {
    let small =
        |symbol: Symbol, x: u32, y: u32| symbol.wired(&format!("translate({x} {y}) scale(0.75)"));
    let project = Project::of(&[
        small(RESISTOR, 200, 100),
        small(DIODE, 400, 100),
        small(DIODE, 600, 100),
        small(ZIGZAG, 200, 300),
        small(ZIGZAG, 500, 500),
    ])
    .with_legend(&[RESISTOR, DIODE]);
    let (_, said) = project.run("learn sheet.svg --box resistor=165,285,235,315 -o rules.pl");

    assert!(
        said.contains("resistor: changed from 1 to 2 clauses"),
        "{said}"
    );
    let scales: Vec<_> = (project.rows("spot rules.pl sheet.svg").iter())
        .map(|row| (row["scale"].as_f64().unwrap() * 4.0).round())
        .collect();
    assert_eq!(scales, [3.0; 5]);
}

#[test]
fn boxes_that_cannot_be_meant_are_refused_and_nothing_is_written() {
    let project = Project::of(&[DIODE.at(200, 100)]);
    for (arguments, cause) in [
        (
            "sheet.svg --box diode=1000,10,1100,50",
            "the box is off the page",
        ),
        ("sheet.svg --box 10,10,50,50", "the symbol has no name"),
        (
            "sheet.svg --box diode=500,400,600,500",
            "the example is blank",
        ),
        (
            "sheet.svg --legend 500,400,600,500",
            "no symbol with a name",
        ),
        ("sheet.svg --page 2 --box diode=10,10,50,50", "page 2"),
        ("--box diode=10,10,50,50", "name the one drawing"),
        ("", "name what to learn from"),
    ] {
        let message = project.refuse(&format!("learn {arguments} -o rules.pl"));
        assert!(message.contains(cause), "{message}");
    }
    assert!(!project.path("rules.pl").exists() && !project.path("rules.labels.csv").exists());
}
