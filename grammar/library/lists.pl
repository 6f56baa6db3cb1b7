% Lists.

length(List, Length) :-
    '$skip_list'(List, Known, End),
    (   nonvar(Length), \+ integer(Length)
    ->  throw(error(type_error(integer, Length), context(length/2, _)))
    ;   nonvar(Length), Length < 0
    ->  throw(error(domain_error(not_less_than_zero, Length), context(length/2, _)))
    ;   End == []
    ->  Length = Known
    ;   nonvar(End)
    ->  throw(error(type_error(list, List), context(length/2, _)))
    ;   End == Length
    ->  resource_error(memory)
    ;   var(Length)
    ->  '$grow_list'(End, Known, Length)
    ;   Missing is Length - Known,
        Missing >= 0,
        '$fresh_list'(Missing, End)
    ).

'$grow_list'([], Length, Length).
'$grow_list'([_|Rest], Known, Length) :- Next is Known + 1, '$grow_list'(Rest, Next, Length).

proper_length(List, Length) :- '$skip_list'(List, Known, End), End == [], Length = Known.

same_length([], []).
same_length([_|As], [_|Bs]) :- same_length(As, Bs).

% Looks one cell ahead, so that the last element leaves no choice point.
member(Item, [First|Rest]) :- '$member'(Rest, Item, First).

'$member'(_, Item, Item).
'$member'([Next|Rest], Item, _) :- '$member'(Rest, Item, Next).

append(File) :- open(File, append, Stream), set_output(Stream).
append([], Back, Back).
append([Item|Front], Back, [Item|Whole]) :- append(Front, Back, Whole).
append(Lists, Whole) :- must_be(list, Lists), '$append_all'(Lists, Whole).

'$append_all'([], []).
'$append_all'([List|Lists], Whole) :- append(List, Rest, Whole), '$append_all'(Lists, Rest).

prefix(Front, Whole) :- append(Front, _, Whole).

select(Item, [First|Items], Rest) :- '$select'(Items, First, Item, Rest).
select(Old, [Old|Items], New, [New|Items]).
select(Old, [Item|Items], New, [Item|Changed]) :- select(Old, Items, New, Changed).

'$select'(Items, Item, Item, Items).
'$select'([Next|Items], First, Item, [First|Rest]) :- '$select'(Items, Next, Item, Rest).

selectchk(Item, List, Rest) :- select(Item, List, Found), !, Rest = Found.
selectchk(Old, List, New, Changed) :- select(Old, List, New, Changed), !.

delete([], _, []).
delete([Item|Items], Unwanted, Kept) :-
    ( Item \= Unwanted -> Kept = [Item|Rest] ; Kept = Rest ),
    delete(Items, Unwanted, Rest).

nextto(A, B, [A, B|_]).
nextto(A, B, [_|Items]) :- nextto(A, B, Items).

last([First|Items], Last) :- '$last'(Items, First, Last).

'$last'([], Last, Last).
'$last'([Next|Items], _, Last) :- '$last'(Items, Next, Last).

nth0(Index, List, Item) :- '$nth'(0, Index, List, Item).
nth0(Index, List, Item, Rest) :- '$nth'(0, Index, List, Item, Rest).

nth1(Index, List, Item) :- '$nth'(1, Index, List, Item).
nth1(Index, List, Item, Rest) :- '$nth'(1, Index, List, Item, Rest).

'$nth'(Base, Index, List, Item) :-
    (   var(Index)
    ->  List = [First|Items],
        '$each_nth'(Items, First, Base, Index, Item)
    ;   '$steps_to'(Index, Base, Steps),
        '$step'(Steps, List, Item)
    ).
'$nth'(Base, Index, List, Item, Rest) :-
    ( var(Index) -> true ; '$steps_to'(Index, Base, Steps), length(Front, Steps) ),
    '$take_out'(Front, List, Item, Rest),
    length(Front, Steps),
    Index is Base + Steps.

'$take_out'([], [Item|Rest], Item, Rest).
'$take_out'([First|Front], [First|List], Item, [First|Rest]) :-
    '$take_out'(Front, List, Item, Rest).

'$steps_to'(Index, Base, Steps) :-
    ( integer(Index) -> true ; must_be(integer, Index) ),
    Steps is Index - Base,
    Steps >= 0.

'$step'(Steps, [First|Items], Item) :-
    ( Steps =:= 0 -> Item = First ; Fewer is Steps - 1, '$step'(Fewer, Items, Item) ).

