"""The number formats and file layout of a layered network, as firmware/kernels/dense.py runs it."""

from collections.abc import Sequence
from itertools import pairwise

from mcuchess.formats.netfile import NetworkFile, check_size
from mcuchess.problems import Problem

ONE = 1024  # a node's value of 1.0; biases use the same unit
WEIGHT_ONE = 128  # a weight of 1.0
WEIGHT_LIMIT = 127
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


def check_sizes(kind: str, sizes: Sequence[int]) -> None:
    """Refuse, before any training, a network that the board could not run."""
    if not 1 <= len(sizes) - 2 <= MAX_HIDDEN_LAYERS:
        raise Problem(f"layers must list from 1 to {MAX_HIDDEN_LAYERS} sizes")
    check_size(kind, weight_bytes(sizes))
