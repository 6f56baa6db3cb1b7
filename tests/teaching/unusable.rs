//! Examples that cannot be learned from.

use crate::drawing::*;
use crate::project::*;

fn blank() -> String {
    svg(200, 200, "")
}

#[test]
fn the_other_examples_give_the_rules_that_they_would_alone() {
    for kind in ["auto", "weighted"] {
        let project = Project::of(&[]);
        // With three of a class, its first decides the kind of rules.
        for number in 1..=3 {
            project.write(&format!("legend/diode/{number}.svg"), &DIODE.picture());
        }
        project.write("legend/resistor.svg", &RESISTOR.picture());
        std::fs::create_dir(project.path("legend/coil")).unwrap();
        project.run(&format!("learn legend --kind {kind} -o clean.pl"));
        for name in ["diode/0", "coil/1", "coil/2", "coil/3"] {
            project.write(&format!("legend/{name}.svg"), &blank());
        }
        project.write("legend/fuse.png", "text");
        let said = project.refuse(&format!("learn legend --kind {kind} -o rules.pl"));

        assert_eq!(said.matches("error: ").count(), 5, "{said}");
        assert!(
            said.contains("0.svg: the example is blank")
                && said.contains("fuse.png: this is not a PNG")
        );
        assert_eq!(project.read("rules.pl"), project.read("clean.pl"));
    }
}

#[test]
fn a_class_with_no_usable_example_keeps_its_rules_until_its_pictures_are_deleted() {
    for (old, new, spoilt) in [
        ("definitions", "definitions", blank()),
        ("weighted", "weighted", blank()),
        ("weighted", "definitions", "<svg".to_owned()),
    ] {
        let project = Project::of(&[]);
        let learn = |kind: &str| format!("learn legend --kind {kind} -o rules.pl");
        project.write("diode.svg", &DIODE.picture());
        project.write("legend/diode.svg", &DIODE.picture());
        project.write("legend/resistor.svg", &RESISTOR.picture());
        project.run(&learn(old));
        let before = project.read("rules.pl");
        let own = before
            .split("\n\n")
            .find(|paragraph| paragraph.contains("traits(diode"));

        project.write("legend/coil.svg", &COIL.picture());
        project.write("legend/diode.svg", &spoilt);
        let said = project.refuse(&learn(new));
        let after = project.read("rules.pl");
        assert!(said.contains("diode is kept as it was"), "{said}");
        assert!(after.contains(own.unwrap()) && after.contains("traits(coil"));
        assert_eq!(
            project.rows("classify rules.pl diode.svg")[0]["label"],
            "diode",
            "{old} to {new}"
        );

        std::fs::remove_file(project.path("legend/diode.svg")).unwrap();
        assert!(
            project
                .run(&learn("definitions"))
                .1
                .contains("diode: removed")
        );
    }
}

#[test]
fn with_no_usable_example_each_is_named_and_nothing_is_lost() {
    let project = Project::of(&[]).with_legend(&[DIODE, RESISTOR]);
    let before = project.read("rules.pl");
    project.write("legend/diode.svg", &blank());
    project.write("legend/resistor.svg", &blank());

    for command in [
        "learn legend -o rules.pl",
        "learn legend --fresh -o rules.pl",
    ] {
        assert_eq!(project.refuse(command).matches("is blank").count(), 2);
        assert_eq!(project.read("rules.pl"), before);
    }
    let error = glyphlog::Rules::learn(project.path("legend")).unwrap_err();
    assert_eq!(error.to_string().matches("is blank").count(), 2);
}

#[test]
fn the_library_and_a_concept_pass_over_a_broken_picture_too() {
    let project = Project::of(&[]).with_legend(&[DIODE, RESISTOR]);
    project.write("legend/fuse.png", "text");

    let rules = glyphlog::Rules::learn(project.path("legend")).unwrap();
    assert!(rules.classes().eq(["diode", "resistor"]));
    assert!(matches!(rules.left_out(), [error] if error.to_string().contains("fuse.png")));

    assert!(
        project
            .refuse("learn legend --concept diode --folds 0 -o diode.pl")
            .contains("fuse.png")
    );
    assert!(project.read("diode.pl").contains("concept(diode"));
    assert!(
        project
            .refuse("learn legend --concept fuse -o fuse.pl")
            .contains("no positive picture")
    );
    assert!(!project.path("fuse.pl").exists());
}
