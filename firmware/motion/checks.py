"""The record of the calibration steps that each profile's machine has passed.

Its data is {profile: {step: the checksum of the settings with which it passed}}. Beside the steps
stands DOUBT while nobody knows which level switches that machine's coils off.
"""

from base import storage
from micropython import const

DOUBT = "doubt"

_VERSION = const(1)


def _load() -> dict[str, dict[str, int]]:
    record = storage.load("calibration")
    return record[1] if record and record[0] == _VERSION and isinstance(record[1], dict) else {}


def of(profile: str) -> dict[str, int]:
    found = _load().get(profile)
    return found if isinstance(found, dict) else {}


def save(profile: str, checks: dict[str, int]) -> None:
    storage.save("calibration", _VERSION, _load() | {profile: checks})
