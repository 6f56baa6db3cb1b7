% The library's predicates that take goals or names of predicates, marked as for meta_predicate/1.
% A call from a module puts that module in front of each marked argument.

catch(0, ?, 0). not(0). ignore(0). forall(0, 0). apply(:, ?). assertion(0). time(0).
setup_call_cleanup(0, 0, 0). call_cleanup(0, 0). call_with_inference_limit(0, ?, ?).
call_with_time_limit(?, 0). catch_with_backtrace(0, ?, 0). with_output_to(?, 0). '^'(?, 0).

'>>'(?, 0). '>>'(?, 1, ?). '>>'(?, 2, ?, ?). '>>'(?, 3, ?, ?, ?). '>>'(?, 4, ?, ?, ?, ?).
'>>'(?, 5, ?, ?, ?, ?, ?). '>>'(?, 6, ?, ?, ?, ?, ?, ?).

findall(?, 0, ?). findall(?, 0, ?, ?). bagof(?, ^, ?). setof(?, ^, ?). findnsols(?, ?, 0, ?).
aggregate_all(?, 0, ?). aggregate_all(?, ?, 0, ?). aggregate(?, ^, ?). aggregate(?, ?, ^, ?).
call_nth(0, ?). limit(?, 0). offset(?, 0). distinct(0). distinct(?, 0). order_by(?, 0).
group_by(?, ?, 0, ?). foreach(0, 0).

maplist(1, ?). maplist(2, ?, ?). maplist(3, ?, ?, ?). maplist(4, ?, ?, ?, ?).
foldl(3, ?, ?, ?). foldl(4, ?, ?, ?, ?). foldl(5, ?, ?, ?, ?, ?). scanl(3, ?, ?, ?).
include(1, ?, ?). exclude(1, ?, ?). partition(1, ?, ?, ?). partition(2, ?, ?, ?, ?).
concurrent_maplist(1, ?). concurrent_maplist(2, ?, ?). concurrent_maplist(3, ?, ?, ?).
convlist(2, ?, ?). predsort(3, ?, ?). max_member(2, ?, ?). min_member(2, ?, ?). mapargs(2, ?, ?).
map_list_to_pairs(2, ?, ?). map_assoc(1, ?). map_assoc(2, ?, ?).
rb_apply(?, ?, 2, ?). rb_map(?, 1). rb_map(?, 2, ?). rb_fold(3, ?, ?, ?).

phrase(//, ?). phrase(//, ?, ?). phrase_from_file(//, ?). phrase_from_file(//, ?, ?).
phrase_from_stream(//, ?). sequence(3, ?, ?, ?). sequence(3, //, ?, ?, ?).
sequence(//, 3, //, //, ?, ?, ?). optional(//, //, ?, ?).
foreach(0, //, ?, ?). foreach(0, //, //, ?, ?).

assert(:). asserta(:). assertz(:). retract(:). retractall(:). clause(:, ?). abolish(:). abolish(:, ?).
dynamic(:). thread_local(:). table(:). meta_predicate(:). listing(:).
current_predicate(:). current_predicate(?, :). predicate_property(:, ?).

consult(:). '[|]'(:, ?). include(:). load_files(:). load_files(:, ?). ensure_loaded(:).
use_module(:). use_module(:, ?). autoload(:). autoload(:, ?). reexport(:). reexport(:, ?). export(:).
initialization(0). initialization(0, ?).
