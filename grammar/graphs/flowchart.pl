% Flowcharts: from shapes and arrows to a graph, and from that to sequence, if and while.
%
% On plain facts it takes step(Name, Kind, Text, Place) and arrow(From, To, Label, Place).
% Lengths are in widths of the sheet's thin pen.

:- extends(geometry).

:- terminals([pen/1, region/6, symbol/3, twin/2, lead/3, wire/5, bend/3, meet/7, in_line/5, text/4]).
:- chr_constraint shape/3, words/3, turn/2, in(+node, +), dangling/2, leap/3,
                  link(+node, +node, +), contact(+node, +, +, +, +), end/4, head/3, tail/3, may_branch/1, label/4,
                  step(+node, +, +, +), arrow(+node, +node, +, +),
                  entry/1, block/2, test/1, flow/3, program/1, unstructured(+node, +), loose_end(+node, +).
:- start(program/1).
:- results([step/4, arrow/4]).
:- scratch([pen/1, region/6, symbol/3, twin/2, lead/3, wire/5, bend/3, meet/7, in_line/5, text/4,
            shape/3, words/3, turn/2, in/2, dangling/2, leap/3, link/3, contact/5, end/4, head/3, tail/3, label/4,
            may_branch/1, entry/1, block/2, test/1, flow/3]).
:- writer(mermaid, write_mermaid).
:- writer(pseudocode, write_pseudocode).


:- phase(regions).
% A shape is convex paper within ink. A frame and a loop of arrows enclose paper too.

ragged @ region(_, _, _, Convexity, _, _) <=> Convexity < 0.88 | true.

frame @ region(_, _, Small, _, Corners, _) \ region(_, Outline, Large, _, _, _) <=>
    near(Corners, Outline, 0), Large > 3.5 * Small, Small > 16, lies_in(Corners, Outline) | true.

% Its text may cut a shape's paper into pieces.
piece @ region(_, Outline, Large, _, _, _) \ region(_, _, Small, _, Corners, _) <=>
    near(Corners, Outline, 0), Large > Small, lies_in(Corners, Outline) | true.

loop @ region(_, Shape, _, Better, _, _), pen(Pen) \ region(_, Loop, _, Worse, _, _) <=>
    near(Shape, Loop, Pen), Better >= Worse | true.

known_better @ symbol(_, _, Body) \ region(_, _, _, _, Corners, _) <=> near(Corners, Body, 0) | true.


:- phase(shapes).

learned @ symbol(Name, Class, Outline) <=> class_kind(Class, Kind) | shape(Name, Kind, Outline).

drawn @ region(N, Outline, _, _, Corners, Fit) <=>
    kind(Corners, Fit, Kind), atom_concat(s, N, Name), shape(Name, Kind, Outline).

% A lead lies along a line that is traced anyway.
own_lead @ lead(W, _, _) \ wire(W, _, _, _, _) <=> true.

own_bend @ shape(_, _, Outline), pen(Pen), bend(W, Via, _) \ wire(W, _, _, _, _) <=> near(Via, Outline, 2 * Pen) | true.

own_stroke @ shape(_, _, Outline), pen(Pen) \ wire(W, From, To, _, _) <=>
    near(From, Outline, 2.5 * Pen), near(To, Outline, 2.5 * Pen), \+ bend(W, _, _) | true.


:- phase(links).

% Where a scan has broken a line at a crossing, the two halves do not end on the other line.
crossing @ in_line(A, B, End, _, Gap), wire(A, _, _, Length, _), pen(Pen) \ meet(Half, _, _, Through, At, _, _) <=>
    near(At, End, 7 * Pen), Gap > 0, Gap < 8, Length > 9, Through > 3, memberchk(Half, [A, B]),
    \+ ( shape(_, _, Outline), near(At, Outline, 2 * Pen) ) | true.

turn @ meet(A, Over, B, Other, At, Degrees, _), wire(A, _, _, One, _), wire(B, _, _, Two, _) ==>
    abs(Over) < 1.6, abs(Other) < 1.6, Degrees > 60, min(One, Two) > 9 | turn(A, At), turn(B, At).

