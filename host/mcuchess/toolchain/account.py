"""Account: what a build takes of a board's heap, executable RAM and flash, by room and by mode.

The heap is worked out from the .mpy files, as a 32-bit MicroPython lays them out. `make test-pico`
holds that figure against the emulated Pico's own.
"""

import ast
import json
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from mcuchess.toolchain import mpyfile, residents, sources
from mcuchess.toolchain.rename import builtin_qstrs
from mcuchess.toolchain.sources import BuildError, Modules

LEDGER = ".ledger"  # in a build's folder: its parts and rooms, as JSON

HEAP_BUDGET = 108 * 1024  # in a game of chess on `corexy`, beside network and hash table
PANEL_BUDGET = 123 * 1024  # the same, with a display, keys and lights
OTHER_MODES_EXTRA = 8 * 1024  # they have less use for a hash table
NATIVE_BUDGET = 32 * 1024  # a classic ESP32's executable RAM, which only a soft reset frees
FLASH_BUDGET = (848 - 100) * 1024  # a Pico W has the least; 100 KB stay for games and profiles
WIDE_FLASH_BUDGET = (2048 - 500) * 1024  # an S3 has the least; a full archive takes 384 KB

# A build must leave this much of each budget in hand, so that a fix can always be made to fit.
HEAP_MARGIN = 4 * 1024
NATIVE_MARGIN = math.ceil(NATIVE_BUDGET / 10)
FLASH_MARGIN = 8 * 4096

# What is not code, at a chess game's worst: the board's buffer, the game, the parts' own objects,
# interned qstrs, and MicroPython's share. `make measure-memory` gives it.
DATA_BYTES = 35_700
PANEL_DATA_BYTES = 3500  # rows, colours, objects and qstrs; `make measure-panel` gives it
_HEAP_BLOCK = 16
_PER_FUNCTION = 28  # its object, and its entry in a module or a class
_PER_MODULE = 160
_FIRST_POOL = 20  # qstrs
_QSTRS_IN_DATA = 15 * _FIRST_POOL  # DATA_BYTES has the first four pools
_RUN_TIME_QSTRS = 100  # the loader's names, and each character that is taken from a string
_PER_QSTR = 6  # of a pool
_FLASH_BLOCK = 4096
_INLINE_BYTES = 128  # littlefs keeps a file in its folder's blocks up to this size; a Pico, to 512
_USERS_FILES = (49_192, 32_808, 4500, 4500, 4500, 600, 600)  # two networks, the game, the settings


@dataclass
class Part:
    """A module of a build."""

    short_name: str  # in the bundle
    heap: int  # bytes that it holds once it is loaded, without its machine code
    native: int  # bytes of machine code
    kernels: list[str]  # the functions that hold that, in order
    needs: list[str]  # the modules that it imports at once
    may_import: list[str]  # those, and the ones that its functions import
    is_mode: bool
    kept: str  # what it is to the budgets, if it is imported to stay: see residents.py
    qstrs: list[str]  # those that it interns, as a Pico's ROM lacks them
    rooms: dict[str, list[int]]  # each one's share of the heap and of the machine code


def parts(
    modules: Modules,
    mpy_files: Mapping[str, bytes],
    short_names: Mapping[str, str],
    members: Mapping[str, Modules],
    kept: Mapping[str, str],
) -> dict[str, Part]:
    """`members` gives, for a joined module, those that it was made from."""
    found, in_rom = {}, {"", *builtin_qstrs()[0]}
    for name, module in modules.items():
        contents = mpyfile.read(mpy_files[name])
        heap = _heap(contents)
        native = sum(len(one.code) for one in contents.module.family() if one.native)
        found[name] = Part(
            short_names.get(name, ""),
            heap,
            native,
            [node.name for node in module.tree.body if sources.is_viper(node)],
            residents.imported(module.tree.body, modules),
            residents.imported(module.imports, modules),
            residents.is_mode(module),
            kept.get(name, ""),
            sorted({one.decode() for one in contents.names} - in_rom),
            _shares(members.get(name, {name: module}), heap, native),
        )
    return found


