"""Writes and reads network files. firmware/engine/netfile.py draws the format."""

import base64
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

from mcuchess.formats.textfile import write_bytes
from mcuchess.paths import FIRMWARE
from mcuchess.problems import Problem

MAGIC = b"MCUN"
SHAPE_FIELDS = 12
HEADER = struct.Struct(f"<4sHH{SHAPE_FIELDS}hI")
CHECKSUM = struct.Struct("<I")
HEADER_BYTES = HEADER.size + CHECKSUM.size
CODES = {"engine": 1, "octavius": 2, "connect4": 3}
MAX_BYTES = {"engine": 208 * 1024, "octavius": 48 * 1024, "connect4": 32 * 1024}
NEWEST_VERSIONS = {"engine": 2, "octavius": 3, "connect4": 2}
WIDE = "engine-wide"  # the name of the engine's network for the boards with more RAM
LINE_BYTES = 135  # 180 characters of base64, which keeps a line within the protocol's 200


@dataclass(frozen=True)
class NetworkFile:
    """Integer weights, laid out for a kind's kernels, and the numbers that describe them."""

    kind: str
    shape: tuple[int, ...]
    weights: bytes
    version: int = 1

    def to_bytes(self) -> bytes:
        check_size(self.kind, len(self.weights))
        shape = self.shape + (0,) * (SHAPE_FIELDS - len(self.shape))
        header = HEADER.pack(MAGIC, self.version, CODES[self.kind], *shape, len(self.weights))
        return header + CHECKSUM.pack(zlib.crc32(header + self.weights)) + self.weights

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, self.to_bytes())


def check_size(kind: str, length: int) -> None:
    if length > MAX_BYTES[kind]:
        raise Problem(
            f"the network is too big: {length:,} bytes of weights, "
            f"and the board has room for {MAX_BYTES[kind]:,} for {kind}"
        )


def find(name: str) -> Path:
    """The file that a user means: a path, or the name of a shipped network."""
    return FIRMWARE / "data" / f"{name}.net" if name in (*CODES, WIDE) else Path(name)


def read(path: Path, kind: str | None = None) -> NetworkFile:
    """Read and check a file, of the given kind if one is named."""
    try:
        with path.open("rb") as file:
            data = file.read(HEADER_BYTES + max(MAX_BYTES.values()) + 1)
        network = parse(data)
    except OSError as error:
        raise Problem(f"cannot read {path}: {error.strerror}") from error
    except Problem as error:
        raise Problem(f"{path}: {error}") from error
    if kind not in (None, network.kind):
        raise Problem(f"{path} is a network for {network.kind}, not for {kind}")
    return network


def upload_lines(kind: str, data: bytes) -> list[str]:
    """The protocol lines that put a file on the board."""
    pieces = (data[at : at + LINE_BYTES] for at in range(0, len(data), LINE_BYTES))
    body = [f"network data {base64.b64encode(piece).decode()}" for piece in pieces]
    return [f"network begin {kind} {len(data)}", *body, "network end"]


def parse(data: bytes) -> NetworkFile:
    if len(data) < HEADER_BYTES or not data.startswith(MAGIC):
        raise Problem("not a network file")
    _, version, code, *shape, length = HEADER.unpack_from(data)
    kind = {code: kind for kind, code in CODES.items()}.get(code)
    if kind is None or not 1 <= version <= NEWEST_VERSIONS[kind]:
        raise Problem("the file is damaged, or was made by a newer mcuchess")
    check_size(kind, length)
    weights = data[HEADER_BYTES:]
    if len(weights) < length:
        raise Problem("the file is cut short")
    (checksum,) = CHECKSUM.unpack_from(data, HEADER.size)
    if len(weights) > length or checksum != zlib.crc32(data[: HEADER.size] + weights):
        raise Problem("the file is damaged: its checksum is wrong")
    return NetworkFile(kind, tuple(shape), weights, version)
