"""`set clock` as chess players write it: 15+10, 10:00 or 10 min. The board takes only seconds."""

import re

from mcuchess.link import Refusal
from mcuchess.problems import Problem
from mcuchess.session.core import Core

NUMBER = r"\d{1,6}(?:[.,]\d{1,3})?"
FACE = re.compile(r"(?:(\d{1,3}):(?=[0-5]?\d:))?(\d{1,4}):([0-5]\d)")
WITH_UNIT = re.compile(rf"({NUMBER}) ?(h|hours?|m|mins?|minutes?|s|secs?|seconds?)?")
UNITS = {"h": 3600, "m": 60, "s": 1}
USAGE = "give a time as 15+10 (minutes, and seconds for each move), 10:00, 10 min, or in seconds"


def set_time(session: Core, word: str, key: str, text: str) -> None:
    """`word` is `set` or `use`. It says what the clocks now are."""
    time, *increment = re.split(r" ?[+|] ?", " ".join(text.lower().split()), maxsplit=1)
    if increment and key != "clock":
        raise Problem(f"`{word} {key}` takes one time, as in 0:30 or 30")
    values = {key: _seconds(time, 60 if increment else 1)}
    if increment:
        values["increment"] = _seconds(increment[0], 1)
    if increment and word == "set":
        _set_together(session, values)
    else:
        for name, seconds in values.items():
            session.command(f"{word} {name} {seconds}")
    session.note(_describe(session, key, values[key], time.isdecimal() and not increment))


def control_of(text: str) -> str:
    """A clock from a form, where a bare number is minutes, as `SECONDS+INCREMENT` or empty."""
    time, increment, *_ = *re.split(r" ?[+|] ?", " ".join(text.lower().split()), maxsplit=1), "0"
    seconds, added = _seconds(time, 60), _seconds(increment, 1)
    if added and not seconds:
        raise Problem("a clock must start with at least a second, as in 0:01+10")
    return f"{seconds}+{added}" if seconds else ""


def _seconds(text: str, unit: int) -> int:
    """`unit` is the seconds that a bare number stands for."""
    if face := FACE.fullmatch(text):
        return 3600 * int(face[1] or 0) + 60 * int(face[2]) + int(face[3])
    if text in ("off", "none"):
        return 0
    if number := WITH_UNIT.fullmatch(text):
        seconds = float(number[1].replace(",", ".")) * (UNITS[number[2][0]] if number[2] else unit)
        if round(seconds, 6).is_integer():
            return round(seconds)
    raise Problem(USAGE)


def _set_together(session: Core, values: dict[str, int]) -> None:
    if not values["clock"] and values["increment"]:
        raise Problem("a clock must start with at least a second, as in 0:01+10")
    try:
        for key, seconds in values.items():
            session.command(f"stage {key} {seconds}")
        session.command("stage apply")
    except Refusal:
        session.command("stage drop")
        raise


def _describe(session: Core, key: str, seconds: int, bare: bool) -> str:
    if key == "increment":
        return f"each move adds {_in_words(seconds)}"
    if not seconds:
        return "the clocks are off" if key == "clock" else "both sides have the same time"
    text = f"{'each side' if key == 'clock' else 'your opponent'} has {_in_words(seconds)}"
    if added := int(session.setting("increment")):
        text += f", and {_in_words(added)} more for each move"
    return text + (f"; {seconds}:00 would be minutes" if bare and seconds < 180 else "")


def _in_words(seconds: int) -> str:
    parts = zip(divmod(seconds, 60), ("minute", "second"), strict=True)
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for n, unit in parts if n) or "nothing"
