"""The motion planner: trapezoidal ramps along a chain of moves, with lookahead at the junctions.

The plan is made in millimetres of belt, from whole steps, so that the limits hold for what the
motors really do, backlash take-up included. At a corner neither belt's speed may jump by more than
`jump_speed`: a slight bend is taken at full speed, and the path is followed exactly. Bends that
come close together are a curve, in which the sideways acceleration is limited too.
"""

from array import array
from math import sqrt

from base.chip import LATE_STEP_US
from steppers import ONE_STEP, segment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from motion.kinematics import Frame


class Dynamics:
    """What the motors can do, in millimetres and seconds."""

    def __init__(
        self, speeds: tuple[float, ...], acceleration: float, tick_hz: int, top_rate: int
    ) -> None:
        """Travel's speed and acceleration are each belt's, or 0 for those of any other move."""
        self.speed, self.home_speed, self.jump_speed = speeds[:3]
        self.travel = speeds[3:]
        self.acceleration = acceleration
        self.tick_hz = tick_hz
        self.top_rate = top_rate  # steps/s


def plan(
    moves: list[tuple[int, int]], speed: float, frame: Frame, dynamics: Dynamics, free: bool = False
) -> array[int]:
    """The sequencer's segments for moves of (A, B) steps, none of them (0, 0).

    `free`: no piece is dragged, so only the motors limit the speed.
    """
    tick_hz, jump = dynamics.tick_hz, dynamics.jump_speed
    belt = sqrt(2) if frame.corexy else 1  # mm of belts per mm of carriage
    free_speed, free_acceleration = dynamics.travel if free else (0, 0)

    # Forward: how fast each move may be entered. Speeds are squared until the end.
    legs = []  # (length, top speed, the speed that can be taken up from rest, its gain per mm)
    entries = []
    last_a = last_b = 0.0
    reachable = last_length = 1e9
    for a, b in moves:
        along_a, along_b = a / frame.per_mm[0], b / frame.per_mm[1]
        length = sqrt(along_a * along_a + along_b * along_b)
        along_a, along_b = along_a / length, along_b / length
        faster = max(abs(along_a), abs(along_b))  # that belt's share of the speed
        top = free_speed / faster or speed * belt
        top = min(top, dynamics.top_rate * length / max(abs(a), abs(b))) ** 2
        gain = 2 * (free_acceleration / faster or dynamics.acceleration * belt)
        turn = max(abs(along_a - last_a), abs(along_b - last_b), 0.001)
        from_rest = (jump / faster) ** 2
        curve = max(from_rest, gain * (length + last_length) / 4 / turn)
        entry = min(reachable, top, (jump / turn) ** 2, curve)
        legs.append((length, top, from_rest, gain))
        entries.append(entry)
        reachable = min(top, entry + gain * length)
        last_a, last_b, last_length = along_a, along_b, length
    entries.append(min(reachable, from_rest))

    # Backward: each move must leave room to slow down for the next.
    for index in range(len(moves) - 1, -1, -1):
        length, _, _, gain = legs[index]
        entries[index] = min(entries[index], entries[index + 1] + gain * length)

    segments = array("i")
    tick_us = 1_000_000 // tick_hz
    for index, (a, b) in enumerate(moves):
        length, top, from_rest, gain = legs[index]
        entry, leaving = entries[index], entries[index + 1]
        cruise = min(top, (entry + leaving + gain * length) / 2)
        steps_per_mm = max(abs(a), abs(b)) / length
        scale = steps_per_mm / tick_hz * ONE_STEP
        rates = (_rate(entry, scale), _rate(cruise, scale), _rate(leaving, scale))
        ramp = min(ONE_STEP, int(gain / 2 / tick_hz * scale) + 1)
        brake = int(max(0, cruise - leaving) / gain * steps_per_mm + 0.99)
        restart = _rate(min(from_rest, top), scale)
        gap_us = max(1, ONE_STEP // rates[1]) * tick_us * 3 // 5
        stall_us = (ONE_STEP // restart + 3) * tick_us + LATE_STEP_US
        segments.extend(segment(a, b, rates + (ramp, brake, restart, gap_us, stall_us)))
    return segments


def _rate(squared_speed: float, scale: float) -> int:
    return int(sqrt(squared_speed) * scale) + 1
