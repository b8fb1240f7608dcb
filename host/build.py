"""Turns the firmware's source into a board's whole filesystem, and into a mip package."""

import argparse
import ast
import hashlib
import json
import os
import subprocess
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

import mpy_cross

from mcuchess import mpyfile, paths
from mcuchess.problems import Problem

ARCHITECTURES = {
    "pico": "armv6m",
    "pico2": "armv7emsp",
    "esp32": "xtensawin",
    "esp32s3": "xtensawin",
    "esp32c3": "rv32imc",
}

# Lists the build's files on the board, so that a later flash can tell them from the user's.
MANIFEST = "installed.json"
MANIFEST_VERSION = 1

# The classic ESP32 has little executable RAM, and gets it back only at a soft reset.
XTENSA_NATIVE_BUDGET = 32 * 1024

_RUN_FROM_SOURCE = ("boot.py", "main.py")  # MicroPython looks for these by their full names


class BuildError(Problem):
    """The firmware does not compile, or does not fit."""


def build(board: str, folder: Path | None = None, source: Path = paths.FIRMWARE) -> Path:
    """Bring the board's filesystem up to date, compiling only what changed; returns its folder."""
    if board not in ARCHITECTURES:
        raise BuildError(f"no board {board!r}", f"Choose from {', '.join(ARCHITECTURES)}.")
    folder = folder or paths.build_dir() / board
    digests = {}
    for path in _files(source):
        name = path.relative_to(source).as_posix()
        if path.suffix == ".py" and name not in _RUN_FROM_SOURCE:
            built = name.removesuffix(".py") + ".mpy"
            _compile(path, name, folder / built, ARCHITECTURES[board])
        else:
            built = name
            _write(folder / built, path.read_bytes())
        digests[built] = digest((folder / built).read_bytes())
    manifest = {"version": MANIFEST_VERSION, "files": digests}
    _write(folder / MANIFEST, json.dumps(manifest).encode())
    _remove_others(folder, [*digests, MANIFEST])
    return folder


def read_manifest(text: bytes) -> dict[str, str]:
    """The SHA-256 of each file that a manifest lists; none if it is damaged or from the future."""
    try:
        manifest = json.loads(text)
        return dict(manifest["files"]) if manifest["version"] == MANIFEST_VERSION else {}
    except (ValueError, KeyError, TypeError):
        return {}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def contents(folder: Path) -> dict[str, bytes]:
    """Every file of a build, by its name on the board."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in _files(folder)}


def write_mip_package(built: Path, folder: Path) -> Path:
    """Copy a build to a folder that mip installs from, locally or over HTTP; returns its JSON."""
    files = contents(built)
    package = {"version": metadata.version("mcuchess"), "urls": [[name, name] for name in files]}
    files["package.json"] = json.dumps(package, indent=1).encode()
    for name, data in files.items():
        _write(folder / name, data)
    _remove_others(folder, files)
    return folder / "package.json"


def native_bytes(folder: Path) -> dict[str, int]:
    """Bytes of machine code in each module of a build that has any."""
    sizes = {
        _module_name(path, folder): sum(map(len, mpyfile.native_functions(path.read_bytes())))
        for path in sorted(folder.rglob("*.mpy"))
    }
    return {module: size for module, size in sizes.items() if size}


def native_bytes_by_mode(folder: Path, source: Path = paths.FIRMWARE) -> dict[str, int]:
    """The most machine code that each mode can have loaded: all but what only others import."""
    sizes = native_bytes(folder)
    trees = {
        _module_name(path, source): ast.parse(path.read_bytes())
        for path in sorted(source.rglob("*.py"))
    }
    imports = {module: set(_imports(tree)) for module, tree in trees.items()}
    modes = {
        module.removeprefix("modes."): _reachable(module, imports)
        for module, tree in trees.items()
        if module.startswith("modes.") and "create" in (getattr(n, "name", "") for n in tree.body)
    }
    of_any_mode = set().union(*modes.values())
    return {
        mode: sum(size for name, size in sizes.items() if name in own or name not in of_any_mode)
        for mode, own in modes.items()
    }


def check_native_budget(by_mode: dict[str, int]) -> None:
    """Refuse an xtensawin build that a classic ESP32 might fail to load."""
    for mode, size in by_mode.items():
        if size > XTENSA_NATIVE_BUDGET:
            raise BuildError(
                f"mode {mode} loads {size:,} bytes of machine code; "
                f"the budget on xtensawin is {XTENSA_NATIVE_BUDGET:,}"
            )


def _files(folder: Path) -> list[Path]:
    """All files under the folder, less caches and what editors and other builds leave there."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(
            part.startswith(".") or part.endswith("~") or part == "__pycache__"
            for part in path.relative_to(folder).parts
        )
    ]


def _compile(path: Path, name: str, target: Path, architecture: str) -> None:
    """The target carries the time of its newest ingredient, so any other time means stale."""
    ingredients = (path, __file__, mpy_cross.mpy_cross)
    stamp = max(os.stat(ingredient).st_mtime_ns for ingredient in ingredients)
    if target.exists() and target.stat().st_mtime_ns == stamp:
        return
    scratch = _scratch(target)
    arguments = (f"-march={architecture}", "-s", name, "-o", str(scratch), str(path))
    compiler = mpy_cross.run(*arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    complaint = compiler.communicate()[0].decode(errors="replace").strip()
    if compiler.returncode:
        scratch.unlink(missing_ok=True)
        raise BuildError(f"{name} does not compile for {architecture}:\n{complaint}")
    os.utime(scratch, ns=(stamp, stamp))
    scratch.replace(target)


def _write(target: Path, data: bytes) -> None:
    if not target.exists() or target.read_bytes() != data:
        scratch = _scratch(target)
        scratch.write_bytes(data)
        scratch.replace(target)


def _scratch(target: Path) -> Path:
    """A place to write first, so that two builds at once never see half a file."""
    target.parent.mkdir(parents=True, exist_ok=True)
    return target.with_name(f".{target.name}.{os.getpid()}")


def _remove_others(folder: Path, wanted: Iterable[str]) -> None:
    for path in set(_files(folder)) - {folder / name for name in wanted}:
        path.unlink(missing_ok=True)
    # An empty folder would be imported as a package, ahead of a module with the same name.
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def _module_name(path: Path, root: Path) -> str:
    return ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def _imports(node: ast.AST) -> Iterator[str]:
    """Every dotted name that the code may import when it runs."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield node.module
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)


def _reachable(module: str, imports: dict[str, set[str]]) -> set[str]:
    found, waiting = set(), {module}
    while waiting:
        found.add(name := waiting.pop())
        waiting |= imports.get(name, set()) - found
    return found


def _listing(sizes: dict[str, int]) -> str:
    return ", ".join(f"{name} {size:,}" for name, size in sizes.items()) or "none"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "boards", nargs="*", default=["pico"], metavar="BOARD", help=", ".join(ARCHITECTURES)
    )


def run(args: argparse.Namespace) -> int:
    for board in args.boards:
        folder = build(board)
        architecture, files = ARCHITECTURES[board], contents(folder)
        by_mode = native_bytes_by_mode(folder)
        size = sum(map(len, files.values()))
        print(f"{folder}: {len(files)} files, {size:,} bytes, {architecture}")
        print(f"  machine code by module: {_listing(native_bytes(folder))}")
        print(f"  machine code by mode: {_listing(by_mode)}")
        if architecture == "xtensawin":
            check_native_budget(by_mode)
        package = write_mip_package(folder, paths.build_dir() / "mip" / architecture)
        print(f"  mip package: {package}")
    return 0
