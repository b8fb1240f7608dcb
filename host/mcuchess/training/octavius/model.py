"""Octavius's network as the firmware runs it: a board image in, output nodes and their score out.

It needs NumPy but not PyTorch, so the page's server can hold one.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import chess
import numpy as np
from numpy.typing import NDArray

from mcuchess.formats import netfile
from mcuchess.formats.netfile import NetworkFile
from mcuchess.training import layers
from mcuchess.training.layers import HIDDEN_LIMIT, ONE, OUTPUT_LIMIT, WEIGHT_ONE
from mcuchess.training.octavius.bitboards import Bits
from mcuchess.training.octavius.conditions import NODE_ONE
from mcuchess.training.octavius.image import image
from mcuchess.training.octavius.positions import Positions, seen_by_mover
from mcuchess.training.octavius.summary import check

Inputs = NDArray[np.float32]
Values = NDArray[np.float64]

THRESHOLD = 0.9
BOARDS_AT_ONCE = 2048


class Model:
    def __init__(self, file: NetworkFile) -> None:
        self.file = file
        self.sizes, self.encoding = check(file)
        self._layers = [
            (
                np.frombuffer(biases, "<i2").astype(np.float64),
                np.frombuffer(weights, np.uint8).reshape(-1, len(biases) // 2)
                - np.float32(layers.STORED_WEIGHT_ZERO),
            )
            for biases, weights in layers.split(file)
        ]

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(netfile.read(path, "octavius"))

    def sums(self, inputs: Inputs) -> Values:
        """The last layer, in 1024ths. The floats hold whole numbers, and so nothing is rounded."""
        values = inputs * np.float32(ONE)
        for biases, weights in self._layers:
            sums: Values = biases + np.floor(values @ weights / WEIGHT_ONE)
            values = sums.clip(0, HIDDEN_LIMIT)
        return sums.clip(-OUTPUT_LIMIT, OUTPUT_LIMIT)

    def outputs(self, inputs: Inputs) -> Values:
        """The output nodes, each between 0 and 1, for every row of `inputs`."""
        return squashed(self.sums(inputs))

    def nodes(self, boards: Bits) -> Values:
        return self.outputs(image(boards, self.encoding))

    def nodes_after(self, positions: Positions) -> Values:
        """The output nodes after every move of every position."""
        owners = np.arange(len(positions)).repeat(positions.counts)
        pieces = np.array_split(np.arange(len(owners)), len(owners) // BOARDS_AT_ONCE + 1)
        return np.concatenate([self.nodes(positions.after(owners[part], part)) for part in pieces])

    def rank(self, board: chess.Board, mode: str = "raw") -> list[tuple[chess.Move, Values]]:
        """The legal moves with their output nodes, best first."""
        if not (moves := list(board.legal_moves)):
            return []
        nodes = self.nodes(_after(board, moves))
        order = np.argsort(-self.sort_key(nodes, mode), kind="stable")
        return [(moves[index], nodes[index]) for index in order]

    def score(self, nodes: Values, mode: str) -> Values:
        return score(nodes, mode, self.encoding.invert_first_node)

    def sort_key(self, nodes: Values, mode: str) -> Values:
        """A number that orders moves as the firmware does: by score, then by raw sum."""
        scale: int = NODE_ONE * nodes.shape[-1]
        return self.score(nodes, mode) * scale + self.score(nodes, "raw")


def squashed(sums: Values) -> Values:
    """The output nodes, from the last layer's sums."""
    return (sums * (NODE_ONE // 2) // (ONE + abs(sums)) + NODE_ONE // 2) / NODE_ONE


def score(nodes: Values, mode: str, invert_first: bool) -> Values:
    """What an output mode makes of the nodes."""
    if mode == "threshold":
        return np.asarray((nodes >= THRESHOLD).sum(-1), np.float64)
    if mode == "highest":
        index, value = nodes.argmax(-1), nodes.max(-1)
        return np.asarray(np.where(invert_first & (index == 0), 1 - value, index + value))
    return np.asarray(nodes.sum(-1))


def _after(board: chess.Board, moves: Sequence[chess.Move]) -> Bits:
    """By python-chess, which also castles in Chess960."""
    rows = []
    for move in moves:
        board.push(move)
        rows.append(seen_by_mover(board))
        board.pop()
    return np.concatenate(rows)
