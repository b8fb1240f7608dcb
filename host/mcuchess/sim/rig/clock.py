"""Simulated time: it passes by sleeps and by computing, and fires the timers that fall due."""

import time
from array import array

import micropython
from micropython import const
from rig.hints import Callable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rig.machine import Timer

WRAP = const(0x3FFFFFFF)  # times in shared arrays are microseconds, cut to 30 bits
NEVER = 1 << 61
_SLICE_US = const(50_000_000)  # far inside the wrap
_COMPUTING_US = const(1000)  # shorter bursts are free, which keeps motion the same on every PC

# [0] the time, which kernels read and move on; [1] set to end a run of ticks early
SHARED = array("i", (0, 0))

_wall_us = time.ticks_us
_wall_diff = time.ticks_diff


def _cpu_timer() -> Callable[[], int]:
    """CPU microseconds of this process, so that a busy PC does not age the simulated board."""
    if hasattr(time, "process_time_ns"):
        cpu_ns = getattr(time, "process_time_ns")  # noqa: B009 (CPython only)
        return lambda: int(cpu_ns()) // 1000
    try:
        return __import__("ffi").open(None).func("l", "clock", "")  # type: ignore[no-any-return]
    except (ImportError, OSError):
        return lambda: time.time_ns() // 1000


_cpu_us = _cpu_timer()


@micropython.viper
def _tick(callback, timer, due: int, period: int, count: int) -> int:  # type: ignore[no-untyped-def]
    """Call `callback(timer)` up to `count` times, each at its time. Returns how often it did."""
    shared = ptr32(SHARED)
    shared[1] = 0
    done = 0
    while done < count and shared[1] == 0:
        if (due - shared[0]) & WRAP < WRAP >> 1:  # else the last callback overran
            shared[0] = due
        callback(timer)
        due = (due + period) & WRAP
        done += 1
    return done


class Clock:
    """Microseconds since the simulator started. They run on through resets of the board."""

    def __init__(self) -> None:
        self.timers: list[Timer] = []
        self.booted_at = 0
        self.firing = False
        self.dead: BaseException | None = None  # why the board no longer runs
        self.watchdog_at = NEVER
        self.on_watchdog: Callable[[], None] = lambda: None
        self._base = 0
        self._events: list[tuple[int, Callable[[], None]]] = []
        self._event_at = NEVER
        self.wall = self._cpu_read_at = _wall_us()  # the PC's time when computing began
        self._cpu = _cpu_us()

    def now(self) -> int:
        return self._base + ((SHARED[0] - self._base) & WRAP)

    def after(self, us: int, action: Callable[[], None]) -> None:
        """Call `action` once `us` have passed."""
        self._events.append((self.now() + us, action))
        self._events.sort(key=lambda event: event[0])
        self._event_at = self._events[0][0]

    def cancel(self, action: Callable[[], None]) -> None:
        self._events = [event for event in self._events if event[1] is not action]
        self._event_at = self._events[0][0] if self._events else NEVER

    def read(self) -> int:
        """The time since boot as the firmware sees it, with its own computing counted in."""
        if not self.firing and _wall_diff(_wall_us(), self.wall) >= _COMPUTING_US:
            self.sleep(0)
        return self._base + ((SHARED[0] - self._base) & WRAP) - self.booted_at

    def sleep(self, us: int) -> None:
        """Let `us` pass, after the time that the firmware has spent computing."""
        if self.firing:
            SHARED[0] = (SHARED[0] + us) & WRAP
            return
        if self.dead:
            raise self.dead
        computed = _wall_diff(_wall_us(), self.wall)
        if computed >= _COMPUTING_US:
            us += min(computed, _cpu_us() - self._cpu)
        self.run_until(self.now() + us)
        self.skip_computing()

    def skip_computing(self) -> None:
        """What the PC has done since the last look was not the firmware's work."""
        self.wall = wall = _wall_us()
        if _wall_diff(wall, self._cpu_read_at) >= _COMPUTING_US:
            self._cpu_read_at = wall
            self._cpu = _cpu_us()

    def run_until(self, end: int) -> None:
        """Move on to the time `end`, whatever has been computed meanwhile."""
        while True:
            stop = min(end, self._event_at, self.watchdog_at, self._base + _SLICE_US)
            if self.timers:
                self._fire_timers(stop)
            self._base = now = max(stop, self.now())
            SHARED[0] = now & WRAP
            if now >= self.watchdog_at:
                self.watchdog_at = NEVER
                self.on_watchdog()
            elif now >= self._event_at:
                action = self._events.pop(0)[1]
                self._event_at = self._events[0][0] if self._events else NEVER
                action()
            elif now >= end:
                return

    def _fire_timers(self, stop: int) -> None:
        """Run, in order and with the heap locked, every tick that is due by `stop`."""
        timers = self.timers
        while timers:
            limit = stop
            if len(timers) > 1:
                timers.sort(key=lambda timer: timer.due)
                limit = min(stop, timers[1].due)
            timer = timers[0]
            due = timer.due
            if due > stop:
                return
            count = (limit - due) // timer.period + 1
            if not timer.periodic:
                count = 1
                timers.remove(timer)
            self.firing = True
            micropython.heap_lock()
            try:
                count = _tick(timer.callback, timer, due & WRAP, timer.period, count)
            finally:
                micropython.heap_unlock()
                self.firing = False
            if timer.due == due:  # else the callback has started it afresh
                timer.due += count * timer.period


clock = Clock()
