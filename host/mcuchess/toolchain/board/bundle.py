"""Runs on the board: imports modules from the one file that holds them all.

The file is "MCUP", a version and a bucket's length (two bytes each, little-endian), the index's 16
buckets, and then the .mpy files end to end. An entry is `_` and a module's number in four hex
digits, of which the last chooses the bucket, then its offset in six more; spaces fill a bucket up.
A file may be "Z" and then a raw deflate stream.

`import` interns a module's name and its path, which would stay in the heap for ever. So every
module is imported as `m`, and is known in `sys.modules` by its number.
"""

import sys

import deflate
import vfs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ROOT = __file__[: __file__.rfind("bundle.")]
_PLACE = (ROOT or "/") + "m"
_STATS = {"/m.mpy": (0x8000,) + (0,) * 9}

_modules: dict[Any, Any] = sys.modules
_wanted = 0


def _module(number: int, loaded: Any = None) -> Any:
    """That module, or else None; the next import of `m` then loads it.

    Each module has this as `_m`. Its last statement gives the module itself as `loaded`, so that
    one which fails is not kept.
    """
    global _wanted
    _wanted = number
    if loaded:
        _modules[number], loaded.__name__ = loaded, "m"
    return _modules.get(number)


class Mounted:
    """As much of a filesystem as `import` uses. Within the block, `import m` runs that module.

    It is no function, whose frame would lie beneath all of the firmware's on a Pico's small stack.
    """

    def __init__(self, number: int) -> None:
        self.number = number

    def __enter__(self) -> None:
        vfs.mount(self, _PLACE)
        sys.path.insert(0, _PLACE)
        _module(self.number)

    def __exit__(self, *exception: object) -> None:
        sys.path.remove(_PLACE)
        vfs.umount(_PLACE)
        _modules.pop(self.number, None)

    def mount(self, *options: object) -> None:
        pass

    umount = mount

    def stat(self, path: str) -> tuple[int, ...]:
        # `import` takes any exception here for "no". With no branch, none can be a Ctrl-C.
        return _STATS[path]

    def open(self, path: str, mode: str) -> Any:
        module = _modules.pop("m")
        module._m, module.__name__ = _module, module
        file = open(ROOT + "firmware.bin", "rb")  # noqa: SIM115
        name = b"_%04x" % _wanted
        size = int.from_bytes(file.read(8)[6:], "little")
        file.seek(_wanted % 16 * size, 1)
        index = file.read(size)
        at = index.find(name)
        if at < 0:
            file.close()
            raise ImportError(name)
        file.seek(int(index[at + 5 : at + 11], 16))
        if file.read(1) == b"Z":
            return deflate.DeflateIO(file, deflate.RAW, 10, True)
        file.seek(-1, 1)
        return file  # the reader stops at the module's end
