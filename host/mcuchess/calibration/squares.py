"""Where the squares are: origin, scale, skew and backlash, from the carriage on three of them."""

import math

from mcuchess.calibration.coils import PARTS
from mcuchess.calibration.dialogue import Question
from mcuchess.calibration.machine import Machine
from mcuchess.link import Refusal, fields, value_of
from mcuchess.problems import Problem

# Three squares far apart, the first also from the other side, which measures the backlash.
VISITS = ("a1", "a1 back", "h1", "e8")
_INNER_VISITS = ("b2", "b2 back", "g2", "e7")  # for a carriage that stops at the outer squares
_ROOM_MM = 15  # round a square: for the run-up, and for the jogs
_LEAST_ROOM_MM = 1.5


def squares(machine: Machine) -> bool:
    builder = machine.builder
    machine.clear_board()
    machine.command("calibrate cancel")
    _make_room(machine)
    find_home(machine)
    for visit in VISITS if min(_room(machine).values()) >= _ROOM_MM else _INNER_VISITS:
        square = visit.split()[0]
        sent_to = _position(machine.command(f"calibrate square {visit}"))
        again = " again, from the other side" if visit != square else ""
        jogged = _jog_to(machine, square, f"the centre of {square}{again}")
        if jogged and math.dist(sent_to, _position(jogged)) > machine.number("square_mm") / 2:
            machine.forget_position()  # the next square could lie beyond the frame
            raise Problem(
                f"the carriage has missed {square} by more than half a square",
                "Check where home is, then run `mcuchess calibrate motors sizes squares`.",
            )
        machine.command(f"calibrate point {square}")
    try:
        solved = fields(value_of("calibration", machine.command("calibrate solve")) or "")
    except Refusal as refusal:
        raise Problem(
            f"those squares cannot be used: {refusal.text}",
            "Check the frame, then run `mcuchess calibrate motors sizes squares`.",
        ) from None
    machine.reread()
    del solved["worst_mm"]  # three squares always fit
    for key, value in solved.items():
        builder.say(f"  {key:14} {value}")
    return True


def find_home(machine: Machine) -> None:
    if machine.get("grip") != "lift":
        machine.builder.say("To see the magnet's place, lay a small steel ball there and answer g.")
    if machine.has_switches:
        machine.unlock()
        machine.builder.wait("home", "The carriage will now find its switches.")
    else:
        machine.forget_position()  # so that no limit is in the way
        mark = f"{machine.number('home_x'):g}, {machine.number('home_y'):g}"
        _jog_to(machine, "mark", f"the mark ({mark} mm from a1's centre)")
    machine.command("home")
    machine.homed = True


def ensure_homed(machine: Machine) -> None:
    if not machine.homed:
        find_home(machine)


def show_magnet(machine: Machine) -> None:
    machine.attempt(f"calibrate pulse {PARTS[machine.get('grip')][-1]}")


def _room(machine: Machine) -> dict[str, float]:
    """By its key, how far each limit lies outside the squares' centres."""
    room = {}
    for axis in "xy":
        first = machine.number(f"origin_{axis}")
        last = first + 7 * machine.number("square_mm") * machine.number(f"scale_{axis}")
        room[f"{axis}_min"] = first - machine.number(f"{axis}_min")
        room[f"{axis}_max"] = machine.number(f"{axis}_max") - last
    return room


def _make_room(machine: Machine) -> None:
    """The least correction would put a square that lies on a limit out of reach."""
    for key, room in _room(machine).items():
        if room < _LEAST_ROOM_MM / 2:
            limit = machine.number(key) + (_LEAST_ROOM_MM - room) * (1 if "max" in key else -1)
            text = (
                f"The outer squares lie on the limit {key}. Can the magnet go to "
                f"{key[0]} {limit:.1f} mm without touching the frame?"
            )
            choices = {"y": "yes", "n": "no"}
            if machine.builder.pick(Question("room", text, key, choices, {key: limit})) == "y":
                machine.set_temporary({key: limit})


def _jog_to(machine: Machine, place: str, target: str) -> list[str]:
    """Gives the board's reply to the last jog, if there was one."""
    jogged: list[str] = []
    machine.builder.say(f"Bring the magnet to {target}.")
    text = "X Y in mm (toward h, toward 8), g to grip, or Enter when it is there:"
    while answer := machine.builder.text("jog", text, place):
        if answer == "g":
            show_magnet(machine)
        else:
            jogged = machine.attempt(f"jog {answer}") or jogged
    return jogged


def _position(reply: list[str]) -> list[float]:
    return [float(mm) for mm in (value_of("position", reply) or "").split()]
