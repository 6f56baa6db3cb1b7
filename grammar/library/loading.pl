% Consulting sources, and modules.

consult(Files) :- '$each_source'(Files, true, all).

'[|]'(Qualified, Files) :- strip_module(Qualified, Module, File), consult(Module:[File|Files]).

load_files(Files) :- consult(Files).
load_files(Files, _) :- consult(Files).

ensure_loaded(Files) :- '$each_source'(Files, false, all).

use_module(Files) :- ensure_loaded(Files).
use_module(File, Imports) :- '$each_source'(File, false, Imports).

autoload(Files) :- use_module(Files).
autoload(File, Imports) :- use_module(File, Imports).

reexport(Files) :- reexport(Files, all).
reexport(Files, Imports) :- '$each_source'(Files, false, exported(Imports)).

'$each_source'(Qualified, Again, Imports) :-
    strip_module(Qualified, Importer, Source),
    (   var(Source) -> instantiation_error(Source)
    ;   is_list(Source)
    ->  \+ ( member(One, Source), \+ '$each_source'(Importer:One, Again, Imports) )
    ;   Source == user -> '$load_input'(Importer)
    ;   Source = library(Name), '$is_built_in'(Name) -> true
    ;   '$spelt_path'(Source, Name), '$source_path'(Name, Path)
    ->  '$load'(Path, Again, Importer),
        ( '$module_of'(Path, Module) -> '$import_from'(Module, Imports, Importer) ; true )
    ;   Source = library(Name), '$constraint_library'(Name, Solver)
    ->  format(atom(Cause), "this needs ~w, and glyphlog has no constraint solvers", [Solver]),
        throw(error(consult_error(Cause), _))
    ;   existence_error(source_sink, Source)
    ).

'$is_built_in'(Library) :-
    memberchk(Library,
              [ aggregate, apply, apply_macros, assoc, backcomp, charsio, dcg/basics,
                dcg/high_order, debug, edinburgh, error, gensym, heaps, listing, lists, main, nb_set,
                occurs, option, ordsets, pairs, pio, prolog_code, pure_input, random, rbtrees, readutil,
                solution_sequences, sort, statistics, strings, system, tabling, terms, time, yall
              ]).

'$constraint_library'(clpfd, 'CLP(FD)').
'$constraint_library'(clp/clpfd, 'CLP(FD)').
'$constraint_library'(clpz, 'CLP(Z)').
'$constraint_library'(clpb, 'CLP(B)').
'$constraint_library'(clpq, 'CLP(Q)').
'$constraint_library'(clpr, 'CLP(R)').

% Each path that a name, Folder/Name or Alias(Name) may stand for.
'$spelt_path'(Source, Path) :- '$spelt_path'(Source, [], Path).
'$spelt_path'(Source, Aliases, Path) :-
    (   compound(Source), Source =.. [Alias, Name]
    ->  \+ memberchk(Alias, Aliases),
        '$alias_folder'(Alias, Folder),
        '$spelt_path'(Folder, [Alias|Aliases], Front),
        format(atom(Path), "~w/~w", [Front, Name])
    ;   format(atom(Path), "~w", [Source])
    ).

'$alias_folder'(Alias, Folder) :-
    current_predicate(file_search_path/2), call(file_search_path, Alias, Folder).
'$alias_folder'(library, Folder) :-
    current_predicate(library_directory/1), call(library_directory, Folder).

'$import_from'(Module, Imports, Importer) :-
    ( Imports = exported(Wanted) -> true ; Wanted = Imports ),
    '$exports'(Module, Exports),
    (   member(Name/Arity, Exports),
        '$imported_as'(Wanted, Name/Arity, Local),
        '$import'(Importer:Local/Arity, Module:Name/Arity),
        Imports = exported(_),
        '$export'(Importer, [Local/Arity]),
        fail
    ;   true
    ).

'$imported_as'(all, Name/_, Name).
'$imported_as'(except(Items), Name/Arity, Local) :-
    (   member(Item, Items), '$names'(Item, Name/Arity, Renamed)
    ->  Item = (_ as _), Local = Renamed
    ;   Local = Name
    ).
'$imported_as'([First|Items], Indicator, Local) :-
    member(Item, [First|Items]),
    '$names'(Item, Indicator, Local).

% An item of a list of imports or exports names this predicate, to be known as Local.
'$names'(Item as Local, Indicator, Local) :- '$names'(Item, Indicator, _).
'$names'(Name/Arity, Name/Arity, Name).
'$names'(Name//Written, Name/Arity, Name) :- Arity is Written + 2.

% Operators hold in every module.
module(Module, Exports) :-
    must_be(list, Exports),
    '$enter_module'(Module),
    ( member(op(Priority, Kind, Name), Exports), op(Priority, Kind, Name), fail ; true ),
    export(Module:Exports).

export(Qualified) :-
    strip_module(Qualified, Module, Items),
    findall(Indicator, '$exported_by'(Items, Indicator), Indicators),
    '$export'(Module, Indicators).

'$exported_by'(Items, Indicator) :-
    ( is_list(Items) -> member(Item, Items) ; comma_list(Items, Parts), member(Item, Parts) ),
    '$names'(Item, Indicator, _).

current_module(Module) :- ( Module = user ; atom(Module), '$exports'(Module, _) ).

meta_predicate(Heads) :- '$each_declared'(Heads, '$declare_meta').

'$declare_meta'(Head) :- '$meta_predicate'(Head).

prolog_load_context(Key, Value) :-
    '$load_context'(Module, File),
    File \== [],
    file_directory_name(File, Folder),
    member(Key-Value, [module-Module, file-File, source-File, directory-Folder]).

% Sources are always read as UTF-8.
encoding(Name) :- must_be(oneof([utf8, 'UTF-8', ascii]), Name).

initialization(Goal) :- call(Goal).
initialization(Goal, When) :- ( When == main -> nb_setval('$main', Goal) ; call(Goal) ).

% The host calls this once its files are loaded.
'$main' :-
    (   nb_current('$main', Goal)
    ->  nb_delete('$main'),
        ( call(Goal) -> true ; throw(error(system_error("the main goal failed"), _)) )
    ;   true
    ).

main :- current_prolog_flag(argv, Arguments), call(main, Arguments).
