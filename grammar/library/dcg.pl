% What happens to a term between reading and storing: term_expansion/2, grammar rules and =>.

'$expand'(Term, Clauses) :-
    expand_term(Term, Expanded),
    ( is_list(Expanded) -> Clauses = Expanded ; Clauses = [Expanded] ).

expand_term(Term, Expanded) :-
    '$load_context'(Module, _),
    (   '$predicate_properties'(Module:term_expansion(_, _), _), Module:term_expansion(Term, Own)
    ->  true
    ;   Own = Term
    ),
    ( is_list(Own) -> maplist('$translate', Own, Expanded) ; '$translate'(Own, Expanded) ).

'$translate'(Term, Clause) :-
    (   var(Term) -> Clause = Term
    ;   Term = (_ --> _) -> dcg_translate_rule(Term, Clause)
    ;   Term = (Left => Body) -> '$single_sided'(Left, Body, Clause)
    ;   Clause = Term
    ).

% The head may bind nothing in the call, and the rule commits once its guard holds.
'$single_sided'(Left, Body, (Call :- Tests, Guard, !, Body)) :-
    ( nonvar(Left), Left = (Head, Guard) -> true ; Head = Left, Guard = true ),
    must_be(callable, Head),
    '$matching'(Head, Call, Tests, [], _).

% Tests that the arguments of General, a new term, are instances of those of Pattern.
'$matching'(Pattern, General, Tests, Seen0, Seen) :-
    Pattern =.. [Name|Patterns],
    '$match_each'(Patterns, Arguments, Tests, Seen0, Seen),
    General =.. [Name|Arguments].

'$match_each'([], [], true, Seen, Seen).
'$match_each'([Pattern|Patterns], [Argument|Arguments], Tests, Seen0, Seen) :-
    (   compound(Pattern)
    ->  '$matching'(Pattern, General, Inner, Seen0, Seen1),
        Tests = (nonvar(Argument), Argument = General, Inner, Later)
    ;   var(Pattern), \+ ( member(Other, Seen0), Other == Pattern )
    ->  Argument = Pattern, Seen1 = [Pattern|Seen0], Tests = Later
    ;   Seen1 = Seen0, Tests = (Argument == Pattern, Later)
    ),
    '$match_each'(Patterns, Arguments, Later, Seen1, Seen).

dcg_translate_rule((Left --> Body), (Head :- Goal)) :-
    (   nonvar(Left), Left = (Symbol, Pushback)
    ->  '$nonterminal'(Symbol, Start, End, Head),
        '$grammar_body'(Body, Start, Middle, Parse),
        '$grammar_body'(Pushback, End, Middle, Push),
        Goal = (Parse, Push)
    ;   '$nonterminal'(Left, Start, End, Head),
        '$grammar_body'(Body, Start, End, Goal)
    ).

'$nonterminal'(Symbol, Start, End, Module:Goal) :-
    nonvar(Symbol),
    Symbol = Module:Plain,
    !,
    '$nonterminal'(Plain, Start, End, Goal).
'$nonterminal'(Symbol, Start, End, Goal) :-
    must_be(callable, Symbol),
    Symbol =.. Parts,
    append(Parts, [Start, End], Longer),
    Goal =.. Longer.

'$grammar_body'(Body, S, E, phrase(Body, S, E)) :- var(Body), !.
'$grammar_body'((A, B), S, E, (P, Q)) :-
    !,
    '$grammar_body'(A, S, M, P),
    '$grammar_body'(B, M, E, Q).
'$grammar_body'((A -> B), S, E, (P -> Q)) :-
    !,
    '$grammar_body'(A, S, M, P),
    '$grammar_body'(B, M, E, Q).
'$grammar_body'((A *-> B), S, E, (P *-> Q)) :-
    !,
    '$grammar_body'(A, S, M, P),
    '$grammar_body'(B, M, E, Q).
'$grammar_body'((A ; B), S, E, (P ; Q)) :-
    !,
    '$grammar_body'(A, S, E, P),
    '$grammar_body'(B, S, E, Q).
'$grammar_body'('|'(A, B), S, E, Goal) :- !, '$grammar_body'((A ; B), S, E, Goal).
'$grammar_body'(\+ A, S, E, (\+ P, S = E)) :- !, '$grammar_body'(A, S, _, P).
'$grammar_body'({Goal}, S, E, (Goal, S = E)) :- !.
'$grammar_body'(!, S, E, (!, S = E)) :- !.
'$grammar_body'(Module:Body, S, E, Module:Goal) :- !, '$grammar_body'(Body, S, E, Goal).
'$grammar_body'(Text, S, E, Goal) :-
    string(Text),
    !,
    string_codes(Text, Codes),
    '$grammar_body'(Codes, S, E, Goal).
'$grammar_body'(List, S, E, S = Whole) :-
    ( List == [] ; List = [_|_] ),
    !,
    must_be(list, List),
    append(List, E, Whole).
'$grammar_body'(Symbol, S, E, Goal) :- '$nonterminal'(Symbol, S, E, Goal).

phrase(Body, List) :- phrase(Body, List, []).
phrase(Body, List, Rest) :-
    ( strip_module(Body, _, Plain), var(Plain) -> instantiation_error(Body) ; true ),
    ( List \= [], List \= [_|_] -> type_error(list, List) ; true ),
    '$grammar_body'(Body, Start, End, Goal),
    Start = List,
    End = Rest,
    call(Goal).

phrase_from_file(Body, File) :- phrase_from_file(Body, File, []).
phrase_from_file(Body, File, Options) :- read_file_to_codes(File, Codes, Options), phrase(Body, Codes).

phrase_from_stream(Body, Stream) :- read_stream_to_codes(Stream, Codes), phrase(Body, Codes).
