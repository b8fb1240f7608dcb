"""Octavius: plays the move whose position its network likes best, blended with a material search.

Scores here count _NODE for an output node that is fully on, and a pawn at weight 1 is as much.
"""

from base import heap
from base.heap import RESERVE, TemporaryImports
from base.stopwatch import Stopwatch
from engine.layered import Network
from engine.scores import mate_in
from engine.searcher import Searcher
from kernels.dense import ONE
from kernels.node import MATE, PSQT
from micropython import const

from modes.chessrules import ChessRules
from modes.octavius.image import INVERT_FIRST, draw

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterable

    from base.types import Report, Task
    from play.mode import Limits, Listener, SettingValues
    from rules.board import Board

_NODE = const(32768)
_THRESHOLD = const(29492)  # 0.9 of _NODE
_HURRIED_MS = const(30)  # after `stop`, the choice is among the moves scored by then


SETTINGS = (
    ("material", "1", (0.0, 100.0), "Octavius: output nodes that a pawn is worth; 0 is none"),
    ("material_depth", "1", (1, 6), "plies that its material search looks past each move"),
    ("material_captures", "off", "on|off", "that search follows captures only"),
    ("output", "raw", "threshold|raw|highest", "how its output nodes become a score"),
)


def reading(nodes: list[int], output: str, invert_first: int) -> int:
    """What an output mode makes of the output nodes."""
    if output == "threshold":
        return _NODE * sum([node >= _THRESHOLD for node in nodes])
    if output == "highest":
        value = max(nodes)
        index = nodes.index(value)
        return _NODE - value if invert_first and not index else _NODE * index + value
    return sum(nodes)


def _best_first(scores: list[int], moves: list[int]) -> Iterable[tuple[int, int]]:
    """Empties both lists, and keeps the order of equals. Sorted pairs would take far more heap."""
    while moves:
        best = scores.index(max(scores))
        yield scores.pop(best), moves.pop(best)


def material_engine(board: Board) -> Searcher:
    """An engine with no hash table, whose evaluation holds nothing but the pieces' values."""
    engine = Searcher(board)
    with TemporaryImports():
        from engine import weights

        engine.use_weights(weights.material(), PSQT)
    return engine


def count_material(engine: Searcher, depth: int) -> Generator[int, None, int]:
    """The side to move's lead after `depth` plies and their captures, with nothing guessed."""
    engine.begin(bool, selective=False)
    score = yield from engine.alpha_beta(depth)
    assert score is not None  # nothing limits this search
    return score


def _network(report: Report) -> Network:
    """Whole if that leaves room for the commands, or else read from flash as it is needed."""
    with TemporaryImports():
        from engine import netfile

        size = netfile.KINDS["octavius"][1]
    # An ESP32 has the room only if it was set aside at boot.
    if (size in heap.reserved_buffers) if heap.free_correction else (heap.free() >= size + RESERVE):
        try:
            return Network("octavius", report)
        except MemoryError:
            pass
    from engine.paged import PagedNetwork

    return PagedNetwork("octavius", report)