meeting @ meet(A, Over, B, Through, At, _, _), wire(A, _, _, _, _), wire(B, _, _, _, _), pen(Pen) ==>
    Over < 2.5, Over + min(Through, 0) > -7,
    \+ ( Over < -2, turn(A, Corner), near(Corner, At, 8 * Pen) ),
    \+ ( shape(_, _, Outline), near(At, Outline, 1.5 * Pen) ) |
    link(A, B, At).

% Two corners that face each other belong to two lines.
in_line @ in_line(A, B, At, Facing, Gap), wire(A, _, _, _, _), wire(B, _, _, _, _), pen(Pen) ==>
    Gap < 8, \+ ( Gap > 3, turn(A, Here), turn(B, There), near(Here, At, 2 * Pen), near(There, Facing, 2 * Pen) ) |
    link(A, B, At).


:- phase(contacts).

ends @ wire(W, From, To, Length, _) ==> Length > 3 | end(W, From, To, Length), end(W, To, From, Length).

% A line ends on a shape, or points at it and ends a little short.
contact @ end(W, At, Back, Length), pen(Pen), shape(Name, _, Outline) ==>
    near(At, Outline, 20 * Pen), apart(At, Outline, Gap), apart(Back, Outline, Farther),
    Gain is (Farther - Gap) / Pen, Gain > 0.5 * min(Length, 20), Gap < Pen * (3 + Length),
    \+ ( link(W, Other, There), near(There, At, 4 * Pen), wire(Other, _, _, Long, _), Long > 18, Gap > 4 * Pen ),
    \+ ( link(Other, W, There), near(There, At, 4 * Pen), wire(Other, _, _, Long, _), Long > 18, Gap > 4 * Pen ) |
    towards(At, Back, -Gap, Tip), barbs(At, Back, Here), barbs(Tip, Back, Beyond),
    Spread is max(Here, Beyond), Merit is min(Gain, 20) - Gap / Pen,
    contact(W, Name, At, Merit, Spread).

nearest_shape @ contact(W, _, At, Better, _) \ contact(W, _, At, Worse, _) <=> Better >= Worse | true.


strokes @ wire(W, _, _, _, _) ==> in(W, W).


:- phase(connectors).

% Linked strokes become one connector, which takes over the contacts of both.
linked @ link(A, A, _) <=> true.
merge @ link(A, B, _) <=> Old is max(A, B), New is min(A, B), embed(Old, New).

% The strokes of an arrowhead touch the shape too.
one_contact @ pen(Pen) \ contact(C, Name, At, Better, One), contact(C, Name, There, Worse, Other) <=>
    Better >= Worse, near(At, There, 20 * Pen) |
    Spread is max(One, Other), contact(C, Name, At, Better, Spread).


:- phase(leaps).
% A hand lifts its pen, most of all before an arrowhead. Two connectors that each reach one shape may be one.

dangles @ contact(C, Name, _, _, _) ==> \+ contact(C, _, _, _, _) | dangling(C, Name).

leap @ dangling(C, One), in(C, W), end(W, At, _, _), pen(Pen), wire(V, From, To, _, _), in(D, V), dangling(D, Other) ==>
    near(At, line(From, To), 16 * Pen), One \== Other, apart(At, line(From, To), Gap) | leap(C, D, Gap).


:- phase(landings).

shortest_leap @ leap(C, D, Gap), dangling(C, _), dangling(D, _) <=>
    \+ ( leap(C, E, Less), dangling(E, _), Less < Gap ) | embed(D, C).


:- phase(barbs).

% A sketched arrowhead is seldom straight enough to measure. It shows as slanted strokes on both sides of
% the shaft, which is the longest stroke of the connector there.
sketched_head @ pen(Pen) \ contact(C, Name, At, Merit, Spread) <=>
    Spread < 1.6, Merit < 100,
    findall(Length-line(End, Back), ( in(C, W), end(W, End, Back, Length), near(End, At, 16 * Pen),
        leaves(At, End, Back) ), Own),
    findall(line(End, Back), ( end(_, End, Back, Length), near(End, At, 12 * Pen), Length < 30, leaves(At, End, Back) ),
      Strokes) |
    sketched_barbs(Own, Strokes, At, Pen, Length), length(Strokes, Count),
    Guess is 1.2 + min(Length + 2 * Count, 300) / 1000,
    contact(C, Name, At, 100, Guess).


:- phase(directions).

