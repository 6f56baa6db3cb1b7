% Where wires join. `glyphlog nets` runs these conventions; give it a changed copy with --conventions.
%
% Current spreads from the symbols' leads, so a stroke that no lead reaches conducts nothing.
% Lengths are in widths of the sheet's thin pen.

:- extends(geometry).

:- terminals([pen/1, wire/5, bend/3, meet/7, in_line/5, lead/3, touch/3, port/4, symbol/3, tag/3, field/5,
              text/4, look/2]).
:- chr_constraint option/1, joint/4, corner/3, tee/3, dot/2, gap/5, spaced/2, dash/1, outline/1, feeds/4, live/1,
                  plain_dot/1, dotted/0, entry/3, bus/1, member_of_bus/1, border/1, block/1, caption/2, pin/3,
                  word/5, label/5, leader/2, join/4, attached/4, signal/1, named/2, global/2, sheet_pin/3,
                  sheet_path/1, off_page/2, line_number/2.

% The nets are made of join(Wire, Wire, Where, Why) and attached(Wire, Symbol, Port, Where).
% A join is listed as doubtful unless Why is `sure`. The other results tell of one wire of a net:
%
%     signal(Wire)                    It is a dash of a signal line.
%     named(Wire, Name)               It has a label, which holds on its page,
%     global(Wire, Name)              or on every page.
%     sheet_pin(Wire, Caption, Name)  It goes on as Name on the page that a sheet symbol stands for.
%     off_page(Wire, Text)            It ends in an off-page connector.
%     line_number(Wire, Number)
%
% sheet_path(Path) is what the title block calls the page.
:- results([join/4, attached/4, signal/1, named/2, global/2, sheet_pin/3, sheet_path/1, off_page/2, line_number/2]).
:- scratch([pen/1, wire/5, bend/3, meet/7, in_line/5, lead/3, touch/3, port/4, symbol/3, tag/3, field/5, text/4,
            look/2, option/1, joint/4, corner/3, tee/3, dot/2, gap/5, spaced/2, dash/1, outline/1, feeds/4, live/1,
            plain_dot/1, dotted/0, entry/3, bus/1, member_of_bus/1, border/1, block/1, caption/2, pin/3,
            word/5, label/5, leader/2]).

% A wire ends at a point if it runs on, or stops short, by no more than this.
ends(Overrun) :- abs(Overrun) =< 1.6.
runs_on(Overrun) :- Overrun > 1.6.
% A dot is wider than two wires can make their meeting.
is_dot(Blob, Width, Other) :- Blob >= max(3, max(Width, Other) + 0.2 * min(Width, Other) + 1.7).
longer_than_letters(Length) :- Length > 9.
is_break(Gap) :- Gap =< 6.
is_dash(Length, Gap) :- Length < 5 * Gap + 6.
far_apart(One, Other, Pen) :- apart(One, Other, Distance), Distance > 6 * Pen.
is_entry(Over, Degrees, Length, Bus) :- abs(Over) =< 3, abs(Degrees - 45) < 8, Length > 7, Length < 40, Bus > Length.


:- phase(meetings).
% A meeting that no production takes is a plain crossing, or a miss.

entry @ meet(E, Over, Bus, _, At, Degrees, _), wire(E, _, _, Length, _), wire(Bus, _, _, Long, _) ==>
    is_entry(Over, Degrees, Length, Long) | entry(E, Bus, At).
entry @ meet(Bus, Short, E, Over, At, Degrees, _), wire(E, _, _, Length, _), wire(Bus, _, _, Long, _) ==>
    Short > -3, is_entry(Over, Degrees, Length, Long) | entry(E, Bus, At).

plain_dot @ wire(A, _, _, LengthA, WidthA), wire(B, _, _, LengthB, WidthB),
            meet(A, Over, B, Through, At, Degrees, Blob) ==>
    is_dot(Blob, WidthA, WidthB), Over > -Blob, Through > Blob, Degrees > 85,
    longer_than_letters(min(LengthA, LengthB)) |
    plain_dot(At).

