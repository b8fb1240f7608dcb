"""The number formats and file layout of a layered network, as firmware/kernels/dense.py runs it."""

import io
from collections.abc import Sequence
from itertools import pairwise

from mcuchess.formats.netfile import MAX_BYTES, NetworkFile, check_size
from mcuchess.problems import Problem

ONE = 1024  # a node's value of 1.0; biases use the same unit
WEIGHT_ONE = 128  # a weight of 1.0
WEIGHT_LIMIT = 127
STORED_WEIGHT_ZERO = 128  # viper's loads are unsigned
HIDDEN_LIMIT = 8191
OUTPUT_LIMIT = 32767
MAX_WIDTH = 256
MAX_HIDDEN_LAYERS = 4
SIZE_FIELDS = MAX_HIDDEN_LAYERS + 2  # the rest of a file's shape belongs to its kind


def sizes_of(network: NetworkFile) -> list[int]:
    """The nodes in each layer, inputs first."""
    return [size for size in network.shape[:SIZE_FIELDS] if size]


def connections(sizes: Sequence[int]) -> int:
    return sum(inputs * outputs for inputs, outputs in pairwise(sizes))


def weight_bytes(sizes: Sequence[int]) -> int:
    """A byte for each connection and two for each bias."""
    return connections(sizes) + 2 * sum(sizes[1:])


def split(network: NetworkFile) -> list[tuple[bytes, bytes]]:
    """Each layer's biases and weights, as they are stored."""
    sizes = sizes_of(network)
    if len(sizes) < 2 or min(sizes) < 1 or weight_bytes(sizes) != len(network.weights):
        raise Problem("the network's layer sizes do not match its weights")
    stream = io.BytesIO(network.weights)
    return [(stream.read(2 * n), stream.read(inputs * n)) for inputs, n in pairwise(sizes)]


def size_rows(kind: str, sizes: Sequence[int]) -> dict[str, str]:
    """How big such a network is, in words."""
    return {
        "layers": " -> ".join(map(str, sizes)),
        "nodes": f"{sum(sizes):,}",
        "connections": f"{connections(sizes):,}",
        "weights": f"{weight_bytes(sizes):,} of {MAX_BYTES[kind]:,} bytes",
    }


def check_sizes(kind: str, sizes: Sequence[int]) -> None:
    """Refuse, before any training, a network that the board could not run."""
    if not 1 <= len(sizes) - 2 <= MAX_HIDDEN_LAYERS:
        raise Problem(f"layers must list from 1 to {MAX_HIDDEN_LAYERS} sizes")
    check_size(kind, weight_bytes(sizes))
