"""The first layer, run on just the inputs in which each board differs from the one before.

Moves of one position leave all but a few dozen inputs alike. The weights are in 128ths and the
inputs in 64ths, so the sums are exact, and no error gathers from board to board.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mcuchess.training.octavius.bitboards import Bits, kernel, lowest
from mcuchess.training.octavius.encoding import INPUTS, STEPS, Encoding
from mcuchess.training.octavius.image import Steps, in_steps
from mcuchess.training.octavius.positions import Indices

Floats = NDArray[np.float32]
Changes = NDArray[np.int32]  # each is an input's change, in 64ths, << 16 | its index

BOARDS_AT_ONCE = 96  # whose images stay in the CPU's cache
LANES = 32  # nodes that are summed at a time, in vector registers


def first_sums(
    boards: Bits, siblings: NDArray[np.bool_], encoding: Encoding, weights: Tensor
) -> Tensor:
    """`image(boards) @ weights`. `siblings` marks the boards that are like the one before."""
    changes, ends = (
        np.empty(len(boards) * INPUTS + 1, np.int32),
        np.zeros(len(boards) + 1, np.int64),
    )
    siblings = siblings.copy()
    siblings[::BOARDS_AT_ONCE] = False
    for at in range(0, len(boards), BOARDS_AT_ONCE):
        inputs = in_steps(boards[at : at + BOARDS_AT_ONCE], encoding)
        _list_changes(inputs, siblings[at:], changes, ends[at:])
    width = weights.shape[1]
    padded = torch.nn.functional.pad(weights, (0, -width % LANES))
    parts = [_Product.apply(part, changes, ends, siblings) for part in padded.split(LANES, 1)]
    return torch.cat(parts, 1)[:, :width] / STEPS


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, weights: Tensor, *listed: Any) -> Tensor:
        context.listed = changes, ends, siblings = listed
        sums = np.empty((len(siblings), LANES), np.float32)
        _forward(changes, ends, siblings, weights.detach().contiguous().numpy(), sums)
        return torch.from_numpy(sums)

    @staticmethod
    def backward(context: Any, *of_sums: Tensor) -> tuple[Tensor | None, ...]:
        changes, ends, siblings = context.listed
        of_weights = np.zeros((INPUTS, LANES), np.float32)
        _backward(changes, ends, siblings, of_sums[0].contiguous().numpy(), of_weights)
        return torch.from_numpy(of_weights), None, None, None


@kernel
def _list_changes(
    inputs: Steps, siblings: NDArray[np.bool_], changes: Changes, ends: Indices
) -> None:
    """Those of row N go from ends[N] to ends[N + 1]."""
    end, zeros = ends[0], np.zeros(INPUTS, np.int16)
    differs = np.zeros(-INPUTS % 64 + INPUTS, np.uint8)
    eights = differs.view(np.int64)
    for row in range(len(inputs)):
        now, before = inputs[row], inputs[row - 1] if siblings[row] else zeros
        for index in range(INPUTS):
            differs[index] = now[index] != before[index]
        for block in range(len(eights) // 8):
            left = 0  # bit 8 * B + E is byte B of the block's Eth eight
            for eight in range(8):
                left |= eights[block * 8 + eight] << eight
            while left:
                bit = lowest(left)
                left ^= 1 << bit
                index = block * 64 + (bit & 7) * 8 + (bit >> 3)
                changes[end] = now[index] - before[index] << 16 | index
                end += 1
        ends[row + 1] = end


@kernel
def _forward(
    changes: Changes, ends: Indices, siblings: NDArray[np.bool_], weights: Floats, sums: Floats
) -> None:
    running = np.zeros(LANES, np.float32)
    for row in range(len(sums)):
        if not siblings[row]:
            running[:] = 0
        for change in changes[ends[row] : ends[row + 1]]:
            index, value = change & 0xFFFF, np.float32(change >> 16)
            for node in range(weights.shape[1]):
                running[node] += value * weights[index, node]
        for node in range(weights.shape[1]):
            sums[row, node] = running[node]


@kernel
def _backward(
    changes: Changes,
    ends: Indices,
    siblings: NDArray[np.bool_],
    of_sums: Floats,
    of_weights: Floats,
) -> None:
    """A change reaches its own row's sums, and those of the siblings after it."""
    running = np.zeros(LANES, np.float32)
    for row in range(len(of_sums) - 1, -1, -1):
        for node in range(of_sums.shape[1]):
            running[node] += of_sums[row, node]
        for change in changes[ends[row] : ends[row + 1]]:
            index, value = change & 0xFFFF, np.float32(change >> 16)
            for node in range(of_weights.shape[1]):
                of_weights[index, node] += value * running[node]
        if not siblings[row]:
            running[:] = 0
