"""Runs a quantised multilayer perceptron: clipped-ReLU layers, then a linear one.

A node's value is 16 bits, signed, with ONE for 1.0. Each layer is stored as its biases (16 bits,
signed, little-endian, in the same unit) and then, input by input, a byte for each connection: the
weight in 128ths, plus 128. host/mcuchess/training/dense.py trains and writes it.
"""

import micropython
from micropython import const

ONE = const(1024)
WEIGHT_BITS = const(7)
WEIGHT_ZERO = const(128)
SUM_OFFSET = const(3 << 27)  # keeps every sum from 0 to 2**30, to read the same on 32 and 64 bits


@micropython.viper
def _signed(halfword: int) -> int:
    return (halfword ^ 0x8000) - 0x8000


@micropython.viper
def run_layer(  # type: ignore[no-untyped-def]
    sums: ptr32,
    weights: ptr8,
    start: int,
    inputs: ptr16,
    count: int,
    outputs: ptr16,
    width: int,
    lowest: int,
    highest: int,
):
    """Fill `width` outputs from `count` inputs, by the layer that begins at weights[start].

    Inputs that are zero, as most are, cost little. `inputs` and `outputs` may be the same array.
    `sums` are left unshifted: over by SUM_OFFSET, and WEIGHT_ZERO times the inputs.
    """
    for node in range(width):
        bias = int(_signed(weights[start] | weights[start + 1] << 8))
        sums[node] = SUM_OFFSET + (bias << WEIGHT_BITS)
        start += 2

    total = 0
    while count:
        count -= 1
        if inputs[count]:
            value = int(_signed(inputs[count]))
            total += value
            row = ptr8(int(weights) + start + count * width)
            node = width
            while node:
                node -= 1
                sums[node] += value * row[node]

    excess = SUM_OFFSET + total * WEIGHT_ZERO
    node = width
    while node:
        node -= 1
        value = (sums[node] - excess) >> WEIGHT_BITS
        if value < lowest:
            value = lowest
        if value > highest:
            value = highest
        outputs[node] = value


@micropython.viper
def pack(inputs: ptr16, index: int, places: ptr16, packed: ptr16) -> int:
    """Copy the inputs below `index`, last first, to their `places` in `packed`.

    Place 0 is for those that have none. It stops at the first to leave a value there, and gives
    that one's index.
    """
    while index:
        index -= 1
        packed[places[index]] = inputs[index]
        if packed[0]:
            break
    return index
