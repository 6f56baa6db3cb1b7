//! The libraries beyond lists and text.

use std::collections::BTreeMap;

use glyphlog::logic::engine::{Machine, Program};

use crate::{answers, check};

#[test]
fn tokens_are_read_and_written_by_grammar_rules() {
    check(
        "",
        r#"phrase((integer(A), blanks, number(B), eos), `-40 2.5e1`) ==> A = -40, B = 25.0
        phrase((string_without(",", _Cs), ",", remainder(_R)), `ab,c`), atom_codes(A, _Cs), atom_codes(B, _R) ==> A = ab, B = c
        phrase(digits(D), [0'1, '2', 0'3, x], R) ==> D = [49,'2',51], R = [x]
        phrase(digits(`12`), `123`, _) ==> false
        phrase((xinteger(X), whites, nonblanks(_Cs), eol), `1f  go\n`), atom_codes(A, _Cs) ==> X = 31, A = go
        phrase(sequence(`[`, integer, `,`, `]`, L), `[1,2,3]`) ==> L = [1,2,3]
        phrase(sequence(integer, `,`, _), `1,2,`) ==> false
        phrase(foreach(member(_X, [1, 2]), integer(_X), `+`), _Cs), atom_codes(A, _Cs) ==> A = '1+2'
        phrase((optional(`-`, {S = 1}), digits(_)), `12`) ==> S = 1"#,
    );
}

#[test]
fn options_groups_lines_and_file_names_are_taken_apart() {
    check(
        "",
        r#"option(a(X), [b(1), a = 2, a(3)]), option(c(Y), [], 4) ==> X = 2, Y = 4
        merge_options([a(1)], [b(2), a(3)], L) ==> L = [a(1),b(2)]
        concurrent_maplist(pow(2), [1, 3], L) ==> L = [2,8]
        group_by(K, _V, member(K-_V-_, [a-1-x, b-2-y, a-3-z]), L) ==> K = a, L = [1,3] ; K = b, L = [2]
        findnsols(2, _X, between(1, 3, _X), L) ==> L = [1,2] ; L = [3]
        string_lines("a\nb\n", L), string_lines(S, L) ==> L = ["a","b"], S = "a\nb\n"
        file_base_name('a/b.c', B), file_directory_name('a/b.c', D), file_name_extension(S, E, B) ==> B = 'b.c', D = a, S = b, E = c
        empty_nb_set(_S), forall(member(_X, [b, a, b]), add_nb_set(_X, _S)), nb_set_to_list(_S, L) ==> L = [a,b]"#,
    );
}

#[test]
fn heaps_and_trees_give_back_what_went_in_in_order() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut machine = Machine::new(&Program::new());
    for _ in 0..30 {
        let keys: Vec<u8> = (0..40).map(|_| random.u8(..30)).collect();
        let mut counts = BTreeMap::<u8, usize>::new();
        keys.iter()
            .for_each(|&key| *counts.entry(key).or_default() += 1);
        let all = Vec::from_iter(counts.iter().flat_map(|(&key, &count)| vec![key; count]));
        counts.remove(&keys[0]);
        let goal = format!(
            "pairs_keys_values(_Pairs, {keys:?}, {keys:?}), list_to_heap(_Pairs, _H), heap_to_list(_H, _L), pairs_values(_L, Heap),
            rb_new(_E), foldl([_K, _A, _B]>>rb_insert(_A, _K, x, _B), {keys:?}, _E, _T), rb_delete(_T, {}, _U), rb_keys(_U, Tree)",
            keys[0]
        );
        let expected = format!("Heap={all:?},Tree={:?}", Vec::from_iter(counts.keys()));
        assert_eq!(
            answers(&mut machine, &goal).replace(' ', ""),
            expected.replace(' ', "")
        );
    }
}

#[test]
fn compiled_arithmetic_on_floats_agrees_with_evaluation_at_run_time() {
    let numbers = "[0, 3, -7, 9007199254740993, 0.0, -0.0, 0.1, 1.0e308, 9007199254740992.0]";
    let program = format!(
        "value(X + Y, V) :- V is X + Y. value(X - Y, V) :- V is X - Y.
        value(X * Y, V) :- V is X * Y. value(X / Y, V) :- V is X / Y.
        outcome(Goal, V, O) :- catch((Goal, O = V), error(O, _), true).
        differs(E) :- member(X, {numbers}), member(Y, {numbers}), member(E, [X + Y, X - Y, X * Y, X / Y]),
            outcome(value(E, V), V, Compiled), outcome(W is E, W, Evaluated), Compiled \\== Evaluated."
    );
    check(
        &program,
        "differs(E) ==> false\nX is 7 / 2, Y is 0.5 * 3, Y < X ==> X = 3.5, Y = 1.5",
    );
}
