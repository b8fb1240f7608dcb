"""Copies of the firmware's source that a PC can run, kept in the cache."""

import hashlib
import os
import platform
import shutil
import tempfile
import time
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from mcuchess.paths import cache_dir
from mcuchess.toolchain import bundle, native, sources
from mcuchess.toolchain.cross import mpy_of
from mcuchess.toolchain.derive import derived
from mcuchess.toolchain.fold import fold
from mcuchess.toolchain.sources import Module

_UNUSED_SECONDS = 7 * 24 * 3600  # after which a copy is deleted


def _ready(module: Module, inline: bool) -> dict[str, bytes]:
    """Compiled ahead, or each command would wait for the interpreter to do it.

    A player's kernels are left to it: their MicroPython may be too new for our machine code.
    """
    viper = "@micropython." in module.text
    if module.name in bundle.SCRIPTS or (viper and (inline or platform.machine() != "x86_64")):
        return {module.path: module.text.encode()}
    named = Module(f"firmware/{module.path}", module.text)  # as a traceback will give it
    digest = hashlib.sha256(repr((named, metadata.version("mpy-cross"))).encode())
    kept = cache_dir() / "bytecode" / digest.hexdigest()
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        scratch = kept.with_suffix(f".{os.getpid()}")
        scratch.write_bytes(mpy_of(named, "x64"))
        scratch.replace(kept)
    return {module.path.removesuffix("py") + "mpy": kept.read_bytes()}


def folded_copy(folder: Path, inline: bool = False) -> Path:
    """For MicroPython, with its constants folded in. `inline` adds the plain build's kernels."""

    def finish(files: dict[str, bytes]) -> None:
        modules = sources.modules_of(files)
        for module in fold(native.plain(modules).modules if inline else modules).values():
            del files[module.path]
            files |= _ready(module, inline)

    return _copy(folder, f"folded {inline}", finish)


def source_copy(folder: Path) -> Path:
    """For CPython, which needs only the derived tables."""
    return _copy(folder, "source", lambda files: None)


def _copy(folder: Path, kind: str, finish: Callable[[dict[str, bytes]], None]) -> Path:
    files = sources.contents(folder)
    digest = hashlib.sha256(kind.encode())
    for name, data in [*files.items(), *sources.contents(Path(__file__).parent).items()]:
        digest.update(f"{name} {len(data)} ".encode() + data)
    copies = cache_dir().absolute() / "folded"
    copy = copies / digest.hexdigest()[:16] / "firmware"
    if copy.is_dir():
        copy.parent.touch()
        return copy

    files = derived(files)
    finish(files)
    copy.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=copy.parent))
    for name, data in files.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(data)
    try:
        scratch.rename(copy)
    except OSError:  # another process was quicker
        shutil.rmtree(scratch)
    for other in copies.iterdir():
        if time.time() - other.stat().st_mtime > _UNUSED_SECONDS:
            shutil.rmtree(other, ignore_errors=True)
    return copy
