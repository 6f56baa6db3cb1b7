% Runs a theory that is only a candidate, and so is a list of clauses and not in the database.

% Rule proves Goal, with Theory for its calls, nested at most Depth deep.
'$proves'(Rule, Goal, Theory, Depth) :-
    '$resolve'(Rule, Goal, Theory, Depth, []).

'$resolve'(Rule, Goal, Theory, Depth, Ancestors) :-
    Depth > 0,
    Deeper is Depth - 1,
    copy_term(Rule, Copy),
    ( Copy = (Head :- Body) -> true ; Head = Copy, Body = true ),
    copy_term(Goal, Called),
    Head = Goal,
    '$run'(Body, Theory, Deeper, [Called|Ancestors]).

'$run'((First, Rest), Theory, Depth, Ancestors) :-
    !,
    '$run'(First, Theory, Depth, Ancestors),
    '$run'(Rest, Theory, Depth, Ancestors).
'$run'(Goal, Theory, Depth, Ancestors) :-
    functor(Goal, Name, Arity),
    '$is_learned'(Name, Arity, Theory),
    !,
    % Prolog itself would never come back from this call.
    ( member(Ancestor, Ancestors), Ancestor =@= Goal -> throw(loops) ; true ),
    (   current_predicate(Name/Arity),
        call(Goal)
    ;   member(Rule, Theory),
        '$resolve'(Rule, Goal, Theory, Depth, Ancestors)
    ).
'$run'(Goal, _, _, _) :-
    call(Goal).

'$is_learned'(Name, Arity, Theory) :-
    member(Rule, Theory),
    ( Rule = (Head :- _) -> true ; Head = Rule ),
    functor(Head, Name, Arity),
    !.
