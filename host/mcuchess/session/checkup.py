"""The doctor's checks that need no terminal and no port of their own. They change nothing."""

import contextlib
import platform
import tempfile
from collections.abc import Iterator
from importlib import metadata
from typing import NamedTuple

from mcuchess.calibration.machine import driver_lines, passed_steps
from mcuchess.link import Link, Refusal, fields, value_of
from mcuchess.problems import describe
from mcuchess.session import alarms
from mcuchess.session.archive import games_folder
from mcuchess.sim.runtimes import RuntimeUnavailable, find_micropython

OK, NOTE, FAILED = "ok", "note", "FAIL"
TOOLS = ("chess", "pyserial", "textual", "mpremote", "mpy-cross")


class Finding(NamedTuple):
    verdict: str
    text: str
    remedy: str = ""
    topic: str = ""  # `calibration`, `wiring`, `alarm` or `request`, which a face may lead to.


def of_software() -> Iterator[Finding]:
    version = metadata.version("mcuchess")
    yield Finding(OK, f"mcuchess {version} on Python {platform.python_version()}")
    try:
        yield Finding(OK, ", ".join(f"{tool} {metadata.version(tool)}" for tool in TOOLS))
    except metadata.PackageNotFoundError as error:
        yield Finding(FAILED, f"{error.name} is missing", "Install mcuchess again.")
    try:
        if micropython := find_micropython(install=False):
            yield Finding(OK, f"the simulator runs on {micropython}")
        else:
            remedy = "The simulator fetches one, or else runs more slowly under CPython."
            yield Finding(NOTE, "no unix MicroPython with viper is installed", remedy)
    except RuntimeUnavailable as error:
        yield Finding(FAILED, str(error))


def of_games_folder() -> Iterator[Finding]:
    folder = games_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        remedy = "Make it writable, or name another folder in MCUCHESS_DATA."
        yield Finding(FAILED, f"games cannot be saved: {describe(error)}", remedy)
    else:
        yield Finding(OK, f"games are saved in {folder}")


def of_board(link: Link) -> Iterator[Finding]:
    lines = link.command("state")
    yield Finding(OK, f"{link.name}: {link.banner}")
    if fields(link.banner)["mcuchess"] != metadata.version("mcuchess"):
        remedy = "`mcuchess flash` brings it level."
        yield Finding(NOTE, "the firmware is of another version", remedy)
    # The banner is from before any change of profile on this link.
    if (fields(link.banner) | fields(value_of("state", lines) or "")).get("profile") == "none":
        text = "its profile is none: it plays, but moves nothing"
        yield Finding(NOTE, text, "See `mcuchess calibrate`.", "calibration")
    for caution in wiring_cautions(link):
        yield Finding(NOTE, caution, "See docs/build/machine.md.", "wiring")
    yield from _of_calibration(link)
    for line in driver_lines(link):
        if "not answering" in line:
            yield Finding(FAILED, line, "Check the motor supply, the UART wire and the address.")
        else:
            yield Finding(OK, line)
    for line in link.greeting:
        if line.startswith("note ") and line.replace("note", "chore", 1) not in lines:
            yield Finding(NOTE, line.removeprefix("note "))
    if told := value_of("alarm", lines):
        alarm = alarms.of_code(told.split()[0])
        remedy = f"{alarm.remedy}, then type `resume` in `mcuchess play`."
        yield Finding(FAILED, f"alarm: {alarm.code}: {alarm.cause}", remedy, "alarm")
    if ask := value_of("ask", lines):
        text = f"the board asks: {ask.partition(' ')[2]}"
        yield Finding(NOTE, text, "Answer in `mcuchess play`.", "request")


def wiring_cautions(link: Link) -> list[str]:
    """`KEY: TEXT` for each pin that needs a resistor or a check."""
    lines = []
    with contextlib.suppress(Refusal):  # under profile none
        lines = link.command("calibrate wiring")
    return [line.removeprefix("wiring ") for line in lines if line.startswith("wiring ")]


def _of_calibration(link: Link) -> Iterator[Finding]:
    passed = passed_steps(link)
    if left := [step for step in passed if not passed[step]]:
        how = "has never been calibrated" if len(left) == len(passed) else "is partly calibrated"
        text = f"this machine {how}; not tried yet: {', '.join(left)}"
        yield Finding(NOTE, text, f"Run `mcuchess calibrate {' '.join(left)}`.", "calibration")
    elif passed:
        yield Finding(OK, "every step of the calibration has passed")
