% The names of files. None of these looks at a file.

file_base_name(Path, Base) :- '$path_parts'(Path, Parts), last(Parts, Base).

file_directory_name(Path, Folder) :-
    '$path_parts'(Path, Parts),
    once(append(Front, [_], Parts)),
    (   Front == [] -> Folder = '.'
    ;   Front == [''] -> Folder = /
    ;   atomic_list_concat(Front, /, Folder)
    ).

% A slash at the end makes no part.
'$path_parts'(Path, Parts) :-
    '$split'(Path, /, All),
    ( append([First|Front], [''], All) -> Parts = [First|Front] ; Parts = All ).

file_name_extension(Stem, Extension, Path) :-
    (   var(Path)
    ->  ( atom_concat('.', Bare, Extension) -> true ; Bare = Extension ),
        (   ( Bare == '' ; file_name_extension(_, Own, Stem), Own == Bare )
        ->  atom_string(Path, Stem)
        ;   atomic_list_concat([Stem, Bare], '.', Path)
        )
    ;   '$split'(Path, '.', Parts),
        append([First|Front], [Last], Parts),
        \+ sub_atom(Last, _, _, _, /)
    ->  ( atom(Extension), atom_concat('.', Last, Extension) -> true ; Extension = Last ),
        atomic_list_concat([First|Front], '.', Stem)
    ;   Extension = '', atom_string(Stem, Path)
    ).

directory_file_path(Folder, File, Path) :-
    (   nonvar(Folder), nonvar(File)
    ->  (   ( is_absolute_file_name(File) ; Folder == '.' ) -> atom_string(Path, File)
        ;   sub_atom(Folder, _, _, 0, /) -> atom_concat(Folder, File, Path)
        ;   atomic_list_concat([Folder, File], /, Path)
        )
    ;   file_directory_name(Path, Folder), file_base_name(Path, File)
    ).

is_absolute_file_name(Path) :- sub_atom(Path, 0, 1, _, /).
