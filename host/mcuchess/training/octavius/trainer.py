"""Teaches the network that the position a player chose beats the others within reach."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from mcuchess.problems import Problem
from mcuchess.progress import progress
from mcuchess.training.dense import Dense
from mcuchess.training.octavius import image
from mcuchess.training.octavius.games import Shards
from mcuchess.training.octavius.model import MODES, Model, score, smooth_score, sort_key
from mcuchess.training.octavius.positions import Bits, Positions
from mcuchess.training.octavius.recipe import Activations, Recipe
from mcuchess.training.run import Run

# For each output mode: its share of the loss, and the log-odds that its whole range stands for.
MODE_LOSSES = {"raw": (1.0, 48), "threshold": (0.15, 24), "highest": (0.15, 24)}
TARGET_SHARE = 0.5


class Trainer:
    def __init__(self, recipe: Recipe, rng: np.random.Generator) -> None:
        self.recipe = recipe
        self.rng = rng
        self.network = Dense([image.INPUTS, *recipe.layers, recipe.outputs])
        self.model = Model(self.network, Activations.of(recipe))
        self.optimiser = torch.optim.Adam(
            self.network.parameters(), betas=(recipe.momentum, 0.999), fused=True
        )
        _start_as_ladder(self.network)

    def start_from(self, model: Model) -> None:
        if (model.network.sizes, model.activations) != (self.network.sizes, self.model.activations):
            raise Problem(
                "the network to start from has other layers, outputs or activations",
                "Give the ones that it was trained with; `mcuchess network show` lists them.",
            )
        self.network.load_state_dict(model.network.state_dict())

    def batches(self, positions: Positions) -> Iterator[tuple[Bits, Tensor]]:
        """The boards after each move played and after some others, and how many others exist."""
        starts = positions.starts()
        order = self.rng.permutation(len(positions))
        for chosen in np.array_split(order, -(-len(order) // self.recipe.batch)):
            others = positions.counts[chosen, None].astype(np.int64) - 1
            # Evenly spaced from a random start, so that no move comes twice while others wait.
            spread = np.arange(self.recipe.alternatives) + self.rng.random((len(chosen), 1))
            picks = spread * others / self.recipe.alternatives + self.rng.integers(others)
            moves = starts[chosen, None] + np.pad(
                picks.astype(np.int64) % others + 1, ((0, 0), (1, 0))
            )
            boards = positions.after(chosen.repeat(moves.shape[1]), moves.ravel())
            yield boards, torch.from_numpy(others)

    def step(self, boards: Bits, others: Tensor, done: float) -> float:
        """Learn from a batch, with `done` of the run behind; return the raw mode's loss."""
        nodes = self.model.nodes(boards, self.recipe.noise).view(
            len(others), -1, self.recipe.outputs
        )
        # Each sampled move stands for several, which makes this an estimate of the full softmax.
        weight = (others / self.recipe.alternatives).log() * (torch.arange(nodes.shape[1]) > 0)
        losses = {
            mode: -(_log_odds(nodes, mode) + weight).log_softmax(1)[:, 0].mean() for mode in MODES
        }
        mean = nodes.mean(-1)
        shortfall = (self.recipe.played_target - mean[:, 0]).relu().square().mean()
        excess = (mean[:, 1:] - self.recipe.other_target).relu().square().mean()
        loss = TARGET_SHARE * (shortfall + excess)
        for mode, (share, _) in MODE_LOSSES.items():
            loss = loss + share * losses[mode]
        self.optimiser.param_groups[0]["lr"] = self.recipe.learning_rate * (1 - done)
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        self.network.clip()
        return float(losses["raw"].item())


def _log_odds(nodes: Tensor, mode: str) -> Tensor:
    return smooth_score(nodes, mode) * (MODE_LOSSES[mode][1] / nodes.shape[-1])


@torch.no_grad()
def _start_as_ladder(network: Dense) -> None:
    """Make each output node steeper and later than the one before.

    The sum, the count over the threshold and the highest node then all rise together, which
    training would be slow to find from random weights.
    """
    weight, bias = network.weights[-1], network.biases[-1]
    rungs = torch.linspace(0, 1, len(bias))
    weight.copy_(weight[:, :1] * (0.5 + 3 * rungs))
    bias.copy_(5 - 4 * rungs - 8 * rungs**2)


def validate(model: Model, positions: Positions) -> dict[str, float]:
    """The loss over all legal moves, and how often each mode alone prefers the move played."""
    nodes = model.nodes_after(positions)
    starts = positions.starts()
    odds = (score(nodes, "raw").double() * (MODE_LOSSES["raw"][1] / nodes.shape[1])).exp().numpy()
    figures = {"validation_loss": -np.log(odds[starts] / np.add.reduceat(odds, starts)).mean()}
    for mode in MODES:
        keys = sort_key(nodes, mode).numpy()
        played = keys[starts]
        keys[starts] = -1
        figures[f"match_{mode}"] = (played > np.maximum.reduceat(keys, starts)).mean()
    return figures


def train(files: Sequence[Path], recipe: Recipe, run: Run, start: Model | None = None) -> Path:
    """Run the epochs that are left, and return the network file."""
    trainer = Trainer(recipe, run.rng)
    if start:
        trainer.start_from(start)
    shards = Shards(run)
    resumed = run.restore(network=trainer.network, optimiser=trainer.optimiser)
    size = shards.count() if resumed else 0
    size = size or shards.fill(files, recipe)
    if not size:
        raise Problem("there is no position to learn from", "Check the files and --player.")
    run.save()  # so that a resumed run need not read the games again
    validation = shards.validation()
    run.log(f"Positions: {size:,} to train on, {len(validation):,} for validation")
    path = run.folder / "octavius.net"
    for epoch in range(len(run.history), recipe.epochs):
        loss = _epoch(trainer, shards, epoch, size)
        trainer.model.export().write(path)
        figures = validate(Model.read(path), validation) if len(validation) else {}
        run.record(epoch=epoch + 1, loss=loss, **figures)
        panels = {"Loss": ["loss"]}
        if figures:
            panels["Loss"].append("validation_loss")
            panels["Picks the move played"] = [f"match_{mode}" for mode in MODES]
        run.plot(panels)
        run.save()
    return path


def _epoch(trainer: Trainer, shards: Shards, epoch: int, size: int) -> float:
    epochs = trainer.recipe.epochs
    seen, total = 0, 0.0
    with progress(f"epoch {epoch + 1} of {epochs}", size, "positions") as advance:
        for positions in shards.shuffled():
            for boards, others in trainer.batches(positions):
                total += len(others) * trainer.step(boards, others, (epoch + seen / size) / epochs)
                seen += len(others)
                advance(len(others))
    return total / size
