"""Belts, frame and endstops: turns of the rotors become a place over the board."""

import math

from rig.bus import bus
from rig.hints import Callable, Spec
from rig.motors import Motors

_SWITCH_MM = 15  # from the edge of the useful area to where an endstop closes
_STOP_MM = 25  # and to the frame
_OVERTRAVEL_MM = 5  # to the frame from an endstop, and from the end of a given travel
_LIMIT_MM = 1  # from the end of a given travel to a far endstop
_CORNER_MM = 1  # off the x endstop, from which an endstop in the corner is still met


class Carriage:
    """`x`, `y` are board millimetres; `u`, `v` run along the frame, which may be off true."""

    def __init__(self, spec: Spec, collided: Callable[[], None]) -> None:
        self.motors = Motors(spec, self._turned)
        self.moved: Callable[[float, float], None] = lambda x, y: None
        self.stuck: dict[str, bool] = {}  # a faulty switch, by axis: is it closed?
        self.step_scales = [1.0, 1.0]  # of a pulse, as a share of what `steps_per_mm` counts on
        self._rotors = [0.0, 0.0]  # mm of belt that each has turned
        self._in_corner = spec["corner_switch"]
        self._collided = collided
        self._corexy = spec["kinematics"] == "corexy"
        self._slack_a = self._slack_b = 0.0  # where each rotor stands within its backlash
        self._against_frame = False
        self.x = self.y = self.u = self.v = 0.0
        self.measure(spec)

    def switches(self, spec: Spec) -> list[tuple[int, Callable[[], bool]]]:
        """The pin of each endstop, and what says whether it is pressed."""
        home = [(spec["switch_x_pin"], self._switch_x), (spec["switch_y_pin"], self._switch_y)]
        pins = list(spec["limit_pins"])
        far = list(zip(pins[:1] + pins[-1:], (lambda: self._limit(0), lambda: self._limit(1))))
        return (home if spec["switches"] else []) + far

    def measure(self, spec: Spec) -> None:
        """Take the dimensions from `spec`."""
        self._half_backlash_a = self._half_backlash_b = spec["backlash_mm"] / 2
        if spec["backlash_b_mm"] is not None:
            self._half_backlash_b = spec["backlash_b_mm"] / 2
        self._lay_frame(spec)
        self._locate()

        square = spec["square_mm"]
        self.mark = (-square / 2, -square / 2)
        if spec["travel"]:
            left, near, right, far = spec["travel"]
            u, v = self._home = spec["home"]
            self._homeward = (-1 if 2 * u < left + right else 1, -1 if 2 * v < near + far else 1)
            self._u_min, self._u_max = min(left, u) - _OVERTRAVEL_MM, max(right, u) + _OVERTRAVEL_MM
            self._v_min, self._v_max = min(near, v) - _OVERTRAVEL_MM, max(far, v) + _OVERTRAVEL_MM
            if spec["switches"]:
                u, v = max(left, -square / 2), max(near, -square / 2)
            self.mark = self._on_board(u, v)
        else:
            self._home = (-3 * square - _SWITCH_MM, -square / 2 - _SWITCH_MM)
            self._homeward = (-1, -1)
            beyond = _OVERTRAVEL_MM if spec["switches"] else _STOP_MM - _SWITCH_MM
            self._u_min, self._u_max = self._home[0] - beyond, 10 * square + _STOP_MM
            self._v_min, self._v_max = self._home[1] - beyond, 7.5 * square + _STOP_MM

    def _lay_frame(self, spec: Spec) -> None:
        """Find where the frame's zero lies on the board, and where a mm along each rail leads."""
        zero_u, u_per_x, u_per_y, zero_v, v_per_y, v_per_x = spec["fit"]
        area = u_per_x * v_per_y - u_per_y * v_per_x
        scale, skew = spec["scale"], math.radians(spec["skew_deg"])

        def lead(u: float, v: float) -> tuple[float, float]:
            x, y = (u * v_per_y - v * u_per_y) / area, (v * u_per_x - u * v_per_x) / area
            return scale * (x + y * math.sin(skew)), scale * y * math.cos(skew)

        self._x_per_u, self._y_per_u = lead(1, 0)
        self._x_per_v, self._y_per_v = lead(0, 1)
        x, y = lead(zero_u, zero_v)
        self._origin_x, self._origin_y = spec["origin_x"] - x, spec["origin_y"] - y

    def push_to(self, x: float, y: float) -> None:
        """A person moves it, which leaves the belts slack."""
        bus.flush()
        x, y = x - self._origin_x, y - self._origin_y
        area = self._x_per_u * self._y_per_v - self._x_per_v * self._y_per_u
        self.u = (x * self._y_per_v - y * self._x_per_v) / area
        self.v = (y * self._x_per_u - x * self._y_per_u) / area
        self._slack_a = self._slack_b = 0.0
        self._locate()

    def frame(self) -> tuple[float, float, float, float]:
        """The least x and y, and the most, that the carriage can reach."""
        return self._on_board(self._u_min, self._v_min) + self._on_board(self._u_max, self._v_max)

    def home(self, switches: bool) -> tuple[float, float]:
        """Where the endstops close; without any, the mark."""
        return self._on_board(*self._home) if switches else self.mark

    def _on_board(self, u: float, v: float) -> tuple[float, float]:
        x = self._origin_x + u * self._x_per_u + v * self._x_per_v
        return x, self._origin_y + u * self._y_per_u + v * self._y_per_v

    def _locate(self) -> None:
        self.x, self.y = self._on_board(self.u, self.v)

    def snap(self, motor: int, cycle_mm: float) -> None:
        """A rotor jumps to the nearest place at which its driver's cycle starts."""
        turned = self._rotors[motor]
        jump = (round(turned / cycle_mm) * cycle_mm - turned) / self.step_scales[motor]
        self._turned(0 if motor else jump, jump if motor else 0)

    def _turned(self, a: float, b: float) -> None:
        a *= self.step_scales[0]
        b *= self.step_scales[1]
        self._rotors[0] += a
        self._rotors[1] += b
        most = self._half_backlash_a
        a += self._slack_a
        self._slack_a = slack = most if a > most else -most if a < -most else a
        a -= slack
        most = self._half_backlash_b
        b += self._slack_b
        self._slack_b = slack = most if b > most else -most if b < -most else b
        b -= slack
        if self._corexy:
            a, b = (a + b) / 2, (a - b) / 2
        self.u += a
        self.v += b
        if self._u_min < self.u < self._u_max and self._v_min < self.v < self._v_max:
            self._against_frame = False
        else:
            self._hit_frame()
        self._locate()
        self.moved(self.x, self.y)

    def _hit_frame(self) -> None:
        u = min(max(self.u, self._u_min), self._u_max)
        v = min(max(self.v, self._v_min), self._v_max)
        self.motors.stall((abs(self.u - u) + abs(self.v - v)) * (2 if self._corexy else 1))
        self.u, self.v = u, v
        if not self._against_frame:
            self._against_frame = True
            self._collided()

    def _switch_x(self) -> bool:
        bus.flush()
        return self.stuck.get("x", (self.u - self._home[0]) * self._homeward[0] >= 0)

    def _switch_y(self) -> bool:
        bus.flush()
        missed = self._in_corner and (self._home[0] - self.u) * self._homeward[0] > _CORNER_MM
        return self.stuck.get("y", not missed and (self.v - self._home[1]) * self._homeward[1] >= 0)

    def _limit(self, axis: int) -> bool:
        bus.flush()
        ends = (self._v_min, self.v, self._v_max) if axis else (self._u_min, self.u, self._u_max)
        room = ends[2] - ends[1] if self._homeward[axis] < 0 else ends[1] - ends[0]
        return bool(room <= _OVERTRAVEL_MM - _LIMIT_MM)
