"""The tactical inputs of the board image, and those of the move just made.

firmware/modes/octavius/tactics.py says what each one means, and makes the same numbers.
"""

import chess
import numpy as np
from numpy.typing import NDArray

from mcuchess.training.octavius.bitboards import (
    AROUND,
    BISHOPS,
    KINGS,
    KNIGHTS,
    MOVE,
    OTHER,
    OWN,
    PAWNS,
    QUEENS,
    ROOKS,
    Bits,
    attacks,
    kernel,
    lowest,
    popcount,
    signed,
    slides,
)
from mcuchess.training.octavius.encoding import KINDS, SIDE_INPUTS, STEPS, TACTICS_START

_HANGING = TACTICS_START
_ISOLATED = _HANGING + 5
_WORST = _ISOLATED + 1
_X_RAYS = _WORST + 8
_KING_ZONE = _X_RAYS + 36
_CHECKS = _KING_ZONE + 12
_PAWNS_AHEAD = _CHECKS + 8
_PASSED = _PAWNS_AHEAD + 48
_SQUARE = _PASSED + 8
_SAFETY = _SQUARE + 64
_KING_DISTANCE = _SAFETY + 24
_CAPTURE = _KING_DISTANCE + 42
_EXCHANGE = _CAPTURE + 36
_BALANCE = _EXCHANGE + 11
_THREATENED = _BALANCE + 11
_ATTACKED = SIDE_INPUTS + _CAPTURE
_GUARDED = _ATTACKED + 36
_ADVANCE = _GUARDED + 2
_LENGTH = _ADVANCE + 18

_VALUES = np.array([1, 3, 3, 5, 9, 15])
_BUT_KING = 0xFFFFF  # of a square's attackers, which have four bits for each kind
_LOSES = 3  # the last degree of safety
_DISTANCES = np.array([[chess.square_distance(a, b) for a in range(64)] for b in range(64)])
_BETWEEN = signed([[chess.between(a, b) for a in range(64)] for b in range(64)])
_FILES = signed([chess.BB_FILES[square & 7] for square in range(64)])
_BESIDE = signed(
    [sum(chess.BB_FILES[file] for file in range(8) if abs(file - at % 8) == 1) for at in range(64)]
)
_AHEAD = signed(
    [
        [sum(chess.BB_RANKS[(square >> 3) + 1 :]) for square in range(64)],
        [sum(chess.BB_RANKS[: square >> 3]) for square in range(64)],
    ]
)


@kernel
def _loss(kind: int, guards: int, foes: int) -> int:
    """Static exchange evaluation: the pawns that the foes win by taking such a piece, or 0."""
    alpha, beta, balance, sign = 0, 99, 0, 1
    while foes and alpha < beta:
        balance += _VALUES[kind]
        kind = lowest(foes) >> 2
        guards, foes = foes - (1 << 4 * kind), guards
        alpha, beta, balance, sign = max(-beta, -balance), -alpha, -balance, -sign
    return sign * min(alpha, beta)


@kernel
def _safety(kind: int, guards: int, foes: int) -> int:
    if foes:
        return 2 + (_loss(kind, guards, foes) > 0)
    return int(guards != 0)


@kernel
def _kind_at(boards: Bits, row: int, square: int) -> int:
    found = 0
    for kind in range(KINDS):
        found += kind * (boards[row, kind] >> square & 1)
    return found


