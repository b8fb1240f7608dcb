"""Which square each sensor is under, and where each LED is."""

import re
from collections.abc import Callable

from mcuchess.calibration.analog import Levels
from mcuchess.calibration.machine import Machine, inverted
from mcuchess.link import value_of

_SQUARES = 64


def sensors(machine: Machine) -> bool:
    builder = machine.builder
    machine.clear_board()
    pins = machine.get("sensor_data_pins")
    levels = Levels(machine) if machine.get("sensor_analog") == "on" else None
    if not levels:
        _check_empty(machine, pins)
    look = levels.closed if levels else lambda: _closed(machine)
    builder.say("One piece will now visit each square. s leaves the sensors untried.")
    found: dict[int, str] = {}  # by channel
    for rank in range(1, 9):
        for file in "abcdefgh" if rank % 2 else "hgfedcba":
            if not _find_channel(machine, f"{file}{rank}", found, look):
                builder.wait("clear", "Take the piece off.")
                machine.set_temporary({"sensor_data_pins": pins})
                return False
    if levels:
        levels.find_colours(found)
    builder.wait("clear", "Take the piece off.")
    machine.set_temporary({"sensor_map": "".join(found[channel] for channel in range(_SQUARES))})
    if levels:
        levels.teach(found)
    return True


def _closed(machine: Machine) -> list[int]:
    return [int(word) for word in machine.command("calibrate channels")[-1].split()[1:]]


def _check_empty(machine: Machine, pins: str) -> None:
    if len(_closed(machine)) == _SQUARES and machine.get("sensors") != "mcp23017":
        machine.set_temporary({"sensor_data_pins": inverted(pins)})
        machine.builder.say(f"All read as closed, so trying sensor_data_pins {inverted(pins)}.")


def _find_channel(
    machine: Machine, square: str, found: dict[int, str], look: Callable[[], list[int]]
) -> bool:
    builder = machine.builder
    while builder.text("sensor", f"Put it on {square} and press Enter:", square) != "s":
        closed = look()
        if not closed:
            builder.say("No sensor is closed: centre the piece, or check that square's wiring.")
        elif len(closed) > 1:
            listed = " ".join(map(str, closed[:8]))
            builder.say(
                f"{len(closed)} channels are closed, and one piece must close one: {listed}"
            )
        elif found.setdefault(closed[0], square) == square:
            return True
        else:
            builder.say(
                f"That is {found[closed[0]]}'s channel: move the piece, or mend the wiring."
            )
    return False


def lights(machine: Machine) -> bool:
    builder, corners = machine.builder, machine.get("lights").endswith("corners")
    kind, places = ("corner (a1 to i9)", "[a-i][1-9]") if corners else ("square", "[a-h][1-8]")
    builder.say(f"Name the {kind} of each LED, or -- for none. s leaves the lights untried.")
    moved: dict[int, str] = {}
    number = count = 1
    try:
        while number <= count:
            lit = value_of("light", machine.command(f"calibrate light {number}")) or ""
            _, _, total, _, place = lit.split()
            text = f"LED {number} of {total}; Enter if it is at {place}:"
            answer = builder.text("light", text, place) or place
            if answer == "s":
                return False
            if re.fullmatch(f"{places}|--", answer):
                moved |= {number: answer} if answer != place else {}
                number, count = number + 1, int(total)
            else:
                builder.say(f"That takes a {kind}, or --.")
    finally:
        machine.link.send("calibrate light off")
    for number, place in moved.items():
        machine.command(f"calibrate light {number} {place}")
    return True
