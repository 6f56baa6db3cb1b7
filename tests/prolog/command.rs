//! `glyphlog query`, in a folder of its own.

use std::fs;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

use crate::scratch::folder;

fn query(folder: &TempDir, arguments: &[&str]) -> Assert {
    cargo_bin_cmd!("glyphlog")
        .current_dir(folder)
        .arg("query")
        .args(arguments)
        .assert()
}

#[track_caller]
pub fn assert_says(text: &[u8], parts: &[&str]) {
    let text = String::from_utf8_lossy(text);
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn answers_are_rows_and_the_status_says_whether_there_were_any() {
    let here = folder(&[
        ("a.pl", ":- [sub/b]."),
        ("sub/b.pl", ":- ['../a', c]."),
        ("sub/c.pl", "p(1, 'A b'). p(2, \"c\")."),
    ]);
    query(
        &here,
        &["-l", "a.pl", "p(N, V), write(noise)", "--format", "jsonl"],
    )
    .success()
    .stdout("{\"N\":\"1\",\"V\":\"'A b'\"}\n{\"N\":\"2\",\"V\":\"\\\"c\\\"\"}\n");
    query(&here, &["-l", "a.pl", "p(N, _V)."])
        .success()
        .stdout("N\n1\n2\n");
    query(&here, &["write(hello)"])
        .success()
        .stdout("hello\ntrue\n");
    query(&here, &["fail"]).code(1).stdout("false\n");
    query(&here, &["halt(7)"]).code(7);
}

#[test]
fn an_error_names_its_place_and_cause() {
    let here = folder(&[
        ("bad.pl", "ok.\nwire(a, b\n."),
        ("outer.pl", ":- [bad]."),
        ("typo.pl", "p(X) :-\n    apend(X, X, _)."),
    ]);
    for (arguments, parts) in [
        (
            &["-l", "bad.pl", "ok"][..],
            &["bad.pl:2:5", "never closed"][..],
        ),
        (&["-l", "outer.pl", "ok"], &["bad.pl:2:5", "outer.pl:1:4"]),
        (&["-l", "gone.pl", "ok"], &["gone.pl", "No such file"]),
        (
            &["-l", "typo.pl", "p([])"],
            &[
                "typo.pl:2:5",
                "unknown predicate apend/3",
                "Did you mean append/3",
            ],
        ),
        (
            &["X = 1, atom_length(f(X), _)"],
            &["query:1:8", "expected atom, found f(1)"],
        ),
        (&["stroke(A, B)"], &["name one with -d"]),
    ] {
        assert_says(&query(&here, arguments).code(2).get_output().stderr, parts);
    }
}

#[test]
fn only_a_typed_goal_may_use_files() {
    let rules = "
        save(File) :- open(File, write, S), write(S, theirs), close(S).
        :- save('directive.txt').";
    let here = folder(&[("rules.pl", rules), ("notes.txt", "mine.")]);
    let read = |name| fs::read_to_string(here.path().join(name)).ok();

    let refused = query(
        &here,
        &[
            "-l",
            "rules.pl",
            "open('notes.txt', read, _), save('notes.txt')",
        ],
    )
    .code(2);
    assert_says(
        &refused.get_output().stderr,
        &[
            "rules.pl:3:12",
            "may not write 'notes.txt' without --allow-io",
        ],
    );
    assert_eq!(
        (read("notes.txt"), read("directive.txt")),
        (Some("mine.".into()), None)
    );

    query(
        &here,
        &["member(F, [typed]), open(F, write, _S), print(_S, 'A'), close(_S)"],
    )
    .success();
    query(&here, &["see('notes.txt'), read(X), seen"]).stdout("X\nmine\n");
    query(&here, &["-l", "rules.pl", "--allow-io", "true"]).success();
    assert_eq!(
        (read("typed"), read("directive.txt")),
        (Some("'A'".into()), Some("theirs".into()))
    );
}
