"""Octavius: plays the move whose position its network likes best, blended with a material search.

Scores here count _NODE for an output node that is fully on, and a pawn at weight 1 is as much.
"""

import random
import time

from dense import ONE, Network
from engine import MATE, Engine, mate_in
from micropython import const

from modes.chessrules import ChessRules
from modes.octavius_image import Image

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from app import App

    from modes import Limits

_NODE = const(32768)
_THRESHOLD = const(29492)  # 0.9 of _NODE


def reading(nodes: list[int], output: str) -> int:
    """What an output mode makes of the output nodes."""
    if output == "threshold":
        return _NODE * sum([node >= _THRESHOLD for node in nodes])
    if output == "highest":
        return _NODE * nodes.index(max(nodes)) + max(nodes)
    return sum(nodes)


class Octavius(ChessRules):
    commands = "outputs"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.network = Network("octavius", app.say)
        self._image = Image()
        self._engine = Engine(self.board)
        # Of the last ranking.
        self._readings: dict[int, int] = {}  # by move
        self._material: dict[int, int] = {}  # by move, in centipawns; empty without a search
        self._depth = self._nodes = 0
        self._started = time.ticks_ms()

    def spare(self) -> int:
        return len(self.network.weights)

    def nodes_after(self, move: int) -> list[int]:
        """The output nodes for the position after a move, each from 0 to _NODE."""
        self.board.make(move)
        try:
            self._image.draw(self.board, self.network.inputs, self.network.extra)
        finally:
            self.board.unmake()
        return [x * (_NODE // 2) // (ONE + abs(x)) + _NODE // 2 for x in self.network.run()]

    def outputs_line(self, move: int) -> str:
        values = " ".join([str(node * 1000 // _NODE) for node in self.nodes_after(move)])
        return "outputs %s %s" % (self.coordinate(move), values)

    def choose(self, limits: Limits) -> Generator[int, None, int]:
        move = self._book_move()
        if move:
            self.app.say("event " + self.outputs_line(move))
            self.info(0, "cp 0", 0, 0, [move])
            return move
        ranking = yield from self.rank(limits)
        if self.app.watching:
            for score, move in ranking:
                self.app.say("eval %s %d %s" % (self.coordinate(move), score, self.details(move)))
        score, move = ranking[0]
        mate = mate_in(self._material.get(move, 0))
        text = "mate %d" % mate if mate else "cp %d" % score
        self.info(self._depth, text, self._nodes, self._elapsed_ms(), [move])
        return move

    def rank(self, limits: Limits) -> Generator[int, None, list[tuple[int, int]]]:
        """Scores are hundredths of a node above the middle of the range. Raw sums break ties."""
        settings = self.app.settings
        self._started = time.ticks_ms()
        self._readings, self._material, sums = {}, {}, {}
        for move in self.board.legal_moves():
            nodes = self.nodes_after(move)
            self._readings[move], sums[move] = reading(nodes, settings["output"]), sum(nodes)
            yield 0
        self._depth, self._nodes = 1, len(sums)
        weight = round(settings["material"] * _NODE / 100)
        if weight:
            yield from self._search(limits)
        middle = self.network.sizes[-1] * _NODE // 2
        blended = [
            (value - middle + weight * self._material.get(move, 0), sums[move], move)
            for move, value in self._readings.items()
        ]
        blended.sort(reverse=True)
        self.app.say("event " + self.outputs_line(blended[0][2]))
        return [(score * 25 // (_NODE // 4), move) for score, _, move in blended]

    def details(self, move: int) -> str:
        text = "network %d" % (self._readings[move] * 125 // (_NODE // 8))
        return "%s material %d" % (text, self._material[move]) if self._material else text

    def _book_move(self) -> int:
        if not self.app.settings["book"]:
            return 0
        import book

        seed = self.app.settings["seed"]
        return book.choose(self.board, random.getrandbits(24) if seed == "auto" else seed)

    def _elapsed_ms(self) -> int:
        return time.ticks_diff(time.ticks_ms(), self._started)

    def _search(self, limits: Limits) -> Generator[int, None, None]:
        """Fill `_material` from the deepest search that the limits leave room to finish."""
        settings = self.app.settings
        deepest = 0 if settings["material_captures"] else settings["material_depth"]
        for depth in range(min(deepest + 1, limits.depth or 99)):
            found = {}
            for move in self._readings:
                value = yield from self._material_after(move, depth, limits)
                if value is None:
                    return
                found[move] = value
            self._material, self._depth = found, depth + 1

    def _material_after(
        self, move: int, depth: int, limits: Limits
    ) -> Generator[int, None, int | None]:
        """The mover's material after the move and `depth` more plies; None past a limit.

        Only `stop` cuts the search of captures short, so that no limit makes Octavius blunder.
        """
        board = self.board
        if depth and 0 < limits.nodes <= self._nodes:
            return None
        board.make(move)
        search = self._engine.material(depth, False)
        try:
            reason = board.outcome(self.draws())
            if reason or board.repetitions() > 1:
                return MATE - 1 if reason == "checkmate" else 0
            while True:
                yield next(search)
                if self.app.stopping or (depth and 0 < limits.ms <= self._elapsed_ms()):
                    return None
        except StopIteration as finished:
            self._nodes += self._engine.nodes
            value: int = -finished.value
            return value - 1 if mate_in(value) > 0 else value + 1 if mate_in(value) else value
        finally:
            search.close()
            board.unmake()


def create(app: App) -> Octavius:
    return Octavius(app)
