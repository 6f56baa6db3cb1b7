//! `glyphlog repl`, from a pipe and on a terminal.

use std::fs;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

use crate::command::assert_says;
use crate::scratch::folder;

const FAMILY: &str = "
    parent(ann, bob). parent(bob, cy). parent(bob, di).
    grandparent(A, C) :- parent(A, B), parent(B, C).
    first_child(A, B) :- parent(A, C), !, B = C.
";

const TRIANGLE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="120" height="100">
    <path d="M30 20 V80 L90 50 Z" fill="none" stroke="black" stroke-width="2"/></svg>"#;

/// Two such triangles, and a ring with a dot in it.
const SHEET: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200">
    <g fill="none" stroke="black" stroke-width="2">
    <path d="M30 20 V80 L90 50 Z M130 120 V180 L190 150 Z"/><circle cx="300" cy="100" r="40"/></g>
    <circle cx="300" cy="100" r="9"/></svg>"#;

fn piped(here: &TempDir, files: &[&str], input: &str) -> Assert {
    cargo_bin_cmd!("glyphlog")
        .current_dir(here)
        .arg("repl")
        .args(files)
        .write_stdin(input)
        .assert()
}

#[test]
fn a_pipe_gets_every_answer_and_no_prompt() {
    let here = folder(&[("family.pl", FAMILY)]);
    let input =
        "% A comment.\ngrandparent(ann,\n  C).\nX = Y, Z = f(X, _). parent(cy, _).\nwrite(hi)";
    piped(&here, &["family.pl"], input)
        .success()
        .stdout("C = cy ;\nC = di.\nY = X, Z = f(X, _A).\nfalse.\nhi\ntrue.\n");
}

#[test]
fn the_session_lives_on_after_errors_and_the_status_remembers() {
    let here = folder(&[("family.pl", FAMILY)]);
    let run = piped(
        &here,
        &["family.pl"],
        "X = (1.\ntrue, parnet(A, B).\nopen gone.png\nlaod family.pl\nfound(S, C).\ndraw\nassertz(a(1)).\na(X).\n",
    );
    let run = run.code(2).stdout("true.\nX = 1.\n");
    let parts = [
        "input:1:5",
        "input:1:7",
        "Did you mean parent/2?",
        "gone.png",
        "'load'",
        "open one with",
        "no drawing is open",
    ];
    assert_says(&run.get_output().stderr, &parts);
}

#[test]
fn reload_reads_a_file_again() {
    let here = folder(&[("p.pl", "p(1).")]);
    let input =
        "load p.pl\np(X).\ntell('p.pl'), write('p(2).'), told.\nreload.\np(X).\nhalt(3).\np(X).";
    piped(&here, &[], input)
        .code(3)
        .stdout("X = 1.\ntrue.\nX = 2.\n");
}

#[test]
fn why_shows_a_proof_and_why_not_the_furthest_attempt() {
    let here = folder(&[("family.pl", FAMILY)]);
    let failed = "It does not hold. The attempt that came furthest:\n";
    for (question, expected) in [
        (
            "why grandparent(ann, di).",
            "yes  grandparent(ann, di)\nyes    parent(ann, bob)\nyes    parent(bob, di)\n".into(),
        ),
        (
            "why not grandparent(bob, X)",
            format!(
                "{failed}...  grandparent(bob, _A)\nyes    parent(bob, cy)\nNO     parent(cy, _A)\n"
            ),
        ),
        (
            "why first_child(bob, di)",
            format!("{failed}...  first_child(bob, di)\nyes    parent(bob, cy)\nNO     di=cy\n"),
        ),
    ] {
        piped(&here, &["family.pl"], question)
            .success()
            .stdout(expected);
    }
}

#[test]
fn symbols_are_learned_found_explained_and_drawn() {
    let here = folder(&[("legend/wedge.svg", TRIANGLE), ("my sheet.svg", SHEET)]);
    let input = "learn legend -o rules.pl\nopen 'my sheet.svg'\nwedge(W).\ndraw wedges.svg\nwhy wedge_1\nwhy not wedge at 300,100\n\
                 found_at(wedge_2, p(_X, _)), _X > 150, _X < 170.";
    let run = piped(&here, &[], input).success();
    assert_says(
        &run.get_output().stdout,
        &[
            "W = wedge_1 ;\nW = wedge_2.\n",
            "triangle_pointing(",
            "\ntrue.\n",
        ],
    );
    assert_says(
        &fs::read(here.path().join("wedges.svg")).unwrap(),
        &["W = wedge_1", "W = wedge_2"],
    );
}

#[test]
fn a_question_about_ink_may_be_asked_in_any_order() {
    let here = folder(&[("sheet.svg", SHEET)]);
    let run = piped(
        &here,
        &["sheet.svg"],
        "far(Dot, _Far), type(Dot, blackthick).\ndraw\nvocabulary inside\nvocabulary\nhelp\n",
    )
    .success();
    let parts = [
        "Dot = blackthick_",
        "Holds if Inner lies inside Outer.",
        " found/2",
        "reload",
    ];
    assert_says(&run.get_output().stdout, &parts);
    assert_says(
        &fs::read(here.path().join("answers.svg")).unwrap(),
        &["Dot = blackthick_"],
    );
}