class Octavius(ChessRules):
    name = "octavius"

    def __init__(self, settings: SettingValues, listener: Listener) -> None:
        super().__init__(settings, listener)
        self.network = _network(listener.report)
        self._engine = material_engine(self.board)
        # Of the last ranking.
        self._readings: dict[int, int] = {}  # by move
        self._material: dict[int, int] = {}  # by move, in centipawns; empty without a search
        self._depth = self._nodes = 0
        self._watch = Stopwatch()

    def spare(self) -> int:
        return len(self.network.weights)

    def nodes_after(self, move: int) -> list[int]:
        """The output nodes for the position after a move, each from 0 to _NODE."""
        self.board.make(move)
        try:
            draw(self.board, self.network)
        finally:
            self.board.unmake()
        return [x * (_NODE // 2) // (ONE + abs(x)) + _NODE // 2 for x in self.network.run()]

    def show_outputs(self, prefix: str, move: int) -> None:
        values = " ".join([str(node * 1000 // _NODE) for node in self.nodes_after(move)])
        self.listener.report("%s %s %s" % (prefix, self.coordinate(move), values))

    def choose(self, limits: Limits) -> Generator[int, None, int]:
        move = self._book_move()
        if move:
            self.show_outputs("event outputs", move)
            self.info(0, 0, 0, 0, 0, [move])
            return move
        ranking = iter((yield from self.rank(limits)))
        score, move = next(ranking)
        if self.listener.watching():
            self.evaluation(move, score)
            for worse, other in ranking:
                self.evaluation(other, worse)
        mate = mate_in(self._material.get(move, 0))
        self.info(self._depth, score, mate, self._nodes, self._watch.ms(), [move])
        return move

    def rank(self, limits: Limits) -> Generator[int, None, Iterable[tuple[int, int]]]:
        """Scores are hundredths of a node above the middle of the range. Raw sums break ties."""
        settings = self.settings
        self._watch = Stopwatch()
        self._readings, self._material, sums = {}, {}, {}
        for move in self.board.legal_moves():
            nodes = self.nodes_after(move)
            value = reading(nodes, settings["output"], self.network.extra[INVERT_FIRST])
            self._readings[move], sums[move] = value, sum(nodes)
            yield 0
            if self.listener.stopping() and self._watch.ms() > _HURRIED_MS:
                break
        self._depth, self._nodes = 1, len(sums)
        moves = sorted(sums, reverse=True)
        moves = [move for _, move in _best_first([sums.pop(move) for move in moves], moves)]
        sums.clear()  # which frees its table
        weight = round(settings["material"] * _NODE / 100)
        if weight and not self.listener.stopping():
            yield from self._search(limits)
        middle = self.network.sizes[-1] * _NODE // 2
        blended = [
            self._readings[move] - middle + weight * self._material.get(move, 0) for move in moves
        ]
        self.show_outputs("event outputs", moves[blended.index(max(blended))])
        return ((score * 25 // (_NODE // 4), move) for score, move in _best_first(blended, moves))

    def evaluation(self, move: int, score: int) -> None:
        name, network = self.coordinate(move), self._readings[move] * 125 // (_NODE // 8)
        material = " material %d" % self._material[move] if self._material else ""
        self.listener.report("eval %s %d network %d%s" % (name, score, network, material))

    def _book_move(self) -> int:
        if not self.settings["book"]:
            return 0
        from engine import book

        return book.choose(self.board, self.seed())

    def _search(self, limits: Limits) -> Generator[int, None, None]:
        """Fill `_material` from the deepest search that the limits leave room to finish."""
        deepest = 0 if self.settings["material_captures"] else self.settings["material_depth"]
        for depth in range(min(deepest + 1, limits.depth or 99)):
            found: dict[int, int] = {}
            for move in self._readings:
                task = self._material_after(move, depth, found)
                try:
                    for _ in task:
                        yield 0
                        nodes = self._nodes + self._engine.nodes
                        late = 0 < limits.ms <= self._watch.ms()
                        if self.listener.stopping() or late or 0 < limits.nodes < nodes:
                            self._nodes = min(nodes, limits.nodes or nodes)
                            return
                finally:
                    task.close()
                self._nodes = nodes
            self._material, self._depth = found, depth + 1

    def _material_after(self, move: int, depth: int, found: dict[int, int]) -> Task:
        """Set `found[move]` to the mover's material after it and `depth` more plies.

        Yields once more at the end, so that even the shortest search meets the limits.
        """
        board = self.board
        board.make(move)
        try:
            reason = board.outcome(self.draws())
            if reason or board.repetitions() > 1:
                value, self._engine.nodes = MATE if reason == "checkmate" else 0, 1
            else:
                value = -(yield from count_material(self._engine, depth))
        finally:
            board.unmake()
        # A mate is one ply further away from here.
        found[move] = value - (1 if value > 0 else -1) if abs(value) > MATE // 2 else value
        yield 0


def create(settings: SettingValues, listener: Listener) -> Octavius:
    return Octavius(settings, listener)
