% Tabling. The first call of a variant fills its table; a call that meets an unfinished table is
% suspended, and resumed with each answer.

table(Specification) :- '$each_declared'(Specification, '$declare_tabled').

'$declare_tabled'(Module:Name/Arity) :- !, functor(Head, Name, Arity), '$table'(Module:Head, plain).
'$declare_tabled'(Module:Head) :- mapargs('$mode_in'(Module), Head, Modes), '$table'(Module:Head, Modes).

'$mode_in'(Module, Mode, Qualified) :-
    (   nonvar(Mode), Mode =.. [Kind, Predicate]
    ->  ( Predicate = Name/_ -> true ; functor(Predicate, Name, _) ),
        Qualified =.. [Kind, Module:Name]
    ;   Qualified = Mode
    ).

'$tabled'(Goal, plain) :-
    !,
    '$table_for'(Goal, Table, Answer, IsNew),
    ( IsNew == true -> ( '$produce'(Goal, Table, Answer) ; '$complete'(Table) ) ; true ),
    '$table_answer'(Answer, Table).
'$tabled'(Goal, Specification) :-
    Goal =.. [Name|Arguments],
    Specification =.. [_|Modes],
    '$split_moded'(Modes, Arguments, Opened, Joins, Values, Wanted),
    General =.. [Name|Opened],
    '$table_for'(General, Table, _, IsNew),
    term_variables(Values-General, Variables),
    append(Values, Indexed, Variables),
    Key =.. [v|Indexed],
    (   IsNew == true
    ->  ( '$produce_best'(General, Table, Key, Joins, Values) ; '$complete'(Table) )
    ;   true
    ),
    '$table_answer'(Key-Wanted, Table).

'$produce'(Goal, Table, Answer) :-
    '$call_clauses'(Goal),
    '$delimiter',
    '$table_add'(Table, Answer),
    fail.

'$produce_best'(Goal, Table, Key, Joins, Found) :-
    '$call_clauses'(Goal),
    '$delimiter',
    (   '$table_best'(Table, Key, Old)
    ->  once(maplist('$join_answers', Joins, Old, Found, New)),
        New \=@= Old
    ;   New = Found
    ),
    '$table_replace'(Table, Key, Key-New),
    fail.

% An argument with a mode is left open in the call, and its values are joined into one.
'$split_moded'([], [], [], [], [], []).
'$split_moded'([Mode|Modes], [Argument|Arguments], [Opened|Others], Joins, Values, Wanted) :-
    (   ( var(Mode) ; Mode == index ; Mode == (+) )
    ->  Opened = Argument,
        '$split_moded'(Modes, Arguments, Others, Joins, Values, Wanted)
    ;   Joins = [Mode|MoreJoins], Values = [Opened|MoreValues], Wanted = [Argument|MoreWanted],
        '$split_moded'(Modes, Arguments, Others, MoreJoins, MoreValues, MoreWanted)
    ).

'$join_answers'(Mode, Old, Found, New) :-
    (   ( Mode == first ; Mode == (-) ) -> New = Old
    ;   Mode == last -> New = Found
    ;   Mode == min -> ( Found @< Old -> New = Found ; New = Old )
    ;   Mode == max -> ( Found @> Old -> New = Found ; New = Old )
    ;   Mode == sum -> New is Old + Found
    ;   Mode = lattice(Join) -> call(Join, Old, Found, New)
    ;   Mode = po(Order) -> ( call(Order, Old, Found) -> New = Old ; New = Found )
    ;   domain_error(table_mode, Mode)
    ).
