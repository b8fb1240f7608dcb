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

from mcuchess.commands.club import add_club_arguments, make_director
from mcuchess.commands.connect import connect
from mcuchess.commands.launch import add_terminal_arguments, attended, make_session, show
from mcuchess.formats.fen import fen_of
from mcuchess.formats.pgn import MOVE_TEXT, parse_move
from mcuchess.formats.puzzles import Puzzle, PuzzleFilter
from mcuchess.formats.textfile import printable
from mcuchess.link import Link, value_of
from mcuchess.play import steps
from mcuchess.play.linked import LinkedBoard
from mcuchess.problems import Problem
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
    add_club_arguments(parser)
    add_terminal_arguments(parser)


def _ratings(text: str) -> range:
    try:
        return rating_range(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def run(args: argparse.Namespace) -> int:
    wanted = PuzzleFilter(
        args.rating, tuple(" ".join(args.theme).replace(",", " ").lower().split())
    )
    if attended():
        next(choose(args.file, wanted, lambda text: None))  # A bad file needs no board.
        director = make_director(args)
        director.puzzles.queue(args.file, wanted, args.again)
        show(args, make_session(args, director))
        return 0
    with contextlib.ExitStack() as stack:
        puzzles = choose(args.file, wanted, _warn)
        first = list(itertools.islice(puzzles, 1))  # A bad file leaves the board alone.
        table = _Table(stack.enter_context(connect(args))) if args.sim or args.port else None
        _examine(itertools.chain(first, puzzles), table)
        if table and first:
            table.leave()
    return 0


def _warn(text: str) -> None:
    print(f"mcuchess: {text}", file=sys.stderr)


class _Table:
    """Shows the puzzle and the right moves."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._board = LinkedBoard(link)
        steps.take_over(self._board)
        steps.lift_limits(self._board)
        link.command("use variant standard")

    def leave(self) -> None:
        self._board.look()
        self._board.leave(self._board.state)

    def do(self, line: str) -> None:
        if asked := value_of("ask", self._link.command(line)):
            if not self._link.simulated:
                raise Problem(
                    f"the board needs a hand: {asked}", "Run it in a terminal, to answer."
                )
            self._link.command("sim obey")
            self.do("placed")


def _examine(puzzles: Iterator[Puzzle], table: _Table | None) -> None:
    typed = (words for line in sys.stdin if (words := line.translate(MOVE_TEXT).split()))
    for puzzle in puzzles:
        attempt, shown = Attempt(puzzle), 0
        print("puzzle", "_".join(printable(puzzle.name).split()), fen_of(attempt.board))
        if table:
            table.do(f"setup {puzzle.start}")
        while True:
            for move in attempt.board.move_stack[shown:] if table else ():
                table.do(move.uci())  # type: ignore[union-attr]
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