dot @ wire(A, _, _, _, WidthA), wire(B, _, _, _, WidthB) \ meet(A, Over, B, _, At, _, Blob) <=>
    is_dot(Blob, WidthA, WidthB), Over > -Blob |
    joint(A, B, At, sure), dot(A, At), dot(B, At).

break_at_dot @ pen(Pen), wire(A, _, _, Length, WidthA), wire(B, _, _, Other, WidthB),
               meet(A, _, B, Through, At, Degrees, Blob) ==>
    is_dot(Blob, WidthA, WidthB), Through > -Blob, Degrees > 80, longer_than_letters(min(Length, Other)),
    \+ ( dot(A, Own), near(Own, At, 12 * Pen), far_apart(Own, At, Pen) ) |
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
one_bus @ bus(W) \ bus(W) <=> true.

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
    outline(A), outline(B), outline(C), outline(D), block(box(P, R)).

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

% A faint wire on a scan breaks too, but not three times alike.
spaced @ gap(W, A, End, _, Gap), gap(W, B, Other, _, Like), wire(W, _, _, Length, _) ==>
    A < B, End \== Other, abs(Gap - Like) < 1, is_dash(Length, Gap), \+ lead(W, _, _), \+ dot(W, _) |
    spaced(W, Length).

dashes @ spaced(W, Length), gap(W, Next, _, _, _), spaced(Next, Like) ==> abs(Length - Like) < 2.5, \+ dash(W) | dash(W).

% A bus is a bold line with slanted entries, or a thin one with three. It conducts nothing: its members join by name.
bus @ entry(E, Bus, _), wire(Bus, _, _, _, Width), wire(E, _, _, Length, _) ==>
    \+ bus(Bus),
    findall(Other, ( entry(Other, Bus, _), wire(Other, _, _, Like, _), abs(Like - Length) < 3,
                     corner(Other, Wire, _), Wire \== Bus, wire(Wire, _, _, Long, Thin), Long > Like, Thin < 1.4 ), All),
    sort(All, Entries), length(Entries, Count), Count >= 3 - min(1, truncate(Width / 1.5)) |
    bus(Bus), outline(Bus).

bus_runs_on @ bus(A), corner(A, B, At), wire(B, _, _, _, Width) ==> Width >= 1.5, \+ entry(B, A, _) | on_bus(A, B, At).
bus_runs_on @ bus(A), tee(B, A, At), wire(B, _, _, _, Width) ==> Width >= 1.5 | on_bus(A, B, At).
bus_runs_on @ bus(A), joint(A, B, At, _), wire(B, _, _, _, Width) ==> Width >= 1.5, \+ entry(B, A, _) | on_bus(A, B, At).
bus_runs_on @ bus(A), joint(B, A, At, _), wire(B, _, _, _, Width) ==> Width >= 1.5, \+ entry(B, A, _) | on_bus(A, B, At).

on_bus(A, B, At) :- bus(B), outline(B), join(A, B, At, sure).


:- phase(joints).

border @ outline(W) ==> \+ bus(W) | border(W).

bend @ corner(A, B, At) ==> A < B, \+ outline(A), \+ outline(B) | joint(A, B, At, sure).

% A wire that is drawn broken where it passes another carries on beyond it.
passes_under @ meet(A, Over, Crossed, Through, At, _, _), meet(B, Other, Crossed, _, _, _, _),
               gap(A, B, EndA, EndB, _), wire(A, _, _, Length, _), pen(Pen) ==>
    A < B, Over < 0, Other < 0, abs(Over - Other) < 2, runs_on(Through), longer_than_letters(Length),
    near(At, line(EndA, EndB), Pen), \+ outline(Crossed), \+ dash(A), \+ dash(B) |
    joint(A, B, At, 'gap at a crossing').

