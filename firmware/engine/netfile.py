"""Reads network files: a 40-byte header, then the weights as the kernels want them.

    offset  0  magic "MCUN"       8  shape: twelve int16, whose meaning belongs to the kind
            4  version (uint16)  32  length of the weights in bytes (uint32)
            6  kind (uint16)     36  CRC-32 of the first 36 bytes and the weights (uint32)

All numbers are little-endian. Octavius's versions differ in the shape, the engine's 2 has input
buckets, and Connect Four's has other inputs. host/mcuchess/formats/netfile.py writes these files.
"""

import struct
from binascii import crc32

from base import storage
from base.errors import Refused
from micropython import const

HEADER = "<4sHH12hII"
HEADER_BYTES = const(40)
# Each kind's code, and the most bytes of weights that there is room for.
KINDS = {"engine": (1, 212992), "octavius": (2, 49152), "connect4": (3, 32768)}


def shipped_path(kind: str) -> str:
    """Where the firmware's own network is."""
    return storage.asset("data/" + kind + ".net")


def user_path(kind: str) -> str:
    """Where an uploaded network is: beside the settings, which flashing leaves alone."""
    return "user-" + kind + ".net"


def read(
    path: str, kind: str, weights: bytearray | memoryview | None = None
) -> tuple[tuple[int, ...], int, int]:
    """Check a file and return its shape, the length of its weights and its version.

    The weights go straight into the start of `weights`, if given, which holds rubbish after
    a refusal. Without it the file passes through a small buffer. The engine's may be longer than
    `weights`, and then passes through that.
    """
    code, limit = KINDS[kind]
    try:
        with open(path, "rb") as file:
            header = file.read(HEADER_BYTES)
            if len(header) < HEADER_BYTES or header[:4] != b"MCUN":
                raise Refused("network", "not a network file")
            fields = struct.unpack(HEADER, header)
            length = fields[15]
            if not 0 < fields[1] <= 2 + (kind == "octavius"):
                raise Refused("network", "the file's version is unknown: update the firmware")
            if fields[2] != code:
                raise Refused("network", "not a network for %s" % kind)
            if length > (limit if weights is None or kind == "engine" else len(weights)):
                raise Refused("network", "the network is too big")
            view = memoryview(bytearray(256) if weights is None else weights)
            checksum = crc32(header[:-4])
            left = length
            while left:
                part = view[: min(left, len(view))]
                if file.readinto(part) != len(part):
                    raise Refused("network", "the file is cut short")
                checksum = crc32(part, checksum)
                left -= len(part)
            if checksum != fields[16] or file.read(1):
                raise Refused("network", "the file is damaged: its checksum is wrong")
    except OSError:
        raise Refused("network", "cannot read %s" % path)
    return fields[3:15], length, fields[1]
