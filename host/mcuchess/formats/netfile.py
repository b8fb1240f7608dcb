"""Writes and reads network files. firmware/engine/netfile.py draws the format."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

from mcuchess.paths import FIRMWARE
from mcuchess.problems import TrainingError

MAGIC = b"MCUN"
VERSION = 1
SHAPE_FIELDS = 12
HEADER = struct.Struct(f"<4sHH{SHAPE_FIELDS}hI")
CHECKSUM = struct.Struct("<I")
HEADER_BYTES = HEADER.size + CHECKSUM.size
CODES = {"engine": 1, "octavius": 2, "connect4": 3}
MAX_BYTES = {"engine": 50 * 1024, "octavius": 48 * 1024, "connect4": 32 * 1024}


@dataclass(frozen=True)
class NetworkFile:
    """Integer weights, laid out for a kind's kernels, and the numbers that describe them."""

    kind: str
    shape: tuple[int, ...]
    weights: bytes

    def to_bytes(self) -> bytes:
        check_size(self.kind, len(self.weights))
        shape = self.shape + (0,) * (SHAPE_FIELDS - len(self.shape))
        header = HEADER.pack(MAGIC, VERSION, CODES[self.kind], *shape, len(self.weights))
        return header + CHECKSUM.pack(zlib.crc32(header + self.weights)) + self.weights

    def write(self, path: Path) -> None:
        """Replace the file in one step, so that an interruption leaves the old one whole."""
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + ".part")
        partial.write_bytes(self.to_bytes())
        partial.replace(path)


def check_size(kind: str, length: int) -> None:
    if length > MAX_BYTES[kind]:
        raise TrainingError(
            f"the network is too big: {length:,} bytes of weights, "
            f"and the board has room for {MAX_BYTES[kind]:,} for {kind}"
        )


def find(name: str) -> Path:
    """The file that a user means: a path, or a kind's name for its shipped network."""
    return FIRMWARE / "data" / f"{name}.net" if name in CODES else Path(name)


def read(path: Path, kind: str | None = None) -> NetworkFile:
    """Read and check a file, of the given kind if one is named."""
    try:
        with path.open("rb") as file:
            data = file.read(HEADER_BYTES + max(MAX_BYTES.values()) + 1)
        network = _parse(data)
    except OSError as error:
        raise TrainingError(f"cannot read {path}: {error.strerror}") from error
    except TrainingError as error:
        raise TrainingError(f"{path}: {error}") from error
    if kind not in (None, network.kind):
        raise TrainingError(f"{path} is a network for {network.kind}, not for {kind}")
    return network


def _parse(data: bytes) -> NetworkFile:
    if len(data) < HEADER_BYTES or not data.startswith(MAGIC):
        raise TrainingError("not a network file")
    _, version, code, *shape, length = HEADER.unpack_from(data)
    kind = {code: kind for kind, code in CODES.items()}.get(code)
    if version != VERSION or kind is None:
        raise TrainingError("the file is damaged, or was made by a newer mcuchess")
    check_size(kind, length)
    weights = data[HEADER_BYTES:]
    if len(weights) < length:
        raise TrainingError("the file is cut short")
    (checksum,) = CHECKSUM.unpack_from(data, HEADER.size)
    if len(weights) > length or checksum != zlib.crc32(data[: HEADER.size] + weights):
        raise TrainingError("the file is damaged: its checksum is wrong")
    return NetworkFile(kind, tuple(shape), weights)
