% Collecting, ordering and limiting the solutions of a goal.

findall(Template, Goal, List) :- findall(Template, Goal, List, []).
findall(Template, Goal, List, Tail) :-
    '$bag_open',
    (   call(Goal),
        '$bag_add'(Template),
        fail
    ;   '$bag_close'(List, Tail)
    ).

bagof(Template, Quantified, List) :-
    '$strip_existentials'(Quantified, Goal, Template, Bound),
    term_variables(Bound, Hidden),
    term_variables(Hidden-Goal, All),
    append(Hidden, Free, All),
    (   Free == []
    ->  findall(Template, Goal, List),
        List \== []
    ;   ( Free = [Only] -> Witness = Only ; Witness =.. [v|Free] ),
        findall(Witness-Template, Goal, Pairs),
        '$align_variants'(Pairs, _),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        member(Witness-List, Groups)
    ).

'$strip_existentials'(Quantified, Goal, Bound0, Bound) :-
    (   nonvar(Quantified), Quantified = Variables^Inner
    ->  '$strip_existentials'(Inner, Goal, Bound0-Variables, Bound)
    ;   Goal = Quantified,
        Bound = Bound0
    ).

% Gives all witnesses the same variables in the same order, so that variants become identical.
'$align_variants'([], _).
'$align_variants'([Witness-_|Pairs], Shared) :-
    (   atomic(Witness)
    ->  true
    ;   term_variables(Witness, Variables),
        append(Variables, _, Shared)
    ),
    '$align_variants'(Pairs, Shared).

setof(Template, Goal, Set) :- bagof(Template, Goal, List), sort(List, Set).

call_nth(Goal, Nth) :-
    Counter = count(_),
    nb_setarg(1, Counter, 0),
    call(Goal),
    '$increment'(Counter, Count),
    ( nonvar(Nth) -> Count =:= Nth, ! ; Nth = Count ).

'$increment'(Counter, Count) :-
    Counter = count(Before),
    Count is Before + 1,
    nb_setarg(1, Counter, Count).

limit(Most, Goal) :-
    (   Most == infinite
    ->  call(Goal)
    ;   Most > 0,
        call_nth(Goal, Nth),
        ( Nth =:= Most -> ! ; true )
    ).

offset(Skipped, Goal) :- call_nth(Goal, Nth), Nth > Skipped.

distinct(Goal) :- distinct(Goal, Goal).
distinct(Witness, Goal) :- '$new_set'(Seen), call(Goal), '$add_new'(Seen, Witness).

% A binary tree of terms that survives backtracking. Hashes keep it balanced.
'$new_set'(node(0, [], leaf, leaf)).

'$add_new'(Set, Term) :-
    copy_term(Term, Key),
    numbervars(Key, 0, _),
    term_hash(Key, Hash),
    '$add_new'(Set, Hash, [Key]).
'$add_new'(Node, Hash, Key) :-
    Node = node(OtherHash, OtherKey, _, _),
    compare(Order, Hash-Key, OtherHash-OtherKey),
    ( Order == (<) -> Side = 3 ; Order == (>) -> Side = 4 ),
    '$arg'(Side, Node, Child),
    (   Child == leaf
    ->  nb_setarg(Side, Node, node(Hash, Key, leaf, leaf))
    ;   '$add_new'(Child, Hash, Key)
    ).

order_by(Orders, Goal) :-
    must_be(list, Orders),
    '$order_keys'(Orders, 1, Keys, [], Passes),
    term_variables(Goal, Variables),
    append(Keys, [Variables], Columns),
    Row =.. [row|Columns],
    findall(Row, Goal, Rows),
    '$sort_in_turn'(Passes, Rows, Sorted),
    member(Row, Sorted).

'$order_keys'([], _, [], Passes, Passes).
'$order_keys'([Order|Orders], Column, [Key|Keys], Later, Passes) :-
    (   Order = asc(Key) -> Pass = Column-(@=<)
    ;   Order = desc(Key) -> Pass = Column-(@>=)
    ;   domain_error(order_specifier, Order)
    ),
    Next is Column + 1,
    '$order_keys'(Orders, Next, Keys, [Pass|Later], Passes).

'$sort_in_turn'([], Rows, Rows).
'$sort_in_turn'([Column-Order|Passes], Rows, Sorted) :-
    sort(Column, Order, Rows, Partly),
    '$sort_in_turn'(Passes, Partly, Sorted).
