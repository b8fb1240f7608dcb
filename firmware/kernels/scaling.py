"""Endgame scaling and mop-up evaluation: what learnt weights get wrong without pawns."""

import micropython
from chess0x88 import (
    BISHOP,
    BLACK_BIT,
    BOARD,
    IN_LIST,
    KIND,
    KNIGHT,
    LISTS,
    PAWN,
    PAWN_LIST,
    ROOK,
    SIDE,
    king_of,
)
from micropython import const

from kernels.node import VALUES
from kernels.see import piece_value

_DRAWISH_LEAD = const(400)
_KNOWN_WIN = const(1500)  # above anything that the evaluators say of an undecided game
_DARK = const(1)  # the colours of square on which a side has bishops
_BOTH_COLOURS = const(3)


@micropython.viper
def _non_pawns(state: ptr32, side: int) -> int:
    """How many, with the king."""
    return ptr8(int(state) + LISTS)[side << 3] & IN_LIST


@micropython.viper
def _pawns(state: ptr32, side: int) -> int:
    return ptr8(int(state) + LISTS)[(side << 3) + PAWN_LIST] & IN_LIST


@micropython.viper
def _is_bare(state: ptr32, side: int) -> bool:
    return int(_non_pawns(state, side)) + int(_pawns(state, side)) == 1


@micropython.viper
def lacks_pawns(state: ptr32) -> bool:
    """Whether either side has none."""
    return int(_pawns(state, 0)) == 0 or int(_pawns(state, BLACK_BIT)) == 0


@micropython.viper
def _mop_up(strong_king: int, weak_king: int, colour: int) -> int:
    """Rises as the bare king goes to the edge, or to a corner of that colour, and is followed."""
    files = (strong_king & 7) - (weak_king & 7)
    ranks = (strong_king >> 4) - (weak_king >> 4)
    apart = files * files + ranks * ranks
    files = 2 * (weak_king & 7) - 7
    ranks = 2 * (weak_king >> 4) - 7
    outward = files * files + ranks * ranks
    if colour:
        corner = files + ranks if colour & _DARK else files - ranks
        outward += corner * corner
    return 2 * (outward - apart)


@micropython.viper
def scale_endgame(state: ptr32, score: int) -> int:
    """Correct the side to move's `score`.

    Without pawns, a lead of a minor piece or less is drawish. Against a bare king, the mop-up
    evaluation leads the way to mate.
    """
    board = ptr8(int(state) + BOARD)
    lists = ptr8(int(state) + LISTS)
    strong = state[SIDE] ^ (0 if score > 0 else BLACK_BIT)
    mop_up = True
    if _is_bare(state, 0):
        strong = BLACK_BIT
    elif _is_bare(state, BLACK_BIT):
        strong = 0
    elif int(_pawns(state, strong)):
        return score
    else:
        mop_up = False
    weak = strong ^ BLACK_BIT

    pawns = int(_pawns(state, strong))
    material = pawns * ptr16(int(state) + VALUES)[PAWN]
    kinds = colours = 0
    for index in range((strong << 3) + 2, lists[strong << 3] + 1):
        square = lists[index]
        kind = board[square] & KIND
        material += int(piece_value(state, square))
        kinds |= 1 << kind
        if kind == BISHOP:
            colours |= 1 << ((square ^ square >> 4) & 1)
    if not mop_up:
        for index in range((weak << 3) + 2, lists[weak << 3] + 1):
            material -= int(piece_value(state, lists[index]))
        return score if material > _DRAWISH_LEAD and kinds != 1 << KNIGHT else score >> 3

    if kinds >= 1 << ROOK or colours == _BOTH_COLOURS:
        colours = 0  # any edge will do
    elif kinds != 1 << KNIGHT | 1 << BISHOP:
        return score if pawns or (int(_non_pawns(state, strong)) > 3 and not colours) else 0
    score = _KNOWN_WIN + material
    score += int(_mop_up(int(king_of(state, strong)), int(king_of(state, weak)), colours))
    return score if strong == state[SIDE] else 0 - score
