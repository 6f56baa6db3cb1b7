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
    findall(Found, '$in_program'('$aleph'(set(Setting, Found), _)), Values),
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

induce :- '$learn'(induce, _, Text), write(Text).
induce(Clauses) :- '$learn'(induce, Clauses, _).

induce_cover :- '$learn'(induce_cover, _, Text), write(Text).
induce_cover(Clauses) :- '$learn'(induce_cover, Clauses, _).

induce_max :- '$learn'(induce_max, _, Text), write(Text).
induce_max(Clauses) :- '$learn'(induce_max, Clauses, _).

'$learn'(Command, Clauses, Text) :-
    '$ask_learner'(Command, Clauses, Text),
    nb_setval('$theory', Clauses).

'$ask_learner'(Command, Clauses, Text) :-
    '$in_program'('$induce'(Command, Sharing, Text)),
    maplist(copy_term, Sharing, Clauses).

sat(Seed) :-
    must_be(positive_integer, Seed),
    '$ask_learner'(sat(Seed), Clauses, Text),
    nb_setval('$seed', Seed),
    nb_setval('$bottom', Clauses),
    write(Text).

reduce :- '$reduce'(_, Text), write(Text).
reduce(Clause) :- '$reduce'([Clause|_], _).

'$reduce'(Clauses, Text) :-
    '$left_by'('sat/1', '$seed', Seed),
    '$ask_learner'(reduce(Seed), Clauses, Text),
    nb_setval('$hypothesis_found', Clauses).

% What an earlier command has left under Key.
'$left_by'(Command, Key, Value) :-
    (   nb_current(Key, Value) -> true
    ;   format(string(Cause), "run ~w first", [Command]),
        throw(error(system_error(Cause), _))
    ).

show(What) :-
    must_be(oneof([theory, bottom, hypothesis, pos, neg, settings, modes, modehs, modebs,
                   determinations]), What),
    dynamic('$aleph'/2),
    forall('$shown'(What, Clause), portray_clause(Clause)).

'$shown'(theory, Clause) :- '$left_by'('induce/0', '$theory', All), member(Clause, All).
'$shown'(bottom, Clause) :- '$left_by'('sat/1', '$bottom', All), member(Clause, All).
'$shown'(hypothesis, Clause) :- '$left_by'('reduce/0', '$hypothesis_found', All), member(Clause, All).
'$shown'(pos, Example) :- '$in_program'('$aleph'(positive(Example), _)).
'$shown'(neg, Example) :- '$in_program'('$aleph'(negative(Example), _)).
'$shown'(What, Declaration) :-
    '$in_program'('$aleph'(Declaration, _)),
    functor(Declaration, Name, _),
    memberchk(What-Name, [settings-set, settings-aleph_set, modes-mode, modes-modeh, modes-modeb,
                          modehs-modeh, modebs-modeb, determinations-determination]).

test(File, Flag, Covered, Total) :-
    must_be(oneof([show, noshow]), Flag),
    '$left_by'('induce/0', '$theory', Theory),
    read_file_to_terms(File, Examples, []),
    '$ask_learner'(test(Theory, Examples), Verdicts, _),
    pairs_keys_values(Pairs, Verdicts, Examples),
    forall(( Flag == show, member(Verdict-Example, Pairs) ), format("~w: ~q~n", [Verdict, Example])),
    aggregate_all(count, member(covered, Verdicts), Covered),
    length(Examples, Total).

write_rules :- ( setting(rulefile, File) -> write_rules(File) ; show(theory) ).
write_rules(File) :-
    '$left_by'('induce/0', '$theory', Theory),
    setup_call_cleanup(open(File, write, Stream),
                       forall(member(Clause, Theory), portray_clause(Stream, Clause)),
                       close(Stream)).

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
