"""Fits the engine's evaluations to labelled positions.

One network first learns from all of them. Each input bucket then starts as a copy of it, and goes
on with the positions that a search meets from a root of that bucket's phases.
"""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from mcuchess.formats import nnue
from mcuchess.problems import Problem
from mcuchess.progress import track
from mcuchess.training.engine_backprop import RECORDS, Records, phases_of
from mcuchess.training.engine_net import Nnue, PieceSquareTables
from mcuchess.training.run import Run

WIDTHS = {"engine": 32, "engine-wide": 64}
BUCKET_PHASES = (17, 8)  # at or below which the second and the third bucket play
FADING = 0.75  # for each point of phase below a bucket's, the share of positions that it still gets
LEAST_SHARE = 0.03  # of any phase, which long exchanges and promotions reach
BATCH = 8192
LEARNING_RATE = 0.004  # much more kills units
BUCKET_LEARNING_RATE = 0.002
WEIGHT_DECAY = 0.01
TABLE_POSITIONS = 4_000_000  # a linear model has settled by then
TABLE_LEARNING_RATE = 0.006


class Data(NamedTuple):
    training: Records
    validation: Records


@dataclass
class Stage:
    """One model's training, over which its learning rate falls to 0."""

    name: str
    model: Nnue | PieceSquareTables
    data: Data
    epochs: int
    rate: float
    parent: Nnue | None = None  # whose weights it starts with

    def __post_init__(self) -> None:
        parameters = self.model.parameters()
        self.optimiser = torch.optim.AdamW(parameters, weight_decay=WEIGHT_DECAY, fused=True)

    def train_epoch(self, epoch: int, rng: np.random.Generator) -> float:
        if self.parent and not epoch:
            self.model.load_state_dict(self.parent.state_dict())
        records, total = self.data.training, 0.0
        starts = rng.permutation(np.arange(0, len(records), BATCH))
        for step, start in enumerate(track(starts, self.name, len(starts), "batches")):
            done = (epoch + step / len(starts)) / self.epochs
            self.optimiser.param_groups[0]["lr"] = self.rate * (1 - done)
            self.optimiser.zero_grad()
            total += self.model.backpropagate(records[start : start + BATCH])
            self.optimiser.step()
        return total / len(starts)


def load(shards: list[Path], rng: np.random.Generator) -> Records:
    """Shuffled once, so that any run of them is a fair batch."""
    records = np.concatenate([np.fromfile(path, RECORDS) for path in shards])
    if not len(records):
        raise Problem("the games gave no positions to train on")
    return records.take(rng.permutation(len(records)))


def bucket_share(records: Records, high: int, low: int, rng: np.random.Generator) -> Records:
    """Those for the bucket whose roots have a phase from `high` down to `low`."""
    phases = np.minimum(phases_of(records), nnue.FULL_PHASE)
    every = np.arange(nnue.FULL_PHASE + 1)
    shares = np.maximum(FADING ** np.maximum(low - every, 0) * (every <= high), LEAST_SHARE)
    chosen = records.compress(rng.random(len(records)) < shares[phases])
    return chosen if len(chosen) else records


def _network_stages(name: str, data: Data, shares: list[Data], epochs: int) -> list[Stage]:
    """The network for all positions, then each input bucket."""
    parent = Nnue(WIDTHS[name])
    stages = [Stage(name, parent, data, epochs, LEARNING_RATE)]
    for number, share in enumerate(shares, 1):
        bucket = Nnue(WIDTHS[name])
        stages.append(
            Stage(f"{name} bucket {number}", bucket, share, epochs, BUCKET_LEARNING_RATE, parent)
        )
    return stages


def fit(run: Run, shards: list[Path], epochs: int) -> None:
    """Write engine.net, engine-wide.net and tables.net to the run's folder.

    The first shard, whole games, is kept for validation; a lone shard has to serve for both.
    """
    data = Data(load(shards[1:] or shards, run.rng), load(shards[:1], run.rng))
    run.log(f"{len(data.training)} positions to train on, {len(data.validation)} to validate")
    shares = [
        Data(*(bucket_share(records, high, below + 1, run.rng) for records in data))
        for high, below in pairwise((nnue.FULL_PHASE, *BUCKET_PHASES, -1))
    ]
    networks = {name: _network_stages(name, data, shares, epochs) for name in WIDTHS}
    few = Data(data.training[:TABLE_POSITIONS], data.validation[: 8 * BATCH])
    tables = PieceSquareTables()
    networks["tables"] = [Stage("tables", tables, few, 1, TABLE_LEARNING_RATE)]

    stages = [stage for group in networks.values() for stage in group]
    run.restore(
        **{stage.name: stage.model for stage in stages},
        **{f"{stage.name} optimiser": stage.optimiser for stage in stages},
    )
    schedule = [(stage, epoch) for stage in stages for epoch in range(stage.epochs)]
    for stage, epoch in schedule[len(run.history) :]:
        if not epoch:
            run.log(f"training {stage.name}")
        loss = stage.train_epoch(epoch, run.rng)
        with torch.no_grad():
            held_out = stage.model.backpropagate(stage.data.validation)
        run.record(epoch=len(run.history) + 1, training=1000 * loss, validation=1000 * held_out)
        run.save()
    run.plot({"Squared error x 1000": ["training", "validation"]})

    for name in WIDTHS:
        buckets = [s.model.export() for s in networks[name][1:] if isinstance(s.model, Nnue)]
        nnue.pack(buckets, BUCKET_PHASES).write(run.folder / f"{name}.net")
    tables.export().write(run.folder / "tables.net")
    run.log(f"wrote engine.net, engine-wide.net and tables.net in {run.folder}")
