first([Item|_], Item).
rest([_|Items], Items).
nil([]).
