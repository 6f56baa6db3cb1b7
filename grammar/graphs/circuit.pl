% Circuits: checks, series and parallel reduction, and common stages.
%
% On plain facts it takes part(Ref, Kind, Value) and pin(Ref, Role, Net). Call the inner nets n1, n2 and so on.

:- extends(netlist).

% A two-pin part has a leg(Part, From, To) each way. Something off the sheet is joined to an outside net.
:- chr_constraint leg/3, degree/2, outside/1, amplifier/4, across/2, section/8,
                  open_pin(+node, +), shorted(+node), branch(+, +, +, +node, +node),
                  divider/5, low_pass/5, high_pass/5, bridge/5,
                  follower/1, inverting/4, non_inverting/4, integrator/4.
:- results([open_pin/2, shorted/1, branch/5, divider/5, low_pass/5, high_pass/5, bridge/5,
            follower/1, inverting/4, non_inverting/4, integrator/4]).
:- scratch([leg/3, degree/2, outside/1, amplifier/4, across/2, section/8, supply/1]).


:- phase(graph).

one_outside @ outside(Net) \ outside(Net) <=> true.
supplied @ supply(Net) ==> outside(Net).
labelled @ pin(_, _, Net) ==> \+ outside(Net), is_labelled(Net) | outside(Net).

count @ pin(_, _, Net) ==> \+ degree(Net, _), findall(x, pin(_, _, Net), Pins), length(Pins, N) | degree(Net, N).


:- phase(checks).

open_pin @ degree(Net, 1), pin(Ref, Role, Net), part(Ref, _, _) ==> \+ outside(Net) | open_pin(Ref, Role).

shorted @ part(Ref, _, _), pin(Ref, A, Net), pin(Ref, B, Net) ==> \+ pin(Ref, _, _), A @< B | shorted(Ref).


:- phase(reduction).

legs @ part(Ref, Kind, _) \ pin(Ref, 1, A), pin(Ref, 2, B) <=>
    memberchk(Kind, [resistor, capacitor, inductor]) | leg(Ref, A, B), leg(Ref, B, A).

parallel @ leg(X, A, B), leg(Y, A, B), leg(X, B, A), leg(Y, B, A), part(X, Kind, U), part(Y, Kind, V),
           degree(A, M), degree(B, N) <=>
    X @< Y |
    together(parallel, Kind, U, V, W), Z = parallel(X, Y), M1 is M - 1, N1 is N - 1,
    part(Z, Kind, W), leg(Z, A, B), leg(Z, B, A), degree(A, M1), degree(B, N1).

series @ degree(Middle, 2), leg(X, A, Middle), leg(X, Middle, A), leg(Y, Middle, B), leg(Y, B, Middle),
         part(X, Kind, U), part(Y, Kind, V) <=>
    \+ outside(Middle), A \== B, X @< Y |
    together(series, Kind, U, V, W), Z = series(X, Y),
    part(Z, Kind, W), leg(Z, A, B), leg(Z, B, A).


:- phase(stages).

amplifier @ part(U, opamp, _), pin(U, plus, Plus), pin(U, minus, Minus), pin(U, out, Out) ==>
    amplifier(U, Plus, Minus, Out).

follower @ amplifier(U, _, Out, Out) ==> follower(U).

inverting @ amplifier(U, Plus, Minus, Out), leg(F, Minus, Out), part(F, resistor, Rf), leg(I, Minus, In),
            part(I, resistor, Ri) ==>
    is_ground(Plus), \+ is_ground(In) | known([Rf, Ri], -Rf / Ri, Gain), inverting(U, I, F, Gain).

non_inverting @ amplifier(U, Plus, Minus, Out), leg(F, Minus, Out), part(F, resistor, Rf), leg(G, Minus, Foot),
                part(G, resistor, Rg) ==>
    is_ground(Foot), \+ is_ground(Plus) | known([Rf, Rg], 1 + Rf / Rg, Gain), non_inverting(U, G, F, Gain).

integrator @ amplifier(U, Plus, Minus, Out), leg(F, Minus, Out), part(F, capacitor, C), leg(I, Minus, _),
             part(I, resistor, R) ==>
    is_ground(Plus), \+ inverting(U, _, _, _) | known([R, C], R * C, Seconds), integrator(U, I, F, Seconds).

source @ part(Source, battery, _), pin(Source, plus, Top), pin(Source, minus, Foot) ==> across(Top, Foot).

% Two dividers across one source, with something between their taps. It is balanced if Ratio is 1.
bridge @ across(Top, Foot), leg(A, Top, Left), leg(B, Left, Foot), leg(C, Top, Right), leg(D, Right, Foot),
         part(A, resistor, Ra), part(B, resistor, Rb), part(C, resistor, Rc), part(D, resistor, Rd) ==>
    A @< C, \+ bridge(A, _, _, _, _), findall(x, leg(_, Left, Right), Links),
    ( Links = [_|_] -> true ; maplist(is_labelled, [Left, Right]) ) |
    known([Ra, Rb, Rc, Rd], Ra * Rd / (Rb * Rc), Ratio), bridge(A, B, C, D, Ratio).

% A part to ground, fed through another from a different net. Feedback to an amplifier is not counted.
section @ leg(Shunt, Tap, Foot), part(Shunt, ShuntKind, V), leg(Feed, In, Tap), part(Feed, FeedKind, U) ==>
    \+ is_ground(Tap), is_ground(Foot), \+ is_ground(In), \+ amplifier(_, _, Tap, _),
    \+ bridge(_, Shunt, _, _, _), \+ bridge(_, _, _, Shunt, _) |
    section(FeedKind, ShuntKind, Feed, Shunt, U, V, In, Tap).

divider @ section(resistor, resistor, Top, Bottom, U, V, In, Tap) <=>
    known([U, V], V / (U + V), Ratio), divider(Top, Bottom, In, Tap, Ratio).

low_pass @ section(resistor, capacitor, R, C, U, V, In, Out) <=>
    known([U, V], 1 / (2 * pi * U * V), Hertz), low_pass(R, C, In, Out, Hertz).

high_pass @ section(capacitor, resistor, C, R, U, V, In, Out) <=>
    known([U, V], 1 / (2 * pi * U * V), Hertz), high_pass(C, R, In, Out, Hertz).


:- phase(branches).

branch @ part(Name, Kind, Value), leg(Name, A, B), leg(Name, B, A) <=>
    A @=< B | known([Value], Value, Rounded), branch(Name, Kind, Rounded, A, B).


together(How, Kind, U, V, W) :-
    (   \+ ( number(U), number(V) ) -> W = unknown
    ;   ( Kind == capacitor -> How == parallel ; How == series ) -> W is U + V
    ;   U + V =:= 0 -> W = 0
    ;   W is U * V / (U + V)
    ).

% The value of a formula to four figures, if its inputs are known.
known(Inputs, Formula, Value) :-
    (   maplist(number, Inputs), catch(Exact is float(Formula), error(evaluation_error(_), _), fail)
    ->  figures(Exact, 4, Value)
    ;   Value = unknown
    ).

% `nets` calls a net with no label n1, n2 and so on.
is_labelled(Net) :- \+ ( atom_concat(n, Digits, Net), atom_number(Digits, _) ).
