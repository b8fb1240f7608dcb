"""Two stepper motors and their drivers: edges on the lines become turns of the rotors.

Rotors move in units: one STEP pulse, or half a step of a motor whose windings are driven directly.
A step is lost when it comes too fast or speeds the motor up too sharply, when its pulse is too
short, when DIR had no time to settle, and when the driver is off or still waking.
"""

from array import array

import micropython
from micropython import const
from rig.bus import PINS, bus
from rig.clock import SHARED
from rig.hints import Callable, Spec

_WRAP = const(0x3FFFFFFF)
_BIAS = const(1 << 20)  # added to signed slots, since loads zero-extend
_WINDOW_US = const(20_000)  # speeds are compared from one such window to the next
_WAKE_US = const(1700)  # the slowest of the usual drivers, the DRV8825
_SLACK_MM = 0.4  # a rotor may trail its field by two full steps

# The state block. Shared slots come first, then one block for each motor.
_PULSED = const(0)  # 1 for STEP/DIR
_UNIT_US = const(1)  # the least time for one unit, at top speed
_SLACK_US = const(2)
_JUMP = const(3)  # units that a window may have more than the one before
_MIN_PULSE_US = const(4)
_STRIDE = const(5)  # units after which the table wants to hear of it
_LOST = const(6)
_SKIP = const(7)  # units still to be skipped by the injected fault
_UNSUPPLIED = const(8)
_MOTORS = const(9)

_LINES = const(0)  # the levels at the driver, first line in bit 0
_ANGLE = const(1)  # of the field, in eighths of a cycle
_MOVED = const(2)  # units since the table last heard, biased
_TURNED = const(3)  # units of a reversing step, which belong to the next report; biased
_FORWARD = const(4)
_STEP_AT = const(5)
_LAG_US = const(6)  # how far the rotor is behind its field
_EDGE_AT = const(7)  # of STEP
_DIR_AT = const(8)
_TAKEN = const(9)  # 1 if the present pulse has moved the rotor
_WINDOW_AT = const(10)
_IN_WINDOW = const(11)
_BEFORE_WINDOW = const(12)
_ENABLED = const(13)
_WAKING = const(14)
_WAKING_SINCE = const(15)
_MOTOR_SIZE = const(16)

# A pin's role: bits 0..1 its line, bit 2 its motor.
_INVERTED = const(16)

_NO_PULL = const(8)  # in place of an angle


def _angles(rows: str) -> bytearray:
    """From a driver's rows, in order around the cycle, to the angle for each set of levels."""
    angles = bytearray([_NO_PULL] * 16)
    for angle, row in enumerate(rows.split()):
        if row != "-":
            angles[sum(int(level) << line for line, level in enumerate(row))] = angle
    return angles


_TWO_LINES = _angles("11 - 01 - 00 - 10 -")
_FOUR_LINES = _angles("1000 1100 0100 0110 0010 0011 0001 1001")


@micropython.viper
def _follow(state: ptr32, roles: ptr8, angles: ptr8, edges: ptr32, index: int, end: int) -> int:
    """Apply edges from `index` until a motor reverses or has gone a stride; returns where next."""
    while index < end:
        now = edges[index]
        role = roles[edges[index + 1] >> 1]
        level = (edges[index + 1] ^ role >> 4) & 1
        index += 2
        motor = _MOTORS + _MOTOR_SIZE * (role >> 2 & 1)
        line = role & 3
        lines = state[motor + _LINES] & (15 ^ 1 << line) | level << line
        state[motor + _LINES] = lines

        # Where the field goes.
        units = 1
        forward = lines >> 1
        faulty = 0
        if state[_PULSED]:
            if line == 1:
                state[motor + _DIR_AT] = now
                continue
            if (now - state[motor + _EDGE_AT]) & _WRAP < state[_MIN_PULSE_US]:
                faulty = 1
            state[motor + _EDGE_AT] = now
            if level == 0:
                if faulty & state[motor + _TAKEN]:  # the driver never saw this pulse
                    state[motor + _MOVED] += 1 - 2 * state[motor + _FORWARD]
                    state[_LOST] += 1
                continue
            state[motor + _TAKEN] = 0
            if (now - state[motor + _WAKING_SINCE]) & _WRAP >= _WAKE_US:
                state[motor + _WAKING] = 0
            if state[motor + _ENABLED] == state[motor + _WAKING] or now == state[motor + _DIR_AT]:
                faulty = 1
        else:
            angle = angles[lines]
            if angle == _NO_PULL or angle == state[motor + _ANGLE]:
                continue
            units = (angle - state[motor + _ANGLE]) & 7
            state[motor + _ANGLE] = angle
            forward = 1
            if units == 4:  # straight opposite: the rotor has no side to turn to
                faulty = 1
            elif units > 4:
                units = 8 - units
                forward = 0

        # Whether the rotor can follow.
        lag = state[motor + _LAG_US] - ((now - state[motor + _STEP_AT]) & _WRAP)
        if lag < 0:
            lag = 0
        state[motor + _STEP_AT] = now
        state[motor + _LAG_US] = lag
        lag += units * state[_UNIT_US]
        age = (now - state[motor + _WINDOW_AT]) & _WRAP
        reverses = forward ^ state[motor + _FORWARD]
        if age >= _WINDOW_US or reverses:
            steady = 0 if reverses or age >= 2 * _WINDOW_US else state[motor + _IN_WINDOW]
            state[motor + _BEFORE_WINDOW] = steady
            state[motor + _IN_WINDOW] = 0
            state[motor + _WINDOW_AT] = now
        count = state[motor + _IN_WINDOW] + units
        if lag > state[_SLACK_US] or count > state[motor + _BEFORE_WINDOW] + state[_JUMP]:
            faulty = 1
        if faulty | state[_UNSUPPLIED]:
            state[_LOST] += units
            continue
        state[motor + _LAG_US] = lag
        state[motor + _IN_WINDOW] = count
        if state[_SKIP] >= units:
            state[_SKIP] -= units
            state[_LOST] += units
            continue

        # The rotor turns.
        state[motor + _TAKEN] = 1
        state[motor + _FORWARD] = forward
        if forward == 0:
            units = 0 - units
        if reverses:
            state[motor + _TURNED] = _BIAS + units
            break
        moved = state[motor + _MOVED] + units
        state[motor + _MOVED] = moved
        if moved >= _BIAS + state[_STRIDE] or moved <= _BIAS - state[_STRIDE]:
            break
    return index


