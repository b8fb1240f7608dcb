"""A button that is wired to the same input as an endstop."""

from time import ticks_diff, ticks_ms

from micropython import const

from hardware.pins import Line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_QUIET_MS = const(100)  # longer than any pause in homing, and than the switch bounces


class SharedButton(Line):
    """It is on only if the contact closed well after the motors had stopped."""

    def __init__(self, line: Line, running: Callable[[], bool]) -> None:
        super().__init__(line.number, line.inverted, line.pin)
        self._contact = line
        self._running = running
        self._ran_at = ticks_ms()
        self._free = False  # the carriage is at rest, and has been seen to be off the switch

    def on(self) -> bool:
        closed = self._contact.on()
        if self._running():
            self._free, self._ran_at = False, ticks_ms()
        elif not closed and not 0 <= ticks_diff(ticks_ms(), self._ran_at) < _QUIET_MS:
            self._free = True
        return closed and self._free
