% Repeated texture: from evenly spaced lines to regions of hatching, stairs and tiles.
%
% texture(Kind, Outline, Degrees, Spacing, Lines): the spacing is in the file's units.

:- extends(geometry).

:- terminals([pen/1, line/5]).
:- chr_constraint rule/5, next/4, even(+node, +node, +), in(+node, +, +, +), pitch(+node, +), run/1, family/8,
                  texture/5.
:- start(texture/5).
:- scratch([pen/1, line/5, rule/5, next/4, even/3, in/4, pitch/2, run/1, family/8]).

% In widths of the sheet's thin pen.
widest_spacing(45).
finest_tread(9).
fewest_lines(5).


:- phase(rules).

% Lines are turned to run one way, so that "the next one" is on the same side of all.
rule @ pen(Pen) \ line(L, A, B, _, continuous) <=>
    apart(A, B, Length), Length > 6 * Pen |
    slope(A, B, Slope), A = p(X, Y), B = p(U, V),
    ( (U - X) + 0.41 * (V - Y) > 0 -> rule(L, A, B, Slope, Length) ; rule(L, B, A, Slope, Length) ).


:- phase(neighbours).

nearest @ next(L, _, Near, _), pen(Pen) \ next(L, _, Far, _) <=> Far > Near + 2 * Pen | true.

beside @ pen(Pen), rule(L, A, B, Slope, Length), rule(M, C, D, Other, Second) ==>
    widest_spacing(Widest), near(line(A, B), line(C, D), Widest * Pen),
    between_slopes(Slope, Other, Degrees), Degrees < 1.5 + 90 * Pen / min(Length, Second),
    beside(A, B, C, Start, One), beside(A, B, D, End, Two), Gap is (One + Two) / 2, Gap > 1.5 * Pen,
    min(Length, End) - max(0, Start) > 0.4 * min(Length, Second),
    abs(Length - Second) < max(4 * Gap, 0.5 * max(Length, Second)) |
    next(L, M, Gap, Slope).


:- phase(runs).

% Three lines with two like gaps start a run.
even @ next(L, M, One, _), next(M, N, Other, _), pen(Pen) ==>
    abs(One - Other) < 0.6 * Pen + 0.07 * One | even(L, M, One), even(M, N, Other).


:- phase(members).

member @ rule(L, A, B, Slope, Length) ==> findall(x, even(L, _, _), Out), findall(x, even(_, L, _), In),
    Out-In \== []-[] |
    in(L, line(A, B), Slope, Length).


:- phase(families).

% The lines of a run become one node, which takes over their facts.
joined @ even(F, F, Gap) <=> pitch(F, Gap).
merge @ even(F, G, Gap) <=> Old is max(F, G), New is min(F, G), pitch(New, Gap), embed(Old, New).


:- phase(regions).
% family(Id, Outline, Area, Slope, Spacing, Count, Shortest, Longest)

one_run @ run(F) \ run(F) <=> true.
run @ pitch(F, _) ==> run(F).

family @ pen(Pen), run(F) ==>
    findall(Length-Slope-Line, in(F, Line, Slope, Length), Members), length(Members, Count), fewest_lines(Fewest),
    Count >= Fewest,
    findall(Gap, pitch(F, Gap), Gaps) |
    summary(Members, Gaps, Pen, Outline, Area, Way, Spacing, Short, Long),
    family(F, Outline, Area, Way, Spacing, Count, Short, Long).


:- phase(textures).

% A lost line or a notch cuts a family in two.
rejoin @ pen(Pen) \ family(F, One, _, Slope, Spacing, M, Short, Long), family(_, Other, _, Like, Pitch, N, _, _) <=>
    near(One, Other, 25 * Pen), M >= N, Spacing < 14 * Pen, between_slopes(Slope, Like, Degrees), Degrees < 1.5,
    abs(Spacing - Pitch) < 0.03 * Spacing,
    near(One, Other, 2.3 * Spacing) |
    append(One, Other, All), hull(All, Pen, Outline), area(Outline, Area), Count is M + N,
    family(F, Outline, Area, Slope, Spacing, Count, Short, Long).

% Two families that cover each other.
grid @ pen(Pen) \ family(_, One, Area, Slope, Spacing, M, _, _), family(_, Other, Second, Across, Pitch, N, _, _) <=>
    near(One, Other, 0), Slope =< Across, between_slopes(Slope, Across, Degrees), Degrees > 40,
    append(One, Other, All), hull(All, Pen, Outline), area(Outline, Whole), min(Area, Second) > 0.55 * Whole |
    Count is M + N, figures(Spacing, 3, Rounded), finest_tread(Finest),
    (   min(Spacing, Pitch) > Finest * Pen, is_square(Slope)
    ->  texture(tiles, Outline, Slope, Rounded, Count)
    ;   texture(cross_hatching, Outline, Slope, Rounded, Count)
    ).

% Treads are equal, stand square between their strings, and are a few times as wide as they are deep.
stairs @ pen(Pen) \ family(_, Outline, _, Slope, Spacing, Count, Short, Long) <=>
    finest_tread(Finest), Spacing > Finest * Pen, Short > 0.85 * Long, Long > 1.8 * Spacing, Long < 12 * Spacing,
    is_flush(Outline, Slope, Long) |
    figures(Spacing, 3, Rounded), texture(stairs, Outline, Slope, Rounded, Count).

hatching @ family(_, Outline, _, Slope, Spacing, Count, _, Long) <=>
    Long > 2 * Spacing | figures(Spacing, 3, Rounded), texture(hatching, Outline, Slope, Rounded, Count).


summary(Members, Gaps, Pen, Outline, Area, Slope, Spacing, Short, Long) :-
    findall(Point, ( member(_-_-line(A, B), Members), member(Point, [A, B]) ), Points),
    hull(Points, Pen, Outline), area(Outline, Area),
    msort(Members, Sorted), part_way(Sorted, 0.25, Short-_-_), part_way(Sorted, 0.75, Long-Slope-_),
    msort(Gaps, Rising), part_way(Rising, 0.5, Spacing).

part_way(List, Share, Item) :- length(List, Count), Index is floor(Share * Count), nth0(Index, List, Item).

is_square(Slope) :- between_slopes(Slope, 0, Degrees), abs(Degrees - 45) > 35.

% Seen along the lines, the region is no wider than one of them.
is_flush(Outline, Slope, Length) :-
    findall(Along, ( member(p(X, Y), Outline), Along is X * cos(Slope * pi / 180) + Y * sin(Slope * pi / 180) ), All),
    max_list(All, Most), min_list(All, Least), Most - Least < 1.25 * Length.