#[cfg(unix)]
mod on_a_terminal {
    use std::process::Command;

    use rexpect::session::{PtySession, spawn_command};

    use super::*;

    /// Long enough for a busy machine. No test waits for it unless it fails.
    const PATIENCE_MS: u64 = 60_000;

    fn start(here: &TempDir) -> PtySession {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glyphlog"));
        command
            .current_dir(here)
            .env("HOME", here.path())
            .env("TERM", "xterm")
            .arg("repl");
        let mut shell = spawn_command(command, Some(PATIENCE_MS)).unwrap();
        shell.exp_string("?- ").unwrap();
        shell
    }

    /// Presses keys, and waits for each of the replies in turn.
    #[track_caller]
    fn press(shell: &mut PtySession, keys: &str, replies: &[&str]) {
        shell.send(keys).unwrap();
        shell.flush().unwrap();
        for reply in replies {
            shell.exp_string(reply).unwrap();
        }
    }

    #[test]
    fn answers_come_one_by_one_and_ctrl_c_ends_only_the_query() {
        let shell = &mut start(&folder(&[]));
        press(shell, "between(1, inf,\r", &["|  "]);
        press(shell, "X).\r", &["X = 1 "]);
        press(shell, ";", &["X = 2 "]);
        press(shell, "\r", &[".\r\n", "?- "]);
        press(
            shell,
            "X is 6 * 7, print(X), nl, repeat, fail.\r",
            &["42\r\n"],
        );
        press(shell, "\x03", &["interrupted", "?- "]);
        press(shell, "half(typed,\r", &["|  "]);
        press(shell, "\x03", &["?- "]);
        press(shell, "member(Y, [a, b, c]).\r", &["Y = a "]);
        press(shell, "a", &["Y = b ;", "Y = c.", "?- "]);
        press(shell, "\x04", &[]);
        assert!(!shell.exp_eof().unwrap().contains("error"));
    }

    #[test]
    fn ctrl_c_ends_a_goal_that_waits_for_input() {
        let shell = &mut start(&folder(&[]));
        press(
            shell,
            "X is 6 * 7, print(X), nl, flush_output, read(_).\r",
            &["42\r\n"],
        );
        press(shell, "\x03", &["interrupted", "?- "]);
        press(shell, "Y is 2 + 3.\r", &["Y = 5."]);
    }

    #[test]
    fn tab_completes_paths_and_predicates_and_history_outlasts_the_session() {
        let here = folder(&[("family.pl", FAMILY)]);
        let shell = &mut start(&here);
        press(shell, "load fam\t\r", &["Loaded family.pl.", "?- "]);
        press(shell, "grandp\t(G, di).\r", &["G = ann"]);
        press(shell, "\r", &["?- "]);
        press(&mut start(&here), "\x1b[A", &["grandparent(G, di)."]);
    }
}

#[test]
fn consulted_files_are_read_again_and_typed_clauses_are_added() {
    let here = folder(&[("f.pl", "p(1).")]);
    let input = "[f].\nload ./f.pl\nreload\nfindall(X, p(X), L).\n\
        tell('f.pl'), write('p(22).'), told, make, findall(X, p(X), M).\n\
        [user].\nq(3).\nend_of_file.\nq(Y).\n";
    (piped(&here, &[], input).success()).stdout("true.\nL = [1].\nM = [22].\ntrue.\nY = 3.\n");
}

#[test]
fn a_second_file_of_rules_hides_no_class_of_the_first() {
    let mine = "symbol(other, F) :- triangle(A, B, C), frame(A, B, C, F), fail.";
    let here = folder(&[
        ("legend/wedge.svg", TRIANGLE),
        ("sheet.svg", SHEET),
        ("mine.pl", mine),
    ]);
    let input = "learn legend -o rules.pl\nload mine.pl\naggregate_all(count, wedge(_), N).";
    assert_says(
        &piped(&here, &["sheet.svg"], input)
            .success()
            .get_output()
            .stdout,
        &["N = 2."],
    );
}

#[test]
fn a_rule_that_runs_away_fails_only_its_own_class() {
    let rules = "symbol(wedge, F) :- triangle(A, B, C), frame(A, B, C, F).
        grows(X) :- grows([X|X]), true.
        symbol(endless, F) :- grows(F).";
    let here = folder(&[("sheet.svg", SHEET), ("rules.pl", rules)]);
    let run = cargo_bin_cmd!("glyphlog")
        .current_dir(&here)
        .args(["spot", "rules.pl", "sheet.svg"])
        .assert()
        .code(2);
    assert_says(&run.get_output().stdout, &["wedge"]);
    assert_says(
        &run.get_output().stderr,
        &["rules.pl:3:", "its class is not counted"],
    );
}
