"""Octavius's network on the PC: board image in, output nodes and their three readings out."""

from pathlib import Path

import chess
import numpy as np
import torch
from torch import Tensor

from mcuchess.formats import netfile
from mcuchess.formats.netfile import NetworkFile
from mcuchess.problems import Problem
from mcuchess.training.dense import Dense
from mcuchess.training.layers import ONE, SIZE_FIELDS
from mcuchess.training.octavius.image import INPUTS, image
from mcuchess.training.octavius.positions import Bits, Collector, Positions
from mcuchess.training.octavius.recipe import Activations

NODE_ONE = 32768  # an output node's 1.0 in the firmware
THRESHOLD = 0.9
MODES = ("raw", "threshold", "highest")
BOARDS_AT_ONCE = 2048


class Model:
    def __init__(self, network: Dense, activations: Activations) -> None:
        self.network = network
        self.activations = activations

    @classmethod
    def read(cls, path: Path) -> "Model":
        file = netfile.read(path, "octavius")
        if file.shape[0] != INPUTS:
            raise Problem(f"{path} was made for another board image")
        return cls(Dense.from_file(file), Activations(*file.shape[SIZE_FIELDS:]))

    def export(self) -> NetworkFile:
        return self.network.export("octavius", self.activations)

    def nodes(self, boards: Bits, noise: float = 0) -> Tensor:
        """The output nodes, each between 0 and 1, for every column of `boards`."""
        inputs = torch.from_numpy(image(boards, self.activations))
        if noise:
            inputs += noise * torch.randn_like(inputs)
        sums: Tensor = self.network(inputs)
        if self.network.training:
            return 0.5 + 0.5 * torch.nn.functional.softsign(sums)
        whole = (sums * ONE).long()
        return (whole * (NODE_ONE // 2) // (ONE + whole.abs()) + NODE_ONE // 2) / NODE_ONE

    @torch.no_grad()
    def nodes_after(self, positions: Positions) -> Tensor:
        """The output nodes after every move of every position."""
        owners = np.arange(len(positions)).repeat(positions.counts)
        pieces = np.array_split(np.arange(len(owners)), len(owners) // BOARDS_AT_ONCE + 1)
        return torch.cat([self.nodes(positions.after(owners[moves], moves)) for moves in pieces])

    def rank(self, board: chess.Board, mode: str = "raw") -> list[tuple[chess.Move, Tensor]]:
        """The legal moves with their output nodes, best first."""
        moves = list(board.legal_moves)
        collector = Collector()
        collector.add(board, moves)
        nodes = self.nodes_after(collector.positions())
        order = sort_key(nodes, mode).argsort(descending=True, stable=True).tolist()
        return [(moves[index], nodes[index]) for index in order]


def score(nodes: Tensor, mode: str) -> Tensor:
    """What an output mode makes of the nodes."""
    if mode == "threshold":
        return (nodes >= THRESHOLD).sum(-1).float()
    if mode == "highest":
        value, index = nodes.max(-1)
        return index + value
    return nodes.sum(-1)


def sort_key(nodes: Tensor, mode: str) -> Tensor:
    """A number that orders moves as the firmware does: by score, then by raw sum."""
    return score(nodes, mode).double() * NODE_ONE * nodes.shape[-1] + score(nodes, "raw")


def smooth_score(nodes: Tensor, mode: str) -> Tensor:
    """`score` with its steps rounded off, so that it has a gradient."""
    if mode == "threshold":
        return torch.sigmoid((nodes - THRESHOLD) * 60).sum(-1)
    if mode == "highest":
        return (torch.softmax(nodes * 60, -1) * (torch.arange(nodes.shape[-1]) + nodes)).sum(-1)
    return nodes.sum(-1)
