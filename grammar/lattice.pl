% The drawing has a primitive of this kind.
has_a(Drawing, Kind) :-
    type(Part, Kind),
    has(Drawing, Part),
    !.

% It has primitives of these two kinds, and the relation holds from the first to the second.
related(Drawing, Kind, Relation, OtherKind) :-
    type(One, Kind),
    has(Drawing, One),
    type(Other, OtherKind),
    One \== Other,
    call(Relation, One, Other),
    !.
