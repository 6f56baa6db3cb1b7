//! Random marks, renames, revisions, undos and kills, played against a plain model of the count.

use std::process::Stdio;
use std::sync::LazyLock;

use glyphlog::project::Step;
use glyphlog::symbols::labels::{Label, LabelKind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::drawing::*;
use crate::plan::*;
use crate::project::*;
use crate::writers::{editor, label};

/// The first four places have a diode, which the rules find, and the last two a coil, which they do not.
const PLACES: [(i32, i32); 6] = [
    (150, 130),
    (400, 130),
    (650, 130),
    (150, 330),
    (400, 330),
    (650, 330),
];
const DIODES: usize = 4;
const NAMES: [&str; 3] = ["diode", "a", "b"];

#[derive(Clone, Debug)]
enum Move {
    /// Boxes a place under one of the names, or with none rejects it.
    Mark(usize, Option<usize>),
    Undo,
    RenameSheet,
    RenameRules,
    /// Shifts the sheet, and perhaps rubs out a symbol.
    Revise((i32, i32), Option<usize>),
    /// Renames the class that has a rule. Its writer may be killed as soon as the labels change, or before.
    RenameClass {
        kill: Option<bool>,
    },
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let place = || 0..PLACES.len();
    let one = prop_oneof![
        5 => (place(), prop::option::weighted(0.7, 0..NAMES.len())).prop_map(|(place, name)| Move::Mark(place, name)),
        2 => Just(Move::Undo),
        1 => Just(Move::RenameSheet),
        1 => Just(Move::RenameRules),
        2 => ((0..70, 0..50), prop::option::weighted(0.4, place())).prop_map(|(shift, gone)| Move::Revise(shift, gone)),
        2 => prop::option::weighted(0.7, any::<bool>()).prop_map(|kill| Move::RenameClass { kill }),
    ];
    prop::collection::vec(one, 4..14)
}

/// For each place, nothing, a rejection, or a box with the position of its name.
type Marks = [Option<Option<usize>>; 6];

#[derive(Clone)]
struct Model {
    names: [String; 3],
    is_drawn: [bool; 6],
    shift: (i32, i32),
    marks: Marks,
}

impl Model {
    fn count(&self) -> Vec<(usize, String)> {
        let name = |place: usize| self.marks[place].unwrap_or((place < DIODES).then_some(0));
        let drawn = (0..PLACES.len()).filter(|&place| self.is_drawn[place]);
        drawn
            .filter_map(|place| Some((place, self.names[name(place)?].clone())))
            .collect()
    }

    fn middle(&self, place: usize) -> (i32, i32) {
        (
            PLACES[place].0 + self.shift.0,
            PLACES[place].1 + self.shift.1,
        )
    }
}

struct Game {
    project: Project,
    rules: String,
    sheet: String,
    model: Model,
    history: Vec<(Step, Marks)>,
}

impl Game {
    fn draw(&self) {
        let symbol = |place: usize| {
            if place < DIODES { DIODE } else { COIL }
                .at(PLACES[place].0 as u32, PLACES[place].1 as u32)
        };
        let symbols = (0..PLACES.len())
            .filter(|&place| self.model.is_drawn[place])
            .map(symbol);
        (self.project).draw(
            &self.sheet,
            &plan(self.model.shift, &Vec::from_iter(symbols)),
        );
    }

    fn count(&self) -> Vec<(usize, String)> {
        let project = glyphlog::Project::open(self.project.path(&self.rules)).unwrap();
        let finds = project
            .count(self.project.path(&self.sheet))
            .unwrap()
            .remove(0)
            .finds;
        let placed = |find: glyphlog::Find| {
            let [x0, y0, x1, y1] = find.bounds.map(|length| length as i32);
            let is_there = |(x, y)| (x0..=x1).contains(&x) && (y0..=y1 + 2).contains(&y);
            (
                (0..PLACES.len())
                    .find(|&place| is_there(self.model.middle(place)))
                    .unwrap_or(usize::MAX),
                find.label,
            )
        };
        let mut count: Vec<_> = finds.into_iter().map(placed).collect();
        count.sort();
        count
    }

    fn tolerance(&mut self, turn: usize, one: &Move) {
        match *one {
            Move::Mark(place, name) if self.model.is_drawn[place] => {
                let (kind, class) = name.map_or((LabelKind::Wrong, ""), |name| {
                    (LabelKind::Symbol, &self.model.names[name])
                });
                let mark = Label {
                    is_exception: true,
                    ..label(kind, class, self.model.middle(place))
                };
                let (mut editor, sheet) = editor(&self.project, &self.rules, &self.sheet);
                (self.history).push((
                    editor.mark(&sheet, &[mark], &[]).unwrap().step,
                    self.model.marks,
                ));
                self.model.marks[place] = Some(name);
            }
            Move::Undo if let Some((step, marks)) = self.history.pop() => {
                editor(&self.project, &self.rules, &self.sheet)
                    .0
                    .undo(&step)
                    .unwrap();
                self.model.marks = marks;
            }
            Move::Mark(..) | Move::Undo => {}
            Move::RenameSheet => {
                let old = std::mem::replace(&mut self.sheet, format!("{turn}.svg"));
                self.project.rename(&old, &self.sheet);
            }
            Move::RenameRules => {
                let old = std::mem::replace(&mut self.rules, format!("{turn}.pl"));
                self.project.rename(&old, &self.rules);
            }
            Move::Revise(shift, gone) => {
                self.model.shift = shift;
                gone.into_iter()
                    .for_each(|place| self.model.is_drawn[place] = false);
                self.draw();
            }
            Move::RenameClass { kill } => self.rename_class(&format!("class{turn}"), kill),
        }
    }

    /// After a kill the step has either happened or not, and never in part.
    fn rename_class(&mut self, name: &str, kill: Option<bool>) {
        let labels =
            || std::fs::read(self.project.path(&self.rules).with_extension("labels.csv")).ok();
        let (before, command) = (
            labels(),
            format!(
                "class {} --rename {}={name}",
                self.rules, self.model.names[0]
            ),
        );
        let mut writer = (self
            .project
            .command(&command)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn())
        .unwrap();
        if let Some(waits) = kill {
            while waits && labels() == before && writer.try_wait().unwrap().is_none() {
                std::thread::yield_now();
            }
            writer.kill().unwrap();
        }
        let is_done = writer.wait().unwrap().success();
        assert!(is_done || kill.is_some());
        if is_done
            || (glyphlog::Project::open(self.project.path(&self.rules))
                .unwrap()
                .classes())
            .any(|class| class == name)
        {
            name.clone_into(&mut self.model.names[0]);
        }
        self.history.clear();
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(17), failure_persistence: None, max_shrink_iters: 40, ..ProptestConfig::default() })]

    #[test]
    fn the_count_is_that_of_a_plain_model_whatever_is_done_to_the_project(moves in moves()) {
        static RULES: LazyLock<String> = LazyLock::new(|| learn(&[DIODE]).text);
        let model = Model { names: NAMES.map(str::to_owned), is_drawn: [true; 6], shift: (0, 0), marks: Marks::default() };
        let mut game = Game { project: Project::of(&[]), rules: "rules.pl".into(), sheet: "sheet.svg".into(), model, history: Vec::new() };
        game.project.write("rules.pl", &RULES);
        game.draw();
        for (turn, one) in moves.iter().enumerate() {
            game.tolerance(turn, one);
            prop_assert_eq!(game.count(), game.model.count(), "after move {}", turn);
        }
    }
}
