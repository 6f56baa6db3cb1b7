//! What a revision changed.

use kurbo::{Affine, Point};

use crate::drawing::*;
use crate::plan::*;
use crate::project::*;

const KINDS: [Symbol; 3] = [DIODE, RESISTOR, ZIGZAG];
const COLUMNS: u32 = 7;
const CELLS: u32 = 28;

/// A symbol in a cell of the plot, with its tag.
#[derive(Clone)]
struct Device {
    kind: usize,
    place: (u32, u32),
    tag: String,
}

/// A change, its class, and where it is on the new plot before that is moved as a whole.
type Change = (&'static str, &'static str, (u32, u32));

/// A plot of 18 by 12 centimetres, with room for it to move.
fn plot(devices: &[Device], (x, y): (f64, f64)) -> String {
    let device = |Device {
                      kind,
                      place: (x, y),
                      tag,
                  }: &Device| KINDS[*kind].at(*x, *y) + &text(x - 20, y - 28, tag);
    let devices: String = devices.iter().map(device).collect();
    let frame = format!(
        r#"<g transform="scale(1.9)" stroke-width="1.2">{}</g>"#,
        walls(7)
    );
    svg(
        2100,
        1400,
        &format!(r#"<g transform="translate({x} {y})">{frame}{devices}</g>"#),
    )
}

/// The devices of two revisions, and what changed. Each class has one kind of change, so that no move can be mistaken.
fn revisions(seed: u64) -> (Vec<Device>, Vec<Device>, Vec<Change>) {
    let mut chance = fastrand::Rng::with_seed(seed);
    let mut cells: Vec<u32> = (0..CELLS).collect();
    chance.shuffle(&mut cells);
    let (mut old, mut new, mut changes) = (Vec::new(), Vec::new(), Vec::new());
    for (turn, cell) in cells.into_iter().enumerate() {
        let place = (150 + 230 * (cell % COLUMNS), 200 + 190 * (cell / COLUMNS));
        let change = ["added", "removed", "moved", "retagged"]
            .get(turn / 2)
            .copied();
        let kind = if turn < 6 {
            (turn / 2 + seed as usize) % 3
        } else {
            chance.usize(0..3)
        };
        let before = Device {
            kind,
            place,
            tag: format!("D{cell}"),
        };
        let mut after = before.clone();
        match change {
            Some("moved") => {
                after.place = (place.0 + chance.u32(25..45), place.1 + chance.u32(20..50))
            }
            Some("retagged") => after.tag = format!("K{cell}"),
            _ => {}
        }
        changes.extend(change.map(|change| (change, KINDS[kind].name, after.place)));
        old.extend((change != Some("added")).then_some(before));
        new.extend((change != Some("removed")).then_some(after));
    }
    (old, new, changes)
}

/// Holds the rows of `compare` to the `changes`, which a `map` takes to the `new` file.
fn assert_exact(project: &Project, new: &str, changes: &[Change], map: Affine) {
    let rows = project.rows(&format!("compare rules.pl old.svg {new}"));
    for &(change, class, (x, y)) in changes {
        let is_it = |row: &&serde_json::Value| {
            let middle = |at: usize| {
                (row["box"][at].as_f64().unwrap() + row["box"][at + 2].as_f64().unwrap()) / 2.0
            };
            let gap =
                Point::new(middle(0), middle(1)).distance(map * Point::new(x.into(), y.into()));
            row["change"] == change && row["label"] == class && gap < 6.0
        };
        assert_eq!(
            rows.iter().filter(is_it).count(),
            1,
            "{change} {class} at {x},{y} in {new}: {rows:#?}"
        );
    }
    assert_eq!(rows.len(), changes.len(), "{new}: {rows:#?}");
}

#[test]
fn seeded_edits_are_listed_exactly_also_on_a_moved_plot_and_on_its_scan() {
    let project = Project::of(&[]).with_legend(&KINDS);
    for seed in 0..6 {
        let ((old, new, mut changes), mut chance) =
            (revisions(seed), fastrand::Rng::with_seed(seed));
        // From 1.7 to 2.8 centimetres each way.
        let shift = if seed == 0 {
            (0.0, 0.0)
        } else {
            (chance.u32(200..330).into(), chance.u32(200..330).into())
        };
        project.write("old.svg", &plot(&old, (0.0, 0.0)));
        project.write("new.svg", &plot(&new, shift));
        assert_exact(&project, "new.svg", &changes, Affine::translate(shift));

        let scanner = Affine::rotate(0.02 * (chance.f64() - 0.5))
            .then_scale([1.0, 2.0 / 3.0, 4.0 / 3.0][seed as usize % 3]);
        scanned(&project.read("new.svg"), scanner, seed)
            .save(project.path("new.png"))
            .unwrap();
        // A scan has no text to compare.
        changes.retain(|(change, ..)| *change != "retagged");
        assert_exact(
            &project,
            "new.png",
            &changes,
            scanner * Affine::translate(shift),
        );
    }
}

#[test]
fn marks_on_one_revision_hold_on_both_and_a_turned_symbol_has_moved() {
    let project = circuit();
    project.run("mark rules.pl sheet.svg --box coil=140,280,260,310 --ignore 120,60,280,140");
    project.draw("new.svg", &plan((40, 30), &symbols()));
    assert_eq!(
        project.run("compare rules.pl sheet.svg new.svg"),
        (String::new(), "No symbol changed.\n".to_owned())
    );

    let turned = DIODE.wired("translate(500 300) rotate(180)");
    project.draw(
        "new.svg",
        &plan((40, 30), &[DIODE.at(200, 100), DIODE.at(500, 100), turned]),
    );
    let rows = project.rows("compare rules.pl sheet.svg new.svg --overlay changes.svg");
    let changes = rows
        .iter()
        .map(|row| format!("{} {}", row["change"], row["label"]).replace('"', ""));
    assert!(changes.eq(["removed coil", "moved diode"]), "{rows:?}");
    assert!(project.read("changes.svg").contains(">removed coil<"));
}

#[test]
fn two_different_sheets_are_not_compared() {
    let project = circuit();
    project.draw("other.svg", &[walls(5), RESISTOR.at(300, 200)]);

    assert!(
        project
            .refuse("compare rules.pl sheet.svg other.svg")
            .contains("cannot be aligned")
    );
}
