% Where wires join. `glyphlog nets` runs these conventions; give it a changed copy with --conventions.
%
% Current spreads from the symbols' leads, so a stroke that no lead reaches conducts nothing.
% Lengths are in widths of the sheet's thin pen.

:- terminals([pen/1, wire/5, bend/3, meet/7, in_line/5, lead/3, touch/3, port/4, symbol/3, tag/3, text/4]).
:- chr_constraint option/1, joint/4, corner/3, tee/3, dot/2, gap/5, dash/1, outline/1, feeds/4, live/1,
                  plain_dot/1, dotted/0, label/5, join/4, attached/4, named/2.

% The nets are made of join(Wire, Wire, Where, Why) and attached(Wire, Symbol, Port, Where).
% A join is listed as doubtful unless Why is `sure`.
:- results([join/4, attached/4, named/2]).
:- scratch([pen/1, wire/5, bend/3, meet/7, in_line/5, lead/3, touch/3, port/4, symbol/3, tag/3, text/4,
            option/1, joint/4, corner/3, tee/3, dot/2, gap/5, dash/1, outline/1, feeds/4, live/1,
            plain_dot/1, dotted/0, label/5]).

% A wire ends at a point if it runs on, or stops short, by no more than this.
ends(Overrun) :- abs(Overrun) =< 1.6.
runs_on(Overrun) :- Overrun > 1.6.
% A dot is wider than two wires can make their meeting.
is_dot(Blob, Width, Other) :- Blob >= max(3, 1.2 * max(Width, Other) + 1.7).
longer_than_letters(Length) :- Length > 9.
is_break(Gap) :- Gap =< 6.
is_dash(Length, Gap) :- Length < 5 * Gap + 6.
far_apart(One, Other, Pen) :- apart(One, Other, Distance), Distance > 6 * Pen.


:- phase(meetings).
% A meeting that no production takes is a plain crossing, or a miss.

plain_dot @ wire(A, _, _, LengthA, WidthA), wire(B, _, _, LengthB, WidthB),
            meet(A, Over, B, Through, At, Degrees, Blob) ==>
    is_dot(Blob, WidthA, WidthB), Over > -Blob, Through > Blob, Degrees > 85,
    longer_than_letters(min(LengthA, LengthB)) |
    plain_dot(At).

dot @ wire(A, _, _, _, WidthA), wire(B, _, _, _, WidthB) \ meet(A, Over, B, _, At, _, Blob) <=>
    is_dot(Blob, WidthA, WidthB), Over > -Blob |
    joint(A, B, At, sure), dot(A, At), dot(B, At).

break_at_dot @ wire(A, _, _, Length, WidthA), wire(B, _, _, Other, WidthB),
               meet(A, _, B, Through, At, Degrees, Blob) ==>
    is_dot(Blob, WidthA, WidthB), Through > -Blob, Degrees > 80, longer_than_letters(min(Length, Other)) |
    joint(A, B, At, 'break at a dot').

corner @ meet(A, OverA, B, OverB, At, Degrees, _) <=>
    ends(OverA), ends(OverB), Degrees > 25 |
    corner(A, B, At), corner(B, A, At).

tee @ meet(Stem, Over, Bar, Through, At, Degrees, _) ==>
    ends(Over), runs_on(Through), Degrees > 60 |
    tee(Stem, Bar, At).

one_line @ in_line(A, B, At, _, Gap) <=> Gap =< 1 | joint(A, B, At, sure).

gap @ in_line(A, B, EndA, EndB, Gap) <=> gap(A, B, EndA, EndB, Gap), gap(B, A, EndB, EndA, Gap).


:- phase(outlines).

% A blot or two on a scan do not make a habit.
dots_are_used @ pen(_) ==>
    findall(At, ( plain_dot(At) ), Dots), sort(Dots, [_, _, _|_]) | dotted.

one_outline @ outline(W) \ outline(W) <=> true.

inside_symbol @ symbol(_, _, Body), pen(Pen) \ gap(_, _, End, Facing, _) <=>
    near(End, Body, Pen), near(Facing, Body, Pen) | true.

only_nearest @ gap(A, _, End, _, Near) \ gap(A, _, End, _, Far) <=> Near + 1 < Far | true.

rounded_corner @ bend(Arc, At, _), joint(Arc, A, _, _), joint(Arc, B, _, _) ==> corner(A, B, At).
tight_corner @ pen(Pen), meet(A, OverA, B, OverB, At, Degrees, _), bend(_, Via, Radius) ==>
    OverB < -1.6, OverB - OverA < 2, Degrees > 80, near(At, Via, 6 * Pen), Radius > -OverA, Radius < -3 * OverA |
    corner(A, B, At), corner(B, A, At).

