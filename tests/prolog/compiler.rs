//! Random programs must give the same answers however they are run.

use glyphlog::logic::engine::Machine;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{answers, program, seeded};

/// An interpreter that needs no more of the compiler than plain clauses and a cut at the neck.
/// A cut succeeds once, and when it is retried, throws to the call that it belongs to.
const INTERPRETER: &str = r"
    solve(G) :- catch(run(G), cut, fail).
    run((A, B)) :- !, run(A), run(B).
    run((C -> T ; E)) :- !, decide(C, Branch, T, E), run(Branch).
    run((C *-> T ; E)) :- !, soft(C, Branch, T, E), run(Branch).
    run((A ; B)) :- !, member(G, [A, B]), run(G).
    run(\+ G) :- !, run((G -> fail ; true)).
    run(!) :- !, member(G, [true, throw(cut)]), call(G).
    run(G) :- own(G), !, catch((clause(G, Body), run(Body)), cut, fail).
    run(G) :- call(G).
    own(p(_, _)).
    own(q(_, _)).
    decide(C, T, T, _) :- solve(C), !.
    decide(_, E, _, E).
    soft(C, T, T, _) :- solve(C).
    soft(C, E, _, E) :- decide(C, Verdict, yes, no), Verdict == no.
";

/// `churn` makes enough garbage for a collection, with the caller's variables live across it.
const HELPERS: &str = "churn :- length(_, 70000), true.";

fn terms() -> impl Strategy<Value = String> + Clone {
    let leaves = select(vec![
        "A", "B", "C", "D", "A", "B", "_", "a", "1", "2", "[]", "1.5", "\"s\"",
    ]);
    leaves
        .prop_map(String::from)
        .prop_recursive(2, 6, 2, |inner| {
            (
                select(vec!["f(@, #)", "[@|#]", "g(@)"]),
                inner.clone(),
                inner,
            )
                .prop_map(|(shape, left, right)| shape.replace('@', &left).replace('#', &right))
        })
}

fn bodies(calls: &'static [&str]) -> impl Strategy<Value = String> {
    let inline = [
        "@ = #",
        "@ = #",
        "@ \\= #",
        "@ == #",
        "var(@)",
        "nonvar(@)",
        "!",
        "true",
        "member(@, [1, 2, #])",
        "(integer(A) -> C is A * 2 - 1 ; true)",
        "(compound(A) -> arg(1, A, @) ; true)",
        "(compound(B), C = 2, C > 0, arg(C, B, D) -> D = @ ; true)",
        "(integer(B), B > 1 -> D = @ ; D = #)",
    ];
    let goals = (select([&inline, calls].concat()), terms(), terms())
        .prop_map(|(shape, left, right)| shape.replace('@', &left).replace('#', &right));
    goals.prop_recursive(3, 10, 3, |inner| {
        let shapes = vec![
            "(@, #)",
            "(@, #, &)",
            "(@ ; #)",
            "(@ -> # ; &)",
            "(@ *-> # ; &)",
            "(\\+ @)",
        ];
        (select(shapes), inner.clone(), inner.clone(), inner)
            .prop_map(|(shape, a, b, c)| shape.replace('@', &a).replace('#', &b).replace('&', &c))
    })
}

fn procedures(name: &'static str, calls: &'static [&str]) -> impl Strategy<Value = String> {
    let clause = move |(a, b, body)| format!("{name}({a}, {b}) :- {body}.\n");
    proptest::collection::vec((terms(), terms(), bodies(calls)).prop_map(clause), 1..4)
        .prop_map(|all| all.concat())
}

fn solutions(text: &str, wrapper: &str, first: &str) -> String {
    let goal = format!(
        "findall(_T, ({wrapper}(p({first}, _Y)), _T = t({first}, _Y), acyclic_term(_T)), L), numbervars(L, 0, _)"
    );
    let answer = answers(
        &mut Machine::new(&program(&format!("{text}{HELPERS}"))),
        &goal,
    );
    assert!(answer.starts_with("L = "), "{answer}");
    answer
}

#[test]
fn a_procedure_with_many_keys_finds_each_clause_in_order() {
    let clauses = (0..20).map(|n| format!("k({n}, n{n}). k(a{n}, {n}). k(f{n}(x), same). "));
    let text = format!(
        "k(_, first). {} k(_, X) :- X = last.",
        String::from_iter(clauses)
    );
    let mut machine = Machine::new(&program(&text));
    for n in 0..20 {
        for (key, value) in [
            (format!("{n}"), format!("n{n}")),
            (format!("a{n}"), format!("{n}")),
            (format!("f{n}(_)"), "same".into()),
        ] {
            let found = answers(&mut machine, &format!("k({key}, X)"));
            assert_eq!(found, format!("X = first ; X = {value} ; X = last"));
        }
        assert_eq!(
            answers(&mut machine, &format!("k(X, {n})")),
            format!("X = a{n}")
        );
    }
    assert_eq!(answers(&mut machine, "k(other, X)"), "X = first ; X = last");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn compiled_indexed_and_interpreted_clauses_agree(
        p in procedures("p", &["q(@, #)", "q(A, B)", "q(B, A)", "q(C, D)", "churn"]),
        q in procedures("q", &[]),
        first in select(vec!["_X", "1", "2", "[_X|_Z]", "f(_X, _X)"]),
    ) {
        let compiled = solutions(&format!("{p}{q}"), "call", first);
        prop_assert_eq!(&compiled, &solutions(&format!(":- dynamic p/2, q/2.\n{p}{q}"), "call", first));
        prop_assert_eq!(&compiled, &solutions(&format!("{p}{q}{INTERPRETER}"), "solve", first));
    }
}
