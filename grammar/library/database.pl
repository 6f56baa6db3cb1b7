% Declaring, listing and clearing predicates, and the older kinds of global state.

dynamic(Specification) :- '$each_declared'(Specification, '$declare_dynamic').

thread_local(Specification) :- dynamic(Specification).

'$declare_dynamic'(Indicator) :- '$dynamic'(Indicator).

% Runs Goal on each part of a list or conjunction, with Name//Arity spelt out.
'$each_declared'(Specification, Goal) :-
    (   var(Specification) -> instantiation_error(Specification)
    ;   Specification == [] -> true
    ;   ( Specification = [First|Rest] ; Specification = (First, Rest) )
    ->  '$each_declared'(First, Goal),
        '$each_declared'(Rest, Goal)
    ;   ( Specification = _:Inner ; Specification = (Inner as _) ) -> '$each_declared'(Inner, Goal)
    ;   Specification = Name//Written -> Arity is Written + 2, call(Goal, Name/Arity)
    ;   call(Goal, Specification)
    ).

% Clauses may always be spread out, and there is one module, so these have nothing to do.
discontiguous(_).

multifile(_).

meta_predicate(_).

module_transparent(_).

public(_).

style_check(_).

retractall(Head) :- '$ensure_dynamic'(Head), ( retract((Head :- _)), fail ; true ).

abolish(Name, Arity) :- abolish(Name/Arity).

current_predicate(Qualified) :-
    ( nonvar(Qualified), Qualified = _:Indicator -> true ; Indicator = Qualified ),
    (   Indicator = Name/Arity, ( var(Name) ; atom(Name) ), ( var(Arity) ; integer(Arity) )
    ->  (   ground(Indicator)
        ->  Arity >= 0,
            functor(Head, Name, Arity),
            '$predicate_properties'(Head, _)
        ;   '$predicates'(Indicators),
            member(Indicator, Indicators)
        )
    ;   Indicator = (_:Name)/Arity
    ->  current_predicate(Name/Arity)
    ;   type_error(predicate_indicator, Indicator)
    ).
current_predicate(Name, Qualified) :-
    ( nonvar(Qualified), Qualified = _:Head -> true ; Head = Qualified ),
    ( var(Head) -> true ; functor(Head, Name, Arity) ),
    current_predicate(Name/Arity),
    functor(Head, Name, Arity).

predicate_property(Head, Property) :-
    ( var(Head) -> current_predicate(_, Head) ; true ),
    '$predicate_properties'(Head, Properties),
    ( ground(Property) -> memberchk(Property, Properties) ; member(Property, Properties) ).

listing :- listing(_/_).
listing(Specification) :- '$each_declared'(Specification, '$list').

'$list'(Specification) :-
    ( Specification = Name/Arity -> true ; Name = Specification ),
    (   current_predicate(Name/Arity),
        functor(Head, Name, Arity),
        ( predicate_property(Head, dynamic) -> format(":- dynamic ~q.~n~n", [Name/Arity]) ; true ),
        '$source_clauses'(Name/Arity, Text),
        format("~w~n", [Text]),
        fail
    ;   true
    ).

nb_current(Name, Value) :- '$global_names'(Names), member(Name, Names), nb_getval(Name, Value).

flag(Name, Old, Expression) :-
    ( clause('$flag'(Name, Value), true) -> Old = Value ; Old = 0 ),
    ( atom(Expression) -> New = Expression ; New is Expression ),
    retractall('$flag'(Name, _)),
    assertz('$flag'(Name, New)).

gensym(Base, Atom) :-
    flag('$gensym'(Base), Old, Old + 1),
    Number is Old + 1,
    atom_concat(Base, Number, Atom).

recorda(Key, Term) :- recorda(Key, Term, _).
recorda(Key, Term, '$record'(Number)) :-
    flag('$records', Number, Number + 1),
    asserta('$record'(Key, Term, Number)).

recordz(Key, Term) :- recordz(Key, Term, _).
recordz(Key, Term, '$record'(Number)) :-
    flag('$records', Number, Number + 1),
    assertz('$record'(Key, Term, Number)).

recorded(Key, Term) :- recorded(Key, Term, _).
recorded(Key, Term, '$record'(Number)) :- clause('$record'(Key, Term, Number), true).

erase('$record'(Number)) :- must_be(integer, Number), retractall('$record'(_, _, Number)).
