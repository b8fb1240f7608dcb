"""Runs under MicroPython: the firmware's engine on stdin and stdout, with no console or flash.

new HASH_KB EVAL FEN        start from this position
play MOVE                   a coordinate move
go NODES DEPTH LEVEL SEED   answers `MOVE SCORE NODES`, and plays nothing
timed RATE LEVEL SEED MS    the same in MS, where RATE nodes make a second
timed RATE LEVEL SEED REMAINING INCREMENT   the same on a clock, in ms
evaluate                    answers the evaluation
"""

import sys

from engine.deepening import Engine, time_for_move
from engine.scores import coordinate
from rules import fen
from rules.board import Board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class NodeTimedEngine(Engine):
    """Its time is counted in nodes, so that the computer's speed and load change nothing."""

    rate = 0  # nodes a second; 0 is the computer's own time

    def begin(self, *limits: Any) -> None:
        super().begin(*limits)
        if self.rate:
            self._watch = self  # type: ignore[assignment]

    def ms(self) -> int:
        return self.nodes * 1000 // self.rate


board = Board()
thinker = NodeTimedEngine(board)


def timed(rate: int, level: int, seed: int, *clock: int) -> None:
    thinker.rate = rate
    ms, hard_ms = time_for_move(*clock) if len(clock) > 1 else (clock[0], 0)
    go(0, 0, level, seed, ms=ms, hard_ms=hard_ms)


def go(nodes: int, depth: int, level: int, seed: int, **times: Any) -> None:
    reports = []

    def keep(*report: Any) -> None:
        reports.append(report)

    for _ in thinker.think(bool, keep, nodes=nodes, depth=depth, level=level, seed=seed, **times):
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
    elif words[0] == "timed":
        timed(*map(int, words[1:]))
    else:
        print(thinker.static_eval())
    if hasattr(sys.stdout, "flush"):
        sys.stdout.flush()
