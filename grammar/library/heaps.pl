% Priority queues as pairing heaps: heap(Tree, Size), where a tree is nil or t(Key, Priority, Subtrees).

empty_heap(heap(nil, 0)).

singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

is_heap(Term) :- nonvar(Term), Term = heap(_, Size), integer(Size).

heap_size(heap(_, Size), Size).

add_to_heap(heap(Tree, Size), Priority, Key, heap(Larger, Next)) :-
    '$meld'(Tree, t(Key, Priority, []), Larger),
    Next is Size + 1.

min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).
min_of_heap(Heap, Priority, Key, NextPriority, NextKey) :-
    get_from_heap(Heap, Priority, Key, Rest),
    min_of_heap(Rest, NextPriority, NextKey).

get_from_heap(heap(t(Key, Priority, Subtrees), Size), Priority, Key, heap(Rest, Fewer)) :-
    '$meld_all'(Subtrees, Rest),
    Fewer is Size - 1.

delete_from_heap(Heap, Priority, Key, Smaller) :-
    get_from_heap(Heap, Least, First, Rest),
    (   Least-First = Priority-Key
    ->  Smaller = Rest
    ;   delete_from_heap(Rest, Priority, Key, Without),
        add_to_heap(Without, Least, First, Smaller)
    ).

merge_heaps(heap(One, Size), heap(Other, More), heap(Both, Total)) :-
    '$meld'(One, Other, Both),
    Total is Size + More.

list_to_heap(Pairs, Heap) :- must_be(list, Pairs), foldl('$add_pair', Pairs, heap(nil, 0), Heap).

'$add_pair'(Priority-Key, Heap, Larger) :- add_to_heap(Heap, Priority, Key, Larger).

heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Key, Rest)
    ->  Pairs = [Priority-Key|Later], heap_to_list(Rest, Later)
    ;   Pairs = []
    ).

'$meld'(One, Other, Both) :-
    (   One = t(Key, Priority, Subtrees)
    ->  (   Other = t(OtherKey, OtherPriority, OtherSubtrees)
        ->  (   Priority @< OtherPriority
            ->  Both = t(Key, Priority, [Other|Subtrees])
            ;   Both = t(OtherKey, OtherPriority, [One|OtherSubtrees])
            )
        ;   Both = One
        )
    ;   Both = Other
    ).

'$meld_all'([], nil).
'$meld_all'([First|Trees], All) :-
    (   Trees = [Second|Later]
    ->  '$meld'(First, Second, Pair), '$meld_all'(Later, Rest), '$meld'(Pair, Rest, All)
    ;   All = First
    ).
