% Input and output: the forms that use the current streams, and those built on simpler ones.

open(File, Mode, Stream) :- open(File, Mode, Stream, []).

close(Stream, _) :- close(Stream).

stream_property(Stream, Property) :- '$stream_properties'(Pairs), member(Stream-Property, Pairs).

see(Source) :- '$stream_for'(Source, read, Stream), set_input(Stream).

seeing(Stream) :- current_input(Stream).

seen :- current_input(Stream), close(Stream).

tell(Sink) :- '$stream_for'(Sink, write, Stream), set_output(Stream).


telling(Stream) :- current_output(Stream).

told :- current_output(Stream), close(Stream).

'$stream_for'(Name, Mode, Stream) :-
    (   ( Name == user ; compound(Name) ; atom(Name), stream_property(_, alias(Name)) )
    ->  Stream = Name
    ;   open(Name, Mode, Stream)
    ).

nl :- current_output(Stream), put_char(Stream, '\n').
nl(Stream) :- put_char(Stream, '\n').

put_char(Char) :- current_output(Stream), put_char(Stream, Char).

put_code(Code) :- current_output(Stream), put_code(Stream, Code).

put_byte(Byte) :- current_output(Stream), put_byte(Stream, Byte).
put_byte(Stream, Byte) :- must_be(between(0, 255), Byte), put_code(Stream, Byte).

