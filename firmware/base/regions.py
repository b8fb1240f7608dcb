"""An ESP32's heap, which starts at 56 or 64 KB and takes further regions from the system.

Left alone it doubles whenever it is full. That cuts the one large region in two, so that the
network fits in neither, and it may take the RAM into which machine code has still to be loaded.
"""

import gc

from esp32 import HEAP_DATA, idf_heap_info  # type: ignore[import-not-found]
from micropython import const

from base import heap
from base.heap import RESERVE

_SYSTEM = const(8 * 1024)  # its share: for timers, a UART, PWM and I2C
_LEFT = const(47 * 1024)  # to it: that share, the machine code, and a command's overflow
_LEAST_REGION = const(64 * 1024)  # a smaller block could be found room in the heap as it is
_MOST_HEAP = const(448 * 1024)  # with PSRAM: enough for the largest hash table
_OVERHEAD = const(2560)  # MicroPython asks for 2 KB more than a block, or for a 39th more
_LEAST_TABLE = const(8 * 1024)

_anchors: list[list[None]] = []


def _regions() -> list[int]:
    """The system's largest free block in each region of RAM."""
    return [region[2] for region in idf_heap_info(HEAP_DATA)]


def take_regions() -> None:
    """Take the large regions whole, before anything is loaded."""
    while True:
        regions = _regions()
        held = gc.mem_alloc() + gc.mem_free() - max(regions)
        size = min(max(regions), sum(regions) - _LEFT, _MOST_HEAP - held)
        # Asked for less than it holds, MicroPython takes that much, or the whole region.
        if size < max(_LEAST_REGION, min(held, max(regions))):
            break
        _anchors.append([None] * ((size - max(_OVERHEAD, size // 39)) // 4))
    # A region is given back unless something lies beyond its first 16 bytes.
    remnant = [None] * 8
    for block in _anchors:
        block.clear()  # it shrinks, and grows again, where it is
        block.extend(remnant)
    heap.free_correction = _correction


def _correction(for_table: bool) -> int:
    """`gc.mem_free` counts the system's largest region as ours, and none of its others.

    Commands may spill into all but its share. Only the smallest hash table may count on that.
    """
    regions = _regions()
    spill = max(0, sum(regions) - _SYSTEM)
    if for_table:
        inside = gc.mem_free() - max(regions)
        spill = min(spill, max(0, RESERVE + _LEAST_TABLE - inside))
    else:
        spill += sum(heap.reserved_buffers)
    return spill - max(regions)
