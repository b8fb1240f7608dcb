"""What a network makes of a position or a game. Needs NumPy."""

import functools
from dataclasses import dataclass

import chess

from mcuchess.formats.fen import board_of
from mcuchess.formats.netfile import NetworkFile
from mcuchess.game import Game
from mcuchess.training.octavius.model import Model

MOST_JUDGED_PLIES = 600


@dataclass(frozen=True)
class Judged:
    """A move, among those that were legal. The best has place 1."""

    move: str
    san: str
    score: float
    place: int


@functools.lru_cache(maxsize=2)
def model_of(file: NetworkFile) -> Model:
    return Model(file)


def every_move(model: Model, board: chess.Board, mode: str) -> list[Judged]:
    """Best first."""
    return [
        Judged(move.uci(), board.san(move), float(model.score(nodes, mode)), place)
        for place, (move, nodes) in enumerate(model.rank(board, mode), 1)
    ]


def moves_played(model: Model, game: Game, mode: str) -> list[tuple[int, int]]:
    """For each of the first moves, its place and the number of legal moves."""
    plies = zip(game.positions, game.moves[:MOST_JUDGED_PLIES], strict=False)
    return [_place(model, fen, move, mode) for fen, move in plies]


@functools.lru_cache(maxsize=2 * MOST_JUDGED_PLIES)
def _place(model: Model, fen: str, move: str, mode: str) -> tuple[int, int]:
    ranked = [one.uci() for one, _ in model.rank(board_of(fen), mode)]
    return ranked.index(move) + 1, len(ranked)
