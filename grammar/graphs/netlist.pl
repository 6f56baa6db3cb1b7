% From symbols and nets to parts with named pins, and from those to SPICE.
% `glyphlog nets --format spice` runs this; give it a changed copy with --devices.

:- extends(geometry).

:- terminals([pen/1, symbol/3, port/4, ink/2, tag/3, on_net/3]).
:- chr_constraint device/3, role/3, part(+node, +, +), pin(+node, +, +node), supply(+node).
:- results([part/3, pin/3, supply/1]).
:- scratch([pen/1, symbol/3, port/4, ink/2, tag/3, on_net/3, device/3, role/3]).
:- writer(spice, write_spice).

% A class is of the first kind that its name holds a word of.
kind_words(mark, [ground, gnd, earth, supply_arrow, supply_bar, rail, vcc, vdd, flag]).
kind_words(other, [potentiometer, trimmer, transformer, shunt, unit, coupled, analog]).
kind_words(resistor, [resistor]).
kind_words(capacitor, [capacitor]).
kind_words(inductor, [inductor, coil]).
kind_words(zener, [zener]).
kind_words(diode, [diode, schottky]).
kind_words(npn, [npn]).
kind_words(pnp, [pnp]).
kind_words(nmos, [nmos]).
kind_words(pmos, [pmos]).
kind_words(opamp, [opamp, op_amp]).
kind_words(battery, [battery, cell]).
kind_words(switch, [switch, button, fuse]).
kind_words(led, [led]).
kind_words(mark, [supply, power]).

% Where the ink misleads, name a class's pins in the order of its leads: pins(npn, [c, b, e]).
:- dynamic(pins/2).


:- phase(devices).

device @ symbol(Symbol, Class, _) ==> kind(Class, Kind) | device(Symbol, Class, Kind).


:- phase(roles).

as_given @ device(S, Class, _), port(S, N, _, _) ==> pins(Class, Roles), nth1(N, Roles, Role) | role(S, N, Role).

% The sides of the triangle meet at the cathode.
diode @ device(S, _, Kind), port(S, A, Back, _), port(S, K, Tip, _), pen(Pen) ==>
    memberchk(Kind, [diode, zener, led]), \+ role(S, _, _), findall(Shape, ink(S, Shape), Ink),
    corners_near(Ink, Tip, Pen, More), corners_near(Ink, Back, Pen, Fewer), More > Fewer |
    role(S, A, anode), role(S, K, cathode).

% The long plate is the positive one.
battery @ device(S, _, battery), port(S, P, Plus, _), port(S, M, Minus, _), pen(Pen) ==>
    \+ role(S, _, _), findall(Shape, ink(S, Shape), Ink),
    plate(Ink, Plus, Pen, Long), plate(Ink, Minus, Pen, Short), Long > Short |
    role(S, P, plus), role(S, M, minus).

% Two leads are parallel. The emitter or the source is the one on the side of the arrow.
transistor @ device(S, _, Kind), port(S, B, _, _), port(S, C, RootC, EndC), port(S, E, RootE, EndE) ==>
    memberchk(Kind, [npn, pnp, nmos, pmos]), between_lines(RootC, EndC, RootE, EndE, Degrees), Degrees < 20,
    \+ role(S, _, _), findall(Shape, ink(S, Shape), Ink), has_more_corners(Ink, RootE, RootC) |
    role(S, B, b), role(S, C, c), role(S, E, e).

% The inputs stand side by side, opposite the output. A plus sign has more ink than a minus.
opamp @ device(S, _, opamp), port(S, P, Plus, EndP), port(S, M, Minus, EndM), port(S, O, Out, EndO) ==>
    leads_away(Plus, EndP, Out, EndO), leads_away(Minus, EndM, Out, EndO), \+ role(S, _, _),
    apart(Plus, Minus, Spacing), sign_ink(Plus, EndP, Spacing, More), sign_ink(Minus, EndM, Spacing, Less),
    More > Less |
    role(S, P, plus), role(S, M, minus), role(S, O, out).

by_number @ on_net(S, N, _) ==> \+ role(S, N, _) | role(S, N, N).


:- phase(parts).

