"""The settings of a Connect Four run. Their defaults made the shipped network."""

from dataclasses import dataclass

from mcuchess.training.layers import MAX_WIDTH
from mcuchess.training.recipes import setting


@dataclass(frozen=True)
class Recipe:
    layers: tuple[int, ...] = setting((128, 80, 56), "nodes in each hidden layer", 1, MAX_WIDTH)
    steps: int = setting(80_000, "the most steps; each plays 256 moves and one batch", 1, 10**9)
    batch: int = setting(512, "moves replayed in a step", 1, 65_536)
    learning_rate: float = setting(0.0015, "Adam's first step size; it falls to 5%%", 1e-6, 0.1)
    discount: float = setting(0.97, "what a reward keeps for each ply of delay", 0.5, 1)
    replay: int = setting(500_000, "moves in the replay buffer", 256, 20_000_000)
    epsilon: float = setting(0.15, "the share of random moves that exploration ends at", 0, 1)
    explore_steps: int = setting(10_000, "steps in which epsilon would fall from 1 to 0", 1, 10**9)
    target_every: int = setting(250, "steps between copies to the target network", 1, 10**6)
    measure_every: int = setting(4000, "steps between measurements and checkpoints", 1, 10**9)
    goal_random: float = setting(0.995, "stop at this share of wins against random play", 0, 1)
    goal_two_ply: float = setting(0.85, "and this score against the two-ply search", 0, 1)
