"""Coils, each with a deadline and a heat budget, and the grip that is just an electromagnet.

The other grips, in motion/lift.py and motion/servo.py, load only on the machines that have them.
"""

from math import exp, log
from time import ticks_add, ticks_diff, ticks_ms

from hardware import watchdog
from machine import PWM
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Task
    from hardware.pins import Line

    Cooling = Callable[[str, float], None]  # told a coil's name, and the seconds of its pause
    # A coil's deadline in ms; its time constant; the most heat from which a whole deadline stays
    # within its rated duty; its duty once it has pulled in; and the frequency of that PWM.
    Rating = tuple[int, float, float, float, int]

_DAY_MS = const(24 * 3600 * 1000)


def pause(seconds: float) -> Task:
    """Wait, waking often enough for the watchdog and for `halt`."""
    started, ms = ticks_ms(), int(seconds * 1000) + 1
    while (left := ms - ticks_diff(ticks_ms(), started)) > 0:
        yield min(left, 20)


class Coil:
    """A switched coil.

    Heat is its rise in temperature as a share of the rise that full power would reach in the end.
    It follows the duty with one time constant, and must stay under the coil's rating.
    """

    def __init__(self, name: str, line: Line, rating: Rating) -> None:
        self.name = "%s" % name  # a copy: the builder's constant would split the hash table's block
        self.line = line
        self.rate(rating)
        self.heat = self._ceiling / 2  # a reset may have come at any temperature
        self.duty = 0.0
        self._pwm: PWM | None = None
        self._on_at = self._heat_at = ticks_ms()

    def rate(self, rating: Rating) -> None:
        self.deadline_ms, self._seconds, self._ceiling, self._hold, self.hz = rating

    def heat_now(self) -> float:
        """The heat now."""
        now = ticks_ms()
        elapsed = abs(ticks_diff(now, self._heat_at)) / 1000
        self.heat = self.duty + (self.heat - self.duty) * exp(-elapsed / self._seconds)
        self._heat_at = now
        return self.heat

    def cooling_seconds(self) -> float:
        """How long it must rest before it is switched on: 0, or enough for several moves."""
        heat = self.heat_now()
        return self._seconds * log(heat / (0.85 * self._ceiling)) if heat > self._ceiling else 0.0

    def on(self) -> None:
        """Full power; the deadline starts."""
        watchdog.arm()
        self.heat_now()
        self._on_at = ticks_ms()
        self.duty = 1.0
        self.line.set(True)

    def hold(self) -> None:
        """It has pulled in, and needs less power."""
        if self._hold < 1:
            self.heat_now()
            self.duty = duty = self._hold
            high = 1 - duty if self.line.inverted else duty
            self._pwm = PWM(self.line.pin, freq=self.hz, duty_u16=int(high * 65535))

    def cut(self) -> None:
        """The current off, by a path that cannot fail, not even on a full heap."""
        if self._pwm:
            self._pwm.deinit()
            self._pwm = None
        self.line.reset()

    def off(self) -> None:
        self.cut()
        self.heat_now()
        self.duty = 0.0

    def overdue(self) -> bool:
        if ticks_diff(ticks_ms(), self._heat_at) > _DAY_MS:
            self.heat_now()  # before the ticks wrap, and old heat looks new
        return bool(self.duty) and ticks_diff(ticks_ms(), self._on_at) > self.deadline_ms


class Grip:
    """An electromagnet under the board, and the base of the other grips.

    The tasks leave the carriage free to travel.
    """

    drags = True
    seconds = 0.0  # the wait for a piece to be held or let go
    travel = 0.0  # the seconds in which it rises or falls

    def __init__(self, coils: list[Coil], cooling: Cooling) -> None:
        """The magnet is the first coil."""
        self.coils = coils
        self._cooling = cooling
        self.let_go_at = ticks_add(ticks_ms(), -_DAY_MS)
        self.holding = False

    def overdue(self) -> str:
        """The name of a coil that is past its deadline, if any is."""
        for coil in self.coils:
            if coil.overdue():
                return coil.name
        return ""

    def clear(self) -> Task:
        """Get out of the pieces' way."""
        return self.settle()

    def pick(self) -> Task:
        yield from self.cool()
        self.coils[0].on()
        self.holding = True
        yield from pause(self.seconds)
        self.coils[0].hold()

    def release(self) -> Task:
        """The piece is free only after `settle`, but the wait can be put to use."""
        self.off()
        self.let_go_at = ticks_ms()
        yield 0

    def settle(self) -> Task:
        gone = ticks_diff(ticks_ms(), self.let_go_at) / 1000
        return pause(self.seconds - gone if 0 <= gone < self.seconds else -1)

    def rest(self) -> Task:
        """Let go and switch everything off."""
        if self.holding:
            yield from self.release()

    def off(self) -> None:
        """Let go at once."""
        for coil in self.coils:
            coil.cut()
        self.holding = False
        watchdog.disarm()
        for coil in self.coils:
            coil.off()

    def close(self) -> None:
        self.off()

    def hot(self) -> bool:
        return any([coil.cooling_seconds() for coil in self.coils])

    def cool(self, first: int = 0) -> Task:
        """With every coil off, wait until each, from this one on, can run to its deadline."""
        for coil in self.coils[first:]:
            if seconds := coil.cooling_seconds():
                self._cooling(coil.name, seconds)
                yield from pause(seconds)
