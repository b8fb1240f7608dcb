"""UCI's seldepth and hashfull.

Both are read from what the search leaves behind, so they cost it nothing.
"""

from chess0x88 import FRAME_SIZE, FRAMES, MAX_PLY
from kernels.node import GENERATION, HEIGHT, TT_BUCKETS
from kernels.transposition import ENTRY_BYTES
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from engine.searcher import Searcher

_HEIGHTS = const(FRAMES + HEIGHT * 2)  # the first frame's low byte
_SAMPLE = const(200)  # entries; keys spread evenly, so the first ones stand for all


def reset(engine: Searcher) -> None:
    for ply in range(MAX_PLY):
        engine.board.state[_HEIGHTS + ply * FRAME_SIZE] = 0


def seldepth(engine: Searcher) -> int:
    """Since `reset`: a node below the root leaves its height in its frame."""
    ply = MAX_PLY - 1
    while ply > 1 and not engine.board.state[_HEIGHTS + ply * FRAME_SIZE]:
        ply -= 1
    return ply


def hashfull(engine: Searcher) -> int:
    """The thousandths of the table that this search has written."""
    table, generation = engine.tt, engine.board.get(GENERATION) >> 8
    count = min(_SAMPLE, 2 * engine.board.get(TT_BUCKETS))
    used = 0
    for end in range(ENTRY_BYTES, (count + 1) * ENTRY_BYTES, ENTRY_BYTES):
        if table[end - 1] == generation and table[end - 2]:
            used += 1
    return 1000 * used // max(1, count)
