//! Each grammar that ships, on its example drawing.

use crate::{Scratch, assert_has};

#[test]
fn the_circuit_is_reduced_and_its_stages_are_named() {
    let out =
        Scratch::with_rules().out("parse circuit examples/grammars/circuit.svg --rules rules.pl");

    assert_has(
        &out,
        &[
            "branch(series('R3', parallel('R1', 'R2')), resistor, 10000.0, 'IN', 'MIX')",
            "inverting('U1', 'R4', 'R5', -4.7)",
            "low_pass('R6', 'C1', ",
            "'OUT', 1592.0)",
            "divider('R7', 'R8', 'VCC', 'REF', 0.25)",
            "bridge('R10', 'R11', 'R12', 'R9', 2.0)",
            "open_pin('D1', cathode)",
        ],
    );
}

#[test]
fn circuits_are_also_parsed_from_facts() {
    let facts = "part(c1, capacitor, 2.0e-6). pin(c1, 1, in). pin(c1, 2, n1).
        part(c2, capacitor, 2.0e-6). pin(c2, 1, n2). pin(c2, 2, n1).
        part(r1, resistor, 1000). pin(r1, 1, n2). pin(r1, 2, gnd).
        part(u1, opamp, x). pin(u1, plus, n2). pin(u1, minus, n3). pin(u1, out, out).
        part(r2, resistor, 900). pin(r2, 1, n3). pin(r2, 2, out).
        part(r3, resistor, 100). pin(r3, 1, n3). pin(r3, 2, gnd).
        part(r4, resistor, 5). pin(r4, 1, out). pin(r4, 2, out).";
    let out = Scratch::with(&[("parts.pl", facts)]).out("parse circuit parts.pl");

    assert_has(
        &out,
        &[
            "high_pass(series(c1, c2), r1, in, n2, 159.2)",
            "non_inverting(u1, r3, r2, 10.0)",
            "shorted(r4)",
        ],
    );
}

#[test]
fn the_flowchart_becomes_pseudocode_and_mermaid() {
    let scratch = Scratch::with(&[]);

    assert_eq!(
        scratch.out("parse flowchart examples/grammars/flowchart.svg --format pseudocode"),
        "read a, b
while a != b
    if a > b
        a = a - b
    else
        b = b - a
    end if
end while
print a
"
    );
    let mermaid = scratch.out("parse flowchart examples/grammars/flowchart.svg --format mermaid");
    assert_has(
        &mermaid,
        &[
            "flowchart TD\n",
            r#"{"a #62; b"}"#,
            r#"[/"print a"/]"#,
            r#"(["Start"])"#,
            r#"-->|"no"|"#,
        ],
    );
    assert_eq!(mermaid.matches("-->").count(), 9);
}

#[test]
fn a_jump_into_a_branch_is_pointed_at() {
    let steps = [
        ("s", "terminator"),
        ("p", "decision"),
        ("q", "decision"),
        ("a", "process"),
        ("b", "process"),
        ("e", "terminator"),
    ];
    let arrows = ["sp", "pq", "pa", "qa", "qb", "ae", "be"];
    let steps = steps.map(|(name, kind)| format!("step({name}, {kind}, {name}, nowhere).\n"));
    let arrows =
        arrows.map(|ends| format!("arrow({}, {}, '', nowhere).\n", &ends[..1], &ends[1..]));
    let scratch = Scratch::with(&[("chart.pl", &(steps.concat() + &arrows.concat()))]);
    let (status, out, _) = scratch.run("parse flowchart chart.pl");

    assert_eq!(status, 1);
    assert_has(
        &out,
        &["Left over:\n  unstructured(p, nowhere)\n  unstructured(q, nowhere)\n"],
    );
    assert_has(
        &scratch
            .run("parse flowchart chart.pl --format pseudocode")
            .1,
        &["q:  # unstructured", "goto a"],
    );
}

#[test]
fn the_dimensions_of_the_bracket_measure_what_they_say() {
    let out =
        Scratch::with(&[]).out("parse dimensions examples/grammars/dimensions.svg --format jsonl");
    let mut found = Vec::new();
    for line in out.lines() {
        let fact: serde_json::Value = serde_json::from_str(line).unwrap();
        let [kind, text] = [0, 1].map(|at| fact["args"][at].as_str().expect(line));
        let said: f64 = text
            .trim_matches(|sign: char| !sign.is_ascii_digit())
            .parse()
            .expect(line);
        // The drawing has four units to a millimetre.
        let measured = fact["args"][2].as_f64().unwrap() / if kind == "angle" { 1.0 } else { 4.0 };
        assert!((measured - said).abs() < 0.6, "{line}");
        found.push(format!("{kind} {text}"));
    }
    found.sort();

    assert_eq!(
        found.join(", "),
        "angle 45°, diameter Ø30, linear 100, linear 40, linear 6.0, linear 60, linear 70, radius R20"
    );
}

#[test]
fn the_plan_has_one_region_of_each_texture() {
    let out = Scratch::with(&[]).out("parse texture examples/grammars/texture.svg");
    let mut kinds: Vec<&str> = out
        .lines()
        .filter_map(|line| line.strip_prefix("  texture(")?.split(',').next())
        .collect();
    kinds.sort_unstable();

    assert_eq!(kinds, ["cross_hatching", "hatching", "stairs", "tiles"]);
}

#[test]
fn arrows_settle_the_kind_of_a_shape_that_the_ink_leaves_open() {
    let facts =
        "shape(a, data, p(0, 0)). twin(a, decision). shape(b, decision, p(0, 9)). twin(b, process).
        shape(c, process, p(9, 9)). twin(c, decision). shape(d, terminator, p(0, 20)).
        arrow(a, b, '', []). arrow(a, c, '', []). arrow(b, d, '', []). arrow(c, d, '', []).";
    let out = Scratch::with(&[("chart.pl", facts)]).out("parse flowchart chart.pl");

    assert_has(
        &out,
        &["step(a, decision", "step(b, process", "step(c, process"],
    );
}
