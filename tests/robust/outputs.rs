//! A full disk, a closed pipe or a slip of the hand harms no file.

use std::process::Command;

use crate::desk::{Desk, Ending, binary, files_under};

/// Every way to write a file, with `OUT` for its name less the extension, and a file that it writes.
const WRITERS: [(&str, &str); 20] = [
    ("learn legend -o OUT.pl", "OUT.pl"),
    ("learn legend --concept diode --folds 0 -o OUT.pl", "OUT.pl"),
    (
        "spot rules.pl sheet.svg legend --format csv --counts OUT.csv",
        "OUT.csv",
    ),
    (
        "spot rules.pl sheet.svg --format csv --coco OUT.json",
        "OUT.json",
    ),
    (
        "spot rules.pl sheet.svg --format csv --pdf OUT.pdf",
        "OUT.pdf",
    ),
    (
        "spot rules.pl sheet.svg --format csv --overlay OUT.svg",
        "OUT.svg",
    ),
    (
        "spot rules.pl legend sheet.svg --format csv --yolo OUT",
        "OUT/sheet.txt",
    ),
    ("review rules.pl sheet.svg --html OUT.html", "OUT.html"),
    ("export rules.pl -o OUT.pl", "OUT.pl"),
    ("nets rules.pl sheet.svg --overlay OUT.svg", "OUT.svg"),
    (
        "parse circuit sheet.svg --rules rules.pl --overlay OUT.svg",
        "OUT.svg",
    ),
    ("index legend -o OUT.index", "OUT.index"),
    (
        "search legend legend --format csv --contact-sheet OUT.svg",
        "OUT.svg",
    ),
    ("cluster legend --dendrogram OUT.svg", "OUT.svg"),
    ("cluster legend --lattice OUT.pl", "OUT.pl"),
    ("induce aleph -o OUT.pl", "OUT.pl"),
    ("facts legend --concept diode --aleph OUT", "OUT.b"),
    ("vectorize sheet.svg -o OUT.dxf", "OUT.dxf"),
    (
        "score labels legend names.jsonl --plots OUT",
        "OUT/confusion.svg",
    ),
    ("man -o OUT", "OUT/glyphlog.1"),
];

const PRINTERS: [&str; 14] = [
    "spot rules.pl sheet.svg",
    "classify rules.pl legend --format jsonl",
    "explain rules.pl sheet.svg --at 70,40",
    "nets rules.pl sheet.svg --format csv",
    "parse grammar.pl",
    "search legend legend",
    "cluster legend",
    "query between(1,inf,X)",
    "query repeat,writeln(a),fail",
    "induce aleph",
    "facts sheet.svg",
    "score finds finds.jsonl finds.jsonl",
    "completions bash",
    "man",
];

fn unheard(desk: &Desk, line: &str) -> Ending {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Command::new(binary())
        .current_dir(desk.path())
        .args(line.split(' '))
        .stdout(writer)
        .output()
        .unwrap()
        .into()
}

#[test]
fn a_file_that_cannot_be_finished_leaves_the_old_one_and_no_draft() {
    for (line, file) in WRITERS {
        let desk = Desk::new();
        desk.out(line);
        desk.write(file, "% old\n");
        let before = files_under(desk.path());

        desk.script(&format!("ulimit -f 0; $0 {line} --force"))
            .assert_refused("cannot write");
        assert!(files_under(desk.path()) == before, "{line}");
    }
}

