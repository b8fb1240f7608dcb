"""The step sequencer: one periodic Timer replays prepared segments on both motors.

Each tick adds the rate to a phase, and the busier motor makes the whole steps that are in it, as a
burst if there are several. The other follows by Bresenham's rule, so the two arrive together.
Along a segment:

    rate      ______________ cruise
             /              \\
      entry /                \\ exit
                            |--| the last `brake` steps

If the ticks stall, the motors have stopped, so the rate falls to `restart` and ramps up again.

There is one sequencer on a board, so its state belongs to the module: a viper callback that needs
no `self` is the cheapest kind.
"""

import sys
from array import array
from time import sleep_us, ticks_us

import micropython
from machine import Pin, Timer
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardware.pins import Line
    from hardware.wiring import Pins

# A rate is steps per tick times ONE_STEP.
_STEP_BITS = const(25)
ONE_STEP = const(1 << _STEP_BITS)

# A segment, as `segment` writes it.
_TOTAL = const(0)  # the steps of the busier motor
_SHARE = const(1)  # two slots, A and B: each motor's steps
_FORWARD = const(3)  # the DIR lines' bits, set for a motor that turns forward
_ENTRY = const(4)  # rates
_CRUISE = const(5)
_EXIT = const(6)
_RAMP = const(7)  # change of rate per tick
_BRAKE = const(8)  # steps
_RESTART = const(9)  # the rate that the motors can take up from rest
_GAP_US = const(10)  # the least time between two ticks that step
_STALL_US = const(11)  # a longer time than this has brought the motors to rest
_SEGMENT = const(12)

# The state block. The callback owns all of it while _RUNNING is set; only _RUNNING and _LEFT may
# then be lowered from outside.
_RUNNING = const(0)
_AT = const(1)  # offset of the present segment
_NEXT = const(2)  # and of the one after it; 0 before the first
_END = const(3)  # offset past the last one
_LEFT = const(4)  # steps of the busier motor still to go in this segment
_RATE = const(5)
_PHASE = const(6)
_LAST_US = const(7)  # of the last tick that stepped
_EDGE_US = const(8)  # the wait between the edges of a burst
_LEVELS = const(9)  # the lines as written, before inversion: bits 0-3 motor A, bits 4-7 motor B
_INVERTED = const(10)  # the same bits, set where a line is inverted
_ROW_MASK = const(11)  # rows in the driver's sequence, less one; 0 for STEP/DIR
_COUNT = const(12)  # two slots, A and B: absolute steps plus _BIAS
_ERROR = const(14)  # two slots: Bresenham's remainder
_ROWS = const(16)  # eight slots: the driver's sequence, first line in bit 0
_STATE = const(24)

_BIAS = const(1 << 28)  # ptr32 loads are unsigned on a 64-bit host
_STEP_LINES = const(0x11)
_TICKS_MASK = const(0xFFFFFFF)
_NEARLY_256 = const(240)
_WAKE_MS = const(5)
_TUNE_MS = const(150)  # any STEP/DIR driver may be a TMC, whose StealthChop tunes itself for 130 ms

_state = array("i", bytes(4 * _STATE))
_segments = array("i")
_pins: list[Pin] = [None] * 8  # type: ignore[list-item]
_timer = Timer(0 if sys.platform == "esp32" else -1)
_timer_hz = 0


@micropython.viper
def _tick(_source):  # type: ignore[no-untyped-def]
    """Advance the motion by one tick: reads _segments, changes _state and the pins.

    Allocates nothing and runs no bytecode, which would swallow a Ctrl-C.
    """
    state = ptr32(_state)
    if not state[_RUNNING]:
        return
    segment = ptr32(int(ptr32(_segments)) + 4 * state[_AT])
    row_mask = state[_ROW_MASK]
    pulses = 0 if row_mask else _STEP_LINES
    levels = state[_LEVELS] & (0xFF ^ pulses)
    left = state[_LEFT]
    rate = state[_RATE]
    due = 0

    if left:
        # Ramp toward the cruising rate, or the exit rate once the end is near.
        goal = segment[_CRUISE] if left > segment[_BRAKE] else segment[_EXIT]
        ramp = segment[_RAMP]
        if rate + ramp < goal:
            rate += ramp
        elif rate - ramp > goal:
            rate -= ramp
        else:
            rate = goal
        phase = state[_PHASE] + rate
        due = phase >> _STEP_BITS
        if due:
            # Ticks that queued up behind other work come all at once, which no rotor could follow.
            now = int(ticks_us()) & _TICKS_MASK  # type: ignore[call-overload]
            waited = (now - state[_LAST_US]) & _TICKS_MASK
            if waited < segment[_GAP_US]:
                phase = state[_PHASE]
                due = 0
            else:
                state[_LAST_US] = now
                if waited > segment[_STALL_US] and rate > segment[_RESTART]:
                    rate = segment[_RESTART]
                    due = 1
                if due > left:
                    due = left
                state[_LEFT] = left - due
        state[_PHASE] = phase & ONE_STEP - 1
    elif state[_NEXT] == state[_END]:
        state[_RUNNING] = 0
    else:
        # A joint takes a tick of its own, in which DIR settles.
        reached = rate // ((segment[_EXIT] >> 8) + 1) + 1  # in 256ths: less only after a stall
        state[_AT] = state[_NEXT]
        state[_NEXT] += _SEGMENT
        segment = ptr32(int(ptr32(_segments)) + 4 * state[_AT])
        rate = segment[_ENTRY]
        if reached < _NEARLY_256:
            rate = (rate >> 8) * reached
        state[_LEFT] = segment[_TOTAL]
        state[_ERROR] = state[_ERROR + 1] = segment[_TOTAL] >> 1
        if pulses:
            levels = segment[_FORWARD]
    state[_RATE] = rate

    # Each pass makes one edge. The last pulse stays high until the next tick.
    pins = _pins
    while True:
        if due and not state[_LEVELS] & pulses:
            due -= 1
            for motor in range(2):
                error = state[_ERROR + motor] + segment[_SHARE + motor]
                if error >= segment[_TOTAL]:
                    error -= segment[_TOTAL]
                    first = motor << 2  # of its lines
                    count = state[_COUNT + motor] + (segment[_FORWARD] >> first & 2) - 1
                    state[_COUNT + motor] = count
                    if pulses:
                        levels |= 1 << first
                    else:
                        levels &= 0xF0 >> first
                        levels |= state[_ROWS + (count & row_mask)] << first
                state[_ERROR + motor] = error
        changed = levels ^ state[_LEVELS]
        state[_LEVELS] = levels
        line = 0
        while changed:
            if changed & 1:
                pins[line]((levels ^ state[_INVERTED]) >> line & 1)
            changed >>= 1
            line += 1
        if not due:
            return
        if state[_EDGE_US]:
            sleep_us(state[_EDGE_US])
        levels &= 0xFF ^ pulses


