"""The NNUE and the piece-square tables in PyTorch, and their weights as the firmware reads them.

firmware/kernels/nnue.py and firmware/kernels/evaluate.py describe the features and the layouts.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from mcuchess.formats.netfile import NetworkFile
from mcuchess.problems import Problem
from mcuchess.training.labelling import RECORD

FEATURES = 768
HIDDEN = 32
OUTPUT_BUCKETS = 8
QUEEN_FEATURES = 4 << 7  # the first; only the kings' come after them
OTHER_PERSPECTIVE = 0x78  # swaps the colours and turns the ranks over
MIRROR = 0x07
CENTIPAWNS = 400  # for a model's output of 1

LANE_ZERO = 0x4000
LANE_ONE = 255
ROW_LIMIT = 1.9  # 32 pieces and the bias then stay inside an accumulator lane's 15 bits
OUTPUT_LIMIT = 4.7  # 64 full lanes then stay inside 31 bits
OUTPUT_BIAS = 512
OUTPUT_ONE = CENTIPAWNS * 2**14 / LANE_ONE**2  # the firmware shifts its total by 14
TABLE_BIAS = 0x4000
PHASES = (0, 2, 2, 2, 6, 0)  # by kind
FULL_PHASE = 32

_FEATURE = torch.arange(FEATURES)
_KIND_AND_COLOUR = _FEATURE >> 7 << 1 | _FEATURE >> 3 & 1
# Pawns on the end ranks weigh nothing, so feature 0 and its reflections can stand for "none".
_POSSIBLE = ((_FEATURE >> 4 != 0) & (_FEATURE >> 4 != 7)).float()[:, None]


@dataclass
class Positions:
    features: torch.Tensor  # [n, 32], highest first, then 0s; the side to move is White
    kings: torch.Tensor  # [n, 2]: the mover's king's square, then the other's
    scores: torch.Tensor  # [n], centipawns for the side to move

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: slice | torch.Tensor) -> "Positions":
        return Positions(self.features[rows], self.kings[rows], self.scores[rows])


def decode(data: bytes) -> Positions:
    """The positions in records that `labelling` wrote."""
    layout = np.dtype([("sets", "u1", (7, 8)), ("score", "<i2"), ("white", "u1")])
    assert layout.itemsize == RECORD.size
    records = np.frombuffer(data, layout)
    sets = np.unpackbits(records["sets"], axis=2, bitorder="little").astype(np.int16)
    kinds = (sets[:, :6] * np.arange(6, dtype=np.int16)[:, None]).sum(1, dtype=np.int16)
    squares = np.arange(64, dtype=np.int16)
    cells = kinds << 7 | (1 - sets[:, 6]) << 3 | squares + (squares & 56)
    cells ^= np.where(records["white"], 0, OTHER_PERSPECTIVE).astype(np.int16)[:, None]
    cells *= sets[:, :6].sum(1, dtype=np.int16)
    features = np.sort(cells)[:, :31:-1].copy()
    kings = features[:, :2]  # they have the highest numbers
    kings = np.where(kings[:, :1] & 8, kings[:, ::-1], kings) & 0x77
    scores = records["score"].astype(np.float32)
    return Positions(torch.from_numpy(features), torch.from_numpy(kings), torch.from_numpy(scores))


def load(shards: list[Path]) -> Positions:
    parts = [decode(path.read_bytes()) for path in shards]
    if not sum(map(len, parts)):
        raise Problem("the games gave no positions to train on")
    return Positions(
        torch.cat([part.features for part in parts]),
        torch.cat([part.kings for part in parts]),
        torch.cat([part.scores for part in parts]),
    )


def _quantised(weights: torch.Tensor, limit: float, one: float) -> torch.Tensor:
    """The weights as the firmware's integers will hold them, with a straight-through gradient."""
    weights = weights.clamp(-limit, limit)
    return weights + ((weights * one).round() / one - weights).detach()


class FeatureTransformer(nn.Module):
    """A row of weights a feature, factorised: rare squares learn from the part for their piece."""

    def __init__(self, width: int, spread: float) -> None:
        super().__init__()
        self.by_square = nn.Parameter(torch.randn(FEATURES, width) * spread)
        self.by_piece = nn.Parameter(torch.zeros(12, width))

    def forward(self) -> torch.Tensor:
        return (self.by_square + self.by_piece[_KIND_AND_COLOUR]) * _POSSIBLE


