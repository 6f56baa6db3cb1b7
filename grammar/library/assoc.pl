% Association lists as height-balanced trees: t, or t(Key, Value, Height, Left, Right).

empty_assoc(t).

is_assoc(Term) :- nonvar(Term), ( Term == t -> true ; Term = t(_, _, _, _, _) ).

get_assoc(Key, Tree, Value) :-
    (   nonvar(Tree), Tree = t(Here, Found, _, Left, Right)
    ->  compare(Order, Key, Here),
        (   Order == (=) -> Value = Found
        ;   Order == (<) -> get_assoc(Key, Left, Value)
        ;   get_assoc(Key, Right, Value)
        )
    ;   Tree \== t,
        type_error(assoc, Tree)
    ).
get_assoc(Key, Tree, Old, Changed, New) :- get_assoc(Key, Tree, Old), '$put'(Tree, Key, New, Changed).

put_assoc(Key, Tree, Value, Larger) :-
    ( is_assoc(Tree) -> '$put'(Tree, Key, Value, Larger) ; type_error(assoc, Tree) ).

'$put'(t, Key, Value, t(Key, Value, 1, t, t)).
'$put'(t(K, V, Height, Left, Right), Key, Value, Tree) :-
    compare(Order, Key, K),
    (   Order == (=) -> Tree = t(K, Value, Height, Left, Right)
    ;   Order == (<) -> '$put'(Left, Key, Value, New), '$balance'(K, V, New, Right, Tree)
    ;   '$put'(Right, Key, Value, New), '$balance'(K, V, Left, New, Tree)
    ).

del_assoc(Key, t(K, V, _, Left, Right), Value, Tree) :-
    compare(Order, Key, K),
    (   Order == (<) -> del_assoc(Key, Left, Value, New), '$balance'(K, V, New, Right, Tree)
    ;   Order == (>) -> del_assoc(Key, Right, Value, New), '$balance'(K, V, Left, New, Tree)
    ;   Value = V,
        (   del_min_assoc(Right, NextKey, NextValue, New)
        ->  '$balance'(NextKey, NextValue, Left, New, Tree)
        ;   Tree = Left
        )
    ).

del_min_assoc(t(K, V, _, Left, Right), Key, Value, Tree) :-
    (   Left == t
    ->  Key = K, Value = V, Tree = Right
    ;   del_min_assoc(Left, Key, Value, New),
        '$balance'(K, V, New, Right, Tree)
    ).

del_max_assoc(Tree, Key, Value, Smaller) :-
    max_assoc(Tree, Key, Value),
    del_assoc(Key, Tree, _, Smaller).

% Joins two subtrees whose heights differ by at most two.
'$balance'(K, V, Left, Right, Tree) :-
    ( Left = t(_, _, L, _, _) -> true ; L = 0 ),
    ( Right = t(_, _, R, _, _) -> true ; R = 0 ),
    (   L > R + 1 -> '$lift_left'(K, V, Left, Right, Tree)
    ;   R > L + 1 -> '$lift_right'(K, V, Left, Right, Tree)
    ;   Height is max(L, R) + 1,
        Tree = t(K, V, Height, Left, Right)
    ).

'$lift_left'(K, V, t(LK, LV, _, Outer, Inner), Right, Tree) :-
    (   '$is_taller'(Inner, Outer)
    ->  Inner = t(IK, IV, _, A, B),
        '$balance'(LK, LV, Outer, A, NewLeft),
        '$balance'(K, V, B, Right, NewRight),
        '$balance'(IK, IV, NewLeft, NewRight, Tree)
    ;   '$balance'(K, V, Inner, Right, NewRight),
        '$balance'(LK, LV, Outer, NewRight, Tree)
    ).

'$lift_right'(K, V, Left, t(RK, RV, _, Inner, Outer), Tree) :-
    (   '$is_taller'(Inner, Outer)
    ->  Inner = t(IK, IV, _, A, B),
        '$balance'(K, V, Left, A, NewLeft),
        '$balance'(RK, RV, B, Outer, NewRight),
        '$balance'(IK, IV, NewLeft, NewRight, Tree)
    ;   '$balance'(K, V, Left, Inner, NewLeft),
        '$balance'(RK, RV, NewLeft, Outer, Tree)
    ).

'$is_taller'(t(_, _, Height, _, _), Other) :-
    ( Other = t(_, _, Lower, _, _) -> Height > Lower ; true ).

list_to_assoc(Pairs, Tree) :-
    keysort(Pairs, Sorted),
    (   sort(1, @<, Sorted, Distinct), same_length(Distinct, Sorted)
    ->  true
    ;   domain_error(unique_key_pairs, Pairs)
    ),
    ord_list_to_assoc(Sorted, Tree).

ord_list_to_assoc(Pairs, Tree) :- length(Pairs, Count), '$plant'(Count, Pairs, [], Tree).

'$plant'(0, Pairs, Rest, Tree) :- !, Rest = Pairs, Tree = t.
'$plant'(Count, Pairs, Rest, Tree) :-
    Before is Count // 2,
    After is Count - Before - 1,
    '$plant'(Before, Pairs, [Key-Value|Later], Left),
    '$plant'(After, Later, Rest, Right),
    '$balance'(Key, Value, Left, Right, Tree).

assoc_to_list(Tree, Pairs) :- '$in_order'(Tree, Pairs, []).

'$in_order'(t, Tail, Tail).
'$in_order'(t(Key, Value, _, Left, Right), Pairs, Tail) :-
    '$in_order'(Left, Pairs, [Key-Value|Later]),
    '$in_order'(Right, Later, Tail).

assoc_to_keys(Tree, Keys) :- assoc_to_list(Tree, Pairs), pairs_keys(Pairs, Keys).

assoc_to_values(Tree, Values) :- assoc_to_list(Tree, Pairs), pairs_values(Pairs, Values).

gen_assoc(Key, Tree, Value) :- assoc_to_list(Tree, Pairs), member(Key-Value, Pairs).

min_assoc(t(K, V, _, Left, _), Key, Value) :-
    ( Left == t -> Key = K, Value = V ; min_assoc(Left, Key, Value) ).

max_assoc(t(K, V, _, _, Right), Key, Value) :-
    ( Right == t -> Key = K, Value = V ; max_assoc(Right, Key, Value) ).

map_assoc(Goal, Tree) :- assoc_to_values(Tree, Values), maplist(Goal, Values).
map_assoc(_, t, t).
map_assoc(Goal, t(Key, Value, Height, Left, Right), t(Key, New, Height, NewLeft, NewRight)) :-
    map_assoc(Goal, Left, NewLeft),
    call(Goal, Value, New),
    map_assoc(Goal, Right, NewRight).
