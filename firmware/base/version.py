"""The firmware's version, and the protocol's."""

from micropython import const

VERSION = "0.2.0"
PROTOCOL = const(1)