% Without an arrowhead, a line runs down or to the right.
head @ contact(C, Name, p(X, Y), _, Spread) <=>
    \+ head(C, _, _),
    \+ ( contact(C, _, p(U, V), _, Rival), max(Rival, 1.2) + 1.0e-9 * (U + V) > max(Spread, 1.2) + 1.0e-9 * (X + Y) ) |
    head(C, Name, p(X, Y)).

tail @ head(C, _, _) \ contact(C, Name, At, _, Spread) <=> Spread < 1.6 | tail(C, Name, At).
only_tail @ head(C, _, _) \ contact(C, Name, At, _, _) <=> \+ tail(C, _, _) | tail(C, Name, At).
fork @ contact(C, Name, At, _, _) <=> head(C, Name, At).


:- phase(labels).

inside @ shape(Name, _, Outline) \ text(_, Text, Box, _) <=>
    near(Box, Outline, 0), centre(Box, Centre), near(Centre, Outline, 0) | Box = [Start|_], words(Name, Start, Text).

% A branch is labelled near its decision.
decision @ shape(Name, decision, _) ==> may_branch(Name).
doubt @ twin(Name, decision) ==> may_branch(Name).
label @ may_branch(Name), tail(_, Name, At), text(T, Text, Box, Height) ==>
    near(At, Box, 8 * Height), apart(At, Box, Gap) | label(At, T, Text, Gap).
nearest_tail @ label(_, T, _, Near) \ label(_, T, _, Far) <=> Near =< Far | true.


:- phase(graph).

nearest_label @ label(At, _, _, Near) \ label(At, _, _, Far) <=> Near =< Far | true.

arrow @ tail(C, From, Start), head(C, To, End) ==>
    \+ arrow(From, To, _, _), findall(Text, label(Start, _, Text, _), Texts), apart(Start, End, Length),
    \+ ( From == To, tail(C, Other, _), Other \== From ),
    \+ ( From == To, pen(Pen), Length < 25 * Pen ) |
    atomic_list_concat(Texts, Label), arrow(From, To, Label, line(Start, End)).

% Where the ink leaves two kinds open, the arrows settle it: only a decision has two ways out.
branching @ twin(Name, decision), shape(Name, _, Outline) <=>
    findall(x, arrow(Name, _, _, _), Out), Out = [_, _|_] | shape(Name, decision, Outline).
straight_on @ twin(Name, Class), shape(Name, decision, Outline) <=>
    findall(x, arrow(Name, _, _, _), Out), Out = [_], class_kind(Class, Kind) | shape(Name, Kind, Outline).

% A shape with no arrow is a note, a title block or a letter.
step @ shape(Name, Kind, Outline) <=>
    findall(x, arrow(Name, _, _, _), Out), findall(x, arrow(_, Name, _, _), In), Out-In \== []-[],
    findall(Y-X-Text, words(Name, p(X, Y), Text), Lines) |
    sort(Lines, Sorted), pairs_values(Sorted, Texts), atomic_list_concat(Texts, ' ', Words),
    step(Name, Kind, Words, Outline).


:- phase(blocks).

flow @ arrow(From, To, Label, _) ==> flow(From, To, Label).
entry @ step(Name, _, _, _) ==> \+ arrow(_, Name, _, _), \+ entry(_) | entry(Name).
exit @ step(Name, terminator, _, _) ==> \+ arrow(Name, _, _, _) | flow(Name, exit(all), '').
test @ step(Name, _, _, _) ==> findall(x, arrow(Name, _, _, _), [_, _|_]) | test(Name).
plain @ step(Name, terminator, _, _) ==> \+ test(Name) | block(Name, []).
action @ step(Name, _, _, _) ==> \+ test(Name), \+ block(Name, _) | block(Name, [do(Name)]).


:- phase(structure).
% A block has one way out. A negation here says that there is no other way in.

sequence @ block(A, First), flow(A, B, _), block(B, Second), flow(B, Next, _) <=>
    \+ flow(_, B, _) | append(First, Second, Both), block(A, Both), flow(A, Next, '').

if_else @ test(T), flow(T, A, Yes), block(A, Then), flow(A, Join, _), flow(T, B, No), block(B, Else),
          flow(B, Join, _) <=>
    \+ flow(_, A, _), \+ flow(_, B, _), \+ flow(T, _, _), comes_first(Yes, A, No, B) |
    block(T, [if(is(T, Yes), Then, Else)]), flow(T, Join, '').

