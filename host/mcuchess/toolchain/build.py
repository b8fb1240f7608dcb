"""Turns the firmware's source into a board's whole filesystem, and into a mip package."""

import hashlib
import json
import os
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

from mcuchess import paths
from mcuchess.toolchain import (
    account,
    bundle,
    mpyfile,
    native,
    precompiled,
    residents,
    sources,
    texts,
    traps,
    variants,
)
from mcuchess.toolchain.compact import compact
from mcuchess.toolchain.cross import mpy_of
from mcuchess.toolchain.derive import derived
from mcuchess.toolchain.fold import fold
from mcuchess.toolchain.join import join
from mcuchess.toolchain.rename import builtin_qstrs, lengthen_strings, rename
from mcuchess.toolchain.sources import BuildError, Modules, contents
from mcuchess.toolchain.strip import strip

ARCHITECTURES = {
    "pico": "armv6m",
    "pico_w": "armv6m",
    "pico2": "armv7emsp",
    "pico2_w": "armv7emsp",
    "esp32": "xtensawin",
    "esp32s3": "xtensawin",
    "esp32c3": "rv32imc",
    "pc": "x64",  # unix MicroPython, for tests and matches
}

# Lists the build's files on the board, so that a later flash can tell them from the user's.
MANIFEST = "installed.json"
MANIFEST_VERSION = 1

_STARTUP = "assembly.startup"
_CHANGE_SETTINGS = (
    *("config.", "assembly.", "base.placement", "motion.assembly"),
    *("robot.assembly", "robot.recovery", "robot.asks", "console.commands.options"),
)
_RECEIPT = ".receipt"  # a digest of what went into the folder, and of what came out
_WEBASSEMBLY = f"from {__package__}.webassembly import Kernels\n{native.RUNNER} = Kernels({{!r}})\n"


def build(
    board: str,
    folder: Path | None = None,
    source: Path = paths.FIRMWARE,
    debug: bool = False,
    plain: bool = False,
) -> Path:
    """Bring the board's filesystem up to date, and return its folder.

    `plain` leaves the kernels to mpy-cross. `debug` keeps the modules as files, with the names and
    line numbers that are otherwise left out to save heap.
    """
    if board not in ARCHITECTURES:
        raise BuildError(f"no board {board!r}", f"Choose from {', '.join(ARCHITECTURES)}.")
    folder = folder or paths.build_dir() / (f"{board}-debug" if debug else board)
    architecture = ARCHITECTURES[board]
    files = variants.for_board(contents(source), board)
    recipe = files, _tools(), architecture, debug, plain
    if _read(folder / _RECEIPT) == _receipt(recipe, folder):
        return folder
    # Boards of one architecture and network get the same files, and tell themselves apart later.
    for twin in (folder.with_name(name) for name in ARCHITECTURES):
        if (twin / _RECEIPT).is_file() and _read(twin / _RECEIPT) == _receipt(recipe, twin):
            return _store(contents(twin), _read(twin / account.LEDGER), recipe, folder)

    files = derived(files)
    modules = sources.modules_of(files)
    program = native.plain(modules) if plain else native.compiled(modules)
    code, parts = (_loose if debug else _bundled)(modules, program, architecture)
    files = {name: data for name, data in files.items() if not name.endswith(".py")} | code
    digests = {name: digest(files[name]) for name in sorted(files)}
    files[MANIFEST] = json.dumps({"version": MANIFEST_VERSION, "files": digests}).encode()
    return _store(files, account.encode(parts), recipe, folder)


def build_for_cpython(folder: Path | None = None, source: Path = paths.FIRMWARE) -> Path:
    """As `build`, for a PC without unix MicroPython: source, with the kernels in WebAssembly."""
    folder, files = folder or paths.build_dir() / "cpython", contents(source)
    files = variants.for_board(files, "pc")
    recipe = files, _tools(), "wasm32"
    if _read(folder / _RECEIPT) == _receipt(recipe, folder):
        return folder
    files = derived(files)
    program = native.compiled(sources.modules_of(files))
    code = {name: module.text for name, module in program.modules.items()}
    for name, c_source in program.c_sources.items():
        code[name] = _WEBASSEMBLY.format(precompiled.machine_code(c_source, "wasm32"))
    made = {program.modules[name].path: text.encode() for name, text in code.items()}
    return _store(files | made, b"{}", recipe, folder)


def _tools() -> object:
    return contents(Path(__file__).parent), metadata.version("mpy-cross")


def _store(files: dict[str, bytes], ledger: bytes, recipe: object, folder: Path) -> Path:
    _mirror(files, folder)
    _write(folder / account.LEDGER, ledger)
    _write(folder / _RECEIPT, _receipt(recipe, folder))
    return folder


def _receipt(recipe: object, folder: Path) -> bytes:
    return digest(repr((recipe, contents(folder))).encode()).encode()


