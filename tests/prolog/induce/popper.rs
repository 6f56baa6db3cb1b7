use std::fmt::Write;

use glyphlog::logic::syntax::parse_clauses;

use super::{Run, example, run};
use crate::{answers, program};
use glyphlog::logic::engine::Machine;

fn induce(bias: &str, background: &str, examples: &str, flags: &[&str]) -> Run {
    run(
        &[
            ("bias.pl", bias),
            ("bk.pl", background),
            ("exs.pl", examples),
        ],
        &[&["induce", "."], flags].concat(),
    )
}

const LAST: [&str; 2] = [
    "last_of(A, B) :- first(A, B), rest(A, C), nil(C)",
    "last_of(A, B) :- rest(A, C), last_of(C, B)",
];

#[test]
fn the_recursive_example_is_learned_and_proved_smallest() {
    run(&[], &["induce", &example("last")])
        .learns(&LAST)
        .says("% Proved");
}

#[test]
fn missing_types_and_directions_are_inferred() {
    let read = |name| std::fs::read_to_string(example(name)).unwrap();
    let bias = "enable_recursion. max_vars(3). head_pred(last_of, 2). body_pred(first, 2). body_pred(rest, 2). body_pred(nil, 1).";
    induce(bias, &read("last/bk.pl"), &read("last/exs.pl"), &[])
        .says("2 clauses, 7 literals. Covers 4 of 4 positives and 0 of");
}

#[test]
fn a_predicate_is_invented_where_it_shortens_the_program() {
    let bias = "head_pred(two, 2). body_pred(wire, 2). body_pred(bus, 2). max_vars(3).";
    let background = "wire(a, b). wire(b, c). wire(e, f). bus(b, d). bus(d, e). bus(e, g).";
    let examples = "pos(two(a, c)). pos(two(a, d)). pos(two(d, f)). pos(two(d, g)). neg(two(a, b)). neg(two(a, e)). neg(two(d, e)).";
    induce(bias, background, examples, &[]).says("4 clauses, 12 literals");
    induce(&format!("{bias} enable_pi."), background, examples, &[])
        .says("3 clauses, 7 literals")
        .says("inv1(A, B) :-");
}

const COLOURS: &str = "red(1). red(2). red(3). red(4). blue(5). big(1). big(2). big(3). big(4). big(6). odd(1). odd(3). odd(5). even(2). even(4).";
const COLOUR_BIAS: &str =
    "head_pred(p, 1). body_pred(P, 1) :- usable(P), not hidden(P), P != big. hidden(even).
    usable(red). usable(blue). usable(big). usable(odd). usable(even).";
const COLOUR_EXAMPLES: &str =
    "pos(p(1)). pos(p(2)). pos(p(3)). pos(p(4)). pos(p(5)). neg(p(6)). neg(p(7)).";

fn colours(more: &str, flags: &[&str]) -> Run {
    induce(
        &format!("{COLOUR_BIAS}\n{more}"),
        COLOURS,
        COLOUR_EXAMPLES,
        flags,
    )
}

#[test]
fn rules_and_constraints_of_the_bias_are_honoured() {
    let red = "p(A) :- red(A)";
    colours(":- body_literal(_, odd, _, _).", &[]).learns(&[red, "p(A) :- blue(A)"]);
    colours("bad_body(blue, Vars) :- vars(1, Vars).", &[]).learns(&[red, "p(A) :- odd(A)"]);
    colours(
        ":- clause(C), #count{P : body_literal(C, P, _, _)} < 2.",
        &[],
    )
    .says("2 clauses, 6 literals")
    .says("no rule covers p(2), p(4): blocked by max_vars(6) and max_body(10)");
    colours("max_clauses(1).", &[])
        .learns(&[red])
        .says("p(5): blocked by max_clauses(1)");
}

#[test]
fn under_noise_a_rule_must_pay_for_itself() {
    colours("", &["--noisy"])
        .learns(&["p(A) :- red(A)"])
        .says("% Proved");
}

#[test]
fn a_head_variable_may_go_unused_only_outside_datalog() {
    let (bias, examples) = (
        "head_pred(p, 2). body_pred(red, 1).",
        "pos(p(1, 8)). pos(p(2, 9)). neg(p(8, 1)).",
    );
    induce(bias, COLOURS, examples, &[]).learns(&[]);
    induce(&format!("{bias} non_datalog."), COLOURS, examples, &[]).learns(&["p(A, _) :- red(A)"]);
}

