% Dimension sets: from arrowheads, dimension lines, extension lines and text to what is measured.
%
% dimension(Kind, Text, Size, Drawn, Measured): Size is in the file's units, or in degrees for an angle.
% Drawn is the dimension line, and Measured is between(P, Q) for the two points that it is about.

:- extends(geometry).

:- terminals([pen/1, line/5, arc/6, text/4, lettering/3]).
:- chr_constraint note/4, stop/5, rim/4, end/5, other_end/2, span/6, candidate/6, caption/3, dimension/5, arrowhead/1.
:- start(dimension/5).
:- scratch([pen/1, line/5, arc/6, text/4, lettering/3, note/4, stop/5, rim/4, end/5, other_end/2, span/6, candidate/6,
            caption/3]).

% An arrowhead stands out from its line by more than this many pens.
least_barb(Width, Spread) :- Spread is 0.7 + 0.6 * Width.
% A line may be traced only as far as its arrowhead.
longest_head(Pen, Length) :- Length is 20 * Pen.


:- phase(notes).

read @ text(T, Text, Box, Height) <=> is_measure(Text) | note(T, Text, Box, Height).
unread @ lettering(T, Box, Height) <=> \+ ( text(_, _, Own, _), near(Box, Own, 0) ),
    \+ ( note(_, _, Own, _), near(Box, Own, 0) ) |
    note(T, '', Box, Height).


:- phase(stops).
% stop(At, Back, Width, Where, Foot): a line comes from Back to At, where something crosses it squarely.
% Foot is the far end of that extension line.

on_line @ pen(Pen), line(_, A, B, Width, _), line(_, C, D, _, _) ==>
    longest_head(Pen, Head), near(line(A, B), line(C, D), Head), between_lines(A, B, C, D, Degrees), Degrees > 80,
    crossing(A, B, C, D, Exact), near(Exact, line(C, D), 3 * Pen), apart(C, D, Length), Length > 8 * Pen |
    tidy(Exact, At), farther(At, C, D, Foot), stop(At, A, Width, straight, Foot), stop(At, B, Width, straight, Foot).

rim @ arc(_, Centre, Radius, From, Via, To), pen(Pen) ==> Radius > 10 * Pen |
    Centre = p(X, Y), Left is X - Radius, Top is Y - Radius, Right is X + Radius, Bottom is Y + Radius,
    rim(box(p(Left, Top), p(Right, Bottom)), Centre, Radius, path([From, Via, To])).

% A line that runs along a radius, and ends on the rim.
on_rim @ pen(Pen), line(_, A, B, Width, _), rim(Box, Centre, Radius, _) ==>
    near(line(A, B), Box, 0), beside(A, B, Centre, _, Aside), abs(Aside) < 3 * Pen + 0.05 * Radius |
    longest_head(Pen, Head), rim_stops(A, B, Width, Centre, Radius, Head), rim_stops(B, A, Width, Centre, Radius, Head).

% An arc that ends on a line through its centre.
on_arc @ pen(Pen), line(_, C, D, _, _), rim(Box, Centre, Radius, path([From, Via, To])) ==>
    near(line(C, D), Box, 0), From \== To, beside(C, D, Centre, _, Aside), abs(Aside) < 3 * Pen + 0.15 * Radius,
    longest_head(Pen, Head), member(End, [From, To]), near(End, line(C, D), Head) |
    beside(C, D, End, Along, _), towards(C, D, Along, Exact), tidy(Exact, At), farther(At, C, D, Foot),
    square_towards(At, Foot, Via, Back), stop(At, Back, 1, curved(Centre), Foot).


:- phase(ends).
% end(At, Inward, Style, Where, Foot): a dimension may run from At towards Inward.

stub @ pen(Pen) \ stop(At, Back, _, straight, _) <=> near(At, Back, 6 * Pen) | true.

in_note @ note(_, _, Box, _) \ stop(At, _, _, _, _) <=> near(At, Box, 0) | true.

same_end @ end(At, Inward, _, _, Foot), pen(Pen) \ end(There, Back, _, _, Other) <=>
    near(At, There, 5 * Pen), beside(At, Inward, Back, Along, Aside), abs(Aside) < 0.3 * Along,
    apart(At, Foot, Long), apart(There, Other, Short), Long >= Short | true.

arrow @ stop(At, Back, Width, Where, Foot) <=>
    barbs(At, Back, Spread), least_barb(Width, Least), Spread >= Least | end(At, Back, arrow, Where, Foot).

% A tick is a short stroke through the crossing, at half a right angle.
tick @ pen(Pen) \ stop(At, Back, _, straight, Foot) <=> is_ticked(At, Back, Pen) | end(At, Back, tick, straight, Foot).


:- phase(spans).
% span(From, To, Kind, Size, FootFrom, FootTo)

