"""A search for several best lines, among chosen moves, or for a mate.

It goes through the root's moves itself and probes below each, so the kernels know nothing of it.
"""

from kernels.node import MATE, SELECTIVE
from micropython import const

from engine.prober import MAX_DEPTH
from engine.scores import further, mate_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from engine.prober import Prober

    Line = tuple[int, int, list[int]]  # score, move, the moves as they are reported

_SLICE_MS = const(6)  # half the usual, since `stop` also waits for the report of several lines


class Lines:
    """The best `count` of `moves`. The engine must have begun, with the search's limits."""

    def __init__(self, engine: Prober, moves: list[int], count: int) -> None:
        engine.slice_ms = _SLICE_MS
        self._engine = engine
        self._moves = moves
        self._count = min(count, len(moves))
        self._drawn: list[int] = []
        self._cut_short = False
        self.depth = 1
        self.best: list[Line] = []

    def search(
        self, report: Callable[[], None], last: int, mate: int, limited: bool
    ) -> Generator[int, None, None]:
        """Deepen until depth `last`, a mate in `mate` moves at most, or a limit; 0 is none.

        `report` is called after each round that another follows.
        """
        engine = self._engine
        yield from self._glance()
        if self._cut_short or (engine.board.men() == 3 and (yield from self._look_up())):
            return
        deepest = min(last or MAX_DEPTH, 2 * mate or MAX_DEPTH, MAX_DEPTH)
        for depth in range(1, deepest + 1):
            if depth > 1:
                if (yield from engine.rest()):
                    return
                report()
            found = yield from self._round(depth, -MATE)
            if len(found) == self._count:  # even cut short, it has gone over the last round's lines
                self.best, self.depth = found, max(1, depth - self._cut_short)
            if self._cut_short or 0 < mate_in(self.best[0][0]) <= mate:
                return
            if limited and not last and all([MATE - abs(s) < depth - 1 for s, _, _ in self.best]):
                return
        if mate and not 0 < last < 2 * mate - 1:
            report()
            yield from self._prove(mate)

    def _glance(self) -> Generator[int, None, None]:
        """Order the moves by the evaluation alone, and note those that draw at once."""
        engine, board = self._engine, self._engine.board
        ranked = []
        for move in self._moves:
            board.make(move)
            if board.outcome() not in (None, "checkmate") or board.repetitions() > 1:
                self._drawn.append(move)
            ranked.append(
                (0 if move in self._drawn or board.in_check() else -engine.glance(), move)
            )
            board.unmake()
            late = (yield from engine.rest()) or 0 < engine.ms_limit <= engine.elapsed_ms()
            if late and len(ranked) >= self._count:
                self._cut_short = True
                break
        self._take(sorted(ranked, reverse=True))

    def _look_up(self) -> Generator[int, None, bool]:
        """Take the lines from the rook ending's table, if it has the position."""
        from engine import endgame

        if not endgame.covers(self._engine.board):
            return False
        ranked = yield from endgame.rank(self._engine.board)
        self._take([(endgame.score(mate), move) for mate, move in ranked if move in self._moves])
        return True

    def _take(self, ranked: list[tuple[int, int]]) -> None:
        self._moves = [move for _, move in ranked]
        self.best = [(s, move, self._engine.line(move, 0)) for s, move in ranked[: self._count]]

    def _prove(self, mate: int) -> Generator[int, None, None]:
        """Seek the mate again with nothing left out, so that a failure shows that there is none."""
        engine = self._engine
        engine.clear()  # what the table holds rests on guesses
        engine.board.put(SELECTIVE, 0)
        for moves in range(1, mate + 1):
            found = yield from self._round(2 * moves - 1, MATE - 2 * moves)
            if found or self._cut_short:
                mating = [move for _, move, _ in found]
                others = [line for line in self.best if line[1] not in mating]
                self.best = (found + others)[: self._count]
                return

    def _round(self, depth: int, least: int) -> Generator[int, None, list[Line]]:
        """The best lines that score above `least`, as far as the limits let it get."""
        found: list[Line] = []
        first = [move for _, move, _ in self.best]
        self._moves = first + [move for move in self._moves if move not in first]
        for move in self._moves:
            full = len(found) == self._count
            bar = found[-1][0] if full else least
            score: int | None = MATE
            if full:
                score = yield from self._score(move, depth, bar, bar + 1)
            if score is not None and score > bar:
                score = yield from self._score(move, depth, bar, MATE)
            if score is None:
                self._cut_short = True
                break
            if score > bar:
                if (yield from self._engine.rest()):  # a long line takes as long as a slice
                    self._cut_short = True
                    break
                place = len([line for line in found if line[0] >= score])
                line = self._engine.line(move, 0 if move in self._drawn else depth)
                found.insert(place, (score, move, line))
                del found[self._count :]
        return found

    def _score(
        self, move: int, depth: int, alpha: int, beta: int
    ) -> Generator[int, None, int | None]:
        if move in self._drawn:
            return 0
        board = self._engine.board
        board.make(move)
        try:
            score = yield from self._engine.probe(depth - 1, -beta, -alpha)
        finally:
            board.unmake()
        return None if score is None else further(-score, 1)