% A break is bridged if two loose ends face each other across it. The plates of a capacitor that
% no rule found are not loose ends, and neither are two corners, two dots, a speck or two scraps.
break @ gap(A, B, EndA, EndB, Gap), pen(Pen), wire(A, _, _, LengthA, _), wire(B, _, _, LengthB, _) ==>
    A < B, is_break(Gap), min(LengthA, LengthB) > 2, longer_than_letters(max(LengthA, LengthB)), \+ dash(A), \+ dash(B),
    \+ ( tee(A, Bar, At), tee(B, Other, There), Other \== Bar,
         near(At, EndA, 2 * Pen), near(There, EndB, 2 * Pen) ),
    \+ ( dot(A, At), dot(B, There), near(At, EndA, 4 * Pen), near(There, EndB, 4 * Pen), far_apart(At, There, Pen) ),
    \+ ( corner(A, _, At), corner(B, _, There), near(At, EndA, 2 * Pen), near(There, EndB, 2 * Pen) ) |
    joint(A, B, EndA, break).

broken_corner @ meet(A, OverA, B, OverB, At, Degrees, _), wire(A, _, _, LengthA, _), wire(B, _, _, LengthB, _) ==>
    Degrees > 80, OverA >= -4, OverB =< 1.6, OverA + OverB > -6,
    findall(lead, lead(B, _, _), Leads), ( longer_than_letters(min(LengthA, LengthB)) ; Leads \== [], abs(OverB) < 1 ),
    \+ ( gap(B, _, End, _, Gap), is_break(Gap), pen(Pen), near(End, At, 3 * Pen) ) |
    joint(A, B, At, 'broken corner').

% A find places its leads only so well, so one may lie beside its wire.
beside_lead @ pen(Pen), lead(Lead, _, _), wire(Lead, Root, End, _, _), wire(W, From, To, Length, _) ==>
    near(End, line(From, To), 1.5 * Pen), W \== Lead, longer_than_letters(Length), near(Root, line(From, To), 4 * Pen),
    between_lines(Root, End, From, To, Degrees), Degrees < 5 |
    joint(Lead, W, End, sure).

% A short wire from a lead to a dot is mostly dot and corner, and may give no stroke.
beside_dot @ pen(Pen), lead(Lead, _, _), wire(Lead, Root, End, _, _), dot(W, At) ==>
    near(End, At, 13 * Pen), far_apart(End, At, Pen), between_lines(Root, End, End, At, Degrees), Degrees > 85,
    inked(End, At, Share), Share > 0.8 |
    joint(Lead, W, End, 'break at a dot').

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


:- phase(blocks).
% A box with no symbol and no box in it is a chip, or stands for another sheet. The words in it name its pins.

holds_symbol @ symbol(_, _, [Corner|_]) \ block(Box) <=> near(Corner, Box, 0) | true.
holds_block @ block(box(P, Q)) \ block(Box) <=> near(P, Box, 0), near(Q, Box, 0), is_roomy(P, Q) | true.

is_roomy(p(X1, Y1), p(X2, Y2)) :- min(abs(X1 - X2), abs(Y1 - Y2)) > 0.1 * max(abs(X1 - X2), abs(Y1 - Y2)).

% Some files hold each text twice.
word @ text(T, Text, [A, B, C, D], Height), look(T, Look) ==>
    is_label(Look, Text), midway(A, C, Middle), \+ ( word(_, Text, _, Other, _), near(Other, Middle, Height) ) |
    word(T, Text, [A, B, C, D], Middle, Height).

% One word with a letter in it, and so no pin's number; but no part's value.
is_label(line_number, _) :- !.
is_label(Look, Text) :-
    Look \== quantity, Look \== number, Text \== 'PWR_FLAG', \+ sub_atom(Text, _, _, _, ' '),
    sub_atom(Text, _, 1, _, Letter), upcase_atom(Letter, Upper), \+ downcase_atom(Letter, Upper), !.


