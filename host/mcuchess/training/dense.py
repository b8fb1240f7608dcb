"""A multilayer perceptron with quantisation-aware training, so exporting it loses nothing."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from mcuchess.formats.netfile import NetworkFile
from mcuchess.training import layers
from mcuchess.training.layers import HIDDEN_LIMIT, ONE, OUTPUT_LIMIT, WEIGHT_LIMIT, WEIGHT_ONE


class Dense(nn.Module):
    """Clipped-ReLU layers and a linear last one.

    Weights are rounded as the firmware holds them, with gradients passed straight through.
    In `eval` mode node values are rounded too, and the outputs equal the firmware's.
    """

    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__()
        self.sizes = list(sizes)
        self.weights = nn.ParameterList(
            torch.randn(inputs, outputs) * min(inputs, layers.MAX_WIDTH) ** -0.5
            for inputs, outputs in pairwise(sizes)
        )
        self.biases = nn.ParameterList(torch.zeros(outputs) for outputs in sizes[1:])

    def forward(self, values: Tensor) -> Tensor:
        return self.from_first_sums(values @ self.first_weights())

    def first_weights(self) -> Tensor:
        return _quantised(self.weights[0], WEIGHT_ONE)

    def from_first_sums(self, values: Tensor) -> Tensor:
        """The outputs, given the inputs times `first_weights`."""
        for index, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            if index:
                values = nn.functional.hardtanh(values, 0, HIDDEN_LIMIT / ONE)
                values = torch.addmm(_quantised(bias, ONE), values, _quantised(weight, WEIGHT_ONE))
            else:
                values = values + _quantised(bias, ONE)
            if not self.training:
                values = torch.floor(values * ONE) / ONE
        return values.clamp(-OUTPUT_LIMIT / ONE, OUTPUT_LIMIT / ONE)

    @torch.no_grad()
    def clip(self) -> None:
        """Keep the parameters within what the file can hold. Call it after each step."""
        for weight, bias in zip(self.weights, self.biases, strict=True):
            weight.clamp_(-WEIGHT_LIMIT / WEIGHT_ONE, WEIGHT_LIMIT / WEIGHT_ONE)
            bias.clamp_(-OUTPUT_LIMIT / ONE, OUTPUT_LIMIT / ONE)

    def export(self, kind: str, extra: Sequence[int] = ()) -> NetworkFile:
        """The network as a file; `extra` follows the layer sizes in its shape."""
        self.clip()
        parts = []
        for weight, bias in zip(self.weights, self.biases, strict=True):
            parts.append(np.rint(bias.detach().numpy() * ONE).astype("<i2").tobytes())
            stored = np.rint(weight.detach().numpy() * WEIGHT_ONE) + layers.STORED_WEIGHT_ZERO
            parts.append(stored.astype(np.uint8).tobytes())
        padding = [0] * (layers.SIZE_FIELDS - len(self.sizes))
        return NetworkFile(kind, (*self.sizes, *padding, *extra), b"".join(parts))

    @classmethod
    def from_file(cls, network: NetworkFile) -> "Dense":
        """The inverse of `export`, in `eval` mode and without gradients."""
        parts = layers.split(network)
        model = cls(layers.sizes_of(network))
        model.eval().requires_grad_(False)
        for weight, bias, (biases, weights) in zip(model.weights, model.biases, parts, strict=True):
            bias.copy_(torch.tensor(np.frombuffer(biases, "<i2")) / ONE)
            stored = torch.tensor(np.frombuffer(weights, np.uint8)).view_as(weight)
            weight.copy_(stored.float() - layers.STORED_WEIGHT_ZERO)
            weight.div_(WEIGHT_ONE)
        return model


def _quantised(parameter: Tensor, unit: int) -> Tensor:
    rounded = torch.round(parameter.detach() * unit) / unit
    return rounded + (parameter - parameter.detach()) if torch.is_grad_enabled() else rounded
