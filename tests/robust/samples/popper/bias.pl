% The last item of a list. A Popper task.

enable_recursion.
max_vars(4).

head_pred(last_of, 2).  type(last_of, (list, item)).  direction(last_of, (in, out)).
body_pred(first, 2).    type(first, (list, item)).    direction(first, (in, out)).
body_pred(rest, 2).     type(rest, (list, list)).     direction(rest, (in, out)).
body_pred(nil, 1).      type(nil, (list,)).           direction(nil, (in,)).

max_body(4).
max_clauses(2).
slot(1..3).
wide(P, N + 1) :- body_pred(P, N), N * 2 > 3, not head_pred(P, N).
:- clause(C), #count{V : body_literal(C, first, 2, V)} > 1.
