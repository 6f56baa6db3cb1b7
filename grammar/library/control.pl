% Control: exceptions, clean-up, and calling goals in other ways.

false :- fail.

otherwise.

repeat.
repeat :- repeat.

halt :- halt(0).

not(Goal) :- \+ Goal.

ignore(Goal) :- ( call(Goal) -> true ; true ).

% As one goal, so that it is compiled once and not once for each solution.
forall(Condition, Action) :- call(\+ (Condition, \+ Action)).

apply(Goal, Arguments) :- Call =.. [call, Goal|Arguments], call(Call).

% What $(Goal) does if Goal fails.
'$failed'(Goal) :- throw(error(determinism_error(Goal, det, fail, guard), _)).

catch(Goal, Catcher, Recovery) :-
    '$catch'(Catcher, Exited, Caught),
    (   Caught == true
    ->  call(Recovery)
    ;   call(Goal),
        '$exit_catch'(Exited)
    ).

catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).

% The goal runs once.
setup_call_cleanup(Setup, Goal, Cleanup) :-
    once(Setup),
    (   catch(Goal, Ball, Thrown = true)
    ->  ignore(Cleanup),
        ( Thrown == true -> throw(Ball) ; true )
    ;   ignore(Cleanup),
        fail
    ).

call_cleanup(Goal, Cleanup) :- setup_call_cleanup(true, Goal, Cleanup).

% The goal runs once. If an enclosing limit ran out first, the ball goes on to that one.
call_with_inference_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    '$swap_deadline'(Outer, 9223372036854775807),
    '$catch'(Ball, Exited, Caught),
    (   Caught == true
    ->  '$inferences'(Now),
        ( Ball == inference_limit_exceeded, Now > Outer -> throw(Ball) ; true ),
        '$swap_deadline'(_, Outer),
        ( Ball == inference_limit_exceeded -> Result = Ball ; throw(Ball) )
    ;   '$call_until'(Goal, Limit, Outer)
    ->  '$exit_catch'(Exited),
        '$swap_deadline'(_, Outer),
        Result = (!)
    ;   '$swap_deadline'(_, Outer),
        fail
    ).

'$call_until'(Goal, Limit, Outer) :-
    '$inferences'(Now),
    Deadline is min(Now + Limit + 1, Outer),
    '$swap_deadline'(_, Deadline),
    call(Goal).

% The goal runs once, and is stopped by the count of inferences that a second stands for.
call_with_time_limit(Seconds, Goal) :-
    Limit is max(0, truncate(Seconds * 20000000)),
    call_with_inference_limit(Goal, Limit, Result),
    ( Result == inference_limit_exceeded -> throw(time_limit_exceeded) ; true ).

assertion(Goal) :- ( \+ Goal -> throw(error(assertion_failed(Goal), _)) ; true ).

% Lambdas: Free/[X1, ...]>>Goal. Each call works on a copy, which shares only the Free variables.
'>>'(P, G) :- '$lambda'(P, G, []).
'>>'(P, G, A) :- '$lambda'(P, G, [A]).
'>>'(P, G, A, B) :- '$lambda'(P, G, [A, B]).
'>>'(P, G, A, B, C) :- '$lambda'(P, G, [A, B, C]).
'>>'(P, G, A, B, C, D) :- '$lambda'(P, G, [A, B, C, D]).
'>>'(P, G, A, B, C, D, E) :- '$lambda'(P, G, [A, B, C, D, E]).
'>>'(P, G, A, B, C, D, E, F) :- '$lambda'(P, G, [A, B, C, D, E, F]).

'$lambda'(Head, Goal, Arguments) :-
    (   nonvar(Head), Head = Free/Declared
    ->  copy_term(Free-Declared-Goal, Free-Parameters-Copy)
    ;   copy_term(Head-Goal, Parameters-Copy)
    ),
    ( is_list(Parameters) -> true ; must_be(list, Parameters) ),
    '$bind_parameters'(Parameters, Arguments, Copy).

'$bind_parameters'([], Rest, Goal) :- ( Rest == [] -> call(Goal) ; apply(Goal, Rest) ).
'$bind_parameters'([Parameter|Parameters], Arguments, Goal) :-
    (   Arguments = [Argument|Rest]
    ->  Parameter = Argument,
        '$bind_parameters'(Parameters, Rest, Goal)
    ;   domain_error(lambda_parameters, [Parameter|Parameters]>>Goal)
    ).
