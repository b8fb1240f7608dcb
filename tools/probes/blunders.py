"""Runs under MicroPython: plays the game of each seed on stdin, and lists its tempting bad moves.

They look fine, or now and then do not, until a search finds the one way to punish them.
Each is printed as `MOVE FEN`, and an empty line ends the game.
"""

import sys

from engine.deepening import Engine
from engine.multipv import MultiPV
from engine.prng import random_below
from engine.scores import PROMOTED_SHIFT, coordinate, mate_in
from rules import fen
from rules.board import Board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import TypeVar

    Result = TypeVar("Result")

OPENING_PLIES, LONGEST_GAME = 8, 110
LEVEL_CP, WINNING_CP = 100, 250
PLAYING_NODES, PROOF_NODES, PROOF_DEPTH = 2500, 5000, 6
TEMPTING = 7  # moves of each position
CARELESS_ONE_IN, MATED_ONE_IN = 300, 3  # of the other moves

board = Board()
engine = Engine(board)


def finish(task: "Generator[int, None, Result]") -> "Result":
    while True:
        try:
            next(task)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]


def score_after(move: int, depth: int, *window: int) -> int:
    """For the other side; 0 if that takes too long to tell."""
    board.make(move)
    engine.begin(bool, 0, PROOF_NODES)
    score = finish(engine.alpha_beta(depth, *window))
    board.unmake()
    return score or 0


def has_one_answer(move: int) -> bool:
    board.make(move)
    engine.begin(bool, 0, 2 * PROOF_NODES)
    lines = MultiPV(engine, board.legal_moves(), 2)
    finish(lines.search(lambda: None, 0, 0, True))
    board.unmake()
    return len(lines.best) == 2 and lines.best[1][0] < LEVEL_CP


def list_blunders(seed: int, ply: int) -> None:
    looks = sorted([(score_after(move, 0), move) for move in board.legal_moves()])
    for rank, (look, move) in enumerate(looks):
        odds = 1 if rank < TEMPTING and look < WINNING_CP else CARELESS_ONE_IN
        chosen = not random_below(seed ^ board.key(), move, MATED_ONE_IN if mate_in(look) else odds)
        if chosen and score_after(move, PROOF_DEPTH, WINNING_CP - 1, WINNING_CP) >= WINNING_CP:
            name = coordinate(move | board.promotion(move) << PROMOTED_SHIFT)
            if has_one_answer(move):
                print(name, fen.write(board, ply // 2 + 1))


def play(seed: int) -> None:
    """The side that is ahead plays badly, which keeps the game open."""
    engine.clear()
    fen.load(board, fen.START)
    for ply in range(LONGEST_GAME):
        if board.outcome():
            return
        engine.begin(bool, 0, PLAYING_NODES)
        _, score, move = finish(engine.deepen(None, 0, True))
        if abs(score) > 3 * WINNING_CP:
            return
        if ply < OPENING_PLIES or score > LEVEL_CP:
            move = finish(engine.think(bool, nodes=PROOF_NODES, level=3, seed=seed))
        if ply >= OPENING_PLIES and score > -WINNING_CP // 2:
            list_blunders(seed, ply)
        board.play(move)


engine.configure(64, True)
while line := sys.stdin.readline():
    play(int(line) * 7919)
    print()
    if hasattr(sys.stdout, "flush"):
        sys.stdout.flush()
