"""What motor cables do to the inputs beside them: while the motors run, each flips now and then.

A glitch lasts up to `longest_us`, and the next follows after 2 to 12 times that.
"""

from rig.bus import CELLS, settled_levels
from rig.clock import SHARED, clock
from rig.hints import Iterator

_RINGING_US = 20_000  # after the last edge on a motor's line

_SAMPLES = 509


class Noise:
    def __init__(self, pins: list[int], motor_pins: list[int], longest_us: int) -> None:
        self._motor_pins = bytes(motor_pins)
        self._longest_us = longest_us
        self._seed = 1
        self._glitches = {pin: [0, 0] for pin in pins}  # the start and end of each one's next

    def flips(self, pin: int) -> bool:
        pins, glitch = self._motor_pins, self._glitches.get(pin)
        if not glitch or settled_levels(CELLS, SHARED, pins, len(pins), _RINGING_US) >= 0:  # type: ignore[arg-type]
            return False
        now, longest = clock.now(), self._longest_us
        glitch[1] = max(glitch[1], now - 30 * longest)  # nobody has seen those before
        while glitch[1] <= now:
            glitch[0] = glitch[1] + 2 * longest + self._below(10 * longest)
            glitch[1] = glitch[0] + 1 + self._below(longest)
        return glitch[0] <= now

    def _below(self, bound: int) -> int:
        """The same on every run and runtime."""
        self._seed = self._seed * 48271 % 0x7FFFFFFF
        return self._seed * bound >> 31


class Scatter:
    """Chance that is the same on every run, and under every runtime."""

    def __init__(self, seed: int) -> None:
        self._state = 7919 * seed + 104729

    def within(self, most: float) -> float:
        """Evenly from -most to most."""
        self._state = self._state * 48271 % 0x7FFFFFFF
        return most * (self._state / 0x3FFFFFFF - 1)

    def normals(self, deviation: float) -> Iterator[float]:
        """Without end. They repeat, but not in step with a scan."""
        samples = [sum(self.within(deviation) for _ in range(6)) / 2**0.5 for _ in range(_SAMPLES)]
        while True:
            yield from samples
