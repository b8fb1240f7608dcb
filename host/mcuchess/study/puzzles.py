"""Which puzzles to set, and how an attempt at one is judged."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import chess

from mcuchess.formats.fen import board_of
from mcuchess.formats.puzzles import Puzzle, PuzzleFilter, Warn, read_puzzles
from mcuchess.formats.textfile import write_text
from mcuchess.problems import Problem
from mcuchess.study.mates import losing_line, mating_line, stated_line
from mcuchess.study.players import Player, current

SHIPPED = Path(__file__).with_name("puzzles.csv")
RIGHT, WRONG, SOLVED = "right", "wrong", "solved"
UNSTATED_MATE = 3  # A mate of up to so many moves is worked out where the file lacks it.
RATING_SPREAD = 100
SOLVED_VERSION = 1


def rating_range(text: str) -> range:
    """`1200-1600`, or `1400` for a hundred either way."""
    if not (found := re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", text)):
        raise ValueError("give a rating, or two, as in 1200-1600")
    if not found[2]:
        return range(int(found[1]) - RATING_SPREAD, int(found[1]) + RATING_SPREAD + 1)
    low, high = sorted(map(int, found.groups()))
    return range(low, high + 1)


def with_solution(puzzle: Puzzle) -> Puzzle | None:
    """A bare position is a puzzle if it has a short mate, or the one that its file states."""
    if puzzle.lines:
        return puzzle
    board = board_of(puzzle.start)
    line = stated_line(board, puzzle.mate) if puzzle.mate else mating_line(board, UNSTATED_MATE)
    return replace(puzzle, lines=(tuple(m.uci() for m in line),), complete=True) if line else None


def unsolved(puzzle: Puzzle) -> str:
    """Why `with_solution` has given none."""
    if puzzle.mate:
        return f"puzzle {puzzle.name}: its mate in {puzzle.mate} was not found, so it needs a pv"
    return f"puzzle {puzzle.name} has no solution and no short mate"


def choose(path: Path, wanted: PuzzleFilter, warn: Warn) -> Iterator[Puzzle]:
    """A Problem if the file has none."""
    count = 0
    for puzzle in read_puzzles(path, wanted, warn):
        if solvable := with_solution(puzzle):
            count += 1
            yield solvable
        else:
            warn(f"{unsolved(puzzle)}; it is left out")
    if not count:
        which = "" if wanted == PuzzleFilter() else " of that rating and theme"
        raise Problem(f"{'the collection' if path == SHIPPED else path} has no puzzle{which}")


class Attempt:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.board = board_of(puzzle.start)
        if puzzle.setup_move:
            self.board.push_uci(puzzle.setup_move)
        self.solver = self.board.turn
        self.solved = False
        self._lines = [[chess.Move.from_uci(move) for move in line] for line in puzzle.lines]
        self._complete = puzzle.complete

    @property
    def expected(self) -> chess.Move:
        return self._lines[0][0]

    @property
    def line(self) -> list[chess.Move]:
        """What is left of the solution."""
        return self._completed(self._lines[0])

    @property
    def avoided(self) -> str:
        """The wrong moves in words, if any other is right."""
        board = board_of(self.puzzle.start)
        return " or ".join(board.san(board.parse_uci(move)) for move in self.puzzle.avoid)

    def play(self, move: chess.Move) -> str:
        """Judge a legal move. Unless it is wrong, the board takes it, and the answer to it."""
        rest = self._rest_after(move)
        if rest is None:
            return WRONG
        self.board.push(move)
        self._lines, self._complete, self.solved = [rest[1:]], True, not rest
        if rest:
            self.board.push(rest[0])
        return SOLVED if self.solved else RIGHT

    def accept(self, move: chess.Move) -> None:
        """Another move has proved good enough."""
        self.board.push(move)
        self.solved = True

    def _rest_after(self, move: chess.Move) -> list[chess.Move] | None:
        after = self.board.copy(stack=False)
        after.push(move)
        if after.is_checkmate():
            return []
        if listed := next((line for line in self._lines if line[0] == move), None):
            return self._completed(listed)[1:]
        line = self._completed(self._lines[0])
        mates = self._after(line).is_checkmate()
        return losing_line(after, len(line) // 2) if mates else None

    def _completed(self, line: list[chess.Move]) -> list[chess.Move]:
        """A first move that mates by force must be followed up."""
        if self._complete or len(line) > 1:
            return line
        moves = max(self.puzzle.mate, UNSTATED_MATE)
        return line + (losing_line(self._after(line), moves - 1) or [])

    def _after(self, line: list[chess.Move]) -> chess.Board:
        board = self.board.copy(stack=False)
        for move in line:
            board.push(move)
        return board


class Solved:
    """The puzzles that need not be set again, by their positions."""

    def __init__(self, player: Player | None = None) -> None:
        self._path = (player or current()).solved
        self._keys: set[str] = set()
        self._readable = True
        try:
            record = json.loads(self._path.read_text(encoding="utf-8"))
            self._readable = record["version"] == SOLVED_VERSION
            self._keys = set(record["solved"]) if self._readable else set()
        except FileNotFoundError:
            pass
        except (ValueError, KeyError, TypeError):
            self._readable = False

    def __contains__(self, puzzle: Puzzle) -> bool:
        return key_of(puzzle) in self._keys

    def __len__(self) -> int:
        return len(self._keys)

    def add(self, puzzle: Puzzle) -> None:
        if not self._readable:
            raise Problem(
                f"{self._path} is damaged or from a later version, so it is left as it is"
            )
        self._keys.add(key_of(puzzle))
        self._path.parent.mkdir(parents=True, exist_ok=True)
        write_text(
            self._path, json.dumps({"version": SOLVED_VERSION, "solved": sorted(self._keys)})
        )


def key_of(puzzle: Puzzle) -> str:
    return " ".join([*puzzle.start.split()[:2], puzzle.setup_move]).strip()
