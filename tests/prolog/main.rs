//! The Prolog system, as its users meet it.

mod command;
mod compiler;
mod concepts;
mod drawings;
mod embedding;
mod files;
mod induce;
mod language;
mod libraries;
mod limits;
mod modules;
#[path = "../support/scratch.rs"]
mod scratch;
mod shell;
mod syntax;
mod tabling;

use glyphlog::logic::engine::{Machine, Program};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

fn program(text: &str) -> Program {
    let mut program = Program::new();
    assert_eq!(program.consult_text("test.pl", text).unwrap(), []);
    program
}

/// The answers as `X = 1, Y = 2 ; X = 3, Y = 4`, ending in any error's message.
fn answers(machine: &mut Machine, goal: &str) -> String {
    let mut lines = Vec::new();
    for answer in machine.query(goal).unwrap() {
        lines.push(answer.map_or_else(
            |stop| stop.to_string(),
            |answer| {
                let shown = answer.bindings().filter(|(name, _)| !name.starts_with('_'));
                let bindings: Vec<_> = shown
                    .map(|(name, value)| format!("{name} = {value}"))
                    .collect();
                if bindings.is_empty() {
                    "true".into()
                } else {
                    bindings.join(", ")
                }
            },
        ));
    }
    if lines.is_empty() {
        "false".into()
    } else {
        lines.join(" ; ")
    }
}

/// Checks each line of `cases`, which is a goal, ` ==> `, and its answers.
fn check(text: &str, cases: &str) {
    let program = program(text);
    let mut wrong = Vec::new();
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let (goal, expected) = case.split_once(" ==> ").unwrap();
        let found = answers(&mut Machine::new(&program), goal);
        if found != expected {
            wrong.push(format!("{goal} ==> {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
