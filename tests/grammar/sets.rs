//! Nets along buses and from page to page, and the lines of a plant.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::nets::{nets, sheet};
use crate::questions::LEARN_LOOP;
use crate::{Scratch, assert_has};

fn text(x: u32, y: u32, words: &str) -> String {
    format!(r#"<text x="{x}" y="{y}">{words}</text>"#)
}

/// The tags on each net that has several, where the resistors of the first page are R1 to R4, and so on.
fn across(pages: &[(&str, String)]) -> Vec<String> {
    let scratch = Scratch::with_rules();
    let mut line = "nets rules.pl --across --format jsonl".to_owned();
    for ((ink, more), page) in pages.iter().zip(0..) {
        let places = [(60, 88), (60, 288), (520, 88), (520, 288)]
            .into_iter()
            .zip(1..);
        let tags = places.map(|((x, y), number)| text(x, y, &format!("R{}", 4 * page + number)));
        scratch.write(
            &format!("{page}.svg"),
            &sheet(ink, &(String::from_iter(tags) + more)),
        );
        line += &format!(" {page}.svg");
    }
    let mut nets = BTreeMap::<String, Vec<String>>::new();
    for row in scratch.out(&line).lines() {
        let row: Value = serde_json::from_str(row).unwrap();
        let names = row["ports"]
            .as_array()
            .unwrap()
            .iter()
            .map(|port| port["name"].as_str().unwrap().to_owned());
        nets.entry(row["net"].to_string())
            .or_default()
            .extend(names);
    }
    let mut nets = Vec::from_iter(
        nets.into_values()
            .filter(|net| net.len() > 1)
            .map(|net| net.join(" ")),
    );
    nets.sort();
    nets
}

const STUBS: &str = "M100 100H200M100 300H200";

#[test]
fn labels_join_nets_from_page_to_page() {
    let first = text(150, 96, "CLK") + &text(204, 304, "DATA");
    let second = text(150, 96, "DATA") + &text(150, 296, "RESET");

    assert_eq!(across(&[(STUBS, first), (STUBS, second)]), ["R2 R5"]);
}

#[test]
fn under_a_sheet_symbol_only_pins_and_outlined_labels_leave_a_page() {
    let flag = text(412, 104, "SYNC")
        + r#"<path d="M450 100l-6-8h-36v16h36z" fill="none" stroke="black" stroke-width="1.25"/>"#;
    let local = text(150, 296, "BIAS");
    let root = [
        text(250, 56, "Filter"),
        text(256, 104, "IN"),
        text(400, 380, "Sheet: /"),
    ]
    .concat();
    let child = text(204, 104, "IN") + &text(400, 380, "Sheet: /Filter/");
    let pages = [
        (
            "M100 100H250M250 60h100v90h-100zM100 300H200M450 100H500",
            root + &local + &flag,
        ),
        (
            "M100 100H200M100 300H200M450 100H500",
            child + &local + &flag,
        ),
    ];

    assert_eq!(across(&pages), ["R1 R5", "R3 R7"]);
}

#[test]
fn the_members_of_a_bus_join_by_their_labels_and_not_through_it() {
    let entries = "M100 100H285l15 15M100 300H285l15 15M500 100H315l-15-15M500 300H315l-15-15";
    let bus = r#"<path d="M300 50V350" stroke="black" stroke-width="3"/>"#;
    let labels = [
        (200, 96, "D0"),
        (200, 296, "D1"),
        (380, 96, "D1"),
        (380, 296, "D0"),
    ];
    let labels = labels.map(|(x, y, name)| text(x, y, name)).concat();

    assert_eq!(nets(entries, &(labels + bus), ""), "ad bc");
}

#[test]
fn the_list_gives_each_valve_its_line_and_tells_signals_from_pipes() {
    let scratch = Scratch::with(&[]);
    scratch.out(LEARN_LOOP);
    let out = scratch.out("nets loop.pl examples/loop.svg --list --format jsonl");
    let rows = Vec::from_iter(
        out.lines()
            .map(|row| serde_json::from_str::<Value>(row).unwrap()),
    );
    let row = |tag: Option<&str>| rows.iter().find(|row| row["tag"].as_str() == tag).unwrap();

    assert_eq!(row(Some("HV-103"))["line"], "4\"-CW-1001-A1");
    assert_eq!(row(None)["line"], "1\"-DR-1002-A1");
    assert_eq!(
        row(Some("FIC 102"))["signals"],
        serde_json::json!(["FT 102", "FV-102"])
    );
    assert_eq!(row(Some("FIC 102"))["nets"], serde_json::json!([]));
}

#[test]
fn a_pipe_goes_on_through_off_page_connectors() {
    let drawing = std::fs::read_to_string(crate::own("examples/loop.svg")).unwrap();
    let next = drawing.replace("HV-10", "HV-20").replace("P-2", "P-1");
    let scratch = Scratch::with(&[("next.svg", &next)]);
    scratch.out(LEARN_LOOP);
    scratch.out("learn next.svg --legend 675,15,885,295 -o loop.pl");
    let goal = "wired('HV-103', _Other), tag(_Other, Tag)";

    assert_has(
        &scratch.out(&format!(
            "query -l loop.pl -d examples/loop.svg -d next.svg \"{goal}\""
        )),
        &["HV-203"],
    );
}
