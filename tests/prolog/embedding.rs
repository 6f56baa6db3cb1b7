//! The engine as a Rust library.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glyphlog::logic::engine::{Answer, ForeignError, Machine, Program, Stop};
use glyphlog::logic::syntax::Term;

use crate::{answers, program};

/// A machine on which `upto(+N, ?X)` counts from 1 to N.
fn counting(program: &Program) -> Machine<'static> {
    let mut machine = Machine::new(program);
    machine.define_foreign("upto", 2, |goal| {
        let limit = goal.args().at(0);
        let last = limit
            .as_integer()
            .ok_or_else(|| ForeignError::wrong_type("integer", limit))?;
        Ok((1..=last).map(|x| Term::compound("upto", [Term::variable("_"), Term::integer(x)])))
    });
    machine
}

#[test]
fn a_foreign_predicate_is_resumed_cut_and_can_raise() {
    let machine = &mut counting(&Program::new());
    assert_eq!(
        answers(machine, "upto(2, X), once(upto(9, _)), upto(X, Y)"),
        "X = 1, Y = 1 ; X = 2, Y = 1 ; X = 2, Y = 2"
    );
    assert_eq!(answers(machine, "upto(1000000000000, 3), !"), "true");
    assert_eq!(
        answers(machine, "upto(a, _)"),
        "upto/2: expected integer, found a"
    );
    assert_eq!(
        answers(machine, "catch(upto(_, _), error(E, _), true)"),
        "E = instantiation_error"
    );
}

#[test]
fn witnesses_are_the_foreign_calls_of_the_proof_that_succeeded() {
    let program = program(
        "p(Y) :- upto(3, X), X > 2, \\+ \\+ upto(5, 5), ( upto(4, Y), fail ; upto(2, Y) ).",
    );
    let mut machine = counting(&program);
    let witnesses = |answer: Result<Answer, _>| format!("{:?}", answer.unwrap().witnesses);
    let proofs: Vec<_> = machine
        .query("p(_)")
        .unwrap()
        .keeping_witnesses()
        .map(witnesses)
        .collect();
    assert_eq!(proofs, ["[upto(3,3), upto(2,1)]", "[upto(3,3), upto(2,2)]"]);
}

#[test]
fn the_users_definition_wins_and_the_library_does_not_notice() {
    let mut program = program("upto(_, mine). append(_, _, mine). shape(mine).");
    program
        .consult_library("shapes.pl", "shape(theirs). other(theirs). third(theirs).")
        .unwrap();
    program.consult_text("more.pl", "other(mine).").unwrap();
    let goal = "upto(1, A), append([], [], B), shape(C), other(D), third(E), append([[1], [2]], F)";
    assert_eq!(
        answers(&mut counting(&program), goal),
        "A = mine, B = mine, C = mine, D = mine, E = theirs, F = [1,2]"
    );
    assert!(program.defines("third", 1));
}

#[test]
fn a_budget_is_exact_and_cannot_be_caught() {
    let mut machine = Machine::new(&program(
        "down(0). down(N) :- N > 0, M is N - 1, down(M). spin :- spin.",
    ));
    let mut within = |goal, budget| machine.query(goal).unwrap().within(budget).succeeds();
    assert_eq!(within("down(5000)", 5001), Ok(true));
    assert_eq!(within("down(5000)", 5000), Err(Stop::OutOfInferences));
    assert_eq!(
        within("catch(spin, _, true)", 100),
        Err(Stop::OutOfInferences)
    );
    assert_eq!(
        within("between(1, inf, _), fail", 100),
        Err(Stop::OutOfInferences)
    );
    assert_eq!(answers(&mut machine, "down(9000)"), "true");
}

#[test]
fn an_interrupt_ends_the_query_and_the_machine_lives_on() {
    let flag = Arc::new(AtomicBool::new(false));
    let mut machine = Machine::new(&Program::new());
    machine.interrupt_on(flag.clone());
    machine.define_foreign("press", 0, |_| {
        flag.store(true, Ordering::Relaxed);
        Ok(Some(Term::atom("true")))
    });
    assert_eq!(answers(&mut machine, "press, repeat, fail"), "interrupted");
    flag.store(false, Ordering::Relaxed);
    assert_eq!(answers(&mut machine, "X = 1"), "X = 1");
}

