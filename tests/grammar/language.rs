//! What productions mean.

use std::collections::BTreeSet;
use std::sync::Arc;

use glyphlog::logic::engine::Machine;
use glyphlog::logic::rewrite::{Derivation, Grammar, Host, Parser};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::assert_has;

const DECLARED: &str = ":- chr_constraint a/1, b/1, c/1, e(+node, +node), at/2, pair/2.\n";

fn derive(text: &str) -> Result<Derivation, String> {
    let grammar = Grammar::parse("g.pl", &format!("{DECLARED}{text}"), &Host::default());
    let grammar = Arc::new(grammar.map_err(|error| error.to_string())?);
    let machine = Machine::new(&grammar.program);
    let mut parser = Parser::new(grammar, machine);
    parser.budget = Some(50_000);
    let parse = parser.run();
    parse
        .halt
        .clone()
        .map_or(Ok(parse), |halt| Err(halt.to_string()))
}

/// The facts at the end in order of age, or the error.
fn left(text: &str) -> String {
    let facts = |parse: Derivation| {
        parse
            .living()
            .map(|fact| parse.term(fact).to_string())
            .collect::<Vec<_>>()
    };
    derive(text).map_or_else(|error| error, |parse| facts(parse).join(" "))
}

#[test]
fn productions_build_weed_and_incorporate() {
    assert_eq!(
        left("a(X), b(Y) ==> pair(X, Y). a(1). b(2). b(3)."),
        "a(1) b(2) b(3) pair(1,2) pair(1,3)"
    );
    assert_eq!(
        left("a(X) \\ a(Y) <=> X =< Y | true. a(3). a(1). a(2). a(1)."),
        "a(1)"
    );
    assert_eq!(
        left("a(X), a(Y) <=> Z is X + Y, a(Z). a(1). a(2). a(4)."),
        "a(7)"
    );
    assert_eq!(
        left("a(f(X, [Y|_])) <=> b(g(Y, X)). a(f(1, [2, 3])). a(f(1, []))."),
        "a(f(1,[])) b(g(2,1))"
    );
}

#[test]
fn an_earlier_production_goes_first_and_a_phase_is_not_entered_again() {
    assert_eq!(
        left("b(X) <=> c(first(X)). a(X) <=> b(X). b(X) <=> c(last(X)). a(1)."),
        "c(first(1))"
    );
    assert_eq!(
        left("b(X) <=> c(X). :- phase(later). a(X) <=> b(X). a(1). b(2)."),
        "c(2) b(1)"
    );
}

#[test]
fn a_negation_is_about_other_facts_and_is_tried_again_when_they_go() {
    assert_eq!(left("a(X) <=> \\+ a(_) | b(X). a(1)."), "b(1)");
    assert_eq!(
        left("a(X) ==> \\+ b(X) | c(X). b(1) <=> true. a(1). a(2). b(1). b(2)."),
        "a(1) a(2) b(2) c(1)"
    );
    assert_eq!(
        left("a(X) <=> \\+ (e(X, Y), b(Y)) | c(X). a(1). a(2). e(1, 5). b(5)."),
        "a(1) e(1,5) b(5) c(2)"
    );
}

#[test]
fn a_production_heeds_what_it_has_just_made() {
    assert_eq!(
        left("a(X), e(X, _) ==> \\+ c(X) | c(X). e(1, 2). e(1, 3). a(1)."),
        "e(1,2) e(1,3) a(1) c(1)"
    );
}

#[test]
fn embedding_moves_the_neighbours_of_a_node() {
    assert_eq!(
        left("pair(X, Y) <=> embed(X, Y). e(1, 2). e(2, 2). e(3, 4). a(2). pair(2, 9)."),
        "e(3,4) a(2) e(1,9) e(9,9)"
    );
}

#[test]
fn guards_and_bodies_are_prolog() {
    assert_eq!(
        left("a(L) <=> member(X, L), X > 1 | b(X). a([1, 2, 3]). a([0])."),
        "a([0]) b(2)"
    );
    assert_eq!(
        left("a(L), b(X) ==> member(Y, L), Y > X | c(X). b(0). a([1, 2])."),
        "b(0) a([1,2]) c(0)"
    );
    assert_eq!(
        left("a(X) <=> number(X), X > 1 | ( X > 5 -> b(X) ; c(X) ). a(x). a(2). a(7)."),
        "a(x) c(2) b(7)"
    );
    assert_eq!(
        left("a(L) <=> maplist(make, L). make(X) :- b(X). a([1, 2])."),
        "b(1) b(2)"
    );
    assert_eq!(
        left("a(_) <=> findall(X, b(X), Xs) | c(Xs). b(1). b(2). a(0)."),
        "b(1) b(2) c([1,2])"
    );
    assert_eq!(
        left("a(P) <=> half(P, Q) | b(Q). half(p(X), p(Y)) :- Y is X / 2. a(p(3)). a(q)."),
        "a(q) b(p(1.5))"
    );
}

#[test]
fn shapes_have_distances() {
    let gap = |shapes: &str| {
        left(&format!(
            "pair(S, T) <=> apart(S, T, D), a(D). pair({shapes})."
        ))
    };

    assert_eq!(gap("p(0, 0), p(3, 4)"), "a(5.0)");
    assert_eq!(
        left("a(P) <=> ( near(P, p(0, 0), 2 + 3) -> b(in) ; b(out) ). a(p(3, 4)). a(p(3, 5))."),
        "b(in) b(out)"
    );
    assert_eq!(gap("p(5, 2), line(p(0, 0), p(9, 0))"), "a(2.0)");
    assert_eq!(
        gap("line(p(0, 0), p(4, 4)), line(p(0, 4), p(4, 0))"),
        "a(0.0)"
    );
    assert_eq!(gap("p(1, 1), box(p(0, 0), p(4, 4))"), "a(0.0)");
    assert_eq!(gap("p(1, 2), path([p(0, 0), p(0, 9), p(9, 9)])"), "a(1.0)");
}

