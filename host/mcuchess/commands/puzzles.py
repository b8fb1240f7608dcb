"""Solve puzzles: those that come with the program, or those of a Lichess CSV, an EPD or a PGN file.

When piped, it prints `puzzle ID FEN`, reads a move to a line, and answers each with `right`,
`wrong` or `solved`. It then moves pieces only with --sim or --port.
"""

import argparse
import contextlib
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

from mcuchess.commands.connect import connect
from mcuchess.commands.launch import add_play_arguments, interactive, make_session, show
from mcuchess.formats.fen import fen_of
from mcuchess.formats.pgn import MOVE_TEXT, parse_move
from mcuchess.formats.puzzles import Puzzle, PuzzleFilter
from mcuchess.formats.textfile import printable
from mcuchess.session.activities.puzzle import start_puzzles
from mcuchess.session.board import NO_LIMITS, Board
from mcuchess.study.puzzles import RIGHT, SHIPPED, WRONG, Attempt, choose, rating_range


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, nargs="?", default=SHIPPED)
    parser.add_argument(
        "--rating", metavar="LOW-HIGH", type=_ratings, help="or one rating, for 100 either way"
    )
    parser.add_argument(
        "--theme", action="append", default=[], help="such as fork or mateIn2; may be repeated"
    )
    parser.add_argument("--again", action="store_true", help="also those that you have solved")
    add_play_arguments(parser)


def _ratings(text: str) -> range:
    try:
        return rating_range(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def run(args: argparse.Namespace) -> int:
    wanted = PuzzleFilter(
        args.rating, tuple(" ".join(args.theme).replace(",", " ").lower().split())
    )
    if interactive():
        next(choose(args.file, wanted, lambda text: None))  # A bad file needs no board.
        session = make_session(args)
        session.enqueue(
            lambda: start_puzzles(session, session.adviser, args.file, wanted, args.again)
        )
        show(args, session)
        return 0
    with contextlib.ExitStack() as stack:
        puzzles = choose(args.file, wanted, _warn)
        first = list(itertools.islice(puzzles, 1))  # A bad file leaves the board alone.
        board = Board(lambda: connect(args)) if args.sim or args.port else None
        if board:
            stack.enter_context(board)
            board.take_over(NO_LIMITS | {"variant": "standard"})
        _run_piped(itertools.chain(first, puzzles), board)
        if board and first:
            board.refresh()
            board.disown(board.state)
    return 0


def _warn(text: str) -> None:
    print(f"mcuchess: {text}", file=sys.stderr)


def _run_piped(puzzles: Iterator[Puzzle], board: Board | None) -> None:
    """The table shows the puzzle and the right moves."""
    typed = (words for line in sys.stdin if (words := line.translate(MOVE_TEXT).split()))
    for puzzle in puzzles:
        attempt, shown = Attempt(puzzle), 0
        print("puzzle", "_".join(printable(puzzle.name).split()), fen_of(attempt.board))
        if board:
            board.command_unattended(f"setup {puzzle.start}")
        while True:
            for move in attempt.board.move_stack[shown:]:
                if board:
                    board.command_unattended(move.uci())
            shown = len(attempt.board.move_stack)
            if attempt.solved:
                break
            word = next(typed, ["quit"])[-1]
            if word.lower() in ("quit", "exit"):
                return
            if word.lower() in ("next", "skip"):
                break
            _answer(attempt, word)


def _answer(attempt: Attempt, word: str) -> None:
    try:
        verdict = attempt.play(parse_move(attempt.board, word))
    except ValueError as error:
        _warn(printable(str(error)))
        verdict = WRONG
    print(verdict)
    if verdict == RIGHT:
        before = attempt.board.copy(stack=1)
        reply = before.pop()
        print("reply", reply.uci(), before.san(reply))
