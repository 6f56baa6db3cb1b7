% Grammar rules that take grammar rules.

% The longest first. After a separator an item must follow.
sequence(Item, [First|Rest], S0, S) :- call(Item, First, S0, S1), sequence(Item, Rest, S1, S).
sequence(_, [], S, S).
sequence(Item, Separator, [First|Rest], S0, S) :-
    call(Item, First, S0, S1),
    (   Rest \== [], phrase(Separator, S1, S2)
    ->  !, Rest = [_|_], sequence(Item, Separator, Rest, S2, S)
    ;   Rest = [], S = S1
    ).
sequence(_, _, [], S, S).
sequence(Open, Item, Separator, Close, Items, S0, S) :-
    phrase(Open, S0, S1),
    sequence(Item, Separator, Items, S1, S2),
    phrase(Close, S2, S),
    !.

optional(Wanted, Otherwise, S0, S) :- ( phrase(Wanted, S0, S1) -> S = S1 ; phrase(Otherwise, S0, S) ).
