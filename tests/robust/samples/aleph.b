% Which symbols are meters?

:- set(clauselength, 5).
:- set(i, 2).
:- set(nodes, 500).
:- set(noise, 0).
:- set(minpos, 1).
:- set(minacc, 0.5).
:- set(depth, 10).

:- modeh(1, meter(+symbol)).
:- modeb(*, has(+symbol, -part)).
:- modeb(1, shape(+part, #shape)).
:- modeb(*, holds(+part, -part)).
:- modeb(1, leads(+symbol, #count)).

:- determination(meter/1, has/2).
:- determination(meter/1, holds/2).
:- determination(meter/1, shape/2).
:- determination(meter/1, leads/2).

has(ammeter, a1).      has(ammeter, a2).
has(voltmeter, v1).    has(voltmeter, v2).
has(galvanometer, g1). has(galvanometer, g2).
has(wattmeter, w1).    has(wattmeter, w2).
has(lamp, l1).         has(lamp, l2).
has(fuse, f1).         has(fuse, f2).
has(source, s1).       has(source, s2).

shape(a1, circle). shape(a2, needle).
shape(v1, circle). shape(v2, needle).
shape(g1, circle). shape(g2, needle).
shape(w1, box).    shape(w2, needle).
shape(l1, circle). shape(l2, cross).
shape(f1, box).    shape(f2, line).
shape(s1, circle). shape(s2, needle).

holds(a1, a2). holds(v1, v2). holds(g1, g2). holds(w1, w2). holds(l1, l2). holds(f1, f2).

leads(wattmeter, 4) :- !.
leads(_, 2).
