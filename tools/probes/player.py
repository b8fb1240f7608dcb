"""Runs under MicroPython: the firmware's engine on stdin and stdout, with no console or flash.

Its arguments are the nodes that make a second, or 0 for the computer's own time, and its threads.

new HASH_KB EVAL FEN        start from this position
play MOVE                   a coordinate move
go NODES DEPTH LEVEL SEED   answers `MOVE SCORE NODES`, and plays nothing
timed LEVEL SEED MS         the same in MS
timed LEVEL SEED REMAINING INCREMENT   the same on a clock, in ms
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


RATE, THREADS = map(int, sys.argv[1:])
_SHORT_MS = 300  # a search that is no longer has one thread


class Player(Engine):
    """Its time is counted in nodes, so that the computer's speed and load change nothing."""

    def begin(self, *limits: Any) -> None:
        super().begin(*limits)
        if RATE:
            self._watch = self  # type: ignore[assignment]

    def ms(self) -> int:
        return self.nodes * 1000 // RATE

    def pv(self, move: int, depth: int) -> list[int]:
        """Nobody reads the rest."""
        return [move | board.promotion(move) << 16]


board = Board()
thinker = Player(board)


def timed(level: int, seed: int, *clock: int) -> None:
    share: Any = time_for_move(*clock) if len(clock) > 1 else clock[0]
    if isinstance(share, int):  # as it also is for a build that has no hard limit
        go(0, 0, level, seed, ms=share)
    else:
        go(0, 0, level, seed, ms=share[0], hard_ms=share[1])


def go(nodes: int, depth: int, level: int, seed: int, **more: Any) -> None:
    reports = []

    def keep(*report: Any) -> None:
        reports.append(report)

    if THREADS > 1:
        more["threads"] = THREADS
    for _ in thinker.think(bool, keep, nodes=nodes, depth=depth, level=level, seed=seed, **more):
        pass
    _, score, searched, _, line = reports[-1]
    worth_two = len(reports) > 1 and not 0 < more.get("ms", 0) <= _SHORT_MS
    if THREADS > 1 and worth_two and not thinker.paired:
        raise RuntimeError("the second thread did not start")
    sys.stdout.write(f"{coordinate(line[0])} {score} {searched}\n")  # in one piece


def play(text: str) -> None:
    origin = (int(text[1]) - 1) << 4 | ord(text[0]) - ord("a")
    for move in board.legal_moves():
        if move & 0x7F == origin and coordinate(move | board.promotion(move) << 16) == text:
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
