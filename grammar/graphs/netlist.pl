% From symbols and nets to parts with named pins, and from those to SPICE.
% `glyphlog nets --format spice` runs this; give it a changed copy with --devices.

:- extends(geometry).

:- terminals([pen/1, symbol/3, port/4, ink/2, tag/3, field/5, on_net/3]).
:- chr_constraint device/3, role/3, part(+node, +, +), pin(+node, +, +node), supply(+node), doubtful_value(+node).
:- results([part/3, pin/3, supply/1, doubtful_value/1]).
:- scratch([pen/1, symbol/3, port/4, ink/2, tag/3, field/5, on_net/3, device/3, role/3]).
:- writer(spice, write_spice).

% A class is of the first kind that its name has a whole word of.
kind_words(mark, [ground, gnd, earth, supply_arrow, supply_bar, rail, vcc, vdd, flag]).
kind_words(other, [potentiometer, trimmer, transformer, shunt, unit, coupled, analog, photo, load, solar]).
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
kind_words(switch, [switch, button, pushbutton, fuse, polyfuse]).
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

pin @ on_net(S, N, Net), role(S, N, Role) <=> pin(S, Role, Net).

part @ tag(S, _, Text), device(S, Class, Kind) \ symbol(S, _, _) <=>
    Kind \== mark, value(Kind, Text, Value) |
    ( Kind == other -> part(S, Class, Value) ; part(S, Kind, Value) ).

doubt @ part(S, _, Value), field(S, value, _, _, doubtful) ==> number(Value) | doubtful_value(S).


kind(Class, Kind) :- ( kind_words(Kind, Words), member(Word, Words), has_word(Class, Word) -> true ; Kind = other ).

% Words are parted by anything but a letter, and by a capital after a small letter. One may have a plural's s.
has_word(Text, Word) :-
    atom_chars(Text, Chars), parted(Chars, Parted), atom_chars(Spaced, ['_'|Parted]), downcase_atom(Spaced, Lower),
    member(End, ['_', s_]), atomic_list_concat(['_', Word, End], Whole), sub_atom(Lower, _, _, _, Whole), !.

parted([], ['_']).
parted([Char|Chars], Parted) :-
    (   upcase_atom(Char, Same), downcase_atom(Char, Same) -> Parted = ['_'|Rest]
    ;   \+ upcase_atom(Char, Char), Chars = [Next|_], \+ downcase_atom(Next, Next) -> Parted = [Char, '_'|Rest]
    ;   Parted = [Char|Rest]
    ),
    parted(Chars, Rest).

value(Kind, Text, Value) :-
    (   unit(Kind, Unit), quantity(Text, Unit, Number) -> Value = Number
    ;   Text == '' -> Value = unknown
    ;   Value = Text
    ).

unit(resistor, ohm).
unit(capacitor, farad).
unit(inductor, henry).
unit(battery, volt).
unit(zener, volt).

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

% Reads a value as an engineer would, if it can be of that unit. A rating may follow it.
quantity(Text, Unit, Number) :-
    atom_chars(Text, Chars), phrase(quantity(Unit, Whole, Part, Power), Chars, Rest), is_rating(Rest),
    append(Whole, Part, [_|_]), !,
    format(atom(Float), '0~s.~s0e~d', [Whole, Part, Power]), atom_number(Float, Number).

% A capacitor's code: 104 is 10 and four noughts, in picofarads. A letter for its tolerance may follow.
quantity(farad, [A, B], [], Power) -->
    digits([A, B, C]), { A \== '0', atom_number(C, Noughts), between(1, 6, Noughts), Power is Noughts - 12 },
    ( [Letter], { memberchk(Letter, ['J', 'K', 'M', 'Z']) } ; [] ).
% 4.7k, 470 µF and 9 V.
quantity(Unit, Whole, Part, Power) --> decimal(Whole, Part), blanks, prefix(Unit, Power), blanks, ( symbol_of(Unit) ; [] ).
quantity(Unit, Whole, Part, 0) --> decimal(Whole, Part), blanks, symbol_of(Unit).
% 4k7, u1 and 3V3.
quantity(Unit, Whole, [First|Part], Power) -->
    digits(Whole), ( prefix(Unit, Power) ; symbol_of(Unit), { Power = 0 } ), digits([First|Part]), ( symbol_of(Unit) ; [] ).
% A bare number is in ohms or volts. On a capacitor a fraction is in microfarads, and any other could be either.
quantity(Unit, Whole, Part, 0) --> decimal(Whole, Part), { memberchk(Unit, [ohm, volt]) }.
quantity(farad, Whole, Part, -6) --> decimal(Whole, Part), { memberchk(Whole, [[], ['0']]), Part \== [] }.

% A comma before just three digits parts thousands.
decimal([First|Whole], Part) -->
    digits([First|Some]), { First \== '0' }, thousands([Digit|More]), !, { append(Some, [Digit|More], Whole) }, fraction(Part).
decimal(Whole, Part) --> digits(Whole), fraction(Part).

thousands([A, B, C|More]) --> [','], digits([A, B, C|Extra]), { Extra == [] }, !, thousands(More).
thousands([]) --> [].

fraction([First|Part]) --> [Point], { memberchk(Point, ['.', ',']) }, digits([First|Part]), !.
fraction([]) --> [].

