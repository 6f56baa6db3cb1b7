//! Learning takes back only what the source at hand taught before.

use crate::drawing::*;
use crate::project::*;

fn sheet() -> Project {
    Project::of(&[DIODE.at(200, 100), RESISTOR.at(500, 300)])
}

fn teach(project: &Project, class: &str, (x, y): (u32, u32), more: &str) -> String {
    let bounds = around(x, y);
    project
        .run(&format!(
            "learn sheet.svg --box {class}={bounds} -o rules.pl {more}"
        ))
        .1
}

#[test]
fn rules_that_came_without_their_labels_outlive_every_later_correction() {
    let project = sheet();
    teach(&project, "diode", (200, 100), "");
    std::fs::remove_file(project.path("rules.labels.csv")).unwrap();

    assert!(teach(&project, "resistor", (500, 300), "").ends_with(".\nresistor: added\n"));
    assert_eq!(project.run("learn -o rules.pl").1, "No rule changed.\n");
    assert_eq!(project.finds(), ["diode 2,1", "resistor 5,3"]);
}

#[test]
fn another_picture_or_folder_adds_to_the_rules() {
    for kind in ["definitions", "weighted"] {
        let project = Project::of(&[]);
        for (folder, symbol) in [
            ("a", DIODE),
            ("a", RESISTOR),
            ("b", COIL),
            ("b", ZENER),
            ("c", CAPACITOR),
        ] {
            project.write(&format!("{folder}/{}.svg", symbol.name), &symbol.picture());
        }
        let learn = |source: &str| {
            project
                .run(&format!("learn {source} --kind {kind} -o rules.pl"))
                .1
        };
        learn("a b");
        assert_eq!(
            project.run("learn c/capacitor.svg -o rules.pl").1,
            "capacitor: added\n"
        );
        assert_eq!(
            project.rows("classify rules.pl a/diode.svg")[0]["label"],
            "diode"
        );

        std::fs::remove_file(project.path("b/zener.svg")).unwrap();
        assert!(!learn("a").contains("removed"));
        let said = learn("./b/");
        assert!(
            said.contains("zener: removed") && said.matches("removed").count() == 1,
            "{said}"
        );

        std::fs::rename(project.path("a"), project.path("moved")).unwrap();
        learn("moved");
        let rules = project.read("rules.pl");
        for once in [
            "traits(diode",
            "traits(coil",
            "traits(capacitor",
            "setting(flex",
        ] {
            assert_eq!(rules.matches(once).count(), 1, "{once}: {rules}");
        }
        assert_eq!(project.run("export rules.pl -o book.md").1, "");
    }
}

#[test]
fn another_labels_file_adds_to_the_rules_though_it_has_the_same_name() {
    let project = sheet();
    let table = |class, bounds| format!("file,label,x0,y0,x1,y1\nsheet.svg,{class},{bounds}\n");
    project.write("a/set.csv", &table("diode", around(200, 100)));
    project.write("b/set.csv", &table("resistor", around(500, 300)));
    project.run("learn a/set.csv -o rules.pl");
    project.run("learn b/set.csv -o rules.pl");
    project.edit("a/set.csv", "diode", "rectifier");
    project.run("learn a/set.csv -o rules.pl");

    assert_eq!(project.finds(), ["rectifier 2,1", "resistor 5,3"]);
    assert!(project.read("rules.pl").contains("glyphlog_format(2)."));
    assert!(
        project
            .refuse("spot rules.pl sheet.svg --counts a/set.csv")
            .contains("also an input")
    );
}

#[test]
fn a_concept_joins_what_the_file_has() {
    let project = sheet().with_legend(&[DIODE, RESISTOR]);
    project.write("rules.pl", &(project.read("rules.pl") + "mine(1).\n"));
    let learn = |class: &str| format!("learn legend --concept {class} --folds 0 -o rules.pl");
    for class in ["diode", "resistor"] {
        assert_eq!(
            project.run(&learn(class)).1,
            format!("concept {class}: added\n")
        );
    }
    assert_eq!(project.run(&learn("diode")).1, "No rule changed.\n");
    assert_eq!(
        project.run("learn legend -o rules.pl").1,
        "No rule changed.\n"
    );

    let rules = project.read("rules.pl");
    for once in ["mine(1)", "\nconcept(diode", "\nconcept(resistor"] {
        assert_eq!(rules.matches(once).count(), 1, "{once}: {rules}");
    }
    assert_eq!(project.finds(), ["diode 2,1", "resistor 5,3"]);
    assert_eq!(project.run("classify rules.pl legend").1, "");

    project.write("own.pl", "mine(2).\n");
    assert!(
        project
            .refuse(&(learn("diode") + " --predicates own.pl"))
            .contains("defines mine otherwise")
    );
}

#[test]
fn a_pose_is_remembered_until_its_line_is_deleted() {
    let project = sheet();
    project.write("legend/coil.svg", &COIL.picture());
    project.run("learn legend --unmirrored coil -o rules.pl");
    teach(&project, "diode", (200, 100), "--upright diode");
    teach(&project, "resistor", (500, 300), "");
    assert_eq!(
        project.run("learn legend -o rules.pl").1,
        "No rule changed.\n"
    );
    assert!(project.read("rules.pl").contains("upright(Frame)"));

    project.edit("rules.pl", "% learned with --upright diode\n", "");
    project.run("learn -o rules.pl");
    assert!(!project.read("rules.pl").contains("upright("));
}

#[test]
fn columns_that_the_user_adds_to_the_labels_are_kept() {
    let project = sheet();
    teach(&project, "diode", (200, 100), "");
    project.edit("rules.labels.csv", "file,", "note,file,");
    project.edit(
        "rules.labels.csv",
        "sheet.svg,",
        "\"ask, first\",sheet.svg,",
    );
    let text = project.read("rules.labels.csv");
    project.write("rules.labels.csv", &format!("{},stray\n", text.trim_end()));
    teach(&project, "resistor", (500, 300), "");
    teach(&project, "diode", (201, 100), "");

    let text = project.read("rules.labels.csv");
    let id = text.lines().nth(2).unwrap().split(',').nth(8).unwrap();
    assert_eq!(
        text.replace(&format!(",{id}"), ""),
        "# glyphlog labels format 1\nfile,page,label,x0,y0,x1,y1,kind,drawing_id,note,\n\
         sheet.svg,1,resistor,455,275,545,325,symbol,,\n\
         sheet.svg,1,diode,156,75,246,125,symbol,\"ask, first\",stray\n"
    );
}
