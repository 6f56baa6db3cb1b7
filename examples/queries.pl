% The queries of K. C. Santosh, Document Image Analysis (Springer, 2018), sections 5.6.2 and 7.3.3.
%
%     glyphlog query -l examples/queries.pl -d examples/marks.svg 'thick_in_circle(Thick, Circle)'

% A thick part inside a circle.
thick_in_circle(Thick, Circle) :-
    type(Thick, blackthick),
    inside(Thick, Circle),
    type(Circle, circle).

% A rectangle, from four corners that face each other. Directions hold at any distance, so strokes
% tie the corners together.
rectangle_of_corners(TopLeft, TopRight, BottomRight, BottomLeft) :-
    type(TopLeft, cornerse),
    next_corner(TopLeft, TopRight, cornersw),
    e(TopRight, TopLeft),
    next_corner(TopRight, BottomRight, cornernw),
    s(BottomRight, TopRight),
    next_corner(BottomRight, BottomLeft, cornerne),
    w(BottomLeft, BottomRight),
    next_corner(BottomLeft, TopLeft, cornerse).

next_corner(Corner, Next, Kind) :-
    meet(Corner, Side),
    type(Side, line),
    meet(Side, Next),
    type(Next, Kind).

% Two parallel strokes near each other.
parallel_pair(One, Other) :-
    type(One, line),
    near(One, Other),
    parallel(One, Other).

% The four general rules that the book induces. The argument is the atom `drawing`.
corner_over_corner(X) :-
    has(X, Y), type(Y, cornerne), has(X, Z), n(Y, Z), type(Z, cornerse).

corner_in_circle(X) :-
    has(X, Y), type(Y, circle), has(X, Z), inside(Z, Y), type(Z, cornernw).

circle_east_of_corner(X) :-
    has(X, Y), type(Y, circle), has(X, Z), e(Y, Z), type(Z, cornernw).

thick_and_corner(X) :-
    has(X, Y), type(Y, blackthick), has(X, Z), type(Z, cornersw), has(X, A), ne(Z, A).
