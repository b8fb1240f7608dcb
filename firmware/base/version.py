"""The firmware's version, and the protocol's."""

import sys

from micropython import const

from base import chip

VERSION = "0.2.0"
PROTOCOL = const(1)


def describe(profile: str, mode: str) -> str:
    """The fields of the banner and of `version`."""
    micropython = "%d.%d.%d" % sys.implementation.version[:3]
    fields = VERSION, PROTOCOL, micropython, chip.name(), profile, mode
    return "mcuchess %s protocol %d micropython %s chip %s profile %s mode %s" % fields
