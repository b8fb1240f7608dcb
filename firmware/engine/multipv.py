"""MultiPV, searchmoves and the mate search.

It loops over the root's moves itself and searches below each, so the kernels know nothing of it.
"""

from kernels.node import MATE, SELECTIVE
from micropython import const

from engine.ranking import pack, unpack
from engine.scores import add_mate_plies, mate_in
from engine.searcher import MAX_DEPTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from engine.searcher import Searcher

    Line = tuple[int, int, list[int]]  # score, move, the moves as they are reported

_SLICE_MS = const(6)  # half the usual, since `stop` also waits for the report of several lines


class MultiPV:
    """The best `count` of `moves`. The engine must have begun, with the search's limits."""

    def __init__(self, engine: Searcher, moves: list[int], count: int) -> None:
        engine.slice_ms = _SLICE_MS
        self._engine = engine
        self._moves = moves
        self._count = min(count, len(moves))
        self._drawn: list[int] = []
        self._stopped = False
        self.depth = 1
        self.best: list[Line] = []

    def search(
        self, report: Callable[[], None], last: int, mate: int, limited: bool
    ) -> Generator[int, None, None]:
        """Deepen until depth `last`, a mate in `mate` moves at most, or a limit; 0 is none.

        `report` is called after each iteration that another follows.
        """
        engine = self._engine
        yield from self._order_by_eval()
        if self._stopped or (
            engine.board.piece_count() == 3 and (yield from self._probe_tablebase())
        ):
            return
        deepest = min(last or MAX_DEPTH, 2 * mate or MAX_DEPTH, MAX_DEPTH)
        for depth in range(1, deepest + 1):
            if depth > 1:
                if (yield from engine.poll_stop()):
                    return
                report()
            found = yield from self._iteration(depth, -MATE)
            if len(found) == self._count:  # even if stopped, it has re-searched the last lines
                self.best, self.depth = found, max(1, depth - self._stopped)
            if self._stopped or 0 < mate_in(self.best[0][0]) <= mate:
                return
            if limited and not last and all([MATE - abs(s) < depth - 1 for s, _, _ in self.best]):
                return
        if mate and not 0 < last < 2 * mate - 1:
            report()
            yield from self._prove_mate(mate)

    def _order_by_eval(self) -> Generator[int, None, None]:
        """Order the moves by their static evaluation, and note those that draw at once."""
        engine, board = self._engine, self._engine.board
        ranked = []
        for move in self._moves:
            board.make(move)
            if board.outcome() not in (None, "checkmate") or board.repetitions() > 1:
                self._drawn.append(move)
            score = 0 if move in self._drawn or board.in_check() else -engine.static_eval()
            ranked.append(pack(score, move))
            board.unmake()
            late = (yield from engine.poll_stop()) or 0 < engine.ms_limit <= engine.elapsed_ms()
            if late and len(ranked) >= self._count:
                self._stopped = True
                break
        ranked.sort(reverse=True)
        self._take(ranked)

    def _probe_tablebase(self) -> Generator[int, None, bool]:
        """Take the lines from the KRK tablebase, if it has the position."""
        from engine import tablebase

        if not tablebase.covers(self._engine.board):
            return False
        ranked = yield from tablebase.rank(self._engine.board)
        self._take([pack(tablebase.score(n), move) for n, move in ranked if move in self._moves])
        return True

    def _take(self, ranked: list[int]) -> None:
        for place, entry in enumerate(ranked):
            score, move = unpack(entry)
            ranked[place] = move
            if place < self._count:
                self.best[place : place + 1] = [(score, move, self._engine.pv(move, 0))]
        self._moves = ranked

    def _prove_mate(self, mate: int) -> Generator[int, None, None]:
        """Seek the mate again with no forward pruning, so that a failure proves there is none."""
        engine = self._engine
        engine.clear()  # its entries rest on pruning
        engine.board.put(SELECTIVE, 0)
        for moves in range(1, mate + 1):
            found = yield from self._iteration(2 * moves - 1, MATE - 2 * moves)
            if found or self._stopped:
                mating = [move for _, move, _ in found]
                others = [line for line in self.best if line[1] not in mating]
                self.best = (found + others)[: self._count]
                return

    def _iteration(self, depth: int, least: int) -> Generator[int, None, list[Line]]:
        """The best lines that score above `least`, as far as the limits let it get."""
        found: list[Line] = []
        for place, (_, move, _) in enumerate(self.best):
            self._moves.remove(move)
            self._moves.insert(place, move)
        for move in self._moves:
            full = len(found) == self._count
            alpha = found[-1][0] if full else least
            score: int | None = MATE
            if full:
                score = yield from self._score(move, depth, alpha, alpha + 1)
            if score is not None and score > alpha:
                score = yield from self._score(move, depth, alpha, MATE)
            if score is None:
                self._stopped = True
                break
            if score > alpha:
                if (yield from self._engine.poll_stop()):  # a long line takes as long as a slice
                    self._stopped = True
                    break
                place = len([line for line in found if line[0] >= score])
                line = self._engine.pv(move, 0 if move in self._drawn else depth)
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
            score = yield from self._engine.alpha_beta(depth - 1, -beta, -alpha)
        finally:
            board.unmake()
        return None if score is None else add_mate_plies(-score, 1)
