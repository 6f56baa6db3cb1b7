use super::{Run, example, run};

fn induce(background: &str, positives: &str, negatives: &str) -> Run {
    run(
        &[("t.b", background), ("t.f", positives), ("t.n", negatives)],
        &["induce", "t"],
    )
}

/// `wide` holds of all four positives and one negative. `dark` holds of three positives, and
/// of no negative that is also `wide` or `round`.
const PARTS: &str = "
    :- modeh(1, p(+x)).
    :- modeb(1, round(+x)), modeb(1, dark(+x)), modeb(1, wide(+x)).
    :- determination(p/1, round/1), determination(p/1, dark/1), determination(p/1, wide/1).
    round(1). round(2). round(3). round(5). round(6). round(7).
    dark(1). dark(2). dark(3). dark(8). dark(9).
    wide(1). wide(2). wide(3). wide(4). wide(5).
";
const BOTH: &str = "p(A) :- dark(A), wide(A)";
const WIDE: &str = "p(A) :- wide(A)";

fn parts(more: &str) -> Run {
    induce(
        &format!("{PARTS} {more}"),
        "p(1). p(2). p(3). p(4).",
        "p(5). p(6). p(7). p(8). p(9).",
    )
}

#[test]
fn the_example_task_is_learned_alike_on_any_number_of_threads() {
    let [one, four] =
        ["1", "4"].map(|threads| run(&[], &["induce", &example("meters"), "--threads", threads]));
    one.learns(&["meter(A) :- has(A, B), holds(B, C), shape(C, needle)"]);
    assert_eq!(one.stderr, "");
    assert_eq!(one.stdout, four.stdout);
}

#[test]
fn each_limit_is_honoured_and_named_when_it_blocks() {
    parts("")
        .learns(&[BOTH, "p(4)"])
        .says("no rule covers p(4)");
    parts(":- set(minpos, 2).").learns(&[BOTH]);
    parts(":- set(noise, 1).")
        .learns(&[WIDE])
        .says("% 4 positives, 1 negative");
    parts(":- set(noise, 1), set(minpos, 4), set(minacc, 0.9).")
        .learns(&[])
        .says("minacc");
    parts(":- set(minpos, 2), set(clauselength, 2).")
        .learns(&[])
        .says("clauselength");
    parts(":- set(minpos, 2), set(nodes, 3).")
        .learns(&[])
        .says("nodes");
    parts(":- set(minscore, 4).").learns(&[]).says("minscore");
    parts(":- set(minpos, 4).").learns(&[]).says("minpos");
}

#[test]
fn the_evaluation_decides_between_cover_and_purity() {
    let best = |evaluation: &str| {
        parts(&format!(
            ":- set(noise, 1), set(minpos, 2), set(evalfn, {evaluation})."
        ))
    };
    best("compression").learns(&[WIDE]);
    best("mestimate), set(m, 100").learns(&[WIDE]);
    for evaluation in ["accuracy", "laplace", "auto_m", "mestimate), set(m, 1"] {
        best(evaluation).learns(&[BOTH]);
    }
}

#[test]
fn every_strategy_finds_the_best_clause() {
    for search in ["bf", "df", "heuristic"] {
        parts(&format!(
            ":- set(search, {search}), set(minpos, 2), set(samplesize, 3)."
        ))
        .learns(&[BOTH]);
    }
}

#[test]
fn pruning_and_constraints_rule_out_clauses() {
    let other = "p(A) :- round(A), dark(A)";
    parts("prune((_ :- dark(_))).").learns(&[other, "p(4)"]);
    parts("false :- hypothesis(_, (dark(_), _), _).").learns(&[other, "p(4)"]);
}

#[test]
fn a_constraint_may_call_the_predicate_being_learned() {
    let other = "p(A) :- round(A), dark(A)";
    parts("dark(20). wide(20). false :- p(20).").learns(&[other, "p(4)"]);
}

