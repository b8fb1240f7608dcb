"""Runs on the board: imports modules from the one file that holds them all.

The file is "MCUP", a version and the index's length (two bytes each, little-endian), the index,
and then the .mpy files end to end. An entry of the index is a module's name, which is `_` and
four hex digits, then its offset in six more. A file may be "Z" and then a raw deflate stream.
"""

import sys

import deflate
import vfs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ROOT = __file__[: __file__.rfind("bundle.")]
_STATS = {"_mpy": (0x8000,) + (0,) * 9}


class _Bundle:
    """As much of a filesystem as `import` uses."""

    def mount(self, *options: object) -> None:
        pass

    umount = mount

    def stat(self, path: str) -> tuple[int, ...]:
        # `import` takes any exception here for "no". With no branch, none can be a Ctrl-C.
        return _STATS[path[1] + path[-3:]]

    def open(self, path: str, mode: str) -> Any:
        file = open(ROOT + "firmware.bin", "rb")  # noqa: SIM115
        name = path[1:6].encode()
        # Twenty entries at a time: late in a command, the heap has no piece that would hold all.
        for left in range(int.from_bytes(file.read(8)[6:], "little"), 0, -220):
            index = file.read(min(left, 220))
            at = index.find(name)
            if at >= 0:
                break
        else:
            file.close()
            raise ImportError(path)
        file.seek(int(index[at + 5 : at + 11], 16))
        if file.read(1) == b"Z":
            return deflate.DeflateIO(file, deflate.RAW, 10, True)
        file.seek(-1, 1)
        return file  # the reader stops at the module's end


def run(name: str) -> None:
    """Import a module, and forget it."""
    place = (ROOT or "/") + "m"
    vfs.mount(_Bundle(), place)
    sys.path.insert(0, place)
    try:
        __import__(name)
        del sys.modules[name]
    finally:
        sys.path.remove(place)
        vfs.umount(place)
