% Reduces a network of resistors between two ends. SWI-Prolog runs this file as it is.
:- use_module(library(chr)).
:- chr_option(debug, off).
:- chr_option(optimize, full).

% resistor(From, To, Ohms), and the number of resistors at each node but the two ends.
:- chr_constraint resistor(+int, +int, +float), inner(+int, +int), joined(+int).

parallel @ resistor(A, B, R), resistor(A, B, S) <=>
    T is R * S / (R + S), resistor(A, B, T), joined(A), joined(B).

count @ inner(Node, N), joined(Node) <=> M is N - 1, inner(Node, M).

series @ inner(B, 2), resistor(A, B, R), resistor(B, C, S) <=> T is R + S, resistor(A, C, T).

% The ends are not counted.
end @ joined(Node) <=> Node < 2 | true.
