//! Files and folders as people save them, and as other versions of glyphlog do.

use crate::desk::Desk;

const SPOT: &str = "spot rules.pl sheet.svg --format csv";

fn labels(csv: &str) -> Vec<&str> {
    csv.lines()
        .skip(1)
        .map(|row| row.split(',').nth(5).unwrap())
        .collect()
}

/// The samples are never written again: users have files like them.
#[test]
fn rules_and_labels_of_format_1_still_open() {
    let desk = Desk::new();
    assert!(
        desk.text("rules.pl").contains("glyphlog_format(1).")
            && desk.text("labels.csv").contains("labels format 1")
    );

    assert_eq!(labels(&desk.out(SPOT)), ["diode", "resistor", "resistor"]);
    // They mark the second resistor as not to be counted.
    assert_eq!(
        labels(&desk.out(&format!("{SPOT} --labels labels.csv"))),
        ["diode", "resistor"]
    );
}

#[test]
fn rules_of_format_1_keep_their_finds_when_more_is_learned_into_them() {
    let desk = Desk::new();
    let before = desk.out(SPOT);
    desk.out("learn sheet.svg --wrong 1,1,9,9 -o rules.pl");

    assert_eq!(labels(&desk.out(SPOT)), labels(&before));
    assert!(desk.text("rules.pl").contains("anchor(resistor, Frame) :-"));
}

#[test]
fn a_newer_format_is_named_even_if_nothing_else_can_be_read_and_is_not_written_over() {
    let desk = Desk::new();
    let (rules, labels) = (
        "glyphlog_format(3).\nsymbol diode { ) \n",
        "# glyphlog labels format 2\n<box/>\n",
    );
    desk.write("newer.pl", rules);
    desk.write("rules.labels.csv", labels);
    desk.write("newer.index", "glyphlog index 99\n");
    for (line, cause) in [
        ("spot newer.pl sheet.svg", "these rules have format 3"),
        ("learn legend -o newer.pl", "these rules have format 3"),
        (SPOT, "these labels have format 2"),
        (
            "learn sheet.svg --box diode=25,20,115,60 -o rules.pl",
            "these labels have format 2",
        ),
        ("search legend newer.index", "the index has format 99"),
    ] {
        desk.run(line).assert_refused(cause);
    }

    assert_eq!(
        [desk.text("newer.pl"), desk.text("rules.labels.csv")],
        [rules, labels]
    );
}

#[test]
fn any_line_ends_and_a_byte_order_mark_change_nothing() {
    for (file, line) in [
        ("rules.pl", SPOT),
        ("labels.csv", "spot rules.pl sheet.svg --labels labels.csv"),
        ("yolo/sheet.txt", "learn yolo sheet.svg -o out.pl"),
        ("aleph.b", "induce aleph"),
        ("popper/bias.pl", "induce popper"),
        ("grammar.pl", "parse grammar.pl"),
        ("sheet.vec", "facts sheet.vec"),
        ("finds.jsonl", "score finds finds.jsonl finds.jsonl"),
    ] {
        let desk = Desk::new();
        let (clean, wanted) = (desk.text(file), desk.out(line));
        for saved in [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            format!("\u{feff}{clean}"),
        ] {
            let desk = Desk::new();
            desk.write(file, saved);
            assert_eq!(desk.out(line), wanted, "{file}");
        }
    }
}

#[test]
fn a_class_is_the_same_with_a_full_stop_or_in_full_width_letters() {
    let line = format!("{SPOT} --labels labels.csv");
    let wanted = Desk::new().out(&line);
    for typed in ["diode.", "ｄｉｏｄｅ"] {
        let desk = Desk::new();
        desk.write(
            "labels.csv",
            desk.text("labels.csv").replace("diode", typed),
        );

        assert_eq!(desk.out(&line), wanted, "{typed}");
    }
}

#[test]
fn a_yolo_folder_whose_labels_are_all_empty_is_refused_for_that() {
    let desk = Desk::new();
    desk.write("yolo/sheet.txt", "");

    (desk.run("learn yolo sheet.svg -o out.pl")).assert_refused("yolo: there are no labels in it");
}

#[test]
fn a_messy_folder_of_examples_is_learned() {
    let desk = Desk::new();
    desk.write(
        "Légende/Diode à pointe/Kopie von 1 (2).SVG",
        desk.read("legend/diode.svg"),
    );
    desk.write(
        "Légende/O'Neil's 10% résistance.Svg",
        desk.read("legend/resistor.svg"),
    );
    for stray in [
        "Thumbs.db",
        ".DS_Store",
        "README.txt",
        "README.md",
        "desktop.ini",
        "Diode à pointe/._1.SVG",
        "__MACOSX/._a.png",
        "old/notes.docx",
    ] {
        desk.write(format!("Légende/{stray}"), "1. Read this first\n");
    }
    desk.out("learn Légende/ --fresh -o rules.pl");

    assert_eq!(
        labels(&desk.out(SPOT)),
        [
            "Diode à pointe",
            "O'Neil's 10% résistance",
            "O'Neil's 10% résistance"
        ]
    );
}

#[test]
fn nets_can_be_resumed() {
    let desk = Desk::new();
    let nets = "nets rules.pl sheet.svg --format jsonl --resume job";
    let whole = desk.out(nets);
    desk.write("job", desk.text("job").replace("diode", "recalled"));

    assert!(whole.contains("diode"));
    assert_eq!(desk.out(nets), whole.replace("diode", "recalled"));
    desk.run(&format!("{nets} --by-name"))
        .assert_refused("other rules, labels or options");
}
