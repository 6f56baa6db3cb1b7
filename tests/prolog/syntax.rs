use glyphlog::logic::syntax::{
    Dialect, Reader, Term, WriteOptions, parse_clauses, parse_term, portray_clause, write_term,
};
use proptest::prelude::*;

fn canonical(text: &str) -> String {
    let options = WriteOptions {
        ignore_ops: true,
        ..WriteOptions::writeq()
    };
    write_term(parse_term(text).unwrap().root(), &options)
}

#[test]
fn operators_resolve_by_priority_and_position() {
    for (text, expected) in [
        ("a :- b, c ; d", ":-(a,;(','(b,c),d))"),
        ("1 - 2 - 3 ^ 4 ^ 5", "-(-(1,2),^(3,^(4,5)))"),
        (
            "[-1, - 1, a -1, a - -1, -(1)]",
            "[-1,-(1),-(a,1),-(a,-1),-(1)]",
        ),
        ("X = \\+ a, - = b", "','(=(X,\\+(a)),=(-,b))"),
        ("a-(b,c)", "-(a,','(b,c))"),
        ("f(a :- b, -)", "f(:-(a,b),-)"),
        (
            "[0'a, 0''', 0xff, 2'101, 1_000, 1.5e3, `a`]",
            "[97,39,255,5,1000,1500.0,[97]]",
        ),
        (
            "'it''s\\x41\\\\n' /* aside */ + \"é\" + été",
            "+(+('it\\'sA\\n',\"é\"),été)",
        ),
    ] {
        assert_eq!(canonical(text), expected, "{text}");
    }
}

#[test]
fn terms_are_written_with_the_fewest_brackets() {
    for text in [
        "a:-b,c;d",
        "1-(2-3)",
        "1- -1",
        "- 1",
        "-a",
        "- -a",
        "\\+ (a,b)",
        "f((a:-b))",
        "[a,b|T]",
        "{a,b}",
        "a mod (b+c)",
        "'A b'(1.0e+22)",
        "(-)-(-)",
        "123456789012345678901234567890",
    ] {
        assert_eq!(parse_term(text).unwrap().to_string(), text);
    }
}

#[test]
fn a_syntax_error_names_its_place_and_cause() {
    for (text, expected) in [
        (
            "\u{feff}a.\r\nb :- c d.",
            "2:8: syntax error: an operator, a comma",
        ),
        ("a :- f(b.", "1:7: syntax error: this `(` is never closed"),
        ("a('b).", "1:3: syntax error: this quote is never closed"),
        (
            "a :- b = c = d.",
            "1:8: syntax error: operator priority clash",
        ),
        ("a(b,).", "1:4: syntax error: a term is missing beside `,`"),
        ("a :- b", "1:6: syntax error: a full stop is missing"),
    ] {
        let error = parse_clauses("rules.pl", text).unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with(&format!("rules.pl:{expected}")),
            "{error}"
        );
        assert!(error.render().contains('^'));
    }
}

#[test]
fn reading_resumes_after_a_bad_clause() {
    let (mut reader, dialect) = (
        Reader::new("rules.pl", "a b. c('\\q'). d."),
        Dialect::default(),
    );
    let clauses: Vec<_> = std::iter::from_fn(|| reader.next_clause(&dialect))
        .map(Result::ok)
        .collect();
    assert_eq!(clauses, [None, None, Some(Term::atom("d"))]);
}

#[test]
fn every_goal_knows_its_span() {
    let text = "% Note.\nnear(A) :- at(A, [1|_]), A < -2.";
    let clause = &parse_clauses("rules.pl", text).unwrap()[0];
    let (_, body) = clause.root().head_and_body();
    let spelt: Vec<_> = body
        .iter()
        .map(|goal| &text[goal.span().unwrap()])
        .collect();
    assert_eq!(spelt, ["at(A, [1|_])", "A < -2"]);
}

#[test]
fn a_clause_is_portrayed_with_a_goal_on_each_line() {
    let clause = parse_term("p(X,_Y,Z):-q(X,_Y),(r->s;\\+t)").unwrap();
    let expected = "p(X, A, _) :-\n    q(X, A),\n    (   r\n    ->  s\n    ;   \\+ t\n    ).\n";
    assert_eq!(portray_clause(clause.root()), expected);
}

#[test]
fn deep_terms_need_no_deep_stack() {
    let depth = 100_000;
    let text = format!("{}a{}", "f([".repeat(depth), "])".repeat(depth));
    let term = parse_term(&text).unwrap();
    assert!(term.root().to_term().to_string() == text);
}

fn terms() -> impl Strategy<Value = Term> {
    let names = || {
        let names = [
            "a", "B c", "-", "+", "\\+", "mod", ",", "|", ":-", "^", "[]", "{}", "[|]", "=",
            "dynamic", "",
        ];
        proptest::sample::select(names.to_vec())
    };
    let leaves = prop_oneof![
        names().prop_map(Term::atom),
        (-3..3_i64).prop_map(Term::integer),
        proptest::num::f64::NORMAL.prop_map(Term::float),
        "[XY]".prop_map(|name| Term::variable(&name)),
        "[a\"'\\\\\n\x01]{0,3}".prop_map(|text| Term::string(&text)),
    ];
    leaves.prop_recursive(4, 24, 3, move |inner| {
        (names(), proptest::collection::vec(inner, 1..3))
            .prop_map(|(name, args)| Term::compound(name, args))
    })
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn what_is_written_reads_back(term in terms()) {
        prop_assert_eq!(parse_term(&term.to_string()), Ok(term));
    }

    #[test]
    fn any_text_reads_or_is_refused_with_a_place(text in "[-a-cX0-9é'\"\\\\()\\[\\]{},|.%/* \n]{0,16}") {
        if let Err(error) = parse_clauses("rules.pl", &text) {
            prop_assert!(error.render().contains("rules.pl"));
        }
    }
}
