% Operators, flags and measurements.

current_op(Priority, Kind, Name) :-
    (   ( var(Priority) ; integer(Priority), between(0, 1200, Priority) )
    ->  true
    ;   domain_error(operator_priority, Priority)
    ),
    (   \+ memberchk(Kind, [xfx, xfy, yfx, fx, fy, xf, yf])
    ->  domain_error(operator_specifier, Kind)
    ;   true
    ),
    ( var(Name) -> true ; must_be(atom, Name) ),
    '$operators'(Operators),
    member(op(Priority, Kind, Name), Operators).

% The flags that ISO names, and the dialect: each with its default, and the values that may be set.
'$standard_flag'(bounded, false, []).
'$standard_flag'(max_integer, 9223372036854775807, []).
'$standard_flag'(min_integer, -9223372036854775808, []).
'$standard_flag'(integer_rounding_function, toward_zero, []).
'$standard_flag'(max_arity, unbounded, []).
'$standard_flag'(char_conversion, false, [false]).
'$standard_flag'(occurs_check, false, [false]).
'$standard_flag'(dialect, swi, []).
'$standard_flag'(debug, false, [true, false, on, off]).
'$standard_flag'(unknown, error, [error, fail, warning]).
'$standard_flag'(double_quotes, string, [string, codes, chars, atom]).

current_prolog_flag(Flag, Value) :-
    ( var(Flag) -> true ; must_be(atom, Flag) ),
    '$changed_flags'(Changed),
    findall(Name-Default, '$standard_flag'(Name, Default, _), Defaults),
    append(Changed, [argv-[]|Defaults], Both),
    sort(1, @<, Both, Flags),
    (   atom(Flag)
    ->  memberchk(Flag-Found, Flags), '$same_setting'(Value, Found)
    ;   member(Flag-Value, Flags)
    ).

'$same_setting'(Asked, Found) :-
    ( Asked = Found -> true ; memberchk(Asked-Found, [on-true, off-false, true-on, false-off]) ).

set_prolog_flag(Flag, Value) :-
    must_be(atom, Flag),
    must_be(nonvar, Value),
    (   '$standard_flag'(Flag, _, Allowed), \+ memberchk(Value, Allowed)
    ->  (   Allowed == []
        ->  permission_error(modify, flag, Flag)
        ;   domain_error(flag_value, Flag+Value)
        )
    ;   '$set_flag'(Flag, Value)
    ).

create_prolog_flag(Flag, Value, _) :- set_prolog_flag(Flag, Value).

statistics(Key, Value) :-
    must_be(atom, Key),
    (   Key == inferences -> '$inferences'(Value)
    ;   memberchk(Key, [cputime, process_cputime]) -> Value is cputime
    ;   memberchk(Key, [runtime, walltime])
    ->  Now is truncate(cputime * 1000),
        flag('$clock'(Key), Before, Now),
        Since is Now - Before,
        Value = [Now, Since]
    ;   domain_error(key, Key)
    ).

time(Goal) :-
    '$inferences'(Before),
    Start is cputime,
    (   catch(Goal, Ball, ('$report_time'(Before, Start), throw(Ball)))
    *-> '$report_time'(Before, Start)
    ;   '$report_time'(Before, Start),
        fail
    ).

'$report_time'(Before, Start) :-
    '$inferences'(After),
    Inferences is After - Before,
    format(user_error, "% ~D inferences in ~3f seconds~n", [Inferences, cputime - Start]).

debug(Topic) :- assertz('$debugging'(Topic)).
debug(Topic, Pattern, Arguments) :-
    (   debugging(Topic)
    ->  format(user_error, "% ", []), format(user_error, Pattern, Arguments), nl(user_error)
    ;   true
    ).

nodebug.
nodebug(Topic) :- retractall('$debugging'(Topic)).

debugging(Topic) :- clause('$debugging'(Topic), true).

% Memory is collected as it is needed.
garbage_collect.

% There is no tracer to turn off.
notrace.

pow(Base, Exponent, Power) :- Power is Base ** Exponent.
