% Sets as sorted lists without duplicates.

list_to_ord_set(List, Set) :- sort(List, Set).

is_ordset(Term) :- is_list(Term), sort(Term, Set), Set == Term.

ord_empty([]).

ord_seteq(A, B) :- A == B.

ord_memberchk(Item, [First|Items]) :-
    ( Item @> First -> ord_memberchk(Item, Items) ; Item == First ).

ord_add_element(Set, Item, Larger) :- ord_union(Set, [Item], Larger).

ord_insert(Set, Item, Larger) :- ord_union(Set, [Item], Larger).

ord_del_element(Set, Item, Smaller) :- ord_subtract(Set, [Item], Smaller).

ord_selectchk(Item, Set, Rest) :- ord_memberchk(Item, Set), ord_subtract(Set, [Item], Rest).

ord_union(Sets, Union) :- append(Sets, Items), sort(Items, Union).
ord_union(A, B, Union) :- '$merge_sets'(A, B, keep, keep, keep, Union).
ord_union(A, B, Union, New) :- ord_union(A, B, Union), ord_subtract(B, A, New).

ord_intersection([First|Sets], Common) :- foldl('$intersect', Sets, First, Common).
ord_intersection(A, B, Common) :- '$intersect'(A, B, Common).

'$intersect'(A, B, Common) :- '$merge_sets'(A, B, drop, keep, drop, Common).

ord_subtract(A, B, Rest) :- '$merge_sets'(A, B, keep, drop, drop, Rest).

ord_symdiff(A, B, Different) :- '$merge_sets'(A, B, keep, drop, keep, Different).

ord_subset(A, B) :- ord_subtract(A, B, []).

ord_disjoint(A, B) :- '$intersect'(A, B, []).

ord_intersect(A, B) :- \+ ord_disjoint(A, B).

% Keeps or drops what is only in the left set, what is in both, and what is only in the right.
'$merge_sets'([], Bs, _, _, Right, Set) :- !, ( Right == keep -> Set = Bs ; Set = [] ).
'$merge_sets'(As, [], Left, _, _, Set) :- !, ( Left == keep -> Set = As ; Set = [] ).
'$merge_sets'(As, Bs, Left, Both, Right, Set) :-
    As = [A|LaterAs],
    Bs = [B|LaterBs],
    compare(Order, A, B),
    (   Order == (<) -> Item = A, Fate = Left, NextAs = LaterAs, NextBs = Bs
    ;   Order == (>) -> Item = B, Fate = Right, NextAs = As, NextBs = LaterBs
    ;   Item = A, Fate = Both, NextAs = LaterAs, NextBs = LaterBs
    ),
    ( Fate == keep -> Set = [Item|Rest] ; Set = Rest ),
    '$merge_sets'(NextAs, NextBs, Left, Both, Right, Rest).
