"""Puzzles with their solutions, streamed from the CSV that Lichess publishes, from EPD or PGN."""

import csv
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.pgn

from mcuchess.formats import epd
from mcuchess.formats.fen import board_in_file, board_of, fen_of
from mcuchess.formats.pgn import parse_move, position_fault, read_games
from mcuchess.formats.textfile import PLAIN, printable, read_lines
from mcuchess.problems import Problem

# The published order, for a file without its first row.
COLUMNS = {"puzzleid": 0, "fen": 1, "moves": 2, "rating": 3, "themes": 7}
SEPARATORS = ",;\t|"
HEAD_LINES = 20  # Where the columns' names are looked for.
MOST_FAULTS = 100  # In a row. Then it is another kind of file.
LONGEST_NAME = 40

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Puzzle:
    name: str
    start: str
    setup_move: str = ""  # The opponent's move, which sets the puzzle.
    lines: tuple[tuple[str, ...], ...] = ()  # From the solver's first move to the last.
    complete: bool = True  # False if only first moves are given.
    rating: int = 0
    themes: tuple[str, ...] = ()
    mate: int = 0  # In so many moves, if the file says so.
    avoid: tuple[str, ...] = ()  # If any first move but these is right.
    played: str = ""  # In the person's own game. Any move that is good enough is then right.


@dataclass(frozen=True)
class PuzzleFilter:
    """A puzzle must have every theme. They are in lower case."""

    ratings: range | None = None
    themes: tuple[str, ...] = ()

    def allows(self, rating: int, themes: str) -> bool:
        if self.ratings is not None and rating not in self.ratings:
            return False
        return set(self.themes) <= set(themes.lower().split())


def read_puzzles(path: Path, wanted: PuzzleFilter, warn: Warn) -> Iterator[Puzzle]:
    """In the file's order, in bounded memory. One that is faulty is left out, and `warn` told."""
    if layout := _layout(path):
        found = _from_csv(path, wanted, *layout)
    elif ".csv" in path.name.lower():
        raise Problem(f"{path} has no columns FEN and Moves", "Give the puzzle file of Lichess.")
    elif wanted != PuzzleFilter():
        raise Problem(f"{path} has no ratings or themes to choose by", "Only a CSV file has.")
    else:
        found = _from_epd(path) if epd.holds_positions(path) else _from_pgn(path)
    faults = 0
    for item in found:
        faults = faults + 1 if isinstance(item, str) else 0
        if isinstance(item, Puzzle):
            yield item
        elif faults < MOST_FAULTS:
            warn(printable(f"{path}, {item}; it is left out"))
        else:
            raise Problem(f"{path} has {MOST_FAULTS} faulty puzzles in a row")


def of_position(record: epd.Record, name: str) -> Puzzle:
    name = _name(record.name or name)
    if record.avoid and not (record.solutions or record.mate):
        legal = (move.uci() for move in board_of(record.fen).legal_moves)
        others = tuple((move,) for move in legal if move not in record.avoid)
        return Puzzle(name, record.fen, "", others, avoid=record.avoid)
    line = _ending_with_solver(record.line)
    line = line if line and line[0] in (record.solutions or line) else ()
    if len(line) < 2 * record.mate - 1:  # Cut off before the mate.
        line = line[:1]
    firsts = [(move,) for move in record.solutions if (move,) != line[:1]]
    lines = (line, *firsts) if line else tuple(firsts)
    return Puzzle(name, record.fen, "", lines, complete=False, mate=record.mate)


def of_game(game: chess.pgn.Game, name: str) -> Puzzle | None:
    """The first move only sets the puzzle if the other side solves. None if that has no move.

    A study's `Orientation` names the solver. Without it, whoever ends the line and wins is.
    """
    board, moves = game.board(), tuple(move.uci() for move in game.mainline_moves())
    solver = game.headers.get("Orientation", "").strip().lower()
    if solver in ("white", "black"):
        has_setup = solver != chess.COLOR_NAMES[board.turn]
    else:
        second_wins = game.headers["Result"] == ("0-1" if board.turn else "1-0")
        second_ends = bool(moves) and len(moves) % 2 == 0
        has_setup = second_ends and (second_wins or game.end().board().is_checkmate())
    line = _ending_with_solver(moves[has_setup:])
    if has_setup and not line:
        return None
    name = _name(game.headers.get("PuzzleId", name))
    return Puzzle(name, fen_of(board), moves[0] if has_setup else "", (line,) if line else ())


