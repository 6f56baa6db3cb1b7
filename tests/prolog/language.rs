//! The built-in predicates and the library, a goal at a time.

use glyphlog::logic::engine::Machine;
use proptest::prelude::*;

use crate::{answers, check, program, seeded};

/// `error(Goal, Formal)` catches an ISO error, and `out(Goal, Text)` what the goal writes.
const HELPERS: &str = "
    error(Goal, Formal) :- catch(Goal, error(Formal, _), true).
    out(Goal, Text) :- with_output_to(atom(Text), Goal).
";

#[test]
fn control_constructs_cut_where_they_should() {
    check(
        HELPERS,
        r"
        call((member(X, [1, 2]), ! ; X = 3)) ==> X = 1
        _G = !, member(X, [1, 2]), _G ==> X = 1 ; X = 2
        ( member(X, [1, 2, 3]), X > 1 *-> true ; X = 0 ) ==> X = 2 ; X = 3
        ( fail *-> true ; X = 0 ) ==> X = 0
        member(X, [1, 2]), \+ ( !, fail ) ==> X = 1 ; X = 2
        $(member(X, [1, 2])) ==> X = 1
        error($(fail), E) ==> E = determinism_error(fail,det,fail,guard)
        call(lists:append([a]), [b], L) ==> L = [a,b]
        error(call((fail, 1)), E) ==> E = type_error(callable,(fail,1))
        error(nothing(1), E) ==> E = existence_error(procedure,nothing/1)
        set_prolog_flag(unknown, fail), nothing(1) ==> false
        catch((catch(member(_, [1, 2]), _, fail), throw(out)), B, true) ==> B = out
        catch(catch(throw(a), b, true), B, true) ==> B = a
        catch(findall(_, throw(a), _), a, true), findall(_X, member(_X, [1]), L) ==> L = [1]
        out(setup_call_cleanup(write(a), write(b), write(c)), T) ==> T = abc
        call_with_inference_limit((repeat, fail), 50, R) ==> R = inference_limit_exceeded
        call_with_inference_limit(call_with_inference_limit((repeat, fail), 5000, _), 50, R) ==> R = inference_limit_exceeded
        call_with_inference_limit(true, 50, R) ==> R = !
        ",
    );
}

