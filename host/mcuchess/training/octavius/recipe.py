"""The settings of an Octavius training set."""

import re
import unicodedata
from dataclasses import dataclass

from mcuchess.problems import Problem
from mcuchess.training.layers import MAX_WIDTH
from mcuchess.training.octavius.conditions import Bounds, bounds
from mcuchess.training.recipes import setting

MAX_OUTPUTS = 32
MODES = ("raw", "threshold", "highest")


@dataclass(frozen=True)
class Recipe:
    player: str = setting("", "learn only the moves of the player with these words in their name")
    from_move: int = setting(1, "learn from this move of each game on", 1, 200)
    validation: float = setting(0.05, "the share of games kept out of training", 0, 0.9)
    layers: tuple[int, ...] = setting((26, 64), "nodes in each hidden layer", 1, MAX_WIDTH)
    outputs: int = setting(12, "output nodes", 1, MAX_OUTPUTS)
    piece_activation: float = setting(1.0, "the input where a piece stands", 0, 1)
    empty_activation: float = setting(0.0, "where no piece of a kind can go", 0, 1)
    move_activation: float = setting(0.5, "where one piece of a kind can go", 0, 1)
    shared_activation: float = setting(0.75, "where two of a kind can go", 0, 1)
    triple_activation: float | None = setting(None, "where more can go; if not given, as two", 0, 1)
    pawn_capture_activation: float = setting(0.75, "where a pawn could capture", 0, 1)
    contact_activation: float = setting(1.0, "for each piece, by its attackers and guards", 0, 1)
    reach_activation: float = setting(0.25, "for each square reached, by its attackers", 0, 1)
    negate_opponent: bool = setting(True, "the opponent's inputs are negative")
    average_influences: bool = setting(False, "contact and reach are means over a kind's pieces")
    move_overrides_piece: bool = setting(False, "a piece guarded by its own kind counts as a move")
    invert_first_node: bool = setting(False, "output `highest` reads the first node as 1 - value")
    tactics: bool = setting(False, "inputs for exchanges, pins, kings, pawns and the move made")
    epochs: int = setting(4, "passes over the games", 1, 10_000)
    alternatives: int = setting(7, "other moves set against each move played", 1, 100)
    every_move: bool = setting(False, "set all the other legal moves against it instead")
    alternate: bool = setting(False, "a step for each other move, with the move played again")
    batch: int = setting(192, "positions in a step", 1, 4096)
    learning_rate: float = setting(0.003, "Adam's first step size; it falls to 0", 1e-6, 0.1)
    momentum: float = setting(0.9, "Adam's momentum", 0, 0.999)
    noise: float = setting(0.0, "standard deviation of the noise added to each input", 0, 1)
    ranking: float = setting(1.0, "the weight of ranking moves; 0 leaves only the targets", 0, 1)
    played_target: float = setting(0.6, "the mean output that a move played should reach", 0, 1)
    other_target: float = setting(0.4, "and that any other move should stay under", 0, 1)
    played_test: str = setting("", "in place of the played target, a test of the score, as >= 9")
    other_test: str = setting("", "in place of the other target, a test of the score, as < 3")
    test_output: str = setting("raw", "the output mode whose score is tested", choices=MODES)
    salience: int = setting(0, "times a step raises the highest node and flattens the rest", 0, 10)

    def __post_init__(self) -> None:
        self.tests()

    def tests(self) -> tuple[Bounds | None, Bounds | None]:
        """The scores that pass, for a move played and for any other."""
        found = []
        for name in ("played_test", "other_test"):
            text = getattr(self, name).strip()
            try:
                found.append(bounds(text, self.test_output, self.outputs) if text else None)
            except ValueError as error:
                raise Problem(f"{name} {error}") from error
        return found[0], found[1]


def is_player(name: str, player: str) -> bool:
    """Whether the name has all the words of `player`: `tal` finds Tal, but not Talla."""
    wanted = _words(player) or set(player.split())  # punctuation alone must not match everyone
    return wanted <= _words(name)


def _words(name: str) -> set[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return set(re.findall(r"\w+", "".join(c for c in letters if not unicodedata.combining(c))))
