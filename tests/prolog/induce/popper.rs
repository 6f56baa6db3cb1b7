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
    colours("functional(p).", &[]).says("functional/1 is not supported");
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

const SIZED: &str =
    "head_pred(p, 1). body_pred(size, 2). type(p, (thing,)). type(size, (thing, length)).";
const SIZES: &str = "size(a, 3). size(b, 3). size(c, 7.5). size(d, 9). size(e, 1).";

#[test]
fn a_loop_on_a_negative_does_not_cover_it_and_is_no_proof() {
    let bias = "enable_recursion. head_pred(p, 1). body_pred(down, 2). body_pred(none, 1).
        direction(p, (in,)). direction(down, (in, out)). direction(none, (in,)).";
    let examples = "pos(p(2)). pos(p(4)). pos(p(8)). neg(p(3)).";
    induce(bias, "down(A, B) :- B is A - 2. none(0).", examples, &[])
        .learns(&["p(A) :- none(A)", "p(A) :- down(A, B), p(B)"])
        .says("Not proved best: on a negative")
        .says("does not end on a negative");
}

#[test]
fn an_error_on_a_negative_does_not_cover_it() {
    let bias = "head_pred(p, 1). body_pred(divides, 1). direction(divides, (in,)).";
    induce(
        bias,
        "divides(N) :- 0 is 12 mod N.",
        "pos(p(3)). pos(p(4)). neg(p(5)). neg(p(0)).",
        &[],
    )
    .learns(&["p(A) :- divides(A)"])
    .says("throws or does not end on a negative");
}

#[test]
fn nothing_is_proved_if_a_smaller_rule_ran_out_of_inferences() {
    let bias = "head_pred(p, 1). body_pred(slow, 1). body_pred(red, 1). body_pred(big, 1). direction(slow, (in,)).";
    let background =
        "slow(N) :- N < 3, forall(between(1, 1000000, M), M > 0). red(1). red(3). big(1). big(4).";
    induce(bias, background, "pos(p(1)). neg(p(3)). neg(p(4)).", &[])
        .says("1 clause, 3 literals")
        .says("Not proved best: on a positive");
}

#[test]
fn a_negative_with_a_variable_stands_for_all_its_instances() {
    let bias = "head_pred(p, 1). body_pred(boxed, 1). body_pred(lamp, 1).";
    let background = "boxed(box(1)). boxed(bag(1)). lamp(bag(1)).";
    induce(bias, background, "pos(p(bag(1))). neg(p(box(_))).", &[]).learns(&["p(A) :- lamp(A)"]);
    induce(bias, background, "pos(p(_)).", &[])
        .refuses("exs.pl:1:5: a positive may have no variables");
}

#[test]
fn a_malformed_clause_is_skipped_with_a_warning() {
    induce(
        "head_pred(p, 1). body_pred(red, 1).",
        "big(1) big(2).\nred(1).",
        "pos(p(1)).\nneg(p 3).\nneg(p(2)).",
        &[],
    )
    .learns(&["p(A) :- red(A)"])
    .says("bk.pl:1:")
    .says("exs.pl:2:")
    .says("this clause is skipped");
}

#[test]
fn rules_may_list_the_examples() {
    let examples = "pos(p(N)) :- between(1, 4, N). neg(p(N)) :- member(N, [6, 7]).";
    induce(COLOUR_BIAS, COLOURS, examples, &[]).says("Covers 4 of 4 positives and 0 of 2");
}

#[test]
fn a_long_comment_in_a_long_file_of_examples_stays_a_comment() {
    let lines = |line: &str| line.repeat(8000);
    let examples = format!(
        "{}/*\n{}*/\nneg(p(6)).",
        lines("pos(p(1)).\n"),
        lines("neg(p(1)).\n")
    );
    induce(COLOUR_BIAS, COLOURS, &examples, &[]).says("Covers 8000 of 8000 positives and 0 of 1 ");
}

#[test]
fn a_bias_may_have_constants_and_block_comments() {
    colours(
        "%* one %* nested *% max_clauses(9). *% #show p/1. max_clauses(few - 1). #const few = 2.",
        &[],
    )
    .says("blocked by max_clauses(1)");
    colours("%* open", &[]).refuses("bias.pl:3:1: this comment is not closed");
}

#[test]
fn magic_values_and_thresholds_are_learned() {
    for magic in [
        "magic_value_type(length).",
        "magic_value(size, 1).",
        "magic_value_all.",
    ] {
        induce(
            &format!("{SIZED} {magic}"),
            SIZES,
            "pos(p(a)). pos(p(b)). neg(p(c)).",
            &[],
        )
        .learns(&["p(A) :- size(A, 3)"]);
    }
    induce(
        &format!("{SIZED} magic_value_all. max_magic(0)."),
        SIZES,
        "pos(p(a)). neg(p(c)).",
        &[],
    )
    .learns(&[]);
    let bias = format!("{SIZED} numerical_pred(geq, 2). type(geq, (length, length)).");
    induce(
        &bias,
        SIZES,
        "pos(p(c)). pos(p(d)). neg(p(a)). neg(p(e)).",
        &[],
    )
    .learns(&["p(A) :- size(A, B), B >= 7.5"])
    .says("% Proved");
    let bias = "head_pred(p, 1). body_pred(length, 2). direction(length, (in, out)). type(p, (list,)). type(length, (list, n)). magic_value(n).";
    induce(
        bias,
        "",
        "pos(p([a, b])). pos(p([c, d])). neg(p([a])).",
        &[],
    )
    .learns(&["p(A) :- length(A, 2)"]);
}

