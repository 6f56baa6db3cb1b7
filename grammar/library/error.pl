% Raising ISO errors, and checking types.

instantiation_error(_) :- throw(error(instantiation_error, _)).

uninstantiation_error(Culprit) :- throw(error(uninstantiation_error(Culprit), _)).

type_error(Type, Culprit) :- throw(error(type_error(Type, Culprit), _)).

domain_error(Domain, Culprit) :- throw(error(domain_error(Domain, Culprit), _)).

existence_error(Kind, Culprit) :- throw(error(existence_error(Kind, Culprit), _)).

permission_error(Action, Kind, Culprit) :- throw(error(permission_error(Action, Kind, Culprit), _)).

representation_error(Limit) :- throw(error(representation_error(Limit), _)).

resource_error(Resource) :- throw(error(resource_error(Resource), _)).

must_be(Type, Term) :- ( is_of_type(Type, Term) -> true ; '$complain'(Type, Term) ).

'$complain'(var, Term) :- !, uninstantiation_error(Term).
'$complain'(_, Term) :- '$skip_list'(Term, _, End), var(End), !, instantiation_error(Term).
'$complain'(ground, Term) :- !, instantiation_error(Term).
'$complain'(list(Type), Term) :-
    !,
    must_be(list, Term),
    member(Item, Term),
    must_be(Type, Item),
    fail.
'$complain'(oneof(Values), Term) :- !, domain_error(oneof(Values), Term).
'$complain'(between(Low, High), Term) :-
    !,
    must_be(number, Term),
    domain_error(between(Low, High), Term).
'$complain'(Type, Term) :-
    ( memberchk(Type, [nonneg, positive_integer]) -> must_be(integer, Term) ; true ),
    type_error(Type, Term).

is_of_type(Type, Term) :-
    (   var(Type) -> instantiation_error(Type)
    ;   Type == integer -> integer(Term)
    ;   Type == list -> is_list(Term)
    ;   '$type_test'(Type, Term, Test) -> call(Test)
    ;   existence_error(type, Type)
    ).

'$type_test'(any, _, true).
'$type_test'(nonneg, X, (integer(X), X >= 0)).
'$type_test'(positive_integer, X, (integer(X), X > 0)).
'$type_test'(boolean, X, (X == true -> true ; X == false)).
'$type_test'(negative_integer, X, (integer(X), X < 0)).
'$type_test'(text, X, catch(( \+ number(X), text_to_string(X, _) ), _, fail)).
'$type_test'(pair, X, (nonvar(X), X = _-_)).
'$type_test'(list(Type), X, (is_list(X), maplist(is_of_type(Type), X))).
'$type_test'(oneof(Values), X, (nonvar(X), \+ \+ memberchk(X, Values))).
'$type_test'(between(Low, High), X, (number(X), X >= Low, X =< High)).
'$type_test'(Type, X, call(Type, X)) :-
    memberchk(Type, [atom, atomic, callable, compound, float, ground, nonvar, number, string, var]).
