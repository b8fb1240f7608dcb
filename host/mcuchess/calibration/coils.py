"""The coils: which level switches each off, that each works, and how long it may be on."""

import math

from mcuchess.calibration.dialogue import Question
from mcuchess.calibration.machine import Machine, inverted
from mcuchess.problems import Problem

PARTS = {"magnet": ("magnet",), "lift": ("solenoid", "magnet"), "servo": ("servo",)}
COIL_KEYS = {"magnet": "magnet_pin", "solenoid": "lift_pin"}
EFFECTS = {
    "magnet": "Did the magnet pull a piece for a second, and then let go?",
    "solenoid": "Did the solenoid lift for a second, and then drop?",
    "servo": "Did the servo raise the magnet to the board, and lower it again?",
}
_UNKNOWN_RATING = 25  # per cent: what small solenoids are commonly sold for
# Of a coil's rating, what one deadline may use. The board keeps that much in hand before each
# move, so a large share means long pauses, and it refuses 0.9.
_ROOMY_SHARE = 0.5
_MOST_SHARE = 0.89
_SPARE_TIME = 1.5  # for ramps and corners
_DAY_SECONDS = 86_400


def coils(machine: Machine) -> bool:
    builder, parts = machine.builder, PARTS[machine.get("grip")]
    wound = [part for part in parts if part in COIL_KEYS]
    builder.wait("supply_off", "Switch the coil supply OFF.")
    machine.unlock()
    for part in wound:
        _find_polarity(machine, part)
        _check_unplugged(machine, part)
    builder.wait("supply_on", "Switch the supplies on, and off at once if a coil pulls.")
    machine.unlock()
    for part in parts:
        while _pulse(machine, "effect", part, EFFECTS[part], n="no") == "n":
            builder.wait(
                "mend",
                "Check its supply. To change its angles, leave and set servo_grip_deg and "
                "servo_free_deg."
                if part == "servo"
                else "Check the supply, the coil, and that its diode's band is toward plus.",
                part,
            )
    for part in wound:
        _ask_rating(machine, part)
    return True


def _find_polarity(machine: Machine, part: str) -> None:
    builder, key = machine.builder, COIL_KEYS[part]
    builder.wait("watch", f"Watch the {part} driver's lamp, or put a meter on its gate.", part)
    question = "Was the driver on for a second, and off before and after?"
    others = {"o": "the opposite", "n": "off all the time", "a": "on all the time"}
    tries = 0
    while (answer := _pulse(machine, "driver", part, question, **others)) != "y":
        tries += 1
        if answer == "a":
            machine.command("calibrate forget coils")
            raise _on_by_itself(part)
        # A line in doubt is not driven while it is off, so the wrong polarity may show no change.
        machine.set_temporary({key: inverted(machine.get(key))})
        if answer == "n" and tries % 2 == 0:
            builder.wait("mend", f"Check the wire from GPIO {machine.get(key).lstrip('!')}.", part)
        else:
            builder.say(f"Trying {key} {machine.get(key)}.")


def _check_unplugged(machine: Machine, part: str) -> None:
    builder = machine.builder
    if machine.get(COIL_KEYS[part]).startswith("!"):
        text = "Take its input and 3.3 V wires off the board, as if that had no power."
        builder.wait("unplug", text, part)
        if not builder.confirm("unplugged", "Is the driver off now?", part):
            machine.command("calibrate forget coils")
            raise _on_by_itself(part)
        builder.wait("plug", "Put the wires back.", part)


def _on_by_itself(part: str) -> Problem:
    return Problem(
        f"the {part} would be on whenever the board has no power or is in reset",
        "Keep the coil supply off. Rewire the driver so that a dark LED means coil off, as "
        "docs/build/machine.md shows, and run `mcuchess calibrate coils`.",
    )


def _pulse(machine: Machine, topic: str, part: str, question: str, **others: str) -> str:
    while True:
        machine.command(f"calibrate pulse {part}")
        answer = machine.builder.choose(topic, question, part, y="yes", **others, r="repeat")
        if answer != "r":
            return answer


def _ask_rating(machine: Machine, part: str) -> None:
    """A low rating also shortens the longest time that a coil stays on."""
    key = COIL_KEYS[part].replace("pin", "rating")
    text = (
        f"What duty is the {part} rated for, in %? Its label may say ED. "
        f"If neither label nor data sheet does, answer {_UNKNOWN_RATING}."
    )
    rating = int(machine.builder.number(Question("rating", text, part), 5, 100, "%"))
    changes = {key: rating}
    roomy = max(_seconds_to(machine, part, _ROOMY_SHARE * rating), _longest_job(machine))
    longest = int(max(1, min(roomy, _seconds_to(machine, part, _MOST_SHARE * rating))))
    if longest < machine.number("coil_seconds") and rating < machine.number(key):
        changes["coil_seconds"] = longest
        machine.builder.say(f"No coil will stay on for more than {longest} s at a time.")
    machine.set_temporary(changes)


def _seconds_to(machine: Machine, part: str, percent: float) -> float:
    """How long the coil takes, from cold, to get as warm as that duty would keep it."""
    lag, heat = machine.number("heat_seconds"), percent / 100
    if part == "solenoid":
        heat -= 2 * machine.number("lift_seconds") / lag
        heat /= machine.number("lift_hold") / 100
    return -lag * math.log(1 - heat) if heat < 1 else _DAY_SECONDS


def _longest_job(machine: Machine) -> float:
    """The seconds for a way round two sides of the frame, which a lift also takes to home."""
    mm = sum(machine.number(f"{axis}_max") - machine.number(f"{axis}_min") for axis in "xy")
    speed = machine.number("speed")
    if machine.get("grip") == "lift" and machine.has_switches:
        speed = min(speed, machine.number("home_speed"))
    return _SPARE_TIME * mm / speed
