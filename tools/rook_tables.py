"""Works out king and rook against king backwards from the goal, and writes the firmware's file.

Every array here is indexed [white king, white rook, black king], with a1 = 0, b1 = 1 and h8 = 63.
firmware/engine/tablebase.py describes the file.
"""

import argparse
import itertools
import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mcuchess import paths

Mask = NDArray[np.bool_]
Moves = NDArray[np.uint8]

NEVER = 255
_HEADER = b"KRK\x02"  # the last byte is the version
_WINDOW_BITS = 10  # the board needs a buffer of this size to inflate a block

_KING, _ROOK, _LONE = np.indices((64, 64, 64))
_ROOK_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))
_KING_STEPS = (*_ROOK_STEPS, (1, 1), (1, -1), (-1, 1), (-1, -1))


def _touch(first: NDArray[np.intp], second: NDArray[np.intp]) -> Mask:
    """The same square, or neighbours."""
    return np.asarray((abs(first % 8 - second % 8) <= 1) & (abs(first // 8 - second // 8) <= 1))


def _step(squares: NDArray[np.intp], files: int, ranks: int) -> tuple[NDArray[np.intp], Mask]:
    """Where a step leads, and whether that is on the board."""
    file, rank = squares % 8 + files, squares // 8 + ranks
    on_board = (file >= 0) & (file < 8) & (rank >= 0) & (rank < 8)
    return np.where(on_board, rank * 8 + file, squares), on_board


class Ending:
    """All positions and their moves, each kind of move as (where it is legal, where it leads)."""

    def __init__(self) -> None:
        self.black_to_move: Mask = ~_touch(_KING, _LONE) & (_ROOK != _KING) & (_ROOK != _LONE)
        self.check: Mask = np.zeros_like(self.black_to_move)
        slides = []
        for files, ranks in _ROOK_STEPS:
            clear = self.black_to_move
            for length in range(1, 8):
                target, on_board = _step(_ROOK, files * length, ranks * length)
                self.check |= clear & on_board & (target == _LONE)
                clear = clear & on_board & (target != _KING) & (target != _LONE)
                slides.append((clear, self._index(_KING, target, _LONE)))
        self.white_to_move: Mask = self.black_to_move & ~self.check

        self._white_moves, self._black_moves = slides, []
        for step in _KING_STEPS:
            target, on_board = _step(_KING, *step)
            after = self._index(target, _ROOK, _LONE)
            self._white_moves.append((on_board & self.black_to_move.take(after), after))
            target, on_board = _step(_LONE, *step)
            after = self._index(_KING, _ROOK, target)
            self._black_moves.append((on_board & self.white_to_move.take(after), after))

        self._rook_is_safe = self.black_to_move & (~_touch(_LONE, _ROOK) | _touch(_KING, _ROOK))
        self._black_can_move = np.any([legal for legal, _ in self._black_moves], axis=0)
        self.mated: Mask = self._rook_is_safe & self.check & ~self._black_can_move

    @staticmethod
    def _index(*squares: NDArray[np.intp]) -> NDArray[np.int32]:
        return np.ravel_multi_index(squares, _KING.shape).astype(np.int32)

    def solve(self, white_goal: Mask, black_goal: Mask) -> tuple[Moves, Moves]:
        """The moves that White needs to force a goal: with White to move, and with Black to move.

        The goals are positions with White to move, and with Black to move.
        """
        white = np.where(white_goal, 0, NEVER).astype(np.uint8)
        black = np.where(black_goal, 0, NEVER).astype(np.uint8)
        for moves in range(NEVER):
            won = white != NEVER
            escapes = np.any([legal & ~won.take(to) for legal, to in self._black_moves], axis=0)
            black[(black == NEVER) & self._rook_is_safe & self._black_can_move & ~escapes] = moves
            lost = black == moves
            wins = np.any([legal & lost.take(to) for legal, to in self._white_moves], axis=0)
            newly_won = self.white_to_move & ~won & wins
            if not newly_won.any():
                break
            white[newly_won] = moves + 1
        return white, black

    def moves_to_mate(self) -> tuple[Moves, Moves]:
        return self.solve(np.zeros_like(self.mated), self.mated)

    def moves_to_torres_domain(self) -> tuple[Moves, Moves]:
        """His rules need king above rook above black king, and the rook on file a, b, g or h."""
        stacked = (_KING // 8 > _ROOK // 8) & (_ROOK // 8 > _LONE // 8)
        domain = self.white_to_move & stacked & np.isin(_ROOK % 8, (0, 1, 6, 7))
        return self.solve(domain, np.zeros_like(domain))


def filled(moves: Moves, wanted: Mask) -> bytes:
    """An entry that is not wanted repeats the one before it, which packs well."""
    source = np.maximum.accumulate(np.where(wanted.ravel(), np.arange(wanted.size), 0))
    return moves.ravel()[source].tobytes()


def blocks(ending: Ending) -> list[bytes]:
    order = np.arange(64 * 64).reshape(8, 8, 64).swapaxes(1, 2)

    def block(moves: Moves, wanted: Mask, lone: int) -> bytes:
        return filled(moves[..., lone].take(order), wanted[..., lone].take(order))

    steer, mate = ending.moves_to_torres_domain()[1], ending.moves_to_mate()[1]
    legal = ending.black_to_move
    unmirrored = legal & ((_LONE % 9 != 0) | (_KING // 8 <= _KING % 8))
    left = [8 * rank + file for rank in range(8) for file in range(4)]
    triangle = [8 * rank + file for file in range(4) for rank in range(file + 1)]
    steering = [block(steer, legal, lone) for lone in left]
    return steering + [block(mate, unmirrored, lone) for lone in triangle]


def pack(table: list[bytes], header: bytes = _HEADER) -> bytes:
    """Compressed, so that a Pico W's 848 KB keep room for a user's networks."""
    streams = [zlib.compress(block, level=9, wbits=_WINDOW_BITS) for block in table]
    first = len(header) + 2 * len(streams)
    offsets = itertools.accumulate(map(len, streams[:-1]), initial=first)
    return header + struct.pack(f"<{len(streams)}H", *offsets) + b"".join(streams)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.rook_tables", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=paths.FIRMWARE / "data")
    path = parser.parse_args().folder / "rook.bin"
    path.parent.mkdir(parents=True, exist_ok=True)
    print(f"{path}: {path.write_bytes(pack(blocks(Ending()))):,} bytes")


if __name__ == "__main__":
    main()
