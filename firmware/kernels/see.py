"""Static exchange evaluation (SEE): what the captures on one square come to, without a search."""

import micropython
from chess0x88 import (
    BLACK_BIT,
    BOARD,
    IN_LIST,
    KIND,
    LISTS,
    MOVES,
    MOVES_SIZE,
    OFF_BOARD,
    PAWN,
    QUEEN,
    attack_table,
    is_unblocked,
    move_from,
    move_to,
    on_end_rank,
    pawn_step,
)
from micropython import const

from kernels.node import VALUES

PIECE_VALUES = (0, 100, 320, 330, 500, 950, 10000)  # by kind, for VALUES

_REMOVED = const(MOVES + MOVES_SIZE * 4 - 64)  # square << 8 | piece, atop the move stack
_NO_ATTACKER = const(-1)


@micropython.viper
def piece_value(state: ptr32, square: int) -> int:
    return ptr16(int(state) + VALUES)[ptr8(int(state) + BOARD)[square] & KIND]


@micropython.viper
def capture_value(state: ptr32, move: int) -> int:
    """The material that a move, not yet made, wins by capture and promotion; 0 if it is quiet."""
    origin = int(move_from(move))
    to = int(move_to(move))
    value = int(piece_value(state, to))
    if ptr8(int(state) + BOARD)[origin] & KIND == PAWN:
        if on_end_rank(to):  # unlikely
            value += ptr16(int(state) + VALUES)[QUEEN]
        elif not value and (origin ^ to) & 7:
            value = ptr16(int(state) + VALUES)[PAWN]
    return value


@micropython.viper
def _least_valuable_attacker(state: ptr32, target: int, side: int) -> int:
    board = ptr8(int(state) + BOARD)
    behind = target - int(pawn_step(side))
    if board[behind - 1] == PAWN | side:
        return behind - 1
    if board[behind + 1] == PAWN | side:
        return behind + 1
    attackers = ptr16(int(attack_table(state, target)))
    pieces = ptr8(int(state) + LISTS + (side << 3))
    found = _NO_ATTACKER
    index = pieces[0] & IN_LIST
    while True:  # the king is always there
        square = pieces[index]
        if attackers[square] >> board[square] & 1:  # unlikely
            if (found < 0 or board[square] < board[found]) and is_unblocked(state, square, target):
                found = square
        index -= 1
        if not index:
            return found
    return found


@micropython.viper  # noinline
def see_ge(state: ptr32, move: int, threshold: int) -> bool:
    """Whether the move, not yet made, wins `threshold` or more when the captures are over.

    Each side captures with its least valuable piece, and may stop. That piece stays off the board
    until the end, which lets X-ray attackers behind it through. Pins are ignored.
    """
    board = ptr8(int(state) + BOARD)
    target = int(move_to(move))
    balance = int(piece_value(state, target)) - threshold  # of the last to capture
    if balance < 0:  # unlikely
        return False
    attacker = int(move_from(move))
    balance = int(piece_value(state, attacker)) - balance - 1
    if balance < 0:  # unlikely
        return True
    removed = int(state) + _REMOVED
    ptr16(removed)[0] = target << 8 | board[target]
    board[target] = OFF_BOARD
    while True:
        piece = board[attacker]
        board[attacker] = 0
        removed += 2
        ptr16(removed)[0] = attacker << 8 | piece
        attacker = int(_least_valuable_attacker(state, target, piece & BLACK_BIT ^ BLACK_BIT))
        if attacker < 0:
            captures = removed
            break
        balance = int(piece_value(state, attacker)) - balance - 1
        if balance < 0:
            captures = removed + 2
            break

    while removed >= int(state) + _REMOVED:
        board[ptr8(removed)[1]] = ptr8(removed)[0]
        removed -= 2
    return (captures - int(state) - _REMOVED) & 2 != 0


@micropython.viper
def is_good_capture(state: ptr32, move: int) -> bool:
    """Whether a capture or a promotion loses nothing. Most need no exchange worked out."""
    attacker = int(piece_value(state, int(move_from(move))))
    if attacker <= int(piece_value(state, int(move_to(move)))):
        return True
    return attacker == ptr16(int(state) + VALUES)[PAWN] or bool(see_ge(state, move, 0))
