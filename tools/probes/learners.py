"""Runs in the firmware's runtime: Octavius or Connect Four, without console, table or flash.

Each line of stdin is a JSON list, a function's name and its arguments. Its result is the reply.
"""

import json
import sys

from listener import Listener
from play.mode import Limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def finish(task: Any) -> Any:
    try:
        while True:
            next(task)
    except StopIteration as finished:
        return finished.value


def configure(settings: dict[str, Any]) -> None:
    listener.configure(settings)


def load(position: str) -> None:
    mode.load(position)


def play(text: str) -> Any:
    mode.play(next(move for move in mode.legal_moves() if mode.coordinate(move) == text))
    return mode.outcome()


def choose(nodes: int) -> Any:
    return mode.coordinate(finish(mode.choose(Limits(0, nodes))))


def rank(nodes: int) -> Any:
    ranking = list(finish(mode.rank(Limits(0, nodes))))
    listener.lines.clear()
    for score, move in ranking:
        mode.evaluation(move, score)
    fields = [line.split(" ", 3) for line in listener.lines]
    return [(name, int(score), details) for _, name, score, details in fields]


def solve(nodes: int) -> Any:
    return finish(mode.solve(Limits(0, nodes))), mode.search.nodes


listener = Listener(sys.argv[1])
listener.configure({"book": False})
mode = listener.mode
mode.claim()
while request := sys.stdin.readline():
    listener.lines.clear()
    name, *arguments = json.loads(request)
    print(json.dumps(globals()[name](*arguments)))