def _shares(members: Modules, heap: int, native: int) -> dict[str, list[int]]:
    """In proportion to the length of their source."""
    plain, viper = Counter[str](), Counter[str]()
    for name, module in members.items():
        room = name.split(".")[0].removesuffix("_code")
        for node in module.tree.body:
            (viper if sources.is_viper(node) else plain)[room] += len(ast.unparse(node))
    plain = plain or viper
    return {
        room: [heap * plain[room] // plain.total(), native * viper[room] // (viper.total() or 1)]
        for room in plain | viper
    }


def _blocks(size: int) -> int:
    return math.ceil(size / _HEAP_BLOCK) * _HEAP_BLOCK


def _object(constant: mpyfile.Constant) -> int:
    if isinstance(constant, tuple):
        return _blocks(8 + 4 * len(constant)) + sum(map(_object, constant))
    return 0 if constant is None else _HEAP_BLOCK + _blocks(len(constant))


def _heap(contents: mpyfile.Contents) -> int:
    functions = contents.module.family()[1:]  # the module's own code goes once it has run
    code = sum(_PER_FUNCTION + (not one.native) * _blocks(len(one.code)) for one in functions)
    tables = _blocks(2 * len(contents.names)) + _blocks(4 * len(contents.constants))
    return _PER_MODULE + code + tables + sum(map(_object, contents.constants))


def encode(ledger: Mapping[str, Part]) -> bytes:
    return json.dumps({name: asdict(part) for name, part in ledger.items()}).encode()


def read(folder: Path) -> dict[str, Part]:
    return {name: Part(**part) for name, part in json.loads((folder / LEDGER).read_text()).items()}


def _modes(ledger: Mapping[str, Part]) -> dict[str, str]:
    return {name.split(".")[1]: name for name in sorted(ledger) if ledger[name].is_mode}


def native_bytes(folder: Path) -> dict[str, int]:
    """Bytes of machine code in each module of a build that has any."""
    return {name: part.native for name, part in sorted(read(folder).items()) if part.native}


def native_bytes_by_mode(folder: Path) -> dict[str, int]:
    """The most machine code that each mode can have loaded: all but what only others import."""
    ledger = read(folder)
    imports = {name: part.may_import for name, part in ledger.items()}
    modes = {mode: residents.reachable([name], imports) for mode, name in _modes(ledger).items()}
    common = ledger.keys() - set().union(*modes.values())
    return {mode: sum(ledger[name].native for name in own | common) for mode, own in modes.items()}


def by_room(folder: Path, panel: bool = False) -> dict[str, dict[str, tuple[int, int]]]:
    """For each mode and room, the bytes of heap and of machine code that stay loaded."""
    ledger = read(folder)
    needs = {name: part.needs for name, part in ledger.items()}
    kept = {name: part.kept for name, part in ledger.items()}
    found = {}
    for mode, name in _modes(ledger).items():
        heap, native = Counter[str](), Counter[str]()
        held = residents.during(name, needs, kept, panel)
        for part in (ledger[one] for one in held):
            for room, (bytecode, machine_code) in part.rooms.items():
                heap[room] += bytecode
                native[room] += machine_code
        found[mode] = {room: (heap[room], native[room]) for room in sorted(heap)}
    return found


def _further_pools(ledger: Mapping[str, Part]) -> int:
    """The bytes that a build with many names adds: each pool of qstrs is twice the one before."""
    count = len({one for part in ledger.values() for one in part.qstrs}) + _RUN_TIME_QSTRS
    room = _QSTRS_IN_DATA
    while room < count:
        room += room + _FIRST_POOL
    return (room - _QSTRS_IN_DATA) * _PER_QSTR


def heap_by_mode(folder: Path, architecture: str, panel: bool = False) -> dict[str, int]:
    """An ESP32 keeps machine code in a RAM of its own. Every mode is allowed chess's data."""
    in_heap = architecture.startswith("arm")
    data = DATA_BYTES + PANEL_DATA_BYTES * panel + _further_pools(read(folder))
    return {
        mode: data + sum(heap + native * in_heap for heap, native in rooms.values())
        for mode, rooms in by_room(folder, panel).items()
    }


def flash_bytes(folder: Path) -> int:
    """Of littlefs, with all that a user can store: whole blocks, and two for each folder."""
    files = sources.contents(folder)
    sizes = [*map(len, files.values()), *_USERS_FILES]
    folders = {Path(name).parent for name in files} | {Path("saved")}
    return (sum(map(flash_blocks, sizes)) + 2 * len(folders)) * _FLASH_BLOCK


def flash_blocks(size: int) -> int:
    """Of one file. Its block n, from 1 on, has a link for each power of two that divides n."""
    if size <= _INLINE_BYTES:
        return 0
    blocks, size = 1, size - _FLASH_BLOCK
    while size > 0:
        size -= _FLASH_BLOCK - 4 * (blocks & -blocks).bit_length()
        blocks += 1
    return blocks


def check_native_budget(by_mode: dict[str, int]) -> None:
    """Refuse a build whose machine code a classic ESP32 might fail to load."""
    if not by_mode:
        raise BuildError("the build has no mode, so its machine code cannot be checked")
    for mode, size in by_mode.items():
        _check(f"mode {mode}", size, "machine code", NATIVE_BUDGET, NATIVE_MARGIN)


def check(folder: Path, architecture: str, wide: bool = False) -> None:
    """Refuse a build that is over any budget, or within its margin, in any mode."""
    check_native_budget(native_bytes_by_mode(folder))
    for panel, least, what in (
        (False, HEAP_BUDGET, "heap"),
        (True, PANEL_BUDGET, "heap with a panel"),
    ):
        for mode, size in heap_by_mode(folder, architecture, panel).items():
            budget = least + OTHER_MODES_EXTRA * (mode != "chess")
            _check(f"mode {mode}", size, what, budget, HEAP_MARGIN)
    flash = WIDE_FLASH_BUDGET if wide else FLASH_BUDGET
    _check("the build", flash_bytes(folder), "flash", flash, FLASH_MARGIN)


def _check(who: str, size: int, what: str, budget: int, margin: int) -> None:
    if size > budget - margin:
        raise BuildError(
            f"{who} takes {size:,} bytes of {what}; "
            f"the budget is {budget:,}, of which {margin:,} must stay in hand"
        )
