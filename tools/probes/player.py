"""Runs under MicroPython: the firmware's engine on stdin and stdout, with no console or flash.

new HASH_KB EVAL FEN        start from this position
play MOVE                   a coordinate move
go NODES DEPTH LEVEL SEED   answers `MOVE SCORE NODES`, and plays nothing
evaluate                    answers the evaluation
"""

import sys

from engine.deepening import Engine
from engine.scores import coordinate
from rules import fen
from rules.board import Board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

board = Board()
thinker = Engine(board)


def go(nodes: int, depth: int, level: int, seed: int) -> None:
    reports = []

    def keep(*report: Any) -> None:
        reports.append(report)

    for _ in thinker.think(bool, keep, nodes=nodes, depth=depth, level=level, seed=seed):
        pass
    _, score, searched, _, line = reports[-1]
    print(coordinate(line[0]), score, searched)


def play(text: str) -> None:
    for move in board.legal_moves():
        if coordinate(move | board.promotion(move) << 16) == text:
            board.play(move)
            return
    raise ValueError("illegal move " + text)


while words := sys.stdin.readline().split():
    if words[0] == "new":
        thinker.configure(int(words[1]), words[2] == "network")
        fen.load(board, " ".join(words[3:]))
    elif words[0] == "play":
        play(words[1])
    elif words[0] == "go":
        go(*map(int, words[1:]))
    else:
        print(thinker.static_eval())
    if hasattr(sys.stdout, "flush"):
        sys.stdout.flush()