#[test]
fn a_constant_that_no_call_gives_is_solved_for_and_nothing_is_proved() {
    let bias = "head_pred(p, 2). body_pred(times, 3). type(p, (n, n)). type(times, (n, factor, n)).
        direction(p, (in, out)). direction(times, (in, out, out)). magic_value_type(factor).";
    let forwards = "times(A, B, C) :- nonvar(B), C is A * B.";
    let backwards = "times(A, B, C) :- var(B), nonvar(C), B is C / A.";
    let examples = "pos(p(2, 14)). pos(p(3, 21)). pos(p(5, 35)). neg(p(4, 20)).";
    induce(bias, &format!("{forwards} {backwards}"), examples, &[])
        .learns(&["p(A, B) :- times(A, 7, B)"])
        .says("Not proved best: not every constant");
    induce(bias, forwards, examples, &[])
        .learns(&[])
        .says("Not proved best: not every constant");
}

#[test]
fn the_true_cause_is_named_when_nothing_is_learned() {
    let blames = |bias: &str, examples, cause| {
        let run = induce(bias, SIZES, examples, &[]);
        assert!(
            !run.learns(&[]).says(cause).stderr.contains("max_vars"),
            "{}",
            run.stderr
        );
    };
    let examples = "pos(p(a)). neg(p(c)).";
    blames(
        &SIZED.replace("(thing, length)", "(thign, length)"),
        examples,
        "size/2 has the type thign, which may be meant as thing",
    );
    blames(
        "head_pred(p, 1). body_pred(has-size, 2).",
        examples,
        "p(a): ./bias.pl:1: has-size is read as a subtraction",
    );
    blames(
        &format!("{SIZED} direction(size, (in, in))."),
        examples,
        "nothing gives size/2 its input of type length",
    );
    blames(
        SIZED,
        "pos(p(z)). neg(p(c)).",
        "no fact of a body_pred mentions its arguments",
    );
}

#[test]
fn a_theory_is_judged_on_a_test_file_and_across_folds() {
    let examples = "pos(p(1)). pos(p(2)). pos(p(3)). pos(p(4)). neg(p(6)). neg(p(7)).";
    let files = [
        ("bias.pl", COLOUR_BIAS),
        ("bk.pl", COLOURS),
        ("exs.pl", examples),
        ("held.pl", "pos(p(1)). pos(p(9)). pos(p(8)). neg(p(7))."),
    ];
    run(
        &files,
        &["induce", ".", "--test", "held.pl", "--folds", "2"],
    )
    .learns(&["p(A) :- red(A)"])
    .says("% Test set: 2 of 4 right")
    .says("% covered             1         0\n% not covered         2         1")
    .says("% Cross-validation in 2 folds: 6 of 6 right");
    run(&files, &["induce", ".", "--test", "gone.pl"]).refuses("gone.pl");
}

/// A constraint that could be broken by dropping a literal turns off the pruning of idle literals.
#[test]
fn neither_pruning_nor_threads_change_what_is_proved() {
    const UNPRUNED: &str = ":- clause(C), #count{P : body_literal(C, P, _, _)} < 0.";
    let bias = "head_pred(p, 1). body_pred(red, 1). body_pred(wire, 2). body_pred(bus, 2). max_vars(4). max_body(4).";
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..12 {
        let mut background = String::new();
        for _ in 0..30 {
            let [one, other, third] = [(); 3].map(|()| random.u8(..24));
            writeln!(
                background,
                "wire({one}, {other}). bus({third}, {}). red({}).",
                one % 7,
                other / 3
            )
            .unwrap();
        }
        let label = |item| {
            format!(
                "{}(p({item})).\n",
                if random.bool() { "pos" } else { "neg" }
            )
        };
        let examples: String = (0..16).map(label).collect();
        let bias = format!(
            "{bias} {}",
            [
                "",
                "direction(wire, (in, out)). direction(red, (in,)).",
                "non_datalog."
            ][round % 3]
        );
        let [one, four] = ["1", "4"]
            .map(|threads| induce(&bias, &background, &examples, &["--threads", threads]));
        assert_eq!((&one.stdout, &one.stderr), (&four.stdout, &four.stderr));
        let plain = induce(&format!("{bias} {UNPRUNED}"), &background, &examples, &[]);
        let summary = |run: &Run| {
            run.says("% Proved")
                .stdout
                .lines()
                .next()
                .unwrap()
                .split_once(", ")
                .unwrap()
                .1
                .to_owned()
        };
        assert_eq!(summary(&one), summary(&plain), "{background}{examples}");
    }
}

#[test]
fn a_literal_that_excludes_nothing_stays_if_a_constraint_needs_its_variable() {
    let bias =
        "head_pred(p, 2). body_pred(red, 1). body_pred(big, 1). body_pred(any, 1). non_datalog.
        type(p, (a, b)). type(red, (a,)). type(big, (a,)). type(any, (b,)). :- not body_var(_, 1).";
    let examples = "pos(p(1, x)). neg(p(2, x)). neg(p(3, x)).";
    induce(
        bias,
        "red(1). red(2). big(1). big(3). any(x).",
        examples,
        &[],
    )
    .says("1 clause, 4 literals");
}
