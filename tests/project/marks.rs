//! The user has the last word, and every way of counting hears it.

use glyphlog::symbols::ledger::Ledger;
use serde_json::Value;

use crate::drawing::*;
use crate::plan::*;
use crate::project::*;

fn corrected() -> Project {
    let project = circuit();
    project.run(&format!(
        "mark rules.pl sheet.svg --box coil={} --wrong {}",
        around(200, 300),
        around(200, 100)
    ));
    project
}

#[test]
fn a_mark_changes_its_own_place_and_no_rule() {
    let rules = |project: &Project| Ledger::read(&project.read("rules.pl")).body().to_owned();
    let project = corrected();
    project.run("learn -o rules.pl");

    assert_eq!(rules(&project), rules(&circuit()));
    assert_eq!(project.finds(), ["coil 2,3", "diode 5,1", "diode 5,3"]);
    let sources: Vec<Value> = (project.rows("spot rules.pl sheet.svg").iter())
        .map(|row| row["source"].clone())
        .collect();
    assert_eq!(sources, ["rule", "rule", "user"]);
}

#[test]
fn a_class_that_has_only_marks_is_in_every_count() {
    let project = corrected();
    project.run("spot rules.pl sheet.svg --counts counts.csv --yolo yolo");

    assert!(
        project
            .read("counts.csv")
            .ends_with("diode,2,0\nsheet.svg,1,coil,1,0\n")
    );
    assert_eq!(project.read("yolo/classes.txt"), "diode\ncoil\n");
    assert!(project.read("yolo/sheet.txt").contains("\n1 "));
}

#[test]
fn one_find_is_relabelled_by_a_roomy_box_and_comes_back_when_the_mark_is_removed() {
    let project = circuit();
    project.run("mark rules.pl sheet.svg --box zener=440,65,560,135");
    assert_eq!(project.finds(), ["diode 2,1", "diode 5,3", "zener 5,1"]);
    assert_eq!(project.rows("mark rules.pl sheet.svg")[0]["label"], "zener");

    project.run("mark rules.pl sheet.svg --remove 500,100");
    assert_eq!(project.finds(), ["diode 2,1", "diode 5,1", "diode 5,3"]);
    assert!(
        project
            .refuse("mark rules.pl sheet.svg --remove 500,100")
            .contains("sheet.svg: there is no mark at 500,100")
    );
}

#[test]
fn the_shell_nets_review_and_the_library_count_as_spot_does() {
    let project = corrected();
    let finds = project.rows("spot rules.pl sheet.svg");

    project.write("ask.txt", "found(Symbol, _).\n");
    let mut shell = project.command("repl rules.pl sheet.svg");
    let answers = shell
        .stdin(std::fs::File::open(project.path("ask.txt")).unwrap())
        .output()
        .unwrap();
    let answers = String::from_utf8(answers.stdout).unwrap();
    assert_eq!(answers.matches("Symbol = ").count(), 3, "{answers}");
    assert!(answers.contains("coil_3"), "{answers}");

    let nets = project.rows("nets rules.pl sheet.svg");
    assert!(!nets.is_empty());
    for port in nets.iter().flat_map(|net| net["ports"].as_array().unwrap()) {
        assert_eq!(
            port["box"],
            finds[port["id"].as_u64().unwrap() as usize - 1]["box"]
        );
    }

    project.run("review rules.pl sheet.svg --html view.html");
    assert!(
        project.read("view.html").contains("3 found")
            && project
                .read("view.html")
                .contains("You marked this as coil")
    );

    let (rules, sheet) = (project.path("rules.pl"), project.path("sheet.svg"));
    let counted = glyphlog::Project::open(&rules)
        .unwrap()
        .count(&sheet)
        .unwrap()
        .remove(0)
        .finds;
    let page = glyphlog::Page::read(&sheet).unwrap();
    assert_eq!(
        glyphlog::Rules::load(&rules).unwrap().spot(&page).unwrap(),
        counted
    );
    assert!(
        counted
            .iter()
            .map(|find| &*find.label)
            .eq(["diode", "diode", "coil"])
    );
    assert!(
        project
            .said("explain rules.pl sheet.svg --at 200,100")
            .contains("marked wrong")
    );
}