def _name(text: str) -> str:
    return printable(text).strip()[:LONGEST_NAME]


def _ending_with_solver(line: tuple[str, ...]) -> tuple[str, ...]:
    return line if len(line) % 2 else line[:-1]


def _from_epd(path: Path) -> Iterator[Puzzle | str]:
    for count, (number, line) in enumerate(epd.position_lines(path), 1):
        try:
            yield of_position(epd.parse_record(line), str(count))
        except ValueError as error:
            yield f"line {number}: {error}"


def _from_pgn(path: Path) -> Iterator[Puzzle | str]:
    for entry in read_games(path, chess960=True):
        if entry.fault:
            yield f"game {entry.number}: {entry.fault} (line {entry.line})"
        elif "FEN" not in entry.game.headers:
            yield f"game {entry.number}: it has no FEN tag, so it is a game and no puzzle"
        else:
            unsolved = f"game {entry.number}: the side that its Orientation tag names has no move"
            yield of_game(entry.game, str(entry.number)) or unsolved


def _cells(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return line.split(separator)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]


def _layout(path: Path) -> tuple[str, dict[str, int], int] | None:
    """The separator, the columns by name, and the lines before the rows; None if it is no CSV."""
    for number, line in enumerate(itertools.islice(read_lines(path), HEAD_LINES)):
        for separator in SEPARATORS:
            cells = [cell.strip() for cell in _cells(line.translate(PLAIN), separator)]
            names = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
            if {"fen", "moves"} <= set(names):
                return separator, {n: names.index(n) for n in COLUMNS if n in names}, number + 1
            if len(cells) > COLUMNS["themes"] and cells[1].count("/") == 7 and "/" not in cells[0]:
                return separator, COLUMNS, number
    return None


def _from_csv(
    path: Path, wanted: PuzzleFilter, separator: str, columns: dict[str, int], head: int
) -> Iterator[Puzzle | str]:
    """Most rows of a search are passed over, so the cheapest tests come first."""
    for name, needed in (("rating", wanted.ratings is not None), ("themes", wanted.themes)):
        if needed and name not in columns:
            raise Problem(f"{path} has no column {name.title()} to choose by")
    theme, rating_at = max(wanted.themes, key=len, default=""), columns.get("rating", 0)
    unwanted = {
        str(n) for n in range(5000) if wanted.ratings is not None and n not in wanted.ratings
    }
    for number, line in enumerate(itertools.islice(read_lines(path), head, None), head + 1):
        if theme and theme not in line.lower():
            continue
        if unwanted and '"' not in line:
            first = line.split(separator, rating_at + 1)
            if len(first) > rating_at and first[rating_at] in unwanted:
                continue
        cells = [cell.translate(PLAIN).strip() for cell in _cells(line, separator)]
        row = {name: cells[at] for name, at in columns.items() if at < len(cells)}
        if any(cells) and row.get("fen", "").lower() != "fen":
            try:
                if found := _from_row(row, str(number), wanted):
                    yield found
            except ValueError as error:
                yield f"line {number}: {error}"


def _from_row(row: dict[str, str], name: str, wanted: PuzzleFilter) -> Puzzle | None:
    rated = re.fullmatch(r"(\d?[,.' ]?\d{1,3})(?:[.,]0{1,2})?|", row.get("rating", ""))
    if not rated:
        raise ValueError(f"the rating {row['rating'][:20]!r} is not a whole number")
    rating, themes = int(re.sub(r"\D", "", rated[1] or "0")), row.get("themes", "")
    if not wanted.allows(rating, themes):
        return None
    if not row.get("fen") or len(words := row.get("moves", "").split()) < 2 or len(words) % 2:
        raise ValueError("it needs a FEN, then the opponent's move and a line that you end")
    board = board_in_file(row["fen"])
    if fault := position_fault(board):
        raise ValueError(fault)
    start = fen_of(board)
    for word in words:
        board.push(parse_move(board, word))
    setup_move, *line = (move.uci() for move in board.move_stack)
    name, kinds = _name(row.get("puzzleid") or name), tuple(printable(themes).split())
    return Puzzle(name, start, setup_move, (tuple(line),), True, rating, kinds)
