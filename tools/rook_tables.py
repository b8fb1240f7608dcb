"""Works out king and rook against king backwards from the goal, and writes the firmware's tables.

Every array here is indexed [white king, white rook, black king], with a1 = 0, b1 = 1 and h8 = 63.
firmware/engine/tablebase.py describes the files.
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
_HEADER = b"KRK\x01"  # the last byte is the version
_WINDOW_BITS = 9  # the board needs a buffer of this size to inflate a block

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


def blocks(moves: Moves, king_ranks: int) -> list[bytes]:
    """A table's blocks, for the white king on files a to d of the first `king_ranks` ranks."""
    kept = moves.reshape(8, 8, 64, 64)[:king_ranks, :4].swapaxes(2, 3)
    return [block.tobytes() for block in kept.reshape(-1, 8 * 64)]


def tables(ending: Ending) -> dict[str, list[bytes]]:
    """The blocks of each file, by its name."""
    return {
        "rook-mate.bin": blocks(ending.moves_to_mate()[1], king_ranks=4),
        "rook-steer.bin": blocks(ending.moves_to_torres_domain()[1], king_ranks=8),
    }


def pack(table: list[bytes], header: bytes = _HEADER, window_bits: int = _WINDOW_BITS) -> bytes:
    """Compressed, so that a Pico W's 848 KB keep room for a user's networks."""
    streams = [zlib.compress(block, level=9, wbits=window_bits) for block in table]
    first = len(header) + 2 * len(streams)
    offsets = itertools.accumulate(map(len, streams[:-1]), initial=first)
    return header + struct.pack(f"<{len(streams)}H", *offsets) + b"".join(streams)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.rook_tables", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=paths.FIRMWARE / "data")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables(Ending()).items():
        data = pack(table)
        (folder / name).write_bytes(data)
        print(f"{folder / name}: {len(data):,} bytes")


if __name__ == "__main__":
    main()
