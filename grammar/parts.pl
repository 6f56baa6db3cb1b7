% Parts as a draughtsman gives them: a shape with its place and its sizes. The learner folds its clauses
% into these, in this order. Their docs and English phrases are in the table of predicates.

circle_about(Frame, Centre, Radius) :-
    step(Frame, Centre, right, Radius, Rim),
    circle(Centre, Rim).

dot(Frame, Centre, Radius) :-
    step(Frame, Centre, right, Radius, Rim),
    disc(Centre, Rim).

oblong(Frame, Centre, Width, Height, A, B, C, D) :-
    box(Frame, Centre, Width, Height, A, B, C, D),
    rectangle(A, B, C, D).

oblong(Frame, Centre, Width, Height) :-
    oblong(Frame, Centre, Width, Height, _, _, _, _).

square(Frame, Centre, Side) :-
    oblong(Frame, Centre, Side, Side).

parallelogram_on(A, B, C, D) :-
    opposite(A, B, C, D),
    parallelogram(A, B, C, D).

solid_block(Frame, Centre, Width, Height) :-
    box(Frame, Centre, Width, Height, A, B, C, D),
    solid([A, B, C, D]).

triangle_pointing(Frame, Tip, Direction, Length, Width, Base, A, B) :-
    wedge(Frame, Tip, Direction, Length, Width, Base, A, B),
    triangle(A, B, Tip).

triangle_pointing(Frame, Tip, Direction, Length, Width, Base) :-
    triangle_pointing(Frame, Tip, Direction, Length, Width, Base, _, _).

solid_arrow(Frame, Tip, Direction, Length, Width, Base) :-
    wedge(Frame, Tip, Direction, Length, Width, Base, A, B),
    solid([A, B, Tip]).

open_arrow(Frame, Tip, Direction, Length, Width) :-
    wedge(Frame, Tip, Direction, Length, Width, _, A, B),
    arrowhead(A, Tip, B).

bow(Frame, Crest, Direction, Rise, Width, From, To) :-
    wedge(Frame, Crest, Direction, Rise, Width, _, From, To),
    arc(From, Crest, To).

crossbar(Frame, Middle, Direction, Length, From, To) :-
    span(Frame, Middle, Direction, Length, From, To),
    bar(From, To).

crossbar(Frame, Middle, Direction, Length) :-
    crossbar(Frame, Middle, Direction, Length, _, _).

thick_bar(Frame, Middle, Direction, Length, Width, From, To) :-
    span(Frame, Middle, Direction, Length, From, To),
    plate(Frame, From, To, Width).

thick_bar(Frame, Middle, Direction, Length, Width) :-
    thick_bar(Frame, Middle, Direction, Length, Width, _, _).

bar_from(Frame, From, Direction, Length) :-
    step(Frame, From, Direction, Length, To),
    bar(From, To).

stroke_through(Frame, Middle, Direction, Length, From, To) :-
    span(Frame, Middle, Direction, Length, From, To),
    stroke(From, To).

blank_through(Frame, Middle, Direction, Length) :-
    span(Frame, Middle, Direction, Length, From, To),
    clear(From, To).

stem(Frame, From, Direction, Length, To) :-
    step(Frame, From, Direction, Length, To),
    stroke(From, To).

tail(Frame, From, Direction, Length, End) :-
    step(Frame, From, Direction, Length, End),
    spur(From, End).

lead_beyond(Frame, From, Direction, Gap, Length) :-
    step(Frame, From, Direction, Gap, Root),
    lead(Frame, Root, Direction, Length).

leads_left_and_right(Frame, Left, Right, Length) :-
    lead(Frame, Left, left, Length),
    lead(Frame, Right, right, Length).

leads_up_and_down(Frame, Top, Bottom, Length) :-
    lead(Frame, Top, up, Length),
    lead(Frame, Bottom, down, Length).
