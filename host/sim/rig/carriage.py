"""Belts, frame and endstops: turns of the rotors become a place over the board."""

import math

from rig.bus import bus
from rig.motors import Motors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_SWITCH_MM = 15  # from the edge of the useful area to where an endstop closes
_STOP_MM = 25  # and to the frame; an endstop leaves 5 mm of overtravel


class Carriage:
    """`x`, `y` are board millimetres; `u`, `v` run along the frame, which may be off true."""

    def __init__(self, plan: "dict[str, Any]", collided: "Callable[[], None]") -> None:
        self.motors = Motors(plan, self._turned)
        self.moved: Callable[[float, float], None] = lambda x, y: None
        self.stuck: dict[str, bool] = {}  # a faulty switch, by axis: is it closed?
        self._collided = collided
        self._corexy = plan["kinematics"] == "corexy"
        self._play_a = self._play_b = 0.0  # where each rotor stands within its backlash
        self._against_frame = False
        self.x = self.y = self.u = self.v = 0.0
        self.measure(plan)
        if plan["switches"]:
            bus.sources[plan["switch_x_pin"]] = self._switch_x
            bus.sources[plan["switch_y_pin"]] = self._switch_y

    def measure(self, plan: "dict[str, Any]") -> None:
        """Take the dimensions from `plan`."""
        square = plan["square_mm"]
        self.mark = (-square / 2, -square / 2)
        self._half_play = plan["backlash_mm"] / 2
        self._switch_u = -3 * square - _SWITCH_MM
        self._switch_v = -square / 2 - _SWITCH_MM
        beyond = 5 if plan["switches"] else _STOP_MM - _SWITCH_MM
        self._u_min = self._switch_u - beyond
        self._v_min = self._switch_v - beyond
        self._u_max = 10 * square + _STOP_MM
        self._v_max = 7.5 * square + _STOP_MM
        skew = math.radians(plan["skew_deg"])
        self._origin_x = plan["origin_x"]
        self._origin_y = plan["origin_y"]
        self._x_per_u = plan["scale"]
        self._x_per_v = plan["scale"] * math.sin(skew)
        self._y_per_v = plan["scale"] * math.cos(skew)
        self._locate()

    def push_to(self, x: float, y: float) -> None:
        """A person moves it, which leaves the belts slack."""
        bus.flush()
        self.v = (y - self._origin_y) / self._y_per_v
        self.u = (x - self._origin_x - self.v * self._x_per_v) / self._x_per_u
        self._play_a = self._play_b = 0.0
        self._locate()

    def _locate(self) -> None:
        self.x = self._origin_x + self.u * self._x_per_u + self.v * self._x_per_v
        self.y = self._origin_y + self.v * self._y_per_v

    def _turned(self, a: float, b: float) -> None:
        most = self._half_play
        a += self._play_a
        self._play_a = play = most if a > most else -most if a < -most else a
        a -= play
        b += self._play_b
        self._play_b = play = most if b > most else -most if b < -most else b
        b -= play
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

    def _switch_x(self) -> int | None:
        bus.flush()
        return 0 if self.stuck.get("x", self.u <= self._switch_u) else None

    def _switch_y(self) -> int | None:
        bus.flush()
        return 0 if self.stuck.get("y", self.v <= self._switch_v) else None
