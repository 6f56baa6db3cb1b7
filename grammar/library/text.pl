% Joining, cutting and classifying text.

atom_concat(Front, Back, Whole) :- '$concat'(atom, Front, Back, Whole).

string_concat(Front, Back, Whole) :- '$concat'(string, Front, Back, Whole).

text_concat(Front, Back, Whole) :-
    ( ( string(Front) ; string(Back) ; string(Whole) ) -> Form = string ; Form = atom ),
    '$concat'(Form, Front, Back, Whole).

'$concat'(Form, Front, Back, Whole) :-
    (   nonvar(Front), nonvar(Back)
    ->  '$join'([Front, Back], '', Form, Whole)
    ;   nonvar(Back)
    ->  '$sub_text'(Form, Whole, Length, _, 0, Back),
        '$slice'(Whole, 0, Length, Form, Front)
    ;   '$sub_text'(Form, Whole, 0, Length, After, Front),
        '$slice'(Whole, Length, After, Form, Back)
    ).

sub_atom(Whole, Before, Length, After, Part) :-
    '$sub_text'(atom, Whole, Before, Length, After, Part).

sub_string(Whole, Before, Length, After, Part) :-
    '$sub_text'(string, Whole, Before, Length, After, Part).

'$sub_text'(Form, Whole, Before, Length, After, Part) :-
    atom_length(Whole, Total),
    '$integer_if_bound'(Before),
    '$integer_if_bound'(Length),
    '$integer_if_bound'(After),
    ( var(Part) -> true ; atom_length(Part, Known), Length = Known ),
    (   nonvar(Before) -> true
    ;   nonvar(Length), nonvar(After) -> Before is Total - Length - After
    ;   nonvar(Part) -> '$occurrences'(Whole, Part, Starts), member(Before, Starts)
    ;   between(0, Total, Before)
    ),
    Before >= 0,
    Rest is Total - Before,
    (   nonvar(Length) -> true
    ;   nonvar(After) -> Length is Rest - After
    ;   between(0, Rest, Length)
    ),
    Length >= 0,
    After is Rest - Length,
    After >= 0,
    '$slice'(Whole, Before, Length, Form, Part).

'$integer_if_bound'(Term) :-
    ( var(Term) -> true ; integer(Term) -> true ; type_error(integer, Term) ).

atomic_list_concat(Parts, Whole) :- '$join'(Parts, '', atom, Whole).
atomic_list_concat(Parts, Separator, Whole) :-
    (   ( ground(Parts) ; var(Whole) )
    ->  '$join'(Parts, Separator, atom, Whole)
    ;   atom_length(Separator, 0)
    ->  domain_error(non_empty_atom, Separator)
    ;   '$split'(Whole, Separator, Parts)
    ).

concat_atom(Parts, Whole) :- atomic_list_concat(Parts, Whole).
concat_atom(Parts, Separator, Whole) :- atomic_list_concat(Parts, Separator, Whole).

atomics_to_string(Parts, Whole) :- '$join'(Parts, '', string, Whole).
atomics_to_string(Parts, Separator, Whole) :- '$join'(Parts, Separator, string, Whole).

string_lines(Text, Lines) :-
    (   var(Text)
    ->  append(Lines, [""], Ended), '$join'(Ended, '\n', string, Text)
    ;   split_string(Text, "\n", "\r", All),
        ( append(Whole, [""], All) -> Lines = Whole ; Lines = All )
    ).

sub_atom_icasechk(Whole, Before, Part) :-
    downcase_atom(Whole, Lower),
    downcase_atom(Part, Sought),
    once(sub_atom(Lower, Before, _, _, Sought)).

sformat(String, Pattern, Arguments) :- format(string(String), Pattern, Arguments).

string_code(Position, Text, Code) :-
    Before is Position - 1,
    Before >= 0,
    '$slice'(Text, Before, 1, codes, [Code]).

number_string(Number, String) :-
    (   var(String)
    ->  must_be(number, Number),
        atom_string(Number, String)
    ;   split_string(String, "", " \t\n", [Trimmed]),
        atom_number(Trimmed, Number)
    ).

term_to_atom(Term, Atom) :- '$term_text'(Term, atom(Atom), Atom).

term_string(Term, String) :- '$term_text'(Term, string(String), String).
term_string(Term, String, Options) :-
    (   nonvar(String)
    ->  '$parse'(String, Term, Options)
    ;   format(string(String), "~W", [Term, [quoted(true)|Options]])
    ).

'$term_text'(Term, Sink, Text) :-
    (   nonvar(Text)
    ->  '$parse'(Text, Term, [])
    ;   format(Sink, "~W", [Term, [quoted(true), numbervars(true)]])
    ).

atom_to_term(Atom, Term, Bindings) :- '$parse'(Atom, Term, [variable_names(Bindings)]).

read_term_from_atom(Atom, Term, Options) :- '$parse'(Atom, Term, Options).

normalize_space(Sink, Text) :-
    split_string(Text, " \t\n\r", " \t\n\r", Words),
    '$join'(Words, ' ', string, Joined),
    format(Sink, "~w", [Joined]).

char_type(Char, Type) :- '$text_type'(char, Char, Type).

code_type(Code, Type) :- '$text_type'(code, Code, Type).

% An unbound character runs through Latin-1.
'$text_type'(Form, Character, Type) :-
    (   nonvar(Character)
    ->  '$character_as'(code, Character, Code)
    ;   between(0, 255, Code),
        '$character_as'(Form, Code, Character)
    ),
    (   atom(Type)
    ->  '$char_class'(Code, Type)
    ;   must_be(compound, Type),
        '$character_relation'(Type, Form, Code)
    ).

'$character_relation'(digit(Weight), _, Code) :- between(0'0, 0'9, Code), Weight is Code - 0'0.
'$character_relation'(xdigit(Weight), _, Code) :-
    '$recased'(downcase_atom, Code, char, Lower),
    sub_atom('0123456789abcdef', Weight, 1, _, Lower).
'$character_relation'(upper(Lower), Form, Code) :-
    '$char_class'(Code, upper),
    '$recased'(downcase_atom, Code, Form, Lower).
'$character_relation'(lower(Upper), Form, Code) :-
    '$char_class'(Code, lower),
    '$recased'(upcase_atom, Code, Form, Upper).
'$character_relation'(to_lower(Lower), Form, Code) :- '$recased'(downcase_atom, Code, Form, Lower).
'$character_relation'(to_upper(Upper), Form, Code) :- '$recased'(upcase_atom, Code, Form, Upper).

'$recased'(Change, Code, Form, Changed) :-
    char_code(Char, Code),
    call(Change, Char, Text),
    atom_codes(Text, [First|_]),
    (   var(Changed)
    ->  '$character_as'(Form, First, Changed)
    ;   '$character_as'(code, Changed, First)
    ).

'$character_as'(code, Character, Code) :-
    ( integer(Character) -> Code = Character ; atom_codes(Character, [Code]) ).
'$character_as'(char, Code, Char) :- char_code(Char, Code).