if_then @ test(T), flow(T, A, Label), block(A, Then), flow(A, Join, _), flow(T, Join, Other) <=>
    \+ flow(_, A, _), \+ flow(T, _, _) |
    condition(T, Label, Other, Condition), block(T, [if(Condition, Then, [])]), flow(T, Join, '').

while @ test(T), flow(T, A, Label), block(A, Body), flow(A, T, _), flow(T, Next, Other) <=>
    \+ flow(_, A, _), \+ flow(T, _, _) |
    condition(T, Label, Other, Condition), block(T, [while(Condition, Body)]), flow(T, Next, '').

wait @ test(T), flow(T, T, Label), flow(T, Next, Other) <=>
    \+ flow(T, _, _) | condition(T, Label, Other, Condition), block(T, [while(Condition, [])]), flow(T, Next, '').

repeat @ block(A, Body), flow(A, T, _), test(T), flow(T, A, Other), flow(T, Next, Label) <=>
    \+ flow(_, T, _), \+ flow(T, _, _) |
    condition(T, Label, Other, Condition), block(A, [repeat(Body, Condition)]), flow(A, Next, '').

loop_with_exit @ block(A, Before), flow(A, T, _), test(T), flow(T, B, Other), block(B, After), flow(B, A, _),
                 flow(T, Next, Label) <=>
    \+ flow(_, T, _), \+ flow(_, B, _), \+ flow(T, _, _) |
    condition(T, Label, Other, Condition), block(A, [loop(Before, Condition, After)]), flow(A, Next, '').


:- phase(whole).

program @ entry(A), block(A, Body), flow(A, exit(all), _) <=> \+ test(_), \+ block(_, _) | program(Body).

unstructured @ test(T), step(T, _, _, Place) ==> unstructured(T, Place).
no_way_out @ block(A, _), step(A, _, _, Place) ==> \+ flow(A, _, _) | loose_end(A, Place).
no_way_in @ block(A, _), step(A, _, _, Place) ==> \+ flow(_, A, _), \+ entry(A) | loose_end(A, Place).


lies_in(Points, Outline) :- forall(member(Point, Points), near(Point, Outline, 0)).

class_kind(Class, Kind) :- ( Class == connection -> Kind = terminator ; Kind = Class ).

% Fit is the share of a shape that its four widest corners span.
kind(_, Fit, terminator) :- Fit < 0.86, !.
kind([A, B, C, D], _, decision) :-
    slope(A, C, One), slope(B, D, Other), between_slopes(One, 90, Steep), between_slopes(Other, 90, Flat),
    min(Steep, Flat) < 25, max(Steep, Flat) > 70, !.
kind([A, B, C, D], _, data) :-
    between_lines(A, B, B, C, One), between_lines(C, D, D, A, Other), One + Other < 162, !.
kind(_, _, process).

leaves(At, End, Back) :- apart(At, End, Near), apart(At, Back, Far), Near < Far.

% The length of the slanted strokes on the poorer side.
sketched_barbs([], _, _, _, 0).
sketched_barbs([First|Rest], Strokes, At, Pen, Length) :-
    max_member(_-line(Tip, Back), [First|Rest]),
    findall(Sum,
            ( member(Side, [1, -1]),
              aggregate_all(sum(Own / Pen),
                            ( member(line(A, B), Strokes), beside(Tip, Back, A, AlongA, AsideA),
                              beside(Tip, Back, B, AlongB, AsideB),
                              Out is Side * (AsideB - AsideA), Rise is AlongB - AlongA, Out > 0.2 * Rise,
                              Rise > 0.4 * Out,
                              Side * AsideB > Pen, beside(A, B, At, _, Miss), abs(Miss) < 6 * Pen, apart(A, B, Own) ),
                            Sum) ),
            Sums),
    min_list(Sums, Length).

is_no(Label) :- downcase_atom(Label, Word), memberchk(Word, [no, n, false, f, else]).
is_yes(Label) :- downcase_atom(Label, Word), memberchk(Word, [yes, y, true, t, then]).

comes_first(Label, Node, Other, OtherNode) :-
    (   ( is_yes(Label) ; is_no(Other) ) -> true
    ;   \+ is_no(Label), \+ is_yes(Other), Node @< OtherNode
    ).

