"""Bitboards for Numba's kernels: signed 64-bit words, with a1 as bit 0.

A kernel is cached by its own file's date, so delete `__pycache__` here after changing this one.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import chess
import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import ArrayLike, NDArray

Bits = NDArray[np.int64]
Function = TypeVar("Function", bound=Callable[..., Any])

# A board's words. MOVE is the one that led to it; positions.py gives its bits.
PAWNS, KNIGHTS, BISHOPS, ROOKS, QUEENS, KINGS, OWN, OTHER, MOVE = range(9)


def kernel(function: Function) -> Function:
    return cast("Function", numba.njit(cache=True, error_model="numpy")(function))


def signed(bitboards: ArrayLike) -> Bits:
    """From python-chess's, which are unsigned."""
    return np.array(bitboards, np.uint64).view(np.int64)


def _instruction(arguments: int, emit: Callable[..., Any]) -> Callable[..., int]:
    """One of LLVM's, on words."""

    def typed() -> Any:
        signature = numba.int64(*[numba.int64] * arguments)
        return signature, lambda _context, builder, _signature, words: emit(builder, *words)

    template = (lambda _, a: typed()) if arguments == 1 else (lambda _, a, b: typed())
    return cast("Callable[..., int]", intrinsic(template))


_DEFINED_AT_ZERO = numba.core.cgutils.false_bit
popcount = _instruction(1, lambda builder, bits: builder.ctpop(bits))
lowest = _instruction(1, lambda builder, bits: builder.cttz(bits, _DEFINED_AT_ZERO))
flipped = _instruction(1, lambda builder, bits: builder.bswap(bits))
_leading_zeros = _instruction(1, lambda builder, bits: builder.ctlz(bits, _DEFINED_AT_ZERO))
_minus = _instruction(2, lambda builder, a, b: builder.sub(a, b))  # Numba's own may not wrap round


def _ray(square: int, step: int) -> int:
    to = square + step
    on_board = 0 <= to < 64 and chess.square_distance(square, to) == 1
    return 1 << to | _ray(to, step) if on_board else 0


# By square, then line (two diagonals, rank, file), then the half below or above the square.
_LINES = signed([[[_ray(at, -n), _ray(at, n)] for n in (7, 9, 1, 8)] for at in range(64)])
_JUMPS = signed(chess.BB_KNIGHT_ATTACKS)
AROUND = signed(chess.BB_KING_ATTACKS)
PAWN_CAPTURES = signed([chess.BB_PAWN_ATTACKS[colour] for colour in (chess.WHITE, chess.BLACK)])


@kernel
def slides(square: int, occupied: int, straight: int) -> int:
    """A bishop's attacks, or with `straight` at 1 a rook's, by obstruction difference."""
    found = 0
    for line in range(2 * straight, 2 * straight + 2):
        below, above = _LINES[square, line, 0], _LINES[square, line, 1]
        nearest_below, blockers = 1 << 63 - _leading_zeros(below & occupied | 1), above & occupied
        found |= (below | above) & (blockers ^ _minus(blockers, nearest_below))
    return found


@kernel
def attacks(kind: int, side: int, square: int, occupied: int) -> int:
    """Side 0's pawns go up the board."""
    if kind == PAWNS:
        return int(PAWN_CAPTURES[side, square])
    if kind == KNIGHTS:
        return int(_JUMPS[square])
    if kind == KINGS:
        return int(AROUND[square])
    found = 0
    for straight in range(kind == ROOKS, 1 + (kind != BISHOPS)):
        found |= slides(square, occupied, straight)
    return found


@kernel
def pushes(pawns: int, side: int, occupied: int) -> int:
    if side:
        once = pawns >> 8 & ~occupied
        return once | (once & chess.BB_RANK_6) >> 8 & ~occupied
    once = pawns << 8 & ~occupied
    return once | (once & chess.BB_RANK_3) << 8 & ~occupied