#[test]
fn files_are_written_in_full_though_the_reader_has_gone() {
    for (line, file) in WRITERS {
        let desk = Desk::new();
        desk.out(line);
        let heard = desk.read(file);
        std::fs::remove_file(desk.path().join(file)).unwrap();

        assert_eq!(unheard(&desk, line).status, Some(0), "{line}");
        assert!(desk.read(file) == heard, "{line}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly_and_a_full_disk_does_not() {
    let desk = Desk::new();
    for line in PRINTERS {
        let ending = unheard(&desk, line);
        assert!(
            ending.status == Some(0) && !ending.said.contains("error"),
            "{line}: {ending:?}"
        );
        let quoted = line.replace(' ', "' '");
        desk.script(&format!("$0 '{quoted}' > /dev/full"))
            .assert_refused("No space left");
    }
}

#[test]
fn with_no_readable_drawing_no_old_file_is_replaced() {
    let reads_drawings = |line: &str| line.contains(" sheet.svg") || line.contains(" legend");
    for (line, _) in WRITERS {
        if !reads_drawings(line) || line.starts_with("score") {
            continue;
        }
        let desk = Desk::new();
        desk.out(line);
        for drawing in ["sheet.svg", "legend/diode.svg", "legend/resistor.svg"] {
            desk.write(drawing, "spoilt");
        }
        desk.write("rules.pl", desk.text("rules.pl").replace("diode", "other"));
        let before = files_under(desk.path());

        assert_eq!(desk.run(line).status, Some(2), "{line}");
        assert!(files_under(desk.path()) == before, "{line}");
    }
}

#[test]
fn edited_prolog_and_corrections_are_not_written_over() {
    for (line, file) in WRITERS {
        if !file.ends_with(".pl") && !file.ends_with(".b") {
            continue;
        }
        let desk = Desk::new();
        desk.out(line);
        desk.out(line);
        desk.write(file, desk.text(file) + "mine(1).\n");

        let status = if line.starts_with("learn") { 0 } else { 2 };
        assert_eq!(desk.run(line).status, Some(status), "{line}");
        assert!(desk.text(file).contains("mine(1)."), "{line}");
    }
    for line in [
        "index legend -o rules.pl",
        "spot rules.pl sheet.svg --counts labels.csv",
    ] {
        Desk::new()
            .run(line)
            .assert_refused("it holds rules or labels");
    }
}

#[test]
fn no_output_overwrites_an_input() {
    let desk = Desk::new();
    desk.write("both.pl", ":- consult(rules).\n");
    desk.write("aleph.b", desk.text("aleph.b") + ":- consult(program).\n");
    desk.write(
        "popper/bk.pl",
        desk.text("popper/bk.pl") + ":- consult('../program').\n",
    );
    desk.write("draw.txt", "line(L, _, _).\ndraw sheet.svg\n");
    std::os::unix::fs::symlink("sheet.svg", desk.path().join("link.svg")).unwrap();
    let before = files_under(desk.path());
    for line in [
        "learn legend -o legend/diode.svg",
        "learn labels.csv -o labels.csv",
        "learn labels.csv -o sheet.svg",
        "learn yolo sheet.svg -o yolo/sheet.txt",
        "learn legend --concept diode -o legend/diode.svg",
        "spot rules.pl sheet.svg --overlay link.svg",
        "spot rules.pl sheet.svg --pdf sheet.svg",
        "spot rules.pl sheet.svg --labels labels.csv --counts labels.csv",
        "spot rules.pl sheet.svg --labels coco.json --coco coco.json",
        "spot rules.pl sheet.svg --labels yolo --yolo yolo",
        "spot both.pl sheet.svg --counts rules.pl",
        "spot rules.pl sheet.svg --format jsonl --resume sheet.svg",
        "review rules.pl sheet.svg --html rules.pl",
        "export rules.pl -o rules.pl",
        "export both.pl -o rules.pl",
        "nets rules.pl sheet.svg --overlay sheet.svg",
        "parse texture sheet.svg --overlay sheet.svg",
        "index legend -o legend/diode.svg",
        "search sheet.svg legend --contact-sheet legend/diode.svg",
        "cluster legend --dendrogram legend/diode.svg",
        "cluster legend -o legend",
        "induce aleph -o aleph.f",
        "induce aleph -o program.pl",
        "induce popper -o popper/bias.pl",
        "induce popper -o program.pl",
        "vectorize sheet.svg -o sheet.svg",
        "vectorize legend -o legend --to svg",
        "repl sheet.svg < draw.txt",
    ] {
        let ending = desk.script(&format!("$0 {line}"));

        assert_eq!(ending.status, Some(2), "{line}: {ending:?}");
        assert!(files_under(desk.path()) == before, "{line}");
    }
}
