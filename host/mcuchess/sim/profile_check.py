"""What a board would make of a profile's file. The firmware's own code reads and checks it."""

import dataclasses
import difflib
import json
import re
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from mcuchess.board import images
from mcuchess.formats.textfile import printable
from mcuchess.problems import Problem
from mcuchess.sim.runtimes import run_script

BOARDS = {name.replace("_", ""): board.chip for name, board in images.BOARDS.items()}
CHIPS = tuple(dict.fromkeys(BOARDS.values()))
LARGEST_BYTES = 32 * 1024

_SPEED_KEYS = "kinematics driver steps_per_mm_a steps_per_mm_b speed travel_speed tick_hz"
_MUST_BE_GIVEN = "must be given: no default can know it"
_SCRIPT = Path(__file__).with_name("scripts") / "read_profile.py"


class Diagnostic(NamedTuple):
    line: int  # 0 if the file leaves the key at its default
    key: str  # empty if the line has none that can be read
    text: str

    def format(self, path: Path, kind: str = "") -> str:
        """As a compiler would say it."""
        place = f"{path}:{self.line}" if self.line else str(path)
        key = f"{self.key}: " if self.key and not self.text.startswith(self.key) else ""
        return printable(f"{place}: {kind}{key}{self.text}")


@dataclasses.dataclass(frozen=True)
class CheckedProfile:
    data: bytes  # the file
    values: dict[str, Any]  # every key of a machine; one that was misread has its default
    wired: list[str]  # the pin keys that this machine uses
    faults: list[Diagnostic]  # for each of which a board refuses the profile
    missing: list[Diagnostic]  # and for these, unless it has run the profile without them before
    notes: list[Diagnostic]  # on what is allowed, but needs care
    speed: str  # what the gantry really reaches; empty without one, or if that hangs on a fault


def chip_named(text: str) -> str:
    name = re.sub("[-_ ]", "", text.lower())
    if BOARDS.get(name, name) not in CHIPS:
        raise Problem(f"there is no chip {text!r}", f"The chips are: {', '.join(CHIPS)}.")
    return BOARDS.get(name, name)


def check(path: Path, chip: str = CHIPS[0], runtime: str | None = None) -> CheckedProfile:
    """`chip` may also name a board."""
    board = [chip_named(chip), *["radio"] * chip.lower().endswith("w")]
    with open(path, "rb") as file:
        data = file.read(LARGEST_BYTES + 1)
    if len(data) > LARGEST_BYTES:
        raise Problem(f"{path} is over {LARGEST_BYTES // 1024} KB, which is no profile")
    with tempfile.TemporaryDirectory() as flash:
        Path(flash, "profile").write_bytes(data)
        found = json.loads(run_script(_SCRIPT, "profile", *board, runtime=runtime, cwd=flash))

    def diagnostics(kind: str) -> list[Diagnostic]:
        return [Diagnostic(*each) for each in dict.fromkeys(map(tuple, found[kind]))]

    values, faults = found["values"], diagnostics("misread")
    if not (found["lines"] or found["unreadable"]):
        empty = Diagnostic(0, "", "it has no settings; start from one of examples/profiles")
        return CheckedProfile(data, values, [], [empty], [], [], "")
    doubtful = {fault.key for fault in faults}
    for fault in diagnostics("unreadable"):
        doubtful.update(re.findall(r"^\s*(\w+)", _line(data, fault.line).lower()))
    for key, line in found["lines"].items():
        if key not in values:
            meant = difflib.get_close_matches(key, values, 1, 0.75)
            hint = f"; is it {meant[0]}?" if meant else ""
            faults.append(Diagnostic(line, key, f"{key}: a machine has no such key{hint}"))
            doubtful.update(meant)
    # What follows from a default that stands in for a misread value is not the file's fault.
    if "gantry" in doubtful:
        doubtful.update(values)
    faults += [
        fault
        for fault in diagnostics("contradictions")
        if doubtful.isdisjoint([fault.key, *re.findall(r"\w+", fault.text)])
    ]
    faults = sorted(
        faults + diagnostics("unreadable"), key=lambda fault: fault.line or LARGEST_BYTES
    )
    missing = [
        Diagnostic(0, key, _MUST_BE_GIVEN) for key in found["missing"] if key not in doubtful
    ]
    doubtful.update(found["missing"])
    notes, speed = diagnostics("notes"), ""
    if values["gantry"] and not faults:
        notes += _unused(found["unused"], found["lines"])
    if values["gantry"] and doubtful.isdisjoint(_SPEED_KEYS.split()) and found["lines"]:
        speed = _speed(values, *found["speeds"])
        for shortfall in found["shortfalls"]:
            key = "travel_speed" if "travel_speed" in shortfall else "speed"
            text = shortfall.removeprefix("note speed ")
            notes.append(Diagnostic(found["lines"].get(key, 0), key, text))
    return CheckedProfile(data, values, found["wired"], faults, missing, sorted(notes), speed)


def _line(data: bytes, number: int) -> str:
    return data.split(b"\n")[number - 1].decode("utf-8-sig", "replace")


def _unused(faults: list[tuple[str, str]], lines: dict[str, int]) -> list[Diagnostic]:
    """From the key and the name of each lane and place that is out of reach."""
    notes = []
    for key in dict.fromkeys(key for key, _ in faults):
        names = [name for each, name in faults if each == key]
        if names == [key]:
            text = "leaves no lane outside the squares, so pieces go between them"
        elif key.startswith("drop"):
            text = f"out of reach, and never used: {len(names)} of its points"
        else:
            text = f"out of reach, and never used: {' '.join(names)}"
        notes.append(Diagnostic(lines.get(key, 0), key, text))
    return notes


def _speed(values: dict[str, Any], speed: float, travel: float, rate: int) -> str:
    text = f"speed: {speed:.0f} mm/s"
    if values["travel_speed"] != "auto":
        text += f", and {travel:.0f} mm/s of belt while nothing is dragged"
    return f"{text}; a motor can be given {rate:,} steps/s"