tab(Count) :- current_output(Stream), tab(Stream, Count).
tab(Stream, Count) :- Spaces is max(0, Count), '$format'(Stream, "~*c", [Spaces, 0' ]).

flush_output :- current_output(Stream), flush_output(Stream).

flush :- flush_output.

ttyflush :- flush_output(user_output).

write(Term) :- current_output(Stream), write(Stream, Term).

writeln(Term) :- current_output(Stream), writeln(Stream, Term).
writeln(Stream, Term) :- write(Stream, Term), nl(Stream).

display(Term) :- write_term(Term, [ignore_ops(true)]).

writeq(Term) :- current_output(Stream), writeq(Stream, Term).

print(Term) :- writeq(Term).
print(Stream, Term) :- writeq(Stream, Term).

write_canonical(Term) :- current_output(Stream), write_canonical(Stream, Term).
write_canonical(Stream, Term) :- '$format'(Stream, "~k", [Term]).

write_term(Term, Options) :- current_output(Stream), write_term(Stream, Term, Options).

portray_clause(Clause) :- current_output(Stream), portray_clause(Stream, Clause).

format(Pattern) :- format(Pattern, []).
format(Pattern, Arguments) :- current_output(Stream), '$format'(Stream, Pattern, Arguments).
format(Sink, Pattern, Arguments) :-
    (   compound(Sink), Sink \= '$stream'(_)
    ->  with_output_to(Sink, '$format_here'(Pattern, Arguments))
    ;   '$format'(Sink, Pattern, Arguments)
    ).

'$format_here'(Pattern, Arguments) :- format(Pattern, Arguments).

with_output_to(Sink, Goal) :-
    nonvar(Sink),
    Sink = codes(Codes, Tail),
    !,
    with_output_to(codes(Whole), Goal),
    append(Whole, Tail, Codes).
with_output_to(Sink, Goal) :-
    ( compound(Sink), Sink =.. [Form, Text] -> true ; domain_error(output_sink, Sink) ),
    current_output(Before),
    '$begin_capture',
    current_output(Capture),
    ( catch(Goal, Ball, Outcome = thrown) -> true ; Outcome = failed ),
    set_output(Before),
    '$end_capture'(Capture, Form, Captured),
    ( var(Outcome) -> '$same_text'(Form, Captured, Text) ; Outcome == thrown -> throw(Ball) ).

'$same_text'(Form, Captured, Text) :-
    ( atomic(Captured), atomic(Text) -> '$join'([Captured], '', Form, Text) ; Text = Captured ).

print_message(Kind, Message) :-
    (   ( Kind == error ; Kind == warning )
    ->  (   Message = format(Pattern, Arguments)
        ->  format(string(Text), Pattern, Arguments)
        ;   Message = error(_, _)
        ->  '$describe'(Message, Text)
        ;   term_string(Message, Text)
        ),
        format(user_error, "~w: ~w~n", [Kind, Text])
    ;   true
    ).

get_code(Code) :- current_input(Stream), get_code(Stream, Code).

peek_code(Code) :- current_input(Stream), peek_code(Stream, Code).

% The Edinburgh names.
get0(Code) :- get_code(Code).
get0(Stream, Code) :- get_code(Stream, Code).

get(Code) :- current_input(Stream), get(Stream, Code).
get(Stream, Code) :-
    get_code(Stream, Next),
    ( between(0, 32, Next) -> get(Stream, Code) ; Code = Next ).

put(Character) :- current_output(Stream), put(Stream, Character).
put(Stream, Character) :- '$character_as'(code, Character, Code), put_code(Stream, Code).

skip(Character) :- current_input(Stream), skip(Stream, Character).
skip(Stream, Character) :-
    '$character_as'(code, Character, Code),
    get_code(Stream, Next),
    ( ( Next == Code ; Next < 0 ) -> true ; skip(Stream, Code) ).

% Reading shows no prompt.
prompt('', _).

get_byte(Byte) :- get_code(Byte).
get_byte(Stream, Byte) :- get_code(Stream, Byte).

peek_byte(Byte) :- peek_code(Byte).
peek_byte(Stream, Byte) :- peek_code(Stream, Byte).

get_char(Char) :- current_input(Stream), get_char(Stream, Char).
get_char(Stream, Char) :- get_code(Stream, Code), '$code_as_char'(Code, Char).

peek_char(Char) :- current_input(Stream), peek_char(Stream, Char).
peek_char(Stream, Char) :- peek_code(Stream, Code), '$code_as_char'(Code, Char).

'$code_as_char'(Code, Char) :-
    ( Code < 0 -> Found = end_of_file ; char_code(Found, Code) ),
    Char = Found.

at_end_of_stream :- peek_code(-1).
at_end_of_stream(Stream) :- peek_code(Stream, -1).

read(Term) :- read_term(Term, []).
read(Stream, Term) :- read_term(Stream, Term, []).

read_term(Term, Options) :- current_input(Stream), read_term(Stream, Term, Options).

read_line_to_codes(Stream, Codes) :-
    read_line_to_string(Stream, Line),
    ( Line == end_of_file -> Codes = Line ; string_codes(Line, Codes) ).

read_stream_to_codes(Stream, Codes) :- '$read_rest'(Stream, Text), string_codes(Text, Codes).

read_string(Stream, Length, String) :-
    (   var(Length)
    ->  '$read_rest'(Stream, Text),
        string_length(Text, Length)
    ;   '$read_codes'(Length, Stream, Codes),
        string_codes(Text, Codes)
    ),
    String = Text.
read_string(Stream, Separators, Padding, End, String) :-
    string_codes(Separators, Stops),
    '$read_until'(Stream, [-1|Stops], Codes, End),
    string_codes(Text, Codes),
    split_string(Text, "", Padding, [String]).

'$read_until'(Stream, Stops, Codes, End) :-
    get_code(Stream, Code),
    (   memberchk(Code, Stops)
    ->  Codes = [], End = Code
    ;   Codes = [Code|Rest], '$read_until'(Stream, Stops, Rest, End)
    ).

'$read_codes'(Most, Stream, Codes) :-
    (   Most > 0, get_code(Stream, Code), Code >= 0
    ->  Codes = [Code|Rest], Fewer is Most - 1, '$read_codes'(Fewer, Stream, Rest)
    ;   Codes = []
    ).

read_file_to_string(File, String, _) :-
    open(File, read, Stream),
    '$read_rest'(Stream, Text),
    close(Stream),
    String = Text.

read_file_to_codes(File, Codes, Options) :- read_file_to_string(File, Text, Options), string_codes(Text, Codes).

read_file_to_terms(File, Terms, _) :-
    setup_call_cleanup(open(File, read, Stream), '$read_terms'(Stream, Terms), close(Stream)).

'$read_terms'(Stream, Terms) :-
    read(Stream, Term),
    ( Term == end_of_file -> Terms = [] ; Terms = [Term|Rest], '$read_terms'(Stream, Rest) ).
