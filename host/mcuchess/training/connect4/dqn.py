"""Deep Q-learning by self-play. The only reward is 1 for the move that makes four.

One network plays both sides, so a move is worth minus the value of the best reply. The rules are
known, so every move of a position gets a target, and the move played gets Watkins's lambda-return.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mcuchess.progress import progress
from mcuchess.training.connect4 import games, lookahead
from mcuchess.training.connect4.games import COLUMNS, Columns, Games
from mcuchess.training.connect4.lookahead import INPUTS, OUTPUTS, Values
from mcuchess.training.connect4.recipe import Recipe
from mcuchess.training.dense import Dense
from mcuchess.training.run import Run

FILE_VERSION = 2
Q_SCALE = 4  # the output that stands for a Q-value of 1, so that small weights keep their digits
GAMES_A_STEP = 8
MEASURED_GAMES = 2000
FINAL_RATE = 0.02  # of the learning rate, reached at the last step


def outputs(network: Dense, positions: Games) -> Tensor:
    """The side to move's seven outputs, as Q-values that are not yet clipped."""
    inputs = torch.from_numpy(lookahead.inputs(positions))
    both = network(inputs)
    return torch.where(inputs[:, -1:] > 0, both[:, COLUMNS:], both[:, :COLUMNS]) / Q_SCALE


@torch.no_grad()
def q_values(network: Dense, positions: Games) -> Values:
    """The outputs, but the rules put a four above them all, and a loss at once below."""
    settled = lookahead.settled(positions)
    return np.where(np.isnan(settled), outputs(network, positions).numpy(), 100 * settled)


def q_targets(network: Dense, positions: Games, discount: float) -> Values:
    """Each move's one-step target; -inf for a full column."""
    targets, reached, factors = lookahead.successors(positions, discount)
    targets[np.isnan(targets)] = factors * q_values(network, reached).max(axis=1).clip(-1, 1)
    return targets


def add_returns(plies: list[tuple[Games, Values, Columns]], recipe: Recipe) -> None:
    """Mix what followed into each played move's target, from the games' ends backwards.

    A ply holds the positions of the games that still go on, their targets and the moves played.
    What follows a move that was not the best says nothing of the moves before it.
    """
    following = np.zeros(0, np.float32)
    for positions, targets, columns in reversed(plies):
        values = targets.max(axis=1)
        rows = np.flatnonzero(~positions.play(columns).over())
        played = targets[rows, columns[rows]]
        change = recipe.trace_decay * (-recipe.discount * following - played)
        targets[rows, columns[rows]] += change
        values[rows] += np.where(played == values[rows], change, 0)
        following = values


class ReplayBuffer:
    """The latest positions, with their moves' targets."""

    def __init__(self, capacity: int) -> None:
        self.positions = Games.new(capacity)
        self.targets = np.zeros((capacity, COLUMNS), np.float32)
        self.added = 0

    def add(self, positions: Games, targets: Values) -> None:
        places = np.arange(self.added, self.added + len(targets)) % len(self.targets)
        self.positions.own[places], self.positions.other[places] = positions
        self.targets[places] = targets
        self.added += len(targets)

    def sample(self, count: int, rng: np.random.Generator) -> tuple[Games, Values]:
        """Random entries, half of them mirrored."""
        places = rng.integers(min(self.added, len(self.targets)), size=count)
        mirror = rng.random(count) < 0.5
        targets = self.targets[places]
        targets[mirror] = targets[mirror, ::-1]
        return self.positions.select(places).mirrored(mirror), targets


