"""The board image: a position as the network's inputs. firmware/modes/octavius/image.py draws
the layout, and makes the same numbers square by square.
"""

import numpy as np
from numpy.typing import NDArray

from mcuchess.training.octavius import tactics
from mcuchess.training.octavius.bitboards import (
    OTHER,
    OWN,
    PAWNS,
    Bits,
    attacks,
    kernel,
    lowest,
    popcount,
    pushes,
)
from mcuchess.training.octavius.encoding import (
    ATTACKERS,
    COUNTS_START,
    INPUTS,
    KINDS,
    PLANES,
    SIDE_INPUTS,
    STEPS,
    Encoding,
)

Steps = NDArray[np.int16]  # inputs, in 64ths

MOST_COUNTED = 31 * STEPS  # the firmware's inputs have 16 bits


def image(boards: Bits, encoding: Encoding) -> NDArray[np.float32]:
    """A row of inputs for each of `boards`: the mover's, then the opponent's."""
    return (in_steps(boards, encoding) / STEPS).astype(np.float32)


def in_steps(boards: Bits, encoding: Encoding) -> Steps:
    inputs = np.zeros((len(boards), INPUTS), np.int16)
    _draw(boards, np.array(encoding, np.int64), inputs)
    if encoding.tactics:
        tactics.draw(boards, -STEPS if encoding.negate_opponent else STEPS, inputs)
    return inputs


@kernel
def _draw(boards: Bits, encoding: NDArray[np.int64], inputs: Steps) -> None:
    empty, one, two, three, capture, piece, contact, reach = encoding[:8]
    negate, average, overrides, _, merged = encoding[8:]
    reached = np.empty((2, KINDS), np.int64)  # where that kind can go, or guards
    least = np.empty((2, ATTACKERS), np.int64)  # the squares whose least attacker is that kind
    for row in range(len(boards)):
        occupied = boards[row, OWN] | boards[row, OTHER]
        for side in range(2):
            sign, base = -1 if side and negate else 1, side * SIDE_INPUTS
            attacked = 0
            for kind in range(KINDS):
                pieces = left = boards[row, kind] & boards[row, OWN + side]
                once = twice = thrice = 0
                while left:
                    square = lowest(left)
                    left ^= 1 << square
                    inputs[row, base + kind * 64 + square] = sign * piece
                    targets = attacks(kind, side, square, occupied)
                    thrice |= twice & targets
                    twice |= once & targets
                    once |= targets
                least[side, kind] = once & ~attacked
                attacked |= once
                left = pieces & once if overrides else 0
                while left:
                    square = lowest(left)
                    left ^= 1 << square
                    inputs[row, base + kind * 64 + square] = sign * one

                # Each further condition adds the difference that it makes.
                second = two - one
                if kind == PAWNS:
                    twice, thrice, second = once, 0, capture - one
                    once |= pushes(pieces, side, occupied)
                reached[side, kind] = left = once
                plane = base + PLANES + (0 if merged else kind * 64)
                for square in range(64 if empty else 0):
                    inputs[row, plane + square] += sign * empty
                while left:
                    square = lowest(left)
                    left ^= 1 << square
                    more = (twice >> square & 1) * second + (thrice >> square & 1) * (three - two)
                    inputs[row, plane + square] += sign * (one - empty + more)
            least[side, KINDS] = ~attacked

        for side in range(2):
            sign, own = -1 if side and negate else 1, boards[row, OWN + side]
            at = np.uintp(side * SIDE_INPUTS + COUNTS_START)
            for kind in range(KINDS):
                pieces, free = boards[row, kind] & own, reached[side, kind] & ~own
                unguarded = pieces & least[side, KINDS]
                for attacker in range(ATTACKERS):
                    squares = least[1 - side, attacker]
                    for counted, value in (
                        (unguarded, contact),
                        (pieces ^ unguarded, contact),
                        (free, reach),
                    ):
                        value *= popcount(counted & squares)
                        if average and value:
                            value //= popcount(pieces)
                        inputs[row, at] = sign * min(value, MOST_COUNTED)
                        at += np.uintp(1)