#[test]
fn threads_share_a_program_but_not_their_changes() {
    let program = program(":- dynamic seen/1. seen(0).");
    std::thread::scope(|scope| {
        for number in 1..=3 {
            let program = &program;
            scope.spawn(move || {
                let mut machine = Machine::new(program);
                assert_eq!(
                    answers(&mut machine, &format!("assertz(seen({number}))")),
                    "true"
                );
                assert_eq!(
                    answers(&mut machine, "seen(X)"),
                    format!("X = 0 ; X = {number}")
                );
                assert_eq!(answers(&mut machine, "retractall(seen(_))"), "true");
                assert_eq!(answers(&mut machine, "seen(X)"), "false");
            });
        }
    });
    assert_eq!(program.clauses("seen", 1).len(), 1);
}

#[test]
fn source_clauses_come_back_with_their_names_and_places() {
    let program = program("a(1).\nb(2).\na(Wire) :-\n    b(Wire).");
    assert_eq!(program.predicates(), [("a", 1), ("b", 1)]);
    let clause = &program.clauses("a", 1)[1];
    assert_eq!(clause.term.to_string(), "a(Wire):-b(Wire)");
    let goal = clause.term.root().head_and_body().1[0];
    assert_eq!(
        clause
            .source
            .as_ref()
            .unwrap()
            .error(goal, "odd")
            .to_string(),
        "test.pl:4:5: odd"
    );
}

#[test]
fn a_bad_clause_is_an_error_and_a_bad_directive_a_warning() {
    let mut program = Program::new();
    let error = program.consult_text("bad.pl", "ok.\natom(x).").unwrap_err();
    assert_eq!(
        error.to_string(),
        "bad.pl:2:1: no permission to modify static procedure atom/1"
    );
    assert_eq!(program.predicates(), []);
    let warnings = program
        .consult_text("odd.pl", ":- nothing(1).\nok.")
        .unwrap();
    assert_eq!(
        warnings[0].to_string(),
        "odd.pl:1:4: unknown predicate nothing/1"
    );
}

#[test]
fn consulting_again_replaces_only_that_sources_clauses() {
    let mut machine = Machine::new(&program("p(1)."));
    machine.consult_text("other.pl", "p(2).").unwrap();
    assert_eq!(answers(&mut machine, "p(X)"), "X = 1 ; X = 2");
    machine.consult_text("test.pl", "p(3).").unwrap();
    assert_eq!(answers(&mut machine, "p(X)"), "X = 2 ; X = 3");
}

#[test]
fn a_long_table_of_facts_keeps_its_order_and_places_and_is_replaced_on_reloading() {
    let rows = (0..100)
        .map(|number| format!("wire(w{number}, {number}). % a comment\nend('W {number}').\n"));
    let text = rows.collect::<String>() + "wire(last, 0.5).\nwire(X, 7) :- end(X).\nwire(w0, 7).";
    let mut program = Program::new();
    program.consult_text("a.pl", &text).unwrap();
    program
        .consult_text("b.pl", "wire(b1, 7). wire(b2, 7).")
        .unwrap();
    let sevens = |program: &Program| {
        let mut machine = Machine::new(program);
        let answers = machine.query("wire(W, 7)").unwrap();
        answers
            .map(|answer| answer.unwrap().get("W").unwrap().to_string())
            .collect::<Vec<_>>()
    };

    let all = sevens(&program);
    assert_eq!(
        (all.len(), &all[..2], &all[100..]),
        (
            104,
            &["w7", "'W 0'"].map(String::from)[..],
            &["'W 99'", "w0", "b1", "b2"].map(String::from)[..]
        )
    );
    let clause = &program.clauses("wire", 2)[60];
    let place = clause
        .source
        .as_ref()
        .unwrap()
        .error(clause.term.root().args().at(1), "here");
    assert_eq!(place.to_string(), "a.pl:121:11: here");

    program.consult_text("a.pl", "wire(new, 7).").unwrap();
    assert_eq!(sevens(&program), ["b1", "b2", "new"]);
    program.consult_text("b.pl", "").unwrap();
    assert_eq!(sevens(&program), ["new"]);
}
