"""The settings of an Octavius training set."""

from dataclasses import dataclass
from typing import NamedTuple

from mcuchess.training.layers import MAX_WIDTH, ONE
from mcuchess.training.recipes import setting

MAX_OUTPUTS = 32
ACTIVATION_STEPS = 64  # activations are rounded to 64ths, so that planes can be built in bytes


@dataclass(frozen=True)
class Recipe:
    player: str = setting("", "learn only the moves of the player with these words in their name")
    from_move: int = setting(1, "learn from this move of each game on", 1, 200)
    validation: float = setting(0.05, "the share of games kept out of training", 0, 0.9)
    layers: tuple[int, ...] = setting((26, 64), "nodes in each hidden layer", 1, MAX_WIDTH)
    outputs: int = setting(12, "output nodes", 1, MAX_OUTPUTS)
    piece_activation: float = setting(1.0, "the input where a piece stands", 0, 1)
    move_activation: float = setting(0.5, "where one piece of a kind can go", 0, 1)
    shared_activation: float = setting(0.75, "where two or more of a kind can go", 0, 1)
    pawn_capture_activation: float = setting(0.75, "where a pawn could capture", 0, 1)
    contact_activation: float = setting(1.0, "for each piece, by its attackers and guards", 0, 1)
    reach_activation: float = setting(0.25, "for each square reached, by its attackers", 0, 1)
    epochs: int = setting(4, "passes over the games", 1, 10_000)
    alternatives: int = setting(7, "other moves set against each move played", 1, 100)
    batch: int = setting(192, "positions in a step", 1, 4096)
    learning_rate: float = setting(0.003, "Adam's first step size; it falls to 0", 1e-6, 0.1)
    momentum: float = setting(0.9, "Adam's momentum", 0, 0.999)
    noise: float = setting(0.0, "standard deviation of the noise added to each input", 0, 1)
    played_target: float = setting(0.6, "the mean output that a move played should reach", 0, 1)
    other_target: float = setting(0.4, "and that any other move should stay under", 0, 1)


class Activations(NamedTuple):
    """The input values, in the firmware's units. A network file keeps them in this order."""

    piece: int
    move: int
    shared: int
    pawn_capture: int
    contact: int
    reach: int

    @classmethod
    def of(cls, recipe: Recipe) -> "Activations":
        values = (getattr(recipe, name + "_activation") for name in cls._fields)
        return cls(*(round(value * ACTIVATION_STEPS) * ONE // ACTIVATION_STEPS for value in values))
