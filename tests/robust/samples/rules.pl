% Symbols for glyphlog. Edit freely: this file is the whole model.
% symbol/2 says what a symbol is, at any place, angle, size and hand. anchor/2 says where to look.
% Lengths are in pixels of the example, and directions are as the example shows them.

:- discontiguous symbol/2, anchor/2, traits/2.

glyphlog_format(1).
setting(least_score, 0.6).
setting(sure_score, 0.8).
setting(most_shared, 0.35).
setting(flex, 0.15).

% A triangle pointing right, with a bar across its tip. Two leads leave the middle of its base and
% its tip.
% Covers 34 of 36 positives and 0 of 13 negatives.
symbol(diode, Frame) :-
    anchor(diode, Frame),
    pen_within(Frame, 6.5),
    % a triangle pointing right
    origin(Frame, Base),
    span(Frame, Base, vertical, 32, Top, Bottom),
    step(Frame, Base, right, 30, Tip),
    triangle(Bottom, Top, Tip),
    % a bar across its tip
    parallel_through(Tip, Bottom, Top, BarBottom, BarTop),
    bar(BarBottom, BarTop),
    % leads
    lead(Frame, Base, left, 30),
    lead(Frame, Tip, right, 30).
anchor(diode, Frame) :-
    triangle(A, B, C),
    frame([at(A, 0, -16), at(B, 30, 0), at(C, 0, 16)], 1.25, Frame).
anchor(diode, Frame) :-
    bar(A, B),
    frame([at(A, 30, 16), at(B, 30, -16)], Frame).
anchor(diode, Frame) :-
    gap(A, B),
    frame([at(A, 30, 0), at(B, 0, 0)], Frame).
traits(diode, [pen(2.1), scale_play(1.1), stretch(1.25), clutter(0.6), crowding(0.1), mirror(0)]).

% A rectangle 2.5 times as long as it is wide. Two leads leave its left side and its right side.
% Covers 36 of 36 positives and 0 of 13 negatives.
symbol(resistor, Frame) :-
    anchor(resistor, Frame),
    pen_within(Frame, 7),
    % a rectangle 2.5 times as long as it is wide
    origin(Frame, Centre),
    box(Frame, Centre, 60, 24, TopLeft, TopRight, BottomRight, BottomLeft),
    rectangle(TopLeft, TopRight, BottomRight, BottomLeft),
    % leads
    midpoint(BottomLeft, TopLeft, LeftRoot),
    lead(Frame, LeftRoot, left, 15),
    midpoint(TopRight, BottomRight, RightRoot),
    lead(Frame, RightRoot, right, 15).
anchor(resistor, Frame) :-
    corner(A, B, C, 90, 0.2),
    frame([at(A, -30, 0), at(B, -30, 12), at(C, 30, 12)], 1.25, Frame).
anchor(resistor, Frame) :-
    rectangle(A, B, C, _),
    frame([at(A, 30, 12), at(B, 30, -12), at(C, -30, -12)], 1.25, Frame).
anchor(resistor, Frame) :-
    gap(A, B),
    frame([at(A, 30, 0), at(B, -30, 0)], Frame).
traits(resistor, [pen(2), scale_play(1.1), stretch(1.25), clutter(0.6), crowding(0.1), turns(2), mirror(90)]).

% These checksums let `learn` tell its own work from yours, which it keeps.
% learned from legend/: 23459ce7 6fca2887 7cadf701 b42151bd ef08ece9
