//! Huge, cyclic and runaway programs.

use crate::check;

const SHAPES: &str = "
    deep(0, a) :- !.
    deep(N, f(T, x)) :- M is N - 1, deep(M, T).
    sum(0, 0) :- !.
    sum(N, T + 1) :- M is N - 1, sum(M, T).
    either(0, true) :- !.
    either(N, (fail ; T)) :- M is N - 1, either(M, T).
    shared(0, _) :- !.
    shared(N, f(T, T)) :- M is N - 1, shared(M, T).
    count([], 0).
    count([_|T], N) :- count(T, M), N is M + 1.
    error(Goal, Formal) :- catch(Goal, error(Formal, _), true).
";

#[test]
fn long_and_deep_terms_need_no_deep_stack() {
    check(
        SHAPES,
        r"
        numlist(1, 200000, _L), term_string(_L, _S), term_string(_M, _S), msort(_M, _L), count(_M, N) ==> N = 200000
        deep(200000, _T), term_string(_T, _S), term_string(_U, _S), _T = _U, sort([_T, _U], [_]) ==> true
        deep(200000, _T), assertz((big(_T) :- true, true)), big(_U), copy_term(_U, _V), _V == _T ==> true
        sum(200000, _T), X is _T, assertz((total(_Y) :- _Y is _T)), total(Y) ==> X = 200000, Y = 200000
        length(_L, 100000), assertz(wide(_L)), wide(_M), _L =@= _M ==> true
        either(500, _G), call(_G) ==> true
        either(5000, _G), error(_G, E) ==> E = resource_error(clause_size)
        shared(100, _T), shared(100, _U), _T = _U, findall(_T, true, [_V]), term_variables(_V, [_]) ==> true
        ",
    );
}

#[test]
fn cyclic_terms_end_in_an_answer_or_an_error() {
    check(
        SHAPES,
        r"
        X = f(X), _Y = f(f(_Y)), X = _Y, X == _Y, copy_term(X, _Z), ground(_Z), cyclic_term(_Z) ==> X = f(...)
        _L = [a|_L], \+ is_list(_L), error(length(_L, _), type_error(A, _)), error(msort(_L, _), type_error(B, _)) ==> A = list, B = list
        _L = [a|_L], error(memberchk(b, _L), type_error(T, _)) ==> T = list
        _X = f(_X), assertz(p(_X)) ==> assertz/1: the term is cyclic
        _X = _X + 1, _ is _X ==> the term is cyclic
        _G = call(_G), _G ==> the term is cyclic
        _G = (true, _G), error(_G, E) ==> E = resource_error(clause_size)
        ",
    );
}

#[test]
fn a_runaway_query_ends_in_an_error_that_can_be_caught() {
    let wide = "A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P";
    check(
        &format!(
            "{SHAPES} down({wide}) :- down({wide}), never({wide}). double(S) :- string_concat(S, S, T), double(T)."
        ),
        r#"
        functor(_G, down, 16), error(_G, E), X = on ==> E = resource_error(memory), X = on
        error(length(_, 10000000000), E) ==> E = resource_error(memory)
        error(double("ab"), E) ==> E = resource_error(memory)
        error(_ is 10 ** (10 ** 10), E) ==> E = resource_error(integer_size)
        "#,
    );
}

#[test]
fn a_loop_that_makes_more_garbage_than_fits_in_memory_ends_well() {
    // Each turn builds 100,000 cells, and the machine may hold 134 million.
    let text = r#"
        turn(0, _) :- !.
        turn(N, State) :-
            catch(functor(Junk, junk, 100000), _, true),
            b_setval(last, Junk),
            setarg(1, State, kept(N, "text", 0.5)),
            M is N - 1,
            turn(M, State)."#;
    check(
        text,
        r#"S = s(none), member(X, [a, b]), ( X == a -> turn(1500, S) ; true ) ==> S = s(kept(1,"text",0.5)), X = a ; S = s(none), X = b"#,
    );
}
