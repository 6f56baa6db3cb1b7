% Declaring, listing and clearing predicates, and the older kinds of global state.

dynamic(Specification) :- '$each_declared'(Specification, '$declare_dynamic').

thread_local(Specification) :- dynamic(Specification).

'$declare_dynamic'(Indicator) :- '$dynamic'(Indicator).

% Runs Goal on each part of a list or conjunction, with its module, and with Name//Arity spelt out.
'$each_declared'(Qualified, Goal) :-
    strip_module(Qualified, Module, Specification),
    (   var(Specification) -> instantiation_error(Specification)
    ;   Specification == [] -> true
    ;   ( Specification = [First|Rest] ; Specification = (First, Rest) )
    ->  '$each_declared'(Module:First, Goal),
        '$each_declared'(Module:Rest, Goal)
    ;   Specification = (Inner as _) -> '$each_declared'(Module:Inner, Goal)
    ;   Specification = Name//Written -> Arity is Written + 2, call(Goal, Module:Name/Arity)
    ;   call(Goal, Module:Specification)
    ).

% Clauses may always be spread out, so these have nothing to do.
discontiguous(_).

multifile(_).

det(_).

module_transparent(_).

public(_).

style_check(_).

retractall(Head) :- '$ensure_dynamic'(Head), ( retract((Head :- _)), fail ; true ).

abolish(Name, Arity) :- abolish(Name/Arity).

current_predicate(Qualified) :-
    '$in_module'(Qualified, Module, Indicator),
    (   Indicator = Name/Arity, ( var(Name) ; atom(Name) ), ( var(Arity) ; integer(Arity) )
    ->  (   ground(Indicator)
        ->  Arity >= 0,
            functor(Head, Name, Arity),
            '$predicate_properties'(Module:Head, _)
        ;   '$predicates'(Module, Indicators),
            member(Indicator, Indicators)
        )
    ;   Indicator = (Own:Name)/Arity
    ->  current_predicate(Own:Name/Arity)
    ;   type_error(predicate_indicator, Indicator)
    ).
current_predicate(Name, Qualified) :-
    '$in_module'(Qualified, Module, Head),
    ( var(Head) -> true ; functor(Head, Name, Arity) ),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity).

% Like strip_module/3, but an unbound module becomes the one that asks.
'$in_module'(Qualified, Module, Plain) :-
    strip_module(Qualified, Module, Rest),
    ( nonvar(Rest), Rest = Open:Plain, var(Open) -> Open = Module ; Plain = Rest ).

predicate_property(Qualified, Property) :-
    '$in_module'(Qualified, Module, Head),
    ( var(Head) -> current_predicate(_, Module:Head) ; true ),
    '$predicate_properties'(Module:Head, Properties),
    ( ground(Property) -> memberchk(Property, Properties) ; member(Property, Properties) ).

listing :- listing(_/_).
listing(Specification) :- '$each_declared'(Specification, '$list').

'$list'(Module:Specification) :-
    ( Specification = Name/Arity -> true ; Name = Specification ),
    (   current_predicate(Module:Name/Arity),
        functor(Head, Name, Arity),
        (   predicate_property(Module:Head, dynamic)
        ->  format(":- dynamic ~q.~n~n", [Name/Arity])
        ;   true
        ),
        '$source_clauses'(Module:Name/Arity, Text),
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

reset_gensym(Base) :- flag('$gensym'(Base), _, 0).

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
