"""Prints, as JSON, how the firmware declares its settings, and which pins a machine uses.

Its argument is the chip, and its input has a board's settings as texts, by key.
`mcuchess.sim.schema` takes the answer up.
"""

import json
import sys

from rig import standins

texts = json.loads(sys.stdin.read())
standins.install()

from base import chip  # noqa: E402
from config import pincheck, profiles  # noqa: E402
from config.settings import COMMON_GROUPS, MACHINE_GROUPS, Sources, parse  # noqa: E402

chip.sys = standins.as_chip(sys, sys.argv[1])  # type: ignore[attr-defined,assignment]
profile = texts["profile"]
shipped = profiles.read(profile) if profile in profiles.names() else {}
declared, values = {}, {}
for group, row in Sources({}).rows(COMMON_GROUPS + MACHINE_GROUPS):
    key, default, rule, _ = row
    choices = rule.split("|") if isinstance(rule, str) else []
    declared[key] = group, default, shipped.get(key, ""), choices
    if group in MACHINE_GROUPS:
        values[key] = parse(row, texts.get(key, default))

used = [job[0] for job in pincheck.jobs(values)] if profile != "none" else []
pins = [(key, values[key]) for key in used if values[key]]
print(json.dumps({"declared": declared, "pins": pins, "profiles": profiles.names()}))