@kernel
def draw(boards: Bits, opponents: int, inputs: NDArray[np.int16]) -> None:
    """Add them to `inputs`, in 64ths. Each of the opponent's counts `opponents`."""
    attackers = np.empty((2, 64), np.int64)
    reached = np.empty((2, KINDS), np.int64)
    for row in range(len(boards)):
        occupied, move = boards[row, OWN] | boards[row, OTHER], boards[row, MOVE]
        origin, to, moved = move & 63, move >> 6 & 63, (move >> 12 & 7) - 1
        touched = 0  # by the piece that has moved
        attackers[:] = 0
        for side in range(2):
            one, base = opponents if side else STEPS, side * SIDE_INPUTS
            own, other = boards[row, OWN + side], boards[row, OTHER - side]
            prizes = other & (boards[row, ROOKS] | boards[row, QUEENS] | boards[row, KINGS])
            for kind in range(KINDS):
                left, reached[side, kind] = boards[row, kind] & own, 0
                while left:
                    square, targets = lowest(left), 0
                    left ^= 1 << square
                    if not BISHOPS <= kind <= QUEENS:
                        targets = attacks(kind, side, square, occupied)
                    for straight in range(2):
                        if kind != QUEENS and kind != BISHOPS + straight:
                            continue
                        battery = own & (boards[row, BISHOPS + straight] | boards[row, QUEENS])
                        solid = occupied & ~(battery | other & boards[row, KINGS])
                        seen = slides(square, solid, straight)
                        targets |= seen
                        behind = slides(square, solid & ~seen, straight) & ~seen & prizes
                        while behind:
                            prize = lowest(behind)
                            behind ^= 1 << prize
                            blocker = _BETWEEN[square, prize] & solid
                            sort = 2 * (blocker & other != 0) + (blocker & boards[row, PAWNS] == 0)
                            at = ((kind - BISHOPS) * 4 + sort) * 3 + _kind_at(boards, row, prize)
                            inputs[row, base + _X_RAYS + at - ROOKS] += one
                    reached[side, kind] |= targets
                    if move and square == to:
                        touched = targets
                    while targets:
                        target = lowest(targets)
                        targets ^= 1 << target
                        attackers[side, target] += 1 << 4 * kind

        worst = 0
        for side in range(1, -1, -1):
            one, base = opponents if side else STEPS, side * SIDE_INPUTS
            own, other = boards[row, OWN + side], boards[row, OTHER - side]
            own_pawns, other_pawns = boards[row, PAWNS] & own, boards[row, PAWNS] & other
            worst = 0
            for kind in range(KINDS):
                left = boards[row, kind] & own
                while left:
                    square = lowest(left)
                    left ^= 1 << square
                    foes = attackers[1 - side, square]
                    loss = _loss(kind, attackers[side, square], foes) if kind < KINGS else 0
                    if loss:
                        inputs[row, base + _HANGING + kind] += one
                        worst = max(worst, loss)
                    if touched >> square & 1 and side:
                        inputs[row, _ATTACKED + moved * KINDS + kind] += STEPS
                        inputs[row, _THREATENED + kind] += STEPS * (loss > 0 or kind == KINGS)
                    elif touched >> square & 1:
                        inputs[row, _GUARDED + (foes != 0)] += STEPS
                    file, beside = _FILES[square], _BESIDE[square]
                    ours, theirs = (
                        own_pawns & _AHEAD[side, square],
                        other_pawns & _AHEAD[side, square],
                    )
                    ahead = (
                        (ours & file != 0) + 2 * (theirs & file != 0) + 4 * (theirs & beside != 0)
                    )
                    inputs[row, base + _PAWNS_AHEAD + kind * 8 + ahead] += one
                    if kind == PAWNS:
                        inputs[row, base + _PASSED + (square >> 3 ^ 7 * side)] += one * (not ahead)
                        inputs[row, base + _ISOLATED] += one * (not own_pawns & beside)
            inputs[row, base + _WORST + min(worst, 7)] = one

            king = lowest(boards[row, KINGS] & own)
            left = AROUND[king]
            while left:
                square = lowest(left)
                left ^= 1 << square
                foes = attackers[1 - side, square]
                number = (foes != 0) + (popcount(foes) > 1 or foes & ~0x111111 != 0)
                guarded = attackers[side, square] & _BUT_KING != 0
                inputs[row, base + _KING_ZONE + number * 4 + guarded * 2 + (own >> square & 1)] += (
                    one
                )
            for kind in range(KNIGHTS, KINGS):
                left = attacks(kind, side, king, occupied) & reached[1 - side, kind] & ~other
                while left:
                    square = lowest(left)
                    left ^= 1 << square
                    guards = attackers[1 - side, square] - (1 << 4 * kind)
                    loses = _safety(kind, guards, attackers[side, square]) == _LOSES
                    inputs[row, base + _CHECKS + (kind - KNIGHTS) * 2 + loses] += one

        if not move:
            continue
        king, arrived = lowest(boards[row, KINGS] & boards[row, OTHER]), _kind_at(boards, row, to)
        for half in range(2):
            square, base = origin if half else to, half * SIDE_INPUTS
            guards = attackers[0, square] - ((touched >> square & 1) << 4 * arrived)
            safety = _safety(moved, guards, attackers[1, square])
            inputs[row, base + _SQUARE + square] = STEPS
            inputs[row, base + _SAFETY + moved * 4 + safety] = STEPS
            inputs[row, base + _KING_DISTANCE + moved * 7 + _DISTANCES[king, square] - 1] = STEPS
        victim = move >> 15
        gain = (_VALUES[victim - 1] if victim else 0) + _VALUES[arrived] - _VALUES[moved]
        loss = _loss(arrived, attackers[0, to], attackers[1, to])
        inputs[row, _CAPTURE + moved * KINDS + victim] = STEPS
        inputs[row, _EXCHANGE + max(-5, min(gain - loss, 5)) + 5] = STEPS
        inputs[row, _BALANCE + max(-5, min(gain - worst, 5)) + 5] = STEPS
        advance = (to >> 3 >= origin >> 3) + (to >> 3 > origin >> 3)
        inputs[row, _ADVANCE + moved * 3 + advance] = STEPS
        inputs[row, _LENGTH + _DISTANCES[origin, to]] = STEPS