#[test]
fn a_contradiction_is_named() {
    induce(COLOUR_BIAS, COLOURS, "pos(p(2)). neg(p(2)).", &[])
        .learns(&[])
        .says("p(2): it is also a negative");
}

#[test]
fn the_deadline_gives_the_best_theory_so_far() {
    // No program fits, and there are far too many to try.
    let bias = "head_pred(p, 1). body_pred(red, 1). body_pred(step, 2). direction(step, (in, out)). max_vars(20). max_body(60). enable_recursion.";
    let background = "red(1). step(X, Y) :- Y is X + 2 ; Y is X + 4.";
    induce(
        bias,
        background,
        "pos(p(1)). pos(p(2)). neg(p(2)).",
        &["--timeout", "1"],
    )
    .learns(&["p(A) :- red(A)"])
    .says("Not proved best: the search was stopped");
}

#[test]
fn slips_in_a_bias_are_named() {
    colours("magic_value(3).", &[]).says("magic_value/1 is not supported");
    colours("usable(green).", &[]).says("body_pred green/1 is not defined");
    colours(":- not recursive.", &[]).says("bias.pl:3: recursive/0 is not known");
    colours("type(red, (a, b)).", &[]).refuses("the type of red/1 has 2 members");
    colours("max_vars(many).", &[]).refuses("max_vars must be a positive integer");
    colours("a :- not b. b :- not a.", &[])
        .refuses("bias.pl:3: this rule depends on its own negation");
    colours("n(0). n(X + 1) :- n(X).", &[]).refuses("derives too much");
    colours("{a}.", &[]).refuses("bias.pl:3:1");
    induce(COLOUR_BIAS, COLOURS, "pos(q(1)).", &[]).refuses("exs.pl:1:5: expected a fact of p/1");
}

/// Pruning that lost a useful rule would show as a program larger than the planted one.
#[test]
fn a_planted_program_is_matched_or_beaten() {
    const PREDICATES: [(&str, usize); 4] = [("red", 1), ("big", 1), ("wire", 2), ("bus", 2)];
    let bias = "head_pred(p, 1). body_pred(red, 1). body_pred(big, 1). body_pred(wire, 2). body_pred(bus, 2). max_vars(3). max_body(4).";
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..25 {
        let (mut background, mut planted, mut size) = (String::new(), String::new(), 0);
        for (name, arity) in PREDICATES
            .into_iter()
            .flat_map(|predicate| vec![predicate; 25 * predicate.1])
        {
            let args: Vec<_> = (0..arity).map(|_| random.u8(..40).to_string()).collect();
            writeln!(background, "{name}({}).", args.join(", ")).unwrap();
        }
        for _ in 0..2 {
            let mut goals = vec![["wire(A, B)", "bus(B, A)"][random.usize(..2)].to_owned()];
            for _ in 0..random.usize(1..4) {
                let ((name, arity), mut variables) =
                    (PREDICATES[random.usize(..4)], ["A", "B", "C"]);
                random.shuffle(&mut variables);
                goals.push(format!("{name}({})", variables[..arity].join(", ")));
            }
            writeln!(planted, "p(A) :- {}.", goals.join(", ")).unwrap();
            size += 1 + goals.len();
        }
        let labels = |theory: &str| {
            let mut machine =
                Machine::new(&program(&format!(":- dynamic p/1. {background}{theory}")));
            let label = |item| match answers(&mut machine, &format!("p({item})")).as_str() {
                "false" => format!("neg(p({item})).\n"),
                _ => format!("pos(p({item})).\n"),
            };
            (0..40).map(label).collect::<String>()
        };
        let examples = labels(&planted);
        if examples.contains("pos") {
            let learned = induce(bias, &background, &examples, &[]);
            let clauses = parse_clauses("theory", &learned.says("% Proved").stdout).unwrap();
            let literals = clauses
                .iter()
                .map(|clause| 1 + clause.root().head_and_body().1.len());
            assert!(
                literals.sum::<usize>() <= size,
                "{planted}{}",
                learned.stdout
            );
            assert_eq!(labels(&learned.stdout), examples, "{planted}");
        }
    }
}
