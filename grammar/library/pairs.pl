% Lists of Key-Value.

pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    pairs_keys_values(Pairs, Keys, Values).

pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :- pairs_keys(Pairs, Keys).

pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :- pairs_values(Pairs, Values).

transpose_pairs(Pairs, Transposed) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Swapped, Values, Keys),
    keysort(Swapped, Transposed).

map_list_to_pairs(KeyOf, Values, Pairs) :-
    maplist(KeyOf, Values, Keys),
    pairs_keys_values(Pairs, Keys, Values).

group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    '$same_key'(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

'$same_key'([Next-Value|Pairs], Key, Values, Rest) :-
    Next == Key,
    !,
    Values = [Value|More],
    '$same_key'(Pairs, Key, More, Rest).
'$same_key'(Rest, _, [], Rest).
