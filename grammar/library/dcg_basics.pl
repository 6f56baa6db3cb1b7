% Grammar rules for the usual tokens in a list of codes. Those that make a token also write one.

eos([], []).

remainder(Rest, Rest, []).

% The shortest first.
string([], S, S).
string([Code|Codes], [Code|S0], S) :- string(Codes, S0, S).

string_without(Ends, Codes, S0, S) :-
    ( string(Ends) -> string_codes(Ends, Stops) ; Stops = Ends ),
    '$codes_until'(S0, Stops, Codes, S).

'$codes_until'(S0, Stops, Codes, S) :-
    (   S0 = [Code|S1], Codes = [Code|Rest], \+ memberchk(Code, Stops)
    ->  '$codes_until'(S1, Stops, Rest, S)
    ;   ( S0 = [Next|_], nonvar(Next) -> memberchk(Next, Stops) ; true ),
        Codes = [], S = S0
    ).

% The longest run of a class. Where there is no text yet, it writes Codes, or nothing.
'$span'(Class, All, Text, S) :-
    '$known_span'(Class, Text, S0, All, Codes),
    (   var(S0)
    ->  ( var(Codes) -> Codes = [] ; true ), append(Codes, S, S0)
    ;   S0 = [Code|_], integer(Code)
    ->  Codes = [], S = S0
    ;   S0 = [Code|S1], '$is_code_of'(Class, Code)
    ->  Codes = [Code|Rest], '$span'(Class, Rest, S1, S)
    ;   Codes = [], S = S0
    ).

'$is_code_of'(Class, Code) :-
    nonvar(Code),
    ( atom(Class), integer(Code) -> '$char_class'(Code, Class) ; \+ \+ code_type(Code, Class) ).

blank([Code|S], S) :- '$is_code_of'(space, Code).

blanks(S0, S) :- '$span'(space, _, S0, S).

white([Code|S], S) :- '$is_code_of'(white, Code).

whites(S0, S) :- '$span'(white, _, S0, S).

nonblank(Code, [Code|S], S) :- code_type(Code, graph).

nonblanks(Codes, S0, S) :- '$span'(graph, Codes, S0, S).

blanks_to_nl(S0, S) :-
    (   S0 = [] -> S = []
    ;   S0 = [0'\n|S1] -> S = S1
    ;   blank(S0, S1), blanks_to_nl(S1, S)
    ).

eol(S0, S) :- ( ( S0 = [0'\n|S1] ; S0 = [0'\r, 0'\n|S1] ) -> S = S1 ; eos(S0, S) ).

alpha_to_lower(Lower, [Code|S], S) :-
    (   var(Code) -> Code = Lower
    ;   '$is_code_of'(alpha, Code), '$recased'(downcase_atom, Code, code, Lower)
    ).

digit(Code, [Code|S], S) :- code_type(Code, digit).

digits(Codes, S0, S) :- '$span'(digit, Codes, S0, S).

xdigit(Weight, [Code|S], S) :- code_type(Code, xdigit(Weight)).

xdigits(Weights, S0, S) :-
    (   xdigit(Weight, S0, S1)
    ->  Weights = [Weight|Rest], xdigits(Rest, S1, S)
    ;   Weights = [], S = S0
    ).

xinteger(Number, S0, S) :-
    (   integer(Number), var(S0)
    ->  format(codes(Codes), "~16r", [Number]), append(Codes, S, S0)
    ;   xdigits([First|Weights], S0, S), foldl('$shift_in', Weights, First, Number)
    ).

'$shift_in'(Weight, Before, After) :- After is Before * 16 + Weight.

integer(Number, S0, S) :-
    (   nonvar(Number), var(S0) -> must_be(integer, Number), atom(Number, S0, S)
    ;   '$signed_digits'(Codes, [], S0, S), number_codes(Number, Codes)
    ).

'$signed_digits'(Codes, Tail, S0, S) :-
    (   S0 = [0'-|S1] -> Codes = [0'-|Unsigned]
    ;   ( S0 = [0'+|S1] -> true ; S1 = S0 ), Codes = Unsigned
    ),
    digits([First|Digits], S1, S),
    append([First|Digits], Tail, Unsigned).

number(Number, S0, S) :-
    (   nonvar(Number), var(S0) -> atom(Number, S0, S)
    ;   '$signed_digits'(Codes, AfterWhole, S0, S1),
        (   S1 = [0'.|S2], digits([First|Digits], S2, S3)
        ->  append([0'., First|Digits], Exponent, AfterWhole)
        ;   S3 = S1, AfterWhole = Exponent
        ),
        (   S3 = [Letter|S4], memberchk(Letter, `eE`), '$signed_digits'(Power, [], S4, S5)
        ->  Exponent = [0'e|Power], S = S5
        ;   Exponent = [], S = S3
        ),
        number_codes(Number, Codes)
    ).

float(Float, S0, S) :-
    ( float(Float) -> number(Float, S0, S) ; number(Number, S0, S), Float is float(Number) ).

atom(Term, S0, S) :- nonvar(Term), format(codes(Codes), "~w", [Term]), append(Codes, S, S0).

csym(Code, [Code|S], S) :- '$is_code_of'(csym, Code).

csyms(Codes, S0, S) :- '$span'(csym, Codes, S0, S).

prolog_var_name(Name, [First|S0], S) :-
    ( First == 0'_ -> true ; '$is_code_of'(upper, First) ),
    csyms(Rest, S0, S),
    atom_codes(Name, [First|Rest]).