:- phase(pins).

caption @ option(across), block(box(p(X1, Y1), p(X2, Y2))), text(_, Caption, [p(X, Y), _, _, p(_, Top)], Height) ==>
    near(box(p(X1, Y1), p(X2, Y2)), p(X, Y), 1.5 * Height), min((Y - Y1) * (Top - Y), (Y - Y2) * (Top - Y)) > 0,
    X > min(X1, X2) - Height, X < max(X1, X2) |
    caption(box(p(X1, Y1), p(X2, Y2)), Caption).

sheet_path @ option(across), text(_, Text, _, _) ==> atom_concat('Sheet: ', Path, Text) | sheet_path(Path).

pin @ caption(Box, Caption), word(T, Name, [A, B|_], Middle, Height) ==>
    near(Middle, Box, 0), on_side(Box, A, B, Middle, At) | pin(pin(T), At, Height), sheet_pin(pin(T), Caption, Name).

% Where the line of some text meets the nearer side of its box.
on_side(box(p(X1, Y1), p(X2, Y2)), p(Xa, Ya), p(Xb, Yb), p(X, Y), At) :-
    (   abs(Xb - Xa) > abs(Yb - Ya)
    ->  ( abs(X - X1) < abs(X - X2) -> At = p(X1, Y) ; At = p(X2, Y) )
    ;   ( abs(Y - Y1) < abs(Y - Y2) -> At = p(X, Y1) ; At = p(X, Y2) )
    ).

is_inner @ block(Box), wire(W, From, To, _, _) ==> near(From, Box, 0), near(To, Box, 0) | outline(W).
is_pin_name @ block(Box) \ word(_, _, _, Middle, _) <=> near(Middle, Box, 0) | true.
is_inscription @ symbol(_, _, Body) \ word(_, _, _, Middle, _) <=> near(Middle, Body, 0) | true.
is_field @ field(_, _, Name, At, sure) \ word(_, Name, _, Middle, Height) <=> near(At, Middle, Height) | true.

wired_pin @ caption(Box, _), pin(Pin, At, Height), wire(W, From, To, _, _) ==>
    near(At, Box, 0.1 * Height), near(At, line(From, To), 0.6 * Height), \+ border(W),
    apart(From, Box, One), apart(To, Box, Other), max(One, Other) > 0.4 * Height |
    feeds(Pin, W, At, sure).


:- phase(labels).
% A label stands on a wire, or beyond its end. Wires that lead to no symbol have their labels too.

on_wire @ pen(Pen), word(T, Name, [A, B, C, D], Middle, Height), wire(W, From, To, Length, _) ==>
    near([A, B, C, D], line(From, To), 1.5 * Height), Length * Pen > 1.7 * Height, \+ border(W), \+ bend(W, _, _),
    between_lines(A, B, From, To, Degrees), Degrees < 10, below(A, B, D, From, Under), abs(Under + 0.5) > 0.5, Under > -1.7,
    apart(Middle, line(From, To), Gap), apart(A, B, Width), Gap < Width / 2 + 1.5 * Height |
    Cost is abs(Under) + 0.1 * Gap / Height, label(T, W, Name, Cost, beside).

% How many of its heights a point is under the baseline of some text, whichever way the file's y runs.
below(Start, End, Top, Point, Under) :- beside(Start, End, Top, _, Up), beside(Start, End, Point, _, Aside), Under is -Aside / Up.

