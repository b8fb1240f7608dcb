"""The search's Python API: its transposition table, its limits, and one search to one depth."""

import math
from struct import pack_into

import search
from base import heap
from base.stopwatch import Stopwatch
from chess0x88 import (
    BLACK,
    FEATURES,
    FRAME_SIZE,
    FRAMES,
    HISTORY,
    KIND,
    MAX_PLY,
    PLY,
    REFRESH,
    SPECIAL,
    STATE_SIZE,
    WHITE,
)
from kernels.corrections import CORRECTIONS_BYTES
from kernels.history import MAX_HISTORY
from kernels.nnue import nnue_evaluate
from kernels.node import (
    ALPHA,
    CONTINUATION_SPAN,
    CUT_NODE,
    DRAW_HALFMOVES,
    EVALUATOR,
    GENERATION,
    KILLER,
    LOGS,
    LOGS_SIZE,
    MATE,
    MOVES_START,
    PSQT,
    ROOT_MOVE,
    ROOT_SCORE,
    SELECTIVE,
    TT_BUCKETS,
    VALUES,
    ZERO,
)
from kernels.psqt import psqt_evaluate
from kernels.see import PIECE_VALUES
from kernels.transposition import BUCKET_BYTES, GENERATION_STEP, probe_move
from micropython import const

from engine.scores import PROMOTED_SHIFT, add_mate_plies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Protocol

    from base.types import Buffer
    from rules.board import Board

    class SecondCore(Protocol):
        """See engine/helper.py."""

        def follow(self) -> None: ...
        def run(self, state: Buffer, budget: int, tt: Buffer, weights: Buffer) -> int: ...
        def merge(self, finished: bool) -> None: ...


MAX_DEPTH = const(MAX_PLY - 8)  # the rest is for checks and captures
_HISTORIES_MIN_KB = const(8)  # the smallest hash with correction and continuation history
_MIN_NODES = const(32)  # for a call of the kernel, and more by the speed so far
_SLICE_MS = const(12)  # a collection may follow it, and `stop` must act within 50 ms
_MAX_PV_PLIES = const(8)
_PHASES = const(0x421100)  # four bits for each kind of piece: its share of the phase


def fill(view: memoryview, halfword: int) -> None:
    # Writing a slice also copies all that follows it, so the pattern doubles in a bare view.
    pack_into("<H", view, 0, halfword)
    done = 2
    while done < len(view):
        part = view[done : 2 * done]
        part[:] = view[: len(part)]
        done *= 2


