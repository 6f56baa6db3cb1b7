% Joins links into a route, with a production of each kind.
:- chr_constraint link(+node, +node, +), ends/2, route(+node, +node, +), at/2, close/2, total/1.
:- start(route/3).
:- scratch([at/2]).
:- results([close/2, total/1]).

:- phase(tidy).
twice @ link(A, B, X) \ link(A, B, Y) <=> X =< Y | true.
beside @ at(A, P), at(B, Q) ==> A @< B, near(P, Q, 5) | close(A, B).
same @ close(A, B), at(B, p(X, _)) <=> X > 100 | embed(B, A).
sum @ ends(_, _) ==> findall(X, link(_, _, X), Xs) | sum_list(Xs, S), ( S > 3 -> total(S) ; fail ).

:- phase(join).
chain @ link(A, B, X), link(B, C, Y) <=> \+ link(B, _, _), \+ link(_, B, _) | longer(X, Y, Z), link(A, C, Z).
whole @ ends(A, B), link(A, B, X) <=> N is X * 2 // 1 - abs(X) mod 7 | route(A, B, N).

longer(X, Y, Z) :- Z is X + Y.

ends(a, d).
link(a, b, 1). link(a, b, 3). link(b, c, 2). link(c, d, 4).
at(a, p(0, 0)).
at(b, line(p(3, 0), p(9, 2.5))).
at(c, [p(1, 1), p(8, 1), p(4, 6)]).
at(d, path([p(50, 0), p(60, 0)])).
at(e, box(p(58, 1), p(70, 9))).
