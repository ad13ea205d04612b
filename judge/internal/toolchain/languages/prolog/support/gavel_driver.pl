% Loads a program and runs it: by its initialization goals, or else by main/0.
% Left alone, SWI-Prolog would go on after an error, and then start its prompt.
:- module(gavel, []).

:- dynamic goal/1, started/0.

start :-
    getenv('GAVEL_ENTRY', Entry),
    prompt(_, ''),
    nb_setval(gavel_place, none),
    set_stream(user_output, buffer(full)),
    load_files(user:Entry, []),
    run(Entry),
    halt.

run(_) :- goal(_), !, forall(goal(Goal), must_succeed(Goal)).
run(_) :- started, !.
run(Entry) :-
    current_predicate(Module:main/0), !,
    % A problem package's files do not load each other.
    file_directory_name(Entry, Folder),
    atom_concat(Folder, '/*.pl', Pattern),
    expand_file_name(Pattern, Files),
    forall(member_of(File, Files), load_files(user:File, [if(not_loaded)])),
    must_succeed(Module:main).
run(_) :- finish(none, 'cannot load', 'there is no entry point: define main/0').

member_of(X, [Y|Ys]) :- ( X = Y ; member_of(X, Ys) ).

must_succeed(Goal) :-
    (   catch(Goal, Error, uncaught(Error))
    ->  true
    ;   strip_module(Goal, _, Plain),
        format(atom(Text), '~q failed', [Plain]),
        finish(none, error, Text)
    ).

uncaught(unwind(Reason)) :- !, throw(unwind(Reason)).
uncaught(error(resource_error(_), _)) :- !, finish(none, error, 'out of memory').
uncaught(Error) :-
    nb_getval(gavel_place, Place),
    describe(Error, Text),
    finish(Place, error, Text).

describe(error(existence_error(procedure, Name), _), Text) :- !, format(atom(Text), 'Unknown procedure: ~q', [Name]).
describe(error(Formal, _), Text) :- !,
    '$messages':translate_message(error(Formal, _), Lines, []),
    with_output_to(string(Printed), print_message_lines(current_output, '', Lines)),
    normalize_space(atom(Text), Printed).
describe(Ball, Text) :- format(atom(Text), 'uncaught ~q', [Ball]).

finish(Place, Kind, Text) :-
    (   Place = File:Line
    ->  format(user_error, '~N~w:~d: ', [File, Line])
    ;   true
    ),
    format(user_error, '~w: ~w~n', [Kind, Text]),
    halt(1).

% The innermost clause of the program's own, when the last exception was thrown.
note_place(Frame) :-
    (   prolog_frame_attribute(Frame, clause, Clause),
        clause_property(Clause, file(File)),
        working_directory(Folder, Folder),
        sub_atom(File, 0, _, _, Folder),
        \+ clause_property(Clause, module(gavel)),
        clause_property(Clause, line_count(Line))
    ->  nb_setval(gavel_place, File:Line)
    ;   prolog_frame_attribute(Frame, parent, Parent)
    ->  note_place(Parent)
    ;   nb_setval(gavel_place, none)
    ).

:- multifile user:prolog_exception_hook/4, prolog:prolog_exception_hook/5, user:message_hook/3, user:term_expansion/2.
:- dynamic user:prolog_exception_hook/4, prolog:prolog_exception_hook/5.

user:prolog_exception_hook(_, _, Frame, _) :- note_place(Frame), fail.
prolog:prolog_exception_hook(_, _, Frame, _, _) :- note_place(Frame), fail.

user:message_hook(error(syntax_error(What), file(File, Line, _, _)), error, _) :-
    describe(error(syntax_error(What), _), Text),
    finish(File:Line, 'cannot load', Text).
user:message_hook(error(permission_error(modify, static_procedure, Name), _), error, _) :-
    source_location(File, Line),
    format(atom(Text), '~q is built in, and cannot be redefined', [Name]),
    finish(File:Line, 'cannot load', Text).
user:message_hook(error(Formal, Context), error, _) :- uncaught(error(Formal, Context)).

% Goals wait until the whole program is loaded, so that a syntax error is found first.
user:term_expansion((:- Directive), []) :-
    prolog_load_context(source, File),
    working_directory(Folder, Folder),
    sub_atom(File, 0, _, _, Folder),
    prolog_load_context(module, Module),
    (   entry_goal(Directive, Goal)
    ->  assertz(goal(Module:Goal))
    ;   goal(_), Directive == halt
    ->  true
    ;   nonvar(Directive), predicate_property(Module:Directive, file(File)), assertz(started), fail
    ).

entry_goal(initialization(Goal), Goal).
entry_goal(initialization(Goal, main), Goal).
entry_goal(main, main).
entry_goal((main, Rest), (main, Rest)).
