"""The sizes of squares, pieces and frame, all by ruler: nothing moves until they are known."""

from mcuchess.calibration.dialogue import Question
from mcuchess.calibration.machine import Machine
from mcuchess.link import Refusal
from mcuchess.problems import Problem

_MARGIN_MM = 5  # from a soft limit to the frame
_SAME_BOARD_MM = 1  # over eight squares, a ruler's error
_MOST_MM = 2000
_SIDES = {
    "x_min": ("left", "to the left of"),
    "x_max": ("right", "to the right of"),
    "y_min": ("near", "in front of"),
    "y_max": ("far", "behind"),
}


def sizes(machine: Machine) -> bool:
    builder, square_mm = machine.builder, machine.number("square_mm")
    text = "How wide are eight squares together, in mm?"
    board_mm = builder.number(Question("size", text, "board"), 160, 800)
    text = "How wide is the widest piece's base, in mm?"
    changes = {"piece_mm": builder.number(Question("size", text, "piece_mm"), 5, 95)}
    if abs(board_mm - 8 * square_mm) > _SAME_BOARD_MM:
        changes["square_mm"] = board_mm / 8
    if not _frame_is_as_set(machine):
        changes |= _measure_frame(machine)
    try:
        machine.set_temporary(changes)
    except Refusal as refusal:
        raise Problem(
            f"the machine cannot play with those sizes: {refusal.text}",
            "Measure again, or change the frame or the pieces.",
        ) from None
    name_places_out_of_reach(machine)
    return True


def _axis(key: str) -> str:
    return key[-1] if key.startswith("home") else key[0]


def _frame_is_as_set(machine: Machine) -> bool:
    figures = {}
    for key in (*_SIDES, "home_x", "home_y"):
        origin, scale = (machine.number(f"{part}_{_axis(key)}") for part in ("origin", "scale"))
        figures[key] = (machine.number(key) - origin) / scale
    home = "its switches close" if machine.has_switches else "its mark is"
    text = (
        "In mm from a1's centre, with x toward h1 and y toward a8: can the magnet go from x "
        "{x_min:.0f} to {x_max:.0f} and from y {y_min:.0f} to {y_max:.0f} without touching the "
        "frame, and is it within 2 mm of x {home_x:.0f}, y {home_y:.0f} where {home}?"
    ).format(**figures, home=home)
    choices = {"y": "yes", "n": "no, or not sure"}
    return machine.builder.pick(Question("frame", text, "", choices, figures)) == "y"


def _measure_frame(machine: Machine) -> dict[str, float]:
    """The limit at a switch keeps its distance from that switch."""
    builder = machine.builder
    builder.say("With the motor supply off, push the carriage by hand. Sit at White's side.")
    machine.forget_position()
    found = {}
    for axis in "xy":
        key, scale = f"home_{axis}", machine.number(f"scale_{axis}")
        where = f"as the {axis} switch closes" if machine.has_switches else "on its mark"
        way = "to the left of" if axis == "x" else "in front of"
        text = f"What is the magnet's {axis} {where}, in mm? It is negative {way} a1's centre."
        found[key] = scale * builder.number(Question("size", text, key), -_MOST_MM, _MOST_MM)
        found[f"origin_{axis}"] = 0

        low, high = f"{axis}_min", f"{axis}_max"
        homeward = high if machine.homes_to_max(axis) else low
        for limit, sign in ((low, -1), (high, 1)):
            if machine.has_switches and limit == homeward:
                found[limit] = found[key] + machine.number(limit) - machine.number(key)
            else:
                side, way = _SIDES[limit]
                text = f"How far {way} a1's centre is it when the carriage meets the frame, in mm?"
                reach = builder.number(Question("size", text, side), 0, _MOST_MM)
                found[limit] = sign * scale * (reach - _MARGIN_MM)
    builder.wait("push", "Leave the carriage in the middle of the board. Switch the supply on.")
    return found


def name_places_out_of_reach(machine: Machine) -> None:
    def reached(place: str) -> bool:
        for axis, squares in zip("xy", place.split(","), strict=True):
            origin, scale = machine.number(f"origin_{axis}"), machine.number(f"scale_{axis}")
            at = origin + scale * float(squares) * machine.number("square_mm")
            room = min(at - machine.number(f"{axis}_min"), machine.number(f"{axis}_max") - at)
            if room < machine.number("lag_mm"):
                return False
        return True

    lost = [
        f"{side}{number}"
        for side, key in (("L", "parking_left"), ("R", "parking_right"))
        for number, place in enumerate(machine.get(key).lower().replace("none", "").split(), 1)
        if not reached(place)
    ]
    if lost:
        machine.builder.say(f"These parking places are out of reach, and unused: {' '.join(lost)}.")
