"""Teaches the network that the position a player chose beats the others within reach."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mcuchess.formats.netfile import NetworkFile
from mcuchess.problems import Problem
from mcuchess.progress import progress
from mcuchess.training.dense import Dense
from mcuchess.training.layers import ONE
from mcuchess.training.octavius import losses, summary
from mcuchess.training.octavius.bitboards import Bits
from mcuchess.training.octavius.encoding import INPUTS, Encoding
from mcuchess.training.octavius.games import Shards
from mcuchess.training.octavius.model import Model, Values, squashed
from mcuchess.training.octavius.positions import Indices, Positions
from mcuchess.training.octavius.recipe import MODES, Recipe
from mcuchess.training.octavius.sparse import first_sums
from mcuchess.training.octavius.watcher import Stopped, Watcher
from mcuchess.training.run import Run


class Batch(NamedTuple):
    """A row for each position: the move played, then other moves, then perhaps padding."""

    positions: Positions
    chosen: Indices
    moves: Indices
    stands_for: NDArray[np.float32]  # the legal moves that each represents; 0 for padding

    def boards(self) -> Bits:
        """After each move that is no padding."""
        rows, columns = self.stands_for.nonzero()
        return self.positions.after(self.chosen[rows], self.moves[rows, columns])

    def pairs(self) -> Iterator["Batch"]:
        """The move played with each other move in turn."""
        for column in range(1, self.moves.shape[1]):
            rows = self.stands_for[:, column] > 0
            moves = self.moves[rows][:, [0, column]]
            yield Batch(self.positions, self.chosen[rows], moves, np.ones(moves.shape, np.float32))


class Trainer:
    def __init__(self, recipe: Recipe, rng: np.random.Generator) -> None:
        self.recipe = recipe
        self.rng = rng
        self.network = Dense(summary.sizes_for(recipe))
        self.encoding = Encoding.of(recipe)
        self.optimiser = torch.optim.Adam(
            self.network.parameters(), betas=(recipe.momentum, 0.999), fused=True
        )
        self.shown: list[list[float]] = []  # the last step's nodes, for a move played and another
        _start_as_ladder(self.network)

    def start_from(self, file: NetworkFile) -> None:
        self.network.load_state_dict(Dense.from_file(file).state_dict())

    def export(self) -> NetworkFile:
        version, fields = self.encoding.stored()
        file = self.network.export("octavius", fields)
        return NetworkFile(file.kind, file.shape, file.weights, version)

    def batches(self, positions: Positions) -> Iterator[Batch]:
        starts = positions.starts()
        order = self.rng.permutation(len(positions))
        for chosen in np.array_split(order, -(-len(order) // self.recipe.batch)):
            others = positions.counts[chosen, None].astype(np.int64) - 1
            if self.recipe.every_move:
                picks = np.arange(others.max())
                shares = np.where(picks < others, 1.0, 0.0)
            else:
                # Evenly spaced from a random start, so that no move comes twice while others wait.
                count = self.recipe.alternatives
                spread = np.arange(count) + self.rng.random((len(chosen), 1))
                picks = (spread * others / count + self.rng.integers(others)).astype(np.int64)
                shares = (others / count).repeat(count, axis=1)
            first = ((0, 0), (1, 0))
            moves = starts[chosen, None] + np.pad(picks % others + 1, first)
            stands_for = np.pad(shares.astype(np.float32), first, constant_values=1)
            yield Batch(positions, chosen, moves, stands_for)

    def learn(self, batch: Batch, done: float) -> float:
        """With `done` of the run behind. Gives the raw mode's loss."""
        parts = list(batch.pairs()) if self.recipe.alternate else [batch]
        found = [self.step(part, done) for part in parts]
        return float(np.average(found, weights=[len(part.chosen) for part in parts]))

    def step(self, batch: Batch, done: float) -> float:
        stands_for = torch.from_numpy(batch.stands_for)
        nodes = torch.zeros(*stands_for.shape, self.recipe.outputs)
        nodes[stands_for > 0] = self._nodes(batch)
        self.shown = nodes[0, :2].tolist()
        loss, ranking = losses.total(nodes, stands_for, self.recipe)
        self.optimiser.param_groups[0]["lr"] = self.recipe.learning_rate * (1 - done)
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        self.network.clip()
        return ranking

    def _nodes(self, batch: Batch) -> Tensor:
        weights, siblings = self.network.first_weights(), batch.stands_for.nonzero()[1] > 0
        sums = first_sums(batch.boards(), siblings, self.encoding, weights)
        if self.recipe.noise:
            sums = sums + self.recipe.noise * torch.randn(len(sums), INPUTS) @ weights
        return 0.5 + 0.5 * torch.nn.functional.softsign(self.network.from_first_sums(sums))