#[test]
fn a_seed_that_its_lazy_clause_misses_is_tried_again() {
    let background = "
        :- modeh(1, big(+n)). :- modeb(1, over(+n, #n)).
        :- determination(big/1, over/2). :- lazy_evaluate(over/2).
        over([_, Neg], Cut) :- !, max_list(Neg, Cut).
        over(N, Cut) :- N > Cut.";
    induce(background, "big(1). big(30). big(20).", "big(3).")
        .learns(&["big(A) :- over(A, 3)", "big(1)"]);
}

#[test]
fn recursion_is_learned_through_a_structured_mode() {
    let background = "
        :- mode(*, in(+item, +list)).
        :- mode(1, +list = [-item | -list]).
        :- determination(in/2, in/2).
        :- determination(in/2, (=)/2).";
    let positives =
        "in(a, [a]). in(b, [b, c]). in(b, [c, b]). in(b, [b]). in(a, [c, a]). in(a, [b, c, a]).";
    induce(
        background,
        positives,
        "in(a, [b]). in(a, [b, c]). in(a, []).",
    )
    .learns(&["in(A, B) :- B = [A|_]", "in(A, B) :- B = [_|C], in(A, C)"]);
}

#[test]
fn a_negated_mode_and_a_constant_in_the_head_are_learned() {
    let background = "
        :- modeh(1, kind(+x, #kind)). :- modeb(1, not(filled(+x))).
        :- determination(kind/2, not/1).
        filled(c).";
    induce(
        background,
        "kind(a, open). kind(b, open).",
        "kind(c, open). kind(a, shut).",
    )
    .learns(&["kind(A, open) :- not(filled(A))"]);
}

#[test]
fn a_threshold_is_computed_lazily_from_all_the_examples() {
    let background = "
        :- modeh(1, big(+n)). :- modeb(1, over(+n, #n)).
        :- determination(big/1, over/2). :- lazy_evaluate(over/2).
        over([Pos, Neg], Cut) :- !, min_list(Pos, Low), max_list(Neg, High), Cut is (Low + High) // 2.
        over(N, Cut) :- N > Cut.";
    induce(background, "big(30). big(20).", "big(3). big(10).").learns(&["big(A) :- over(A, 15)"]);
}

#[test]
fn positives_alone_give_a_rule_that_few_random_examples_satisfy() {
    let background = "
        :- set(evalfn, posonly).
        :- modeh(1, p(+n)). :- modeb(1, small(+n)). :- modeb(1, tenth(+n)).
        :- determination(p/1, small/1). :- determination(p/1, tenth/1).
        n(N) :- between(1, 100, N).
        small(N) :- N < 95.
        tenth(N) :- N mod 10 =:= 0.";
    run(
        &[
            ("t.b", background),
            ("t.f", "p(10). p(20). p(40). p(50). p(70). p(90)."),
        ],
        &["induce", "t.b"],
    )
    .learns(&["p(A) :- tenth(A)"]);
}

const ONE_FILE: &str = "
    :- use_module(library(aleph)).
    :- if(current_predicate(use_rendering/1)). :- use_rendering(prolog). :- endif.
    :- aleph.
    :- modeh(1, p(+x)). :- modeb(*, has(+x, #part)). :- determination(p/1, has/2).
    :- begin_bg. :- [facts]. :- end_bg.
    :- begin_in_pos. p(a). p(b). :- end_in_pos.
    :- begin_in_neg. p(c). :- end_in_neg.";
const FACTS: (&str, &str) = ("facts.pl", "has(a, ring). has(b, ring). has(c, bar).");

#[test]
fn a_task_may_be_one_file_that_consults_another() {
    let learned = run(&[("t.pl", ONE_FILE), FACTS], &["induce", "t.pl"]);
    assert_eq!(learned.learns(&["p(A) :- has(A, ring)"]).stderr, "");
}

#[test]
fn induce_is_a_predicate() {
    let goal = "induce([_Rule]), assertz(_Rule), p(X)";
    run(
        &[("t.pl", ONE_FILE), FACTS],
        &["query", "-l", "t.pl", goal, "--format", "csv"],
    )
    .says("X\na\nb\n");
    let goal = format!("read_all('{}'), set(i, 1), induce", example("meters"));
    run(&[], &["query", &goal]).says("meter(ammeter).");
}

#[test]
fn a_program_with_its_own_set_is_not_taken_for_a_task() {
    let program = "set(Key, Value) :- assertz(kept(Key, Value)). :- set(noise, 3).";
    run(
        &[("own.pl", program)],
        &["query", "-l", "own.pl", "kept(noise, 3)"],
    )
    .says("true");
}

#[test]
fn predicates_that_loop_or_throw_do_not_end_the_run() {
    let more = "
        :- modeb(1, spins(+x)), modeb(1, throws(+x)), set(minpos, 2).
        :- determination(p/1, spins/1), determination(p/1, throws/1).
        spins(X) :- ( X < 5 -> true ; spins(X) ).
        throws(X) :- ( X < 5 -> true ; throw(oops) ).";
    parts(more).learns(&[BOTH]).says("a call did not finish");
}

#[test]
fn slips_are_warnings_that_name_their_place() {
    parts(":- determination(p/1, rund/1).")
        .says("t.b:8:")
        .says("rund/1, which has no body mode");
    parts(":- modeb(1, tall(+x)).").says("tall/1 has a mode but is not defined");
    parts(":- set(search, rls).").says("set(search, rls) is not supported");
    parts(":- symmetric(wide/1).").says("symmetric(wide/1) is not supported");
    parts("round(10).")
        .learns(&[BOTH, "p(4)"])
        .says("round/1 are not together");
}

#[test]
fn a_bad_task_is_an_error_that_names_its_place() {
    parts(":- set(noise, lots).").refuses("t.b:8:5: noise must be an integer");
    parts(":- modeb(0, wide(+x)).").refuses("a recall is");
    induce(PARTS, "p(_).", "").refuses("t.f: an example must be a fact");
    induce(PARTS, "", "").refuses("no positive examples");
    induce("", "p(1).", "").refuses("no modeh");
    run(&[], &["induce", "gone"]).refuses("gone.b");
}

#[test]
fn a_setting_may_be_an_expression() {
    parts(":- set(noise, 3 - 2).").learns(&[WIDE]);
    parts(":- set(noise, 3 - a).").refuses("noise must be an integer");
}

#[test]
fn a_malformed_clause_is_skipped_with_a_warning() {
    parts("tall(1) tall(2).")
        .learns(&[BOTH, "p(4)"])
        .says("this clause is skipped");
}

#[test]
fn a_negative_with_a_variable_stands_for_all_its_instances() {
    let background = ":- modeh(1, p(+x)), modeb(1, boxed(+x)), modeb(1, lamp(+x)).
        boxed(box(1)). boxed(bag(1)). boxed(bag(2)). lamp(bag(1)). lamp(bag(2)).";
    induce(background, "p(bag(1)). p(bag(2)).", "p(box(_)).").learns(&["p(A) :- lamp(A)"]);
}

fn with_held_out(more: &str, args: &[&str]) -> Run {
    let background = format!("{PARTS} :- set(minpos, 2). {more}");
    let files = [
        ("t.b", background.as_str()),
        ("t.f", "p(1). p(2). p(3). p(4)."),
        ("t.n", "p(5). p(6). p(7). p(8). p(9)."),
        ("held.f", "p(1). p(20)."),
        ("held.n", "p(21)."),
    ];
    run(&files, args)
}

#[test]
fn the_test_files_of_the_settings_are_scored() {
    with_held_out(
        ":- set(test_pos, 'held.f'), set(test_neg, 'held.n').",
        &["induce", "t"],
    )
    .learns(&[BOTH])
    .says("% Test set: 2 of 3 right");
    with_held_out(":- set(test_pos, 'gone.f').", &["induce", "t"])
        .learns(&[BOTH])
        .says("there is no file gone.f");
}

#[test]
fn the_commands_of_a_session_work_as_goals() {
    let ask = |goal: &str| {
        with_held_out(
            "",
            &["query", &format!("read_all(t), {goal}"), "--format", "csv"],
        )
    };
    ask("sat(4)").says("p(A) :-\n    wide(A).");
    ask("sat(1), reduce").says("% 3 positives, 0 negatives");
    ask("sat(9)").refuses("numbered from 1 to 4");
    ask("reduce").refuses("run sat/1 first");
    ask("induce_max(_Rules), length(_Rules, N)").says("N\n1\n");
    ask("induce_cover(_), show(theory)").says("dark(A),\n    wide(A).");
    ask("show(settings)").says("set(minpos, 2).");
    ask("induce(_), test('held.f', noshow, N, Of)").says("N,Of\n1,2\n");
    ask("induce(_), write_rules('out.pl'), consult('out.pl'), p(X)").says("X\n1\n2\n3\n");
    with_held_out(
        ":- nb_setval('$theory', []), write_rules('out.pl').",
        &["induce", "t"],
    )
    .says("out.pl");
}

#[test]
fn many_failing_seeds_give_the_same_theory_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut background =
        ":- modeh(1, p(+x)), modeb(*, has(+x, #part)), set(minpos, 6), set(noise, 1).".to_owned();
    for _ in 0..4000 {
        background += &format!(" has({}, {}).", random.u16(..300), random.u8(..60));
    }
    let examples =
        |start: u16| String::from_iter((start..start + 150).map(|item| format!("p({item}). ")));
    let files = [
        ("t.b", background.as_str()),
        ("t.f", &examples(0)),
        ("t.n", &examples(150)),
    ];
    let [one, four] = ["1", "4"].map(|threads| run(&files, &["induce", "t", "--threads", threads]));
    one.says("has(A, ").says("no rule covers");
    assert_eq!((one.stdout, one.stderr), (four.stdout, four.stderr));
}
