//! `parse` on plain facts, and in the shell.

use serde_json::Value;

use crate::{Scratch, assert_has};

const CHAIN: &str = r#"
:- chr_constraint link(+node, +node, +), ends/2, route(+node, +node, +).
:- start(route/3).
chain @ link(A, B, X), link(B, C, Y) <=> \+ link(B, _, _), \+ link(_, B, _) | Z is X + Y, link(A, C, Z).
whole @ ends(A, B), link(A, B, X) <=> route(A, B, X).
"#;

fn chain() -> Scratch {
    let graph = "ends(a, c).\r\nlink(a, b, 1).\r\nlink(b, c, 2).\r\nlink('x\"<y', z, 5).\r\ncolour(a, red).\r\n";
    Scratch::with(&[("chain.pl", CHAIN), ("graph.pl", graph)])
}

#[test]
fn a_parse_shows_its_result_its_tree_and_what_is_left() {
    let (status, out, err) = chain().run("parse chain.pl graph.pl --tree");

    assert_eq!(status, 0);
    assert_eq!(
        out,
        "Result:
  route(a, c, 3)  <- whole
    ends(a, c)
    link(a, c, 3)  <- chain
      link(a, b, 1)
      link(b, c, 2)
Left over:
  link('x\"<y', z, 5)
"
    );
    assert_has(&err, &["does not declare colour/2"]);
}

#[test]
fn a_parse_without_its_start_symbol_fails_and_a_mistake_is_an_error() {
    let scratch = chain();
    scratch.write("broken.pl", "ends(a, c). link(a, b, 1).");
    scratch.write("open.pl", "ends(a, c).\nlink(a, _, 1).");
    let (status, out, err) = scratch.run("parse chain.pl broken.pl");

    assert_eq!(status, 1);
    assert_has(
        &(out + &err),
        &["Left over:\n  ends(a, c)", "no route/3 was derived"],
    );
    for (line, message) in [
        (
            "parse chain.pl open.pl",
            "open.pl:2:1: this is not a ground fact",
        ),
        (
            "parse chain.pl graph.pl --budget 1",
            "the budget of 1 firings is spent",
        ),
        (
            "parse chain.pl graph.pl --format mermaid",
            "there is no format mermaid",
        ),
        ("parse flowcharts graph.pl", "the grammars that ship are"),
        (
            "parse circuit examples/sheet.svg",
            "give their rules with --rules",
        ),
    ] {
        let (status, _, err) = scratch.run(line);
        assert_eq!(status, 2, "{line}");
        assert_has(&err, &[message]);
    }
}

