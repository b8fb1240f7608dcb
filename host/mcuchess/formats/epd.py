"""Reads positions from EPD and FEN files, one to a line."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chess

from mcuchess.formats.fen import board_in_file, fen_of
from mcuchess.formats.pgn import MOVE_TEXT, parse_move, position_fault
from mcuchess.formats.textfile import PLAIN, printable, read_lines
from mcuchess.problems import Problem

SUFFIXES = {".epd", ".fen"}
# Loose on purpose: a position with a slip in it must be refused, not skipped as a title.
PLACEMENT = re.compile(r"[\"']?\w*(/\w*){3,}")
FIELDS = re.compile(r"(\S+(?: [^\s;,]+){0,3})(?: (\d+)(?: (\d+))?(?=[\s;,]|$))?[\s;,]*(.*)")
# Each is read by itself, so that a remark in no known form costs no solution.
OPERATION = re.compile(r'(\w+) ?((?:"(?:\\.|[^"])*"?|[^;"])*)')
MATE = re.compile(r"(?<!\S)\+?[#Mm] ?(-?\d{1,3})(?!\S)")  # In `bm`, in place of a move.


@dataclass(frozen=True)
class Record:
    """A position and its operations."""

    fen: str
    name: str = ""
    solutions: tuple[str, ...] = ()  # The EPD's `bm`, as coordinate moves.
    line: tuple[str, ...] = ()  # Its `pv`.
    avoid: tuple[str, ...] = ()  # Its `am`.
    mate: int = 0  # In so many moves, by its `dm`, or by `bm #2`.


def holds_positions(path: Path) -> bool:
    """Whether a file is EPD or FEN rather than PGN: by its name, else by its first line."""
    if SUFFIXES & {suffix.lower() for suffix in path.suffixes}:
        return True
    first = next((line for _, line in _lines(path)), "")
    return PLACEMENT.match(first) is not None


def read_record(path: Path, number: int) -> Record:
    """Position `number`, counted from 1, or a Problem that names the line."""
    count = 0
    for count, (line_number, line) in enumerate(position_lines(path), 1):
        if count == number:
            try:
                return parse_record(line)
            except ValueError as error:
                raise Problem(f"{path}, line {line_number}: {printable(str(error))}") from error
    if not count:
        raise Problem(f"{path} holds no position", "Give one FEN or EPD to a line.")
    raise Problem(f"{path} has no position {number}: its last is position {count}")


def position_lines(path: Path) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in _lines(path) if PLACEMENT.match(line))


def parse_record(line: str) -> Record:
    """Read a FEN or an EPD; raise ValueError with the cause."""
    if line[:1] in "\"'":
        line = line[1:].replace(line[:1], "", 1)
    match = FIELDS.fullmatch(" ".join(line.split()))
    if not match or " " not in match[1]:
        raise ValueError("a position needs at least the pieces and the side to move")
    board = board_in_file(match[1])
    if fault := position_fault(board):
        raise ValueError(fault)
    board.halfmove_clock = int(match[2] or 0)
    board.fullmove_number = max(1, int(match[3] or 1))
    operations = {name.lower(): text for name, text in OPERATION.findall(match[4])}
    best, direct = operations.get("bm", ""), _unquoted(operations.get("dm", ""))
    stated = told[1] if (told := MATE.search(best)) else direct
    if stated and not re.fullmatch(r"0*[1-9]\d{0,2}", stated):
        raise ValueError(f"a mate in {stated[:20]!r} is not one for the side to move to find")
    solutions = _moves(board, "bm", MATE.sub("", best))
    avoid = _moves(board, "am", operations.get("am", ""))
    if set(avoid) & set(solutions) or len(set(avoid)) == board.legal_moves.count() > 0:
        raise ValueError("am forbids a move of bm, or every move")
    name = printable(_unquoted(operations.get("id", "")))
    pv = _line(board, operations.get("pv", "").removeprefix(":"))
    return Record(fen_of(board), name, solutions, pv, avoid, int(stated or 0))


def _moves(board: chess.Board, opcode: str, text: str) -> tuple[str, ...]:
    words = text.translate(MOVE_TEXT).replace(",", " ").split()
    try:
        return tuple(parse_move(board, word).uci() for word in words)
    except ValueError as error:
        raise ValueError(f"{opcode}: {error}") from error


def _line(board: chess.Board, text: str) -> tuple[str, ...]:
    """An engine's `pv` is often cut off in mid-move, so it counts as far as it can be played."""
    board = board.copy()
    with contextlib.suppress(ValueError):
        for word in _unquoted(text).translate(MOVE_TEXT).split():
            if word := re.sub(r"^\d+\.+", "", word):
                board.push(parse_move(board, word))
    return tuple(move.uci() for move in board.move_stack)


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text.strip().removeprefix('"').removesuffix('"'))


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_lines(path), 1):
        line = line.translate(PLAIN).strip()
        if line and not line.startswith(("#", ";", "%", "//")):
            yield number, line
