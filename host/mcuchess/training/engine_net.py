"""The NNUE and the piece-square tables in PyTorch, and their weights as the firmware reads them.

firmware/kernels/nnue.py and firmware/kernels/psqt.py describe the features and the layouts.
"""

import numpy as np
import torch
from torch import nn

from mcuchess.formats.netfile import NetworkFile
from mcuchess.formats.nnue import FEATURES, OUTPUT_BUCKETS, ROW_STEP, Weights
from mcuchess.training.engine_backprop import (
    CENTIPAWNS,
    OTHER_PERSPECTIVE,
    SIGMOID_SCALE,
    Floats,
    Records,
    backpropagate,
    features_of,
)

LANE_ONE = 255
ROW_ONE = LANE_ONE / ROW_STEP
ROW_LIMIT = 121 / ROW_ONE  # 32 pieces and the bias then stay inside an accumulator lane's 15 bits
OUTPUT_ONE = CENTIPAWNS * 2**14 / LANE_ONE**2  # the firmware shifts its total by 14
OUTPUT_SUM = 32_768  # of a bucket's weights at most, so that full lanes stay inside 31 bits
RESULT_SHARE = 0.1  # of the target, in the engine's own games; Stockfish's score is the rest
SPARSITY_PENALTY = 0.001  # an idle unit costs the firmware less

TABLE_BIAS = 0x4000
PHASES = (0, 2, 2, 2, 6, 0)  # by kind
FULL_PHASE = 32

_FEATURE = torch.arange(FEATURES)
_KIND_AND_COLOUR = _FEATURE >> 7 << 1 | _FEATURE >> 3 & 1
# Pawns on the end ranks weigh nothing, so feature 0 and its reflections can stand for "none".
_POSSIBLE = ((_FEATURE >> 4 != 0) & (_FEATURE >> 4 != 7)).float()[:, None]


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


class Nnue(nn.Module):
    """An accumulator for each perspective, a squared clipped ReLU, and output buckets."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.rows = FeatureTransformer(hidden, 0.05)
        self.biases = nn.Parameter(torch.full((hidden,), 0.1))
        self.shared_output = nn.Parameter(torch.randn(2 * hidden) * 0.1)
        self.outputs = nn.Parameter(torch.zeros(OUTPUT_BUCKETS, 2 * hidden))
        self.constants = nn.Parameter(torch.zeros(OUTPUT_BUCKETS))

    def _weights(self) -> tuple[torch.Tensor, ...]:
        output_limit = OUTPUT_SUM // len(self.shared_output) / OUTPUT_ONE
        return (
            _quantised(self.rows(), ROW_LIMIT, ROW_ONE),
            _quantised(self.biases, ROW_LIMIT, LANE_ONE),
            _quantised(self.outputs + self.shared_output, output_limit, OUTPUT_ONE),
            self.constants,
        )

    def _pass(self, records: Records) -> tuple[Floats, float]:
        weights = self._weights()
        arrays = tuple(part.detach().numpy() for part in weights)
        gradients = tuple(map(np.zeros_like, arrays))
        scores = np.empty(len(records), np.float32)
        loss = backpropagate(records, arrays, gradients, scores, RESULT_SHARE, SPARSITY_PENALTY)
        if torch.is_grad_enabled():
            means = [torch.from_numpy(part / len(records)) for part in gradients]
            torch.autograd.backward(weights, means)
        return scores, loss / len(records)

    def forward(self, records: Records) -> torch.Tensor:
        """Centipawns for the side to move."""
        with torch.no_grad():
            return torch.from_numpy(self._pass(records)[0])

    def backpropagate(self, records: Records) -> float:
        """Add the mean loss's gradients, unless they are off, and give it."""
        return self._pass(records)[1]

    def export(self) -> Weights:
        ones = (LANE_ONE, LANE_ONE, OUTPUT_ONE, CENTIPAWNS)
        parts = zip(self._weights(), ones, strict=True)
        return Weights.of(*((part * one).round().int().numpy() for part, one in parts))


class PieceSquareTables(nn.Module):
    """Tapered from opening to endgame. Black's are White's, flipped."""

    def __init__(self) -> None:
        super().__init__()
        self.rows = FeatureTransformer(2, 0.0)
        self.tempo = nn.Parameter(torch.zeros(1))

    def _weights(self) -> torch.Tensor:
        rows = self.rows()
        return (rows - rows[_FEATURE ^ OTHER_PERSPECTIVE]) * CENTIPAWNS

    def forward(self, records: Records) -> torch.Tensor:
        features = torch.from_numpy(features_of(records))
        opening, ending = nn.functional.embedding_bag(features, self._weights(), mode="sum").T
        phase = torch.tensor(PHASES)[features >> 7].sum(1).clamp(max=FULL_PHASE) / FULL_PHASE
        return ending + (opening - ending) * phase + self.tempo * CENTIPAWNS

    def backpropagate(self, records: Records) -> float:
        """Add the mean loss's gradients, unless they are off, and give it."""
        labels = torch.from_numpy(records["score"].astype(np.float32))
        chances = torch.sigmoid(torch.stack([self(records), labels]) / SIGMOID_SCALE)
        loss = (chances[0] - chances[1]).square().mean()
        if torch.is_grad_enabled():
            loss.backward()
        return float(loss.item())

    def export(self) -> NetworkFile:
        weights = torch.cat([self._weights().T.ravel(), self.tempo * CENTIPAWNS]).detach().numpy()
        return NetworkFile(
            "engine", (FEATURES, 0, 0), (np.rint(weights) + TABLE_BIAS).astype("<u2").tobytes()
        )
