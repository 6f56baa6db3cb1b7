% The vote of a class is the sum of its clauses' weights, each times the truth of its body.
vote(Class, Glyph, Vote) :-
    findall(Share,
            ( clause(weighted(Class, Weight, Glyph), Body),
              truth(Body, Truth),
              Share is Weight * Truth ),
            Shares),
    sum_list(Shares, Vote).

% Graded literals are true by degrees, from 0 to 1. Any other goal is true or false.
truth((A, B), Truth) :- !, truth(A, X), truth(B, Y), Truth is X * Y.
truth((A ; B), Truth) :- A \= (_ -> _), !, truth(A, X), truth(B, Y), Truth is max(X, Y).
truth(\+ A, Truth) :- !, truth(A, X), Truth is 1 - X.
truth(Literal, Truth) :- degree(Literal, Degree), !, Truth = Degree.
truth(Goal, Truth) :- ( call(Goal) -> Truth = 1 ; Truth = 0 ).
