"""Runs mpy-cross."""

import subprocess
import tempfile
from pathlib import Path

import mpy_cross

from mcuchess.toolchain.sources import BuildError, Module


def mpy_of(module: Module, architecture: str, *options: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        source, target = Path(scratch, "in.py"), Path(scratch, "out.mpy")
        source.write_bytes(module.text.encode())
        label = "" if options else module.path  # without line numbers it would only take heap
        options += (f"-march={architecture}", "-s", label, "-o", str(target), str(source))
        process = mpy_cross.run(*options, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        complaint = process.communicate()[0].decode(errors="replace").strip()
        if process.returncode:
            raise BuildError(f"{module.path} does not compile for {architecture}", complaint)
        return target.read_bytes()
