//! Modules, and the other ways in which files load each other.

use crate::check;
use crate::scratch::{folder, run_with};

const SHAPES: &str = "
    :- module(shapes, [sides/2, each_side/2, seen/1, see_one/1, word//0, fib/2, op(700, xfx, has)]).
    :- meta_predicate each_side(1, ?).
    :- dynamic noted/1.
    :- table fib/2.
    helper(square, 4).
    helper(kite, 4).
    double(X, Y) :- Y is 2 * X.
    sides(all, Doubled) :- setof(N, S^helper(S, N), Ns), maplist([X, Y]>>double(X, Y), Ns, Doubled).
    sides(Shape, N) :- Goal = helper(Shape, N), call((Goal, !)).
    each_side(Goal, Shape) :- forall(helper(Shape, N), call(Goal, N)).
    see_one(X) :- assertz(noted(X)).
    seen(Xs) :- findall(X, retract(noted(X)), Xs).
    word --> letter.
    letter --> [a].
    fib(N, F) :- ( N < 2 -> F = N ; A is N - 1, B is N - 2, fib(A, G), fib(B, H), F is G + H ).
    user:portrayed(X) :- helper(X, _), !.
";

fn ask(files: &[(&str, &str)], goal: &str) -> String {
    let arguments = ["query", "-l", "main.pl", goal, "--format", "csv"];
    let (_, out, errors) = run_with(folder(files).path(), &arguments);
    format!("{errors}{out}").trim().replace('\n', " ")
}

#[test]
fn a_module_keeps_its_own_predicates_through_every_kind_of_call() {
    check(
        SHAPES,
        "sides(kite, N) ==> N = 4
        once(sides(all, L)) ==> L = [8]
        helper(_, _) ==> unknown predicate helper/2
        shapes:helper(kite, N) ==> N = 4
        M = shapes, M:double(2, N) ==> M = shapes, N = 4
        shapes:nothing ==> unknown predicate shapes:nothing/0
        assertz((double(X) :- X =:= 4)), assertz(helper(kite, 9)), each_side(double, kite), X = 1 ==> X = 1
        assertz(noted(mine)), see_one(theirs), seen(L), noted(X) ==> L = [theirs], X = mine
        phrase(word, L) ==> L = [a]
        fib(80, F) ==> F = 23416728348467685
        portrayed(X) ==> X = square
        assertz(a:p(1)), assertz(b:p(2)), b:p(X) ==> X = 2
        lists:append([1], [2], L) ==> L = [1,2]",
    );
}

#[test]
fn two_private_predicates_of_one_name_stay_apart() {
    let files = [
        ("a.pl", ":- module(a, [pa/1]). pa(X) :- own(X). own(1)."),
        ("b.pl", ":- module(b, [pb/1]). pb(X) :- own(X). own(2)."),
        ("main.pl", ":- use_module(a). :- use_module(b). own(3)."),
    ];
    assert_eq!(ask(&files, "pa(A), pb(B), own(C)"), "A,B,C 1,2,3");
}

#[test]
fn imports_may_be_chosen_renamed_passed_on_and_found_by_an_alias() {
    let main = ":- prolog_load_context(directory, Here), atom_concat(Here, '/lib', Folder),
            assertz(file_search_path(mine, Folder)).
        :- use_module(mine(outer), [p/1 as first, q/1]).";
    let files = [
        ("lib/inner.pl", ":- module(inner, [p/1, r/1]). p(1). r(3)."),
        (
            "lib/outer.pl",
            ":- module(outer, [q/1]). :- reexport(inner). q(2).",
        ),
        ("main.pl", main),
    ];
    assert_eq!(ask(&files, "first(A), q(B)"), "A,B 1,2");
    assert!(ask(&files, "r(_)").contains("unknown predicate r/1"));
}

#[test]
fn a_name_that_two_modules_export_is_not_merged() {
    let files = [
        ("a.pl", ":- module(a, [p/1]). p(1)."),
        ("b.pl", ":- module(b, [p/1]). p(2)."),
        ("main.pl", ":- use_module(a). :- use_module(b)."),
    ];
    let said = ask(&files, "p(X)");
    assert!(
        said.ends_with("p/1 is not imported from b, as it already is from a X 1"),
        "{said}"
    );
}

#[test]
fn only_the_chosen_branch_of_a_conditional_is_read() {
    check(
        ":- if(fail). p(1). no such syntax. :- if(true). p(2). :- endif.
        :- elif(true). p(3). :- else. p(4). :- endif. p(5).",
        "p(X) ==> X = 3 ; X = 5",
    );
}

#[test]
fn the_main_goal_runs_once_everything_is_loaded() {
    let script = ":- initialization(main, main). main(Arguments) :- print(Arguments), nl.";
    assert_eq!(ask(&[("main.pl", script)], "X = 1"), "[] X 1");
    let failing = ":- initialization(fail, main).";
    assert_eq!(
        ask(&[("main.pl", failing)], "true"),
        "error: the main goal failed"
    );
}

#[test]
fn a_file_that_needs_constraints_is_told_so() {
    let said = ask(
        &[("main.pl", ":- use_module(library(clpfd)).\np(X) :- X #= 1.")],
        "true",
    );
    assert!(
        said.contains("this needs CLP(FD)") && said.contains("main.pl:1"),
        "{said}"
    );
}

#[test]
fn a_grammar_reads_only_the_files_that_the_user_names() {
    let rules = "peek(N) :- phrase_from_file(integer(N), 'n.txt').";
    let files = [("main.pl", rules), ("n.txt", "42")];
    assert_eq!(ask(&files, "phrase_from_file(integer(N), 'n.txt')"), "N 42");
    assert!(ask(&files, "peek(N)").contains("without --allow-io"));
}