at_end @ pen(Pen), word(T, Name, [A, B, C, D], _, Height), wire(W, From, To, Length, _) ==>
    near([A, B, C, D], line(From, To), 3 * Height), \+ border(W), \+ bend(W, _, _),
    midway(A, D, Start), midway(B, C, Stop),
    beside(Start, Stop, From, AlongFrom, AsideFrom), beside(Start, Stop, To, AlongTo, AsideTo),
    max(abs(AsideFrom), abs(AsideTo)) < 0.5 * Height, apart(A, B, Width),
    Gap is max(-max(AlongFrom, AlongTo), min(AlongFrom, AlongTo) - Width) / Height, Gap > -0.3,
    findall(lead, lead(W, _, _), Leads), ( Length * Pen > 1.7 * Height ; Leads \== [] ) |
    Cost is 0.5 + 0.2 * Gap, label(T, W, Name, Cost, beyond).

at_terminal @ pen(Pen), word(T, Name, Box, _, Height), wire(Ring, Rim, Rim, Round, _), wire(W, From, To, _, _) ==>
    near(Box, Rim, 2.2 * Height), Round < 40, near(Rim, line(From, To), 13 * Pen), W \== Ring, \+ border(W),
    apart(Rim, From, One), apart(Rim, To, Other), min(One, Other) < Round * Pen / 2, max(One, Other) > 2 * Height |
    label(T, W, Name, 1.6, beyond).

at_pin @ pin(Pin, At, _), word(T, Name, [A, B, _, D], _, Height) ==>
    near(At, line(A, B), 1.2 * Height), below(A, B, D, At, Under), Under > 0, Under < 1 | label(T, Pin, Name, 1, beside).


:- phase(owners).

nearest_wire @ label(T, _, _, Near, _) \ label(T, _, _, Far, _) <=> Near =< Far | true.

line_number @ look(T, line_number) \ label(T, W, Number, _, Where) <=>
    ( Where == beside -> line_number(W, Number) ; leader(W, Number) ).


:- phase(current).

one_live @ live(W) \ live(W) <=> true.

from_lead @ lead(W, Symbol, N), port(Symbol, N, _, End) ==> attached(W, Symbol, N, End), live(W).

% Between pages, a net may have no symbol at all.
from_pin @ sheet_pin(W, _, _) ==> live(W).
from_label @ option(across), label(_, W, _, _, _) ==> \+ outline(W) | live(W).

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
% that both lead to symbols, and are alike.
bare_tee @ dotted, live(Stem), live(Bar), wire(Stem, _, _, Length, Thin), wire(Bar, _, _, _, Width) \ tee(Stem, Bar, At) <=>
    longer_than_letters(Length), Width < 1.4 * Thin,
    \+ ( tee(Pin, Bar, _), wire(Pin, _, _, Long, _), longer_than_letters(Long) ) |
    join(Stem, Bar, At, 'tee with no dot').


:- phase(signals).
% Dashes make nets of their own. One ends at a symbol that its last dash points at, and never joins a pipe that it meets.

one_signal @ signal(W) \ signal(W) <=> true.

dashed @ dash(W) ==> \+ outline(W), \+ live(W) | signal(W).

next_dash @ signal(A), gap(A, B, End, _, Gap), wire(B, _, _, Length, _) ==>
    \+ outline(B), \+ live(B), ( is_dash(Length, Gap) ; Length < 40 ) |
    join(A, B, End, sure), signal(B).

dashes_turn @ signal(A), meet(A, OverA, B, OverB, At, Degrees, _), wire(B, _, _, Length, _), pen(Pen) ==>
    may_turn(OverA, OverB, Degrees, Length), \+ live(B), \+ outline(B),
    \+ ( gap(A, _, P, Q, _), near(At, line(P, Q), Pen), gap(B, _, R, S, _), near(At, line(R, S), Pen) ) |
    join(A, B, At, sure), signal(B).
dashes_turn @ signal(A), meet(B, OverB, A, OverA, At, Degrees, _), wire(B, _, _, Length, _), pen(Pen) ==>
    may_turn(OverB, OverA, Degrees, Length), \+ live(B), \+ outline(B),
    \+ ( gap(A, _, P, Q, _), near(At, line(P, Q), Pen), gap(B, _, R, S, _), near(At, line(R, S), Pen) ) |
    join(A, B, At, sure), signal(B).

