"""The search's plain face: its memory, its limits, and one search to one depth."""

import math
from struct import pack_into

import search
from base import heap
from base.stopwatch import Stopwatch
from chess0x88 import (
    AFRESH,
    FEATURES,
    FRAME_SIZE,
    FRAMES,
    HISTORY,
    MAX_PLY,
    PLY,
    RESCAN,
    STATE_SIZE,
)
from kernels.corrections import CORRECTIONS_BYTES
from kernels.exchange import PIECE_VALUES
from kernels.hashtable import AGE_STEP, PAIR_BYTES, remembered_move
from kernels.history import HIGHEST_COUNT
from kernels.neural import network_score
from kernels.node import (
    AGE,
    ALPHA,
    BETA,
    CHOICE,
    CUTTING,
    DEPTH,
    EVALUATION,
    FIFTY,
    FIRST,
    HEIGHT,
    KILLER,
    LEARNING,
    LOGS,
    LOGS_SIZE,
    MATE,
    PAIRS,
    PRINCIPAL,
    SCORE,
    SELECTIVE,
    TABLES,
    VALUES,
    ZERO,
)
from kernels.tables import tables_score
from micropython import const

from engine.scores import PROMOTED_SHIFT, further

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from base.types import Buffer
    from rules.board import Board

MAX_DEPTH = const(MAX_PLY - 8)  # the rest is for checks and captures
_LEARNING_KB = const(8)  # the smallest hash table that spares room for corrections and sequels
_FEWEST_NODES = const(32)  # for a call of the kernel, and more by the speed so far
_SLICE_MS = const(12)  # a collection may follow it, and `stop` must act within 50 ms
_LINE_PLIES = const(8)


class Prober:
    """Searches one board. It takes next to no memory until it is given weights and a table."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.nodes = 0
        self.node_limit = 0
        self.ms_limit = 0
        pack_into("<7H", board.state, VALUES, *PIECE_VALUES)
        for n in range(2, LOGS_SIZE):
            board.state[LOGS + n] = int(16 * math.log(n))
        self.use_weights(None, TABLES)
        self.resize(0)

    def use_weights(self, weights: bytearray | None, evaluation: int) -> None:
        self.weights: Buffer = weights
        self.network = evaluation != TABLES
        self.board.put(EVALUATION, evaluation)

    def resize(self, hash_kb: int) -> None:
        """Make an empty hash table of that size, or as near to it as the heap's pieces allow."""
        self.table: Buffer = None
        self.table = (hash_kb > 0 and heap.table(hash_kb * 1024)) or bytearray(PAIR_BYTES)
        self.hash_kb = len(self.table) // 1024
        self._in_use = len(self.table)  # the bytes that the next `clear` must wipe
        self.clear()

    def clear(self, use_kb: int = 0) -> None:
        """Forget all earlier searches. Until the next time, use only `use_kb` of the table."""
        # Writing a slice also copies all that follows it, so each pattern doubles in a bare view.
        state = memoryview(self.board.state)
        for cells, value in (
            (memoryview(self.table)[: self._in_use], 0),
            (state[HISTORY : HISTORY + 2 * FEATURES], (HIGHEST_COUNT + 1) // 2),
        ):
            pack_into("<H", cells, 0, value)
            done = 2
            while done < len(cells):
                part = cells[done : 2 * done]
                part[:] = cells[: len(part)]
                done *= 2
        self._in_use = use_kb * 1024 or len(self.table)
        room = (use_kb or self.hash_kb) * 1024
        sequels = room // 8 if room >= _LEARNING_KB * 1024 else 0
        self.board.put(LEARNING, sequels and sequels - FEATURES)
        self.board.put(PAIRS, (room - (sequels and sequels + CORRECTIONS_BYTES)) // PAIR_BYTES)
        self.board.put(AGE, 0)

    def begin(
        self, stopping: Callable[[], bool], ms: int = 0, nodes: int = 0, selective: bool = True
    ) -> None:
        """Start the clock and the node count that the following `probe`s share; 0 is no limit.

        Unless `selective`, they leave nothing out on a guess.
        """
        board = self.board
        self._stopping = stopping
        self._watch = Stopwatch()
        self._rest_at = self.slice_ms = _SLICE_MS
        self.ms_limit = ms
        self.node_limit = nodes
        self.nodes = 0
        board.put(AGE, board.get(AGE) + AGE_STEP & 0xFFFF)
        board.put(SELECTIVE, selective)
        board.put(FIFTY, 100 if board.halfmove() < 100 else 0xFFFFFF)
        for at in range(FRAMES + KILLER * 2, STATE_SIZE, FRAME_SIZE):
            pack_into("<I", board.state, at, 0)

    def elapsed_ms(self) -> int:
        return self._watch.ms()

    def rest(self) -> Generator[int, None, bool]:
        """Let the console read its links, and say whether to stop."""
        yield 0
        return self._stopping()

    def probe(
        self, depth: int, alpha: int = -MATE, beta: int = MATE, first: int = 0
    ) -> Generator[int, None, int | None]:
        """Search the board's position, starting with the legal move `first`, if given.

        Returns its score, or None when a limit comes first. Closing this restores the board.
        """
        board = self.board
        root = board.get(PLY)
        self._afresh()
        board.put(CHOICE, first)
        board.put(SCORE, 0)
        board.set_field(ALPHA, ZERO + alpha)
        board.set_field(BETA, ZERO + beta)
        board.set_field(DEPTH, depth)
        board.set_field(HEIGHT, 0)
        board.set_field(PRINCIPAL, beta - alpha > 1)
        board.set_field(FIRST, 0)
        board.set_field(CUTTING, 0)
        try:
            while True:
                now = self._watch.ms()
                if now >= self._rest_at - self.slice_ms // 3:  # less is not worth another call
                    yield 0
                    now = self._watch.ms()
                    self._rest_at = now + self.slice_ms
                    if self._stopping():
                        return None
                until = min(self._rest_at, self.ms_limit or self._rest_at)
                if self.nodes and until <= now:
                    return None
                budget = _FEWEST_NODES + max(0, until - now) * (self.nodes // (now + _SLICE_MS))
                if self.node_limit and self.node_limit - self.nodes < budget:
                    budget = self.node_limit - self.nodes
                    if not budget:
                        return None
                left = search.run(board.state, budget, self.table, self.weights)
                if left >= 0:
                    self.nodes += budget - left
                    return self.best()[1]
                self.nodes += budget
        finally:
            while board.get(PLY) > root:
                board.unmake()

    def best(self) -> tuple[int, int | None]:
        """The last probe's best move so far, and its score if a move has beaten the window."""
        board = self.board
        score = board.get(SCORE)
        # The kernel counts the plies to a mate from the game's position, not from the root.
        return board.get(CHOICE), further(score - ZERO, -board.get(PLY)) if score else None

    def _afresh(self) -> None:
        """Have the evaluation take this ply's position from the board."""
        self.board.set_field(RESCAN, self.board.field(RESCAN) | AFRESH)

    def glance(self) -> int:
        """The evaluation alone, with no search. It means nothing in check."""
        self._afresh()
        return (network_score if self.network else tables_score)(self.board.state, self.weights)

    def line(self, move: int, depth: int) -> list[int]:
        """The best line, as far as the hash table still has it."""
        board = self.board
        line: list[int] = []
        while len(line) < min(depth + 1, _LINE_PLIES) and (not line or move in board.legal_moves()):
            line.append(move | board.promotion(move) << PROMOTED_SHIFT)
            board.make(move)
            move = remembered_move(board.state, self.table)
        for _ in line:
            board.unmake()
        return line
