% Goals applied to the elements of lists.

maplist(Goal, As) :- '$map'(As, Goal).
maplist(Goal, As, Bs) :- '$map'(As, Bs, Goal).
maplist(Goal, As, Bs, Cs) :- '$map'(As, Bs, Cs, Goal).
maplist(Goal, As, Bs, Cs, Ds) :- '$map'(As, Bs, Cs, Ds, Goal).

'$map'([], _).
'$map'([A|As], Goal) :- call(Goal, A), '$map'(As, Goal).
'$map'([], [], _).
'$map'([A|As], [B|Bs], Goal) :- call(Goal, A, B), '$map'(As, Bs, Goal).
'$map'([], [], [], _).
'$map'([A|As], [B|Bs], [C|Cs], Goal) :- call(Goal, A, B, C), '$map'(As, Bs, Cs, Goal).
'$map'([], [], [], [], _).
'$map'([A|As], [B|Bs], [C|Cs], [D|Ds], Goal) :-
    call(Goal, A, B, C, D),
    '$map'(As, Bs, Cs, Ds, Goal).

foldl(Goal, As, Start, End) :- '$fold'(As, Goal, Start, End).
foldl(Goal, As, Bs, Start, End) :- '$fold'(As, Bs, Goal, Start, End).
foldl(Goal, As, Bs, Cs, Start, End) :- '$fold'(As, Bs, Cs, Goal, Start, End).

'$fold'([], _, End, End).
'$fold'([A|As], Goal, Now, End) :- call(Goal, A, Now, Next), '$fold'(As, Goal, Next, End).
'$fold'([], [], _, End, End).
'$fold'([A|As], [B|Bs], Goal, Now, End) :-
    call(Goal, A, B, Now, Next),
    '$fold'(As, Bs, Goal, Next, End).
'$fold'([], [], [], _, End, End).
'$fold'([A|As], [B|Bs], [C|Cs], Goal, Now, End) :-
    call(Goal, A, B, C, Now, Next),
    '$fold'(As, Bs, Cs, Goal, Next, End).

scanl(_, [], Last, [Last]).
scanl(Goal, [Item|Items], Now, [Now|Later]) :-
    call(Goal, Item, Now, Next),
    scanl(Goal, Items, Next, Later).

include(Test, Items, Included) :- partition(Test, Items, Included, _).
% The directive of the same name.
include(File) :- consult(File).

exclude(Test, Items, Excluded) :- partition(Test, Items, _, Excluded).

partition(_, [], [], []).
partition(Test, [Item|Items], Passed, Failed) :-
    (   call(Test, Item)
    ->  Passed = [Item|Rest], partition(Test, Items, Rest, Failed)
    ;   Failed = [Item|Rest], partition(Test, Items, Passed, Rest)
    ).
partition(_, [], [], [], []).
partition(Compare, [Item|Items], Less, Equal, Greater) :-
    call(Compare, Item, Order),
    (   Order == (<) -> Less = [Item|Rest], partition(Compare, Items, Rest, Equal, Greater)
    ;   Order == (=) -> Equal = [Item|Rest], partition(Compare, Items, Less, Rest, Greater)
    ;   Greater = [Item|Rest], partition(Compare, Items, Less, Equal, Rest)
    ).

convlist(_, [], []).
convlist(Goal, [Item|Items], Results) :-
    ( call(Goal, Item, Result) -> Results = [Result|Rest] ; Results = Rest ),
    convlist(Goal, Items, Rest).

% Of two elements that compare equal, the first stays.
predsort(Compare, List, Sorted) :-
    length(List, Length),
    '$sort_prefix'(Length, Compare, List, _, Sorted).

'$sort_prefix'(0, _, Rest, Rest, Sorted) :- !, Sorted = [].
'$sort_prefix'(1, _, [Item|Rest], Rest, Sorted) :- !, Sorted = [Item].
'$sort_prefix'(Length, Compare, List, Rest, Sorted) :-
    Half is Length // 2,
    Other is Length - Half,
    '$sort_prefix'(Half, Compare, List, Middle, Left),
    '$sort_prefix'(Other, Compare, Middle, Rest, Right),
    '$merge_by'(Left, Right, Compare, Sorted).

'$merge_by'([], Right, _, Merged) :- !, Merged = Right.
'$merge_by'(Left, [], _, Merged) :- !, Merged = Left.
'$merge_by'([A|As], [B|Bs], Compare, Merged) :-
    call(Compare, Order, A, B),
    !,
    (   Order == (<) -> Merged = [A|Rest], '$merge_by'(As, [B|Bs], Compare, Rest)
    ;   Order == (>) -> Merged = [B|Rest], '$merge_by'([A|As], Bs, Compare, Rest)
    ;   Order == (=) -> '$merge_by'([A|As], Bs, Compare, Merged)
    ).

% There are no threads, so these run in order.
concurrent_maplist(Goal, As) :- once(maplist(Goal, As)).
concurrent_maplist(Goal, As, Bs) :- once(maplist(Goal, As, Bs)).
concurrent_maplist(Goal, As, Bs, Cs) :- once(maplist(Goal, As, Bs, Cs)).
