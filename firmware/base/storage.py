"""Small records in flash that survive a power cut at any instant.

A record is stored twice, as saved/NAME.a and saved/NAME.b:

    MCUC <CRC-32 of all that follows this line, in hex>\\n
    [<version>, <data>]\\n
    <blob>

Each copy is written under a temporary name and renamed, `a` first. So `a` is never older than
`b`, and when either is damaged the other still holds what was last acknowledged.
"""

import json
import os
from binascii import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from base.types import Buffer, Json

_FOLDER = "saved"
_HEADER = "MCUC %08x\n"

_written: dict[str, int] = {}  # record name -> checksum of what both copies hold
handed_over: Json = None  # from boot.py to main.py, after a change of mode
on_full: Callable[[OSError], bool] | None = None  # whether it has made room for another try


class Unguarded:
    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass


# Every write to flash is made `with guard`. An open UART puts itself here, to go on listening.
guard: Json = Unguarded()


def asset(path: str) -> str:
    """Where a file that ships beside the firmware is."""
    return __file__[: __file__.rfind("base")] + path


def save(name: str, version: int, data: object, blob: Buffer = b"") -> None:
    """Store a record, unless it is stored already. Raises OSError, leaving a whole record."""
    text = (json.dumps([version, data], separators=(",", ":")) + "\n").encode()
    checksum = crc32(blob, crc32(text))
    if _written.get(name) == checksum:
        return
    _written.pop(name, None)
    temporary = _FOLDER + "/new"
    while name not in _written:
        try:
            with guard:
                if _FOLDER not in os.listdir():
                    os.mkdir(_FOLDER)
                for path in _copies(name):
                    with open(temporary, "wb") as file:
                        file.write((_HEADER % checksum).encode())
                        file.write(text)
                        file.write(blob)
                    os.rename(temporary, path)
            _written[name] = checksum
        except OSError as error:
            if not (on_full and on_full(error)):
                raise


def load(name: str) -> tuple[int, Json, bytes] | None:
    """The version, data and blob of the newest whole copy, or None when there is none."""
    for path in _copies(name):
        try:
            with open(path, "rb") as file:
                header, text, blob = file.read(14), file.readline(), file.read()
            if header == (_HEADER % crc32(blob, crc32(text))).encode():
                version, data = json.loads(text)
                return version, data, blob
        except Exception:
            continue  # missing, a folder, too large for the heap, or not what `save` writes
    return None


def exists(name: str) -> bool:
    """Whether the record was ever stored, even if `load` finds it damaged."""
    try:
        return name + ".a" in os.listdir(_FOLDER)
    except OSError:
        return False


def remove(name: str) -> None:
    """Delete a record; `b` goes first, so that a cut cannot bring an older one back."""
    _written.pop(name, None)
    for path in reversed(_copies(name)):
        try:
            with guard:
                os.remove(path)
        except OSError:
            pass


def _copies(name: str) -> tuple[str, str]:
    stem = _FOLDER + "/" + name
    return stem + ".a", stem + ".b"
