"""How simulated time relates to the PC's: in step with it, or as fast as it can go."""

import time

from rig.clock import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from rig.desk import Desk
    from rig.wire import Wires

_GLANCE_US = 2000  # of the PC's time between looks at the wires, each a system call
_SLICE_US = 20_000
_MOST_BEHIND_US = 200_000  # a PC that has fallen further behind does not hurry to catch up


class Pace:
    def __init__(self, desk: "Desk", wires: "Wires") -> None:
        self.fast = True
        self.on_idle: Callable[[], None] = lambda: None
        self._desk = desk
        self._wires = wires
        self._glanced_at = self._wall = time.ticks_us()
        self._ahead_us = 0
        self._simulated = clock.now()

    def glance(self) -> None:
        """Take in what the client has sent, if it is time to look."""
        if clock.dead:
            raise clock.dead
        clock.read()
        if time.ticks_diff(clock.wall, self._glanced_at) >= _GLANCE_US:
            self._receive(0)
        self._desk.firmware_polls()

    def sleep(self, us: int) -> None:
        if self.fast or clock.firing:
            clock.sleep(us)
            return
        while True:
            clock.sleep(min(us, _SLICE_US))
            self._keep_step()
            us -= _SLICE_US
            if us <= 0:
                return
            self.glance()

    def slow_down(self) -> None:
        self.fast = False
        self._wall = time.ticks_us()
        self._simulated = clock.now()

    def await_input(self, timeout_ms: int, ready: "Callable[[], object]") -> None:
        """The firmware has nothing to do. Under `fast` the clock then runs only for a hand."""
        desk = self._desk
        left_us = timeout_ms * 1000
        while not ready():
            desk.firmware_is_idle()
            if not desk.stdin:
                self.on_idle()
            if ready():
                return
            if self.fast and not desk.tasks:
                desk.listen()
                if not ready() and not desk.tasks:
                    self._receive(-1)
                continue
            slice_us = _SLICE_US if timeout_ms < 0 else min(left_us, _SLICE_US)
            self.sleep(slice_us)
            self.glance()
            left_us -= slice_us
            if timeout_ms >= 0 and left_us <= 0:
                return

    def _receive(self, timeout_ms: int) -> None:
        self._wires.receive(timeout_ms)
        self.fast = self.fast or self._wires.hurried
        clock.skip_computing()
        self._glanced_at = clock.wall
        self._desk.listen()

    def _keep_step(self) -> None:
        wall, simulated = time.ticks_us(), clock.now()
        ahead = self._ahead_us + simulated - self._simulated - time.ticks_diff(wall, self._wall)
        self._ahead_us = max(ahead, -_MOST_BEHIND_US)
        self._wall, self._simulated = wall, simulated
        if ahead >= 1000:
            time.sleep_ms(ahead // 1000)
            clock.skip_computing()
