% The predicates of red-black trees. A tree is rb(Assoc), so it is balanced by height and not by colour.

rb_new(rb(t)).

rb_empty(rb(t)).

is_rbtree(Term) :- nonvar(Term), Term = rb(Tree), is_assoc(Tree).

rb_lookup(Key, Value, rb(Tree)) :- get_assoc(Key, Tree, Value).

rb_in(Key, Value, rb(Tree)) :- gen_assoc(Key, Tree, Value).

rb_insert(rb(Tree), Key, Value, rb(Larger)) :- '$put'(Tree, Key, Value, Larger).

rb_insert_new(Tree, Key, Value, Larger) :- \+ rb_lookup(Key, _, Tree), rb_insert(Tree, Key, Value, Larger).

rb_update(Tree, Key, Value, Changed) :- rb_update(Tree, Key, _, Value, Changed).
rb_update(Tree, Key, Old, New, Changed) :- rb_lookup(Key, Old, Tree), rb_insert(Tree, Key, New, Changed).

rb_apply(Tree, Key, Goal, Changed) :-
    rb_lookup(Key, Old, Tree),
    call(Goal, Old, New),
    rb_insert(Tree, Key, New, Changed).

rb_delete(Tree, Key, Smaller) :- rb_delete(Tree, Key, _, Smaller).
rb_delete(rb(Tree), Key, Value, rb(Smaller)) :- del_assoc(Key, Tree, Value, Smaller).

rb_min(rb(Tree), Key, Value) :- min_assoc(Tree, Key, Value).

rb_max(rb(Tree), Key, Value) :- max_assoc(Tree, Key, Value).

rb_del_min(rb(Tree), Key, Value, rb(Smaller)) :- del_min_assoc(Tree, Key, Value, Smaller).

rb_del_max(rb(Tree), Key, Value, rb(Smaller)) :- del_max_assoc(Tree, Key, Value, Smaller).

rb_next(rb(Tree), Key, Next, Value) :- get_assoc(Key, Tree, _), '$neighbour'(Tree, Key, >, Next-Value).

rb_previous(rb(Tree), Key, Last, Value) :- get_assoc(Key, Tree, _), '$neighbour'(Tree, Key, <, Last-Value).

% The pair whose key is nearest to Key among those on that Side of it.
'$neighbour'(t(K, V, _, Left, Right), Key, Side, Pair) :-
    ( Side == (>) -> Nearer = Left, Further = Right ; Nearer = Right, Further = Left ),
    (   compare(Side, K, Key)
    ->  ( '$neighbour'(Nearer, Key, Side, Found) -> Pair = Found ; Pair = K-V )
    ;   '$neighbour'(Further, Key, Side, Pair)
    ).

rb_visit(rb(Tree), Pairs) :- assoc_to_list(Tree, Pairs).

rb_keys(rb(Tree), Keys) :- assoc_to_keys(Tree, Keys).

rb_size(Tree, Size) :- rb_visit(Tree, Pairs), length(Pairs, Size).

rb_map(rb(Tree), Goal) :- map_assoc(Goal, Tree).
rb_map(rb(Tree), Goal, rb(Mapped)) :- map_assoc(Goal, Tree, Mapped).

rb_fold(Goal, Tree, Start, End) :- rb_visit(Tree, Pairs), foldl(Goal, Pairs, Start, End).

list_to_rbtree(Pairs, Tree) :- sort(1, @<, Pairs, Sorted), ord_list_to_rbtree(Sorted, Tree).

ord_list_to_rbtree(Pairs, rb(Tree)) :- ord_list_to_assoc(Pairs, Tree).
