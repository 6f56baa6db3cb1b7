% Lists of options, each Name(Value) or Name = Value. The first of a name counts.

option(Option, Options) :- select_option(Option, Options, _).
option(Option, Options, Default) :- select_option(Option, Options, _, Default).

select_option(Option, Options, Rest) :- '$take_option'(Option, Options, Found, Rest), Option = Found.
select_option(Option, Options, Rest, Default) :-
    (   '$take_option'(Option, Options, Found, Others)
    ->  Option = Found, Rest = Others
    ;   arg(1, Option, Default), Rest = Options
    ).

'$take_option'(Option, Options, Found, Rest) :-
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    select(Given, Options, Rest),
    '$plain_option'(Given, Found),
    !.

'$plain_option'(Given, Option) :- ( Given = (Name = Value) -> Option =.. [Name, Value] ; Option = Given ).

merge_options(New, Old, Merged) :-
    append(New, Old, Given),
    maplist('$plain_option', Given, Options),
    map_list_to_pairs('$option_name', Options, Pairs),
    sort(1, @<, Pairs, Distinct),
    pairs_values(Distinct, Merged).

'$option_name'(Option, Name) :- functor(Option, Name, _).