class Learner:
    """The network, and what its games have taught so far."""

    def __init__(self, recipe: Recipe, rng: np.random.Generator) -> None:
        self.recipe = recipe
        self.rng = rng
        self.network = Dense([INPUTS, *recipe.layers, OUTPUTS])
        self.optimiser = torch.optim.Adam(self.network.parameters(), fused=True)
        self.replay = ReplayBuffer(recipe.replay)
        self.steps = 0

    @property
    def epsilon(self) -> float:
        """The share of random moves: from all of them down to the recipe's floor."""
        return max(self.recipe.epsilon, 1 - self.steps / self.recipe.explore_steps)

    def step(self) -> float:
        """Play more games if it is time to, learn from one batch, and return its loss."""
        if self.steps % self.recipe.target_every == 0:
            self._play(min(GAMES_A_STEP * self.recipe.target_every, self.recipe.replay))
        loss = self._learn()
        self.steps += 1
        return loss

    def _play(self, count: int) -> None:
        """Play whole games side by side. No random move misses a four, or allows one needlessly."""
        positions = Games.new(count)
        openings = self.rng.integers(self.recipe.random_plies + 1, size=count)
        plies: list[tuple[Games, Values, Columns]] = []
        while len(openings):
            targets = q_targets(self.network, positions, self.recipe.discount)
            exploring = (openings > len(plies)) | (self.rng.random(len(openings)) < self.epsilon)
            random = np.nan_to_num(lookahead.settled(positions)) + self.rng.random(targets.shape)
            columns = np.where(exploring[:, None], random, targets).argmax(axis=1)
            plies.append((positions, targets, columns))
            positions = positions.play(columns)
            going = ~positions.over()
            positions, openings = positions.select(going), openings[going]
        add_returns(plies, self.recipe)
        for positions, targets, _ in plies:
            self.replay.add(positions, targets)

    def _learn(self) -> float:
        positions, targets = self.replay.sample(self.recipe.batch, self.rng)
        values = outputs(self.network, positions)
        # The gradient passes straight through the clipping, so a sure win may lie beyond 1.
        errors = values.detach().numpy().clip(-1, 1) - targets
        errors[~np.isnan(lookahead.settled(positions))] = 0
        left = max(FINAL_RATE, 1 - self.steps / self.recipe.steps)
        self.optimiser.param_groups[0]["lr"] = self.recipe.learning_rate * left
        self.optimiser.zero_grad()
        torch.autograd.backward(values, torch.from_numpy(errors / errors.size))
        self.optimiser.step()
        self.network.clip()
        return float(np.square(errors).mean())

    def state(self) -> dict[str, Any]:
        return {
            "positions": torch.from_numpy(np.stack(self.replay.positions)),
            "targets": torch.from_numpy(self.replay.targets),
            "added": self.replay.added,
            "steps": self.steps,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.replay.positions = Games(*state["positions"].numpy())
        self.replay.targets = state["targets"].numpy()
        self.replay.added = state["added"]
        self.steps = state["steps"]


def train(recipe: Recipe, run: Run) -> None:
    """Learn until both goals are met or the steps run out, writing `connect4.net` on the way."""
    learner = Learner(recipe, run.rng)
    if state := run.restore(network=learner.network, optimiser=learner.optimiser):
        learner.restore(state)
    path = run.folder / "connect4.net"
    with progress("self-play", recipe.steps, "steps", learner.steps) as advance:
        while learner.steps < recipe.steps and not _goal_met(recipe, run):
            losses = []
            for _ in range(min(recipe.measure_every, recipe.steps - learner.steps)):
                losses.append(learner.step())
                advance(1)
            network = replace(learner.network.export("connect4"), version=FILE_VERSION)
            run.record(
                step=learner.steps,
                epsilon=learner.epsilon,
                loss=float(np.mean(losses)),
                **_measure(Dense.from_file(network), run.rng),
            )
            network.write(path)
            run.plot(
                {
                    "Against fixed opponents": ["wins_against_random", "score_against_two_ply"],
                    "Loss": ["loss"],
                    "Exploration": ["epsilon"],
                }
            )
            run.save(**learner.state())
    verdict = "The goal is met" if _goal_met(recipe, run) else "The last step is done"
    run.log(f"{verdict}. Put the network on a board with: mcuchess network upload {path}")


def _measure(network: Dense, rng: np.random.Generator) -> dict[str, float]:
    def player(positions: Games, _rng: np.random.Generator) -> Columns:
        columns: Columns = q_values(network, positions).argmax(axis=1)
        return columns

    against_random = games.match(player, games.random_player, MEASURED_GAMES, rng)
    against_search = games.match(player, games.two_ply_player, MEASURED_GAMES, rng)
    return {
        "wins_against_random": against_random.win_rate,
        "score_against_two_ply": against_search.score,
    }


def _goal_met(recipe: Recipe, run: Run) -> bool:
    return bool(run.history) and (
        run.history[-1]["wins_against_random"] >= recipe.goal_random
        and run.history[-1]["score_against_two_ply"] >= recipe.goal_two_ply
    )
