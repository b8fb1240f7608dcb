"""Shows that a newly flashed board can play. It changes no game and drives no pin."""

import chess

from mcuchess.link import Link, Refusal, fields, value_of
from mcuchess.problems import Problem

_PERFT_DEPTH = 2
# Only a search that gives up the rook finds this mate in two.
_PUZZLE, _KEY_MOVE = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "a1a6"
_ANSWER_SECONDS = 120


def run(link: Link) -> list[str]:
    """What was found to work, in a few words each."""

    def ask(line: str, word: str = "") -> str:
        try:
            return value_of(word or line.split()[0], link.send(line).wait(_ANSWER_SECONDS)) or ""
        except (Refusal, TimeoutError) as error:
            raise _failure(f"`{line}` gives: {error}") from error

    def best(words: str) -> str:
        return ask(f"analyse {words}", "best").partition(" ")[0]

    passed = []
    if ask("mode") == "chess":
        expected = perft(chess.Board(ask("fen"), chess960=True), _PERFT_DEPTH)
        if (counted := ask(f"perft {_PERFT_DEPTH}")) != str(expected):
            raise _failure(f"it counts {counted} positions where there are {expected}")
        if (found := best(f"mate 2 fen {_PUZZLE}")) != _KEY_MOVE:
            raise _failure(f"it answers a mate in two with {found}")
        passed += [f"perft {counted}", "a mate in two"]
    if fields(ask("state")).get("result") == "*":
        if (found := best("nodes 300")) not in ask("moves").split():
            raise _failure(f"it would play {found}, which is not legal")
        passed.append(f"a move for the game ({found})")
    return [*passed, f"{int(fields(ask('memory'))['free']) // 1024} KB free"]


def perft(board: chess.Board, depth: int) -> int:
    """As python-chess counts."""
    if depth == 1:
        return board.legal_moves.count()
    count = 0
    for move in board.legal_moves:
        board.push(move)
        count += perft(board, depth - 1)
        board.pop()
    return count


def _failure(what: str) -> Problem:
    return Problem(
        f"the firmware is on the board, but fails its self-test: {what}",
        "Try `mcuchess flash --plain`, and report this with the lines above.",
    )