% A loop of wire would join a thing to itself, so strokes that close are a box, a frame or a table.
box @ corner(A, B, P), corner(B, C, Q), corner(C, D, R), corner(D, A, S), pen(Pen) ==>
    A < B, A < C, A < D, B < D,
    far_apart(P, Q, Pen), far_apart(Q, R, Pen), far_apart(R, S, Pen), far_apart(S, P, Pen) |
    outline(A), outline(B), outline(C), outline(D).

triangle @ corner(A, B, P), corner(B, C, Q), corner(C, A, R), pen(Pen) ==>
    A < B, B < C, far_apart(P, Q, Pen), far_apart(Q, R, Pen), far_apart(R, P, Pen) |
    outline(A), outline(B), outline(C).

circle @ wire(W, At, At, _, _) ==> outline(W).

ruling @ tee(W, A, _), tee(W, B, _), outline(A), outline(B), corner(A, Side, _), corner(Side, B, _) ==>
    A < B | outline(W).

% Where dots are used, a stroke with three bare tees and no dot is the side of a chip.
side_with_pins @ tee(_, Side, _), dotted ==>
    \+ outline(Side), \+ dot(Side, _), \+ lead(Side, _, _),
    \+ ( joint(Lead, Side, _, _), lead(Lead, _, _) ),
    findall(Pin, ( tee(Pin, Side, _), wire(Pin, _, _, Length, _), longer_than_letters(Length) ), [_, _, _|_]) |
    outline(Side).

dashes @ gap(W, A, End, _, Gap), gap(W, B, Other, _, Like), wire(W, _, _, Length, _) ==>
    A < B, End \== Other, abs(Gap - Like) < 1, is_dash(Length, Gap), \+ lead(W, _, _), \+ dot(W, _) |
    dash(W).


:- phase(joints).

bend @ corner(A, B, At) ==> A < B, \+ outline(A), \+ outline(B) | joint(A, B, At, sure).

% A wire that is drawn broken where it passes another carries on beyond it.
passes_under @ meet(A, Over, Crossed, Through, At, _, _), meet(B, Other, Crossed, _, _, _, _),
               gap(A, B, EndA, EndB, _), wire(A, _, _, Length, _), pen(Pen) ==>
    A < B, Over < 0, Other < 0, abs(Over - Other) < 2, runs_on(Through), longer_than_letters(Length),
    near(At, line(EndA, EndB), Pen), \+ outline(Crossed), \+ dash(A), \+ dash(B) |
    joint(A, B, At, 'gap at a crossing').

% A break is bridged if two loose ends face each other across it. The plates of a capacitor that
% no rule found are not loose ends, and neither are two corners.
break @ gap(A, B, EndA, EndB, Gap), pen(Pen) ==>
    A < B, is_break(Gap), \+ dash(A), \+ dash(B),
    \+ ( tee(A, Bar, At), tee(B, Other, There), Other \== Bar,
         near(At, EndA, 2 * Pen), near(There, EndB, 2 * Pen) ),
    \+ ( corner(A, _, At), corner(B, _, There), near(At, EndA, 2 * Pen), near(There, EndB, 2 * Pen) ) |
    joint(A, B, EndA, break).

broken_corner @ meet(A, OverA, B, OverB, At, Degrees, _), wire(A, _, _, LengthA, _), wire(B, _, _, LengthB, _) ==>
    Degrees > 80, OverA >= -4, OverB =< 1.6, OverA + OverB > -6,
    longer_than_letters(min(LengthA, LengthB)),
    \+ ( gap(B, _, End, _, Gap), is_break(Gap), pen(Pen), near(End, At, 3 * Pen) ) |
    joint(A, B, At, 'broken corner').

% A wire that carries on beyond another, after a break or in another stroke, only crosses it.
crossing @ joint(Stem, Next, Near, _), meet(Next, _, Bar, _, _, _, _), wire(Stem, From, To, _, _),
           wire(Next, Start, End, _, _), pen(Pen) \ tee(Stem, Bar, At) <=>
    near(Near, At, 6 * Pen), \+ lead(Next, _, _), beyond(From, To, At, Start, End, Pen) | true.
crossing @ joint(Next, Stem, Near, _), meet(Next, _, Bar, _, _, _, _), wire(Stem, From, To, _, _),
           wire(Next, Start, End, _, _), pen(Pen) \ tee(Stem, Bar, At) <=>
    near(Near, At, 6 * Pen), \+ lead(Next, _, _), beyond(From, To, At, Start, End, Pen) | true.

