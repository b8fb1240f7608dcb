"""The board image: a position as the network's inputs. firmware/modes/octavius/image.py draws
the layout, and makes the same numbers square by square.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from mcuchess.training.layers import ONE
from mcuchess.training.octavius.positions import KINDS, OTHER, OWN, PAWNS, Bits
from mcuchess.training.octavius.recipe import ACTIVATION_STEPS, Activations

PLANES = KINDS * 64
ATTACKERS = KINDS + 1  # the least kind that attacks a square, or none
COUNTS_START = 2 * PLANES
SIDE_INPUTS = COUNTS_START + KINDS * ATTACKERS * 3
INPUTS = 2 * SIDE_INPUTS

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


def image(boards: Bits, activations: Activations) -> NDArray[np.float32]:
    """A row of inputs for each column of `boards`: the mover's, then the opponent's negated."""
    sides = boards[[OWN, OTHER]]
    pieces = boards[None, :KINDS] & sides[:, None]
    reached, shared = _reach(pieces, ~(sides[0] | sides[1]))
    inputs = np.empty((boards.shape[1], 2, SIDE_INPUTS), np.float32)
    inputs[:, :, :COUNTS_START] = _planes(pieces, reached, shared, activations)
    inputs[:, :, COUNTS_START:] = _counts(pieces, reached, shared, activations)
    inputs *= np.float32(1 / ACTIVATION_STEPS)
    return inputs.reshape(-1, INPUTS)


def _reach(pieces: Bits, empty: Bits) -> tuple[Bits, Bits]:
    """For each side and kind, where it can go or guard, and where two of them can.

    For pawns the second holds the squares that they attack.
    """
    reached, shared = np.zeros_like(pieces), np.zeros_like(pieces)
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
            shared[:, kind] |= reached[:, kind] & targets
            reached[:, kind] |= targets
    return reached, shared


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


def _signed_steps(values: Iterable[int]) -> NDArray[np.int8]:
    """Activations in 64ths: a row for the mover, and its negative for the opponent."""
    return np.outer([1, -1], [value * ACTIVATION_STEPS // ONE for value in values]).astype(np.int8)


def _planes(pieces: Bits, reached: Bits, shared: Bits, values: Activations) -> NDArray[np.int8]:
    def squares(bits: Bits) -> NDArray[np.int8]:
        rows = np.ascontiguousarray(bits.transpose(2, 0, 1), "<u8").view(np.uint8)
        return np.unpackbits(rows, bitorder="little").view(np.int8).reshape(len(rows), 2, -1)

    first = [values.piece] * KINDS + [values.move] * KINDS
    second = [values.pawn_capture] + [values.shared] * (KINDS - 1)
    planes = squares(np.concatenate([pieces, reached & ~shared], axis=1))
    planes *= _signed_steps(first).repeat(64, axis=1)
    planes[:, :, PLANES:] += squares(shared) * _signed_steps(second).repeat(64, axis=1)
    return planes


def _counts(pieces: Bits, reached: Bits, shared: Bits, values: Activations) -> NDArray[np.int16]:
    """For each kind and least attacker: its unguarded pieces, guarded ones, and squares reached."""
    attacks = reached.copy()
    attacks[:, PAWNS] = shared[:, PAWNS]
    so_far = np.bitwise_or.accumulate(attacks, axis=1)
    guarded = so_far[:, -1:]
    least = np.concatenate([so_far[:, :1], so_far[:, 1:] ^ so_far[:, :-1], ~guarded], axis=1)
    free = ~np.bitwise_or.reduce(pieces, axis=1, keepdims=True)
    subjects = np.stack([pieces & ~guarded, pieces & guarded, reached & free], axis=2)
    counts = np.bitwise_count(subjects[:, :, None] & least[::-1, None, :, None])
    steps = _signed_steps([values.contact, values.contact, values.reach] * KINDS * ATTACKERS)
    scaled: NDArray[np.int16] = counts.reshape(*steps.shape, -1) * steps[:, :, None].astype(
        np.int16
    )
    return scaled.transpose(2, 0, 1)
