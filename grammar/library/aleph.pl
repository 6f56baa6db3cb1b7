% Aleph's declarations and commands, as goals. A declaration is kept with the place that gave it.

'$aleph_operators' :-
    dynamic('$aleph'/2),
    op(500, fy, #),
    op(500, fy, *).

mode(_).
mode(Recall, Mode) :- '$declare'(mode(Recall, Mode)).
modeh(Recall, Mode) :- '$declare'(modeh(Recall, Mode)).
modeb(Recall, Mode) :- '$declare'(modeb(Recall, Mode)).
determination(Target, Used) :- '$declare'(determination(Target, Used)).
lazy_evaluate(Predicate) :- '$declare'(lazy_evaluate(Predicate)).
set(Setting, Value) :- '$declare'(set(Setting, Value)).
aleph_set(Setting, Value) :- set(Setting, Value).

'$declare'(Declaration) :- assertz('$aleph'(Declaration, goal)).

setting(Setting, Value) :-
    dynamic('$aleph'/2),
    findall(Found, '$aleph'(set(Setting, Found), _), Values),
    last(Values, Value).

read_all(Stem) :-
    '$aleph_operators',
    atom_concat(Stem, '.b', Background),
    consult(Background),
    atom_concat(Stem, '.f', Positives),
    consult(Positives),
    atom_concat(Stem, '.n', Negatives),
    catch(consult(Negatives), error(existence_error(source_sink, _), _), true).

% The library sees only its own predicates, unless it calls a goal.
'$in_program'(Goal) :- call(Goal).

induce :-
    '$in_program'('$induce'(_, Text)),
    write(Text).

induce(Clauses) :-
    '$in_program'('$induce'(Sharing, _)),
    maplist(copy_term, Sharing, Clauses).

% The clause under test, for the bodies of `false` constraints.
hypothesis(Head, Body, Label) :-
    b_getval('$hypothesis', hypothesis(Head, Body, Label)).

'$violated'(Hypothesis) :-
    b_setval('$hypothesis', Hypothesis),
    '$in_program'('$false').

% A constraint may call the predicates being learned, so they are defined while it is checked.
'$assume'(Clause) :-
    ( Clause = (Head :- _) -> true ; Head = Clause ),
    functor(Head, Name, Arity),
    dynamic(Name/Arity),
    asserta(Clause).

'$withdraw'(Clause) :-
    \+ \+ retract(Clause).
