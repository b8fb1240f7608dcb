"""The chess engine: its choice of evaluator, a move's time, and iterative deepening."""

from base import heap
from chess0x88 import PLY
from kernels.node import MATE
from kernels.transposition import MAX_HASH_KB
from micropython import const

from engine.levels import FULL_STRENGTH
from engine.scores import mate_in
from engine.searcher import MAX_DEPTH, Searcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from engine.timeman import TimeManager

    Report = Callable[[int, int, int, int, list[int]], None]  # depth, score, nodes, ms, line

_MOVE_OVERHEAD_MS = const(100)
_LEAST_PAIRED_MS = const(300)  # in less, a second core does not earn its start
_MOVES_HORIZON = const(80)
_MOST_SHARES = const(25)  # into which the clock is divided
_SHARES_WITH_INCREMENT = const(20)
_ASPIRATION_WINDOW = const(12)
_MATE_CHECK_DEPTH = const(7)  # before this iteration, look for a mate in two


def time_for_move(
    remaining_ms: int, increment_ms: int = 0, moves_to_go: int = 0
) -> tuple[int, int]:
    """A move's share of the clock, and its hard limit, which leaves a quarter of it at least.

    Up to _MOVE_OVERHEAD_MS is kept back for what a Pico does around a search, both from this move
    and for each one still to come, unless the increment pays for those.
    """
    reserve = max(0, _MOVE_OVERHEAD_MS - increment_ms) * (moves_to_go or _MOVES_HORIZON)
    moves = min(moves_to_go or (_MOST_SHARES if reserve else _SHARES_WITH_INCREMENT), _MOST_SHARES)
    share = max(remaining_ms - reserve, remaining_ms // 4) // moves + increment_ms * 3 // 4
    share = max(1, min(share, remaining_ms // 2) - min(_MOVE_OVERHEAD_MS, share // 2))
    return share, share + min(3 * share, max(0, remaining_ms - reserve) // 4)


class Engine(Searcher):
    def configure(self, hash_kb: int | None, network: bool) -> None:
        """Load an evaluator, then make the hash table; None takes the heap that is free.

        Where memory is short piece-square tables replace the NNUE: `self.network` says which.
        Raises MemoryError, with a smaller table in place, if `hash_kb` does not fit.
        """
        self.resize(0)
        if self.weights is None or network != self.network:
            self.weights = None
            with heap.TemporaryImports():
                from engine import weights

                self.use_weights(*weights.load(network))
        room = min(heap.room_for_table() // 1024, MAX_HASH_KB)
        self.resize(room & ~3 if hash_kb is None else min(room, hash_kb))
        if hash_kb and self.hash_kb < hash_kb:
            raise MemoryError

    def think(
        self,
        stopping: Callable[[], bool],
        report: Report | None = None,
        ms: int = 0,
        nodes: int = 0,
        depth: int = 0,
        level: int = FULL_STRENGTH,
        book: bool = False,
        seed: int = 0,
        hard_ms: int = 0,
        threads: int = 1,
    ) -> Generator[int, None, int]:
        """Choose a move; the position must have one. With no limit, go on until `stopping()`.

        `report` hears of each depth, and last of the totals. `seed` varies the book's choices
        and the lower levels'. With `hard_ms` it takes less than `ms` or up to that long, as the
        position asks, unless nodes limit it: those searches must repeat. With two `threads`
        none does, and the nodes are those of both.
        """
        self.begin(stopping, ms, nodes)
        if self.elapsed_ms() > self.slice_ms:  # another network was loaded, and `halt` may wait
            yield 0
        limited = bool(ms or nodes or depth)
        found = timer = None
        if limited and (book or level != FULL_STRENGTH or self.board.piece_count() == 3):
            with heap.TemporaryImports():
                from engine import levels

                found = yield from levels.choose(self, level, book, seed)
                self.node_limit = levels.node_limit(level, nodes)
        if hard_ms > _MOVE_OVERHEAD_MS and not (found or self.node_limit or depth):
            with heap.TemporaryImports():
                from engine import timeman

                timer = timeman.TimeManager(self, stopping, ms, hard_ms)
            self._stopping, self.ms_limit = timer.stopping, hard_ms
        self.paired = False
        try:
            if threads > 1 and not (found or 0 < ms <= _LEAST_PAIRED_MS):
                yield from self._start_helper()
            reached, score, move = found or (
                yield from self.deepen(report, depth, limited, True, timer)
            )
            self._stopping = stopping  # which lets the timer's code go
            if report:
                line = self.pv(move, 1 if stopping() else reached)  # a long one is slow
                report(reached, score, self.nodes, self.elapsed_ms(), line)
        finally:
            self.end_helper()
        while not limited and not stopping():
            yield 10
        return move

    def _start_helper(self) -> Generator[int, None, None]:
        """Loading it and starting it each take longer than a slice, and `halt` may wait."""
        yield 0
        try:
            with heap.TemporaryImports():
                from engine import helper

                yield 0
                helper.join(self)
        except (MemoryError, OSError):  # no room for its stack, or another program has that core
            pass

    def deepen(
        self,
        report: Report | None,
        last: int,
        limited: bool,
        full_last_depth: bool = True,
        timer: TimeManager | None = None,
    ) -> Generator[int, None, tuple[int, int, int]]:
        """Iterative deepening, with aspiration windows around the last score.

        A fail high is re-searched at up to two plies less, unless `full_last_depth` forbids that at
        depth `last`. The depth that is returned is that of the search that gave the score.
        """
        moves = self.board.legal_moves()
        move = score = 0
        reached = 1
        for depth in range(1, min(last or MAX_DEPTH, MAX_DEPTH) + 1):
            if depth == _MATE_CHECK_DEPTH:
                # A quiet move that threatens mate looks no better than any other, and is pruned.
                value = yield from self.alpha_beta(3, MATE - 4 - self.board.get(PLY), MATE, move)
                if value is None:
                    break
                if value > MATE - 4:
                    move, score = self.root_result()[0], value
            below = above = _ASPIRATION_WINDOW if depth > 3 and not mate_in(score) else 2 * MATE
            reduction = 0
            while True:
                alpha, beta = max(score - below, -MATE), min(score + above, MATE)
                value = yield from self.alpha_beta(depth - reduction, alpha, beta, move)
                move, better = self.root_result()
                if value is None:
                    # A move that has raised alpha in this iteration is better than the last.
                    if better is not None:
                        reached, score = min(max(depth - 1, 1), depth - reduction), better
                    return reached, score, move or moves[0]
                if alpha < value < beta:
                    break
                if abs(value) > MATE // 2:
                    below = above = 2 * MATE
                    reduction = 0
                elif value <= alpha:
                    below = (score - value) * 2
                    reduction = 0
                else:
                    above = (value - score) * 2
                    if depth != last or not full_last_depth:
                        reduction = min(reduction + 1, 2, depth - 3)
            reached, score = depth - reduction, value
            if limited and not last:
                if (self.ms_limit and len(moves) == 1) or MATE - abs(score) < depth - 1:
                    break
            if timer and (yield from timer.is_done(depth, score, move)):
                break
            if report and depth != last:
                if (yield from self.poll_stop()):  # a report takes as long as a slice
                    break
                report(reached, score, self.nodes, self.elapsed_ms(), self.pv(move, depth))
        return reached, score, move
