pos(last_of([a], a)).
pos(last_of([a, b], b)).
pos(last_of([c, a, d], d)).
pos(last_of([b, d, a, e, c], c)).
neg(last_of([a, b], a)).
neg(last_of([c, a, d], a)).
neg(last_of([b, d, a, e, c], e)).
neg(last_of([], a)).
