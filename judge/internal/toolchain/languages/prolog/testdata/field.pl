:- initialization(main).

deep(0, 0) :- !.
deep(N, Depth) :- M is N - 1, deep(M, D), Depth is D + 1.

block(MiB, Block) :- Cells is MiB << 17, functor(Block, cells, Cells).
spaces(Stream, KB) :- format(string(S), "~t~1000|", []), forall(between(1, KB, _), write(Stream, S)).

act("deep") :- deep(200000, _).
act("garbage") :- forall(between(1, 300, _), block(1, _)).
act("fits") :- block(72, _).
act("creep") :- length(Blocks, 140), maplist(block(1), Blocks), writeln(Blocks).
act("huge") :- block(10000, _).
act("throw") :- domain_error(quiet, boom).
act("flood") :- spaces(user_output, inf).
act("bulk") :- spaces(user_output, 2000), set_stream(user_error, buffer(full)), spaces(user_error, 9000).
act("idle") :- sleep(600).
act(_).

answer("accents", Word, X) :- string_length(Word, N), number_string(F, X), format("~w ~d ~1f~n", [Word, N, 2 * F]).
answer("file", _, _) :- open('input.txt', read, In), read_line_to_string(In, Line), writeln(Line).
answer(What, _, _) :- writeln(What).

main :-
    read_string(user_input, _, Input),
    split_string(Input, "\n", "", [What, Word, X|_]),
    act(What),
    answer(What, Word, X),
    (What == "exit" -> halt(1) ; halt).
