"""Names an opening by the last position of the game that openings.txt has, in any move order."""

import functools
from pathlib import Path
from typing import NamedTuple

import chess

from mcuchess.formats.fen import board_of

LIST = Path(__file__).with_name("openings.txt")
DEEPEST_PLY = 30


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


@functools.cache
def named() -> dict[str, Opening]:
    """By position. The file's own head explains it."""
    openings = {}
    above: list[tuple[chess.Board, str]] = [(chess.Board(), "")]
    for line in LIST.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            del above[1 + (len(line) - len(line.lstrip())) // 2 :]
            moves, code, name = (part.strip() for part in line.split("|"))
            board, family = above[-1][0].copy(stack=False), above[-1][1]
            for move in moves.split():
                board.push_san(move)
            name = family + name if name.startswith(":") else name
            above.append((board, name.partition(":")[0]))
            openings[board.epd()] = Opening(code, name)
    return openings
