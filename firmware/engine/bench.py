"""Fixed searches with a fixed table, whose node count is the engine's signature."""

from base import heap
from chess0x88 import (
    BOARD,
    CASTLES,
    FRAMES,
    GAME_KEYS,
    HISTORY,
    RAYS,
    SEARCH_FIELDS,
    SEARCH_SLOTS,
    SEARCH_TABLES,
)
from micropython import const
from rules import fen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from engine.deepening import Engine

BENCH_HASH_KB = const(8)
_POSITIONS = (  # with their depths: an opening, two middlegames and an ending
    (5, "rnbqkb1r/pp2pppp/3p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R b KQkq - 2 5"),
    (5, "r1bq1rk1/pp1nbppp/2p1pn2/3p2B1/2PP4/2NBPN2/PP3PPP/R2QK2R w KQ - 4 8"),
    (4, "2rq1rk1/pb2bppp/1pn1pn2/8/3P4/P1NQ1N2/1PB2PPP/R1B1R1K1 w - - 1 15"),
    (8, "8/1p3pk1/p3r1p1/3R3p/1P5P/P4KP1/5P2/8 w - - 0 38"),
)
# The parts of the board's buffer that hold the game. Replaying it would keep `stop` waiting.
_GAME = (
    (0, 4 * SEARCH_SLOTS),
    (BOARD, RAYS),
    (GAME_KEYS, HISTORY),
    (CASTLES, SEARCH_TABLES),
    (FRAMES, FRAMES + 2 * SEARCH_FIELDS),
)


def run(
    engine: Engine, stopping: Callable[[], bool]
) -> Generator[int, None, tuple[int, int] | None]:
    """The nodes and the milliseconds, or None if there is no room for the table."""
    state, hash_kb, nodes, ms = engine.board.state, engine.hash_kb, 0, 0
    game = [(start, state[start:end]) for start, end in _GAME]
    engine.begin(stopping)
    try:
        if hash_kb < BENCH_HASH_KB:
            engine.resize(BENCH_HASH_KB)
        if engine.hash_kb < BENCH_HASH_KB:
            return None
        for depth, position in _POSITIONS:
            # Together, a collection and the reading of a position would keep `stop` waiting.
            if (yield from engine.poll_stop()):
                break
            heap.collect()
            if (yield from engine.poll_stop()):
                break
            fen.load(engine.board, position)
            if (yield from engine.poll_stop()):
                break
            engine.clear(BENCH_HASH_KB)
            engine.begin(stopping)
            yield from engine.deepen(None, depth, True, False)
            nodes += engine.nodes
            ms += engine.elapsed_ms()
    finally:
        for start, saved in game:
            state[start : start + len(saved)] = saved
        if hash_kb < BENCH_HASH_KB:
            engine.resize(hash_kb)
        else:
            engine.clear()
    return nodes, ms