#[test]
fn mistakes_are_reported_with_their_place() {
    for (text, message) in [
        ("d(X) <=> a(X).", "g.pl:2:1: d/1 is not declared"),
        (
            "a(X) <=> pairs(X, X).",
            "g.pl:2:10: this is no Prolog predicate, and pairs/2 is not declared; did you mean pair/2?",
        ),
        ("a(_) <=> b(Y).", "g.pl:2:10: Y has no value here"),
        (
            "a(X) <=> b(X) | true.",
            "g.pl:2:10: a guard has constraints only in",
        ),
        ("a(X) \\ b(X) ==> true.", "g.pl:2:1: `==>` removes nothing"),
        ("a(X) :- b(X).", "g.pl:2:1: a constraint has no clauses"),
        (":- start(z/3).", "g.pl:2:10: z/3 is not declared"),
        ("a(X) <=> b(X.", "g.pl:2:11: syntax error"),
        ("a(1).", "there is no production"),
        (
            "sum @ a(X) <=> X > 1 | true. a(x).",
            "g.pl:2:16: in the production sum: ",
        ),
        (
            "a(X) <=> forever | b(X). forever :- forever. a(1).",
            "this goal does not end",
        ),
        ("a(X) <=> near(X, X, 1) | true. a(1).", "1 has no place"),
        (
            "grow @ a(L) <=> forall(between(1, 9000, _), true), append(L, [x], M), a(M). a([]).",
            "steps of Prolog is spent, and the production grow",
        ),
        (
            "a(_) <=> fail. a(1).",
            "the body of the production line_2 failed",
        ),
        (
            "b(0) <=> true.\nup @ a(X) <=> Y is X + 1, a(Y). a(0).",
            "g.pl:3:1: the budget of 50000 firings is spent, and the production up is still firing",
        ),
    ] {
        assert_has(&left(text), &[message]);
    }
}

fn rows(parse: &Derivation, name: &str) -> Vec<(i32, i32)> {
    let number = |value| parse.values.as_float(value).unwrap() as i32;
    let mut rows: Vec<_> = parse
        .rows(name, 2)
        .map(|row| (number(row[0]), number(row[1])))
        .collect();
    rows.sort_unstable();
    rows
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_closure_is_that_of_plain_loops(edges in vec((0..36, 0..36), 0..60)) {
        let facts: String = edges.iter().map(|(from, to)| format!("e({from}, {to}). ")).collect();
        let rules = "pair(X, Y) \\ pair(X, Y) <=> true. e(X, Y) ==> pair(X, Y). pair(X, Y), e(Y, Z) ==> pair(X, Z).";
        let mut closure = BTreeSet::from_iter(edges);
        for via in 0..36 {
            let into: Vec<i32> = (0..36).filter(|&from| closure.contains(&(from, via))).collect();
            let onward: Vec<i32> = (0..36).filter(|&to| closure.contains(&(via, to))).collect();
            closure.extend(into.iter().flat_map(|&from| onward.iter().map(move |&to| (from, to))));
        }

        prop_assert_eq!(rows(&derive(&format!("{rules} {facts}")).unwrap(), "pair"), Vec::from_iter(closure));
    }

        #[test]
    fn pairing_off_leaves_what_a_count_predicts(items in vec((0..700, any::<bool>()), 0..900)) {
        // Facts come and go in the same chains, and the indexes are outgrown on the way.
        let facts: String = items.iter().map(|(key, side)| format!("at({key}, {side}). ")).collect();
        let rules = "e(K, _), pair(K, _) <=> true. at(K, true) <=> e(K, 0). at(K, false) <=> pair(K, 0).";
        let parse = derive(&format!("{rules} {facts}")).unwrap();
        let count = |key, side| items.iter().filter(|&&item| item == (key, side)).count();
        let spare = |side: bool| (0..700).flat_map(|key| vec![(key, 0); count(key, side).saturating_sub(count(key, !side))]).collect::<Vec<_>>();

        prop_assert_eq!([rows(&parse, "e"), rows(&parse, "pair")], [spare(true), spare(false)]);
    }

    #[test]
    fn the_index_of_places_finds_every_near_pair_once(points in vec((0..100, 0..100), 0..120)) {
        // Each point is made after the last has been paired, so the index grows as it is used.
        let facts: String = (0..).zip(&points).map(|(id, (x, y))| format!("a({id}-p({x}, {y})). ")).collect();
        let rules = "at(I, P), at(J, Q) ==> I < J, near(P, Q, 12.5) | pair(I, J). a(I-P) <=> at(I, P).";
        let numbered = || (0..).zip(&points);
        let is_near = |one: &(i32, i32), other: &(i32, i32)| (one.0 - other.0).pow(2) + (one.1 - other.1).pow(2) <= 156;
        let pairs = numbered().flat_map(|(i, p)| numbered().filter(move |&(j, q)| i < j && is_near(p, q)).map(move |(j, _)| (i, j)));

        prop_assert_eq!(rows(&derive(&format!("{rules} {facts}")).unwrap(), "pair"), pairs.collect::<Vec<_>>());
    }
}
