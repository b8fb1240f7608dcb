"""One item of a file, ready for the board: a game to replay, or a puzzle to solve."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import chess.pgn

from mcuchess.formats.epd import holds_positions, read_record
from mcuchess.formats.fen import fen_of
from mcuchess.formats.pgn import read_entry
from mcuchess.formats.puzzles import Puzzle, of_game, of_position
from mcuchess.formats.textfile import printable
from mcuchess.game import CONNECT_FOUR, MODE_NAMES, Game
from mcuchess.problems import Problem
from mcuchess.study.puzzles import with_solution

MOST_PLIES = 2000  # What the firmware can record.
LONGEST_PUZZLE_PLIES = 16
SIDES_TAG, LEVEL_TAG, ELO_TAG = "MCUChessSides", "MCUChessLevel", "MCUChessElo"
SIDES = ("white", "black", "manual")
MACHINE = re.compile(r"MCU Chess(?: level (\d+))?|El Ajedrecista|Octavius")
ID_TAG, ON_LICHESS = "MCUChessGame", "lichess:"
LONGEST_MOVE_SECONDS = 14 * 86_400  # On Lichess, by correspondence.
CLOCK = re.compile(r"(\d{1,3}):(\d\d):(\d\d(?:\.\d+)?)")


@dataclass(frozen=True)
class SavedGame:
    """How a game that this program saved was being played."""

    mode: str
    person: str
    level: str  # Empty if the file does not say.
    time_control: tuple[str, str]  # The settings `clock` and `increment`.
    clocks: tuple[int, ...]  # White's and Black's milliseconds, if the file says.
    date: str
    result: str
    elo: str = ""  # The rating that was played in place of the level.

    @classmethod
    def from_tags(cls, tags: Mapping[str, str]) -> "SavedGame":
        """Files of release 0.1.0 give sides and level only in the players' names."""
        modes = {f"{name} game": mode for mode, name in MODE_NAMES.items()}
        machines = {side: MACHINE.fullmatch(tags[side.title()]) for side in SIDES[:2]}
        people = [side for side, machine in machines.items() if not machine]
        levels = [machine[1] for machine in machines.values() if machine and machine[1]]
        level = tags.get(LEVEL_TAG, "".join(levels[:1]))
        person = tags.get(SIDES_TAG, people[0] if len(people) == 1 else "manual")
        control = re.fullmatch(r"(\d{1,6})(?:\+(\d{1,6}))?", tags.get("TimeControl", ""))
        faces = [CLOCK.fullmatch(tags.get(tag, "")) for tag in ("WhiteClock", "BlackClock")]
        seconds = [3600 * int(f[1]) + 60 * int(f[2]) + float(f[3]) for f in faces if f]
        return cls(
            modes.get(tags["Event"], "chess"),
            person if person in SIDES else "manual",
            level if level.isdecimal() else "",
            (control[1], control[2] or "0") if control else ("0", "0"),
            tuple(max(1, round(1000 * s)) for s in seconds if control and len(seconds) == 2),
            tags["Date"],
            tags["Result"].strip("*"),
            elo if (elo := tags.get(ELO_TAG, "")).isdecimal() else "",
        )


@dataclass(frozen=True)
class Item:
    path: Path
    number: int
    title: str
    start: str
    players: tuple[str, str] | None = None  # None for a puzzle.
    moves: tuple[str, ...] = ()
    saved: SavedGame | None = None
    puzzle: Puzzle | None = None  # If it can be solved.
    tags: tuple[tuple[str, str], ...] = ()

    def game(self) -> Game:
        mode = self.saved.mode if self.saved else "chess"
        return Game().with_moves(mode, self.start, self.moves)

    def as_puzzle(self) -> "Item":
        """A few moves from a position are a puzzle, whose answer must not be played first."""
        if not (self.puzzle and self.players):
            return self
        title = f"Puzzle {self.number} of {printable(self.path.name)}"
        return replace(self, title=title, players=None, moves=())

    def is_followed_by(self, game: Game) -> bool:
        """Whether the board's game is still this one. A puzzle may go any way."""
        on_course = not self.players or game.moves == self.moves[: len(game.moves)]
        return game.starts_at(self.start) and on_course


def load_item(path: Path, number: int) -> Item:
    """Read and check the whole item, so that a bad one is refused before anything moves."""
    if holds_positions(path):
        record = read_record(path, number)
        title = record.name or f"Position {number} of {printable(path.name)}"
        puzzle = of_position(record, str(number))
        solvable = with_solution(puzzle) if puzzle.lines or puzzle.mate else None
        if puzzle.mate and not solvable:
            title += f": mate in {puzzle.mate}"
        return Item(path, number, title, record.fen, puzzle=solvable)
    entry = read_entry(path, number)
    saved = SavedGame.from_tags(entry.game.headers) if "MCUChess" in entry.game.headers else None
    discs = re.fullmatch(r"setup ?([1-7]{0,42})", entry.remark)
    if saved and saved.mode == CONNECT_FOUR and discs:
        game, start, moves = entry.game, "", tuple(discs[1])
    else:
        game = entry.checked(path)
        start, moves = fen_of(game.board()), tuple(move.uci() for move in game.mainline_moves())
    check_length(path, number, len(moves))
    known = {tag: printable(text) for tag, text in game.headers.items() if text.strip("?.* ")}
    players = (known.get("White", "White"), known.get("Black", "Black"))
    details = (known.get("Event"), known.get("Date", "")[:4], known.get("Result"))
    title = ", ".join(filter(None, (" - ".join(players), *details)))
    short = not saved and 0 < len(moves) <= LONGEST_PUZZLE_PLIES
    posed = short and game.board().occupied != chess.Board().occupied
    solvable = of_game(game, str(number)) if posed else None
    tags = tuple(game.headers.items())
    return Item(path, number, title, start, players, moves, saved=saved, puzzle=solvable, tags=tags)


def check_not_live(path: Path, tags: Mapping[str, str]) -> None:
    """A game of Lichess that we left may still stand as its file has it, until a flag falls."""
    ours = tags.get(ID_TAG, "").startswith(ON_LICHESS) and tags.get("PlyCount") not in ("0", "1")
    if not ours or (saved := SavedGame.from_tags(tags)).result:
        return
    allowed = max(saved.clocks, default=0) / 1000 or LONGEST_MOVE_SECONDS
    if (minutes := math.ceil((path.stat().st_mtime + allowed - time.time()) / 60)) > 0:
        wait = f"{minutes} min" if saved.clocks else f"{math.ceil(minutes / 1440)} days"
        raise Problem(
            "that game may still be going on at Lichess, which forbids help",
            f"Connect and finish it, or wait {wait}.",
        )


def check_length(path: Path, number: int, plies: int) -> None:
    if plies > MOST_PLIES:
        raise Problem(
            f"{path}, game {number}: it has {plies} plies, and the board holds {MOST_PLIES}"
        )
