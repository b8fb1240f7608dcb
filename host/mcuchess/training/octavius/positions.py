"""Chess positions and their legal moves as arrays, always seen from the side to move.

A position is eight bitboards: pawns, knights, bishops, rooks, queens, kings, the mover's pieces
and the opponent's. When Black is to move the ranks are flipped, so the mover plays upward.
A move is `from | to << 6 | promotion << 12`, on the flipped board.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from mcuchess.training.octavius.encoding import KINDS

Bits = NDArray[np.uint64]
Indices = NDArray[np.int64]

PAWNS, KNIGHTS, BISHOPS, ROOKS, QUEENS, KINGS, OWN, OTHER = range(8)
FLIP_MOVE = 56 | 56 << 6


@dataclass(frozen=True)
class Positions:
    boards: Bits  # a row of eight for each position
    counts: NDArray[np.uint8]  # how many moves each has
    moves: NDArray[np.uint16]  # all of them, position by position

    def __len__(self) -> int:
        return len(self.counts)

    @classmethod
    def join(cls, parts: Sequence["Positions"]) -> "Positions":
        return cls(
            np.concatenate([part.boards for part in parts]),
            np.concatenate([part.counts for part in parts]),
            np.concatenate([part.moves for part in parts]),
        )

    def starts(self) -> Indices:
        """Where each position's moves begin."""
        return np.cumsum(self.counts, dtype=np.int64) - self.counts

    def after(self, positions: Indices, moves: Indices) -> Bits:
        """The boards that these moves reach, a column each, still seen from the mover."""
        boards = np.ascontiguousarray(self.boards[positions].T)
        codes = self.moves[moves].astype(np.uint64)
        source, target, promotion = 1 << (codes & 63), 1 << (codes >> 6 & 63), codes >> 12
        moved = boards[:KINDS] & source != 0
        en_passant = moved[PAWNS] & ((codes ^ codes >> 6) & 7 != 0) & (boards[OTHER] & target == 0)
        boards &= ~(source | target | (target >> 8) * en_passant)
        kinds = np.arange(1, KINDS + 1, dtype=np.uint64)[:, None]
        boards[:KINDS] |= target * np.where(promotion, promotion == kinds, moved)
        boards[OWN] |= target
        for king_target, rook in ((source << 2, chess.BB_H1 | chess.BB_F1),
                                  (source >> 2, chess.BB_A1 | chess.BB_D1)):  # fmt: skip
            boards[[ROOKS, OWN]] ^= np.uint64(rook) * (moved[KINGS] & (target == king_target))
        return boards


class Collector:
    """Gathers positions from python-chess."""

    def __init__(self) -> None:
        self._boards = array("Q")
        self._black = array("B")
        self._counts = array("B")
        self._moves = array("H")

    def __len__(self) -> int:
        return len(self._counts)

    def add(self, board: chess.Board, moves: Sequence[chess.Move]) -> None:
        self._boards.extend(bitboards(board, board.turn))
        self._black.append(board.turn == chess.BLACK)
        self._counts.append(len(moves))
        self._moves.extend(
            [move.from_square | move.to_square << 6 | (move.promotion or 0) << 12 for move in moves]
        )

    def positions(self) -> Positions:
        boards = np.array(self._boards, np.uint64).reshape(-1, 8)
        black = np.array(self._black, np.bool_)
        counts = np.array(self._counts, np.uint8)
        moves = np.array(self._moves, np.uint16)
        boards[black] = boards[black].byteswap()
        moves[black.repeat(counts)] ^= FLIP_MOVE
        return Positions(boards, counts, moves)


def seen_by_mover(board: chess.Board) -> Bits:
    """A column, as `Positions.after` gives them: for the side that has just moved."""
    column = np.array(bitboards(board, not board.turn), np.uint64)[:, None]
    return column.byteswap() if board.turn == chess.WHITE else column


def bitboards(board: chess.Board, mover: chess.Color) -> tuple[int, ...]:
    """A position's eight bitboards, not yet flipped."""
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    return (*kinds, board.occupied_co[mover], board.occupied_co[not mover])
