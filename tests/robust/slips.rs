//! A slip of the hand gets a message that names it, and never a silent wrong result.

use crate::desk::Desk;

const SPOT: &str = "spot rules.pl sheet.svg";

#[test]
fn a_class_that_is_not_there_is_named() {
    let desk = Desk::new();
    desk.run("learn sheet.svg --wrong doide=25,20,115,60 -o rules.pl")
        .assert_refused("there is no class doide");
    assert!(!desk.path().join("rules.labels.csv").exists());

    desk.write(
        "own.csv",
        "file,label,x0,y0,x1,y1,kind\nsheet.svg,doide,25,20,115,60,wrong\n",
    );
    assert!(
        desk.run("learn own.csv -o rules.pl")
            .said
            .contains("own.csv:2: the rules have no class doide")
    );
}

#[test]
fn a_slip_in_the_rules_is_named_and_learned_rules_have_none() {
    let desk = Desk::new();
    desk.out("learn legend --fresh -o rules.pl");
    assert_eq!(desk.run(SPOT).said, "");
    let rules = desk.text("rules.pl");
    for (old, new, status, message) in [
        ("least_score, 0.5", "least_score, 60", 2, "from 0 to 1"),
        ("[pen(", "[least_score(60), pen(", 2, "from 0 to 1"),
        (
            "oblong(Frame, Centre",
            "oblong(Frame, Cntre",
            0,
            "Cntre stands only once",
        ),
        (
            "placed(resistor",
            "anchor(resistor",
            2,
            "there is no predicate anchor/2",
        ),
    ] {
        desk.write("rules.pl", rules.replace(old, new));
        let ending = desk.run(SPOT);
        assert!(
            ending.status == Some(status) && ending.said.contains(message),
            "{ending:?}"
        );
    }
}

#[test]
fn a_task_with_no_negatives_gets_a_warning_unless_it_wants_none() {
    let desk = Desk::new();
    let warns = |task: &str| {
        desk.run(&format!("induce {task}"))
            .said
            .contains("no negative")
    };
    assert!(!warns("aleph") && !warns("popper"));

    desk.write("aleph.n", "");
    desk.write(
        "popper/exs.pl",
        desk.text("popper/exs.pl").replace("neg(", "% neg("),
    );
    assert!(warns("aleph") && warns("popper"));
    desk.write(
        "aleph.b",
        desk.text("aleph.b") + ":- set(evalfn, posonly).\n",
    );
    assert!(!warns("aleph"));
}

#[test]
fn an_example_in_a_format_that_cannot_be_read_is_named() {
    let desk = Desk::new();
    desk.write("legend/fuse.GIF", "GIF89a");

    desk.run("learn legend -o new.pl")
        .assert_refused("fuse.GIF: this is not a PNG");
    assert!(desk.text("new.pl").contains("symbol(diode"));
}

#[test]
fn only_a_rule_that_misses_most_of_its_positives_gets_a_warning() {
    let desk = Desk::new();
    desk.write(
        "legend/slab.svg",
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="200" height="120"><rect x="40" y="40" width="120" height="40"/></svg>"#,
    );
    let ending = desk.run("learn legend -o new.pl --format jsonl");

    assert_eq!(ending.printed.lines().count(), 3);
    for line in ending.printed.lines() {
        let cover: serde_json::Value = serde_json::from_str(line).unwrap();
        let count = |key: &str| cover[key].as_u64().unwrap();
        let warning = format!("for {} covers only", cover["label"].as_str().unwrap());
        assert_eq!(
            ending.said.contains(&warning),
            2 * count("positives_covered") < count("positives"),
            "{ending:?}"
        );
    }
}

#[test]
fn finds_are_scored_however_their_file_is_spelt_and_only_as_json_lines() {
    let desk = Desk::new();
    desk.write(
        "dotted.jsonl",
        desk.text("finds.jsonl").replace("sheet.svg", "./sheet.svg"),
    );
    desk.write("finds.csv", desk.out(&format!("{SPOT} --format csv")));

    assert!(desk.text("dotted.jsonl").contains("./"));
    assert_eq!(
        desk.out("score finds finds.jsonl dotted.jsonl"),
        desk.out("score finds finds.jsonl finds.jsonl")
    );
    desk.run("score finds finds.jsonl finds.csv")
        .assert_refused("`--format jsonl`");
}

#[test]
fn text_in_another_encoding_is_named_with_its_cure() {
    let desk = Desk::new();
    for name in ["old.csv", "old.pl"] {
        desk.write(name, b"r\xE9sistance");
    }
    for line in [
        "learn old.csv -o new.pl",
        "spot old.pl sheet.svg",
        "learn legend -o old.pl",
        "score finds old.csv old.csv",
    ] {
        desk.run(line).assert_refused("save it as UTF-8");
    }
}

#[test]
fn an_overlay_is_named_as_what_it_is() {
    let desk = Desk::new();
    for command in [SPOT, "nets rules.pl sheet.svg", "parse texture sheet.svg"] {
        desk.run(&format!("{command} --overlay x.png"))
            .assert_refused("end its name with .svg");
    }
    desk.run(&format!("{SPOT} --pdf x.png"))
        .assert_refused("end its name with .pdf");
    assert!(!desk.path().join("x.png").exists());
}

#[test]
fn marked_copies_get_their_folder_and_are_not_counted_as_sheets() {
    let desk = Desk::new();
    desk.write("plans/a.svg", desk.read("sheet.svg"));
    desk.write("plans/old/a.svg", desk.read("sheet.svg"));
    let first = desk.out("spot rules.pl plans --overlay plans --pdf plans/new");

    assert!(
        desk.read("plans/new/a.svg.2.marked.pdf")
            .starts_with(b"%PDF")
    );
    assert_eq!(desk.out("spot rules.pl plans --overlay plans"), first);
}

#[cfg(target_os = "linux")]
#[test]
fn threads_that_cannot_start_are_an_error() {
    Desk::new()
        .script(&format!(
            "ulimit -v 2000000; RUST_MIN_STACK=4000000000 $0 {SPOT}"
        ))
        .assert_refused("cannot start threads");
}