digits([Digit|Rest]) --> [Digit], { Digit @>= '0', Digit @=< '9' }, !, digits(Rest).
digits([]) --> [].

blanks --> [' '], !, blanks.
blanks --> [].

% Capitals count as small letters, but for M: it is mega on a resistor and milli on a coil, and MF is an old microfarad.
prefix(ohm, 6) --> ( letters(meg) ; ['M'] ).
prefix(farad, -6) --> ( letters(mfd) ; ['M', 'F'] ).
prefix(_, -3) --> [m].
prefix(henry, -3) --> ['M'].
prefix(Unit, Power) -->
    [Char],
    { downcase_atom(Char, Letter), prefix_of(Letter, Power, Units), memberchk(Unit, Units) }.

prefix_of(p, -12, [farad]).
prefix_of(n, -9, [farad, henry]).
prefix_of(Micro, -6, [farad, henry, ohm]) :- member(Micro, [u, 'µ', 'μ']).
prefix_of(k, 3, [ohm, volt]).

symbol_of(Unit) --> { symbols(Unit, Symbols), member(Symbol, Symbols) }, letters(Symbol).

symbols(ohm, [ohms, ohm, r, 'ω']).
symbols(farad, [fd, f]).
symbols(henry, [h]).
symbols(volt, [vdc, volts, v]).

letters(Word, Chars, Rest) :- atom_chars(Word, Lower), same_length(Lower, Own), append(Own, Rest, Chars), maplist(downcase_atom, Own, Lower).

% What follows a value is set apart, and is no unit of another kind.
is_rating([]).
is_rating([Char|Rest]) :- memberchk(Char, [/, '(']) ; memberchk(Char, [' ', ',']), Rest = [_, _, _|_], \+ phrase(( prefix(_, _), symbol_of(_) ), Rest).

is_ground(Net) :-
    downcase_atom(Net, Name),
    (   memberchk(Name, ['0', '0v', gnd, agnd, dgnd, pgnd, gnda, gndd, gndpwr]) -> true
    ;   member(Word, [ground, earth]), has_word(Net, Word), \+ has_word(Net, virtual), \+ has_word(Net, sense) -> true
    ).


% SPICE. spice(Kind, Letter, Pins, what follows the pins).

spice(resistor, 'R', [1, 2], value).
spice(capacitor, 'C', [1, 2], value).
spice(inductor, 'L', [1, 2], value).
spice(battery, 'V', [plus, minus], value).
spice(switch, 'R', [1, 2], '1m ; closed').
spice(diode, 'D', [anode, cathode], diode).
spice(led, 'D', [anode, cathode], led).
spice(zener, 'X', [anode, cathode], zener).
spice(npn, 'Q', [c, b, e], npn).
spice(pnp, 'Q', [c, b, e], pnp).
spice(nmos, 'M', [c, b, e, e], nmos).
spice(pmos, 'M', [c, b, e, e], pmos).
spice(opamp, 'X', [plus, minus, out], opamp).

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
    spice(Kind, Letter, Roles, Tail), maplist(pin(Ref), Roles, Nets), !,
    plain(Ref, Word),
    ( upcase_atom(Word, Upper), sub_atom(Upper, 0, 1, _, Letter) -> write(Word) ; format('~w~w', [Letter, Word]) ),
    maplist(write_node, Nets),
    parameter(Word, Unset),
    ( number(Value) -> Amount = Value ; format(atom(Amount), '{~w}', [Unset]) ),
    (   Tail == value -> format(' ~w', [Amount])
    ;   Kind == zener -> format(' zener volts=~w', [Amount])
    ;   format(' ~w', [Tail])
    ),
    (   doubtful_value(Ref) -> write(' ; doubtful value')
    ;   number(Value) -> true
    ;   Value \== unknown -> plain(Value, Note), format(' ; ~w', [Note])
    ;   true
    ),
    nl,
    (   unit(Kind, Unit), \+ number(Value)
    ->  format('* .param ~w=? ; no value was read in the unit ~w: give one, and take away the star~n', [Unset, Unit])
    ;   true
    ).
write_device(Ref, Kind, _) :-
    plain(Ref, Name), plain(Kind, Class), format('* not simulated: ~w (~w)', [Name, Class]),
    forall(pin(Ref, _, Net), write_node(Net)), nl.

% SPICE stops at it until it is set. In braces, a sign would be arithmetic.
parameter(Word, Name) :-
    atomic_list_concat(Parts, -, Word), atomic_list_concat(Parts, '_', Joined),
    atomic_list_concat(More, +, Joined), atomic_list_concat([unset|More], '_', Name).

write_node(Net) :- ( is_ground(Net) -> Node = 0 ; plain(Net, Node) ), format(' ~w', [Node]).

% Text from a drawing becomes one word that SPICE cannot take for anything else.
plain(Text, Word) :- atom_codes(Text, Codes), maplist(plain_code, Codes, Parts), atomic_list_concat(Parts, Word).

plain_code(0x2212, -) :- !.
plain_code(Code, Part) :-
    (   Code < 128, ( code_type(Code, csym) ; memberchk(Code, [0'+, 0'-]) )
    ->  char_code(Part, Code)
    ;   format(atom(Part), '_~16r', [Code])
    ).