condition(Test, Label, Other, is(Test, Answer)) :-
    (   Label \== '' -> Answer = Label
    ;   is_yes(Other) -> Answer = no
    ;   is_no(Other) -> Answer = yes
    ;   Answer = ''
    ).


% Mermaid. Every sign in a drawing's text is written as its code, so it stays text.

write_mermaid :-
    writeln('flowchart TD'),
    forall(step(Name, Kind, _, _),
           ( ( brackets(Kind, Open, Close) -> true ; brackets(process, Open, Close) ),
             node(Name, Node), caption(Name, Text), coded(Text, Coded),
             format('    ~w~w"~w"~w~n', [Node, Open, Coded, Close]) )),
    forall(arrow(From, To, Label, _),
           ( node(From, A), node(To, B), coded(Label, Coded),
             ( Label == '' -> format('    ~w --> ~w~n', [A, B]) ; format('    ~w -->|"~w"| ~w~n', [A, Coded, B]) ) )),
    forall(unstructured(Name, _), ( node(Name, Node), format('    style ~w stroke:red,stroke-width:3px~n', [Node]) )).

brackets(process, '[', ']').
brackets(decision, '{', '}').
brackets(data, '[/', '/]').
brackets(terminator, '([', '])').

node(Name, Node) :- spelt('_~d_', Name, Word), atom_concat(n_, Word, Node).

coded(Text, Coded) :- atomic_list_concat(Words, ' ', Text), maplist(spelt('#~d;'), Words, All),
    atomic_list_concat(All, ' ', Coded).

spelt(Format, Text, Word) :-
    atom_codes(Text, Codes),
    findall(Part, ( member(Code, Codes), ( code_type(Code, csym) -> char_code(Part, Code) ;
          format(atom(Part), Format, [Code]) ) ), Parts),
    atomic_list_concat(Parts, Word).

caption(Name, Caption) :-
    step(Name, Kind, Text, _), !,
    ( Text == '' -> atomic_list_concat([Kind, Name], ' ', Caption) ; Caption = Text ).


% Pseudocode. What is not structured is written with labels and goto.

write_pseudocode :-
    forall(program(Body), statements(Body, 0)),
    forall(entry(Name), ( write('goto '), destination(Name) )),
    forall(block(Name, Body),
           ( format('~w:~n', [Name]), statements(Body, 4),
             forall(flow(Name, Next, _), ( write('    goto '), destination(Next) )) )),
    forall(test(Name),
           ( format('~w:  # unstructured~n', [Name]),
             forall(flow(Name, Next, Label), ( phrased(is(Name, Label), Text), format('    if ~w goto ', [Text]),
                 destination(Next) )) )).

destination(Node) :- ( Node = exit(_) -> writeln(end) ; writeln(Node) ).

statements(Body, Indent) :- forall(member(Statement, Body), statement(Statement, Indent)).

statement(do(Name), Indent) :- caption(Name, Text), line(Indent, [Text]).
statement(if(Condition, Then, Else), Indent) :-
    phrased(Condition, Text), nested(Indent, [if, Text], Then),
    ( Else == [] -> true ; nested(Indent, [else], Else) ),
    line(Indent, [end, if]).
statement(while(Condition, Body), Indent) :-
    phrased(Condition, Text), nested(Indent, [while, Text], Body), line(Indent, [end, while]).
statement(repeat(Body, Condition), Indent) :-
    phrased(Condition, Text), nested(Indent, [repeat], Body), line(Indent, [until, Text]).
statement(loop(Before, Condition, After), Indent) :-
    phrased(Condition, Text), nested(Indent, [loop], Before),
    Inner is Indent + 4, line(Inner, [exit, if, Text]), statements(After, Inner), line(Indent, [end, loop]).

nested(Indent, Words, Body) :- line(Indent, Words), Inner is Indent + 4, statements(Body, Inner).

line(Indent, Words) :- tab(Indent), atomic_list_concat(Words, ' ', Line), writeln(Line).

phrased(is(Test, Answer), Text) :-
    caption(Test, Question),
    (   is_yes(Answer) -> Text = Question
    ;   is_no(Answer) -> format(atom(Text), 'not (~w)', [Question])
    ;   Answer == '' -> format(atom(Text), '(~w) takes this branch', [Question])
    ;   format(atom(Text), '(~w) is ~w', [Question, Answer])
    ).
