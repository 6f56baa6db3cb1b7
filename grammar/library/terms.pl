% Terms and numbers, where a relation runs in several directions.

arg(Position, Term, Argument) :-
    (   var(Position)
    ->  must_be(compound, Term),
        functor(Term, _, Arity),
        between(1, Arity, Position),
        '$arg'(Position, Term, Argument)
    ;   '$arg'(Position, Term, Argument)
    ).

compound_name_arity(Term, Name, Arity) :-
    ( var(Term) -> true ; must_be(compound, Term) ),
    functor(Term, Name, Arity).

compound_name_arguments(Term, Name, Arguments) :-
    ( var(Term) -> true ; must_be(compound, Term) ),
    Term =.. [Name|Arguments].

numbervars(Term) :- numbervars(Term, 0, _).

term_variables(Term, Variables, Tail) :-
    term_variables(Term, Found),
    append(Found, Tail, Variables).

sub_term(Term, Term).
sub_term(Part, Term) :- compound(Term), arg(_, Term, Argument), sub_term(Part, Argument).

contains_term(Part, Term) :- once(sub_term(Part, Term)).

free_of_term(Part, Term) :- \+ sub_term(Part, Term).

contains_var(Variable, Term) :- sub_term(Part, Term), Part == Variable, !.

free_of_var(Variable, Term) :- \+ contains_var(Variable, Term).

occurrences_of_term(Part, Term, Count) :- aggregate_all(count, sub_term(Part, Term), Count).

mapargs(Goal, Term, Mapped) :-
    Term =.. [Name|Arguments],
    maplist(Goal, Arguments, Results),
    Mapped =.. [Name|Results].

comma_list(Conjunction, Goals) :-
    (   var(Conjunction), nonvar(Goals)
    ->  Goals = [First|Rest],
        ( Rest == [] -> Conjunction = First ; Conjunction = (First, Later), comma_list(Later, Rest) )
    ;   nonvar(Conjunction), Conjunction = (Front, Back)
    ->  comma_list(Front, Earlier), comma_list(Back, Later), append(Earlier, Later, Goals)
    ;   Goals = [Conjunction]
    ).

variant(A, B) :- A =@= B.

'?='(A, B) :- ( A == B -> true ; A \= B ).

% Goals cannot be delayed, so it is an error to ask before the answer is certain.
dif(A, B) :- ( A \= B -> true ; A \== B, throw(error(instantiation_error, context(dif/2, _))) ).

rational(Term) :- integer(Term).

succ(Number, Next) :-
    (   integer(Number), Number >= 0, var(Next)
    ->  Next is Number + 1
    ;   ( var(Number) -> true ; '$natural'(Number) ),
        '$natural'(Next),
        Next > 0,
        Number is Next - 1
    ).

'$natural'(Number) :-
    must_be(integer, Number),
    ( Number < 0 -> domain_error(not_less_than_zero, Number) ; true ).

plus(A, B, Sum) :- ( var(A) -> A is Sum - B ; var(B) -> B is Sum - A ; Sum is A + B ).

abs(Number, Absolute) :- Absolute is abs(Number).

truncate(Number, Whole) :- Whole is truncate(Number).

% Functions as predicates, as Quintus has them.
round(X, Y) :- Y is round(X).
floor(X, Y) :- Y is floor(X).
ceiling(X, Y) :- Y is ceiling(X).
sign(X, Y) :- Y is sign(X).
sqrt(X, Y) :- Y is sqrt(X).
log(X, Y) :- Y is log(X).
log10(X, Y) :- Y is log10(X).
sin(X, Y) :- Y is sin(X).
cos(X, Y) :- Y is cos(X).
tan(X, Y) :- Y is tan(X).
asin(X, Y) :- Y is asin(X).
acos(X, Y) :- Y is acos(X).
atan(X, Y) :- Y is atan(X).
atan2(Y, X, Angle) :- Angle is atan2(Y, X).

divmod(Dividend, Divisor, Quotient, Remainder) :-
    Quotient is Dividend div Divisor,
    Remainder is Dividend mod Divisor.
