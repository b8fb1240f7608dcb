"""Puts the stand-ins for `machine` and `time` where the firmware's imports find them."""

import sys
import time

from rig import machine
from rig.clock import WRAP, clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_HALF = (WRAP + 1) // 2


class StandIn:
    """A module with some of its names replaced."""

    def __init__(self, original: object, **replacements: object) -> None:
        self._original = original
        for name, value in replacements.items():
            setattr(self, name, value)

    def __getattr__(self, name: str) -> object:
        return getattr(self._original, name)


def replace_module(name: str, module: object) -> None:
    sys.modules[name] = module  # type: ignore[assignment]


def install(sleep_us: "Callable[[int], None]" = clock.sleep) -> None:
    """From now on `import machine` and `import time` give simulated pins and time."""
    read = clock.read
    replace_module("machine", machine)
    replace_module(
        "time",
        StandIn(
            time,
            ticks_us=lambda: read() & WRAP,
            ticks_ms=lambda: read() // 1000 & WRAP,
            ticks_add=lambda ticks, delta: (ticks + delta) & WRAP,
            ticks_diff=lambda later, earlier: ((later - earlier + _HALF) & WRAP) - _HALF,
            sleep_us=lambda us: clock.sleep(us if us > 0 else 0),
            sleep_ms=lambda ms: sleep_us(ms * 1000 if ms > 0 else 0),
            sleep=lambda seconds: sleep_us(max(0, int(seconds * 1e6))),
        ),
    )