#[test]
fn reading_options_are_remembered_with_their_marks() {
    let red = |content: String| format!(r#"<g stroke="red">{content}</g>"#);
    let content = [
        DIODE.at(200, 100),
        red(path("M170 80l60 45M175 120l50-38")),
        DIODE.at(500, 100),
        red(DIODE.at(500, 300)),
        RESISTOR.at(200, 300),
    ];
    let project = Project::of(&content);
    project.run(&format!(
        "learn sheet.svg --box diode={} --skip-colour red -o rules.pl",
        around(200, 100)
    ));
    let said = project.said(&format!(
        "learn sheet.svg --box resistor={} -o rules.pl",
        around(200, 300)
    ));

    assert!(!said.contains("diode"), "{said}");
    assert_eq!(project.finds(), ["diode 2,1", "diode 5,1", "resistor 2,3"]);
    assert!(
        project
            .said("spot rules.pl sheet.svg")
            .contains("read with skip-colour=red")
    );
    assert!(
        project
            .spot("rules.pl", "sheet.svg --skip-colour blue")
            .contains(&"diode 5,3".to_owned())
    );
    project.edit("rules.labels.csv", "skip-colour=red", "skip-colour=rouge");
    assert!(
        project
            .refuse("spot rules.pl sheet.svg")
            .contains("rules.labels.csv:3: read_with has")
    );
}

#[test]
fn labels_that_were_sorted_and_commented_are_read_whole_and_keep_their_comments() {
    let project = corrected();
    let (finds, text) = (project.finds(), project.read("rules.labels.csv"));
    let mut lines: Vec<&str> = text
        .lines()
        .chain(["# ask Kim,about these", "Level two"])
        .collect();
    lines.reverse();
    project.write("rules.labels.csv", &lines.join("\r\n"));
    assert_eq!(project.finds(), finds);

    project.run("mark rules.pl sheet.svg --ignore 0,0,9,9");
    let text = project.read("rules.labels.csv");
    assert_eq!(project.finds(), finds);
    assert!(
        text.contains("# ask Kim, about these") && text.contains("# Level two"),
        "{text}"
    );
}

#[test]
fn labels_that_cannot_be_read_whole_are_refused_and_left_alone() {
    let project = corrected();
    let text = project.read("rules.labels.csv");
    for (spoilt, cause) in [
        (
            text.replacen(",symbol,", ",symbol,\"", 1),
            "a quotation mark is not closed",
        ),
        (text.clone() + "checked by Kim\n", "expected a number"),
    ] {
        project.write("rules.labels.csv", &spoilt);
        for command in [
            "spot rules.pl sheet.svg",
            "mark rules.pl sheet.svg --times 2",
        ] {
            assert!(project.refuse(command).contains(cause), "{command}");
        }
        assert_eq!(project.read("rules.labels.csv"), spoilt);
    }
}

#[test]
fn labels_of_the_first_version_hold_and_are_tied_to_their_sheets_by_the_next_lesson() {
    let project = circuit();
    let row = format!(
        "sheet.svg,1,,{},ignore\nsheet.svg,1,coil,140,280,260,310,symbol",
        around(200, 100)
    );
    project.write(
        "rules.labels.csv",
        &format!("# glyphlog labels format 1\nfile,page,label,x0,y0,x1,y1,kind\n{row}\n"),
    );
    assert_eq!(project.finds(), ["coil 2,3", "diode 5,1", "diode 5,3"]);

    project.run("learn -o rules.pl");
    project.rename("sheet.svg", "other.svg");
    assert_eq!(
        project.spot("rules.pl", "other.svg"),
        ["coil 2,3", "diode 5,1", "diode 5,3"]
    );
}

#[test]
fn a_rejection_holds_of_the_same_find_a_little_aside() {
    let project = circuit();
    let rows = project.rows("spot rules.pl sheet.svg");
    let [x0, y0, x1, y1] = [0, 1, 2, 3].map(|at| rows[0]["box"][at].as_f64().unwrap());
    let aside = 0.42 * (x1 - x0);
    let (left, right) = (x0 + aside, x1 + aside);
    project.run(&format!(
        "mark rules.pl sheet.svg --wrong diode={left},{y0},{right},{y1}"
    ));

    assert_eq!(project.finds(), ["diode 5,1", "diode 5,3"]);
}
