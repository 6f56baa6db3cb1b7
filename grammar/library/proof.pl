% An interpreter that explains. A tree is node(Goal, State, Subtrees), where State is `proved`,
% `failed`, or unbound for a goal that was still being tried; the lists of such goals stay open.

% The first proof.
'$why'(Goal, Trees) :- once('$trace'(Goal, quiet, Trees, [], 0, _)).

% The attempt that proved the most goals before one failed. It fails if the goal holds.
% A first run finds that number, so that no tree has to be copied on the way.
'$why_not'(Goal, Trees) :-
    Furthest = furthest(_),
    nb_setarg(1, Furthest, 0),
    \+ '$trace'(Goal, Furthest, _, [], 0, _),
    Furthest = furthest(Count),
    catch('$trace'(Goal, stop_at(Count, Attempt), Attempt, [], 0, _), '$attempt'(Trees), true).

% A cut succeeds, and when it is retried, throws to the call that it belongs to.
'$trace'(Goal, Watch, Trees, Tail, Before, After) :-
    catch('$trace_body'(Goal, Watch, Trees, Tail, Before, After), '$cut', fail).

'$trace_body'(Goal, _, _, _, _, _) :- var(Goal), !, instantiation_error(Goal).
'$trace_body'(true, _, T, T, N, N) :- !.
'$trace_body'(!, _, T, T, N, N) :- !, ( true ; throw('$cut') ).
'$trace_body'((A, B), Watch, T0, T, N0, N) :-
    !,
    '$trace_body'(A, Watch, T0, T1, N0, N1),
    '$trace_body'(B, Watch, T1, T, N1, N).
'$trace_body'((If -> Then ; Else), Watch, T0, T, N0, N) :-
    !,
    (   '$trace'(If, quiet, T0, T1, N0, N1)
    ->  '$trace_body'(Then, Watch, T1, T, N1, N)
    ;   '$trace_body'(Else, Watch, T0, T, N0, N)
    ).
'$trace_body'((If *-> Then ; Else), Watch, T0, T, N0, N) :-
    !,
    (   '$trace'(If, quiet, T0, T1, N0, N1)
    *-> '$trace_body'(Then, Watch, T1, T, N1, N)
    ;   '$trace_body'(Else, Watch, T0, T, N0, N)
    ).
'$trace_body'((A ; B), Watch, T0, T, N0, N) :-
    !,
    ( '$trace_body'(A, Watch, T0, T, N0, N) ; '$trace_body'(B, Watch, T0, T, N0, N) ).
'$trace_body'((If -> Then), Watch, T0, T, N0, N) :-
    !,
    once('$trace'(If, Watch, T0, T1, N0, N1)),
    '$trace_body'(Then, Watch, T1, T, N1, N).
'$trace_body'(Goal, Watch, [node(Goal, State, Subtrees)|T], T, N0, N) :-
    (   '$trace_call'(Goal, Watch, Subtrees, N0, N1)
    *-> State = proved,
        N is N1 + 1
    ;   State = failed,
        '$note_failure'(Watch, N0),
        fail
    ).

% Tabled predicates are not opened, because their clauses alone might not end. Nor are
% those of a module, which keeps its other predicates to itself.
'$trace_call'(Goal, Watch, Subtrees, N0, N) :-
    (   '$predicate_properties'(Goal, Properties),
        memberchk(number_of_clauses(_), Properties),
        \+ memberchk(tabled, Properties),
        \+ memberchk(imported_from(_), Properties)
    ->  catch((clause(Goal, Body), '$trace_body'(Body, Watch, Subtrees, [], N0, N)), '$cut', fail)
    ;   call(Goal),
        Subtrees = [],
        N = N0
    ).

'$note_failure'(Watch, Count) :-
    (   Watch = furthest(Most), Count > Most -> nb_setarg(1, Watch, Count)
    ;   Watch = stop_at(Count, Attempt) -> throw('$attempt'(Attempt))
    ;   true
    ).