supply @ device(S, _, mark) \ on_net(S, _, Net) <=> supply(Net).
one_supply @ supply(Net) \ supply(Net) <=> true.

shared_tag @ tag(_, Tag, _) \ tag(S, Tag, Text) <=> Tag \== '' | tag(S, '', Text).

pin @ tag(S, Tag, _) \ on_net(S, N, Net), role(S, N, Role) <=> reference(S, Tag, Ref) | pin(Ref, Role, Net).

part @ tag(S, Tag, Text), device(S, Class, Kind) \ symbol(S, _, _) <=>
    Kind \== mark, reference(S, Tag, Ref), value(Kind, Tag, Text, Value) |
    ( Kind == other -> part(Ref, Class, Value) ; part(Ref, Kind, Value) ).


kind(Class, Kind) :-
    downcase_atom(Class, Lower),
    ( kind_words(Kind, Words), member(Word, Words), sub_atom(Lower, _, _, _, Word) -> true ; Kind = other ).

reference(Symbol, Tag, Ref) :- ( Tag \== '', \+ quantity(Tag, _) -> Ref = Tag ; Ref = Symbol ).

value(Kind, Tag, Text, Value) :-
    (   memberchk(Kind, [resistor, capacitor, inductor, battery, zener]),
        member(Written, [Text, Tag]), quantity(Written, Number)
    ->  Value = Number
    ;   Text == '' -> Value = unknown
    ;   Value = Text
    ).

corner(Ink, Point) :- member(Shape, Ink), ( Shape = line(A, B) -> member(Point, [A, B]) ; member(Point, Shape) ).

corners_near(Ink, Point, Pen, Count) :-
    Reach is 3 * Pen, aggregate_all(count, ( corner(Ink, Corner), near(Corner, Point, Reach) ), Count).

has_more_corners(Ink, Here, There) :-
    aggregate_all(sum(sign(round(10 * (Far - Near) / (Far + Near)))),
                  ( corner(Ink, Corner), apart(Corner, Here, Near), apart(Corner, There, Far) ), Lead),
    Lead > 0.

plate(Ink, Root, Pen, Longest) :-
    Reach is 2 * Pen,
    findall(Length, ( member(line(A, B), Ink), near(line(A, B), Root, Reach), apart(A, B, Length) ), Lengths),
    max_list([0|Lengths], Longest).

leads_away(Root, End, Out, OutEnd) :-
    between_lines(Root, End, Out, OutEnd, Degrees), Degrees < 20,
    beside(Out, OutEnd, Root, Near, _), beside(Out, OutEnd, End, Far, _), Far < Near, Near < 0.

sign_ink(Root, End, Spacing, Share) :-
    towards(Root, End, -0.3 * Spacing, Centre), towards(Root, End, -0.1 * Spacing, Rim),
    ink_around(Centre, Rim, Share).

% Reads 4.7k, 4k7, 470µF, 270R and 9 V.
quantity(Text, Number) :- atom_chars(Text, Chars), phrase(quantity(Number), Chars, Rest), is_unit(Rest), !.

quantity(Number) -->
    digits([First|Whole]),
    (   [Point], { memberchk(Point, ['.', ',']) }, digits(Part), blanks, ( prefix(Power) ; { Power = 0 } )
    ;   blanks, prefix(Power), digits(Part)
    ;   blanks, { Power = 0, Part = [] }
    ),
    { format(atom(Float), '~s.~s0e~d', [[First|Whole], Part, Power]), atom_number(Float, Number) }.

digits([Digit|Rest]) --> [Digit], { Digit @>= '0', Digit @=< '9' }, !, digits(Rest).
digits([]) --> [].

blanks --> [' '], !, blanks.
blanks --> [].

prefix(6) --> ['M', e, g].
prefix(Power) -->
    [Letter],
    { memberchk(Letter-Power, [p-(-12), n-(-9), u-(-6), 'µ'-(-6), 'μ'-(-6), m-(-3), 'R'-0, 'V'-0, k-3, 'K'-3, 'M'-6]) }.

