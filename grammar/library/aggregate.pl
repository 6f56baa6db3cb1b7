% Counts, sums and extremes over the solutions of a goal.

aggregate_all(Template, Goal, Result) :-
    (   Template == count
    ->  Counter = count(_),
        nb_setarg(1, Counter, 0),
        ( call(Goal), '$increment'(Counter, _), fail ; Counter = count(Result) )
    ;   nonvar(Template), Template = sum(Expression)
    ->  Total = sum(_),
        nb_setarg(1, Total, 0),
        (   call(Goal),
            Total = sum(Before),
            After is Before + Expression,
            nb_setarg(1, Total, After),
            fail
        ;   Total = sum(Result)
        )
    ;   '$aggregated'(Template, Item),
        findall(Item, Goal, Items),
        '$aggregate'(Template, Items, Result)
    ).
aggregate_all(Template, Discriminator, Goal, Result) :-
    '$aggregated'(Template, Item),
    findall(Discriminator-Item, Goal, Pairs),
    sort(Pairs, Distinct),
    pairs_values(Distinct, Items),
    '$aggregate'(Template, Items, Result).

aggregate(Template, Goal, Result) :-
    '$aggregated'(Template, Item),
    bagof(Item, Goal, Items),
    '$aggregate'(Template, Items, Result).
aggregate(Template, Discriminator, Goal, Result) :-
    '$aggregated'(Template, Item),
    setof(Discriminator-Item, Goal, Pairs),
    pairs_values(Pairs, Items),
    '$aggregate'(Template, Items, Result).

% What to collect from each solution.
'$aggregated'(Template, _) :- var(Template), !, instantiation_error(Template).
'$aggregated'(count, 1) :- !.
'$aggregated'(sum(X), X) :- !.
'$aggregated'(bag(X), X) :- !.
'$aggregated'(set(X), X) :- !.
'$aggregated'(max(X), X) :- !.
'$aggregated'(min(X), X) :- !.
'$aggregated'(max(X, Witness), X-Witness) :- !.
'$aggregated'(min(X, Witness), X-Witness) :- !.
'$aggregated'(Template, Items) :-
    ( compound(Template) -> true ; type_error(aggregate_template, Template) ),
    Template =.. [_|Parts],
    maplist('$aggregated', Parts, Items).

'$aggregate'(count, Items, Count) :- !, length(Items, Count).
'$aggregate'(sum(_), Items, Sum) :- !, sum_list(Items, Sum).
'$aggregate'(bag(_), Items, Bag) :- !, Bag = Items.
'$aggregate'(set(_), Items, Set) :- !, sort(Items, Set).
'$aggregate'(max(_), Items, Max) :- !, '$values'(Items, Values), max_member(Max, Values).
'$aggregate'(min(_), Items, Min) :- !, '$values'(Items, Values), min_member(Min, Values).
'$aggregate'(max(_, _), Items, max(Max, Witness)) :- !, '$extreme'(@>=, Items, Max-Witness).
'$aggregate'(min(_, _), Items, min(Min, Witness)) :- !, '$extreme'(@=<, Items, Min-Witness).
'$aggregate'(Template, Rows, Result) :-
    Template =.. [Name|Parts],
    '$aggregate_columns'(Parts, Rows, Results),
    Result =.. [Name|Results].

'$aggregate_columns'([], _, []).
'$aggregate_columns'([Part|Parts], Rows, [Result|Results]) :-
    maplist('$first_and_rest', Rows, Column, Rest),
    '$aggregate'(Part, Column, Result),
    '$aggregate_columns'(Parts, Rest, Results).

'$first_and_rest'([First|Rest], First, Rest).

'$extreme'(Order, Pairs, Best) :-
    pairs_keys_values(Pairs, Keys, Witnesses),
    '$values'(Keys, Values),
    pairs_keys_values(Evaluated, Values, Witnesses),
    sort(1, Order, Evaluated, [Best|_]).

% Expressions count by their value, and other terms as they are.
'$values'(Items, Values) :-
    catch(maplist(is, Values, Items), error(type_error(_, _), _), Values = Items).

foreach(Generator, Goal) :-
    term_variables(Generator, Own),
    term_variables(Own-Goal, All),
    append(Own, Shared, All),
    findall(Shared-Goal, Generator, Instances),
    maplist('$call_sharing'(Shared), Instances).
foreach(Generator, Item, S0, S) :- foreach(Generator, Item, [], S0, S).
foreach(Generator, Item, Separator, S0, S) :-
    findall(Item, Generator, Items),
    sequence(phrase, Separator, Items, S0, S).

'$call_sharing'(Shared, Shared-Goal) :- call(Goal).
