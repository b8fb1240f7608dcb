"""The settings of a Connect Four run. Their defaults made the shipped network."""

from dataclasses import dataclass

from mcuchess.training.layers import MAX_WIDTH
from mcuchess.training.recipes import setting


@dataclass(frozen=True)
class Recipe:
    layers: tuple[int, ...] = setting((112, 72, 56), "nodes in each hidden layer", 1, MAX_WIDTH)
    steps: int = setting(40_000, "the most steps; each is eight games and one batch", 1, 10**9)
    batch: int = setting(512, "positions replayed in a step", 1, 65_536)
    learning_rate: float = setting(0.0025, "Adam's first step size; it falls to 2%%", 1e-6, 0.1)
    discount: float = setting(0.99, "what a reward keeps for each ply of delay", 0.5, 1)
    trace_decay: float = setting(0.8, "lambda: the weight of what followed a move", 0, 1)
    replay: int = setting(60_000, "positions in the replay buffer", 256, 20_000_000)
    random_plies: int = setting(8, "the most random moves that a game starts with", 0, 42)
    epsilon: float = setting(0.1, "the share of random moves that exploration ends at", 0, 1)
    explore_steps: int = setting(500, "steps in which epsilon would fall from 1 to 0", 1, 10**9)
    target_every: int = setting(40, "steps between new games and their targets", 1, 10**6)
    measure_every: int = setting(4000, "steps between measurements and checkpoints", 1, 10**9)
    goal_random: float = setting(0.995, "stop at this share of wins against random play", 0, 1)
    goal_two_ply: float = setting(1.0, "and this score against the two-ply search", 0, 1)
