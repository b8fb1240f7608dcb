"""A plain alpha-beta that counts only material and prunes nothing on a guess, for Octavius."""

import evaluate
import exchange
import loader
from engine import Engine
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from chess0x88 import Board

loader.keep("evaluate")

# From search.py and evaluate.py, which explain them.
_SELECTIVE = const(6)
_WARY = const(10)
_ENDING = const(768)
_BIAS = const(0x4000)


def counter(board: "Board") -> Engine:
    """An engine with no hash table, whose tables hold nothing but the pieces' values."""
    weights = bytearray(b"\x00\x40" * (evaluate.TABLE_BYTES // 2))
    for feature in range(16, 640):
        kind = (feature >> 7) + 1
        value = exchange.VALUES[2 * kind] | exchange.VALUES[2 * kind + 1] << 8
        value = _BIAS + (-value if feature & 8 else value)
        for at in (2 * feature, 2 * (feature + _ENDING)):
            weights[at] = value & 0xFF
            weights[at + 1] = value >> 8
    engine = Engine(board)
    engine.judge, engine.weights = evaluate.tables, weights
    return engine


def count(engine: Engine, depth: int) -> "Generator[int, None, int]":
    """The side to move's lead after `depth` plies and the captures that follow them."""
    engine.begin(bool)
    engine.board.put(_SELECTIVE, 0)
    engine.board.put(_WARY, 0)
    score = yield from engine.probe(depth)
    assert score is not None  # nothing limits this search
    return score
