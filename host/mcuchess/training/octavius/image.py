"""The board image: a position as the network's inputs. firmware/modes/octavius/image.py draws
the layout, and makes the same numbers square by square.
"""

import numpy as np
from numpy.typing import NDArray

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
from mcuchess.training.octavius.positions import OTHER, OWN, PAWNS, Bits

MOST_COUNTED = 31 * STEPS  # the firmware's inputs have 16 bits

# Steps as (files, ranks), for each kind but the pawn, and whether it slides.
STRAIGHT = ((1, 0), (-1, 0), (0, 1), (0, -1))
DIAGONAL = ((1, 1), (-1, 1), (1, -1), (-1, -1))
JUMPS = ((1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1))
MOVEMENT = (
    (JUMPS, False),
    (DIAGONAL, True),
    (STRAIGHT, True),
    (STRAIGHT + DIAGONAL, True),
    (STRAIGHT + DIAGONAL, False),
)
# The files that a sideways step can arrive on without having wrapped round the board.
ARRIVALS = {
    files: np.uint64((0xFF << files + 2 >> 2 & 0xFF) * 0x0101010101010101) for files in range(-2, 3)
}
THIRD_RANKS = (np.uint64(0xFF << 16), np.uint64(0xFF << 40))


def image(boards: Bits, encoding: Encoding) -> NDArray[np.float32]:
    """A row of inputs for each column of `boards`: the mover's, then the opponent's."""
    sides = boards[[OWN, OTHER]]
    pieces = boards[None, :KINDS] & sides[:, None]
    reached, shared, triple = _reach(pieces, ~(sides[0] | sides[1]))
    inputs = np.empty((boards.shape[1], 2, SIDE_INPUTS), np.float32)
    inputs[:, :, :COUNTS_START] = _planes(pieces, reached, shared, triple, encoding)
    inputs[:, :, COUNTS_START:] = _counts(pieces, reached, shared, encoding)
    inputs *= np.array([[1], [-1 if encoding.negate_opponent else 1]], np.float32) / STEPS
    return inputs.reshape(-1, INPUTS)


def _reach(pieces: Bits, empty: Bits) -> tuple[Bits, Bits, Bits]:
    """For each side and kind, where at least one, two and three of them can go or guard.

    For pawns the second holds the squares that they attack, and the third none.
    """
    reached, shared, triple = np.zeros((3, *pieces.shape), np.uint64)
    for side, forward in enumerate((1, -1)):
        pawns = pieces[side, PAWNS]
        shared[side, PAWNS] = _step(pawns, 1, forward) | _step(pawns, -1, forward)
        pushed = _step(pawns, 0, forward) & empty
        pushed |= _step(pushed & THIRD_RANKS[side], 0, forward) & empty
        reached[side, PAWNS] = pushed | shared[side, PAWNS]
    for kind, (steps, slides) in enumerate(MOVEMENT, PAWNS + 1):
        for step in steps:
            sources = _slide(pieces[:, kind], empty, *step) if slides else pieces[:, kind]
            targets = _step(sources, *step)
            triple[:, kind] |= shared[:, kind] & targets
            shared[:, kind] |= reached[:, kind] & targets
            reached[:, kind] |= targets
    return reached, shared, triple


def _shift(bits: Bits, squares: int) -> Bits:
    distance = np.uint64(abs(squares))
    return bits << distance if squares > 0 else bits >> distance


def _step(bits: Bits, files: int, ranks: int) -> Bits:
    return _shift(bits, files + 8 * ranks) & ARRIVALS[files]


def _slide(bits: Bits, empty: Bits, files: int, ranks: int) -> Bits:
    """The pieces and the empty squares ahead of them, by a Kogge-Stone fill."""
    clear = empty & ARRIVALS[files]
    for distance in (1, 2, 4):
        bits = bits | clear & _shift(bits, distance * (files + 8 * ranks))
        clear = clear & _shift(clear, distance * (files + 8 * ranks))
    return bits


def _planes(
    pieces: Bits, reached: Bits, shared: Bits, triple: Bits, values: Encoding
) -> NDArray[np.int8]:
    """In 64ths. Each further condition adds the difference that it makes."""

    def squares(bits: Bits) -> NDArray[np.int8]:
        rows = np.ascontiguousarray(bits.transpose(2, 0, 1), "<u8").view(np.uint8)
        return np.unpackbits(rows, bitorder="little").view(np.int8).reshape(len(rows), 2, -1)

    def by_kind(steps: list[int]) -> NDArray[np.int8]:
        return np.array(steps, np.int8).repeat(64)

    empty, one, two, three, capture, piece, *_ = values
    planes = squares(np.concatenate([pieces, reached], axis=1))
    planes *= by_kind([piece] * KINDS + [one - empty] * KINDS)
    moves = planes[:, :, PLANES:]
    moves += np.int8(empty)
    moves += squares(shared) * by_kind([capture - one] + [two - one] * (KINDS - 1))
    if three != two:
        moves += squares(triple) * np.int8(three - two)
    if values.move_overrides_piece:
        planes[:, :, :PLANES] += squares(pieces & reached) * np.int8(one - piece)
    return planes


def _counts(pieces: Bits, reached: Bits, shared: Bits, values: Encoding) -> NDArray[np.int16]:
    """For each kind and least attacker: its unguarded pieces, guarded ones, and squares reached."""
    attacks = reached.copy()
    attacks[:, PAWNS] = shared[:, PAWNS]
    so_far = np.bitwise_or.accumulate(attacks, axis=1)
    guarded = so_far[:, -1:]
    least = np.concatenate([so_far[:, :1], so_far[:, 1:] ^ so_far[:, :-1], ~guarded], axis=1)
    free = ~np.bitwise_or.reduce(pieces, axis=1, keepdims=True)
    subjects = np.stack([pieces & ~guarded, pieces & guarded, reached & free], axis=2)
    counts = np.bitwise_count(subjects[:, :, None] & least[::-1, None, :, None])
    contact, reach = values.contact_activation, values.reach_activation
    scaled: NDArray[np.int16] = counts * np.array([[contact], [contact], [reach]], np.int16)
    if values.average_influences:
        scaled //= np.bitwise_count(pieces).clip(1)[:, :, None, None]
    return scaled.clip(max=MOST_COUNTED).reshape(2, KINDS * ATTACKERS * 3, -1).transpose(2, 0, 1)
