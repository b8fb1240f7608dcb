"""The firmware's engine plays itself: argument NODES a move, from each FEN on standard input.

For each move it prints the line that it expects, and after each game `result` with White's half
points. A game that is long decided, or long level, is adjudicated.
"""

import sys

from engine.deepening import Engine
from engine.scores import coordinate
from rules import fen
from rules.board import Board

HASH_KB = 32
DECIDED = 700  # centipawns
LEVEL = 10
ADJUDICATION_PLIES = 8
DRAWN_AFTER_PLIES = 80

board = Board()
engine = Engine(board)


def play(nodes: int) -> int:
    scores: list[int] = []  # White's
    while not (outcome := board.outcome()):
        engine.begin(bool, 0, nodes)
        search = engine.deepen(None, 0, True)
        try:
            while True:
                next(search)
        except StopIteration as end:
            depth, score, move = end.value
        print(*map(coordinate, engine.pv(move, min(depth, 3))))
        scores.append(-score if board.side() else score)
        board.play(move)
        last = scores[-ADJUDICATION_PLIES:]
        if len(last) == ADJUDICATION_PLIES and (min(last) > DECIDED or max(last) < -DECIDED):
            return 2 if last[0] > 0 else 0
        if len(scores) > DRAWN_AFTER_PLIES and max(map(abs, last)) < LEVEL:
            return 1
    return 1 if outcome != "checkmate" else 2 if board.side() else 0


engine.configure(HASH_KB, True)
for start in sys.stdin.read().splitlines():
    fen.load(board, start)
    engine.clear()
    print("result", play(int(sys.argv[1])))
