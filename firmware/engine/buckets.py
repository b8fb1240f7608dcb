"""The NNUE's input buckets: its file has a network for each phase of the game, and RAM has one.

Needed only when the root's phase leaves those of the network that is loaded.
"""

from base import storage
from kernels.nnue import INT8_SAVING, NNUE_BUFFER_BYTES, NNUE_BYTES, expand_rows
from micropython import const

from engine.netfile import HEADER_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Buffer

BUCKET_BYTES = const(NNUE_BYTES - INT8_SAVING)
_COUNT = const(14)  # its offset in the header; the phases follow, and a low byte holds each


def read(weights: Buffer, phase: int) -> int:
    """Fill a buffer for 16-bit rows or for 8-bit ones, from a file that has been checked.

    Returns the phases at which this network plays, as a set of bits. Raises OSError if the file
    has since gone, or been cut short.
    """
    start = INT8_SAVING if len(weights) == NNUE_BUFFER_BYTES else 0
    phases = -1
    with open(storage.asset("data/engine.net"), "rb") as file:
        header = file.read(HEADER_BYTES)
        for bucket in range(1, header[_COUNT] if len(header) == HEADER_BYTES else 0):
            later = (2 << header[_COUNT + 2 * bucket]) - 1
            if not later >> phase:
                phases &= ~later
                break
            phases = later
            file.seek(BUCKET_BYTES, 1)
        if file.readinto(memoryview(weights)[start : start + BUCKET_BYTES]) != BUCKET_BYTES:
            raise OSError
    if start:
        expand_rows(weights)
    return phases