class _Accumulate(torch.autograd.Function):
    """`embedding_bag`, with a backward pass that is three times as fast on a CPU."""

    @staticmethod
    def forward(
        context: torch.autograd.Function, rows: torch.Tensor, features: torch.Tensor
    ) -> torch.Tensor:
        context.save_for_backward(features)
        return nn.functional.embedding_bag(features, rows, mode="sum")

    @staticmethod
    def backward(
        context: torch.autograd.Function, gradient: torch.Tensor
    ) -> tuple[torch.Tensor, None]:
        (features,) = context.saved_tensors
        flat = features.numpy().astype(np.int16).ravel()
        order = torch.from_numpy(np.argsort(flat, kind="stable") // features.shape[1])
        counts = torch.bincount(features.ravel(), minlength=FEATURES)
        starts = counts.cumsum(0) - counts
        return nn.functional.embedding_bag(order, gradient.contiguous(), starts, mode="sum"), None


class Nnue(nn.Module):
    """An accumulator for each perspective, a squared clipped ReLU, and output buckets."""

    def __init__(self) -> None:
        super().__init__()
        self.rows = FeatureTransformer(HIDDEN, 0.05)
        self.start = nn.Parameter(torch.full((HIDDEN,), 0.1))
        self.shared_output = nn.Parameter(torch.randn(2 * HIDDEN) * 0.1)
        self.outputs = nn.Parameter(torch.zeros(OUTPUT_BUCKETS, 2 * HIDDEN))
        self.constants = nn.Parameter(torch.zeros(OUTPUT_BUCKETS))
        self.activity = torch.zeros(())  # of the last batch; an idle unit costs the firmware less

    def _weights(self) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        return (
            _quantised(self.rows(), ROW_LIMIT, LANE_ONE),
            _quantised(self.start, ROW_LIMIT, LANE_ONE),
            _quantised(self.outputs + self.shared_output, OUTPUT_LIMIT, OUTPUT_ONE),
        )

    def forward(self, positions: Positions) -> torch.Tensor:
        """Centipawns for the side to move."""
        rows, start, outputs = self._weights()
        flips = (positions.kings >> 2 & 1) * MIRROR | torch.tensor([0, OTHER_PERSPECTIVE]).short()
        perspectives = (positions.features[:, None] ^ flips[:, :, None]).flatten(0, 1).int()
        hidden = nn.functional.hardtanh(_Accumulate.apply(rows, perspectives) + start, 0, 1)
        self.activity = hidden.mean()
        scores = (hidden * hidden).view(-1, 2 * HIDDEN) @ outputs.T + self.constants
        quarter = (positions.features.count_nonzero(1) - 1) >> 3
        bucket = 2 * quarter + (positions.features[:, 2] >= QUEEN_FEATURES)
        return scores.gather(1, bucket[:, None])[:, 0] * CENTIPAWNS

    def export(self) -> NetworkFile:
        rows, start, outputs = (weights.detach().numpy() for weights in self._weights())
        lanes = np.rint(np.vstack([rows, start]) * LANE_ONE).astype(np.int64)
        lanes[-1] += LANE_ZERO
        words = (lanes[:, ::2] + (lanes[:, 1::2] << 16)).astype("<i4")
        last = np.zeros((OUTPUT_BUCKETS, 2 * HIDDEN + 2))
        last[:, :-2] = outputs * OUTPUT_ONE + OUTPUT_BIAS
        last[:, -2] = self.constants.detach().numpy() * CENTIPAWNS + 32 * OUTPUT_BIAS
        weights = words.tobytes() + np.rint(last).astype("<u2").tobytes()
        return NetworkFile("engine", (FEATURES, HIDDEN, OUTPUT_BUCKETS), weights)


class PieceSquareTables(nn.Module):
    """Tapered from opening to endgame. Black's are White's, flipped."""

    def __init__(self) -> None:
        super().__init__()
        self.rows = FeatureTransformer(2, 0.0)
        self.tempo = nn.Parameter(torch.zeros(1))

    def _weights(self) -> torch.Tensor:
        rows = self.rows()
        return (rows - rows[_FEATURE ^ OTHER_PERSPECTIVE]) * CENTIPAWNS

    def forward(self, positions: Positions) -> torch.Tensor:
        features = positions.features.int()
        opening, ending = _Accumulate.apply(self._weights(), features).T
        phase = torch.tensor(PHASES)[features >> 7].sum(1).clamp(max=FULL_PHASE) / FULL_PHASE
        return ending + (opening - ending) * phase + self.tempo * CENTIPAWNS

    def export(self) -> NetworkFile:
        weights = torch.cat([self._weights().T.ravel(), self.tempo * CENTIPAWNS]).detach().numpy()
        return NetworkFile(
            "engine", (FEATURES, 0, 0), (np.rint(weights) + TABLE_BIAS).astype("<u2").tobytes()
        )
