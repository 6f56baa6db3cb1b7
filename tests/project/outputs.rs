//! What outputs may replace, and what is taken for a sheet.

use crate::plan::*;

#[test]
fn an_output_replaces_only_an_earlier_one_that_nobody_has_edited() {
    let project = circuit();
    for (option, name) in [
        ("--overlay", "out.svg"),
        ("--pdf", "out.pdf"),
        ("--remainder", "rest.pdf"),
        ("--counts", "out.csv"),
        ("--counts", "out.xlsx"),
        ("--contact-sheet", "out.html"),
    ] {
        let command = format!("spot rules.pl sheet.svg {option} {name}");
        project.run(&command);
        project.run(&command);
        let written = std::fs::read(project.path(name)).unwrap();
        let edited = [&written[..], b"\n"].concat();
        std::fs::write(project.path(name), &edited).unwrap();

        assert!(project.refuse(&command).contains("--force"), "{name}");
        assert!(std::fs::read(project.path(name)).unwrap() == edited);
        project.run(&format!("{command} --force"));
        assert!(
            std::fs::read(project.path(name)).unwrap() == written,
            "{name}"
        );
    }
}

#[test]
fn no_output_replaces_a_drawing_and_none_an_input_even_by_force() {
    let project = circuit();
    let sheet = project.read("sheet.svg");
    project.write("a.svg", &sheet);
    project.refuse("spot rules.pl --overlay a.svg sheet.svg");
    project.refuse("spot rules.pl a.svg --overlay a.svg --force");

    assert_eq!(project.read("a.svg"), sheet);
}

#[test]
fn outputs_are_not_counted_as_sheets_unless_they_are_asked_for() {
    let project = circuit();
    project.rename("sheet.svg", "set/sheet.svg");
    project.run("spot rules.pl set --overlay set/found.svg --pdf marked.pdf");
    project.run("vectorize set/sheet.svg -o set/lines.svg");
    project.rename("marked.pdf", "set/checked.pdf");

    assert_eq!(project.spot("rules.pl", "set").len(), 3);
    assert_eq!(
        project
            .spot("rules.pl", "set/checked.pdf set/sheet.svg")
            .len(),
        3
    );
    assert_eq!(
        project
            .said("spot rules.pl set")
            .matches("glyphlog wrote it")
            .count(),
        3
    );
    assert_eq!(project.spot("rules.pl", "set/checked.pdf").len(), 3);
    assert_eq!(
        project
            .spot("rules.pl", "set/lines.svg set/sheet.svg")
            .len(),
        6
    );
}

#[test]
fn a_journal_is_refused_once_a_consulted_file_has_changed() {
    let project = circuit();
    project.write("all.pl", ":- consult(rules).\n");
    for command in ["spot", "nets", "classify"] {
        let resumed = format!("{command} all.pl legend --format jsonl --resume {command}.journal");
        project.run(&resumed);
        project.run(&resumed);
        project.write("rules.pl", &(project.read("rules.pl") + "mine(1).\n"));

        assert!(
            project.refuse(&resumed).contains("other rules"),
            "{command}"
        );
    }
}
