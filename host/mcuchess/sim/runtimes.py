"""The three interpreters that run the firmware on a PC, and how to start a script under each."""

import asyncio
import contextlib
import functools
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

from mcuchess.paths import FIRMWARE, cache_dir
from mcuchess.problems import Problem
from mcuchess.toolchain import build
from mcuchess.toolchain.precompiled import StaleKernels
from mcuchess.toolchain.unix import folded_copy, source_copy

RUNTIMES = ("micropython", "cpython", "cpython-checking")

_VERSION = "1.29"
_X64_MPY = str(2 << 10 | 3 << 8 | 6)  # as MicroPython says x64 code in .mpy files of version 6.3
_RIG_PARENT = Path(__file__).resolve().parent
_INSTALL_SECONDS = 120
_RETRY_SECONDS = 3600

# Older compilers miscompile some viper, so a suitable interpreter has the version and an emitter.
_PROBE = f"""
import sys
@micropython.viper
def twice(x: int) -> int:
    return x + x
print(sys.implementation.version >= ({_VERSION.replace(".", ", ")}) and twice(21))
"""


class RuntimeUnavailable(Problem):
    """The runtime that was asked for does not exist, or cannot be had on this machine."""


class ScriptFailed(Exception):
    """A script ended with an error; the message holds all that it printed."""