may_turn(Less, More, Degrees, Length) :- Degrees > 80, Less =< 1.6, More =< 1.6, Length < 30.

signal_port @ pen(Pen), signal(W), wire(W, From, To, _, _), symbol(Symbol, _, Body) ==>
    near(line(From, To), Body, 8 * Pen), apart(From, Body, One), apart(To, Body, Other),
    ( One < Other -> End = From, Back = To ; End = To, Back = From ),
    towards(End, Back, -8 * Pen, Ahead), near(line(End, Ahead), Body, 0), abs(One - Other) > 2 * Pen,
    \+ ( attached(_, Symbol, _, Taken), near(Taken, End, 10 * Pen) ), \+ gap(W, _, End, _, _),
    findall(N, attached(_, Symbol, N, _), Ports), length(Ports, Count) |
    Next is Count + 1, attached(W, Symbol, Next, End).


:- phase(names).

one_member @ member_of_bus(W) \ member_of_bus(W) <=> true.

supply_mark @ symbol(Symbol, Class, _), tag(Symbol, Tag, Value), attached(W, Symbol, 1, _) ==>
    \+ attached(_, Symbol, 2, _), supply_name(Class, Tag, Value, Name) |
    named(W, Name), global(W, Name).

% A plain ground with no name is the same as one that is called GND.
plain_ground @ global(W, Name) ==> memberchk(Name, [ground, gnd, 'Ground']) | named(W, 'GND'), global(W, 'GND').

off_page @ symbol(Symbol, Class, _), tag(Symbol, Tag, _), attached(W, Symbol, _, _) ==>
    mentions(Class, [off_page, 'off page', 'off-page', offpage, off_sheet, 'off sheet', 'off-sheet', continuation]) |
    off_page(W, Tag).

% A label in an outline of its own holds on every page.
flag @ option(across), label(T, W, Name, _, _), word(T, _, Box, _, Height) ==> is_outlined(Box, Height) | global(W, Name).

is_outlined([A, B, C, D], Height) :- is_ruled(A, D, B, C, Height), is_ruled(D, A, C, B, Height).

% A line runs along the text, and unlike a wire it stops soon after. Hidden text may be much shorter than its ink.
is_ruled(A, OverA, B, OverB, Height) :-
    between(2, 9, Tenths), Out is -Tenths * Height / 10, towards(A, OverA, Out, From), towards(B, OverB, Out, To),
    inked(From, To, Share), Share > 0.9, !,
    apart(From, To, Width), Before is -2 * Height, After is -2 * Height - 0.4 * Width,
    stops(From, To, Before, Height), stops(To, From, After, Height).

stops(End, Other, Beyond, Height) :-
    towards(End, Other, Beyond, Near), Further is Beyond - Height, towards(End, Other, Further, Far),
    inked(Near, Far, Share), Share < 0.9.

labelled @ label(_, W, Name, _, _) <=> named(W, Name).

% A line number may stand at the end of a leader, which turns once and points at the pipe.
leader_turns @ leader(A, Number), corner(A, B, _) ==> \+ leader(B, Number), \+ live(A) | leader(B, Number).
on_pipe @ leader(W, Number), live(W) ==> line_number(W, Number).
points_at @ leader(W, Number), meet(W, Over, Pipe, _, _, _, _), live(Pipe) ==> \+ live(W), Over < 3 | line_number(Pipe, Number).

enters_bus @ bus(Bus), entry(E, Bus, _), live(E) ==> member_of_bus(E).
enters_bus @ member_of_bus(A), join(A, B, _, _) ==> member_of_bus(B).
enters_bus @ member_of_bus(A), join(B, A, _, _) ==> member_of_bus(B).

same_member @ named(A, Name), member_of_bus(A), member_of_bus(B), wire(B, At, _, _, _) \ named(B, Name) <=>
    join(A, B, At, sure).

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
