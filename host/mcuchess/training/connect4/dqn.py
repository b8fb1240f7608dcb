"""Deep Q-learning by self-play. The only reward is 1 for the move that makes four.

One network plays both sides, so a move is worth minus the value of the best reply.
"""

import copy
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mcuchess.progress import progress
from mcuchess.training.connect4 import games
from mcuchess.training.connect4.games import COLUMNS, Columns, Games
from mcuchess.training.connect4.recipe import Recipe
from mcuchess.training.dense import Dense
from mcuchess.training.run import Run

Q_SCALE = 4  # the output that stands for a Q-value of 1, so that small weights keep their digits
ENVIRONMENTS = 256  # games played side by side; each step makes one move in each
MEASURED_GAMES = 2000
FINAL_RATE = 0.05  # of the learning rate, reached at the last step


def q_values(network: Dense, positions: Games) -> Tensor:
    values: Tensor = network(torch.from_numpy(positions.inputs())) / Q_SCALE
    return values


@torch.no_grad()
def greedy(network: Dense, positions: Games) -> Columns:
    """The best column that is not full."""
    values = q_values(network, positions).numpy()
    columns: Columns = np.where(positions.legal(), values, -np.inf).argmax(axis=1)
    return columns


@torch.no_grad()
def q_targets(online: Dense, target: Dense, after: Games, discount: float) -> Tensor:
    """Double Q-learning: the online network picks the reply, and the target network values it."""
    replies = torch.from_numpy(greedy(online, after))
    values = q_values(target, after).gather(1, replies[:, None])[:, 0].clamp(-1, 1)
    rewards = torch.from_numpy(after.lost()).float()
    return torch.where(torch.from_numpy(after.over()), rewards, -discount * values)


class ReplayBuffer:
    """The latest positions and the moves played there; the rules give reward and next state."""

    def __init__(self, capacity: int) -> None:
        self.rows = np.zeros((capacity, 3), np.uint64)
        self.added = 0

    def add(self, positions: Games, columns: Columns) -> None:
        places = np.arange(self.added, self.added + len(columns)) % len(self.rows)
        self.rows[places] = np.stack([*positions, columns.astype(np.uint64)], axis=1)
        self.added += len(columns)

    def sample(self, count: int, rng: np.random.Generator) -> tuple[Games, Columns]:
        """Random entries, half of them mirrored."""
        own, other, played = self.rows[rng.integers(min(self.added, len(self.rows)), size=count)].T
        mirror = rng.random(count) < 0.5
        columns = played.astype(np.int64)
        return Games(own, other).mirrored(mirror), np.where(mirror, COLUMNS - 1 - columns, columns)


class Learner:
    """The two networks, the games in progress and what they have taught so far."""

    def __init__(self, recipe: Recipe, rng: np.random.Generator) -> None:
        self.recipe = recipe
        self.rng = rng
        self.online = Dense([games.INPUTS, *recipe.layers, COLUMNS])
        self.target = copy.deepcopy(self.online)
        self.optimiser = torch.optim.Adam(self.online.parameters(), fused=True)
        self.replay = ReplayBuffer(recipe.replay)
        self.environments = Games.new(ENVIRONMENTS)
        self.steps = 0

    @property
    def epsilon(self) -> float:
        """The share of random moves: from all of them down to the recipe's floor."""
        return max(self.recipe.epsilon, 1 - self.steps / self.recipe.explore_steps)

    def step(self) -> float:
        """Make a move in every game, learn from one batch, and return its loss."""
        self._play()
        loss = self._learn()
        self.steps += 1
        if self.steps % self.recipe.target_every == 0:
            self.target.load_state_dict(self.online.state_dict())
        return loss

    def _play(self) -> None:
        columns = np.where(
            self.rng.random(ENVIRONMENTS) < self.epsilon,
            games.random_player(self.environments, self.rng),
            greedy(self.online, self.environments),
        )
        self.replay.add(self.environments, columns)
        self.environments = self.environments.play(columns)
        finished = self.environments.over()
        self.environments.own[finished] = self.environments.other[finished] = 0

    def _learn(self) -> float:
        positions, columns = self.replay.sample(self.recipe.batch, self.rng)
        wanted = q_targets(self.online, self.target, positions.play(columns), self.recipe.discount)
        values = q_values(self.online, positions).gather(1, torch.from_numpy(columns)[:, None])
        loss = torch.nn.functional.mse_loss(values[:, 0], wanted)
        left = max(FINAL_RATE, 1 - self.steps / self.recipe.steps)
        self.optimiser.param_groups[0]["lr"] = self.recipe.learning_rate * left
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        self.optimiser.step()
        self.online.clip()
        return float(loss.item())

    def state(self) -> dict[str, Any]:
        return {
            "replay": torch.from_numpy(self.replay.rows),
            "tables": torch.from_numpy(np.stack(self.environments)),
            "steps": self.steps,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.replay.rows = state["replay"].numpy()
        self.environments = Games(*state["tables"].numpy())
        self.steps = state["steps"]
        self.replay.added = self.steps * ENVIRONMENTS


def train(recipe: Recipe, run: Run) -> None:
    """Learn until both goals are met or the steps run out, writing `connect4.net` on the way."""
    learner = Learner(recipe, run.rng)
    parts = {"online": learner.online, "target": learner.target, "optimiser": learner.optimiser}
    if state := run.restore(**parts):
        learner.restore(state)
    path = run.folder / "connect4.net"
    with progress("self-play", recipe.steps, "steps", learner.steps) as advance:
        while learner.steps < recipe.steps and not _goal_met(recipe, run):
            losses = []
            for _ in range(min(recipe.measure_every, recipe.steps - learner.steps)):
                losses.append(learner.step())
                advance(1)
            network = learner.online.export("connect4")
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
    verdict = "The goal is met" if _goal_met(recipe, run) else "The steps ran out before the goal"
    run.log(f"{verdict}. Put the network on a board with: mcuchess network upload {path}")


def _measure(network: Dense, rng: np.random.Generator) -> dict[str, float]:
    def player(positions: Games, _rng: np.random.Generator) -> Columns:
        columns: Columns = greedy(network, positions)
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
