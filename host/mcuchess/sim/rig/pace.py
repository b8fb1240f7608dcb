"""How simulated time relates to the PC's: in step with it, or as fast as it can go."""

import time

from rig.clock import clock
from rig.hints import Callable
from rig.router import Router
from rig.wire import Wires

_POLL_US = 2000  # of the PC's time between looks at the wires, each a system call
_SLICE_US = 20_000
_MOST_BEHIND_US = 200_000  # a PC that has fallen further behind does not hurry to catch up


class Pace:
    def __init__(self, router: Router, wires: Wires) -> None:
        self.fast = True
        self.on_idle: Callable[[], None] = lambda: None
        self._router = router
        self._wires = wires
        self._polled_at = self._wall = time.ticks_us()
        self._ahead_us = 0
        self._simulated = clock.now()

    def poll_wires(self) -> None:
        """Take in what the client has sent, if it is time to look."""
        if clock.dead:
            raise clock.dead
        clock.read()
        if time.ticks_diff(clock.wall, self._polled_at) >= _POLL_US:
            self._receive(0)
        self._router.firmware_polls()

    def sleep(self, us: int) -> None:
        if self.fast or clock.firing:
            clock.sleep(us)
            return
        while True:
            clock.sleep(min(us, _SLICE_US))
            self._sync_with_wall_clock()
            us -= _SLICE_US
            if us <= 0:
                return
            self.poll_wires()

    def slow_down(self) -> None:
        self.fast = False
        self._wall = time.ticks_us()
        self._simulated = clock.now()

    def await_input(self, timeout_ms: int, ready: Callable[[], object]) -> None:
        """The firmware has nothing to do. Under `fast` the clock then runs only for a hand."""
        router = self._router
        left_us = timeout_ms * 1000
        while not ready():
            router.firmware_is_idle()
            if not router.stdin:
                self.on_idle()
            if ready():
                return
            if self.fast and not router.tasks:
                router.listen()
                if not ready() and not router.tasks:
                    router.before_time_stops()
                    self._receive(-1)
                continue
            slice_us = _SLICE_US if timeout_ms < 0 else min(left_us, _SLICE_US)
            self.sleep(slice_us)
            self.poll_wires()
            left_us -= slice_us
            if timeout_ms >= 0 and left_us <= 0:
                return

    def _receive(self, timeout_ms: int) -> None:
        self._wires.receive(timeout_ms)
        self.fast = self.fast or self._wires.fast_forward
        clock.skip_computing()
        self._polled_at = clock.wall
        self._router.listen()

    def _sync_with_wall_clock(self) -> None:
        wall, simulated = time.ticks_us(), clock.now()
        ahead = self._ahead_us + simulated - self._simulated - time.ticks_diff(wall, self._wall)
        self._ahead_us = max(ahead, -_MOST_BEHIND_US)
        self._wall, self._simulated = wall, simulated
        if ahead >= 1000:
            time.sleep_ms(ahead // 1000)
            clock.skip_computing()
