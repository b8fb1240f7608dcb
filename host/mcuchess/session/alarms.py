"""What each alarm means, and what to do about it.

The board words an alarm once, as it raises it. A PC that connects later is told only the code.
"""

from typing import NamedTuple

from mcuchess.session.state import State


class Alarm(NamedTuple):
    code: str
    cause: str
    remedy: str


ALARMS = tuple(
    Alarm(*row)
    for row in (
        ("halted", "emergency stop", "Make sure that it is safe"),
        ("estop", "the emergency stop was pressed", "Release it"),
        ("supply", "the motors have no supply, or a TMC2209 has failed", "Switch the supply on"),
        (
            "deadline",
            "a coil was on for longer than coil_seconds",
            "Let it cool, and raise speed, or coil_seconds if the coil allows",
        ),
        (
            "limit",
            "an endstop closed during a move",
            "Check the belts and the switch, and lower the speeds",
        ),
        (
            "switch_missing",
            "an endstop did not close while the carriage homed",
            "Check its wire, and the motors' directions",
        ),
        (
            "switch_stuck",
            "an endstop stayed closed when the carriage backed off",
            "Check the switch and its polarity",
        ),
        ("pickup", "a piece did not follow the magnet", "Centre it on its square"),
        ("dropped", "a piece did not arrive", "Find it, and put it where the board asks"),
    )
)


def of_code(code: str) -> Alarm:
    unknown = Alarm(code, f"motion is locked ({code})", "Put it right")
    return next((alarm for alarm in ALARMS if alarm.code == code), unknown)


def standing(state: State) -> Alarm | None:
    """The alarm that locks motion, in the board's own words if they were heard."""
    if not state.alarm:
        return None
    alarm = of_code(state.alarm.split()[0])
    raised, _, words = state.last_alarm.partition(" ")
    if raised != alarm.code:
        return alarm
    cause, _, advice = words.removesuffix("send resume").removesuffix(", then ").partition("; ")
    return Alarm(raised, cause, advice[:1].upper() + advice[1:] or alarm.remedy)
