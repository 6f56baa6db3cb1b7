% An engineer's questions about the symbols that rules find. docs/text.md shows how to ask them.

% What is wired to a part, and at which of its ports. Supply marks are left out, since the net's name says as much.
neighbour(Part, Port, Net, Other, Value) :-
    on_net(Part, Port, Net),
    on_net(Other, _, Net),
    Other \== Part,
    \+ supply_mark(Other),
    ( value(Other, Value) -> true ; Value = none ).

supply_mark(Symbol) :- aggregate_all(count, port(Symbol, _, _), 1).

% Which valves lack a tag.
untagged_valve(Valve, At) :-
    found(Valve, Class),
    sub_atom(Class, _, _, _, valve),
    \+ tag(Valve, _),
    found_at(Valve, At).

% Which detector is farthest from its nearest pull station, in a straight line.
farthest_detector(Detector, Distance) :-
    aggregate_all(max(Gap, One), ( found(One, 'smoke detector'), to_pull_station(One, Gap) ), max(Distance, Detector)).

to_pull_station(Symbol, Least) :-
    aggregate_all(min(Gap), ( found(Station, 'pull station'), distance(Symbol, Station, Gap) ), Least).

% A design-rule check.
violation(Part, no_value) :-
    member(Class, [resistor, capacitor]),
    found(Part, Class),
    \+ value(Part, _).
violation(Part, doubtful(Field)) :-
    doubtful(Part, Field).
violation(Part, shorted(Net)) :-
    on_net(Part, 1, Net),
    on_net(Part, 2, Net),
    \+ port(Part, 3, _).
violation(Part, open(Port)) :-
    on_net(Part, Port, Net),
    \+ supply_mark(Part),
    aggregate_all(count, on_net(_, _, Net), 1).
violation(Part, same_tag_as(Other)) :-
    tag(Part, Tag),
    \+ supply_mark(Part),
    tag(Other, Tag),
    Part @< Other.