angle @ end(P, _, _, curved(Centre), FootP), end(Q, _, _, curved(Centre), FootQ) ==>
    in_order(P, Q), crossing(P, FootP, Q, FootQ, Vertex), beside(Vertex, P, Q, Along, Aside) |
    Degrees is abs(atan2(Aside, Along)) * 180 / pi, span(P, Q, angle, Degrees, FootP, FootQ).

diameter @ end(P, _, _, rim(Centre, _), _), end(Q, _, _, rim(Centre, Radius), _) ==>
    in_order(P, Q), apart(P, Q, Size), Size > 1.9 * Radius | span(P, Q, diameter, Size, P, Q).

% Two ends of one style face each other.
facing @ pen(Pen), end(P, Inward, Style, straight, FootP), end(Q, Back, Style, straight, FootQ) ==>
    in_order(P, Q), beside(P, Inward, Q, Size, Aside), Size > 6 * Pen, abs(Aside) < 1.5 * Pen + 0.012 * Size,
    beside(Q, Back, P, Return, Off), Return > 0, abs(Off) < 2 * Pen + 0.03 * Size |
    span(P, Q, linear, Size, FootP, FootQ).

% Where there is no room, the arrows stand outside and point at each other.
outside @ pen(Pen), end(P, Outward, arrow, straight, FootP), end(Q, Back, arrow, straight, FootQ) ==>
    near(P, Q, 45 * Pen), in_order(P, Q), beside(P, Outward, Q, Along, Aside), Along < -6 * Pen, abs(Aside) < 2 * Pen,
    beside(Q, Back, P, Return, _), Return < 0 |
    Size is -Along, span(P, Q, narrow, Size, FootP, FootQ).

shortest_from @ span(P, Q, _, Near, _, _), pen(Pen) \ span(Same, R, _, Far, _, _) <=>
    near(P, Same, 2 * Pen), Near =< Far, near(Q, line(Same, R), 3 * Pen) | true.
shortest_to @ span(P, Q, _, Near, _, _), pen(Pen) \ span(R, Same, _, Far, _, _) <=>
    near(Q, Same, 2 * Pen), Near =< Far, near(P, line(R, Same), 3 * Pen) | true.

radius @ end(At, Back, arrow, rim(_, Radius), _) ==>
    \+ span(At, _, _, _, _, _), \+ span(_, At, _, _, _, _) | span(Back, At, radius, Radius, At, At).


:- phase(captions).
% A note stands on its line or beside it. Each goes to the nearest line, and each line takes its nearest.

beside_line @ span(P, Q, Kind, _, _, _), pen(Pen), note(T, Text, Box, Height) ==>
    near(Box, line(P, Q), 60 * Pen), Box = [Start, End, Top, _], midway(Start, Top, Centre),
    apart(Centre, line(P, Q), Gap), apart(P, Q, Length), apart(Start, End, Width),
    midway(P, Q, Middle), apart(Centre, Middle, Off),
    (   memberchk(Kind, [angle, narrow]) -> Gap < 3 * Height + 0.3 * Length + Width
    ;   between_lines(P, Q, Start, End, Degrees), ( Degrees < 15 -> Gap < 2 * Height ; Gap < Height / 2 ),
        Off < Length / 2 + Width + Height
    ) |
    Cost is Gap + 0.2 * Off, candidate(P, Q, T, Text, Width, Cost).

line_is_served @ caption(line(P, Q), _, _) \ candidate(P, Q, _, _, _, _) <=> true.
note_is_taken @ caption(_, T, _) \ candidate(_, _, T, _, _, _) <=> true.

take_nearest @ candidate(P, Q, T, Text, Width, Cost) <=>
    \+ ( candidate(P, Q, _, _, _, Less), Less < Cost ), \+ ( candidate(_, _, T, _, _, Less), Less < Cost ) |
    caption(line(P, Q), T, Text-Width).


:- phase(dimensions).

% The line is inked from end to end, but for where its note stands.
captioned @ span(P, Q, Kind, Size, FootP, FootQ), caption(line(P, Q), _, Text-Width), pen(Pen) ==>
    is_drawn(Kind, P, Q, 1.3 * Width + 14 * Pen) | measured(Kind, Text, Size, line(P, Q), between(FootP, FootQ)).

% A tick does not say which of its two lines is the dimension line, but a note does.
extension @ pen(Pen), dimension(linear, _, _, line(A, B), _), caption(line(A, B), _, _) \ span(P, Q, _, _, _, _) <=>
    near(line(P, Q), line(A, B), 3 * Pen), between_lines(P, Q, A, B, Degrees), Degrees > 80,
    \+ caption(line(P, Q), _, _), \+ ( end(P, _, arrow, _, _), end(Q, _, arrow, _, _) ) | true.

