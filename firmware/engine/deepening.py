"""The chess engine: its choice of evaluator, time management, and iterative deepening."""

from base import heap
from kernels.node import MATE
from kernels.transposition import MAX_HASH_KB
from micropython import const

from engine.levels import FULL_STRENGTH
from engine.scores import mate_in
from engine.searcher import MAX_DEPTH, Searcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    Report = Callable[[int, int, int, int, list[int]], None]  # depth, score, nodes, ms, line

_MOVE_OVERHEAD_MS = const(100)
_MOVES_HORIZON = const(80)
_ASPIRATION_WINDOW = const(12)
_MATE_CHECK_DEPTH = const(7)  # before this iteration, look for a mate in two


def time_for_move(remaining_ms: int, increment_ms: int = 0, moves_to_go: int = 0) -> int:
    """A share of the clock that always leaves some of it, even if this is the control's last.

    Up to _MOVE_OVERHEAD_MS is kept back for what a Pico does around a search, both from this move
    and for each one still to come, unless the increment pays for those.
    """
    reserve = max(0, _MOVE_OVERHEAD_MS - increment_ms) * (moves_to_go or _MOVES_HORIZON)
    share = max(remaining_ms - reserve, remaining_ms // 4) // min(moves_to_go or 25, 25)
    share += increment_ms * 3 // 4
    return max(1, min(share, remaining_ms // 2) - min(_MOVE_OVERHEAD_MS, share // 2))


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
    ) -> Generator[int, None, int]:
        """Choose a move; the position must have one. With no limit, go on until `stopping()`.

        `report` hears of each depth, and last of the totals. `seed` varies the book's choices
        and the lower levels'.
        """
        self.begin(stopping, ms, nodes)
        limited = bool(ms or nodes or depth)
        found = None
        if limited and (book or level != FULL_STRENGTH or self.board.piece_count() == 3):
            with heap.TemporaryImports():
                from engine import levels

                found = yield from levels.choose(self, level, book, seed)
                self.node_limit = levels.node_limit(level, nodes)
        reached, score, move = found or (yield from self.deepen(report, depth, limited))
        if report:
            line = self.pv(move, 1 if stopping() else reached)  # a long one is slow
            report(reached, score, self.nodes, self.elapsed_ms(), line)
        while not limited and not stopping():
            yield 10
        return move

    def deepen(
        self, report: Report | None, last: int, limited: bool, full_last_depth: bool = True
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
                value = yield from self.alpha_beta(3, MATE - 4, MATE, move)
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
            if report and depth != last:
                if (yield from self.poll_stop()):  # a report takes as long as a slice
                    break
                report(reached, score, self.nodes, self.elapsed_ms(), self.pv(move, depth))
        return reached, score, move