#[test]
fn results_are_written_as_json_dot_and_graphml() {
    let scratch = chain();
    let json: Value =
        serde_json::from_str(&scratch.out("parse chain.pl graph.pl --format json --tree")).unwrap();
    let route = &json["facts"][0];

    assert_eq!(route["args"], serde_json::json!(["a", "c", 3]));
    assert_eq!(
        (
            &route["production"],
            route["from"].as_array().unwrap().len()
        ),
        (&"whole".into(), 2)
    );
    assert_eq!(
        scratch
            .out("parse chain.pl graph.pl --format jsonl")
            .lines()
            .count(),
        2
    );
    assert_has(
        &scratch.out("parse chain.pl graph.pl --format dot"),
        &[r#"n0 -> n1 [label="route(a, c, 3)"]"#, r#"'x\"<y'"#],
    );
    assert_has(
        &scratch.out("parse chain.pl graph.pl --format dot --tree"),
        &[r#"[label="chain"]"#],
    );
    assert_has(
        &scratch.out("parse chain.pl graph.pl --format graphml"),
        &[r#"<edge source="n0" target="n1">"#, "&lt;y"],
    );
}

#[test]
fn results_can_be_queried_and_learned_from() {
    let facts = "ends(a, c). link(a, b, 1). link(b, c, 2). ends(d, f). link(d, e, 1). link(e, f, 1). ends(g, h). ends(i, j).";
    let task = ":- [results].\n:- modeh(1, served(+town)).\n:- modeb(*, route(+town, -town, -length)).\n:- determination(served/1, route/3).\n";
    let examples = [
        ("t.f", "served(a). served(d)."),
        ("t.n", "served(g). served(i)."),
    ];
    let scratch = Scratch::with(&[
        ("chain.pl", CHAIN),
        ("graph.pl", facts),
        ("t.b", task),
        examples[0],
        examples[1],
    ]);
    scratch.write(
        "results.pl",
        &scratch.out("parse chain.pl graph.pl --format facts"),
    );

    assert_eq!(
        scratch.out("query -l results.pl 'route(a, c, X)' --format jsonl"),
        "{\"X\":\"3\"}\n"
    );
    assert_has(&scratch.out("induce t"), &["served(A) :-\n    route(A, "]);
}

#[test]
fn the_shell_steps_through_a_parse_both_ways() {
    let input = "parse chain.pl graph.pl --step\nlink(a, X, _).\nstep\nlink(a, X, _).\nstep --to whole\nroute(a, c, X).\nstep -2\nstore\n";
    let (status, out, err) = chain().feed("repl", input);

    assert_eq!(status, 0, "{err}");
    let firing = "1. chain\n  - link(a, b, 1)\n  - link(b, c, 2)\n  + link(a, c, 3)\n";
    assert_has(
        &out,
        &[
            "X = b",
            firing,
            "X = c",
            "2. whole",
            "X = 3",
            "ends(a, c).\nlink(a, b, 1).\n",
        ],
    );
}

#[test]
fn a_grammar_extends_another_and_asks_the_drawing_for_terminals() {
    let grammar = ":- extends(base).\n:- terminal(dot(P), (type(T, blackthick), position(T, P))).";
    let base =
        ":- chr_constraint dot/1, dots/1.\ndots(0).\ndots(N), dot(_) <=> M is N + 1, dots(M).";
    let scratch = Scratch::with(&[("mine.pl", grammar), ("base.pl", base)]);
    let count = scratch
        .out("query -d examples/marks.svg 'type(T, blackthick)' --format jsonl")
        .lines()
        .count();

    assert_has(
        &scratch.out("parse mine.pl examples/marks.svg --tree --overlay out.svg"),
        &[&format!("Result:\n  dots({count})")],
    );
    assert_has(&scratch.read("out.svg"), &["from: dots"]);
}

#[test]
fn a_long_ladder_in_any_order_has_the_golden_resistance() {
    // Rungs hang from a rail of nodes down to node 1. It is large enough for its indexes to be read ahead.
    let last = 20_000;
    let mut facts: Vec<String> = (2..=last)
        .map(|node| {
            let (before, degree) = (if node == 2 { 0 } else { node - 1 }, if node == last { 2 } else { 3 });
            format!("inner({node}, {degree}). resistor({before}, {node}, 1.0). resistor({node}, 1, 1.0).\n")
        })
        .collect();
    fastrand::Rng::with_seed(1).shuffle(&mut facts);
    let out = Scratch::with(&[("net.pl", &facts.concat())])
        .out("parse examples/grammars/ladder.pl net.pl");

    assert_eq!(out.lines().count(), 3);
    assert_has(&out, &["resistor(0, 1, 1.6180339887"]);
}

#[test]
fn the_ladder_example_reduces_a_network() {
    let facts = "inner(2, 3). resistor(0, 2, 6.0). resistor(0, 2, 3.0). resistor(2, 1, 2.0). resistor(0, 1, 4.0).";
    let out = Scratch::with(&[("net.pl", facts)]).out("parse examples/grammars/ladder.pl net.pl");

    assert_eq!(out, "Result:\n  resistor(0, 1, 2.0)\nLeft over: nothing\n");
}