def segment(a: int, b: int, timing: tuple[int, ...]) -> array[int]:
    """One segment for `Steppers.start`; `timing` is its slots from _ENTRY on."""
    forward = (a > 0) << 1 | (b > 0) << 5
    return array("i", (max(abs(a), abs(b)), abs(a), abs(b), forward) + timing)


class Steppers:
    """Both motors' drivers, and the plain face of the sequencer."""

    def __init__(
        self,
        pins: tuple[Pins, Pins],
        enable: Line | None,
        rows: bytes,
        timing: tuple[int, int],
        counts: list[int],
    ) -> None:
        """`rows` is the drivers' sequence. `counts` restores the rotors' phase after a rebuild.

        `timing` is the timer's frequency, and the µs to wait between the edges of a burst.
        """
        self.tick_hz, edge_us = timing
        self._enable = enable
        self._four_lines = len(pins[0]) == 4
        self.energised = False

        for slot in range(_STATE):
            _state[slot] = rows[slot - _ROWS] if 0 <= slot - _ROWS < len(rows) else 0
        _state[_ROW_MASK] = len(rows) - 1
        _state[_EDGE_US] = edge_us

        self._gpios = {}  # by their bits in _LEVELS
        for motor in (0, 1):
            _state[_COUNT + motor] = counts[motor] + _BIAS
            for line, (number, inverted) in enumerate(pins[motor], 4 * motor):
                self._gpios[line] = number
                _state[_INVERTED] |= inverted << line
        self._drive(not self._four_lines)

    def _drive(self, on: bool) -> None:
        """Write every motor line: the present row of the sequence, or all off."""
        a = _state[_ROWS + (_state[_COUNT] & _state[_ROW_MASK])]
        b = _state[_ROWS + (_state[_COUNT + 1] & _state[_ROW_MASK])]
        _state[_LEVELS] = a | b << 4 if on else 0
        levels = _state[_LEVELS] ^ _state[_INVERTED]
        for line, number in self._gpios.items():
            _pins[line] = Pin(number, Pin.OUT, value=levels >> line & 1)

    def energise(self) -> int:
        """Power the windings; returns the ms to wait before the first step."""
        if self.energised:
            return 0
        self._power(True)
        return _WAKE_MS if _state[_ROW_MASK] else _TUNE_MS

    def can_release(self) -> bool:
        return self._four_lines or self._enable is not None

    def release(self) -> None:
        """Stop, and cut the windings' current where the driver can."""
        self.stop()
        self._power(False)

    def _power(self, on: bool) -> None:
        self.energised = on
        if self._four_lines:
            self._drive(on)
        if self._enable:
            self._enable.set(on)

    def counts(self) -> list[int]:
        """The absolute steps of motors A and B."""
        return [_state[_COUNT] - _BIAS, _state[_COUNT + 1] - _BIAS]

    def start(self, segments: array[int]) -> None:
        """Begin to replay segments, at least one, each with at least one step."""
        global _segments, _timer_hz
        _segments = segments
        _state[_AT] = _state[_NEXT] = _state[_LEFT] = _state[_PHASE] = 0
        _state[_END] = len(segments)
        _state[_RATE] = segments[_EXIT]  # as if one had just ended well
        _state[_LAST_US] = ticks_us() & _TICKS_MASK  # type: ignore[operator]
        _state[_RUNNING] = 1
        if _timer_hz != self.tick_hz:
            _timer_hz = self.tick_hz
            _timer.init(mode=Timer.PERIODIC, freq=_timer_hz, callback=_tick)

    def running(self) -> bool:
        return _state[_RUNNING] != 0

    def brake(self) -> None:
        """Cut a motion of one segment short, slowing down so that no step is lost."""
        _state[_LEFT] = min(_state[_LEFT], _segments[_BRAKE])

    def stop(self) -> None:
        """Stop dead, and give the timer's share of the CPU back to the search.

        An ESP32's timer runs on: in MicroPython 1.26 to 1.28 each start leaks a reference, and the
        255th stops the clock.
        """
        global _timer_hz
        _state[_RUNNING] = 0
        if _timer_hz and sys.platform != "esp32":
            _timer.deinit()
            _timer_hz = 0