% Where the notes cannot be read, a short one may have been missed.
bare @ span(P, Q, Kind, Size, FootP, FootQ), pen(Pen) ==>
    \+ ( caption(_, _, Text-_), Text \== '' ),
    \+ caption(line(P, Q), _, _), Kind \== radius, is_drawn(Kind, P, Q, min(0.5 * Size, 40 * Pen)) |
    measured(Kind, '', Size, line(P, Q), between(FootP, FootQ)).


:- phase(feet).
% An extension line that serves several dimensions ends just past the outermost. Its other end is the foot.

ends @ end(_, _, _, straight, Foot), line(_, Foot, Other, _, _) ==> other_end(Foot, Other).
ends @ end(_, _, _, straight, Foot), line(_, Other, Foot, _, _) ==> other_end(Foot, Other).

first_foot @ pen(Pen), dimension(linear, _, _, Outer, _),
             other_end(F, Other) \ dimension(linear, Text, Size, Drawn, between(F, G)) <=>
    near(F, Outer, 12 * Pen), \+ ( dimension(linear, _, _, Inner, _), near(Other, Inner, 12 * Pen) ),
    \+ near(Other, Outer, 12 * Pen) |
    dimension(linear, Text, Size, Drawn, between(Other, G)).
second_foot @ pen(Pen), dimension(linear, _, _, Outer, _),
              other_end(G, Other) \ dimension(linear, Text, Size, Drawn, between(F, G)) <=>
    near(G, Outer, 12 * Pen), \+ ( dimension(linear, _, _, Inner, _), near(Other, Inner, 12 * Pen) ),
    \+ near(Other, Outer, 12 * Pen) |
    dimension(linear, Text, Size, Drawn, between(F, Other)).


:- phase(remains).

unused @ end(At, _, arrow, _, _) <=> \+ dimension(_, _, _, line(At, _), _), \+ dimension(_, _, _, line(_, At), _) |
    arrowhead(At).


measured(Kind, Text, Size, Drawn, Feet) :-
    figures(Size, 4, Rounded), ( Kind == narrow -> Shown = linear ; Shown = Kind ),
    dimension(Shown, Text, Rounded, Drawn, Feet).

is_drawn(Kind, P, Q, Break) :-
    ( memberchk(Kind, [angle, narrow]) -> true ; apart(P, Q, Length), inked(P, Q, Share),
      (0.92 - Share) * Length < Break ).

% Puts any two points in an order that a little skew does not change.
in_order(p(X, Y), p(U, V)) :- X + 0.3 * Y < U + 0.3 * V.

rim_stops(End, Back, Width, Centre, Radius, Reach) :-
    towards(Centre, End, Radius, Exact), tidy(Exact, At),
    ( near(At, End, Reach) -> stop(At, Back, Width, rim(Centre, Radius), At) ; true ).

% Point lies square to the line from At to Foot, on the side of Via.
square_towards(p(X, Y), p(U, V), Via, p(A, B)) :-
    beside(p(X, Y), p(U, V), Via, _, Aside), A is X - sign(Aside) * (V - Y), B is Y + sign(Aside) * (U - X).

% A number, with no more letters than a unit or a sign such as R has.
is_measure(Text) :-
    atom_chars(Text, Chars), once(( member(Digit, Chars), char_type(Digit, digit(_)) )),
    aggregate_all(count, ( member(Letter, Chars), \+ ( upcase_atom(Letter, Letter), downcase_atom(Letter, Letter) ) ),
      Letters),
    Letters =< 3.

farther(At, From, To, Foot) :- apart(At, From, One), apart(At, To, Other), ( One > Other -> Foot = From ; Foot = To ).

is_ticked(At, Back, Pen) :-
    member(Side, [1, -1]), diagonal(At, Back, Side, 2.5 * Pen, A), diagonal(At, Back, Side, 4.5 * Pen, B),
    inked(A, B, Here), Here > 0.7,
    diagonal(At, Back, Side, -2.5 * Pen, C), diagonal(At, Back, Side, -4.5 * Pen, D), inked(C, D, There), There > 0.7,
    diagonal(At, Back, Side, 24 * Pen, E), diagonal(At, Back, Side, 30 * Pen, F), inked(E, F, Beyond), Beyond < 0.8,
    Other is -Side, diagonal(At, Back, Other, 5 * Pen, G), diagonal(At, Back, Other, -5 * Pen, H), inked(G, H, Across),
    Across < 0.95, !.

% The point that lies Distance from At, half a right angle to one Side of the way to Back.
diagonal(p(X, Y), Back, Side, Distance, p(U, V)) :-
    towards(p(X, Y), Back, Distance / sqrt(2), p(A, B)), U is A - Side * (B - Y), V is B + Side * (A - X).
