"""Finds and checks the layered networks of Octavius and Connect Four, which users may replace.

Their shape starts with the nodes in each layer, inputs first, padded with zeros to six numbers.
The rest is Octavius's encoding: six of its activations in version 1, and twelve bytes later on.
Version 3 means that the board image has the tactical inputs.
"""

import os
import struct
from array import array

from base.errors import Refused

from engine import netfile

SIZE_FIELDS = 6
MAX_WIDTH = 256
# For each kind: its inputs, and the fewest and most outputs, in the newest version.
ENDS = {"octavius": (1788, 1, 32), "connect4": (169, 14, 14)}


def is_uploaded(kind: str) -> bool:
    return netfile.user_path(kind) in os.listdir()


def read(path: str, kind: str, weights: bytearray | None = None) -> tuple[list[int], array[int]]:
    """As `netfile.read`, but gives the layer sizes and the encoding, with activations in 1024ths.

    Viper checks no bounds, so the sizes must account for every byte.
    """
    shape, length, version = netfile.read(path, kind, weights)
    sizes = [size for size in shape[:SIZE_FIELDS] if size]
    inputs, fewest, most = (126, 7, 7) if (kind, version) == ("connect4", 1) else ENDS[kind]
    if not (len(sizes) > 1 and sizes[0] == inputs and fewest <= sizes[-1] <= most):
        raise Refused("network", "its inputs or outputs are not those of %s" % kind)
    for layer in range(1, len(sizes)):
        if not 0 < sizes[layer] <= MAX_WIDTH:
            raise Refused("network", "a layer may have %d nodes at most" % MAX_WIDTH)
        length -= (sizes[layer - 1] + 2) * sizes[layer]
    if length:
        raise Refused("network", "its layer sizes do not match its weights")
    rest = shape[SIZE_FIELDS:]
    if version == 1:
        encoding = [0, rest[1], rest[2], rest[2], rest[3], rest[0], rest[4], rest[5], 0, 0, 0, 0]
    else:
        encoding = [byte << 4 for byte in struct.pack("<6h", *rest)]
    return sizes, array("h", encoding + [version // 3])
