% Weighted clauses name a picture of one symbol. Its facts say how true each graded literal is:
%
%     glyphlog facts PICTURE --for RULES > picture.pl
%     swipl THIS.pl picture.pl
%     ?- election([Chance-Winner|Others]).

:- dynamic(weighted/3).
:- dynamic(none_of_these/2).
:- dynamic(degree/2).

% Each class(Name), and none, with its chance. The best comes first.
election(Ranking) :-
    setof(Name, W^G^B^clause(weighted(Name, W, G), B), Names),
    findall(Vote-class(Name), ( member(Name, Names), best_vote(Name, Vote) ), Votes),
    ( none_of_these(picture, Floor) -> true ; Floor = 0 ),
    msort([Floor-none|Votes], Rising),
    reverse(Rising, [Most-Best|Rest]),
    findall(Odds-Who, ( member(Own-Who, [Most-Best|Rest]), Odds is exp(Own - Most) ), All),
    findall(Odds, member(Odds-_, All), Each),
    sum_list(Each, Total),
    findall(Chance-Who, ( member(Odds-Who, All), Chance is Odds / Total ), Ranking).

best_vote(Name, Best) :-
    findall(Vote,
            ( member(Hand, [plain, mirrored]), between(0, 23, Step), Degrees is 15 * Step,
              vote(Name, pose(Degrees, Hand), Vote) ),
            Votes),
    max_list(Votes, Best).

% Called as a goal, a graded literal holds if it is half true.
fits_sketch(G, Class) :- half_true(fits_sketch(G, Class)).
turned_picture(G) :- half_true(turned_picture(G)).
has(G, Amount, Trace, Row, Column) :- half_true(has(G, Amount, Trace, Row, Column)).
has_at_most(G, Amount, Trace, Row, Column) :- half_true(has_at_most(G, Amount, Trace, Row, Column)).
reaches(G, Measure, N) :- half_true(reaches(G, Measure, N)).
under(G, Measure, N) :- half_true(under(G, Measure, N)).
turned(G) :- half_true(turned(G)).
tilted(G) :- half_true(tilted(G)).
mirrored(G) :- half_true(mirrored(G)).

half_true(Literal) :- degree(Literal, Truth), Truth >= 0.5.
