"""Time management within a move: whether another iteration is worth its time.

The hard limit ends a search anywhere. The soft limit is tested between iterations, and is the
move's share of the clock, scaled by how much the search is in doubt.
"""

from chess0x88 import FRAME_SIZE, MOVE, PLY, move_to
from kernels.node import MATE, ROOT_MOVE
from kernels.see import PIECE_VALUES
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from engine.searcher import Searcher

# The scales are in percent.
_SOFT_SCALE = const(80)  # the iteration that passes the soft limit is finished
_STABILITY_SCALES = b"\xa0\x82\x6e\x5f\x55\x50"  # 160 to 80, by the iterations with one best move
_EFFORT_SCALE = const(182)  # less 5/4 of the best move's percentage of the nodes
_MOST_RISE = const(10)  # each centipawn that the score has fallen adds one percent
_MOST_FALL = const(70)

_OBVIOUS_DEPTH = const(8)  # the iteration after which a recapture is tested
_OBVIOUS_MARGIN = const(150)  # centipawns by which every other move must be worse
_EVEN_TRADE = const(50)  # a bishop for a knight is one


def soft_limit(share_ms: int, stability: int, effort: int, fall: int) -> int:
    """`effort` is the best move's percentage of the nodes, and `fall` is in centipawns."""
    scale = _SOFT_SCALE * _STABILITY_SCALES[min(stability, len(_STABILITY_SCALES) - 1)]
    scale = scale * (_EFFORT_SCALE - effort * 5 // 4) // 100
    scale = scale * (100 + min(max(fall, -_MOST_RISE), _MOST_FALL)) // 10_000
    return share_ms * scale // 100


class TimeManager:
    """For one search. With no more than its share for a hard limit, it has no soft one."""

    def __init__(
        self, engine: Searcher, stopping: Callable[[], bool], share_ms: int, hard_ms: int
    ) -> None:
        board = engine.board
        self._engine = engine
        self._stopping = stopping
        self._share_ms = share_ms if share_ms < hard_ms else 0
        self._root = board.get(PLY)
        self._tried_at = board.frame() + FRAME_SIZE + 2 * MOVE
        self._move = self._stability = 0
        self._scores: list[int] = []  # of the last three iterations
        self._on_best, self._samples = 2, 3  # so that the first few samples count for little

    def stopping(self) -> bool:
        """The search's own, asked between its slices.

        The kernel counts no nodes by root move, so this samples which one is being searched.
        """
        board = self._engine.board
        if board.get(PLY) > self._root:
            self._samples += 1
            self._on_best += board.get(0, self._tried_at) & 0xFFFF == board.get(ROOT_MOVE)
        return self._stopping()

    def is_done(self, depth: int, score: int, move: int) -> Generator[int, None, bool]:
        """Take in a finished iteration, and say whether to play its move."""
        self._stability = self._stability + 1 if move == self._move else 0
        self._move = move
        self._scores = self._scores[-2:] + [score]
        if depth == _OBVIOUS_DEPTH and self._stability > 2:
            counts = self._on_best, self._samples
            if (yield from self._is_obvious(score, move)):
                return True
            self._on_best, self._samples = counts
        effort = 100 * self._on_best // self._samples
        soft_ms = soft_limit(self._share_ms, self._stability, effort, self._scores[0] - score)
        return 0 < soft_ms <= self._engine.elapsed_ms()

    def _is_obvious(self, score: int, move: int) -> Generator[int, None, bool]:
        """Whether it is a recapture, and a search of half the depth finds no other move near it.

        To take more than was lost is to accept a sacrifice, which is never obvious.
        """
        engine, board = self._engine, self._engine.board
        target = move_to(move)
        if not board.taken or target != move_to(board.field(MOVE)) or abs(score) > MATE // 2:
            return False
        if PIECE_VALUES[board.piece_at(target) & 7] - PIECE_VALUES[board.taken & 7] > _EVEN_TRADE:
            return False
        bound = _OBVIOUS_MARGIN - score  # as the other side sees it
        for other in board.legal_moves():
            if other != move:
                board.make(other)
                try:
                    reply = yield from engine.alpha_beta(_OBVIOUS_DEPTH // 2, bound - 1, bound)
                finally:
                    board.unmake()
                if reply is None or reply < bound:
                    return reply is None  # the hard limit has come, or `stop`
        return True
