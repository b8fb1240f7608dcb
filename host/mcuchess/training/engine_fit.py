"""Fits the engine's evaluations to labelled positions."""

import math
from pathlib import Path

import torch

from mcuchess.progress import progress
from mcuchess.training.engine_net import Nnue, PieceSquareTables, Positions, load
from mcuchess.training.run import Run

BATCH = 8192
LEARNING_RATE = 0.006
WEIGHT_DECAY = 0.01
SPARSITY_PENALTY = 0.001
TABLE_EPOCHS = 1  # a linear model has settled by then
SIGMOID_SCALE = 260  # centipawns that multiply the odds of winning by e
VALIDATION_SHARDS = 2


def _loss(model: Nnue | PieceSquareTables, positions: Positions) -> torch.Tensor:
    """Errors count as winning chances, so those in a decided game matter little."""
    chances = torch.sigmoid(model(positions) / SIGMOID_SCALE)
    return (chances - torch.sigmoid(positions.scores / SIGMOID_SCALE)).square().mean()


def _train_epoch(
    model: Nnue | PieceSquareTables,
    optimiser: torch.optim.Optimizer,
    positions: Positions,
    epoch: int,
    epochs: int,
) -> float:
    batches = torch.randperm(len(positions)).split(BATCH)
    total = 0.0
    with progress(f"epoch {epoch + 1}", len(positions), "positions") as advance:
        for number, rows in enumerate(batches):
            done = (epoch + number / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 + math.cos(math.pi * done)) / 2
            loss = _loss(model, positions[rows])
            optimiser.zero_grad()
            (loss + SPARSITY_PENALTY * getattr(model, "activity", 0)).backward()
            optimiser.step()
            total += loss.item()
            advance(len(rows))
    return total / len(batches)


def _optimiser(model: Nnue | PieceSquareTables) -> torch.optim.Optimizer:
    return torch.optim.AdamW(model.parameters(), weight_decay=WEIGHT_DECAY, fused=True)


def fit(run: Run, shards: list[Path], epochs: int) -> None:
    """Write engine.net and tables.net to the run's folder.

    The first shards, whole games, are kept for validation; a lone shard has to serve for both.
    """
    kept = min(VALIDATION_SHARDS, len(shards) - 1)
    training, validation = load(shards[kept:]), load(shards[: kept or 1])
    run.log(f"{len(training)} positions to train on, {len(validation)} to validate")

    network = Nnue()
    optimiser = _optimiser(network)
    run.restore(network=network, optimiser=optimiser)
    for epoch in range(len(run.history), epochs):
        loss = _train_epoch(network, optimiser, training, epoch, epochs)
        held_out = _loss(network, validation).item()
        run.record(epoch=epoch + 1, training=1000 * loss, validation=1000 * held_out)
        run.save()
    run.plot({"Squared error x 1000": ["training", "validation"]})
    network.export().write(run.folder / "engine.net")

    tables = PieceSquareTables()
    optimiser = _optimiser(tables)
    for epoch in range(TABLE_EPOCHS):
        _train_epoch(tables, optimiser, training, epoch, TABLE_EPOCHS)
    run.log(f"tables: validation {1000 * _loss(tables, validation).item():.4f}")
    tables.export().write(run.folder / "tables.net")
    run.log(f"wrote engine.net and tables.net in {run.folder}")
