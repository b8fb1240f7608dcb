"""The pieces: whether spare queens wait beside the board, and how a real piece travels."""

from mcuchess.calibration.dialogue import Question
from mcuchess.calibration.machine import Machine
from mcuchess.calibration.sizes import name_places_out_of_reach
from mcuchess.calibration.squares import ensure_homed
from mcuchess.link import Refusal
from mcuchess.problems import Problem

_START, _END = "c4", "f4"
_CENTRED_MM = 0.3
_MOST_LAG_MM = 15  # the setting's limit
_MOST_LOSSES = 2
_GENTLER = 0.6


def queens(machine: Machine) -> bool:
    spares = []
    for key, name, queen in (("parking_left", "L1", "white"), ("parking_right", "R1", "black")):
        first = machine.get(key).lower().split()[0]
        if first != "none":
            x, y = (float(each) * machine.number("square_mm") for each in first.split(","))
            spares.append(f"a spare {queen} queen on {name} (x {x:.0f}, y {y:.0f} mm from a1)")
    text = f"Is there {' and '.join(spares)}? If not, a pawn stands in for a new queen."
    present = machine.builder.confirm("queens", text)
    machine.set_temporary({"spare_queens": "on" if present else "off"})
    return True


def piece(machine: Machine) -> bool:
    builder, drags = machine.builder, machine.get("grip") != "lift"
    machine.clear_board()
    ensure_homed(machine)
    losses = 0
    while True:
        builder.wait("piece", f"Put your heaviest piece on the centre of {_START}.", _START)
        machine.command(f"calibrate carry {_START} {_END}")
        answer = builder.choose(
            "arrived",
            f"Is it on {_END}, and within 2 mm of the middle of the rank?",
            _END,
            y="yes",
            s="off to one side",
            n="it was left behind",
        )
        if answer == "s":
            raise _off_centre()
        if answer == "n":
            losses += 1
            _slow_down(machine, drags, losses)
        elif _lands_on_centre(machine, drags):
            name_places_out_of_reach(machine)
            builder.wait("clear", "That works. Take the piece off.")
            return True


def _off_centre() -> Problem:
    return Problem("the piece has missed its square's centre", "Run `mcuchess calibrate squares`.")


def _slow_down(machine: Machine, drags: bool, losses: int) -> None:
    if losses > _MOST_LOSSES:
        raise Problem(
            "the magnet does not hold the piece",
            "Bring it nearer to the piece. A magnet in a base must be attracted, not repelled.",
        )
    keys = ["speed", "acceleration"]
    if not drags:  # a lifted piece goes at travel speed
        keys += [f"travel_{key}" for key in keys if machine.get(f"travel_{key}").lower() != "auto"]
    changes = {key: max(10.0, round(machine.number(key) * _GENTLER)) for key in keys}
    changes["magnet_seconds"] = min(3, machine.number("magnet_seconds") + 0.2)
    machine.set_temporary(changes | {"magnet_hold": 100})
    machine.builder.say("Trying again more slowly, with a longer wait and the full hold.")


def _lands_on_centre(machine: Machine, drags: bool) -> bool:
    """If a dragged piece does not, lag_mm is mended."""
    text = f"How far short of {_END}'s centre is it, in mm? Negative if it went too far."
    short = machine.builder.number(Question("short", text, _END), -20, 20)
    lag = machine.number("lag_mm")
    wanted = min(max(lag + short, 0), _MOST_LAG_MM) if drags else lag
    if abs(wanted - lag) <= _CENTRED_MM:
        if abs(short) <= 2:
            return True
        if drags and short > 0:
            raise Problem(
                f"the piece trails the magnet by more than {_MOST_LAG_MM} mm",
                "Bring the magnet nearer to the board, or give the pieces felt that slides.",
            )
        raise _off_centre()
    try:
        machine.set_temporary({"lag_mm": wanted})
    except Refusal as refusal:
        raise Problem(
            f"the carriage has no room to go {wanted:g} mm past a piece: {refusal.text}",
            "Bring the magnet nearer to the board, or give the carriage more travel.",
        ) from None
    machine.builder.say(f"lag_mm is now {wanted:g}. Once more, to be sure.")
    return False
