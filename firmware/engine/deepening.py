"""The chess engine: its choice of evaluation, its share of the clock, and iterative deepening."""

from base import heap
from kernels.hashtable import MOST_KB
from kernels.node import MATE
from micropython import const

from engine.levels import FULL_STRENGTH
from engine.prober import MAX_DEPTH, Prober
from engine.scores import mate_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    Report = Callable[[int, int, int, int, list[int]], None]  # depth, score, nodes, ms, line

_OVERHEAD_MS = const(100)
_MOVES_TO_COME = const(80)
_ASPIRATION = const(12)
_MATE_CHECK_DEPTH = const(7)  # before this round, look for a mate in two


def time_for_move(remaining_ms: int, increment_ms: int = 0, moves_to_go: int = 0) -> int:
    """A share of the clock that always leaves some of it, even if this is the control's last.

    Up to _OVERHEAD_MS is kept back for what a Pico does around a search, both from this move and
    for each one still to come, unless the increment pays for those.
    """
    reserve = max(0, _OVERHEAD_MS - increment_ms) * (moves_to_go or _MOVES_TO_COME)
    share = max(remaining_ms - reserve, remaining_ms // 4) // min(moves_to_go or 25, 25)
    share += increment_ms * 3 // 4
    return max(1, min(share, remaining_ms // 2) - min(_OVERHEAD_MS, share // 2))


class Engine(Prober):
    def configure(self, hash_kb: int | None, network: bool) -> None:
        """Load an evaluation, then make the hash table; None takes the heap that is free.

        Where memory is short the tables stand in for the network: `self.network` says which it
        is. Raises MemoryError, with a smaller table in place, if `hash_kb` does not fit.
        """
        self.resize(0)
        if self.weights is None or network != self.network:
            self.weights = None
            with heap.Borrowed():
                from engine import weights

                self.use_weights(*weights.load(network))
        room = min(heap.room_for_table() // 1024, MOST_KB)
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
    ) -> Generator[int, None, int]:
        """Choose a move; the position must have one. With no limit, go on until `stopping()`.

        `report` hears of each depth, and last of the totals. `seed` varies the book's choices
        and the lower levels'.
        """
        self.begin(stopping, ms, nodes)
        limited = bool(ms or nodes or depth)
        found = None
        if limited and (book or level != FULL_STRENGTH or self.board.men() == 3):
            with heap.Borrowed():
                from engine import levels

                found = yield from levels.choose(self, level, book, seed)
                self.node_limit = levels.node_limit(level, nodes)
        reached, score, move = found or (yield from self.deepen(report, depth, limited))
        if report:
            line = self.line(move, 1 if stopping() else reached)  # a long one is slow
            report(reached, score, self.nodes, self.elapsed_ms(), line)
        while not limited and not stopping():
            yield 10
        return move

    def deepen(
        self, report: Report | None, last: int, limited: bool, in_full: bool = True
    ) -> Generator[int, None, tuple[int, int, int]]:
        """Search one ply deeper each round, in a window around the last score.

        A move that beats the window is confirmed at up to two plies less, and the depth that is
        given is that of the search that gave the score. `in_full` spares the `last` round that.
        """
        moves = self.board.legal_moves()
        move = score = 0
        reached = 1
        for depth in range(1, min(last or MAX_DEPTH, MAX_DEPTH) + 1):
            if depth == _MATE_CHECK_DEPTH:
                # A quiet move that threatens mate looks no better than any other, and is pruned.
                value = yield from self.probe(3, MATE - 4, MATE, move)
                if value is None:
                    break
                if value > MATE - 4:
                    move, score = self.best()[0], value
            below = above = _ASPIRATION if depth > 3 and not mate_in(score) else 2 * MATE
            hurry = 0
            while True:
                alpha, beta = max(score - below, -MATE), min(score + above, MATE)
                value = yield from self.probe(depth - hurry, alpha, beta, move)
                move, better = self.best()
                if value is None:
                    # A move that has beaten the window in this round is better than the last.
                    if better is not None:
                        reached, score = min(max(depth - 1, 1), depth - hurry), better
                    return reached, score, move or moves[0]
                if alpha < value < beta:
                    break
                if abs(value) > MATE // 2:
                    below = above = 2 * MATE
                    hurry = 0
                elif value <= alpha:
                    below = (score - value) * 2
                    hurry = 0
                else:
                    above = (value - score) * 2
                    if depth != last or not in_full:
                        hurry = min(hurry + 1, 2, depth - 3)
            reached, score = depth - hurry, value
            if limited and not last:
                if (self.ms_limit and len(moves) == 1) or MATE - abs(score) < depth - 1:
                    break
            if report and depth != last:
                if (yield from self.rest()):  # a report takes as long as a slice
                    break
                report(reached, score, self.nodes, self.elapsed_ms(), self.line(move, depth))
        return reached, score, move
