"""Chooses the build for a board, and makes its flash hold that build.

Only what differs is copied. The board keeps a manifest of what was put there: a file that matches
it is ours to replace or clear, and any other file in the way is first saved on the PC.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from mcuchess.board import backup, bootsel, esprom
from mcuchess.board.images import OLDEST_MICROPYTHON, OLDEST_RELEASE
from mcuchess.board.remote import FOLDER, MAKE_ROOM, FileInfo, Identity, Remote, folders_of
from mcuchess.problems import Problem
from mcuchess.progress import progress
from mcuchess.toolchain import build

_MPY_FORMAT = 3 << 8 | 6  # 6.3, which mpy-cross 1.29 writes
_BUILD_FOR_ARCHITECTURE = {4: "pico", 7: "pico2", 10: "esp32", 11: "esp32c3"}
_LATER_ESP32 = re.compile(r"ESP32-?([SCHP][1-9])")  # the classic chip's variants are such as S0WD
_SPARE_BLOCKS = 8  # for the filesystem's own tables, and the first saved game

REMEDY = f"To install MicroPython:\n  {bootsel.ENTER_LOADER}\n  {esprom.ENTER_LOADER}"


@dataclass(frozen=True)
class Plan:
    """What to do to the board's paths, in this order."""

    back_up: list[str]
    remove: list[str]
    make_folders: list[str]
    write: list[str]


def board_of(identity: Identity) -> str:
    """Its name as a build, although a relative such as `esp32c6` has none of its own."""
    if identity.implementation != "micropython":
        raise Problem(f"the board runs {identity.implementation}, not MicroPython", REMEDY)
    chip = identity.machine.rpartition(" with ")[2]
    if identity.platform == "rp2":
        radio = " W with RP" in identity.machine
        return ("pico2" if chip.startswith("RP2350") else "pico") + "_w" * radio
    family = found[1].lower() if (found := _LATER_ESP32.match(chip)) else ""
    if identity.platform != "esp32":
        raise Problem(f"there is no firmware for {identity.machine}", "Use a Pico or an ESP32.")
    return "esp32" + family


def choose_build(identity: Identity) -> str:
    """The board's own build, or another's if its MicroPython loads other machine code."""
    board = board_of(identity)
    remedy = "Name an official image of a release from 1.25 to 1.29 with --image."
    if identity.version < OLDEST_MICROPYTHON:
        fault = f"MicroPython {identity.release} is too old: {OLDEST_RELEASE} is needed"
        raise Problem(fault, remedy)
    name = _BUILD_FOR_ARCHITECTURE.get(identity.mpy >> 10 & 15)
    if name is None or identity.mpy & 0x3FF != _MPY_FORMAT:
        raise Problem(
            f"MicroPython {identity.release} on this board cannot load our machine code",
            f"Upgrade mcuchess. {remedy}",
        )
    return board if build.ARCHITECTURES.get(board) == build.ARCHITECTURES[name] else name


def install(board: Remote, files: Mapping[str, bytes], dry_run: bool = False) -> None:
    """Make the board hold these files and start them."""
    manifest = board.read(build.MANIFEST)
    installed = build.read_manifest(manifest)
    if installed:
        installed[build.MANIFEST] = build.digest(manifest)
    wanted = {name: build.digest(data) for name, data in files.items()}
    present = board.scan(name.split("/")[0] for name in {*wanted, *installed, *_shadows(wanted)})
    plan = make_plan(wanted, {name: info.digest for name, info in present.items()}, installed)
    plan = _with_room(board, plan, files, present)
    if dry_run:
        for verb, names in ("back up", plan.back_up), ("remove", plan.remove), ("copy", plan.write):
            print(f"Would {verb}: {', '.join(names) or 'nothing'}")
        return

    if plan.back_up:
        folder = backup.new_folder()
        backup.copy_to_pc(board, plan.back_up, present, folder)
        print(f"Saved in {folder}, as they were in the way: {', '.join(plan.back_up)}")
    for name in plan.remove:
        board.remove(name, folder=present[name].digest == FOLDER)
    for name in plan.make_folders:
        board.make_folder(name)
    with progress("Copying", sum(len(files[name]) for name in plan.write), "bytes") as advance:
        for name in plan.write:
            board.write(name, files[name], advance)
    cleared = len(set(plan.remove) - set(files))
    print(f"Copied {len(plan.write)} of {len(files)} files and cleared {cleared}.")

    printed = board.restart()
    if not any("ready mcuchess" in line for line in printed):
        raise Problem("the firmware is on the board, but did not start", "\n".join(printed))
    print(printed[-1])


def make_plan(
    wanted: Mapping[str, str], present: Mapping[str, str], installed: Mapping[str, str]
) -> Plan:
    """Each argument maps paths to digests: the build, the board, and the board's manifest."""
    folders = {folder for name in wanted for folder in folders_of(name)}
    taken = {*wanted, *_shadows(wanted)} - folders

    def must_go(name: str) -> bool:
        if name in folders:
            return present[name] != FOLDER
        if name in wanted:
            return present[name] == FOLDER
        return name in installed or not taken.isdisjoint([name, *folders_of(name)])

    remove = set(filter(must_go, present))
    write = {name for name in wanted if present.get(name) != wanted[name]}
    # Without main.py, a board that loses its cable half way runs no mixture of two versions.
    if remove or write:
        write |= {"main.py"} & set(wanted)
        remove |= {"main.py"} & set(present)
    back_up = [
        name
        for name in sorted((remove | write) & set(present))
        if present[name] not in (FOLDER, wanted.get(name), installed.get(name))
    ]
    staying = {name for name in present if name not in remove and present[name] != FOLDER}
    emptied = {folder for name in remove for folder in folders_of(name)} - folders
    emptied -= {folder for name in staying for folder in folders_of(name)}
    remove |= {name for name in present if not emptied.isdisjoint([name, *folders_of(name)])}
    return Plan(
        back_up=back_up,
        remove=sorted(remove, key=lambda name: (name != "main.py", -name.count("/"), name)),
        make_folders=sorted(folder for folder in folders if present.get(folder) != FOLDER),
        write=sorted(write, key=lambda name: (name == "main.py", name == build.MANIFEST, name)),
    )


def _shadows(names: Mapping[str, str]) -> list[str]:
    """What MicroPython would import in place of our modules: a .py file, or a folder."""
    modules = [name.removesuffix(".mpy") for name in names if name.endswith(".mpy")]
    return [module + suffix for module in modules for suffix in (".py", "")]


def _with_room(
    board: Remote, plan: Plan, files: Mapping[str, bytes], present: Mapping[str, FileInfo]
) -> Plan:
    """A file's old copy stays until its new one is whole, unless the flash is too full for both."""
    if not plan.write:
        return plan
    block_bytes, free = board.free_space()
    new = [math.ceil(len(files[name]) / block_bytes) for name in plan.write]
    replaced = {*plan.remove, *plan.write} & set(present)
    old = [math.ceil(present[name].size / block_bytes) for name in replaced]
    needed = sum(new) - sum(old) + 2 * len(plan.make_folders) + _SPARE_BLOCKS  # two for a folder
    if needed > free:
        raise Problem(
            f"the board's flash is {(needed - free) * block_bytes // 1024} KB too full",
            f"Nothing was changed. {MAKE_ROOM}",
        )
    if needed + max(old, default=0) <= free:
        return plan
    first = sorted(replaced - {*plan.remove, build.MANIFEST})
    return replace(plan, remove=plan.remove + first)