'$each_nth'(_, Item, Index, Index, Item).
'$each_nth'([Next|Items], _, Here, Index, Item) :-
    There is Here + 1,
    '$each_nth'(Items, Next, There, Index, Item).

reverse(List, Reversed) :- '$reverse'(List, [], Reversed, Reversed).

% The third argument bounds the length, so that either list may be the unknown one.
'$reverse'([], Reversed, [], Reversed).
'$reverse'([Item|Items], Done, [_|Bound], Reversed) :-
    '$reverse'(Items, [Item|Done], Bound, Reversed).

permutation(List, Permuted) :- same_length(List, Permuted), '$permute'(List, Permuted).

'$permute'([], []).
'$permute'([First|Items], [Item|Permuted]) :-
    '$select'(Items, First, Item, Rest),
    '$permute'(Rest, Permuted).

flatten(Nested, Flat) :- '$flatten'(Nested, Found, []), Flat = Found.

'$flatten'(Term, Flat, Tail) :-
    (   Term == [] -> Flat = Tail
    ;   nonvar(Term), Term = [First|Rest]
    ->  '$flatten'(First, Flat, Middle), '$flatten'(Rest, Middle, Tail)
    ;   Flat = [Term|Tail]
    ).

clumped([], []).
clumped([Item|Items], [Item-Count|Counts]) :-
    '$count_run'(Items, Item, 1, Count, Rest),
    clumped(Rest, Counts).

'$count_run'([Next|Items], Item, Seen, Count, Rest) :-
    Next == Item,
    !,
    More is Seen + 1,
    '$count_run'(Items, Item, More, Count, Rest).
'$count_run'(Rest, _, Count, Count, Rest).

numlist(Low, High, Numbers) :-
    must_be(integer, Low),
    must_be(integer, High),
    Low =< High,
    '$count_up'(Low, High, Numbers).

'$count_up'(Low, High, [Low|Rest]) :-
    ( Low =:= High -> Rest = [] ; Next is Low + 1, '$count_up'(Next, High, Rest) ).

sum_list(Numbers, Sum) :- '$sum'(Numbers, 0, Sum).

sumlist(Numbers, Sum) :- '$sum'(Numbers, 0, Sum).

'$sum'([], Sum, Sum).
'$sum'([Number|Numbers], Before, Sum) :- After is Before + Number, '$sum'(Numbers, After, Sum).

max_list([First|Numbers], Max) :- '$max'(Numbers, First, Max).

'$max'([], Max, Max).
'$max'([Number|Numbers], Before, Max) :- After is max(Before, Number), '$max'(Numbers, After, Max).

min_list([First|Numbers], Min) :- '$min'(Numbers, First, Min).

'$min'([], Min, Min).
'$min'([Number|Numbers], Before, Min) :- After is min(Before, Number), '$min'(Numbers, After, Min).

max_member(Max, Items) :- sort(0, @>=, Items, [Max|_]).
max_member(IsAtMost, Max, [First|Items]) :- foldl('$greater'(IsAtMost), Items, First, Max).

'$greater'(IsAtMost, A, B, Max) :- ( call(IsAtMost, A, B) -> Max = B ; Max = A ).

min_member(Min, Items) :- msort(Items, [Min|_]).
min_member(IsAtMost, Min, [First|Items]) :- foldl('$lesser'(IsAtMost), Items, First, Min).

'$lesser'(IsAtMost, A, B, Min) :- ( call(IsAtMost, A, B) -> Min = A ; Min = B ).

subseq([], [], []).
subseq([Item|Items], Taken, [Item|Left]) :- subseq(Items, Taken, Left).
subseq([Item|Items], [Item|Taken], Left) :- subseq(Items, Taken, Left).

is_set(List) :- proper_length(List, Length), sort(List, Set), length(Set, Length).

list_to_set(List, Set) :-
    must_be(list, List),
    '$number_items'(List, 0, Numbered),
    sort(1, @<, Numbered, Distinct),
    sort(2, @<, Distinct, InOrder),
    pairs_keys(InOrder, Set).

'$number_items'([], _, []).
'$number_items'([Item|Items], Number, [Item-Number|Pairs]) :-
    Next is Number + 1,
    '$number_items'(Items, Next, Pairs).

intersection(Items, Others, Common) :- include('$is_in'(Others), Items, Common).

subtract(Items, Others, Rest) :- exclude('$is_in'(Others), Items, Rest).

union(Items, Others, All) :- subtract(Items, Others, Extra), append(Extra, Others, All).

subset(Items, Others) :- maplist('$is_in'(Others), Items).

'$is_in'(List, Item) :- memberchk(Item, List).
