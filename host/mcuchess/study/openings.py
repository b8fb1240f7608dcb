"""Names an opening by the last position of the game that openings.txt has, in any move order."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import chess

from mcuchess.formats.fen import board_of

LIST = Path(__file__).with_name("openings.txt")
DEEPEST_PLY = 30

Sans = tuple[str, ...]


class Opening(NamedTuple):
    code: str  # Its class in the Encyclopaedia of Chess Openings.
    name: str


def opening_of(start: str, moves: tuple[str, ...]) -> Opening | None:
    board = board_of(start)
    found = named().get(board.epd())
    for move in moves[:DEEPEST_PLY]:
        board.push_uci(move)
        found = named().get(board.epd(), found)
    return found


def opening_by_san(sans: Sequence[str]) -> Opening | None:
    """The same from the usual start, a hundred times as fast: the same moves in any order."""
    table, found, key = _by_moves(), None, 0
    for ply, san in enumerate(sans[: longest_line()]):
        key += _move_key(ply % 2, san)
        found = table.get(key, found)
    return found


@functools.cache
def named() -> dict[str, Opening]:
    """By position."""
    boards: dict[Sans, chess.Board] = {(): chess.Board()}
    openings = {}
    for before, moves, opening in _lines():
        board = boards[*before, *moves] = boards[before].copy(stack=False)
        for move in moves:
            board.push_san(move)
        openings[board.epd()] = opening
    return openings


@functools.cache
def longest_line() -> int:
    """In plies."""
    return max(len(before + moves) for before, moves, _ in _lines())


@functools.cache
def _by_moves() -> dict[int, Opening]:
    return {
        sum(_move_key(ply % 2, san) for ply, san in enumerate(before + moves)): opening
        for before, moves, opening in _lines()
    }


@functools.lru_cache(maxsize=10_000)
def _move_key(side: int, san: str) -> int:
    """A check, and which of two knights it is, depend on the order."""
    bare = san.rstrip("+#")
    return hash(f"{side}{bare[:1]}{'x' in bare}{bare[-2:]}{bare.count('O')}")


def _lines() -> Iterator[tuple[Sans, Sans, Opening]]:
    """The moves of the line above, the line's own, and its name. The file's head explains it."""
    above: list[tuple[Sans, str]] = [((), "")]
    for line in LIST.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            del above[1 + (len(line) - len(line.lstrip())) // 2 :]
            moves, code, name = (part.strip() for part in line.split("|"))
            before, family = above[-1]
            name = family + name if name.startswith(":") else name
            above.append(((*before, *moves.split()), name.partition(":")[0]))
            yield before, tuple(moves.split()), Opening(code, name)
