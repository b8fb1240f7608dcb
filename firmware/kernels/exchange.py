"""Static exchange evaluation: what the captures on one square come to, without a search."""

import micropython
from chess0x88 import (
    BLACK_BIT,
    BOARD,
    IN_LIST,
    KIND,
    LISTS,
    MOVES,
    MOVES_SIZE,
    PAWN,
    QUEEN,
    REACH,
    WALL,
    is_open,
    move_from,
    move_to,
    on_end_rank,
    pawn_step,
)
from micropython import const

from kernels.node import VALUES

PIECE_VALUES = (0, 100, 320, 330, 500, 950, 10000)  # by kind, for VALUES

_LIFTED = const(MOVES + MOVES_SIZE * 4 - 64)  # square << 8 | piece, atop the move stack
_NOBODY = const(-1)


@micropython.viper
def value_of(state: ptr32, square: int) -> int:
    return ptr16(int(state) + VALUES)[ptr8(int(state) + BOARD)[square] & KIND]


@micropython.viper
def prize_of(state: ptr32, move: int) -> int:
    """What a move, not yet made, wins at once; nothing, for a quiet one."""
    origin = int(move_from(move))
    to = int(move_to(move))
    prize = int(value_of(state, to))
    if ptr8(int(state) + BOARD)[origin] & KIND == PAWN:
        if on_end_rank(to):
            prize += ptr16(int(state) + VALUES)[QUEEN]
        elif not prize and (origin ^ to) & 7:
            prize = ptr16(int(state) + VALUES)[PAWN]
    return prize


@micropython.viper
def _cheapest_attacker(state: ptr32, target: int, side: int) -> int:
    board = ptr8(int(state) + BOARD)
    lists = ptr8(int(state) + LISTS)
    behind = target - int(pawn_step(side))
    if board[behind - 1] == PAWN | side:
        return behind - 1
    if board[behind + 1] == PAWN | side:
        return behind + 1
    found = _NOBODY
    cheapest = WALL | side
    index = lists[side << 3]
    reach = ptr16(int(state) + REACH - (target << 1))
    while index & IN_LIST:
        square = lists[index]
        piece = board[square]
        if reach[square] >> piece & 1 and piece < cheapest and is_open(state, square, target):
            found = square
            cheapest = piece
        index -= 1
    return found


@micropython.viper
def gains(state: ptr32, move: int, threshold: int) -> bool:
    """Whether the move, not yet made, wins `threshold` or more when the captures are over.

    Each side takes with its cheapest piece, and may stop. A piece that has taken is lifted off the
    board until the end, which lets X-ray attackers behind it through. Pins are ignored.
    """
    board = ptr8(int(state) + BOARD)
    lifted = ptr16(int(state) + _LIFTED)
    target = int(move_to(move))
    lead = int(value_of(state, target)) - threshold  # of the last to take, over what it needs
    if lead < 0:
        return False
    victim = board[target]
    board[target] = WALL
    taker = int(move_from(move))
    count = 0
    wins = 1
    while True:
        lead = int(value_of(state, taker)) - lead - 1
        if lead < 0:
            break
        piece = board[taker]
        lifted[count] = taker << 8 | piece
        count += 1
        board[taker] = 0
        taker = int(_cheapest_attacker(state, target, piece & BLACK_BIT ^ BLACK_BIT))
        if taker == _NOBODY:
            break
        wins ^= 1

    while count:
        count -= 1
        board[lifted[count] >> 8] = lifted[count]
    board[target] = victim
    return wins != 0