class Motors:
    """Calls `turned(a_mm, b_mm)` for each stretch in which neither motor changed direction."""

    def __init__(self, spec: Spec, turned: Callable[[float, float], None]) -> None:
        self._turned = turned
        driver = spec["driver"]
        self._step_units = 2 if driver in ("phase", "four_full") else 1
        a = spec["steps_per_mm"] * self._step_units
        b = (spec["steps_per_mm_b"] or spec["steps_per_mm"]) * self._step_units
        self._units_per_mm: float = max(a, b)  # the finer motor sets the limits of both
        self._a_mm = (-1 if spec["reverse_a"] else 1) / a
        self._b_mm = (-1 if spec["reverse_b"] else 1) / b
        self._angles = _TWO_LINES if driver == "phase" else _FOUR_LINES

        self._state = state = array("i", bytes(4 * (_MOTORS + 2 * _MOTOR_SIZE)))
        state[_PULSED] = driver == "stepdir"
        state[_UNIT_US] = int(1e6 / (spec["max_speed"] * self._units_per_mm))
        slack = max(2 * self._step_units, int(_SLACK_MM * self._units_per_mm))
        state[_SLACK_US] = slack * state[_UNIT_US]
        state[_JUMP] = int(spec["max_jump"] * self._units_per_mm * _WINDOW_US / 1e6) + 1
        state[_MIN_PULSE_US] = spec["min_pulse_us"]

        self._roles = bytearray(PINS)
        pins = []
        for number, key in enumerate(("motor_a_pins", "motor_b_pins")):
            motor = _MOTORS + number * _MOTOR_SIZE
            state[motor + _MOVED] = state[motor + _TURNED] = _BIAS
            state[motor + _LINES] = 3 if driver == "phase" else 0
            for line, pin in enumerate(spec[key]):
                inverted = pin in spec["inverted_pins"]
                self._roles[pin] = number << 2 | line | (_INVERTED if inverted else 0)
                bus.rest_levels[pin] = (driver == "phase") != inverted
                pins.append(pin)
        if spec["wired"]:
            bus.log(pins, self._read_edges)

    def report_every(self, mm: float) -> None:
        self._state[_STRIDE] = max(1, int(mm * self._units_per_mm))

    def lost_steps(self) -> int:
        return -(-self._state[_LOST] // self._step_units)

    def count_from(self, lost_steps: int) -> None:
        self._state[_LOST] = lost_steps * self._step_units

    def stall(self, mm: float) -> None:
        """The belts were held back by this much."""
        self._state[_LOST] += round(mm * self._units_per_mm)

    def skip(self, steps: int) -> None:
        """Ignore the next `steps`."""
        self._state[_SKIP] = steps * self._step_units

    def switch(self, number: int, on: bool) -> None:
        """A STEP/DIR driver starts to wake, or lets its motor go."""
        state, motor = self._state, _BLOCKS[number]
        if state[motor + _ENABLED] != on:
            state[motor + _ENABLED] = state[motor + _WAKING] = on
            state[motor + _WAKING_SINCE] = SHARED[0]

    def supply(self, on: bool) -> None:
        self._state[_UNSUPPLIED] = not on

    def powered(self) -> bool:
        if self._state[_UNSUPPLIED]:
            return False
        if self._state[_PULSED]:
            return any(self._state[motor + _ENABLED] for motor in _BLOCKS)
        return any(self._angles[self._state[motor + _LINES]] != _NO_PULL for motor in _BLOCKS)

    def _read_edges(self, edges: memoryview) -> None:
        state = self._state
        index = 0
        end = len(edges)
        while index < end:
            index = _follow(state, self._roles, self._angles, edges, index, end)  # type: ignore[arg-type]
            self._report()
        self._report()

    def _report(self) -> None:
        state = self._state
        a = state[_MOTORS + _MOVED] - _BIAS
        b = state[_MOTORS + _MOTOR_SIZE + _MOVED] - _BIAS
        for motor in _BLOCKS:
            state[motor + _MOVED] = state[motor + _TURNED]
            state[motor + _TURNED] = _BIAS
        if a or b:
            self._turned(a * self._a_mm, b * self._b_mm)


_BLOCKS = (_MOTORS, _MOTORS + _MOTOR_SIZE)
