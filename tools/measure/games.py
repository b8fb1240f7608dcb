"""Games for the robot's measurements: master games from a PGN file, and seeded random ones."""

import random
from collections.abc import Iterator
from pathlib import Path

import chess

from mcuchess.training.labelling import usable_games

Game = list[chess.Move]

RANDOM_PLIES = (20, 200)  # the longer games strip the board and promote


def random_game(seed: int, plies: int = 0) -> Game:
    chance = random.Random(seed)
    plies = plies or chance.randint(*RANDOM_PLIES)
    board = chess.Board()
    while board.ply() < plies and (moves := list(board.legal_moves)):
        board.push(chance.choice(moves))
    return board.move_stack


def mixed_games(path: Path, count: int) -> Iterator[tuple[bool, Game]]:
    """Master and random games in turn, each with whether it is a master game."""
    masters = (list(game.mainline_moves()) for game in usable_games(path))
    for number in range(count):
        yield (False, random_game(number)) if number % 2 else (True, next(masters))
