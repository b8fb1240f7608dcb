"""Compiles translated kernels into bare machine code: with LLVM, and for Xtensa with GCC.

Only someone who changes a kernel needs these. Everyone else gets what `precompiled` keeps.
"""

import functools
import hashlib
import importlib.util
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from mcuchess.paths import cache_dir
from mcuchess.toolchain.sources import BuildError

# These passes keep more values alive than Thumb's eight registers hold, and cost 8% of the speed.
_FOR_FEW_REGISTERS = (
    "-mllvm -disable-lsr -mllvm -disable-machine-cse -mllvm -disable-constant-hoisting "
    "-mllvm -enable-pre=false -mllvm -enable-load-pre=false -mllvm -opt-disable=reassociate "
    "-mllvm -jump-threading-threshold=20"
)
# By mpy-cross's names for the architectures. That LLVM has no Xtensa back end.
_LLVM_TARGETS = {
    "armv6m": "--target=thumbv6m-none-eabi -mcpu=cortex-m0plus -Os " + _FOR_FEW_REGISTERS,
    "armv7emsp": "--target=thumbv7em-none-eabi -mcpu=cortex-m4 -mfloat-abi=soft -Os",
    "rv32imc": "--target=riscv32-none-elf -march=rv32imc -mabi=ilp32 -mcmodel=medany -Os",
    "x64": "--target=x86_64-linux-none -fPIC -O2",
    "wasm32": "--target=wasm32-unknown-unknown -O2",  # for a PC that runs the firmware in CPython
}
TARGETS = (*_LLVM_TARGETS, "xtensawin")
_OPTIONS = (
    "-std=c11 -ffreestanding -fno-builtin -fwrapv -fno-strict-aliasing -fno-jump-tables "
    "-fomit-frame-pointer -fno-stack-protector -fno-unwind-tables -fno-asynchronous-unwind-tables "
    "-fdollars-in-identifiers -w"
)
_LAYOUT = """SECTIONS {
    .text : { *(.entry) *(.text*) *(.rodata*) }
    /DISCARD/ : { *(.ARM.* .data* .bss* .sdata* .sbss*) }
}"""

_XTENSA = "xtensa-lx106-elf"  # the prefix of Debian's gcc-xtensa-lx106
# One section, so that the assembler can work out each call. No tables, since an ESP32 can read its
# executable RAM only by whole words.
_XTENSA_OPTIONS = (
    "-O2 -mabi=windowed -mtext-section-literals -fno-reorder-functions "
    "-fno-reorder-blocks-and-partition -fno-tree-switch-conversion"
)
_XTENSA_LAYOUT = "SECTIONS { .text : { *(.text) } /DISCARD/ : { *(*) } }"
_TWO_ADDRESSES = ("0", "10000")


@dataclass(frozen=True)
class Recipe:
    """All that decides a piece of machine code, but for the compiler's version."""

    files: dict[str, str]
    commands: list[str]
    results: tuple[str, ...] = _TWO_ADDRESSES  # the files that those leave, which must be the same

    @property
    def digest(self) -> str:
        parts = [*self.files.values(), *self.commands]
        return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def recipe(source: str, architecture: str) -> Recipe:
    files = {"kernels.c": _anonymous(_bare(source))}
    if architecture == "xtensawin":
        files["windows.s"] = _bare(Path(__file__).with_name("xtensa.s").read_text())
        files["layout"] = _XTENSA_LAYOUT
        commands = [
            f"{_XTENSA}-gcc {_XTENSA_OPTIONS} {_OPTIONS} -S kernels.c",
            f"{_XTENSA}-as --text-section-literals --no-link-relax "
            "windows.s kernels.s -o kernels.o",
        ]
        for address in _TWO_ADDRESSES:
            commands += [
                f"{_XTENSA}-ld --no-relax -T layout -Ttext={address} kernels.o -o kernels.elf",
                f"{_XTENSA}-objcopy -O binary kernels.elf {address}",
            ]
        return Recipe(files, commands)
    commands = [f"clang {_LLVM_TARGETS[architecture]} {_OPTIONS} -c kernels.c -o kernels.o"]
    if architecture == "wasm32":
        commands.append("wasm-ld --no-entry --export=entry --strip-all kernels.o -o kernels.wasm")
        return Recipe(files, commands, ("kernels.wasm",))
    commands += [
        f"ld.lld -T layout -Ttext={address} -e entry --oformat=binary kernels.o -o {address}"
        for address in _TWO_ADDRESSES
    ]
    return Recipe(files | {"layout": _LAYOUT}, commands)


def _bare(text: str) -> str:
    """Without comments, empty lines and indentation."""
    lines = re.sub(r"/\*.*?\*/", " ", text, flags=re.DOTALL).splitlines()
    return "".join(" ".join(line.split()) + "\n" for line in lines if line.strip())


def _anonymous(source: str) -> str:
    """With the kernels numbered, so that to rename one changes nothing."""
    numbers: dict[str, str] = {}
    return re.sub(
        r"\bk_[\w$]+", lambda name: numbers.setdefault(name[0], f"k{len(numbers)}"), source
    )


@functools.cache
def installed(architecture: str) -> str:
    """The name and version of this computer's compiler for the architecture; empty if none."""
    if architecture != "xtensawin":
        found = importlib.util.find_spec("ziglang")
        return f"ziglang {metadata.version('ziglang')}" if found else ""
    if not shutil.which(f"{_XTENSA}-gcc"):
        return ""
    gcc = _run(Path(), f"{_XTENSA}-gcc -dumpfullversion").strip()
    binutils = _run(Path(), f"{_XTENSA}-as --version").splitlines()[0].split()[-1]
    return f"{_XTENSA}-gcc {gcc}, binutils {binutils}"


def compile_afresh(source: str, architecture: str) -> bytes:
    """Code that starts at its first byte, and runs wherever it is loaded."""
    steps = recipe(source, architecture)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for file, text in steps.files.items():
            (scratch / file).write_text(text)
        for command in steps.commands:
            _run(scratch, command)
        code, *moved = {(scratch / result).read_bytes() for result in steps.results}
    if moved:
        raise BuildError(f"the kernels for {architecture} hold an absolute address")
    return code


def machine_code(source: str, architecture: str) -> bytes:
    """As `compile_afresh`, by way of the cache."""
    key = installed(architecture) + recipe(source, architecture).digest
    kept = cache_dir() / "kernels" / hashlib.sha256(key.encode()).hexdigest()
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as name:
            Path(name, "code").write_bytes(compile_afresh(source, architecture))
            Path(name, "code").replace(kept)
    return kept.read_bytes()


def with_lines(source: str, architecture: str) -> bytes:
    """LLVM's code as an ELF file that gives each instruction's kernel, for a profiler."""
    if not installed(architecture):
        raise BuildError("a profile by kernel needs LLVM", "`make kernels` installs it.")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "kernels.c").write_text(source)
        (scratch / "layout").write_text(_LAYOUT)
        options = f"{_LLVM_TARGETS[architecture]} {_OPTIONS}"
        _run(scratch, f"clang {options} -g -c kernels.c -o kernels.o")
        _run(scratch, "ld.lld -T layout -Ttext=0 -e entry kernels.o -o kernels.elf")
        return (scratch / "kernels.elf").read_bytes()


def _run(folder: Path, command: str) -> str:
    words = command.split()
    if not command.startswith(_XTENSA):
        words.insert(0, str(metadata.distribution("ziglang").locate_file("ziglang/zig")))
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise BuildError(
            f"{command.split()[0]} failed on the kernels", f"{done.stderr}--plain does without it."
        )
    return done.stdout
