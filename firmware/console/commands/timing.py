"""`timing`: how late this board runs a timer's callback, and how long its flash holds it up.

It drives no pin. The flash is timed with a record of its own, which it then removes.
"""

import sys
from time import ticks_diff, ticks_ms, ticks_us

import machine
from base import chip, heap, storage
from base.errors import Refused
from micropython import const

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from base.types import Task
    from play.controller import GameController
    from protocol.links import Links

_TICK_HZ = const(5000)
_WATCH_MS = const(2000)
_POLL_MS = const(2)
_RECORD = "timing"
_RECORD_BYTES = const(2048)  # too large for littlefs to keep in its folder, so a block is erased


class _Gaps:
    """The longest time between two runs of `tick`."""

    def __init__(self) -> None:
        self._last, self._longest = ticks_us(), 0

    def tick(self, _source: object) -> None:
        now = ticks_us()
        gap = ticks_diff(now, self._last)
        self._last = now
        if gap > self._longest:
            self._longest = gap

    def take(self) -> int:
        """In µs, since the last call."""
        longest, self._longest = max(self._longest, ticks_diff(ticks_us(), self._last)), 0
        return longest


@command("timing", "time the timer and the flash; moves nothing")
def timing(controller: GameController, links: Links) -> Task:
    if controller.robot.moving:
        raise Refused("busy", "a motor or the magnet is on; ask again when it is at rest")
    soft = sys.platform == "esp32"
    timer = machine.Timer(1 if soft else -1)  # an ESP32's first belongs to the motors
    heap.collect()  # as before a move
    yield 0
    gaps = _Gaps()
    timer.init(mode=machine.Timer.PERIODIC, freq=_TICK_HZ, callback=gaps.tick)
    try:
        yield _POLL_MS
        gaps.take()
        for _ in range(_WATCH_MS // _POLL_MS):
            yield _POLL_MS
        gap_us = gaps.take()
        save_ms = _save_ms()
        stall_us = gaps.take()
    finally:
        timer.deinit()
    allowed_us = chip.ESP32_TICK_GAP_US if soft else chip.LATE_STEP_US
    mhz = machine.freq() // 1_000_000
    links.reply(
        "timing mhz %d gap_us %d allowed_us %d stall_us %d save_ms %d reserve %d"
        % (mhz, gap_us, allowed_us, stall_us, save_ms, heap.RESERVE)
    )


def _save_ms() -> int:
    began = ticks_ms()
    try:
        storage.save(_RECORD, 1, None, bytes(_RECORD_BYTES))
        return ticks_diff(ticks_ms(), began)
    except OSError as error:
        raise Refused("storage", "the flash could not be written (%r); is it full?" % error)
    finally:
        storage.remove(_RECORD)
