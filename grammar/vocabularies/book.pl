% The vocabulary of Santosh (2018), section 7.3: primitives, their kinds, and where each lies from another.

:- modeb(*, has(+drawing, -primitive)).
:- modeb(1, type(+primitive, #kind)).

:- modeb(1, inside(+primitive, +primitive)).
:- modeb(1, n(+primitive, +primitive)).
:- modeb(1, e(+primitive, +primitive)).
:- modeb(1, ne(+primitive, +primitive)).
:- modeb(1, nw(+primitive, +primitive)).
:- modeb(1, s(+primitive, +primitive)).
:- modeb(1, w(+primitive, +primitive)).
:- modeb(1, se(+primitive, +primitive)).
:- modeb(1, sw(+primitive, +primitive)).
