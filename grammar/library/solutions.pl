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
    ;   nonvar(Quantified), Quantified = Module:Inner
    ->  Goal = Module:Plain,
        '$strip_existentials'(Inner, Plain, Bound0, Bound)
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

'^'(_, Goal) :- call(Goal).

group_by(Key, Template, Goal, Group) :-
    term_variables(Key-Template, Kept),
    term_variables(Kept-Goal, All),
    append(Kept, Hidden, All),
    bagof(Template, Hidden^Goal, Group).

% The solutions in lists of Count. The last is shorter, and empty only if there are none at all.
findnsols(Count, Template, Goal, Chunk) :-
    must_be(positive_integer, Count),
    State = chunk(_, _),
    nb_setarg(1, State, []),
    nb_setarg(2, State, first),
    (   call_nth(Goal, Nth),
        State = chunk(Earlier, _),
        nb_setarg(1, State, [Template|Earlier]),
        Nth mod Count =:= 0
    ;   State \= chunk([], later)
    ),
    State = chunk(Found, _),
    nb_setarg(1, State, []),
    nb_setarg(2, State, later),
    reverse(Found, Chunk).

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

empty_nb_set(Set) :- '$new_set'(Empty), duplicate_term(Empty, Set).

add_nb_set(Term, Set) :- add_nb_set(Term, Set, _).
add_nb_set(Term, Set, IsNew) :-
    (   IsNew == false -> duplicate_term(Set, Copy), \+ '$add_new'(Copy, Term)
    ;   '$add_new'(Set, Term) -> IsNew = true
    ;   IsNew = false
    ).

nb_set_to_list(Set, List) :- findall(Term, '$in_set'(Set, Term), Terms), sort(Terms, List).

size_nb_set(Set, Size) :- nb_set_to_list(Set, List), length(List, Size).

'$in_set'(node(_, Key, Left, Right), Term) :-
    ( Key = [Term] ; '$in_set'(Left, Term) ; '$in_set'(Right, Term) ).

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