beyond(From, To, At, Start, End, Pen) :-
    apart(Start, line(From, To), One), apart(End, line(From, To), Other), max(One, Other) > 3 * Pen,
    near(At, line(Start, End), 6 * Pen).

both_ways @ joint(A, B, At, Why) <=> feeds(A, B, At, Why), feeds(B, A, At, Why).


:- phase(current).

one_live @ live(W) \ live(W) <=> true.

from_lead @ lead(W, Symbol, N), port(Symbol, N, _, End) ==> attached(W, Symbol, N, End), live(W).

% A wire that ends on a body is a port too. Beside a symbol's own leads, it must be longer than any barb.
on_body @ wire(W, _, _, Length, _) \ touch(W, Symbol, At) <=>
    longer_than_letters(Length), \+ ( port(Symbol, _, _, _), Length < 20 ), \+ outline(W), \+ dash(W),
    \+ ( attached(_, Symbol, _, Taken), pen(Pen), near(Taken, At, 4 * Pen) ),
    \+ ( port(Symbol, _, Root, End), pen(Pen), near(line(Root, End), At, 4 * Pen) ),
    findall(N, attached(_, Symbol, N, _), Ports), length(Ports, Count) |
    Next is Count + 1, attached(W, Symbol, Next, At), live(W).

spread @ live(A) \ feeds(A, B, At, Why) <=> \+ outline(B) | join(A, B, At, Why), live(B).

% Where no dots are used, every tee joins. The first tee waits until all else has spread.
tee_to_stem @ live(Bar), wire(Stem, _, _, Length, _) \ tee(Stem, Bar, At) <=>
    \+ dotted, longer_than_letters(Length), \+ outline(Stem), \+ dash(Stem) |
    join(Bar, Stem, At, sure), live(Stem).

tee_to_bar @ live(Stem), wire(Bar, _, _, Length, _) \ tee(Stem, Bar, At) <=>
    \+ dotted, longer_than_letters(Length), \+ outline(Bar), \+ dash(Bar) |
    join(Stem, Bar, At, sure), live(Bar).

% Where dots are used, a bare tee is mostly a pin on a body or an entry to a bus. It joins only wires
% that both lead to symbols.
bare_tee @ dotted, live(Stem), live(Bar), wire(Stem, _, _, Length, _) \ tee(Stem, Bar, At) <=>
    longer_than_letters(Length) | join(Stem, Bar, At, 'tee with no dot').


:- phase(names).

supply_mark @ symbol(Symbol, Class, _), tag(Symbol, Tag, Value), attached(W, Symbol, 1, _) ==>
    \+ attached(_, Symbol, 2, _), supply_name(Class, Tag, Value, Name) |
    named(W, Name).

% A label stands on a wire, or at its loose end.
label @ live(W), pen(Pen), wire(W, From, To, _, _), text(T, Name, Box, Height) ==>
    near(Box, line(From, To), 20 * Pen), apart(Box, line(From, To), Gap), apart(Box, From, One), apart(Box, To, Other),
    min(Gap / 1.2, min(One, Other) / 2.2) < Height, \+ tag(_, Name, _), \+ tag(_, _, Name),
    \+ ( symbol(_, _, Body), near(Box, Body, 0) ),
    \+ ( tee(W, _, At), near(At, Box, 1.5 * Height), Box = [Start, End|_],
         apart(line(Start, End), line(From, To), Off), Off > 0.6 * Height ),
    is_name(Name) |
    label(T, W, Name, Gap, Box).

nearest_wire @ label(T, _, _, Near, _) \ label(T, _, _, Far, _) <=> Near =< Far | true.

labelled @ label(_, W, Name, _, _) <=> named(W, Name).

% With --by-name.
same_name @ option(by_name), named(A, Name), wire(B, At, _, _, _) \ named(B, Name) <=> join(A, B, At, sure).

supply_name(Class, Tag, Value, Name) :-
    (   mentions(Class, [ground, gnd, earth])
    ->  ( member(Name, [Value, Tag]), mentions(Name, [gnd, vss, '0v']) -> true ; Name = Class )
    ;   mentions(Class, [supply, power, rail, vcc, vdd]), \+ mentions(Class, [flag, unit]),
        member(Name, [Value, Tag]), Name \== '', \+ sub_atom(Name, 0, _, _, #)
    ->  true
    ).

mentions(Text, Words) :-
    downcase_atom(Text, Lower), member(Word, Words), sub_atom(Lower, _, _, _, Word), !.

% One word with a letter in it, and so no pin's number.
is_name(Text) :-
    \+ sub_atom(Text, _, _, _, ' '),
    sub_atom(Text, _, 1, _, Letter), char_type(Letter, alpha), \+ char_type(Letter, digit(_)), !.
