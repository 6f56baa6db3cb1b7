% A little of each kind of syntax, and calls that take numbers and text.
:- op(700, xfx, joins).
:- dynamic seen/1.
:- table path/2.
a joins b.
b joins 'C \x41\ d'.
path(A, B) :- A joins B.
path(A, C) :- path(A, B), B joins C.
greeting([H|T]) --> "hi", { H = 0'a }, ( [T] -> [] ; \+ `x` ).
/* Each goal is tried. */
try(path(a, _)).
try(phrase(greeting(_), [104, 105, 1])).
try(_ is 0x1F + 2 * -3 mod 7 - 1.5e3 / 4 + 0b11).
try(_ is 7 // 2 + 7 rem 2 + 7 div 2 + gcd(4, 6) + msb(9) + (1 << 5) + (64 >> 2) + abs(5) - sign(2)).
try(_ is truncate(2.5) + integer(1.5) + 2 ** 8 + 3 ^ 2 + cot(1) + atan2(1, 2) + max(1, 2.0)).
try(format('~w ~2f ~a~t~20|~4d ~8r ~e ~c ~*c~n', [f(_), 1.5, x, 12, 9, 2.0, 65, 3, 66])).
try((functor(T, f, 3), arg(2, T, x), T =.. L, setarg(1, T, L), print(T))).
try((sub_atom(hello, 1, 3, _, S), atom_length(S, _), char_code(_, 97), atom_codes(_, [104, 105]))).
try((sub_string("hello", _, 2, 1, S), number_codes(_, "12"), split_string(S, "l", "", _))).
try((numbervars(f(X, Y), 23, _), writeq([X, Y, '$VAR'(1), - 1, 1 - -1, {a}, "s"|t]))).
try((sort(1, @>=, [f(2), f(3)], L), nth1(1, L, _), succ(_, 4), plus(1, _, 3))).
try((assertz((seen(X) :- X > 1, !)), clause(seen(2), _), retract((seen(_) :- _)))).
try((term_to_atom(T, 'p(X, 1)'), write_term(T, [max_depth(3), quoted(true)]), atom_number('1', _))).
