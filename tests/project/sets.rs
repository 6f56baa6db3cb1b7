//! A set of sheets adds up, and can be checked.

use std::io::Read;

use lopdf::{Document, Object, dictionary, text_string};

use crate::drawing::*;
use crate::plan::*;
use crate::project::*;

fn title_block(number: &str, title: &str) -> String {
    let line = |y: u32, size: u32, words: &str| {
        format!(
            r#"<text x="700" y="{y}" font-size="{size}" fill="black" stroke="none">{words}</text>"#
        )
    };
    let lines = [
        line(470, 8, "DRAWING TITLE"),
        line(490, 14, title),
        line(508, 14, "PLAN"),
        line(540, 8, "SHEET NO."),
        line(575, 30, number),
    ];
    lines.concat()
}

/// A ground floor with two zones, a floor that is built three times, and a riser that is left out.
fn set() -> Project {
    let project = Project::of(&[]).with_legend(&[DIODE]);
    let ground = [
        DIODE.at(200, 100) + &text(170, 70, "WP/GFI"),
        DIODE.at(500, 100) + &text(480, 70, "D1") + &text(480, 145, "75cd"),
        DIODE.at(500, 300),
        COIL.at(200, 300),
        title_block("E-101", "=GROUND"),
    ];
    project.draw("set/1.svg", &ground);
    project.draw(
        "set/2.svg",
        &[
            DIODE.at(200, 100),
            DIODE.at(500, 100),
            title_block("E-102", "TYPICAL"),
        ],
    );
    project.draw("set/3.svg", &[DIODE.at(200, 100)]);
    project.run("mark rules.pl set/1.svg --zone North=0,0,900,0,900,200,0,200 --zone '=1+1=400,0,700,0,400,290' --box '@coil=140,280,260,310'");
    project.run("mark rules.pl set/2.svg --times 3");
    project.run("mark rules.pl set/3.svg --times 0");
    project
}

fn totals(project: &Project, options: &str) -> String {
    project
        .run(&format!(
            "spot rules.pl set --totals --format csv {options}"
        ))
        .0
}

#[test]
fn totals_multiply_typical_floors_and_leave_out_a_riser() {
    let project = set();
    assert_eq!(
        totals(&project, ""),
        "label,count,doubtful,by_user\ndiode,9,0,0\n'@coil,1,0,1\n"
    );

    let table = project.run("spot rules.pl set").0;
    let lines: Vec<String> = (table
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()).join(" ")))
    .collect();
    for line in [
        "set/1.svg 1 E-101 =GROUND PLAN 1 4",
        "set/2.svg 1 E-102 TYPICAL PLAN 3 2",
        "set/3.svg 1 - - 0 1",
        "diode 9 0 0",
    ] {
        assert!(lines.contains(&line.to_owned()), "{line}\n{table}");
    }
}

#[test]
fn a_copy_of_a_sheet_can_be_left_out_while_the_sheet_counts() {
    let project = circuit();
    project.write("copy.svg", &project.read("sheet.svg"));
    project.run("mark rules.pl copy.svg --times 0");

    assert_eq!(
        project.rows("spot rules.pl sheet.svg copy.svg --totals")[0]["count"],
        3
    );
}

#[test]
fn each_find_is_in_the_smallest_zone_that_holds_it() {
    assert!(
        totals(&set(), "--by zone")
            .contains("diode,,7,0,0\ndiode,'=1+1,1,0,0\ndiode,North,1,0,0\n")
    );
}

#[test]
fn counts_are_split_by_the_subscripts_that_a_pattern_picks() {
    let counts = totals(&set(), r"--subscript '\d+CD|GFI|WP'");

    assert!(
        counts.contains("diode,,7,0,0\ndiode,75CD,1,0,0\ndiode,GFI WP,1,0,0\n"),
        "{counts}"
    );
}

#[test]
fn a_page_label_names_a_sheet_that_has_no_title_block() {
    let project = circuit();
    project.run("spot rules.pl sheet.svg --pdf first.pdf");
    let mut pdf = Document::load(project.path("first.pdf")).unwrap();
    let label = dictionary! { "P" => text_string("FA-2 - Fire alarm") };
    (pdf.catalog_mut().unwrap()).set(
        "PageLabels",
        dictionary! { "Nums" => vec![0.into(), Object::from(label)] },
    );
    pdf.save(project.path("labelled.pdf")).unwrap();

    assert!(
        project
            .run("spot rules.pl labelled.pdf sheet.svg")
            .0
            .contains("FA-2   Fire alarm")
    );
}

#[test]
fn a_workbook_has_the_totals_sheets_zones_finds_and_pictures_and_no_formula() {
    let project = set();
    project.run("spot rules.pl set --counts counts.xlsx --subscript GFI");
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(project.path("counts.xlsx")).unwrap()).unwrap();
    let pictures = zip
        .file_names()
        .flatten()
        .filter(|name| name.starts_with("xl/media/"))
        .count();
    let mut part = |name: &str| {
        let mut text = String::new();
        zip.by_name(&format!("xl/{name}.xml"))
            .unwrap()
            .read_to_string(&mut text)
            .unwrap();
        text
    };
    let sheets = [1, 2, 3, 4, 5].map(|number| part(&format!("worksheets/sheet{number}")));

    assert_eq!(pictures, 2);
    assert_eq!(
        sheets
            .each_ref()
            .map(|sheet| sheet.matches("<row ").count()),
        [3, 5, 5, 8, 4]
    );
    assert!(sheets[..3].iter().all(|sheet| sheet.contains("<v>9</v>")));
    assert!(
        sheets[1].contains("<t>=GROUND PLAN</t>") && part("sharedStrings").contains("<t>=1+1</t>")
    );
    assert!(sheets.iter().all(|sheet| !sheet.contains("<f>")));
}

#[test]
fn only_what_was_missed_is_left_on_the_remainder() {
    let project = circuit();
    project.run("spot rules.pl sheet.svg --pdf original.pdf");
    project.write("coils/coil.svg", &COIL.picture());
    project.write("coils/diode.svg", &DIODE.picture());
    project.run("learn coils -o both.pl");
    for sheet in ["sheet.svg", "original.pdf"] {
        project.run(&format!("spot rules.pl {sheet} --remainder rest.pdf"));
        let left = project.rows("spot both.pl rest.pdf --near-misses");

        assert!(
            left.iter().map(|row| &row["label"]).eq(["coil"].iter()),
            "{sheet}: {left:?}"
        );
    }
}

#[test]
fn the_contact_sheet_shows_every_find_under_its_class() {
    let project = set();
    project.run("class rules.pl --rename 'diode=<b>'");
    project.run("spot rules.pl set --contact-sheet finds.html");
    let page = project.read("finds.html");
    let figures: Vec<usize> = page
        .split("<h2>")
        .map(|part| part.matches("data:image/png;base64,iVBOR").count())
        .collect();

    assert_eq!(figures, [0, 6, 1]);
    assert!(
        page.contains("<h2>&lt;b&gt; ")
            && page.contains("E-102 #2")
            && page.contains("class=\"user\"")
    );
}
