"""`mcuchess web --sim` as a program of its own, on a free port of the loopback address."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from yarl import URL

OURS = (sys.executable, "-m", "mcuchess")


@dataclass
class Served:
    process: "subprocess.Popen[str]"
    address: str
    printed: str = ""  # All that came after the address, once it has ended.

    @property
    def port(self) -> int | None:
        return URL(self.address).port

    @property
    def token(self) -> str:
        return URL(self.address).query["token"]


@contextlib.contextmanager
def served(
    folder: Path,
    *options: str,
    program: Sequence[str | Path] = OURS,
    environment: Mapping[str, str] = os.environ,
) -> Iterator[Served]:
    """It runs in `folder`, and keeps its data there."""
    folder.mkdir(exist_ok=True)
    words = [*program, "web", "--sim", "--fast", "--no-browser", "--listen", "127.0.0.1:0"]
    variables = {**environment, "MCUCHESS_DATA": str(folder / "data"), "PYTHONUTF8": "1"}
    with subprocess.Popen(
        [*words, *options], cwd=folder, env=variables, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        assert process.stdout
        server = Served(process, process.stdout.readline().strip())
        try:
            if not server.address.startswith("http://"):
                raise RuntimeError("mcuchess web did not start")
            yield server
        finally:
            process.terminate()
            server.printed = process.stdout.read()
