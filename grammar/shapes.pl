% Compound shapes. Called with free points, one lists the shapes of a drawing; with bound points, it
% tests the ink there. Their docs and English phrases are in the table of predicates.

triangle(A, B, C) :-
    corner(A, B, C),
    stroke(C, A).

rectangle(A, B, C, D) :-
    corner(A, B, C),
    right_angle(A, B, C),
    opposite(A, B, C, D),
    stroke(C, D),
    stroke(D, A).

parallelogram(A, B, C, D) :-
    corner(A, B, C),
    opposite(A, B, C, D),
    stroke(C, D),
    stroke(D, A).

spur(From, End) :-
    stroke(From, End),
    stops(From, End).

bar(From, To) :-
    whole_stroke(From, To),
    stops(From, To),
    stops(To, From).

plate(Frame, From, To, Width) :-
    thick(Frame, From, To, Width),
    stops(From, To),
    stops(To, From).

arrowhead(Barb, Tip, Other) :-
    corner(Barb, Tip, Other),
    stops(Tip, Barb),
    stops(Tip, Other).

at_least(Count, []) :-
    Count =< 0.
at_least(Count, [Goal|Goals]) :-
    (   call(Goal)
    ->  Left is Count - 1
    ;   Left = Count
    ),
    at_least(Left, Goals).
