//! Tabled predicates.

use std::collections::BTreeSet;

use glyphlog::logic::engine::{Machine, Stop};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{answers, check, program, seeded};

#[test]
fn tables_keep_variants_big_values_and_the_best_answer() {
    check(
        r#"
        :- table fib/2, odd/1, route(_, _, min), longest(_, lattice(longer/3)).
        fib(0, 1). fib(1, 1).
        fib(N, F) :- N > 1, A is N - 1, B is N - 2, fib(A, FA), fib(B, FB), F is FA + FB.
        odd(f(X, X)). odd(f(Y, Y)). odd(f(_, _)). odd("s"). odd("s"). odd(1.5).
        wire(a, b, 5). wire(b, c, 5). wire(a, c, 20). wire(c, a, 1).
        route(A, B, D) :- wire(A, B, D).
        route(A, C, D) :- route(A, B, E), wire(B, C, F), D is E + F.
        longest(k, [a]). longest(k, [a, b]). longest(k, []).
        longer(A, B, C) :- length(A, M), length(B, N), ( M >= N -> C = A ; C = B ).
        "#,
        r"
        fib(100, F) ==> F = 573147844013817084101
        aggregate_all(count, odd(_), N) ==> N = 4
        route(a, c, D), route(a, a, E) ==> D = 10, E = 11
        route(a, c, 20) ==> false
        longest(k, L) ==> L = [a,b]
        ",
    );
}

#[test]
fn a_table_that_was_cut_short_is_not_taken_for_complete() {
    let text = "
        :- table upto/1.
        :- dynamic broken/0.
        broken.
        upto(0).
        upto(N) :- upto(M), M < 500, N is M + 1, ( N == 9, retract(broken) -> throw(oops) ; true ).";
    let mut machine = Machine::new(&program(text));
    assert_eq!(answers(&mut machine, "catch(upto(_), B, true)"), "B = oops");
    assert_eq!(
        machine.query("upto(_)").unwrap().within(50).succeeds(),
        Err(Stop::OutOfInferences)
    );
    assert_eq!(
        answers(&mut machine, "aggregate_all(count, upto(_), N)"),
        "N = 501"
    );
}

#[test]
fn abolishing_tables_does_not_disturb_a_call_that_is_reading_one() {
    check(
        ":- table pair/2, one/1. pair(a, 1). pair(b, 2). one(x). one(y).",
        "pair(K, V), abolish_all_tables, once(one(_)) ==> K = a, V = 1 ; K = b, V = 2",
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_way_of_writing_reachability_finds_the_closure(
        edges in proptest::collection::btree_set((0..7, 0..7), 0..14),
        step in select(vec!["r(A, B), e(B, C)", "e(A, B), r(B, C)", "r(A, B), r(B, C)", "e(A, B), s(B, C)", "s(A, B), s(B, C)"]),
        start in select(vec!["true", "between(0, 6, _A)", "between(0, 6, _C)"]),
    ) {
        let mut closure: BTreeSet<(i32, i32)> = edges.clone();
        for (via, from, to) in (0..7 * 7 * 7).map(|n| (n / 49, n / 7 % 7, n % 7)) {
            if closure.contains(&(from, via)) && closure.contains(&(via, to)) {
                closure.insert((from, to));
            }
        }
        let facts: String = edges.iter().map(|(from, to)| format!("e({from}, {to}). ")).collect();
        let text = format!(":- table r/2, s/2. :- dynamic e/2. {facts} r(A, C) :- {step}. r(A, B) :- e(A, B). s(A, B) :- r(A, B).");
        let found = answers(&mut Machine::new(&program(&text)), &format!("findall(_A-_C, ({start}, r(_A, _C)), _L), msort(_L, L)"));
        let pairs: Vec<_> = closure.iter().map(|(from, to)| format!("{from}-{to}")).collect();
        prop_assert_eq!(found, format!("L = [{}]", pairs.join(",")));
    }
}