class Searcher:
    """Searches one board. It takes next to no memory until it is given weights and a table."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.nodes = 0
        self.node_limit = 0
        self.ms_limit = 0
        self.helper: SecondCore | None = None  # while it takes part
        self.end_helper: Callable[[], object] = bool  # called with no test, which Ctrl-C could cut
        self.stack_room: list[None] = []  # set aside for its stack
        self.paired = False  # the last `think` had a helper
        pack_into("<7H", board.state, VALUES, *PIECE_VALUES)
        for n in range(2, LOGS_SIZE):
            board.state[LOGS + n] = int(16 * math.log(n))
        self.use_weights(None, PSQT)
        self.resize(0)

    def use_weights(self, weights: bytearray | None, evaluator: int, phases: int = -1) -> None:
        """`phases` has a bit for each phase of the game at which these weights play."""
        self.weights: Buffer = weights
        self.phases = phases
        self.network = evaluator != PSQT
        self.board.put(EVALUATOR, evaluator)

    def _follow_phase(self) -> None:
        """Have the network for this position's phase, and forget all that another one found."""
        board, phase = self.board, 0
        for square in board.pieces(WHITE) + board.pieces(BLACK):
            phase += _PHASES >> (board.squares[square] & KIND) * 4 & 15
        if not self.phases >> phase & 1:
            self.phases = 0  # until the weights are whole again
            with heap.TemporaryImports():
                try:
                    from engine import buckets

                    self.phases = buckets.read(self.weights, phase)
                except OSError:
                    from engine import weights

                    self.use_weights(*weights.load(False))
            self.clear(self._in_use // 1024)

    def resize(self, hash_kb: int) -> None:
        """Make an empty transposition table of that size, or as near as fragmentation allows."""
        self.end_helper()
        self.tt: Buffer = None
        self.tt = (hash_kb > 0 and heap.table(hash_kb * 1024)) or bytearray(BUCKET_BYTES)
        self.hash_kb = len(self.tt) // 1024
        self._in_use = len(self.tt)  # the bytes that the next `clear` must wipe
        self.clear()

    def clear(self, use_kb: int = 0) -> None:
        """Forget all earlier searches. Until the next time, use only `use_kb` of the table."""
        fill(memoryview(self.tt)[: self._in_use], 0)
        fill(memoryview(self.board.state)[HISTORY : HISTORY + 2 * FEATURES], (MAX_HISTORY + 1) // 2)
        self._in_use = use_kb * 1024 or len(self.tt)
        size = (use_kb or self.hash_kb) * 1024
        continuation = size // 8 if size >= _HISTORIES_MIN_KB * 1024 else 0
        self.board.put(CONTINUATION_SPAN, continuation and continuation - FEATURES)
        self.board.put(
            TT_BUCKETS, (size - (continuation and continuation + CORRECTIONS_BYTES)) // BUCKET_BYTES
        )
        self.board.put(GENERATION, 0)

    def begin(
        self, stopping: Callable[[], bool], ms: int = 0, nodes: int = 0, selective: bool = True
    ) -> None:
        """Start the clock and the node count that the following searches share; 0 is no limit.

        Unless `selective`, they do no forward pruning.
        """
        board = self.board
        self._stopping = stopping
        self._watch = Stopwatch()
        self._follow_phase()
        self._poll_at = self.slice_ms = _SLICE_MS
        self.ms_limit = ms
        self.node_limit = nodes
        self.nodes = 0
        board.put(GENERATION, board.get(GENERATION) + GENERATION_STEP & 0xFFFF)
        board.put(SELECTIVE, selective)
        board.put(DRAW_HALFMOVES, 100 if board.halfmove() < 100 else 0xFFFFFF)
        for at in range(FRAMES + KILLER * 2, STATE_SIZE, FRAME_SIZE):
            pack_into("<I", board.state, at, 0)

    def elapsed_ms(self) -> int:
        return self._watch.ms()

    def poll_stop(self) -> Generator[int, None, bool]:
        """Let the console read its links, and say whether to stop."""
        yield 0
        return self._stopping()

    def open_root(self, depth: int, alpha: int, beta: int, first: int) -> int:
        """Make the board's position the root for `search.run`, and give its ply."""
        board = self.board
        state, frame = board.state, board.frame()
        self._request_refresh()
        pack_into("<II", state, 4 * ROOT_MOVE, first, 0)  # and ROOT_SCORE
        # ALPHA, BETA, DEPTH, HEIGHT and PV_NODE
        pack_into(
            "<5H", state, frame + 2 * ALPHA, ZERO + alpha, ZERO + beta, depth, 0, beta - alpha > 1
        )
        pack_into("<H", state, frame + 2 * MOVES_START, 0)
        pack_into("<H", state, frame + 2 * CUT_NODE, 0)
        return board.get(PLY)

    def alpha_beta(
        self, depth: int, alpha: int = -MATE, beta: int = MATE, first: int = 0
    ) -> Generator[int, None, int | None]:
        """Search the board's position, starting with the legal move `first`, if given.

        Returns its score, or None when a limit comes first. Closing this restores the board.
        The score counts a mate from here, but the window counts it from the game's position.
        """
        board = self.board
        root = self.open_root(depth, alpha, beta, first)
        if self.helper:
            self.helper.follow()
        left = -1
        try:
            while left < 0:
                now = self._watch.ms()
                if now >= self._poll_at - self.slice_ms // 3:  # less is not worth another call
                    yield 0
                    now = self._watch.ms()
                    self._poll_at = now + self.slice_ms
                    if self._stopping():
                        break
                until = min(self._poll_at, self.ms_limit or self._poll_at)
                if self.nodes and until <= now:
                    break
                budget = _MIN_NODES + max(0, until - now) * (self.nodes // (now + _SLICE_MS))
                if self.node_limit and self.node_limit - self.nodes < budget:
                    budget = self.node_limit - self.nodes
                    if not budget:
                        break
                run = self.helper.run if self.helper else search.run
                left = run(board.state, budget, self.tt, self.weights)
                self.nodes += budget - max(left, 0)
            if self.helper:
                self.helper.merge(left >= 0)
        finally:
            for _ in range(board.get(PLY) - root):
                board.unmake()
        return None if left < 0 else self.root_result()[1]

    def root_result(self) -> tuple[int, int | None]:
        """The last search's best move so far, and its score if a move has beaten the window."""
        board = self.board
        score = board.get(ROOT_SCORE)
        # The kernel counts the plies to a mate from the game's position, not from the root.
        return board.get(ROOT_MOVE), add_mate_plies(
            score - ZERO, -board.get(PLY)
        ) if score else None

    def _request_refresh(self) -> None:
        """Have the evaluator refresh this ply's accumulator from the board."""
        self.board.set_field(SPECIAL, self.board.field(SPECIAL) | REFRESH)

    def static_eval(self) -> int:
        """The static evaluation, uncorrected. It means nothing in check."""
        if not self.board.get(PLY):  # below a root, that root's network judges
            self._follow_phase()
        self._request_refresh()
        return (nnue_evaluate if self.network else psqt_evaluate)(self.board.state, self.weights)

    def pv(self, move: int, depth: int) -> list[int]:
        """The principal variation, as far as the transposition table still has it."""
        board = self.board
        pv: list[int] = []
        while move and len(pv) <= min(depth, _MAX_PV_PLIES - 1):
            pv.append(move | board.promotion(move) << PROMOTED_SHIFT)
            board.make(move)
            move = probe_move(board.state, self.tt)
        for _ in pv:
            board.unmake()
        return pv
