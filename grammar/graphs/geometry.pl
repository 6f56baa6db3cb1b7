% Points, lines and polygons, for other grammars to extend. A point is p(X, Y).
%
% Most of these have one clause that only calculates, so a guard runs them in place.

midway(p(X1, Y1), p(X2, Y2), p(X, Y)) :- X is (X1 + X2) / 2, Y is (Y1 + Y2) / 2.

% Point lies Distance from From, towards To.
towards(p(X1, Y1), p(X2, Y2), Distance, p(X, Y)) :-
    Share is Distance / max(1.0e-9, sqrt((X2 - X1) ** 2 + (Y2 - Y1) ** 2)),
    X is X1 + (X2 - X1) * Share, Y is Y1 + (Y2 - Y1) * Share.

% Point lies Along the way from From to To, and Aside of that line.
beside(p(X1, Y1), p(X2, Y2), p(X, Y), Along, Aside) :-
    Length is max(1.0e-9, sqrt((X2 - X1) ** 2 + (Y2 - Y1) ** 2)),
    Along is ((X - X1) * (X2 - X1) + (Y - Y1) * (Y2 - Y1)) / Length,
    Aside is ((Y - Y1) * (X2 - X1) - (X - X1) * (Y2 - Y1)) / Length.

% The direction of a line, from 0 up to 180 degrees.
slope(p(X1, Y1), p(X2, Y2), Degrees) :-
    Degrees is round(atan2(Y2 - Y1, X2 - X1 + 1.0e-12) * 1800 / pi) mod 1800 / 10.0.

% The angle between two slopes, from 0 to 90 degrees.
between_slopes(One, Other, Degrees) :- Degrees is 90 - abs(90 - abs(One - Other)).

% The angle between two lines, likewise.
between_lines(A, B, C, D, Degrees) :- slope(A, B, One), slope(C, D, Other), between_slopes(One, Other, Degrees).

% Where the endless lines through A and B and through C and D cross. They must not be parallel.
crossing(A, B, C, D, At) :-
    beside(C, D, A, _, FromA), beside(C, D, B, _, FromB), apart(A, B, Length),
    Distance is Length * FromA / (FromA - FromB + 1.0e-12), towards(A, B, Distance, At).

% Rounded is Number to Figures significant figures.
figures(Number, Figures, Rounded) :-
    (   Number =:= 0
    ->  Rounded = 0
    ;   Decimals is Figures - 1, format(atom(Text), '~*e', [Decimals, Number]), atom_number(Text, Rounded)
    ).

tidy(p(X, Y), p(U, V)) :- figures(X, 6, U), figures(Y, 6, V).

centre(Points, p(X, Y)) :-
    aggregate_all(max(U), member(p(U, _), Points), Right), aggregate_all(min(U), member(p(U, _), Points), Left),
    aggregate_all(max(V), member(p(_, V), Points), Bottom), aggregate_all(min(V), member(p(_, V), Points), Top),
    X is (Left + Right) / 2, Y is (Top + Bottom) / 2.

% The convex hull of some points, without the corners that stand out by less than Slack.
hull(Points, Slack, Hull) :-
    sort(Points, Rising), reverse(Rising, Falling),
    foldl(hull_step(Slack), Rising, [], [_|Lower]), foldl(hull_step(Slack), Falling, [], [_|Upper]),
    append(Lower, Upper, Hull).

hull_step(Slack, Next, [Last, Before|Rest], Chain) :-
    beside(Before, Next, Last, _, Aside), Aside > -Slack, !,
    hull_step(Slack, Next, [Before|Rest], Chain).
hull_step(_, Next, Chain, [Next|Chain]).

area([First|Rest], Area) :-
    foldl(swept(First), Rest, First-0, _-Twice), Area is abs(Twice) / 2.

swept(p(X0, Y0), p(X, Y), p(U, V)-Before, p(X, Y)-After) :-
    After is Before + (U - X0) * (Y - Y0) - (X - X0) * (V - Y0).