#[test]
fn compiled_arithmetic_on_large_integers_agrees_with_evaluating_a_term() {
    let text = "
        edge(X) :- member(P, [0, 1, 60, 63, 64, 65, 127, 128, 192, 1100]), member(D, [-1, 0, 1]),
            member(S, [1, -1]), E = S * (2 ** P + D), X is E.
        compiled(X, Y, [A, B, C, D, E, F, G]) :- A is X + Y, B is X - Y, C is X * Y,
            D is X // Y, E is X mod Y, F is X rem Y, G is X div Y.
        differs(X, Y) :- edge(X), edge(Y), Y \\== 0, compiled(X, Y, Found),
            maplist(is, Expected, [X + Y, X - Y, X * Y, X // Y, X mod Y, X rem Y, X div Y]),
            Found \\== Expected.";
    check(text, "differs(X, Y) ==> false");
}

#[test]
fn arithmetic_overflows_into_big_integers_and_raises_iso_errors() {
    check(
        HELPERS,
        r"
        A is 7 / 2, B is 8 / 2, C is -7 // 2, D is -7 mod 2, E is 7 mod -2 ==> A = 3.5, B = 4, C = -3, D = 1, E = -1
        X is 1152921504606846975 + 1, Y is X - 1 ==> X = 1152921504606846976, Y = 1152921504606846975
        X is -9223372036854775808 // -1 ==> X = 9223372036854775808
        X is 2 ** 100 >> 98, Y is 2 ** -1, Z is truncate(1.0e20) ==> X = 4, Y = 0.5, Z = 100000000000000000000
        X is max(1, 1.0), Y is round(-2.5), Z is gcd(12, -18) ==> X = 1.0, Y = -3, Z = 6
        round(2.5, A), sqrt(4, B), pow(2, 3, C) ==> A = 3, B = 2.0, C = 8
        _E = 1 + 2, X is _E * _E ==> X = 9
        X is 1 / 0 ==> division by zero
        error(_ is _ + 1, E) ==> E = instantiation_error
        error(_ is foo + 1, E) ==> E = type_error(evaluable,foo/0)
        error(_ is 1.0 mod 2, E) ==> E = type_error(integer,1.0)
        error(_ is 1.0e308 * 10, E) ==> E = evaluation_error(float_overflow)
        error(_ is sqrt(-1), E) ==> E = evaluation_error(undefined)
        succ(X, 4), plus(1, Y, 3), between(1, 2, Z) ==> X = 3, Y = 2, Z = 1 ; X = 3, Y = 2, Z = 2
        ",
    );
}

#[test]
fn terms_are_compared_taken_apart_and_changed() {
    check(
        HELPERS,
        r#"
        msort([b, 1, "s", 2.0, f(x), 1.0, a(1, 2)], L) ==> L = [1.0,1,2.0,"s",b,f(x),a(1,2)]
        sort(1, @>=, [f(1, a), f(2, b), f(1, c)], L) ==> L = [f(2,b),f(1,a),f(1,c)]
        keysort([2-a, -1-b, 2-0], L) ==> L = [-1-b,2-a,2-0]
        predsort([_O, _A, _B]>>compare(_O, _B, _A), [a, c, b, a], L) ==> L = [c,b,a]
        functor([a], N, A), T =.. [f, 1], arg(I, g(a, b), b) ==> N = '[|]', A = 2, T = f(1), I = 2
        error(functor(_, f(a), 1), E) ==> E = type_error(atomic,f(a))
        f(_A, _B) =@= f(_B, _A), f(_A, _A) \=@= f(_A, _B) ==> true
        subsumes_term(f(_), f(a)), \+ subsumes_term(f(_Z, _Z), f(_, _)) ==> true
        dif(f(a), f(b)), \+ dif(_X, _X), error(dif(_, a), E) ==> E = instantiation_error
        unify_with_occurs_check(_X, f(_X)) ==> false
        T = f(a), ( setarg(1, T, b), fail ; true ) ==> T = f(a)
        T = f(a), ( nb_setarg(1, T, g("s", 1.5)), fail ; length(_, 9) ) ==> T = f(g("s",1.5))
        b_setval(k, 1), ( b_setval(k, 2), fail ; b_getval(k, V) ) ==> V = 1
        ( nb_setval(k, f(2)), fail ; nb_getval(k, V) ) ==> V = f(2)
        "#,
    );
}

#[test]
fn text_converts_in_every_direction() {
    check(
        HELPERS,
        r#"
        atom_chars(A, ['1', '2']), number_codes(N, " 0x1A"), atom_length(héllo, L) ==> A = '12', N = 26, L = 5
        atom_concat(A, B, ab) ==> A = '', B = ab ; A = a, B = b ; A = ab, B = ''
        sub_atom(abéab, B, _, A, ab) ==> B = 0, A = 3 ; B = 3, A = 0
        atomic_list_concat(L, ',', 'a,,c'), atomic_list_concat([a, 1, "s"], J) ==> L = [a,'',c], J = a1s
        split_string(" a , , b", ",", " ", L) ==> L = ["a","","b"]
        term_to_atom(T, 'a + "b"'), term_string(f('A'), S) ==> T = a+"b", S = "f('A')"
        atom_number('1e', _) ==> false
        error(atom_chars(_, foo), E) ==> E = type_error(list,foo)
        char_type(D, digit(5)), char_type('A', upper(L)), upcase_atom(é, U) ==> D = '5', L = a, U = 'É'
        X = {}(a), Y = [](b) ==> X = {a}, Y = [](b)
        "#,
    );
}

#[test]
fn output_is_formatted_and_input_is_read() {
    check(
        HELPERS,
        r#"
        format(atom(T), "~a~t~6|~w~t~2f~8+", [ab, c, 3.14159]) ==> T = 'ab    c   3.14'
        format(atom(T), "~`-t~4|~D ~2d ~e ~g ~16r ~3c~s~q", [12345, 5, 1.5, 0.1, 255, 0'x, "y", 'Z']) ==> T = '----12,345 0.05 1.500000e+00 0.1 ff xxxy\'Z\''
        error(format("~w ~w", [a]), E) ==> E = format('not enough arguments')
        out(write_canonical([_X + _Y, _X]), T) ==> T = '[+(A,_),A]'
        out(write_term(f(_X, 'a b'), [quoted(true), variable_names(['X' = _X])]), T) ==> T = 'f(X,\'a b\')'
        op(200, xfy, joins), term_to_atom(_T, 'a joins b'), out(print(_T), T) ==> T = 'a joins b'
        open_string("a. b\nc", _S), read(_S, A), get_char(_S, B), read_line_to_string(_S, C), peek_char(_S, D) ==> A = a, B = ' ', C = "b", D = c
        error(term_to_atom(_, 'f(a'), syntax_error(E)) ==> E = 'this `(` is never closed'
        open_string("abc", _S), read_string(_S, 1, A), read_string(_S, N, B) ==> A = "a", N = 2, B = "bc"
        error(write(nowhere, a), E) ==> E = existence_error(stream,nowhere)
        "#,
    );
}

#[test]
fn the_database_has_the_logical_update_view() {
    check(
        &format!("{HELPERS} :- dynamic f/1. f(1). f(2). fixed(Wire) :- f(Wire), \\+ f(_)."),
        r"
        f(X), assertz(f(3)) ==> X = 1 ; X = 2
        f(X), retractall(f(_)) ==> X = 1 ; X = 2
        asserta(f(0)), retract(f(1)), findall(_X, f(_X), L) ==> L = [0,2]
        assertz((f(_X) :- _X = 9)), retract((f(5) :- B)) ==> B = 5=9
        retractall(new(_)), new(_) ==> false
        abolish(f/1), error(f(_), E) ==> E = existence_error(procedure,f/1)
        error(assertz(fixed(1)), E) ==> E = permission_error(modify,static_procedure,fixed/1)
        error(assertz((a :- 1)), E) ==> E = type_error(callable,1)
        out(listing(fixed), T) ==> T = 'fixed(Wire) :-\n    f(Wire),\n    \\+ f(_).\n\n'
        current_predicate(f/N), predicate_property(f(_), number_of_clauses(C)) ==> N = 1, C = 2
        recordz(k, a), recorda(k, b), recorded(k, X), flag(c, O, O + 1) ==> X = b, O = 0 ; X = a, O = 1
        ",
    );
}

#[test]
fn solutions_are_collected_grouped_and_ordered() {
    check(
        "p(1, a). p(2, b). p(3, a).",
        r"
        bagof(_X, p(_X, K), L) ==> K = a, L = [1,3] ; K = b, L = [2]
        setof(_K, _X^p(_X, _K), L) ==> L = [a,b]
        bagof(_X, member(_X-_W, [1-_A, 2-_B, 3-_A]), L), length(L, 2) ==> L = [1,3]
        aggregate_all(r(count, sum(_X), max(_X, _K)), p(_X, _K), R) ==> R = r(3,6,max(3,a))
        aggregate(count, _X^p(_X, K), N) ==> K = a, N = 2 ; K = b, N = 1
        aggregate_all(max(_X), fail, _) ==> false
        limit(2, offset(1, between(1, inf, X))) ==> X = 2 ; X = 3
        distinct(K, p(X, K)) ==> K = a, X = 1 ; K = b, X = 2
        order_by([asc(K), desc(X)], p(X, K)) ==> K = a, X = 3 ; K = a, X = 1 ; K = b, X = 2
        foreach(p(_X, a), member(_X, [1, 2, 3])) ==> true
        ",
    );
}

#[test]
fn the_list_libraries_are_there_without_loading() {
    check(
        ":- use_module(library(lists)). :- encoding(utf8).",
        r"
        nth1(I, [a, b], E) ==> I = 1, E = a ; I = 2, E = b
        nth0(I, L, x, [a]) ==> I = 0, L = [x,a] ; I = 1, L = [a,x]
        reverse(L, [1, 2]), flatten([a, [b, [c]], []], F), last(F, Z) ==> L = [2,1], F = [a,b,c], Z = c
        list_to_set([b, a, b], S), subtract([a, b], [a], D), sum_list([1, 2.5], T) ==> S = [b,a], D = [b], T = 3.5
        memberchk(f(X), [g(1), f(2), f(3)]) ==> X = 2
        _N = 3, maplist([_X, _Y]>>(_Y is _X * _N), [1, 2], L), foldl(plus, L, 0, S) ==> L = [3,6], S = 9
        partition([_X]>>(_X > 1), [1, 2, 3], A, B) ==> A = [2,3], B = [1]
        ord_union([a, c], [b, c], U), ord_symdiff([a, c], [b, c], D) ==> U = [a,b,c], D = [a,b]
        transpose_pairs([a-2, b-1], T), clumped([a, a, b], C) ==> T = [1-b,2-a], C = [a-2,b-1]
        ",
    );
}

#[test]
fn grammar_rules_and_other_expansions_are_translated_on_loading() {
    check(
        r#"
        digits([D|Ds]) --> [D], { code_type(D, digit) }, !, digits(Ds).
        digits([]) --> [].
        total(N) --> digits(Ds), { number_codes(A, Ds) }, ( "+" -> total(B), { N is A + B } ; { N = A } ).
        kind([], K) => K = empty.
        kind([X, X], K) => K = twins.
        kind(_, K) => K = other.
        term_expansion(twice(Fact), [Fact, Fact]).
        twice(echo).
        "#,
        r"
        phrase(total(N), `12+30`) ==> N = 42
        kind(_, A), kind([], B), kind([_, _], C), kind([1, 1], D) ==> A = other, B = empty, C = other, D = twins
        echo ==> true ; true
        ",
    );
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Enough changes to build indexes on both arguments, and to compact the table under them.
    #[test]
    fn an_indexed_table_answers_as_a_list_of_its_rows_would(
        changes in proptest::collection::vec((0..5, 0..6, 0..6), 0..300),
    ) {
        let mut machine = Machine::new(&program(":- dynamic t/3."));
        // A key of 0 stands for a variable, which every lookup matches.
        let key = |key: i32| if key == 0 { "_".into() } else { key.to_string() };
        let fits = |one: i32, other: i32| one == 0 || other == 0 || one == other;
        let mut rows = Vec::new();
        for (id, (change, a, b)) in changes.into_iter().enumerate() {
            let matches = |row: &(i32, i32, usize)| fits(row.0, a) && fits(row.1, b);
            let call = format!("t({}, {}, ", key(a), key(b));
            let expected: Vec<_> = rows.iter().filter(|row| matches(row)).map(|row| row.2.to_string()).collect();
            let found = answers(&mut machine, &format!("findall(_I, {call}_I), L)"));
            prop_assert_eq!(found, format!("L = [{}]", expected.join(",")));
            let goal = match change {
                0 => { rows.retain(|row| !matches(row)); format!("retractall({call}_))") }
                1 => { rows.insert(0, (a, b, id)); format!("asserta({call}{id}))") }
                _ => { rows.push((a, b, id)); format!("assertz({call}{id}))") }
            };
            prop_assert_eq!(answers(&mut machine, &goal), "true");
        }
    }

    #[test]
    fn an_assoc_stays_sorted_and_balanced(keys in proptest::collection::vec(-60..60_i32, 0..200)) {
        let text = "
            change(K, Old, New) :- K >= 0, !, put_assoc(K, Old, v, New).
            change(K, Old, New) :- Gone is -K, ( del_assoc(Gone, Old, _, New) -> true ; New = Old ).
            height(t, 0).
            height(t(_, _, H, L, R), H) :- height(L, A), height(R, B), abs(A - B) =< 1, H =:= max(A, B) + 1.";
        let mut expected = std::collections::BTreeSet::new();
        for &key in &keys {
            if key >= 0 { expected.insert(key) } else { expected.remove(&-key) };
        }
        let goal = format!("foldl(change, {keys:?}, t, _T), height(_T, _), assoc_to_keys(_T, {:?})", Vec::from_iter(expected));
        prop_assert_eq!(answers(&mut Machine::new(&program(text)), &goal), "true");
    }
}
