"""A machine's settings for firmware unit tests, read as the board reads them."""

import sys

from base import chip
from config import profiles
from config.settings import MACHINE_GROUPS, parse, refuse_first
from hardware import encoder
from rig import standins


class on_chip:
    """Inside this block the firmware takes itself to run on the chip of that name."""

    def __init__(self, name):
        self._name = name

    def __enter__(self):
        chip.sys = encoder.sys = standins.as_chip(sys, self._name)

    def __exit__(self, *exception):
        chip.sys = encoder.sys = sys


def schema(group):
    __import__("config.schema." + group)
    return sys.modules["config.schema." + group]


def parsed(profile=None, **changes):
    """With no profile, the changes are made to the defaults."""
    texts = dict(profiles.read(profile) if profile else {}, **changes)
    rows = [row for group in MACHINE_GROUPS for row in schema(group).SETTINGS]
    assert set(texts) <= {row[0] for row in rows}
    return {row[0]: parse(row, str(texts.get(row[0], row[1]))) for row in rows}


def values(profile, **changes):
    found = parsed(profile, **changes)
    for group in ("wiring", "hardware"):
        refuse_first(schema(group).faults(found))
    return found
