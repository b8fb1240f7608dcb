"""Reads a profile as a board with a given chip would, but goes on past each fault.

Its arguments are the file, the chip, and `radio` for a Pico W.
It prints JSON, which `mcuchess.sim.profile_check` takes up.
"""

import json
import sys
from array import array

from rig import standins

standins.install()

from base import chip  # noqa: E402
from base.errors import Refused  # noqa: E402
from config import cautions, pincheck, profiles, reach  # noqa: E402
from config.settings import MACHINE_GROUPS, Fault, Sources, missing_required, parse  # noqa: E402
from motion import speeds  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from base.types import Json, Values

chip.sys = standins.as_chip(sys, sys.argv[2])  # type: ignore[attr-defined,assignment]
chip.has_radio = lambda: "radio" in sys.argv[3:]
with open(sys.argv[1], "rb") as file:
    entries, unreadable = profiles.scan(file)


def line_of(key: str) -> int:
    return entries[key][0] if key in entries else 0


def remarks(faults: "Iterable[Fault]") -> "list[tuple[int, str, str]]":
    """The line, the key and the words of each."""
    return [(line_of(fault.args[0]), fault.args[0], fault.args[1]) for fault in faults]


def plain(value: "Json") -> "Json":
    return list(value) if type(value) in (bytes, array) else value


sources = Sources({})
values: "Values" = {}
misread = []
for _, row in sources.rows(MACHINE_GROUPS):
    key = row[0]
    values[key] = parse(row, row[1])
    try:
        if key in entries:
            values[key] = parse(row, entries[key][1])
    except Refused as error:
        misread.append(Fault(key, error.args[1]))

contradictions = []
if entries or not unreadable:
    for group in MACHINE_GROUPS:
        contradictions += remarks(sources.schema(group).faults(values))
    contradictions += remarks(reach.faults(values, {}))

notes = [(line_of(key), key, caution) for key, caution in cautions.find(values)]
found: "Json" = {
    "values": {key: plain(value) for key, value in values.items()},
    "wired": [job[0] for job in pincheck.jobs(values)],
    "lines": {key: entry[0] for key, entry in entries.items()},
    "unreadable": [(line, "", fault) for line, fault in unreadable],
    "missing": missing_required(values, entries) if entries or not unreadable else [],
    "misread": remarks(misread),
    "contradictions": contradictions,
    "notes": notes,
}
if values["gantry"]:
    found["unused"] = [miss[:2] for miss in reach.unused(values)]
    found["speeds"] = speeds.reached(values, sys.argv[2]) + (speeds.top_rate(values, sys.argv[2]),)
    found["shortfalls"] = speeds.shortfalls(values, sys.argv[2])
print(json.dumps(found))
