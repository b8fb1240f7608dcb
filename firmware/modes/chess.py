"""Chess against the engine."""

import sys

from base.errors import Refused
from engine.deepening import Engine, time_for_move
from engine.levels import FULL_STRENGTH
from engine.scores import PLAIN_MOVE, coordinate, mate_in
from micropython import const
from play.mode import Limits

from modes.chessrules import ChessRules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterable

    from base.types import Task
    from engine.deepening import Report
    from play.mode import Listener, SettingValues

    Findings = tuple[int, int, int, int, list[int]]  # what the engine reports

_LONGEST_PONDER_MS = const(120_000)
_STACK_ROOM_WORDS = const(544)  # for the second core's stack, and what is allocated just before it


class Chess(ChessRules):
    name = "chess"

    def __init__(self, settings: SettingValues, listener: Listener) -> None:
        super().__init__(settings, listener)
        self.engine = Engine(self.board)
        self._claimed: tuple[int | None, bool] | None = None  # the engine's hash and eval settings
        self._room_kb = 0  # the largest hash table that fitted then
        self._fault: Refused | None = None  # why the engine has no evaluation
        self.expected = 0  # the person's move in the last search's line
        self.pondered: tuple[int, Findings] | None = None  # for the position with that key
        self.configure()

    def _hash_kb(self) -> int | None:
        """None takes the heap that is free."""
        size = self.settings["hash"]
        return None if size == "auto" else int(size)

    def configure(self) -> None:
        elo = self.settings["elo"]
        self.adapts = elo == "auto"
        if self.adapts:
            from modes import adaptive

            elo = adaptive.stored_rating()[0]
        self.elo = 0 if elo == "off" else elo
        self.pondered = None
        threads = self.settings["threads"]
        self._threads = 1 + (sys.platform == "rp2") if threads == "auto" else threads
        size = self._hash_kb()
        if self._claimed and size and size != self._claimed[0] and size > self._room_kb:
            raise Refused("setting", "the heap has room for a hash of %d KB" % self._room_kb)

    def claim(self) -> None:
        size, network = wanted = self._hash_kb(), self.settings["eval"] == "network"
        self._reserve_stack()
        if wanted == self._claimed:
            return
        engine, self._claimed = self.engine, wanted
        try:
            engine.configure(None, network)
            self._fault = None
        except Refused as error:
            self._fault = error
            self.listener.report("note %s; the engine cannot play" % error)
        self._room_kb = engine.hash_kb
        if size is not None and size < self._room_kb:
            engine.resize(size)
        if size and engine.hash_kb < size:
            self.listener.report(
                "note memory the heap has room for a hash of only %d KB" % engine.hash_kb
            )

    def _reserve_stack(self) -> None:
        """Once a command's code lies about the heap, no block may be large enough for it."""
        if self._threads > 1 and not self.engine.stack_room:
            try:
                self.engine.stack_room = [None] * _STACK_ROOM_WORDS
            except MemoryError:
                pass

    def release(self, network_too: bool) -> None:
        if network_too:  # else it stays, or it might come back in the table's block
            self.engine.stack_room = []
        if self._claimed:
            self._claimed = None
            self.engine.resize(0)
        if network_too:
            self.engine.configure(0, False)

    def spare(self) -> int:
        """The engine can play without its hash table, and without its network."""
        engine = self.engine
        table = engine.hash_kb * 1024 + 4 * len(engine.stack_room)
        return table + engine.network * len(engine.weights or "")

    def check_engine(self) -> None:
        if self._fault:
            raise Refused(*self._fault.args)

    def begin(self) -> None:
        self.engine.clear()
        self.expected, self.pondered = 0, None

    def time_for_move(
        self, remaining_ms: int, increment_ms: int, moves_to_go: int
    ) -> tuple[int, int]:
        return time_for_move(remaining_ms, increment_ms, moves_to_go)

    def variation(self, pv: list[int]) -> list[str]:
        return [coordinate(move) for move in pv]

    def choose(self, limits: Limits) -> Generator[int, None, int]:
        pondered, self.pondered = self.pondered, None
        if pondered and pondered[0] == self.board.key() and not (limits.nodes or limits.depth):
            _, _, _, ms, pv = pondered[1]
            if 0 < limits.ms <= ms:  # it has already thought for longer than it would now
                self._report(*pondered[1])
                return pv[0] & PLAIN_MOVE
        level = FULL_STRENGTH if limits.strongest else self.elo or self.settings["level"]
        book = self.settings["book"] and not limits.infinite
        think = limits.think or self.think
        return (yield from think(self._report, limits, level, book))

    def rank(self, limits: Limits) -> Generator[int, None, Iterable[tuple[int, int]]]:
        if limits.depth:
            raise Refused("argument", "evals takes a time or a number of nodes, not a depth")
        self.check_engine()
        from engine import levels

        return levels.rank(self.engine, self.listener.stopping, limits.ms, limits.nodes)

    def ponder(self) -> Task | None:
        """Search on from the move that the person is expected to play.

        Not with a node limit, whose moves must repeat, nor at a level that holds back anyway.
        """
        settings = self.settings
        holds_back = self.elo or settings["level"] < FULL_STRENGTH
        wanted = settings["ponder"] and not (holds_back or settings["nodes"])
        if wanted and self.expected and self.expected in self.board.legal_moves():
            return self._ponder(self.expected)
        return None

    def _ponder(self, expected: int) -> Task:
        def keep(depth: int, score: int, nodes: int, ms: int, pv: list[int]) -> None:
            if not self.pondered or self.pondered[0] != key or depth >= self.pondered[1][0]:
                self.pondered = key, (depth, score, nodes, ms, pv)

        self.board.make(expected)
        try:
            key = self.board.key()
            if self.board.count_moves():
                book = self.settings["book"]
                yield from self.think(keep, Limits(_LONGEST_PONDER_MS), FULL_STRENGTH, book)
        finally:
            self.board.unmake()
            if self._claimed:
                self._reserve_stack()

    def think(
        self, report: Report, limits: Limits, level: int, book: bool
    ) -> Generator[int, None, int]:
        self.check_engine()
        # A node limit promises the same move every time; only the book may then vary.
        seed = self.seed(book or not limits.nodes)
        ms, nodes, depth = limits.ms, limits.nodes, limits.depth
        # Two threads never search alike twice, and a lower level is rated with one.
        threads = 1 if nodes or depth or level != FULL_STRENGTH else self._threads
        stopping, hard_ms = self.listener.stopping, limits.hard_ms
        return self.engine.think(
            stopping, report, ms, nodes, depth, level, book, seed, hard_ms, threads
        )

    def _report(self, depth: int, score: int, nodes: int, ms: int, pv: list[int]) -> None:
        self.expected = pv[1] & PLAIN_MOVE if len(pv) > 1 else 0
        self.info(depth, score, mate_in(score), nodes, ms, pv)


def create(settings: SettingValues, listener: Listener) -> Chess:
    return Chess(settings, listener)