is_unit(Chars) :-
    atom_chars(Rest, Chars), atomic_list_concat([Word|_], ' ', Rest), atomic_list_concat([Unit|_], /, Word),
    memberchk(Unit, ['', 'F', 'H', 'V', 'R', 'Ω', 'Ω', ohm, 'Ohm']).

is_ground(Net) :-
    downcase_atom(Net, Name),
    ( memberchk(Name, ['0', '0v']) -> true ; member(Word, [ground, gnd, earth]), sub_atom(Name, _, _, _, Word) -> true ).


% SPICE. spice(Kind, Letter, Pins, Value if none is known, what follows the pins).

spice(resistor, 'R', [1, 2], 1000, value).
spice(capacitor, 'C', [1, 2], 1.0e-7, value).
spice(inductor, 'L', [1, 2], 1.0e-5, value).
spice(battery, 'V', [plus, minus], 9, value).
spice(switch, 'R', [1, 2], none, '1m ; closed').
spice(diode, 'D', [anode, cathode], none, diode).
spice(led, 'D', [anode, cathode], none, led).
spice(zener, 'X', [anode, cathode], 5.1, zener).
spice(npn, 'Q', [c, b, e], none, npn).
spice(pnp, 'Q', [c, b, e], none, pnp).
spice(nmos, 'M', [c, b, e, e], none, nmos).
spice(pmos, 'M', [c, b, e, e], none, pmos).
spice(opamp, 'X', [plus, minus, out], none, opamp).

model(diode, '.model diode D(IS=2.5n N=1.75)').
model(led, '.model led D(IS=1e-19 N=2 RS=5)').
model(zener, '.subckt zener a k volts=5.1\nD1 a k breakdown\n.model breakdown D(BV={volts} IBV=1m)\n.ends').
model(npn, '.model npn NPN(BF=150)').
model(pnp, '.model pnp PNP(BF=150)').
model(nmos, '.model nmos NMOS(VTO=2 KP=0.1)').
model(pmos, '.model pmos PMOS(VTO=-2 KP=0.1)').
model(opamp, '.subckt opamp p m o\nE1 x 0 p m 100k\nR1 x o 50\n.ends').

write_spice :-
    writeln('* Recovered from a drawing by glyphlog. The models are generic.'),
    forall(part(Ref, Kind, Value), write_device(Ref, Kind, Value)),
    forall(( model(Kind, Text), once(part(_, Kind, _)) ), writeln(Text)),
    writeln('.options rshunt=1e12\n.op\n.end').

write_device(Ref, Kind, Value) :-
    spice(Kind, Letter, Roles, Usual, Tail), maplist(pin(Ref), Roles, Nets), !,
    plain(Ref, Word),
    ( upcase_atom(Word, Upper), sub_atom(Upper, 0, 1, _, Letter) -> write(Word) ; format('~w~w', [Letter, Word]) ),
    maplist(write_node, Nets),
    ( number(Value) -> Number = Value ; Number = Usual ),
    (   Tail == value -> format(' ~w', [Number])
    ;   Kind == zener -> format(' zener volts=~w', [Number])
    ;   format(' ~w', [Tail])
    ),
    (   number(Value) -> true
    ;   Usual \== none -> write(' ; value not read')
    ;   Value \== unknown -> plain(Value, Note), format(' ; ~w', [Note])
    ;   true
    ),
    nl.
write_device(Ref, Kind, _) :-
    plain(Ref, Name), plain(Kind, Class), format('* not simulated: ~w (~w)', [Name, Class]),
    forall(pin(Ref, _, Net), write_node(Net)), nl.

write_node(Net) :- ( is_ground(Net) -> Node = 0 ; plain(Net, Node) ), format(' ~w', [Node]).

% Text from a drawing becomes one word that SPICE cannot take for anything else.
plain(Text, Word) :- atom_codes(Text, Codes), maplist(plain_code, Codes, Parts), atomic_list_concat(Parts, Word).

plain_code(0x2212, -) :- !.
plain_code(Code, Part) :-
    (   Code < 128, ( code_type(Code, csym) ; memberchk(Code, [0'+, 0'-]) )
    ->  char_code(Part, Code)
    ;   format(atom(Part), '_~16r', [Code])
    ).