def _answer(program: str | Path, code: str) -> str:
    try:
        probe = subprocess.run(
            [program, "-c", code], stdin=subprocess.DEVNULL, capture_output=True, timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return probe.stdout.decode(errors="replace").strip()


def _suitable(program: str | Path | None) -> bool:
    return program is not None and _answer(program, _PROBE) == "42"


async def _fetch_from_conda_forge(prefix: Path) -> None:
    import rattler  # slow to load, and needed once in a lifetime

    records = await rattler.solve(
        ["conda-forge"],
        [f"micropython {_VERSION}.*"],
        gateway=rattler.Gateway(cache_dir=prefix.parent / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, prefix, cache_dir=prefix.parent / "packages", show_progress=False
    )


def _install(prefix: Path) -> None:
    """Install beside `prefix` and rename, so that no other process sees half an installation."""
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=prefix.parent) as scratch:
        staged = Path(scratch, "prefix")
        asyncio.run(asyncio.wait_for(_fetch_from_conda_forge(staged), _INSTALL_SECONDS))
        if not _suitable(prefix / "bin" / "micropython"):
            shutil.rmtree(prefix, ignore_errors=True)
            staged.rename(prefix)


@functools.cache
def find_micropython(install: bool = True, retry: bool = False) -> Path | None:
    """A unix MicroPython with viper: $MCUCHESS_MICROPYTHON, PATH, the cache, else conda-forge.

    A failed download is not tried again for an hour, unless `retry` is set: every start would
    otherwise wait for a network that is not there.
    """
    if named := os.environ.get("MCUCHESS_MICROPYTHON"):
        if not _suitable(named):
            raise RuntimeUnavailable(
                f"MCUCHESS_MICROPYTHON is {named}, which is not unix MicroPython {_VERSION} "
                "or later with viper"
            )
        return Path(shutil.which(named) or named).absolute()
    prefix = cache_dir().absolute() / f"micropython-{_VERSION}"
    cached = prefix / "bin" / "micropython"
    for program in (shutil.which("micropython"), cached):
        if program and _suitable(program):
            return Path(program).absolute()

    has_emitter = platform.machine() == "x86_64"  # Windows calls it AMD64, and has no unix port
    failed = prefix.with_name(prefix.name + ".failed")
    failed_lately = failed.exists() and time.time() - failed.stat().st_mtime < _RETRY_SECONDS
    if not install or not has_emitter or (failed_lately and not retry):
        return None
    print(f"Installing unix MicroPython {_VERSION} from conda-forge...", file=sys.stderr)
    try:
        _install(prefix)
    except Exception as error:  # rattler's errors share no narrower base
        print(f"That failed: {error or type(error).__name__}", file=sys.stderr)
    if _suitable(cached):
        return cached
    if prefix.parent.is_dir() and os.access(prefix.parent, os.W_OK):
        failed.touch()
    return None


def default_runtime() -> str:
    """$MCUCHESS_RUNTIME, else unix MicroPython where it can be had, else CPython."""
    return os.environ.get("MCUCHESS_RUNTIME") or RUNTIMES[0 if find_micropython() else 1]


def fallback_notice() -> str:
    """What to tell a person whose simulator runs under CPython."""
    why = "There is no unix MicroPython with viper here"
    if os.environ.get("MCUCHESS_RUNTIME"):
        why = "MCUCHESS_RUNTIME is set"
    return f"{why}, so the simulator runs the firmware under CPython: the same moves, more slowly."


def runnable(firmware: Path, runtime: str | None = None, inline: bool = False) -> Path:
    """The folder from which the runtime loads that firmware: viper needs its constants folded."""
    if (runtime or default_runtime()) == "micropython":
        return folded_copy(firmware, inline)
    return source_copy(firmware)


class Runnable(NamedTuple):
    runtime: str
    firmware: Path
    compiled: bool


def fastest(source: Path = FIRMWARE, folder: Path | None = None) -> Runnable:
    """The quickest way to run the engine here. A build that it needs is made in `folder`."""
    runtime = default_runtime()
    program = runtime == "micropython" and find_micropython()
    with contextlib.suppress(StaleKernels):
        if program and _answer(program, "import sys; print(sys.implementation._mpy)") == _X64_MPY:
            return Runnable(runtime, build.build("pc", folder, source, debug=True), True)
        if runtime != "cpython-checking" and _has_webassembly():
            return Runnable("cpython", build.build_for_cpython(folder, source), True)
    return Runnable(runtime, runnable(source, runtime, inline=True), False)


def _has_webassembly() -> bool:
    try:
        import wasmtime  # noqa: F401
    except (ImportError, RuntimeError, OSError):  # it installs even where it has no library
        return False
    return True


def script_command(
    script: str | Path,
    *args: str,
    runtime: str | None = None,
    path: Iterable[str | Path] = (),
    heap_mb: int = 16,
    firmware: Path | None = None,
) -> list[str]:
    """The command that runs `script` as `__main__`, able to import the firmware.

    Its module path is `path`, the firmware, the script's folder and the package `rig`.
    `firmware` is a folder that is ready to run, in place of our source.
    """
    runtime = runtime or default_runtime()
    if runtime not in RUNTIMES:
        raise RuntimeUnavailable(f"there is no runtime {runtime!r}; use {', '.join(RUNTIMES)}")
    script = Path(script).resolve()
    firmware = firmware or runnable(FIRMWARE, runtime)
    folders = [str(Path(part).resolve()) for part in (*path, firmware, script.parent, _RIG_PARENT)]
    if runtime == "micropython":
        program = find_micropython()
        if program is None:
            raise RuntimeUnavailable("there is no unix MicroPython with viper on this machine")
        # The arguments go inside the code: on its command line, one of 256 bytes is fatal.
        start = (
            f"import sys; sys.path[:] = {folders!r} + ['.frozen']; "
            f"sys.argv[:] = {[str(script), *args]!r}; __file__ = sys.argv[0]; execfile(__file__)"
        )
        return [str(program), "-X", f"heapsize={heap_mb}M", "-c", start]
    mode = "checking" if runtime == "cpython-checking" else "plain"
    # -u, since MicroPython holds no output back, and no script flushes.
    interpreter = [sys.executable, "-P", "-u", "-m", "mcuchess.sim.cpython", mode]
    return [*interpreter, os.pathsep.join(folders), str(script), *args]


def run_script(
    script: str | Path,
    *args: str,
    runtime: str | None = None,
    path: Iterable[str | Path] = (),
    stdin: str = "",
    cwd: str | Path | None = None,
    timeout: float | None = 600,
    firmware: Path | None = None,
) -> str:
    """Run a script to its end and return what it printed, or raise `ScriptFailed`."""
    done = subprocess.run(
        script_command(script, *args, runtime=runtime, path=path, firmware=firmware),
        input=stdin,
        cwd=cwd,
        timeout=timeout,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise ScriptFailed(
            f"{Path(script).name} ended with status {done.returncode}\n{done.stdout}{done.stderr}"
        )
    return done.stdout


class RunningScript:
    """A script in a process of its own, which answers each line with one, until its input ends."""

    def __init__(
        self,
        script: Path,
        *args: str,
        runtime: str | None = None,
        cwd: str | Path | None = None,
        firmware: Path | None = None,
    ) -> None:
        self._name = script.name
        self._process = subprocess.Popen(
            script_command(script, *args, runtime=runtime, heap_mb=2, firmware=firmware),
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """There may be no end to a request that was interrupted, so it is not waited for."""
        self._process.kill()
        with contextlib.suppress(BrokenPipeError), self._process:
            pass

    def answer(self, line: str) -> str:
        """The reply to that line, or raise `ScriptFailed`."""
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):  # what it printed says why it has ended
            print(line, file=self._process.stdin, flush=True)
        reply: str = self._process.stdout.readline()
        if not reply or reply.startswith("Traceback"):
            raise ScriptFailed(
                f"{self._name} failed at {line}\n{reply}{self._process.stdout.read()}"
            )
        return reply.rstrip("\n")


if __name__ == "__main__":
    found = find_micropython(retry=True)
    print(f"unix MicroPython: {found}" if found else fallback_notice())