def _loose(
    written: Modules, program: native.Program, architecture: str
) -> tuple[dict[str, bytes], dict[str, account.Part]]:
    modules = fold(program.modules)
    made = _compile_all(modules, program, architecture)
    files = {module.path[:-2] + "mpy": made[name] for name, module in modules.items()}
    for name in modules.keys() & bundle.SCRIPTS:
        del files[name + ".mpy"]
        files[name + ".py"] = modules[name].text.encode()
    return files, account.parts(modules, made, {}, {}, residents.kept_imports(written))


def _bundled(
    written: Modules, program: native.Program, architecture: str
) -> tuple[dict[str, bytes], dict[str, account.Part]]:
    stripped, stored_texts = texts.moved(strip(program.modules))
    kept = residents.kept_imports(written)
    groups = residents.groups(stripped, kept, apart=program.c_sources)
    traps.check(written, groups)
    modules = join(stripped, groups)
    names = bundle.Names(modules)
    final = rename(modules)
    resident = residents.during(residents.DEFAULT_MODE, residents.needs(modules), kept)
    temporary = modules.keys() - resident
    strings = {}
    for name in temporary:
        final[name], strings[name] = lengthen_strings(final[name])
    final = {name: compact(bundle.relink(name, one, modules, names)) for name, one in final.items()}
    try:
        made = _compile_all(final, program, architecture, "-O3")
    except BuildError:
        _loose(written, program, architecture)  # so that the complaint names the right line
        raise
    made |= {name: mpyfile.with_strings(made[name], strings[name]) for name in temporary}
    if _STARTUP in made:
        made[_STARTUP] = mpyfile.with_names(made[_STARTUP], _names_of_settings(modules, made))
    short = {name: names.short(name) for name in modules}
    scripts = modules.keys() & bundle.SCRIPTS
    files = {name + ".py": bundle.script(names.number(name)) for name in scripts}
    stored = {short[name]: bundle.deflated(name, made[name]) for name in modules}
    files[bundle.FILE] = bundle.pack(stored, stored_texts)
    files["bundle.mpy"] = mpy_of(strip({"bundle": bundle.LOADER})["bundle"], architecture, "-O3")
    members = {name: {one: stripped[one] for one in groups[name]} for name in groups}
    return files, account.parts(modules, made, short, members, kept)


def _names_of_settings(modules: Modules, mpy_files: dict[str, bytes]) -> set[bytes]:
    """The qstrs that a change of settings may load.

    They stay in the heap for ever, and would then be put in the hash table's block.
    """
    start = [name for name in modules if name.startswith(_CHANGE_SETTINGS)]
    loaded = residents.reachable(start, residents.needs(modules))
    in_rom = {name.encode() for name in builtin_qstrs()[0]}
    return {one for name in loaded for one in mpyfile.read(mpy_files[name]).names} - in_rom


def _compile_all(
    modules: Modules, program: native.Program, architecture: str, *options: str
) -> dict[str, bytes]:
    def make(name: str) -> bytes:
        mpy = mpy_of(modules[name], architecture, *options)
        if name not in program.c_sources:
            return mpy
        code = precompiled.machine_code(program.c_sources[name], architecture)
        return mpyfile.with_machine_code(mpy, code)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(modules, pool.map(make, modules), strict=True))


def read_manifest(text: bytes) -> dict[str, str]:
    """The SHA-256 of each file that a manifest lists; none if it is damaged or from the future."""
    try:
        manifest = json.loads(text)
        return dict(manifest["files"]) if manifest["version"] == MANIFEST_VERSION else {}
    except (ValueError, KeyError, TypeError):
        return {}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def mip_name(board: str) -> str:
    """The folder of its package. An S3 alone shares its architecture with a smaller chip."""
    return ARCHITECTURES[board] + "-wide" * (board == "esp32s3")


def write_mip_package(built: Path, folder: Path) -> Path:
    """Copy a build to a folder that mip installs from, locally or over HTTP; returns its JSON."""
    files = contents(built)
    package = {"version": metadata.version("mcuchess"), "urls": [[name, name] for name in files]}
    files["package.json"] = json.dumps(package, indent=1).encode()
    _mirror(files, folder)
    return folder / "package.json"


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _write(target: Path, data: bytes) -> None:
    """By way of another name, so that two builds at once never see half a file."""
    if not target.exists() or target.read_bytes() != data:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = target.with_name(f".{target.name}.{os.getpid()}")
        scratch.write_bytes(data)
        scratch.replace(target)


def _mirror(files: dict[str, bytes], folder: Path) -> None:
    """Make the folder hold these files and no others."""
    for name, data in files.items():
        _write(folder / name, data)
    for name in contents(folder).keys() - files.keys():
        (folder / name).unlink(missing_ok=True)
    # An empty folder would be imported as a package, ahead of a module with the same name.
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
