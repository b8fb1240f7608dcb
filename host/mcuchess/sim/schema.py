"""What a board's `settings` leaves out, from the firmware's own declarations."""

import functools
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mcuchess.board.wiring import Pins
from mcuchess.problems import Problem
from mcuchess.sim.runtimes import ScriptFailed, find_micropython, run_script

_SCRIPT = Path(__file__).with_name("scripts") / "read_schema.py"


class Declaration(NamedTuple):
    group: str
    default: str
    shipped: str  # the profile's value, if it gives one and comes with the firmware
    choices: list[str]  # empty unless it takes one of a few words


class Schema(NamedTuple):
    declared: dict[str, Declaration]
    pins: Pins  # those that the machine uses
    profiles: list[str]  # that come with the firmware


def read(texts: Mapping[str, str], chip: str) -> Schema:
    """For a board with that chip, whose settings have those texts."""
    return _read(json.dumps(texts), chip)


@functools.lru_cache(maxsize=1)
def _read(texts: str, chip: str) -> Schema:
    runtime = "micropython" if find_micropython(install=False) else "cpython"
    with tempfile.TemporaryDirectory() as flash:
        try:
            found = json.loads(run_script(_SCRIPT, chip, runtime=runtime, stdin=texts, cwd=flash))
        except ScriptFailed as failure:
            raise Problem(
                "the board has a setting that this version does not know",
                "`mcuchess flash` brings the firmware level.",
            ) from failure
    declared = {key: Declaration(*row) for key, row in found["declared"].items()}
    return Schema(declared, dict(found["pins"]), found["profiles"])
