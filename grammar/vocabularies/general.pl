% What the default vocabulary adds to book.pl. Of two rules that do as well, that with the earlier modes wins.

:- set(negation, true).

% The convex hull of all the ink.
:- modeb(1, shape(+drawing, #shape)).
:- modeb(1, area(+drawing, -number)).
:- modeb(1, roundness(+drawing, -number)).
:- modeb(1, corners(+drawing, -number)).
:- modeb(1, sharpest(+drawing, -number)).

% Parts.
:- modeb(*, figure(+drawing, -figure)).
:- modeb(*, hole(+drawing, -hole)).

% Counts.
:- modeb(1, count(+drawing, figure, -number)).
:- modeb(1, count(+drawing, hole, -number)).
:- modeb(1, count(+drawing, triangle, -number)).
:- modeb(1, count(+drawing, quadrilateral, -number)).
:- modeb(1, count(+drawing, round, -number)).
:- modeb(1, count(+drawing, filled, -number)).
:- modeb(1, count(+drawing, outlined, -number)).
:- modeb(1, count(+drawing, open, -number)).
:- modeb(1, count(+drawing, extremity, -number)).
:- modeb(1, count(+drawing, junction, -number)).
:- modeb(1, count(+drawing, line, -number)).

% The drawing as a whole.
:- modeb(1, size(+drawing, -number)).
:- modeb(1, from_left(+drawing, -number)).
:- modeb(1, from_top(+drawing, -number)).
:- modeb(1, elongation(+drawing, -number)).
:- modeb(1, tallness(+drawing, -number)).
:- modeb(1, fill(+drawing, -number)).
:- modeb(1, symmetry(+drawing, -number)).

% Figures.
:- modeb(1, shape(+figure, #shape)).
:- modeb(1, style(+figure, #style)).
:- modeb(1, large(+figure)).
:- modeb(1, small(+figure)).
:- modeb(1, size(+figure, -number)).
:- modeb(1, area(+figure, -number)).
:- modeb(1, from_left(+figure, -number)).
:- modeb(1, from_top(+figure, -number)).
:- modeb(1, clearance(+figure, -number)).
:- modeb(1, elongation(+figure, -number)).
:- modeb(1, tallness(+figure, -number)).
:- modeb(1, convexity(+figure, -number)).
:- modeb(1, dents(+figure, -number)).
:- modeb(1, roundness(+figure, -number)).
:- modeb(1, roughness(+figure, -number)).
:- modeb(1, corners(+figure, -number)).
:- modeb(1, ends(+figure, -number)).
:- modeb(1, sharpest(+figure, -number)).
:- modeb(1, curving(+figure, -number)).
:- modeb(1, fill(+figure, -number)).
:- modeb(1, symmetry(+figure, -number)).
:- modeb(1, count(+figure, hole, -number)).
:- modeb(1, count(+figure, figure, -number)).

:- modeb(1, inside(+figure, +figure)).
:- modeb(1, above(+figure, +figure)).
:- modeb(1, left_of(+figure, +figure)).
:- modeb(1, larger(+figure, +figure)).
:- modeb(1, near(+figure, +figure)).
:- modeb(1, in_line(+figure, +figure, +figure)).

% Holes.
:- modeb(1, shape(+hole, #shape)).
:- modeb(1, size(+hole, -number)).
:- modeb(1, elongation(+hole, -number)).
:- modeb(1, tallness(+hole, -number)).
:- modeb(1, convexity(+hole, -number)).