class Exported(Model):
    """Its layers are run by the trainer's own code, on the run's threads."""

    def __init__(self, file: NetworkFile) -> None:
        super().__init__(file)
        self._network = Dense.from_file(file)

    def nodes(self, boards: Bits) -> Values:
        siblings = np.ones(len(boards), np.bool_)
        sums = first_sums(boards, siblings, self.encoding, self._network.first_weights())
        return squashed((self._network.from_first_sums(sums) * ONE).double().numpy())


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


def validate(model: Model, positions: Positions, recipe: Recipe) -> dict[str, float]:
    """The loss over all legal moves, how often each mode alone prefers the move played, and the
    share of positions that pass each test.
    """
    nodes = model.nodes_after(positions)
    starts = positions.starts()
    odds = np.exp(model.score(nodes, "raw") * (losses.MODE_LOSSES["raw"][1] / nodes.shape[1]))
    figures = {"validation_loss": -np.log(odds[starts] / np.add.reduceat(odds, starts)).mean()}
    for mode in MODES:
        keys = model.sort_key(nodes, mode)
        played = keys[starts]
        keys[starts] = -1
        figures[f"match_{mode}"] = (played > np.maximum.reduceat(keys, starts)).mean()
    scores = model.score(nodes, recipe.test_output)
    groups = {"played": scores[starts], "other": np.delete(scores, starts)}
    for (name, group), test in zip(groups.items(), recipe.tests(), strict=True):
        if test:
            figures[f"pass_{name}"] = ((group >= test[0]) & (group <= test[1])).mean()
    return figures


def train(
    files: Sequence[Path], recipe: Recipe, run: Run, start: NetworkFile | None, watcher: Watcher
) -> Path:
    """Run the epochs that are left, and return the network file.

    If the watcher raises Stopped, the checkpoint and the network are first written as they are.
    """
    trainer = Trainer(recipe, run.rng)
    if start:
        trainer.start_from(start)
    shards = Shards(run)
    resumed = run.restore(network=trainer.network, optimiser=trainer.optimiser)
    size = shards.count() if resumed else 0
    size = size or shards.fill(files, recipe, watcher)
    if not size:
        raise Problem("there is no position to learn from", "Check the games and the player.")
    place = resumed and resumed.get("place")
    run.save(place=place)  # so that a resumed run need not read the games again
    validation = shards.validation()
    run.log(f"Positions: {size:,} to train on, {len(validation):,} for validation")
    path = run.folder / "octavius.net"
    for epoch in range(len(run.history), recipe.epochs):
        place = place or {"rng": run.rng.bit_generator.state, "batches": 0, "seen": 0, "loss": 0.0}
        try:
            _epoch(trainer, shards, epoch, size, place, watcher)
        except Stopped:
            run.save(place=place)
            trainer.export().write(path)
            run.log(f"Stopped in epoch {epoch + 1}, after {place['seen']:,} positions")
            raise
        run.save(place=place)  # validation takes a while
        (file := trainer.export()).write(path)
        figures = validate(Exported(file), validation, recipe) if len(validation) else {}
        run.record(epoch=epoch + 1, loss=place["loss"] / size, **figures)
        run.save()
        watcher.ended_epoch(run)
        place = None
    return path


def _epoch(
    trainer: Trainer, shards: Shards, epoch: int, size: int, place: dict[str, Any], watcher: Watcher
) -> None:
    """`place` is kept up to date. Its first random state gives the same batches again."""
    epochs = trainer.recipe.epochs
    trainer.rng.bit_generator.state = place["rng"]
    batches = (batch for positions in shards.shuffled() for batch in trainer.batches(positions))
    with progress(f"epoch {epoch + 1} of {epochs}", size, "positions", place["seen"]) as advance:
        for batch in itertools.islice(batches, place["batches"], None):
            count = len(batch.chosen)
            loss = trainer.learn(batch, (epoch + place["seen"] / size) / epochs)
            place["batches"] += 1
            place["seen"] += count
            place["loss"] += count * loss
            advance(count)
            watcher.learnt(epoch + place["seen"] / size, loss, trainer.shown)
