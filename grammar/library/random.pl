% Random choices. Every run makes the same ones, unless set_random/1 gives another seed.

set_random(seed(Seed)) :-
    ( Seed == random -> get_time(Now), Number is truncate(Now * 1.0e6) ; Number = Seed ),
    '$seed'(Number).

random(Float) :- Float is random_float.
random(Low, High, Number) :-
    (   integer(Low), integer(High)
    ->  Low < High, Number is Low + random(High - Low)
    ;   Number is Low + (High - Low) * random_float
    ).

random_between(Low, High, Number) :- Low =< High, Number is Low + random(High - Low + 1).

maybe :- maybe(0.5).
maybe(Chance) :- random_float < Chance.

randseq(Count, High, Numbers) :-
    numlist(1, High, All),
    random_permutation(All, Shuffled),
    length(Numbers, Count),
    prefix(Numbers, Shuffled).

randset(Count, High, Set) :- randseq(Count, High, Numbers), sort(Numbers, Set).

random_member(Item, List) :- random_select(Item, List, _).

random_select(Item, List, Rest) :-
    length(List, Length),
    random_between(1, Length, Index),
    nth1(Index, List, Item, Rest).

random_permutation(List, Shuffled) :-
    map_list_to_pairs('$random_key', List, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

'$random_key'(_, Key) :- Key is random_float.
